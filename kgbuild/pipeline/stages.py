"""What runs inside a worker process: the stages for one paper, and the model that they keep."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kgbuild.document import Document
from kgbuild.extraction import Extraction
from kgbuild.pipeline.options import Options
from kgbuild.resolve import Linker
from kgbuild.store.records import Linked

if TYPE_CHECKING:
    from kgbuild.extract.model import Model


@dataclass(frozen=True)
class Settings:
    """What is the same for every paper of an ingest."""

    options: Options
    linker: Linker


_settings: Settings
_model: "Model | None" = None


def configure(settings: Settings) -> None:
    global _settings
    _settings = settings


def load_model() -> str:
    """Load the model and say which device it is on."""
    device = _loaded_model().device
    if device != "cpu":
        # One process feeds the GPU for all the others, so it may use their cores.
        os.environ["TOKENIZERS_PARALLELISM"] = "true"
    return device


def extract(documents: list[Document]) -> list[Extraction]:
    return _loaded_model().extract(documents)


def link(document: Document, extraction: Extraction) -> Linked:
    return _settings.linker.link(document, extraction)


def extract_and_link(document: Document) -> tuple[Extraction, Linked]:
    (extraction,) = extract([document])
    return extraction, link(document, extraction)


def _loaded_model() -> "Model":
    global _model
    if _model is None:
        from kgbuild.extract.model import Model

        _model = Model.load(_settings.options.model, _settings.options.device)
    return _model
