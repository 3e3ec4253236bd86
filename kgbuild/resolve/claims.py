"""What two results must have in common to be one number."""

import math
import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from rapidfuzz.fuzz import partial_ratio, ratio

from kgbuild.names.fold import tidy
from kgbuild.resolve.keys import first_surname, squash, words
from kgbuild.resolve.scales import printed_decimals
from kgbuild.store.rows import Member

_AUTHOR = re.compile(
    r"(\w[\w'’-]+),? (?:et\.? ?al\b|(?:and|&) \w+\W+(?:19|20)\d\d|\((?:19|20)\d\d)"
)
_WIDE = Context(prec=400)  # holds any float


def is_quote(member: Member) -> bool:
    return member.role in ("quoted", "imported")


def decimals(member: Member) -> int:
    """The printed precision on the board's scale: 1 for 0.935 among percentages."""
    shift = round(math.log10(member.scaled / member.value)) if member.value else 0
    return printed_decimals(member) - shift


def roundings(member: Member) -> set[tuple[float, int]]:
    """How others may print it with fewer decimals, as value and decimals: 90.94 as 90.9.

    Fewer than three digits say too little to tell one number from another.
    """
    return _roundings(member.scaled, decimals(member))


@lru_cache(maxsize=1 << 14)
def _roundings(value: float, decimals: int) -> set[tuple[float, int]]:
    exact = Decimal(repr(value))
    places = range(max(2 - exact.adjusted(), 0), min(decimals, 8))
    return {
        (float(exact.quantize(Decimal(1).scaleb(-place), rounding, _WIDE)), place)
        for place in places
        for rounding in (ROUND_HALF_UP, ROUND_DOWN)
    }


def unmistakable(a: Member, b: Member) -> bool:
    """One method with one number of four digits: it is the same, whichever papers are cited for it.

    Authors cite either the method's paper or the paper that they took the number from.
    """
    digits = Decimal(repr(a.scaled)).normalize().as_tuple().digits
    return a.scaled == b.scaled and len(digits) >= 4 and same_method(a, b)


def same_method(a: Member, b: Member) -> bool:
    return bool(a.method_id and a.method_id == b.method_id) or (
        bool(a.method) and method_key(a.method) == method_key(b.method)
    )


def related_methods(a: Member, b: Member) -> bool:
    """Whether one name holds the other's words: "BERT" and "BERT large"."""
    first, second = _method_words(a.method), _method_words(b.method)
    return same_method(a, b) or (bool(first and second) and (first <= second or second <= first))


@lru_cache(maxsize=1 << 14)
def method_key(method: str | None) -> str:
    return squash(tidy(method or ""))


@lru_cache(maxsize=1 << 14)
def _method_words(method: str | None) -> frozenset[str]:
    return frozenset(words(tidy(method or "")))


@lru_cache(maxsize=1 << 14)
def author_in(method: str | None) -> str | None:
    """The surname in a row's name such as "Lample et al. (2016)"."""
    found = _AUTHOR.search(method or "")
    return first_surname(found[1]) if found else None


def named_by_author(member: Member) -> bool:
    """Whether the row gives only a citation, and so may mean any of a paper's methods."""
    found = _AUTHOR.search(member.method or "")
    return not method_key(member.method).strip("0123456789") or (
        found is not None
        and len(words((member.method or "")[: found.start()])) == 0
        and len(words((member.method or "")[found.end() :])) <= 1
    )


def cites_a_work(member: Member) -> bool:
    return bool(member.cited_paper_id or member.cited_title or member.cited_arxiv_id)


def same_work(a: Member, b: Member) -> bool | None:
    """Whether two quotes credit the same paper; None if one of them does not say."""
    if a.cited_paper_id and b.cited_paper_id:
        return a.cited_paper_id == b.cited_paper_id
    if a.cited_arxiv_id and b.cited_arxiv_id:
        return a.cited_arxiv_id == b.cited_arxiv_id
    if a.cited_title and b.cited_title and similar_titles(a.cited_title, b.cited_title):
        return True
    first, second = credited_author(a), credited_author(b)
    if first and second and first != second:
        return False
    if a.cited_title and b.cited_title:
        # A title may be misread, or changed for publication.
        if not (first and second):
            return False
        return True if a.cited_year and a.cited_year == b.cited_year else None
    return True if first and second else None


def credited_author(quote: Member) -> str | None:
    return first_surname(quote.cited_authors) or author_in(quote.method)


@lru_cache(maxsize=1 << 14)
def similar_titles(a: str, b: str) -> bool:
    """Equal but for a slip of the reader's, such as the venue run into the title."""
    a, b = squash(a), squash(b)
    if a == b:
        return True
    shorter = min(len(a), len(b))
    return shorter >= 25 and (ratio(a, b) >= 96 or (shorter >= 40 and partial_ratio(a, b) == 100))


def same_conditions(a: Member, b: Member) -> bool:
    return squash(a.setting) == squash(b.setting) and compatible_sizes(a, b)


def compatible_sizes(a: Member, b: Member) -> bool:
    """Papers round a model's size differently: 6.7B is also 7B."""
    return not (a.params and b.params) or math.isclose(a.params, b.params, rel_tol=0.1)
