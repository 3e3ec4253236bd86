"""Words into lines. A line follows the order of drawing, so it stays within its own column."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from kgbuild.read.cells import script
from kgbuild.read.pdf import glyphs
from kgbuild.read.pdf.geometry import Rect, Word

_DIGITS_MEET = re.compile(r"\d[.,]? \d")
_LETTERS_BEFORE_HYPHEN = re.compile(r"[^\W\d_]{1,40}(?=-$)")
_LETTERS = re.compile(r"[^\W\d_]{1,40}")


class Line(Rect, gc=False, eq=False):
    words: list[Word]
    text: str
    base: float
    size: float
    angle: int
    gap: float  # the widest space between words, in units of `size`

    @property
    def included(self) -> bool:
        return self.words[0].included

    @property
    def bold(self) -> bool:
        return is_bold(self.words)

    def is_raised(self, word: Word) -> bool:
        return word.size < 0.9 * self.size and self.base - word.base > 0.15 * self.size

    def follows(self, previous: "Line", leading: float = 1.5) -> bool:
        """Whether this could be the next line of the same paragraph."""
        return (
            0.5 * self.size < self.base - previous.base < leading * self.size
            and abs(self.size - previous.size) < 0.07 * self.size
            and self.x_overlap(previous) > 0
        )


def build_lines(words: Sequence[Word]) -> list[Line]:
    lines = []
    start = 0
    main = previous = words[0] if words else None
    for index, word in enumerate(words):
        assert main and previous
        if word.base != main.base or word.left < previous.left or word.angle != main.angle:
            if not _continues(word, previous, main):
                lines.append(line_of(words[start:index]))
                start, main = index, word
            elif word.size > 1.1 * main.size:
                main = word
        previous = word
    if words:
        lines.append(line_of(words[start:]))
    return lines


def _continues(word: Word, previous: Word, main: Word) -> bool:
    size = max(word.size, main.size)
    # Scripts and the tall signs of a formula leave the baseline, but stay close to their line.
    near = word.left - previous.right < 0.6 * size
    scripted = min(word.size, main.size) < 0.87 * size
    return (
        word.angle == main.angle
        and word.left > previous.left - 0.6 * size
        and abs(word.base - main.base) < (0.62 if near and scripted else 0.3) * size
    )


def line_of(words: Sequence[Word]) -> Line:
    main = previous = words[0]
    left, right, gap = main.left, main.right, 0.0
    parts = [main.text]
    weight = len(main.text)
    for word in words[1:]:
        if word.left - right > gap:
            gap = word.left - right
        if word.right > right:
            right = word.right
        if is_spaced(previous, word):
            parts += " ", word.text
        elif word.size < 0.9 * previous.size and _DIGITS_MEET.search(
            f"{previous.text} {word.text}"
        ):
            # A footnote's number or an exponent must not lengthen the number before it.
            raised = previous.base - word.base > 0.18 * previous.size
            parts.append(script(previous.text.rstrip(".,"), word.text, raised)[0])
        else:
            parts.append(word.text)
        # A majority vote for the size of the text; small capitals count as their initial's size.
        if word.size == main.size or (word.size < main.size and word.base == main.base):
            weight += len(word.text)
        elif word.size > main.size and (weight < 4 or (word.base == main.base and weight < 12)):
            main, weight = word, len(word.text)
        previous = word
    text = "".join(parts)
    if not text.isascii():
        text = glyphs.with_accents(text)
    return Line(
        left, main.top, right, main.bottom, list(words), text, main.base, main.size, main.angle,
        gap / main.size,
    )  # fmt: skip


def is_spaced(previous: Word, word: Word) -> bool:
    gap = word.left - previous.right
    # PDFium also reports a break wherever the baseline moves, and at some kerns.
    if word.spaced and word.base == previous.base and word.size == previous.size:
        return gap > 0.04 * word.size or previous.text[-1] == "f" or word.text[0] in "fj"
    return gap > 0.14 * max(word.size, previous.size)


def is_bold(words: Iterable[Word]) -> bool:
    return sum([len(word.text) if word.bold else -len(word.text) for word in words]) > 0


def body_size(lines: Iterable[Line]) -> float:
    """The font size of the running text: that of long lines, the largest of the common ones."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += (
            len(line.text) if line.gap < 1 and len(line.words) > 6 and not line.included else 0
        )
    most = max(sizes.values(), default=0)
    return max((size for size, count in sizes.items() if count >= 0.4 * most), default=10)


class Hyphenation:
    """Tells a hyphen that breaks a word from one that belongs to it, by the paper's spelling."""

    def __init__(self, lines: Iterable[Line]) -> None:
        # A line's first word may be the end of a broken one.
        text = " ".join([line.text.partition(" ")[2] for line in lines]).lower()
        self._tokens = {token.strip(".,;:()") for token in set(text.split())}
        self._compounds = {
            f"{first}-{second}"
            for token in self._tokens
            if "-" in token
            for first, second in pairwise(token.split("-"))
        }

    def append(self, before: str, after: str) -> tuple[int, str]:
        """How many characters to cut from the end of one line, and what to put before the next."""
        if not before.endswith(("-", "–", "—", "/")) or before[-2:-1] in ("", " "):
            return 0, " "
        head, tail = _LETTERS_BEFORE_HYPHEN.search(before[-41:]), _LETTERS.match(after)
        if not head or not tail:
            return 0, ""
        first, second = head[0].lower(), tail[0].lower()
        if first + second in self._tokens:
            return 1, ""
        if second in ("and", "or"):
            return 0, " "
        are_words = first in self._tokens and second in self._tokens
        belongs = (
            f"{first}-{second}" in self._compounds
            or tail[0][0].isupper() != head[0].isupper()
            or (
                are_words
                and (min(len(first), len(second)) > 3 or after.startswith("-", tail.end()))
            )
        )
        return (0 if belongs else 1), ""

    def join(self, texts: Iterable[str]) -> str:
        parts: list[str] = []
        for text in filter(None, texts):
            if parts:
                cut, space = self.append(parts[-1], text)
                parts[-1] = parts[-1][: len(parts[-1]) - cut] + space
            parts.append(text)
        return "".join(parts)
