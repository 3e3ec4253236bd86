"""Corrections to rows, columns, tables and boards."""

import io
import subprocess
import sys

import pytest
from grid_papers import SCORES, by_value, id_of, paper, plain, read_as, unread
from stored_papers import VIEWS, column, contents, rows, save, title_of

from kgbuild import Graph, KgbuildError
from kgbuild.resolve import refresh
from kgbuild.store import Store

FORECASTS = """
      |     | Quill | Quill | Burr  | Burr
      |     | MSE   | MAE   | MSE   | MAE
ETTh1 | 96  | 0.311 | 0.312 | 0.313 | 0.314
      | 192 | 0.321 | 0.322 | 0.323 | 0.324
      | Avg | 0.331 | 0.332 | 0.333 | 0.334
ETTm2 | 96  | 0.341 | 0.342 | 0.343 | 0.344
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kgbuild.db"


@pytest.fixture
def db(path):
    return save(path, paper("ash", SCORES, read=read_as(confidence=0.5)))


@pytest.mark.parametrize(
    ("scope", "values"),
    [
        ("row", {82.5, 72.5}),
        ("column", {81.5, 82.5, 83.5}),
        ("table", {81.5, 82.5, 83.5, 71.5, 72.5, 73.5}),
    ],
)
def test_a_scope_is_one_correction_with_one_undo(db, run, scope, values):
    before, result_id = contents(db), id_of(db, 82.5)
    everything = set(by_value(db, "1"))
    for number, (flags, where) in enumerate(
        [(["--dataset", "Trunks"], "dataset = 'Trunks'"), (["--confirm"], "not doubtful")], start=1
    ):
        finished = run("correct", result_id, "--scope", scope, *flags)
        assert f"({len(values)} results)" in finished.stderr
        assert set(by_value(db, "1", where)) == values
        assert set(column(db, "select value from leaderboards")) == values
        run("correct", "--undo", number)
        assert contents(db) == before
    number = Graph(db).reject(result_id, scope=scope)
    assert set(by_value(db, "1")) == everything - values
    Graph(db).undo(number)
    assert contents(db) == before


def test_headings_give_each_score_its_names(path, run):
    db = save(path, paper("ash", FORECASTS, read=read_as(method="Wrong", metric="F1")))
    names = ["--dataset", "$c0", "--subset", "$c1", "--method", "$r0", "--metric", "$r1"]
    assert run("correct", id_of(db, 0.311), "--scope", "table", *names).exit_code == 0
    found = by_value(db, "method, dataset, subset, metric")
    assert found[0.324] == ("Burr", "ETTh1", "192", "MAE")
    assert found[0.331] == ("Quill", "ETTh1", "average", "MSE")
    assert found[0.343] == ("Burr", "ETTm2", "96", "MSE")
    assert rows(db, "select count(*), max(higher_is_better), min(entries) from boards") == [
        (8, 0, 2)
    ]


def test_the_two_numbers_of_a_cell_are_two_columns(path):
    pairs = "Model | PSNR/SSIM\nOak | 31.5/0.91\nElm | 32.5/0.92"
    db = save(path, paper("ash", pairs, read=read_as(metric="F1")))
    graph = Graph(db)
    graph.correct(id_of(db, 0.91), scope="column", metric="LPIPS")
    assert by_value(db, "metric") == {31.5: "F1", 32.5: "F1", 0.91: "LPIPS", 0.92: "LPIPS"}
    graph.correct(id_of(db, 0.91), scope="table", metric="$r0")
    assert by_value(db, "metric") == {31.5: "PSNR", 32.5: "PSNR", 0.91: "SSIM", 0.92: "SSIM"}
    graph.correct(id_of(db, 0.91), scope="row", metric="BLEU // METEOR")
    assert by_value(db, "metric", '"row" = 1') == {31.5: "BLEU", 0.91: "METEOR"}


def test_they_outlast_a_new_read_latex_and_a_second_version(db):
    graph = Graph(db)
    graph.correct(id_of(db, 71.5), scope="column", metric="Precision")
    graph.correct(id_of(db, 81.5), scope="row", method="OakNet")
    graph.reject(id_of(db, 82.5), scope="row")
    mended = {
        81.5: ("OakNet", "F1"),
        71.5: ("OakNet", "Precision"),
        83.5: ("Ash", "F1"),
        73.5: ("Ash", "Precision"),
    }
    save(db, paper("ash", SCORES))
    assert by_value(db, "method, metric") == mended

    other = "Model | F1 | Recall\nOak | 11.5 | 21.5\nElm | 12.5 | 22.5\nAsh | 13.5 | 23.5"
    latex = SCORES.replace("Oak [3]", "Moss et al. (2016)").replace("Recall", "R")
    captions = ["Other data.", "Scores, part 1."]
    save(db, paper("ash", other, latex, format="latex", captions=captions))
    assert by_value(db, "method, metric", "table_id = 't2'") == mended
    assert column(db, "select sum(confirmed) from results where table_id = 't1'") == [0]

    # Every number is new, the columns have changed places, and there is another row.
    second = "Model | Recall | F1\nFir | 60.1 | 90.1\nOak [4] | 61.1 | 91.1\nElm | 62.1 | 92.1\nAsh | 63.1 | 93.1"  # noqa: E501
    save(db, paper("ash", other, second, format="latex", version=2, captions=captions))
    assert by_value(db, "method, metric", "table_id = 't2'") == {
        60.1: ("Fir", "Precision"),
        90.1: ("Fir", "F1"),
        61.1: ("OakNet", "Precision"),
        91.1: ("OakNet", "F1"),
        63.1: ("Ash", "Precision"),
        93.1: ("Ash", "F1"),
    }

    save(db, paper("ash", other, format="latex", version=3, captions=captions))
    assert column(db, "select sum(applies) from corrections") == [0]
    assert column(db, "select count(*) from results where not confirmed") == [6]


def test_the_correction_of_a_dropped_table_passes_to_no_other(path):
    repeats = SCORES.replace("Ash      | 83.5 | 73.5", "Fir | 84.5 | 74.5")
    db = save(path, paper("ash", SCORES, repeats))
    Graph(db).reject(id_of(db, 83.5), scope="table")
    save(db, paper("ash", repeats, version=2, captions=["With Fir."]))
    assert (len(by_value(db, "1")), column(db, "select applies from corrections")) == (6, [0])


def test_a_correction_leaves_what_a_new_ingest_would(path):
    ash = paper("ash", SCORES, FORECASTS)
    db = save(path, ash, paper("elm", SCORES.replace(".5", ".25")))
    Graph(db).correct(id_of(db, 81.5), scope="column", dataset="CoNLL-2003", setting="5-shot")
    Graph(db).reject(id_of(db, 0.311), scope="table")
    views = [*VIEWS, "paper_tables", "conditions", "pwc_links", "corrections"]
    amended = contents(db, views)
    with Store(db) as store:
        with store.transaction():
            store.postpone("paper", column(db, "select paper_id from papers"))
        refresh(store)
    assert contents(db, views) == amended


def test_a_confirmed_table_keeps_the_names_that_were_seen_and_vouches_for_no_new_row(db):
    Graph(db).confirm(id_of(db, 81.5), scope="table")
    confirmed = by_value(db, "method, dataset, subset, metric", "confirmed")

    def worse(grid, row, col, part):
        return read_as(dataset="Trunks", subset="x")(grid, row, col, part) if col == 1 else None

    save(db, paper("ash", SCORES + "Fir | 84.5 | 74.5", read=worse, version=2))
    assert by_value(db, "method, dataset, subset, metric", "confirmed") == confirmed
    assert by_value(db, "dataset", "not confirmed") == {84.5: "Trunks"}


def first_column(grid, row, col, part):
    return plain(grid, row, col, part) if col == 1 else None


@pytest.mark.parametrize(("scope", "seen"), [("row", {81.5}), ("table", {81.5, 82.5, 83.5})])
def test_a_confirmation_vouches_for_no_score_that_a_later_model_finds(path, scope, seen):
    save(path, paper("ash", SCORES, read=first_column))
    Graph(path).confirm(id_of(path, 81.5), scope=scope)
    save(path, paper("ash", SCORES))
    assert set(column(path, "select value from results where confirmed")) == seen
    assert len(column(path, "select value from results")) == 6


def test_an_added_result_stands_in_place_of_a_later_reading_of_its_cell(path):
    save(path, paper("ash", SCORES, read=first_column))
    graph, names = Graph(path), {"method": "Oak", "dataset": "Twigset", "metric": "F1"}
    missed = graph.add_result(title_of("ash"), **names, value=71.5)
    graph.add_result(title_of("ash"), **names, value=81.5)  # beside a reading that the user saw
    save(path, paper("ash", SCORES))
    datasets = "select dataset from results where value = ? order by 1"
    assert rows(path, datasets, 71.5) == [("Twigset",)]
    assert rows(path, datasets, 81.5) == [("Barkbench",), ("Twigset",)]
    graph.undo(missed)
    assert rows(path, datasets, 71.5) == [("Barkbench",)]


@pytest.mark.parametrize("scope", ["cell", "table"])
@pytest.mark.parametrize("changes", [{}, {"method": "Oak large"}])
@pytest.mark.parametrize(
    "later", [read_as(subset="x", split="dev"), read_as(task="Parsing"), unread]
)
def test_what_was_vouched_for_gains_no_part_and_keeps_its_task(path, scope, changes, later):
    graph = Graph(save(path, paper("ash", SCORES, read=read_as(task="Tagging"))))
    (graph.correct if changes else graph.confirm)(id_of(path, 81.5), scope=scope, **changes)
    names = "task, dataset, subset, split, metric, method"
    seen = by_value(path, names, "confirmed")
    save(path, paper("ash", SCORES, read=later))
    assert by_value(path, names, "confirmed") == seen


def test_a_dataset_that_was_seen_keeps_the_part_in_its_name(path):
    Graph(save(path, paper("ash", SCORES, read=read_as(dataset="Trunks (old)")))).confirm(
        id_of(path, 81.5)
    )
    save(path, paper("ash", SCORES, read=read_as(dataset="Trunks", subset="old")))
    assert by_value(path, "dataset, subset", "confirmed") == {81.5: ("Trunks (old)", None)}


def test_a_table_that_gave_no_results_is_given_a_legend(path, run):
    ours = SCORES.replace("Ash  ", "Ash (ours)")
    db = save(path, paper("ash", ours, FORECASTS, read=unread))
    before, add = contents(db, ["results", "paper_tables"]), ["correct", "--add", title_of("ash")]
    assert "needs its dataset" in run(*add, "--table", "t1").stderr
    assert run(*add, "--table", "t1", "--dataset", "Trunks").exit_code == 0
    assert rows(db, "select value, role from leaderboards where metric = 'F1' order by rank") == [
        (83.5, "own"),
        (82.5, "quoted"),
        (81.5, "quoted"),
    ]
    assert by_value(db, 'method, metric, "row", col')[71.5] == ("Oak", "Recall", 1, 2)
    assert column(db, "select outcome from paper_tables order by 1") == ["no scores", "results"]
    assert "no number to add" in run(*add, "--table", "t1").stderr
    run("correct", id_of(db, 71.5), "--scope", "column", "--metric", "Precision")
    save(db, paper("ash", ours, FORECASTS, read=read_as(dataset="Wrong"), format="latex"))
    assert by_value(db, "dataset, metric")[72.5] == ("Trunks", "Precision")

    db = save(path.with_name("other.db"), paper("ash", ours, FORECASTS, read=unread))
    graph, names = Graph(db), {"dataset": "$c0", "subset": "$c1", "method": "$r0", "metric": "$r1"}
    number = graph.add_result(title_of("ash"), table_id="t2", scope="table", **names)
    found = by_value(db, "method, dataset, subset, metric")
    assert (len(found), found[0.322]) == (16, ("Quill", "ETTh1", "192", "MAE"))
    graph.confirm(id_of(db, 0.322), scope="table")
    graph.confirm(id_of(db, 0.322))
    graph.undo(number)
    assert contents(db, before) == before


def test_a_missed_row_takes_the_names_of_its_columns(path, run):
    def misses(grid, row, col, part):
        return read_as(subset="old")(grid, row, col, part) if row != 2 else None

    db = save(path, paper("ash", SCORES, read=misses))
    run("correct", "--add", title_of("ash"), "--cell", "t1:2:1", "--scope", "row")
    assert by_value(db, "method, dataset, subset, metric", "confirmed") == {
        82.5: ("Elm", "Barkbench", "old", "F1"),
        72.5: ("Elm", "Barkbench", "old", "Recall"),
    }


def board_of(db, value):
    return by_value(db, "board_id")[value]


def test_two_boards_are_joined_in_later_papers_too(path, run):
    stray = read_as(dataset="Bark", subset="all", metric="F-measure of bark")
    db = save(path, paper("ash", SCORES), paper("elm", "Model | F1\nYew | 90.5", read=stray))
    before, target = contents(db), board_of(db, 81.5)
    assert run("correct", "--join", board_of(db, 90.5), target).exit_code == 0
    ranked = "select value from leaderboards where board_id = ? order by rank"
    assert column(db, ranked, target) == [90.5, 83.5, 82.5, 81.5]
    assert "already one" in run("correct", "--join", target, target).stderr
    run("correct", "--undo", 1)
    assert contents(db) == before

    Graph(db).join_boards(board_of(db, 90.5), target)
    Graph(db).confirm(id_of(db, 90.5))
    save(db, paper("fir", "Model | F1\nFir | 95.5", read=stray))
    assert column(db, ranked, target)[:2] == [95.5, 90.5]
    assert "Joined the board Bark, all" in run("correct", "--list", "--format", "table").stdout


def test_a_direction_is_set_for_a_metric_or_for_one_board(path, run):
    def elsewhere(name, dataset, table):
        return paper(name, table, read=read_as(metric="Knottiness", higher=None, dataset=dataset))

    db = save(path, elsewhere("ash", "Barkbench", "M | K\nOak | 2.5\nElm | 1.5"))
    before, first = contents(db), "select value from leaderboards where rank = 1 order by 1"
    assert run("correct", "--direction", "knottiness", "lower").exit_code == 0
    assert column(db, first) == [1.5]
    assert Graph(db).status().unmatched_corrections == {}
    run("correct", "--undo", 1)
    assert contents(db) == before

    Graph(db).set_direction("Knottiness", False)
    save(db, elsewhere("elm", "Trunks", "M | K\nFir | 4.5\nYew | 3.5"))
    assert column(db, first) == [1.5, 3.5]
    Graph(db).set_direction(board_of(db, 4.5), True)
    assert column(db, first) == [1.5, 4.5]


def auc_papers(path, fractions=1):
    def one(name, *scores):
        lines = "".join(f"\n{name}{n} | {score}" for n, score in enumerate(scores))
        return paper(name, "Model | AUC" + lines, read=read_as(dataset="Criteo"))

    others = [one("elm", "0.8011"), one("yew", "0.8012")][: fractions - 1]
    mixed = one("ash", "0.8052", "0.8061", "0.8074"), one("fir", "80.91", "80.95")
    return save(path, *mixed, *others)


@pytest.mark.parametrize("fractions", [1, 3])
def test_a_typed_value_rescales_no_other_row(path, fractions):
    db = auc_papers(path, fractions)
    before, result_id = by_value(db, "scaled"), id_of(db, 0.8052)
    scale = before.pop(0.8052) / 0.8052
    for typed, scaled in [(8.052, 8.052), (0.8025, 0.8025 * scale), (80.25, 0.8025 * scale)]:
        Graph(db).correct(result_id, value=typed)
        assert by_value(db, "scaled") == before | {typed: pytest.approx(scaled)}


def test_a_value_that_the_cell_does_not_print_is_asked_about(path, run, monkeypatch):
    db = auc_papers(path)
    command = ["correct", id_of(db, 0.8052), "--value", 8.052]

    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    with monkeypatch.context() as patched:
        patched.setattr(io, "TextIOWrapper", Terminal)
        refused = run(*command, input="n\n")
        assert "The cell prints 0.8052, not 8.052. Save" in refused.stderr
        assert (refused.exit_code, Graph(db).corrections()) == (2, [])
        assert run(*command, input="y\n").exit_code == 0
        assert "prints" not in run(*command, "--yes").stderr
    scripted = run(*command)
    assert (scripted.exit_code, "Warning: The cell prints 0.8052" in scripted.stderr) == (0, True)


@pytest.mark.parametrize("change", [{"task": "Bark peeling"}, {"dataset": "Trunks"}])
def test_one_result_takes_no_board_with_it(path, change):
    db = save(
        path,
        paper("ash", SCORES, read=read_as(task="Bough counting")),
        paper("elm", "M | F1\nYew | 90.5", read=read_as(task="Ring counting", dataset="Trunks")),
    )
    others = "select board_id, task, method from leaderboards where value != 82.5 order by 1, 3"
    before = rows(db, others)
    Graph(db).correct(id_of(db, 82.5), **change)
    assert rows(db, others) == before
    assert by_value(db, *change)[82.5] == next(iter(change.values()))


def test_a_result_that_is_moved_gets_the_usual_metric_of_its_new_dataset(path):
    db = save(path, paper("ash", "M | EM\nOak | 50.5"), paper("elm", "M | Accuracy\nElm | 60.5"))
    for value in (50.5, 60.5):
        Graph(db).correct(id_of(db, value), dataset="BoolQ")
    assert column(db, "select entries from boards") == [2]


def test_status_words_a_correction_that_no_longer_applies(db, run):
    Graph(db).correct(id_of(db, 81.5), metric="Precision")
    Graph(db).reject(id_of(db, 72.5), scope="column")
    short = id_of(db, 81.5)[:8]
    save(db, paper("ash", "Data | Size\nBark | 1.5", version=2, captions=["Sizes."], read=plain))
    assert run("status").stdout.splitlines()[-2:] == [
        f"  1: Changed Oak, Barkbench, F1, 81.5 ({short}); metric: F1 → Precision,"
        f" in {title_of('ash')}",
        f"  2: Rejected the column “Recall” of Table 1, in {title_of('ash')}",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ID", "--scope", "page", "--reject"], "cell, row, column, table"),
        (["ID", "--scope", "row", "--value", "1"], "belongs to one cell"),
        (["ID", "--scope", "table", "--metric", "$r9"], "no row of this table"),
        (["--list", "--scope", "row"], "--scope goes with"),
        (["--add", "2001.00316", "--table", "t7", "--dataset", "D"], "It has: t1"),
        (["--add", "2001.00316", "--table", "t1", "--scope", "row"], "which row"),
        (["--join", "a", "b"], "no board"),
        (["--direction", "F1", "up"], "higher or lower"),
        (["--direction", "Barkbench", "lower"], "no metric or board"),
    ],
)
def test_a_wrong_call_names_its_cause_and_changes_nothing(db, run, arguments, cause):
    finished = run("correct", *(id_of(db, 81.5) if each == "ID" else each for each in arguments))
    assert (finished.exit_code, cause in finished.stderr) == (2, True), finished.stderr
    assert Graph(db).corrections() == []


def test_a_result_without_a_cell_has_no_row(db):
    Graph(db).add_result(title_of("ash"), method="Yew", dataset="Trunks", metric="F1", value=1.5)
    with pytest.raises(KgbuildError, match="in no table"):
        Graph(db).reject(id_of(db, 1.5), scope="row")


def test_mending_a_table_loads_no_model(db):
    program = (
        "import sys, kgbuild; kgbuild.Graph(sys.argv[1]).correct(sys.argv[2], scope='table',"
        " dataset='CoNLL-2003'); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, db, id_of(db, 81.5)], check=True)
