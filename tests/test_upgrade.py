"""A graph that the first release made and the user corrected, upgraded with no source file."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from stored_papers import column, rows

from kgbuild import Graph

DUMP = Path(__file__).with_name("corrected_graph.sql")
VOUCHED_FOR = "select result_id, method, value, role, corrected from results where confirmed"


def restore(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(f"begin; {DUMP.read_text(encoding='utf-8')} commit;")
    return db


@pytest.fixture
def old(tmp_path):
    return restore(tmp_path / "old.db")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory, run):
    db = restore(tmp_path_factory.mktemp("upgrade") / "graph.db")
    finished = run("ingest", "--db", db, "--jobs", 1, "--device", "cpu")
    assert (finished.exit_code, "1 updated" in finished.stderr) == (0, True), finished.stderr
    rows(db, "pragma wal_checkpoint(truncate)")
    return db


def test_it_can_be_browsed_before_the_upgrade(old):
    assert column(old, "pragma user_version") == [1]
    ranked = Graph(old).leaderboard("conll03 f1")
    assert [row["F1"] for row in ranked] == [92.55, 91.85, 91.21, 90.94]


def test_every_correction_still_applies(old, upgraded):
    assert column(upgraded, "select applies from corrections") == [1] * 10
    assert sorted(rows(upgraded, VOUCHED_FOR)) == sorted(rows(old, VOUCHED_FOR))
    assert rows(upgraded, "select * from results where value in (91.62, 310.5)") == []  # rejected


def test_what_was_vouched_for_is_on_the_board_of_the_names_that_the_user_saw(upgraded):
    assert rows(
        upgraded,
        "select dataset, subset, metric, method, value from leaderboards where result_id in"
        " (select result_id from results where confirmed) order by value",
    ) == [
        ("ETTh1", "96", "MSE", "YewNet large", 0.414),
        ("ETTh1", "192", "MAE", "YewNet", 0.419),  # moved to "ETTh1 (192) Multivariate"
        ("CIFAR-10", None, "Accuracy", "AshNet", 0.75),  # added, then its dataset merged
        ("CoNLL-2003", None, "Cents a page", "AshNet", 0.85),
        ("CoNLL-2003", None, "Energy (J)", "AshNet", 64.5),
        ("CoNLL-2003", None, "F1", "OakNet", 91.21),
        ("CoNLL-2003", None, "F1", "ElmNet", 91.85),
    ]


def test_the_rest_takes_the_usual_names_and_keeps_its_id_and_link(old, upgraded):
    (result_id,) = column(old, "select result_id from results where value = 0.375")
    sql = "select dataset, subset from results where result_id = ?"
    assert rows(old, sql, result_id) == [("ETTh1 (96) Multivariate", None)]
    assert rows(upgraded, sql, result_id) == [("ETTh1", "96")]
    sql = "select dataset, metric from pwc_links where result_id = ?"
    assert ("ETTh1 (96) Multivariate", "MSE") in rows(upgraded, sql, result_id)


def test_a_cell_that_the_model_passes_over_stays_only_while_it_is_confirmed(upgraded, tmp_path):
    db = shutil.copy(upgraded, tmp_path / "kgbuild.db")
    energy = "select value, table_id, \"row\", col from results where metric = 'Energy (J)'"
    assert rows(db, energy) == [(64.5, "t3", 2, 2)]
    Graph(db).undo(6)
    assert rows(db, energy) == []
