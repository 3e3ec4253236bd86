"""What a table's rows and columns mean. Results are a legend applied to its cells.

These types are stored in the database, so a new field needs a default.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Literal, Self

from msgspec import Struct

Field = Literal[
    "method",
    "label",  # the method as its row or column prints it
    "task",
    "dataset",
    "subset",
    "metric",
    "split",  # test, dev or train
    "role",  # own
    "ablation",  # yes
    "better",  # high or low
    "condition",  # a score may have several
]
# Where a value was found, the nearest first. "model" is a judgement, not a span of the paper.
Source = Literal["heading", "table", "caption", "sentence", "nearby", "paper", "model"]
STATED: tuple[Source, ...] = ("heading", "table", "caption", "sentence")

Place = tuple[int, int, int]  # a cell's row and column, and which of its numbers


class Fact(Struct, frozen=True, array_like=True):
    field: Field
    value: str
    source: Source
    about: str = ""  # what the table calls a condition: "Backbone"


class Statement(Struct, frozen=True, array_like=True):
    """A fact that holds where these rows and columns cross."""

    fact: Fact
    rows: tuple[int, ...]
    cols: tuple[int, ...]
    part: int = 0


class Verdict(Struct, frozen=True, array_like=True):
    """That a number is a score, and the chances of what is said of it."""

    place: Place
    confidence: float  # that its method, dataset, subset and metric are all right
    own: float  # that it is the paper's own
    ablation: float


class Legend(Struct):
    table_id: str
    statements: list[Statement] = []
    scores: list[Verdict] = []
    unread: str = ""  # why the table could not be read

    @classmethod
    def of(
        cls, table_id: str, facts: Mapping[Place, Sequence[Fact]], scores: list[Verdict]
    ) -> Self:
        """With each fact said once for all the rows that have it in the same columns."""
        cols: defaultdict[tuple[Fact, int, int], list[int]] = defaultdict(list)
        for (row, col, part), said in facts.items():
            for fact in said:
                cols[fact, part, row].append(col)
        rows: defaultdict[tuple[Fact, tuple[int, ...], int], list[int]] = defaultdict(list)
        for (fact, part, row), some in cols.items():
            rows[fact, tuple(some), part].append(row)
        statements = [Statement(f, tuple(r), c, part) for (f, c, part), r in rows.items()]
        return cls(table_id, statements, scores)

    def facts(self) -> defaultdict[Place, list[Fact]]:
        found: defaultdict[Place, list[Fact]] = defaultdict(list)
        for statement in self.statements:
            for row, col in product(statement.rows, statement.cols):
                found[row, col, statement.part].append(statement.fact)
        return found
