"""What is wrong with a query, and where."""

from collections.abc import Iterable
from difflib import get_close_matches

from kgbuild.errors import KgbuildError

_CONTEXT = 38  # characters shown on each side of the place, so that it fits in 80 columns


class QueryError(KgbuildError):
    """A query is wrong or refused. The message may go on with the line and a caret under it."""


class QueryTimeout(QueryError):
    """A query was stopped at its time limit."""


def error_at(text: str, offset: int, message: str) -> QueryError:
    """An error that shows the character at `offset` of the query."""
    offset = min(offset, len(text.rstrip()))
    before = text[:offset].rpartition("\n")[2]
    after = text[offset:].partition("\n")[0]
    line = text.count("\n", 0, offset) + 1
    shown = before[-_CONTEXT:]
    excerpt = (shown + after[:_CONTEXT]).replace("\t", " ").rstrip()
    return QueryError(
        f"line {line}, column {len(before) + 1}: {message}\n  {excerpt}\n  {' ' * len(shown)}^"
    )


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, with a space before it; or nothing."""
    prefix, stem = _parts(word)
    alike = {}
    for name in sorted(known):
        other_prefix, other = _parts(name)
        # A shared prefix makes any two names look alike, and a slip is seldom in the first letter.
        if other_prefix == prefix and name != word and _starts_alike(stem, other):
            alike[other] = name
    nearest = get_close_matches(stem, alike, n=1, cutoff=0.7)
    return f" Did you mean {alike[nearest[0]]}?" if nearest else ""


def _parts(name: str) -> tuple[str, str]:
    prefix, _, stem = name.lower().rstrip(":").rpartition(":")
    return prefix, stem


def _starts_alike(word: str, other: str) -> bool:
    return word[:1] == other[:1] or len(word) > 4
