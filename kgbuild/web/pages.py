"""Home, search, papers and entities."""

from flask import Blueprint, Response, abort, render_template, request

from kgbuild.browse import details, entities, fulltext
from kgbuild.browse.boards import by_benchmark, select_boards
from kgbuild.browse.datasets import list_datasets
from kgbuild.browse.grids import paper_grids
from kgbuild.browse.sql import count
from kgbuild.browse.tasks import task_tree
from kgbuild.store.connection import no_database, schema_version
from kgbuild.web.requests import Page, database, found, graph

PAPER_RESULTS = 1200  # on a paper's page; a table's own page has all of its results
HITS = 20

blueprint = Blueprint("pages", __name__)


@blueprint.before_app_request
def without_a_graph() -> Response | None:
    """Until the first ingest, every page says how to make one. Serving creates no file."""
    if request.endpoint in (None, "static") or schema_version(database()):
        return None
    if request.path == "/sparql":
        abort(503, str(no_database(database())))
    return Response(render_template("no_graph.html", db=str(database())))


@blueprint.get("/")
def home() -> str:
    with graph() as connection:
        tables = {"paper": "paper_rows", "result": "result_rows", "board": "boards WHERE entries"}
        return render_template(
            "home.html",
            counts={noun: count(connection, table) for noun, table in tables.items()},
            datasets=list_datasets(connection, 10)[0],
            tree=task_tree(connection),
            failures=count(connection, "sources WHERE status != 'ok' AND status = 'failed'"),
        )


@blueprint.get("/search")
def search() -> str:
    words = request.args.get("q", "")
    only = request.args.get("only") or None
    page = Page.asked(HITS) if only else Page(1, HITS)
    with graph() as connection:
        kinds = fulltext.search_by_kind(connection, words, page.size, page.offset, only)
    return render_template(
        "search.html",
        words=words,
        kinds={kind: each for kind, each in kinds.items() if each.total},
        pattern=fulltext.word_pattern(words),
        only=only,
        page=page,
    )


@blueprint.get("/papers")
def papers() -> str:
    page = Page.asked()
    with graph() as connection:
        return render_template(
            "papers.html",
            papers=details.list_papers(connection, page.size, page.offset),
            total=count(connection, "paper_rows"),
            page=page,
        )


@blueprint.get("/paper")
def paper() -> str:
    # A DOI may hold anything, so the ID is an argument, not a part of the path.
    name, only = request.args.get("id", ""), request.args.get("table")
    with graph() as connection:
        shown = found(details.paper_details(connection, name, with_results=False), "paper")
        paper_id = shown.paper["paper_id"]
        if only is None:
            grids = paper_grids(connection, paper_id, PAPER_RESULTS)
            sections = details.marked_sections(connection, paper_id)
            return render_template("paper.html", details=shown, grids=grids, sections=sections)
        grid = found(paper_grids(connection, paper_id, 10**9, only).get(only), "table")
    table = next((table for table in shown.tables if table["table_id"] == only), None)
    return render_template("table.html", paper=shown.paper, table=table, grid=grid)


@blueprint.get("/entity/<entity_id>")
def entity(entity_id: str) -> str:
    lists = "results", "scored", "mentioning", "parts"
    pages = {name: Page.asked(entities.MOST_LISTED, name) for name in lists}
    offsets = {name: page.offset for name, page in pages.items()}
    with graph() as connection:
        shown = found(entities.entity_details(connection, entity_id, offsets), "entity")
        type = shown.entity["type"]
        own = select_boards(connection, "dataset_id = ?", entity_id)
        used = type in ("task", "metric")
        datasets, total = list_datasets(connection, 20, entity_id=entity_id) if used else ([], 0)
    own.sort(key=lambda board: (not board.entries, board.prominence))
    return render_template(
        "entity.html",
        details=shown,
        benchmarks=by_benchmark(own),
        datasets=datasets,
        dataset_count=total,
        pages=pages,
    )
