"""The list of benchmarks, one board, and its downloads."""

from sqlite3 import Connection

from flask import Blueprint, Response, render_template, request

from kgbuild.browse import latex
from kgbuild.browse.boards import Board, by_benchmark, get_board, parts, relatives, siblings
from kgbuild.browse.datasets import list_datasets
from kgbuild.browse.filters import Filters
from kgbuild.browse.ranking import Ranking, as_rows, beside, rank_board
from kgbuild.browse.sql import select_one
from kgbuild.web import chart
from kgbuild.web.downloads import attachment, rows_attachment
from kgbuild.web.filter_form import asked_filters, valid_filters
from kgbuild.web.requests import Page, found, graph

MOST_METRICS, MOST_PARTS = 4, 6  # columns that leave room for the source and year
LEAST_FILLED = 1 / 4

blueprint = Blueprint("boards", __name__)


@blueprint.get("/boards")
def boards() -> str:
    page, asked = Page.asked(50), request.args
    with graph() as connection:
        datasets, total = list_datasets(
            *(connection, page.size, page.offset),
            *(asked.get("q", ""), asked.get("of", ""), bool(asked.get("doubtful"))),
        )
        sql = "SELECT name FROM entities WHERE entity_id = ? AND type != 'method'"
        owner = select_one(connection, sql, asked.get("of"))
    return render_template("boards.html", datasets=datasets, total=total, owner=owner, page=page)


@blueprint.get("/board/<board_id>")
def board(board_id: str) -> tuple[str, int]:
    page = Page.asked()
    filters, errors = asked_filters()
    sort = request.args.get("sort", "rank")
    with graph() as connection:
        shown = found(get_board(connection, board_id), "board")
        rows = slice(page.offset, page.offset + page.size)
        ranking = _with_columns(connection, rank_board(connection, shown, filters, rows, sort))
        related = [b for b in relatives(connection, shown) if _has_rows(b, filters) or b == shown]
    trusted = [entry for entry in ranking.entries if not entry.doubtful]
    higher = shown.higher_is_better
    html = render_template(
        "board.html",
        ranking=ranking,
        columns=_columns(ranking),
        metrics=[other for other in related if other.benchmark == shown.benchmark],
        subsets=_same_metric_if_any(related, shown),
        chart=None if higher is None else chart.draw(trusted, higher),
        filters=filters,
        hints=ranking.hints | errors,
        sort=sort,
        page=page,
    )
    return html, 400 if errors else 200


@blueprint.get("/board/<board_id>/download.<any(csv, tex, bib):suffix>")
def download(board_id: str, suffix: str) -> Response:
    with graph() as connection:
        shown = found(get_board(connection, board_id), "board")
        title = f"{shown.data} {shown.metric_name}"
        ranking = rank_board(connection, shown, valid_filters(), slice(None))
        if suffix == "csv":
            ranking = beside(connection, ranking, siblings(connection, [shown])[0])
            return rows_attachment(*as_rows([ranking]), title)
        bibliography = latex.ranking_bibliography([ranking])
        if suffix == "bib":
            return attachment(bibliography.bibtex(), title, suffix)
        ranking = _with_columns(connection, ranking)
    return attachment(latex.ranking_table(ranking, bibliography, _columns(ranking)), title, suffix)


def _with_columns(connection: Connection, ranking: Ranking) -> Ranking:
    """A part stands beside the other parts, and a whole beside its other metrics.

    Where the rows have no scores there, it is the other way round, unless the address chooses.
    """
    shown, asked = ranking.board, request.args.get("beside")
    choices = {"parts": [True], "metrics": [False]}.get(asked or "")
    for by_part in choices or [bool(shown.subset), not shown.subset]:
        others = parts(connection, shown) if by_part else siblings(connection, [shown])[0]
        widened = beside(connection, ranking, others, by_part)
        if choices or len(_columns(widened)) > 1:
            return widened
    return ranking


def _columns(ranking: Ranking) -> list[Board]:
    return ranking.main_metrics(MOST_PARTS if ranking.by_part else MOST_METRICS, LEAST_FILLED)


def _has_rows(other: Board, filters: Filters) -> bool:
    return bool(other.entries or (filters.doubtful and other.doubtful))


def _same_metric_if_any(related: list[Board], shown: Board) -> list[Board]:
    """One board for each subset and split."""
    leading = (
        min(group, key=lambda other: (other != shown, other.metric_id != shown.metric_id))
        for group in by_benchmark(related)
    )
    return sorted(leading, key=lambda other: other.part_order)
