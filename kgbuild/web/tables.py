"""A table beside its crop, with its legend to mend."""

from functools import partial
from sqlite3 import Connection
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from werkzeug import Response as AnyResponse

from kgbuild.browse.legends import TableDetails, shared, suggestions
from kgbuild.browse.review import review, table_key
from kgbuild.browse.sql import Record
from kgbuild.errors import KgbuildError
from kgbuild.names import vocabulary
from kgbuild.names.subsets import AVERAGE
from kgbuild.resolve.corrections import correct_table
from kgbuild.resolve.scoped import label_of
from kgbuild.resolve.selection import Selection
from kgbuild.store import Store
from kgbuild.store.corrections import Action
from kgbuild.web import crop, forms
from kgbuild.web.guard import StaleForm
from kgbuild.web.requests import found, graph
from kgbuild.web.review import place_in_review, undo_and_return

blueprint = Blueprint("tables", __name__)

_FIELDS = (*forms.NAMES, "ablation", "params")
_CHOICES = ("split", "role", "ablation")
_VARIES = "varies"


@blueprint.get("/table")
def table(error: str | None = None) -> str:
    with graph() as connection:
        details = _details(connection)
        selection, headings = _selected(details)
        results = details.results_in(selection)
        key = table_key(details.record["paper_id"], details.table.table_id)
        regions = (crop.region(crop.of_table(details, page)) for page in crop.pages(details.table))
        return render_template(
            "legend.html",
            details=details,
            selection=selection,
            label=label_of(details.table, selection),
            headings=headings,
            results=results,
            unread=details.unread_in(selection),
            form=forms.filled(_shown(results)),
            hints=_hints(results),
            first_field=_first_field(details),
            names=suggestions(connection, details.record["paper_id"]),
            regions=list(filter(None, regions)),
            made=details.corrections(connection),
            done=forms.just_done(connection),
            review=review(connection) if "review" in request.args else None,
            skip=url_for("review.next_table", **place_in_review(skip=key)),
            address=_address,
            error=error,
        )


@blueprint.get("/table/<any(crop, page):part>.png")
def picture(part: str) -> Response:
    with graph() as connection:
        subject = crop.of_table(_details(connection), request.args.get("page", 0, int))
    image = crop.render(subject, whole_page=part == "page")
    return Response(found(image, "picture"), mimetype="image/png")


@blueprint.post("/table")
def mend() -> AnyResponse | tuple[str, int]:
    try:
        return forms.once(undo_and_return if "undo" in request.form else _save)
    except KgbuildError as error:
        return table(str(error)), 400


@blueprint.errorhandler(StaleForm)
def _send_again(_: StaleForm) -> tuple[str, int]:
    return table(forms.RESTARTED), 403


def _save(store: Store) -> str:
    details = _details(store.connection)
    if request.form.get("source") != details.record["sha256"]:
        raise KgbuildError("Nothing was saved, as the paper has been read anew. Check, and resend.")
    selection, headings = _selected(details)
    results = details.results_in(selection)
    asked, _, subject = request.form.get("action", "").partition(":")
    changes = forms.edits(_shown(results))

    def save(action: Action, where: Selection, changes: dict[str, Any]) -> int:
        place = details.record["paper_id"], details.table.table_id
        return correct_table(store, action, *place, where, changes, forms.note())

    if asked == "add" or (changes and asked != "reject"):
        # Another button never drops an edit: the edit is saved, and the page says that was all.
        done = save("change" if results and asked != "add" else "add", selection, changes)
        return _address(done=done, only=None if asked in ("add", "change") else 1)
    if asked == "name" and headings:
        done = save("change" if details.results else "add", Selection(), {subject: headings})
        return _address(done=done)
    if asked not in ("confirm", "reject"):
        raise KgbuildError("No field was changed. If the table is right, confirm it.")
    where = Selection() if subject == "table" else selection
    done = save("confirm" if asked == "confirm" else "reject", where, {})
    if "review" in request.args and where.scope == "table":
        return url_for("review.next_table", **place_in_review(), done=done)
    return _address(done=done)


def _address(**arguments: Any) -> str:
    """This table, at its place in the review."""
    paper, id_ = request.args["paper"], request.args["id"]
    return url_for("tables.table", paper=paper, id=id_, **place_in_review(), **arguments)


def _details(connection: Connection) -> TableDetails:
    place = (request.args.get(name, "") for name in ("paper", "id"))
    return found(TableDetails.load(connection, *place), "table")


def _selected(details: TableDetails) -> tuple[Selection, str]:
    """A row, a column, what the heading at both heads, or else the table."""
    row, col = (request.args.get(name, -1, int) for name in ("row", "col"))
    has_row, has_col = 0 <= row < len(details.shown.rows), 0 <= col < details.width
    if has_row and has_col:
        return details.headed_by(row, col) or (Selection(), "")
    return Selection.around("row" if has_row else "column" if has_col else "table", row, col), ""


def _shown(results: list[Record]) -> dict[str, str]:
    shown = {}
    for name in _FIELDS:
        text = shared(results, partial(forms.field_text, name=name))
        if name in _CHOICES:
            is_one = len({result[name] for result in results}) <= 1
            shown[name] = (text or "") if is_one else _VARIES
        else:
            shown[name] = text or ""
    return shown


def _hints(results: list[Record]) -> dict[str, str]:
    """For the fields in which the results differ, the first of their names."""
    if not results:
        return dict.fromkeys(("method", "metric"), "as its headings say")
    names = {name: dict.fromkeys(forms.field_text(r, name) for r in results) for name in _FIELDS}
    return {
        name: ", ".join([text or "none" for text in texts][:5])
        for name, texts in names.items()
        if len(texts) > 1
    }


def _first_field(details: TableDetails) -> str | None:
    """The field that the clicked line is there to give, so that the user can type at once."""
    selection, headings = _selected(details)
    if selection.scope == "table":
        return None
    row, col = (request.args.get(name, -1, int) for name in ("row", "col"))
    cell = details.table.grid()[row][col] if headings else None
    lines = [details.of_row[r] for r in selection.rows or ()]
    lines += [details.of_col[c] for c in selection.cols or ()]
    fields = [
        field
        for field in ("method", "dataset", "metric", "subset")
        if len(names := {tags.get(field) for tags in lines}) == 1 and None not in names
    ]
    wording = cell.text.lower() if cell else ""
    wording += f" {AVERAGE}" if vocabulary.AVERAGE.fullmatch(wording) else ""
    printed = (field for field in fields if lines[0][field].lower() in wording)
    return next(printed, fields[0] if fields else "method" if selection.rows else "metric")
