"""Take papers through the stages on this machine's cores, and its GPU if it has one.

Each paper has a thread, which only waits: the work is done by whichever worker is free.
"""

import queue
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from msgspec import Struct

from kgbuild import gpu
from kgbuild.errors import KgbuildError, ReadError
from kgbuild.pipeline import stages
from kgbuild.pipeline.pool import Pool
from kgbuild.pipeline.stages import Settings, Text
from kgbuild.pipeline.worker import Worker
from kgbuild.read.source import Source
from kgbuild.resolve.prepare import Prepared

# On these, one process owns the model and takes batches of papers from the others.
SHARED_DEVICES = ("cuda",)
_PAPERS_IN_A_BATCH = 16
_PAPERS_IN_HAND_PER_WORKER = 4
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


class Machine:
    def __init__(self, settings: Settings, workers: int) -> None:
        self.capacity = workers * _PAPERS_IN_HAND_PER_WORKER
        self._settings = settings
        self._options = settings.options
        self._patience = max(settings.options.timeout, _LEAST_SECONDS_AFTER_READING)
        self._threads = ThreadPoolExecutor(self.capacity)
        self._pool = Pool(workers, partial(stages.configure, settings))
        self._loading = threading.Lock()
        self._loaded = False
        self._batcher: _Batcher | None = None

    def submit(self, job: Job) -> Future[Outcome]:
        return self._threads.submit(self.process, job)

    def process(self, job: Job) -> Outcome:
        """One paper's outcome. Raises only what would fail for every paper, such as a bad model."""
        try:
            if isinstance(job, ToRead):
                job = self._pool.run(self._options.timeout, stages.read, job.source, job.sha256)
            return Processed(self._analyse(job), job.reader, job.notices)
        except ReadError as error:
            return error

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)

    def _analyse(self, text: Text) -> Prepared:
        self._load_model()
        if self._batcher is None:
            return self._pool.run(self._patience, stages.analyse, text)
        inputs, kept = self._pool.run(self._patience, stages.split, text)
        answer = self._batcher.tag(inputs)
        return self._pool.run(self._patience, stages.analyse_tagged, text, kept, answer)

    def _load_model(self) -> None:
        """Let one worker find the device, so that this process never imports torch."""
        with self._loading:
            if self._loaded:
                return
            try:
                self._avoid_unusable_gpu()
                owner = self._pool.withdraw_if(
                    lambda worker: worker.run(None, stages.load_model) in SHARED_DEVICES
                )
            except ReadError as error:
                raise KgbuildError(f"the model cannot be loaded: {error}") from None
            self._batcher = _Batcher(owner, self._patience) if owner else None
            self._loaded = True

    def _avoid_unusable_gpu(self) -> None:
        if self._options.device != "cpu" and (fault := self._pool.run(None, gpu.gpu_fault)):
            options = replace(self._options, device=gpu.despite(fault, self._options.device))
            self._pool.set_up(partial(stages.configure, replace(self._settings, options=options)))


class _Batcher:
    """Gathers the papers that arrive while the GPU is busy into its next batch."""

    def __init__(self, owner: Worker, seconds: float) -> None:
        self._owner = owner
        self._seconds = seconds
        self._waiting: queue.SimpleQueue[tuple[bytes, Future[bytes]]] = queue.SimpleQueue()
        self._thread = ThreadPoolExecutor(1)

    def tag(self, words: bytes) -> bytes:
        future: Future[bytes] = Future()
        self._waiting.put((words, future))
        self._thread.submit(self._run_waiting)
        return future.result()

    def _run_waiting(self) -> None:
        if size := min(self._waiting.qsize(), _PAPERS_IN_A_BATCH):
            self._run([self._waiting.get() for _ in range(size)])

    def _run(self, batch: list[tuple[bytes, Future[bytes]]]) -> None:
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
