"""The one text normaliser, for training and for ingest.

Words are split at every punctuation mark and citations are left out, so `Bi-LSTM [3]` from a
reader and `Bi - LSTM [ reference ]` from SciREX reach the model as the same three words.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.document import Document

Indexes = NDArray[np.int32]

_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_SURNAME = r"[A-Z][\w'’-]{1,30}"
_CITATION = re.compile(
    r"\[ ?(?:reference|\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,40}) ?\]"
    rf"|[(;\[] ?{_SURNAME}(?: et al ?\.(?: ?,)?|(?: (?:and|&) {_SURNAME})? ?,) {_YEAR}"
    rf"(?: ?[,;] ?{_YEAR}){{0,9}}(?: ?[)\]])?"
)
_WORD = re.compile(r"[^\W_]{1,60}(?:\.\d{1,9}){0,3}|\S")
_SENTENCE_BREAK = re.compile(r"\n|[.?!](?<!\bal\.)(?<!\bal \.)(?<!\.[ge]\.)(?<!\bvs\.) +(?=[A-Z])")


class Passage(NamedTuple):
    """A section as the model reads it. The first one is the title with the abstract."""

    heading: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.heading}\n{self.body}"

    def excerpt(self, start: int, end: int) -> str:
        """`text[start:end]`, without copying a whole section for each of its mentions."""
        offset = len(self.heading) + 1
        body = self.body[max(start - offset, 0) : max(end - offset, 0)]
        return self.heading[start:end] + ("\n" if start < offset <= end else "") + body


def passages_of(document: Document) -> list[Passage]:
    """One passage for each section, in order."""
    passages = [Passage(section.heading, section.text) for section in document.sections]
    if passages and document.title:
        passages[0] = passages[0]._replace(heading=document.title)
    return passages


@dataclass(frozen=True)
class Words:
    """A paper's words. Every array has one entry a word; offsets count in `Passage.text`."""

    passages: Sequence[Passage]
    spellings: list[str]  # each distinct word once
    spelling: Indexes  # into `spellings`
    passage: Indexes
    sentence: Indexes  # counted over the whole paper
    start: Indexes
    end: Indexes
    in_heading: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.spelling)

    def between(self, first: int, stop: int) -> list[str]:
        return [self.spellings[index] for index in self.spelling[max(first, 0) : stop].tolist()]

    def wording(self, first: int, stop: int) -> str:
        """A run of words as the paper prints it."""
        text = self.passages[self.passage[first]].excerpt(self.start[first], self.end[stop - 1])
        return " ".join(_CITATION.sub(" ", text).split())

    def covering(self, passage: int, start: int, end: int) -> tuple[int, int]:
        """The run of words that overlap these characters; it may be empty."""
        return overlapping(self.passage, self.start, self.end, (passage, start, end))


def overlapping(
    passages: Indexes, starts: Indexes, ends: Indexes, place: tuple[int, int, int]
) -> tuple[int, int]:
    """Of words in reading order, the run that overlaps a passage's characters `start:end`."""
    passage, start, end = place
    # np.searchsorted would copy a whole array that is strided, or whose type is not the value's.
    low, high = bisect_left(passages, passage), bisect_right(passages, passage)
    return bisect_right(ends, start, low, high), bisect_left(starts, end, low, high)


def split_words(passages: Sequence[Passage]) -> Words:
    spellings: dict[str, int] = {}
    rows = [np.empty((6, 0), dtype=np.int32)]
    sentences = 0
    for index, passage in enumerate(passages):
        text = _CITATION.sub(lambda citation: " " * len(citation[0]), passage.text)
        matches = list(_WORD.finditer(text))
        start = np.array([match.start() for match in matches], dtype=np.int32)
        breaks = [match.end() for match in _SENTENCE_BREAK.finditer(text)]
        columns = (
            [spellings.setdefault(match[0], len(spellings)) for match in matches],
            np.full(len(matches), index),
            sentences + np.searchsorted(breaks, start, side="right"),
            start,
            [match.end() for match in matches],
            start < len(passage.heading),
        )
        rows.append(np.array(columns, dtype=np.int32))
        sentences += len(breaks) + 1
    spelling, passage_index, sentence, start, end, in_heading = np.concatenate(rows, axis=1)
    return Words(
        passages, list(spellings), spelling, passage_index, sentence, start, end, in_heading > 0
    )
