"""The public face of a graph. Each method imports what it needs, so a query never pays for more."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from kgbuild.pipeline.options import DEFAULT_TIMEOUT, Device, Options
from kgbuild.read.source import ReadOptions

if TYPE_CHECKING:
    from kgbuild.graph.parameters import Value
    from kgbuild.pipeline.report import Progress, Report
    from kgbuild.status import Status

PathLike = str | os.PathLike[str]
Rows = list[dict[str, Any]]


class Graph:
    """The graph in one SQLite file. It holds nothing open, so there is nothing to close.

    Every method raises `KgbuildError` for a wrong call, query or database.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        """With no path: `$KGBUILD_DB`, else `kgbuild.db`."""
        self.path = Path(path or os.environ.get("KGBUILD_DB") or "kgbuild.db").expanduser()

    def __repr__(self) -> str:
        return f"Graph({str(self.path)!r})"

    def ingest(
        self,
        *paths: PathLike | Iterable[PathLike],
        jobs: int | None = None,
        device: Device = "auto",
        model: PathLike | None = None,
        grobid: str | None = None,
        latexml: bool = False,
        cluster: str | None = None,
        force: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
        progress: Callable[[Progress], None] | None = None,
    ) -> Report:
        """Read files, folders, archives and `arxiv:ID`s, or lists of them, into the graph.

        A source that cannot be read raises nothing: it is in the report's `failed`.
        """
        from kgbuild.pipeline.ingest import ingest

        folder = Path(model).expanduser().resolve() if model else None
        options = Options(
            jobs, device, folder, ReadOptions(grobid, latexml), cluster, force, timeout
        )
        return ingest(self.path, _flatten(paths), options, progress or (lambda _: None))

    def status(self) -> Status:
        """Counts, the sources that failed or were skipped, and corrections that match nothing."""
        from kgbuild.status import status
        from kgbuild.store import connect_readonly

        with closing(connect_readonly(self.path)) as connection:
            return status(connection)

    def sql(
        self,
        query: str,
        parameters: Mapping[str, Value] | None = None,
        timeout: float | None = None,
    ) -> Rows:
        """Run a SELECT, given as text, a file or a named query. `parameters` fill `:name`."""
        from kgbuild.graph.named import query_text
        from kgbuild.graph.sql import run_sql

        return run_sql(self.path, query_text("sql", query), parameters, timeout).dicts()

    def sparql(
        self,
        query: str,
        parameters: Mapping[str, Value] | None = None,
        timeout: float | None = None,
    ) -> Rows:
        """Run SPARQL, given as text, a file or a named query. `parameters` fill `$name`."""
        from kgbuild.graph.named import query_text
        from kgbuild.graph.sparql import run_sparql

        return run_sparql(self.path, query_text("sparql", query), parameters, timeout).dicts()

    def export(self, format: str, output: PathLike | BinaryIO) -> None:
        """Write the graph as ttl, nt, jsonld, graphml, csv or bio, to a path or a binary file."""
        from kgbuild.graph.export import export

        export(self.path, format, Path(output) if isinstance(output, str | os.PathLike) else output)


def _flatten(paths: Iterable[PathLike | Iterable[PathLike]]) -> list[str]:
    groups = ([item] if isinstance(item, str | os.PathLike) else item for item in paths)
    return [os.fspath(path) for group in groups for path in group]
