"""The database as a file: its schema, its migrations, and its safety."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Migrations
from stored_papers import column, contents, linker, paper, quote, rows, save, score

from kgbuild.errors import KgbuildError
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.store import Store, connect_readonly, connection, migrations, revision, writer

SCHEMAS = sorted((Path(__file__).parent / "schemas").glob("*.sql"))

CONTRACT = {
    "papers": "paper_id title authors year arxiv_id doi",
    "sources": "source_path paper_id format reader status error",
    "cells": "paper_id source_path table_id row col text bold",
    "entities": "entity_id type name pwc_id ito_path",
    "ito_paths": "entity_id path ito_id",
    "mentions": "paper_id section start end text type entity_id salient",
    "relations": "paper_id task dataset metric method confidence",
    "results": "result_id task dataset subset split metric method setting params value spread"
    " printed task_text dataset_text metric_text method_text role ablation headline confidence"
    " board_id linked pwc_task pwc_dataset pwc_method ito_path paper_id source_path table_id row"
    " col page box sentence cited_title cited_year cited_paper_id origin_result_id",
    "conditions": "result_id name value",
    "pwc_links": "result_id task dataset metric confidence",
    "leaderboards": "board_id task dataset subset split metric higher_is_better rank method setting"
    " params value printed role paper_id title year result_id",
}


def trees(count):
    return [
        paper(f"tree{n}", score(f"M{n}", 80 + n / 4), quote("M0", 80.0, "tree0"))
        for n in range(count)
    ]


@pytest.fixture
def db(tmp_path):
    return save(tmp_path / "kgbuild.db", *trees(2))


def test_the_views_start_with_the_documented_columns(db):
    for view, names in CONTRACT.items():
        columns = column(db, "select name from pragma_table_info(?)", view)
        assert columns[: len(names.split())] == names.split()


@pytest.mark.parametrize(
    "query",
    [
        "leaderboards where board_id = 'x'",
        "leaderboards where dataset_id = 'x'",
        "results where result_id = 'x'",
        "results where paper_id = 'x'",
        "results where entry_id = 'x'",
        "results where method_id = 'x'",
        "conditions where result_id = 'x'",
        "pwc_links where result_id = 'x'",
        "cells where paper_id = 'x'",
        "mentions where entity_id = 'x'",
        "paper_entities where paper_id = 'x'",
        "conflicts where board_id = 'x'",
    ],
)
def test_looking_one_thing_up_scans_no_table(db, query):
    plan = [row[-1] for row in rows(db, f"explain query plan select * from {query}")]
    assert [step for step in plan if not step.startswith("SEARCH") or "AUTOMATIC" in step] == []


@pytest.mark.parametrize("dump", SCHEMAS, ids=lambda dump: dump.stem)
def test_each_released_schema_migrates_to_the_present_one(db, tmp_path, dump):
    old = tmp_path / "old.db"
    with closing(sqlite3.connect(old)) as restoring:
        restoring.executescript(dump.read_text(encoding="utf-8"))
    with Store(old) as store:
        assert refresh(store) == 1
    schema = "select name, sql from sqlite_master order by name"
    assert rows(old, schema) == rows(db, schema)
    assert rows(old, "select dataset, value from leaderboards where method = 'AshNet'") == [
        ("CIFAR-10", 92.55)
    ]


def test_there_is_a_dump_of_each_schema():
    assert [int(dump.stem) for dump in SCHEMAS] == list(range(1, connection.SCHEMA_VERSION + 1))


def test_a_migration_that_fails_leaves_the_database_as_it_was(db, monkeypatch):
    later = Migrations("later")

    @later()
    def half_done(database):
        database.executescript("drop view results; delete from paper_rows; select no_such_column;")

    before = contents(db)
    monkeypatch.setattr(migrations, "migrations", later)
    monkeypatch.setattr(writer, "SCHEMA_VERSION", connection.SCHEMA_VERSION + 1)
    with pytest.raises(KgbuildError, match="no_such_column"):
        Store(db)
    assert contents(db) == before


def newer(path):
    save(path)
    rows(path, "pragma user_version = 99")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer kgbuild"),
        (lambda path: rows(path, "create table papers (title)"), "another program"),
        (lambda path: path.write_text("my notes\n" * 50), "not a kgbuild database"),
        (lambda path: path.write_text("x"), "not a kgbuild database"),
        (lambda path: path.write_bytes(save(path).read_bytes()[:6000]), "damaged"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_refused_untouched(
    run, tmp_path, examples, make, cause
):
    path = tmp_path / "kgbuild.db"
    make(path)
    before = path.read_bytes()
    for command in (["ingest", examples], ["status"], ["remove", "x"]):
        finished = run(*command)
        assert (finished.exit_code, cause in finished.stderr) == (2, True), finished.stderr
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX pipes and links")
def test_a_pipe_or_a_looping_link_is_no_database_and_no_paper(run, db, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("pipe", "loop"):
        assert "not a kgbuild database" in run("status", "--db", tmp_path / name).stderr
        assert "no paper" in run("remove", tmp_path / name).stderr


@pytest.fixture
def without_privileges():
    """What to put before a command so that file permissions bind it, as they do not bind root."""
    if os.name == "nt":
        pytest.skip("needs POSIX permissions")
    if os.getuid() != 0:
        return []
    if not shutil.which("unshare") or subprocess.run(["unshare", "-U", "true"]).returncode:
        pytest.skip("root needs unshare to give up its privileges")
    return ["unshare", "-U"]


@pytest.mark.parametrize(
    ("locked", "beside"), [("folder", []), ("folder", ["kgbuild.db-wal"]), ("file", [])]
)
def test_a_read_only_database_is_read_and_left_as_it_is(db, without_privileges, locked, beside):
    def kgbuild(*arguments):
        command = [*without_privileges, sys.executable, "-m", "kgbuild", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    for name in beside:
        db.with_name(name).touch()
    files = sorted(db.parent.iterdir())
    (db.parent if locked == "folder" else db).chmod(0o555)
    count = kgbuild("query", "sql", "select count(*) from results", "--format", "csv")
    removal = kgbuild("remove", "x")
    db.parent.chmod(0o755)
    assert count.stdout.split()[1:] == ["4"], count.stderr
    assert (removal.returncode, "read-only" in removal.stderr) == (2, True)
    assert sorted(db.parent.iterdir()) == files


def test_a_reader_sees_only_whole_papers_and_is_never_locked_out(db):
    with Store(db) as store, closing(connect_readonly(db)) as reader:
        before = revision(reader)
        with store.transaction():
            save_paper(store, *paper("ash", score("Ash", 91.5)), linker())
            assert reader.execute("select count(*) from papers").fetchall() == [(2,)]
        assert reader.execute("select count(*) from papers").fetchall() == [(3,)]
        assert revision(reader)[0] == before[0] + 1
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            reader.execute("delete from paper_rows")


def test_writers_wait_for_each_other_even_while_creating_the_file(tmp_path):
    papers = trees(12)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: save(tmp_path / "shared.db", *papers[n::4]), range(4)))
    assert contents(tmp_path / "shared.db") == contents(save(tmp_path / "alone.db", *papers))


def test_a_writer_gets_its_turn_between_the_transactions_of_a_busy_one(db, monkeypatch):
    def interject():
        with Store(db) as other, other.transaction():
            other.set_setting("interjected", "yes")

    monkeypatch.setattr(writer, "_TURN_SECONDS", 0.2)
    with ThreadPoolExecutor(1) as pool, Store(db) as store:
        for turn in range(8):
            with store.transaction():
                if interjected := store.setting("interjected"):
                    break
                if turn == 0:
                    pool.submit(interject)
                time.sleep(0.25)
    assert interjected


def test_a_full_disk_is_a_message_and_the_next_run_resumes(db, tmp_path):
    papers = trees(30)
    with Store(db) as store, pytest.raises(KgbuildError, match="disk is full"):
        store.connection.execute("pragma max_page_count = 1")  # no more than it has now
        for source, read in papers:
            save_paper(store, source, read, linker())
    assert column(db, "pragma integrity_check") == ["ok"]
    assert column(db, "select count(*) - 2 * (select count(*) from papers) from results") == [0]
    assert contents(save(db, *papers)) == contents(save(tmp_path / "whole.db", *papers))


DYING = """
import itertools, os, sys
from test_store import Store, linker, refresh, save_paper, trees
with Store(sys.argv[1], create=True) as store:
    seen = itertools.count(1)
    store.connection.execute("pragma cache_size = 1")  # so that half-done work reaches the disk
    die = lambda sql: sys.argv[2] in sql and next(seen) == 4 and os._exit(9)
    store.connection.set_trace_callback(die)
    for source, read in trees(5):
        save_paper(store, source, read, linker())
    refresh(store, linker())
"""


@pytest.mark.parametrize("statement", ["INTO result_rows", "INTO entry_rows"])
def test_a_killed_writer_leaves_whole_papers_and_the_next_run_resumes(tmp_path, statement):
    db = tmp_path / "killed.db"
    command = [sys.executable, "-c", DYING, db, statement]
    assert subprocess.run(command, cwd=Path(__file__).parent, check=False).returncode == 9
    with closing(connect_readonly(db)) as reader:
        assert reader.execute("pragma integrity_check").fetchall() == [("ok",)]
        counts = reader.execute("select count(*) from results group by paper_id").fetchall()
    assert counts == [(2,)] * column(db, "select count(*) from sources")[0]
    resumed = save(db, *trees(5)[len(counts) :])
    assert contents(resumed) == contents(save(tmp_path / "whole.db", *trees(5)))


def test_a_refresh_writes_nothing_unless_a_stage_has_changed(db, monkeypatch):
    with Store(db) as store:
        before = revision(store.connection)
        assert refresh(store) == 0 and revision(store.connection) == before
        monkeypatch.setattr("kgbuild.resolve.linker.VERSION", -1)
        assert refresh(store, Linker()) == 2
        assert refresh(store) == 0


def test_a_paper_that_cannot_be_linked_again_is_kept_and_recovers(db, monkeypatch):
    before = contents(db)
    with Store(db) as store:
        monkeypatch.setattr("kgbuild.resolve.linker.VERSION", -1)
        with monkeypatch.context() as faulty:
            faulty.setattr(Linker, "link", lambda *_: 1 / 0)
            refresh(store, Linker())
        assert column(db, "select distinct status from sources") == ["failed"]
        assert contents(db)["results"] == before["results"]
        monkeypatch.setattr("kgbuild.resolve.linker.VERSION", -2)
        refresh(store, Linker())
    assert contents(db)["sources"] == before["sources"]


def test_reading_imports_nothing_heavy(db):
    script = "import sys, kgbuild.store as s; s.connect_readonly(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, db], text=True).split()
    assert {"sqlite_utils", "numpy", "torch"}.isdisjoint(loaded) and "sqlite3" in loaded
