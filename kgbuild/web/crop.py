"""The part of a PDF page that shows a result, with its cell outlined."""

import io
import json
import threading
from pathlib import Path

import pypdfium2
from PIL import ImageDraw

from kgbuild.browse import ResultDetails
from kgbuild.browse.sql import Record
from kgbuild.document import Box
from kgbuild.read.discover import format_of
from kgbuild.read.source import Source

PIXELS_PER_POINT = 2.5
MOST_PIXELS = 1600  # along either side
# Points kept around a table or a sentence; above and below there is room for a caption.
_BESIDE, _AROUND = 14, 44
_OUTLINE, _TINT = (217, 72, 15, 255), (255, 200, 0, 60)
_PDFIUM = threading.Lock()  # it is not thread-safe


def region(details: ResultDetails) -> Box | None:
    """What to show, or None unless the paper is a PDF that is still as it was ingested."""
    result = details.result
    if not result["box"] or not _is_ingested_pdf(result):
        return None
    boxes = [_marked(details), *(details.table.boxes if details.table else [])]
    boxes = [box for box in boxes if box.page == result["page"]]
    return Box(
        result["page"],
        min(box.left for box in boxes) - _BESIDE,
        min(box.top for box in boxes) - _AROUND,
        max(box.right for box in boxes) + _BESIDE,
        max(box.bottom for box in boxes) + _AROUND,
    )


def render(details: ResultDetails) -> bytes | None:
    if (shown := region(details)) is None:
        return None
    with _PDFIUM, pypdfium2.PdfDocument(details.result["source_path"]) as pdf:
        page = pdf[shown.page - 1]
        width, height = page.get_size()
        left, top = max(shown.left, 0), max(shown.top, 0)
        right, bottom = min(shown.right, width), min(shown.bottom, height)
        if min(right - left, bottom - top) < _BESIDE:  # the table stands off the page
            return None
        scale = min(PIXELS_PER_POINT, MOST_PIXELS / max(right - left, bottom - top))
        bitmap = page.render(scale=scale, crop=(left, height - bottom, width - right, top))
        image = bitmap.to_pil().convert("RGB")
        bitmap.close()
    box = _marked(details)
    corners = (box.left - left - 3, box.top - top - 2, box.right - left + 3, box.bottom - top + 2)
    ImageDraw.Draw(image, "RGBA").rounded_rectangle(
        [corner * scale for corner in corners], radius=4, fill=_TINT, outline=_OUTLINE, width=3
    )
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=1)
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
