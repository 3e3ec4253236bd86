"""Stable IDs, and keys that the spellings of a title or an author share."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

from kgbuild.names.fold import plain

_WORD = re.compile(r"[a-z0-9]+")
_NOT_A_SURNAME = frozenset({"anonymous", "author", "authors", "submission", "al", "others", "jr"})


def digest(*parts: object, length: int = 16) -> str:
    text = "\x1f".join("" if part is None else str(part) for part in parts)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def words(text: str) -> list[str]:
    return _WORD.findall(plain(text))


@lru_cache(maxsize=1 << 14)
def squash(text: str | None) -> str:
    """Only the letters and digits, in lower case."""
    return "".join(words(text or ""))


def title_key(title: str | None) -> str | None:
    return squash(title) or None


def surnames(authors: Iterable[str]) -> list[str]:
    """The last word of each name that is not an initial; "Lample, G." gives lample too."""
    found = []
    for author in authors:
        long_words = [word for word in words(author.partition(",")[0]) if len(word) > 1]
        if long_words and _NOT_A_SURNAME.isdisjoint((long_words[0], long_words[-1])):
            found.append(long_words[-1])
    return found


@lru_cache(maxsize=1 << 14)
def first_surname(authors: str | None) -> str | None:
    """Of a list of authors as it is stored."""
    return next(iter(surnames([authors or ""])), None)
