"""`kgbuild query`: SQL, SPARQL, the named queries and the schema."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, FormatOption, examples
from kgbuild.cli.output import print_message, print_rows
from kgbuild.formats import Format

if TYPE_CHECKING:
    from kgbuild.graph.named import Language
    from kgbuild.graph.rows import Rows

QueryArgument = Annotated[
    str,
    typer.Argument(
        metavar="QUERY", help="The text, a file, - for standard input, or a named query."
    ),
]
ParamOption = Annotated[
    list[str] | None,
    typer.Option("--param", "-p", metavar="NAME=VALUE", help="Set a parameter. Repeatable."),
]
TimeoutOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Stop the query after this long.")
]


def register(app: typer.Typer) -> None:
    query = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    query.command(
        epilog=examples(
            'kgbuild query sql "select dataset, metric, value from results where headline"',
            "kgbuild query sql progress --param dataset=imagenet",
            "kgbuild query sql my-query.sql --format csv",
        )
    )(sql)
    query.command(
        epilog=examples(
            "kgbuild query sparql best-per-dataset",
            "kgbuild query sparql results-under --param 'branch=natural language processing'",
            "kgbuild query sparql 'SELECT ?title { ?paper a kg:Paper ; dcterms:title ?title }'",
        )
    )(sparql)
    query.command("list")(list_queries)
    query.command()(schema)
    app.add_typer(query, name="query", help="Ask the graph in SQL or SPARQL. Queries only read.")


def sql(
    query: QueryArgument,
    param: ParamOption = None,
    timeout: TimeoutOption = None,
    db: DbOption = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Run a SELECT on the SQL views. A parameter is written :name."""
    from kgbuild.graph.sql import run_sql

    _answer(run_sql, "sql", query, param or [], timeout, db, format)


def sparql(
    query: QueryArgument,
    param: ParamOption = None,
    timeout: TimeoutOption = None,
    db: DbOption = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Run a SPARQL 1.1 query. Prefixes are predeclared, and a parameter is written $name."""
    from kgbuild.graph.child import LONGEST_TIMEOUT
    from kgbuild.graph.sparql import run_sparql

    # A time limit puts the engine in a child process, where Ctrl-C can stop it.
    timeout = LONGEST_TIMEOUT if timeout is None else timeout
    _answer(run_sparql, "sparql", query, param or [], timeout, db, format)


def list_queries(db: DbOption = DEFAULT_DB, format: FormatOption = Format.table) -> None:
    """List the named queries, with their parameters and defaults."""
    from kgbuild.graph.named import named_queries

    rows = [
        (query.name, query.language, " ".join(map(str, query.parameters)), query.summary)
        for query in named_queries()
    ]
    print_rows(["name", "language", "parameters", "summary"], rows, format)


def schema(db: DbOption = DEFAULT_DB, format: FormatOption = Format.table) -> None:
    """List the SQL views, and the classes, properties and prefixes for SPARQL."""
    from kgbuild.graph.schema import schema

    rows = schema(db)
    print_rows(rows.columns, rows.rows, format)


def _answer(
    run: Callable[..., "Rows"],
    language: "Language",
    source: str,
    assignments: list[str],
    timeout: float | None,
    db: Path,
    format: Format,
) -> None:
    from kgbuild.graph.errors import QueryError
    from kgbuild.graph.named import query_text, read_query
    from kgbuild.graph.parameters import parse_assignment

    try:
        text = read_query(sys.stdin.buffer) if source == "-" else query_text(language, source)
        rows = run(db, text, dict(map(parse_assignment, assignments)), timeout)
    except QueryError as error:  # unlike other errors, it has lines that show the place
        print_message(f"Error: {error}")
        raise typer.Exit(2) from None
    print_rows(rows.columns, rows.rows, format)
    if not rows and format == Format.table:
        print_message("No rows.")
