"""The runs of words in a table that have no column gap in them."""

import re
from collections.abc import Iterable, Sequence

from kgbuild.read.pdf.geometry import Rect, Word
from kgbuild.read.pdf.lines import Line, is_spaced, line_of

PLACEHOLDERS = frozenset("-–—−✓✔√✗✘×")  # what stands in a cell of data instead of a number

_DECIMAL = re.compile(r"(?<![\w.-])[-−+]?\d*\.\d+(?!\.\d)")
_NUMBER = re.compile(r"(?:[-–—] ?/ ?)?[-−–+~∼≈<>≤≥$(]{0,2} ?(?:\d[\d,]*(?:\.\d+)?|\.\d+)")
_NUMBER_WORD = re.compile(r"[-−+]?(?:\d*\.\d+|\d+)[%*†‡]?|[-–—−]")
_NAME = re.compile(r"[^\W\d_]{3}|\d-[A-Za-z]")
_NARROWEST_GAP = 0.46  # of the font size: just over the widest space between words


class Phrase(Rect, gc=False, eq=False):
    words: list[Word]
    text: str
    base: float
    size: float
    tilted: bool = False  # set at an angle to the table, as narrow headings often are

    @property
    def order(self) -> int:
        return self.words[0].order

    @property
    def is_number(self) -> bool:
        return is_number(self.text)


def is_number(text: str) -> bool:
    return bool(_NUMBER.match(text)) and not _NAME.search(text)


def count_numbers(text: str) -> int:
    """How many decimal numbers the text holds."""
    return len(_DECIMAL.findall(text)) if "." in text else 0


def phrase_of(words: Sequence[Word]) -> Phrase:
    line = line_of(words)
    return Phrase(
        line.left, line.top, line.right, line.bottom, line.words, line.text, line.base, line.size
    )


def tilted_phrase(line: Line, angle: int) -> Phrase:
    """A line from another frame, as it stands in the frame at `angle`."""
    turn = angle - line.angle
    box = line.turned(turn)
    if turn % 90:
        # A slanted heading leans over other columns; it belongs where it touches its own.
        ends = [Rect(x, line.top, x + 1, line.bottom).turned(turn) for x in (line.left, line.right)]
        foot = max(ends, key=lambda end: end.y)
        box = Rect(foot.left, box.top, foot.right, box.bottom)
    return Phrase(
        box.left, box.top, box.right, box.bottom, line.words, line.text, box.bottom, line.size, True
    )


def split_phrases(lines: Iterable[Line], verticals: Sequence[Rect]) -> list[Phrase]:
    phrases = []
    for line in lines:
        walls = [rule.x for rule in verticals if rule.top < line.y < rule.bottom]
        words, start, right = line.words, 0, line.words[0].right
        for index in range(1, len(words)):
            previous, word = words[index - 1], words[index]
            gap = (word.left - right) / line.size
            if gap > 0.1 and (
                (_is_column_gap(previous, word, gap) and not _is_padded_pair(words, index, gap))
                or any(right - 1 < x < word.left + 1 for x in walls)
            ):
                phrases.append(phrase_of(words[start:index]))
                start = index
            right = max(right, word.right)
        phrases.append(phrase_of(words[start:]))
    return phrases


def _is_column_gap(previous: Word, word: Word, gap: float) -> bool:
    if word.text[0] == "±" or previous.text[-1] == "±":
        return gap > 1.3
    if gap < 0.9 and (word.text == "/" or previous.text[-1] in "/:,"):
        return False
    if gap < 0.6 and previous.text[-1] == "." and (word.text[0] == "(" or word.text.islower()):
        return False
    if gap < 0.8 and word.text[0] in "([" and not word.text[1:2].isalpha():
        return False
    if gap > _NARROWEST_GAP:
        return True
    return (
        "." in previous.text + word.text
        and abs(previous.size - word.size) < 0.1 * word.size
        and is_spaced(previous, word)
        and all(_NUMBER_WORD.fullmatch(text) for text in (previous.text, word.text))
        and (
            gap > 0.35
            or (previous.text[-1].isdigit() and word.text[-1].isdigit() and "." in previous.text)
        )
    )


def _is_padded_pair(words: Sequence[Word], index: int, gap: float) -> bool:
    """Whether a gap only lines up the slashes of "- / 69.1". A lone slash is an empty cell."""
    if words[index].text == "/":
        pair = words[index : index + 2]
    elif words[index - 1].text == "/":
        pair = words[max(index - 2, 0) : index]
    else:
        return False
    return gap < 2 and len(pair) == 2 and pair[1].left - pair[0].right < 0.7 * pair[0].size


def by_baseline(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """The phrases of each printed line, from the top and from the left."""
    levels: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.base):
        if levels and phrase.base - levels[-1][0].base < 0.33 * phrase.size:
            levels[-1].append(phrase)
        else:
            levels.append([phrase])
    return [sorted(level, key=lambda phrase: phrase.left) for level in levels]
