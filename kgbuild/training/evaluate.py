"""`model evaluate`: F1 in percent, as SciREX defines it, and on two sentence-level corpora."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import torch

from kgbuild.extract.heads import Analysis
from kgbuild.extract.model import Model
from kgbuild.extract.spans import Span, name_key
from kgbuild.extract.words import Words
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.link.catalog import Catalog
from kgbuild.training.gold import Gold, Labelled

Decisions = Counter[tuple[bool, bool]]  # how many of each (predicted, true)


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def _score(right: int, predicted: int, labelled: int) -> Score:
    return Score(
        100 * right / max(predicted, 1),
        100 * right / max(labelled, 1),
        200 * right / max(predicted + labelled, 1),
    )


def _compare(predicted: Set[object], labelled: Set[object]) -> Score:
    return _score(len(predicted & labelled), len(predicted), len(labelled))


def _mean(scores: Sequence[Score]) -> Score:
    return Score(*map(fmean, zip(*scores, strict=True))) if scores else Score(0, 0, 0)


def mention_score(analyses: Sequence[Analysis], labelled: Sequence[Sequence[Span]]) -> Score:
    """Pooled over the papers, for the types that the corpus labels."""
    wanted = {(paper, *span[:3]) for paper, spans in enumerate(labelled) for span in spans}
    types = {mention[-1] for mention in wanted}
    return _compare({mention for mention in _mentions(analyses) if mention[-1] in types}, wanted)


def _mentions(analyses: Sequence[Analysis]) -> set[tuple[int, int, int, int]]:
    return {
        (paper, span.first, span.stop, cluster.type)
        for paper, analysis in enumerate(analyses)
        for cluster in analysis.clusters
        for span in cluster.spans
    }


def end_to_end(analyses: Sequence[Analysis], golds: Sequence[Gold]) -> dict[str, Score]:
    """All but mentions are scored for each paper, then averaged."""
    scores = defaultdict(list)
    for analysis, gold in zip(analyses, golds, strict=True):
        names = {
            index: gold.entity_of(analysis.clusters[index].spans) for index in analysis.salient
        }
        found = set(names.values()) - {None}
        scores["strict_clusters"].append(_score(len(found), len(names), len(gold.entities)))
        given = [[names[index] or index for index in item.entities] for item in analysis.relations]
        for figure, size in (("binary", 2), ("four_ary", 4)):
            for roles in combinations(range(4), size):
                listed = (tuple(row[role] for role in roles) for row in gold.tuples)
                if wanted := {row for row in listed if all(gold.entities[name] for name in row)}:
                    predicted = {tuple(row[role] for role in roles) for row in given}
                    scores[figure].append(_compare(predicted, wanted))
    return {
        "mentions": mention_score(analyses, [gold.spans for gold in golds]),
        **{figure: _mean(scores[figure]) for figure in ("strict_clusters", "binary", "four_ary")},
    }


def on_gold_mentions(
    model: Model, papers: Sequence[Words], golds: Sequence[Gold]
) -> dict[str, Score]:
    pairs, salient = Decisions(), Decisions()
    for words, gold in zip(papers, golds, strict=True):
        analysis = model.heads.analyse(words, _with_context(model, words, gold.spans))
        cluster_of = {
            span[:2]: index
            for index, cluster in enumerate(analysis.clusters)
            for span in cluster.spans
        }
        chosen = set(analysis.salient)
        salient.update(
            (index in chosen, run in gold.coreference) for run, index in cluster_of.items()
        )
        pairs += _coreference_pairs(words, gold, cluster_of)
    return {"pairwise_coreference": _pooled(pairs), "salient_mentions": _pooled(salient)}


def _with_context(model: Model, words: Words, spans: Sequence[Span]) -> list[Span]:
    if not spans:
        return []
    with torch.inference_mode():
        salience = model.tagger(model.tagger.pieces.encode(words))[1].cpu()
    return [
        span._replace(salience=salience[span.first : span.stop].mean().sigmoid().item())
        for span in spans
    ]


class _Alike(NamedTuple):
    """Mentions that every pair treats in the same way."""

    type: int
    text: str
    names: frozenset[str]
    cluster: int


def _coreference_pairs(
    words: Words, gold: Gold, cluster_of: dict[tuple[int, int], int]
) -> Decisions:
    """A pair is true if it shares a cluster or its text, and unknown if neither has a cluster.

    Each pair counts once in each order, which leaves the ratios as they are.
    """
    groups = Counter(
        _Alike(
            span.type,
            words.wording(*span[:2]).lower(),
            frozenset(gold.coreference.get(span[:2], ())),
            cluster_of[span[:2]],
        )
        for span in gold.spans
    )
    named, with_text = {group for group in groups if group.names}, defaultdict(set)
    for group in groups:
        with_text[group.text].add(group)
    decisions = Decisions()
    for one, count in groups.items():
        for other in groups if one.names else named | with_text[one.text]:
            if one.type == other.type:
                same = one.text == other.text or not one.names.isdisjoint(other.names)
                partners = groups[other] - (one == other)
                decisions[one.cluster == other.cluster, same] += count * partners
    return decisions


def _pooled(decisions: Decisions) -> Score:
    right = decisions[True, True]
    return _score(right, right + decisions[True, False], right + decisions[False, True])


def unseen_recall(analyses: Sequence[Analysis], golds: Sequence[Gold], seen: Labelled) -> float:
    """Recall of the mentions whose name is neither in the catalog nor labelled in `seen`."""
    catalog, found = Catalog.load(), _mentions(analyses)
    known = {name_key(wording) for words, spans in seen for wording in _wordings(words, spans)}
    unseen = [
        (paper, *span[:3]) in found
        for paper, (analysis, gold) in enumerate(zip(analyses, golds, strict=True))
        for span, wording in zip(gold.spans, _wordings(analysis.words, gold.spans), strict=True)
        if name_key(wording) not in known and not catalog.lookup(ENTITY_TYPES[span.type], wording)
    ]
    return 100 * fmean(unseen or [0])


def _wordings(words: Words, spans: Iterable[Span]) -> list[str]:
    return [words.wording(span.first, span.stop) for span in spans]
