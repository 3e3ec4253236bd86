"""The options and the help layout that the commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kgbuild.formats import Format

DEFAULT_DB = Path("kgbuild.db")

DbOption = Annotated[
    Path, typer.Option("--db", envvar="KGBUILD_DB", metavar="PATH", help="The graph's database.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
]


def examples(*commands: str) -> str:
    """An epilog for a command's help, with one example a line."""
    return "\n  ".join(["\b\nExamples:", *commands])
