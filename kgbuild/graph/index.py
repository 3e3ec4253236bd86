"""The on-disk SPARQL index: derived from SQLite, brought up to date before each query.

    kgbuild.db.sparql/lock              queries share it; an update holds it alone
    kgbuild.db.sparql/build-*/triples/  the pyoxigraph store
    kgbuild.db.sparql/build-*/nodes.db  each subject's part and digest, to find what changed
    kgbuild.db.sparql/build-*/state     the revision; absent while an update is under way

Each build has a folder of its own, so a process that outlives the deletion of the index fails and
starts again, and never writes into the build that replaced it.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import pyoxigraph
from filelock import ReadWriteLock
from pyoxigraph import RdfFormat, Store

from kgbuild.errors import KgbuildError
from kgbuild.graph import mapping, terms, turtle
from kgbuild.graph.mapping import Node, Part
from kgbuild.graph.resources import ONTOLOGY
from kgbuild.store import revision

T = TypeVar("T")

_ATTEMPTS = 3
_BATCH = 20_000_000  # characters of Turtle that are loaded at once, which bounds the memory
_SMALL_BATCH = 1_000_000  # up to here a transaction is quicker than writing new files


class _Build(NamedTuple):
    folder: Path
    revision: tuple[int, str]


def with_index(db: Path, read: Callable[[Path], T]) -> T:
    """Call `read` with a pyoxigraph store that holds every write made before this call."""
    with turtle.snapshot(db) as connection:
        wanted = revision(connection)
    failure: Exception | None = None
    for attempt in range(_ATTEMPTS):
        try:
            return _read(db, wanted, read, rebuild=attempt > 0)
        # The index was deleted or damaged, perhaps just now. pyoxigraph's damage is RuntimeError.
        except (OSError, RuntimeError, sqlite3.Error) as error:
            failure = error
    raise KgbuildError(f"The SPARQL index {index_folder(db)} cannot be built: {failure}")


def index_folder(db: Path) -> Path:
    """Beside the database; in the user's cache where that place is read-only or someone else's."""
    db = db.resolve()
    folder = db.with_name(db.name + ".sparql")
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)  # the database may be private
        if os.access(folder, os.W_OK):
            return folder
    from platformdirs import user_cache_path

    key = hashlib.sha256(os.fsencode(db)).hexdigest()[:16]
    folder = user_cache_path("kgbuild", appauthor=False) / f"{key}.sparql"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _read(db: Path, wanted: tuple[int, str], read: Callable[[Path], T], rebuild: bool) -> T:
    folder = index_folder(db)
    with closing(ReadWriteLock(folder / "lock", is_singleton=False)) as lock:
        with lock.read_lock():
            build = _finished_build(folder)
            if build and build.revision == wanted and not rebuild:
                return read(build.folder / "triples")
        with lock.write_lock(), turtle.snapshot(db) as connection:
            _update(folder, connection, None if rebuild else _finished_build(folder))
        # Another process may update it again in between, which only makes it fresher.
        with lock.read_lock():
            if build := _finished_build(folder):
                return read(build.folder / "triples")
    raise OSError("it was deleted as soon as it was built")


@cache
def _version() -> str:
    """Changes whenever the same database could give other triples."""
    sources = [ONTOLOGY, *map(Path, (__file__, mapping.__file__, terms.__file__))]
    content = b"".join(path.read_bytes() for path in sources)
    return f"{pyoxigraph.__version__} {hashlib.sha256(content).hexdigest()}"


def _finished_build(folder: Path) -> _Build | None:
    for state in folder.glob("build-*/state"):
        with suppress(ValueError):  # cut short by a crash
            version, number, token = json.loads(state.read_bytes())
            if version == _version():
                return _Build(state.parent, (number, token))
    return None


def _update(folder: Path, connection: sqlite3.Connection, build: _Build | None) -> None:
    current = revision(connection)
    if build and build.revision == current:
        return
    changed = _changed_parts(connection, build.revision) if build else None
    if build and changed is not None:
        target = build.folder
        (target / "state").unlink()
        _apply_changes(target, connection, changed)
    else:
        for old in folder.glob("build-*"):
            (old / "state").unlink(missing_ok=True)
            shutil.rmtree(old, ignore_errors=True)
        target = Path(tempfile.mkdtemp(prefix="build-", dir=folder))
        _build(target, connection)
    (target / "state").write_text(json.dumps([_version(), *current]), encoding="utf-8")


def _changed_parts(connection: sqlite3.Connection, since: tuple[int, str]) -> list[Part] | None:
    """What changed since a revision, or None if the index must, or had better, be built anew."""
    ours = "SELECT 1 FROM revisions WHERE revision = ? AND token = ?"
    if not connection.execute(ours, since).fetchone():
        return None  # another database, or a restored copy, now has this path
    changes = "SELECT kind, id FROM changes WHERE revision > ?"
    changed: list[Part] = connection.execute(changes, since[:1]).fetchall()
    (papers,) = connection.execute("SELECT count(*) FROM paper_rows").fetchone()
    if mapping.ITO in changed or sum(kind == "paper" for kind, _ in changed) > 100 + papers / 2:
        return None
    return [*changed, mapping.OTHER_TASKS]


def _build(target: Path, connection: sqlite3.Connection) -> None:
    store = Store(target / "triples")
    with closing(sqlite3.connect(target / "nodes.db")) as ledger, ledger:
        ledger.execute("CREATE TABLE nodes (subject TEXT, kind TEXT, id TEXT, digest BLOB)")
        _load(store, chain([Node("", turtle.ontology())], _recorded(ledger, connection)))
        ledger.execute("CREATE UNIQUE INDEX nodes_subject ON nodes (subject)")
        ledger.execute("CREATE INDEX nodes_part ON nodes (kind, id)")
    store.optimize()


def _recorded(ledger: sqlite3.Connection, connection: sqlite3.Connection) -> Iterator[Node]:
    for part in mapping.all_parts(connection):
        for node in mapping.nodes(connection, [part]):
            _record(ledger, part, node)
            yield node


def _apply_changes(target: Path, connection: sqlite3.Connection, parts: list[Part]) -> None:
    # Opened for writing, a store that has lost its files would quietly start empty.
    Store.read_only(str(target / "triples"))
    store = Store(target / "triples")
    with closing(sqlite3.connect(target / "nodes.db")) as ledger, ledger:
        _load(store, (node for part in parts for node in _diff(store, ledger, connection, part)))


def _diff(
    store: Store, ledger: sqlite3.Connection, connection: sqlite3.Connection, part: Part
) -> Iterator[Node]:
    """Remove the part's nodes that are gone or different, and yield those to load."""
    recorded = "SELECT subject, digest FROM nodes WHERE kind = ? AND id = ?"
    digests = dict(ledger.execute(recorded, part))
    for node in mapping.nodes(connection, [part]):
        if digests.pop(node.subject, None) != _digest(node):
            _forget(store, ledger, node.subject)  # even if new here: it may come from another part
            _record(ledger, part, node)
            yield node
    for subject in digests:
        _forget(store, ledger, subject)


def _record(ledger: sqlite3.Connection, part: Part, node: Node) -> None:
    ledger.execute("INSERT INTO nodes VALUES (?, ?, ?, ?)", (node.subject, *part, _digest(node)))


def _forget(store: Store, ledger: sqlite3.Connection, subject: str) -> None:
    if ledger.execute("DELETE FROM nodes WHERE subject = ?", [subject]).rowcount:
        store.update(f"DELETE WHERE {{ {subject} ?predicate ?object }}", prefixes=terms.PREFIXES)


def _digest(node: Node) -> bytes:
    return hashlib.blake2b(node.turtle.encode(), digest_size=12).digest()


def _load(store: Store, nodes: Iterable[Node]) -> None:
    for batch in turtle.batches(nodes, _BATCH):
        load = store.load if len(batch) < _SMALL_BATCH else store.bulk_load
        load(turtle.HEADER + batch, RdfFormat.TURTLE)
    store.flush()
