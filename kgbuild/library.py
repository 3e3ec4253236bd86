"""The public face of a graph. Each method imports what it needs, so a query never pays for more."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from kgbuild.errors import KgbuildError
from kgbuild.llm.options import DEFAULT_REQUESTS, LlmOptions
from kgbuild.pipeline.options import DEFAULT_TIMEOUT, Device, Options
from kgbuild.read.source import ReadOptions
from kgbuild.store import reading

if TYPE_CHECKING:
    from kgbuild.browse.lookup import Details
    from kgbuild.graph.parameters import Value
    from kgbuild.pipeline.report import Progress, Report
    from kgbuild.resolve.imports import Imported
    from kgbuild.resolve.selection import Scope
    from kgbuild.status import Status

PathLike = str | os.PathLike[str]
Rows = list[dict[str, Any]]


class Graph:
    """The graph in one SQLite file. It holds nothing open, so there is nothing to close.

    Every method raises `KgbuildError` for a wrong call, query or database.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        """With no path: `$KGBUILD_DB`, else `kgbuild.db`."""
        self.path = _path(path or os.environ.get("KGBUILD_DB") or "kgbuild.db")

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
        llm: str | None = None,
        llm_model: str | None = None,
        llm_all: bool = False,
        llm_jobs: int = DEFAULT_REQUESTS,
        drop_llm: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> Report:
        """Read files, folders, archives and `arxiv:ID`s, or lists of them, into the graph.

        A source that cannot be read raises nothing: it is in the report's `failed`.
        """
        from kgbuild.pipeline.ingest import ingest

        folder = Path(os.path.realpath(_path(model))) if model else None
        if llm is None and (llm_model or llm_all):
            raise KgbuildError("--llm-model and --llm-all need --llm, the server's URL")
        asked = None if llm is None else LlmOptions(llm, llm_model or "", llm_all, llm_jobs)
        readers = ReadOptions(grobid, latexml)
        options = Options(jobs, device, folder, readers, cluster, force, timeout, asked, drop_llm)
        return ingest(self.path, _names(paths), options, progress or (lambda _: None))

    def status(self) -> Status:
        """Counts, the sources that failed or were skipped, and corrections that match nothing."""
        from kgbuild.status import status

        with reading(self.path) as connection:
            return status(connection)

    def boards(self, words: str = "") -> Rows:
        """The boards that match the words, the best match first. With no words, all boards."""
        from kgbuild.browse import find_boards

        with reading(self.path) as connection:
            return [board._asdict() for board in find_boards(connection, words)]

    def leaderboard(self, words: str, *, limit: int | None = None, **filters: Any) -> Rows:
        """The ranked rows of the board that loose words or a `board_id` name.

        The filters are the fields of `kgbuild.browse.Filters`, such as `since=2020`.
        """
        from kgbuild.browse import Filters, leaderboard

        with reading(self.path) as connection:
            return leaderboard(connection, words, Filters(**filters), limit).dicts()

    def compare(
        self, datasets: str | Sequence[str] = (), methods: str | Sequence[str] = (), **filters: Any
    ) -> Rows:
        """The scores of methods on benchmarks. The filters are those of `leaderboard`."""
        from kgbuild.browse import Filters, compare

        with reading(self.path) as connection:
            datasets, methods = _flatten([datasets]), _flatten([methods])
            return compare(connection, datasets, methods, Filters(**filters)).dicts()

    def show(self, name: str) -> Details:
        """A result, a paper or an entity, with its evidence."""
        from kgbuild.browse import show

        with reading(self.path) as connection:
            return show(connection, name)

    def search(self, words: str) -> Rows:
        """The boards, entities and papers that hold all the words."""
        from kgbuild.browse import search

        with reading(self.path) as connection:
            return [hit._asdict() for hit in search(connection, words)]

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

        export(
            self.path, format, _path(output) if isinstance(output, str | os.PathLike) else output
        )

    def correct(
        self, result_id: str, *, scope: Scope = "cell", note: str | None = None, **changes: Any
    ) -> int:
        """Change fields of a result, such as `metric="F1"`. Returns the correction's ID.

        `scope` takes in the other results of its "row", "column" or "table".
        """
        return self._correct("change", result_id, scope=scope, note=note, **changes)

    def reject(self, result_id: str, *, scope: Scope = "cell", note: str | None = None) -> int:
        """Take a result out of the graph."""
        return self._correct("reject", result_id, scope=scope, note=note)

    def confirm(self, result_id: str, *, scope: Scope = "cell", note: str | None = None) -> int:
        """Mark a result as checked and right."""
        return self._correct("confirm", result_id, scope=scope, note=note)

    def add_result(self, paper: str, *, note: str | None = None, **fields: Any) -> int:
        """Add a result that was missed. It needs a method, a dataset, a metric and a value.

        With `scope="table"`, a `table_id` and a dataset, it adds all of that table's numbers.
        """
        return self._correct("add", paper, note=note, **fields)

    def join_boards(self, board_id: str, into: str, *, note: str | None = None) -> int:
        """Put the results of one board on another, whose names they take."""
        return self._correct("join", board_id, into, note=note)

    def set_direction(self, metric: str, higher_is_better: bool, *, note: str | None = None) -> int:
        """Say which way a metric points. A `board_id` in its place sets only that board's."""
        return self._correct("direct", metric, higher_is_better=higher_is_better, note=note)

    def same_entity(self, entity: str, as_entity: str, *, note: str | None = None) -> int:
        """Declare that `entity` is `as_entity`, whose name the graph then uses for both."""
        return self._correct("same", entity, as_entity, note=note)

    def remove(self, paper: str, *, note: str | None = None) -> int:
        """Delete a paper and all that came from it. Later ingests skip it."""
        return self._correct("remove", paper, note=note)

    def undo(self, correction_id: int) -> str:
        """Take a correction back, and return its action. A removed paper needs a new ingest."""
        from kgbuild.resolve.corrections import undo
        from kgbuild.store import Store

        with Store(self.path) as store:
            return undo(store, correction_id)

    def corrections(self) -> Rows:
        """All corrections, oldest first. `applies` is 0 for one that no longer matches a result."""
        return self.sql("SELECT * FROM corrections ORDER BY correction_id")

    def import_pwc(self, *paths: PathLike | Iterable[PathLike]) -> Imported:
        """Read Papers with Code's dump files. A bad one is in the report's `failed`."""
        from kgbuild.pipeline.crew import refresh_with_workers
        from kgbuild.resolve.imports import dump_files, import_pwc
        from kgbuild.resolve.update import last_linker
        from kgbuild.store import Store

        files = dump_files(map(Path, _names(paths)))
        with Store(self.path, create=True) as store:
            report = import_pwc(store, files)
            report.relinked = refresh_with_workers(store, last_linker(store))
        return report

    def _correct(self, action: str, *names: str, **fields: Any) -> int:
        from kgbuild.resolve import corrections
        from kgbuild.store import Store

        with Store(self.path) as store:
            return int(getattr(corrections, action)(store, *names, **fields))


def _path(path: PathLike) -> Path:
    (name,) = _names([path])
    return Path(name)


def _names(paths: Iterable[PathLike | Iterable[PathLike]]) -> list[str]:
    names = _flatten(paths)
    if "" in names:  # an unset shell variable, which would stand for the whole working folder
        raise KgbuildError("a path is empty")
    # Path.expanduser raises for a name such as Word's "~$draft".
    return [os.path.expanduser(name) for name in names]  # noqa: PTH111


def _flatten(paths: Iterable[PathLike | Iterable[PathLike]]) -> list[str]:
    groups = ([item] if isinstance(item, str | os.PathLike) else item for item in paths)
    return [os.fspath(path) for group in groups for path in group]
