"""The built-in PDF reader: words and rules from PDFium, and everything else from their geometry."""

from pathlib import Path

from kgbuild.document import Document
from kgbuild.read.pdf.bibliography import read_references
from kgbuild.read.pdf.citations import Citations
from kgbuild.read.pdf.flow import page_flow, without_margins
from kgbuild.read.pdf.front import read_front
from kgbuild.read.pdf.lines import Hyphenation, body_size, build_lines
from kgbuild.read.pdf.pages import read_pages
from kgbuild.read.pdf.sections import Outline
from kgbuild.read.pdf.tables.assembly import assemble_tables
from kgbuild.read.pdf.tables.finder import find_tables


def read_pdf(path: Path) -> Document:
    """Read a paper. Raises ReadError with the cause for a file that cannot be read."""
    pages, metadata = read_pages(path)
    printed = [build_lines(page.words) for page in pages]
    all_lines = [line for lines in printed for line in lines]
    size = body_size(all_lines)
    hyphenation = Hyphenation(all_lines)

    found, flow = [], []
    for page, lines in zip(pages, without_margins(pages, printed), strict=True):
        tables, rest = find_tables(page, lines, size)
        found += tables
        flow += page_flow(page, rest, size)
    outline = Outline(flow, size, hyphenation)

    first = next((index for index, lines in enumerate(printed) if lines), 0)
    front_matter = [item.line for item in outline.front_matter if item.page is pages[first]]
    running_text = {item.line for item in outline.running_text if item.line.size > 0.88 * size}
    document = read_front(
        pages[first], printed[first], front_matter, running_text, metadata, hyphenation
    )
    document.sections = outline.sections
    document.references = read_references(outline.reference_lines, hyphenation)
    sections = [outline.section_at(table.page.number, table.order) for table in found]
    document.tables = assemble_tables(found, sections, hyphenation, Citations(document.references))
    return document
