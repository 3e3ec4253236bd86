"""Machines unlike this one: an old SQLite, a network drive, a GPU that torch has no code for."""

import sqlite3
from pathlib import Path, PureWindowsPath

import pytest
from stored_papers import paper, save

import kgbuild

# Runs in each worker at its start: a GPU that torch finds, and on which nothing runs.
OLD_GPU = """
import torch
ones = torch.ones
def ones_but_not_there(*size, **options):
    if options.get("device") == "cuda":
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")
    return ones(*size, **options)
torch.ones, torch.cuda.is_available = ones_but_not_there, lambda: True
"""


def test_a_sqlite_that_is_too_old_is_named(run, tmp_path, monkeypatch):
    save(tmp_path / "kgbuild.db", paper("ash"))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    finished = run("status")
    assert (finished.exit_code, "needs SQLite 3.32" in finished.stderr) == (2, True)


def test_a_database_on_a_network_path_is_refused_with_the_cause(run, examples, monkeypatch):
    uri = PureWindowsPath(r"\\server\share\kgbuild.db").as_uri()
    monkeypatch.setattr(Path, "as_uri", lambda _: uri)
    finished = run("ingest", examples)
    assert (finished.exit_code, "is on a network path" in finished.stderr) == (2, True)


def test_a_gpu_that_torch_cannot_run_on_gives_way_to_the_cpu(
    examples, tmp_path, monkeypatch, caplog
):
    (tmp_path / "sitecustomize.py").write_text(OLD_GPU)
    monkeypatch.syspath_prepend(tmp_path)
    graph = kgbuild.Graph(tmp_path / "graph.db")
    with pytest.raises(kgbuild.KgbuildError, match=r"no kernel image.*--device cpu"):
        graph.ingest(examples / "lanterntag.tex", device="cuda")
    assert graph.ingest(examples / "lanterntag.tex").read == 1
    assert caplog.text.count("the model runs on the CPU") == 1
