"""How numbers, sizes and counts are written for people, and read back from them."""

import math
import os
import re
import shlex
import subprocess
from decimal import Decimal
from pathlib import Path

from kgbuild.errors import KgbuildError

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?|\.\d+")
_SIZE = re.compile(
    r"(\d+(?:\.\d+)?(?:e\+?\d{1,2})?|\.\d+)\s*([kmbt]|bn|thousand|[mb]illion|trillion)?s?"
    r"(?:\s*param(?:eter)?s?)?",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SIZE_IN_NAME = re.compile(
    r"(?<![\d.])(?<!\d[x×])(\d{1,4}(?:\.\d+)?) ?([BbM]|(?<=\d\d\d)m)(?![A-Za-z\d])"
)
# Beside these words a number counts data, and not parameters.
_DATA_BEFORE = re.compile(r"(?i)(?:\b(?:jft|laion|cc|yfcc|wit|ig|lvd|sa|datacomp|coyo|on)|@)\W*$")
_DATA_AFTER = re.compile(r"(?i)\W*(?:frames|steps|tokens|images|samples|examples|pairs|words|data)")
_FEWEST_PARAMETERS = 1000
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
    found = _SIZE.fullmatch(_THOUSANDS.sub("", text.strip()))
    if not found:
        raise KgbuildError(f"{text!r} is not a model size. Write it like 350M or 7B.")
    unit = (found[2] or "").upper().replace("THOUSAND", "K")[:1]
    return float(Decimal(found[1]) * _UNITS[unit])


def parse_size_limit(text: str | None) -> float | None:
    """Whoever filters by 7 does not mean seven parameters."""
    size = parse_size(text)
    if size and size < _FEWEST_PARAMETERS:
        raise KgbuildError(f"The size {size:g} needs a unit: {size:g}B or {size:g}M.")
    return size


def size_in_name(name: str) -> float | None:
    """Of `Mistral-7B` or `Pythia 410M`. `8x7B` states no total, and `JFT-300M` is data."""
    for found in _SIZE_IN_NAME.finditer(name):
        if not _DATA_BEFORE.search(name, 0, found.start()) and not _DATA_AFTER.match(
            name, found.end()
        ):
            return float(Decimal(found[1]) * _UNITS[found[2].upper()])
    return None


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


def upgrade_text(db: Path) -> str:
    return (
        "This graph's results were read by an earlier kgbuild. To upgrade them, run"
        f" `kgbuild ingest {db_option(db)}`. It needs no source file and keeps every correction."
    )


def db_option(db: Path) -> str:
    """For a command that the user is told to run."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["--db", str(db)])
