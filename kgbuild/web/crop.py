"""The part of a PDF page that shows a table or a result, with the result's cell outlined."""

import io
import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import ImageDraw

from kgbuild.browse import ResultDetails
from kgbuild.browse.legends import TableDetails
from kgbuild.browse.sql import Record
from kgbuild.document import Box, Cell, Table
from kgbuild.read.discover import format_of
from kgbuild.read.source import Source
from kgbuild.web.captions import caption_box

PIXELS_PER_POINT = 3
CSS_PIXELS_PER_POINT = 1.8
MOST_PIXELS = 2000  # along either side
_MARGIN = 6  # points kept around a table
_HEADING = 12  # and above it, for a heading that was not read
_CONTEXT = 30  # and above and below a sentence
_OUTLINE, _TINT = (217, 72, 15, 255), (255, 200, 0, 60)
_PDFIUM = threading.Lock()  # it is not thread-safe


class Region(NamedTuple):
    box: Box
    turn: int  # degrees anticlockwise that set a sideways table upright

    @property
    def css_width(self) -> int:
        box = self.box
        points = box.bottom - box.top if self.turn else box.right - box.left
        return round(points * CSS_PIXELS_PER_POINT)


class Subject(NamedTuple):
    source: Record  # with the paper's `source_path` and `sha256`
    page: int
    cells: Sequence[Cell]
    caption: str
    marked: Box | None


def of_result(details: ResultDetails) -> Subject:
    result, table = details.result, details.table
    marked = Box(result["page"], *json.loads(result["box"])) if result["box"] else None
    cells, caption = (table.cells, f"{table.title} {table.caption}") if table else ([], "")
    return Subject(result, result["page"] or 0, cells, caption, marked)


def of_table(details: TableDetails, page: int) -> Subject:
    caption = f"{details.shown.title} {details.shown.caption}"
    return Subject(details.record, page, details.table.cells, caption, None)


def pages(table: Table) -> list[int]:
    return sorted({cell.box.page for cell in table.cells if cell.box})


def region(subject: Subject) -> Region | None:
    """What to show, or None unless the paper is a PDF that is still as it was ingested."""
    placed = [(c, c.box) for c in subject.cells if c.box and c.box.page == subject.page]
    boxes = [*filter(None, [subject.marked]), *(box for _, box in placed)]
    if not boxes or not _is_ingested_pdf(subject.source):
        return None
    if not subject.cells:
        return Region(_around(boxes, _MARGIN, _CONTEXT), 0)
    turn, body = _turn(placed), _around(boxes, 0, 0)
    with _PDFIUM, pypdfium2.PdfDocument(subject.source["source_path"]) as pdf:
        caption = caption_box(pdf[subject.page - 1], subject.caption, body)
    padded = _around([body], *((_HEADING, _MARGIN) if turn else (_MARGIN, _HEADING)))
    return Region(_around([padded, _around([caption or body], _MARGIN, 3)], 0, 0), turn)


def _around(boxes: Sequence[Box], across: float, down: float) -> Box:
    return Box(
        boxes[0].page,
        min(box.left for box in boxes) - across,
        min(box.top for box in boxes) - down,
        max(box.right for box in boxes) + across,
        max(box.bottom for box in boxes) + down,
    )


def _turn(placed: Sequence[tuple[Cell, Box]]) -> int:
    """By the way that its fullest row runs."""
    rows: dict[int, list[tuple[int, float, float]]] = {}
    for cell, box in placed:
        if cell.row_span == 1:
            rows.setdefault(cell.row, []).append((cell.col, box.left, box.top))
    line = sorted(sorted(rows.values(), key=len)[-1]) if rows else []
    across, down = (line[-1][i] - line[0][i] if line else 0 for i in (1, 2))
    return 0 if abs(down) <= abs(across) else 90 if down > 0 else -90


def render(subject: Subject, whole_page: bool = False) -> bytes | None:
    if (found := region(subject)) is None:
        return None
    with _PDFIUM, pypdfium2.PdfDocument(subject.source["source_path"]) as pdf:
        page = pdf[subject.page - 1]
        width, height = page.get_size()
        shown = Box(subject.page, 0, 0, width, height) if whole_page else found.box
        left, top = max(shown.left, 0), max(shown.top, 0)
        right, bottom = min(shown.right, width), min(shown.bottom, height)
        if min(right - left, bottom - top) < _MARGIN:  # the table stands off the page
            return None
        scale = min(PIXELS_PER_POINT, MOST_PIXELS / max(right - left, bottom - top))
        bitmap = page.render(scale=scale, crop=(left, height - bottom, width - right, top))
        image = bitmap.to_pil().convert("RGB")
        bitmap.close()
    if subject.marked:
        box = _around([subject.marked], 2, 1)
        corners = (box.left - left, box.top - top, box.right - left, box.bottom - top)
        ImageDraw.Draw(image, "RGBA").rounded_rectangle(
            [corner * scale for corner in corners], radius=4, fill=_TINT, outline=_OUTLINE, width=3
        )
    output = io.BytesIO()
    image.rotate(found.turn, expand=True).save(output, "PNG", compress_level=1)
    return output.getvalue()


def _is_ingested_pdf(result: Record) -> bool:
    """Another file under the same name is no evidence, and must not be served."""
    path = Path(result["source_path"])
    try:
        if not path.is_file() or format_of(path) == "archive":
            return False
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
        return is_pdf and Source(path, "pdf", (path,)).digest() == result["sha256"]
    except OSError:
        return False
