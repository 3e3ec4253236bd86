"""The parts of a paper that speak of each table, as ranges of one stream of words."""

import re
from collections import defaultdict
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from kgbuild.document import Document, Table
from kgbuild.extract.tables.mentions import Stream
from kgbuild.layout import Layout
from kgbuild.names.text import LONGEST_NAME, sentences, without_addresses
from kgbuild.numbers import possible_scores
from kgbuild.surroundings import SET_UP, citing_places, home_section, section_path

Range = tuple[int, int]

MOST_CELLS = 20_000
_MOST_TABLES = 50
_DECIMAL = re.compile(r"\d\.\d")
_LONGEST_PROSE = 400_000  # characters; a book must not make a table slow
_LONGEST_CAPTION = 1500
_CITATIONS_READ = 3
_BEFORE, _AFTER = 500, 700  # characters around a citation of the table
_RELATED = re.compile(r"(?i)related|background|prior work|preliminar")


@dataclass
class Surroundings:
    """One table with scores, and the texts about it."""

    layout: Layout
    caption: str
    lead: str  # its first sentence
    part: str  # what it says of this sub-table alone
    siblings: tuple[int, int]  # its place among the tables under that caption, and their count
    citing: str  # the sentences that cite the table
    nearby: str  # the text around those
    headings: str  # of its section, and of those that hold that
    in_appendix: bool
    anchor: int  # where it is first discussed
    ranges: dict[str, list[Range]]


class Paper:
    def __init__(self, document: Document, layouts: list[Layout]) -> None:
        self.document = document
        self.title = (document.title or "")[:LONGEST_NAME]
        self._texts, room = [], _LONGEST_PROSE
        for section in document.sections:
            self._texts.append(section.text[:room])
            room -= len(self._texts[-1])
        headings = [section.heading[:LONGEST_NAME] for section in document.sections]
        captions = [_caption(layout.table) for layout in layouts]
        cells = ["\n".join(cell.text for cell in layout.labels) for layout in layouts]
        cited = "\n".join((r.title or "")[:LONGEST_NAME] for r in document.references[:500])
        prose = [text for pair in zip(headings, self._texts, strict=True) for text in pair]
        self.stream = Stream([self.title, *prose, *captions, *cells, cited])
        self.prose = "\n".join([self.title, *prose])
        self.abstract = next(iter(self._texts), "")[:3000]
        self.tabular = "\n".join([*captions, *cells])
        self._first_caption, self._count = 1 + len(prose), len(layouts)
        self._citing = citing_places(document)
        self._by_number = defaultdict(list)
        for table in document.tables:
            self._by_number[table.number or table.table_id].append(table)
        self.tables = [self._surroundings(layout, place) for place, layout in enumerate(layouts)]

    def _passages(self, first: int, count: int = 1) -> Range:
        return int(self.stream.bounds[first]), int(self.stream.bounds[first + count])

    def _section(self, index: int) -> Range:
        return self._passages(1 + 2 * index, 2)

    @property
    def ranges(self) -> dict[str, list[Range]]:
        """The parts of the paper as a whole."""
        sections = list(enumerate(self.document.sections))
        start, end = self._passages(1, 2 * len(sections))
        name, colon, _ = self.title.partition(":")
        return {
            "prose": [(0, end)],
            "captions": [self._passages(self._first_caption, self._count)],
            "cells": [self._passages(self._first_caption + self._count, self._count)],
            "references": [self._passages(self._first_caption + 2 * self._count)],
            "title": [self._passages(0)],
            "before_colon": [(0, self.stream.place(0, len(name)) if colon else 0)],
            "abstract": [(start, min(self._section(0)[1], start + 400))] if sections else [],
            "opening": [(start, min(start + 1300, end))],
            "set_up": [self._section(i) for i, s in sections if SET_UP.search(s.heading)],
            "related": [self._section(i) for i, s in sections if _RELATED.search(s.heading)],
            "conclusion": [self._section(i) for i, s in sections if "onclusion" in s.heading],
            "headings": [self._passages(1 + 2 * index) for index, _ in sections[:200]],
        }

    def _surroundings(self, layout: Layout, place: int) -> Surroundings:
        table = layout.table
        caption, passage = _caption(table), self._first_caption + place
        lead = next((text for _, text in sentences(caption)), "")
        siblings = self._by_number[table.number or table.table_id]
        shared = commonprefix([each.caption for each in siblings[:20]])  # noqa: RUF071
        part = table.caption[len(shared.rpartition(" ")[0]) :] if shared != table.caption else ""
        places = self._citing.get(table.number, [])
        home = home_section(table, places)
        path = section_path(self.document, home)
        citing, nearby, citing_ranges, nearby_ranges = [], [], [], []
        for index, offset in sorted(places, key=lambda at: at[0] != home)[:_CITATIONS_READ]:
            text = self._texts[index]
            start, end = max(0, offset - _BEFORE), min(offset + _AFTER, len(text))
            near = [(start + at, s) for at, s in sentences(text[start:end])]
            for at, sentence in [(at, s) for at, s in near if at <= offset][-1:]:
                citing.append(sentence)
                citing_ranges.append(self._characters(2 + 2 * index, at, at + len(sentence)))
                nearby.append(text[start:end])
                nearby_ranges.append(self._characters(2 + 2 * index, start, end))
        section = [] if home is None else [self._section(home)]
        end = len(table.caption)
        ranges = {
            "part": [self._characters(passage, end - len(part), end)]
            if end == len(caption)
            else [],
            "lead": [self._characters(passage, 0, len(lead))],
            "caption": [self._passages(passage)],
            "citing": citing_ranges,
            "nearby": nearby_ranges,
            "headings": [self._passages(1 + 2 * index) for index in path],
            "section": section,
            "chapter": [(self._section(path[-1])[0], section[0][1])] if path else [],
            "cells": [self._passages(passage + self._count)],
            "last_caption": [self._passages(passage - 1)] if place else [],
            "last_cells": [self._passages(passage + self._count - 1)] if place else [],
            "next_caption": [self._passages(passage + 1)] if place + 1 < self._count else [],
        }
        sections = self.document.sections
        return Surroundings(
            layout,
            caption,
            lead,
            part[:LONGEST_NAME],
            (next(at for at, each in enumerate(siblings) if each is table), len(siblings)),
            citing=" ".join(citing),
            nearby="\n".join(nearby),
            headings="\n".join(sections[index].heading[:LONGEST_NAME] for index in path),
            in_appendix=home is not None and sections[home].kind == "appendix",
            anchor=next((stop for _, stop in citing_ranges + section), 0),
            ranges=ranges,
        )

    def _characters(self, passage: int, start: int, end: int) -> Range:
        first, stop = self._passages(passage)
        places = np.clip([self.stream.place(passage, at) for at in (start, end)], first, stop)
        return int(places[0]), int(places[1])


def parts_of(document: Document) -> list[Paper]:
    """Its tables with numbers. Those of a book are read a few at a time, to bound the memory."""
    parts: list[list[Layout]] = []
    room = 0
    for layout in (Layout(table) for table in document.tables if len(table.cells) <= MOST_CELLS):
        if layout.scores and layout.labels:
            size = max(len(layout.table.cells), MOST_CELLS // _MOST_TABLES)
            if size > room:
                parts.append([])
                room = MOST_CELLS
            parts[-1].append(layout)
            room -= size
    return [Paper(document, layouts) for layouts in parts]


def unread(table: Table) -> str:
    """Why a table that is in no part could not be read; nothing if it just has no scores."""
    if not any(cell.text for cell in table.cells):
        return "it has no cells"
    if len(table.cells) > MOST_CELLS:
        return f"it has more than {MOST_CELLS:,} cells"
    if any(possible_scores(cell.text) for cell in table.cells):
        return "it has no headings"
    decimals = sum(len(_DECIMAL.findall(cell.text[:LONGEST_NAME])) for cell in table.cells)
    return "its numbers stand among words" if decimals > len(table.cells) / 2 else ""


def _caption(table: Table) -> str:
    return without_addresses(f"{table.caption} {table.notes}".strip()[:_LONGEST_CAPTION])
