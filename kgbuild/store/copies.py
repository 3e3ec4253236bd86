"""Each source's paper as it was read, so that later stages can be redone without the file."""

import sqlite3
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, TypeVar

from msgspec import msgpack

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.extraction import Extraction
from kgbuild.store.first_format import restore_links
from kgbuild.store.records import Copy, Linked, Packed, Profile, ReadPaper
from kgbuild.store.writer import Store

T = TypeVar("T")
Key = Literal["source_path", "paper_id", "sha256", "arxiv_id", "doi", "title_key"]


def load_document(connection: sqlite3.Connection, paper_id: str) -> Document:
    """The paper as read from its best source."""
    row = connection.execute(
        "SELECT c.document FROM paper_rows p JOIN copies c USING (source_path)"
        " WHERE p.paper_id = ?",
        [paper_id],
    ).fetchone()
    if row is None:
        raise KgbuildError(f"There is no paper {paper_id}.")
    return unpack(row[0], Document)


def load_copy(connection: sqlite3.Connection, source_path: str) -> ReadPaper:
    packed = load_packed(connection, source_path)
    extraction, linked = unpack(packed.extraction, Extraction), unpack(packed.linked, Linked)
    if extraction.legends is None:
        restore_links(linked, packed.linked)
    return ReadPaper(unpack(packed.document, Document), extraction, linked)


def load_packed(connection: sqlite3.Connection, source_path: str) -> Packed:
    row = connection.execute(
        "SELECT document, extraction, linked FROM copies WHERE source_path = ?", [source_path]
    ).fetchone()
    if row is None:
        raise KgbuildError(f"No paper was read from {source_path}.")
    return Packed(*row)


def chosen_copy(connection: sqlite3.Connection, paper_id: str) -> Copy | None:
    """The one that the paper's rows come from."""
    row = connection.execute(
        "SELECT source_path, c.profile FROM paper_rows p JOIN copies c USING (source_path)"
        " WHERE p.paper_id = ?",
        [paper_id],
    ).fetchone()
    return Copy(row[0], paper_id, _unpack_profile(row[1])) if row else None


def profiles_of(connection: sqlite3.Connection, paper_id: str) -> list[Profile]:
    rows = connection.execute("SELECT profile FROM copies WHERE paper_id = ?", [paper_id])
    return [_unpack_profile(profile) for (profile,) in rows]


def find_copies(store: Store, key: Key, value: str | None) -> list[Copy]:
    if value is None:
        return []
    rows = store.connection.execute(
        f"SELECT source_path, paper_id, profile FROM copies WHERE {key} = ? ORDER BY source_path",
        [value],
    )
    return [Copy(path, paper_id, _unpack_profile(profile)) for path, paper_id, profile in rows]


@lru_cache(maxsize=256)
def _unpack_profile(blob: bytes) -> Profile:
    return unpack(blob, Profile)


def put_copy(store: Store, copy: Copy, packed: Packed) -> None:
    profile = copy.profile
    row = {
        "source_path": copy.source_path,
        "paper_id": copy.paper_id,
        "sha256": profile.sha256,
        "arxiv_id": profile.arxiv_id,
        "doi": profile.doi,
        "title_key": profile.title_key,
        "profile": pack(profile),
        "linked": packed.linked,
        "extraction": packed.extraction,
        "document": packed.document,
    }
    store.insert("copies", list(row), [list(row.values())], on="REPLACE")


def put_linked(store: Store, source_path: str, linked: bytes) -> None:
    store.connection.execute(
        "UPDATE copies SET linked = ? WHERE source_path = ?", [linked, source_path]
    )


def assign_copies(store: Store, copies: Iterable[Copy], paper_id: str) -> None:
    rows = [(paper_id, copy.source_path) for copy in copies]
    for table in ("copies", "source_rows"):
        store.connection.executemany(
            f"UPDATE {table} SET paper_id = ?1 WHERE source_path = ?2 AND paper_id IS NOT ?1", rows
        )


def pack(value: object) -> bytes:
    return zlib.compress(msgpack.encode(value, order="deterministic"), level=1)


def unpack(blob: bytes, type: type[T]) -> T:
    return msgpack.decode(zlib.decompress(blob), type=type)
