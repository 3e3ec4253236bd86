"""The captions of tables and figures, told from sentences that start with "Table 2"."""

import re
from collections.abc import Sequence
from typing import Literal

from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.lines import Line

_LABEL = re.compile(
    r"(?:(?:Supplementary|Extended Data|Appendix) )?"
    r"(?P<kind>T ?(?:able|ABLE|ab\.)|F ?(?:igure|IGURE|ig\.|IG\.)|Algorithm|Listing) ?"
    r"(?P<number>(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,3})?[a-z]?|(?:[A-Z]\.)?[IVXL]{1,7}|[A-Z])"
    r"(?:(?P<stop> ?[:|—–]| -|\.(?!\d))|$| (?=[A-Z\d“]|\((?:[Cc]ont|[a-z]\) [A-Z])))\s*"
)
SUBCAPTION = re.compile(r"\(?[a-h]\) ?\S|Panel [A-H]\b")


class Caption(Rect, eq=False):
    kind: Literal["table", "other"]
    number: str
    lines: list[Line]
    label_length: int

    def texts(self) -> list[str]:
        """Its lines, without "Table 2:"."""
        return [self.lines[0].text[self.label_length :], *(line.text for line in self.lines[1:])]


def find_captions(lines: Sequence[Line], rules: Sequence[Rect]) -> list[Caption]:
    """`lines` are in the order of drawing, and `rules` are the horizontal ones."""
    captions: list[Caption] = []
    for index, line in enumerate(lines):
        label = _LABEL.match(line.text)
        if not label or ". . . ." in line.text or "....." in line.text:
            continue
        if index and label["stop"] != ":" and _ends_sentence_of(lines[index - 1], line):
            continue
        own = paragraph_at(lines, index, rules, label_only=label.end() == len(line.text))
        box = bounds(own)
        is_table = label["kind"].startswith("T")
        captions.append(
            Caption(
                box.left, box.top, box.right, box.bottom, "table" if is_table else "other",
                label["number"], own, label.end(),
            )
        )  # fmt: skip
    return captions


def _ends_sentence_of(previous: Line, line: Line) -> bool:
    return (
        line.follows(previous, 1.4)
        and previous.gap < 1.5
        and previous.right > line.right - line.size
        and len(previous.words) > 4
        and not (line.words[0].bold and not previous.words[-1].bold)
    )


def paragraph_at(
    lines: Sequence[Line], start: int, rules: Sequence[Rect], *, label_only: bool = False
) -> list[Line]:
    """The line at `start`, and those that go on with it."""
    own = [lines[start]]
    last = own[0]
    for index in range(start + 1, min(start + 60, len(lines))):
        line = lines[index]
        if line.y_overlap(last) > -0.1 * last.size and line.left > last.left + last.size:
            if line.left > own[-1].right + 1.5 * last.size:
                break
            own.append(line)  # the rest of a line that a formula broke
            continue
        after_label = label_only and len(own) == 1
        finished = last.text.endswith(".") and not after_label
        leading = 1.45 if finished else 2.1 if after_label or len(last.words) > 8 else 1.6
        if (
            not 0 < line.base - last.base < leading * last.size
            or not 0.75 < line.size / last.size < (1.3 if after_label else 1.07)
            or line.x_overlap(bounds(own)) <= 0
            or line.gap > (1.8 if abs(line.right - last.right) < 1 else 1.1)
            or (finished and own[-1].right < line.right - 4 * line.size)
            or (
                line.base - last.base > 1.45 * last.size
                and line.width > last.width + 9
                and not after_label
            )
            or (_LABEL.match(line.text) and (finished or ":" in line.text[:12]))
            or any(
                last.base + 0.3 * last.size < rule.y < line.y
                and rule.x_overlap(line) > 0.8 * line.width
                for rule in rules
            )
        ):
            break
        own.append(line)
        last = line
    return own
