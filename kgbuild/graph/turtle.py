"""The graph as Turtle text, in pieces, and as parsed triples."""

import sqlite3
from collections.abc import Iterable, Iterator

from pyoxigraph import Quad, RdfFormat, parse

from kgbuild.graph.mapping import Node, all_parts, nodes
from kgbuild.graph.resources import ONTOLOGY
from kgbuild.graph.terms import PREFIXES

HEADER = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())


def ontology() -> str:
    """The ontology's statements. `HEADER` declares their prefixes."""
    lines = ONTOLOGY.read_text(encoding="utf-8").splitlines()
    statements = "\n".join(line for line in lines if not line.startswith(("#", "@prefix")))
    return "\n" + statements.replace("\n\n\n", "\n\n").strip() + "\n\n"


def batches(source: Iterable[Node], size: int) -> Iterator[str]:
    """The nodes' text, in pieces of about `size` characters."""
    batch: list[str] = []
    length = 0
    for node in source:
        batch.append(node.turtle)
        length += len(node.turtle)
        if length >= size:
            yield "".join(batch)
            batch, length = [], 0
    if batch:
        yield "".join(batch)


def data(connection: sqlite3.Connection) -> Iterator[str]:
    """All that the store holds, without the ontology."""
    return batches(nodes(connection, all_parts(connection)), size=200_000)


def triples(pieces: Iterable[str]) -> Iterator[Quad]:
    for piece in pieces:
        yield from parse(HEADER + piece, RdfFormat.TURTLE)
