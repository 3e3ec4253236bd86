"""The part of a PDF page that shows a result, with its cell outlined."""

import io
import json
import threading
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import ImageDraw

from kgbuild.browse import ResultDetails
from kgbuild.browse.sql import Record
from kgbuild.document import Box
from kgbuild.read.discover import format_of
from kgbuild.read.source import Source

PIXELS_PER_POINT = 3
CSS_PIXELS_PER_POINT = 1.8
MOST_PIXELS = 1500  # along either side
_MARGIN = 6  # points kept around a table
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


def region(details: ResultDetails) -> Region | None:
    """What to show, or None unless the paper is a PDF that is still as it was ingested."""
    result = details.result
    if not result["box"] or not _is_ingested_pdf(result):
        return None
    cells = details.table.cells if details.table else []
    placed = [(cell, cell.box) for cell in cells if cell.box and cell.box.page == result["page"]]
    boxes = [_marked(details), *(box for _, box in placed)]
    around = _MARGIN if details.table else _CONTEXT
    box = Box(
        result["page"],
        min(box.left for box in boxes) - _MARGIN,
        min(box.top for box in boxes) - around,
        max(box.right for box in boxes) + _MARGIN,
        max(box.bottom for box in boxes) + around,
    )
    line = sorted(
        (c.col, b.left, b.top) for c, b in placed if (c.row, c.row_span) == (result["row"], 1)
    )
    across, down = (line[-1][i] - line[0][i] if line else 0 for i in (1, 2))
    return Region(box, 0 if abs(down) <= abs(across) else 90 if down > 0 else -90)


def render(details: ResultDetails) -> bytes | None:
    if (found := region(details)) is None:
        return None
    shown = found.box
    with _PDFIUM, pypdfium2.PdfDocument(details.result["source_path"]) as pdf:
        page = pdf[shown.page - 1]
        width, height = page.get_size()
        left, top = max(shown.left, 0), max(shown.top, 0)
        right, bottom = min(shown.right, width), min(shown.bottom, height)
        if min(right - left, bottom - top) < _MARGIN:  # the table stands off the page
            return None
        scale = min(PIXELS_PER_POINT, MOST_PIXELS / max(right - left, bottom - top))
        bitmap = page.render(scale=scale, crop=(left, height - bottom, width - right, top))
        image = bitmap.to_pil().convert("RGB")
        bitmap.close()
    box = _marked(details)
    corners = (box.left - left - 2, box.top - top - 1, box.right - left + 2, box.bottom - top + 1)
    ImageDraw.Draw(image, "RGBA").rounded_rectangle(
        [corner * scale for corner in corners], radius=4, fill=_TINT, outline=_OUTLINE, width=3
    )
    output = io.BytesIO()
    image.rotate(found.turn, expand=True).save(output, "PNG", compress_level=1)
    return output.getvalue()


def _marked(details: ResultDetails) -> Box:
    return Box(details.result["page"], *json.loads(details.result["box"]))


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
