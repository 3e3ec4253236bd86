"""Papers that still have the results which the first release derived, until an ingest redoes them.

Such a result has no links. A flag says that its own names are those of a PwC leaderboard.
"""

import sqlite3
import zlib

from msgspec import Struct, msgpack

from kgbuild.result import Link
from kgbuild.store.records import Linked


class _Result(Struct):
    linked: bool | None = None  # no later result has it


class _Linked(Struct):
    results: list[_Result]


def _flags(packed: bytes) -> list[bool | None]:
    return [each.linked for each in msgpack.decode(zlib.decompress(packed), type=_Linked).results]


def restore_links(linked: Linked, packed: bytes) -> None:
    """Give the results that were unpacked from `packed` the links that the migration gave them."""
    for result, flag in zip(linked.results, _flags(packed), strict=True):
        if flag and result.task and result.dataset and result.metric:
            names = result.task.name, result.dataset.name, result.metric.name
            result.links = (Link(*names, result.confidence),)


def awaits_upgrade(connection: sqlite3.Connection) -> bool:
    """One paper with results speaks for all that have its `link_version`."""
    samples = connection.execute(
        "SELECT (SELECT c.linked FROM paper_rows p JOIN copies c USING (source_path)"
        " WHERE p.link_version = v.link_version AND EXISTS"
        " (SELECT 1 FROM result_rows r WHERE r.paper_id = p.paper_id AND NOT r.corrected) LIMIT 1)"
        " FROM (SELECT DISTINCT link_version FROM paper_rows) v"
    ).fetchall()
    return any(flag is not None for (packed,) in samples if packed for flag in _flags(packed))
