"""How an ingest is to run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from kgbuild.errors import KgbuildError
from kgbuild.llm.options import LlmOptions
from kgbuild.read.source import ReadOptions

Device = Literal["auto", "cpu", "cuda"]

DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True)
class Options:
    jobs: int | None
    device: Device
    model: Path | None
    read: ReadOptions
    cluster: str | None
    force: bool
    timeout: float  # seconds for reading one paper, or for one answer
    llm: LlmOptions | None = None
    drop_llm: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise KgbuildError("jobs must be at least 1")
        if not self.timeout > 0:
            raise KgbuildError("the timeout must be more than 0 seconds")
        if self.llm and self.drop_llm:
            raise KgbuildError("give --llm or --drop-llm, not both")
        if self.device not in get_args(Device):
            raise KgbuildError(f"unknown device {self.device!r}: choose auto, cpu or cuda")
