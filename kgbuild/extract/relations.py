"""Which salient entities belong together: scored in pairs, then joined into fours."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, product

from kgbuild.extract.coreference import Cluster
from kgbuild.extract.priors import Priors, pair_key, prior_keys
from kgbuild.extract.words import Words
from kgbuild.extraction import ENTITY_TYPES, Relation
from kgbuild.forest import Features

Pair = tuple[int, int]  # indexes of two clusters, in the order of `ENTITY_TYPES`

_CANDIDATES_A_TYPE = 8
_SHARE_OF_BEST = 0.5


def by_type(clusters: Sequence[Cluster], salient: Sequence[int]) -> list[list[int]]:
    return [
        [index for index in salient if clusters[index].type == kind][:_CANDIDATES_A_TYPE]
        for kind in range(len(ENTITY_TYPES))
    ]


def relation_features(
    words: Words,
    clusters: Sequence[Cluster],
    candidates: Sequence[Sequence[int]],
    priors: Priors,
) -> dict[Pair, Features]:
    """Evidence that two entities go together, given that both are salient."""
    scopes: dict[str, dict[int, set[int]]] = {"sentences": {}, "passages": {}}
    for index in (index for group in candidates for index in group):
        starts = [span.first for span in clusters[index].spans]
        scopes["sentences"][index] = set(words.sentence[starts].tolist())
        scopes["passages"][index] = set(words.passage[starts].tolist())

    rows: dict[Pair, dict[str, float]] = {}
    for firsts, seconds in combinations(candidates, 2):
        for one, other in product(firsts, seconds):
            row = _prior_features(clusters[one], clusters[other], priors)
            row["types"] = 4 * clusters[one].type + clusters[other].type
            row["first_rank"], row["second_rank"] = firsts.index(one), seconds.index(other)
            row["first_rivals"], row["second_rivals"] = len(firsts), len(seconds)
            for name, places in scopes.items():
                row[name] = shared = len(places[one] & places[other])
                row[f"{name}_of_first"] = shared / len(places[one])
                row[f"{name}_of_second"] = shared / len(places[other])
            rows[one, other] = row
        for one, other in product(firsts, seconds):
            for name in ("sentences", "passages", "affinity"):
                value = rows[one, other][name] + 0.01
                rivals = (
                    [rows[one, rival] for rival in seconds],
                    [rows[rival, other] for rival in firsts],
                )
                for side, group in zip(("first", "second"), rivals, strict=True):
                    rows[one, other][f"{name}_best_for_{side}"] = value / (
                        max(row[name] for row in group) + 0.01
                    )
    return dict(rows)


def _prior_features(one: Cluster, other: Cluster, priors: Priors) -> dict[str, float]:
    together, first, second = max(
        (priors.together.get(pair_key(a, b), 0), priors.salient.get(a, 0), priors.salient.get(b, 0))
        for a, b in product(prior_keys(one), prior_keys(other))
    )
    return {
        "together": together,
        "known": min(first, second),
        "affinity": together / (min(first, second) + 1),
    }


def join_pairs(
    candidates: Sequence[Sequence[int]], salience: Sequence[float], pairs: Mapping[Pair, float]
) -> list[Relation]:
    """The fours whose entities are likely salient and whose six pairs likely hold."""
    relations = []
    for task, dataset, metric, method in product(*candidates):
        four = task, dataset, metric, method
        # The pairs overlap, so their evidence counts for less than its product.
        agreement = math.prod(pairs[pair] for pair in combinations(four, 2)) ** 0.5
        relations.append(Relation(*four, agreement * math.prod(salience[index] for index in four)))
    relations.sort(key=lambda relation: -relation.confidence)
    return [
        item for item in relations if item.confidence >= _SHARE_OF_BEST * relations[0].confidence
    ]
