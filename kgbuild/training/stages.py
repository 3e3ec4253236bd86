"""The two taggers: a large teacher, and the small student that ingest runs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from kgbuild.extract.device import for_inference, tag_papers
from kgbuild.extract.spans import Span
from kgbuild.extract.tagger import Tagger
from kgbuild.extract.words import Words
from kgbuild.training.gold import Labelled
from kgbuild.training.loop import optimise, shuffled_batches
from kgbuild.training.settings import Settings
from kgbuild.training.tagging import Example, WordGuesser, example, new_tagger, tagging_loss

log = logging.getLogger(__name__)

_PAPERS_A_STEP = 4
_PAPERS_A_PASS = 32


@dataclass(frozen=True)
class Run:
    """What the stages of one training run share."""

    work: Path  # for checkpoints
    device: torch.device
    seed: int


def train_teacher(run: Run, settings: Settings, texts: Sequence[Words], human: Labelled) -> Tagger:
    torch.manual_seed(run.seed)
    teacher = new_tagger(settings.teacher).to(run.device)
    log.info("teacher: adapting to the language of %d papers", len(texts))
    guesser = WordGuesser(teacher)
    encoded = [teacher.pieces.encode(words) for words in texts]
    batches = shuffled_batches(encoded, _PAPERS_A_STEP, 1, run.seed)
    optimise(
        guesser, batches, guesser.loss, rate=2e-4, seed=run.seed, checkpoint=run.work / "adapt.pt"
    )
    _fit(run, "teacher", teacher, _examples(teacher, human), size=1, epochs=4, rate=5e-5)
    return teacher


def train_student(run: Run, settings: Settings, weak: Labelled, human: Labelled) -> Tagger:
    weak_epochs, epochs = settings.weak_epochs, settings.epochs
    torch.manual_seed(run.seed)
    student = new_tagger(settings.encoder, settings.layers).to(run.device)
    examples = _examples(student, weak if weak_epochs else [])
    _fit(run, "weak", student, examples, size=_PAPERS_A_STEP, epochs=weak_epochs, rate=4e-4)
    # Some weak papers stay in the mix, because only they have salience labels.
    examples = _examples(student, human) + examples[: len(human)]
    _fit(run, "human", student, examples, size=2, epochs=epochs, rate=5e-5 if weak_epochs else 2e-4)
    return student


def tag_all(tagger: Tagger, device: torch.device, texts: Sequence[Words]) -> list[list[Span]]:
    """Leaves `tagger` in its inference precision."""
    for_inference(tagger, device)
    tagged = []
    for first in range(0, len(texts), _PAPERS_A_PASS):
        encoded = [tagger.pieces.encode(words) for words in texts[first : first + _PAPERS_A_PASS]]
        tagged += tag_papers(tagger, encoded)
    return tagged


def _examples(tagger: Tagger, papers: Labelled) -> list[Example]:
    return [example(tagger.pieces.encode(words), spans) for words, spans in papers]


def _fit(
    run: Run,
    name: str,
    tagger: Tagger,
    examples: list[Example],
    size: int,
    epochs: float,
    rate: float,
) -> None:
    log.info("tagger, %s stage: %g epochs of %d papers", name, epochs, len(examples))
    batches = shuffled_batches(examples, size, epochs, run.seed)
    loss = partial(tagging_loss, tagger)
    optimise(tagger, batches, loss, rate=rate, seed=run.seed, checkpoint=run.work / f"{name}.pt")
