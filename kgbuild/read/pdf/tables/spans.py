"""Which columns a heading stands over, when its text is narrower than they are."""

from collections.abc import Sequence

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.phrases import PLACEHOLDERS, count_numbers
from kgbuild.read.pdf.tables.slots import Slot

_MAX_SPAN = 40


def column_areas(slots: Sequence[Slot], cuts: Sequence[float], header_rows: int) -> list[Rect]:
    """The extent of each column's text, leaving out the headings that may span."""
    members: list[list[Slot]] = [[] for _ in range(len(cuts) + 1)]
    for slot in slots:
        if len(slot.cols) == 1 and slot.rows[-1] >= header_rows - 1:
            members[slot.cols[0]].append(slot)
    whole = bounds(slots)
    edges = [whole.left, *cuts, whole.right]
    areas = []
    for col, column in enumerate(members):
        if not column:
            areas.append(Rect(edges[col], whole.top, edges[col + 1], whole.bottom))
            continue
        typical = sorted(column, key=lambda slot: slot.x)[len(column) // 2]
        areas.append(bounds(slot for slot in column if slot.x_overlap(typical) > -2))
    # TeX widens the last column to make room for a cell that spans.
    areas[-1].right = whole.right
    return areas


def span_header(
    slots: Sequence[Slot],
    rows: Sequence[float],
    header_rows: range,
    columns: Sequence[Rect],
    rules: Sequence[Rect],
    verticals: Sequence[Rect],
) -> None:
    """Widen headings from the lowest row up: to a rule beneath, rules beside, or by centring."""
    header = [slot for slot in slots if slot.rows[0] in header_rows]
    # The first column holds the rows' labels and comes under no heading, unless it is of values.
    stub = [slot for slot in slots if slot.cols[0] == 0 and slot.rows[0] >= header_rows.stop]
    first = 0 if stub and all(map(_is_value, stub)) else 1
    for row in reversed(header_rows):
        present = sorted((slot for slot in header if row in slot.rows), key=lambda slot: slot.x)
        beneath: dict[int, Slot] = {}
        for slot in sorted(header, key=lambda slot: -slot.rows[0]):
            if slot.rows[0] > row:
                beneath.update(dict.fromkeys(slot.cols, slot))
        headed = {col for slot in header if slot.rows[-1] < row for col in slot.cols}
        # A column can come under a heading if it has one of its own lower down, or none at all.
        open_columns = {
            col for col in range(first, len(columns)) if col in beneath or col not in headed
        }
        options = []
        for slot in present:
            if slot.rows[-1] != row or slot.phrases[0].tilted:
                options.append([(0.0, slot.cols)])
                continue
            others = [other for other in present if other is not slot]
            ruled = _over_rule(slot, others, rows, columns, rules)
            room = _between_verticals(slot, columns, verticals, rows[row])
            if not ruled and verticals and len(room) < len(columns) and set(room) <= open_columns:
                ruled = None if any(other.cols[0] in room for other in others) else room
            if ruled:
                options.append([(0.0, ruled)])
            else:
                free = (open_columns & set(room)) - {c for other in others for c in other.cols}
                options.append(_centred_ranges(slot, free, columns, beneath))
        for slot, cols in zip(present, _best_ranges(options), strict=True):
            slot.cols = cols or slot.cols


def _is_value(slot: Slot) -> bool:
    return slot.text in PLACEHOLDERS or (slot.is_number and count_numbers(slot.text) > 0)


def _over_rule(
    slot: Slot,
    others: list[Slot],
    rows: Sequence[float],
    columns: Sequence[Rect],
    rules: Sequence[Rect],
) -> range | None:
    if slot.rows.stop >= len(rows):
        return None
    for rule in rules:
        if slot.y < rule.y < rows[slot.rows.stop] and rule.left < slot.x < rule.right:
            covered = _columns_within(rule.left, rule.right, columns)
            alone = not any(rule.left < other.x < rule.right for other in others)
            if alone and covered and (covered[0] > 0 or len(covered) < len(columns)):
                return covered
    return None


def _between_verticals(
    slot: Slot, columns: Sequence[Rect], verticals: Sequence[Rect], y: float
) -> range:
    walls = [rule.x for rule in verticals if rule.top < y < rule.bottom]
    left = max((x for x in walls if x < slot.x), default=-1e9)
    right = min((x for x in walls if x > slot.x), default=1e9)
    return _columns_within(left, right, columns) or slot.cols


def _columns_within(left: float, right: float, columns: Sequence[Rect]) -> range:
    inside = [col for col, area in enumerate(columns) if left < area.x < right]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _centred_ranges(
    slot: Slot, free: set[int], columns: Sequence[Rect], beneath: dict[int, Slot]
) -> list[tuple[float, range]]:
    """Each range that the heading could be centred on, with how good a reading that is."""
    first, last = slot.cols[0], slot.cols[-1]
    low, high = first, last
    while low - 1 in free and first - low < _MAX_SPAN:
        low -= 1
    while high + 1 in free and high - last < _MAX_SPAN:
        high += 1
    labels = [beneath[col].text if col in beneath else "" for col in range(len(columns))]
    options = [(0.0, slot.cols)]
    for start in range(low, first + 1):
        for end in range(last, high + 1):
            if any(
                beneath.get(col) is beneath.get(col + 1) is not None for col in (start - 1, end)
            ):
                continue  # it would cut a lower heading in two
            error = abs((columns[start].left + columns[end].right) / 2 - slot.x) / slot.size
            under = list(dict.fromkeys(beneath[c] for c in range(start, end + 1) if c in beneath))
            distinct = len({lower.text for lower in under}) == len(under)
            # The same sub-headings again elsewhere mark a group, whose heading may be flush left.
            repeated = distinct and len(under) > 1 and _is_repeated(labels, start, end + 1)
            if repeated:
                error = min(error, 0.5 + abs(columns[start].left - slot.left) / slot.size)
            if error < (2.5 if repeated else 1.6 if under else 0.8):
                gain = (end - start + 1 - len(slot.cols)) * (1 if distinct else 0.5)
                options.append((gain - 0.6 * error + 0.5 * repeated, range(start, end + 1)))
    return options


def _is_repeated(labels: list[str], start: int, stop: int) -> bool:
    group = labels[start:stop]
    return any(labels[at : at + len(group)] == group for at in range(len(labels)) if at != start)


def _best_ranges(options: list[list[tuple[float, range]]]) -> list[range | None]:
    """One range for each heading, from left to right and not overlapping, with the best total."""
    best: dict[int, tuple[float, list[range | None]]] = {0: (0, [])}  # by first free column
    for choices in options:
        following = {stop: (total - 99, [*chosen, None]) for stop, (total, chosen) in best.items()}
        for stop, (total, chosen) in best.items():
            for score, cols in choices:
                if cols.start >= stop and total + score > following.get(cols.stop, (-1e9,))[0]:
                    following[cols.stop] = (total + score, [*chosen, cols])
        best = dict(sorted(following.items(), key=lambda item: -item[1][0])[:_MAX_SPAN])
    return max(best.values(), key=lambda entry: entry[0])[1]


def span_body(
    slots: Sequence[Slot], header_rows: int, columns: Sequence[Rect], verticals: Sequence[Rect]
) -> None:
    """Widen group rows to the whole table, and cells set between two columns to both."""
    by_row: dict[int, list[Slot]] = {}
    for slot in slots:
        for row in slot.rows:
            by_row.setdefault(row, []).append(slot)
    whole, data = bounds(columns), bounds(columns[1:] or columns)
    # Where a vertical rule parts two columns, a break in it marks a cell that spans them.
    ruled_off = {
        col
        for col in range(1, len(columns))
        if any(columns[col - 1].x < rule.x < columns[col].x for rule in verticals)
    }
    for row, members in by_row.items():
        if row < header_rows:
            continue
        if len(members) == 1 and len(members[0].rows) == 1:
            slot = members[0]
            centred = any(abs(slot.x - area.x) < 1.5 * slot.size for area in (whole, data))
            if len(slot.cols) > 1 or (centred and len(columns) > 2 and not slot.is_number):
                slot.cols = range(len(columns))
                continue
        used = {col for slot in members for col in slot.cols}
        for slot in members:
            own = columns[slot.cols[0]]
            room = (
                _between_verticals(slot, columns, verticals, slot.y)
                if ruled_off and len(used) < len(columns)
                else slot.cols
            )
            if len(room) > 1 and ruled_off >= set(room[1:]) and used & set(room) == set(slot.cols):
                slot.cols = room
                used.update(room)
            elif len(slot.cols) == len(slot.rows) == 1 and own.x_overlap(slot) < 0.25 * slot.width:
                col = slot.cols[0] + (1 if slot.x > own.x else -1)
                if 0 <= col < len(columns) and col not in used:
                    slot.cols = range(min(col, slot.cols[0]), max(col, slot.cols[0]) + 1)
                    used.add(col)
