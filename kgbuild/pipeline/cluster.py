"""Take papers through the stages on a Dask cluster that shares no disk with this machine.

Every Dask worker runs a `Machine` of its own, so the time limit and the outcome are the same.
"""

import asyncio
import logging
import socket
import tempfile
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, cast

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

import kgbuild
from kgbuild.errors import KgbuildError, ReadError
from kgbuild.extract.folder import model_version
from kgbuild.pipeline.machine import Job, Machine, Outcome, ToRead
from kgbuild.pipeline.stages import Settings, Text
from kgbuild.pipeline.worker import Mishap
from kgbuild.read.source import Source, SourceFormat
from kgbuild.resolve import Linker

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_FIRST_WORKER = 60
_PAPERS_IN_HAND_PER_THREAD = 3
_MOST_BYTES_TO_SEND = 1_000_000_000

_Client: Any = Client  # most of its methods have no types
Files = dict[str, bytes]  # content by relative path, with forward slashes


class Cluster:
    def __init__(self, address: str, settings: Settings, name: str) -> None:
        """`name` stands for this ingest, so that a new one replaces what a killed one left."""
        try:
            # A Client that fails to connect hangs the exit, so knock first.
            socket.create_connection(get_address_host_port(address), _SECONDS_TO_CONNECT).close()
            self._client = _Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, NotImplementedError) as error:
            raise KgbuildError(
                f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
            ) from error
        self._name = name
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_A_FIRST_WORKER)
            self._client.register_plugin(_Plugin(settings), name=name)
            threads = sum(self._client.nthreads().values())
        except Exception as error:
            self._client.close()
            raise KgbuildError(f"the cluster at {address} cannot run kgbuild: {error}") from error
        self.capacity = threads * _PAPERS_IN_HAND_PER_THREAD
        self._tasks: set[Any] = set()  # Dask cancels a task that nothing refers to

    def submit(self, job: Job) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        try:
            call = _call_for(job)
        except ReadError as error:
            future.set_result(error)
            return future

        def finish(task: Any) -> None:
            try:
                future.set_result(task.result())
            except KilledWorker:
                future.set_result(Mishap("every cluster worker that took it died"))
            except BaseException as error:  # a cancelled task raises no ordinary exception
                future.set_exception(KgbuildError(f"the cluster failed: {error}"))
            self._tasks.discard(task)

        task = self._client.submit(call[0], self._name, *call[1:], pure=False)
        self._tasks.add(task)
        task.add_done_callback(finish)
        return future

    def close(self) -> None:
        # Dask reports each task that is dropped, and there is no more to do if the link is down.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with suppress(Exception):
            self._client.unregister_worker_plugin(self._name)
        self._client.close()


def _call_for(job: Job) -> tuple[Any, ...]:
    if isinstance(job, Text):
        return _process, job
    # A file reached by a link out of the paper's folder is not the reader's to open, nor to send.
    source, root = job.source, job.source.root
    files = [
        file for file in source.files if file == source.path or file.resolve().is_relative_to(root)
    ]
    path = source.path.relative_to(root.parent).as_posix()
    marks = source.format, source.named, source.beside_tex
    return _process_files, _pack(files, root.parent), path, marks, job.sha256


def _pack(files: Iterable[Path], base: Path) -> Files:
    files = list(files)
    try:
        if sum(file.stat().st_size for file in files) > _MOST_BYTES_TO_SEND:
            raise ReadError(f"over the limit of {_MOST_BYTES_TO_SEND // 10**6} MB for a cluster")
        return {file.relative_to(base).as_posix(): file.read_bytes() for file in files}
    except OSError as error:
        raise Mishap(error.strerror or str(error)) from error


def _unpack(files: Files, base: Path) -> tuple[Path, ...]:
    paths = tuple(base.joinpath(*PurePosixPath(name).parts) for name in files)
    for path, content in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return paths


def _versions(model: Path | None, linker: Linker) -> tuple[object, ...]:
    return kgbuild.__version__, model_version(model), linker.version


class _Plugin(WorkerPlugin):
    """Gives each worker, a late one too, the settings and any model but the packaged one."""

    def __init__(self, settings: Settings) -> None:
        self.options = replace(settings.options, model=None)
        self.additions = settings.linker.additions
        self.versions = _versions(settings.options.model, settings.linker)
        folder = settings.options.model
        self.model = _pack(filter(Path.is_file, folder.rglob("*")), folder) if folder else {}

    def setup(self, worker: Any) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="kgbuild-", dir=worker.local_directory)
        _unpack(self.model, Path(self.scratch.name, "model"))
        model = Path(self.scratch.name, "model") if self.model else None
        linker = Linker(model, self.additions)
        self.matches = _versions(model, linker) == self.versions
        settings = Settings(replace(self.options, model=model), linker)
        self.machine = Machine(settings, workers=worker.state.nthreads)

    async def teardown(self, worker: Any) -> None:
        await asyncio.to_thread(self.machine.close)
        self.scratch.cleanup()


def _plugin(name: str) -> _Plugin:
    plugin = cast(_Plugin, get_worker().plugins[name])
    if not plugin.matches:
        raise KgbuildError("a worker has another version of kgbuild; install the same everywhere")
    return plugin


def _process(name: str, job: Job) -> Outcome:
    return _plugin(name).machine.process(job)


def _process_files(
    name: str, files: Files, path: str, marks: tuple[SourceFormat, bool, bool], sha256: str | None
) -> Outcome:
    format, named, beside_tex = marks
    with tempfile.TemporaryDirectory(dir=_plugin(name).scratch.name) as scratch:
        base = Path(scratch).resolve()
        source = Source(base / path, format, _unpack(files, base), named, beside_tex)
        return _process(name, ToRead(source, sha256))
