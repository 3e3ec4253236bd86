"""`correct` and `remove`."""

import json

import pytest
from stored_papers import column, contents, paper, quote, rows, save, score

from kgbuild import Graph

ASH = {"arxiv_id": "2001.00001", "format": "pdf"}


def ash(**metadata):
    return paper("ash", score("Ash", 19.5), score("Ash small", 88.5), **(ASH | metadata))


@pytest.fixture
def db(tmp_path):
    elm = paper("elm", score("Elm", 90.5, dataset="Trunks"), quote("Ash small", 88.5, "ash"))
    return save(tmp_path / "kgbuild.db", ash(), elm)


def id_of(db, method):
    return column(db, "select result_id from results where method = ? and role = 'own'", method)[0]


def ranking(db):
    sql = "select method, value from leaderboards where dataset = 'Barkbench' order by rank"
    return rows(db, sql)


def test_a_change_shows_everywhere_keeps_the_reading_and_can_be_undone(db, run):
    before, result_id = contents(db), id_of(db, "Ash")
    assert (
        run("correct", result_id[:8], "--value", 91.5, "--params", "7B", "--note", "typo").exit_code
        == 0
    )
    assert ranking(db) == [("Ash", 91.5), ("Ash small", 88.5)]
    assert rows(db, "select printed, params, confidence from results where corrected") == [
        ("19.5", 7e9, 1)
    ]
    assert "91.5" in run("export", "ttl").stdout
    (listed,) = run("correct", "--list", "--format", "json").json()
    assert (listed["result_id"], listed["applies"], listed["note"]) == (result_id, 1, "typo")
    assert json.loads(listed["original"])["value"] == 19.5
    assert "value: 19.5 → 91.5" in run("correct", "--list").stdout

    assert run("correct", "--undo", listed["correction_id"]).exit_code == 0
    assert contents(db) == before


def test_a_result_is_linked_only_while_its_names_are_a_leaderboards(db):
    graph, result_id = Graph(db), id_of(db, "Ash")
    sql = "select dataset, metric, linked, dataset_text from results where corrected"
    graph.correct(result_id, task="NER", dataset="CoNLL 2003 (English)")
    assert rows(db, sql) == [("CoNLL 2003 (English)", "F1", 1, "Barkbench")]
    assert column(db, "select dataset from pwc_links order by 1") == [
        "CoNLL 2003 (English)",
        "CoNLL03",
    ]
    graph.correct(result_id, metric="Word error rate")
    assert rows(db, "select * from pwc_links") == []
    assert rows(db, sql)[0][1:3] == ("Word error rate", 0)
    assert column(db, "select higher_is_better from leaderboards where method = 'Ash'") == [0]


@pytest.mark.parametrize(
    ("wording", "names"),
    [("ETTh1 (192) Multivariate", ("ETTh1", "192")), ("Trunks (old)", ("Trunks (old)", None))],
)
def test_only_a_leaderboards_wording_of_a_dataset_holds_a_subset(db, wording, names):
    Graph(db).correct(id_of(db, "Ash"), dataset=wording)
    assert rows(db, "select dataset, subset from results where corrected") == [names]


def test_a_rejected_result_is_gone_until_that_is_undone(db, run):
    result_id = id_of(db, "Ash small")
    assert run("correct", result_id, "--reject").exit_code == 0
    assert column(db, "select role from results where method = 'Ash small'") == ["quoted"]
    assert column(db, "select count(origin_result_id) from results") == [0]
    assert "--undo 1" in run("correct", result_id, "--value", 1).stderr
    run("correct", "--undo", 1)
    assert column(db, "select origin_result_id from results where role = 'quoted'") == [result_id]


def test_corrections_outlast_a_new_read_and_a_better_source(db):
    graph = Graph(db)
    graph.correct(id_of(db, "Ash"), value=91.5)
    graph.reject(id_of(db, "Ash small"))
    save(db, ash())
    assert column(db, "select value from results where paper_id like 'arxiv:%'") == [91.5]

    reworded = [
        score("Other", 19.5),
        score("Ash small [3]", "88.50"),
        score("Ash", 19.5, table="t2"),
    ]
    save(db, paper("ash", *reworded, arxiv_id="2001.00001"))
    assert rows(
        db, "select method, value from results where paper_id like 'arxiv:%' order by 1"
    ) == [
        ("Ash", 91.5),
        ("Other", 19.5),
    ]


def test_a_correction_knows_its_row_by_the_numbers_when_the_name_is_printed_otherwise(db):
    def read(method, format):
        scores = [quote(method, n, metric=f"Top-{n:.0f} error") for n in (1.25, 5.25, 9.25)]
        source, stored = paper("fir", *scores, format=format)
        for col, result in enumerate(stored.linked.results, start=1):
            result.reading.row, result.reading.col = 0, col
        return source, stored

    save(db, read("Yew et al. (2019)", "pdf"))
    Graph(db).reject(*column(db, "select result_id from results where value = 5.25"))
    save(db, read("[7]", "latex"))
    assert column(db, "select value from results where method = '[7]' order by 1") == [1.25, 9.25]


def test_a_correction_follows_a_paper_to_its_new_id(db):
    Graph(db).correct(id_of(db, "Elm"), metric="Recall")
    save(db, paper("elm", score("Elm", 90.5, dataset="Trunks"), arxiv_id="2001.00002", version=2))
    assert rows(db, "select paper_id, metric from results where method = 'Elm'") == [
        ("arxiv:2001.00002", "Recall")
    ]


def test_a_correction_that_no_longer_matches_is_listed_and_changes_nothing(db, run):
    Graph(db).correct(id_of(db, "Ash"), value=91.5)
    changed = [score("Ash", 91.7), score("Ash small", 19.5), score("Ash", 19.5, dataset="Trunks")]
    save(db, paper("ash", *changed, arxiv_id="2001.00001"))
    assert column(db, "select sum(corrected) from results") == [0]
    assert "Unmatched correction" in run("status").stdout


def test_an_added_result_has_its_cell_and_can_be_corrected(db, run):
    add = ["correct", "--add", "2001.00001", "--method", "Sapling", "--dataset", "barkbench"]
    add += ["--metric", "F1", "--value", 88.5, "--role", "reproduced"]
    assert run(*add).exit_code == 0
    sql = 'select result_id, table_id, "row", col, headline from results where method = ?'
    ((result_id, *evidence),) = rows(db, sql, "Sapling")
    assert evidence == ["t1", 1, 1, 0]
    assert ("Sapling", 88.5) in ranking(db)
    assert "already added" in run(*add).stderr
    assert "t1:1:1 does" in run(*add, "--cell", "t1:0:1").stderr

    run("correct", result_id, "--method", "Seedling")
    save(db, ash(format="latex"))
    assert rows(db, sql, "Seedling") == [(result_id, *evidence)]


def test_two_names_become_one_entity_in_later_papers_too(db, run):
    before = contents(db)
    assert run("correct", "--same", "Trunks", "Barkbench").exit_code == 0
    assert ranking(db) == [("Elm", 90.5), ("Ash small", 88.5), ("Ash", 19.5)]
    assert column(db, "select name from entities where type = 'dataset'") == ["Barkbench"]
    assert "already one" in run("correct", "--same", "Barkbench", "Trunks").stderr
    run("correct", "--undo", 1)
    assert contents(db) == before

    run("correct", "--same", "Trunks", "Barkbench")
    run("correct", "--same", "dataset:barkbench", "CIFAR-10")
    save(db, paper("fir", score("Fir", 95.5, dataset="Trunks")))
    assert column(db, "select distinct dataset from leaderboards") == ["CIFAR-10"]
    assert column(db, "select distinct entity_id from mentions") == ["dataset:cifar10"]


def test_a_removed_paper_leaves_nothing_and_stays_out(db, run, tmp_path):
    elm = paper("elm", score("Elm", 90.5, dataset="Trunks"), quote("Ash small", 88.5, "ash"))
    without = contents(save(tmp_path / "without.db", elm))
    assert run("remove", "https://arxiv.org/abs/2001.00001v2").exit_code == 0
    save(db, ash(), ash(format="latex", arxiv_id=None))
    assert contents(db) | {"sources": []} == without | {"sources": []}
    assert column(db, "select status from sources order by 1") == ["ok", "skipped", "skipped"]
    assert column(db, "select count(*) from copies") == [1]
    assert rows(db, "select * from paper_search('title:ash')") == []

    assert "Ingest the paper" in run("correct", "--undo", 1).stderr
    assert column(db, "select status from sources") == ["ok"]
    assert column(save(db, ash()), "select count(*) from papers") == [2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["correct"], "Give a RESULT_ID"),
        (["correct", "ID"], "Give a RESULT_ID"),
        (["correct", "ID", "--reject", "--value", "1"], "Give a RESULT_ID"),
        (["correct", "ID", "--value", "nan"], "must be a number"),
        (["correct", "ID", "--split", "valid"], "test, dev, train"),
        (["correct", "ID", "--params", "big"], "not a model size"),
        (["correct", "ID", "--method", "a\udcffb"], "plain text"),
        (["correct", "ID", "--reject", "--note", "a\udcffb"], "not valid text"),
        (["correct", "0000000000", "--reject"], "no result"),
        (["correct", "--undo", "9" * 30], "no correction"),
        (["correct", "--add", "2001.00001", "--value", "1"], "method, dataset, metric"),
        (["correct", "--same", "Trunks", "Elm"], "one type"),
        (["correct", "--same", "Trunks", "Nonesuchset"], "no entity"),
        (["remove", "Trees"], "no paper"),
        (["remove", "a\udcffb"], "not valid text"),
    ],
)
def test_a_wrong_call_names_its_cause_and_changes_nothing(db, run, arguments, cause):
    before = contents(db, ["results", "corrections", "revisions"])
    finished = run(*(id_of(db, "Ash") if each == "ID" else each for each in arguments))
    assert (finished.exit_code, cause in finished.stderr) == (2, True), finished.stderr
    assert contents(db, before) == before


def test_correcting_creates_no_database(run, tmp_path):
    assert "no database" in run("correct", "abcdef12", "--reject").stderr
    assert list(tmp_path.iterdir()) == []
