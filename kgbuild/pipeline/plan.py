"""Decide how much of the work for each source is left to do."""

from pathlib import Path

from msgspec import Struct, structs

from kgbuild.read import VERSION
from kgbuild.read.arxiv import id_in_name
from kgbuild.read.source import ReadOptions, Source
from kgbuild.store.records import Source as Record


class Unchanged(Struct):
    """Its outcome stands, be that a paper or a failure."""

    record: Record
    new_stamp: str | None = None  # it was touched


class Stored(Struct):
    """Its text is in the database, under this path or, if it was moved or copied, under another."""

    record: Record
    twin: Record


class Unread(Struct):
    record: Record


class Planner:
    def __init__(self, known: dict[str, Record], options: ReadOptions, force: bool) -> None:
        self._known = {} if force else known
        self._options = options
        self._by_content = {
            _content_key(record): record for record in self._known.values() if record.status == "ok"
        }

    def untouched(self, source: Source) -> Record | None:
        """Its record, if that is up to date as far as can be told without opening a file."""
        record = self._known.get(source.key)
        if record and self._stands(record, source) and record.stamp == source.stamp():
            return record
        return None

    def plan(self, source: Source) -> Unchanged | Stored | Unread:
        # The stamp comes first, so that a file saved meanwhile is read again next time.
        record = Record(path=source.key, format=source.format, stamp=source.stamp())
        record.sha256 = source.digest()
        record.read_version = self._read_version(source)
        before = self._known.get(source.key)
        if before and before.sha256 == record.sha256 and self._stands(before, source):
            if before.status != "ok":
                return Unchanged(before, record.stamp)
            return Stored(structs.replace(before, stamp=record.stamp), before)
        twin = self._by_content.get(_content_key(record))
        if twin and self._stands(twin, source) and not source.beside_tex:
            return Stored(structs.replace(twin, path=record.path, stamp=record.stamp), twin)
        return Unread(record)

    def _read_version(self, source: Source) -> str:
        return f"{VERSION} {self._options.outside_reader(source.format) or ''}".strip()

    def _stands(self, record: Record, source: Source) -> bool:
        if record.status == "skipped" and source.named:
            return False
        # What an outside reader read is kept until the file changes, with or without its flag.
        wanted = self._read_version(source).split()
        return (record.read_version or "").split()[: len(wanted)] == wanted


def _content_key(record: Record) -> tuple[object, ...]:
    """Equal for sources that read alike: the same bytes, and the same arXiv ID in their names."""
    path = Path(record.path)
    return record.sha256, id_in_name(path.name), id_in_name(path.parent.name)
