"""The lines of a reference list cut into entries."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from kgbuild.document import Reference
from kgbuild.read.pdf.flow import FlowLine
from kgbuild.read.pdf.lines import Hyphenation
from kgbuild.read.references import parse_reference

_BRACKET_LABEL = re.compile(r"\[([^\[\]]{1,60})\] ?")
_NUMBER_LABEL = re.compile(r"(\d{1,3})(?:\. ?| )(?=\D|$)")
_BROKEN_LINK = re.compile(r"(?:https?:|www\.|doi:? ?10\.)\S*(?:[:/_]|\.)$")


def read_references(lines: Sequence[FlowLine], hyphenation: Hyphenation) -> list[Reference]:
    """A labelled entry has its label as its key, and the others "r1", "r2", ..."""
    if not lines:
        return []
    size = median(item.line.size for item in lines[:10])
    lines = [item for item in lines if abs(item.line.size - size) < 0.12 * size]
    entries = (
        _labelled(lines, _BRACKET_LABEL) or _labelled(lines, _NUMBER_LABEL) or _unlabelled(lines)
    )
    return [parse_reference(key, _joined(texts, hyphenation)) for key, texts in entries.items()]


def _labelled(lines: Sequence[FlowLine], pattern: re.Pattern[str]) -> dict[str, list[str]]:
    if not any(pattern.match(item.line.text) for item in lines[:2]):
        return {}
    entries: dict[str, list[str]] = {}
    texts: list[str] = []
    previous = None
    for item in lines:
        label = pattern.match(item.line.text)
        key = label[1].replace(" ", "") if label else ""
        if (key.isdigit() and not 0 < int(key) - len(entries) < 4) or key in entries:
            label = None  # a volume or a page that happens to start a line
        if label:
            texts = entries[key] = [item.line.text[label.end() :]]
        elif previous and _is_far_below(previous, item):
            texts = []  # whatever follows the list without a heading
        else:
            texts.append(item.line.text)
        previous = item
    return entries


def _is_far_below(previous: FlowLine, item: FlowLine) -> bool:
    return previous.page is item.page and item.line.base - previous.line.base > 2.6 * item.line.size


def _unlabelled(lines: Sequence[FlowLine]) -> dict[str, list[str]]:
    """An entry starts at the margin where the others hang, or else after a wider gap."""
    # One long entry may fill a column, so the margin is taken over all the pages of that side.
    lefts = {(item.page.number % 2, round(item.line.left, 1)) for item in lines}
    margins = {
        (side, left): min(x for s, x in lefts if s == side and left - 30 < x <= left)
        for side, left in lefts
    }
    indents = [
        (item.line.left - margins[item.page.number % 2, round(item.line.left, 1)]) / item.line.size
        for item in lines
    ]
    hanging = sum(0.5 < indent < 4 for indent in indents) > 0.2 * len(lines)
    steps = [b.line.base - a.line.base for a, b in pairwise(lines) if b.line.follows(a.line, 3)]
    leading = min(steps, default=0)
    entries: dict[str, list[str]] = {}
    texts: list[str] = []
    for index, item in enumerate(lines):
        previous = lines[index - 1].line
        step = item.line.base - previous.base
        if hanging:
            starts = indents[index] < 0.4
        else:
            starts = step > 1.15 * leading or (step < 0 and previous.text.endswith("."))
        if starts or not index:
            texts = entries[f"r{len(entries) + 1}"] = []
        texts.append(item.line.text)
    return entries


def _joined(texts: list[str], hyphenation: Hyphenation) -> str:
    merged = texts[:1]
    for text in texts[1:]:
        if _BROKEN_LINK.search(merged[-1][-300:]) and not text[:1].isupper():
            merged[-1] += text
        else:
            merged.append(text)
    return hyphenation.join(merged)
