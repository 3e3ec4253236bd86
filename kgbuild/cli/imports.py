"""`kgbuild import`."""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, examples
from kgbuild.cli.output import print_message
from kgbuild.formats import one_line
from kgbuild.library import Graph


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Add names and results from another source.")
    epilog = examples(
        "kgbuild import pwc jul-28-datasets.json.gz jul-28-methods.json.gz",
        "kgbuild import pwc ~/pwc-archive",
    )
    group.command(epilog=epilog)(pwc)
    app.add_typer(group, name="import")


def pwc(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Dump files (.json, .json.gz), or their folder."),
    ],
    db: DbOption = DEFAULT_DB,
) -> None:
    """Read Papers with Code's datasets, methods and evaluation-tables dump files.

    Their names extend linking, for the stored papers too, and their rows join the leaderboards.
    The files are at https://huggingface.co/datasets/pwc-archive/files.
    """
    report = Graph(db).import_pwc(paths)
    for path, cause in report.failed:
        print_message(one_line(f"Failed: {path}: {cause}"))
    if report.entries or report.scores:
        print_message(
            f"Imported {report.entries:,} catalog entries and {report.scores:,} scores."
            + (f" Papers linked again: {report.relinked:,}." if report.relinked else "")
        )
    elif not report.failed:
        print_message("Nothing new: all of it was imported before.")
    if report.failed:
        raise typer.Exit(1)
