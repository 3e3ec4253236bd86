"""From the characters that a PDF reports to the ones that its reader sees."""

import re
import unicodedata
from collections.abc import Mapping

Symbols = Mapping[int, int | None]

# PDFium reports a hyphen at the end of a line as one of two codes. Fonts made from bitmaps report
# TeX's own codes, in which the ligatures are control characters.
_PLAIN = str.maketrans(
    dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x200B, 0xFEFF, 0xFFFD, 0xFFFF], "")
    | dict.fromkeys([0x02, 0xAD, 0x2010, 0x2011, 0xFFFE], "-")
    | dict(zip(range(0x0B, 0x10), ["ff", "fi", "", "ffi", "ffl"], strict=True))
    | dict(zip(range(0x1B, 0x20), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
    | {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
    | {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)}
    | {0x15: "–", 0x16: "—", 0x2217: "*", 0xF0B1: "±", 0xF0B4: "×", 0xF0FC: "✓", 0xF0FB: "✗"}
)
# Control codes and private ones, other than the hyphens and dashes above.
UNMAPPED = re.compile(r"[\x00\x01\x03-\x14\x17-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff]")
# TeX draws an accent as a character of its own, before the letter.
ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚¯˙˝¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0304\u0307\u030b\u0327",
        strict=True)
)  # fmt: skip
_ACCENTED = re.compile(f"([{''.join(ACCENTS)}])([A-Za-zı])")

_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|-bd|cm(?:ss)?bx|cmb\d|cmmib|cmbsy|sf[bs]x|sfrb|ecbx"
    r"|(?:libertine|biolinum)[to][bz]|txb|pxb|ntx\w*b|\.bi?(?:\+\w+)?$",
    re.IGNORECASE,
)
# Symbol fonts that pass their signs off as letters and digits.
_SYMBOL_FONTS: dict[str, Symbols] = {
    "dingbats": str.maketrans("345678", "✓✓✗✗✗✗"),
    "msam": str.maketrans("XF", "✓★"),
    "bbding": str.maketrans('!"#$%', "✓✓✗✗✗"),
    "cmsy": str.maketrans("\x00\x01\x03\x06\x0f0pyz", "−·*±•′√†‡"),
    "cmmi": str.maketrans("\x0b\x0c\x0e\x0f:;=?`", "αβδϵ.,/⋆ℓ"),
    "cmex": dict.fromkeys(range(0x80)),  # pieces of tall brackets and sums
}


def is_bold(font_name: str) -> bool:
    return bool(_BOLD.search(font_name))


def symbols_of(font_name: str) -> Symbols | None:
    name = font_name.lower()
    return next((table for family, table in _SYMBOL_FONTS.items() if family in name), None)


def plain(text: str) -> str:
    """A word without ligatures, control codes or halves of surrogate pairs."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_PLAIN)


def accented(text: str, index: int, accent: str) -> str:
    letter = unicodedata.normalize("NFC", text[index].replace("ı", "i") + ACCENTS[accent])
    return text[:index] + letter + text[index + 1 :]


def with_accents(text: str) -> str:
    return _ACCENTED.sub(lambda match: accented(match[2], 0, match[1]), text)
