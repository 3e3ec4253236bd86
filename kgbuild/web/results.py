"""A result beside its evidence, and corrections to it."""

from typing import Any, cast

from flask import Blueprint, Response, render_template, request, url_for
from werkzeug import Response as AnyResponse

from kgbuild.browse import evidence
from kgbuild.browse.corrections import corrections_of
from kgbuild.browse.legends import suggestions
from kgbuild.browse.sql import Record
from kgbuild.errors import KgbuildError
from kgbuild.resolve import corrections
from kgbuild.store import Store
from kgbuild.web import crop, forms
from kgbuild.web.guard import StaleForm
from kgbuild.web.requests import found, graph

blueprint = Blueprint("results", __name__)


class _Question(KgbuildError):
    """The form is sound, but may not be meant."""


@blueprint.get("/result/<result_id>")
def result(result_id: str, error: str | None = None, question: str | None = None) -> str:
    with graph() as connection:
        details = evidence.result_details(connection, result_id)
        made = corrections_of(connection, result_id)
        if details is None:
            return render_template("rejected.html", made=found(made or None, "result"), error=error)
        names = suggestions(connection, details.result["paper_id"])
    return render_template(
        "result.html",
        details=details,
        made=made,
        region=crop.region(crop.of_result(details)),
        form={"scope": "cell"} | forms.filled(_shown(details.result)),
        names=names,
        error=error,
        question=question,
    )


@blueprint.get("/result/<result_id>/<any(crop, page):part>.png")
def picture(result_id: str, part: str) -> Response:
    with graph() as connection:
        details = found(evidence.result_details(connection, result_id), "result")
    image = crop.render(crop.of_result(details), whole_page=part == "page")
    return Response(found(image, "picture"), mimetype="image/png")


@blueprint.post("/result/<result_id>")
def correct(result_id: str) -> AnyResponse | tuple[str, int]:
    try:
        return forms.once(lambda store: _save(store, result_id))
    except _Question as question:
        return result(result_id, question=str(question)), 200
    except KgbuildError as error:
        return result(result_id, str(error)), 400


@blueprint.errorhandler(StaleForm)
def _send_again(_: StaleForm) -> tuple[str, int]:
    return result((request.view_args or {})["result_id"], forms.RESTARTED), 403


def _save(store: Store, result_id: str) -> str:
    here = url_for(".result", result_id=result_id)
    if "undo" in request.form:
        forms.undo(store)
        is_left = evidence.get_result(store.connection, result_id)
        # An addition that is undone leaves no page behind.
        gone = not (is_left or corrections_of(store.connection, result_id))
        return url_for("review.all_corrections", undone=1) if gone else here
    action, scope = request.form.get("action"), cast(Any, request.form.get("scope", "cell"))
    if (current := evidence.get_result(store.connection, result_id)) is None:
        raise KgbuildError("Nothing was saved, as this result has been rejected meanwhile.")
    if action == "reject":
        corrections.reject(store, result_id, forms.note(), scope)
    elif changes := forms.edits(_shown(current)):  # to confirm an edit is to save it
        if "value" in changes and scope == "cell":
            _check_value(current, changes["value"])
        corrections.change(store, result_id, forms.note(), scope, **changes)
    elif action == "confirm":
        corrections.confirm(store, result_id, forms.note(), scope)
    else:
        raise KgbuildError("No field was changed. If the result is right, confirm it.")
    return here


def _check_value(result: Record, value: float | None) -> None:
    if value is None:
        raise KgbuildError("A result needs a value. If this is not a result, reject it.")
    meant = request.form.get("meant") == request.form["value"]
    if not meant and (doubt := evidence.misprint(result, value)):
        raise _Question(doubt)


def _shown(result: Record) -> dict[str, str]:
    return {name: forms.field_text(result, name) for name in forms.FIELDS}
