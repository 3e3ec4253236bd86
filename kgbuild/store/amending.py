"""Replacing only those results of a paper that differ, so that only their boards are redone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import astuple

from kgbuild.store.papers import put_results, set_outcomes
from kgbuild.store.rows import EntityUse, PaperRows, ResultRow, ResultRows
from kgbuild.store.writer import Store

_RESOLVED = ("split", "scaled", "confidence", "doubtful")  # set later, by the result's family
_COMPARED = [field for field in ResultRow.__struct_fields__ if field not in _RESOLVED]


def amend_results(store: Store, rows: PaperRows) -> None:
    """The rest of `rows` must be as stored."""
    paper_id, new = rows.paper_id, rows.results
    its = "result_id IN (SELECT result_id FROM result_rows WHERE paper_id = ?)"
    columns = ", ".join(f'"{field}"' for field in _COMPARED)
    stored = _by_result(
        *(
            store.connection.execute(sql, [paper_id])
            for sql in (
                f"SELECT {columns} FROM result_rows WHERE paper_id = ?",
                f"SELECT * FROM condition_rows WHERE {its}",
                f"SELECT * FROM link_rows WHERE {its}",
            )
        )
    )
    wanted = _by_result(map(attrgetter(*_COMPARED), new.results), new.conditions, new.links)
    changed = {id_ for id_ in stored.keys() | wanted.keys() if stored.get(id_) != wanted.get(id_)}
    for result_id in changed:
        families = store.column("SELECT family FROM result_rows WHERE result_id = ?", result_id)
        store.postpone("family", filter(None, families))
        for table in ("condition_rows", "link_rows", "result_rows"):
            store.delete(table, "result_id", result_id)
    added = ResultRows(
        [row for row in new.results if row.result_id in changed],
        [row for row in new.conditions if row[0] in changed],
        [row for row in new.links if row[0] in changed],
    )
    _drop_outdated_uses(store, paper_id, rows.uses)
    put_results(store, paper_id, added, rows.uses, [])
    store.connection.executemany(
        "UPDATE paper_tables SET outcome = ?, reason = ? WHERE paper_id = ? AND table_id = ?",
        [(*table[-2:], *table[:2]) for table in rows.tables],
    )
    set_outcomes(store, paper_id)
    store.record_changes("paper", [paper_id])


def _by_result(*tables: Iterable[Sequence[object]]) -> dict[object, set[tuple[object, ...]]]:
    found = defaultdict(set)
    for rows in tables:
        for row in rows:
            found[row[0]].add(tuple(row))
    return found


def _drop_outdated_uses(store: Store, paper_id: str, uses: Sequence[EntityUse]) -> None:
    stored = store.connection.execute("SELECT * FROM entity_uses WHERE paper_id = ?", [paper_id])
    outdated = [use[0] for use in set(stored) - set(map(astuple, uses))]
    store.postpone("entity", outdated)
    store.connection.executemany(
        "DELETE FROM entity_uses WHERE entity_id = ? AND paper_id = ?",
        [(entity_id, paper_id) for entity_id in outdated],
    )
