"""The rows that come from one paper, which are written and deleted together."""

from collections.abc import Iterable, Sequence

from kgbuild.store.entities import postpone_entities_of
from kgbuild.store.rows import IMPORTED, EntityUse, PaperRow, PaperRows, ReferenceRow, ResultRows
from kgbuild.store.writer import Store

_TABLES_BY_PAPER = (
    "paper_rows",
    "paper_authors",
    "sections",
    "paper_tables",
    "cell_rows",
    "mention_rows",
    "relation_rows",
)
_LINK_COLUMNS = ("result_id", "task", "dataset", "metric", "confidence")
_REFERENCE_COLUMNS = ReferenceRow.__struct_fields__


def put_paper(store: Store, paper: PaperRow, authors: Sequence[str], rows: PaperRows) -> None:
    paper_id, execute = paper.paper_id, store.connection.execute
    store.insert_rows("paper_rows", [paper])
    store.insert(
        "paper_authors",
        ("paper_id", "position", "name"),
        [(paper_id, position, name) for position, name in enumerate(authors)],
    )
    store.insert(
        "sections", ("paper_id", "section", "heading", "level", "kind", "text"), rows.sections
    )
    store.insert(
        "paper_tables",
        (
            "paper_id",
            "table_id",
            "number",
            "caption",
            "notes",
            "section",
            "page",
            "llm_model",
            "outcome",
            "reason",
        ),
        rows.tables,
    )
    store.insert("cell_rows", ("paper_id", "table_id", "row", "col", "text", "bold"), rows.cells)
    store.insert_rows("mention_rows", rows.mentions, on="IGNORE")
    store.insert_rows("relation_rows", rows.relations, on="IGNORE")
    put_results(store, paper_id, rows.results, rows.uses, rows.references)
    set_outcomes(store, paper_id)
    execute(
        "INSERT INTO paper_search (rowid, paper_id, title, authors, abstract)"
        " SELECT id, paper_id, title, authors, ? FROM paper_rows WHERE paper_id = ?",
        [rows.abstract, paper_id],
    )
    execute(
        "INSERT INTO section_search (rowid, text)"
        " SELECT id, text FROM sections WHERE paper_id = ? ORDER BY id",
        [paper_id],
    )
    store.record_changes("paper", [paper_id])


def set_outcomes(store: Store, paper_id: str) -> None:
    """For the tables that gave results. The others keep what their legends say."""
    store.connection.executemany(
        "UPDATE paper_tables SET outcome = ?, reason = ? WHERE paper_id = ? AND table_id = ?",
        store.connection.execute(
            "SELECT iif(min(doubtful), 'doubtful results', 'results'),"
            " iif(count(dataset), NULL, 'it names no dataset'), paper_id, table_id"
            " FROM result_rows WHERE paper_id = ? GROUP BY table_id",
            [paper_id],
        ).fetchall(),
    )


def put_results(
    store: Store,
    paper_id: str,
    rows: ResultRows,
    uses: Sequence[EntityUse],
    references: Sequence[ReferenceRow],
) -> None:
    """Add results with what they name and cite. Boards and entities follow at the next refresh."""
    store.insert_rows("result_rows", rows.results)
    store.insert("condition_rows", ("result_id", "name", "value"), rows.conditions, on="IGNORE")
    store.insert("link_rows", _LINK_COLUMNS, rows.links, on="IGNORE")
    store.insert_rows("entity_uses", uses, on="IGNORE")
    store.insert_rows("reference_rows", references, on="IGNORE")
    store.insert(
        "entity_rows",
        ("entity_id", "type", "name", "pwc_id"),
        [(use.entity_id, use.entity_id.partition(":")[0], use.name, use.pwc_id) for use in uses],
        on="IGNORE",
    )
    store.postpone("family", {result.family for result in rows.results if result.family})
    store.postpone("uses", [paper_id])


def delete_results(store: Store, paper_id: str) -> None:
    """Undo `put_results`, for a paper or for the imported scores."""
    owner = None if paper_id == IMPORTED else paper_id
    families = store.column("SELECT DISTINCT family FROM result_rows WHERE paper_id IS ?", owner)
    store.postpone("family", filter(None, families))
    postpone_entities_of(store, [paper_id])
    its_results = "SELECT result_id FROM result_rows WHERE paper_id IS ?"
    for table in ("condition_rows", "link_rows"):
        store.connection.execute(f"DELETE FROM {table} WHERE result_id IN ({its_results})", [owner])
    store.connection.execute("DELETE FROM result_rows WHERE paper_id IS ?", [owner])
    for table in ("entity_uses", "reference_rows", "correction_matches"):
        store.delete(table, "paper_id", paper_id)
    store.record_changes("paper", [paper_id])


def delete_paper(store: Store, paper_id: str) -> None:
    """Delete all that is derived from the paper's copies, but for its aliases."""
    rowids = store.column("SELECT id FROM paper_rows WHERE paper_id = ?", paper_id)
    if not rowids:
        return
    store.delete("paper_search", "rowid", rowids[0])
    store.connection.execute(
        "INSERT INTO section_search (section_search, rowid, text)"
        " SELECT 'delete', id, text FROM sections WHERE paper_id = ? ORDER BY id",
        [paper_id],
    )
    delete_results(store, paper_id)
    for table in _TABLES_BY_PAPER:
        store.delete(table, "paper_id", paper_id)


def put_aliases(store: Store, aliases: Iterable[str], paper_id: str) -> None:
    rows = [(alias, paper_id) for alias in aliases]
    store.insert("paper_aliases", ("alias", "paper_id"), rows, on="REPLACE")


def pass_aliases(store: Store, paper_id: str, heir: str | None) -> None:
    """A paper's ID is given up: its aliases go to the paper that it has become, if any."""
    if heir:
        put_aliases(store, aliases_of(store, paper_id), heir)
    store.delete("paper_aliases", "paper_id", paper_id)


def drop_alias(store: Store, alias: str) -> None:
    store.delete("paper_aliases", "alias", alias)


def aliases_of(store: Store, paper_id: str) -> list[str]:
    return store.column("SELECT alias FROM paper_aliases WHERE paper_id = ?", paper_id)


def stale_papers(store: Store, link_version: str) -> list[str]:
    # Two ranges, since SQLite reads the whole index for !=.
    return store.column(
        "SELECT paper_id FROM paper_rows WHERE link_version < ? OR link_version > ?",
        link_version,
        link_version,
    )


def find_references(store: Store, column: str, value: str | None) -> list[ReferenceRow]:
    rows = store.connection.execute(
        f"SELECT {', '.join(_REFERENCE_COLUMNS)} FROM reference_rows WHERE {column} = ?", [value]
    )
    return [ReferenceRow(**dict(zip(_REFERENCE_COLUMNS, row, strict=True))) for row in rows]


def point_reference(store: Store, reference: ReferenceRow, cited_paper_id: str | None) -> None:
    """Say which stored paper a reference means, and have its quotes resolved again."""
    if cited_paper_id != reference.cited_paper_id:
        store.connection.execute(
            "UPDATE reference_rows SET cited_paper_id = ? WHERE paper_id = ? AND key = ?",
            [cited_paper_id, reference.paper_id, reference.key],
        )
        store.record_changes("paper", [reference.paper_id])
    families = store.column(
        "SELECT family FROM result_rows WHERE paper_id IS ? AND cited_key = ?",
        None if reference.paper_id == IMPORTED else reference.paper_id,
        reference.key,
    )
    store.postpone("family", filter(None, families))
