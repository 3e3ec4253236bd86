"""Call a function in a child process, to stop it at a time limit.

pyoxigraph cannot be interrupted, and SQLite not within one call of an SQL function. Only ending
the process stops every query, frees its memory and leaves the caller running.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar, cast

from kgbuild.errors import KgbuildError
from kgbuild.graph.errors import QueryError, QueryTimeout

T = TypeVar("T")

LONGEST_TIMEOUT = 7 * 24 * 3600.0  # the operating system's timers overflow not far beyond
_GRACE = 2.0  # seconds after the limit at which a child whose parent was killed ends itself


def call_in_child(function: Callable[[], T], timeout: float) -> T:
    """The value of `function()`, which must be picklable, or the user's error that it raised."""
    if not timeout > 0:
        raise QueryError("The time limit must be more than 0 seconds.")
    timeout = min(timeout, LONGEST_TIMEOUT)
    try:
        child = subprocess.run(
            # -P and the path keep a module in the current folder from standing in for ours.
            [sys.executable, "-P", "-m", __name__],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            input=pickle.dumps((function, timeout)),
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise QueryTimeout(f"The query was stopped at its time limit of {timeout:g} s.") from None
    if child.returncode != 0:
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = last_words or "it is nested too deeply or needs too much memory"
        raise QueryError(f"The query crashed its engine: {cause}.")
    outcome = pickle.loads(child.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return cast(T, outcome)


def _serve() -> None:
    function, timeout = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(timeout + _GRACE, exit=True)
    try:
        outcome = function()
    except (KgbuildError, OSError) as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
