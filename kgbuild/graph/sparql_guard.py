"""Check a user's SPARQL before it runs: it only reads, stays on this machine, and parses."""

import math
import re
from collections.abc import Callable, Mapping

from pyoxigraph import Store

from kgbuild.graph import terms
from kgbuild.graph.errors import QueryError, error_at, suggestion
from kgbuild.graph.kinds import fit_to_sparql
from kgbuild.graph.named import with_plain_spaces
from kgbuild.graph.parameters import Value, bind
from kgbuild.graph.tokens import SPARQL_TOKEN, Token
from kgbuild.graph.vocabulary import vocabulary

_SERVICE = re.compile("(servic)e", re.IGNORECASE)
_VOCABULARIES = ("kg", "dcterms", "prov", "skos")  # rdflib lists the terms of the borrowed ones
_FORMS = ["SELECT", "ASK", "CONSTRUCT", "DESCRIBE"]
_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH"}
_FROM_SQL = {
    "AND": "&&",
    "OR": "||",
    "LIKE": "CONTAINS(?a, ?b)",
    "BETWEEN": ">= and <= with &&",
    "IS": "BOUND(?a) or !BOUND(?a)",
    "LOWER": "LCASE",
    "UPPER": "UCASE",
    "LENGTH": "STRLEN",
}
_MISSING = {".": "a .", "}": "a }", ")": "a )", "{": "a {", "(": "a (", ",": "a comma"}
_MISSING |= {"?x": "a variable or value", "BY": "BY"}
_MOST_REPAIRED = 16  # tokens, back from the furthest that the engine reached
_KEYWORDS = """A ABS AS ASC ASK AVG BASE BIND BNODE BOUND BY CEIL COALESCE CONCAT CONSTRUCT CONTAINS
    COUNT DATATYPE DAY DESC DESCRIBE DISTINCT ENCODE_FOR_URI EXISTS FALSE FILTER FLOOR GRAPH GROUP
    GROUP_CONCAT HAVING HOURS IF IN IRI ISBLANK ISIRI ISLITERAL ISNUMERIC ISURI LANG LANGMATCHES
    LATERAL LCASE LIMIT MAX MD5 MIN MINUS MINUTES MONTH NOT NOW OFFSET OPTIONAL ORDER PREFIX RAND
    REDUCED REGEX REPLACE ROUND SAMETERM SAMPLE SECONDS SELECT SEPARATOR SHA1 SHA256 SHA384 SHA512
    STR STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLEN STRSTARTS STRUUID SUBSTR SUM TIMEZONE TRUE
    TZ UCASE UNDEF UNION URI UUID VALUES WHERE YEAR NAMED ADJUST TRIPLE ISTRIPLE SUBJECT
    PREDICATE OBJECT VERSION"""


def tokens_of(text: str) -> list[Token]:
    return [token for token in SPARQL_TOKEN.finditer(text) if not token["comment"]]


def checked_query(text: str, parameters: Mapping[str, Value] | None) -> str:
    """The query with its `$name` parameters filled in, once it is known to be safe."""
    text = with_plain_spaces(text, SPARQL_TOKEN)
    tokens = tokens_of(text)
    if not tokens:
        raise QueryError("The query is empty: it holds only comments.")
    values = bind(text, parameters, list(SPARQL_TOKEN.finditer(text)))
    values = fit_to_sparql(values, tokens)

    def fill(query: str) -> str:
        def piece(token: Token) -> str:
            name = token["parameter"]
            return f" {_literal(name, values[name])} " if name in values else token[0]

        return SPARQL_TOKEN.sub(piece, query)

    filled = fill(text)
    if message := _syntax_error(filled):
        # The place in what the user wrote, where the parameters have other lengths.
        reached = _offset(filled, message)
        for token in tokens:
            if token["parameter"] and token.start() < reached:
                reached = max(reached - len(fill(token[0])) + len(token[0]), token.start())
        raise _explain(text, message, reached, lambda query: not _syntax_error(fill(query)))
    _check_names(text, tokens)
    return filled


def _literal(name: str, value: object) -> str:
    if isinstance(value, str) and not re.search("[\ud800-\udfff]", value):
        return terms.text(value)
    if isinstance(value, int):
        return str(value).lower()  # True and False too
    if isinstance(value, float) and math.isfinite(value):
        return terms.number(value)
    raise QueryError(f"The parameter {name} takes text or a number, not {value!r}.")


def _syntax_error(text: str) -> str | None:
    """pyoxigraph has no switch against SERVICE. A query that parses without the word lacks it."""
    try:
        Store().query(_SERVICE.sub(r"\1x", text), prefixes=terms.PREFIXES)
    except SyntaxError as error:
        return str(error) or "syntax error"
    except RuntimeError as error:
        raise QueryError(f"The query failed: {error}.") from None
    return None


def _check_names(text: str, tokens: list[Token]) -> None:
    """Refuse what would match nothing without saying why."""
    prefixes = _prefixes(tokens)
    known = {term.name for term in vocabulary()}
    for token in tokens:
        if (token["word"] or "").upper() == "FROM":
            reason = "FROM is refused: queries read kgbuild's one graph, never a file or address."
            raise error_at(text, token.start(), reason)
        iri = token["iri"] or prefixes.get(token["prefix"], "") + (token["local"] or "")
        if fault := _unknown(iri, known):
            raise error_at(text, token.start(), fault)


def _unknown(iri: str, known: set[str]) -> str | None:
    """Why a term is wrong, if its vocabulary lacks it."""
    prefix = next((each for each in _VOCABULARIES if iri.startswith(terms.PREFIXES[each])), None)
    if prefix is None:
        return None
    local = iri.removeprefix(terms.PREFIXES[prefix])
    name = f"{prefix}:{local}"
    if not local or name in known:
        return None
    if prefix != "kg":
        import rdflib  # late, as few queries come here and it is slow to load

        if local in getattr(rdflib, prefix.upper()):
            return None
    namesakes = sorted(other for other in known if other.endswith(f":{local}"))
    hint = f" Did you mean {namesakes[0]}?" if namesakes else suggestion(name, known)
    return f"The ontology has no {name}.{hint}"


def _prefixes(tokens: list[Token]) -> dict[str, str]:
    declared = {
        name["prefix"]: address["iri"] or ""
        for keyword, name, address in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if keyword[0].upper() == "PREFIX" and name["prefix"] is not None
    }
    return terms.PREFIXES | declared


def _explain(text: str, message: str, reached: int, parses: Callable[[str], bool]) -> QueryError:
    """The engine reports the furthest place that it reached, which may lie well past the fault."""
    tokens = tokens_of(text)
    prefixes = _prefixes(tokens)
    keywords = _KEYWORDS.split()
    for token in tokens:
        word, prefix = (token["word"] or "").upper(), token["prefix"]
        if word.startswith("SERVICE"):
            reason = "SERVICE is refused: queries read the local graph and never reach a network."
        elif word in _UPDATES:
            reason = f"Queries only read, so the update {word} is refused."
        elif token.start() > reached:
            continue
        elif token[0][0] in "\"'" and (len(token[0]) == 1 or token[0][-1] != token[0][0]):
            reason = "This text has no closing quote."
        elif prefix is not None and prefix not in prefixes:
            known = [f"{name}:" for name in prefixes]
            reason = f"Unknown prefix {prefix}:.{suggestion(f'{prefix}:', known)}"
        elif word and word != "FROM" and word not in keywords:
            hint = f" Write {_FROM_SQL[word]}." if word in _FROM_SQL else suggestion(word, keywords)
            reason = f"Syntax error near {token[0][:40]}.{hint}"
        else:
            continue
        return error_at(text, token.start(), reason)
    if not any(token[0].upper() in _FORMS for token in tokens):
        return error_at(text, 0, f"A query needs one of {', '.join(_FORMS)}.")
    if "variable that is unbound" in message:
        return QueryError("SELECT holds a variable that is neither in GROUP BY nor aggregated.")
    if repair := _repair(text, [token for token in tokens if token.start() <= reached], parses):
        return repair
    if reached >= len(text.rstrip()) and text.count("{") > text.count("}"):
        return error_at(text, reached, "The query ends too early: a } is missing.")
    return QueryError(f"Syntax error in or before line {text.count(chr(10), 0, reached) + 1}.")


def _repair(text: str, read: list[Token], parses: Callable[[str], bool]) -> QueryError | None:
    """The last place at which one token more or less mends the query is where it goes wrong."""
    for missing in "})":
        if parses(f"{text}\n{missing}"):
            return error_at(text, len(text), f"The query ends too early: a {missing} is missing.")
    for token in reversed(read[-_MOST_REPAIRED:]):
        before, near = text[: token.start()], f"Syntax error near {token[0].splitlines()[0][:40]}"
        for other in ".;" if token[0] in ",;" else "":
            if parses(before + other + text[token.end() :]):
                return error_at(text, token.start(), f"{near}. Did you mean {other} here?")
        in_call = before.count("(") > before.count(")")
        for missing, name in _MISSING.items():
            # Outside a call, a comma would make objects of whatever follows.
            if (in_call or missing != ",") and parses(
                f"{before} {missing} {text[token.start() :]}"
            ):
                return error_at(text, token.start(), f"{near}: {name} may be missing before it.")
        # Taking out a name or a value mends much that is no fault of that name.
        if not token[0][-1].isalnum() and parses(f"{before} {text[token.end() :]}"):
            return error_at(text, token.start(), f"{near}.")
    return None


def _offset(text: str, message: str) -> int:
    place = re.match(r"error at (\d+):(\d+)", message)
    if place is None:
        return len(text)
    lines = text.split("\n")[: int(place[1]) - 1]
    return sum(len(line) + 1 for line in lines) + int(place[2]) - 1
