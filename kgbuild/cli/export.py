"""`kgbuild export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, examples


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "kgbuild export ttl --output graph.ttl",
            "kgbuild export csv --output results.csv",
            "kgbuild export nt | gzip > graph.nt.gz",
        )
    )(export)


def export(
    format: Annotated[
        str, typer.Argument(metavar="FORMAT", help="ttl, nt, jsonld, graphml, csv or bio.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="The file. [default: standard output]"),
    ] = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Write the graph as RDF, GraphML, CSV or a BIO corpus."""
    from kgbuild.graph.export import export

    export(db, format.lower(), sys.stdout.buffer if output in (None, Path("-")) else output)
