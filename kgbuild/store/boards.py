"""Reading a family of results, and writing back its boards."""

from collections.abc import Sequence
from operator import attrgetter
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple

from kgbuild.store.papers import set_outcomes
from kgbuild.store.rows import IMPORTED, Board, BoardRow, ConflictRow, EntryRow, Member
from kgbuild.store.writer import Store

_TABLES: dict[str, type[Struct]] = {
    "boards": BoardRow,
    "entry_rows": EntryRow,
    "conflict_rows": ConflictRow,
}
_RESOLVED = (
    "split",
    "board_id",
    "scaled",
    "origin_result_id",
    "entry_id",
    "confidence",
    "doubtful",
)
resolved_fields = attrgetter(*_RESOLVED)
_JOINED = {
    "title": "p.title",
    "authors": "p.authors",
    "year": "p.year",
    "cited_paper_id": "c.cited_paper_id",
    "cited_title": "coalesce(o.title, c.title)",
    "cited_authors": "coalesce(o.authors, c.authors)",
    "cited_year": "coalesce(o.year, c.year)",
    "cited_arxiv_id": "coalesce(o.arxiv_id, c.arxiv_id)",
}
_MEMBERS = f"""
    SELECT {", ".join(_JOINED.get(field, f"r.{field}") for field in Member.__struct_fields__)}
    FROM result_rows r
    LEFT JOIN paper_rows p ON p.paper_id = r.paper_id
    LEFT JOIN reference_rows c ON c.paper_id = coalesce(r.paper_id, '') AND c.key = r.cited_key
    LEFT JOIN paper_rows o ON o.paper_id = c.cited_paper_id
    WHERE r.family = ?
    ORDER BY r.result_id
"""


class BoardChanges:
    """How resolved families differ from what is stored."""

    def __init__(self) -> None:
        self.members: list[tuple[object, ...]] = []  # the resolved fields, then the result's ID
        self.outdated: dict[str, list[str]] = {table: [] for table in _TABLES}  # board IDs
        self.added: dict[str, list[tuple[object, ...]]] = {table: [] for table in _TABLES}
        self.paper_ids: set[str] = set()
        self.board_ids: set[str] = set()
        self.doubted: set[str] = (
            set()
        )  # the papers with a result that became or ceased to be doubtful

    def add_member(self, member: Member) -> None:
        self.members.append((*resolved_fields(member), member.result_id))
        self.paper_ids.add(member.paper_id or IMPORTED)
        self.board_ids.update(filter(None, [member.board_id]))

    def add_boards(self, connection: Connection, family: str, boards: Sequence[Board]) -> None:
        """`boards` are all that the family now has."""
        found = connection.execute("SELECT board_id FROM boards WHERE family = ?", [family])
        earlier = {board_id for (board_id,) in found}
        now: dict[str, list[Sequence[Struct]]] = {id_: [[], [], []] for id_ in earlier}
        now |= {each.row.board_id: [[each.row], each.entries, each.conflicts] for each in boards}
        for board_id, tables in now.items():
            for table, structs in zip(_TABLES, tables, strict=True):
                rows = list(map(astuple, structs))
                if board_id in earlier:
                    stored = f"SELECT * FROM {table} WHERE board_id = ?"
                    if set(connection.execute(stored, [board_id])) == set(rows):
                        continue
                    self.outdated[table].append(board_id)
                self.added[table] += rows
                self.board_ids.add(board_id)


def pending_family_size(store: Store) -> float:
    """The mean number of results in the families that are yet to be resolved; at least 1."""
    (results,) = store.column(
        "SELECT count(*) FROM pending JOIN result_rows ON family = id WHERE kind = 'family'"
    )
    return max(1, int(results) / max(1, store.count_pending("family")))


def load_family(connection: Connection, family: str) -> list[Member]:
    """The members in the order of their IDs, which owes nothing to the order of arrival."""
    return [Member(*row) for row in connection.execute(_MEMBERS, [family])]


def save_boards(store: Store, changes: BoardChanges) -> None:
    store.connection.executemany(
        f"UPDATE result_rows SET {' = ?, '.join(_RESOLVED)} = ? WHERE result_id = ?",
        changes.members,
    )
    for table, row_type in _TABLES.items():
        for board_id in changes.outdated[table]:
            store.delete(table, "board_id", board_id)
        store.insert(table, row_type.__struct_fields__, changes.added[table])
    for paper_id in changes.doubted:
        set_outcomes(store, paper_id)
    store.record_changes("paper", changes.paper_ids)
    store.record_changes("board", changes.board_ids)
