"""Rankings that compare like with like: runs, conditions, horizons and direction."""

import re
from contextlib import closing

import pytest
from stored_papers import column, paper, quote, rows, save, score, title_of

from kgbuild import Graph
from kgbuild.browse.entries import select_entries
from kgbuild.result import Condition
from kgbuild.store import connect_readonly


@pytest.fixture
def db(tmp_path):
    return tmp_path / "kgbuild.db"


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def looking_back(steps):
    return {"conditions": (Condition("look-back", str(steps)),), "setting": f"look-back {steps}"}


@pytest.fixture
def graph(db):
    """Yew has its own number, a better one and a commoner one; Oak is only quoted."""
    return Graph(
        save(
            db,
            paper("yew", score("Yew", 85.5, **looking_back(336))),
            paper("ash", quote("Yew", 80.5, **looking_back(96)), quote("Oak", 70.5)),
            paper("elm", quote("Yew", 80.5, **looking_back(96)), quote("Oak", 70.5)),
            paper("fir", score("Yew", 88.5, "reproduced"), quote("Oak", 75.5), score("Fir", 86.5)),
        )
    )


def test_a_method_shows_its_own_number_else_the_commonest(graph, run):
    assert pick(graph.leaderboard("barkbench"), "rank", "method", "F1", "runs") == [
        (1, "Fir", 86.5, 1),
        (2, "Yew", 85.5, 3),
        (3, "Oak", 70.5, 2),
    ]
    text = run("leaderboard", "barkbench").stdout
    assert "Yew [+2 runs]" in text and "Oak [+1 run]" in text
    assert "Folded into the rows of their methods: 3 other runs." in text


def test_all_runs_unfolds_them(graph, run):
    unfolded = run("leaderboard", "barkbench", "--all-runs", "--format", "json").json()
    assert pick(unfolded, "rank", "F1", "runs") == [
        (rank, value, 1) for rank, value in enumerate([88.5, 86.5, 85.5, 80.5, 75.5, 70.5], 1)
    ]
    assert graph.leaderboard("barkbench", all_runs=True) == unfolded


def test_sizes_stay_apart_unless_they_differ_by_rounding(db):
    sizes = {60.5: 65e9, 41.5: 7e9, 40.5: 6.7e9}
    save(db, paper("ash", *(score("Ash", value, params=size) for value, size in sizes.items())))
    assert pick(Graph(db).leaderboard("barkbench"), "F1", "runs") == [(60.5, 1), (41.5, 2)]


def test_a_ranking_names_the_conditions_in_which_its_rows_differ(graph, db, run):
    sql = "select c.name, c.value, r.value from conditions c join results r using (result_id)"
    assert sorted(set(rows(db, sql))) == [("look-back", "336", 85.5), ("look-back", "96", 80.5)]
    text = run("leaderboard", "barkbench").stdout
    assert "The rows differ in look-back: not stated (4); 336 (1); 96 (1)." in text
    assert "See --condition NAME=VALUE, --all-runs." in text
    assert "differ" not in run("leaderboard", "barkbench", "--condition", "look-back=96").stdout


@pytest.mark.parametrize(
    ("conditions", "values"),
    [
        (["look-back=96"], [80.5]),
        (["Look Back=336"], [85.5]),
        (["look-back=33"], []),
        (["look-back=none"], [88.5, 86.5, 70.5]),
        (["look-back=96", "shots=none"], [80.5]),
        (["look-back=96", "shots=5"], []),
    ],
)
def test_a_condition_filters_before_runs_are_folded(graph, run, conditions, values):
    options = [word for condition in conditions for word in ("--condition", condition)]
    ranked = run("leaderboard", "barkbench", *options, "--format", "json").json()
    assert [row["F1"] for row in ranked] == values


def test_compare_takes_a_condition(graph, run):
    options = "-d", "barkbench", "--condition", "look-back=96", "--format", "json"
    assert pick(run("compare", *options).json(), "method", "Barkbench F1") == [("Yew", 80.5)]


@pytest.mark.parametrize("condition", ["96", "look-back=", "=96"])
def test_a_condition_needs_a_name_and_a_value(graph, run, condition):
    finished = run("leaderboard", "barkbench", "--condition", condition)
    assert (finished.exit_code, "NAME=VALUE" in finished.stderr) == (2, True)


def test_a_corrected_setting_replaces_the_conditions(graph, db):
    (result_id,) = column(db, "select result_id from results where value = 85.5")
    graph.correct(result_id, setting="5-shot")
    sql = "select name from conditions where result_id = ?"
    assert column(db, sql, result_id) == ["shots"]
    assert pick(graph.leaderboard("barkbench", conditions="shots=5"), "F1") == [(85.5,)]


def test_show_gives_each_value_of_a_method_and_who_prints_it(graph, run):
    values = graph.show("method:yew").results
    assert sorted((v["value"], v["settings"], sorted(v["printed_in"])) for v in values) == [
        (80.5, ["look-back 96"], [title_of("ash"), title_of("elm")]),
        (85.5, ["look-back 336"], [title_of("yew")]),
        (88.5, [], [title_of("fir")]),
    ]
    text = run("show", "method:yew").stdout
    assert re.search(r"─\nBarkbench +F1 +80\.5 +look-back 96 +2 +\w+ Trees", text)


def test_show_says_where_each_name_was_found(db, run):
    found = {"method": "heading", "metric": "heading", "dataset": "caption"}
    save(db, paper("ash", score("Ash", 91.5, sources=found)))
    (result_id,) = column(db, "select result_id from results")
    sql = "select method_source, dataset_source, subset_source, task_source from results"
    assert rows(db, sql) == [("heading", "caption", None, "catalog")]
    assert (
        "method, metric from its headings; dataset from the caption;"
        " task from what is usual for the benchmark"
    ) in " ".join(run("show", result_id).stdout.split())
    Graph(db).correct(result_id, dataset="Trunks")
    assert "dataset from a correction" in " ".join(run("show", result_id).stdout.split())


@pytest.fixture
def forecasts(db):
    def scores(method, errors):
        return [
            score(method, error + extra, metric=metric, subset=horizon, higher_is_better=False)
            for horizon, error in zip(["96", "720", "192", "average"], errors, strict=False)
            for metric, extra in [("MSE", 0), ("MAE", 10)]
        ]

    ash, elm = scores("Ash", [1.5, 4.5, 2.5, 3.5]), scores("Elm", [1.25])
    return save(db, paper("ash", *ash), paper("elm", *elm))


def test_horizons_stand_side_by_side_the_shortest_first(forecasts, run):
    text = run("leaderboard", "barkbench mse").stdout
    assert re.search(r"# +method +96 ↓ +192 ↓ +720 ↓ +average ↓ +role", text)
    assert re.search(r"1 +Elm +1\.25 +own.*\n2 +Ash +1\.5 +2\.5 +4\.5 +3\.5 +own", text)


def test_one_horizon_and_plain_rows_have_the_metrics_as_columns(forecasts, run):
    text = run("leaderboard", "barkbench 720 mse").stdout
    assert re.search(r"MSE ↓ +MAE ↓.*\n.*\n1 +Ash +4\.5 +14\.5 +own", text)
    plain = run("leaderboard", "barkbench mse", "--format", "json").json()
    assert pick(plain, "subset", "MSE", "MAE") == [("96", 1.25, 11.25), ("96", 1.5, 11.5)]


@pytest.mark.parametrize("votes", [(None, None), (True, False)])
def test_a_metric_of_unknown_direction_is_listed_and_not_ranked(db, run, votes):
    for name, value, vote in zip(["ash", "elm"], [20.5, 10.5], votes, strict=True):
        save(db, paper(name, score(name, value, metric="Knots", higher_is_better=vote)))
    assert rows(db, "select higher_is_better, rank from leaderboards") == [(None, None)] * 2
    graph = Graph(db)
    assert pick(graph.leaderboard("barkbench"), "rank", "Knots") == [(None, 10.5), (None, 20.5)]
    text = run("leaderboard", "barkbench").stdout
    assert "without ranks" in text and not re.search("[↑↓]", text)
    assert "textbf" not in run("leaderboard", "barkbench", "--format", "latex").stdout
    assert graph.sql("best-per-dataset") == graph.sql("progress") == []


def test_a_quote_is_credited_alike_whether_or_not_its_board_is_ranked(db):
    knots = quote("Yew", 10.5, "yew", metric="Knots", higher_is_better=None)
    save(db, paper("ash", quote("Yew", 90.5, "yew"), knots))
    with closing(connect_readonly(db)) as connection:
        credited = [(entry.title, entry.year) for entry in select_entries(connection, "1")]
    assert credited == [(title_of("yew"), 2019)] * 2
