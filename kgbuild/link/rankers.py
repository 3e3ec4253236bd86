"""The learned half of linking: four small forests in a row, and the priors that feed them."""

import zlib
from collections import defaultdict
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
from kgbuild.link.columns import Column
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import Priors

PACKAGED = Path(__file__).parent.parent / "data" / "model"
STAGES = ("benchmark", "column", "main", "listed")

_LEAST_CHANCE = 0.05  # of a column's best board, for its cells to be ranked on it
_GUESS_CHANCE = 0.4  # the same, where only the paper's text names the dataset
_TASK_CHANCE = 0.005  # of a benchmark, to lend an unlinked column a task that the paper never names
_PRIORS_FILE = "link-priors.json.gz"


@dataclass(frozen=True)
class Ranking:
    benchmarks: dict[Column, Benchmark]  # the likeliest that the column's dataset allows
    boards: dict[Column, Option]  # each column's likeliest
    cells: list[Candidate]


@dataclass(frozen=True)
class Rankers:
    priors: Priors
    forests: dict[str, Forest]

    def rank(self, paper: Paper) -> Ranking:
        fits = fitting_columns(paper, self.priors)
        rows = benchmark_rows(paper, fits, self.priors)
        chances = self._chances("benchmark", rows)
        # Weighted by use, so that papers tend to agree on a dataset's task.
        standing = {
            benchmark: chance * (row["papers"] + 1)
            for benchmark, chance, row in zip(fits, chances, rows, strict=True)
            if chance >= _TASK_CHANCE or row["task_rarest_word"]
        }
        benchmarks = {
            fit.column: benchmark
            for benchmark in sorted(standing, key=standing.__getitem__)
            for fit in fits[benchmark]
            if fit.column.first.dataset_text and fit.place > Place.TEXT
        }
        options = column_options(paper, fits, rows, chances, self.priors)
        chances = self._chances("column", [option.row for option in options])
        boards = choose_boards(options, chances)
        cells = candidates(paper, boards, self.priors)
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
    """Each column's likeliest board. Columns in the same words lean to the same one."""
    best: dict[object, float] = defaultdict(float)
    for option, chance in zip(options, chances, strict=True):
        option.chance = chance
        best[option.wording, option.board] = max(best[option.wording, option.board], chance)
    for option in options:
        option.support = (option.chance + best[option.wording, option.board]) / 2
    likely = [
        option
        for option in options
        if option.support >= (_LEAST_CHANCE if option.row["place"] > Place.TEXT else _GUESS_CHANCE)
    ]
    return {option.column: option for option in sorted(likely, key=lambda option: option.support)}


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
