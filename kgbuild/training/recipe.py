"""`model train`: every stage in order. A finished stage stays in the work folder and is skipped."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path

import msgspec

from kgbuild.errors import KgbuildError
from kgbuild.extract import folder as files
from kgbuild.extract.device import choose_device
from kgbuild.extract.spans import Span
from kgbuild.extract.weights import load_tagger, save_tagger
from kgbuild.training import stages
from kgbuild.training.boosting import require_lightgbm
from kgbuild.training.gold import Gold
from kgbuild.training.heads import Tagged, count_priors, train_heads
from kgbuild.training.rankers import train_rankers
from kgbuild.training.roles import train_roles
from kgbuild.training.scirex import read_labelled, read_papers
from kgbuild.training.settings import Settings
from kgbuild.training.weak import WeakPaper, read_corpus, weak_labels, with_salience

log = logging.getLogger(__name__)

_WORK = "training"


def train(scirex: Path, sota: Path, output: Path, settings: Settings, device: str = "auto") -> None:
    """Write a model folder at `output`, from SciREX's folder and the unpacked SOTA? corpus."""
    require_lightgbm()
    run = stages.Run(output / _WORK, choose_device(device), settings.seed)
    labelled = read_labelled(scirex / "train.jsonl.gz")
    _start_or_resume(output, settings)

    if not (output / files.PRIORS).exists():
        human = [(paper.words, paper.spans(labels)) for paper, labels in labelled]
        texts = [words for words, _ in human]
        # Many SciREX papers are in the other corpus too, with their answers.
        others = (path for path in scirex.glob("*.jsonl.gz") if path.name != "train.jsonl.gz")
        held_out = texts + [paper.words for path in others for paper in read_papers(path)]
        log.info("reading %s", sota)
        corpus = read_corpus(sota, held_out, settings.papers)
        if not (output / files.TAGGER).exists():
            taught = _taught(run, settings, corpus, human)
            weak = [
                (p.words, weak_labels(p, spans)) for p, spans in zip(corpus, taught, strict=True)
            ]
            save_tagger(stages.train_student(run, settings, weak, human), output)

        log.info("training the heads")
        tagger = load_tagger(output)
        found = stages.tag_all(tagger, run.device, [paper.words for paper in corpus])
        priors = count_priors(
            (paper.words, with_salience(paper, spans))
            for paper, spans in zip(corpus, found, strict=True)
        )
        golds = [Gold.of(*paper) for paper in labelled]
        tagged = map(Tagged, texts, stages.tag_all(tagger, run.device, texts), golds)
        train_heads(list(tagged), priors, settings.seed).save(output)

    if settings.rankers:
        _once(run.work / "roles", lambda: train_roles(sota, output, seed=settings.seed))
        _once(
            run.work / "rankers",
            lambda: train_rankers(sota, output, settings.seed, settings.papers),
        )
    shutil.rmtree(run.work)


def _start_or_resume(output: Path, settings: Settings) -> None:
    record, wanted = output / _WORK / "settings.json", msgspec.json.encode(settings)
    if record.exists():
        if record.read_bytes() != wanted:
            raise KgbuildError(
                f"{output} holds an unfinished run with other settings (see {record}); "
                "repeat them, or choose another folder"
            )
    elif output.exists() and any(output.iterdir()):
        raise KgbuildError(f"{output} is not empty; choose a new folder for the model")
    else:
        record.parent.mkdir(parents=True)
        record.write_bytes(wanted)


def _taught(
    run: stages.Run, settings: Settings, corpus: list[WeakPaper], human: stages.Labelled
) -> list[list[Span]]:
    """The teacher's mentions in each paper of the corpus."""
    if not settings.teacher or not settings.weak_epochs:
        return [[] for _ in corpus]
    texts, folder = [paper.words for paper in corpus], run.work / "teacher"
    if not (folder / files.TAGGER).exists():
        save_tagger(stages.train_teacher(run, settings, texts, human), folder)
    log.info("teacher: labelling %d papers", len(texts))
    return stages.tag_all(load_tagger(folder), run.device, texts)


def _once(marker: Path, stage: Callable[[], None]) -> None:
    if not marker.exists():
        log.info("training the %s", marker.name)
        stage()
        marker.touch()
