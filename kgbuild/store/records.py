"""What goes into the store and comes out of it."""

from typing import Literal

from msgspec import Struct

from kgbuild.document import Document
from kgbuild.extraction import Extraction
from kgbuild.result import Name, Result

Status = Literal["ok", "failed", "skipped"]


class Source(Struct, kw_only=True):
    """One input, with what decides whether it must be read again."""

    path: str  # absolute
    format: str | None = None  # latex, html, tei or pdf
    reader: str | None = None
    sha256: str | None = None  # of the content; the same on every machine
    stamp: str | None = None  # sizes and modification times
    read_version: str | None = None
    model_version: str | None = None
    # Set by the store:
    status: Status = "ok"
    error: str | None = None
    paper_id: str | None = None


class Linked(Struct):
    """What the results and link stages make of one paper."""

    version: str  # of those stages, their rankers and the catalog
    results: list[Result]
    names: list[Name]  # one for each of `Extraction.entities`


class ReadPaper(Struct):
    document: Document
    extraction: Extraction
    linked: Linked | None = None  # left to the next refresh if None
