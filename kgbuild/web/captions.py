"""Where a table's caption stands on its page. A document keeps only the caption's text."""

import re
import unicodedata

import pypdfium2

from kgbuild.document import Box

_ENOUGH = 24  # letters, to know the start or the end of a caption by
_FARTHEST = 200  # points between a table and its caption
_FINE = 100  # pdfium converts places to whole pixels


def caption_box(page: pypdfium2.PdfPage, caption: str, table: Box) -> Box | None:
    """`caption` starts with its label: "Table 2". Of several places, the nearest to the table."""
    text = page.get_textpage()
    letters = [
        (letter, index)
        for index in range(text.count_chars())
        for letter in _letters(chr(min(pypdfium2.raw.FPDFText_GetUnicode(text, index), 0x10FFFF)))
    ]
    printed, wanted = "".join(letter for letter, _ in letters), _letters(caption)
    unlabelled = _letters(re.sub(r"^Table(?: \S+)?", "", caption))
    for sought in filter(None, (wanted, unlabelled, wanted[: len(wanted) - len(unlabelled)])):
        boxes = []
        for found in re.finditer(re.escape(sought[:_ENOUGH]), printed):
            span = letters[found.start() : _end(printed, found.start(), sought)]
            corners = [text.get_charbox(index, loose=True) for _, index in span]
            box = _as_displayed(page, table.page, corners)
            boxes += [box] if _gap(box, table) < _FARTHEST else []
        if boxes:
            return min(boxes, key=lambda box: _gap(box, table))
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).lower()


def _end(printed: str, start: int, caption: str) -> int:
    """By the last piece of it that is found, since formulas and sub-captions are printed apart."""
    for end in range(len(caption), _ENOUGH, -_ENOUGH // 2):
        at = printed.find(caption[end - _ENOUGH : end], start, start + end + 2 * _ENOUGH)
        if at >= 0:
            return at + _ENOUGH
    return start + min(len(caption), _ENOUGH)


def _as_displayed(
    page: pypdfium2.PdfPage, number: int, boxes: list[tuple[float, float, float, float]]
) -> Box:
    width, height = (round(side * _FINE) for side in page.get_size())
    convert = pypdfium2.PdfPosConv(page, (0, 0, width, height, 0))
    left, bottom, right, top = zip(*boxes, strict=True)
    corners = convert.to_bitmap(min(left), max(top)), convert.to_bitmap(max(right), min(bottom))
    across, down = (sorted(corner[axis] / _FINE for corner in corners) for axis in (0, 1))
    return Box(number, across[0], down[0], across[1], down[1])


def _gap(a: Box, b: Box) -> float:
    return max(a.left - b.right, b.left - a.right, 0) + max(a.top - b.bottom, b.top - a.bottom, 0)
