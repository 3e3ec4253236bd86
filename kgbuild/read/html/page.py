"""Assemble the Document of a LaTeXML page."""

import re
from pathlib import Path
from typing import Literal

from lxml import etree

from kgbuild.document import Document, Reference, Section
from kgbuild.errors import ReadError
from kgbuild.read.cells import CONTROL, tidy
from kgbuild.read.decoding import decode, read_paper
from kgbuild.read.html.tables import read_tables
from kgbuild.read.html.text import Element, classes, find_all, is_printed, line
from kgbuild.read.names import names_in
from kgbuild.read.references import arxiv_year, parse_reference

MAX_BYTES = 50_000_000
_TOO_DEEP = "the page is nested far more deeply than any paper"
_LEVELS = {"chapter": 1, "section": 1, "appendix": 1, "subsection": 2, "subsubsection": 3}
_NOT_PROSE = (
    "ltx_figure",
    "ltx_table",
    "ltx_float",
    "ltx_tabular",
    "ltx_authors",
    "ltx_bibliography",
    "ltx_TOC",
    "ltx_keywords",
)
_ID = r"(\d{4}\.\d{4,5}|[a-z-]{2,10}(?:\.[A-Z]{2})?/\d{7})(?:v([0-9]{1,3}))?"
# Only places that name this very paper: a link in the text may lead to another.
_OWN_ADDRESS = [
    ("//*[@id='watermark-tr']//text()", rf"arXiv:{_ID}"),
    ("//base/@href | //link[@rel='canonical']/@href", rf"/(?:html|abs)/{_ID}"),
    ("//head/title/text()", rf"^\s*\[{_ID}\]"),
    ("//img[contains(@class, 'ltx_graphics')]/@src", rf"/html/{_ID}/"),
]


def read_html(path: Path) -> Document:
    try:
        return _read(CONTROL.sub("", decode(read_paper(path, MAX_BYTES), path.name)))
    except RecursionError as error:
        raise ReadError(_TOO_DEEP) from error


def _read(source: str) -> Document:
    # At a limit, such as 10 MB for an embedded image, the parser stops as if the page had ended.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(source.encode(), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise ReadError(_TOO_DEEP)
    articles = [] if root is None else find_all(root, "ltx_document")
    if not articles:
        raise ReadError("not a paper from ar5iv, arxiv.org/html or LaTeXML")
    article = articles[0]
    if article.tag == "article" and "</article" not in source:
        raise ReadError("the page is cut off; save it again")
    prose = _Prose(article)
    titles = find_all(article, "ltx_title_document")
    document = Document(
        title=(line(titles[0], keep_marks=False) or None) if titles else None,
        authors=_authors(article),
        sections=prose.sections,
        references=[_reference(item) for item in find_all(article, "ltx_bibitem")],
    )
    for table, element in read_tables(article):
        table.table_id = f"t{len(document.tables) + 1}"
        owners = (prose.indexes.get(owner) for owner in element.iterancestors())
        table.section = next((index for index in owners if index is not None), None)
        document.tables.append(table)
    if not document.sections and not document.tables:
        raise ReadError("the page holds no text")
    for where, pattern in _OWN_ADDRESS:
        if found := re.search(pattern, str(root.xpath(f"string({where})"))):
            document.arxiv_id, document.year = found[1], arxiv_year(found[1])
            document.version = int(found[2]) if found[2] else None
            break
    return document


class _Prose:
    def __init__(self, article: Element) -> None:
        self.sections: list[Section] = []
        self.indexes: dict[Element, int] = {}
        self._paragraphs: list[list[str]] = []
        self._run_in = ""  # the heading of a \paragraph, which opens the next text
        for abstract in find_all(article, "ltx_abstract")[:1]:
            self._section(abstract, Section("Abstract", "", kind="abstract"))
        opening: list[str] = []
        self._walk(article, opening, "body")
        if opening and all(section.kind == "abstract" for section in self.sections):
            self.sections.append(Section("", ""))
            self._paragraphs.append(opening)
        for section, paragraphs in zip(self.sections, self._paragraphs, strict=True):
            section.text = "\n".join(paragraphs)

    def _section(self, element: Element, section: Section) -> None:
        self.indexes[element] = len(self.sections)
        self.sections.append(section)
        self._paragraphs.append([])
        self._walk(element, self._paragraphs[-1], section.kind)

    def _walk(
        self, parent: Element, paragraphs: list[str], kind: Literal["abstract", "body", "appendix"]
    ) -> None:
        for child in parent:
            names = classes(child)
            level = next((_LEVELS[name[4:]] for name in names if name[4:] in _LEVELS), 0)
            if child in self.indexes or any(name in _NOT_PROSE for name in names):
                continue
            if level:
                titles = [
                    line(each, ("ltx_tag",)) for each in child if "ltx_title" in classes(each)
                ]
                inner = "appendix" if "ltx_appendix" in names else kind
                self._section(child, Section(titles[0] if titles else "", "", level, inner))
            elif "ltx_title_paragraph" in names:
                heading = line(child, ("ltx_tag",))
                self._run_in = heading + (". " if heading[-1:].isalnum() else " ")
            elif "ltx_p" in names:
                if text := (self._run_in + line(child, _NOT_PROSE)).strip():
                    paragraphs.append(text)
                self._run_in = ""
            elif "ltx_note" not in names and child.tag != "svg":
                self._walk(child, paragraphs, kind)


def _authors(article: Element) -> list[str]:
    names = []
    for person in find_all(article, "ltx_personname"):
        # "&" is what LaTeXML leaves of \And.
        for block in _author_text(person).split("&"):
            names += names_in(map(tidy, block.split("¦")))
    return list(dict.fromkeys(names))


def _author_text(element: Element) -> str:
    """The text with "¦" for a new line, and commas for the marks and wide spaces between names."""
    if element.tag == "br":
        return "¦"
    if element.tag in ("sup", "math") or not is_printed(element):
        return ","
    inner = "".join(_author_text(child) + (child.tail or "") for child in element)
    return re.sub("[\u2002-\u2004]|\xa0\xa0", ",", (element.text or "") + inner)


def _reference(item: Element) -> Reference:
    return parse_reference(item.get("id", ""), line(item, ("ltx_tag", "ltx_bib_cited")))
