"""A user's SPARQL 1.1, read-only, over the index."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pyoxigraph import (
    BlankNode,
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    Triple,
)

from kgbuild.graph.child import LONGEST_TIMEOUT, call_in_child
from kgbuild.graph.errors import QueryError
from kgbuild.graph.named import check_text
from kgbuild.graph.parameters import Value
from kgbuild.graph.rows import Rows
from kgbuild.graph.sparql_guard import checked_query, tokens_of
from kgbuild.graph.terms import PREFIXES, XSD

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

T = TypeVar("T")
Answer = QuerySolutions | QueryBoolean | QueryTriples

MAX_SERIALIZED_BYTES = 200_000_000
_CONVERSIONS: dict[str, Callable[[str], object]] = {
    XSD + "integer": int,
    XSD + "decimal": float,
    XSD + "double": float,
    XSD + "float": float,
    XSD + "boolean": lambda word: word in ("true", "1"),
}


def run_sparql(
    db: Path,
    text: str,
    parameters: Mapping[str, Value] | None = None,
    timeout: float | None = None,
    limit: int | None = None,
) -> Rows:
    """Run one query. ASK gives the column `ask`; CONSTRUCT and DESCRIBE give a row a triple.

    `parameters` fill its `$name` places. `timeout` does not count bringing the index up to date.
    """
    return _run(db, text, parameters, timeout, partial(_as_rows, limit))


def serialize_sparql(
    db: Path,
    text: str,
    accept: Sequence[str] = (),
    parameters: Mapping[str, Value] | None = None,
    timeout: float | None = None,
) -> tuple[str, bytes]:
    """The media type and body of a SPARQL 1.1 protocol response.

    The format is the first in `accept` that suits the query, else JSON results or Turtle.
    """
    return _run(db, text, parameters, timeout, partial(_serialized, list(accept)))


def _run(
    db: Path,
    text: str,
    parameters: Mapping[str, Value] | None,
    timeout: float | None,
    read: Callable[[Answer], T],
) -> T:
    from kgbuild.graph.index import with_index  # late, since the child does without it

    check_text(text)
    if timeout is None and _may_overflow(text):
        timeout = LONGEST_TIMEOUT

    def answer(index: Path) -> T:
        evaluate = partial(_evaluate, index, text, dict(parameters or {}), read)
        return evaluate() if timeout is None else call_in_child(evaluate, timeout)

    return with_index(Path(db), answer)


def _may_overflow(text: str) -> bool:
    """The engine recurses on brackets and operators, and a stack overflow ends its process."""
    tokens = [token[0] for token in tokens_of(text)]
    depths = accumulate((token in "([{") - (token in ")]}") for token in tokens)
    return len(tokens) > 250 or max(depths, default=0) > 12


def _evaluate(
    index: Path, text: str, parameters: Mapping[str, Value], read: Callable[[Answer], T]
) -> T:
    query = checked_query(text, parameters)
    try:
        return read(_opened(index).query(query, prefixes=PREFIXES))
    except RuntimeError as error:  # the query itself has passed, so the index is damaged
        raise OSError(str(error)) from None


@lru_cache(maxsize=1)
def _opened(index: Path) -> Store:
    """A build never changes, so the next query can reuse its open files and cached blocks."""
    return Store.read_only(str(index))


def _as_rows(limit: int | None, answer: Answer) -> Rows:
    if isinstance(answer, QueryBoolean):
        return Rows(["ask"], [(bool(answer),)])
    columns = ["subject", "predicate", "object"]
    if isinstance(answer, QuerySolutions):
        columns = [variable.value for variable in answer.variables]
    return Rows.take(columns, (tuple(map(_plain, row)) for row in answer), limit)


def _plain(term: NamedNode | BlankNode | Literal | Triple | None) -> object:
    if isinstance(term, Literal):
        try:
            return _CONVERSIONS.get(term.datatype.value, str)(term.value)
        except ValueError:  # a query may write "many"^^xsd:integer
            return term.value
    if isinstance(term, NamedNode):
        return term.value
    return None if term is None else str(term)


class _BoundedBuffer(io.BytesIO):
    def write(self, content: "ReadableBuffer", /) -> int:
        if self.tell() > MAX_SERIALIZED_BYTES:
            raise QueryError(
                f"The answer is larger than {MAX_SERIALIZED_BYTES // 10**6} MB."
                " Add a LIMIT, or use `kgbuild export`."
            )
        return super().write(content)


def _serialized(accept: Sequence[str], answer: Answer) -> tuple[str, bytes]:
    body = _BoundedBuffer()
    wanted = [media_type for media_type in accept if "*" not in media_type]
    if isinstance(answer, QueryTriples):
        syntax = next(filter(None, map(RdfFormat.from_media_type, wanted)), RdfFormat.TURTLE)
        answer.serialize(body, syntax)
        return syntax.media_type, body.getvalue()
    formats = map(QueryResultsFormat.from_media_type, wanted)
    format = next(filter(None, formats), QueryResultsFormat.JSON)
    answer.serialize(body, format)
    return format.media_type, body.getvalue()
