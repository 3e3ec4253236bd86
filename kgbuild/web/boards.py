"""The list of boards, one board, and its downloads."""

from sqlite3 import Connection

from flask import Blueprint, Response, render_template, request

from kgbuild.browse import latex
from kgbuild.browse.boards import LISTED, get_board, relatives, select_boards, siblings
from kgbuild.browse.entries import ROLES, Entry, Filters, ranked_entries
from kgbuild.browse.ranking import Ranking, as_rows, rank_entries
from kgbuild.browse.sql import count
from kgbuild.browse.wording import parse_size
from kgbuild.browse.words import tokens
from kgbuild.formats import Format, format_rows
from kgbuild.web import chart
from kgbuild.web.requests import Page, found, graph, number

blueprint = Blueprint("boards", __name__)


@blueprint.get("/boards")
def boards() -> str:
    page = Page.asked()
    entity_id = request.args.get("of", "")
    type = entity_id.partition(":")[0]
    where, values = LISTED, []
    if type in ("task", "dataset", "metric"):
        where, values = f"{type}_id = ? AND {LISTED}", [entity_id]
    with graph() as connection:
        return render_template(
            "boards.html",
            boards=select_boards(connection, where, *values, limit=page.size, offset=page.offset),
            total=count(connection, f"boards WHERE {where}", *values),
            type=type if values else None,
            page=page,
        )


@blueprint.get("/board/<board_id>")
def board(board_id: str) -> str:
    page = Page.asked()
    with graph() as connection:
        rows = slice(page.offset, page.offset + page.size)
        entries, ranking = _ranking(connection, board_id, rows)
        related = relatives(connection, ranking.board)
    higher = ranking.board.higher_is_better
    return render_template(
        "board.html",
        ranking=ranking,
        relatives=related,
        chart=None
        if higher is None
        else chart.draw([e for e in entries if not e.doubtful], higher),
        filtered=_filters().active,
        sort=request.args.get("sort", "rank"),
        roles=ROLES,
        page=page,
    )


@blueprint.get("/board/<board_id>/download.<any(csv, tex, bib):suffix>")
def download(board_id: str, suffix: str) -> Response:
    with graph() as connection:
        rows = slice(None if suffix == "csv" else latex.PAGE_ROWS)
        _, ranking = _ranking(connection, board_id, rows)
    if suffix == "csv":
        # Without the byte order mark, Excel reads the file in the system's old encoding.
        text = "\ufeff" + "".join(format_rows(*as_rows([ranking]), Format.csv))
    elif suffix == "tex":
        text = latex.ranking_tables([ranking])
    else:
        text = latex.ranking_bibliography([ranking]).bibtex()
    name = "-".join(tokens(f"{ranking.board.data} {ranking.board.metric_name}"))[:80] or "board"
    return Response(
        text,
        mimetype="text/csv" if suffix == "csv" else "text/plain",
        headers={"Content-Disposition": f'attachment; filename="{name}.{suffix}"'},
    )


def _ranking(connection: Connection, board_id: str, page: slice) -> tuple[list[Entry], Ranking]:
    shown = found(get_board(connection, board_id), "board")
    (benchmark,) = siblings(connection, [shown])
    entries = ranked_entries(connection, shown, _filters())
    sort = request.args.get("sort", "rank")
    return entries, rank_entries(connection, shown, benchmark, entries, page, sort)


def _filters() -> Filters:
    arguments = request.args
    since, until = number(arguments, "since"), number(arguments, "until")
    return Filters(
        since=None if since is None else int(since),
        until=None if until is None else int(until),
        roles=[arguments["role"]] if arguments.get("role") else (),
        setting=arguments.get("setting") or None,
        min_params=parse_size(arguments.get("min_params")),
        max_params=parse_size(arguments.get("max_params")),
        min_confidence=number(arguments, "confidence"),
        ablations=bool(arguments.get("all")),
        doubtful=bool(arguments.get("doubtful")),
        conditions=tuple(filter(None, arguments.getlist("condition"))),
        all_runs=bool(arguments.get("runs")),
    )
