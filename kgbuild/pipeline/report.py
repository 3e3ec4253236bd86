"""What an ingest tells its caller, along the way and at the end."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Problem(NamedTuple):
    source_path: str
    cause: str


class Progress(NamedTuple):
    stage: Literal["reading", "ranking"]
    done: int
    total: int
    failure: Problem | None = None
    notice: Problem | None = None


@dataclass
class Report:
    """Each source counts once: as read, updated, unchanged, skipped or failed."""

    read: int = 0
    updated: int = 0  # redone from the stored text, for a new model or a file that has moved
    unchanged: int = 0
    skipped: list[Problem] = field(default_factory=list)  # not papers, or removed by the user
    failed: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)  # read, but not in full or not as asked
