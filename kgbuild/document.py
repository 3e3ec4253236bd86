"""A paper as every reader returns it. No later stage knows the file format.

All text is plain Unicode with single spaces: no markup, ligatures or line-end hyphens.
These types are stored in the database, so a new field needs a default.
"""

import re
from typing import Literal

from msgspec import Struct

_WEB_ADDRESS = re.compile(
    r"https?://(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?::\d{1,5})?(?:[/?#][\w./~%+=&?#:@,()!-]{0,400})?",
    re.ASCII | re.IGNORECASE,
)


def web_address(url: str | None) -> str | None:
    """The address, if it is a plain http or https one and so fit to be a link."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


class Box(Struct, frozen=True, array_like=True):
    """A rectangle in points from the top left of the page as displayed. Pages count from 1."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Cell(Struct, frozen=True, omit_defaults=True):
    """One cell, at the top left position that it covers. Rows and columns count from 0."""

    text: str
    row: int
    col: int
    row_span: int = 1
    col_span: int = 1
    bold: bool | None = False  # None where the format does not say
    marks: str = ""  # footnote marks such as † or *, kept out of `text`
    citations: tuple[str, ...] = ()  # keys of references; `text` shows them as printed
    box: Box | None = None


class Table(Struct, omit_defaults=True):
    table_id: str  # unique in the paper: "t1", "t2", ... in reading order
    cells: list[Cell]  # empty positions may be left out
    number: str = ""  # what the text calls it: "2" for "Table 2"
    caption: str = ""  # without "Table 2:"; a sub-table's own caption follows the shared one
    notes: str = ""  # footnotes under the table
    rules: tuple[int, ...] = ()  # the rows that have a full-width rule above them
    section: int | None = None  # index of the section that it stands in

    def grid(self) -> list[list[Cell | None]]:
        """Rows of equal length, with a spanning cell in each position that it covers."""
        height = max((cell.row + cell.row_span for cell in self.cells), default=0)
        width = max((cell.col + cell.col_span for cell in self.cells), default=0)
        rows: list[list[Cell | None]] = [[None] * width for _ in range(height)]
        # Empty cells go first, so that they never hide a span that reaches over them.
        for cell in sorted(self.cells, key=lambda cell: bool(cell.text)):
            for row in rows[cell.row : cell.row + cell.row_span]:
                row[cell.col : cell.col + cell.col_span] = [cell] * cell.col_span
        return rows


class Placement(Struct, frozen=True, array_like=True):
    """Where the characters from `start` to `end` of a section's text stand in a PDF."""

    start: int
    end: int
    box: Box


class Section(Struct, omit_defaults=True):
    """The prose under one heading, with a newline between paragraphs.

    Citations read as printed ("[3]", "Lample et al. (2016)") and references to tables as "Table 2".
    """

    heading: str  # without its number
    text: str
    level: int = 1  # 2 for a subsection
    kind: Literal["abstract", "body", "appendix"] = "body"
    placements: list[Placement] = []


class Reference(Struct, omit_defaults=True):
    key: str
    text: str = ""
    title: str | None = None
    authors: list[str] = []
    year: int | None = None
    arxiv_id: str | None = None
    doi: str | None = None


class Document(Struct, omit_defaults=True):
    title: str | None = None
    authors: list[str] = []
    year: int | None = None
    arxiv_id: str | None = None  # without its version
    version: int | None = None  # the arXiv version
    doi: str | None = None
    sections: list[Section] = []  # the abstract first, where there is one
    tables: list[Table] = []
    references: list[Reference] = []
    notices: list[str] = []  # what the reader had to leave out, for the user to see
    year_inferred: bool = False  # the paper states no year, and `year` comes from what it cites
    venue: str | None = None  # the conference or journal, as its first page prints it
    in_journal: bool = False  # `venue` is a journal
    code_url: str | None = None  # its own code or project page
