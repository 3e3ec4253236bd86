"""A cell while its place in the grid is being worked out."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.phrases import PLACEHOLDERS, Phrase, by_baseline, count_numbers

_SPREAD = re.compile(r"[±(\[]")
_BROKEN = re.compile(r"\w-$")
_ASIDE = re.compile(r"± ?[\d.]+%?|[(\[][^()\[\]]*[\d%][a-z]?[)\]]")


class Slot(Rect, gc=False, eq=False):
    phrases: list[Phrase]
    cols: range
    rows: range = range(0)

    @property
    def size(self) -> float:
        return self.phrases[0].size

    @property
    def text(self) -> str:
        return " ".join([phrase.text for phrase in self.phrases])

    @property
    def is_number(self) -> bool:
        return self.phrases[0].is_number

    @property
    def is_tall(self) -> bool:
        return self.phrases[0].tilted or self.height > 1.5 * self.size

    def absorb(self, other: "Slot") -> None:
        box = bounds((self, other))
        self.left, self.top, self.right, self.bottom = box.left, box.top, box.right, box.bottom
        self.phrases += other.phrases
        self.cols = range(min(self.cols[0], other.cols[0]), max(self.cols.stop, other.cols.stop))


def build_slots(
    phrases: Sequence[Phrase], cuts: Sequence[float], rules: Sequence[Rect]
) -> list[Slot]:
    """Join the pieces of each cell. A producer draws a cell whole before it starts the next."""
    pieces: list[Slot] = []
    for phrase in _in_writing_order(phrases):
        margin = min(0.3 * phrase.size, phrase.width / 2)
        cols = range(bisect(cuts, phrase.left + margin), bisect(cuts, phrase.right - margin) + 1)
        piece = Slot(phrase.left, phrase.top, phrase.right, phrase.bottom, [phrase], cols)
        last = pieces[-1] if pieces else None
        if last and last.cols == cols and last.y_overlap(piece) > 0.4 * piece.size:
            last.absorb(piece)
        else:
            pieces.append(piece)

    scores = Counter(piece.cols for piece in pieces if piece.is_number and piece.cols[0])
    all_rows_ruled = len({rule.y for rule in rules}) > max(scores.values(), default=0) > 3
    slots: list[Slot] = []
    start = 0
    while start < len(pieces):
        end = start + 1
        while end < len(pieces) and _may_wrap(pieces[end - 1], pieces[end], rules):
            end += 1
        is_whole = (
            all_rows_ruled and end - start > 1 and _is_boxed(pieces[start], pieces[end - 1], rules)
        )
        if end - start > 1 and not is_whole and _starts_row(pieces, start, end):
            end -= 1
        for piece in pieces[start + 1 : end]:
            pieces[start].absorb(piece)
        slots.append(pieces[start])
        start = end
    return slots


def _in_writing_order(phrases: Sequence[Phrase]) -> list[Phrase]:
    """The order of drawing, or line by line for a table that was drawn column by column."""
    drawn = sorted(phrases, key=lambda phrase: phrase.order)
    across = sum(abs(first.base - second.base) < 1 for first, second in pairwise(drawn))
    down = sum(
        first.x_overlap(second) > 0
        and first.base < second.base
        and first.is_number
        and second.is_number
        for first, second in pairwise(drawn)
    )
    if down > 2 * across and not any(_SPREAD.match(phrase.text) for phrase in drawn):
        return [phrase for level in by_baseline(phrases) for phrase in level]
    return drawn


def join_second_lines(
    slots: Sequence[Slot], header_end: float, rules: Sequence[Rect]
) -> list[Slot]:
    """A line of nothing but spreads or citations goes on with the cells above it."""
    kept: list[Slot] = []
    lowest: dict[range, Slot] = {}
    ordered = sorted(slots, key=lambda slot: slot.phrases[0].base)
    for _, group in groupby(ordered, key=lambda slot: round(slot.phrases[0].base)):
        line = list(group)
        if all(_goes_on(lowest.get(slot.cols), slot, rules) for slot in line):
            for slot in line:
                lowest[slot.cols].absorb(slot)
        else:
            kept += line
            lowest.update({slot.cols: slot for slot in line if slot.y > header_end})
    return kept


def join_wrapped_headings(
    slots: Sequence[Slot], header_rows: int, rules: Sequence[Rect]
) -> list[Slot]:
    """Two rows of headings are one row of two lines, if a hyphen shows that a heading runs on."""
    lowest = {slot.cols: slot for slot in slots if slot.rows == range(header_rows - 1, header_rows)}
    pairs = [
        (slot, lowest[slot.cols])
        for slot in slots
        if slot.rows.stop == header_rows - 1
        and slot.cols in lowest
        and lowest[slot.cols].text not in PLACEHOLDERS
        and not _is_ruled_between(slot, lowest[slot.cols], rules)
    ]
    if not any(_BROKEN.search(upper.text) for upper, _ in pairs):
        return list(slots)
    for upper, lower in pairs:
        upper.absorb(lower)
        upper.rows = range(upper.rows.start, header_rows)
    joined = {lower for _, lower in pairs}
    return [slot for slot in slots if slot not in joined]


def _goes_on(upper: Slot | None, lower: Slot, rules: Sequence[Rect]) -> bool:
    return (
        upper is not None
        and bool(_ASIDE.fullmatch(lower.text))
        and not _ASIDE.fullmatch(upper.text)
        and lower.top - upper.bottom < 0.8 * upper.size
        and not _is_ruled_between(upper, lower, rules)
    )


def _may_wrap(upper: Slot, lower: Slot, rules: Sequence[Rect]) -> bool:
    # A heading over several columns is not aligned with the first of those beneath it.
    offset = min(
        abs(upper.left - lower.left), abs(upper.x - lower.x), abs(upper.right - lower.right)
    )
    return (
        0.5 * lower.size < lower.y - upper.y < 1.65 * upper.size
        and upper.x_overlap(lower) > 0
        and (offset < 0.4 * upper.size or upper.cols == lower.cols)
        and not (upper.phrases[0].tilted or lower.phrases[0].tilted)
        and not (_is_score(upper, lower) and not _SPREAD.match(lower.text))
        and not _is_ruled_between(upper, lower, rules)
    )


def _is_score(upper: Slot, lower: Slot) -> bool:
    if upper.text in PLACEHOLDERS:
        return True
    return upper.is_number and (lower.is_number or count_numbers(upper.text) > 0)


def _is_boxed(first: Slot, last: Slot, rules: Sequence[Rect]) -> bool:
    """Whether a rule runs directly above the one and directly below the other."""
    heights = [rule.y for rule in rules if rule.left < first.x < rule.right]
    return any(0 < first.y - y < 1.3 * first.size for y in heights) and any(
        0 < y - last.y < 1.3 * last.size for y in heights
    )


def _starts_row(pieces: Sequence[Slot], start: int, end: int) -> bool:
    """Whether the last of some stacked pieces is the first cell of a new row instead."""
    last = pieces[end - 1]
    if start and _is_beside(pieces[start - 1], last):
        return False  # the row began before the stack, which rises from it
    return end < len(pieces) and _is_beside(last, pieces[end])


def _is_beside(left: Slot, right: Slot) -> bool:
    return left.right < right.left and abs(left.y - right.y) < 0.3 * left.size


def _is_ruled_between(upper: Rect, lower: Rect, rules: Sequence[Rect]) -> bool:
    return any(upper.y < rule.y < lower.y and rule.left < lower.x < rule.right for rule in rules)
