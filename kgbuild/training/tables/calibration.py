"""Fit the forest that gives a result its confidence."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.extract.tables.geometry import Floats
from kgbuild.forest import Forest
from kgbuild.training.boosting import fit_columns

log = logging.getLogger(__name__)

_FOLDS = 4
_BARS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9)
# A table's scores are right or wrong together, so there are far fewer cases than rows.
_SETTINGS: dict[str, Any] = {
    "trees": 300,
    "num_leaves": 10,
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


def _joined(papers: Sequence[Judged]) -> Judged:
    evidence = {
        name: np.concatenate([p.evidence[name] for p in papers]) for name in papers[0].evidence
    }
    _, *others = zip(*papers, strict=True)
    return Judged(evidence, *map(np.concatenate, others))


def _fit(papers: Sequence[Judged], seed: int) -> Forest:
    evidence, true, weights, _ = _joined(papers)
    return fit_columns(evidence, true, weights, seed=seed, **_SETTINGS)


def _report(chances: NDArray[np.float64], judged: Judged) -> None:
    weights = judged.weights * judged.on_board
    for bar in _BARS:
        if (kept := weights * (chances >= bar)).any():
            shares = 100 * kept.sum() / weights.sum(), 100 * np.average(judged.true, weights=kept)
            log.info("confidence of %.2f or more: %.1f%% of the rows, %.1f%% true", bar, *shares)
