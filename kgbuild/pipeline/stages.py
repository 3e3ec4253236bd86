"""What runs inside a worker process: the stages for one paper, and the model that they keep."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from kgbuild.document import Document
from kgbuild.extract.folder import checked_folder
from kgbuild.extraction import Extraction
from kgbuild.pipeline.options import Options
from kgbuild.resolve import Linker
from kgbuild.store.records import Linked

if TYPE_CHECKING:
    from kgbuild.extract.heads import Heads
    from kgbuild.extract.model import Model
    from kgbuild.extract.spans import Span
    from kgbuild.extract.words import Words


@dataclass(frozen=True)
class Settings:
    """What is the same for every paper of an ingest."""

    options: Options
    linker: Linker


_settings: Settings


def configure(settings: Settings) -> None:
    global _settings
    _settings = settings


def load_model() -> str:
    """Load the model and say which device it is on."""
    return _model().device


def analyse(document: Document) -> tuple[Extraction, Linked]:
    (extraction,) = _model().extract([document])
    return extraction, _settings.linker.link(document, extraction)


# With a GPU, `analyse` runs in three steps. Only the second needs the process that owns the GPU,
# which could not keep up if it did the other two as well.


def split(document: Document) -> Words:
    from kgbuild.extract.words import passages_of, split_words

    return split_words(passages_of(document))


def tag(papers: list[Words]) -> list[list[Span]]:
    return _model().tag(papers)


def analyse_tagged(
    document: Document, words: Words, spans: list[Span]
) -> tuple[Extraction, Linked]:
    extraction = _heads().analyse(words, spans).extraction()
    return extraction, _settings.linker.link(document, extraction)


@cache
def _model() -> Model:
    from kgbuild.extract.model import Model

    return Model.load(_settings.options.model, _settings.options.device)


@cache
def _heads() -> Heads:
    from kgbuild.extract.heads import Heads

    return Heads.load(checked_folder(_settings.options.model))
