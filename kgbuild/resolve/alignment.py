"""Finding a table, and its rows and columns, in another version or format of its paper."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from msgspec import Struct

from kgbuild.document import Table
from kgbuild.names.fold import tidy
from kgbuild.numbers import parse_numbers
from kgbuild.resolve.keys import squash
from kgbuild.resolve.keys import words as words_of

Grid = list[list[str]]

_YEAR = re.compile(r"\(?\b(?:19|20)\d\d[a-z]?\)?$")
_MOST = 0.6  # of the words of a line or a table
_MARGIN = 0.25  # of the way from a table's nearest rival to the table itself
_TELLING = 3  # so many numbers are not shared by chance


class Alignment(NamedTuple):
    table: Table
    rows: dict[int, int]  # for each row that was found again, where it stood before
    cols: dict[int, int]


class _Content(NamedTuple):
    words: frozenset[str]  # whole numbers too, which are often horizons or sizes
    numbers: frozenset[float]


def texts_of(table: Table) -> Grid:
    return [[cell.text if cell else "" for cell in row] for row in table.grid()]


@lru_cache(maxsize=1 << 14)
def bare(wording: str) -> str:
    """Without the citation, which LaTeX and PDF print differently."""
    return squash(_YEAR.sub("", tidy(wording)) if "et al" in wording else tidy(wording))


class Fingerprint(Struct):
    """A table as it was when the user corrected it."""

    table_id: str
    caption: str
    grid: Grid
    # Papers repeat headings, baselines and whole blocks. If a new version drops this table, its
    # correction must not pass to the next most like it.
    rival: float  # the likeness of that one
    own_caption: bool

    @classmethod
    def of(cls, table: Table, tables: Sequence[Table]) -> Self:
        content, others = _of_table(table), [other for other in tables if other is not table]
        rival = max((_likeness(content, table.caption, other) for other in others), default=0)
        own_caption = _captioned(table.caption, tables) is table
        return cls(table.table_id, table.caption, texts_of(table), round(rival, 3), own_caption)


def align(old: Fingerprint, tables: Sequence[Table]) -> Alignment | None:
    """None if the paper no longer has the table."""
    grid = old.grid
    for each in tables:
        if (each.table_id, each.caption) == (old.table_id, old.caption) and texts_of(each) == grid:
            rows, cols = ({n: n for n in range(len(lines))} for lines in (grid, grid[0]))
            return Alignment(each, rows, cols)
    if (table := _find(old, tables)) is None:
        return None
    new = texts_of(table)
    columns = [list(zip(*each, strict=True)) for each in (grid, new)]
    return Alignment(table, _pair_lines(grid, new), _pair_lines(*columns))


def _find(old: Fingerprint, tables: Sequence[Table]) -> Table | None:
    """Headings alone prove nothing: a paper's tables for two datasets have the same."""
    content = _content(text for row in old.grid for text in row)
    captioned = _captioned(old.caption, tables) if old.own_caption else None
    if captioned and _share(content.words, _of_table(captioned).words) >= _MOST / 2:
        return captioned
    bar = old.rival + _MARGIN * (1 - old.rival)
    fits = [
        (likeness, table.table_id == old.table_id, -index)
        for index, table in enumerate(tables)
        if _same_numbers(content, _of_table(table))
        if (likeness := _likeness(content, old.caption, table)) >= bar
    ]
    return tables[-max(fits)[2]] if fits else None


def _captioned(caption: str, tables: Sequence[Table]) -> Table | None:
    found = [table for table in tables if caption and squash(table.caption) == squash(caption)]
    return found[0] if len(found) == 1 else None


def _same_numbers(old: _Content, new: _Content) -> bool:
    alike, shared = _share(old.words, new.words), len(old.numbers & new.numbers)
    if not old.numbers:  # its scores are whole numbers, which are among the words
        return alike >= _MOST
    fewest = min(len(old.numbers), len(new.numbers))
    return 2 * shared >= fewest > 0 and (shared >= _TELLING or alike >= _MOST)


def _likeness(old: _Content, caption: str, table: Table) -> float:
    """From 0 to 1."""
    new = _of_table(table)
    alike = _share(old.words, new.words)
    numbers = _share(old.numbers, new.numbers) if old.numbers else alike
    captions = _share(frozenset(words_of(caption)), frozenset(words_of(table.caption)))
    return (4 * numbers + 2 * alike + (captions if caption else alike)) / 7


def _of_table(table: Table) -> _Content:
    return _content(cell.text for cell in table.cells)


def _pair_lines(old: Sequence[Sequence[str]], new: Sequence[Sequence[str]]) -> dict[int, int]:
    """A new version keeps a line's headings, and another format its numbers."""
    before, after = list(map(_content, old)), list(map(_content, new))
    fits = []
    for was, a in enumerate(before):
        for now, b in enumerate(after):
            words, numbers = _share(a.words, b.words), _share(a.numbers, b.numbers)
            if words >= _MOST or (numbers >= 0.5 and (words or len(a.numbers & b.numbers) > 1)):
                # Among lines with the same headings, place counts for more than a chance number.
                fits.append((-words - numbers * (numbers >= 0.5), abs(now - was), now, was))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for *_, now, was in sorted(fits):
        if now not in pairs and was not in taken:
            pairs[now] = was
            taken.add(was)
    return pairs


def _content(texts: Iterable[str]) -> _Content:
    words, numbers = set(), set()
    for text in texts:
        if scores := [number.value for number in parse_numbers(text) if number.decimals]:
            numbers.update(scores)
        elif word := bare(text):
            words.add(word)
    return _Content(frozenset(words), frozenset(numbers))


def _share(a: frozenset[object], b: frozenset[object]) -> float:
    return len(a & b) / (len(a | b) or 1)
