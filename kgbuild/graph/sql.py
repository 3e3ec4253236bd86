"""A user's SQL, read-only."""

import re
import sqlite3
from bisect import bisect_left
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from kgbuild.graph.child import call_in_child
from kgbuild.graph.errors import QueryError, error_at, suggestion
from kgbuild.graph.kinds import fit_to_sql
from kgbuild.graph.named import check_text, with_plain_spaces
from kgbuild.graph.parameters import Value, bind
from kgbuild.graph.rows import Rows
from kgbuild.graph.tokens import SQL_TOKEN, Token
from kgbuild.store import connect_readonly

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
# These take no new value, only a name. Full-text search asks for data_version.
_READING_PRAGMAS = {
    "data_version",
    "foreign_key_list",
    "function_list",
    "index_info",
    "index_list",
    "table_info",
    "table_list",
    "table_xinfo",
}
_FORBIDDEN_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_WRITING_STATEMENT = re.compile(
    "alter|analyze|attach|begin|commit|create|delete|detach|drop|end|insert|reindex|release"
    "|replace|rollback|savepoint|update|vacuum",
    re.IGNORECASE,
)
_MOST_PLACES = 50  # of one name, that are tried for an error
_REFUSAL = "Queries only read, so {} is refused. To change a result, use `kgbuild correct`."


def run_sql(
    db: Path,
    text: str,
    parameters: Mapping[str, Value] | None = None,
    timeout: float | None = None,
    limit: int | None = None,
) -> Rows:
    """Run one SELECT. `parameters` fill its `:name` places; `limit` caps the rows returned."""
    check_text(text)
    text = with_plain_spaces(text, SQL_TOKEN)
    tokens = _tokens(text)
    if not tokens:
        raise QueryError("The query is empty: it holds only comments.")
    # For a clear reason only. The guard is the authorizer, which also sees `WITH ... DELETE`.
    if _WRITING_STATEMENT.fullmatch(tokens[0][0]):
        raise QueryError(_REFUSAL.format(tokens[0][0].upper()))
    used = {token["parameter"] for token in tokens if token["parameter"]}
    values = bind(text, parameters, list(SQL_TOKEN.finditer(text)))
    if missing := sorted(used - values.keys()):
        raise QueryError(
            f"The parameter {missing[0]} has no value. Give it in its field,"
            f" or as --param {missing[0]}=VALUE."
        )
    execute = partial(_execute, Path(db), text, values, limit)
    return execute() if timeout is None else call_in_child(execute, timeout)


def view_columns(connection: sqlite3.Connection) -> dict[str, list[str]]:
    """The columns of each view."""
    views = connection.execute("select name from sqlite_master where type = 'view' order by name")
    columns = "select name from pragma_table_info(?)"
    return {
        view: [column for (column,) in connection.execute(columns, [view])]
        for (view,) in views.fetchall()
    }


def _tokens(text: str) -> list[Token]:
    return [token for token in SQL_TOKEN.finditer(text) if not token["comment"]]


def _text_columns(connection: sqlite3.Connection) -> set[str]:
    rows = connection.execute(
        "select c.name from sqlite_master m, pragma_table_info(m.name) c"
        " where m.type in ('table', 'view') and c.type = 'TEXT'"
    )
    return {name for (name,) in rows}


def _execute(db: Path, text: str, values: Mapping[str, Value], limit: int | None) -> Rows:
    refused: list[str] = []

    def authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if reason := _refusal(action, first or "", second or ""):
            refused.append(reason)
        return sqlite3.SQLITE_DENY if reason else sqlite3.SQLITE_OK

    with closing(connect_readonly(db)) as connection:
        connection.row_factory = None
        values = fit_to_sql(values, _tokens(text), partial(_text_columns, connection))
        # A read-only connection alone would still let ATTACH and VACUUM INTO create files.
        connection.set_authorizer(authorize)
        # Python notices Ctrl-C only while it runs Python code.
        connection.set_progress_handler(lambda: 0, 100_000)
        try:
            cursor = connection.execute(text, values)
            return Rows.take([column[0] for column in cursor.description or []], cursor, limit)
        except (sqlite3.Error, OverflowError, UnicodeError) as error:
            if refused:
                raise QueryError(_REFUSAL.format(refused[0])) from None
            if str(error) == "interrupted":
                raise KeyboardInterrupt from None
            raise _explain(connection, text, values, str(error)) from None


def _refusal(action: int, first: str, second: str) -> str | None:
    """What to call an action that is not allowed."""
    if action == sqlite3.SQLITE_FUNCTION and second.lower() in _FORBIDDEN_FUNCTIONS:
        return f"{second}()"
    if action == sqlite3.SQLITE_PRAGMA:
        return None if first.lower() in _READING_PRAGMAS else f"PRAGMA {first}"
    # SQLite asks this when it first sets up json_each or a full-text table, and writes nothing.
    if action == sqlite3.SQLITE_UPDATE and first == "sqlite_master":
        return None
    return None if action in _READING else "a statement that writes"


def _explain(
    connection: sqlite3.Connection, text: str, values: Mapping[str, Value], message: str
) -> QueryError:
    if message.startswith("cannot modify"):  # a view, which SQLite checks before authorizing
        return QueryError(_REFUSAL.format("a statement that writes"))
    if "one statement at a time" in message:
        return QueryError("Queries only read, one statement at a time. Remove what follows the ;.")
    if message == "incomplete input":
        return error_at(text, len(text), "The query ends too early.")
    if near := re.fullmatch(
        r'near "(.*)": syntax error|unrecognized token: "(.*)"', message, re.DOTALL
    ):
        token = near[1] or near[2]
        offset = _offset_of_error(connection, text, token, message)
        return error_at(text, offset, f"Syntax error near {token.splitlines()[0][:40]}.")
    if unknown := re.match(r"no such (column|table|function): (?:\w+\.)?(.+)", message):
        kind, name = unknown.groups()
        fault = f"No such {kind}: {name}.{_hint(connection, kind, name, text)}"
    elif unknown := re.match(r"ambiguous (column) name: (.+)", message):
        fault = f"Several tables have the column {unknown[2]}. Put the table's name before it."
    else:
        return QueryError(f"The query failed: {message.rstrip('.')}.")
    place = _offset_of_name(connection, text, values, unknown[2].rpartition(".")[2], message)
    return QueryError(fault) if place is None else error_at(text, place, fault)


def _offset_of_name(
    connection: sqlite3.Connection, text: str, values: Mapping[str, Value], name: str, message: str
) -> int | None:
    """The name may be right elsewhere. SQLite ignores its case, but echoes the one at fault."""
    places = [token for token in _tokens(text) if token[0].strip('"') == name]
    for token in places[:_MOST_PLACES]:
        changed = text[: token.start()] + token[0].swapcase() + text[token.end() :]
        try:
            connection.execute("explain " + changed, values)
        except sqlite3.Error as error:
            if str(error) != message and str(error).lower() == message.lower():
                return token.start()
    return None


def _hint(connection: sqlite3.Connection, kind: str, name: str, text: str) -> str:
    if kind == "function":
        functions = connection.execute("select name from pragma_function_list")
        return suggestion(name, (function for (function,) in functions))
    views = view_columns(connection)
    if kind == "table":
        hint = suggestion(name, views)
    elif owners := [view for view, columns in views.items() if name.lower() in columns]:
        hint = f" These views have it: {', '.join(owners)}."
    else:
        named = views.keys() & set(re.findall(r"\w+", text.lower())) or views.keys()
        hint = suggestion(name, (column for view in named for column in views[view]))
    return hint or " `kgbuild query schema` and the query page list the names."


def _offset_of_error(connection: sqlite3.Connection, text: str, token: str, message: str) -> int:
    """SQLite names the token, not its place: find the shortest start that fails the same way."""

    def fails_by(offset: int) -> bool:
        try:
            connection.execute("explain " + text[: offset + len(token)])
        except sqlite3.Error as error:
            return str(error) == message
        return False

    offsets = [match.start() for match in re.finditer(re.escape(token), text)] or [0]
    return offsets[min(bisect_left(offsets, True, key=fails_by), len(offsets) - 1)]
