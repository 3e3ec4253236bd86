"""Fit a `Forest` with LightGBM."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kgbuild.errors import KgbuildError
from kgbuild.forest import Columns, Features, Forest, column_matrix, feature_matrix


def require_lightgbm() -> None:
    if not find_spec("lightgbm"):
        raise KgbuildError('training needs LightGBM: pip install ".[train]"')


def fit_forest(
    rows: Sequence[Features],
    labels: Sequence[float],
    *,
    weights: Sequence[float] | None = None,
    **settings: Any,
) -> Forest:
    names = sorted({name for row in rows for name in row})
    columns = dict(zip(names, feature_matrix(rows, names).T, strict=True))
    return fit_columns(columns, labels, weights, **settings)


def fit_columns(
    columns: Columns,
    labels: ArrayLike,
    weights: ArrayLike | None,
    trees: int = 200,
    seed: int = 0,
    **settings: Any,
) -> Forest:
    """Labels are from 0 to 1, and `settings` are LightGBM's own parameters."""
    require_lightgbm()
    import lightgbm

    if not np.size(labels):
        raise KgbuildError("the training papers give too few examples; use more of them")
    names = sorted(columns)
    data = lightgbm.Dataset(
        column_matrix(columns, names),
        np.asarray(labels, dtype=np.float32),
        weight=None if weights is None else np.asarray(weights),
    )
    defaults = {
        "objective": "cross_entropy",
        "learning_rate": 0.05,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": seed,
        "verbose": -1,
    }
    booster = lightgbm.train(defaults | settings, data, num_boost_round=trees)
    return _flatten(names, [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]])


def _flatten(names: list[str], trees: list[dict[str, Any]]) -> Forest:
    nodes = list(trees)
    children = []
    for index, node in enumerate(nodes):  # the list grows as children are found
        if "left_child" in node:
            children.append((len(nodes), len(nodes) + 1))
            nodes += node["left_child"], node["right_child"]
        else:
            children.append((index, index))
    return Forest(
        names=names,
        roots=np.arange(len(trees), dtype=np.int32),
        feature=np.array([node.get("split_feature", 0) for node in nodes], dtype=np.int32),
        threshold=np.array([node.get("threshold", 0) for node in nodes], dtype=np.float64),
        children=np.array(children, dtype=np.int32),
        value=np.array([node.get("leaf_value", 0) for node in nodes], dtype=np.float32),
    )
