"""Loose words, and how much of them a name explains."""

import re
from collections.abc import Callable
from functools import lru_cache

from kgbuild.errors import KgbuildError
from kgbuild.extraction import EntityType
from kgbuild.link.terms import label_facets, terms
from kgbuild.names.fold import fold, plain

MOST_TOKENS = 24
_TOKEN = re.compile(r"[a-z]+|\d+(?:\.\d+)?")
_SIGN = re.compile(r"[^\w\s,;:.()/'’–-]")
_FILLER = frozenset({"on", "in", "of", "for", "the", "set", "dataset", "benchmark", "leaderboard"})

Span = frozenset[int]  # positions of tokens
KeyOf = Callable[[EntityType, str], str]


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> tuple[str, ...]:
    """Runs of letters or of digits: `CoNLL03` has conll and 03."""
    return tuple(_TOKEN.findall(plain(text)))


@lru_cache(maxsize=1 << 10)
def setting_key(text: str) -> tuple[str, ...]:
    """The same for the spellings `5-shot` and `5 Shot`, but not for `<1B` and `>1B`."""
    return *tokens(text), *_SIGN.findall(text)


def holds(text: str, phrase: str) -> bool:
    """Whether a text has the phrase as whole words: `5 shot` is in `5-shot`, not in `25-shot`."""
    return f" {' '.join(tokens(phrase))} " in f" {' '.join(tokens(text))} "


class Words:
    """What a user typed to name a board."""

    def __init__(self, text: str) -> None:
        text = plain(text)
        found = list(_TOKEN.finditer(text))
        if len(found) > MOST_TOKENS:
            raise KgbuildError(f"Too many words: give at most {MOST_TOKENS}.")
        self.tokens = [token[0] for token in found]
        self.needed = frozenset(i for i, token in enumerate(self.tokens) if token not in _FILLER)
        self._pairs = label_facets(text).get("pair", frozenset())
        self.phrases = {
            frozenset(range(first, last + 1)): text[found[first].start() : found[last].end()]
            for first in range(len(found))
            for last in range(first, len(found))
        }

    def keys(self, type: EntityType, key_of: KeyOf = fold) -> dict[str, Span]:
        """The entity key of each run of the words, with the tokens that it takes."""
        keys: dict[str, Span] = {}
        for span, phrase in self.phrases.items():
            key = key_of(type, phrase)
            keys[key] = keys.get(key, frozenset()) | span
        return keys

    def within(self, name: str) -> Span:
        """The tokens found in a name: its words in any spelling, their start, or its initials."""
        parts = tokens(name)
        spellings = {*parts, *terms(name)}
        initials = "".join(part[0] for part in parts if part not in _FILLER)
        tails = ["".join(parts[start:]) for start in range(len(parts))]

        def found(token: str) -> bool:
            if not spellings.isdisjoint((token, *terms(token))):
                return True
            begins = len(token) >= 3 and any(tail.startswith(token) for tail in tails)
            return token.isalpha() and (begins or (len(token) >= 2 and token == initials))

        return frozenset(i for i, token in enumerate(self.tokens) if found(token))

    def reverses(self, name: str) -> bool:
        """Whether the name has the words' two languages the other way round."""
        stated = self._pairs and label_facets(name).get("pair")
        return bool(stated and stated.isdisjoint(self._pairs))
