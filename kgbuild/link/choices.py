"""What the rankers judge: a paper's benchmarks, its columns' boards, and its cells."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from kgbuild.forest import Row
from kgbuild.lexicon import Signs
from kgbuild.link.benchmarks import Benchmark
from kgbuild.link.columns import Column
from kgbuild.link.paper import Place
from kgbuild.result import Reading


@dataclass(eq=False, kw_only=True)
class Choice:
    """A lexicon weighs its signs into `row["lexical"]`; a forest then turns the row to a chance."""

    row: Row
    signs: Signs = field(default_factory=list)
    chance: float = 0.0


class Fit(NamedTuple):
    """A column whose wording allows a benchmark."""

    column: Column
    anchor: str
    place: Place
    alias: float
    doubts: set[str]


@dataclass(eq=False)
class Use(Choice):
    """That the paper is on a benchmark."""

    benchmark: Benchmark
    fits: list[Fit]


@dataclass(eq=False)
class Option(Choice):
    """That a column is on a board, if it is on any."""

    column: Column
    benchmark: Benchmark
    metric: str
    doubts: set[str]
    support: float = 0.0  # that its dataset and metric are right, whatever the task

    @property
    def wording(self) -> object:
        column = self.column
        if not column.dataset or column.twins or column.blocks:
            return column
        return column.dataset_cues[0], column.metric_cues[0], column.first.subset

    @property
    def board(self) -> tuple[str, str, str]:
        return self.benchmark.task, self.benchmark.dataset, self.metric


@dataclass(eq=False)
class Candidate(Choice):
    """That a cell is the paper's main result on its board, if the board has one."""

    place: int  # in the paper's readings
    reading: Reading
    column: Column
    option: Option | None
    board: Hashable


@dataclass(eq=False)
class Listing(Choice):
    """That PwC lists this very tuple for the paper."""

    cell: Candidate
    option: Option


def add_lags(groups: list[list[Row]], names: tuple[str, ...]) -> None:
    """Give each row how far it is behind the best of its group, in each of these features."""
    for rows in groups:
        for name in names:
            best, lag = max(row[name] for row in rows), f"{name}_behind"
            for row in rows:
                row[lag] = best - row[name]
