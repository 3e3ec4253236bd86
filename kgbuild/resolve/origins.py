"""Tracing a quoted number to the result that first reported it."""

from collections.abc import Sequence

from kgbuild.resolve.claims import (
    cites_a_work,
    compatible_sizes,
    credited_author,
    is_quote,
    named_by_author,
    related_methods,
    same_conditions,
    same_method,
    similar_titles,
    unmistakable,
)
from kgbuild.resolve.keys import first_surname
from kgbuild.resolve.number_index import NumberIndex, own_clues
from kgbuild.store.rows import Member


def find_origins(members: Sequence[Member]) -> dict[str, Member]:
    """The original of each quote that has one in the family, by the quote's ID."""
    quotes = [member for member in members if is_quote(member)]
    if not quotes or len({member.paper_id for member in members}) == 1:
        return {}
    originals: NumberIndex[Member] = NumberIndex(quotes)
    for member in members:
        if not is_quote(member):
            originals.add(member, member, own_clues(member))

    origins = {}
    for quote in quotes:
        equal = [other for other in originals.equal_to(quote) if _may_be_origin(quote, other)]
        candidates = equal or [
            other
            for other in originals.rounding_to(quote)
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
    if not _could_have_read(quote, other):
        return False
    author, other_author = credited_author(quote), first_surname(other.authors)
    if author and other_author:
        by_name = named_by_author(quote) or related_methods(quote, other)
        return author == other_author and (
            same_method(quote, other) if quote.cited_title else by_name
        )
    return not cites_a_work(quote) and other.role == "own" and same_method(quote, other)


def _may_be_origin(quote: Member, other: Member) -> bool:
    secondhand = (
        other.role == "own"
        and quote.cited_paper_id is None
        and unmistakable(quote, other)
        and _could_have_read(quote, other)
    )
    return (secondhand or credits(quote, other)) and compatible_sizes(quote, other)


def _could_have_read(quote: Member, other: Member) -> bool:
    """A year is that of the first version, and a later version may quote newer work."""
    later = quote.year and other.year and other.year > quote.year + 1
    return other.paper_id != quote.paper_id and not later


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
