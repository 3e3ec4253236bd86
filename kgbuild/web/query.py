"""The query page, and the SPARQL 1.1 protocol's query operation.

A query here is always the text itself, never a file's name as on the command line.
"""

from flask import Blueprint, Response, abort, current_app, render_template, request

from kgbuild.graph.errors import QueryError, QueryTimeout
from kgbuild.graph.named import Language, named_queries
from kgbuild.graph.parameters import Parameter, declarations, parse_assignment
from kgbuild.graph.rows import Rows
from kgbuild.graph.schema import schema
from kgbuild.graph.sparql import run_sparql, serialize_sparql
from kgbuild.graph.sql import run_sql
from kgbuild.graph.tokens import SPARQL_TOKEN, SQL_TOKEN
from kgbuild.web.downloads import rows_attachment
from kgbuild.web.guard import QUERY_BLUEPRINT
from kgbuild.web.requests import database

MOST_ROWS = 500
MOST_DOWNLOADED = 200_000
FIRST_QUERY = "SELECT task, dataset, metric, method, value, result_id\nFROM results\nWHERE headline"

blueprint = Blueprint(QUERY_BLUEPRINT, __name__)


@blueprint.route("/query", methods=["GET", "POST"])
def page() -> str:
    language, text = _asked()
    rows = error = None
    if "q" in request.values:
        try:
            rows = _run(language, text, MOST_ROWS)
        except QueryError as problem:
            error = str(problem)
    return render_template(
        "query.html",
        language=language,
        text=text,
        parameters=_parameters(language, text),
        rows=rows,
        error=error,
        examples=named_queries(),
        schema=schema(database()),
    )


@blueprint.get("/query/download.<any(csv, json):suffix>")
def download(suffix: str) -> Response:
    rows = _run(*_asked(), MOST_DOWNLOADED)
    if rows.truncated:
        raise QueryError(
            f"The answer has more than {MOST_DOWNLOADED:,} rows. `kgbuild query` prints them all."
        )
    return rows_attachment(rows.columns, rows.rows, "query", suffix)


def _asked() -> tuple[Language, str]:
    language: Language = "sparql" if request.values.get("language") == "sparql" else "sql"
    wanted = request.args.get("example"), language
    examples = (each.text for each in named_queries() if (each.name, each.language) == wanted)
    return language, request.values.get("q", next(examples, FIRST_QUERY)).replace("\r\n", "\n")


def _parameters(language: Language, text: str) -> dict[str, Parameter | None]:
    """Each that the query uses, with its declaration if it has one."""
    tokens = list((SPARQL_TOKEN if language == "sparql" else SQL_TOKEN).finditer(text))
    used = dict.fromkeys(token["parameter"] for token in tokens if token["parameter"])
    try:
        return used | {each.name: each for each in declarations(text, tokens)}
    except QueryError:  # running the query shows it
        return used


def _run(language: Language, text: str, limit: int) -> Rows:
    """An empty field keeps the default, so that editing the default in the text has its effect."""
    fields = ((name, request.values.get(f"p.{name}")) for name in _parameters(language, text))
    given = dict(parse_assignment(f"{name}={value}") for name, value in fields if value)
    run = run_sparql if language == "sparql" else run_sql
    return run(database(), text, given, current_app.config["QUERY_TIMEOUT"], limit)


@blueprint.route("/sparql", methods=["GET", "POST"])
def endpoint() -> Response:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(400, "This endpoint only reads. To change a result, use `kgbuild correct`.")
    if any(map(request.values.get, ("default-graph-uri", "named-graph-uri"))):
        abort(400, "There is one graph, the default one. Send no graph URI.")
    texts = request.values.getlist("query")
    if request.mimetype == "application/sparql-query":
        texts.append(request.get_data(as_text=True))
    if len(texts) != 1:
        abort(400, "Send one query, as the `query` parameter. The page for people is /query.")
    by_preference = sorted(request.accept_mimetypes, key=lambda choice: -choice[1])
    accept = [media_type.partition(";")[0] for media_type, quality in by_preference if quality]
    try:
        media_type, body = serialize_sparql(
            database(), texts[0], accept, timeout=current_app.config["QUERY_TIMEOUT"]
        )
    except QueryTimeout as error:
        abort(503, str(error))
    return Response(body, content_type=media_type, headers={"Vary": "Accept"})
