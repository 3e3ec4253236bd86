"""What runs inside a worker process: the stages for one paper, and the model that they keep."""

from __future__ import annotations

import pickle
import sys
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from kgbuild.document import Document
from kgbuild.extract.folder import checked_folder
from kgbuild.extraction import Extraction
from kgbuild.pipeline.options import Options
from kgbuild.read.dispatch import read_source
from kgbuild.read.source import Source
from kgbuild.resolve import Linker
from kgbuild.resolve.prepare import Prepared, prepare
from kgbuild.store.copies import pack, unpack
from kgbuild.store.records import ReadPaper

if TYPE_CHECKING:
    from kgbuild.extract.heads import Heads
    from kgbuild.extract.model import Model
    from kgbuild.extract.tables.model import TableReader


@dataclass(frozen=True)
class Settings:
    """What is the same for every paper of an ingest."""

    options: Options
    linker: Linker


class Text(Struct):
    """A paper that has been read. It travels packed, since the parent only passes it on."""

    document: bytes
    sha256: str | None
    format: str | None
    reader: str | None
    notices: list[str] = []


_settings: Settings


def configure(settings: Settings) -> None:
    global _settings
    _settings = settings


def load_model() -> str:
    """Load the model and say which device it is on."""
    return _model().device


def read(source: Source, sha256: str | None) -> Text:
    read = read_source(source, _settings.options.read)
    return Text(pack(read.document), sha256, read.format, read.reader, read.document.notices)


def analyse(text: Text) -> Prepared:
    document = unpack(text.document, Document)
    (extraction,) = _model().extract([document])
    return _prepare(text, document, extraction)


# With a GPU, `analyse` runs in three steps. Only the second needs the process that owns the GPU,
# which could not keep up if it did the other two as well. Their inputs travel pickled, since
# the parent only passes them on.


def split(text: Text) -> tuple[bytes, bytes]:
    """What the networks take, and what turns their answer into an extraction."""
    from kgbuild.extract.words import passages_of, split_words

    document = unpack(text.document, Document)
    words, parts = split_words(passages_of(document)), _table_reader().prepare(document)
    return pickle.dumps((words, [part.inputs for part in parts])), pickle.dumps((words, parts))


def tag(papers: list[bytes]) -> list[bytes]:
    words, tables = zip(*map(pickle.loads, papers), strict=True)
    choices = [list(map(_model().tables.choose, inputs)) for inputs in tables]
    return list(map(pickle.dumps, zip(_model().tag(words), choices, strict=True)))


def analyse_tagged(text: Text, kept: bytes, answer: bytes) -> Prepared:
    (words, parts), (spans, choices) = pickle.loads(kept), pickle.loads(answer)
    document, extraction = (
        unpack(text.document, Document),
        _heads().analyse(words, spans).extraction(),
    )
    extraction.legends = _table_reader().legends(document, parts, choices)
    return _prepare(text, document, extraction)


def _prepare(text: Text, document: Document, extraction: Extraction) -> Prepared:
    return prepare(ReadPaper(document, extraction), text.sha256, text.format, _settings.linker)


@cache
def _model() -> Model:
    _hide_extras_from_transformers()
    from kgbuild.extract.model import Model

    return Model.load(_settings.options.model, _settings.options.device)


def _hide_extras_from_transformers() -> None:
    """It imports scipy and scikit-learn if it finds them, at 70 MB a worker, but not for us.

    It looks only once, so any other package can still import them afterwards.
    """
    hidden = {"scipy", "sklearn"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    from transformers.utils import import_utils

    import_utils.is_scipy_available()
    import_utils.is_sklearn_available()
    for name in hidden:
        del sys.modules[name]


def _table_reader() -> TableReader:
    from kgbuild.extract.tables.model import cpu_model

    return cpu_model(_settings.options.model).reader


@cache
def _heads() -> Heads:
    from kgbuild.extract.heads import Heads

    return Heads.load(checked_folder(_settings.options.model))
