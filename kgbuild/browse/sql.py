"""Small helpers for reading rows."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

Record = dict[str, Any]

# Follows IN, with `as_list(...)` for its parameter, so that a list may have any length.
LIST = "(SELECT value FROM json_each(?))"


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
