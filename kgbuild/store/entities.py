"""Entities, with what the catalog says of them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection

from msgspec import Struct

from kgbuild.result import Name
from kgbuild.store.records import entity_id
from kgbuild.store.writer import Store


class Use(Struct):
    """One way in which papers name an entity."""

    name: str
    pwc_id: str | None
    wordings: str  # one a line
    papers: int  # 0 if only imported scores do


class EntityFacts(Struct):
    name: Name
    papers: int
    wordings: str
    forms: str
    ito_paths: Sequence[tuple[str, str | None]]  # path and ITO ID
    tasks: Sequence[Name]


def namings(connection: Connection, ids: Sequence[str]) -> dict[str, list[Use]]:
    """By entity, the commonest first."""
    rows = connection.execute(
        "SELECT entity_id, name, pwc_id, wordings, sum(paper_id != '') FROM entity_uses"
        f" WHERE entity_id IN ({_marks(ids)}) GROUP BY 1, 2, 3, 4 ORDER BY 1, 5 DESC, 2, 3, 4",
        ids,
    )
    return {id_: [Use(*row[1:]) for row in uses] for id_, uses in groupby(rows, itemgetter(0))}


def postpone_entities_of(store: Store, paper_ids: Sequence[str]) -> None:
    used = f"SELECT DISTINCT entity_id FROM entity_uses WHERE paper_id IN ({_marks(paper_ids)})"
    store.postpone("entity", sorted(store.column(used, *paper_ids)))


def save_entities(store: Store, entities: Mapping[str, EntityFacts | None]) -> None:
    """`entities` is by ID. One with no facts is deleted."""
    for id_, facts in entities.items():
        if facts is None:
            _delete_entity(store, id_)
    _put_entities(store, {id_: facts for id_, facts in entities.items() if facts})
    store.record_changes("entity", entities)


def _put_entities(store: Store, entities: Mapping[str, EntityFacts]) -> None:
    """Complete the rows that `put_results` began."""
    ids = list(entities)
    store.connection.executemany(
        "UPDATE entity_rows SET name = ?, pwc_id = ?, ito_path = ?, papers = ? WHERE entity_id = ?",
        [
            (facts.name.name, facts.name.pwc_id, _first_path(facts), facts.papers, id_)
            for id_, facts in entities.items()
        ],
    )
    _delete_catalog_facts(store, ids)
    store.insert(
        "ito_path_rows",
        ("entity_id", "position", "path", "ito_id"),
        [
            (id_, position, *path)
            for id_, facts in entities.items()
            for position, path in enumerate(facts.ito_paths)
        ],
    )
    store.insert(
        "dataset_tasks",
        ("dataset_id", "task_id", "task", "pwc_task"),
        [
            (id_, entity_id(task), task.name, task.pwc_id)
            for id_, facts in entities.items()
            for task in facts.tasks
        ],
        on="IGNORE",
    )
    # In the order of the rowids: at each step back, the full-text index writes itself out.
    indexed = store.connection.execute(
        "SELECT e.id, e.entity_id, s.name, s.wordings"
        " FROM entity_rows e LEFT JOIN entity_search s ON s.rowid = e.id"
        f" WHERE e.entity_id IN ({_marks(ids)}) ORDER BY e.id",
        ids,
    ).fetchall()
    store.insert(
        "entity_search",
        ("rowid", "entity_id", "type", "name", "wordings", "forms"),
        [
            (rowid, id_, facts.name.type, facts.name.name, facts.wordings, facts.forms)
            for rowid, id_, name, wordings in indexed
            if (name, wordings) != ((facts := entities[id_]).name.name, facts.wordings)
        ],
        on="REPLACE",
    )


def _first_path(facts: EntityFacts) -> str | None:
    return facts.ito_paths[0][0] if facts.ito_paths else None


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def _delete_entity(store: Store, id_: str) -> None:
    for rowid in store.column("SELECT id FROM entity_rows WHERE entity_id = ?", id_):
        store.delete("entity_search", "rowid", rowid)
    store.delete("entity_rows", "entity_id", id_)
    _delete_catalog_facts(store, [id_])


def _delete_catalog_facts(store: Store, ids: Sequence[str]) -> None:
    for table, column in (("ito_path_rows", "entity_id"), ("dataset_tasks", "dataset_id")):
        store.connection.execute(f"DELETE FROM {table} WHERE {column} IN ({_marks(ids)})", ids)


def replace_ito_edges(store: Store, edges: Iterable[Sequence[str | None]]) -> None:
    earlier = store.connection.execute("SELECT * FROM ito_edges").fetchall()
    store.connection.execute("DELETE FROM ito_edges")
    store.insert("ito_edges", ("label", "ito_id", "parent_label", "parent_id"), edges, on="IGNORE")
    if earlier != store.connection.execute("SELECT * FROM ito_edges").fetchall():
        store.record_changes("ito", [""])


def papers_using(store: Store, id_: str) -> list[str]:
    return store.column("SELECT paper_id FROM entity_uses WHERE entity_id = ?", id_)
