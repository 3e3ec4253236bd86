"""Checking the tables one after another, and the list of all corrections."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from kgbuild.browse import review as reviews
from kgbuild.browse.boards import get_board
from kgbuild.browse.corrections import made_corrections
from kgbuild.browse.sql import count
from kgbuild.store import Store
from kgbuild.web import forms
from kgbuild.web.guard import StaleForm
from kgbuild.web.requests import Page, graph

blueprint = Blueprint("review", __name__)


def place_in_review(skip: str | None = None) -> dict[str, Any]:
    """The arguments that keep a review going. The address holds the skipped tables."""
    if "review" not in request.args:
        return {}
    skipped = ".".join([*_skipped(), skip] if skip else _skipped())
    return {"review": 1, "skipped": skipped or None, "passed": 1 if skip else None}


def _skipped() -> list[str]:
    return list(filter(None, request.args.get("skipped", "").split(".")))


@blueprint.get("/review")
def review(error: str | None = None) -> str:
    page = Page.asked()
    with graph() as connection:
        state = reviews.review(connection)
        rows = [
            (
                each,
                reviews.table_record(connection, each.paper_id, each.table_id),
                get_board(connection, each.board_id),
            )
            for each in state.waiting[page.offset :][: page.size]
        ]
        done = forms.just_done(connection)
    return render_template(
        "review.html", review=state, rows=rows, page=page, done=done, error=error
    )


@blueprint.get("/review/next")
def next_table() -> Response:
    skipped = set(_skipped())
    with graph() as connection:
        waiting = reviews.review(connection).waiting
    step: dict[str, Any] = {name: request.args.get(name) for name in ("done", "passed", "skipped")}
    for each in (each for each in waiting if each.key not in skipped):
        address = url_for("tables.table", paper=each.paper_id, id=each.table_id, review=1, **step)
        return redirect(address)
    return redirect(url_for(".review", review=1, **step))


@blueprint.get("/corrections")
def all_corrections(error: str | None = None) -> str:
    page = Page.asked()
    with graph() as connection:
        newest = "SELECT correction_id FROM correction_rows ORDER BY 1 DESC LIMIT ? OFFSET ?"
        where = f"correction_id IN ({newest})"
        made = made_corrections(connection, where, page.size, page.offset)[::-1]
        total = count(connection, "correction_rows")
    return render_template("corrections.html", made=made, total=total, page=page, error=error)


@blueprint.post("/review")
def undo_in_review() -> Response:
    return forms.once(undo_and_return)


@blueprint.post("/corrections")
def undo_in_list() -> Response:
    def undo(store: Store) -> str:
        made = forms.undo(store)
        undone = "remove" if made and made.action == "remove" else 1
        return url_for(".all_corrections", page=request.args.get("page"), undone=undone)

    return forms.once(undo)


def undo_and_return(store: Store) -> str:
    """A review has moved on by the time of an undo, so go back to that step's table."""
    made = forms.undo(store)
    paper, id_ = request.args.get("paper"), request.args.get("id")
    if made and made.table_id:
        paper, id_ = made.paper_id, made.table_id
    page = "tables.table" if paper else "review.review"
    return url_for(page, paper=paper, id=id_, **place_in_review(), undone=1)


@blueprint.errorhandler(StaleForm)
def _send_again(_: StaleForm) -> tuple[str, int]:
    page = review if request.path == "/review" else all_corrections
    return page(forms.RESTARTED), 403
