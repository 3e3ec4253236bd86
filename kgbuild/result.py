"""A result as the paper prints it (`Reading`), and as the catalog names it (`Result`)."""

from typing import Literal

from msgspec import Struct

from kgbuild.document import Box
from kgbuild.extraction import EntityType

Role = Literal["own", "quoted", "reproduced", "imported"]
Split = Literal["test", "dev", "train"]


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
    setting: str | None = None
    params: float | None = None  # the model's size, in parameters
    higher_is_better: bool | None = None  # what the paper shows, by arrows or by bold cells

    inferred: tuple[EntityType, ...] = ()  # names taken from the prose, not the table or caption
    off_benchmark: bool = False  # too far from the paper's scores on its dataset to be one of them

    role: Role = "quoted"
    own_chance: float = 0.0  # that its row is the paper's method, before the wording settles `role`
    ablation: bool = False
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


class Result(Struct, kw_only=True):
    reading: Reading
    task: Name | None = None
    dataset: Name | None = None
    metric: Name | None = None
    method: Name | None = None
    subset: str | None = None  # the reading's, unless the dataset's name already holds it
    split: Split | None = None  # the reading's, or else the one that its leaderboard names
    higher_is_better: bool | None = None
    linked: bool = False  # task, dataset and metric are named as on a PwC leaderboard
    headline: bool = False
    confidence: float = 0.0
