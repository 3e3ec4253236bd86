"""Fit a `Lexicon` by logistic regression."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgbuild.lexicon import FEWEST_PAPERS, Lexicon, Signs

Example = tuple[Signs, float, float]  # with its answer, from 0 to 1, and its weight
Vector = NDArray[np.float64]

_LEAST_WEIGHT = 4  # in hundredths; most weights are smaller, and only fill the file
_STEPS = 40


def fit_lexicons(
    papers: Sequence[Sequence[Example]], penalty: float, folds: int
) -> tuple[Lexicon, list[Lexicon]]:
    """One from all the papers, and one without each fold: every `folds`th paper."""
    from scipy import sparse

    counts = Counter(chain.from_iterable({s for signs, *_ in p for s in signs} for p in papers))
    names = sorted(sign for sign, count in counts.items() if count >= FEWEST_PAPERS)
    index = {name: place for place, name in enumerate(names)}
    examples = list(chain.from_iterable(papers))
    rows = [[index[sign] for sign in signs if sign in index] for signs, *_ in examples]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(names)))
    answers, weights = np.array([example[1:] for example in examples], dtype=np.float64).T
    paper = np.repeat(np.arange(len(papers)), [len(its) for its in papers])
    by_paper = sparse.csr_array((np.ones(len(paper)), (paper, np.arange(len(paper)))))
    present = (by_paper @ matrix > 0).astype(np.int32)

    def fit(left_out: int) -> Lexicon:
        kept = paper % folds != left_out
        seen = (np.arange(present.shape[0]) % folds != left_out) @ present >= FEWEST_PAPERS
        found = _solve(matrix[kept], answers[kept], weights[kept], seen, penalty)
        hundredths = zip(names, np.round(100 * found).astype(int).tolist(), strict=True)
        return Lexicon({name: value for name, value in hundredths if abs(value) >= _LEAST_WEIGHT})

    return fit(-1), [fit(fold) for fold in range(folds)]


def _solve(matrix: Any, answers: Vector, weights: Vector, used: Vector, penalty: float) -> Vector:
    from scipy import optimize, special

    # Scaling each sign by its curvature lets the rare ones settle in few steps.
    scale = used / np.sqrt(0.05 * (weights @ matrix) + penalty)

    def loss(scaled: Vector) -> tuple[float, Vector]:
        found = scaled * scale
        log_odds = matrix @ found
        error = weights * (special.expit(log_odds) - answers)
        total = weights @ (np.logaddexp(0, log_odds) - answers * log_odds)
        return total + penalty / 2 * found @ found, (error @ matrix + penalty * found) * scale

    options = {"maxiter": _STEPS, "maxcor": 5}
    start = np.zeros(len(scale))
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    return np.asarray(best.x * scale)
