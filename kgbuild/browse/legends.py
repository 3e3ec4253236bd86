"""A table with its legend, written on the rows and columns that each name holds for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from sqlite3 import Connection
from typing import Any, Self

from kgbuild.browse.corrections import Made, made_corrections
from kgbuild.browse.evidence import shown_table
from kgbuild.browse.review import table_record
from kgbuild.browse.sql import Record, select
from kgbuild.document import Table
from kgbuild.resolve.selection import PARTS, Numbers, Selection
from kgbuild.store import load_document

Tags = dict[str, str]  # a name for each field

_FIELDS = ("method", "dataset", "subset", "split", "metric", "setting", "role", "ablation")
_SUGGESTED = 300


class TableDetails:
    def __init__(self, record: Record, table: Table, results: list[Record]) -> None:
        self.record, self.table, self.results = record, table, results
        self.shown, self.numbers = shown_table(table), Numbers(table)
        self._grid = table.grid()
        self.width = len(self._grid[0]) if self._grid else 0
        self.at: defaultdict[tuple[int, int], list[Record]] = defaultdict(list)
        for result in results:
            self.at[result["row"], result["col"]].append(result)
        self.whole: Tags = {}
        self.of_col: defaultdict[int, Tags] = defaultdict(dict)
        self.of_row: defaultdict[int, Tags] = defaultdict(dict)
        self.of_cell: defaultdict[tuple[int, int], Tags] = defaultdict(dict)
        for field in _FIELDS if results else ():
            self._write(field)

    @classmethod
    def load(cls, connection: Connection, paper_id: str, table_id: str) -> Self | None:
        if (record := table_record(connection, paper_id, table_id)) is None:
            return None
        tables = load_document(connection, paper_id).tables
        results = select(
            connection,
            "SELECT * FROM result_rows WHERE paper_id = ? AND table_id = ?"
            ' ORDER BY "row", col, part',
            paper_id,
            table_id,
        )
        for result in results:
            result["split"] = result[
                "stated_split"
            ]  # not the one that a quote took from its origin
        return cls(record, next(each for each in tables if each.table_id == table_id), results)

    def _write(self, field: str) -> None:
        """Say each name once, as widely as it holds."""
        if (name := shared(self.results, lambda result: _tag(result, field))) is not None:
            self.whole |= {field: name} if name else {}
            return
        by_col, by_row = (self._by_line(axis, field) for axis in ("col", "row"))
        cols, rows = (sum(n is not None for n in by.values()) / len(by) for by in (by_col, by_row))
        on_cols = cols > rows or (cols == rows and field not in ("method", "role", "ablation"))
        names, tags = (by_col, self.of_col) if on_cols else (by_row, self.of_row)
        for line, name in names.items():
            tags[line] |= {field: name} if name else {}
        for (row, col), results in self.at.items() if field != "setting" else ():  # too long
            name = shared(results, lambda result: _tag(result, field))
            if name and names[col if on_cols else row] is None:
                self.of_cell[row, col][field] = name

    def _by_line(self, axis: str, field: str) -> dict[int, str | None]:
        lines = defaultdict(list)
        for result in self.results:
            lines[result[axis]].append(result)
        return {line: shared(each, lambda r: _tag(r, field)) for line, each in lines.items()}

    @cached_property
    def _corner(self) -> tuple[int, int]:
        """Where the scores start."""
        rows, cols = zip(*self.at, strict=True) if self.results else ((0,), (0,))
        return max(self.numbers.top, min(rows)), max(self.numbers.left, min(cols))

    @cached_property
    def _rows_with_numbers(self) -> set[int]:
        return {row for row, _, _ in self.numbers.at}

    def headed_by(self, row: int, col: int) -> tuple[Selection, str] | None:
        """What the heading there heads, and what stands for all its like, such as `$r0`."""
        cell = self._grid[row][col] if row < len(self._grid) and col < self.width else None
        if cell is None or not cell.text or self.at.get((row, col)) or not self.numbers.at:
            return None
        top, left = self._corner
        if row < top and col + cell.col_span > left:
            return Selection(cols=tuple(range(cell.col, cell.col + cell.col_span))), f"$r{row}"
        rows = range(cell.row, cell.row + cell.row_span)
        if row >= top and self._rows_with_numbers.isdisjoint(rows):  # the label of a group
            end = row + 1
            while end in self._rows_with_numbers:
                end += 1
            return (Selection(rows=tuple(range(row + 1, end))), "") if end > row + 1 else None
        return (Selection(rows=tuple(rows)), f"$c{col}") if row >= top and col < left else None

    def results_in(self, selection: Selection) -> list[Record]:
        return [r for r in self.results if selection.holds(r["row"], r["col"], r["part"])]

    def unread_in(self, selection: Selection) -> int:
        read = {(result["row"], result["col"], result["part"]) for result in self.results}
        return len(self.numbers.scores(selection).keys() - read)

    def corrections(self, connection: Connection) -> list[Made]:
        made = made_corrections(connection, "c.paper_id = ?", self.record["paper_id"])
        ids = {result["result_id"] for result in self.results}
        return [m for m in made if m.table_id == self.table.table_id or m.result_id in ids]


def shared(results: Sequence[Record], name_of: Callable[[Record], str]) -> str | None:
    """The name that all have, or one for each number of a cell. None if they differ."""
    by_part: defaultdict[int, set[str]] = defaultdict(set)
    for result in results:
        by_part[result["part"]].add(name_of(result))
    if any(len(names) > 1 for names in by_part.values()):
        return None
    names = [by_part[part].pop() for part in sorted(by_part)]
    return PARTS.join(names) if len(set(names)) > 1 else next(iter(names), "")


def _tag(result: Record, field: str) -> str:
    value: Any = result[field]
    if field == "ablation":
        return "ablation" if value else ""
    if field in ("method", "dataset", "metric"):
        return str(value or f"no {field}")
    return "" if (field, value) == ("role", "quoted") else str(value or "")


def suggestions(connection: Connection, paper_id: str | None) -> dict[str, list[str]]:
    """The graph's names for each field: this paper's, then those of the most papers."""

    def names(sql: str, *parameters: object) -> list[str]:
        return [name for (name,) in connection.execute(f"{sql} LIMIT {_SUGGESTED}", parameters)]

    found = {}
    for type in ("method", "task", "dataset", "metric"):
        own = (
            "SELECT name FROM paper_entities WHERE type = ? AND paper_id = ? ORDER BY mentions DESC"
        )
        common = "SELECT name FROM entity_rows WHERE type = ? ORDER BY papers DESC"
        found[type] = list(dict.fromkeys([*names(own, type, paper_id), *names(common, type)]))
    found["subset"] = names(
        "SELECT subset FROM boards WHERE subset IS NOT NULL AND dataset_id IN"
        " (SELECT entity_id FROM entity_uses WHERE paper_id = ?)"
        " GROUP BY 1 ORDER BY max(papers) DESC",
        paper_id,
    )
    return found
