"""Which of the tables that print a number a comparison should take it from.

Numbers from one table were most likely got in one way. So the best table fills the most cells of
the comparison, and then has the most quoted numbers.
"""

from itertools import groupby
from sqlite3 import Connection
from statistics import fmean
from typing import NamedTuple

from kgbuild.browse.boards import Board
from kgbuild.browse.methods import Method
from kgbuild.browse.sql import LIST, Record, as_list, select


class Printing(NamedTuple):
    place: int  # of its table, from 0 for the best
    result_id: str
    setting: str | None


def best_printings(
    connection: Connection, methods: list[Method], boards: list[Board]
) -> dict[str, Printing]:
    """By the result_id of each of the methods' rows on the boards."""
    entries = {
        entry.result_id: (method, entry)
        for method in methods
        for board in boards
        for entry in method.runs.get(board.board_id, [])
    }
    results = select(
        connection,
        "SELECT entry_id, paper_id, table_id, result_id, setting, scaled FROM result_rows"
        f" WHERE entry_id IN {LIST} AND table_id IS NOT NULL"
        " ORDER BY paper_id, table_id, result_id",
        as_list(entries),
    )

    def merit(table: list[Record]) -> tuple[int, float]:
        found = [entries[result["entry_id"]] for result in table]
        cells = {(method, entry.board_id) for method, entry in found}
        return len(cells), fmean(entry.sources for _, entry in found)

    tables = (list(each) for _, each in groupby(results, lambda r: (r["paper_id"], r["table_id"])))
    shared = sorted((table for table in tables if merit(table)[0] > 1), key=merit, reverse=True)
    printings = {id_: Printing(len(shared), id_, e.setting) for id_, (_, e) in entries.items()}
    for place, table in reversed(list(enumerate(shared))):
        for result in table:
            entry = entries[result["entry_id"]][1]
            # A quote may be rounded, and the evidence must show the number that is shown.
            shown = result if result["scaled"] == entry.value else entry._asdict()
            printings[entry.result_id] = Printing(place, shown["result_id"], shown["setting"])
    return printings
