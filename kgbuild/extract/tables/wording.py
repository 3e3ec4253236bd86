"""What the model sees of a text by itself: hashed signs, and a few facts."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from kgbuild.extract.tables.mentions import hashed
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.layout import extends
from kgbuild.names import vocabulary
from kgbuild.names.text import words_of

if TYPE_CHECKING:
    from kgbuild.link.catalog import Catalog

_MOST_WORDS = 8
_MOST_TRIGRAMS = 14
_SHAPES = [(re.compile(kind), letter) for kind, letter in (("[A-Z]", "X"), ("[a-z]+", "x"))]
_SYMBOL = re.compile(r"[^\w\s]")


def _shape(text: str) -> str:
    for kind, letter in _SHAPES:
        text = kind.sub(letter, text)
    return re.sub(r"XXX+", "XX", re.sub(r"\d+", "0", text))[:10]


@lru_cache(maxsize=1 << 14)
def spelling_signs(name: str) -> list[int]:
    words = words_of(name)[:_MOST_WORDS] or ("",)
    key = f"<{''.join(words)}>"
    trigrams = [key[at : at + 3] for at in range(min(len(key) - 2, _MOST_TRIGRAMS))]
    signs = [f"key {key}", f"last {words[-1]}", f"first {words[0]}", f"shape {_shape(name)}"]
    signs += [f"word {word}" for word in words] + [f"part {part}" for part in trigrams]
    return list(map(hashed, signs))


@lru_cache(maxsize=1 << 14)
def name_facts(name: str, catalog: "Catalog") -> tuple[float, ...]:
    words = words_of(name)
    entries = [catalog.entry(type_, name) for type_ in ENTITY_TYPES]
    return (
        *map(bool, entries),
        *(bool(entry and entry.well_known) for entry in entries),
        *(bool(entry and entry.pwc_id) for entry in entries),
        name.lower() in catalog.common_words,
        bool(vocabulary.METRIC.fullmatch(name)),
        bool(vocabulary.METRIC_HEADING.fullmatch(name)),
        bool(words and vocabulary.MEASURE.fullmatch(words[-1])),
        bool(vocabulary.AVERAGE.fullmatch(name)),
        bool(vocabulary.LANGUAGES.fullmatch(name)),
        name.islower(),
        name.isupper(),
        name[:1].isupper(),
        name[:1].isdigit(),
        not any(map(str.isalpha, name)),
        min(len(words), 10) / 4,
        min(len(name), 40) / 15,
    )


@lru_cache(maxsize=1 << 14)
def heading_signs(heading: str) -> list[int]:
    """Of what is left out of a name: arrows, units, citations."""
    signs = [f"symbol {symbol}" for symbol in set(_SYMBOL.findall(heading))]
    signs += [f"heading {word}" for word in words_of(heading)[:_MOST_WORDS]]
    return sorted(map(hashed, [*signs, f"opens {_shape(heading[:2])}"]))


@lru_cache(maxsize=1 << 14)
def heading_facts(heading: str) -> tuple[bool, ...]:
    arrow = vocabulary.ARROW.search(heading)
    kinds = (
        vocabulary.METRIC,
        vocabulary.NOT_A_SCORE,
        vocabulary.OWN,
        vocabulary.REMOVAL,
        vocabulary.SETTING,
        vocabulary.CITATION,
        vocabulary.REPRODUCED,
        vocabulary.NOBODYS,
        *vocabulary.SPLITS.values(),
    )
    return (
        *(bool(kind.search(heading)) for kind in kinds),
        bool(vocabulary.DIFFERENCE.fullmatch(heading)),
        bool(arrow and arrow[1]),
        bool(arrow and not arrow[1]),
        extends(heading),
    )


def passage_signs(kind: str, text: str, most: int) -> list[int]:
    return [hashed(f"{kind} {word}") for word in dict.fromkeys(words_of(text[: 8 * most]))][:most]


def pair_signs(text: str, most: int) -> list[int]:
    words = ("", *words_of(text[: 8 * most]))
    return [hashed(f"pair {first} {second}") for first, second in pairwise(words)][:most]
