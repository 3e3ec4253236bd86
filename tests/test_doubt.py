"""Doubtful results, papers that check each other, and what became of each table."""

import itertools
import re
import sqlite3
from contextlib import closing

import pytest
from stored_papers import column, contents, paper, quote, rows, save, score

from kgbuild import Graph
from kgbuild.document import Cell, Table
from kgbuild.extract.folder import model_version
from kgbuild.legend import Legend
from kgbuild.result import RANKED

LOW = RANKED - 0.1  # doubtful, until a second paper prints the number
HIGH = (RANKED + 1) / 2  # ranked, until other papers speak against its table


@pytest.fixture
def db(tmp_path):
    return tmp_path / "kgbuild.db"


@pytest.fixture
def graph(db):
    """The best score on Barkbench is doubtful, and so is the only one on Trunks."""
    scores = [score("Ash", 91.5), score("Oak", 99.5, confidence=LOW)]
    trunks = score("Oak", 70.5, dataset="Trunks", confidence=LOW, table="t2")
    return Graph(save(db, paper("ash", *scores, trunks), paper("elm", score("Elm", 90.5))))


def doubted(db):
    return rows(db, "select method, value from results where doubtful order by 1, 2")


def outcomes(db):
    sql = "select table_id, outcome, reason from paper_tables natural join papers"
    return rows(db, f"{sql} where title like 'Ash%' order by 1")


def test_a_doubtful_result_is_stored_and_counted_but_not_ranked(graph, db):
    assert rows(db, "select rank, method from leaderboards order by 1") == [(1, "Ash"), (2, "Elm")]
    sql = "select dataset, entries, papers, results, doubtful from boards order by 1"
    assert rows(db, sql) == [("Barkbench", 2, 2, 3, 1), ("Trunks", 0, 0, 1, 1)]
    assert rows(db, "select count(board_id), count(entry_id) from results where doubtful") == [
        (2, 0)
    ]
    assert graph.status().counts["doubtful results"] == 2


def test_a_ranking_adds_the_doubtful_on_request_and_without_a_rank(graph, run):
    text = run("leaderboard", "barkbench").stdout
    assert "Oak" not in text
    assert "Too doubtful to rank: 1 result." in text and "See --doubtful." in text
    listed = run("leaderboard", "barkbench", "--doubtful", "--format", "json").json()
    assert [(row["rank"], row["method"], row["doubtful"]) for row in listed] == [
        (None, "Oak", True),
        (1, "Ash", False),
        (2, "Elm", False),
    ]
    assert re.search(
        r"\n +Oak \[doubtful\] +99\.5", run("leaderboard", "bark", "--doubtful").stdout
    )
    assert "own, headline, doubtful" in run("show", listed[0]["result_id"]).stdout


def test_a_board_of_doubtful_results_is_listed_only_on_request(graph, run):
    def listed(*options):
        return [row["dataset"] for row in run("leaderboard", *options, "--format", "json").json()]

    assert listed() == ["Barkbench"]
    assert listed("--doubtful") == ["Barkbench", "Trunks"]
    assert listed("trunks", "--doubtful") == ["Trunks"]
    assert "--doubtful" in run("leaderboard", "trunks").stderr
    assert [hit["kind"] for hit in graph.search("trunks")] == ["dataset"]


@pytest.mark.parametrize("filters", [{}, {"doubtful": True}])
def test_no_comparison_has_a_doubtful_result(graph, filters):
    assert [row["method"] for row in graph.compare("barkbench", **filters)] == ["Ash", "Elm"]


def test_a_doubtful_result_is_exported_but_is_no_entry_and_never_the_best(graph):
    for ask in (graph.sql, graph.sparql):
        assert [(row["method"], row["value"]) for row in ask("best-per-dataset")] == [("Ash", 91.5)]
    found = graph.sparql(
        "select ?value ?doubtful (bound(?entry) as ?ranked) { ?result a kg:Result ; kg:value ?value"
        " optional { ?result kg:doubtful ?doubtful } optional { ?entry kg:result ?result } }"
        " order by ?value"
    )
    assert [tuple(row.values()) for row in found] == [
        (70.5, True, False),
        (90.5, None, True),
        (91.5, None, True),
        (99.5, True, False),
    ]


def test_a_doubtful_score_is_not_shown_beside_a_ranked_one(db):
    recall = score("Ash", 80.5, metric="Recall", confidence=LOW)
    elm = [score("Elm", 90.5), score("Elm", 70.5, metric="Recall")]
    graph = Graph(save(db, paper("ash", score("Ash", 91.5), recall), paper("elm", *elm)))
    assert [row["Recall"] for row in graph.leaderboard("barkbench f1")] == [None, 70.5]


@pytest.mark.parametrize("options", [["--confirm"], ["--method", "Oak large"]])
def test_what_the_user_vouched_for_is_ranked_until_that_is_undone(graph, db, run, options):
    before = contents(db)
    (result_id,) = column(db, "select result_id from results where value = 70.5")
    assert run("correct", result_id, *options).exit_code == 0
    sql = "select rank, confidence from leaderboards where result_id = ?"
    assert rows(db, sql, result_id) == [(1, 1.0)]
    assert outcomes(db)[1] == ("t2", "results", None)
    graph.undo(1)
    assert contents(db) == before


@pytest.mark.parametrize(
    ("printed", "other", "lifted"),
    [
        ("91.5", quote("Ash", 91.5), True),
        ("0.915", quote("Ash", 91.5), True),
        ("91.5", quote("Ash", 91.6), False),
        ("91.5", quote("Oak", 91.5), False),
        ("91.5", quote("Ash", 91.5, dataset="Trunks"), False),
        ("91", quote("Ash", 91), False),  # equal by chance
    ],
)
def test_another_paper_that_prints_the_number_lifts_a_doubt(db, printed, other, lifted):
    save(db, paper("ash", score("Ash", printed, confidence=LOW)), paper("elm", other))
    assert doubted(db) == ([] if lifted else [("Ash", float(printed))])


def test_a_paper_does_not_confirm_itself(db):
    twice = [score("Ash", 91.5, confidence=LOW, table=table) for table in ("t1", "t2")]
    save(db, paper("ash", *twice), paper("elm", quote("Ash", 90.5)))
    assert doubted(db) == [("Ash", 91.5)] * 2


def test_a_doubt_returns_when_the_confirming_paper_is_removed(db):
    ash = paper("ash", score("Ash", 91.5, confidence=LOW))
    assert outcomes(save(db, ash)) == [("t1", "doubtful results", None)]
    alone = contents(db, ["results", "boards", "paper_tables"])
    save(db, paper("elm", quote("Ash", 91.5, "ash"), arxiv_id="2001.00002"))
    assert outcomes(db) == [("t1", "results", None)]
    assert rows(db, "select role, sources from leaderboards") == [("own", 2)]
    Graph(db).remove("2001.00002")
    assert contents(db, alone) == alone


def witnesses():
    return [
        paper(name, quote("Yew", 90.5 + n), quote("Oak", 80.5 + n))
        for n, name in enumerate(["elm", "fir"])
    ]


def stray(yew=45.5, oak=40.5):
    scores = [quote("Yew", yew), quote("Oak", oak), score("Ash", 47.5)]
    return paper("ash", *(each | {"confidence": HIGH} for each in scores))


def test_a_table_far_from_what_two_papers_give_its_methods_is_doubtful(db):
    first, second = witnesses()
    assert doubted(save(db, stray(), first)) == []
    assert doubted(save(db, second)) == [("Ash", 47.5), ("Oak", 40.5), ("Yew", 45.5)]
    assert outcomes(db) == [("t1", "doubtful results", None)]

    Graph(db).confirm(*column(db, "select result_id from results where method = 'Ash'"))
    assert doubted(db) == [("Oak", 40.5), ("Yew", 45.5)]


def test_one_method_that_agrees_clears_its_table(db):
    assert doubted(save(db, stray(oak=79.5), *witnesses())) == []


def test_doubts_do_not_depend_on_the_order_of_arrival(tmp_path):
    first, second = witnesses()
    lifted = paper("yew", score("Yew", 90.5, confidence=LOW))
    expected = contents(save(tmp_path / "at-once.db", first, second, stray(), lifted))
    assert [method for method, _ in doubted(tmp_path / "at-once.db")] == ["Ash", "Oak", "Yew"]
    for n, order in enumerate(itertools.permutations([second, stray(), lifted])):
        db = tmp_path / f"{n}.db"
        for each in (*order[:2], first, order[2]):
            save(db, each)
        assert contents(db) == expected


def test_each_table_has_an_outcome_and_show_names_those_that_gave_nothing(db, run):
    source, read = paper(
        "ash",
        score("Ash", 91.5),
        score("Ash", 50.5, table="t2", confidence=LOW),
        score("Ash", 60.5, table="t3", dataset=None),
    )
    for table_id, text in [("t4", "14,987"), ("t5", "words"), ("t6", "1.5")]:
        read.document.tables.append(Table(table_id, [Cell(text, 0, 0)], table_id[1]))
    read.extraction.legends = [Legend("t6", unread="it is too large")]
    assert outcomes(save(db, (source, read))) == [
        ("t1", "results", None),
        ("t2", "doubtful results", None),
        ("t3", "results", "it names no dataset"),
        ("t4", "no scores", "its numbers are not scores"),
        ("t5", "no scores", "it has no numbers"),
        ("t6", "not read", "it is too large"),
    ]
    silent = run("show", "ash trees").stdout.partition("Tables with no row on a board")[2]
    assert re.search(r"\n6 +not read +it is too large", silent)
    assert "it names no dataset" in silent
    assert re.search(r"\nunnumbered +doubtful results +none is sure enough to rank", silent)

    with closing(sqlite3.connect(db)) as connection, connection:  # nothing is left to read again
        connection.execute("update source_rows set model_version = ?", [model_version()])
    summary = " ".join(run("ingest", "--jobs", 1).stderr.split())
    tables = "Tables: 2 with results, 1 with doubtful results, 2 with no scores, 1 not read."
    assert f"{tables} Doubtful results, which are stored but not ranked: 1." in summary
