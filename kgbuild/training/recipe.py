"""`model train`: every stage in order. A finished stage stays in the work folder and is skipped."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import msgspec

from kgbuild.errors import KgbuildError
from kgbuild.extract import folder as files
from kgbuild.extract.device import choose_device
from kgbuild.extract.spans import Span
from kgbuild.extract.weights import load_tagger, save_tagger
from kgbuild.training import stages
from kgbuild.training.boosting import require_lightgbm
from kgbuild.training.gold import Gold, Labelled
from kgbuild.training.heads import Tagged, count_priors, train_heads
from kgbuild.training.rankers import train_rankers
from kgbuild.training.scirex import Labels, Paper, read_labelled, read_papers
from kgbuild.training.settings import Settings
from kgbuild.training.sota import paper_folders
from kgbuild.training.tables.corpus import legend_text
from kgbuild.training.tables.recipe import train_tables
from kgbuild.training.tagging import check_teacher, new_tagger
from kgbuild.training.weak import WeakPaper, read_corpus, weak_labels, with_salience

log = logging.getLogger(__name__)

_TRAIN = "train.jsonl.gz"


def train(
    scirex: Path | None,
    sota: Path | None,
    tables: Path | None,
    output: Path,
    settings: Settings,
    device: str = "auto",
) -> None:
    """Write a model folder at `output`. A model whose data is not given stays the packaged one."""
    require_lightgbm()
    if not (tables or sota) or (scirex and not sota):
        raise KgbuildError(
            "give --scirex and --sota for the prose model, or --tables for the tables"
        )
    if not (settings.weak_epochs or settings.epochs):
        raise KgbuildError("--epochs and --weak-epochs cannot both be 0")
    run = stages.Run(output / files.WORK, choose_device(device), settings.seed)
    labelled = [p for p in read_labelled(scirex / _TRAIN) if len(p[0].words)] if scirex else []
    # Many SciREX papers are in the other corpus too, with their answers.
    others = (path for path in (scirex.glob("*.jsonl.gz") if scirex else ()) if path.name != _TRAIN)
    held_out = [paper for paper, _ in labelled] + [p for path in others for p in read_papers(path)]
    _start_or_resume(output, settings, _fingerprint(labelled, sota, tables), bool(scirex))

    def train_model() -> None:
        if not (scirex and sota):
            for name in files.PROSE_FILES:
                shutil.copyfile(files.PACKAGED / name, output / name)
            return
        log.info("reading %s", sota)
        corpus = read_corpus(sota, (paper.words for paper in held_out), settings.papers)
        if not (output / files.TAGGER).exists():
            _train_tagger(run, settings, corpus, labelled, output)
        _train_heads(run, corpus, labelled, output)

    seed, papers = settings.seed, settings.papers
    _once(run.work / "model", train_model)
    if tables:
        arguments = output, run.work, settings.table_epochs, seed, run.device
        _once(run.work / "table model", lambda: train_tables(tables, sota, *arguments))
    if settings.rankers and sota:
        _once(run.work / "rankers", lambda: train_rankers(sota, output, seed, papers))
    shutil.rmtree(run.work)


def _fingerprint(
    labelled: list[tuple[Paper, Labels]], sota: Path | None, tables: Path | None
) -> str:
    """Of the data and not of its paths, so that a run can move to another machine."""
    scirex = [(paper.passages, labels) for paper, labels in labelled]
    names = [folder.name for folder in paper_folders(sota)] if sota else []
    legends = legend_text(tables) if tables else ""
    return hashlib.sha256(msgspec.json.encode([scirex, names, legends])).hexdigest()


def _start_or_resume(output: Path, settings: Settings, data: str, for_prose: bool) -> None:
    record = output / files.WORK / "settings.json"
    # The rankers come last, so a run that fails there can be finished without them.
    choices = {key: value for key, value in asdict(settings).items() if key != "rankers"}
    wanted = msgspec.json.encode(choices | {"data": data})
    if record.exists():
        if record.read_bytes() != wanted:
            raise KgbuildError(
                f"{output} holds an unfinished run with other settings or data (see {record}); "
                "repeat them, or choose another folder"
            )
        log.info("resuming the run in %s", output)
        return
    if output.is_file():
        raise KgbuildError(f"{output} is a file; choose a new folder for the model")
    if output.exists() and any(output.iterdir()):
        raise KgbuildError(f"{output} is not empty; choose a new folder for the model")
    # A wrong name must show now: not hours in, and not once the record has fixed it.
    if for_prose:
        log.info("loading the encoders")
        new_tagger(settings.encoder, settings.layers)
        if settings.teacher and settings.weak_epochs:
            check_teacher(settings.teacher)
    record.parent.mkdir(parents=True)
    record.write_bytes(wanted)


def _train_tagger(
    run: stages.Run,
    settings: Settings,
    corpus: list[WeakPaper],
    labelled: list[tuple[Paper, Labels]],
    output: Path,
) -> None:
    human = [(paper.words, paper.spans(labels)) for paper, labels in labelled]
    taught = _taught(run, settings, corpus, human)
    weak = [(p.words, weak_labels(p, spans)) for p, spans in zip(corpus, taught, strict=True)]
    save_tagger(stages.train_student(run, settings, weak, human), output)


def _train_heads(
    run: stages.Run, corpus: list[WeakPaper], labelled: list[tuple[Paper, Labels]], output: Path
) -> None:
    log.info("training the heads")
    tagger, texts = load_tagger(output), [paper.words for paper, _ in labelled]
    found = stages.tag_all(tagger, run.device, [paper.words for paper in corpus])
    priors = count_priors(
        (paper.words, with_salience(paper, spans))
        for paper, spans in zip(corpus, found, strict=True)
    )
    golds = [Gold.of(*pair) for pair in labelled]
    tagged = map(Tagged, texts, stages.tag_all(tagger, run.device, texts), golds)
    train_heads(list(tagged), priors, run.seed).save(output)


def _taught(
    run: stages.Run, settings: Settings, corpus: list[WeakPaper], human: Labelled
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
