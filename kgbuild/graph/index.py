"""The on-disk SPARQL index: derived from SQLite, brought up to date before each query.

    kgbuild.db.sparql/lock              held to choose or make a build, but not during a query
    kgbuild.db.sparql/build-*/triples/  the pyoxigraph store
    kgbuild.db.sparql/build-*/nodes.db  each subject's part and digest, to find what changed
    kgbuild.db.sparql/build-*/readers   a lock that the running queries share
    kgbuild.db.sparql/build-*/state     the revision; only the finished, newest build has it

pyoxigraph allows no reader beside a writer, so a finished build's store is never written to. An
update makes a new build that shares the old one's files, and so no query ever holds up another.
"""

import hashlib
import json
import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import pyoxigraph
from filelock import FileLock, ReadWriteLock, Timeout
from pyoxigraph import RdfFormat, Store

from kgbuild.errors import KgbuildError
from kgbuild.graph import mapping, terms, turtle
from kgbuild.graph.mapping import Node, Part
from kgbuild.graph.resources import ONTOLOGY
from kgbuild.store import connect_readonly, reading, revision

T = TypeVar("T")

_ATTEMPTS = 3
_DIAGNOSTICS = "LOG*"  # the files of a store that hold no data
_QUIET_PAPERS = 500  # a build for more takes long enough to be announced
_BATCH = 20_000_000  # characters of Turtle that are loaded at once, which bounds the memory
_SMALL_BATCH = 1_000_000  # up to here a transaction is quicker than writing new files


class _Build(NamedTuple):
    folder: Path
    revision: tuple[int, str]


def with_index(db: Path, read: Callable[[Path], T]) -> T:
    """Call `read` with a pyoxigraph store that holds every write made before this call."""
    connect_readonly(db).close()  # make no folder beside what is no database
    failure: Exception | None = None
    for attempt in range(_ATTEMPTS):
        try:
            return _read(db, read, rebuild=attempt > 0)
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


def _read(db: Path, read: Callable[[Path], T], rebuild: bool) -> T:
    folder = index_folder(db)
    if rebuild:
        shutil.rmtree(folder / "lock", ignore_errors=True)  # only if a folder has taken its name
    with ExitStack() as held:
        with FileLock(folder / "lock"):
            with reading(db) as connection:
                last = None if rebuild else _finished_build(folder)
                build = _up_to_date(folder, connection, last)
            # Outside `reading`, which would blame the database for an error of this SQLite file.
            _remove_builds(folder, keep=build)
            held.enter_context(held.enter_context(_readers(build)).read_lock())
        return read(build / "triples")


def _readers(build: Path) -> closing[ReadWriteLock]:
    return closing(ReadWriteLock(build / "readers", is_singleton=False))


def _remove_builds(folder: Path, keep: Path | None) -> None:
    """A build that a query still reads is left for a later call."""
    for build in set(folder.glob("build-*")) - {keep}:
        with suppress(IsADirectoryError, NotADirectoryError, FileNotFoundError):
            (build / "state").unlink()
        if not _is_in_use(build):
            shutil.rmtree(build, ignore_errors=True)


def _is_in_use(build: Path) -> bool:
    try:
        with _readers(build) as readers, readers.write_lock(blocking=False):
            return False
    except Timeout:
        return True
    except (OSError, sqlite3.Error):  # a damaged lock is one that no query can take
        return False


@cache
def _version() -> str:
    """Changes whenever the same database could give other triples."""
    sources = [ONTOLOGY, *map(Path, (__file__, mapping.__file__, terms.__file__))]
    content = b"".join(path.read_bytes() for path in sources)
    return f"{pyoxigraph.__version__} {hashlib.sha256(content).hexdigest()}"


def _finished_build(folder: Path) -> _Build | None:
    for state in folder.glob("build-*/state"):
        with suppress(ValueError, TypeError):  # cut short by a crash, or damaged
            version, number, token, files = json.loads(state.read_bytes())
            # A store that has lost a file may still open, and answer without its triples.
            if version == _version() and files == _files(state.parent):
                return _Build(state.parent, (int(number), str(token)))
    return None


def _files(build: Path) -> dict[str, int]:
    files = build.glob("triples/*")
    return {file.name: file.stat().st_size for file in files if not file.match(_DIAGNOSTICS)}


def _up_to_date(folder: Path, connection: sqlite3.Connection, last: _Build | None) -> Path:
    current = revision(connection)
    if last and last.revision == current:
        return last.folder
    changed = _changed_parts(connection, last.revision) if last else None
    _remove_builds(folder, keep=last.folder if last and changed else None)
    target = Path(tempfile.mkdtemp(prefix="build-", dir=folder))
    try:
        if last and changed:
            _inherit(last.folder, target)
            _apply_changes(target, connection, changed)
        else:
            _build(target, connection)
        state = json.dumps([_version(), *current, _files(target)])
        (target / "state").write_text(state, encoding="utf-8")
    except BaseException as error:  # above all on a full disk, leave no half-made build
        shutil.rmtree(target, ignore_errors=True)
        if isinstance(error, sqlite3.Error):  # from nodes.db, which is no fault of the database
            raise OSError(str(error)) from error
        raise
    return target


def _inherit(last: Path, target: Path) -> None:
    """Start from the last build at almost no cost: its big .sst files are never changed."""

    def share(source: str, copy: str) -> None:
        with suppress(OSError):  # not every file system has hard links
            if source.endswith(".sst"):
                os.link(source, copy)
                return
        shutil.copyfile(source, copy)

    ignore = shutil.ignore_patterns(_DIAGNOSTICS)
    shutil.copytree(last / "triples", target / "triples", ignore=ignore, copy_function=share)
    (last / "state").unlink()
    (last / "nodes.db").rename(target / "nodes.db")  # only updates use it


def _changed_parts(connection: sqlite3.Connection, since: tuple[int, str]) -> list[Part] | None:
    """What changed since a revision, or None if the index must, or had better, be built anew."""
    ours = "SELECT 1 FROM revisions WHERE revision = ? AND token = ?"
    if not connection.execute(ours, since).fetchone():
        return None  # another database, or a restored copy, now has this path
    changes = "SELECT kind, id FROM changes WHERE revision > ?"
    changed: list[Part] = connection.execute(changes, since[:1]).fetchall()
    papers = sum(kind == "paper" for kind, _ in changed)
    if mapping.ITO in changed or papers > 100 + _count_papers(connection) / 2:
        return None
    return [*changed, mapping.OTHER_TASKS]


def _count_papers(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM paper_rows").fetchone()[0])


def _build(target: Path, connection: sqlite3.Connection) -> None:
    if (papers := _count_papers(connection)) > _QUIET_PAPERS:
        message = f"Building the SPARQL index for {papers:,} papers. Later queries will reuse it."
        logging.getLogger(__name__).warning(message)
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
