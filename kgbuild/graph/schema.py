"""What there is to query: the SQL views, and the graph's classes and properties."""

from contextlib import closing
from pathlib import Path

from kgbuild.graph.rows import Rows
from kgbuild.graph.sql import view_columns
from kgbuild.graph.terms import PREFIXES
from kgbuild.graph.vocabulary import Term, vocabulary
from kgbuild.store import connect_readonly


def schema(db: Path) -> Rows:
    with closing(connect_readonly(db)) as connection:
        views = view_columns(connection)
    terms = sorted(vocabulary(), key=lambda term: term.kind != "class")
    return Rows(
        ["kind", "name", "description"],
        [
            *(("view", name, ", ".join(columns)) for name, columns in views.items()),
            *map(_row, terms),
            *(("prefix", f"{prefix}:", namespace) for prefix, namespace in PREFIXES.items()),
        ],
    )


def _row(term: Term) -> tuple[str, str, str]:
    signature = f"{term.domain} → {term.range}".strip(" →" if not term.range else " ")
    description = f"{term.comment} ({signature})" if signature else term.comment
    return "class" if term.kind == "class" else "property", term.name, description
