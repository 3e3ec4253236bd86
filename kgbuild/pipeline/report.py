"""What an ingest tells its caller, along the way and at the end."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Problem(NamedTuple):
    source_path: str
    cause: str


class Progress(NamedTuple):
    stage: Literal["reading", "asking", "ranking"]
    done: int
    total: int
    failure: Problem | None = None
    notice: Problem | None = None
    message: str | None = None  # about the run as a whole


@dataclass
class Asked:
    """The tables that were meant for a language model. Each counts once."""

    answered: int = 0
    stored: int = 0  # answered in an earlier run
    unusable: int = 0  # the answer failed a check
    unanswered: int = 0
    prompt_tokens: int = 0  # in this run, as the server counts them
    answer_tokens: int = 0


@dataclass
class Report:
    """Each source counts once: as read, updated, unchanged, skipped or failed."""

    read: int = 0
    updated: int = 0  # redone from the stored text, for a new model or a file that has moved
    unchanged: int = 0
    skipped: list[Problem] = field(default_factory=list)  # not papers, or removed by the user
    failed: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)  # read, but not in full or not as asked
    asked: Asked | None = None
