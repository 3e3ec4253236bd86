"""Papers check each other: a number that two print is likelier right, and a stray table is not."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from statistics import median

from kgbuild.resolve.claims import method_key
from kgbuild.result import RANKED
from kgbuild.store.rows import Member

_FEWEST_DIGITS = 3  # shorter numbers are equal by chance
_CONFIRMING_ODDS = 4.0
_STRAY_ODDS = 0.15
_FEWEST_WITNESSES = 2  # other papers that know a method
_FEWEST_KNOWN = 2  # methods of a table
_FAR = 1.5  # times above or below what the others give


def weigh_doubts(members: Sequence[Member]) -> None:
    """Set `confidence` and `doubtful`. The members are on one scale."""
    for member in members:
        member.confidence, member.doubtful = member.read_confidence, member.read_doubtful
    by_method: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        if not member.ablation and (key := method_key(member.method)):
            by_method[key].append(member)
    shared = [each for each in by_method.values() if len({m.paper_id for m in each}) > 1]
    confirmed = {member.result_id for each in shared for member in _confirmed(each)}
    stray = _stray_tables(shared)
    for member in members:
        if member.result_id in confirmed:
            _revise(member, _CONFIRMING_ODDS)
        elif (member.paper_id, member.table_id) in stray:
            _revise(member, _STRAY_ODDS)


def _revise(member: Member, odds: float) -> None:
    """What the user vouched for stays, and so does what an earlier release read."""
    chance = member.confidence
    if chance < 1 and member.read_doubtful == (chance < RANKED):
        member.confidence = round(chance * odds / (chance * odds + 1 - chance), 3)
        member.doubtful = member.confidence < RANKED


def _confirmed(of_method: list[Member]) -> list[Member]:
    papers: defaultdict[float, set[str | None]] = defaultdict(set)
    for member in of_method:
        if len(Decimal(repr(member.scaled)).normalize().as_tuple().digits) >= _FEWEST_DIGITS:
            papers[member.scaled].add(member.paper_id)
    return [member for member in of_method if len(papers[member.scaled]) > 1]


def _stray_tables(shared: list[list[Member]]) -> set[tuple[str | None, str | None]]:
    """Those whose known methods all score far from what several other papers give them."""
    verdicts: defaultdict[tuple[str | None, str | None], list[bool]] = defaultdict(list)
    for of_method in shared:
        values: defaultdict[tuple[str | None, str | None], list[float]] = defaultdict(list)
        for member in of_method:
            values[member.paper_id, member.table_id].append(abs(member.scaled))
        witnesses = {m.paper_id: abs(m.scaled) for m in of_method if not m.read_doubtful}
        usual = median(witnesses.values()) if witnesses else 0
        agreeing = {paper for paper, value in witnesses.items() if _is_near(value, usual)}
        for (paper, table), scores in values.items():
            if table and len(agreeing) - (paper in agreeing) >= _FEWEST_WITNESSES:
                verdicts[paper, table].append(any(_is_near(score, usual) for score in scores))
    return {
        table for table, near in verdicts.items() if len(near) >= _FEWEST_KNOWN and not any(near)
    }


def _is_near(value: float, usual: float) -> bool:
    return usual / _FAR <= value <= usual * _FAR
