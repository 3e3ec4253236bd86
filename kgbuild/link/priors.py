"""What the training papers' labels say goes with what: aliases, and how common each board is."""

import gzip
from collections.abc import Iterable, Set
from pathlib import Path
from typing import Self

import msgspec

from kgbuild.lexicon import FEWEST_PAPERS

Observation = tuple[str, str]  # a cue, and a target that one paper with this cue was labelled with
TOTAL = ""  # the target that every paper with the cue counts for

LEAST_ALIAS = 0.02  # of the training papers with a wording, the share that makes it an alias


class Priors:
    def __init__(self, counts: dict[str, dict[str, int]] | None = None) -> None:
        self._counts = counts or {}

    @classmethod
    def from_observations(cls, counted: Iterable[tuple[Observation, int]]) -> Self:
        counts: dict[str, dict[str, int]] = {}
        for (cue, target), papers in counted:
            if papers >= FEWEST_PAPERS:
                counts.setdefault(cue, {})[target] = papers
        return cls(counts)

    def targets(self, cue: str) -> dict[str, int]:
        return self._counts.get(cue, {})

    def count(self, cue: str, target: str = TOTAL) -> int:
        return self._counts.get(cue, {}).get(target, 0)

    def share(self, cue: str, target: str) -> float:
        """Of the papers with this cue, the share with this target; less when they are few."""
        targets = self._counts.get(cue)
        return targets.get(target, 0) / (targets[TOTAL] + 1) if targets else 0.0

    def votes(self, cues: Iterable[str], among: Set[str]) -> dict[str, list[float]]:
        """The shares that the cues give to each of these targets, leaving out zeros."""
        votes: dict[str, list[float]] = {target: [] for target in among}
        for cue in cues:
            if targets := self._counts.get(cue):
                total = targets[TOTAL] + 1
                for target in votes.keys() & targets.keys():
                    votes[target].append(targets[target] / total)
        return votes

    def save(self, path: Path) -> None:
        encoded = msgspec.json.encode(self._counts, order="sorted")
        path.write_bytes(gzip.compress(encoded, mtime=0))

    @classmethod
    def load(cls, path: Path) -> Self:
        encoded = gzip.decompress(path.read_bytes())
        return cls(msgspec.json.decode(encoded, type=dict[str, dict[str, int]]))
