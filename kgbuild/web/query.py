"""The query page, and the SPARQL 1.1 protocol's query operation.

A query here is always the text itself, never a file's name as on the command line.
"""

from flask import Blueprint, Response, abort, current_app, render_template, request

from kgbuild.graph.errors import QueryError, QueryTimeout
from kgbuild.graph.named import named_queries
from kgbuild.graph.sparql import run_sparql, serialize_sparql
from kgbuild.graph.sql import run_sql
from kgbuild.web.guard import QUERY_BLUEPRINT
from kgbuild.web.requests import database

MOST_ROWS = 500
FIRST_QUERY = "SELECT task, dataset, metric, method, value, result_id\nFROM results\nWHERE headline"

blueprint = Blueprint(QUERY_BLUEPRINT, __name__)


@blueprint.route("/query", methods=["GET", "POST"])
def page() -> str:
    language = "sparql" if request.values.get("language") == "sparql" else "sql"
    text = request.values.get("q")
    rows = error = None
    if text is not None:
        run = run_sparql if language == "sparql" else run_sql
        try:
            timeout = current_app.config["QUERY_TIMEOUT"]
            rows = run(database(), text.replace("\r\n", "\n"), timeout=timeout, limit=MOST_ROWS)
        except QueryError as problem:
            error = str(problem)
    else:
        wanted = request.args.get("example"), language
        examples = (each.text for each in named_queries() if (each.name, each.language) == wanted)
        text = next(examples, FIRST_QUERY)
    return render_template(
        "query.html", language=language, text=text, rows=rows, error=error, examples=named_queries()
    )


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
