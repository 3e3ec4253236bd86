"""The user's corrections, each as a line that a person can read."""

import json
from sqlite3 import Connection
from typing import Any, NamedTuple

from kgbuild.browse.sql import Record, select
from kgbuild.browse.wording import counted, short_id, shorten, size_text

_DONE = {"change": "Changed", "reject": "Rejected", "confirm": "Confirmed", "add": "Added"}


class Made(NamedTuple):
    number: int
    action: str
    text: str
    applies: bool
    note: str | None
    date: str
    paper_id: str | None  # None unless the paper is in the graph
    paper: str | None  # its title, or else its ID
    table_id: str | None  # where a correction of rows, columns or a table now applies
    result_id: str | None  # for a correction of one result


def made_corrections(connection: Connection, where: str = "1", *parameters: object) -> list[Made]:
    """Those that meet an SQL condition on the `corrections` view, `c`. The oldest come first."""
    matches = "correction_matches m WHERE m.correction_id = c.correction_id"
    rows = select(
        connection,
        f"SELECT c.*, p.paper_id AS stored, p.title, (SELECT count(*) FROM {matches}) AS results,"
        " (SELECT table_id FROM result_rows WHERE result_id IN"
        f" (SELECT result_id FROM {matches}) LIMIT 1) AS table_id"
        " FROM corrections c LEFT JOIN paper_rows p ON p.paper_id = c.paper_id"
        f" WHERE {where} ORDER BY correction_id",
        *parameters,
    )
    return list(map(_made, rows))


def corrections_of(connection: Connection, result_id: str) -> list[Made]:
    """They outlast a result that was rejected."""
    matched = "correction_id IN (SELECT correction_id FROM correction_matches WHERE result_id = ?)"
    return made_corrections(connection, matched, result_id)


def _made(row: Record) -> Made:
    original, changes = json.loads(row["original"]), json.loads(row["changes"])
    scoped = "scope" in original
    return Made(
        number=row["correction_id"],
        action=row["action"],
        text=_text(row, original, changes),
        applies=bool(row["applies"]),
        note=row["note"],
        date=row["created_at"][:10],
        paper_id=row["stored"],
        paper=row["title"] or row["paper_id"],
        table_id=(row["table_id"] or original["table_id"]) if scoped and row["applies"] else None,
        result_id=None if scoped else row["result_id"] or None,
    )


def _text(row: Record, original: Record, changes: Record) -> str:
    action = row["action"]
    if action == "same":
        kind = "" if "entity_id" in original else "the board "
        return f"Joined {kind}{original['name']} to {changes['name']}"
    if action == "remove":
        return f"Removed {row['paper_id']} {original['title'] or ''}".rstrip()
    if "higher_is_better" in changes:
        better = "higher" if changes["higher_is_better"] else "lower"
        return f"Set {original['name']}: {better} is better"
    if "scope" in original:
        subject = _lines_text(original)
        subject += f" ({counted(row['results'], 'result')})" if row["results"] else ""
        edits = [f"{field} → {_name(field, new)}" for field, new in changes.items()]
    else:
        result = changes if action == "add" else original
        names = (result.get(field) for field in ("method", "dataset", "metric", "value"))
        subject = ", ".join(shorten(str(name), 60) for name in names if name is not None)
        subject += f" ({short_id(row['result_id'] or original['result_id'])})"
        edits = [
            f"{field}: {_name(field, original.get(field))} → {_name(field, new)}"
            for field, new in changes.items()
            if action != "add"
        ]
    return "; ".join([f"{_DONE[action]} {subject}", *edits])


def _lines_text(original: Record) -> str:
    table = f"Table {original['number']}" if original["number"] else "an unnumbered table"
    if original["scope"] == "table":
        return table
    lines = original["selection"]["rows"] or original["selection"]["cols"]
    kind = original["scope"] + "s" * (len(lines) > 1)
    numbers = f"{lines[0]} to {lines[-1]}" if len(lines) > 1 else lines[0]
    label = shorten(original["label"], 60)
    return f"the {kind} “{label}” of {table}" if label else f"{kind} {numbers} of {table}"


def _name(field: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "none"
    text = size_text(value) if field == "params" else str(value)
    if text[:2] in ("$r", "$c") and text[2:].isdigit():
        return f"the headings in {'row' if text[1] == 'r' else 'column'} {text[2:]}"
    return shorten(text, 80)
