"""The areas of a page that may be tables: text between like rules, or lines with aligned gaps."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kgbuild.read.pdf.captions import SUBCAPTION, Caption
from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.tables.phrases import count_numbers

_NUMBERED_HEADING = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){0,3}\.? [A-Z][^\d]*$")
_MIN_WIDTH = 40  # points, of a table
_MAX_GAP = 30  # between two of its rows


class Block(Rect, eq=False):
    lines: list[Line]
    framed: bool  # it has rules of one width above and below some of its text
    ruled: bool

    @property
    def included(self) -> bool:
        return self.lines[0].included

    def absorb(self, other: "Block") -> None:
        box = bounds((self, other))
        self.left, self.top, self.right, self.bottom = box.left, box.top, box.right, box.bottom
        self.lines += other.lines
        self.framed |= other.framed
        self.ruled |= other.ruled


def find_blocks(
    lines: Sequence[Line],
    rules: Sequence[Rect],
    captions: Sequence[Caption],
    prose: set[Line],
) -> list[Block]:
    """`lines` are those outside the captions. `prose` are those that read as running text."""
    frames = _frames(lines, [rule for rule in rules if rule.width > _MIN_WIDTH], captions, prose)

    framed = {line for frame in frames for line in frame.lines}
    loose = [
        line
        for line in lines
        if line not in framed
        and line not in prose
        and not (line.gap < 1.6 and _NUMBERED_HEADING.match(line.text))
        and not (line.gap < 1 and SUBCAPTION.match(line.text))
    ]
    loose_rules = [
        rule
        for rule in rules
        if rule.width > _MIN_WIDTH and not any(frame.holds(rule) for frame in frames)
    ]
    barriers: list[Rect] = [*captions, *(prose - framed)]
    return _grow(frames, loose, loose_rules, barriers)


def prose_lines(lines: Sequence[Line], rules: Sequence[Rect], body_size: float) -> set[Line]:
    """Long lines without wide gaps, and the short ones that end their paragraphs."""
    prose: set[Line] = set()
    wordy = [line.size > 0.7 * body_size and _is_wordy(line) for line in lines]
    for index, line in enumerate(lines):
        previous = lines[index - 1]
        goes_on = previous in prose and line.follows(previous, 1.35)
        if wordy[index] and (goes_on or not any(_stands_on(line, rule) for rule in rules)):
            # Wide spaces are those of a narrow table, unless they fill out a paragraph's line.
            neighbours = [at for at in (index - 1, index + 1) if 0 <= at < len(lines) and wordy[at]]
            if line.gap < 0.55 or any(_are_justified(line, lines[at]) for at in neighbours):
                prose.add(line)
        if goes_on and line.gap < 1.15 and line.left < previous.left + 1:
            prose.add(line)
    return prose


def _is_wordy(line: Line) -> bool:
    return (
        line.gap < 1.15
        and len(line.text) > 35
        and line.text.count(" ") > 4
        and count_numbers(line.text) < 0.3 * len(line.words)
    )


def _stands_on(line: Line, area: Rect) -> bool:
    """Whether the line is directly above a rule or frame, as a header with no rule over it is."""
    return (
        0 < area.top - line.base < 0.75 * line.size
        and area.left - 1 < line.left
        and line.right < area.right + 1
    )


def _are_justified(line: Line, other: Line) -> bool:
    return abs(line.right - other.right) < 1.5 and abs(line.base - other.base) < 2.1 * line.size


def _frames(
    lines: Sequence[Line], rules: Sequence[Rect], captions: Sequence[Caption], prose: set[Line]
) -> list[Block]:
    by_height = sorted(lines, key=lambda line: line.y)
    heights = [line.y for line in by_height]

    def lines_in(area: Rect) -> list[Line]:
        found = by_height[bisect_left(heights, area.top) : bisect_left(heights, area.bottom)]
        return [line for line in found if line.x_overlap(area) > min(3, line.width / 2)]

    chains: list[list[Rect]] = []
    for rule in rules:
        for chain in reversed(chains):
            last = chain[-1]
            if abs(last.left - rule.left) < 3 and abs(last.right - rule.right) < 3:
                band = bounds((last, rule))
                beneath = lines_in(Rect(rule.left, rule.y, rule.right, rule.y + 25))
                if not any(band.x_overlap(c) > 3 and band.y_overlap(c) > 3 for c in captions) and (
                    _is_table_band(band, lines_in(band), beneath, prose)
                ):
                    chain.append(rule)
                else:
                    chains.append([rule])
                break
        else:
            chains.append([rule])

    frames: list[Block] = []
    for area in sorted(map(bounds, chains), key=lambda area: -area.width):
        if not lines_in(area):
            continue
        frame = Block(area.left, area.top, area.right, area.bottom, [], True, True)
        outer = (
            f for f in frames if f.x_overlap(area) > 0.7 * area.width and f.y_overlap(area) > 0
        )
        if host := next(outer, None):
            host.absorb(frame)
        else:
            frames.append(frame)
    taken: set[Line] = set()
    for frame in frames:
        frame.lines = [line for line in lines_in(frame) if line not in taken]
        taken.update(frame.lines)
    return [frame for frame in frames if frame.lines]


def _is_table_band(band: Rect, inside: list[Line], beneath: list[Line], prose: set[Line]) -> bool:
    """Whether what lies between two rules of one width is part of a table."""
    if band.height < 4:
        return True
    if not inside or (SUBCAPTION.match(inside[0].text) and all(line.gap < 1 for line in inside)):
        # The space between two tables, unless the rows go on without a new header.
        return band.height < 30 and bool(beneath) and _is_data(beneath[0])
    if any(
        line.left < band.left - 1.5 * line.size or line.right > band.right + 1.5 * line.size
        for line in inside
    ):
        return False
    # A cell's text is set in from the rules; a paragraph between two tables is not.
    flush = sum(
        line in prose and line.left < band.left + 2 and line.right > band.right - 2
        for line in inside
    )
    if flush >= 2:
        return False
    # Nor are the page's columns, which start well below a table and may end at a footer's rule.
    is_set_off = inside[0].top - band.top > 1.5 * inside[0].size
    if is_set_off and sum(line in prose for line in inside) > max(2, 0.7 * len(inside)):
        return False
    edges = [band.top, *(line.y for line in inside), band.bottom]
    return max(lower - upper for upper, lower in pairwise(edges)) < 70


def _is_data(line: Line) -> bool:
    return count_numbers(line.text) >= max(1, 0.3 * len(line.words))


def _grow(
    frames: list[Block],
    lines: list[Line],
    rules: list[Rect],
    barriers: list[Rect],
) -> list[Block]:
    """Join frames, loose rules and loose lines that touch. Two frames stay apart."""
    ruled_areas = [*rules, *(bounds([frame]) for frame in frames)]
    items = [
        *frames,
        *(Block(r.left, r.top, r.right, r.bottom, [], False, True) for r in rules),
        *(Block(x.left, x.top, x.right, x.bottom, [x], False, False) for x in lines),
    ]
    blocks: list[Block] = []
    nearby: list[Block] = []
    for item in sorted(items, key=lambda item: item.top):
        nearby = [block for block in nearby if block.bottom > item.top - _MAX_GAP]
        touching = [block for block in nearby if _touches(block, item, barriers)]
        host = None
        for block in touching:
            if host is None and not (block.framed and item.framed and _is_new_table(block, item)):
                host = block
                host.absorb(item)
            elif host and not (block.framed and host.framed):
                host.absorb(block)
                blocks.remove(block)
                nearby.remove(block)
        if host is None:
            blocks.append(item)
            nearby.append(item)
    for block in blocks:
        _trim(block, ruled_areas)
    return [block for block in blocks if len(block.lines) > 1 or (block.lines and block.framed)]


def _is_new_table(upper: Block, lower: Block) -> bool:
    return upper.y_overlap(lower) > 0 or not _is_data(lower.lines[0])


def _touches(block: Block, item: Block, barriers: list[Rect]) -> bool:
    gap = item.top - block.bottom
    if block.x_overlap(item) < 0:
        return False
    if item.lines and block.lines and item.included != block.included:
        return False
    size = item.lines[0].size if item.lines else block.lines[-1].size if block.lines else 4
    if block.framed and item.width > block.width + 3 * size:
        return False
    if gap > _reach(block, item) * size:
        return False
    between = Rect(max(block.left, item.left), block.bottom, min(block.right, item.right), item.top)
    return gap < 3 or not any(
        b.y_overlap(between) > 2 and b.x_overlap(between) > 0 for b in barriers
    )


def _reach(block: Block, item: Block) -> float:
    """How far below a block, in font sizes, an item may lie and still be part of it."""
    if not item.lines or item.lines[0].gap <= 1:
        return 0.95
    row = item.lines[0]
    # Groups of rows may be parted by an empty one; the next group's scores line up with the last.
    if _is_data(row) and any(abs(row.right - line.right) < 3 for line in block.lines[-3:]):
        return 2.6
    return 0.95 if block.framed else 1.5


def _trim(block: Block, ruled_areas: list[Rect]) -> None:
    """Drop the notes and titles at either end: lines of one piece that no rule holds in."""
    anchors = [area for area in ruled_areas if block.holds(area)]
    baselines = Counter(round(line.base) for line in block.lines)
    rows = [
        line
        for line in block.lines
        if _is_row(line)
        or baselines[round(line.base)] > 1
        or any(_stands_on(line, area) for area in anchors)
    ]
    if not anchors and not rows:
        block.lines = []
        return
    core = bounds([*anchors, *rows])
    open_top = all(area.top > core.top + 2 for area in anchors)
    open_bottom = all(area.bottom < core.bottom - 2 for area in anchors)
    block.lines = [
        line
        for line in block.lines
        if core.top - (1.5 * line.size if open_top else 0)
        < line.y
        < core.bottom + (line.size if open_bottom else 0)
    ]
    box = bounds([core, *block.lines])
    block.left, block.top, block.right, block.bottom = box.left, box.top, box.right, box.bottom


def _is_row(line: Line) -> bool:
    return line.gap > 0.8 or count_numbers(line.text) > max(1, len(line.words) / 2)
