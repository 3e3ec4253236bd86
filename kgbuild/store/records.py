"""What goes into the store and out of it. These are stored, so a new field needs a default."""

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
    llm_models: dict[str, str] = {}  # by `table_id`, the language model whose legend was used


class ReadPaper(Struct):
    document: Document
    extraction: Extraction
    linked: Linked | None = None  # made when the paper is saved, if None


class Profile(Struct, frozen=True):
    """What tells whether two copies are one paper, and which of them is the better."""

    sha256: str
    format: str | None
    title: str | None
    title_key: str | None
    authors: tuple[str, ...]
    year: int | None
    arxiv_id: str | None
    version: int | None
    doi: str | None
    phrases: frozenset[int]  # hashes of the pairs of words that the text opens with
    numbers: frozenset[int]  # hashes of the first scores in its tables
    has_tables: bool
    length: int  # of the text
    year_inferred: bool = False
    venue: str | None = None
    in_journal: bool = False
    code_url: str | None = None


class Copy(Struct, frozen=True):
    """A paper as read from one source."""

    source_path: str
    paper_id: str | None  # None until it is known which paper this is
    profile: Profile


class Packed(Struct):
    """A `ReadPaper` as it is stored."""

    document: bytes
    extraction: bytes
    linked: bytes


def entity_id(name: Name) -> str:
    return f"{name.type}:{name.key}"
