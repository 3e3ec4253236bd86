"""Where a table's columns part: the fewest vertical cuts that keep neighbouring phrases apart."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.tables.phrases import Phrase, by_baseline, count_numbers, is_number, phrase_of

_STEPS = 4000  # across the table's width
_MAX_COLUMNS = 200
_STUB_COLUMNS = 3


def find_cuts(
    levels: Sequence[Sequence[Phrase]], header_end: float, verticals: Sequence[Rect]
) -> list[float]:
    """The x of each cut. Gaps vote for a cut, and phrases that it would run through against it."""
    area = bounds(phrase for level in levels for phrase in level)
    scale = (_STEPS - 2) / max(area.width, 1)

    def steps(left: float, right: float) -> slice:
        return slice(int((left - area.left) * scale) + 1, int((right - area.left) * scale) + 1)

    support, crossing = np.zeros(_STEPS), np.zeros(_STEPS)
    gaps = []
    for level in levels:
        # Headings and lone phrases may span columns, so they weigh little against a cut.
        weight = 0.375 if level[0].y < header_end or len(level) == 1 else 1
        for phrase in level:
            crossing[steps(phrase.left, phrase.right)] += weight
        for before, after in pairwise(level):
            vote = 1 if _is_clear_gap(before, after, verticals) else 0.375
            gaps.append((steps(before.right, after.left), vote))
            support[gaps[-1][0]] += vote

    walls = np.zeros(_STEPS)
    for rule in verticals:
        if area.left < rule.x < area.right:
            walls[steps(rule.x, rule.x).start] = 2

    cuts: list[float] = []
    while len(cuts) < _MAX_COLUMNS:
        allowed = (support > 0.7) & (support >= 0.5 * crossing)
        if not allowed.any():
            break
        score = np.where(allowed, support - 1.5 * crossing + walls, -np.inf)
        step = _middle_of_longest_run(np.flatnonzero(score == score.max()))
        cuts.append(area.left + step / scale)
        for gap, vote in gaps:
            if gap.start <= step < gap.stop:
                support[gap] -= vote
        gaps = [(gap, vote) for gap, vote in gaps if not gap.start <= step < gap.stop]
    cuts = _needed(sorted(cuts), levels)
    body = [phrase for level in levels for phrase in level if phrase.y > header_end]
    for index, (left, right) in enumerate(pairwise([-np.inf, *cuts[:_STUB_COLUMNS]])):
        column = [p for p in body if left < p.left and p.right < right]
        cuts += _stub_cuts(column, levels, verticals, needs_rule=index > 1)
    return sorted([*cuts, *_cuts_beside_labels(levels, sorted(cuts), header_end)])


def _needed(cuts: list[float], levels: Sequence[Sequence[Phrase]]) -> list[float]:
    """Two columns that are never filled in the same line are one ragged column."""
    kept = list(cuts)
    pairs = sorted((a.x, b.x) for level in levels for a, b in pairwise(level))
    for cut in cuts:
        index = kept.index(cut)
        low = kept[index - 1] if index else -np.inf
        high = kept[index + 1] if index + 1 < len(kept) else np.inf
        nearby = pairs[bisect(pairs, (low,)) : bisect(pairs, (cut,))]
        if not any(cut < right < high for _, right in nearby):
            del kept[index]
    return kept


def _is_clear_gap(before: Phrase, after: Phrase, verticals: Sequence[Rect]) -> bool:
    return (
        after.left - before.right > 0.75 * before.size
        or (before.is_number and after.is_number)
        or any(before.right - 1 < rule.x < after.left + 1 for rule in verticals)
    )


def _middle_of_longest_run(steps: "np.ndarray[tuple[int, ...], np.dtype[np.intp]]") -> int:
    run = max(np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1), key=len)
    return int(run[len(run) // 2])


def _stub_cuts(
    column: list[Phrase],
    levels: Sequence[Sequence[Phrase]],
    verticals: Sequence[Rect],
    *,
    needs_rule: bool,
) -> list[float]:
    """A column of group labels set between the rows has no neighbour to show its gap."""
    clusters: list[list[Phrase]] = []
    right = -np.inf
    for phrase in sorted(column, key=lambda phrase: phrase.left):
        if phrase.left - right > 0.4 * phrase.size:
            clusters.append([])
        clusters[-1].append(phrase)
        right = max(right, phrase.right)
    height = {phrase: level[0].base for level in levels for phrase in level}

    def is_between_rows(labels: list[Phrase], others: list[Phrase]) -> bool:
        return any(
            label.tilted
            or any(0 < abs(height[label] - height[o]) < 0.95 * label.size for o in others)
            for label in labels[:20]
        )

    def is_ruled_off(labels: list[Phrase], others: list[Phrase]) -> bool:
        left, right = bounds(labels).right, others[0].left
        return any(left < rule.x < right for rule in verticals)

    return [
        (bounds(first).right + second[0].left) / 2
        for first, second in pairwise(clusters)
        if is_ruled_off(first, second) or (not needs_rule and is_between_rows(first, second))
    ]


def _cuts_beside_labels(
    levels: Sequence[Sequence[Phrase]], cuts: Sequence[float], header_end: float
) -> list[float]:
    """Group labels have their own column, even if a row such as "Average" reaches across it."""
    body = [level for level in levels if level[0].y > header_end]
    floating = {phrase for level in body for phrase in level if phrase.tilted}
    for pair in pairwise(body):
        if pair[1][0].base - pair[0][0].base < 0.8 * pair[0][0].size:
            floating.update(level[0] for level in pair if len(level) == 1)
    labels: dict[int, set[Phrase]] = {}
    for phrase in floating:
        labels.setdefault(bisect(cuts, phrase.x), set()).add(phrase)
    found = []
    for col, own in labels.items():
        edge = bounds(own).right
        others = [p for level in body for p in level if bisect(cuts, p.x) == col and p not in own]
        beside = [p.left for p in others if p.left > edge + 0.4 * p.size]
        if len(beside) >= max(2 * len(own), 0.7 * len(others)) and len(own) > 1:
            found.append((edge + min(beside)) / 2)
    return found


def split_at_cuts(
    levels: Sequence[Sequence[Phrase]], cuts: Sequence[float], header_end: float
) -> list[Phrase]:
    """Part the neighbouring cells that stand as close as two words of one cell."""
    phrases = [phrase for level in levels for phrase in level]
    header = [phrase for phrase in phrases if phrase.y < header_end]
    crossed = {p: range(bisect(cuts, p.left), bisect(cuts, p.right)) for p in phrases}
    middles: dict[int, list[float]] = {}
    for phrase in phrases:
        if not crossed[phrase]:
            middles.setdefault(crossed[phrase].start, []).append(phrase.x)
    centres = {column: median(xs) for column, xs in middles.items()}
    result = []
    for level in levels:
        most_cells = sum(min(len(phrase.words), len(crossed[phrase]) + 1) for phrase in level)
        for phrase in level:
            is_alone = phrase.y >= header_end and len(level) == 1
            if not crossed[phrase] or phrase.tilted or (is_alone and _is_title(phrase)):
                result.append(phrase)
            elif phrase.y >= header_end:
                result += _split(phrase, crossed[phrase], centres, at_spaces=False)
            elif beneath := [p for p in header if p.y > phrase.bottom and p.x_overlap(phrase) > 0]:
                # A heading over several others spans them, unless it is one heading for each.
                result += _parts_in_line_with(phrase, by_baseline(beneath)[0], 0.3) or [phrase]
            elif _is_shared(phrase, header, crossed):
                result.append(phrase)
            else:
                result += _split(
                    phrase, crossed[phrase], centres, at_spaces=most_cells > 0.7 * len(cuts)
                )
    return result


def _is_title(phrase: Phrase) -> bool:
    """Whether a line is words with plain spaces, among which a year or a size is no score."""
    return not (phrase.is_number or count_numbers(phrase.text)) and _has_plain_spaces(phrase, 0.37)


def _has_plain_spaces(phrase: Phrase, widest: float) -> bool:
    return all(b.left - a.right < widest * phrase.size for a, b in pairwise(phrase.words))


def _parts_in_line_with(phrase: Phrase, others: Sequence[Phrase], min_gap: float) -> list[Phrase]:
    """The phrase cut into one part for each of the others, if every part lines up with its own."""
    middles = [(left.right + right.left) / 2 for left, right in pairwise(others)]
    runs = groupby(phrase.words, key=lambda word: bisect(middles, word.x))
    parts = [phrase_of(list(run)) for _, run in runs]
    if len(parts) != len(others) or any(
        right.left - left.right < min_gap * phrase.size for left, right in pairwise(parts)
    ):
        return []
    offsets = [
        (part.left - other.left, part.x - other.x, part.right - other.right)
        for part, other in zip(parts, others, strict=True)
    ]
    is_aligned = any(max(map(abs, side)) < 0.1 * phrase.size for side in zip(*offsets, strict=True))
    return parts if is_aligned else []


def _is_shared(phrase: Phrase, header: Sequence[Phrase], crossed: dict[Phrase, range]) -> bool:
    """Whether a heading is set under those of several columns, as a metric of them all is."""
    above = [other for other in header if other.y < phrase.top and other.x_overlap(phrase) > 0]
    nearest = by_baseline(above)[-1] if above else []
    return (
        len(nearest) == len(crossed[phrase]) + 1 == 2
        and not any(crossed[other] for other in nearest)
        and _has_plain_spaces(phrase, 0.35)
        and not _parts_in_line_with(phrase, nearest, 0)
    )


def _split(
    phrase: Phrase, crossed: range, centres: dict[int, float], *, at_spaces: bool
) -> list[Phrase]:
    """With `at_spaces` any space may part two cells; without, a wide one or one before a score."""
    words, parts, start = phrase.words, [], 0
    for column in crossed:
        if column not in centres or column + 1 not in centres:
            continue
        # A wide cell may reach into the channel, but not past the middle of the next column.
        low, high = centres[column], centres[column + 1]
        options = [
            (words[index].left - words[index - 1].right, index)
            for index in range(start + 1, len(words))
            if low < words[index - 1].right and words[index].left < high
        ]
        gap, index = max(options, default=(0, 0))
        is_score = is_number(words[index].text) and words[index].right > high
        if gap > (0.15 if at_spaces or is_score else 0.37) * phrase.size and _fits(
            words[start].left, words[index - 1].right, low, high
        ):
            parts.append(phrase_of(words[start:index]))
            start = index
    return [*parts, phrase_of(words[start:])]


def _fits(left: float, right: float, centre: float, next_centre: float) -> bool:
    """Whether text stands on a column, as opposed to between it and the next."""
    return left < centre or (left + right) / 2 < centre + 0.2 * (next_centre - centre)
