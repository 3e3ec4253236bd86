"""A cell's text, with footnote marks and scripts kept apart from its digits."""

import re
from typing import NamedTuple

from kgbuild.read.pdf import glyphs
from kgbuild.read.pdf.geometry import Word
from kgbuild.read.pdf.lines import Hyphenation, is_bold, is_spaced
from kgbuild.read.pdf.tables.phrases import Phrase, is_number

_SIGNS = "*†‡§¶⋆★∗⋄♦♢◇◊♣♠♡♥♮♯♭‖∥"
_RAISED_MARK = re.compile(rf"[{_SIGNS}#∘◦•△▽▲▼?,]+")
_SIGN = re.compile(rf"(?<![\w)])[{_SIGNS}]+(?=\w)|(?<=[\w)%\]]) ?[{_SIGNS}]+(?![\w{_SIGNS}]| \d)")
_FOOTNOTE = re.compile(r"(?:[a-z]|\d{1,2}|\+{1,2})(?:,(?:[a-z]|\d{1,2}))*")
_POWER_OF_TEN = re.compile(r"(?<![\d.])10$")


class CellText(NamedTuple):
    text: str
    marks: str
    bold: bool


def read_cell(phrases: list[Phrase], hyphenation: Hyphenation) -> CellText:
    marks: list[str] = []
    text = hyphenation.join(_phrase_text(phrase, marks) for phrase in phrases)
    words = [word for phrase in phrases for word in phrase.words]
    if not text:  # a mark alone is the cell's content
        return CellText("".join(marks), "", False)
    if not text.isalnum():
        marks += [sign.strip() for sign in _SIGN.findall(text)]
        text = glyphs.with_accents(_SIGN.sub("", text))
    if is_number(text):
        # The score may be bold while its spread is not.
        digits = next((word for word in words if word.text[-1].isdigit()), None)
        return CellText(text, "".join(marks), digits.bold if digits else is_bold(words))
    return CellText(text, "".join(marks), words[0].bold or is_bold(words))


def _phrase_text(phrase: Phrase, marks: list[str]) -> str:
    if len(phrase.words) == 1:
        return phrase.text
    main = max(phrase.words, key=lambda word: word.size)
    text = ""
    previous = None
    for level, run in _runs(phrase.words, main):
        piece = run[0].text + "".join(
            " " * is_spaced(before, word) + word.text
            for before, word in zip(run, run[1:], strict=False)
        )
        space = " " if text and previous and is_spaced(previous, run[0]) else ""
        previous = run[-1]
        after_digit = text[-1:].isdigit()
        if level == "raised" and _POWER_OF_TEN.search(text) and piece.lstrip("-−").isdigit():
            text += "^" + piece
        elif level == "raised" and (
            _RAISED_MARK.fullmatch(piece)
            or (_FOOTNOTE.fullmatch(piece) and (not text or is_number(text) or text[-1] in ")]"))
        ):
            marks.append(piece)
            text += space if text else ""
        elif after_digit and level != "main" and (is_number(text) or piece[0].isdigit()):
            text += " " + piece if piece[0] != "%" else piece
        else:
            text += (space if not text.endswith(" ") else "") + piece
    return text.strip()


def _runs(words: list[Word], main: Word) -> list[tuple[str, list[Word]]]:
    """The words grouped by whether they are ordinary, raised, or lowered or small."""
    runs: list[tuple[str, list[Word]]] = []
    for word in words:
        level = "main"
        if word.size < 0.9 * main.size:
            level = "raised" if main.base - word.base > 0.18 * main.size else "small"
        if runs and runs[-1][0] == level:
            runs[-1][1].append(word)
        else:
            runs.append((level, [word]))
    return runs
