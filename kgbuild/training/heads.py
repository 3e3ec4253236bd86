"""Train the heads on the tagger's own output, so that they learn to live with its mistakes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from kgbuild.extract.coreference import (
    Cluster,
    candidate_pairs,
    find_clusters,
    find_forms,
    pair_features,
)
from kgbuild.extract.heads import Heads
from kgbuild.extract.priors import Priors, pair_key, prior_keys
from kgbuild.extract.relations import by_type, relation_features
from kgbuild.extract.salience import choose_salient, contenders, rate
from kgbuild.extract.spans import UNKNOWN, Span
from kgbuild.extract.words import Words
from kgbuild.forest import Features, Forest
from kgbuild.training.boosting import fit_forest
from kgbuild.training.gold import Gold
from kgbuild.training.regression import fit_lexicons

_PAPERS_A_PRIOR = 3
_FOLDS = 8


class Tagged(NamedTuple):
    words: Words
    spans: Sequence[Span]
    gold: Gold


def count_priors(papers: Iterable[tuple[Words, Sequence[Span]]]) -> Priors:
    """From mentions whose salience is a label."""
    mentioned: Counter[str] = Counter()
    salient: Counter[str] = Counter()
    together: Counter[str] = Counter()
    for words, spans in papers:
        forms = [form for form in find_forms(words, spans) if form.spans[0].salience != UNKNOWN]
        keys = {prior_keys(Cluster([form]))[0]: form for form in forms}
        labelled = [key for key, form in keys.items() if form.salience > 0.5]
        mentioned.update(list(keys))
        salient.update(labelled)
        together.update(
            pair_key(one, other)
            for one, other in combinations(labelled, 2)
            if keys[one].type != keys[other].type
        )
    known = {key: count for key, count in mentioned.items() if count >= _PAPERS_A_PRIOR}
    return Priors(
        known,
        {key: count for key, count in salient.items() if key in known},
        {key: count for key, count in together.items() if count > 1},
    )


def train_heads(papers: Sequence[Tagged], priors: Priors, seed: int) -> Heads:
    coreference = _train_coreference(papers, seed)
    clusters = [find_clusters(find_forms(words, spans), coreference) for words, spans, _ in papers]
    running = [
        contenders(paper.words, found, priors)
        for paper, found in zip(papers, clusters, strict=True)
    ]
    names = [_gold_names(found, paper.gold) for paper, found in zip(papers, clusters, strict=True)]
    # A name is worth learning even where a commoner one stands for the same entity.
    lexicon, held_out = fit_lexicons(
        [
            [(c.signs, paper.gold.entity_of(found[c.cluster].spans) is not None, 1) for c in its]
            for paper, found, its in zip(papers, clusters, running, strict=True)
        ],
        penalty=3,
        folds=_FOLDS,
    )
    unseen = [held_out[place % _FOLDS] for place in range(len(papers))]
    salience = fit_forest(
        [
            c.features(its_lexicon)
            for its, its_lexicon in zip(running, unseen, strict=True)
            for c in its
        ],
        [
            found[c.cluster] is not None
            for its, found in zip(running, names, strict=True)
            for c in its
        ],
        trees=400,
        seed=seed,
        learning_rate=0.04,
        num_leaves=14,
        min_data_in_leaf=30,
        feature_fraction=0.3,
        lambda_l2=10,
        extra_trees=True,
    )

    rows: list[Features] = []
    labels: list[bool] = []
    for paper, found, its, its_lexicon, gold_names in zip(
        papers, clusters, running, unseen, names, strict=True
    ):
        salient = choose_salient(found, rate(its, len(found), its_lexicon, salience))
        pairs = relation_features(paper.words, found, by_type(found, salient), priors)
        related = paper.gold.pairs()
        for (one, other), row in pairs.items():
            if gold_names[one] and gold_names[other]:
                rows.append(row)
                labels.append((gold_names[one], gold_names[other]) in related)
    relations = fit_forest(
        rows, labels, seed=seed, num_leaves=6, feature_fraction=0.4, extra_trees=True
    )
    return Heads(coreference, lexicon, salience, relations, priors)


def _train_coreference(papers: Sequence[Tagged], seed: int) -> Forest:
    """Only salient entities have gold clusters, so a pair of other mentions teaches nothing."""
    rows, labels = [], []
    for words, spans, gold in papers:
        forms = find_forms(words, spans)
        names = {form: gold.clusters_of(form.spans) for form in forms}
        for common, rare in candidate_pairs(forms):
            if names[common] or names[rare]:
                rows.append(pair_features(common, rare))
                labels.append(bool(names[common] & names[rare]))
    return fit_forest(rows, labels, trees=60, seed=seed, learning_rate=0.12, num_leaves=16)


def _gold_names(clusters: Sequence[Cluster], gold: Gold) -> list[str | None]:
    """Each cluster's gold entity. Of several clusters for one entity only the commonest has it."""
    names: list[str | None] = []
    for cluster in clusters:
        name = gold.entity_of(cluster.spans)
        names.append(None if name in names else name)
    return names
