"""The file that an export goes to: what it may not be, and how it is replaced."""

import os
import re
import secrets
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kgbuild.errors import KgbuildError

_DRAFTS = f".kgbuild-{'[0-9a-f]' * 8}.part"
_SIDE_FILE = re.compile(r"-(?:wal|shm|journal)$", re.IGNORECASE)


def check_target(output: Path, db: Path, connection: sqlite3.Connection) -> None:
    if not output.parent.is_dir():
        raise KgbuildError(f"Cannot write {output}: there is no folder {output.parent}.")
    if output.is_dir():
        raise KgbuildError(f"{output} is a folder. Give --output a file name.")
    if what := _precious(output.resolve(), db, connection):
        raise KgbuildError(f"{output} is {what}. Give --output another file.")


def _precious(target: Path, db: Path, connection: sqlite3.Connection) -> str | None:
    # SQLite takes a file with a side file's name for its own, even one that it did not make.
    owner = Path(_SIDE_FILE.sub("", str(target)))
    if _is_same(target, db) or _is_same(owner, db):
        return "the database itself"
    if _is_database(target) or _is_database(owner):
        return "another database" if owner == target else "part of another database"
    if target.is_file() and any(_is_same(target, file) for file in _papers(target, connection)):
        return "an ingested paper, or part of one"
    return None


def _is_same(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(16) == b"SQLite format 3\0"
    return False


def _papers(target: Path, connection: sqlite3.Connection) -> list[Path]:
    """The sources, and all the files of those that could take in the target."""
    from kgbuild.read.discover import find_sources, format_of

    rows = connection.execute("SELECT source_path FROM source_rows WHERE status != 'skipped'")
    paths = [Path(path) for (path,) in rows]
    above = set(target.parents)
    near = [
        path
        for path in paths
        if path in above
        or (path.parent in above and format_of(path) in ("latex", "tei") and path.exists())
    ]
    return paths + [file for source in find_sources(near) for file in source.files]


@contextmanager
def replacing(output: Path) -> Iterator[BinaryIO]:
    if output.exists() and not output.is_file():  # a pipe or a device is written to, not replaced
        with output.open("wb") as file:
            yield file
        return
    target = output.resolve()  # through a link, so that the link stays
    for leftover in target.parent.glob(_DRAFTS):  # of an export that was killed
        with suppress(OSError), _held(leftover, "r+b"):
            leftover.unlink()
    draft = target.with_name(f".kgbuild-{secrets.token_hex(4)}.part")
    try:
        with _held(draft, "xb"):
            with draft.open("wb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise KgbuildError(f"Cannot write {output}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def _held(draft: Path, mode: str) -> Iterator[None]:
    """Keep other exports off a draft. Raises `BlockingIOError` if one is writing it."""
    if sys.platform == "win32":  # where no file that is open can be deleted
        yield
        return
    import fcntl

    with draft.open(mode) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            if mode != "xb":  # a file system with no locks must still take an export
                raise
        yield
