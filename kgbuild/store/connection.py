"""Opening a database, after checking that it is one that this version may use."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kgbuild.errors import KgbuildError

APPLICATION_ID = 0x4B474231  # "KGB1", in the file's header
SCHEMA_VERSION = 3  # the `user_version` that the last migration sets
OLDEST_SQLITE = (3, 32)  # the first with iif()

# A writer holds the lock for one paper or one batch at a time, so a longer wait means it is stuck.
LOCK_TIMEOUT_SECONDS = 600

_ADVICE = {
    sqlite3.SQLITE_NOTADB: "is not a kgbuild database. Choose another --db.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a copy, or ingest into a new --db.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space and run again.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Is the disk full or disconnected?",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close it and run again.",
    sqlite3.SQLITE_READONLY: "or its folder is read-only.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and is writable.",
}


def connect_readonly(path: Path | str) -> sqlite3.Connection:
    """A connection that cannot write, and that no writer blocks. An older schema is migrated."""
    path = Path(path)
    version = schema_version(path)
    if version == 0:
        raise no_database(path)
    if version < SCHEMA_VERSION:
        from kgbuild.store.writer import Store

        Store(path).close()
    return _connect(path, _read_options(path))


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A read-only connection that sees one revision throughout, whatever is written meanwhile."""
    with closing(connect_readonly(path)) as connection:
        try:
            connection.execute("BEGIN")
            yield connection
        except sqlite3.DatabaseError as error:
            raise explain(path, error) from error


def connect_writable(path: Path) -> sqlite3.Connection:
    """For `Store` alone. Transactions are explicit."""
    if path.exists() and not _is_writable(path):
        raise KgbuildError(f"{path} {_ADVICE[sqlite3.SQLITE_READONLY]}")
    connection = _connect(path, "mode=rwc")
    connection.isolation_level = None
    return connection


def revision(connection: sqlite3.Connection) -> tuple[int, str]:
    """The number of the last write, and a token that no other database's history shares."""
    number, token = connection.execute(
        "SELECT revision, token FROM revisions ORDER BY revision DESC LIMIT 1"
    ).fetchone()
    return number, token


def schema_version(path: Path) -> int:
    """0 for a missing or empty file. A foreign or newer database is refused, untouched."""
    if path.is_dir():
        raise KgbuildError(f"{path} is a folder, not a database. Give --db a file name.")
    if not os.path.lexists(path):
        return 0
    # SQLite would wait for ever on a pipe, and take a single byte for an empty database.
    if not path.is_file() or path.stat().st_size == 1:
        raise KgbuildError(f"{path} {_ADVICE[sqlite3.SQLITE_NOTADB]}")
    connection = _connect(path, _read_options(path))
    try:
        application, version, objects = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.Error as error:
        raise explain(path, error) from error
    finally:
        connection.close()
    if (application, objects) == (0, 0):
        return 0
    if application != APPLICATION_ID:
        raise KgbuildError(f"{path} is another program's SQLite database. Choose another --db.")
    if version > SCHEMA_VERSION:
        raise KgbuildError(f"{path} was written by a newer kgbuild. Upgrade kgbuild to open it.")
    return int(version)


def no_database(path: Path) -> KgbuildError:
    return KgbuildError(
        f"There is no database at {path}. Create one with `kgbuild ingest PATH`, or give --db."
    )


def explain(path: Path, error: sqlite3.Error) -> KgbuildError:
    """SQLite's complaint about the file, with what to do about it."""
    advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return KgbuildError(f"{path} {advice}" if advice else f"{path}: {error}")


def _is_writable(path: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (path, path.resolve().parent))


def _read_options(path: Path) -> str:
    """Even a reader creates WAL files, with the database's permissions.

    For a database that it cannot write, that fails, or leaves files that bar the next writer. So
    that is read as it stands, unless WAL files show that somebody has it open.
    """
    log, index = (Path(f"{path.resolve()}-{ending}") for ending in ("wal", "shm"))
    in_use = log.exists() and (index.exists() or log.stat().st_size > 0)
    return "mode=ro" if in_use or _is_writable(path) else "mode=ro&immutable=1"


def _connect(path: Path, options: str) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise KgbuildError(
            "kgbuild needs SQLite {}.{} or newer, ".format(*OLDEST_SQLITE)
            + f"and this Python has {sqlite3.sqlite_version}. Use a Python from uv or conda-forge."
        )
    uri = f"{path.resolve().as_uri()}?{options}"
    # It names a host, as a mapped drive does once resolved. WAL needs memory that all users share.
    if not uri.startswith("file:///"):
        raise KgbuildError(
            f"{path} is on a network path, where SQLite cannot keep a database safe."
            " Give --db a file on a local drive; the papers may stay where they are."
        )
    try:
        return sqlite3.connect(uri, uri=True, timeout=LOCK_TIMEOUT_SECONDS)
    except sqlite3.Error as error:
        raise explain(path, error) from error
