"""Home, search, papers and entities."""

from flask import Blueprint, render_template, request

from kgbuild.browse import details, fulltext
from kgbuild.browse.boards import select_boards
from kgbuild.browse.sql import count
from kgbuild.browse.tasks import task_tree
from kgbuild.web.requests import Page, database, found, graph

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def home() -> str:
    with graph() as connection:
        tables = {"paper": "paper_rows", "result": "result_rows", "board": "boards WHERE entries"}
        return render_template(
            "home.html",
            counts={noun: count(connection, table) for noun, table in tables.items()},
            boards=select_boards(connection, limit=60),
            tree=task_tree(connection),
            failures=count(connection, "sources WHERE status != 'ok' AND status = 'failed'"),
            db=database(),
        )


@blueprint.get("/search")
def search() -> str:
    words = request.args.get("q", "")
    with graph() as connection:
        hits = fulltext.search(connection, words, limit=20)
    pattern = fulltext.word_pattern(words)
    return render_template("search.html", words=words, hits=hits, pattern=pattern)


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
    with graph() as connection:
        shown = found(details.paper_details(connection, request.args.get("id", "")), "paper")
        sections = details.marked_sections(connection, shown.paper["paper_id"])
    return render_template("paper.html", details=shown, sections=sections, page=Page.asked(200))


@blueprint.get("/entity/<entity_id>")
def entity(entity_id: str) -> str:
    with graph() as connection:
        shown = found(details.entity_details(connection, entity_id), "entity")
    return render_template("entity.html", details=shown)
