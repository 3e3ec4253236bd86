"""Which entities a paper's own results are about, decided for each from the whole paper."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgbuild.extract.company import add_company, add_kin, name_signs
from kgbuild.extract.coreference import Cluster
from kgbuild.extract.priors import Priors, prior_keys
from kgbuild.extract.spans import name_key
from kgbuild.extract.words import Words
from kgbuild.forest import Forest, Row
from kgbuild.lexicon import Lexicon, Signs

_UNMENTIONED = 2  # salient entities that a paper names only in its tables, or in other words
_BEST_OF_TYPE = 0.03  # every result has all four types, so the best of each needs less

_HEADINGS = {
    "introduction": re.compile(r"introduction", re.IGNORECASE),
    "related": re.compile(r"related|background|previous|prior", re.IGNORECASE),
    "experiments": re.compile(r"experiment|result|evaluat|compar|data|setup|bench", re.IGNORECASE),
    "conclusion": re.compile(r"conclu|discussion|summary", re.IGNORECASE),
}
_SENTENCE_CUES = {
    "own": {"we", "our", "ours"},
    "proposal": {"propose", "proposed", "introduce", "present", "call", "called", "named", "novel"},
    "victory": {"art", "outperforms", "outperform", "achieves", "achieve", "best", "improves"},
    "table": {"table", "tab", "%"},
    "evaluation": {"evaluate", "evaluated", "report", "reported", "test", "experiments"},
}
# An entity is in the running if it is among so many best of its type in one of these.
_SHORTLISTS = {"context_sum": 12, "mentions": 6, "context_mean": 5, "in_title": 3, "called": 3}
_RANKED = ("mentions", "context_sum", "context_mean", "passages", "table", "victory")


class Contender(NamedTuple):
    """An entity that may be salient."""

    cluster: int
    row: Row
    signs: Signs

    def features(self, names: Lexicon) -> Row:
        return self.row | {"lexical": names.log_odds(self.signs)}


def contenders(words: Words, clusters: Sequence[Cluster], priors: Priors) -> list[Contender]:
    rows = _entity_rows(words, clusters, priors)
    chosen = sorted(
        {
            index
            for kind in {cluster.type for cluster in clusters}
            for name, most in _SHORTLISTS.items()
            for index in _best(rows, kind, name)[:most]
        }
    )
    rows, clusters = [rows[index] for index in chosen], [clusters[index] for index in chosen]
    add_kin(rows, clusters)
    return list(map(Contender, chosen, rows, name_signs(rows, clusters)))


def _best(rows: list[Row], kind: int, name: str) -> list[int]:
    having = (index for index, row in enumerate(rows) if row["type"] == kind and row[name])
    return sorted(having, key=lambda index: -rows[index][name])


def rate(found: Sequence[Contender], clusters: int, names: Lexicon, forest: Forest) -> list[float]:
    """For each of the paper's clusters, the chance that it is salient."""
    chances = np.zeros(clusters)
    rows = [contender.features(names) for contender in found]
    chances[[contender.cluster for contender in found]] = forest.probabilities(rows)
    return list(chances.tolist())


def _entity_rows(words: Words, clusters: Sequence[Cluster], priors: Priors) -> list[Row]:
    places = _places(words)
    names, marks = list(places), np.array(list(places.values())).T
    title = name_key(words.passages[0].heading)
    lowered = np.array([spelling.lower() for spelling in words.spellings], dtype=object)
    uses = Counter(lowered[words.spelling].tolist())
    rows = []
    for cluster in clusters:
        spans, main = cluster.spans, cluster.forms[0]
        firsts = [span.first for span in spans]
        context = [span.salience for span in spans]
        key = max(prior_keys(cluster), key=lambda key: priors.salient.get(key, 0))
        mentioned, salient = priors.mentioned.get(key, 0), priors.salient.get(key, 0)
        row: Row = {
            "type": cluster.type,
            "mentions": len(spans),
            "forms": len(cluster.forms),
            "defined": bool(main.defined_as),
            "likeness": cluster.likeness,
            "tokens": len(main.tokens),
            "capitals": main.capitals,
            "versions": len(main.versions),
            "in_title": any(len(form.key) > 2 and form.key in title for form in cluster.forms),
            "first": firsts[0] / len(words),
            "last": firsts[-1] / len(words),
            "passages": len(set(words.passage[firsts].tolist())) / len(words.passages),
            "certainty": sum(span.certainty for span in spans) / len(spans),
            "context_mean": sum(context) / len(spans),
            "context_max": max(context),
            "context_sum": sum(context),
            "papers_mentioning": math.log1p(mentioned),
            "papers_salient": math.log1p(salient),
            "prior": (salient + 0.1) / (mentioned + 1),
        }
        row.update(zip(names, marks[firsts].sum(axis=0).tolist(), strict=True))
        row["own_share"] = row["own"] / len(spans)
        row["ours_share"] = row["ours"] / len(spans)
        # The tagger misses mentions, but the name's rarest word still counts them.
        row["uses"] = min(uses[word.lower()] for word in words.between(*main.spans[0][:2]))
        row["uses_a_mention"] = row["uses"] / len(spans)
        rows.append(row)
    _compare_within_types(rows)
    add_company(rows, clusters, priors)
    return rows


def _places(words: Words) -> dict[str, np.ndarray]:
    """For each kind of place, which words stand in one."""
    opening = words.passage == 0
    places = {
        "title": opening & words.in_heading,
        "abstract": opening & ~words.in_heading,
        "heading": ~opening & words.in_heading,
    }
    for name, pattern in _HEADINGS.items():
        matching = np.array([bool(pattern.search(passage.heading)) for passage in words.passages])
        places[name] = matching[words.passage] & ~opening
    lowered = [spelling.lower() for spelling in words.spellings]
    for name, cues in _SENTENCE_CUES.items():
        is_cue = np.array([word in cues for word in lowered])[words.spelling]
        places[name] = np.bincount(words.sentence, is_cue)[words.sentence] > 0
    is_decimal = np.array([word[0].isdigit() and "." in word for word in lowered])[words.spelling]
    places["score"] = np.bincount(words.sentence, is_decimal)[words.sentence] > 0
    claims = np.array([word in ("our", "proposed") for word in lowered])[words.spelling]
    places["ours"] = np.roll(claims, 1) | np.roll(claims, 2)
    return places


def _compare_within_types(rows: list[Row]) -> None:
    by_type = defaultdict(list)
    for row in rows:
        by_type[row["type"]].append(row)
    for rivals in by_type.values():
        for name in _RANKED:
            values = np.array([row[name] for row in rivals])
            ahead = len(values) - np.searchsorted(np.sort(values), values, side="right")
            shares = values / max(values.max(), 1e-6)
            for row, rank, share in zip(rivals, ahead.tolist(), shares.tolist(), strict=True):
                row[f"{name}_rank"], row[f"{name}_share"] = rank, share


def choose_salient(clusters: Sequence[Cluster], chances: Sequence[float]) -> list[int]:
    """Indexes of the salient clusters, the likeliest first."""
    # One more entity raises the expected F1 while its chance is above half of that F1.
    best_first = np.sort(chances)[::-1]
    sizes = np.arange(1, len(chances) + 1) + best_first.sum() + _UNMENTIONED
    least = np.max(best_first.cumsum() / sizes, initial=_BEST_OF_TYPE)
    chosen, types = [], set()
    for index in sorted(range(len(clusters)), key=lambda index: -chances[index]):
        if chances[index] >= (least if clusters[index].type in types else _BEST_OF_TYPE):
            chosen.append(index)
            types.add(clusters[index].type)
    return chosen
