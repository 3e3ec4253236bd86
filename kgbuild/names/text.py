"""Small operations on a paper's text."""

import re
import unicodedata
from functools import lru_cache

LONGEST_NAME = 300  # characters that are read of a cell, a heading or a title

_SENTENCE_END = re.compile(
    r"[.!?](?<!\bal\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<![TF][ai][bg]\.) "
    r"(?=[A-Z(*†‡]|denotes|indicates|means|represents)|\n"
)
WORD = re.compile(r"([^\W\d_]+|\d+(?:\.\d+)?|(?<=[^\W_])\++(?![\w+]))")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[\w/]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_GAPS = re.compile(r"[(\[][ ,;]{0,9}[)\]]|(?<=[(\[])[ ,;]+|[ ,;]{1,9}(?=[)\]])")


def sentences(text: str) -> list[tuple[int, str]]:
    """Each sentence with its offset."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    spans = zip([0, *ends], [*ends, len(text)], strict=True)
    return [(start, text[start:end].rstrip()) for start, end in spans if text[start:end].strip()]


def without_addresses(text: str) -> str:
    """A word in a URL names nothing."""
    return _ADDRESS.sub("", text)


@lru_cache(maxsize=1 << 15)
def words_of(text: str) -> tuple[str, ...]:
    """Runs of letters or digits, in lower case. The signs that end a name count too: "DCN++"."""
    return tuple(WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def key_of(text: str) -> str:
    """What the spellings of a name share when they differ only in case and punctuation."""
    return "".join(words_of(text))


def squeeze(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return _NOT_ALPHANUMERIC.sub("", text.lower())


def is_short_for(short: str, long: str) -> bool:
    """Whether a heading such as "C100" or "DBP." could abbreviate a name."""
    short, long = squeeze(short), squeeze(long)
    digits = [re.sub(r"\D", "", text) for text in (short, long)]
    letters = iter(long)
    alike = len(short) > 1 and short[0] == long[:1] and digits[0] in ("", digits[1], digits[1][2:])
    return alike and all(letter in letters for letter in short)


def tidy(text: str) -> str:
    """Close the gaps that cutting words out of a text leaves."""
    text = " ".join(_GAPS.sub("", text).split()).strip(" ,;:/|_*†‡§")
    return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text


def join(first: str | None, second: str | None, gap: str = ", ") -> str | None:
    """Both texts, unless one holds the other."""
    if not first or not second or f" {second.lower()} " in f" {first.lower()} ".replace(",", ""):
        return first or second
    return second if f" {first.lower()} " in f" {second.lower()} " else f"{first}{gap}{second}"
