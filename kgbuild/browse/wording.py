"""How numbers, sizes and counts are written for people, and read back from them."""

import math
import re
from decimal import Decimal

from kgbuild.errors import KgbuildError

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?|\.\d+")
_SIZE = re.compile(r"(\d+(?:\.\d+)?(?:e\+?\d{1,2})?)\s*([kmbt]?)", re.IGNORECASE)
_UNITS = {"T": 10**12, "B": 10**9, "M": 10**6, "K": 10**3, "": 1}


def score_text(value: float, printed: str, scaled: float | None = None) -> str:
    """A value with the paper's own digits (93.50), moved to the board's scale if one is given."""
    digits = Decimal(repr(value)).normalize()
    for number in _NUMBER.findall(printed):
        if float(number := number.replace(",", ".")) == abs(value):
            digits = Decimal(number).copy_sign(digits)
            break
    if scaled and value and scaled != value:
        digits = digits.scaleb(round(math.log10(abs(scaled / value))))
    return f"{digits:f}"


def size_text(params: float | None) -> str:
    """7e9 is 7B."""
    if not params:
        return ""
    unit = next((unit for unit, size in _UNITS.items() if params >= size), "")
    return f"{params / _UNITS[unit]:g}{unit}"


def parse_size(text: str | None) -> float | None:
    if text is None or not text.strip():
        return None
    found = _SIZE.fullmatch(text.strip())
    if not found:
        raise KgbuildError(f"{text!r} is not a model size. Write it like 350M or 7B.")
    return float(Decimal(found[1]) * _UNITS[found[2].upper()])


def data_text(dataset: str | None, subset: str | None, split: str | None) -> str:
    """Some datasets, such as `SQuAD1.1 dev`, have the split in their name."""
    named = split in (dataset or "").lower().split()
    return ", ".join(filter(None, [dataset, subset, None if named else split]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def short_id(result_id: str) -> str:
    """Enough of a result's ID for `show` and `correct`."""
    return result_id[:8]
