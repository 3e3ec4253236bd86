"""The labelled papers that the table model learns from."""

import logging
import lzma
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from kgbuild.document import Document, Table
from kgbuild.errors import KgbuildError
from kgbuild.formats import one_line
from kgbuild.read.latex import read_latex
from kgbuild.training.tables.legends import Line, read_legends

log = logging.getLogger(__name__)

_LABELS = Path(__file__).parents[2] / "labels"
# In a checkout the labels stand beside the package, and in a wheel inside it.
LABELS = _LABELS if _LABELS.is_dir() else Path(__file__).parents[3] / "labels"
_SPARED = "sota-spared.txt"
GRIDS = "sota-grids.tsv"
_LEGENDS, _DOCUMENTS = "train-legends.txt", "documents.tar.xz"


class Labelled(NamedTuple):
    name: str
    source: bytes | Path  # a `Document` as JSON, or a folder of the SOTA? corpus
    legends: dict[str, list[Line]]
    grids: dict[str, int]  # what the tables of a SOTA? paper were when they were labelled

    is_spared: bool = False  # no network learns from it

    @property
    def is_whole(self) -> bool:
        """The SOTA? papers lost their maths, so they are unlike those of users."""
        return isinstance(self.source, bytes)

    def read(self) -> tuple[Document, dict[str, list[Line]]]:
        if isinstance(self.source, bytes):
            return msgspec.json.decode(self.source, type=Document), self.legends
        document = read_latex(self.source / f"{self.name}.tex", self.source)
        same = {t.table_id for t in document.tables if self.grids.get(t.table_id) == grid_of(t)}
        if changed := self.legends.keys() - same:
            log.warning(
                "%s: left out %s, now read otherwise", self.name, ", ".join(sorted(changed))
            )
        return document, {key: lines for key, lines in self.legends.items() if key in same}


def grid_of(table: Table) -> int:
    """Changes if a label's rows and columns may no longer be the same."""
    places = [
        (cell.row, cell.col, cell.row_span, cell.col_span) for cell in table.cells if cell.text
    ]
    return zlib.crc32(msgspec.json.encode(sorted(places)))


def _legend_files(tables: Path) -> list[Path]:
    if not all((tables / name).is_file() for name in (_LEGENDS, _DOCUMENTS)):
        raise KgbuildError(f"{tables} must hold {_LEGENDS} and {_DOCUMENTS}")
    return [tables / _LEGENDS, *sorted(LABELS.glob("*.txt"))]


def legend_text(tables: Path) -> str:
    """Bad labels are refused here, before a run has recorded them."""
    files = _legend_files(tables)
    read_legends(files)
    return "".join(file.read_text("utf-8", "replace") for file in files)


def labelled_papers(tables: Path, sota: Path | None) -> list[Labelled]:
    """A paper without a training legend is never opened."""
    legends = read_legends(_legend_files(tables))
    papers = [*_stored(tables / _DOCUMENTS, legends), *(_in_corpus(sota, legends) if sota else ())]
    spared = read_legends([LABELS / _SPARED])
    papers = [paper._replace(is_spared=paper.name in spared) for paper in papers]
    return sorted(papers, key=lambda paper: paper.name)


def _stored(archive: Path, legends: dict[str, dict[str, list[Line]]]) -> Iterator[Labelled]:
    try:
        with tarfile.open(archive) as opened:
            for member in opened:
                name = Path(member.name).stem
                if name in legends and (file := opened.extractfile(member)):
                    msgspec.json.decode(content := file.read(), type=Document)
                    yield Labelled(name, content, legends[name], {})
    except (tarfile.TarError, lzma.LZMAError, EOFError, msgspec.DecodeError) as error:
        raise KgbuildError(f"{archive} is damaged: {one_line(error)}") from error


def _in_corpus(sota: Path, legends: dict[str, dict[str, list[Line]]]) -> Iterator[Labelled]:
    for line in (LABELS / GRIDS).read_text("utf-8").splitlines():
        name, *pairs = line.split("\t")
        grids = {table_id: int(grid) for table_id, grid in (pair.split("=") for pair in pairs)}
        if name in legends and (sota / name).is_dir():
            yield Labelled(name, sota / name, legends[name], grids)
