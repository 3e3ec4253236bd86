"""Fit the forest that gives a result its confidence."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit, logit

from kgbuild.extract.tables.choices import Choices
from kgbuild.extract.tables.confidence import evidence
from kgbuild.extract.tables.geometry import Floats
from kgbuild.extract.tables.inputs import Prepared
from kgbuild.extract.tables.meaning import facts_of
from kgbuild.extract.tables.mentions import Ints
from kgbuild.extract.tables.pairings import Pairings
from kgbuild.forest import Forest
from kgbuild.legend import Fact
from kgbuild.training.boosting import fit_columns
from kgbuild.training.tables.agreement import agreement
from kgbuild.training.tables.legends import Label

log = logging.getLogger(__name__)

_FOLDS = 4
_TABLE_WEIGHT = 30  # scores; a larger table counts no more
_BARS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9)
# A table's scores are right or wrong together, so there are far fewer cases than rows.
_SETTINGS: dict[str, Any] = {
    "trees": 400,
    "num_leaves": 6,
    "min_data_in_leaf": 500,
    "feature_fraction": 0.2,
    "lambda_l2": 100,
    "extra_trees": True,
}


class Judged(NamedTuple):
    """What a network that never saw a paper read in it."""

    evidence: dict[str, Floats]
    true: NDArray[np.bool_]
    weights: NDArray[np.float64]
    on_board: NDArray[np.bool_]


def judge(
    prepared: Prepared,
    choices: Choices,
    pairings: Pairings,
    labelled: Ints,
    labels: Sequence[Label | None],
) -> Judged:
    facts = facts_of(prepared, choices)
    columns = evidence(prepared, choices, facts, pairings)
    said = [score for score in labelled.tolist() if facts[score]]
    tables = prepared.inputs.line_table[prepared.inputs.score_lines[said, 0]]
    return Judged(
        {name: column[said] for name, column in columns.items()},
        np.array([_is_true(facts[score], labels[score]) for score in said], dtype=bool),
        np.minimum(1, _TABLE_WEIGHT / np.bincount(tables)[tables]),
        np.array([_is_on_a_board(facts[score]) for score in said], dtype=bool),
    )


def _is_true(facts: list[Fact], label: Label | None) -> bool:
    return label is not None and all(agreement(facts, label).values())


def _is_on_a_board(facts: list[Fact]) -> bool:
    fields = {fact.field for fact in facts}
    return "dataset" in fields and "ablation" not in fields


def calibrate(papers: Sequence[Judged], seed: int) -> Forest:
    chances = [
        _fit([p for at, p in enumerate(papers) if at % _FOLDS != fold], seed).of_columns(
            _joined(papers[fold::_FOLDS]).evidence
        )
        for fold in range(_FOLDS)
    ]
    _report(
        np.concatenate(chances),
        _joined([p for fold in range(_FOLDS) for p in papers[fold::_FOLDS]]),
    )
    return _fit(papers, seed)


def allow_for_averaging(
    forest: Forest, alone: Sequence[Judged], together: Sequence[Judged]
) -> Forest:
    """The forest knows single networks. Their average is right more often than its chances say.

    Both lists are of papers that no network saw. Those are unlike a user's, so only the difference
    between the two is taken from them.
    """
    (slope, shift), (own_slope, own_shift) = (
        _line(forest, _joined(each)) for each in (together, alone)
    )
    log.info(
        "odds of one network: × %.2f %+.2f; of all: × %.2f %+.2f",
        own_slope,
        own_shift,
        slope,
        shift,
    )
    return replace(
        forest,
        value=forest.value * (slope / own_slope)
        + (shift - own_shift) / own_slope / len(forest.roots),
    )


def _line(forest: Forest, judged: Judged) -> tuple[float, float]:
    """The slope and shift of the log-odds that fit the truth best."""
    odds = logit(forest.of_columns(judged.evidence))

    def loss(line: NDArray[np.float64]) -> float:
        signed = (line[0] * odds + line[1]) * np.where(judged.true, 1, -1)
        return float(np.average(-log_expit(signed), weights=judged.weights))

    slope, shift = minimize(loss, [1, 0]).x
    return float(slope), float(shift)


def _joined(papers: Sequence[Judged]) -> Judged:
    columns = {
        name: np.concatenate([p.evidence[name] for p in papers]) for name in papers[0].evidence
    }
    _, *others = zip(*papers, strict=True)
    return Judged(columns, *map(np.concatenate, others))


def _fit(papers: Sequence[Judged], seed: int) -> Forest:
    columns, true, weights, _ = _joined(papers)
    return fit_columns(columns, true, weights, seed=seed, **_SETTINGS)


def _report(chances: NDArray[np.float64], judged: Judged) -> None:
    weights = judged.weights * judged.on_board
    for bar in _BARS:
        if (kept := weights * (chances >= bar)).any():
            shares = 100 * kept.sum() / weights.sum(), 100 * np.average(judged.true, weights=kept)
            log.info("confidence of %.2f or more: %.1f%% of the rows, %.1f%% true", bar, *shares)
