"""Ingest from end to end. Loading the model takes seconds, so few tests here read a good paper."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

import kgbuild
from kgbuild.extract.folder import PACKAGED
from kgbuild.pipeline import crew
from kgbuild.pipeline.worker import Worker
from kgbuild.resolve import update
from kgbuild.resolve.crew import Crew

VIEWS = (
    "papers",
    "sources",
    "cells",
    "entities",
    "mentions",
    "relations",
    "results",
    "leaderboards",
    "conditions",
    "pwc_links",
    "paper_tables",
)
KGBUILD = [sys.executable, "-m", "kgbuild"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, links or limits")


def contents(db, views=VIEWS):
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("pragma integrity_check").fetchall() == [("ok",)]
        return {
            view: sorted(connection.execute(f"select * from {view}"), key=repr) for view in views
        }


def statuses(db):
    rows = kgbuild.Graph(db).sql("select source_path, status from sources")
    return {Path(row["source_path"]).name: row["status"] for row in rows}


def all_end(processes):
    _, alive = psutil.wait_procs(processes, timeout=0.1)
    for _ in range(200):
        if all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in alive):
            return True
        _, alive = psutil.wait_procs(alive, timeout=0.1)
    return False


@pytest.fixture
def no_workers(monkeypatch):
    monkeypatch.setattr(Worker, "run", lambda *_: pytest.fail("a worker was started"))


@pytest.fixture
def stuck_grobid(monkeypatch):
    """A server on the loopback interface that takes a PDF and never answers, so a reader hangs."""
    arrived, finished = threading.Semaphore(0), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"true")

        def do_POST(self):
            arrived.release()
            finished.wait()

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", arrived
        finished.set()
        server.shutdown()


def test_a_second_ingest_starts_no_worker_and_writes_nothing(run, examples, example_db, no_workers):
    before = contents(example_db, ["revisions"])
    finished = run("ingest", examples)
    assert (finished.exit_code, finished.stdout) == (0, "")
    assert "Sources: 4 unchanged." in finished.stderr
    assert "holds 4 papers" in finished.stderr
    assert contents(example_db, ["revisions"]) == before


def test_copied_touched_swapped_and_moved_files_need_no_worker(
    examples, example_db, tmp_path, no_workers
):
    graph, folder = kgbuild.Graph(example_db), tmp_path / "library"
    results = graph.sql("select result_id, value from results order by 1")
    shutil.copytree(examples, folder)
    assert graph.ingest(folder).updated == 4
    (folder / "lanterntag.tex").touch()
    assert graph.ingest(folder).unchanged == 4

    (folder / "marrowspan.pdf").rename(folder / "moved.pdf")
    (folder / "thistlenet.pdf").rename(folder / "marrowspan.pdf")
    assert graph.ingest(folder).updated == 2
    titles = graph.sql("select s.source_path, title from sources s join papers using (paper_id)")
    titles = {row["source_path"]: row["title"] for row in titles}
    assert titles[str(folder / "marrowspan.pdf")] == titles[str(examples / "thistlenet.pdf")]
    assert titles[str(folder / "moved.pdf")] == titles[str(examples / "marrowspan.pdf")]
    assert str(folder / "thistlenet.pdf") not in titles
    assert graph.sql("select result_id, value from results order by 1") == results


def test_bad_files_get_a_line_each_and_are_not_read_twice(run, tmp_path, monkeypatch):
    folder = tmp_path / "library"
    folder.mkdir()
    (folder / "empty [red].pdf").touch()
    (folder / "cut.tar.gz").write_bytes(b"\x1f\x8b\x08")
    (folder / "snapshot.html").write_text("<html>A web page</html>")
    first = run("ingest", folder)
    lines = sorted(line for line in first.stderr.splitlines() if line.startswith("Failed"))
    assert first.exit_code == 1
    assert len(lines) == 2
    assert "cut.tar.gz: the archive is damaged" in lines[0]
    assert "empty [red].pdf: " in lines[1]
    assert statuses(tmp_path / "kgbuild.db") == {
        "empty [red].pdf": "failed",
        "cut.tar.gz": "failed",
        "snapshot.html": "skipped",
    }
    rows = run("status", "--format", "json").json()
    assert [row["kind"] for row in rows if row["detail"]] == ["failed", "failed", "skipped"]
    assert "the archive is damaged" in run("status").stdout

    monkeypatch.setattr(Worker, "run", lambda *_: pytest.fail("a worker was started"))
    second = run("ingest", folder)
    assert second.exit_code == 1
    assert sorted(second.stderr.splitlines()) == sorted(first.stderr.splitlines())
    (folder / "cut.tar.gz").unlink()
    (folder / "empty [red].pdf").unlink()
    assert run("ingest", folder).exit_code == 0
    assert statuses(tmp_path / "kgbuild.db") == {"snapshot.html": "skipped"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ingest"], "name the papers"),
        (["ingest", "missing.pdf"], "no such file"),
        (["ingest", "empty"], "no PDF"),
        (["ingest", "a.tex", "--model", "empty"], "not a whole model"),
        (["ingest", "a.tex", "--timeout", "0"], "more than 0"),
        (["ingest", "a.tex", "--jobs", "0"], "--jobs"),
        (["ingest", ""], "a path is empty"),
        (["ingest", "a.tex", "--model", "~nobody-at-all"], "no model folder"),
        (["import", "pwc", "~nobody-at-all"], "no file"),
        (["status", "--db", "~nobody-at-all/a.db"], "no database"),
        (["status"], "no database"),
    ],
)
def test_a_wrong_call_exits_with_2_and_makes_no_database(
    run, arguments, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.tex").touch()
    finished = run(*arguments)
    assert finished.exit_code == 2
    assert cause in finished.stderr
    assert not (tmp_path / "kgbuild.db").exists()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise MemoryError", "an internal error: MemoryError"),
        ("raise OSError(28, 'No space left on device')", "No space left"),
    ],
)
def test_a_fault_of_the_machine_is_not_held_against_the_file(fault, cause, tmp_path, monkeypatch):
    archive = tmp_path / "a.zip"
    archive.write_bytes(b"PK")
    (tmp_path / "sitecustomize.py").write_text(
        f"from kgbuild.read import archive as a\ndef unpack(*_): {fault}\na.unpack = unpack\n"
    )
    graph = kgbuild.Graph()
    with monkeypatch.context() as in_the_workers:
        in_the_workers.syspath_prepend(tmp_path)
        assert cause in graph.ingest(archive).failed[0].cause
    assert "damaged" in graph.ingest(archive).failed[0].cause


def test_a_reader_that_crashes_or_hangs_loses_its_paper_alone(examples, tmp_path, stuck_grobid):
    url, arrived = stuck_grobid
    (tmp_path / "z.zip").write_bytes(b"PK")
    others = set(psutil.Process().children())

    def crash_the_first():
        arrived.acquire()
        (worker,) = set(psutil.Process().children()) - others
        worker.kill()

    threading.Thread(target=crash_the_first, daemon=True).start()
    graph = kgbuild.Graph(tmp_path / "graph.db")
    (crash,) = graph.ingest(examples / "marrowspan.pdf", grobid=url, jobs=1).failed
    assert "crashed" in crash.cause

    # That the same file is read again also shows that a crash is not held against it.
    report = graph.ingest(
        examples / "marrowspan.pdf", tmp_path / "z.zip", grobid=url, jobs=1, timeout=2
    )
    causes = dict(report.failed)
    assert "not done after 2 s" in causes[crash.source_path]
    assert "damaged" in causes[str(tmp_path / "z.zip")]
    assert set(psutil.Process().children()) == others


@posix_only
@pytest.mark.parametrize(("name", "exit_code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_process_outlives_a_stopped_ingest(name, exit_code, examples, stuck_grobid, tmp_path):
    url, arrived = stuck_grobid
    (scratch := tmp_path / "scratch").mkdir()
    process = psutil.Popen(
        [*KGBUILD, "ingest", *examples.glob("*.pdf"), "--grobid", url, "--jobs", "2"],
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(scratch)},
        start_new_session=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert all(arrived.acquire(timeout=60) for _ in range(2))
    workers = process.children()
    os.killpg(process.pid, getattr(signal, name))
    _, messages = process.communicate(timeout=30)
    assert process.returncode == exit_code
    assert "Traceback" not in messages
    assert len(workers) == 2
    assert all_end(workers)
    assert list(scratch.iterdir()) == []


@posix_only
def test_after_a_kill_two_ingests_at_once_end_with_the_same_graph(
    examples, ingested_examples, tmp_path
):
    killed = """if True:
        import os, sys, kgbuild
        kill = lambda progress: progress.done == 1 and os.kill(os.getpid(), 9)
        kgbuild.Graph().ingest(sys.argv[1], device="cpu", progress=kill)
    """
    assert subprocess.run([sys.executable, "-c", killed, examples]).returncode == -9
    db = tmp_path / "kgbuild.db"
    whole, kept = contents(ingested_examples), contents(db)
    (paper,) = kept["papers"]
    assert kept["cells"] == [row for row in whole["cells"] if row[0] == paper[0]]

    # The script has no main guard. With several jobs it takes the path that a GPU takes.
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, kgbuild\n"
        "from kgbuild.pipeline import ingest, machine\n"
        "jobs = int(sys.argv[1])\n"
        "machine.SHARED_DEVICES = ('cpu',) if jobs > 1 else ()\n"
        "ingest._LEAST_SECONDS_BETWEEN_RANKINGS = 0\n"
        "print(kgbuild.Graph().ingest(sys.argv[2:], jobs=jobs, device='cpu').failed)\n"
        "assert 'torch' not in sys.modules\n"
    )
    sources = {path for path in examples.iterdir() if path.suffix != ".md"}
    first, second, third = sorted(sources - {Path(kept["sources"][0][0])})
    processes = [
        subprocess.Popen([sys.executable, script, jobs, *paths], stdout=subprocess.PIPE, text=True)
        for jobs, paths in (("2", [third, second]), ("1", [first, second]))
    ]
    assert [(each.communicate()[0], each.returncode) for each in processes] == [("[]\n", 0)] * 2
    assert contents(db) == whole


def test_a_cluster_gives_the_same_graph_though_a_worker_is_killed(
    examples, ingested_examples, tmp_path
):
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    # A copy of the model, so that it must be sent as the papers are.
    model = shutil.copytree(PACKAGED, tmp_path / "model")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=str(tmp_path),
            silence_logs=50,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        pids = client.run(os.getpid)
        killed = []

        def kill_a_busy_worker():
            while not killed and not finished.wait(0.05):
                for pid in pids.values():
                    if not killed and (children := psutil.Process(pid).children()):
                        psutil.Process(pid).kill()
                        killed.extend(children)

        finished = threading.Event()
        threading.Thread(target=kill_a_busy_worker).start()
        try:
            graph = kgbuild.Graph(tmp_path / "graph.db")
            report = graph.ingest(
                examples, cluster=cluster.scheduler_address, model=model, device="cpu"
            )
        finally:
            finished.set()
    assert (report.read, report.failed) == (4, [])
    assert killed
    assert all_end(killed)
    assert contents(graph.path) == contents(ingested_examples)


def test_a_scheduler_that_is_down_is_one_line(run, examples):
    pytest.importorskip("distributed", reason="Dask is not installed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        finished = run("ingest", examples, "--cluster", f"127.0.0.1:{closed.getsockname()[1]}")
    assert finished.exit_code == 2
    assert finished.stderr.startswith("Error: no Dask scheduler answers")


def test_another_model_redoes_stored_papers_and_an_edited_draft_replaces_itself(
    examples, example_db, tmp_path
):
    model = shutil.copytree(PACKAGED, tmp_path / "model")
    with (model / "config.json").open("a") as config:
        config.write("\n")
    draft = tmp_path / "draft"
    draft.mkdir()
    main = shutil.copy(examples / "lanterntag.tex", draft / "main.tex")
    graph = kgbuild.Graph(example_db)
    assert graph.ingest(draft).updated == 1

    # With a second file it is a tree, and so a source with another path.
    text = main.read_text(encoding="utf-8")
    main.write_text(text.replace("{89.47}", r"{\input{score}}"), encoding="utf-8")
    (draft / "score.tex").write_text("89.99")
    report = graph.ingest(draft, model=model, device="cpu")
    assert (report.read, report.updated) == (1, 5)
    assert "main.tex" not in statuses(example_db)
    assert statuses(example_db)["draft"] == "ok"
    assert graph.ingest(model=model).updated == 0


def test_after_an_upgrade_workers_link_and_rank_to_the_same_graph(
    example_db, ingested_examples, monkeypatch
):
    graph = kgbuild.Graph(example_db)
    (result,) = graph.sql("select min(result_id) as id from results")
    graph.correct(result["id"], value=1.5)
    corrected = contents(example_db)
    with closing(sqlite3.connect(example_db)) as connection, connection:
        connection.execute("update paper_rows set link_version = 'older'")
        connection.execute("update result_rows set method = 'misread', board_id = null")
        connection.execute("update entity_rows set papers = 0")
        connection.execute("delete from entry_rows")
    monkeypatch.setattr(crew, "_SHARES_WORTH_WORKERS", 0)
    for size in ("_RESULTS_A_SHARE", "_ENTITIES_A_SHARE", "_SHARES_A_TRANSACTION"):
        monkeypatch.setattr(update, size, 7)
    monkeypatch.setattr(Crew, "map", lambda *_: pytest.fail("the writer did the work itself"))
    others = set(psutil.Process().children())
    graph.ingest(jobs=2)
    assert contents(example_db) == corrected != contents(ingested_examples)
    assert set(psutil.Process().children()) == others


def test_a_crash_while_linking_again_is_one_line_and_the_next_run_resumes(
    example_db, ingested_examples, run, tmp_path, monkeypatch
):
    with closing(sqlite3.connect(example_db)) as connection, connection:
        connection.execute("update paper_rows set link_version = 'older'")
    (tmp_path / "sitecustomize.py").write_text(
        "import os, kgbuild.resolve\nkgbuild.resolve.Linker.link = lambda *_: os._exit(9)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(crew, "_SHARES_WORTH_WORKERS", 0)
    others = set(psutil.Process().children())
    finished = run("ingest", "--jobs", 2)
    (line,) = finished.stderr.splitlines()
    assert finished.exit_code == 2
    assert "crashed" in line and "--jobs 1" in line
    assert set(psutil.Process().children()) == others
    assert run("ingest", "--jobs", 1).exit_code == 0
    assert contents(example_db) == contents(ingested_examples)


def test_a_worker_imports_scipy_only_for_a_package_that_needs_it(examples, tmp_path, monkeypatch):
    # Stand-ins. transformers imports soxr, like many others, wherever it is installed.
    (tmp_path / "soxr.py").write_text("import scipy")
    (tmp_path / "scipy.py").write_text("open(__file__ + '.imported', 'w').close()")
    (tmp_path / "sklearn.py").write_text("raise SystemError('not needed')")
    monkeypatch.syspath_prepend(tmp_path)
    report = kgbuild.Graph().ingest(examples / "lanterntag.tex", device="cpu")
    assert (report.read, report.failed) == (1, [])
    assert (tmp_path / "scipy.py.imported").exists()


@posix_only
def test_a_full_disk_is_one_line_and_the_next_run_resumes(examples, example_db, tmp_path, run):
    resource = pytest.importorskip("resource")
    folder = shutil.copytree(examples, tmp_path / "library")
    done = subprocess.run(
        [*KGBUILD, "ingest", folder],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
    )
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "disk" in done.stderr
    assert len(contents(example_db)["papers"]) == 4
    assert run("ingest", folder).exit_code == 0
    assert len(contents(example_db)["sources"]) == 8


def test_help_and_the_library_import_nothing_heavy():
    script = "import sys, kgbuild.cli.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "numpy", "pypdfium2", "rdflib", "flask", "requests"} & set(modules)


@posix_only
def test_a_closed_pipe_is_quiet(example_db):
    command = [*KGBUILD, "status"]
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""
