"""Small helpers for reading rows."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection, DatabaseError
from typing import Any

from kgbuild.store.connection import connect_readonly, explain

Record = dict[str, Any]

# Follows IN, with `as_list(...)` for its parameter, so that a list may have any length.
LIST = "(SELECT value FROM json_each(?))"


@contextmanager
def reading(db: Path) -> Iterator[Connection]:
    """A read-only connection that sees one state of the graph, even during an ingest."""
    with closing(connect_readonly(db)) as connection:
        try:
            connection.execute("BEGIN")
            yield connection
        except DatabaseError as error:
            raise explain(db, error) from error


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def select(connection: Connection, sql: str, *parameters: object) -> list[Record]:
    cursor = connection.execute(sql, parameters)
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def select_one(connection: Connection, sql: str, *parameters: object) -> Record | None:
    return next(iter(select(connection, sql, *parameters)), None)


def count(connection: Connection, source: str, *parameters: object) -> int:
    """The number of rows of a table, which a WHERE clause may follow."""
    return int(connection.execute(f"SELECT count(*) FROM {source}", parameters).fetchone()[0])
