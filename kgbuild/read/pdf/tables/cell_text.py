"""A cell's text, with footnote marks and scripts kept apart from its digits."""

import re
from itertools import groupby
from typing import NamedTuple

from kgbuild.read.cells import SOFT_GAP, script, split_marks, tidy
from kgbuild.read.pdf import glyphs
from kgbuild.read.pdf.geometry import Word
from kgbuild.read.pdf.lines import Hyphenation, is_bold, is_spaced, line_of
from kgbuild.read.pdf.tables.phrases import Phrase, is_number

_ENDS_IN_NAME = re.compile(r"[A-Za-z][\w+-]$|[)\]] ?$")


class CellText(NamedTuple):
    text: str
    marks: str
    bold: bool


def read_cell(phrases: list[Phrase], hyphenation: Hyphenation, *, in_header: bool) -> CellText:
    marks: list[str] = []
    text = hyphenation.join(_phrase_text(phrase, marks, in_header) for phrase in phrases)
    text, all_marks = split_marks(tidy(glyphs.with_accents(text)), "".join(marks))
    words = [word for phrase in phrases for word in phrase.words]
    if is_number(text):
        # The score may be bold while its spread is not.
        digits = next((word for word in words if any(map(str.isdigit, word.text))), words[0])
        return CellText(text, all_marks, digits.bold)
    return CellText(text, all_marks, words[0].bold or is_bold(words))


def _phrase_text(phrase: Phrase, marks: list[str], in_header: bool) -> str:
    if len(phrase.words) == 1:
        return phrase.text
    main = max(phrase.words, key=lambda word: word.size)
    text = ""
    previous = None
    for level, group in groupby(phrase.words, key=lambda word: _level(word, main)):
        run = list(group)
        piece = line_of(run).text
        is_apart = previous is not None and is_spaced(previous, run[0])
        previous = run[-1]
        if level in ("main", "small"):
            text += (" " if is_apart else SOFT_GAP) + piece
            continue
        raised = level == "raised"
        # After a method a raised letter is a footnote; in a heading it names a variant, as in APᵇ.
        if raised and not in_header and re.fullmatch("[a-z]", piece) and _ENDS_IN_NAME.search(text):
            marks.append(piece)
            continue
        written, mark = script(text, piece, raised)
        text += " " * (is_apart and bool(written)) + written
        marks.append(mark)
    return tidy(text)


def _level(word: Word, main: Word) -> str:
    if word.size > 0.9 * main.size:
        return "main"
    rise = (main.base - word.base) / main.size
    return "raised" if rise > 0.18 else "lowered" if rise < -0.06 else "small"
