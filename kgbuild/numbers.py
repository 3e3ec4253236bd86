"""The numbers in a table cell."""

import re
from functools import lru_cache
from typing import NamedTuple


class Number(NamedTuple):
    value: float
    decimals: int
    spread: float | None = None
    aside: float | None = None  # an unsigned number after it: a deviation or a second score
    unit: str = ""  # anything but %: "M", "ms", "×"
    sign: str = ""
    part: int = 0  # its place in "45.2/49.7"
    rivalled: bool = False  # its aside is as large, so either may be the column's score


_LONGEST_CELL = 100
_PLAIN = str.maketrans("−–—‒‐‑∓·⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "------±.-0123456789", "*∗⋆★†‡§¶♠♣♡♢♦◇⋄△‖∼~≈_^{}$")
_DIGITS = r"\d{1,3}(?:[, ]\d{3})+(?![\d,])(?:\.\d+)?|\d+,\d{1,2}(?!\d)|0,\d+|\d*\.\d+|\d+\.?"
_SCORE = re.compile(
    rf"""(?P<sign>[-+↑↓]?)\ ?(?P<digits>{_DIGITS})(?P<power>[eE][-+]?\d\d?|\ ?[×x]\ ?10-\d\d?)?
    \ ?(?:%|°|dB|[cm]m|(?P<unit>[KkMBGTxX×hs]|m|[mµμ]s|[KMGT]i?B|min|sec|hrs?|hours|days|fps|FPS))?
    (?:\ ?[(\[]?\ ?(?:±|\+/?-)\ ?(?P<spread>(?:{_DIGITS})(?:[eE]-\d\d?)?)\ ?%?\ ?[)\]]?)?
    (?:\ ?\(\ ?(?P<aside>{_DIGITS})\ ?%?\ ?\))?
    (?:\ ?[(\[][^()\[\]]*[)\]]|\ ?[+↑↓▲▼]\ ?(?:[\d.]+%?)?|\ ?-\d*\.\d+%?
      |\ (?P<small>\d*\.\d+(?:e-\d)?|(?<=\d{{3}}\ )\d+)\ ?%?)*
    (?:\ ?[a-d])?""",
    re.VERBOSE,
)
# A subscript that was run into its score: 93.5₀.₂ arrives as "93.50.2".
_FUSED = re.compile(r"^(\d*)\.(\d+)\.(\d+)(?![.\d])%?")
_POWER = re.compile(r"(?:( ?[·⋅×x*∗] ?)|(?<![\d.]))10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})")
_SEPARATOR = re.compile(r"(?<!\+)[/|;](?![^(]*\))|(?<=\d), (?![^(\[]*[)\]])")
_NOTE = re.compile(r"(?<=[\d%])[⁰¹²³⁴⁵⁶⁷⁸⁹]+")  # a footnote's number
_MISSING = re.compile(r"[-.?/ ]*|n\.?/?a\.?|oo[mt]|nan|n/r", re.IGNORECASE)
_SIZE = re.compile(r"(?<![\w.])(?:(\d+) ?[x×] ?)?(\d{1,3}(?:\.\d+)?) ?([KMB]|b|[mb]illion)\b")
SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "g": 1e9, "t": 1e12}


@lru_cache(maxsize=20_000)
def is_missing(text: str) -> bool:
    """Whether the cell stands for no value: empty, a dash, "n/a"."""
    return bool(_MISSING.fullmatch(text.translate(_PLAIN)))


@lru_cache(maxsize=20_000)
def parse_numbers(text: str) -> tuple[Number, ...]:
    """The numbers of a cell that holds nothing else. A cell with words has none."""
    if len(text) > _LONGEST_CELL:
        return ()
    numbers = []
    plain = _NOTE.sub("", _POWER.sub(_as_exponent, text)).translate(_PLAIN)
    for index, part in enumerate(_SEPARATOR.split(plain)):
        if number := _parse_part(part.strip(), index):
            numbers.append(number)
        elif not is_missing(part):
            return ()
    return tuple(numbers)


@lru_cache(maxsize=20_000)
def possible_scores(text: str) -> tuple[Number, ...]:
    """The numbers that have no unit and no gain's sign. That in "24.7 (7.8)" may be a second."""
    numbers = parse_numbers(text)
    if count_parts(text) == 1 and numbers and numbers[0].aside is not None:
        numbers = (numbers[0], Number(numbers[0].aside, numbers[0].decimals, part=1))
    return tuple(n for n in numbers if not n.unit and n.sign in ("", "-"))


def is_printed(value: float, text: str) -> bool:
    """Whether the value is one of the numbers in a cell, whatever else stands there."""
    plain = map(float, re.findall(r"\d*\.\d+|\d+", text))
    return abs(value) in {*plain, *(abs(number.value) for number in parse_numbers(text))}


def count_parts(text: str) -> int:
    """How many places for a number the cell has: "-/49.7" has two."""
    return len(_SEPARATOR.split(text))


def parse_size(text: str) -> float | None:
    """The parameter count in a name such as "LLaMA-2 7B". "8x7B" states no total."""
    match = _SIZE.search(text)
    if not match or match[1] or match[3] == "K":
        return None
    return round(float(match[2]) * SCALES[match[3][0].lower()])


def _parse_part(text: str, index: int) -> Number | None:
    match = _SCORE.fullmatch(_FUSED.sub(_parted, text))
    if not match:
        return None
    digits = _plain_digits(match["digits"])
    rivalled = bool(match["small"]) and float(match["small"]) > float(digits) * 0.7
    if rivalled and not ("." in digits and text.count(" ") == 1):
        return None
    aside = match["aside"] or match["small"]
    power = re.sub(r" ?[×x] ?10", "e", match["power"] or "")
    return Number(
        value=float(("-" if match["sign"] == "-" else "") + digits + power),
        decimals=len(digits.partition(".")[2]),
        spread=float(_plain_digits(match["spread"])) if match["spread"] and not power else None,
        aside=float(_plain_digits(aside)) if aside else None,
        unit=match["unit"] or "",
        sign=match["sign"],
        part=index,
        rivalled=rivalled,
    )


def _parted(fused: re.Match[str]) -> str:
    """The second number is the smaller, and mostly has one digit before its point."""
    whole, middle, decimals = fused.groups()
    if len(middle) - 2 == len(decimals) > 1:
        return f"{whole}.{middle[:-2]} ({middle[-2:]}.{decimals})"
    second = f"{middle[-1]}.{decimals}"
    # With as many decimals in the middle, the second may have lost its zero: "8.69.13".
    limit = float(whole or 0) / 2 if len(middle) == len(decimals) else float(whole or 0)
    if len(middle) > 1 and whole and float(second) < limit + 1:
        return f"{whole}.{middle[:-1]} ({second})"
    return f"{whole}.{middle} (.{decimals})" if len(decimals) > 1 else fused[0]


def _as_exponent(power: re.Match[str]) -> str:
    return ("e" if power[1] else "1e") + power[2].translate(_PLAIN)


def _plain_digits(digits: str) -> str:
    if re.fullmatch(r"\d+,\d{1,2}|0,\d+", digits):
        return digits.replace(",", ".")
    return digits.replace(",", "").replace(" ", "")
