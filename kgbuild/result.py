"""A result as the paper prints it (`Reading`), and in the usual names (`Result`)."""

from typing import Literal, NamedTuple

from msgspec import Struct

from kgbuild.document import Box
from kgbuild.extraction import EntityType

Role = Literal["own", "quoted", "reproduced", "imported"]
Split = Literal["test", "dev", "train"]

# The least confidence for a ranking. docs/results.md says how it was chosen.
RANKED = 0.8


CONDITIONS = (
    *("shots", "prompting", "look-back", "evaluation protocol"),
    *("backbone", "training data", "resolution"),
)


class Condition(NamedTuple):
    name: str  # one of CONDITIONS, or else what the table calls it
    value: str


class Reading(Struct, kw_only=True):
    """One printed score in the paper's own words. A field is None where the paper does not say."""

    value: float
    printed: str  # the cell's text; for a score in a sentence, the number's
    spread: float | None = None

    task_text: str | None = None
    dataset_text: str | None = None
    metric_text: str | None = None
    method_text: str | None = None
    method: str | None = None  # "Ours" replaced by its name, "+ CRF" joined to the row it extends
    subset: str | None = None
    split: Split | None = None
    setting: str | None = None  # a readable summary of the conditions
    conditions: tuple[Condition, ...] = ()
    params: float | None = None  # the model's size, in parameters
    higher_is_better: bool | None = None  # by its arrows, or else by the table model

    inferred: tuple[EntityType, ...] = ()  # names taken from the prose, not the table or caption
    sources: dict[str, str] = {}  # for each field, where it was found
    confidence: float = 0.0  # that its method, dataset, subset and metric are all right

    role: Role = "quoted"
    own_chance: float = 0.0  # that it is the paper's own
    ablation: bool = False
    ablation_chance: float = 0.0
    cited: str | None = None  # key of the reference that the row cites

    # Evidence: a cell, or a sentence.
    table_id: str | None = None
    row: int | None = None
    col: int | None = None
    section: int | None = None
    sentence: str | None = None
    part: int = 0  # which score of that cell ("45.2/49.7") or sentence
    box: Box | None = None
    bold: bool | None = None
    # The wording around the cell, outermost first, for the linker to weigh.
    column_headers: tuple[str, ...] = ()
    row_headers: tuple[str, ...] = ()


class Name(Struct, frozen=True):
    """An entity as the graph knows it. Wordings of the same thing share `key` in every paper."""

    type: EntityType
    key: str  # lower-case letters, digits and hyphens; unique within a type
    name: str
    pwc_id: str | None = None


class Link(Struct, frozen=True, array_like=True):
    """A leaderboard of Papers with Code, in its own words, that a result belongs on."""

    task: str
    dataset: str
    metric: str
    confidence: float


class Result(Struct, kw_only=True):
    reading: Reading
    task: Name | None = None
    dataset: Name | None = None
    metric: Name | None = None
    method: Name | None = None
    subset: str | None = None
    split: Split | None = None
    higher_is_better: bool | None = None
    links: tuple[Link, ...] = ()
    headline: bool = False
    confidence: float = 0.0
    doubtful: bool = False
