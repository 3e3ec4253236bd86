"""Tracing a quoted number to the result that first reported it."""

from collections import defaultdict
from collections.abc import Sequence

from kgbuild.resolve.claims import (
    cites_a_work,
    compatible_sizes,
    credited_author,
    decimals,
    is_quote,
    named_by_author,
    related_methods,
    roundings,
    same_conditions,
    same_method,
    similar_titles,
)
from kgbuild.resolve.keys import first_surname
from kgbuild.store.rows import Member


def find_origins(members: Sequence[Member]) -> dict[str, Member]:
    """The original of each quote that has one in the family, by the quote's ID."""
    quotes = [member for member in members if is_quote(member)]
    if not quotes or len({member.paper_id for member in members}) == 1:
        return {}
    exact: defaultdict[float, list[Member]] = defaultdict(list)
    rounded: defaultdict[tuple[float, int], list[Member]] = defaultdict(list)
    for member in members:
        if not is_quote(member):
            exact[member.scaled].append(member)
            for rounding in roundings(member):
                rounded[rounding].append(member)

    origins = {}
    for quote in quotes:
        candidates = [other for other in exact[quote.scaled] if _may_be_origin(quote, other)] or [
            other
            for other in rounded[quote.scaled, decimals(quote)]
            if _may_be_origin(quote, other) and _may_be_rounded(quote, other)
        ]
        if len({other.paper_id for other in candidates}) == 1:
            origins[quote.result_id] = max(candidates, key=lambda other: _fit(quote, other))
    return origins


def credits(quote: Member, other: Member) -> bool:
    """Whether the quote says, by a citation, an author or a method, that it is from that paper."""
    if other.paper_id == quote.paper_id:
        return False
    if quote.cited_paper_id:
        return quote.cited_paper_id == other.paper_id
    if quote.cited_title and other.title and similar_titles(quote.cited_title, other.title):
        return True
    if quote.year and other.year and other.year > quote.year + 1:
        return False
    author, other_author = credited_author(quote), first_surname(other.authors)
    if author and other_author:
        by_name = named_by_author(quote) or related_methods(quote, other)
        return author == other_author and (
            same_method(quote, other) if quote.cited_title else by_name
        )
    return not cites_a_work(quote) and other.role == "own" and same_method(quote, other)


def _may_be_origin(quote: Member, other: Member) -> bool:
    return credits(quote, other) and compatible_sizes(quote, other)


def _may_be_rounded(quote: Member, other: Member) -> bool:
    """A rounded number fits many of a paper's cells by chance, so more must agree."""
    return _splits_agree(quote, other) and (
        related_methods(quote, other) or (other.role == "own" and not other.ablation)
    )


def _splits_agree(quote: Member, other: Member) -> bool:
    return quote.stated_split is None or quote.stated_split == (other.stated_split or "test")


def _fit(quote: Member, other: Member) -> tuple[bool, ...]:
    return (
        _splits_agree(quote, other),
        not other.ablation,
        same_method(quote, other),
        related_methods(quote, other),
        other.role == "own",
        same_conditions(quote, other),
        other.headline,
        other.table_id is not None,
    )
