"""One result with what shows it to be true: its cell or sentence, and who else prints it."""

import re
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from kgbuild.browse.boards import Board, get_board
from kgbuild.browse.sql import Record, count, select, select_one
from kgbuild.browse.wording import data_text, score_text

if TYPE_CHECKING:
    from kgbuild.document import Cell

MOST_OTHERS = 20
NEARBY_ROWS = 20  # of a long table, kept on each side of the marked row
HEADER_ROWS = 3
_SOURCES = {
    "heading": "its headings",
    "table": "elsewhere in the table",
    "caption": "the caption",
    "sentence": "the sentence",
    "nearby": "the text near the table",
    "paper": "the rest of the paper",
    "catalog": "what is usual for the benchmark",
    "correction": "a correction",
}

# Follows SELECT: a result with its paper's title and year, and its table's number.
RESULT_WITH_PAPER = """
    r.*, p.title, p.year, p.sha256, t.number AS table_number FROM results r
    LEFT JOIN paper_rows p ON p.paper_id = r.paper_id
    LEFT JOIN paper_tables t ON t.paper_id = r.paper_id AND t.table_id = r.table_id
"""


class ShownCell(NamedTuple):
    text: str
    col: int
    row_span: int
    col_span: int
    bold: bool
    marked: bool


@dataclass(frozen=True)
class ShownTable:
    title: str
    caption: str
    notes: str
    rows: dict[int, list[ShownCell]]  # by position: the cells that start in the row
    rules: tuple[int, ...]
    omitted: int  # rows left out of a long table
    cells: "list[Cell]"  # all of them, as read


@dataclass(frozen=True)
class ResultDetails:
    result: Record  # a row of `results`, with its paper's title and year
    board: Board | None
    rank: int | None
    table: ShownTable | None
    repeats: list[Record]  # the same number elsewhere
    conflicts: list[Record]  # other numbers given for the same run
    corrections: list[Record]

    @property
    def sentence(self) -> tuple[str, str, str] | None:
        """The sentence before the number, the number, and the rest."""
        if not (text := self.result["sentence"]):
            return None
        found = re.search(rf"(?<![\d.]){re.escape(self.result['printed'])}(?!\.?\d)", text)
        return (text[: found.start()], found[0], text[found.end() :]) if found else (text, "", "")


def value_text(result: Record) -> str:
    """A result's value and spread, with the digits that the paper prints."""
    text = score_text(result["value"], result["printed"])
    spread = result["spread"]
    return text if spread is None else f"{text} ±{score_text(spread, result['printed'])}"


def result_data(result: Record) -> str:
    """A result's dataset with its subset and split."""
    return data_text(result["dataset"], result["subset"], result["split"])


def place(result: Record) -> str:
    """Where a result stands, such as `Table 2, page 7`."""
    if result["table_id"]:
        name = f"Table {result['table_number']}" if result["table_number"] else "Unnumbered table"
    elif result["sentence"]:
        name = "Text"
    else:
        name = "Imported" if result["role"] == "imported" else "Added by a correction"
    return f"{name}, page {result['page']}" if result["page"] else name


def sources_text(result: Record) -> str:
    """Where each of its names was found, such as `dataset from the caption`."""
    by_source: dict[str, list[str]] = {}
    for field in ("method", "dataset", "subset", "split", "metric", "task"):
        if source := result[f"{field}_source"]:
            by_source.setdefault(_SOURCES[source], []).append(field)
    return "; ".join(f"{', '.join(fields)} from {source}" for source, fields in by_source.items())


def get_result(connection: Connection, result_id: str) -> Record | None:
    return select_one(connection, f"SELECT {RESULT_WITH_PAPER} WHERE r.result_id = ?", result_id)


def result_details(connection: Connection, result_id: str) -> ResultDetails | None:
    if (result := get_result(connection, result_id)) is None:
        return None
    entry_id = result["entry_id"]
    entry = select_one(connection, "SELECT rank FROM entry_rows WHERE result_id = ?", entry_id)
    order = f"ORDER BY r.role != 'own', p.year, r.result_id LIMIT {MOST_OTHERS}"
    repeats = select(
        connection,
        f"SELECT {RESULT_WITH_PAPER} WHERE r.entry_id = ? AND r.result_id != ? {order}",
        entry_id,
        result_id,
    )
    conflicts = select(
        connection,
        "WITH ours AS (SELECT result_id FROM result_rows WHERE entry_id = ?1)"
        f" SELECT {RESULT_WITH_PAPER} WHERE r.result_id IN ("
        " SELECT iif(result_id IN ours, other_result_id, result_id) FROM conflict_rows"
        f" WHERE board_id = ?2 AND (+result_id IN ours OR +other_result_id IN ours)) {order}",
        entry_id,
        result["board_id"],
    )
    return ResultDetails(
        result,
        get_board(connection, result["board_id"]),
        (entry["rank"] or None) if entry else None,
        _shown_table(connection, result),
        repeats,
        conflicts,
        corrections_of(connection, result_id),
    )


def corrections_of(connection: Connection, result_id: str) -> list[Record]:
    """The user's corrections to a result. They outlast a result that was rejected."""
    return select(
        connection,
        "SELECT c.* FROM correction_matches m JOIN corrections c USING (correction_id)"
        " WHERE m.result_id = ? ORDER BY correction_id",
        result_id,
    )


_UNREVIEWED = "headline AND NOT corrected AND NOT confirmed"


def review_list(connection: Connection, limit: int, offset: int = 0) -> list[Record]:
    """The headline results that nobody has checked, the least certain first."""
    return select(
        connection,
        f"SELECT {RESULT_WITH_PAPER} WHERE r.result_id IN (SELECT result_id FROM result_rows"
        f" WHERE {_UNREVIEWED} ORDER BY confidence, result_id LIMIT ? OFFSET ?)"
        " ORDER BY r.confidence, r.result_id",
        limit,
        offset,
    )


def review_count(connection: Connection) -> int:
    # As a difference, both counts come from an index.
    matched = "result_id IN (SELECT result_id FROM correction_matches)"
    reviewed = count(
        connection, f"result_rows WHERE {matched} AND +headline AND NOT ({_UNREVIEWED})"
    )
    return count(connection, "result_rows WHERE headline") - reviewed


def _shown_table(connection: Connection, result: Record) -> ShownTable | None:
    """From the stored paper, so it needs no file."""
    from kgbuild.store import load_document

    if result["table_id"] is None:
        return None
    tables = load_document(connection, result["paper_id"]).tables
    table = next((table for table in tables if table.table_id == result["table_id"]), None)
    if table is None:
        return None
    grid, at = table.grid(), (result["row"], result["col"])
    kept = [r for r in range(len(grid)) if r < HEADER_ROWS or abs(r - (at[0] or 0)) <= NEARBY_ROWS]
    rows: dict[int, list[ShownCell]] = {row: [] for row in kept}
    covered: set[tuple[int, int]] = set()
    for index, row in enumerate(kept):
        for col, cell in enumerate(grid[row]):
            if (row, col) in covered:
                continue
            if cell is None:
                rows[row].append(ShownCell("", col, 1, 1, False, (row, col) == at))
                continue
            # Spans are measured on the grid, as rows may be left out and cells may overlap.
            down = _run([grid[r][col] is cell for r in kept[index : index + cell.row_span]])
            across = _run([other is cell for other in grid[row][col : col + cell.col_span]])
            area = {(r, c) for r in kept[index : index + down] for c in range(col, col + across)}
            covered |= area
            shown = ShownCell(
                cell.text + cell.marks, col, down, across, bool(cell.bold), at in area
            )
            rows[row].append(shown)
    title = f"Table {table.number}".strip()
    omitted = len(grid) - len(kept)
    return ShownTable(title, table.caption, table.notes, rows, table.rules, omitted, table.cells)


def _run(flags: list[bool]) -> int:
    """How many are true before the first that is not."""
    return [*flags, False].index(False)
