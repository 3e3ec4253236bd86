"""What a query returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from kgbuild.formats import distinct_names


@dataclass(frozen=True)
class Rows:
    """Rows of plain values: text, numbers, booleans and None."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool = False  # the query had more rows than the caller's limit

    @classmethod
    def take(cls, columns: list[str], rows: Iterable[tuple[Any, ...]], limit: int | None) -> "Rows":
        rest = iter(rows)
        return cls(columns, list(islice(rest, limit)), truncated=next(rest, None) is not None)

    def dicts(self) -> list[dict[str, Any]]:
        keys = distinct_names(self.columns)
        return [dict(zip(keys, row, strict=True)) for row in self.rows]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)
