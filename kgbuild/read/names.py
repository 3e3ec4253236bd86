"""Tell people's names from the affiliations around them in a block of author lines."""

import re
from collections.abc import Iterable

_SEPARATOR = re.compile(r"[,;&·•*∗†‡§¶⋆◇♠♣♡\d()]|\band\b")
_PARTICLE = re.compile("v[ao]n|de[rnl]?|della|d[iau]|dos|l[ae]|[ae]l|bin|ter")
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:univ|institut|department|dept|school|college|academy|research|laborator|facult"
    r"|technolog|scien|comput|engineer|intelligen|anonym|author|member|fellow|contribut|corpor)"
    r"|\b(?:labs?|inc|ltd|cent(?:er|re)|google|microsoft|facebook|meta|amazon|nvidia|deepmind"
    r"|group|team|tech|ieee|usa|china|paper|submission|vision|learning|street|road|state)\b"
    r"|(?-i:\b(?:AI|UC|ETH|MIT)\b)"
)


def names_in(lines: Iterable[str]) -> list[str]:
    """The names up to the first line that holds something else."""
    names: list[str] = []
    for line in lines:
        pieces = [
            piece.strip(" .") for piece in _SEPARATOR.split(re.sub(r"\S*@.*", "?", line[:3000]))
        ]
        pieces = [piece for piece in pieces if len(piece) > 1 or piece == "?"]
        people = [piece.rstrip("? ") for piece in pieces if _is_name(piece.rstrip("? "))]
        is_mixed = len(people) < len(pieces)
        if not (is_mixed and names and len(people) < 3):
            names += people
        if is_mixed and names:
            break
    return names


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if not _PARTICLE.fullmatch(word)]
    return (
        2 <= len(words) <= 4
        and all(word[0].isupper() and re.fullmatch(r"[\w.'’-]+", word) for word in words)
        and not _NOT_A_NAME.search(text)
    )
