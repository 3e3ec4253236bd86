"""The exports. Each streams one revision of the store, in an order set by its content."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import RdfFormat, serialize

from kgbuild.errors import KgbuildError
from kgbuild.formats import Format, format_rows
from kgbuild.graph import turtle
from kgbuild.graph.bio import bio
from kgbuild.graph.errors import suggestion
from kgbuild.graph.graphml import graphml
from kgbuild.store import reading

Writer = Callable[[sqlite3.Connection, BinaryIO], None]

_RESULTS = """
    SELECT r.*, p.title AS paper_title, p.year AS paper_year
    FROM results r LEFT JOIN papers p USING (paper_id)
    ORDER BY r.paper_id, length(r.table_id), r.table_id, r."row", r.col, r.part, r.result_id
"""


def export(db: Path, format: str, output: Path | str | BinaryIO) -> None:
    """Write the graph to a file, which is replaced only once all is written, or to a stream."""
    if format not in _WRITERS:
        hint = suggestion(format, FORMATS) or f" The formats are {', '.join(FORMATS)}."
        raise KgbuildError(f"There is no export format {format}.{hint}")
    with reading(Path(db)) as connection:
        if not isinstance(output, Path | str):
            _WRITERS[format](connection, output)
            return
        _check_target(Path(db), Path(output))
        with _replacing(Path(output)) as file:
            _WRITERS[format](connection, file)


def _check_target(db: Path, output: Path) -> None:
    if not output.parent.is_dir():
        raise KgbuildError(f"Cannot write {output}: there is no folder {output.parent}.")
    if output.is_dir():
        raise KgbuildError(f"{output} is a folder. Give --output a file name.")
    files = (Path(f"{db.resolve()}{suffix}") for suffix in ("", "-wal", "-shm"))
    if output.exists() and any(file.exists() and output.samefile(file) for file in files):
        raise KgbuildError(f"{output} is the database itself. Give --output another file.")


@contextmanager
def _replacing(output: Path) -> Iterator[BinaryIO]:
    if output.exists() and not output.is_file():  # a pipe or a device is written to, not replaced
        with output.open("wb") as file:
            yield file
        return
    target = output.resolve()  # through a link, so that the link stays
    draft = target.with_name(f".kgbuild-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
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


def _text(pieces: Callable[[sqlite3.Connection], Iterable[str]]) -> Writer:
    return lambda connection, file: file.writelines(map(str.encode, pieces(connection)))


def _turtle(connection: sqlite3.Connection) -> Iterable[str]:
    return chain([turtle.HEADER, turtle.ontology()], turtle.data(connection))


def _converted(format: RdfFormat, connection: sqlite3.Connection, file: BinaryIO) -> None:
    serialize(turtle.triples(_turtle(connection)), file, format)


def _csv(connection: sqlite3.Connection) -> Iterator[str]:
    cursor = connection.execute(_RESULTS)
    yield "\ufeff"  # without it, Excel reads ± and accents in a legacy encoding
    yield from format_rows([column[0] for column in cursor.description], cursor, Format.csv)


_WRITERS: dict[str, Writer] = {
    "ttl": _text(_turtle),
    "nt": partial(_converted, RdfFormat.N_TRIPLES),
    "jsonld": partial(_converted, RdfFormat.JSON_LD),
    "graphml": _text(graphml),
    "csv": _text(_csv),
    "bio": _text(bio),
}
FORMATS = tuple(_WRITERS)
