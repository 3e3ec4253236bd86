"""The part of a table that a correction speaks of, and the names that its headings give."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from msgspec import Struct

from kgbuild.document import Table
from kgbuild.layout import Layout, Score
from kgbuild.legend import Place
from kgbuild.names.fold import tidy
from kgbuild.names.subsets import AVERAGE, usual_subset
from kgbuild.numbers import count_parts
from kgbuild.resolve.alignment import Grid

Scope = Literal["cell", "row", "column", "table"]

# As in the labels of docs/table-model.md: $c0 is the text in column 0 of a score's row.
HEADING = re.compile(r"\$([rc])(\d{1,4})")
PARTS = " // "  # between the names for the first and the second number of a cell


class Selection(Struct, frozen=True):
    rows: tuple[int, ...] | None = None  # None for all
    cols: tuple[int, ...] | None = None
    part: int | None = None

    @classmethod
    def around(cls, scope: Scope, row: int, col: int, part: int | None = None) -> Self:
        """The two numbers of "45.2/49.7" are of one row, but of two columns."""
        if scope == "column":
            return cls(cols=(col,), part=part)
        return cls(rows=(row,)) if scope == "row" else cls()

    @property
    def scope(self) -> Scope:
        return "row" if self.rows else "column" if self.cols else "table"

    def holds(self, row: int | None, col: int | None, part: int = 0) -> bool:
        return (
            (self.rows is None or row in self.rows)
            and (self.cols is None or col in self.cols)
            and self.part in (None, part)
        )


class Numbers:
    """The numbers of a table, and where its headings end."""

    def __init__(self, table: Table) -> None:
        layout = Layout(table)
        self.at = {(s.cell.row, s.cell.col, s.number.part): s for s in layout.scores}
        self.top, self.left = layout.first_row, layout.first_col
        if not any(score.number.decimals for score in layout.scores):
            # The layout takes whole numbers near the edges for headings.
            self.top = min((row for row, _, _ in self.at if row), default=0)
            self.left = min((col for _, col, _ in self.at if col), default=0)

    def scores(self, selection: Selection) -> dict[Place, Score]:
        """What to take for scores there. A line that is chosen by itself is no heading."""
        return {
            (row, col, part): score
            for (row, col, part), score in self.at.items()
            if selection.holds(row, col, part)
            if (selection.rows or row >= self.top) and (selection.cols or col >= self.left)
            if part < count_parts(score.cell.text)  # not the deviation in "24.7 (0.2)"
        }


def heading(grid: Grid, axis: str, line: int, place: Place) -> str | None:
    """The text in that row ("r") or column for a score. One heading may serve the gap after it."""
    row, col, part = place
    if line >= len(grid if axis == "r" else grid[0]):
        return None
    texts, at = (grid[line], col) if axis == "r" else ([each[line] for each in grid], row)
    text = next(filter(None, texts[at:0:-1] or texts[:1]), "")
    names = text.split("/")
    if len(names) == count_parts(grid[row][col]) > max(part, 1):
        text = names[part]
    return tidy(text) or None


def changes_at(changes: Mapping[str, Any], grid: Grid, place: Place) -> dict[str, Any]:
    """The changes with the names that they give to one score."""
    return {
        field: _name_at(field, value.split(PARTS), grid, place) if isinstance(value, str) else value
        for field, value in changes.items()
    }


def _name_at(field: str, names: Sequence[str], grid: Grid, place: Place) -> str | None:
    name = names[min(place[2], len(names) - 1)]
    if not (found := HEADING.fullmatch(name)):
        return name
    axis, line = found[1], int(found[2])
    text = heading(grid, axis, line, place)
    if field == "subset" and text and usual_subset(text) is None:
        # "Avg" is the whole dataset, except among horizons.
        others = grid[line] if axis == "r" else [row[line] for row in grid]
        return AVERAGE if any((usual_subset(other) or "").isdigit() for other in others) else None
    return text
