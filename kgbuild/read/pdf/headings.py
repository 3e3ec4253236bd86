"""Which lines are section headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kgbuild.read.pdf.flow import FlowLine
from kgbuild.read.pdf.lines import Line

_NUMBERED = re.compile(
    r"(?:(?:Appendix|APPENDIX|Chapter) )?"
    r"(?P<number>(?:\d{1,2}|[A-Z])(?:\.\d{1,2}){0,3}|[IVX]{1,5}(?=\.))(?P<stop>[.:]?) "
    r"(?P<title>(?:(?:\d-?)?[^\W\d_a-z]|[a-z]+-?[A-Z\d]|“).*)"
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
    name = text.replace(" ", "") if text[1:2] == text[3:4] == " " else text  # as in "A B S T"
    if not text[0].islower() and _STANDARD.fullmatch(name) and (name[-1] != "." or line.bold):
        return Heading("", [name.rstrip(".:")], 1)

    numbered = _NUMBERED.fullmatch(text)
    if numbered and numbered["number"] == "A" and not numbered["stop"] and line.gap < 0.45:
        numbered = None  # the article
    step = line.base - flow[index - 1].line.base if index else 0
    is_close = 0 < step < 1.42 * min(line.size, body_size)
    if is_close and not (numbered and line.bold and text.isupper()):
        return None
    title = numbered["title"] if numbered else text
    if sum(map(str.isalpha, title)) < max(3, 0.55 * len(title)) or "=" in title:
        return None
    level = (
        _numbered_level(item, numbered, body_size) if numbered else _plain_level(item, body_size)
    )
    if not level:
        return None
    number = numbered["number"] if numbered else ""
    return Heading(number, _with_wrapped(flow, index, title, body_size), level)


def _is_large(line: Line, body_size: float) -> bool:
    return line.size > 1.07 * body_size


def _is_bold(line: Line, body_size: float) -> bool:
    return line.words[-1].bold and line.bold and line.size > 0.88 * body_size


def _numbered_level(item: FlowLine, numbered: re.Match[str], body_size: float) -> int | None:
    line, number = item.line, numbered["number"]
    level = number.count(".") + 1
    if _is_large(line, body_size) or _is_bold(line, body_size) or numbered["title"].isupper():
        return level
    # Some styles set a subsection in italics or plain, and only its number gives it away.
    is_lettered = number.isalpha() and bool(numbered["stop"])
    if (
        (level > 1 or is_lettered)
        and line.text[-1] not in ".,;:"
        and line.size > 0.95 * body_size
        and line.left < item.left + 15
        and line.right < item.right - 2 * line.size
    ):
        return max(level, 2)
    return None


def _plain_level(item: FlowLine, body_size: float) -> int | None:
    line, text = item.line, item.line.text
    if text[-1] in ".,;:" or not text[0].isalnum() or text[0].islower() or len(text) < 3:
        return None
    is_bold = _is_bold(line, body_size)
    if _is_large(line, body_size) and (is_bold or (text.isupper() and len(text) > 5)):
        return 1 if line.size > 1.12 * body_size else 2
    is_alone = line.right < item.right - line.size and line.gap < 1
    return 2 if is_bold and is_alone and line.size > 0.97 * body_size else None


def _with_wrapped(flow: Sequence[FlowLine], index: int, title: str, body_size: float) -> list[str]:
    first = flow[index].line
    texts = [title]
    for at in range(index + 1, min(index + 3, len(flow))):
        previous, line = flow[at - 1].line, flow[at].line
        stands_out = line.bold or line.text.isupper() or _is_large(line, body_size)
        if not (
            stands_out
            and line.follows(previous, 1.32)
            and line.words[-1].bold == first.words[-1].bold
            and previous.width > 0.55 * (flow[at].right - flow[at].left)
        ):
            break
        texts.append(line.text)
    return texts
