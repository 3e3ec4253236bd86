"""The learned half of linking: four small forests in a row, and the priors that feed them."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec
from safetensors import SafetensorError

from kgbuild.errors import KgbuildError
from kgbuild.forest import Forest
from kgbuild.link.benchmark_features import benchmark_rows, fitting_columns
from kgbuild.link.benchmarks import Benchmark
from kgbuild.link.cell_features import Candidate, candidates, listing_rows
from kgbuild.link.column_features import Option, column_options
from kgbuild.link.paper import Column, Paper
from kgbuild.link.priors import Priors

PACKAGED = Path(__file__).parent.parent / "data" / "model"
STAGES = ("benchmark", "column", "main", "listed")
LINK_CHANCE = 0.2  # a column whose best board is less likely than this stays unlinked

_PRIORS_FILE = "link-priors.json.gz"


@dataclass(frozen=True)
class Ranking:
    benchmarks: dict[Column, Benchmark]  # the likeliest that the column's dataset allows
    boards: dict[Column, Option]  # of the linked columns
    cells: list[Candidate]


@dataclass(frozen=True)
class Rankers:
    priors: Priors
    forests: dict[str, Forest]

    def rank(self, paper: Paper) -> Ranking:
        fits = fitting_columns(paper, self.priors)
        rows = benchmark_rows(paper, fits, self.priors)
        chances = self._chances("benchmark", rows)
        benchmarks = {
            fit.column: benchmark
            for _, benchmark in sorted(zip(chances, fits, strict=True), key=lambda pair: pair[0])
            for fit in fits[benchmark]
            if fit.column.first.dataset_text
        }
        options = column_options(paper, fits, rows, chances, self.priors)
        chances = self._chances("column", [option.row for option in options])
        boards = choose_boards(options, chances)
        cells = candidates(paper, boards)
        chances = self._chances("main", [cell.row for cell in cells])
        for cell, chance in zip(cells, chances, strict=True):
            cell.main = chance
        listing = listing_rows(cells)
        chances = self._chances("listed", list(listing.values()))
        for cell, chance in zip(listing, chances, strict=True):
            cell.listed = chance
        return Ranking(benchmarks, boards, cells)

    def _chances(self, stage: str, rows: list[dict[str, float]]) -> list[float]:
        return self.forests[stage].probabilities(rows).tolist() if rows else []

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.priors.save(folder / _PRIORS_FILE)
        for stage, forest in self.forests.items():
            forest.save(_forest_file(folder, stage))


def choose_boards(options: list[Option], chances: list[float]) -> dict[Column, Option]:
    for option, chance in zip(options, chances, strict=True):
        option.chance = chance
    likely = [option for option in options if option.chance >= LINK_CHANCE]
    return {option.column: option for option in sorted(likely, key=lambda option: option.chance)}


@lru_cache(maxsize=2)
def load_rankers(model: Path | None = None) -> Rankers:
    """The rankers in a model folder; the packaged ones if it has none of its own."""
    folder = model if model and any(model.glob("link-*")) else PACKAGED
    try:
        forests = {stage: Forest.load(_forest_file(folder, stage)) for stage in STAGES}
        return Rankers(Priors.load(folder / _PRIORS_FILE), forests)
    except (OSError, EOFError, zlib.error, SafetensorError, msgspec.DecodeError) as error:
        raise KgbuildError(f"the link rankers in {folder} are damaged: {error}") from error


def _forest_file(folder: Path, stage: str) -> Path:
    return folder / f"link-{stage}.safetensors"
