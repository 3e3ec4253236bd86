"""The classes and properties of the ontology, read from its file."""

from dataclasses import dataclass
from functools import cache, lru_cache

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from kgbuild.graph.resources import ONTOLOGY
from kgbuild.graph.terms import PREFIXES

_KINDS = {
    "owl:Class": "class",
    "owl:ObjectProperty": "link",
    "owl:DatatypeProperty": "attribute",
    "owl:AnnotationProperty": "attribute",
}


@dataclass(frozen=True)
class Term:
    name: str  # with its prefix: kg:Result
    kind: str  # class; link, to another node; or attribute, with a literal value
    domain: str
    range: str
    comment: str


@lru_cache(maxsize=4096)
def shorten(term: object) -> str:
    """An IRI with its predeclared prefix, if it has one; a literal's text."""
    assert isinstance(term, NamedNode | Literal), "the graph has no blank nodes"
    if isinstance(term, NamedNode):
        for prefix, namespace in PREFIXES.items():
            if term.value.startswith(namespace):
                return f"{prefix}:{term.value.removeprefix(namespace)}"
    return term.value


@cache
def vocabulary() -> list[Term]:
    """Each term that the data uses, borrowed ones included, in the order of the file."""
    facts: dict[str, dict[str, str]] = {}
    for quad in parse(path=ONTOLOGY, format=RdfFormat.TURTLE):
        facts.setdefault(shorten(quad.subject), {})[shorten(quad.predicate)] = shorten(quad.object)
    return [
        Term(
            name=name,
            kind=_KINDS[fact["rdf:type"]],
            domain=fact.get("rdfs:domain", ""),
            range=fact.get("rdfs:range", ""),
            comment=fact.get("rdfs:comment") or fact["skos:scopeNote"],
        )
        for name, fact in facts.items()
        if fact["rdf:type"] in _KINDS
    ]
