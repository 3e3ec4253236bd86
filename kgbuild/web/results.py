"""A result beside its evidence, corrections to it, and the review list."""

from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from werkzeug import Response as AnyResponse

from kgbuild.browse import evidence
from kgbuild.browse.entries import ROLES, SPLITS
from kgbuild.browse.sql import Record
from kgbuild.browse.wording import parse_size, score_text, size_text
from kgbuild.errors import KgbuildError
from kgbuild.formats import one_line
from kgbuild.resolve import corrections
from kgbuild.store import Store
from kgbuild.web import crop
from kgbuild.web.requests import Page, database, found, graph, number

blueprint = Blueprint("results", __name__)

_TEXT_FIELDS = ("method", "task", "dataset", "subset", "split", "metric", "setting", "role")
_FLAGS = ("headline", "ablation")


@blueprint.get("/result/<result_id>")
def result(result_id: str, error: str | None = None) -> str:
    with graph() as connection:
        details = evidence.result_details(connection, result_id)
        if details is None:
            made = found(evidence.corrections_of(connection, result_id) or None, "result")
            return render_template("rejected.html", result_id=result_id, corrections=made)
    return render_template(
        "result.html",
        details=details,
        region=crop.region(details),
        form=_as_form(details.result) | (request.form.to_dict() if error else {}),
        error=error,
        roles=[role for role in ROLES if (role == "imported") == (not details.result["paper_id"])],
        splits=SPLITS,
    )


@blueprint.get("/result/<result_id>/crop.png")
def result_crop(result_id: str) -> Response:
    with graph() as connection:
        details = found(evidence.result_details(connection, result_id), "result")
    return Response(found(crop.render(details), "picture"), mimetype="image/png")


@blueprint.post("/result/<result_id>")
def correct(result_id: str) -> AnyResponse | tuple[str, int]:
    with graph() as connection:
        current = evidence.get_result(connection, result_id)
        made = [each["correction_id"] for each in evidence.corrections_of(connection, result_id)]
    undone = request.form.get("undo", 0, int)
    action = request.form.get("action")
    note = request.form.get("note", "").strip() or None
    try:
        with Store(database()) as store:
            if undone in made:
                corrections.undo(store, undone)
            elif action == "change":
                changes = _changes(found(current, "result"))
                corrections.change(store, result_id, note=note, **changes)
            elif action == "reject":
                corrections.reject(store, result_id, note=note)
            elif action == "confirm":
                corrections.confirm(store, result_id)
            else:
                abort(400, "The page is out of date. Reload it and retry.")
    except KgbuildError as error:
        if current is None:
            raise
        return result(result_id, str(error)), 400
    if request.args.get("review") and not undone:
        return redirect(url_for(".next_in_review"), 303)
    return redirect(url_for(".result", result_id=result_id), 303)


@blueprint.get("/review")
def review() -> str:
    page = Page.asked()
    with graph() as connection:
        return render_template(
            "review.html",
            results=evidence.review_list(connection, page.size, page.offset),
            total=evidence.review_count(connection),
            page=page,
        )


@blueprint.get("/review/next")
def next_in_review() -> AnyResponse:
    with graph() as connection:
        for first in evidence.review_list(connection, 1):
            return redirect(url_for(".result", result_id=first["result_id"], review=1))
    return redirect(url_for(".review"))


def _as_form(result: Record) -> dict[str, str]:
    # As the browser will send them back, or an odd character would pass for an edit.
    form = {name: one_line(result[name]) for name in _TEXT_FIELDS}
    for name in ("value", "spread"):
        form[name] = "" if result[name] is None else score_text(result[name], result["printed"])
    form |= {name: "yes" if result[name] else "no" for name in _FLAGS}
    return form | {"params": size_text(result["params"]), "note": ""}


def _changes(result: Record) -> dict[str, Any]:
    """The fields that the user edited, and no others: the rest may still improve on a re-ingest."""
    form = request.form
    values: dict[str, Any] = {name: form.get(name, "").strip() or None for name in _TEXT_FIELDS}
    values |= {name: number(form, name) for name in ("value", "spread")}
    values |= {name: form.get(name) == "yes" for name in _FLAGS}
    values["params"] = parse_size(form.get("params"))
    shown = _as_form(result)
    edited = [name for name in values if form.get(name, shown[name]).strip() != shown[name].strip()]
    if not edited:
        raise KgbuildError("No field was changed. If the result is right, confirm it.")
    if "value" in edited and values["value"] is None:
        raise KgbuildError("A result needs a value. If this is not a result, reject it.")
    return {name: values[name] for name in edited}
