"""The learned half of linking: four small rankers in a row, and the priors that feed them."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from safetensors import SafetensorError

from kgbuild.errors import KgbuildError
from kgbuild.forest import Forest
from kgbuild.lexicon import Lexicon
from kgbuild.link.benchmark_features import compare_uses, uses
from kgbuild.link.cell_features import candidates, compare_candidates
from kgbuild.link.choices import Candidate, Choice, Listing, Option, Use
from kgbuild.link.column_features import column_options
from kgbuild.link.columns import Column
from kgbuild.link.listing_features import listings
from kgbuild.link.paper import Paper
from kgbuild.link.priors import Priors
from kgbuild.link.rivalry import choose_boards, compare_options

PACKAGED = Path(__file__).parent.parent / "data" / "model"

_PRIORS_FILE = "link-priors.json.gz"


@dataclass
class Ranking:
    """A paper's choices. Each list is made when first asked for, from the chances before it."""

    paper: Paper
    priors: Priors

    @cached_property
    def uses(self) -> list[Use]:
        return uses(self.paper, self.priors)

    @cached_property
    def options(self) -> list[Option]:
        return column_options(self.paper, self.uses, self.priors)

    @cached_property
    def boards(self) -> dict[Column, Option]:
        return choose_boards(self.options)

    @cached_property
    def cells(self) -> list[Candidate]:
        return candidates(self.paper, self.boards, self.priors)

    @cached_property
    def listings(self) -> list[Listing]:
        return listings(self.cells)


class Stage(NamedTuple):
    name: str
    choices: Callable[[Ranking], Sequence[Choice]]
    compare: Callable[[Any], None]  # adds how the choices stand against each other

    def weigh(self, choices: Sequence[Choice], lexicon: Lexicon) -> None:
        for choice in choices:
            choice.row["lexical"] = lexicon.log_odds(choice.signs)
        self.compare(choices)


STAGES = (
    Stage("benchmark", lambda ranking: ranking.uses, compare_uses),
    Stage("column", lambda ranking: ranking.options, compare_options),
    Stage("main", lambda ranking: ranking.cells, compare_candidates),
    Stage("listed", lambda ranking: ranking.listings, lambda _: None),
)


def judge(choices: Sequence[Choice], forest: Forest) -> None:
    chances = forest.probabilities([choice.row for choice in choices]).tolist()
    for choice, chance in zip(choices, chances, strict=True):
        choice.chance = chance


@dataclass(frozen=True)
class Rankers:
    priors: Priors
    lexicons: dict[str, Lexicon] = field(default_factory=dict)
    forests: dict[str, Forest] = field(default_factory=dict)

    def rank(self, paper: Paper) -> Ranking:
        ranking = Ranking(paper, self.priors)
        for stage in STAGES:
            if choices := stage.choices(ranking):
                stage.weigh(choices, self.lexicons[stage.name])
                judge(choices, self.forests[stage.name])
        return ranking

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.priors.save(folder / _PRIORS_FILE)
        for stage in STAGES:
            self.lexicons[stage.name].save(_lexicon_file(folder, stage))
            self.forests[stage.name].save(_forest_file(folder, stage))


@lru_cache(maxsize=2)
def load_rankers(model: Path | None = None) -> Rankers:
    """The rankers in a model folder; the packaged ones if it has none of its own."""
    folder = model if model and any(model.glob("link-*")) else PACKAGED
    try:
        return Rankers(
            Priors.load(folder / _PRIORS_FILE),
            {stage.name: Lexicon.load(_lexicon_file(folder, stage)) for stage in STAGES},
            {stage.name: Forest.load(_forest_file(folder, stage)) for stage in STAGES},
        )
    except (OSError, EOFError, zlib.error, SafetensorError, msgspec.DecodeError) as error:
        raise KgbuildError(f"the link rankers in {folder} are damaged: {error}") from error


def _lexicon_file(folder: Path, stage: Stage) -> Path:
    return folder / f"link-{stage.name}.json.gz"


def _forest_file(folder: Path, stage: Stage) -> Path:
    return folder / f"link-{stage.name}.safetensors"
