"""What the model sees of a table's shape and numbers, whatever its words."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgbuild.document import Cell
from kgbuild.layout import Layout
from kgbuild.names import vocabulary
from kgbuild.numbers import count_parts

Floats = NDArray[Any]  # of any precision; the network takes them as float32

_MAGNITUDES = np.array([0, 0.01, 0.1, 0.5, 1.0001, 5, 10, 20, 50, 100.001, 1000])


def floats(*columns: Any) -> Floats:
    return np.column_stack(columns).astype(np.float32)


def group_mean(values: Floats, groups: NDArray[Any]) -> Floats:
    """For each value, the mean of its group."""
    return np.asarray(np.bincount(groups, values)[groups] / np.bincount(groups)[groups])


class Geometry:
    """A table's lines are its rows, then its columns."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.lines = layout.height + layout.width
        self.rows = np.array([score.cell.row for score in layout.scores])
        self.cols = np.array([score.cell.col for score in layout.scores]) + layout.height
        self.values = np.array([score.number.value for score in layout.scores])
        self.sizes = np.log10(np.clip(np.abs(self.values), 1e-4, 1e6))
        self.parts = np.array([score.number.part for score in layout.scores])
        self.part_counts = np.array([count_parts(score.cell.text) for score in layout.scores])
        self.score_facts = self._score_facts()

    def _standing(self, lines: NDArray[np.int64]) -> Floats:
        """How each number compares with those of its line."""
        groups = lines * 4 + np.minimum(self.parts, 3)
        counts = np.bincount(groups)
        order = np.lexsort((self.values, groups))
        starts = (np.cumsum(counts) - counts)[groups]
        ranks = np.argsort(order) - starts
        least, most, middle = (
            order[starts + step] for step in (0, counts[groups] - 1, counts[groups] // 2)
        )
        return floats(
            ranks / np.maximum(counts[groups] - 1, 1),
            self.values == self.values[least],
            self.values == self.values[most],
            np.minimum(np.abs(self.sizes - self.sizes[middle]), 2),
        )

    def _score_facts(self) -> Floats:
        layout = self._layout
        labelled = {(cell.row, cell.col) for cell in layout.labels}
        plain = np.array(
            [
                (
                    *(number.decimals == count for count in range(4)),
                    number.spread is not None,
                    number.aside is not None,
                    1980 <= number.value <= 2040,
                    "%" in cell.text,
                    "(" in cell.text,
                    bool(cell.marks),
                    cell.row_span > 1 or cell.col_span > 1,
                    (cell.row, cell.col) in labelled,
                    cell.row < layout.first_row,
                    cell.col < layout.first_col,
                    bool(cell.bold),
                )
                for cell, number in layout.scores
            ]
        )
        standing = np.hstack([self._standing(self.rows), self._standing(self.cols)])
        return floats(
            plain,
            self.values[:, None] >= _MAGNITUDES,
            self.parts[:, None] == np.arange(1, 4),
            self.part_counts > 1,
            standing,
            standing[:, [1, 2, 5, 6]] * plain[:, -1:] * 2,  # bold and the least, or the most
        )

    def line_means(self, of_scores: Floats) -> Floats:
        totals = np.zeros((self.lines, of_scores.shape[1]), dtype=np.float32)
        for lines in (self.rows, self.cols):
            np.add.at(totals, lines, of_scores)
        return totals / np.maximum(self._counts(), 1).astype(np.float32)[:, None]

    def _counts(self) -> NDArray[np.int64]:
        return np.bincount(np.concatenate([self.rows, self.cols]), minlength=self.lines)

    def line_facts(self, of_scores: Floats) -> Floats:
        layout, lines = self._layout, np.arange(self.lines)
        is_row = lines < layout.height
        place = np.where(is_row, lines, lines - layout.height)
        after = np.where(is_row, layout.height, layout.width) - 1 - place
        ticks = np.zeros((self.lines, 2))
        for cell in layout.ticks:
            crossed = not vocabulary.TICK.fullmatch(cell.text)
            ticks[[cell.row, layout.height + cell.col], int(crossed)] += 1
        rules = np.array(sorted({0, *layout.table.rules, layout.height}))
        block = np.searchsorted(rules, lines, "right")
        return floats(
            self.line_means(of_scores),
            is_row,
            place[:, None] == np.arange(3),
            after[:, None] == np.arange(2),
            place / np.maximum(place + after, 1),
            np.log1p(self._counts()) / 2,
            self._counts() == 0,
            ticks > 0,
            ticks[:, 0] / max(ticks[: layout.height, 0].max(), 1) * is_row,
            is_row & (ticks[:, 0] > 0) & (ticks[:, 0] == ticks[: layout.height, 0].max()),
            is_row & np.isin(lines, rules),
            is_row & np.isin(lines + 1, rules),
            is_row & (block == np.searchsorted(rules, self.rows.max(), "right")),
        )

    def label_facts(self) -> list[tuple[float, ...]]:
        layout = self._layout
        repeats = Counter(cell.text for cell in layout.labels)

        def facts(cell: Cell) -> tuple[float, ...]:
            return (
                cell.row == 0,
                cell.col == 0,
                cell.row < layout.first_row,
                cell.col < layout.first_col,
                cell.row == layout.first_row - 1,
                cell.col == layout.first_col - 1,
                cell.row_span > 1,
                cell.col_span > 1,
                cell.col_span / layout.width,
                bool(cell.bold),
                bool(cell.marks),
                bool(cell.citations),
                repeats[cell.text] > 1,
                min(repeats[cell.text], 8) / 4,
            )

        return list(map(facts, layout.labels))
