"""From the text and rules of one table to its grid."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.columns import find_cuts, split_at_cuts
from kgbuild.read.pdf.tables.phrases import Phrase, by_baseline, count_numbers
from kgbuild.read.pdf.tables.rows import assign_rows, span_rows
from kgbuild.read.pdf.tables.slots import Slot, build_slots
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
    rows = assign_rows(slots)
    slots = _without_overlaps(slots)
    header_rows = bisect(rows, header_end)
    columns = column_areas(slots, cuts, header_rows)
    span_header(slots, rows, header_rows, columns, rules, verticals)
    span_body(slots, header_rows, columns)
    span_rows(slots, rows, header_rows, rules)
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
    first_data = next(
        (index for index, level in enumerate(levels) if index and _is_data(level)), len(levels)
    )
    for index in range(1, min(first_data + 2, len(levels), _MAX_HEADER_LINES + 1)):
        upper, lower = levels[index - 1], levels[index]
        top, bottom = max(p.y for p in upper), min(p.y for p in lower)
        between = [rule for rule in rules if top < rule.y < bottom]
        if max((rule.x_overlap(area) for rule in between), default=0) < 0.9 * area.width:
            continue
        # A rule may also part two rows of headings, and then the upper has the fewer cells.
        subheadings = index < first_data < len(levels) and len(lower) > max(
            len(level) for level in levels[:index]
        )
        if not subheadings:
            return between[0].y
    index = first_data if first_data < min(len(levels), _MAX_HEADER_LINES) else 1
    while index > 1 and len(levels[index - 1]) == 1 and len(levels[index - 2]) > 1:
        index -= 1  # the first group's row
    return max(phrase.y for phrase in levels[index - 1]) + 0.1


def _is_data(level: Sequence[Phrase]) -> bool:
    numbers = [phrase for phrase in level if phrase.is_number]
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
