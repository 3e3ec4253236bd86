"""Reading a family of results, and writing back its boards."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import astuple

from kgbuild.store.rows import IMPORTED, Board, Member
from kgbuild.store.writer import Store

_RESOLVED = ("split", "board_id", "scaled", "origin_result_id", "entry_id")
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


def load_family(store: Store, family: str) -> list[Member]:
    """The members in the order of their IDs, which owes nothing to the order of arrival."""
    return [Member(*row) for row in store.connection.execute(_MEMBERS, [family])]


def resolved_fields(member: Member) -> tuple[object, ...]:
    return member.split, member.board_id, member.scaled, member.origin_result_id, member.entry_id


def update_members(store: Store, members: Sequence[Member]) -> None:
    store.connection.executemany(
        f"UPDATE result_rows SET {' = ?, '.join(_RESOLVED)} = ? WHERE result_id = ?",
        [(*resolved_fields(member), member.result_id) for member in members],
    )
    store.record_changes("paper", {member.paper_id or IMPORTED for member in members})
    store.record_changes("board", {member.board_id for member in members if member.board_id})


def replace_boards(store: Store, family: str, boards: Sequence[Board]) -> None:
    earlier = set(store.column("SELECT board_id FROM boards WHERE family = ?", family))
    changed = earlier - {board.row.board_id for board in boards}
    for board_id in changed:
        for table in ("boards", "entry_rows", "conflict_rows"):
            store.delete(table, "board_id", board_id)
    for board in boards:
        board_id = board.row.board_id
        tables: dict[str, Sequence[Struct]] = {
            "boards": [board.row],
            "entry_rows": board.entries,
            "conflict_rows": board.conflicts,
        }
        for table, rows in tables.items():
            if board_id in earlier:
                stored = store.connection.execute(
                    f"SELECT * FROM {table} WHERE board_id = ?", [board_id]
                )
                if set(stored) == set(map(astuple, rows)):
                    continue
                store.delete(table, "board_id", board_id)
            store.insert_rows(table, rows)
            changed.add(board_id)
    store.record_changes("board", changed)
