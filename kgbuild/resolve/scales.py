"""One direction and one scale for a family of results."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from statistics import median

from kgbuild.names.usual import usual
from kgbuild.store.rows import Member

_ALIKE = 1.5  # how many times one paper's score for a method may be another's
_DECIMAL = re.compile(r"\d*\.\d+")


def higher_is_better(members: Sequence[Member]) -> bool | None:
    """Each paper has one vote."""
    votes = {(member.paper_id, member.higher_is_better) for member in members}
    balance = sum(1 if vote else -1 for _, vote in votes if vote is not None)
    return balance > 0 if balance else None


def set_scaled(members: Sequence[Member], higher: bool) -> None:
    """Where some tables give fractions and others percentages, convert the fewer."""
    tables: defaultdict[tuple[str | None, ...], list[Member]] = defaultdict(list)
    for member in members:
        member.scaled = member.value
        tables[member.paper_id or member.result_id, member.table_id].append(member)
    known = usual().metrics.get((members[0].metric_id or "").removeprefix("metric:"))
    is_share = bool(known and known.bounded and higher)
    # Many shares, such as top-5 accuracy, are printed only one way in the labelled tables.
    has_unit = known and not known.bounded and not higher
    sizes = list(map(_size, members))
    if has_unit or (max(sizes) > 100 and not is_share) or min(sizes) > 1:
        return

    fractions: list[list[Member]] = []
    percentages: list[list[Member]] = []
    for table in tables.values():
        small = _possible_fractions(table)
        rest = [member for member in table if member.result_id not in small]
        fractions += [[member for member in table if member.result_id in small]] if small else []
        percentages += [rest] if rest and max(map(_size, rest)) <= 100 else []
    large = [table for table in percentages if max(map(_size, table)) > 1]
    if not fractions or not large:
        return

    others = _Percentages(
        [member for table in large for member in table], median(map(_typical, large))
    )
    fractions = [table for table in fractions if _fits_as_fraction(table, others, higher, is_share)]
    if _count_papers(fractions) > _count_papers(large):
        _shift([member for table in percentages for member in table], -2)
    else:
        _shift([member for table in fractions for member in table], 2)


def _possible_fractions(table: Sequence[Member]) -> set[str]:
    """The results of one table whose scale may be 0 to 1: all, none, or some that it quotes so."""
    small = [member for member in table if _size(member) <= 1 and "%" not in member.printed]
    if len(small) == len(table):
        return {member.result_id for member in small}
    others = [member for member in table if _size(member) > 1]
    if not others or min(map(_size, others)) < 20:
        return set()
    finest = max(map(printed_decimals, others))
    return {member.result_id for member in small if printed_decimals(member) > max(finest, 2)}


class _Percentages:
    def __init__(self, members: Sequence[Member], typical: float) -> None:
        self.typical = typical
        self.of_method = {member.method_id: _size(member) for member in members if member.method_id}


def _fits_as_fraction(
    table: Sequence[Member], others: _Percentages, higher: bool, is_share: bool
) -> bool:
    """Whether the other papers bear out the table's scores, times 100."""
    typical, precision, theirs = _typical(table), max(map(printed_decimals, table)), others.typical
    ratios = [
        100 * _size(member) / known
        for member in table
        if (known := others.of_method.get(member.method_id or ""))
    ]
    if ratios:
        return 1 / _ALIKE <= median(ratios) <= _ALIKE
    if is_share:
        return precision >= 2 and 30 * typical <= theirs <= 300 * typical
    if higher:
        return precision >= 2 and 50 * typical <= theirs <= 200 * typical
    # An error of 0.35 is often a percentage, and a good one.
    in_percent = any("%" in (member.metric_text or "") for member in table)
    likely = precision >= 3 and 30 * typical <= theirs <= 300 * typical
    return not in_percent and (
        likely or (precision == 2 and 70 * typical <= theirs <= 150 * typical)
    )


def _count_papers(tables: Sequence[Sequence[Member]]) -> int:
    return len({table[0].paper_id or table[0].result_id for table in tables})


def printed_decimals(member: Member) -> int:
    """How many decimals were printed: 2 for 91.20, though its value is 91.2."""
    return _decimals_in(member.printed, member.value)


@lru_cache(maxsize=1 << 14)
def _decimals_in(printed: str, value: float) -> int:
    for number in _DECIMAL.findall(printed):
        if float(number) == abs(value):
            return len(number.partition(".")[2])
    return max(0, -int(Decimal(repr(value)).normalize().as_tuple().exponent))


def _shift(members: Sequence[Member], places: int) -> None:
    for member in members:
        member.scaled = float(Decimal(repr(member.value)).scaleb(places))


def _size(member: Member) -> float:
    return abs(member.value)


def _typical(table: Sequence[Member]) -> float:
    return median(map(_size, table))
