"""The running text of a paper: without running heads, figure labels and footnotes, and in order."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.geometry import Page, Rect, bounds
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.spacing import close_letter_spacing

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"(?:page )?[-–]? ?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)? ?[-–]?", re.I
)
_IMPRINT = re.compile(
    r"©|Copyright|Proceedings of|Permission to make|Preprint|Conference on|Under review"
    r"|^\W?c\W? [A-Z].* \d{4}$"  # TeX draws © as a circle and a letter
)
_MARGIN = 0.16  # of the page's height


class FlowLine(NamedTuple):
    line: Line
    page: Page
    left: float  # the edges of its column
    right: float


def without_margins(pages: Sequence[Page], lines: Sequence[list[Line]]) -> list[list[Line]]:
    """Drop running heads and feet, page numbers, and the line numbers of a draft."""
    candidates = [_outermost(page, own) for page, own in zip(pages, lines, strict=True)]
    seen = Counter(
        (_DIGITS.sub("", line.text), round(line.base)) for own in candidates for line in own
    )
    needed = 2 if len(pages) < 7 else 3
    result = []
    for own, outer in zip(lines, candidates, strict=True):
        dropped = _line_numbers(own)
        for line in outer:
            wording = _DIGITS.sub("", line.text)
            same = sum(seen[wording, round(line.base) + shift] for shift in range(-2, 3))
            repeated = same >= needed and not line.text.lower().startswith(("tab", "fig"))
            if repeated or _PAGE_NUMBER.fullmatch(line.text):
                dropped.add(line)
        result.append([line for line in own if line not in dropped])
    return result


def _outermost(page: Page, lines: list[Line]) -> list[Line]:
    """The lines at the very top and bottom, where they are set off from the text."""
    upright = sorted((line for line in lines if not line.angle), key=lambda line: line.base)
    found: list[Line] = []
    for ordered, edge in ((upright, 0.0), (upright[::-1], page.height)):
        for index, line in enumerate(ordered[:6]):
            if abs(line.base - edge) > _MARGIN * page.height:
                break
            if (
                index + 1 == len(ordered)
                or abs(ordered[index + 1].base - line.base) > 1.6 * line.size
            ):
                # Tables at the top of several pages may share a second row of headings.
                outer = ordered[: index + 1]
                if not any(_is_in_table(other, page, at_top=edge == 0) for other in outer):
                    found += outer
                break
    return found


def _is_in_table(line: Line, page: Page, *, at_top: bool) -> bool:
    """Whether a rule lies between the line and the edge. At the foot, that may be a footer's."""
    is_row = line.gap > 1 and sum(word.text[-1].isdigit() for word in line.words) > 3
    return (is_row or at_top) and any(
        0 < (line.y - rule.y) * (1 if at_top else -1) < 15 for rule in page.rules
    )


def _line_numbers(lines: list[Line]) -> set[Line]:
    numbers = {line for line in lines if line.text.isdigit() and not line.angle}
    text = [line for line in lines if len(line.words) > 3 and not line.angle]
    if len(numbers) < 10 or not text:
        return set()
    area = bounds(text)
    outside = {line for line in numbers if line.x_overlap(area) < 0}
    return outside if len(outside) >= 10 else set()


def page_flow(
    page: Page, lines: Sequence[Line], body_size: float, *, is_first: bool
) -> list[FlowLine]:
    """The lines that are running text, in reading order."""
    # The labels of a plot must not decide which way up the page is read.
    lines = [line for line in lines if line.size > 0.62 * body_size and not line.included]
    angles: Counter[int] = Counter()
    for line in lines:
        angles[line.angle] += len(line.text)
    if not angles:
        return []
    angle = angles.most_common(1)[0][0]
    paper = Rect(0, 0, page.width, page.height).turned(angle)
    largest = sorted(page.pictures, key=lambda picture: -picture.area)[:30]
    figures = [picture.turned(angle) for picture in largest]
    text = [
        line
        for line in lines
        if line.angle == angle
        and paper.holds(line)
        # A picture's bounds may reach over the text around it, so only small print is its label.
        and not (
            line.size < 0.87 * body_size
            and len(line.words) < 6
            and any(f.holds(line) for f in figures)
        )
    ]
    if not text:
        return []
    gutter = _gutter(text, paper)
    columns: dict[int, list[Line]] = defaultdict(list)
    for line in text:
        columns[_side(line, gutter)].append(line)
    rules = [rule.turned(angle) for rule in page.rules]
    edges = {side: _edges(own) for side, own in columns.items()}
    notes = {
        line
        for side, own in columns.items()
        for line in _footnotes(own, edges[side][0], rules, body_size, paper)
    }
    if is_first:
        notes.update(line for own in columns.values() for line in _imprint(own, body_size, paper))
    ordered = _in_reading_order([line for line in text if line not in notes], gutter)
    for line in ordered:
        close_letter_spacing(line)
    return [FlowLine(line, page, *edges[_side(line, gutter)]) for line in ordered]


def _gutter(lines: Sequence[Line], paper: Rect) -> float | None:
    """The x between the two columns, on a page that has two."""
    long = [line for line in lines if line.width > 0.25 * paper.width]
    right = [line.left for line in long if line.left > paper.x - 0.04 * paper.width]
    if len(right) < 3:
        return None
    # Not simply the leftmost start: that may be an affiliation, which no column is set by.
    places = sorted({round(left) - 3 for left in right})
    gutter = min(places, key=lambda x: sum(line.left < x < line.right for line in long))
    return gutter if sum(line.right < gutter for line in lines) >= 3 else None


def _side(line: Line, gutter: float | None) -> int:
    """0 for a line across the page, 1 for the left column and 2 for the right."""
    if gutter is None or line.left < gutter - 8 < line.right - 16:
        return 0
    return 1 if line.x < gutter else 2


def _edges(lines: Sequence[Line]) -> tuple[float, float]:
    """A column's margins, leaving aside the odd line that sticks out."""
    lefts, rights = sorted(line.left for line in lines), sorted(line.right for line in lines)
    stray = len(lines) // 25
    return lefts[stray], rights[-1 - len(lines) // 8]


def _footnotes(
    lines: Sequence[Line], left: float, rules: Sequence[Rect], body_size: float, paper: Rect
) -> list[Line]:
    """The small print at the foot of a column: under a short rule, or from a raised mark on."""
    small: list[Line] = []
    for line in sorted(lines, key=lambda line: -line.base):
        if line.size > 0.95 * body_size or line.y < paper.y:
            break
        small.append(line)
    for index in reversed(range(len(small))):
        line, first = small[index], small[index].words[0]
        is_marked = line.base - first.base > 0.2 * line.size and first.size < 0.9 * line.size
        if (is_marked and line.left < left + 25) or any(
            abs(rule.left - left) < 3 and 25 < rule.width < 150 and 0 < line.y - rule.y < 14
            for rule in rules
        ):
            return small[: index + 1]
    return []


def _imprint(lines: Sequence[Line], body_size: float, paper: Rect) -> list[Line]:
    """The venue and copyright at the foot of a first page's column."""
    ordered = sorted(lines, key=lambda line: line.base)
    for index, line in enumerate(ordered):
        depth = (line.y - paper.top) / paper.height
        is_set_off = not index or not line.follows(ordered[index - 1])
        is_low = depth > (0.7 if line.size < 0.95 * body_size else 0.88)
        if is_low and is_set_off and _IMPRINT.search(line.text):
            return ordered[index:]
    return []


def _in_reading_order(lines: Sequence[Line], gutter: float | None) -> list[Line]:
    """Runs of lines as they were drawn, sorted into bands, and each band into columns."""
    runs: list[list[Line]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if (
            last
            and _side(last, gutter) == _side(line, gutter)
            and -1.5 < (line.base - last.base) / last.size < 2.6
        ):
            runs[-1].append(line)
        else:
            runs.append([line])
    dividers = sorted(run[0].y for run in runs if _side(run[0], gutter) == 0)

    def place(run: list[Line]) -> tuple[int, int, float]:
        return bisect(dividers, run[0].y), _side(run[0], gutter), run[0].y

    return [line for run in sorted(runs, key=place) for line in run]
