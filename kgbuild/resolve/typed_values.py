"""Values that the user typed and the paper does not print. They never rescale other results."""

from collections.abc import Sequence
from decimal import Decimal
from math import log10
from statistics import median

from msgspec.structs import replace

from kgbuild.numbers import is_printed, parse_numbers
from kgbuild.resolve.scales import set_scaled
from kgbuild.store.rows import Member

_NEAR = 2  # times


def scale_family(members: Sequence[Member], higher: bool) -> None:
    """`set_scaled`, with what its cell prints standing in for each typed value."""
    typed = [m for m in members if m.corrected and not is_printed(m.value, m.printed)]
    if not typed:
        set_scaled(members, higher)
        return
    ids = {member.result_id for member in typed}
    others = [member for member in members if member.result_id not in ids]
    stand_ins = [replace(member, value=_witness(member, others)) for member in typed]
    set_scaled([*others, *stand_ins], higher)
    for member, stand_in in zip(typed, stand_ins, strict=True):
        places = _places(stand_in) if _is_near(member.value, stand_in.value) else 0
        if _is_near(member.value, stand_in.value * 100):  # a fraction, retyped in percent
            places = _places(stand_in) - 2 if abs(stand_in.value) <= 1 and others else 0
        elif _is_near(member.value * 100, stand_in.value):
            places = _places(stand_in) + 2 if abs(stand_in.value) <= 100 and others else 0
        scaled = float(Decimal(repr(member.value)).scaleb(places))
        # A value that already fits the board was typed on its scale.
        fits = others and _is_near(member.value, median(other.scaled for other in others))
        member.scaled = member.value if fits else scaled


def _witness(member: Member, others: Sequence[Member]) -> float:
    """The printed number, unless the rest of its table shows that to be a misprint."""
    printed = next((number.value for number in parse_numbers(member.printed)), member.value)
    place = member.paper_id, member.table_id
    table = [other.value for other in others if (other.paper_id, other.table_id) == place]
    return member.value if table and _is_near(member.value, median(table)) else printed


def _places(member: Member) -> int:
    return round(log10(member.scaled / member.value)) if member.value else 0


def _is_near(a: float, b: float) -> bool:
    return abs(b) / _NEAR <= abs(a) <= abs(b) * _NEAR
