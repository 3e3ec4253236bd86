"""The words of a page with their places and fonts, at a few PDFium calls a word."""

import math
import re
from collections.abc import Iterator
from ctypes import byref, c_double, c_float, c_size_t, c_ushort, c_void_p, create_string_buffer
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from kgbuild.read.pdf import glyphs, native
from kgbuild.read.pdf.geometry import Rect, Word, turn

ASCENT, DESCENT = 0.75, 0.2  # of the font size; fonts' own figures are too erratic to compare

# PDFium puts no break after a hyphen at the end of a line.
_WORD = re.compile(r"[^ \t\r\n\xa0\u2002-\u200a\u202f\u3000\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")


class _Font(NamedTuple):
    bold: bool
    symbols: glyphs.Symbols | None
    bitmap: bool


class _Style(NamedTuple):
    """What the characters of one text object share."""

    base: float
    size: float
    bold: bool
    angle: int
    symbols: glyphs.Symbols | None


def read_words(
    text_page: pypdfium2.PdfTextPage, left: float, top: float, own_text: dict[int, int]
) -> list[Word]:
    """The words in the order of drawing, measured from the given corner of the page.

    `own_text` has the index of each text object that is not in an included drawing, by address.
    """
    reader = _WordReader(text_page, left, top)
    return reader.in_drawing_order(reader.with_accents_placed(reader.read(own_text)), own_text)


class _WordReader:
    def __init__(self, text_page: pypdfium2.PdfTextPage, left: float, top: float) -> None:
        self.handle = text_page.raw
        self.count: int = text_page.count_chars()
        self.left, self.top = left, top
        self.fonts: dict[int, _Font] = {}
        self.floats = (c_float * 6)()
        self.x, self.y = c_double(), c_double()

    def read(self, own_text: dict[int, int]) -> list[Word]:
        text = self._text()
        handle, box, page_left = self.handle, self.floats, self.left
        char_box, char_object = native.char_box, native.char_object
        words: list[Word] = []
        current = None
        base, size, bold, angle, symbols = _Style(0, 0, False, 0, None)
        for match in _WORD.finditer(text):
            word_start, word_end = match.span()
            owner = char_object(handle, word_end - 1)
            if owner == current or owner == char_object(handle, word_start):
                pieces = [(word_start, word_end, owner)]
            else:
                pieces = list(self._pieces(word_start, word_end))
            for start, end, owner in pieces:
                if owner is None:
                    continue
                if owner != current:
                    current = owner
                    base, size, bold, angle, symbols = self._style(owner, start)
                if angle:
                    left, right = self._along(start, angle)[0], self._along(end - 1, angle)[1]
                else:
                    char_box(handle, start, box)
                    left = box[0] - page_left
                    char_box(handle, end - 1, box)
                    right = box[2] - page_left
                letters, y = text[start:end], base
                if symbols:
                    letters = letters.translate(symbols)
                    if letters == "√":  # TeX's root sign hangs from its baseline
                        y += ASCENT * size
                if not (letters.isascii() and letters.isprintable()):
                    if len(letters) == end - start:
                        letters = self._with_minus_signs(letters, start, angle, base)
                    letters = glyphs.plain(letters)
                if letters and 1 < size < 500 and -1e5 < left <= right < 1e5 and -1e5 < y < 1e5:
                    words.append(
                        Word(
                            left, y - ASCENT * size, right, y + DESCENT * size, letters, y, size,
                            bold, angle, start, start == word_start, owner not in own_text,
                        )
                    )  # fmt: skip
        return words

    def with_accents_placed(self, words: list[Word]) -> list[Word]:
        """Put each accent that is drawn on its own onto the letter under it."""
        placed = set()
        for index, accent in enumerate(words):
            if accent.text not in glyphs.ACCENTS or accent.angle:
                continue
            for word in words[max(index - 20, 0) : index + 3]:
                if not word.left < accent.x < word.right or word.text in glyphs.ACCENTS:
                    continue
                if abs(word.base - accent.base) < 0.5 * word.size:
                    word.text = glyphs.accented(
                        word.text, self._index_at(word, accent.x), accent.text
                    )
                    placed.add(index)
                    break
        return (
            [word for index, word in enumerate(words) if index not in placed] if placed else words
        )

    def in_drawing_order(self, words: list[Word], own_text: dict[int, int]) -> list[Word]:
        """PDFium sorts neighbouring objects from the left, which is backwards for some angles."""
        places = [
            at for at, word in enumerate(words) if word.angle in (180, 270) and not word.included
        ]
        ordered = sorted(
            (words[at] for at in places),
            key=lambda word: own_text[native.char_object(self.handle, word.order)],
        )
        for at, order, word in zip(
            places, [words[at].order for at in places], ordered, strict=True
        ):
            words[at], word.order = word, order
        return words

    def _with_minus_signs(self, letters: str, start: int, angle: int, base: float) -> str:
        """A sign that maps to no character is known by its shape, lest a score turn positive."""
        for match in glyphs.UNMAPPED.finditer(letters):
            at = match.start()
            if self._is_bar(start + at, angle, base):
                letters = f"{letters[:at]}−{letters[at + 1 :]}"
        return letters

    def _is_bar(self, index: int, angle: int, base: float) -> bool:
        """Whether a character's ink is flat, and lower than an accent but above an underscore."""
        left, right, bottom, top = edges = [c_double() for _ in range(4)]
        raw.FPDFText_GetCharBox(self.handle, index, *edges)
        ink = Rect(
            left.value - self.left, self.top - top.value,
            right.value - self.left, self.top - bottom.value,
        ).turned(angle)  # fmt: skip
        return 0 < 4 * ink.height < ink.width and 0.15 < (base - ink.y) / ink.width < 1

    def _index_at(self, word: Word, x: float) -> int:
        for index in range(len(word.text) - 1):
            native.char_box(self.handle, word.order + index, self.floats)
            if self.floats[2] - self.left > x:
                return index
        return len(word.text) - 1

    def _text(self) -> str:
        """One character for each of PDFium's indices."""
        buffer = (c_ushort * (2 * self.count + 1))()
        length = raw.FPDFText_GetText(self.handle, 0, self.count, buffer) - 1
        text = bytes(buffer)[: 2 * max(length, 0)].decode("utf-16-le", "surrogatepass")
        if length == len(text) == self.count:
            return text
        # The bulk call leaves out control codes, which shifts every later index.
        codes = [native.char_unicode(self.handle, index) for index in range(self.count)]
        return "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, int, int | None]]:
        """Split a word where its text object changes, as it does at a superscript."""
        owner = native.char_object(self.handle, start)
        for index in range(start + 1, end):
            following = native.char_object(self.handle, index)
            if following != owner:
                yield start, index, owner
                start, owner = index, following
        yield start, end, owner

    def _style(self, owner: int, index: int) -> _Style:
        text_object = c_void_p(owner)
        font = self._font(native.text_font(text_object))
        native.char_matrix(self.handle, index, self.floats)
        a, b, c, d = self.floats[0], self.floats[1], self.floats[2], self.floats[3]
        size = native.char_size(self.handle, index)
        if size < 0:
            a, b, size = -a, -b, -size
        size *= abs(a * d - b * c) / (math.hypot(a, b) or 1)
        angle = (
            round(math.degrees(math.atan2(b, a)) / 5) * 5 % 360 if (b or a < 0) and size > 0 else 0
        )
        if font.bitmap and size < 3:
            size = self._measured_size(index, angle)
        x, y = self._origin(index)
        # Word processors embolden a font that has no bold face by stroking its outline.
        bold = font.bold or native.text_mode(text_object) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        return _Style(turn(x, y, angle)[1] if angle else y, size, bold, angle, font.symbols)

    def _font(self, address: int) -> _Font:
        if address not in self.fonts:
            buffer = create_string_buffer(256)
            native.font_name(c_void_p(address), buffer, c_size_t(len(buffer)))
            name = buffer.value.decode("latin-1")
            self.fonts[address] = _Font(glyphs.is_bold(name), glyphs.symbols_of(name), not name)
        return self.fonts[address]

    def _measured_size(self, index: int, angle: int) -> float:
        """A bitmap font states no true size; its characters are about half as wide as that."""
        start, end = self._along(index, angle)
        return 2 * (end - start)

    def _origin(self, index: int) -> tuple[float, float]:
        native.char_origin(self.handle, index, byref(self.x), byref(self.y))
        return self.x.value - self.left, self.top - self.y.value

    def _along(self, index: int, angle: int) -> tuple[float, float]:
        """Where a character starts and ends, in the direction in which its text runs."""
        start = turn(*self._origin(index), angle)[0]
        native.char_box(self.handle, index, self.floats)
        left, top, right, bottom = self.floats[:4]
        middle = turn((left + right) / 2 - self.left, self.top - (top + bottom) / 2, angle)[0]
        return start, max(start, 2 * middle - start)
