"""The exports. Each streams one revision of the store, in an order set by its content."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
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
from kgbuild.graph.target import check_target, replacing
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
        check_target(Path(output), Path(db), connection)
        with replacing(Path(output)) as file:
            _WRITERS[format](connection, file)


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
