"""Lay out a board's scores over time. Across is in percent of the width, down in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import quantiles

from kgbuild.browse.entries import Entry

HEIGHT = 210
MOST_POINTS = 200  # more would only overlap
_FEWEST_FOR_STRAYS = 12


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    entry: Entry


@dataclass(frozen=True)
class Chart:
    height: int
    points: list[Point]
    best: Point
    steps: list[tuple[float, float, float, float]]  # the best-so-far line, as x1, y1, x2, y2
    years: list[tuple[float, int]]
    levels: list[tuple[float, str]]
    total: int
    undated: int


def draw(entries: Sequence[Entry], higher_is_better: bool) -> Chart | None:
    """The chart of the entries that have a year, or None if fewer than two do."""
    sign = 1 if higher_is_better else -1
    dated = sorted(
        ((entry.year, entry) for entry in entries if entry.year),
        key=lambda pair: (pair[0], -sign * pair[1].value),
    )
    if len(dated) < 2:
        return None
    undated, dated = len(entries) - len(dated), _without_strays(dated, sign)
    first, last = dated[0][0], dated[-1][0]
    values = [entry.value for _, entry in dated]
    levels = _round_levels(min(values), max(values))
    year_width = 100 / (last - first + 1)

    def across(year: int) -> float:
        return round((year - first + 0.5) * year_width, 2)

    def down(value: float) -> float:
        return round(HEIGHT * (levels[-1] - value) / (levels[-1] - levels[0]), 1)

    points: list[Point] = []
    records: list[Point] = []
    every = math.ceil(len(dated) / MOST_POINTS)
    for year, pairs in groupby(dated, key=lambda pair: pair[0]):
        for place, (_, entry) in enumerate(list(pairs)[::every]):
            # Fan a year's points out from its best, so that close scores stay visible.
            shift = (0, 1, -1, 2, -2, 3, -3)[place % 7] * min(year_width / 10, 1.2)
            point = Point(round(across(year) + shift, 2), down(entry.value), entry)
            points.append(point)
            if not records or sign * entry.value > sign * records[-1].entry.value:
                records.append(point)

    steps = [(records[-1].x, records[-1].y, 100.0, records[-1].y)]
    for old, new in pairwise(records):
        steps += [(old.x, old.y, new.x, old.y), (new.x, old.y, new.x, new.y)]
    years = range(last, first - 1, -math.ceil((last - first + 1) / 12))
    return Chart(
        height=HEIGHT,
        points=points,
        best=records[-1],
        steps=steps,
        years=[(across(year), year) for year in years],
        levels=[(down(level), f"{level:g}") for level in levels],
        total=len(entries),
        undated=undated,
    )


def _without_strays(dated: list[tuple[int, Entry]], sign: int) -> list[tuple[int, Entry]]:
    """A score far worse than the rest would flatten the chart. One that was once the best stays."""
    if len(dated) < _FEWEST_FOR_STRAYS:
        return dated
    low, _, high = quantiles(sign * entry.value for _, entry in dated)
    worst = min(low - 4 * (high - low), sign * dated[0][1].value)
    return [(year, entry) for year, entry in dated if sign * entry.value >= worst]


def _round_levels(low: float, high: float) -> list[float]:
    """About five round numbers that enclose the range."""
    if math.isclose(low, high):
        margin = abs(low) / 100 or 1
        low, high = low - margin, high + margin
    rough = high / 5 - low / 5
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(size * unit for size in (1, 2, 5, 10, 20) if size * unit >= rough)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
