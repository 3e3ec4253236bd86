"""The built-in PDF reader: words and rules from PDFium, and the rest from their geometry."""

import re
from pathlib import Path

from kgbuild.document import Document
from kgbuild.read.dating import date_by_file
from kgbuild.read.pdf.bibliography import read_references
from kgbuild.read.pdf.citations import Citations
from kgbuild.read.pdf.extent import check_one_paper, first_page
from kgbuild.read.pdf.flow import FlowLine, page_flow, without_margins
from kgbuild.read.pdf.front import read_front, read_stamp
from kgbuild.read.pdf.lines import Hyphenation, body_size, build_lines
from kgbuild.read.pdf.links import read_code_url
from kgbuild.read.pdf.pages import check_fonts, read_pages, scan_notices
from kgbuild.read.pdf.sections import Outline
from kgbuild.read.pdf.tables.assembly import assemble_tables
from kgbuild.read.pdf.tables.finder import FoundTable, find_tables


def read_pdf(path: Path) -> Document:
    """Read a paper. Raises ReadError with the cause for a file that cannot be read."""
    pages, metadata = read_pages(path)
    notices = scan_notices(pages) + check_fonts(pages)
    printed = [build_lines(page.words) for page in pages]
    all_lines = [line for lines in printed for line in lines]
    size = body_size(all_lines)
    hyphenation = Hyphenation(all_lines)
    first = first_page(pages, printed, size)
    cover = [line for lines in printed[:first] for line in lines]
    pages, printed = pages[first:], printed[first:]
    check_one_paper(pages, printed, size)

    tables: list[FoundTable] = []
    flow: list[FlowLine] = []
    for page, lines in zip(pages, without_margins(pages, printed), strict=True):
        parts = find_tables(page, lines, size, tables[-1] if tables else None)
        tables += parts.tables
        flow += page_flow(page, parts.text, size, is_first=page is pages[0])
        notices += [
            f"Table {number} on page {page.number} was not read; it may be a picture"
            for number in parts.unread
        ]
    outline = Outline(flow, size, hyphenation)

    document = read_front(pages[0], printed[0], outline, size, metadata, hyphenation)
    if not document.arxiv_id:
        read_stamp(document, cover)
    document.sections, document.notices = outline.sections, notices
    document.references = read_references(outline.reference_lines, hyphenation)
    document.code_url = read_code_url(pages, printed, outline, document.title)
    if saved := re.match(r"(?:D:)?([0-9]{4})", metadata.get("CreationDate", "")):
        date_by_file(document, int(saved[1]))
    document.tables = assemble_tables(
        tables,
        [outline.section_at(table.page.number, table.order) for table in tables],
        hyphenation,
        Citations(document.references),
        # A paper with no bold at all has fonts whose names do not tell.
        knows_bold=any(word.bold for page in pages for word in page.words),
    )
    return document
