"""What `import pwc` brought in: catalog entries, and scores from its leaderboards."""

from collections.abc import Iterable, Iterator

from msgspec import Struct, json

from kgbuild.store.writer import Store

_BATCH = 2000


class ImportedScore(Struct, omit_defaults=True):
    task: str
    dataset: str
    metric: str
    method: str
    printed: str
    value: float
    spread: float | None = None
    subset: str | None = None
    setting: str | None = None
    title: str | None = None
    year: int | None = None
    arxiv_id: str | None = None


def add_entries(store: Store, entries: Iterable[Struct]) -> int:
    """Add what the catalog is to learn. Returns how many were new."""
    rows = [(json.encode(entry).decode(),) for entry in entries]
    return _insert_new(store, "imported_entries", ("record",), rows)


def add_scores(store: Store, source_path: str, scores: dict[str, ImportedScore]) -> int:
    """Add scores by result ID. Returns how many were new."""
    rows = [(id_, source_path, json.encode(score).decode()) for id_, score in scores.items()]
    return _insert_new(store, "imported_scores", ("result_id", "source_path", "record"), rows)


def _insert_new(
    store: Store, table: str, columns: tuple[str, ...], rows: Iterable[tuple[str, ...]]
) -> int:
    before = store.connection.total_changes
    store.insert(table, columns, rows, on="IGNORE")
    return store.connection.total_changes - before


def entries_json(store: Store) -> str:
    """All the entries, as one JSON array."""
    return f"[{','.join(store.column('SELECT record FROM imported_entries ORDER BY record'))}]"


def score_batches(store: Store) -> Iterator[dict[str, ImportedScore]]:
    after = ""
    while rows := store.connection.execute(
        "SELECT result_id, record FROM imported_scores WHERE result_id > ? ORDER BY 1 LIMIT ?",
        [after, _BATCH],
    ).fetchall():
        yield {id_: json.decode(record, type=ImportedScore) for id_, record in rows}
        after = rows[-1][0]
