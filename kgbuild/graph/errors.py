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
    by_folded = {name.lower(): name for name in sorted(known)}
    nearest = get_close_matches(word.lower(), by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]}?" if nearest else ""
