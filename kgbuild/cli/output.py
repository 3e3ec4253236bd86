"""Data goes to standard output and messages to standard error, both as plain text."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from kgbuild.formats import Format, Row, as_text, format_rows, is_number, one_line

_GAP = "  "
_NARROWEST_COLUMN = 10


def print_rows(columns: Sequence[str], rows: Iterable[Row], format: Format) -> None:
    """Print rows. Every format but `table` streams them."""
    if format != Format.table:
        sys.stdout.writelines(format_rows(columns, rows, format))
        return
    sys.stdout.writelines(
        line.rstrip() + "\n" for line in table_lines(columns, rows, output_width())
    )


def print_paragraph(text: str, label: str = "") -> None:
    """Print data that wraps, indented under a label if there is one."""
    lines = _wrap(one_line(text), max(output_width() - len(label), _NARROWEST_COLUMN))
    print(label + ("\n" + " " * len(label)).join(lines))


def output_width() -> int:
    """In a pipe a row stays on one line, for grep, unless COLUMNS asks for a width."""
    bounded = sys.stdout.isatty() or "COLUMNS" in os.environ
    return shutil.get_terminal_size().columns if bounded else sys.maxsize


def print_text(text: str = "") -> None:
    """Print data that is not rows, such as a heading."""
    print(as_text(text))


def print_message(text: str = "") -> None:
    """Print progress, a hint or a warning."""
    sys.stdout.flush()
    print(as_text(text), file=sys.stderr)


def table_lines(columns: Sequence[str], rows: Iterable[Row], width: int) -> Iterator[str]:
    """A table within `width`: text wraps, and where even that cannot fit, a row is a record.

    rich's Table takes seconds on a few thousand rows, and cuts numbers short when it is squeezed.
    """
    values = list(rows)
    header = [one_line(column) for column in columns]
    body = [[one_line(value) for value in row] for row in values]
    numeric = [
        all(row[i] is None or is_number(row[i]) for row in values) for i in range(len(header))
    ]
    texts = list(zip(header, *body, strict=True))
    widths = _fit(texts, width - len(_GAP) * (len(header) - 1))
    if widths is None:
        yield from _records(header, body, width)
        return
    for row in [header, ["─" * size for size in widths], *body]:
        for line in zip_longest(*map(_wrap, row, widths), fillvalue=""):
            yield _GAP.join(map(_pad, line, widths, numeric))


def _fit(texts: Sequence[Sequence[str]], room: int) -> list[int] | None:
    """The width of each column, or None if they fit only by breaking words, numbers or IDs."""
    widths = [max(map(cell_len, column)) for column in texts]
    if sum(widths) <= room:
        return widths
    least = [
        min(size, max([_NARROWEST_COLUMN, *map(cell_len, " ".join(column).split())]))
        for size, column in zip(widths, texts, strict=True)
    ]
    if sum(least) > room:
        return None
    widths = [min(size, room) for size in widths]
    while sum(widths) > room:
        shrinkable = (i for i, size in enumerate(widths) if size > least[i])
        widths[max(shrinkable, key=widths.__getitem__)] -= 1
    return widths


def _records(header: Sequence[str], body: Sequence[Sequence[str]], width: int) -> Iterator[str]:
    indent = max(map(cell_len, header))
    room = max(width - indent - len(_GAP), _NARROWEST_COLUMN)
    for number, row in enumerate(body):
        if number:
            yield ""
        for name, text in zip(header, row, strict=True):
            for label, line in zip_longest([name], _wrap(text, room), fillvalue=""):
                yield _pad(label, indent, right=False) + _GAP + line


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return [piece for line in lines for piece in chop_cells(line, width)]


def _pad(text: str, width: int, right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding
