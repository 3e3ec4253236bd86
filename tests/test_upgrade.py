"""A graph that the first release made and the user corrected, upgraded with no source file."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from stored_papers import column, rows

from kgbuild import Graph
from kgbuild.web.app import create_app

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


def test_it_asks_for_the_upgrade_until_it_has_had_it(old, upgraded, tmp_path, run):
    for db, asks in ((old, True), (shutil.copy(upgraded, tmp_path / "new.db"), False)):
        ((result_id, paper_id),) = rows(
            db, "select result_id, paper_id from results where value = 0.375"
        )
        client = create_app(db, 10).test_client()
        pages = f"/result/{result_id}", f"/table?paper={paper_id}&id=t2", "/review"
        texts = [run("correct", result_id, "--confirm", "--db", db).stderr]
        texts += [run("status", "--db", db).stderr, *(client.get(page).text for page in pages)]
        assert ["earlier kgbuild" in text for text in texts] == [asks] * 5


@pytest.mark.parametrize("scope", ["cell", "table"])
def test_a_correction_before_the_upgrade_keeps_links_and_boards(old, scope):
    graph, linked = Graph(old), "select result_id from pwc_links"
    graph.status()
    before = set(column(old, linked))
    (result_id,) = column(old, "select result_id from results where value = 0.375")
    graph.confirm(result_id, scope=scope)
    assert result_id in before and before <= set(column(old, linked))
    names = "select dataset, subset from results where value = ?"
    assert rows(old, names, 0.375) == rows(old, names, 0.414) == [("ETTh1 (96) Multivariate", None)]

    graph.correct(result_id, scope=scope, metric="MAE")
    link = "select dataset, metric from pwc_links where result_id = ?"
    assert ("ETTh1 (96) Multivariate", "MAE") in rows(old, link, result_id)
    graph.correct(result_id, scope=scope, subset="336")
    assert rows(old, names, 0.375) == [("ETTh1", "336")]


def test_a_table_that_was_confirmed_before_the_upgrade_takes_the_usual_names(old, run):
    (result_id,) = column(old, "select result_id from results where value = 0.375")
    Graph(old).confirm(result_id, scope="table")
    assert run("ingest", "--db", old, "--jobs", 1, "--device", "cpu").exit_code == 0
    names = "select dataset, subset, linked from results where value = 0.375"
    assert rows(old, names) == [("ETTh1", "96", 1)]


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
