"""Boosted decision trees, evaluated with numpy alone.

Training uses LightGBM, which needs a system library on macOS; running a model must not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

Features = Mapping[str, float]
Columns = Mapping[str, NDArray[Any]]  # each feature of many rows
Row = dict[str, float]  # features that are still being filled in

_ROWS_AT_ONCE = 2048  # bounds the rows-by-trees arrays


def feature_matrix(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    """One column per name. A feature that a row lacks is 0."""
    values = [[row.get(name, 0.0) for name in names] for row in rows]
    return np.array(values, dtype=np.float32).reshape(len(rows), len(names))


def column_matrix(columns: Columns, names: Sequence[str]) -> NDArray[np.float32]:
    return np.stack([columns[name] for name in names], axis=1, dtype=np.float32)


@dataclass(frozen=True)
class Forest:
    """A binary classifier. The nodes of all trees share flat arrays; a leaf is its own child."""

    names: list[str]
    roots: NDArray[np.int32]  # (trees,)
    feature: NDArray[np.int32]  # (nodes,)
    threshold: NDArray[np.float64]  # (nodes,) at most this goes to the first child
    children: NDArray[np.int32]  # (nodes, 2)
    value: NDArray[np.float32]  # (nodes,) a leaf's share of the log-odds

    def probabilities(self, rows: Sequence[Features]) -> NDArray[np.float64]:
        return self._probabilities(feature_matrix(rows, self.names))

    def of_columns(self, columns: Columns) -> NDArray[np.float64]:
        return self._probabilities(column_matrix(columns, self.names))

    def _probabilities(self, matrix: NDArray[np.float32]) -> NDArray[np.float64]:
        blocks = np.split(matrix, range(_ROWS_AT_ONCE, len(matrix), _ROWS_AT_ONCE))
        log_odds = np.concatenate([self._log_odds(block) for block in blocks])
        return np.asarray(1 / (1 + np.exp(-log_odds)))

    def _log_odds(self, matrix: NDArray[np.float32]) -> NDArray[np.float64]:
        nodes = np.tile(self.roots, len(matrix))
        row_starts = np.repeat(np.arange(len(matrix)) * matrix.shape[1], len(self.roots))
        values, children = matrix.ravel(), self.children.ravel()
        moving = np.arange(len(nodes))
        while len(moving):
            at = nodes[moving]
            right = values[row_starts[moving] + self.feature[at]] > self.threshold[at]
            nodes[moving] = following = children[2 * at + right]
            moving = moving[following != at]
        leaves = self.value[nodes].reshape(len(matrix), len(self.roots))
        return np.asarray(leaves.sum(axis=1, dtype=np.float64))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {key: item for key, item in vars(self).items() if key != "names"}
        path.write_bytes(save(arrays, metadata={"names": "\n".join(self.names)}))

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
            return cls(names=file.metadata()["names"].split("\n"), **arrays)
