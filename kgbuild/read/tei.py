"""Read the TEI XML that Grobid writes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from lxml import etree

from kgbuild.document import Document, Reference, Section, Table
from kgbuild.errors import ReadError
from kgbuild.read.cells import Content, naming_table, place, span, tidy
from kgbuild.read.decoding import read_paper
from kgbuild.read.references import arxiv_year, find_arxiv_id, find_doi

MAX_BYTES = 50_000_000
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

Element = etree._Element


def read_tei(path: Path) -> Document:
    return parse_tei(read_paper(path, MAX_BYTES))


def parse_tei(data: bytes) -> Document:
    """Tables that Grobid could not cut into cells (before 0.6, all of them) have none."""
    root = _root(data)
    header = root.find("teiHeader")
    source = root.find("teiHeader/fileDesc/sourceDesc/biblStruct")
    paper = Reference("") if source is None else _reference(source)
    version = None if header is None else _arxiv_version(header)
    entries = root.iterfind("text/back//listBibl/biblStruct")
    document = Document(
        title=_text(root.find("teiHeader/fileDesc/titleStmt/title")) or None,
        authors=paper.authors,
        year=arxiv_year(paper.arxiv_id) or paper.year,
        arxiv_id=paper.arxiv_id,
        version=version,
        doi=paper.doi,
        sections=list(_sections(root)),
        references=[_reference(entry) for entry in entries],
    )
    if source is not None and source.find("analytic/title") is not None:
        document.venue = _text(source.find("monogr/title")) or None
        document.in_journal = source.find("monogr/title[@level='j']") is not None
    figures = list(root.iterfind("text//figure"))
    numbers = {_number(figure) for figure in figures if figure.get("type") == "table"}
    for figure in figures:
        # Grobid takes some tables for figures, and then gives only their caption.
        if figure.get("type") == "table" or _table_number(figure) not in {"", *numbers}:
            table = _table(figure, f"t{len(document.tables) + 1}")
            if table.cells or table.number:
                document.tables.append(table)
    if not document.sections and not document.tables:
        raise ReadError("the TEI holds no text")
    return document


def _root(data: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise ReadError(f"not well-formed XML: {error.msg}") from error
    if next(root.iter(etree.Entity), None) is not None:
        raise ReadError("the XML uses entities of its own, which Grobid never writes")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != "TEI":
        raise ReadError("the XML is not TEI from Grobid")
    return root


def _text(element: Element | None) -> str:
    return "" if element is None else tidy("".join(_pieces(element)))


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag != "formula" and child.get("type") != "foot":
            yield from _pieces(child)
        yield " " if child.tag in ("s", "p", "forename") else ""
        yield child.tail or ""


def _paragraphs(parent: Element, path: str) -> str:
    return "\n".join(filter(None, map(_text, parent.iterfind(path))))


def _sections(root: Element) -> Iterator[Section]:
    if abstract := _paragraphs(root, "teiHeader/profileDesc/abstract//p"):
        yield Section("Abstract", abstract, kind="abstract")
    kinds: dict[str, Literal["body", "appendix"]] = {
        "text/body/div": "body",
        "text/back/div[@type='annex']/div": "appendix",
    }
    for path, kind in kinds.items():
        for division in root.iterfind(path):
            head = division.find("head")
            number = "" if head is None else head.get("n", "")
            heading, text = _text(head), _paragraphs(division, "p")
            if heading or text:
                yield Section(heading, text, number.strip(".").count(".") + 1, kind)


def _table(figure: Element, table_id: str) -> Table:
    rows = [
        [
            Content(
                _text(cell),
                bold=None,
                citations=tuple(
                    target.lstrip("#")
                    for ref in cell.iterfind(".//ref[@type='bibr']")
                    if (target := ref.get("target"))
                ),
                col_span=span(cell.get("cols")),
            )
            for cell in row.iterfind("cell")
        ]
        for row in figure.iterfind("table/row")
    ]
    with naming_table(_number(figure)):
        cells = place(rows)[0]
    return Table(
        table_id,
        cells,
        number=_number(figure),
        caption=_text(figure.find("figDesc")),
        notes=_text(figure.find("note")),
    )


def _number(figure: Element) -> str:
    return _table_number(figure) or _text(figure.find("label")).strip(" .:")


def _table_number(figure: Element) -> str:
    """The number, if the figure calls itself a table."""
    heading = _text(figure.find("head")) or _text(figure.find("figDesc"))
    named = re.match(r"(?i)tab(?:le|\.) ?([A-Z]?\.?\d+|[IVX]+)\b", heading)
    return named[1] if named else ""


def _reference(entry: Element) -> Reference:
    titles = [title for title in map(_text, entry.iterfind("*/title")) if title]
    authors = [
        " ".join(_text(part) for part in name if part.tag in ("forename", "surname"))
        for name in entry.iterfind("*/author/persName")
    ]
    dates = (date.get("when") or _text(date) for date in entry.iterfind(".//date"))
    year = re.search(r"(?:19|20)\d\d", " ".join(dates))
    raw = _text(entry.find("note[@type='raw_reference']"))
    arxiv = _text(entry.find(".//idno[@type='arXiv']"))
    parts = [", ".join(authors), *titles, year[0] if year else ""]
    return Reference(
        key=entry.get(_XML_ID, ""),
        text=raw or ". ".join(filter(None, parts)),
        title=titles[0] if titles else None,
        authors=[name for name in authors if name],
        year=int(year[0]) if year else None,
        arxiv_id=find_arxiv_id(f"arXiv:{arxiv}" if arxiv else raw),
        doi=find_doi(_text(entry.find(".//idno[@type='DOI']"))),
    )


def _arxiv_version(header: Element) -> int | None:
    found = re.search(r"\dv([0-9]{1,3})", _text(header.find(".//idno[@type='arXiv']")))
    return int(found[1]) if found else None
