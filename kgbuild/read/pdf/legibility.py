"""Whether the letters that a page's fonts name can be the ones that they draw."""

import re
import unicodedata
from string import ascii_lowercase

from kgbuild.read.pdf.geometry import Page

_LEAST_CHARACTERS = 400  # fewer say too little
_NUMBER = re.compile(r"(?<!\S)[-−+±(\[]*\d[\d.,%±/()\[\]–-]*(?!\S)|(?:\. ?){4,}")
_OTHER_SCRIPTS = re.compile(r"[\u0370-\u1dff\u2e80-\ud7ff]")
_LATIN_WORD = re.compile(r"[a-z]{3,}")
_SHAPES = str.maketrans({letter: "v" if letter in "aeiouy" else "c" for letter in ascii_lowercase})


def is_garbled(page: Page) -> bool | None:
    """None for a page with too little text to tell. No test depends on the language."""
    pieces = [" " * word.spaced + word.text for word in page.words if not word.included]
    text = _NUMBER.sub("", "".join(pieces))
    length = len(text) - text.count(" ")
    if length < _LEAST_CHARACTERS:
        return None
    if len(_OTHER_SCRIPTS.findall(text)) > 0.3 * length:
        return False
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    # Codes that count up from zero read as signs and ligatures. Prose has 30% of these vowels.
    if sum(map(plain.count, "aeou")) < 0.07 * length:
        return True
    # Each word counts once, so that a table which repeats a few acronyms is not judged by them.
    words = set(_LATIN_WORD.findall(plain))
    if len(words) < 40:
        return None
    letters = " ".join(words)
    count = len(letters) - len(words) + 1
    common = sum(map(letters.count, "aeinorstlu")) / count
    shapes = letters.translate(_SHAPES)
    alternating = (shapes.count("vc") + shapes.count("cv")) / (count - len(words))
    # In prose each is about 0.7. With letters swapped at random, each is about 0.4.
    return common + alternating < 1.1
