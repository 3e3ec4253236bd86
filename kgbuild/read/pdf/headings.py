"""Which lines are section headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.flow import FlowLine
from kgbuild.read.pdf.lines import Line

_NUMBERED = re.compile(
    r"(?:(?:Appendix|APPENDIX|Chapter) )?"
    r"(?P<number>(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){0,3}|[IVX]{1,5}(?=\.))(?P<stop>[.:]?) "
    r"(?P<title>(?:\d?[^\W\d_a-z]|[a-z]+-?[A-Z]|“).*)"
)
REFERENCES = re.compile(r"references?(?: and notes)?|bibliography|(?:literature|works) cited", re.I)
_STANDARD = re.compile(
    rf"(?:{REFERENCES.pattern}|abstract|introduction|related work|conclusions?|discussion"
    r"|acknowledge?ments?|appendi(?:x(?: [a-z])?|ces)|supplementary materials?|limitations)[.:]?",
    re.IGNORECASE,
)
_LEADERS = re.compile(r"(?:\. ?){5}")
_RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT)(?: ?[.:—–-]+ ?| (?=[A-Z]))(?=\S)")


class Heading(NamedTuple):
    number: str
    texts: list[str]  # one for each line that it takes up
    level: int


def abstract_label(line: Line) -> int:
    """How many characters at the start of the line say "Abstract:"."""
    match = _RUN_IN_ABSTRACT.match(line.text)
    return match.end() if match else 0


def heading_at(flow: Sequence[FlowLine], index: int, body_size: float) -> Heading | None:
    item = flow[index]
    line, text = item.line, item.line.text
    if len(text) > 120 or line.size < 0.75 * body_size or line.gap > 3 or _LEADERS.search(text):
        return None
    if (
        len(text) < 30
        and not text[0].islower()
        and _STANDARD.fullmatch(text.replace(" ", "") if _is_spaced_out(text) else text)
    ):
        name = text.replace(" ", "") if _is_spaced_out(text) else text
        if name[-1] != "." or line.bold:
            return Heading("", [name.rstrip(".:")], 1)
    previous = flow[index - 1].line if index else None
    if previous and 0 < line.base - previous.base < 1.42 * min(line.size, body_size):
        return None
    is_large = line.size > 1.07 * body_size
    is_bold = line.words[-1].bold and line.bold and line.size > 0.88 * body_size
    numbered = _NUMBERED.fullmatch(text)
    title = numbered["title"] if numbered else text
    if sum(map(str.isalpha, title)) < max(2, 0.55 * len(title)) or "=" in title:
        return None
    if numbered:
        number = numbered["number"]
        is_short = line.right < item.right - 2 * line.size and text[-1] not in ".,;:"
        # Some styles set a subsection in italics or plain, and only its number gives it away.
        is_plain = is_short and ("." in number or (number.isalpha() and bool(numbered["stop"])))
        is_plain = is_plain and line.size > 0.95 * body_size and line.left < item.left + 15
        if number == "A" and not numbered["stop"] and line.gap < 0.6:
            numbered, title = None, text
        elif is_large or is_bold or title.isupper() or is_plain:
            lettered = number.isalpha() and not (is_large or is_bold or title.isupper())
            level = 2 if lettered else number.count(".") + 1
            return Heading(number, _with_wrapped(flow, index, title, body_size), level)
    if not numbered and text[-1] not in ".,;" and not text[0].islower():
        is_alone = line.right < item.right - line.size and line.size > 0.97 * body_size
        if (is_large and (is_bold or text.isupper())) or (is_bold and is_alone and line.gap < 1):
            return Heading(
                "",
                _with_wrapped(flow, index, text, body_size),
                1 if line.size > 1.12 * body_size else 2,
            )
    return None


def _is_spaced_out(text: str) -> bool:
    return text[1:2] == text[3:4] == " "


def _with_wrapped(flow: Sequence[FlowLine], index: int, title: str, body_size: float) -> list[str]:
    first = flow[index].line
    texts = [title]
    for at in range(index + 1, min(index + 3, len(flow))):
        previous, line = flow[at - 1].line, flow[at].line
        stands_out = line.bold or line.text.isupper() or line.size > 1.07 * body_size
        if not (
            stands_out
            and line.follows(previous, 1.32)
            and line.words[-1].bold == first.words[-1].bold
            and previous.width > 0.55 * (flow[at].right - flow[at].left)
        ):
            break
        texts.append(line.text)
    return texts
