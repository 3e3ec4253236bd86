"""Labels of groups of rows, where the rules alone do not show which rows are whose."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.phrases import count_numbers
from kgbuild.read.pdf.tables.slots import Slot

_LABEL_COLUMNS = 2
_SECOND_LINE = re.compile(r"\(.{3}|\d+$")  # "(black-box)" or "300", but not "(b)"


def group_labels(
    slots: Sequence[Slot], rows: Sequence[float], header_rows: int, rules: Sequence[Rect]
) -> list[Slot]:
    """Where several labels lie between two rules, share the rows out, or join a label's lines."""
    body = [slot for slot in slots if slot.rows[0] >= header_rows]
    filled = Counter(slot.cols[0] for slot in body)
    row_sizes = Counter(row for slot in body for row in slot.rows)
    joined: set[Slot] = set()
    for col in range(_LABEL_COLUMNS):
        if not any(other > col and count > 1.2 * filled[col] for other, count in filled.items()):
            continue
        own = sorted((slot for slot in body if col in slot.cols), key=lambda slot: slot.y)
        # A line that is alone in its row heads the rows below, and so ends those above.
        titles = {slot.rows[0] for slot in own if row_sizes[slot.rows[0]] == 1}
        bands: dict[range, list[Slot]] = {}
        for slot in own:
            if slot.rows[0] not in titles:
                band = _between(titles, slot, ruled_band(slot, rows, header_rows, rules))
                bands.setdefault(band, []).append(slot)
        for band, labels in bands.items():
            if not 1 < len(labels) < len(band) or not _are_labels(labels, band, col):
                continue
            if groups := _by_space(labels, band, rows) or _by_centring(labels, band, rows):
                for label, group in zip(labels, groups, strict=True):
                    label.rows = group
            elif _are_one_label(labels, band, rows):
                for line in labels[1:]:
                    labels[0].absorb(line)
                labels[0].rows = band
                joined.update(labels[1:])
    return [slot for slot in slots if slot not in joined]


def ruled_band(slot: Slot, rows: Sequence[float], header_rows: int, rules: Sequence[Rect]) -> range:
    """The rows between the nearest rules above and below the slot."""
    crossing = [rule.y for rule in rules if rule.left < slot.x < rule.right]
    top = max((y for y in crossing if y < slot.y), default=-1e9)
    bottom = min((y for y in crossing if y > slot.y), default=1e9)
    return range(max(bisect(rows, top), header_rows), bisect(rows, bottom))


def _between(titles: set[int], slot: Slot, band: range) -> range:
    start = max((row + 1 for row in titles if band.start <= row < slot.rows[0]), default=band.start)
    stop = min((row for row in titles if slot.rows[0] < row < band.stop), default=band.stop)
    return range(start, stop)


def _are_labels(slots: Sequence[Slot], band: range, col: int) -> bool:
    """Scores and ticks have gaps among them too, but stand for their own rows alone."""
    return any(sum(map(str.isalpha, slot.text)) > 1 for slot in slots) and all(
        len(slot.cols) == 1 and slot.rows[0] in band and not (col and slot.is_number)
        for slot in slots
    )


def _by_space(labels: Sequence[Slot], band: range, rows: Sequence[float]) -> list[range]:
    """The groups that extra space sets apart, if each has one label."""
    steps = {row: rows[row] - rows[row - 1] for row in band[1:]}
    usual = min(steps.values())
    starts = [row for row, step in steps.items() if step > usual + 0.2 * labels[0].size]
    groups = [range(*ends) for ends in pairwise([band.start, *starts, band.stop])]
    return groups if _hold(groups, labels) else []


def _by_centring(labels: Sequence[Slot], band: range, rows: Sequence[float]) -> list[range]:
    """The groups that fill the band, if each label is in the middle of its own."""
    # Labels on the first or the last of two rows would pass for centred on one row and three.
    if labels[0].rows == band[:1] or labels[-1].rows == band[-1:]:
        return []
    groups, start = [], band.start
    for label in labels:
        if start >= band.stop:
            return []
        errors = {
            row: abs((rows[start] + rows[row]) / 2 - label.y) for row in range(start, band.stop)
        }
        last = min(errors, key=errors.__getitem__)
        if errors[last] > 0.3 * label.size:
            return []
        groups.append(range(start, last + 1))
        start = last + 1
    return groups if start == band.stop and _hold(groups, labels) else []


def _hold(groups: Sequence[range], labels: Sequence[Slot]) -> bool:
    return len(groups) == len(labels) and all(
        label.rows[0] in group and label.rows[-1] in group
        for label, group in zip(labels, groups, strict=True)
    )


def _are_one_label(lines: Sequence[Slot], band: range, rows: Sequence[float]) -> bool:
    """Whether stacked lines are centred on the band together, or read on from one to the next."""
    size = lines[0].size
    # Spread over the band, a decimal number would read as a value of every row.
    if lines[0].is_number or any(x.phrases[0].tilted or count_numbers(x.text) for x in lines):
        return False
    if any(lower.top - upper.bottom > 1.3 * size for upper, lower in pairwise(lines)):
        return False
    is_close = all(lower.top - upper.bottom < 0.8 * size for upper, lower in pairwise(lines))
    offset = abs(bounds(lines).y - (rows[band[0]] + rows[band[-1]]) / 2)
    if is_close and lines[0].rows != band[:1] and offset < 0.8 * size:
        return True
    return all(
        upper.text.endswith("-")
        or _SECOND_LINE.match(lower.text)
        or (lower.text.startswith("+") and len(lower.rows) > 1)
        for upper, lower in pairwise(lines)
    )
