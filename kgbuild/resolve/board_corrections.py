"""What the user says of boards: that two are one, and which way a metric points."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Self

import msgspec
from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.resolve.results import family_of
from kgbuild.result import Name, Result, Split
from kgbuild.store.corrections import Correction, directions
from kgbuild.store.records import entity_id
from kgbuild.store.rows import Member
from kgbuild.store.writer import Store


class Side(Struct, frozen=True):
    """A board by its names, which outlast its ID."""

    name: str  # for people
    dataset: Name
    subset: str | None
    split: Split
    metric: Name | None
    higher_is_better: bool | None

    @classmethod
    def of_board(cls, store: Store, board_id: str) -> Self:
        row = store.connection.execute(
            "SELECT dataset_id, dataset, e.pwc_id, subset, split, metric_id, metric,"
            " higher_is_better FROM boards LEFT JOIN entity_rows e ON entity_id = dataset_id"
            " WHERE board_id = ?",
            [board_id],
        ).fetchone()
        if row is None:
            raise KgbuildError(f"There is no board {board_id!r}. `leaderboard --list` has the IDs.")
        dataset_id, dataset, pwc_id, subset, split, metric_id, metric, higher = row
        return cls(
            ", ".join(filter(None, [dataset, subset, split != "test" and split, metric])),
            Name("dataset", dataset_id.partition(":")[2], dataset, pwc_id),
            subset,
            split,
            Name("metric", metric_id.partition(":")[2], metric) if metric_id else None,
            None if higher is None else bool(higher),
        )


def sides(join: Correction) -> tuple[Side, Side]:
    return msgspec.convert(join.original, Side), msgspec.convert(join.changes, Side)


def board_key(of: Side | Result) -> tuple[str | None, Split]:
    """Its family and its split."""
    dataset, metric = (entity_id(name) if name else None for name in (of.dataset, of.metric))
    return family_of(dataset, of.subset, metric, of.higher_is_better is False), of.split or "test"


class Directions:
    def __init__(self, connection: Connection) -> None:
        self._said = directions(connection)

    def of(self, family: str, members: Sequence[Member]) -> bool | None:
        """Whether higher is better, by the user's last word on this board or its metric."""
        for correction in reversed(self._said):
            subject = correction.original
            if subject.get("family", subject.get("entity_id")) in (family, members[0].metric_id):
                return bool(correction.changes["higher_is_better"])
        return None
