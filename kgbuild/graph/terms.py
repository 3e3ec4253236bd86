"""Namespaces, and Python values as RDF terms. Turtle and SPARQL spell terms alike."""

import re
from decimal import Decimal
from functools import lru_cache
from urllib.parse import quote

BASE = "https://w3id.org/kgbuild/"
KG = BASE + "ontology#"
XSD = "http://www.w3.org/2001/XMLSchema#"

PREFIXES = {
    "kg": KG,
    **{
        kind: f"{BASE}{kind}/"
        for kind in (
            *("paper", "author", "reference", "result", "evidence", "relation", "board", "entry"),
            *("task", "dataset", "metric", "method", "branch"),
        )
    },
    "ito": "https://identifiers.org/ito:",
    "dcterms": "http://purl.org/dc/terms/",
    "mls": "http://www.w3.org/ns/mls#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": XSD,
}

_PLAIN_LOCAL_NAME = re.compile(r"\w(?:[\w.:-]*\w)?", re.ASCII)
# Beyond what Turtle demands, this escapes what would drive a terminal or split a line.
_NEEDS_ESCAPE = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]')
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


@lru_cache(maxsize=4096)
def name(prefix: str, identifier: str) -> str:
    """The IRI of `identifier` in one of the namespaces. Different identifiers never collide."""
    if _PLAIN_LOCAL_NAME.fullmatch(identifier):
        return f"{prefix}:{identifier}"
    return f"<{PREFIXES[prefix]}{quote(identifier, safe=':')}>"


def iri(address: str) -> str:
    return f"<{quote(address, safe=':/')}>"


def text(value: str) -> str:
    return f'"{_NEEDS_ESCAPE.sub(_escape, value)}"'


def _escape(match: re.Match[str]) -> str:
    return _SHORT_ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}"


def number(value: float) -> str:
    """An xsd:decimal, so that 93.5 - 92.1 is 1.4, or else an xsd:double, which compares with one.

    pyoxigraph's decimals have 18 places and end at 1.7e20. It takes any other for no number.
    """
    digits = Decimal(repr(float(value)))
    whole, _, places = f"{digits:f}".partition(".")
    if len(places) > 18 or abs(value) >= 1e20:
        return f"{digits:e}"
    return f"{whole}.{places or 0}"


def boolean(value: object) -> str:
    return "true" if value else "false"
