"""A correction to rows, columns or a whole table: what it keeps, and which scores it reaches.

It keeps the table's text, by which the lines are found again, and the legend that the user saw.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

import msgspec
from msgspec import Struct

from kgbuild.document import Document, Table
from kgbuild.legend import Fact, Field, Legend, Place, Statement
from kgbuild.resolve.alignment import Alignment, Fingerprint, align, texts_of
from kgbuild.resolve.selection import HEADING, Numbers, Selection, changes_at, heading
from kgbuild.result import Reading, Result
from kgbuild.store.corrections import Correction

Names = dict[str, Any]

_OF_ROW: tuple[Field, ...] = ("method", "role", "ablation")
_OF_COLUMN: tuple[Field, ...] = ("dataset", "subset", "split", "metric")
_OURS = re.compile(r"(?i)\b(?:ours?|proposed|this (?:paper|work))\b")
_MOSTLY_KNOWN = 0.6  # of a table's lines, for the rest to count as added to it


class Kept(Struct):
    """The `original` of such a correction."""

    scope: str
    table_id: str
    number: str
    label: str  # the headings of the rows or columns, for people
    selection: Selection
    table: Fingerprint
    legend: list[Statement]


def keep(
    table: Table, document: Document, selection: Selection, as_read: Sequence[Result]
) -> dict[str, Any]:
    facts = {
        place_of(result.reading): [
            Fact(field, "yes" if name is True else name, "model")
            for field, name in cast(dict[Field, Any], names_of(result)).items()
            if name
        ]
        for result in as_read
    }
    legend = Legend.of(table.table_id, facts, []).statements
    printed = table.table_id, table.number, label_of(table, selection)
    kept = Kept(
        selection.scope, *printed, selection, Fingerprint.of(table, document.tables), legend
    )
    return dict(msgspec.to_builtins(kept))


def label_of(table: Table, selection: Selection) -> str:
    """The headings that all the chosen rows or columns have."""
    grid, numbers = texts_of(table), Numbers(table)
    lines = [grid[row][: numbers.left] for row in selection.rows or ()]
    lines += [[row[col] for row in grid[: numbers.top]] for col in selection.cols or ()]
    shared = (texts[0] for texts in zip(*lines, strict=False) if len(set(texts)) == 1)
    return ", ".join(dict.fromkeys(filter(None, shared)))


def place_of(reading: Reading) -> Place:
    return reading.row or 0, reading.col or 0, reading.part


def names_of(result: Result) -> Names:
    """What the user vouches for."""
    reading = result.reading
    return {
        "method": reading.method or (result.method and result.method.name),
        "role": reading.role,
        "ablation": reading.ablation,
        "task": result.task and result.task.name,
        "dataset": result.dataset and result.dataset.name,
        "subset": result.subset,
        "split": result.split or reading.split,
        "metric": result.metric and result.metric.name,
    }


class Target(NamedTuple):
    place: Place
    seen: Names | None  # None for a score that has been added since
    changes: Names


class Reach:
    """A correction, and its table as the paper now prints it."""

    def __init__(self, correction: Correction, kept: Kept, found: Alignment) -> None:
        self.table, self._grid = found.table, texts_of(found.table)
        self._action, self._kept, self._found = correction.action, kept, found
        self._changes = {field: self._moved(name) for field, name in correction.changes.items()}
        self._used = set(map(str, self._changes.values()))

    @classmethod
    def of(cls, correction: Correction, document: Document) -> Self | None:
        kept = msgspec.convert(correction.original, Kept)
        found = align(kept.table, document.tables)
        return cls(correction, kept, found) if found else None

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self.table)

    def targets(self, standing: Mapping[Place, Result], gone: set[Place]) -> Iterator[Target]:
        """`standing` has the table's results as they now are, and `gone` those rejected."""
        selection, seen = self._selection(), self._seen()
        if self._action == "add":
            known = {
                place: names_of(result)
                for place, result in standing.items()
                if place in seen or result.confidence == 1
            }
            seen = {
                place: self._guess(place, known)
                for place in self._numbers.scores(selection).keys() - seen.keys() - known.keys()
                if self._used.isdisjoint([f"$r{place[0]}", f"$c{place[1]}"])
            }
        places = seen if self._action == "add" else {*standing, *gone, *seen}
        for place in sorted(place for place in places if selection.holds(*place)):
            yield Target(place, seen.get(place), changes_at(self._changes, self._grid, place))

    def blank(self, place: Place) -> Result | None:
        """A number that the model passed over, as a result with no names."""
        if place not in self._numbers.at:
            return None
        (cell, number), (row, col, part) = self._numbers.at[place], place
        beside = self._grid[row][: self._numbers.left]
        above = [texts[col] for texts in self._grid[: self._numbers.top]]
        reading = Reading(value=number.value, printed=cell.text, spread=number.spread, part=part)
        reading.table_id, reading.row, reading.col = self.table.table_id, row, col
        reading.box, reading.bold = cell.box, cell.bold
        reading.row_headers = tuple(filter(None, beside))
        reading.column_headers = tuple(filter(None, above))
        return Result(reading=reading)

    def _selection(self) -> Selection:
        was, found = self._kept.selection, self._found
        rows = self._lines(was.rows, found.rows, len(self._grid))
        return Selection(rows, self._lines(was.cols, found.cols, len(self._grid[0])), was.part)

    def _lines(
        self, chosen: tuple[int, ...] | None, pairs: Mapping[int, int], count: int
    ) -> tuple[int, ...] | None:
        """What is said of a column holds for a new row too, but nobody has confirmed that row."""
        grows = self._action != "confirm" and len(pairs) >= _MOSTLY_KNOWN * count
        if chosen is None and (grows or len(pairs) == count):
            return None
        return tuple(now for now, was in pairs.items() if chosen is None or was in chosen)

    def _seen(self) -> dict[Place, Names]:
        rows = {was: now for now, was in self._found.rows.items()}
        cols = {was: now for now, was in self._found.cols.items()}
        return {
            (rows[row], cols[col], part): dict.fromkeys((*_OF_ROW, *_OF_COLUMN))
            | {fact.field: fact.value for fact in facts}
            | {"ablation": any(fact.field == "ablation" for fact in facts)}
            for (row, col, part), facts in Legend("", self._kept.legend).facts().items()
            if row in rows and col in cols
        }

    def _moved(self, name: Any) -> Any:
        """`$c1` follows its column."""
        if not isinstance(name, str) or not (found := HEADING.fullmatch(name)):
            return name
        pairs, line = self._found.rows if found[1] == "r" else self._found.cols, int(found[2])
        return f"${found[1]}{next((now for now, was in pairs.items() if was == line), line)}"

    def _guess(self, place: Place, known: Mapping[Place, Names]) -> Names:
        """The names of the results in its row and its column, or else its nearest headings."""
        (row, col, part), numbers = place, self._numbers
        beside, above = (
            [
                text
                for line in range(count)
                if f"${axis}{line}" not in self._used
                if re.search(r"[^\W\d]", text := heading(self._grid, axis, line, place) or "")
            ]
            for axis, count in (("c", numbers.left), ("r", numbers.top))
        )
        if str(self._changes.get("method")).startswith("$r"):  # the methods stand in columns
            beside, above = above, beside
        labels = [*self._grid[row][: numbers.left], *(t[col] for t in self._grid[: numbers.top])]
        names: Names = dict.fromkeys(_OF_COLUMN) | {
            "method": beside[-1] if beside else None,
            "metric": above[-1] if above else None,
            "role": "own" if _OURS.search(" ".join(labels)) else "quoted",
            "ablation": False,
        }
        if datasets := {other["dataset"] for other in known.values()}:
            names["dataset"] = datasets.pop() if len(datasets) == 1 else None
        for (other_row, *other_column), other in sorted(known.items()):
            if other_row == row:
                names |= {field: other[field] for field in _OF_ROW}
            elif other_column == [col, part]:
                names |= {field: other[field] for field in _OF_COLUMN}
        return names
