"""The text around a paper's links, with what its sections leave out: footnotes and targets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgbuild.document import Box, Section
from kgbuild.read.code import MAY_LINK, Passage, Place, find_code_url, passage_of
from kgbuild.read.pdf.geometry import Page
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.sections import Outline

_ADDRESS = re.compile(r"/|\w\.\w|https?:")
_MARK = re.compile(r"[*∗†‡§¶⋆]|\d{1,2}(?= ?[A-Za-z])")
_SUMMARY_PAGES = 2


class _Label(NamedTuple):
    """Words such as "here" that link to an address which is not printed."""

    box: Box
    text: str
    url: str


def read_code_url(
    pages: Sequence[Page], printed: Sequence[list[Line]], outline: Outline, title: str | None
) -> str | None:
    targets = [url for page in pages for _, url in page.links]
    return find_code_url(_passages(pages, printed, outline), title, targets)


def _passages(
    pages: Sequence[Page], printed: Sequence[list[Line]], outline: Outline
) -> Iterator[Passage]:
    labels = {page.number: _labels(page) for page in pages}
    for section in outline.sections:
        yield passage_of(section, _section_text(section, labels))
    running = {item.line for item in outline.running_text}
    front = {item.line for item in outline.front_matter}
    for index, (page, lines) in enumerate(zip(pages, printed, strict=True)):
        body = [line for line in lines if line in running]
        rest = [line for line in lines if line not in running and not line.included]
        place: Place = "front" if not index else "summary" if index < _SUMMARY_PAGES else "other"
        for note in _notes(rest):
            text = ""
            for line in note:
                own = _with_targets(line.text, page.box(line, line.angle), labels[page.number])
                text += own if text.endswith(("/", "-")) and own[:1].islower() else " " + own
            if MAY_LINK.search(text):
                mark = None if note[0] in front else _MARK.match(note[0].text)
                caller = _caller(mark[0], body) if mark else ""
                if mark and mark[0].isdigit() and not caller:
                    caller = "…"  # a numbered note is about something, though that was not found
                yield Passage(text.strip()[mark.end() if mark else 0 :], place, caller)


def _labels(page: Page) -> list[_Label]:
    by_url: dict[str, list[_Label]] = defaultdict(list)
    for rect, url in page.links:
        if "doi.org/" not in url and "arxiv.org/" not in url:  # most of a bibliography's
            words = [
                word.text
                for word in page.words
                if rect.top <= word.y <= rect.bottom and word.x_overlap(rect) > 2
            ]
            by_url[url].append(_Label(page.box(rect, 0), " ".join(words), url))
    return [
        labels[-1]
        for labels in by_url.values()
        if not _ADDRESS.search("".join(label.text for label in labels))
    ]


def _with_targets(text: str, line: Box, labels: Sequence[_Label]) -> str:
    for box, words, url in labels:
        is_level = line.top <= (box.top + box.bottom) / 2 <= line.bottom
        if words and is_level and line.left < box.right and box.left < line.right:
            text = text.replace(words, f"{words.rstrip('.')} ({url}) ", 1)
    return text


def _section_text(section: Section, labels: dict[int, list[_Label]]) -> str:
    parts: list[str] = []
    done = 0
    for place in section.placements:
        if own := labels[place.box.page]:
            line = _with_targets(section.text[place.start : place.end], place.box, own)
            parts += section.text[done : place.start], line
            done = place.end
    return "".join(parts) + section.text[done:]


def _notes(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines in paragraphs. A footnote's mark starts a new one."""
    notes: list[list[Line]] = []
    for line in lines:
        if notes and line.follows(notes[-1][-1]) and not _MARK.match(line.text):
            notes[-1].append(line)
        else:
            notes.append([line])
    return notes


def _caller(mark: str, body: Sequence[Line]) -> str:
    """The running text up to the raised mark."""
    for index, line in enumerate(body):
        for position, word in enumerate(line.words):
            if position and word.text.strip(".,") == mark and line.is_raised(word):
                earlier = [each.text for each in body[max(0, index - 3) : index]]
                text = " ".join(earlier + [each.text for each in line.words[:position]])
                return re.sub(r"(?<=[a-z])- (?=[a-z])", "", text)
    return ""
