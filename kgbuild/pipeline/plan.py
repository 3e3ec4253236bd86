"""Decide how much of the work for each source is left to do."""

from pathlib import Path

from msgspec import Struct, structs

from kgbuild.errors import ReadError
from kgbuild.pipeline.options import Options
from kgbuild.read import VERSION
from kgbuild.read.arxiv import id_in_name
from kgbuild.read.source import Source
from kgbuild.store.copies import find_copies
from kgbuild.store.records import Source as Record
from kgbuild.store.sources import known_sources
from kgbuild.store.writer import Store


class Touched(Struct):
    """Its content is as before, so its outcome stands, be that a paper or a failure."""

    record: Record
    stamp: str


class Stored(Struct):
    """Its text is in the database: under this path or, if it was moved or copied, under another."""

    record: Record
    stored_at: str


class Unread(Struct):
    record: Record


class Planner:
    def __init__(self, store: Store, options: Options, model_version: str) -> None:
        self.known = known_sources(store)
        self._store = store
        self._options = options
        self._model_version = model_version

    def needs_model(self, record: Record) -> bool:
        return record.status == "ok" and record.model_version != self._model_version

    def settled(self, source: Source) -> Record | None:
        """Its record, if that is up to date as far as can be told without opening a file."""
        record = self.known.get(source.key)
        if record is None or not self._was_read_alike(record, source) or self.needs_model(record):
            return None
        try:
            return record if record.stamp == source.stamp() else None
        except OSError:
            return None

    def plan(self, source: Source) -> Touched | Stored | Unread:
        if source.problem:
            raise source.problem
        try:
            # The stamp comes first, so that a file saved meanwhile is read again next time.
            stamp, sha256 = source.stamp(), source.digest()
        except OSError as error:
            raise ReadError(error.strerror or str(error)) from error

        def is_twin(other: Record) -> bool:
            return (
                other.sha256 == sha256
                and self._was_read_alike(other, source)
                and _ids_in(other.path) == _ids_in(source.key)
            )

        before = self.known.get(source.key)
        if before and is_twin(before) and not self.needs_model(before):
            return Touched(before, stamp)
        # The store is asked, because this very run may have replaced or dropped a copy.
        for copy in find_copies(self._store, "sha256", sha256):
            twin = self.known.get(copy.source_path)
            if twin and twin.status == "ok" and is_twin(twin):
                return Stored(structs.replace(twin, path=source.key, stamp=stamp), twin.path)
        record = Record(path=source.key, format=source.format, stamp=stamp, sha256=sha256)
        return Unread(structs.replace(record, read_version=self._read_version(source)))

    def _read_version(self, source: Source) -> str:
        return f"{VERSION} {self._options.read.outside_reader(source.format) or ''}".strip()

    def _was_read_alike(self, record: Record, source: Source) -> bool:
        if self._options.force or (record.status == "skipped" and source.named):
            return False
        wanted, used = self._read_version(source).split(), (record.read_version or "").split()
        # What an outside reader has read is kept until the file changes, even without its flag.
        return wanted == (used[: len(wanted)] if record.status == "ok" else used)


def _ids_in(key: str) -> tuple[object, ...]:
    """The same bytes read differently under a name that is an arXiv ID."""
    path = Path(key)
    return id_in_name(path.name), id_in_name(path.parent.name)
