"""What the models find in one paper. Later stages use it without importing torch.

These types are stored in the database, so a new field needs a default.
"""

from typing import Literal

from msgspec import Struct

from kgbuild.legend import Legend

EntityType = Literal["task", "dataset", "metric", "method"]
ENTITY_TYPES: tuple[EntityType, ...] = ("task", "dataset", "metric", "method")


class Mention(Struct, frozen=True, array_like=True):
    section: int  # index into `Document.sections`
    start: int  # characters in that section's text
    end: int
    entity: int  # index into `Extraction.entities`


class Entity(Struct, frozen=True, array_like=True):
    """The mentions of one thing within one paper."""

    type: EntityType
    names: tuple[str, ...]  # its wordings, the commonest first
    salience: float  # the probability that the paper's own results are about it
    salient: bool


class Relation(Struct, frozen=True, array_like=True):
    """Four entities, as indexes into `Extraction.entities`, that belong to one result."""

    task: int
    dataset: int
    metric: int
    method: int
    confidence: float

    @property
    def entities(self) -> tuple[int, int, int, int]:
        return self.task, self.dataset, self.metric, self.method


class Extraction(Struct):
    mentions: list[Mention] = []
    entities: list[Entity] = []
    relations: list[Relation] = []
    legends: list[Legend] | None = None  # None until the table model has read the paper
