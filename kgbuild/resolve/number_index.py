"""Finding the few results that may be the same number as a quote, among a board's thousands."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from kgbuild.resolve.claims import credited_author, decimals, method_key, roundings
from kgbuild.resolve.keys import first_surname, squash
from kgbuild.store.rows import Member

T = TypeVar("T")

MOST_CANDIDATES = 50  # with one value and one clue, so that a table of zeros takes linear time
_TITLE_START = 20


def cited_clues(quote: Member) -> list[str]:
    """What a quote says of where its number is from."""
    title = squash(quote.cited_title)[:_TITLE_START]
    work = quote.cited_paper_id, quote.cited_arxiv_id, title, credited_author(quote)
    return list(filter(None, (*work, quote.method_id, method_key(quote.method))))


def own_clues(original: Member) -> list[str]:
    """The clues that would lead to a result of the paper's own."""
    work = original.paper_id, squash(original.title)[:_TITLE_START], first_surname(original.authors)
    return list(filter(None, (*work, original.method_id, method_key(original.method))))


class NumberIndex(Generic[T]):
    """Holds only what one of `quotes` could find: most numbers are quoted by no paper."""

    def __init__(self, quotes: Iterable[Member]) -> None:
        self._items: dict[tuple[float, int | None], dict[str, dict[int, T]]] = {
            (quote.scaled, places): {} for quote in quotes for places in (None, decimals(quote))
        }

    def add(self, item: T, number: Member, clues: Iterable[str]) -> None:
        printings: list[tuple[float, int | None]] = [(number.scaled, None), *roundings(number)]
        wanted = [self._items[printing] for printing in printings if printing in self._items]
        for clue in clues if wanted else ():
            for by_clue in wanted:
                items = by_clue.setdefault(clue, {})
                if len(items) < MOST_CANDIDATES:
                    items[id(item)] = item

    def equal_to(self, quote: Member) -> list[T]:
        return self._find(quote, None)

    def rounding_to(self, quote: Member) -> list[T]:
        return self._find(quote, decimals(quote))

    def _find(self, quote: Member, places: int | None) -> list[T]:
        found: dict[int, T] = {}
        if by_clue := self._items[quote.scaled, places]:
            for clue in cited_clues(quote):
                found |= by_clue.get(clue, {})
        return list(found.values())
