"""A table's numbers, and for each the cells that may be its headings."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from kgbuild.document import Cell, Table
from kgbuild.names import vocabulary
from kgbuild.names.text import LONGEST_NAME
from kgbuild.numbers import Number, is_missing, parse_numbers, possible_scores

_EDGE = 4  # rows at the top and columns at the left, where a number may be a heading
_NEAREST = 3  # headings of a line that are kept besides those at its edge


class Relation(IntEnum):
    """How a heading stands to a score. They combine as bits; an IntFlag would be slow."""

    ABOVE = 1 << 0
    LEFT = 1 << 1
    RIGHT = 1 << 2
    GROUP = 1 << 3  # alone on a row above
    EARLIER_LABEL = 1 << 4  # over a gap among the row's labels
    LATER_LABEL = 1 << 5  # under such a gap: a label may be centred beside its group
    EARLIER_HEADER = 1 << 6  # before a gap among the column's headings
    LATER_HEADER = 1 << 7
    BASE = 1 << 8  # what a heading such as "+ CRF" may extend
    INTERRUPTED = 1 << 9  # a rule, or other headings and their scores, lie between


class Heading(NamedTuple):
    label: int  # into `Layout.labels`
    relation: int  # bits of Relation
    distance: int  # 0 for the nearest in that relation


class Score(NamedTuple):
    """A number that may be a score."""

    cell: Cell
    number: Number


class Layout:
    def __init__(self, table: Table) -> None:
        self.table = table
        cells = sorted(
            (replace(c, text=c.text[:LONGEST_NAME]) for c in table.cells if not is_missing(c.text)),
            key=lambda cell: (cell.row, cell.col),
        )
        self.scores = [
            Score(cell, number)
            for cell in cells
            for number in possible_scores(cell.text)
            if math.isfinite(number.value)
        ]
        self._dashes = {(c.row, c.col) for c in table.cells if c.text and is_missing(c.text)}
        self.ticks = [cell for cell in cells if is_tick(cell.text)]
        self.height = max((cell.row + cell.row_span for cell in cells), default=0)
        self.width = max((cell.col + cell.col_span for cell in cells), default=0)
        self.labels = self._labels(cells) if self.scores else []
        self._at: dict[tuple[int, int], int] = {}
        self.in_row: defaultdict[int, list[int]] = defaultdict(list)
        self.in_column: defaultdict[int, list[int]] = defaultdict(list)
        for index, cell in enumerate(self.labels):
            for row in range(cell.row, cell.row + cell.row_span):
                self.in_row[row].append(index)
                self._at |= {(row, cell.col + step): index for step in range(cell.col_span)}
            for col in range(cell.col, cell.col + cell.col_span):
                self.in_column[col].append(index)
        for indexes in self.in_row.values():
            indexes.sort(key=lambda index: self.labels[index].col)
        labelled = {(cell.row, cell.col) for cell in self.labels}
        plain = [s.cell for s in self.scores if (s.cell.row, s.cell.col) not in labelled]
        plain = plain or [score.cell for score in self.scores]
        self._score_rows = sorted({cell.row for cell in plain})
        self.first_row = min(self._score_rows, default=0)
        self.first_col = min((cell.col for cell in plain), default=0)
        self._headings: dict[tuple[int, int], list[Heading]] = {}

    def _labels(self, cells: list[Cell]) -> list[Cell]:
        """The cells with words, and the numbers that may be horizons, thresholds or sizes."""
        first_rule = min((rule for rule in self.table.rules if rule), default=0)
        repeats = Counter((cell.col, cell.text) for cell in cells if cell.col < _EDGE)
        labelled_rows = {cell.row for cell in cells if cell.col == 0}

        def may_label(cell: Cell) -> bool:
            if not (numbers := parse_numbers(cell.text)):
                return not is_tick(cell.text)
            first = numbers[0]
            round_ = not first.spread and (not first.decimals or bool(first.unit))
            in_header = cell.row < first_rule or cell.row not in labelled_rows
            short = first.decimals < 3 and not first.spread
            return (
                0 in (cell.row, cell.col)
                or (cell.col < _EDGE and (round_ or repeats[cell.col, cell.text] > 2))
                or (cell.row < _EDGE - 1 and (round_ or (in_header and short)))
            )

        return list(filter(may_label, cells))

    @cached_property
    def _groups(self) -> list[int]:
        """The labels that stand alone on a row without scores."""
        with_scores = {score.cell.row for score in self.scores}
        starting = Counter(cell.row for cell in self.labels)
        return [
            index
            for index, cell in enumerate(self.labels)
            if starting[cell.row] == 1 and cell.row not in with_scores and cell.row_span == 1
        ]

    def headings(self, cell: Cell) -> list[Heading]:
        """Every label that could say something of the cell's scores, each once."""
        place = cell.row, cell.col
        if place not in self._headings:
            found: dict[int, Heading] = {}
            candidates = [*self._above(cell), *self._beside(cell), *self._across_gaps(cell)]
            for heading in [*candidates, *self._bases(candidates)]:
                known = found.setdefault(heading.label, heading)
                if known is not heading:
                    found[known.label] = known._replace(relation=known.relation | heading.relation)
            self._headings[place] = list(found.values())
        return self._headings[place]

    def is_blank_for(self, cell: Cell, label: Cell) -> bool:
        """Whether the cell's row has a dash under or over the label, so that it does not reach."""
        return label.col < self.first_col and (cell.row, label.col) in self._dashes

    def stack(self, cell: Cell) -> list[Cell]:
        """The headings of the cell's column, outermost first."""
        wanted = [h for h in self.headings(cell) if h.relation & Relation.ABOVE]
        labels = [self.labels[h.label] for h in wanted if not h.relation & Relation.INTERRUPTED]
        return sorted(labels, key=lambda label: label.row)

    def _before(self, line: list[int], row: int) -> int:
        """How many labels of a list in reading order start above the row."""
        return bisect_left(line, row, key=lambda index: self.labels[index].row)

    def _scores_between(self, top: int, bottom: int) -> bool:
        return bisect_left(self._score_rows, top) < bisect_left(self._score_rows, bottom)

    def _above(self, cell: Cell) -> list[Heading]:
        column = self.in_column[cell.col]
        count = self._before(column, cell.row)
        kept = column[: min(count, _EDGE)] + column[max(_EDGE, count - 2 * _NEAREST) : count]
        count = self._before(self._groups, cell.row)
        groups = self._groups[max(0, count - 2) : count][::-1]
        stacked = [
            i for i in kept[::-1] if self.labels[i].row < self.first_row or not self._alone(i)
        ]
        found, interrupted = [], 0
        for distance, index in enumerate(stacked):
            inner = self.labels[stacked[distance - 1]] if distance else None
            if inner and self._heads_anew(self.labels[index], inner):
                interrupted = Relation.INTERRUPTED
            if distance < _NEAREST or self.labels[index].row < self.first_row:
                found.append(Heading(index, Relation.ABOVE | interrupted, distance))
        return found + [Heading(i, Relation.GROUP, distance) for distance, i in enumerate(groups)]

    def _alone(self, index: int) -> bool:
        place = bisect_left(self._groups, index)
        return self._groups[place : place + 1] == [index]

    def _heads_anew(self, outer: Cell, inner: Cell) -> bool:
        """Whether the inner heading is of a second header, further down the table."""
        return self._scores_between(outer.row, inner.row) and not self._scores_between(
            inner.row, inner.row + 1
        )

    def _beside(self, cell: Cell) -> list[Heading]:
        row = self.in_row[cell.row]
        count = bisect_left(row, cell.col, key=lambda index: self.labels[index].col)
        left = (row[: min(count, _EDGE)] + row[max(_EDGE, count - _NEAREST) : count])[::-1]
        found, interrupted, edge = [], 0, None
        for distance, index in enumerate(left):
            label = self.labels[index]
            if edge is not None and label.col < self.first_col <= edge - 2:
                interrupted = Relation.INTERRUPTED
            found.append(Heading(index, Relation.LEFT | interrupted, distance))
            edge = label.col
        right = [index for index in row[count : count + 2] if self.labels[index].col > cell.col]
        return found + [Heading(index, Relation.RIGHT, 0) for index in right[:1]]

    def _across_gaps(self, cell: Cell) -> list[Heading]:
        """A label for several rows or columns is often written in only one of them."""
        found = []
        for col in range(min(self.first_col, cell.col, 2)):
            if (cell.row, col) in self._at:
                continue
            column = self.in_column[col]
            count = self._before(column, cell.row)
            for relation, near in (
                (Relation.EARLIER_LABEL, column[max(0, count - 1) : count]),
                (Relation.LATER_LABEL, column[count : count + 1]),
            ):
                for index in (i for i in near if self.labels[i].row >= self.first_row - 1):
                    top, bottom = sorted((self.labels[index].row, cell.row))
                    ruled = any(top < rule <= bottom for rule in self.table.rules)
                    bits = relation | Relation.INTERRUPTED * ruled
                    found.append(Heading(index, bits, bottom - top - 1))
        for row in range(min(self.first_row, cell.row, 2)):
            if (row, cell.col) in self._at:
                continue
            for relation, step in ((Relation.EARLIER_HEADER, -1), (Relation.LATER_HEADER, 1)):
                near = [self._at.get((row, cell.col + step * far), -1) for far in range(1, 6)]
                found += [
                    Heading(index, relation, distance)
                    for distance, index in enumerate(near)
                    if index >= 0 and self.labels[index].col
                ][:1]
        return found

    @cached_property
    def _base_of(self) -> dict[tuple[int, int], int]:
        """For each label that only extends another, the last one before it that does not."""
        bases: dict[tuple[int, int], int] = {}
        for relation, lines in ((Relation.LEFT, self.in_column), (Relation.ABOVE, self.in_row)):
            for line in list(lines.values()):
                base = None
                for index in line:
                    if not extends(self.labels[index].text):
                        base = index
                    elif base is not None:
                        bases[index, relation] = base
        return bases

    def _bases(self, headings: list[Heading]) -> list[Heading]:
        keys = ((h.label, h.relation & (Relation.LEFT | Relation.ABOVE)) for h in headings)
        return [
            Heading(self._base_of[key], Relation.BASE, 0) for key in keys if key in self._base_of
        ]


def is_tick(text: str) -> bool:
    return bool(vocabulary.TICK.fullmatch(text) or vocabulary.CROSS.fullmatch(text))


def extends(text: str) -> bool:
    """Whether a label only says how it differs from another: "+ CRF", "w/o attention"."""
    return bool(vocabulary.EXTENSION.match(text)) and bool(re.search(r"[^\W\d]", text))
