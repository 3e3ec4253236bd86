"""The tables of one page, and the lines that are left as its text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.captions import SUBCAPTION, Caption, find_captions, paragraph_at
from kgbuild.read.pdf.geometry import Page, Rect, bounds
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.tables.blocks import Block, find_blocks, prose_lines
from kgbuild.read.pdf.tables.grid import Grid, build_grid
from kgbuild.read.pdf.tables.pairing import pair_captions
from kgbuild.read.pdf.tables.phrases import count_numbers, split_phrases, tilted_phrase
from kgbuild.read.pdf.tables.rules import horizontal_rules, vertical_rules

_NOTE = re.compile(r"[*†‡§¶⋆]|Notes?\b|Abbreviations?\b")


class FoundTable(NamedTuple):
    page: Page
    angle: int
    area: Rect
    grid: Grid
    caption: Caption | None
    subcaption: list[Line]
    notes: list[Line]
    order: int


def find_tables(
    page: Page, lines: list[Line], body_size: float
) -> tuple[list[FoundTable], list[Line]]:
    """The tables, and the lines outside them and outside all captions."""
    tables: list[FoundTable] = []
    for angle, count in Counter(line.angle for line in lines).most_common():
        if angle % 90 == 0 and count > 2:
            frame = _Frame(page, lines, angle, body_size)
            tables += frame.tables()
            lines = [line for line in lines if line not in frame.used]
    return sorted(tables, key=lambda table: table.order), lines


class _Frame:
    """A page, turned so that the text at one angle is upright."""

    def __init__(self, page: Page, lines: Sequence[Line], angle: int, body_size: float) -> None:
        self.page, self.angle, self.body_size = page, angle, body_size
        self.strokes = [rule.turned(angle) for rule in page.rules]
        self.rules = horizontal_rules(self.strokes)
        self.pictures = [picture.turned(angle) for picture in page.pictures]
        self.tilted = [line for line in lines if line.angle != angle]
        upright = [line for line in lines if line.angle == angle]
        self.captions = find_captions(upright, self.rules)
        self.used = {line for caption in self.captions for line in caption.lines}
        self.lines = [line for line in upright if line not in self.used]

    def tables(self) -> list[FoundTable]:
        if len(self.rules) < 2 and not self.captions:
            return []
        prose = prose_lines(self.lines, self.body_size)
        blocks = find_blocks(self.lines, self.rules, self.pictures, self.captions, prose)
        in_blocks = {line for block in blocks for line in block.lines}
        subcaptions = self._subcaptions(blocks, in_blocks)
        in_blocks.update(line for own in subcaptions for line in own)
        paragraphs = [
            line for line in self.lines
            if line in prose and line not in in_blocks and line.size > 0.95 * self.body_size
            and not _NOTE.match(line.text)
        ]  # fmt: skip
        captions = pair_captions(self.captions, blocks, paragraphs)
        # Sub-captions stand all above or all below their tables, and the first one shows which.
        above = (
            bool(subcaptions)
            and any(0 < block.top - subcaptions[0][-1].bottom < 25 for block in blocks)
            and not any(
                0 < subcaptions[0][0].top - block.bottom < 25
                and block.x_overlap(subcaptions[0][0]) > 0
                for block in blocks
            )
        )
        tables = []
        for block in blocks:
            caption = captions.get(block)
            if not caption and not self._may_stand_alone(block):
                continue
            grid = self._grid(block)
            if not _is_table(grid, block, captioned=caption is not None):
                continue
            self.used.update(block.lines)
            self.used.update(self._tilted_in(block))
            subcaption = _nearest(subcaptions, block, above=above)
            self.used.update(subcaption)
            order = min(line.words[0].order for line in block.lines)
            notes = self._notes(block, in_blocks)
            self.used.update(notes)
            tables.append(
                FoundTable(self.page, self.angle, block, grid, caption, subcaption, notes, order)
            )
        return tables

    def _subcaptions(self, blocks: list[Block], in_blocks: set[Line]) -> list[list[Line]]:
        return [
            paragraph_at(self.lines, index, self.rules)
            for index, line in enumerate(self.lines)
            if line not in in_blocks
            and SUBCAPTION.match(line.text)
            and any(block.x_overlap(line) > 0 and block.y_overlap(line) > -40 for block in blocks)
        ]

    def _may_stand_alone(self, block: Block) -> bool:
        """With no caption to vouch for it, a table needs rules and numbers, and no drawing."""
        return (
            block.framed
            and sum(count_numbers(line.text) for line in block.lines) >= 4
            and not any(
                picture.x_overlap(block) > 0
                and picture.y_overlap(block) > 0
                and picture.height < 0.9 * self.page.height
                for picture in self.pictures
            )
        )

    def _tilted_in(self, block: Block) -> list[Line]:
        found = []
        for line in self.tilted:
            box = line.turned(self.angle - line.angle)
            # Upright headings may rise above a table's first rule, and group labels stand before it.
            if block.holds(box) or (
                not any(picture.holds(box) for picture in self.pictures)
                and box.x_overlap(block) > -12
                and -6 < box.bottom - block.top < block.height + 6
                and box.height < 150
            ):
                found.append(line)
        return found

    def _grid(self, block: Block) -> Grid:
        near = Rect(block.left - 2, block.top - 2, block.right + 2, block.bottom + 2)
        verticals = vertical_rules(stroke for stroke in self.strokes if near.holds(stroke))
        rules = [rule for rule in self.rules if near.holds(rule)]
        phrases = split_phrases(block.lines, verticals)
        phrases += [tilted_phrase(line, self.angle) for line in self._tilted_in(block)]
        return build_grid(phrases, rules, verticals)

    def _notes(self, block: Block, in_blocks: set[Line]) -> list[Line]:
        """The small print directly under a table."""
        notes: list[Line] = []
        bottom = block.bottom
        for line in sorted(self.lines, key=lambda line: line.top):
            if line.y < bottom or line.x_overlap(block) <= 0 or line in self.used:
                continue
            is_note = line.size < 0.93 * self.body_size or _NOTE.match(line.text)
            if (
                not (is_note or notes and line.follows(notes[-1], 1.35))
                or line.top - bottom > (0.6 if notes else 1.1) * line.size
                or line in in_blocks
            ):
                break
            notes.append(line)
            bottom = line.bottom
        return notes


def _is_table(grid: Grid, block: Block, *, captioned: bool) -> bool:
    if captioned:
        return block.framed or (grid.height > 1 and grid.width > 1)
    numbers = sum(slot.is_number for slot in grid.slots)
    return (
        grid.height > 1
        and grid.width > 1
        and 3 * numbers > len(grid.slots) > 0.6 * grid.height * grid.width
    )


def _nearest(subcaptions: list[list[Line]], block: Block, *, above: bool) -> list[Line]:
    for own in subcaptions:
        box = bounds(own)
        gap = block.top - box.bottom if above else box.top - block.bottom
        if -2 < gap < 25 and box.x_overlap(block) > 0.5 * min(box.width, block.width):
            return own
    return []
