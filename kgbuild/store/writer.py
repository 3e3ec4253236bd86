"""The write connection and its transactions."""

import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import astuple

from kgbuild.errors import KgbuildError
from kgbuild.store.connection import (
    LOCK_TIMEOUT_SECONDS,
    SCHEMA_VERSION,
    connect_writable,
    explain,
    no_database,
    schema_version,
)

Changed = Literal["paper", "board", "entity", "ito"]
# "results": only those of a paper. "uses": all the entities of a paper.
Pending = Literal["paper", "results", "family", "uses", "entity"]

# SQLite cannot be interrupted while it waits for a lock, so it waits in slices and Ctrl-C works.
_WAIT_SLICE_MS = 200
# Nor does it queue writers: one that waits looks every 50 ms or so, and would never find the lock
# free between another's transactions. So a busy writer pauses after each turn.
_TURN_SECONDS = 10
_PAUSE_SECONDS = 0.1


class Store:
    """The only writer. The modules of this package hold the statements, by topic.

    Readers are never blocked (WAL), and a second writer waits for the first one's turn to end.
    """

    def __init__(self, path: Path | str, *, create: bool = False) -> None:
        self.path = Path(path)
        self._seconds_of_turn = 0.0
        version = schema_version(self.path)
        if version == 0 and not create:
            raise no_database(self.path)
        self.connection = connect_writable(self.path)
        try:
            self._prepare(version)
        except BaseException:
            self.close()
            raise

    def _prepare(self, version: int) -> None:
        with self._explaining():
            self.connection.execute(f"PRAGMA busy_timeout = {_WAIT_SLICE_MS}")
            self._when_unlocked("PRAGMA journal_mode = WAL")
            # In WAL mode a power cut may lose the last commits, but never damages the file.
            self.connection.execute("PRAGMA synchronous = NORMAL")
            self.connection.execute("PRAGMA cache_size = -16384")
            self.connection.execute("PRAGMA wal_autocheckpoint = 16000")
            self.connection.execute("PRAGMA journal_size_limit = 67108864")
        if version < SCHEMA_VERSION:
            from kgbuild.store.migrations import migrate

            with self.transaction():
                migrate(self.connection)

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's writes or none, as one revision. An inner block joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        if self._seconds_of_turn > _TURN_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            self._seconds_of_turn = 0.0
        with self._explaining():
            try:
                self._when_unlocked("BEGIN IMMEDIATE")
                start, writes_before = time.monotonic(), self.connection.total_changes
                yield
                if self.connection.total_changes != writes_before:
                    self.connection.execute(
                        "INSERT INTO revisions (token) VALUES (?)", [secrets.token_hex(8)]
                    )
                self.connection.commit()
                self._seconds_of_turn += time.monotonic() - start
            except BaseException:
                self.connection.rollback()
                raise

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """The first column of a query's rows."""
        return [row[0] for row in self.connection.execute(sql, parameters)]

    def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: Iterable[Sequence[object]],
        on: str = "ABORT",
    ) -> None:
        """Add rows. `on` is what to do about a key that is taken: ABORT, IGNORE or REPLACE."""
        names = ", ".join(f'"{column}"' for column in columns)
        marks = ", ".join("?" * len(columns))
        self.connection.executemany(f"INSERT OR {on} INTO {table} ({names}) VALUES ({marks})", rows)

    def insert_rows(self, table: str, rows: Sequence[Struct], on: str = "ABORT") -> None:
        """Add rows of one type, whose fields are the table's columns."""
        if rows:
            self.insert(table, rows[0].__struct_fields__, map(astuple, rows), on)

    def delete(self, table: str, column: str, value: object) -> None:
        self.connection.execute(f"DELETE FROM {table} WHERE {column} = ?", [value])

    def setting(self, name: str) -> str | None:
        return next(iter(self.column("SELECT value FROM settings WHERE name = ?", name)), None)

    def set_setting(self, name: str, value: str) -> None:
        self.insert("settings", ("name", "value"), [(name, value)], on="REPLACE")

    def record_changes(self, kind: Changed, ids: Iterable[str]) -> None:
        """Tell whatever is derived from the database that these changed in this transaction."""
        (current,) = self.column("SELECT max(revision) + 1 FROM revisions")
        rows = [(kind, id_, current) for id_ in ids]
        self.insert("changes", ("kind", "id", "revision"), rows, on="REPLACE")

    def postpone(self, kind: Pending, ids: Iterable[str]) -> None:
        """Leave work for the next refresh."""
        self.insert("pending", ("kind", "id"), [(kind, id_) for id_ in ids], on="IGNORE")

    def count_pending(self, kind: Pending) -> int:
        return int(self.column("SELECT count(*) FROM pending WHERE kind = ?", kind)[0])

    def take_pending(self, kind: Pending, limit: int) -> list[str]:
        """Take postponed work, which comes back if the transaction fails."""
        ids = self.column("SELECT id FROM pending WHERE kind = ? ORDER BY id LIMIT ?", kind, limit)
        if ids:
            self.connection.execute(
                "DELETE FROM pending WHERE kind = ? AND id <= ?", [kind, ids[-1]]
            )
        return ids

    def _when_unlocked(self, statement: str) -> None:
        deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
        while True:
            try:
                self.connection.execute(statement)
                return
            except sqlite3.OperationalError as error:
                busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not busy or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            raise KgbuildError(f"{error.object[:200]!a} is not valid text.") from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # a fault in kgbuild, not in the file
        except sqlite3.DatabaseError as error:
            raise explain(self.path, error) from error
