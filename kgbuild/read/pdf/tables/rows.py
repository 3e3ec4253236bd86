"""Which rows each cell covers."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product
from statistics import median

from kgbuild.read.pdf.geometry import Rect
from kgbuild.read.pdf.tables.labels import ruled_band
from kgbuild.read.pdf.tables.slots import Slot


def assign_rows(slots: Sequence[Slot], rules: Sequence[Rect]) -> list[float]:
    """Set every slot's rows, and return the y of each row's middle."""
    levels: list[list[Slot]] = []
    for slot in sorted((slot for slot in slots if not slot.is_tall), key=_middle):
        if levels and _middle(slot) - _middle(levels[-1][0]) < 0.35 * slot.size:
            levels[-1].append(slot)
        else:
            levels.append([slot])
    levels = _without_floating(levels, rules)
    rows = [_middle(level[0]) for level in levels]
    for index, level in enumerate(levels):
        for slot in level:
            slot.rows = range(index, index + 1)

    # Where every cell of a row wraps, no single line marks the row.
    for slot in sorted((slot for slot in slots if slot.is_tall), key=lambda slot: slot.height):
        if bisect(rows, slot.top - 0.2 * slot.size) == bisect(rows, slot.bottom + 0.2 * slot.size):
            rows.insert(bisect(rows, slot.y), slot.y)
    for slot in slots:
        slot.rows = _rows_of(slot, rows, rules, on_grid=bool(slot.rows))
    return rows


def _middle(slot: Slot) -> float:
    return slot.phrases[0].base - 0.275 * slot.size


def _without_floating(levels: list[list[Slot]], rules: Sequence[Rect]) -> list[list[Slot]]:
    """Drop the lines that are set between two rows, as a label of both is."""
    columns = [{col for slot in level for col in slot.cols} for level in levels]
    heights = [_middle(level[0]) for level in levels]
    last_seen: dict[int, float] = {}
    steps = []
    for height, used in zip(heights, columns, strict=True):
        steps += [height - last_seen[col] for col in used if col in last_seen]
        last_seen.update(dict.fromkeys(used, height))
    pitch = median(steps) if steps else 0

    kept = list(range(len(levels)))
    # Lines between two rows go first, lest a row be dropped for overlapping one of them.
    for may_overlap, index in product((False, True), sorted(kept, key=lambda i: len(levels[i]))):
        at = bisect(kept, index) - 1
        if at < 0 or kept[at] != index:
            continue
        size = levels[index][0].size
        neighbours = kept[max(at - 1, 0) : at] + kept[at + 1 : at + 2]
        free = [
            other
            for other in neighbours
            if not columns[other] & columns[index]
            and not _is_ruled_off(levels[index][0], heights[other], rules)
        ]
        overlaps = any(abs(heights[other] - heights[index]) < 0.72 * size for other in free)
        between = len(free) == 2 and (
            heights[free[1]] - heights[free[0]] < max(2.1 * size, min(1.55 * pitch, 3.2 * size))
        )
        if between or (overlaps and may_overlap):
            del kept[at]
    return [levels[index] for index in kept]


def _is_ruled_off(slot: Slot, y: float, rules: Sequence[Rect]) -> bool:
    """Whether a rule lies between the slot and a row. One that runs through its text does not."""
    top, bottom = (slot.bottom - 1, y) if y > slot.y else (y, slot.top + 1)
    return any(top < rule.top < bottom and rule.left < slot.x < rule.right for rule in rules)


def _rows_of(slot: Slot, rows: Sequence[float], rules: Sequence[Rect], *, on_grid: bool) -> range:
    if slot.is_tall:
        reach = 0.2 * slot.size
        return range(bisect(rows, slot.top - reach), bisect(rows, slot.bottom + reach))
    y = _middle(slot)
    below = bisect(rows, y)
    near = range(max(below - 1, 0), min(below + 1, len(rows)))
    nearest = min(near, key=lambda row: abs(rows[row] - y))
    if on_grid or abs(rows[nearest] - y) < 0.22 * (rows[near[-1]] - rows[near[0]]):
        return range(nearest, nearest + 1)
    # A line between two rows belongs to both, unless a rule parts it from one.
    reached = [row for row in near if not _is_ruled_off(slot, rows[row], rules)]
    return range(reached[0], reached[-1] + 1) if reached else near


def span_rows(
    slots: Sequence[Slot], rows: Sequence[float], header_rows: int, rules: Sequence[Rect]
) -> None:
    """Stretch the labels that stand for several rows over all of them."""
    taken = {(row, col) for slot in slots for row in slot.rows for col in slot.cols}
    filled = Counter(col for slot in slots if slot.rows[0] >= header_rows for col in slot.cols)
    if not filled:
        return
    fullest = max(filled, key=lambda col: (filled[col], col))
    drawn = sorted(
        (slot.rows[0], slot.phrases[0].order)
        for slot in slots
        if fullest in slot.cols and slot.rows[0] >= header_rows
    )
    in_order = all(first[1] < second[1] for first, second in pairwise(drawn))
    orders = [order for _, order in drawn]
    row_sizes = Counter(row for slot in slots for row in slot.rows)
    label_columns = {
        slot.cols[0] for slot in slots if slot.rows[0] >= header_rows and not slot.is_number
    }

    for slot in slots:
        col = slot.cols[0]
        if (
            slot.rows[0] < header_rows
            or filled[col] == filled[fullest]
            or row_sizes[slot.rows[0]] == 1
        ):
            continue
        options = []
        is_stub = col < 2 and any(
            other > col and filled[other] > 1.4 * filled[col] for other in (*label_columns, fullest)
        )
        band = ruled_band(slot, rows, header_rows, rules)
        if is_stub and (col == 0 or not slot.is_number):
            options.append(band)
        if in_order:
            at = bisect(orders, slot.phrases[0].order) - (col > fullest)
            if 0 <= at < len(drawn):
                options.append(_centred_on(slot, drawn[at][0], rows))
        for option in options:
            if option.start <= slot.rows.start and slot.rows.stop <= option.stop:
                added = {(row, c) for row in option if row not in slot.rows for c in slot.cols}
                if not added & taken:
                    taken |= added
                    slot.rows = option
                    break


def _centred_on(slot: Slot, home: int, rows: Sequence[float]) -> range:
    """TeX draws a cell that spans rows with its first row, and centres it over them all."""
    if home in slot.rows and (slot.is_tall or len(slot.rows) == 1) and not slot.phrases[0].tilted:
        return slot.rows
    mirrored = 2 * slot.y - rows[home]
    other = min(range(len(rows)), key=lambda row: abs(rows[row] - mirrored))
    return range(min(home, other), max(home, other) + 1)
