"""Assemble the Document of a LaTeX paper."""

import re
from pathlib import Path

from kgbuild.document import Document, Section, Table
from kgbuild.errors import ReadError
from kgbuild.read.cells import holds_scores, is_grid, naming_table
from kgbuild.read.code import find_code_url
from kgbuild.read.latex.authors import read_authors
from kgbuild.read.latex.bibliography import read_references
from kgbuild.read.latex.expand import Expander
from kgbuild.read.latex.links import passages
from kgbuild.read.latex.outline import Outline, Part
from kgbuild.read.latex.tabular import read_tabular, shorten_oversize
from kgbuild.read.latex.text import Context, Writer, line
from kgbuild.read.latex.tree import parse

_APPENDIX = re.compile(r"(?i)appendi(x|ces)\b|supplementa(ry|l)\b")


class NoText(ReadError):
    """The LaTeX prints nothing itself, though it may wrap a PDF."""


def read_latex(main: Path, root: Path) -> Document:
    """Read the paper whose main file is `main`. No file outside the folder `root` is opened."""
    try:
        return _read(Expander(main.parent.resolve() / main.name, root.resolve()))
    except RecursionError as error:
        raise ReadError("the LaTeX is nested far more deeply than any paper") from error


def _read(expander: Expander) -> Document:
    tokens = expander.expand_main()
    shorten_oversize(tokens)
    tree = parse(tokens)
    outline = Outline(tree)
    references = read_references(outline, tree, expander)
    context = Context(outline.labels, {reference.key: reference for reference in references})
    for reference in references:
        context.number(reference.key)
    sections, indexes = _sections(outline, context)
    tables = _tables(outline, context, indexes)
    if not sections and not tables:
        raise NoText("the LaTeX holds no text")
    titles = (line(nodes, context, keep_marks=False) for nodes in outline.titles)
    title = next(filter(None, titles), None)
    year = re.search(r"\b(?:19|20)\d\d\b", line(outline.date, context))
    notices = expander.notices + [
        f"Table {number} was not read; it is a picture or comes from a data file"
        for number in outline.unread_tables
    ]
    if "\\includepdf" in tokens:
        notices.append("the pages that it takes in with \\includepdf were not read")
    return Document(
        title=title,
        authors=read_authors(outline.authors),
        year=int(year[0]) if year else None,
        sections=sections,
        tables=tables,
        references=references,
        notices=list(dict.fromkeys(notices))[:10],
        code_url=find_code_url(passages(tokens), title),
    )


def _sections(outline: Outline, context: Context) -> tuple[list[Section], dict[Part, int]]:
    sections: list[Section] = []
    indexes = {}
    in_appendix = False
    for part in [outline.abstract, *outline.parts]:
        writer = Writer(context)
        writer.write(part.body)
        paragraphs = writer.paragraphs()
        heading = line(part.heading or [], context, keep_marks=False)
        if part is outline.parts[0] and len(outline.parts) > 1:
            # Before the first heading stand affiliations and the like, but sometimes the opening.
            paragraphs = [text for text in paragraphs if text.count(" ") > 25 and text[-1] == "."]
        if not paragraphs and part.heading is None:
            continue
        in_appendix = in_appendix or bool(_APPENDIX.match(heading))
        kind = "appendix" if in_appendix else part.kind
        if kind == "abstract" or (not sections and heading.lower() == "abstract"):
            heading, kind = "Abstract", "abstract"
        indexes[part] = len(sections)
        sections.append(Section(heading, "\n".join(paragraphs), part.level, kind))
    return sections, indexes


def _tables(outline: Outline, context: Context, indexes: dict[Part, int]) -> list[Table]:
    tables: list[Table] = []
    for tabular, part in outline.tabulars:
        context.number_options = tabular.number_options
        number = tabular.caption.number if tabular.caption and not tabular.in_figure else ""
        with naming_table(number):
            cells, rules, footnotes = read_tabular(tabular.node, context, outline.column_types)
        is_front_matter = part is outline.parts[0] and len(outline.parts) > 1
        if tabular.in_figure:
            is_table = holds_scores(cells)
        else:
            is_table = bool(cells and tabular.caption) or (is_grid(cells) and not is_front_matter)
        if not is_table:
            continue
        captions = filter(None, [tabular.caption, tabular.subcaption])
        notes = line(tabular.notes, context)
        notes = notes if re.search(r"[^\W\d]{2}", notes) else ""
        tables.append(
            Table(
                table_id=f"t{len(tables) + 1}",
                cells=cells,
                number=number,
                caption=" ".join(line(caption.body, context) for caption in captions).strip(),
                notes=" ".join([notes, *footnotes]).strip(),
                rules=rules,
                section=indexes.get(part),
            )
        )
    return tables
