"""Open a PDF and take out its pages, or say why it cannot be read."""

import ctypes
import re
import threading
from contextlib import closing
from itertools import compress
from pathlib import Path

import pypdfium2

from kgbuild.document import web_address
from kgbuild.errors import ReadError
from kgbuild.read.decoding import read_paper
from kgbuild.read.pdf.drawings import read_drawings
from kgbuild.read.pdf.geometry import Page, Rect
from kgbuild.read.pdf.legibility import is_garbled
from kgbuild.read.pdf.words import read_words

MAX_BYTES = 500_000_000
MAX_PAGES = 2_000
MAX_PAGE_CHARACTERS = 100_000

# A scan often has a stamp or a download notice as text, but never this much a page.
_MIN_CHARACTERS_A_PAGE = 100
_MOST_LINKS_A_PAGE = 500
_TABLE_LABEL = re.compile(r"T ?(?:ab|AB)")
_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_WRONG_FONTS = "the PDF's fonts do not say which letters they draw; run OCR (ocrmypdf --force-ocr)"


class Unusable(ReadError):
    """A PDF from which another reader would take text too, but not one paper's."""


def read_pages(path: Path) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the file's own metadata."""
    data = _read_bytes(path)
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise ReadError(f"the PDF has {len(pdf):,} pages; the limit is {MAX_PAGES:,}")
            pages = [_read_page(pdf, index) for index in range(len(pdf))]
            metadata = _read_metadata(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise ReadError("the PDF is encrypted; save a copy without the password") from error
        raise ReadError("the PDF is damaged or has no pages; download it again") from error
    _check_text(pages)
    for page in pages:
        if not _is_scan(page):
            _unwrap(page)
    return pages, metadata


def _read_bytes(path: Path) -> bytes:
    data = read_paper(path, MAX_BYTES)
    start = data[:1024].lower()
    if b"%pdf-" not in start:
        if b"<html" in start or b"<!doctype html" in start:
            raise ReadError("the file is an HTML page, not a PDF; download the paper again")
        raise ReadError("the file is not a PDF")
    # PDFium repairs a file that lacks its end, and would silently give part of the paper.
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise ReadError("the PDF is cut off; download it again")
    return data


def _read_page(pdf: pypdfium2.PdfDocument, index: int) -> Page:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        if text.count_chars() > MAX_PAGE_CHARACTERS:
            raise ReadError(
                f"page {index + 1} has more than the limit of {MAX_PAGE_CHARACTERS:,} characters"
            )
        left, bottom, right, top = page.get_bbox()
        may_have_table = bool(_TABLE_LABEL.search(text.get_text_range()))
        rules, pictures, own_text = read_drawings(page, left, top, thorough=may_have_table)
        words = read_words(text, left, top, own_text)
        rotation = page.get_rotation()
        links = _read_links(pdf, page, left, top)
    return Page(index + 1, right - left, top - bottom, rotation, words, rules, pictures, links)


def _read_links(
    pdf: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, left: float, top: float
) -> list[tuple[Rect, str]]:
    raw, links = pypdfium2.raw, []
    position, link, area = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    buffer = ctypes.create_string_buffer(1000)
    for _ in range(_MOST_LINKS_A_PAGE):
        if not raw.FPDFLink_Enumerate(page, position, link):
            break
        action = raw.FPDFLink_GetAction(link)
        size = raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer)) if action else 0
        url = web_address(buffer.value.decode("latin-1")) if 0 < size <= len(buffer) else None
        if url and raw.FPDFLink_GetAnnotRect(link, area):
            xs, ys = (area.left - left, area.right - left), (top - area.top, top - area.bottom)
            links.append((Rect(min(xs), min(ys), max(xs), max(ys)), url))
    return links


def _unwrap(page: Page) -> None:
    """Proceedings and stamping tools include the whole page as one drawing, which is no figure."""
    own = [word.text for word in page.words if not word.included]
    if len(own) < 0.2 * len(page.words) and not any(text.startswith("Fig") for text in own):
        for word in page.words:
            word.included = False
    page.pictures = [
        picture
        for picture in page.pictures
        if picture.area < 0.3 * page.area
        or sum(not word.included and picture.holds(word) for word in page.words)
        < 0.7 * len(page.words)
    ]


def _read_metadata(pdf: pypdfium2.PdfDocument) -> dict[str, str]:
    try:
        return dict(pdf.get_metadata_dict())
    except UnicodeDecodeError:  # the pages say all that matters
        return {}


def scan_notices(pages: list[Page]) -> list[str]:
    """Names the pages that are one picture each, as in a scan behind a typed cover."""
    scanned = [page for page in pages if _is_scan(page)]
    return _naming("pages with no text, which may be scans to run OCR on", scanned)


def check_fonts(pages: list[Page]) -> list[str]:
    """Refuses a PDF that is mostly gibberish, and names the pages of one that is so in part."""
    verdicts = [is_garbled(page) for page in pages]
    if verdicts.count(True) > verdicts.count(False):
        raise Unusable(_WRONG_FONTS)
    garbled = list(compress(pages, verdicts))
    return _naming("pages whose fonts may name the wrong letters, to run OCR on", garbled)


def _naming(what: str, pages: list[Page]) -> list[str]:
    listed = ", ".join(str(page.number) for page in pages[:10]) + ", …" * (len(pages) > 10)
    return [f"{what}: {listed}"] if pages else []


def _is_scan(page: Page) -> bool:
    return any(picture.area > 0.8 * page.area for picture in page.pictures) and (
        sum(len(word.text) for word in page.words) < _MIN_CHARACTERS_A_PAGE
    )


def _check_text(pages: list[Page]) -> None:
    text = "".join([word.text for page in pages for word in page.words])
    pictured = sum(any(picture.area > page.area / 2 for picture in page.pictures) for page in pages)
    if not text or (2 * pictured > len(pages) and len(text) < _MIN_CHARACTERS_A_PAGE * len(pages)):
        raise ReadError("the PDF has no text: it is a scan or blank; run OCR first (ocrmypdf)")
    sample = text[:: len(text) // 2000 + 1]
    if sum(map(str.isalnum, sample)) < 0.4 * len(sample):
        raise Unusable(_WRONG_FONTS)
