"""The tables of one page, and the lines that are left as its text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.captions import SUBCAPTION, Caption, find_captions, paragraph_at
from kgbuild.read.pdf.geometry import Page, Rect
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.tables.blocks import Block, find_blocks, prose_lines
from kgbuild.read.pdf.tables.grid import Grid, build_grid
from kgbuild.read.pdf.tables.pairing import figure_caption, pair_captions, pair_subcaptions
from kgbuild.read.pdf.tables.phrases import count_numbers, split_phrases, tilted_phrase
from kgbuild.read.pdf.tables.rules import horizontal_rules, vertical_rules

TOP_OF_PAGE = 0.2  # of its height
_NOTE = re.compile(r"[*†‡§¶⋆]|Notes?\b|Abbreviations?\b")
_PAGE_TURN = re.compile(r"\W*continued (?:on|from) (?:the )?(?:next|previous) page\W*", re.I)


class FoundTable(NamedTuple):
    page: Page
    angle: int
    area: Rect
    grid: Grid
    caption: Caption | None
    subcaption: list[Line]
    notes: list[Line]
    order: int
    runs_off_page: bool


class PageParts(NamedTuple):
    tables: list[FoundTable]
    text: list[Line]  # the lines outside all tables and captions
    unread: list[str]  # the numbers of the tables that have a caption but no text to read


def find_tables(
    page: Page, lines: list[Line], body_size: float, previous: FoundTable | None
) -> PageParts:
    """`previous` is the last table before this page."""
    may_go_on = bool(
        previous and previous.runs_off_page and previous.page.number == page.number - 1
    )
    tables: list[FoundTable] = []
    numbers: list[str] = []
    for angle, count in Counter(line.angle for line in lines).most_common():
        if angle % 90 == 0 and count > 1:
            frame = _Frame(page, lines, angle, body_size, may_go_on and not angle)
            tables += frame.tables()
            numbers += [caption.number for caption in frame.captions if caption.kind == "table"]
            lines = [line for line in lines if line not in frame.used]
    read = {table.caption.number for table in tables if table.caption}
    unread = [number for number in numbers if number not in read]
    return PageParts(sorted(tables, key=lambda table: table.order), lines, unread)


def _may_be_row(line: Line) -> bool:
    return line.gap > 0.5 and not line.included and count_numbers(line.text) > 0


class _Frame:
    """A page, turned so that the text at one angle is upright."""

    def __init__(
        self, page: Page, lines: Sequence[Line], angle: int, body_size: float, may_go_on: bool
    ) -> None:
        self.may_go_on = may_go_on  # a table ran off the foot of the page before
        self.page, self.angle, self.body_size = page, angle, body_size
        self.strokes = [rule.turned(angle) for rule in page.rules]
        self.rules = horizontal_rules(self.strokes)
        self.pictures = [picture.turned(angle) for picture in page.pictures]
        self.tilted = [line for line in lines if line.angle != angle]
        upright = [line for line in lines if line.angle == angle]
        self.captions = find_captions(upright, self.rules)
        self.used = {line for caption in self.captions for line in caption.lines}
        self.used.update(line for line in upright if _PAGE_TURN.fullmatch(line.text))
        self.lines = [line for line in upright if line not in self.used]

    def tables(self) -> list[FoundTable]:
        has_caption = any(caption.kind == "table" for caption in self.captions)
        may_have_table = (self.rules or self.may_go_on) and any(map(_may_be_row, self.lines))
        if not (has_caption or may_have_table):
            return []
        prose = prose_lines(self.lines, self.rules, self.body_size)
        blocks = find_blocks(self.lines, self.rules, self.captions, prose)
        claimed = {line for block in blocks for line in block.lines}
        subcaptions = self._subcaptions(blocks, claimed)
        claimed.update(line for own in subcaptions for line in own)
        paragraphs = [
            line
            for line in prose - claimed
            if line.size > 0.95 * self.body_size and not _NOTE.match(line.text)
        ]
        captions = pair_captions(self.captions, blocks, paragraphs)
        grids = {
            block: self._grid(block, captioned=block in captions)
            for block in blocks
            if not self._is_legend(block, captions)
        }
        subcaption_of = pair_subcaptions(
            subcaptions, [block for block in blocks if grids.get(block)]
        )
        shared = next((captions[block] for block in subcaption_of if block in captions), None)
        tables = []
        for block, grid in grids.items():
            if not grid:
                continue
            caption = captions.get(block) or figure_caption(block, self.captions)
            if not caption and block in subcaption_of:
                caption = shared
            subcaption, notes = subcaption_of.get(block, []), self._notes(block, claimed)
            self.used.update(block.lines, self._tilted_in(block), subcaption, notes)
            order = min(line.words[0].order for line in block.lines)
            is_last = self._ends_page(block)
            tables.append(
                FoundTable(
                    self.page, self.angle, block, grid, caption, subcaption, notes, order, is_last
                )
            )
        return tables

    def _ends_page(self, block: Block) -> bool:
        """Wide margins and footnotes may end a page's text well above its foot."""
        depth = 0 if self.angle else block.bottom / self.page.height
        if not 0.6 < depth < 0.8:
            return depth >= 0.8
        text = [x for x in self.lines if x.size > 0.93 * self.body_size and not x.text.isdigit()]
        return not any(
            other.top > block.bottom and other.x_overlap(block) > 0
            for other in (*self.captions, *text)
        )

    def _subcaptions(self, blocks: list[Block], in_blocks: set[Line]) -> list[list[Line]]:
        return [
            paragraph_at(self.lines, index, self.rules)
            for index, line in enumerate(self.lines)
            if line not in in_blocks
            and not line.included
            and SUBCAPTION.match(line.text)
            and any(block.x_overlap(line) > 0 and block.y_overlap(line) > -40 for block in blocks)
        ]

    def _is_drawing(self, block: Block) -> bool:
        """Whether curves, images or the ticks of an axis are among the block's text."""
        pictures = sum(block.holds(p) and p.area < 0.8 * block.area for p in self.pictures)
        ticks = sum(
            max(stroke.width, stroke.height) < 6
            and block.y_overlap(stroke) > -1
            and block.x_overlap(stroke) > -1
            for stroke in self.strokes
        )
        return pictures > 0 or ticks > 5

    def _is_legend(self, block: Block, captions: dict[Block, Caption]) -> bool:
        """The box of a plot's keys may stand as near to a table as a part of it would."""
        caption = captions.get(block)
        nearest = next((other for other in captions if captions[other] is caption), block)
        return (
            nearest is not block
            and not any(character.isdigit() for line in block.lines for character in line.text)
            and self._is_drawing(block)
        )

    def _tilted_in(self, block: Block) -> list[Line]:
        found, above = [], []
        for line in self.tilted:
            box = line.turned(self.angle - line.angle)
            # Headings may rise above a table's first rule, and group labels stand before it.
            if block.holds(box) or (
                line.included == block.included
                and box.x_overlap(block) > -12
                and -6 < box.bottom - block.top < block.height + 6
                and box.height < 150
            ):
                found.append(line)
            elif not line.included and block.x_overlap(box) > 0 and 0 < block.top - box.bottom < 14:
                above.append(line)
        # A row of upright headings may stand clear of the rule under it; one line is an axis's.
        return found + above if len(above) > 2 else found

    def _grid(self, block: Block, *, captioned: bool) -> Grid | None:
        """None for a block that turns out to be no table."""
        numbers = sum(count_numbers(line.text) for line in block.lines)
        goes_on = self.may_go_on and block.top < TOP_OF_PAGE * self.page.height
        # With no caption to vouch for it, a table needs rules and numbers, and no drawing.
        if not captioned and (
            not (block.ruled or goes_on) or numbers < 2 or block.included or self._is_drawing(block)
        ):
            return None
        near = Rect(block.left - 2, block.top - 2, block.right + 2, block.bottom + 2)
        verticals = vertical_rules(stroke for stroke in self.strokes if near.holds(stroke))
        rules = [rule for rule in self.rules if near.holds(rule)]
        phrases = split_phrases(block.lines, verticals)
        phrases += [tilted_phrase(line, self.angle) for line in self._tilted_in(block)]
        grid = build_grid(phrases, rules, verticals)
        is_grid = grid.height > 1 and grid.width > 1
        if captioned and not (block.included and self._is_drawing(block)):
            return grid if is_grid or block.framed else None
        is_full = len(grid.slots) > 0.6 * grid.height * grid.width
        is_numeric = 3 * sum(slot.is_number for slot in grid.slots) > len(grid.slots)
        return grid if is_grid and is_full and is_numeric and (grid.ruled_rows or goes_on) else None

    def _notes(self, block: Block, in_blocks: set[Line]) -> list[Line]:
        """The small print directly under a table."""
        notes: list[Line] = []
        bottom = block.bottom
        for line in sorted(self.lines, key=lambda line: line.top):
            if line.y < bottom or line.x_overlap(block) <= 0 or line in self.used:
                continue
            is_note = line.size < 0.93 * self.body_size or _NOTE.match(line.text)
            if (
                not (is_note or (notes and line.follows(notes[-1], 1.35)))
                or line.top - bottom > (0.6 if notes else 1.1) * line.size
                or line in in_blocks
            ):
                break
            notes.append(line)
            bottom = line.bottom
        return notes
