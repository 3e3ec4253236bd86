"""One result with what shows it to be true: its cell or sentence, and who else prints it."""

import math
import re
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from kgbuild.browse.boards import Board, get_board
from kgbuild.browse.sql import Record, select, select_one
from kgbuild.browse.wording import data_text, score_text
from kgbuild.numbers import is_printed

if TYPE_CHECKING:
    from kgbuild.document import Cell, Table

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
    "model": "the language model's judgement",
    "correction": "a correction",
}

# Follows SELECT: a result with its paper's title and year, and its table's number.
RESULT_WITH_PAPER = """
    r.*, p.title, p.year, p.sha256, t.number AS table_number, t.llm_model FROM results r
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


def reader_text(result: Record) -> str | None:
    """Whose reading of its table a result is."""
    if not result["table_id"]:
        return None
    model = result["llm_model"]
    reader = f"the language model {model}" if model else "kgbuild's table model"
    if result["corrected"]:
        return f"you, over {reader}"
    return f"{reader}, confirmed by you" if result["confirmed"] else reader


def misprint(result: Record, value: float) -> str | None:
    """What to tell a user who gives a result a value that its evidence does not print."""
    has_evidence = result["table_id"] or result["sentence"] or result["role"] == "imported"
    if not has_evidence or not math.isfinite(value) or is_printed(value, result["printed"]):
        return None
    where = "cell" if result["table_id"] else "sentence" if result["sentence"] else "import"
    return f"The {where} prints {result['printed']}, not {value:.12g}."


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
        select(
            connection,
            "SELECT c.* FROM correction_matches m JOIN corrections c USING (correction_id)"
            " WHERE m.result_id = ? ORDER BY correction_id",
            result_id,
        ),
    )


def _shown_table(connection: Connection, result: Record) -> ShownTable | None:
    """From the stored paper, so it needs no file."""
    from kgbuild.store import load_document

    if result["table_id"] is None:
        return None
    tables = load_document(connection, result["paper_id"]).tables
    table = next((table for table in tables if table.table_id == result["table_id"]), None)
    return shown_table(table, (result["row"], result["col"])) if table else None


def shown_table(table: "Table", at: tuple[int, int] | None = None) -> ShownTable:
    """All of it, or the rows around a cell to mark."""
    grid = table.grid()
    kept = [
        r for r in range(len(grid)) if not at or r < HEADER_ROWS or abs(r - at[0]) <= NEARBY_ROWS
    ]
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
