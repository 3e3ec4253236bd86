"""Quotes that differ from their original, or from each other, under the same setting."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgbuild.resolve.claims import (
    credited_author,
    decimals,
    is_quote,
    method_key,
    named_by_author,
    same_conditions,
    same_method,
    same_work,
)
from kgbuild.resolve.entries import Entry
from kgbuild.resolve.number_index import MOST_CANDIDATES, own_clues
from kgbuild.resolve.origins import credits
from kgbuild.store.rows import ConflictRow, Member

_RIVALS = 20  # a quote is compared with the most quoted values of its method, up to this many


def find_conflicts(board_id: str, entries: Sequence[Entry]) -> list[ConflictRow]:
    quoted = [entry for entry in entries if is_quote(entry[0]) and not entry[0].origin_result_id]
    if not quoted or len({member.paper_id for entry in entries for member in entry}) == 1:
        return []
    originals = [entry[0] for entry in entries if entry[0].role == "own"]
    against_originals = dict(_against_originals(quoted, originals))
    rest = [entry for entry in quoted if entry[0].result_id not in against_originals]
    return [
        *(ConflictRow(board_id, *pair, "original") for pair in against_originals.items()),
        *(ConflictRow(board_id, *pair, "quote") for pair in _against_each_other(rest)),
    ]


def _against_originals(
    quoted: Sequence[Entry], originals: Sequence[Member]
) -> Iterator[tuple[str, str]]:
    by_clue: defaultdict[str | None, list[Member]] = defaultdict(list)
    for original in originals:
        for clue in set(own_clues(original)):
            by_clue[clue].append(original)
    for entry in quoted:
        for quote in entry:
            name = credited_author(quote) if named_by_author(quote) else method_key(quote.method)
            candidates = by_clue[quote.cited_paper_id or name][:MOST_CANDIDATES]
            meant = [other for other in candidates if _means(quote, other)]
            if len({other.paper_id for other in meant}) == 1:
                nearest = min(meant, key=lambda other: abs(other.scaled - quote.scaled))
                if _differ(quote, nearest):
                    yield quote.result_id, nearest.result_id


def _means(quote: Member, original: Member) -> bool:
    return (
        credits(quote, original)
        and same_conditions(quote, original)
        and (same_method(quote, original) or (named_by_author(quote) and original.headline))
    )


def _against_each_other(quoted: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    by_method: defaultdict[str, list[tuple[Member, set[str | None]]]] = defaultdict(list)
    for entry in sorted(quoted, key=lambda entry: -len(entry)):
        lead = entry[0]
        name = (
            credited_author(lead) or lead.cited_title
            if named_by_author(lead)
            else method_key(lead.method)
        )
        if not name:
            continue
        papers = {member.paper_id for member in entry}
        for rival, its_papers in by_method[name][:_RIVALS]:
            # A paper that prints both numbers takes them for two variants.
            if papers.isdisjoint(its_papers) and _contradict(lead, rival):
                yield lead.result_id, rival.result_id
                break
        by_method[name].append((lead, papers))


def _contradict(a: Member, b: Member) -> bool:
    return same_work(a, b) is not False and same_conditions(a, b) and _differ(a, b)


def _differ(a: Member, b: Member) -> bool:
    """By more than rounding."""
    last_digit: float = 10.0 ** -min(decimals(a), decimals(b))
    return abs(a.scaled - b.scaled) > 0.999 * last_digit
