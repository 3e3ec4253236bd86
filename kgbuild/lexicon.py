"""A weight for each of many rare signs, such as a word in a heading: what trees cannot hold."""

import gzip
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Self

import msgspec

Signs = list[str]

FEWEST_PAPERS = 2  # that have a word, so that nothing is learned from a single paper


@dataclass(frozen=True)
class Lexicon:
    """A logistic regression. The weights are in hundredths, so that sums are exact."""

    weights: dict[str, int]

    def log_odds(self, signs: Iterable[str]) -> float:
        return sum(map(self.weights.get, signs, repeat(0))) / 100

    def save(self, path: Path) -> None:
        encoded = msgspec.json.encode(self.weights, order="sorted")
        path.write_bytes(gzip.compress(encoded, mtime=0))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(msgspec.json.decode(gzip.decompress(path.read_bytes()), type=dict[str, int]))
