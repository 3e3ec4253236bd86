"""What the forms that correct the graph share: their fields, and sending each only once."""

import threading
from collections.abc import Callable, Mapping
from sqlite3 import Connection
from typing import Any

from flask import current_app, redirect, request
from werkzeug import Response

from kgbuild.browse.corrections import Made, made_corrections
from kgbuild.browse.sql import Record
from kgbuild.browse.wording import parse_size, score_text, size_text
from kgbuild.errors import KgbuildError
from kgbuild.formats import one_line
from kgbuild.resolve import corrections
from kgbuild.store import Store
from kgbuild.web.requests import database, number

NAMES = ("method", "task", "dataset", "subset", "split", "metric", "setting", "role")
FLAGS = ("headline", "ablation")
FIELDS = (*NAMES, *FLAGS, "params", "value", "spread")
RESTARTED = (
    "Nothing was saved, as the server has restarted since this page was loaded. Send it again."
)

_ONE_AT_A_TIME = threading.Lock()


def field_text(result: Record, name: str) -> str:
    """As the browser will send it back, or an odd character would pass for an edit."""
    value = result[name]
    if name in FLAGS:
        return "yes" if value else "no"
    if name in ("value", "spread"):
        return "" if value is None else score_text(value, result["printed"])
    return size_text(value) if name == "params" else one_line(value)


def filled(shown: Mapping[str, str]) -> dict[str, str]:
    """A form's fields, and under `was_` what each first showed. One that comes back keeps both."""
    form = {**shown, **{f"was_{name}": text for name, text in shown.items()}, "note": ""}
    return form | request.form.to_dict()


def edits(shown: Mapping[str, str]) -> dict[str, Any]:
    """The fields that the user edited in this very form, whatever another tab has saved since."""
    form = filled(shown)
    edited = [name for name in shown if form[name].strip() != form[f"was_{name}"].strip()]
    return {name: _parsed(form, name) for name in edited}


def _parsed(form: Mapping[str, str], name: str) -> Any:
    text = form[name].strip()
    if name in FLAGS:
        return text == "yes"
    if name in ("value", "spread"):
        return number(form, name)
    text = "" if text == "-" else text  # a field whose results differ is blank to begin with
    return parse_size(text) if name == "params" else text or None


def note() -> str | None:
    return request.form.get("note", "").strip() or None


def once(save: Callable[[Store], str]) -> Response:
    """Save, and go to the address that comes back. A double click's second request only goes."""
    sent, remembered = (request.full_path, request.form.to_dict()), current_app.extensions
    log = "SELECT count(*), max(correction_id) FROM correction_rows"
    with _ONE_AT_A_TIME, Store(database()) as store:
        last, state, address = remembered.get("last_saved", (None, None, ""))
        if (last, state) != (sent, store.connection.execute(log).fetchone()):
            address = save(store)
            remembered["last_saved"] = sent, store.connection.execute(log).fetchone(), address
    return redirect(address, 303)


def undo(store: Store) -> Made | None:
    """Take back the correction that the form names, unless another tab already has."""
    made = _numbered(store.connection, request.form)
    if made is None and not request.form["undo"].isdecimal():
        raise KgbuildError("The page is out of date. Reload it and retry.")
    if made:
        corrections.undo(store, made.number)
    return made


def just_done(connection: Connection) -> Made | None:
    """The correction that led to this page."""
    return _numbered(connection, request.args, "done")


def _numbered(connection: Connection, fields: Mapping[str, str], name: str = "undo") -> Made | None:
    found = made_corrections(connection, "correction_id = ?", fields.get(name, ""))
    return found[0] if found else None
