"""The graph as GraphML: a node for each subject, with its literals as attributes.

networkx writes GraphML only from a graph that is whole in memory, so this streams it.
"""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import Literal

from kgbuild.formats import as_text
from kgbuild.graph import turtle
from kgbuild.graph.vocabulary import shorten, vocabulary

_TYPES = {
    "xsd:integer": "long",
    "xsd:decimal": "double",
    "kg:number": "double",
    "xsd:boolean": "boolean",
}
_NOT_IN_XML = {"\ufffe": "\ufffd", "\uffff": "\ufffd"}
# These point outside the graph, so they are attributes although their values are IRIs.
_OUTWARD = {"type", "pwcPage"}


def graphml(connection: sqlite3.Connection) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    types = {"type": "string"} | {
        _key(term.name): _TYPES.get(term.range, "string")
        for term in vocabulary()
        if term.kind == "attribute" or _key(term.name) in _OUTWARD
    }
    for key, type in types.items():
        yield f'<key id="{key}" for="node" attr.name="{key}" attr.type="{type}"/>\n'
    yield '<key id="relation" for="edge" attr.name="relation" attr.type="string"/>\n'
    yield '<graph edgedefault="directed">\n'
    quads = turtle.triples(turtle.data(connection))
    for subject, statements in groupby(quads, key=lambda quad: quad.subject):
        source = quoteattr(shorten(subject))
        attributes, edges = {}, []
        for quad in statements:
            key, value = _key(shorten(quad.predicate)), quad.object
            if isinstance(value, Literal) or key in _OUTWARD:
                attributes[key] = shorten(value).removeprefix("kg:" if key == "type" else "")
            else:
                relation = _data("relation", key)
                target = quoteattr(shorten(value))
                edges.append(f"<edge source={source} target={target}>{relation}</edge>\n")
        # Graph viewers show `label`.
        if label := attributes.get("title") or attributes.get("printed"):
            attributes["label"] = label
        data = "".join(_data(key, value) for key, value in attributes.items())
        yield f"<node id={source}>{data}</node>\n" + "".join(edges)
    yield "</graph>\n</graphml>\n"


def _key(name: str) -> str:
    return "label" if name == "skos:prefLabel" else name.partition(":")[2]


def _data(key: str, value: str) -> str:
    return f'<data key="{key}">{escape(as_text(value), _NOT_IN_XML)}</data>'
