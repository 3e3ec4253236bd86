"""The whole model, as ingest and `model predict` run it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.extract.device import choose_device, for_inference, tag_papers
from kgbuild.extract.folder import checked_folder
from kgbuild.extract.heads import Analysis, Heads
from kgbuild.extract.spans import Span
from kgbuild.extract.tables.model import TableModel
from kgbuild.extract.tagger import Tagger
from kgbuild.extract.weights import load_tagger
from kgbuild.extract.words import Words, passages_of, split_words
from kgbuild.extraction import Extraction


@dataclass(frozen=True)
class Model:
    tagger: Tagger
    heads: Heads
    tables: TableModel

    @classmethod
    def load(cls, folder: Path | None = None, device: str = "auto") -> Self:
        """The model in `folder`, by default the packaged one."""
        folder, chosen = checked_folder(folder), choose_device(device)
        try:
            tagger, heads = load_tagger(folder), Heads.load(folder)
        except Exception as error:  # tokenizers raises nothing narrower
            cause = str(error).partition("\n")[0]
            raise KgbuildError(f"the model in {folder} is damaged: {cause}") from error
        return cls(for_inference(tagger, chosen), heads, TableModel.load(folder, chosen))

    @property
    def device(self) -> str:
        return self.tagger.device.type

    def tag(self, papers: Sequence[Words]) -> list[list[Span]]:
        encoded = [self.tagger.pieces.encode(words) for words in papers if len(words)]
        tagged = iter(tag_papers(self.tagger, encoded))
        return [next(tagged) if len(words) else [] for words in papers]

    def analyse(self, papers: Sequence[Words]) -> list[Analysis]:
        return [self.heads.analyse(*paper) for paper in zip(papers, self.tag(papers), strict=True)]

    def extract(self, documents: Sequence[Document]) -> list[Extraction]:
        papers = [split_words(passages_of(document)) for document in documents]
        return [
            replace(analysis.extraction(), legends=self.tables.read(document))
            for document, analysis in zip(documents, self.analyse(papers), strict=True)
        ]
