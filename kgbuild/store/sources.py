"""The inputs: what was read, what failed, and what need not be read again."""

from msgspec.structs import astuple, replace

from kgbuild.store.records import Source, Status
from kgbuild.store.writer import Store

_FIELDS = Source.__struct_fields__
_COLUMNS = tuple("source_path" if field == "path" else field for field in _FIELDS)
_NOT_LINKED = "its results could not be brought up to date"


def known_sources(store: Store) -> dict[str, Source]:
    rows = store.connection.execute(f"SELECT {', '.join(_COLUMNS)} FROM source_rows")
    return {row[0]: Source(**dict(zip(_FIELDS, row, strict=True))) for row in rows}


def put_source(store: Store, source: Source) -> None:
    store.insert("source_rows", _COLUMNS, [astuple(source)], on="REPLACE")


def restamp(store: Store, path: str, stamp: str) -> None:
    """Note that a file was touched but not changed."""
    with store.transaction():
        store.connection.execute(
            "UPDATE source_rows SET stamp = ? WHERE source_path = ?", [stamp, path]
        )


def record_failure(store: Store, source: Source, error: str, status: Status = "failed") -> None:
    """Note why an input gave no paper. A paper that it gave before is kept."""
    with store.transaction():
        earlier = store.column("SELECT paper_id FROM copies WHERE source_path = ?", source.path)
        paper_id = earlier[0] if earlier else None
        put_source(store, replace(source, status=status, error=error, paper_id=paper_id))


def set_link_error(store: Store, path: str, error: str | None) -> None:
    """Note that the paper could not be linked again, or with None that it now has been."""
    store.connection.execute(
        "UPDATE source_rows SET status = ?, error = ?"
        " WHERE source_path = ? AND (status = 'ok' OR error LIKE ? || '%')",
        ["failed" if error else "ok", error and f"{_NOT_LINKED} ({error})", path, _NOT_LINKED],
    )


def skip_source(store: Store, path: str, reason: str) -> None:
    """Keep the input on record, but not the paper that was read from it."""
    store.connection.execute(
        "UPDATE source_rows SET status = 'skipped', error = ?, paper_id = NULL"
        " WHERE source_path = ?",
        [reason, path],
    )
    store.delete("copies", "source_path", path)


def delete_source(store: Store, path: str) -> None:
    store.delete("source_rows", "source_path", path)
    store.delete("copies", "source_path", path)
