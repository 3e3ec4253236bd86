"""Entities, with what the catalog says of them."""

from collections.abc import Iterable, Sequence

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


def namings(store: Store, id_: str) -> list[Use]:
    rows = store.connection.execute(
        "SELECT name, pwc_id, wordings, sum(paper_id != '') FROM entity_uses WHERE entity_id = ?"
        " GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3",
        [id_],
    )
    return [Use(*row) for row in rows]


def put_entity(store: Store, facts: EntityFacts) -> None:
    name, id_, execute = facts.name, entity_id(facts.name), store.connection.execute
    first_path = facts.ito_paths[0][0] if facts.ito_paths else None
    execute(
        "UPDATE entity_rows SET name = ?, pwc_id = ?, ito_path = ?, papers = ? WHERE entity_id = ?",
        [name.name, name.pwc_id, first_path, facts.papers, id_],
    )
    (rowid,) = store.column("SELECT id FROM entity_rows WHERE entity_id = ?", id_)
    indexed = execute("SELECT name, wordings FROM entity_search WHERE rowid = ?", [rowid])
    if indexed.fetchone() != (name.name, facts.wordings):
        store.insert(
            "entity_search",
            ("rowid", "entity_id", "type", "name", "wordings", "forms"),
            [(rowid, id_, name.type, name.name, facts.wordings, facts.forms)],
            on="REPLACE",
        )
    if name.type != "method":
        _delete_catalog_facts(store, id_)
    if facts.ito_paths:
        store.insert(
            "ito_path_rows",
            ("entity_id", "position", "path", "ito_id"),
            [(id_, position, *path) for position, path in enumerate(facts.ito_paths)],
        )
    if facts.tasks:
        store.insert(
            "dataset_tasks",
            ("dataset_id", "task_id", "task", "pwc_task"),
            [(id_, entity_id(task), task.name, task.pwc_id) for task in facts.tasks],
            on="IGNORE",
        )


def delete_entity(store: Store, id_: str) -> None:
    for rowid in store.column("SELECT id FROM entity_rows WHERE entity_id = ?", id_):
        store.delete("entity_search", "rowid", rowid)
    store.delete("entity_rows", "entity_id", id_)
    _delete_catalog_facts(store, id_)


def _delete_catalog_facts(store: Store, id_: str) -> None:
    store.delete("ito_path_rows", "entity_id", id_)
    store.delete("dataset_tasks", "dataset_id", id_)


def replace_ito_edges(store: Store, edges: Iterable[Sequence[str | None]]) -> None:
    earlier = store.connection.execute("SELECT * FROM ito_edges").fetchall()
    store.connection.execute("DELETE FROM ito_edges")
    store.insert("ito_edges", ("label", "ito_id", "parent_label", "parent_id"), edges, on="IGNORE")
    if earlier != store.connection.execute("SELECT * FROM ito_edges").fetchall():
        store.record_changes("ito", [""])


def papers_using(store: Store, id_: str) -> list[str]:
    return store.column("SELECT paper_id FROM entity_uses WHERE entity_id = ?", id_)
