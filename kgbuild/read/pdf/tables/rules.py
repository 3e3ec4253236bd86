"""Strokes joined into whole rules: many producers draw a table's border cell by cell."""

from collections.abc import Iterable

from kgbuild.read.pdf.geometry import Rect

_MAX_RULES = 1_500  # more than this on a page is the hatching of a figure


def horizontal_rules(strokes: Iterable[Rect]) -> list[Rect]:
    """From top to bottom."""
    levels: list[list[Rect]] = []
    for stroke in sorted((s for s in strokes if s.width > s.height), key=lambda s: s.y):
        if levels and stroke.y - levels[-1][0].y < 0.7:
            levels[-1].append(stroke)
        else:
            levels.append([stroke])
    rules: list[Rect] = []
    for level in levels:
        rule = None
        for stroke in sorted(level, key=lambda stroke: stroke.left):
            if rule and stroke.left < rule.right + 1:
                rule.right = max(rule.right, stroke.right)
            else:
                rule = Rect(stroke.left, stroke.y, stroke.right, stroke.y)
                rules.append(rule)
    if len(rules) > _MAX_RULES:
        rules = sorted(rules, key=lambda rule: -rule.width)[:_MAX_RULES]
    return sorted(rules, key=lambda rule: rule.y)


def vertical_rules(strokes: Iterable[Rect]) -> list[Rect]:
    """From left to right."""
    return [_flipped(rule) for rule in horizontal_rules(map(_flipped, strokes))]


def _flipped(rect: Rect) -> Rect:
    return Rect(rect.top, rect.left, rect.bottom, rect.right)
