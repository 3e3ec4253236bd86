"""The log of the user's corrections."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any, Literal

from msgspec import Struct

from kgbuild.store.copies import pack, unpack
from kgbuild.store.records import Profile
from kgbuild.store.writer import Store

Action = Literal["change", "reject", "confirm", "add", "same", "remove"]


class Correction(Struct):
    correction_id: int
    action: Action
    paper_id: str | None
    original: dict[str, Any]
    changes: dict[str, Any]

    @property
    def joins_boards(self) -> bool:
        return self.action == "same" and "entity_id" not in self.original


def add_correction(
    store: Store,
    action: Action,
    paper_id: str | None,
    original: Mapping[str, object],
    changes: Mapping[str, object],
    note: str | None,
) -> int:
    row = (
        action,
        paper_id,
        json.dumps(original, ensure_ascii=False),
        json.dumps(changes, ensure_ascii=False),
        note,
        datetime.now(UTC).isoformat(timespec="seconds"),
    )
    columns = ("action", "paper_id", "original", "changes", "note", "created_at")
    store.insert("correction_rows", columns, [row])
    return int(store.column("SELECT last_insert_rowid()")[0])


def delete_correction(store: Store, correction_id: int) -> None:
    """Forget it, and with it the sources that it had skipped, so that they are read again."""
    store.connection.execute(
        "DELETE FROM source_rows WHERE status = 'skipped' AND source_path IN"
        " (SELECT source_path FROM removed_copies WHERE correction_id = ?)",
        [correction_id],
    )
    for table in ("correction_rows", "correction_matches", "removed_copies"):
        store.delete(table, "correction_id", correction_id)


def find_correction(store: Store, correction_id: int) -> Correction | None:
    return next(iter(_select(store.connection, "correction_id = ?", correction_id)), None)


def corrections_of(store: Store, paper_id: str) -> list[Correction]:
    """The corrections to a paper's results, under any of its IDs, oldest first."""
    aliases = "SELECT alias FROM paper_aliases WHERE paper_id = ?1"
    return _select(
        store.connection,
        f"paper_id IN ({aliases} UNION SELECT ?1) AND action != 'remove'",
        paper_id,
    )


def merges(store: Store) -> list[Correction]:
    """The declarations that two entities or two boards are one, oldest first."""
    return _select(store.connection, "action = ?", "same")


def directions(connection: Connection) -> list[Correction]:
    """The changes to which way a metric points, oldest first. They are of no paper."""
    return _select(connection, "paper_id IS NULL AND +action = ?", "change")


def _select(connection: Connection, condition: str, value: object) -> list[Correction]:
    rows = connection.execute(
        "SELECT correction_id, action, paper_id, original, changes FROM correction_rows"
        f" WHERE {condition} ORDER BY correction_id",
        [value],
    )
    return [
        Correction(row[0], row[1], row[2], json.loads(row[3]), json.loads(row[4])) for row in rows
    ]


def put_matches(store: Store, paper_id: str, matches: Iterable[tuple[int, str]]) -> None:
    rows = [(*match, paper_id) for match in matches]
    store.insert("correction_matches", ("correction_id", "result_id", "paper_id"), rows)


def put_removed(store: Store, correction_id: int, source_path: str, profile: Profile) -> None:
    columns = ("correction_id", "source_path", "profile")
    row = (correction_id, source_path, pack(profile))
    store.insert("removed_copies", columns, [row], on="REPLACE")


def removed_profiles(store: Store) -> list[tuple[int, Profile]]:
    rows = store.connection.execute("SELECT correction_id, profile FROM removed_copies ORDER BY 1")
    return [(correction_id, unpack(profile, Profile)) for correction_id, profile in rows]
