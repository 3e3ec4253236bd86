"""Worker processes that link and rank for the writer, from their own view of the database."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from kgbuild.errors import KgbuildError, ReadError
from kgbuild.pipeline.pool import Pool, affordable_workers
from kgbuild.resolve import Linker
from kgbuild.resolve.crew import Crew, Plan
from kgbuild.resolve.update import Progress, quiet, update
from kgbuild.store import reading
from kgbuild.store.writer import Store

T = TypeVar("T")

_SHARES_WORTH_WORKERS = 12  # the writer does fewer than these before a worker has started
_SHARES_IN_HAND_PER_WORKER = 3


def refresh_with_workers(
    store: Store, linker: Linker, jobs: int | None = None, progress: Progress = quiet
) -> int:
    """Bring the graph up to date, and return how many papers were linked again."""
    relinked, used = 0, None
    # Another process may import at any time, and its links must not give way to older ones.
    while (linker := linker.caught_up(store)) is not used:
        with closing(_WorkerCrew(store, linker, jobs)) as crew:
            relinked, used = max(relinked, update(crew, progress)), linker
    return relinked


class _WorkerCrew(Crew):
    """Starts no process until there is enough to do."""

    def __init__(self, store: Store, linker: Linker, jobs: int | None) -> None:
        super().__init__(store, linker)
        self._jobs = jobs
        self._resources = ExitStack()

    def map(self, plan: Plan[T], shares: Sequence[Sequence[str]]) -> Iterable[T]:
        if len(shares) < _SHARES_WORTH_WORKERS or self._size == 1:
            return super().map(plan, shares)
        return self._spread(plan, shares)

    def close(self) -> None:
        self._resources.close()

    def _spread(self, plan: Plan[T], shares: Sequence[Sequence[str]]) -> Iterator[T]:
        threads, pool = self._workers
        in_hand: deque[Future[T]] = deque()
        for share in shares:
            in_hand.append(threads.submit(pool.run, None, _work, plan, share))
            if len(in_hand) >= self._size * _SHARES_IN_HAND_PER_WORKER:
                yield _outcome(in_hand.popleft())
        yield from map(_outcome, in_hand)

    @cached_property
    def _size(self) -> int:
        return self._jobs or affordable_workers()

    @cached_property
    def _workers(self) -> tuple[ThreadPoolExecutor, Pool]:
        threads = self._resources.enter_context(ThreadPoolExecutor(self._size))
        pool = Pool(self._size, partial(_configure, self.store.path.resolve(), self.linker))
        return threads, self._resources.enter_context(closing(pool))


def _outcome(future: Future[T]) -> T:
    while wait([future], timeout=0.5).not_done:  # Ctrl-C, on Windows
        pass
    try:
        return future.result()
    except ReadError as error:
        raise KgbuildError(
            f"a worker could not update the graph: {error}. To finish, ingest again with --jobs 1."
        ) from None


# What follows runs in the workers.

_db: Path
_linker: Linker


def _configure(db: Path, linker: Linker) -> None:
    global _db, _linker
    _db, _linker = db, linker


def _work(plan: Plan[T], share: Sequence[str]) -> T:
    with reading(_db) as connection:
        return plan(connection, _linker, share)
