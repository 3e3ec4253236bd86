"""The tables that are worth checking, those that matter most to the boards first."""

from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.sql import Record, select_one
from kgbuild.resolve.keys import digest

# A check takes a ranked result off its board if it is false, and puts a doubtful one on if it is
# true. Each table's expected changes to a board count up to three, so that its size decides
# little, and are weighed by the pairs of papers that the board compares.
_TABLES = """
    SELECT paper_id, table_id, sum(unchecked) AS open, sum(doubtful), max(weight), board_id,
        total(weight) AS gain
    FROM (
        SELECT u.*, coalesce(
            min(u.changes, 3) * ((b.papers + new) * (b.papers + new - 1) / 2 + 0.02), 0
        ) AS weight
        FROM (
            SELECT paper_id, table_id, board_id, sum(NOT confirmed) AS unchecked,
                sum(doubtful) AS doubtful, min(doubtful) AS new,
                total(iif(ablation, 0, iif(doubtful, confidence, 1 - confidence))) AS changes
            FROM result_rows WHERE table_id IS NOT NULL GROUP BY paper_id, table_id, board_id
        ) u LEFT JOIN boards b USING (board_id)
    )
    GROUP BY paper_id, table_id
    ORDER BY gain DESC, paper_id, table_id
"""


class Waiting(NamedTuple):
    paper_id: str
    table_id: str
    unchecked: int
    doubtful: int
    board_id: str | None  # the one that it would change most

    @property
    def key(self) -> str:
        return table_key(self.paper_id, self.table_id)


class Review(NamedTuple):
    waiting: list[Waiting]
    checked: int

    @property
    def total(self) -> int:
        return len(self.waiting) + self.checked


def table_key(paper_id: str, table_id: str) -> str:
    """Short enough for an address to hold all the skipped tables."""
    return digest(paper_id, table_id, length=7)


def review(connection: Connection) -> Review:
    """A table is checked when each of its results is confirmed, changed or rejected."""
    rows = connection.execute(_TABLES).fetchall()
    waiting = [Waiting._make((*row[:4], row[5])) for row in rows if row[2]]
    rejected = connection.execute(
        "SELECT paper_id, json_extract(original, '$.table_id') FROM corrections"
        " WHERE action = 'reject' AND applies AND json_extract(original, '$.table_id') IS NOT NULL"
    )
    return Review(waiting, len({*rejected, *(row[:2] for row in rows)}) - len(waiting))


def table_record(connection: Connection, paper_id: str, table_id: str) -> Record | None:
    """Its row of `paper_tables`, with its paper's title, year and source."""
    return select_one(
        connection,
        "SELECT t.*, p.title, p.year, p.source_path, p.sha256"
        " FROM paper_tables t JOIN paper_rows p USING (paper_id)"
        " WHERE paper_id = ? AND table_id = ?",
        paper_id,
        table_id,
    )
