"""The named queries in `queries/`, and the other places that a query's text can come from."""

import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO, Literal

from kgbuild.graph.errors import QueryError, suggestion
from kgbuild.graph.parameters import Parameter, declarations
from kgbuild.graph.resources import QUERIES
from kgbuild.graph.tokens import SPARQL_TOKEN, SQL_TOKEN

Language = Literal["sql", "sparql"]

MAX_QUERY_BYTES = 1_000_000
_LANGUAGES: dict[str, Language] = {".sql": "sql", ".rq": "sparql"}
# No query of either language looks like this, but a mistyped name or path does.
_NAME_OR_PATH = re.compile(r"[\w./\\:~-]+|[^\n'\"#;*{]*\.(?:sql|rq|sparql)")


@dataclass(frozen=True)
class NamedQuery:
    name: str
    language: Language
    summary: str  # the file's first line
    parameters: list[Parameter]
    text: str


@cache
def named_queries() -> list[NamedQuery]:
    """Every named query, by name. A name may exist in both languages."""
    queries = []
    for path in QUERIES.iterdir():
        if path.suffix in _LANGUAGES:
            text = path.read_text(encoding="utf-8")
            summary = text.partition("\n")[0].lstrip("#- ")
            language = _LANGUAGES[path.suffix]
            tokens = list((SQL_TOKEN if language == "sql" else SPARQL_TOKEN).finditer(text))
            parameters = declarations(text, tokens)
            queries.append(NamedQuery(path.stem, language, summary, parameters, text))
    return sorted(queries, key=lambda query: (query.name, query.language))


def query_text(language: Language, source: str) -> str:
    """The text of a named query, of a file, or `source` itself, in that order."""
    namesakes = {query.language: query for query in named_queries() if query.name == source}
    if language in namesakes:
        return namesakes[language].text
    # Unlike Path.exists, this answers False for text that is too long to be a path.
    if os.path.exists(source) and not Path(source).is_dir():  # noqa: PTH110
        with Path(source).open("rb") as file:
            return read_query(file)
    if namesakes:
        (other,) = namesakes
        raise QueryError(f"{source} is in {other.upper()}. Run: kgbuild query {other} {source}")
    if _NAME_OR_PATH.fullmatch(source):
        names = [query.name for query in named_queries()]
        hint = suggestion(source, names) or " `kgbuild query list` shows the names."
        raise QueryError(f"{source} is not a named query, a file or a whole query.{hint}")
    return source


def read_query(file: BinaryIO) -> str:
    """A query file's text, however an editor or a shell saved it."""
    from kgbuild.read.decoding import decode

    content = file.read(MAX_QUERY_BYTES + 1)
    _check_size(len(content))
    return decode(content, "The query")


def check_text(text: str) -> None:
    """Refuse what is no query in either language."""
    _check_size(len(text))
    if not text.strip():
        raise QueryError("The query is empty.")
    if re.search("[\0\ud800-\udfff]", text):
        raise QueryError("The query is not text: it holds a NUL or bytes that are not UTF-8.")


def with_plain_spaces(text: str, token: re.Pattern[str]) -> str:
    """A query copied from a web page may have no-break spaces. Only its strings keep them."""
    if text.isascii():
        return text
    piece = re.compile(rf"(?P<space>[^\S\x00-\x7f])|{token.pattern}", token.flags)
    return piece.sub(lambda found: " " if found["space"] else found[0], text)


def _check_size(size: int) -> None:
    if size > MAX_QUERY_BYTES:
        raise QueryError(f"The query is longer than the limit of {MAX_QUERY_BYTES:,} bytes.")
