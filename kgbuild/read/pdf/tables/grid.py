"""From the text and rules of one table to its grid."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.columns import find_cuts, split_at_cuts
from kgbuild.read.pdf.tables.labels import group_labels
from kgbuild.read.pdf.tables.phrases import PLACEHOLDERS, Phrase, by_baseline, count_numbers
from kgbuild.read.pdf.tables.rows import assign_rows, span_rows
from kgbuild.read.pdf.tables.slots import (
    Slot,
    build_slots,
    join_second_lines,
    join_wrapped_headings,
)
from kgbuild.read.pdf.tables.spans import column_areas, span_body, span_header

_MAX_HEADER_LINES = 7


class Grid(NamedTuple):
    slots: list[Slot]  # in reading order, none overlapping
    height: int
    width: int
    header_rows: int
    ruled_rows: tuple[int, ...]


def build_grid(phrases: Sequence[Phrase], rules: Sequence[Rect], verticals: Sequence[Rect]) -> Grid:
    area = bounds(phrases)
    rules = [rule for rule in rules if not _is_underline(rule, phrases)]
    full_rules = [rule for rule in rules if rule.x_overlap(area) > 0.9 * area.width]
    levels = by_baseline(phrases)
    header_end = _header_end(levels, rules, area)
    cuts = find_cuts(levels, header_end, verticals)
    slots = build_slots(split_at_cuts(levels, cuts, header_end), cuts, rules)
    slots = join_second_lines(slots, header_end, rules)
    rows = assign_rows(slots, rules)
    slots = _without_overlaps(slots)
    header_rows = bisect(rows, header_end)
    columns = column_areas(slots, cuts, header_rows)
    for header in (range(header_rows), *_inner_headers(slots, header_rows, len(rows))):
        span_header(slots, rows, header, columns, rules, verticals)
    slots = join_wrapped_headings(slots, header_rows, rules)
    span_body(slots, header_rows, columns, verticals)
    span_rows(slots, rows, header_rows, rules)
    slots = group_labels(slots, rows, header_rows, rules)
    slots = sorted(_without_overlaps(slots), key=lambda slot: (slot.rows[0], slot.cols[0]))
    ruled_rows = sorted({bisect(rows, rule.y) for rule in full_rules} - {len(rows)})
    return Grid(slots, len(rows), len(columns), header_rows, tuple(ruled_rows))


def _is_underline(rule: Rect, phrases: Sequence[Phrase]) -> bool:
    return rule.width < 200 and any(
        -0.1 * phrase.size < rule.top - phrase.base < 0.42 * phrase.size
        and phrase.left - 1.5 < rule.left
        and rule.right < phrase.right + 1.5
        for phrase in phrases
    )


def _header_end(levels: Sequence[Sequence[Phrase]], rules: Sequence[Rect], area: Rect) -> float:
    """The y below which the rows of data start."""
    top_levels = range(1, min(len(levels), _MAX_HEADER_LINES + 1))
    first_data = next((index for index in top_levels if _is_data(levels[index])), None)
    for index in top_levels[: (first_data or len(levels)) + 1]:
        top, bottom = max(p.y for p in levels[index - 1]), min(p.y for p in levels[index])
        between = [rule for rule in rules if top < rule.y < bottom]
        if max((rule.x_overlap(area) for rule in between), default=0) < 0.9 * area.width:
            continue
        # A rule may also part two rows of headings, and then the lower has no fewer cells.
        upper = max(map(len, levels[:index]))
        lower = max(map(len, levels[index : first_data or index + 1]), default=0)
        if not (lower > upper or (first_data and lower == upper > 1)):
            return between[0].y
    index = first_data or 1
    while index > 1 and len(levels[index - 1]) == 1 and len(levels[index - 2]) > 1:
        index -= 1  # the first group's row
    return max(phrase.y for phrase in levels[index - 1]) + 0.1


def _inner_headers(slots: Sequence[Slot], header_rows: int, height: int) -> list[range]:
    """The spanning headings further down, where a part of the table has its own."""
    by_row: list[list[Slot]] = [[] for _ in range(height)]
    for slot in slots:
        by_row[slot.rows[-1]].append(slot)
    found, start = [], header_rows
    for row in range(header_rows, height):
        if _is_data([slot.phrases[0] for slot in by_row[row]]):
            last = by_row[row - 1] if row > start else []
            if row - start > 1 and len(last) > max(len(by_row[row - 2]), 2):
                found.append(range(start, row))
            elif 1 < len(last) < len(by_row[row]) / 2 and all(slot.cols[0] for slot in last):
                found.append(range(row - 1, row))
            start = row + 1
    return found


def _is_data(level: Sequence[Phrase]) -> bool:
    numbers = [phrase for phrase in level if phrase.is_number or phrase.text in PLACEHOLDERS]
    if any(count_numbers(phrase.text) for phrase in numbers):
        return 3 * len(numbers) >= len(level)
    return 2 * len(numbers) >= len(level) > 1 and not level[0].is_number


def _without_overlaps(slots: Sequence[Slot]) -> list[Slot]:
    """Where two cells claim a position, the wider gives way or else the two are one cell."""
    owners: dict[tuple[int, int], Slot] = {}
    kept = []
    for slot in sorted(slots, key=lambda slot: (len(slot.rows) * len(slot.cols), slot.top)):
        rows = [row for row in slot.rows if all((row, col) not in owners for col in slot.cols)]
        cols = [col for col in slot.cols if all((row, col) not in owners for row in slot.rows)]
        if rows:
            slot.rows = _first_run(rows)
        elif cols:
            slot.cols = _first_run(cols)
        else:
            owner = next(owners[r, c] for r in slot.rows for c in slot.cols if (r, c) in owners)
            own_cols = owner.cols
            owner.absorb(slot)
            owner.cols = own_cols
            owner.phrases = [phrase for level in by_baseline(owner.phrases) for phrase in level]
            continue
        owners.update({(row, col): slot for row in slot.rows for col in slot.cols})
        kept.append(slot)
    return kept


def _first_run(numbers: list[int]) -> range:
    length = sum(number - index == numbers[0] for index, number in enumerate(numbers))
    return range(numbers[0], numbers[0] + length)
