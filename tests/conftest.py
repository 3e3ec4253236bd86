import io
import json
import shutil
import sqlite3
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from kgbuild.cli.app import main

EXAMPLES = Path(__file__).parent.parent / "examples"


@dataclass
class Finished:
    exit_code: int
    stdout: str
    stderr: str

    def json(self):
        assert self.exit_code == 0, self.stderr
        return json.loads(self.stdout)


def run_cli(*arguments, input=""):
    """Run the real command line in this process. An exception that it lets out fails the test."""
    stdout, stderr, stdin = (
        io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="", write_through=True)
        for content in (b"", b"", input if isinstance(input, bytes) else input.encode())
    )
    with (
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        mock.patch.object(sys, "stdin", stdin),
        pytest.raises(SystemExit) as stop,
    ):
        main([str(argument) for argument in arguments])
    return Finished(
        stop.value.code or 0, stdout.buffer.getvalue().decode(), stderr.buffer.getvalue().decode()
    )


@pytest.fixture(autouse=True)
def _keep_off_the_users_database(monkeypatch, tmp_path):
    monkeypatch.setenv("KGBUILD_DB", str(tmp_path / "kgbuild.db"))


@pytest.fixture(scope="session")
def run():
    return run_cli


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def ingested_examples(tmp_path_factory):
    """The database of examples/, shared by all tests: read it only."""
    db = tmp_path_factory.mktemp("examples") / "kgbuild.db"
    finished = run_cli("ingest", EXAMPLES, "--db", db, "--jobs", 1, "--device", "cpu")
    assert finished.exit_code == 0, finished.stderr
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("pragma wal_checkpoint(truncate)")
    return db


@pytest.fixture
def example_db(ingested_examples, tmp_path):
    """A copy that the test may change. It is also the default database of `run`."""
    return shutil.copy(ingested_examples, tmp_path / "kgbuild.db")
