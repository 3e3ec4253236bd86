"""Worker processes that any thread may call on, and how many of them this machine can afford."""

import queue
import tempfile
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import psutil

from kgbuild.pipeline.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")

_BYTES_PER_WORKER = 1 << 30


def affordable_workers() -> int:
    """One for each core that this process may use, as far as memory allows."""
    from joblib import cpu_count  # it heeds a container's quota too

    return max(1, min(int(cpu_count()), psutil.virtual_memory().total // _BYTES_PER_WORKER - 1))


class Pool:
    """A worker starts only when all that have started are busy."""

    def __init__(self, size: int, setup: Callable[[], None]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="kgbuild-", ignore_cleanup_errors=True)
        # The first is spare, to take the place of one that is withdrawn.
        self._workers = [Worker(self._scratch.name, setup) for _ in range(size + 1)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers[1:]:
            self._idle.put(worker)

    def run(
        self, seconds: float | None, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call a function in the first worker that is free."""
        worker = self._idle.get()
        try:
            return worker.run(seconds, function, *args, **kwargs)
        finally:
            self._idle.put(worker)

    def set_up(self, setup: Callable[[], None]) -> None:
        """Replace the setup. Each worker runs it before its next call."""
        for worker in self._workers:
            worker.setup = setup

    def withdraw_if(self, test: Callable[[Worker], bool]) -> Worker | None:
        """Try a worker and, if it passes, keep it for the caller alone. Only one may pass."""
        worker, passed = self._idle.get(), False
        try:
            passed = test(worker)
        finally:
            self._idle.put(self._workers[0] if passed else worker)
        return worker if passed else None

    def close(self) -> None:
        """Stop at once. Calls that are under way or waiting fail."""
        for worker in self._workers:
            worker.close()
        self._scratch.cleanup()
