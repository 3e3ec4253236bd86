"""Merging the results on one board that are the same number into one row."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from kgbuild.resolve.claims import (
    cites_a_work,
    compatible_sizes,
    decimals,
    is_quote,
    related_methods,
    same_conditions,
    same_method,
    same_work,
    unmistakable,
)
from kgbuild.resolve.number_index import MOST_CANDIDATES, NumberIndex, cited_clues
from kgbuild.store.rows import Member

Entry = list[Member]  # the result that stands for the row comes first

_ROLES = ("own", "reproduced", "quoted", "imported")
_WITNESSES = 10  # a quote is compared with this many of the results in an entry


def merge_entries(members: Sequence[Member], origins: Mapping[str, Member]) -> list[Entry]:
    """The rows of a board. An ablation is left out, but a quote of one is still its paper's."""
    ranked = [member for member in members if not member.ablation]
    entries = _merge_originals([member for member in ranked if not is_quote(member)])
    entry_of = {member.result_id: entry for entry in entries for member in entry}
    untraced = []
    for quote in sorted(filter(is_quote, ranked), key=_standing):
        origin = origins.get(quote.result_id)
        if origin is None:
            untraced.append(quote)
        elif origin.result_id in entry_of:
            entry_of[origin.result_id].append(quote)
        else:
            entry_of[origin.result_id] = [quote]
            entries.append(entry_of[origin.result_id])
    return entries + _merge_quotes(untraced, entries)


def _standing(member: Member) -> tuple[object, ...]:
    return (
        not member.corrected,
        _ROLES.index(member.role),
        not member.headline,
        member.table_id is None,
        not cites_a_work(member),
        not member.linked,
        member.year or 9999,
        member.table_id or "",
        member.result_id,
    )


def _merge_originals(members: Sequence[Member]) -> list[Entry]:
    """A paper repeats its own numbers, in the abstract and in further tables."""
    by_number: defaultdict[tuple[str | None, float], list[Entry]] = defaultdict(list)
    for member in sorted(members, key=_standing):
        entries = by_number[member.paper_id, member.scaled]
        fitting = (entry for entry in entries[:MOST_CANDIDATES] if _repeats(member, entry))
        entry = max(fitting, key=lambda entry: same_method(member, entry[0]), default=None)
        if entry is None:
            entries.append([member])
        else:
            entry.append(member)
    return [entry for entries in by_number.values() for entry in entries]


def _repeats(member: Member, entry: Entry) -> bool:
    lead = entry[0]
    in_prose = member.table_id is None or lead.table_id is None
    both_own = member.role == lead.role == "own"
    return (
        not _ties_in_a_table(member, entry)
        and compatible_sizes(member, lead)
        and (not member.setting or not lead.setting or same_conditions(member, lead) or in_prose)
        and (both_own or related_methods(member, lead) or same_work(member, lead) is True)
    )


def _ties_in_a_table(member: Member, entry: Entry) -> bool:
    """Two rows of one table are two results, even if their scores are equal."""
    return any(
        (other.paper_id, other.table_id) == (member.paper_id, member.table_id)
        and (member.table_id is not None or member.paper_id is None)
        and not (same_method(member, other) and same_conditions(member, other))
        for other in entry[-MOST_CANDIDATES:]
    )


def _merge_quotes(quotes: Sequence[Member], traced: Sequence[Entry]) -> list[Entry]:
    """Join each quote to an entry that quotes the same, or start one. The precise ones go first."""
    index: NumberIndex[Entry] = NumberIndex(quotes)
    for entry in traced if quotes else ():
        for quote in filter(is_quote, entry[:_WITNESSES]):
            index.add(entry, entry[0], cited_clues(quote))
    entries = []
    for quote in sorted(quotes, key=lambda quote: -decimals(quote)):
        nearby = index.equal_to(quote) + index.rounding_to(quote)
        fitting = (entry for entry in nearby if _quotes_the_same(quote, entry))
        joined = max(fitting, key=lambda entry: same_method(quote, entry[0]), default=None)
        if joined is None:
            joined = []
            entries.append(joined)
        joined.append(quote)
        if len(joined) <= _WITNESSES:
            index.add(joined, joined[0], cited_clues(quote))
    return entries


def _quotes_the_same(quote: Member, entry: Entry) -> bool:
    others = [other for other in entry[:_WITNESSES] if is_quote(other)]
    verdicts = {same_work(quote, other) for other in others}
    same_source = (
        True in verdicts
        or any(unmistakable(quote, other) for other in others)
        or (False not in verdicts and any(same_method(quote, other) for other in others))
    )
    return same_source and compatible_sizes(quote, entry[0]) and not _ties_in_a_table(quote, entry)


def credit(
    entry: Entry, origins: Mapping[str, Member]
) -> tuple[str | None, str | None, int | None]:
    """The ID, title and year of the paper that the number came from, as far as they are known."""
    source = origins.get(entry[0].result_id, entry[0])
    if not is_quote(source):
        return source.paper_id, source.title, source.year
    works = Counter((quote.cited_paper_id, quote.cited_title, quote.cited_year) for quote in entry)
    return max(works, key=lambda work: (bool(work[0]), bool(work[1]), bool(work[2]), works[work]))
