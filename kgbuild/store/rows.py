"""Rows of the derived tables. The fields are the columns; see sql/ for what they mean."""

from typing import Literal

from msgspec import Struct

from kgbuild.result import Role, Split

IMPORTED = ""  # stands for the paper of imported scores, where a key cannot be NULL


class PaperRow(Struct, kw_only=True):
    paper_id: str
    title: str | None
    authors: str | None
    year: int | None
    arxiv_id: str | None
    doi: str | None
    version: int | None
    source_path: str
    sha256: str
    link_version: str
    code_url: str | None = None


class ReferenceRow(Struct, gc=False):
    paper_id: str
    key: str
    text: str
    title: str | None
    authors: str | None
    year: int | None
    arxiv_id: str | None
    doi: str | None
    title_key: str | None
    cited_paper_id: str | None = None


class EntityUse(Struct, gc=False):
    entity_id: str
    paper_id: str
    name: str
    pwc_id: str | None
    wordings: str
    mentions: int
    salient: bool


class MentionRow(Struct, gc=False):
    paper_id: str
    section: int
    start: int
    end: int
    text: str
    type: str
    entity_id: str


class RelationRow(Struct):
    paper_id: str
    task_id: str
    dataset_id: str
    metric_id: str
    method_id: str
    confidence: float


class ResultRow(Struct, gc=False):
    result_id: str
    paper_id: str | None
    task: str | None
    dataset: str | None
    subset: str | None
    stated_split: Split | None
    metric: str | None
    method: str | None
    setting: str | None
    params: float | None
    value: float
    spread: float | None
    printed: str
    task_text: str | None
    dataset_text: str | None
    metric_text: str | None
    method_text: str | None
    role: Role
    ablation: bool
    headline: bool
    read_confidence: float
    read_doubtful: bool
    linked: bool
    task_id: str | None
    dataset_id: str | None
    metric_id: str | None
    method_id: str | None
    table_id: str | None
    row: int | None
    col: int | None
    part: int
    page: int | None
    box: str | None
    section: int | None
    sentence: str | None
    bold: bool | None
    cited_key: str | None
    higher_is_better: bool | None
    corrected: bool
    confirmed: bool
    task_source: str | None
    dataset_source: str | None
    subset_source: str | None
    split_source: str | None
    metric_source: str | None
    method_source: str | None
    family: str | None
    split: Split | None
    scaled: float
    confidence: float
    doubtful: bool


class ResultRows(Struct):
    results: list[ResultRow]
    conditions: list[tuple[object, ...]]  # the columns in order
    links: list[tuple[object, ...]]


class PaperRows(Struct, kw_only=True):
    """What one copy of a paper gives, with nothing in it yet that takes another paper to know."""

    paper_id: str
    link_version: str
    abstract: str
    sections: list[tuple[object, ...]]  # these three are plain, for speed: the columns in order
    tables: list[tuple[object, ...]]
    cells: list[tuple[object, ...]]
    results: ResultRows
    uses: list[EntityUse]
    references: list[ReferenceRow]
    mentions: list[MentionRow]
    relations: list[RelationRow]


class Member(Struct, gc=False):
    """A result with all that resolving its family needs. That sets the last seven fields."""

    result_id: str
    paper_id: str | None
    task: str | None
    dataset: str
    subset: str | None
    stated_split: Split | None
    metric: str | None
    method: str | None
    setting: str | None
    params: float | None
    value: float
    printed: str
    metric_text: str | None
    role: Role
    ablation: bool
    headline: bool
    read_confidence: float
    read_doubtful: bool
    linked: bool
    task_id: str | None
    dataset_id: str
    metric_id: str | None
    method_id: str | None
    table_id: str | None
    higher_is_better: bool | None
    corrected: bool
    task_source: str | None
    dataset_source: str | None
    # Of the paper that prints it:
    title: str | None
    authors: str | None
    year: int | None
    # Of the paper that it cites; the stored paper's own, if there is one:
    cited_paper_id: str | None
    cited_title: str | None
    cited_authors: str | None
    cited_year: int | None
    cited_arxiv_id: str | None

    split: Split | None
    board_id: str | None
    scaled: float
    origin_result_id: str | None
    entry_id: str | None
    confidence: float
    doubtful: bool


class BoardRow(Struct, kw_only=True):
    board_id: str
    family: str
    task: str | None
    dataset: str
    subset: str | None
    split: Split
    metric: str | None
    task_id: str | None
    dataset_id: str
    metric_id: str | None
    higher_is_better: bool | None
    linked: bool
    entries: int
    papers: int
    results: int
    doubtful: int


class EntryRow(Struct, gc=False):
    board_id: str
    rank: int  # 0 on a board whose direction is unknown
    result_id: str
    paper_id: str | None
    title: str | None
    year: int | None
    sources: int
    conflict: bool


class ConflictRow(Struct):
    board_id: str
    result_id: str
    other_result_id: str
    kind: Literal["original", "quote"]


class Board(Struct):
    row: BoardRow
    entries: list[EntryRow]
    conflicts: list[ConflictRow]
