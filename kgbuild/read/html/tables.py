"""The tables of a LaTeXML page, with their captions."""

import re
from collections.abc import Iterator

from kgbuild.document import Cell, Table
from kgbuild.read.cells import Content, check_size, holds_scores, is_grid, naming_table, place, span
from kgbuild.read.html.text import Element, Writer, classes, find_all, line

_NUMBER = re.compile(r"(?i)tab(?:le|\.)\s*([\w.]*\w)")


def read_tables(article: Element) -> Iterator[tuple[Table, Element]]:
    """Each table, still without its ID, and the element that it was read from."""
    tabulars = list(_tabulars(article))
    captions = _captions(article, tabulars)
    for tabular in tabulars:
        own = captions.get(tabular, [])
        tags = (line(tag) for caption in own for tag in find_all(caption, "ltx_tag"))
        number = next((found[1] for tag in tags if (found := _NUMBER.match(tag))), "")
        with naming_table(number):
            cells, rules = _cells(tabular)
        if (cells and number) or (holds_scores(cells) if own else is_grid(cells)):
            caption = " ".join(line(caption, skip=("ltx_tag",)) for caption in own).strip()
            notes = " ".join(
                line(note, skip=("ltx_tag", "ltx_note_mark", "ltx_note_type"))
                for note in find_all(tabular, "ltx_note_content")
            )
            yield Table("", cells, number, caption, notes, rules), tabular


def _tabulars(parent: Element) -> Iterator[Element]:
    for child in parent:
        names = classes(child)
        if "ltx_tabular" in names and not _only_arranges(child):
            yield child
        elif "ltx_authors" not in names and child.tag != "math":
            yield from _tabulars(child)


def _only_arranges(tabular: Element) -> bool:
    own = max(3, sum(len(row) for row in _rows(tabular)))
    return any(
        sum(len(row) for row in _rows(inner) if len(row) > 1) > own
        for inner in find_all(tabular, "ltx_tabular")
    )


def _rows(parent: Element) -> Iterator[Element]:
    for child in parent:
        if "ltx_tr" in classes(child):
            yield child
        elif child.tag in ("thead", "tbody", "tfoot") or "ltx_t" in child.get("class", ""):
            yield from _rows(child)


def _captions(article: Element, tabulars: list[Element]) -> dict[Element, list[Element]]:
    """For each tabular, its captions from the outermost to its own."""
    wanted = set(tabulars)
    found: dict[Element, list[Element]] = {}
    boxes = {caption.getparent() for caption in find_all(article, "ltx_caption")}
    for box in filter(boxes.__contains__, article.iter()):
        items = [
            item
            for item in box.iter()
            if item in wanted or (item.getparent() is box and "ltx_caption" in classes(item))
        ]
        caption = None
        for item in reversed(items) if items[0] in wanted else items:
            if item not in wanted:
                caption = item
            elif caption is not None:
                found.setdefault(item, []).append(caption)
    return found


def _cells(tabular: Element) -> tuple[list[Cell], tuple[int, ...]]:
    elements = [[cell for cell in row if "ltx_td" in classes(cell)] for row in _rows(tabular)]
    check_size(len(elements), max(map(len, elements), default=0))
    rows = [[_content(cell) for cell in row] for row in elements]
    widths = [sum(cell.col_span for cell in row) for row in rows]
    width = max(widths, default=0)
    ruled = [
        index + below
        for index, row in enumerate(elements)
        for border, below in (("ltx_border_t", 0), ("ltx_border_b", 1))
        if widths[index] == width and all(border in cell.get("class", "") for cell in row)
    ]
    return place(rows, ruled)


def _content(cell: Element) -> Content:
    writer = Writer(keep_marks=False)
    writer.write(cell)
    # Inside a box the table is made of spans, which give these as classes.
    given = dict(re.findall(r"ltx_(colspan|rowspan)_(\d+)", cell.get("class", "")))
    return Content(
        writer.line(),
        bool(writer.bold),
        writer.marks,
        tuple(dict.fromkeys(writer.citations)),
        span(cell.get("colspan") or given.get("colspan")),
        span(cell.get("rowspan") or given.get("rowspan")),
    )
