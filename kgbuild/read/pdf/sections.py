"""The running text cut at its headings into sections, and the lines of the reference list."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from kgbuild.document import Placement, Section
from kgbuild.read.pdf.flow import FlowLine
from kgbuild.read.pdf.headings import REFERENCES, Heading, abstract_label, heading_at
from kgbuild.read.pdf.lines import Hyphenation, Line, line_of

_APPENDIX = re.compile(r"appendi|supplement", re.IGNORECASE)
_KEYWORDS = re.compile(r"(?:Index Terms|Key ?words|KEYWORDS|CCS C[Oo]|ACM Reference)")
_DIGIT_AFTER_STOP = re.compile(r"\D[.,;:] ?\d")
_FRONT_PAGES = 3


@dataclass
class _Part:
    heading: Heading
    kind: Literal["abstract", "body", "appendix", "references"]
    start: tuple[int, int]  # the page, and the place in its order of drawing
    lines: list[FlowLine] = field(default_factory=list)


class Outline:
    def __init__(
        self, flow: Sequence[FlowLine], body_size: float, hyphenation: Hyphenation
    ) -> None:
        self.front_matter, self.running_text = _part_front_matter(flow, body_size)
        parts = _split(self.running_text, body_size)
        self.reference_lines = [
            line for part in parts if part.kind == "references" for line in part.lines
        ]
        self.sections: list[Section] = []
        self._starts: list[tuple[int, int]] = []
        for part in parts:
            if part.kind != "references":
                text, placements = _text_of(
                    part.lines, body_size, hyphenation, part.kind == "abstract"
                )
                heading = hyphenation.join(part.heading.texts)
                self.sections.append(
                    Section(heading, text, part.heading.level, part.kind, placements)
                )
                self._starts.append(part.start)

    def section_at(self, page: int, order: int) -> int | None:
        index = bisect(self._starts, (page, order)) - 1
        return index if index >= 0 else None


def _part_front_matter(
    flow: Sequence[FlowLine], body_size: float
) -> tuple[list[FlowLine], list[FlowLine]]:
    """The title block, and the rest."""
    start = _start_of_abstract(flow, body_size)
    front, rest = list(flow[:start]), []
    for item in flow[start:]:
        # Authors set side by side look like the tops of two columns.
        is_above = item.page is flow[start].page and item.line.bottom < flow[start].line.top - 4
        is_long = item.line.width > 0.9 * (item.right - item.left)
        # Some journals print keywords and dates in a narrow column to the left of the abstract.
        is_aside = (
            item.page is flow[start].page
            and item.line.right < flow[start].line.left - 10
            and item.line.size < 0.85 * body_size
        )
        if start and (is_above or is_aside) and not (is_long and _is_prose(item)):
            front.append(item)
        else:
            rest.append(item)
    return front, rest


def _start_of_abstract(flow: Sequence[FlowLine], body_size: float) -> int:
    """At its label, or else at the first paragraph or the introduction."""
    front = [item for item in flow[:400] if item.page.number < flow[0].page.number + _FRONT_PAGES]
    introduction = None
    for index, item in enumerate(front):
        text = item.line.text.replace(" ", "").lower()
        if abstract_label(item.line) or text.rstrip(".:") == "abstract":
            return index
        if text.endswith("introduction") and len(text) < 16:
            introduction = index
            break
    for index in range(len(front) if introduction is None else introduction):
        if front[index].line.size < 1.15 * body_size and all(
            map(_is_prose, front[index : index + 2])
        ):
            return index
    return introduction or 0


def _is_prose(item: FlowLine) -> bool:
    words = item.line.text.split()
    return sum(word.islower() and "@" not in word for word in words) > max(3, 0.5 * len(words))


def _split(flow: Sequence[FlowLine], body_size: float) -> list[_Part]:
    parts: list[_Part] = []
    past_body = False
    index = 0
    while index < len(flow):
        item = flow[index]
        place = (item.page.number, item.line.words[0].order)
        heading = heading_at(flow, index, body_size)
        current = parts[-1].kind if parts else None
        if heading and current == "references" and not _ends_references(heading, item, body_size):
            heading = None
        if heading:
            name = heading.texts[0]
            past_body = past_body or (len(parts) > 1 and bool(_APPENDIX.match(item.line.text)))
            parts.append(_Part(heading, "appendix" if past_body else "body", place))
            if REFERENCES.fullmatch(name):
                parts[-1].kind, past_body = "references", True
            elif name.lower() == "abstract" and len(parts) == 1:
                parts[-1].kind, parts[-1].heading = "abstract", Heading("", ["Abstract"], 1)
            index += len(heading.texts)
            continue
        if not parts:
            parts.append(_Part(Heading("", ["Abstract"], 1), "abstract", place))
        elif current == "abstract" and parts[-1].lines and _KEYWORDS.match(item.line.text):
            parts.append(_Part(Heading("", ["Keywords"], 1), "body", place))
        parts[-1].lines.append(item)
        index += 1
    if parts and parts[0].kind == "abstract" and len(parts[0].lines) > 60:  # no heading ended it
        parts[0].kind, parts[0].heading = "body", Heading("", [], 1)
    return parts


def _ends_references(heading: Heading, item: FlowLine, body_size: float) -> bool:
    """An entry such as "A. Quill and ..." looks like a plain lettered heading."""
    line = item.line
    return line.bold or line.size > 1.07 * body_size or line.text.isupper() or not heading.number


def _text_of(
    lines: Sequence[FlowLine], body_size: float, hyphenation: Hyphenation, is_abstract: bool
) -> tuple[str, list[Placement]]:
    """The text, and the place of each of its lines."""
    pieces: list[str] = []
    placements: list[Placement] = []
    length = 0
    previous = None
    for item in lines:
        line = item.line
        if line.size < 0.85 * body_size and len(line.words) < 4 and not is_abstract:
            continue  # a label in a figure, or a piece of a formula
        text = _without_note_numbers(line)
        if is_abstract and not previous:
            text = text[abstract_label(line) :]
        if previous:
            if _starts_paragraph(previous, item):
                cut, space = 0, "\n"
            else:
                cut, space = hyphenation.append(pieces[-1], text)
            if cut:
                pieces[-1] = pieces[-1][:-cut]
                placements[-1] = Placement(placements[-1].start, length - cut, placements[-1].box)
            pieces.append(space)
            length += len(space) - cut
        placements.append(Placement(length, length + len(text), item.page.box(line, line.angle)))
        pieces.append(text)
        length += len(text)
        previous = item
    return "".join(pieces), placements


def _without_note_numbers(line: Line) -> str:
    """A raised number after punctuation calls a footnote, and would hide a sentence's end."""
    if not _DIGIT_AFTER_STOP.search(line.text):
        return line.text
    kept = line.words[:1]
    for word in line.words[1:]:
        follows_stop = kept[-1].text.endswith(tuple(".,;:")) and not line.is_raised(kept[-1])
        if not (follows_stop and word.text.isdigit() and line.is_raised(word)):
            kept.append(word)
    return line_of(kept).text if len(kept) < len(line.words) else line.text


def _starts_paragraph(previous: FlowLine, item: FlowLine) -> bool:
    before, line = previous.line, item.line
    if line.text[0] == "•":
        return True
    if line.text[0].islower() or not before.text.rstrip("0123456789”)").endswith(
        (".", ":", "?", "!")
    ):
        return False
    same_column = previous.page is item.page and previous.left == item.left
    margin = before.left if same_column else item.left
    return (
        0.6 * line.size < line.left - margin < 3 * line.size
        or (
            before.right < previous.right - 1.5 * line.size
            and before.width < line.width - line.size
        )
        or (
            same_column
            and line.base - before.base > 1.45 * line.size
            and before.right < line.right - 1
        )
        or (line.words[0].bold and not before.words[-1].bold)
    )
