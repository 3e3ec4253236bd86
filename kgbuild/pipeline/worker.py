"""A process that runs one function at a time and can be killed without harm to any other.

The standard library's pools cannot stop one hung task, lose every task when one process crashes,
outlive a parent that is killed, and need a `__main__` guard in the user's script.
"""

import errno
import os
import pickle
import queue
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, ParamSpec, TypeVar, cast

import psutil

from kgbuild.errors import KgbuildError, ReadError

P = ParamSpec("P")
T = TypeVar("T")

# The workers share out the cores, so the libraries inside them must not.
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
_LESS_MEMORY = {
    # oneDNN and torch each keep the code for 1,024 shapes of tensor, at 150 MB. Few shapes recur.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "96",
    "LRU_CACHE_CAPACITY": "96",
    "THP_MEM_ALLOC_ENABLE": "1",  # huge pages make it cheap to take a large tensor's memory anew
}
_GLIBC_TUNABLES = (
    # Its caches of small blocks keep the scraps of torch's aligned blocks, which stop the large
    # ones from merging once freed. A worker would grow by about 1 MB a paper, without end.
    "glibc.malloc.tcache_count=0",
    "glibc.malloc.mxfast=0",
    # A tensor for a whole paper goes back to the system; those of one encoder pass are reused.
    "glibc.malloc.mmap_threshold=4000000",
    "glibc.malloc.trim_threshold=32000000",
)
_PASSING_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOMEM, errno.EMFILE}


class Mishap(ReadError):
    """A crash, a full disk, a fault in kgbuild. It says nothing of the file, and may not recur."""


class Worker:
    """Starts with its first call, and again after it has died. `setup` runs first each time,
    and whenever it has been replaced.
    """

    def __init__(self, scratch: str, setup: Callable[[], None]) -> None:
        self._scratch = scratch
        self.setup = setup
        self._set_up_with: Callable[[], None] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def run(
        self, seconds: float | None, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call a function there. Any exception but a `KgbuildError` arrives as a `ReadError`."""
        if self._process is None or self._process.poll() is not None:
            self._start()
            self._set_up_with = None
        if self._set_up_with is not (setup := self.setup):
            self._call(None, (setup, (), {}))
            self._set_up_with = setup
        return cast(T, self._call(seconds, (function, args, kwargs)))

    def close(self) -> None:
        """Stop at once and for good. Any thread may call this; a call under way fails."""
        with self._lock:
            self._closed = True
            self._stop()

    def _start(self) -> None:
        with self._lock:
            if self._closed:
                raise Mishap("the ingest was stopped")
            self._stop()
            tunables = os.environ.get("GLIBC_TUNABLES"), *_GLIBC_TUNABLES
            self._process = subprocess.Popen(
                # -P: a .py file among the papers in the working folder must not be imported.
                [
                    sys.executable,
                    "-P",
                    "-c",
                    f"from {__name__} import serve; serve()",
                    self._scratch,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={
                    **os.environ,
                    **_ONE_THREAD,
                    **_LESS_MEMORY,
                    "GLIBC_TUNABLES": ":".join(filter(None, tunables)),
                    "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                    "TMPDIR": self._scratch,  # a killed process cannot tidy up after itself
                },
                # Ctrl-C is for the parent alone, which then stops its workers.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    def _stop(self) -> None:
        if process := self._process:
            _kill(process)
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def _call(self, seconds: float | None, request: object) -> object:
        process = self._process
        assert process and process.stdin and process.stdout
        timed_out = threading.Event()

        def expire() -> None:
            timed_out.set()
            _kill(process)

        timer = threading.Timer(
            min(seconds or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), expire
        )
        timer.start()
        try:
            _send(request, process.stdin)
            outcome = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            _kill(process)
            status = process.wait()
            if timed_out.is_set():
                advice = "to try again, name it with --force and a larger --timeout"
                raise ReadError(f"not done after {seconds:g} s; {advice}") from None
            raise Mishap(f"its process crashed or ran out of memory (status {status})") from None
        finally:
            timer.cancel()
            timer.join()
        if timed_out.is_set():
            process.wait()  # it answered as it was killed: the next call must find it dead
        if isinstance(outcome, KgbuildError):
            raise outcome
        return outcome


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        _kill_family(process.pid)


def _kill_family(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        head = psutil.Process(pid)
        for member in [*head.children(recursive=True), head]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def _is_the_systems(error: BaseException | None) -> bool:
    """Whether a failed system call lies behind it, as when an archive meets a full disk."""
    if error is None:
        return False
    lacking = isinstance(error, OSError) and error.errno in _PASSING_ERRORS
    return lacking or _is_the_systems(error.__cause__ or error.__context__)


def serve() -> None:
    # The pipes move to private descriptors, so that nothing a library prints or reads meets them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        """The pipe closes when the parent ends in any way, and then so does this process."""
        try:
            while True:
                inbox.put(pickle.load(requests))
        except (EOFError, pickle.UnpicklingError):
            shutil.rmtree(sys.argv[1], ignore_errors=True)  # the scratch folder
        finally:
            _kill_family(os.getpid())

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    with suppress(BrokenPipeError):
        while True:
            function, args, kwargs = inbox.get()
            try:
                outcome = function(*args, **kwargs)
            except ReadError as error:
                outcome = Mishap(str(error)) if _is_the_systems(error) else error
            except KgbuildError as error:
                outcome = error
            except Exception as error:
                outcome = Mishap(f"an internal error: {type(error).__name__}: {error}")
            _send(outcome, replies)
    listener.join()
