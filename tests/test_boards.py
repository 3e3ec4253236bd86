"""Results of several papers on one board: direction, scale, quotes, origins and conflicts."""

import random

import pytest
from stored_papers import column, contents, paper, quote, rows, save, score, title_of


@pytest.fixture
def db(tmp_path):
    return tmp_path / "graph.db"


def board(db, columns="rank, method, value"):
    return rows(db, f"select {columns} from leaderboards order by board_id, rank, method")


def test_ties_share_a_rank_and_ablations_are_left_out(db):
    save(
        db,
        paper("ash", score("Ash", 91.5), score("Ash no bark", 95.0, ablation=True)),
        paper("elm", score("Elm", 91.5), score("Elm small", 90.0)),
    )
    assert board(db) == [(1, "Ash", 91.5), (1, "Elm", 91.5), (3, "Elm small", 90.0)]
    assert column(db, "select count(distinct board_id) from results") == [1]


def test_an_error_ranks_upwards_and_never_with_accuracy(db):
    save(
        db,
        paper("ash", score("Ash", 4.5, metric="Error rate"), score("Ash", 95.5, metric="Accuracy")),
        paper("elm", score("Elm", 3.5, metric="Err.")),
    )
    errors = "select method from leaderboards where not higher_is_better order by rank"
    assert column(db, errors) == ["Elm", "Ash"]
    assert column(db, "select count(*) from boards") == [2]


def test_most_papers_decide_the_direction_of_an_unknown_metric(db):
    shown = {"ash": False, "elm": False, "fir": True, "oak": None}
    save(
        db,
        *(
            paper(name, score(name, 10 + n, metric="Knots", higher_is_better=higher))
            for n, (name, higher) in enumerate(shown.items())
        ),
    )
    assert board(db, "method") == [("ash",), ("elm",), ("fir",), ("oak",)]


def test_an_unstated_split_ranks_with_test_and_not_with_dev(db):
    save(
        db,
        paper("ash", score("Ash", 91.5, split="test"), score("Ash", 94.5, split="dev")),
        paper("elm", score("Elm", 92.5)),
    )
    assert sorted(board(db, "split, rank, method")) == [
        ("dev", 1, "Ash"),
        ("test", 1, "Elm"),
        ("test", 2, "Ash"),
    ]
    assert column(db, "select split from results where method = 'Elm'") == [None]


@pytest.mark.parametrize(
    ("metric", "tables", "values"),
    [
        ("F1", [["0.935"], ["93.4"]], [93.5, 93.4]),
        ("F1", [["0.935"], ["0.91"], ["93.4"]], [0.935, 0.934, 0.91]),
        ("F1", [["0.935", "93.4", "90.1"]], [93.5, 93.4, 90.1]),
        ("Accuracy", [["0.9", "45.5"], ["60.1"]], [60.1, 45.5, 0.9]),
        ("Accuracy", [["0.95%"], ["60.1"]], [60.1, 0.95]),
        ("Error", [["0.35"], ["1.20"], ["2.5"]], [0.35, 1.2, 2.5]),
        ("Error", [["0.035"], ["4.20"]], [3.5, 4.2]),
        ("Error", [["0.35"], ["0.42"], ["20.5"]], [0.35, 0.42, 20.5]),
        ("Score", [["0.42"], ["41.5"], ["4379"]], [4379, 41.5, 0.42]),
        ("MAE", [["0.12"], ["11.5"]], [0.12, 11.5]),
        ("RMSE", [["0.125"], ["11.5"]], [0.125, 11.5]),
        ("Top-5 accuracy", [["0.952"], ["94.2"]], [95.2, 94.2]),
        ("PSNR", [["0.95"], ["28.5"]], [28.5, 0.95]),
        ("Knots", [["0.52"], ["3.5"]], [3.5, 0.52]),
        ("Knots", [["0.52"], ["48.5"]], [52.0, 48.5]),
    ],
)
def test_a_board_has_one_scale(db, metric, tables, values):
    save(
        db,
        *(
            paper(f"tree{n}", *(score(f"M{text}", text, metric=metric) for text in table))
            for n, table in enumerate(tables)
        ),
    )
    assert column(db, "select value from leaderboards order by rank") == values
    printed = sorted(float(text.rstrip("%")) for table in tables for text in table)
    assert column(db, "select value from results order by 1") == printed


def test_a_number_that_five_papers_quote_is_one_row_credited_to_the_cited_paper(db):
    names = ["Yew et al. (2019)", "YewNet", "YewNet", "[4]", "Yew tagger"]
    save(db, *(paper(f"tree{n}", quote(name, 90.94, "yew")) for n, name in enumerate(names)))
    assert board(db, "value, role, paper_id, title, year, sources") == [
        (90.94, "quoted", None, title_of("yew"), 2019, 5)
    ]


def test_a_quote_points_to_its_origin_and_takes_its_split(db):
    save(db, paper("elm", quote("Yew et al.", 94.75, "yew"), quote("Yew", 90.9, "yew")))
    assert sorted(board(db, "split")) == [("test",), ("test",)]

    save(
        db, paper("yew", score("YewNet", 94.75, split="dev"), score("YewNet", 90.94, split="test"))
    )
    assert sorted(board(db, "split, method, value, role, title, year, sources")) == [
        ("dev", "YewNet", 94.75, "own", title_of("yew"), 2020, 2),
        ("test", "YewNet", 90.94, "own", title_of("yew"), 2020, 2),
    ]
    assert rows(
        db,
        "select q.value, q.split, o.value, q.cited_paper_id = o.paper_id"
        " from results q join results o on o.result_id = q.origin_result_id order by 1",
    ) == [(90.9, "test", 90.94, 1), (94.75, "dev", 94.75, 1)]
    assert rows(db, "select * from conflicts") == []


def test_a_quote_with_no_citation_finds_its_origin_by_method_or_author(db):
    save(
        db,
        paper("yew", score("YewNet", 90.94)),
        paper("ash", quote("Yew-Net", 90.94)),
        paper("elm", quote("Yew et al. (2020)", 90.94)),
        paper("fir", quote("Other", 90.94)),
    )
    assert board(db, "method, sources, title") == [
        ("Other", 1, None),
        ("YewNet", 3, title_of("yew")),
    ]


def test_equal_values_from_different_papers_stay_apart(db):
    save(
        db,
        paper("ash", score("LSTM", 90.1)),
        paper("elm", quote("LSTM", 90.1, "yew"), quote("CRF", 90.1, "oak")),
        paper("fir", score("LSTM", 90.1, "reproduced", cited="ash")),
    )
    assert sorted(board(db, "title")) == [
        (title_of(name),) for name in ("ash", "fir", "oak", "yew")
    ]


def test_a_cited_title_that_changed_for_publication_is_still_one_paper(db):
    papers = [
        paper("ash", quote("Yew et al.", 91.2, "yew")),
        paper("elm", quote("JERL", 91.2, "yew")),
    ]
    papers[1][1].document.references[0].title = "Rings Revisited"
    assert board(save(db, *papers), "sources") == [(2,)]


def test_a_precise_number_of_one_method_is_one_row_whichever_paper_is_cited(db):
    save(db, paper("ash", quote("LSTM", 64.27, "yew")), paper("elm", quote("LSTM", 64.27, "oak")))
    assert board(db, "sources") == [(2,)]


def test_a_papers_repeated_number_is_one_row_but_a_tie_in_one_table_is_two(db):
    save(
        db,
        paper("ash", score("Ash", 91.5), score("Ash large", 91.5), score("Ash", 91.5, table="t2")),
    )
    assert board(db, "method") == [("Ash",), ("Ash large",)]


def test_a_rerun_named_by_its_author_and_by_its_method_is_one_row(db):
    by_author = score("Yew et al. 2019", 90.76, "reproduced", cited="yew")
    save(db, paper("ash", by_author, by_author | {"method": "LSTM", "table": "t2"}))
    assert board(db, "value, role, title") == [(90.76, "reproduced", title_of("ash"))]


def test_a_quoted_ablation_is_credited_to_its_paper(db):
    save(
        db,
        paper("yew", score("Yew no bark", 88.25, ablation=True)),
        paper("ash", quote("Yew small", 88.25, "yew")),
    )
    assert board(db, "method, title") == [("Yew small", title_of("yew"))]


def test_conflicts_are_quotes_that_differ_under_the_same_setting(db):
    save(
        db,
        paper("yew", score("YewNet", 90.94)),
        paper("ash", quote("YewNet", 90.49, "yew"), quote("OakNet", 80.25, "oak")),
        paper("elm", quote("YewNet", 85.0, "yew", setting="5-shot"), quote("OakNet", 81.5, "oak")),
        paper(
            "fir", score("YewNet", 90.1, "reproduced", cited="yew"), quote("OakNet", 80.3, "oak")
        ),
    )
    found = rows(db, "select kind, method, value, other_value from conflicts order by 1")
    assert found == [("original", "YewNet", 90.49, 90.94), ("quote", "OakNet", 81.5, 80.25)]
    flagged = column(db, "select value from leaderboards where conflict order by 1")
    assert flagged == [80.25, 81.5, 90.49, 90.94]


def test_a_new_benchmark_is_one_board_however_papers_word_its_task(db):
    save(
        db,
        paper("ash", score("Ash", 91.5)),
        paper("yew", score("Yew", 90.5)),
        paper("elm", score("Elm", 92.5, task=None, dataset="BarkBench")),
        paper("fir", *(score(f"Fir {n}", 93.5 + n, task="Forestry") for n in range(3))),
    )
    assert rows(db, "select task, dataset, entries from boards") == [
        ("Ring counting", "Barkbench", 6)
    ]


def test_a_board_has_no_task_where_none_has_a_third_of_the_votes(db):
    tasks = ["Ring counting", "Forestry", "Leaf sorting", "Felling"]
    save(db, *(paper(f"tree{n}", score(f"M{n}", 90.5, task=task)) for n, task in enumerate(tasks)))
    assert rows(db, "select task, entries from boards") == [(None, 4)]


def random_paper(chance, name, names):
    def value():
        return chance.choice(["90.94", "90.9", "0.9094", "88.10", "91.25"])

    def details():
        return {
            "split": chance.choice([None, None, "test", "dev"]),
            "dataset": chance.choice(["Barkbench", "BarkBench", "CoNLL03"]),
            "task": chance.choice([None, "Ring counting"]),
            "confidence": chance.choice([0.5, 0.8, 0.95]),
            "table": chance.choice(["t1", "t2"]),
        }

    others = [chance.choice(names) for _ in range(5)]
    return paper(
        name,
        *(score(f"{name}Net", value(), **details()) for _ in range(3)),
        *(
            quote(f"{cited}Net", value(), chance.choice([cited, None]), **details())
            for cited in others
        ),
        format=chance.choice(["pdf", "latex"]),
        arxiv_id=chance.choice([None, f"2001.0000{names.index(name)}"]),
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_graph_does_not_depend_on_the_order_of_arrival(tmp_path, seed):
    chance = random.Random(seed)
    names = ["ash", "elm", "fir", "oak", "yew"]
    papers = [random_paper(chance, name, names) for name in [*names, "ash", "elm"]]
    at_once = contents(save(tmp_path / "at-once.db", *papers))
    assert len(at_once["papers"]) == 5 and any(row[-1] for row in at_once["citations"])
    for attempt in range(2):
        chance.shuffle(papers)
        for each in papers:
            db = save(tmp_path / f"{attempt}.db", each)
        assert contents(db) == at_once


@pytest.mark.parametrize(
    ("first", "second", "boards"),
    [("English to German", "En→De", 1), ("English-German", "De→En", 2), ("×10⁻³", "×10³", 2)],
)
def test_subsets_meet_only_where_they_mean_the_same(db, first, second, boards):
    save(
        db,
        paper("ash", score("Ash", 28.5, subset=first)),
        paper("yew", score("Yew", 27.5, subset=second)),
    )
    assert column(db, "select count(*) from boards") == [boards]
