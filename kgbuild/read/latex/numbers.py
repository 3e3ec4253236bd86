"""Numbers as siunitx prints them, which is not always as they are typed."""

import re
from decimal import ROUND_HALF_UP, Decimal

_DECIMAL = r"-?[0-9]{0,12}\.[0-9]{1,20}"
_COMPACT_SPREAD = re.compile(rf"({_DECIMAL}) ?\(([0-9]{{1,9}})\)")
_SEPARATE = re.compile(r"separate-uncertainty(?!\s*=\s*false)|uncertainty-mode\s*=\s*separate")


def as_printed(number: str, options: str) -> str:
    if (compact := _COMPACT_SPREAD.fullmatch(number)) and _SEPARATE.search(options):
        places = len(compact[1].partition(".")[2])
        return f"{compact[1]} ± {Decimal(compact[2]).scaleb(-places):f}"
    if not re.fullmatch(_DECIMAL, number):
        return re.sub(r"(?<=[0-9]) ?\+- ?(?=[0-9.])", " ± ", number)
    mode = re.findall(r"round-mode\s*=\s*(\w+)", options)[-1:]
    precision = int([2, *re.findall(r"round-precision\s*=\s*([0-9])\b", options)][-1])
    value = Decimal(number)
    if mode == ["figures"] and value:
        precision -= value.adjusted() + 1
    elif mode != ["places"]:
        return number
    return f"{value.quantize(Decimal(1).scaleb(-precision), ROUND_HALF_UP):f}"
