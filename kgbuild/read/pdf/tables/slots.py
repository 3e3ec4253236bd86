"""A cell while its place in the grid is being worked out."""

import re
from bisect import bisect
from collections.abc import Sequence

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.phrases import Phrase

_SPREAD = re.compile(r"[±(\[]")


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

    def shares_column(self, other: "Slot") -> bool:
        return self.cols.start < other.cols.stop and other.cols.start < self.cols.stop


def build_slots(
    phrases: Sequence[Phrase], cuts: Sequence[float], rules: Sequence[Rect]
) -> list[Slot]:
    """Join the pieces of each cell. A producer draws a cell whole before it starts the next."""
    pieces: list[Slot] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.order):
        margin = min(0.3 * phrase.size, phrase.width / 2)
        cols = range(bisect(cuts, phrase.left + margin), bisect(cuts, phrase.right - margin) + 1)
        piece = Slot(phrase.left, phrase.top, phrase.right, phrase.bottom, [phrase], cols)
        last = pieces[-1] if pieces else None
        if last and last.cols == cols and last.y_overlap(piece) > 0.4 * piece.size:
            last.absorb(piece)
        else:
            pieces.append(piece)

    slots: list[Slot] = []
    start = 0
    while start < len(pieces):
        end = start + 1
        while end < len(pieces) and _may_wrap(pieces[end - 1], pieces[end], rules):
            end += 1
        if end - start > 1 and _starts_row(pieces, start, end):
            end -= 1
        for piece in pieces[start + 1 : end]:
            pieces[start].absorb(piece)
        slots.append(pieces[start])
        start = end
    return slots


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
        and not (upper.is_number and lower.is_number and not _SPREAD.match(lower.text))
        and not _is_ruled_between(upper, lower, rules)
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
