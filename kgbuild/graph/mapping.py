"""The one mapping from the store to RDF. Every RDF export and the SPARQL index read it.

The graph is made of parts, such as one paper or one board, that the store reports changes for.
A part is a series of nodes, and each subject is described by exactly one node.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from kgbuild.graph.terms import boolean, iri, name, number, text

Part = tuple[str, str]  # a kind and an ID, as in the store's `changes`
IMPORTED: Part = ("paper", "")
ITO: Part = ("ito", "")
# The tasks that only the catalog's list for some dataset names. Any entity's change may alter them.
OTHER_TASKS: Part = ("other tasks", "")


class Node(NamedTuple):
    subject: str
    turtle: str  # all of the subject's statements


Term = Callable[[Any], str]  # spells a column's value as one or more objects


class Rule:
    """One node for each row of `source`, which holds the part's ID as `:id`.

    Each field is a predicate, an SQL expression and how to spell its value. NULL gives no triple.
    """

    def __init__(self, source: str, subject: tuple[str, Term], *fields: tuple[str, str, Term]):
        key, self.subject = subject
        columns = ", ".join(column for _, column, _ in fields)
        self.sql = f"SELECT {columns}, {key} AS node FROM {source} ORDER BY node"
        self.fields = [(predicate + " ", term) for predicate, _, term in fields]

    def nodes(self, connection: sqlite3.Connection, part_id: str) -> Iterator[Node]:
        for row in connection.execute(self.sql, {"id": part_id}):
            statements = [
                predicate + term(value)
                for (predicate, term), value in zip(self.fields, row, strict=False)
                if value is not None
            ]
            subject = self.subject(row[-1])
            yield Node(subject, subject + " " + " ;\n    ".join(statements) + " .\n\n")


def _named(prefix: str) -> Term:
    return lambda identifier: name(prefix, identifier)


def _hashed(prefix: str) -> Term:
    """For what has no ID of its own, and is identified by a JSON array of its parts."""
    return lambda key: f"{prefix}:{hashlib.sha256(key.encode()).hexdigest()[:16]}"


def _entity(entity_id: str) -> str:
    return name(*entity_id.split(":", 1))


def _ito_class(key: str) -> str:
    """ITO's own IRI where the class has an ID, else one made from its label."""
    label, ito_id = json.loads(key)
    if ito_id is None:
        return name("branch", label.replace(" ", "_"))
    return iri(ito_id) if "://" in ito_id else name("ito", ito_id)


def _a(kind: str) -> tuple[str, str, Term]:
    return "a", f"'kg:{kind}'", str


def _each(predicate: str, column: str, source: str, term: Term) -> tuple[str, str, Term]:
    """A field with one object for each row of a subquery."""
    # Joining to '' keeps a JSON key as text inside the array.
    values = f"(SELECT nullif(json_group_array({column} || ''), '[]') FROM {source})"
    return predicate, values, lambda array: ", ".join(sorted(set(map(term, json.loads(array)))))


_paper, _result, _board, _entry = map(_named, ("paper", "result", "board", "entry"))
_author, _reference = _hashed("author"), _hashed("reference")
_AUTHOR_KEY = "json_array(paper_id, position, name)"
_WORK = (
    ("dcterms:title", "title", text),
    ("kg:year", "year", str),
    ("kg:arxivId", "arxiv_id", text),
    ("kg:doi", "doi", text),
)
_BENCHMARK = (
    ("kg:task", "task_id", _entity),
    ("kg:dataset", "dataset_id", _entity),
    ("kg:metric", "metric_id", _entity),
)
_BENCHMARK_NAMES = (
    ("kg:taskName", "task", text),
    ("kg:datasetName", "dataset", text),
    ("kg:metricName", "metric", text),
    ("kg:subset", "subset", text),
    ("kg:split", "split", text),
)
# An imported result has no paper; its references are stored under ''.
_RESULTS = "result_rows r WHERE r.paper_id IS nullif(:id, '')"

_PAPER = Rule(
    "paper_rows WHERE paper_id = :id",
    ("paper_id", _paper),
    _a("Paper"),
    ("dcterms:identifier", "paper_id", text),
    *_WORK,
    ("kg:sha256", "sha256", text),
    ("kg:codeUrl", "code_url", text),
    _each("dcterms:creator", _AUTHOR_KEY, "paper_authors WHERE paper_id = :id", _author),
    _each("dcterms:references", "cited_paper_id", "citations WHERE paper_id = :id", _paper),
    _each("dcterms:subject", "entity_id", "entity_uses WHERE paper_id = :id AND salient", _entity),
    _each("kg:mentions", "entity_id", "entity_uses WHERE paper_id = :id", _entity),
    _each(
        "kg:evaluatesOn",
        "dataset_id",
        f"{_RESULTS} AND role = 'own' AND dataset_id IS NOT NULL",
        _entity,
    ),
)
_AUTHORS = Rule(
    "paper_authors WHERE paper_id = :id",
    (_AUTHOR_KEY, _author),
    _a("Author"),
    ("rdfs:label", "name", text),
    ("kg:position", "position", str),
)
_REFERENCES = Rule(
    f"reference_rows WHERE paper_id = :id AND key IN (SELECT cited_key FROM {_RESULTS})",
    ("json_array(paper_id, key)", _reference),
    _a("Reference"),
    *_WORK,
    ("kg:resolvesTo", "cited_paper_id", _paper),
)
_RELATIONS = Rule(
    "relation_rows WHERE paper_id = :id",
    ("json_array(paper_id, task_id, dataset_id, metric_id, method_id)", _hashed("relation")),
    _a("Relation"),
    ("kg:paper", "paper_id", _paper),
    *_BENCHMARK,
    ("kg:method", "method_id", _entity),
    ("kg:confidence", "round(confidence, 6)", number),
)
_IN_CELL = 'table_id IS NOT NULL AND "row" IS NOT NULL AND col IS NOT NULL'
_HAS_EVIDENCE = f"({_IN_CELL} OR sentence IS NOT NULL)"
_RESULT = Rule(
    _RESULTS,
    ("result_id", _result),
    _a("Result"),
    ("dcterms:identifier", "result_id", text),
    ("kg:paper", "paper_id", _paper),
    *_BENCHMARK,
    *_BENCHMARK_NAMES,
    ("kg:method", "method_id", _entity),
    ("kg:methodName", "method", text),
    ("kg:setting", "setting", text),
    ("kg:params", "params", number),
    ("kg:value", "value", number),
    ("kg:spread", "spread", number),
    ("kg:printed", "printed", text),
    ("kg:taskText", "task_text", text),
    ("kg:datasetText", "dataset_text", text),
    ("kg:metricText", "metric_text", text),
    ("kg:methodText", "method_text", text),
    ("kg:role", "role", text),
    ("kg:ablation", "ablation", boolean),
    ("kg:headline", "headline", boolean),
    ("kg:confidence", "round(confidence, 6)", number),
    ("kg:linked", "linked", boolean),
    ("kg:doubtful", "nullif(doubtful, 0)", boolean),
    ("kg:corrected", "nullif(corrected, 0)", boolean),
    ("kg:confirmed", "nullif(confirmed, 0)", boolean),
    ("kg:board", "board_id", _board),
    ("kg:entry", "entry_id", _entry),
    (
        "kg:cites",
        "(SELECT json_array(paper_id, key) FROM reference_rows"
        " WHERE paper_id = :id AND key = r.cited_key)",
        _reference,
    ),
    ("prov:wasQuotedFrom", "origin_result_id", _result),
    ("prov:wasDerivedFrom", f"CASE WHEN {_HAS_EVIDENCE} THEN result_id END", _named("evidence")),
)
_EVIDENCE = Rule(
    f"{_RESULTS} AND {_HAS_EVIDENCE}",
    ("result_id", _named("evidence")),
    ("a", f"CASE WHEN {_IN_CELL} THEN 'kg:Cell' ELSE 'kg:Sentence' END", str),
    ("kg:table", "table_id", text),
    (
        "kg:tableNumber",
        "(SELECT nullif(number, '') FROM paper_tables"
        " WHERE paper_id = :id AND table_id = r.table_id)",
        text,
    ),
    ("kg:row", '"row"', str),
    ("kg:column", "col", str),
    ("kg:text", "sentence", text),
    ("kg:page", "page", str),
    ("kg:box", "box", text),
)

_BOARD = Rule(
    "boards WHERE board_id = :id",
    ("board_id", _board),
    _a("Leaderboard"),
    ("dcterms:identifier", "board_id", text),
    (
        "rdfs:label",
        "coalesce(task || ' on ', '') || dataset || coalesce(', ' || subset, '')"
        " || ' (' || split || ')' || coalesce(': ' || metric, '')",
        text,
    ),
    *_BENCHMARK,
    *_BENCHMARK_NAMES,
    ("kg:higherIsBetter", "higher_is_better", boolean),
    ("kg:linked", "linked", boolean),
    _each("kg:leader", "result_id", "leaderboards WHERE board_id = :id AND rank = 1", _entry),
)
# Ranks are left out: they hold in one graph only, and one new paper would rewrite thousands.
_ENTRIES = Rule(
    "leaderboards WHERE board_id = :id",
    ("result_id", _entry),
    _a("Entry"),
    ("kg:board", "board_id", _board),
    ("kg:result", "result_id", _result),
    ("kg:score", "value", number),
    ("kg:paper", "paper_id", _paper),
    ("dcterms:title", "title", text),
    ("kg:year", "year", str),
)

_PWC = "'https://paperswithcode.com/'"
_ENTITY = Rule(
    "entity_rows WHERE entity_id = :id",
    ("entity_id", _entity),
    ("a", "type", lambda type: f"kg:{type.title()}"),
    ("dcterms:identifier", "entity_id", text),
    ("skos:prefLabel", "name", text),
    ("kg:pwcPage", f"{_PWC} || nullif(type, 'metric') || '/' || pwc_id", iri),
    _each(
        "kg:itoClass",
        "json_array(e.label, e.ito_id)",
        "ito_path_rows p JOIN ito_edges e"
        # The last label of the path: what is left once all before the last '>' is cut off.
        " ON e.label = ltrim(substr(path, length(rtrim(path, replace(path, '>', ''))) + 1))"
        " WHERE p.entity_id = :id",
        _ito_class,
    ),
    _each("kg:usedFor", "task_id", "dataset_tasks WHERE dataset_id = :id", _entity),
)
_OTHER_TASKS = Rule(
    "dataset_tasks WHERE task_id NOT IN (SELECT entity_id FROM entity_rows) GROUP BY task_id",
    ("task_id", _entity),
    _a("Task"),
    ("dcterms:identifier", "task_id", text),
    ("skos:prefLabel", "min(task)", text),
    ("kg:pwcPage", f"{_PWC} || 'task/' || min(pwc_task)", iri),
)
_ITO_CLASSES = Rule(
    "(SELECT label, ito_id FROM ito_edges UNION SELECT parent_label, parent_id FROM ito_edges) c",
    ("json_array(label, ito_id)", _ito_class),
    _a("ItoClass"),
    ("skos:prefLabel", "label", text),
    _each(
        "skos:broader",
        "json_array(parent_label, parent_id)",
        "ito_edges WHERE label = c.label",
        _ito_class,
    ),
)

_RULES = {
    "paper": [_PAPER, _AUTHORS, _REFERENCES, _RELATIONS, _RESULT, _EVIDENCE],
    "board": [_BOARD, _ENTRIES],
    "entity": [_ENTITY],
    OTHER_TASKS[0]: [_OTHER_TASKS],
    ITO[0]: [_ITO_CLASSES],
}


def all_parts(connection: sqlite3.Connection) -> Iterator[Part]:
    """Every part, in an order that depends only on the content."""
    return chain(
        connection.execute("SELECT 'paper', paper_id FROM paper_rows ORDER BY paper_id"),
        [IMPORTED],
        connection.execute("SELECT 'board', board_id FROM boards ORDER BY board_id"),
        connection.execute("SELECT 'entity', entity_id FROM entity_rows ORDER BY entity_id"),
        [OTHER_TASKS, ITO],
    )


def nodes(connection: sqlite3.Connection, parts: Iterable[Part]) -> Iterator[Node]:
    """The nodes of the parts. A part that no longer exists has none."""
    for kind, part_id in parts:
        for rule in _RULES[kind]:
            yield from rule.nodes(connection, part_id)
