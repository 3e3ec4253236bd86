"""Tagged runs of words, and the folded spelling by which they are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*|\+")
# Words that say what kind of thing a name is, and not which one.
_KIND_WORD = re.compile(
    "dataset|data|set|corpus|corpora|benchmark|database|task|problem|model|method|approach"
    "|framework|architecture|algorithm|system|score|metric|measure|value"
)
_LINKING_WORD = re.compile("of|for|and|in|on|with|to|from|the|a|via|over|under|per")

UNKNOWN = -1.0  # the salience of a labelled mention whose label does not say


class Span(NamedTuple):
    first: int  # index into `Words`
    stop: int
    type: int  # index into `ENTITY_TYPES`
    certainty: float = 1.0
    salience: float = UNKNOWN  # from this mention's context alone


@lru_cache(maxsize=10_000)
def name_tokens(wording: str) -> tuple[str, ...]:
    """`the CoNLL-2003 datasets` gives `conll`, `2003`."""
    tokens = [_singular(token).lower() for token in _TOKEN.findall(wording)]
    first, stop = 0, len(tokens)
    while stop - first > 1 and tokens[first] in ("the", "our"):
        first += 1
    while stop - first > 1 and _KIND_WORD.fullmatch(tokens[stop - 1]):
        stop -= 1
    return tuple(tokens[first:stop])


def name_key(wording: str) -> str:
    return "".join(name_tokens(wording))


def initials(wording: str) -> str:
    return "".join(token[0] for token in name_tokens(wording) if not _LINKING_WORD.fullmatch(token))


def _singular(token: str) -> str:
    plural = len(token) > 3 and token.endswith("s") and not token.endswith(("ss", "is", "us"))
    return token[:-1] if plural else token
