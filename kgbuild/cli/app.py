"""The `kgbuild` command."""

import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from kgbuild import __version__
from kgbuild.cli import (
    correct,
    export,
    imports,
    ingest,
    leaderboard,
    model,
    query,
    serve,
    show,
    status,
)
from kgbuild.cli.options import examples
from kgbuild.cli.output import print_message
from kgbuild.errors import KgbuildError
from kgbuild.formats import one_line

# Plain help keeps square brackets as they are, and appears sooner than rich's.
app = typer.Typer(
    name="kgbuild",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples(
        "kgbuild ingest ~/papers",
        'kgbuild leaderboard "conll 2003"',
        'kgbuild query sql "select dataset, metric, value from results where headline"',
        "kgbuild query sparql best-per-dataset",
        "kgbuild export ttl --output graph.ttl",
    ),
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"kgbuild {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Turn a folder of machine-learning papers into a knowledge graph of results."""


# The commands, in the order of the help.
ingest.register(app)
leaderboard.register(app)
show.register(app)
serve.register(app)
status.register(app)
query.register(app)
export.register(app)
correct.register(app)
imports.register(app)
model.register(app)


def main(arguments: list[str] | None = None) -> None:
    """Run one command and exit: 0 done, 1 some input failed, 2 wrong call, 130 interrupted."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The locale's encoding may lack a paper's characters, as in a pipe on Windows.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        try:
            app(arguments, prog_name="kgbuild")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except KgbuildError as error:
        _fail(str(error))
    except OSError as error:
        _discard_output()
        cause = error.strerror or str(error)
        _fail(f"{error.filename}: {cause}" if error.filename else cause)


def _discard_output() -> None:
    """Python flushes standard output once more at exit, which would fail again, aloud."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _fail(message: str) -> NoReturn:
    print_message(f"Error: {one_line(message)}")
    sys.exit(2)
