"""The time and memory of a kgbuild command, run as a user runs it."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil


def command(*arguments) -> tuple[float, float]:
    """The seconds that it takes, and the peak memory of all its processes in MB."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        line = [sys.executable, "-m", "kgbuild", *map(str, arguments)]
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=log)
        while process.poll() is None:
            peak = max(peak, memory(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - start
        if process.returncode not in (0, 1):
            log.seek(0)
            sys.exit(log.read().decode())
    return seconds, peak / 1e6


def memory(process: psutil.Process) -> int:
    """Resident bytes, with the libraries that the processes share counted in each."""
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0
