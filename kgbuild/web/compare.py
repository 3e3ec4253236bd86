"""The related-work table, and the form that chooses its methods and benchmarks."""

from dataclasses import dataclass
from sqlite3 import Connection

from flask import Blueprint, Response, render_template, request

from kgbuild.browse import latex
from kgbuild.browse.boards import Board, relatives, select_boards
from kgbuild.browse.comparison import Comparison, compare_on, footnotes, marks_of, note_list
from kgbuild.browse.filters import Filters
from kgbuild.browse.finding import require_choice, require_matches
from kgbuild.browse.methods import method_id_of
from kgbuild.browse.sql import select_one
from kgbuild.errors import KgbuildError
from kgbuild.web.downloads import attachment, rows_attachment
from kgbuild.web.filter_form import asked_filters, valid_filters
from kgbuild.web.requests import graph

MOST_BOARDS, MOST_METHODS = 40, 100  # of one table
OFFERED_BOARDS, OFFERED_METHODS, SUGGESTED = 40, 40, 300

blueprint = Blueprint("compare", __name__)


@dataclass(frozen=True)
class Offer:
    """A dataset's boards to tick, by metric."""

    dataset: str
    dataset_id: str
    by_metric: dict[str | None, list[Board]]
    more: int


@blueprint.get("/compare")
def page() -> str:
    filters, errors = asked_filters()
    with graph() as connection:
        comparison, unknown = _comparison(connection, filters)
        offers = _offers(connection, comparison.boards)
        missing = {name: _method_name(connection, name) for name in comparison.missing}
        popular = select_boards(connection, limit=SUGGESTED)
    marks = footnotes([score.entry for score in comparison.scores])
    ticked = {row.key: row.method for row in comparison.rows} if _methods() else {}
    others = [method for method in comparison.methods[:SUGGESTED] if method.key not in ticked]
    return render_template(
        "compare.html",
        comparison=comparison,
        marks={score.entry.result_id: marks_of(score.entry, marks) for score in comparison.scores},
        footnotes=note_list(marks),
        latex=latex.comparison_table(comparison) if comparison.rows else "",
        bibtex=latex.comparison_bibliography(comparison).bibtex(),
        offers=offers,
        datasets=list(dict.fromkeys(board.dataset for board in popular)),
        unknown=unknown,
        ticked=ticked,
        missing=missing,
        offered=others[:OFFERED_METHODS],
        suggested=others,
        filters=filters,
        hints=comparison.hints | errors,
    )


@blueprint.get("/compare/<any(download, document):name>.<any(csv, tex, bib):suffix>")
def download(name: str, suffix: str) -> Response:
    with graph() as connection:
        comparison, unknown = _comparison(connection, valid_filters())
    if unknown or not comparison.rows:
        raise KgbuildError(" ".join(unknown.values()) or "The comparison has no rows.")
    if suffix == "csv":
        return rows_attachment(*comparison.as_rows(), "comparison")
    bibliography = latex.comparison_bibliography(comparison)
    text = bibliography.bibtex() if suffix == "bib" else latex.comparison_table(comparison)
    if (name, suffix) == ("document", "tex"):
        return attachment(latex.document(text, bibliography), "comparison document", suffix)
    return attachment(text, "comparison", suffix)


def _comparison(connection: Connection, filters: Filters) -> tuple[Comparison, dict[str, str]]:
    """With the reason for each benchmark's words that name no board."""
    datasets = [words.strip() for words in request.args.getlist("d") if words.strip()]
    methods = _methods()
    if len(datasets) > MOST_BOARDS or len(methods) > MOST_METHODS:
        raise KgbuildError(f"Compare at most {MOST_METHODS} methods on {MOST_BOARDS} boards.")
    boards: list[Board] = []
    unknown = {}
    for words in datasets:
        try:
            boards += _boards_like(connection, words, boards)
        except KgbuildError as error:
            unknown[words] = str(error)
    return compare_on(connection, boards, methods, filters, quick=True), unknown


def _boards_like(connection: Connection, words: str, chosen: list[Board]) -> list[Board]:
    """Where the words leave it open, a dataset joins with the parts and metrics already chosen."""
    matches = require_matches(connection, words)
    best = require_choice(matches)
    own = (board for board, _ in matches if board.dataset_id == best.dataset_id and board.entries)
    open_ = {(b.part, b.metric_id): b for b in own if b not in chosen}
    kinds = dict.fromkeys((board.part, board.metric_id) for board in chosen)
    return [open_[kind] for kind in kinds if kind in open_] or [best]


def _methods() -> list[str]:
    """Each `m` is one method, and `names` is what was typed: several, with commas between."""
    names = [*request.args.getlist("m"), *request.args.get("names", "").split(",")]
    return [name.strip() for name in names if name.strip()]


def _method_name(connection: Connection, asked: str) -> str:
    sql = "SELECT name FROM entities WHERE entity_id = ?"
    entity = select_one(connection, sql, method_id_of(asked))
    return str(entity["name"]) if entity else asked


def _offers(connection: Connection, chosen: list[Board]) -> list[Offer]:
    offers = []
    for board in {board.dataset_id: board for board in chosen}.values():
        related = [b for b in relatives(connection, board) if b.entries or b in chosen]
        kept = [b for place, b in enumerate(related) if place < OFFERED_BOARDS or b in chosen]
        by_metric: dict[str | None, list[Board]] = {other.metric_id: [] for other in kept}
        for other in sorted(kept, key=lambda other: other.part_order):
            by_metric[other.metric_id].append(other)
        offers.append(Offer(board.dataset, board.dataset_id, by_metric, len(related) - len(kept)))
    return offers
