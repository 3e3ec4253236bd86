"""Take papers through the stages on this machine's cores, and its GPU if it has one.

Each paper has a thread, which only waits: the work is done by whichever worker is free.
"""

from __future__ import annotations

import queue
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, ParamSpec, TypeVar

import psutil
from msgspec import Struct

from kgbuild.errors import KgbuildError, ReadError
from kgbuild.pipeline import stages
from kgbuild.pipeline.stages import Settings, Text
from kgbuild.pipeline.worker import Worker
from kgbuild.read.source import Source
from kgbuild.resolve.prepare import Prepared

if TYPE_CHECKING:
    from kgbuild.extract.spans import Span
    from kgbuild.extract.words import Words

P = ParamSpec("P")
T = TypeVar("T")

# On these, one process owns the model and takes batches of papers from the others.
SHARED_DEVICES = ("cuda",)
_PAPERS_IN_A_BATCH = 16
_PAPERS_IN_HAND_PER_WORKER = 4
_BYTES_PER_WORKER = 1 << 30
_LEAST_SECONDS_AFTER_READING = 600


class ToRead(Struct):
    source: Source
    sha256: str | None


Job = ToRead | Text  # a paper to read, or one read before that only the model must see again


class Processed(Struct):
    paper: Prepared
    reader: str | None
    notices: list[str]


Outcome = Processed | ReadError


def affordable_workers() -> int:
    """One for each core that this process may use, as far as memory allows."""
    from joblib import cpu_count  # it heeds a container's quota too

    return max(1, min(int(cpu_count()), psutil.virtual_memory().total // _BYTES_PER_WORKER - 1))


class Machine:
    def __init__(self, settings: Settings, workers: int) -> None:
        self.capacity = workers * _PAPERS_IN_HAND_PER_WORKER
        self._options = settings.options
        self._patience = max(settings.options.timeout, _LEAST_SECONDS_AFTER_READING)
        self._scratch = tempfile.TemporaryDirectory(prefix="kgbuild-", ignore_cleanup_errors=True)
        self._threads = ThreadPoolExecutor(self.capacity)
        # One is spare, to take the place of a worker that comes to own the GPU.
        setup = partial(stages.configure, settings)
        self._workers = [Worker(self._scratch.name, setup) for _ in range(workers + 1)]
        # Last in, first out: a worker that has started is used before one that has not.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers[1:]:
            self._idle.put(worker)
        self._loading = threading.Lock()
        self._loaded = False
        self._batcher: _Batcher | None = None

    def submit(self, job: Job) -> Future[Outcome]:
        return self._threads.submit(self.process, job)

    def process(self, job: Job) -> Outcome:
        """One paper's outcome. Raises only what would fail for every paper, such as a bad model."""
        try:
            if isinstance(job, ToRead):
                job = self._run(self._options.timeout, stages.read, job.source, job.sha256)
            return Processed(self._analyse(job), job.reader, job.notices)
        except ReadError as error:
            return error

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)
        self._scratch.cleanup()

    def _analyse(self, text: Text) -> Prepared:
        self._load_model()
        if self._batcher is None:
            return self._run(self._patience, stages.analyse, text)
        words = self._run(self._patience, stages.split, text)
        spans = self._batcher.tag(words)
        return self._run(self._patience, stages.analyse_tagged, text, words, spans)

    def _run(
        self, seconds: float, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        worker = self._idle.get()
        try:
            return worker.run(seconds, function, *args, **kwargs)
        finally:
            self._idle.put(worker)

    def _load_model(self) -> None:
        """Let one worker find the device, so that this process never imports torch."""
        with self._loading:
            if self._loaded:
                return
            worker = self._idle.get()
            try:
                if worker.run(None, stages.load_model) in SHARED_DEVICES:
                    self._batcher = _Batcher(worker, self._patience)
                    worker = self._workers[0]
            except ReadError as error:
                raise KgbuildError(f"the model cannot be loaded: {error}") from None
            finally:
                self._idle.put(worker)
            self._loaded = True


class _Batcher:
    """Gathers the papers that arrive while the GPU is busy into its next batch."""

    def __init__(self, owner: Worker, seconds: float) -> None:
        self._owner = owner
        self._seconds = seconds
        self._waiting: queue.SimpleQueue[tuple[Words, Future[list[Span]]]] = queue.SimpleQueue()
        self._thread = ThreadPoolExecutor(1)

    def tag(self, words: Words) -> list[Span]:
        future: Future[list[Span]] = Future()
        self._waiting.put((words, future))
        self._thread.submit(self._run_waiting)
        return future.result()

    def _run_waiting(self) -> None:
        if size := min(self._waiting.qsize(), _PAPERS_IN_A_BATCH):
            self._run([self._waiting.get() for _ in range(size)])

    def _run(self, batch: list[tuple[Words, Future[list[Span]]]]) -> None:
        papers, futures = zip(*batch, strict=True)
        try:
            tagged = self._owner.run(self._seconds, stages.tag, list(papers))
        except Exception as error:
            if len(batch) == 1:
                futures[0].set_exception(error)
                return
            for entry in batch:  # one by one, so that only the paper at fault is lost
                self._run([entry])
            return
        for future, spans in zip(futures, tagged, strict=True):
            future.set_result(spans)
