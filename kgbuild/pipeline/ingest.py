"""One ingest: find the sources, send off those with work left, and store each as it comes back."""

import hashlib
import os
import platform
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from kgbuild.errors import KgbuildError, ReadError
from kgbuild.extract.folder import model_version
from kgbuild.formats import one_line
from kgbuild.pipeline.asking import Asking, connect
from kgbuild.pipeline.crew import refresh_with_workers
from kgbuild.pipeline.machine import Job, Machine, Outcome, ToRead
from kgbuild.pipeline.options import Options
from kgbuild.pipeline.plan import Planner, Stored, Touched
from kgbuild.pipeline.pool import affordable_workers
from kgbuild.pipeline.report import Problem, Progress, Report
from kgbuild.pipeline.stages import Settings, Text
from kgbuild.pipeline.worker import Mishap
from kgbuild.read import arxiv
from kgbuild.read.discover import find_sources
from kgbuild.read.dispatch import check_readers
from kgbuild.read.source import NotAPaper, Source
from kgbuild.resolve import Linker, forget_missing, save_paper
from kgbuild.resolve.crew import Crew
from kgbuild.resolve.prepare import Prepared
from kgbuild.resolve.update import settle
from kgbuild.store.answers import set_answers_aside
from kgbuild.store.copies import load_copy, load_packed
from kgbuild.store.records import ReadPaper, Status
from kgbuild.store.records import Source as Record
from kgbuild.store.sources import record_failure, restamp
from kgbuild.store.writer import Store

if TYPE_CHECKING:
    from kgbuild.pipeline.cluster import Cluster

# Loading the model costs a worker about as much as this many papers.
_PAPERS_WORTH_A_WORKER = 10
_MOST_NOTICES = 3  # for one paper
# A long ingest also ranks along the way, so that its boards can be browsed before it ends.
_LEAST_SECONDS_BETWEEN_RANKINGS = 60
_MOST_SHARE_FOR_RANKING = 0.03


def ingest(
    db: Path, inputs: Sequence[str], options: Options, progress: Callable[[Progress], None]
) -> Report:
    """Read the inputs into the database, and redo whatever in it is out of date."""
    requests = {text: arxiv.id_in_request(text) for text in inputs}
    paths = [Path(text) for text in inputs if not requests[text]]
    wanted = sorted(set(filter(None, requests.values())), key=str)
    sources = find_sources(paths)
    if inputs and not sources and not wanted:
        raise KgbuildError(
            f"no PDF, LaTeX, archive, TEI or HTML file in {', '.join(map(str, paths))}"
        )
    version = model_version(options.model)
    if not options.cluster:  # there, the workers need them and this machine does not
        check_readers(options.read)
    client = connect(options.llm, options.timeout) if options.llm else None
    unusable = None
    with Store(db, create=bool(inputs)) as store:
        run = _Run(store, options, version, progress)
        run.read(sources, wanted)
        run.forget_deleted([path.resolve() for path in paths if path.is_dir()])
        if options.drop_llm:
            set_answers_aside(store)
        if options.llm and client:
            unusable = Asking(store, options.llm, client, run.report, progress).run(options.force)
        refresh_with_workers(
            store, run.linker, options.jobs, lambda *count: progress(Progress("ranking", *count))
        )
    if unusable:
        raise KgbuildError(f"the papers are stored, but --llm cannot be used: {unusable}")
    return run.report


class _Run:
    def __init__(
        self, store: Store, options: Options, version: str, progress: Callable[[Progress], None]
    ) -> None:
        self.report = Report()
        self.linker = Linker.for_store(store, options.model)
        self._store = store
        self._options = options
        self._model_version = version
        self._progress = progress
        self._planner = Planner(store, options, version)
        self._sources: dict[str, Source] = {}
        self._in_hand: dict[Future[Outcome], tuple[Record, Job]] = {}
        self._fetched: set[Path] = set()  # from arXiv, in this run or an earlier one
        self._want_pdf: list[tuple[Record, ReadError]] = []  # those that could not be read
        self._instead: dict[str, str] = {}  # a notice for each PDF that took the place of one
        self._refusal: arxiv.Refused | None = None
        self._resources = ExitStack()
        self._done = self._total = 0
        self._next_ranking = time.monotonic() + _LEAST_SECONDS_BETWEEN_RANKINGS

    def read(self, sources: list[Source], wanted: list[arxiv.ArxivId]) -> None:
        downloads = self._store.path.resolve().with_suffix(".downloads")
        at_hand = {} if self._options.force else arxiv.downloaded(wanted, downloads)
        to_fetch = [each for each in wanted if each not in at_hand]
        self._fetched.update(at_hand.values())
        self._sources = {each.key: each for each in [*sources, *find_sources(at_hand.values())]}

        changed = []
        for source in self._sources.values():
            if record := self._planner.settled(source):
                self._count(record)
            else:
                changed.append(source)
        elsewhere = [
            record
            for record in self._planner.known.values()
            if record.path not in self._sources and self._planner.needs_model(record)
        ]
        self._total = len(changed) + len(to_fetch) + len(elsewhere)
        with self._resources:
            # These go first: saving a moved file drops the record of where it was.
            for record in elsewhere:
                self._reuse(record, record.path)
            self._collect(leave=0)
            for source in changed:
                self._start(source)
            for each in to_fetch:
                self._fetch(Record(path=f"arxiv:{each}"), partial(arxiv.download, each, downloads))
            self._collect(leave=0)
            for record, cause in self._want_pdf:
                self._fetch(record, partial(arxiv.replace_with_pdf, Path(record.path)), cause)
            self._collect(leave=0)
        for problems in (self.report.failed, self.report.skipped, self.report.notices):
            problems.sort()

    def forget_deleted(self, folders: list[Path]) -> None:
        """Drop the records, under these folders, of files that are gone."""
        above = set(folders)
        gone = [
            key
            for key in self._planner.known.keys() - self._sources.keys()
            if not above.isdisjoint(Path(key).parents) and not os.path.lexists(key)
        ]
        forget_missing(self._store, gone)

    def _count(self, record: Record) -> None:
        """Count a source that gave nothing new."""
        problem = Problem(record.path, record.error or "")
        if record.status == "ok":
            self.report.unchanged += 1
        elif record.status == "skipped":
            self.report.skipped.append(problem)
        else:
            self.report.failed.append(problem)
            self._progress(Progress("reading", self._done, self._total, failure=problem))

    def _fetch(
        self, record: Record, download: Callable[[], Path], unreadable: ReadError | None = None
    ) -> None:
        """Download and read a paper. `record` is what fails if nothing arrives."""
        if self._refusal:  # the user has been told once
            cause = f"not fetched: {self._refusal}"
            record_failure(self._store, record, cause)
            self.report.failed.append(Problem(record.path, cause))
            self._advance()
            return
        try:
            path = download()
        except arxiv.Refused as error:
            self._refusal = error
            self._fail(record, ReadError(f"{error}. Nothing more is fetched in this run"))
            return
        except ReadError as error:
            both = ReadError(f"{unreadable}; nor can its PDF be had: {error}")
            self._fail(record, both if unreadable else error)
            return
        forget_missing(self._store, [record.path])  # an earlier attempt that failed
        (source,) = find_sources([path])
        if unreadable:
            self._fetched.discard(source.path)
            self._instead[source.key] = arxiv.pdf_notice(unreadable)
        else:
            self._fetched.add(source.path)
        self._start(source)

    def _start(self, source: Source) -> None:
        try:
            plan = self._planner.plan(source)
        except ReadError as error:
            self._fail(Record(path=source.key, format=source.format), error, source.named)
            return
        if isinstance(plan, Touched):
            restamp(self._store, source.key, plan.stamp)
            self._count(plan.record)
            self._advance()
        elif isinstance(plan, Stored):
            self._reuse(plan.record, plan.stored_at)
        else:
            self._submit(plan.record, ToRead(source, plan.record.sha256))

    def _reuse(self, record: Record, stored_at: str) -> None:
        connection = self._store.connection
        if self._planner.needs_model(record):
            document = load_packed(connection, stored_at).document
            self._submit(record, Text(document, record.sha256, record.format, record.reader))
        else:
            self._save(record, load_copy(connection, stored_at), was_read=False)

    def _submit(self, record: Record, job: Job) -> None:
        self._collect(leave=self._runner.capacity - 1)
        self._in_hand[self._runner.submit(job)] = record, job

    def _collect(self, leave: int) -> None:
        """Store what has come back, waiting until no more than `leave` papers are in hand."""
        while True:
            for future in [future for future in self._in_hand if future.done()]:
                self._finish(*self._in_hand.pop(future), future.result())
            if len(self._in_hand) <= leave:
                return
            self._rank_if_due()
            wait(self._in_hand, timeout=0.5, return_when=FIRST_COMPLETED)  # Ctrl-C, on Windows

    def _rank_if_due(self) -> None:
        start = time.monotonic()
        if start >= self._next_ranking:
            settle(Crew(self._store, self.linker))
            pause = (time.monotonic() - start) / _MOST_SHARE_FOR_RANKING
            self._next_ranking = start + max(pause, _LEAST_SECONDS_BETWEEN_RANKINGS)

    def _finish(self, record: Record, job: Job, outcome: Outcome) -> None:
        if isinstance(outcome, ReadError):
            path = Path(record.path)
            is_source = path in self._fetched and path.suffix != ".pdf" and isinstance(job, ToRead)
            if is_source and not isinstance(outcome, Mishap):
                # With no stamp, so that the next ingest tries again if the PDF is not to be had.
                self._want_pdf.append((Record(path=record.path, format=record.format), outcome))
                return
            by_server = self._options.read.grobid and record.format == "pdf"
            if isinstance(outcome, Mishap) or by_server or isinstance(job, Text):
                # The file may not be at fault, so the next ingest tries again.
                record = Record(path=record.path, format=record.format)
            self._fail(record, outcome, named=isinstance(job, ToRead) and job.source.named)
            return
        record = structs.replace(
            record,
            format=outcome.paper.profile.format,
            reader=outcome.reader,
            model_version=self._model_version,
        )
        self._save(record, outcome.paper, isinstance(job, ToRead), outcome.notices)

    def _save(
        self,
        record: Record,
        paper: ReadPaper | Prepared,
        was_read: bool,
        notices: Sequence[str] = (),
    ) -> None:
        self._planner.known[record.path] = record
        source = self._sources.get(record.path)
        also_at = [key for key in source.other_keys() if key not in self._sources] if source else []
        if save_paper(self._store, record, paper, self.linker, also_at) is None:
            self.report.skipped.append(Problem(record.path, "you removed this paper"))
        elif was_read:
            self.report.read += 1
        else:
            self.report.updated += 1
        if record.path in self._instead:
            notices = [self._instead[record.path], *notices]
        problem = Problem(record.path, "; ".join(notices[:_MOST_NOTICES])) if notices else None
        if problem:
            self.report.notices.append(problem)
        self._advance(problem)

    def _fail(self, record: Record, error: ReadError, named: bool = True) -> None:
        status: Status = "skipped" if isinstance(error, NotAPaper) and not named else "failed"
        record = structs.replace(record, status=status, error=one_line(error))
        if record != self._planner.known.get(record.path):
            record_failure(self._store, record, one_line(error), status)
        self._count(record)
        self._advance()

    def _advance(self, notice: Problem | None = None) -> None:
        self._done += 1
        self._progress(Progress("reading", self._done, self._total, notice=notice))

    @cached_property
    def _runner(self) -> "Machine | Cluster":
        """Started for the first paper that needs it, so that a re-run starts nothing."""
        options = self._options
        self._progress(Progress("reading", self._done, self._total))
        settings = Settings(options, self.linker)
        if options.cluster:
            runner = _connect(options.cluster, settings, self._store.path)
            return self._resources.enter_context(closing(runner))
        is_slow = options.read.grobid or options.read.latexml
        worthwhile = self._total // (1 if is_slow else _PAPERS_WORTH_A_WORKER)
        workers = options.jobs or (min(affordable_workers(), worthwhile) if worthwhile > 1 else 1)
        return self._resources.enter_context(closing(Machine(settings, workers)))


def _connect(address: str, settings: Settings, db: Path) -> "Cluster":
    try:
        from kgbuild.pipeline.cluster import Cluster
    except ModuleNotFoundError:
        raise KgbuildError("--cluster needs Dask: pip install 'kgbuild[cluster]'") from None
    name = hashlib.sha256(ascii((platform.node(), db.resolve())).encode()).hexdigest()[:16]
    return Cluster(address, settings, f"kgbuild-{name}")
