"""`import pwc`, on small files in the format of the published dumps."""

import gzip
import json

import pytest
from stored_papers import VIEWS, column, contents, rows

import kgbuild
from kgbuild.extract.folder import model_version
from kgbuild.extraction import Extraction
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.store import ReadPaper, Source, Store

PAPER = r"""\documentclass{article}\title{Counting Rings with AshNet}\author{Ada Ash}
\begin{document}\maketitle
\begin{abstract}We propose AshNet for ring counting, and evaluate it on Barkbench.\end{abstract}
\section{Experiments}
\begin{table}\caption{Accuracy on the Barkbench test set.}
\begin{tabular}{lc}Method & Accuracy \\ \hline YewNet & 90.94 \\ AshNet (ours) & \textbf{92.50} \\
\end{tabular}\end{table}\end{document}
"""


def row(model, accuracy, year):
    return {
        "model_name": model,
        "metrics": {"Accuracy": accuracy},
        "paper_title": f"All About {model}",
        "paper_url": f"https://arxiv.org/abs/{year % 100}01.00001v2",
        "paper_date": f"{year}-01-05",
        "code_links": [],
    }


def table(name, *rows, key="dataset", **more):
    return {key: name, "sota": {"metrics": ["Accuracy"], "rows": list(rows)}, **more}


ROWS = [
    row("OakNet", "93.1%", 2019) | {"uses_additional_data": True},
    row("YewNet", "\ufeff90.94", 2016),
    row("FirNet", 0.885, 2015),
    row("Unscored", None, 2014),
]
KNOTS = table("Knots", row("OakNet", "70.5 ± 0.2", 2019), key="subdataset")
RING_COUNTING = {
    "task": "Ring Counting",
    "datasets": [table("Barkbench", *ROWS, subdatasets=[KNOTS])],
}
DUMP = {
    "evaluation-tables": [{"datasets": [], "subtasks": [RING_COUNTING], "task": "Forestry"}],
    "datasets": [
        {
            "url": "https://paperswithcode.com/dataset/barkbench-1",
            "name": "Barkbench",
            "full_name": None,
            "tasks": [{"task": "Ring Counting", "url": "https://paperswithcode.com/task/rings"}],
            "variants": ["Barkbench"],
        }
    ],
    "methods": [{"url": "https://paperswithcode.com/method/yewnet", "name": "YewNet"}],
}


@pytest.fixture
def dump(tmp_path):
    folder = tmp_path / "dump"
    folder.mkdir()
    for name, records in DUMP.items():
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(records).encode()))
    return folder


@pytest.fixture
def db(tmp_path):
    return tmp_path / "kgbuild.db"


def test_rows_join_the_boards_and_importing_twice_changes_nothing(run, dump, db):
    assert "4 scores" in run("import", "pwc", dump).stderr
    assert rows(
        db,
        "select subset, rank, method, setting, value, role, title, year from leaderboards"
        " order by 1, 2",
    ) == [
        (None, 1, "OakNet", "extra data", 93.1, "imported", "All About OakNet", 2019),
        (None, 2, "YewNet", None, 90.94, "imported", "All About YewNet", 2016),
        (None, 3, "FirNet", None, 88.5, "imported", "All About FirNet", 2015),
        ("Knots", 1, "OakNet", None, 70.5, "imported", "All About OakNet", 2019),
    ]
    before = contents(db, [*VIEWS, "revisions"])
    plain = dump / "as saved by an editor.json"
    plain.write_text("\n" + json.dumps(DUMP["evaluation-tables"], indent=2), encoding="utf-8-sig")
    assert "Nothing new" in run("import", "pwc", dump, plain).stderr
    assert contents(db, before) == before


def ingest(db, file):
    """With the real reader, results and link stages, but not the model, which is slow to load."""
    with Store(db, create=True) as store:
        linker, paper = Linker.for_store(store), ReadPaper(kgbuild.read(file), Extraction())
        save_paper(store, Source(path=str(file), format="latex"), paper, linker)
        refresh(store, linker)


def test_a_paper_is_linked_and_ranked_whether_it_comes_before_or_after(run, dump, db, tmp_path):
    file, other = tmp_path / "ash.tex", tmp_path / "other.db"
    file.write_text(PAPER)
    ingest(db, file)
    assert column(db, "select distinct pwc_dataset from results") == [None]
    run("import", "pwc", dump)
    assert rows(db, "select pwc_task, pwc_dataset, linked from results where headline") == [
        ("rings", "barkbench-1", 1)
    ]
    assert rows(
        db, "select method, title, sources from leaderboards where subset is null order by rank"
    ) == [
        ("OakNet", "All About OakNet", 1),
        ("AshNet", "Counting Rings with AshNet", 1),
        ("YewNet", "All About YewNet", 2),
        ("FirNet", "All About FirNet", 1),
    ]
    run("import", "pwc", dump, "--db", other)
    ingest(other, file)
    assert contents(other) == contents(db)


@pytest.mark.parametrize("stage", ["reading", "ranking"])
def test_an_ingest_does_not_undo_an_import_that_ran_beside_it(stage, dump, db, tmp_path):
    file, other = tmp_path / "ash.tex", tmp_path / "other.db"
    file.write_text(PAPER)
    for each in (db, other):
        ingest(each, file)
    kgbuild.Graph(other).import_pwc(dump)
    # The stored paper needs linking again, but not the model.
    with Store(db) as store, store.transaction():
        store.connection.execute("update source_rows set model_version = ?", [model_version()])
        store.connection.execute("update paper_rows set link_version = 'older'")
    (tmp_path / "damaged.zip").write_bytes(b"PK")
    imports = []

    def import_once(progress):
        if progress.stage == stage and not imports:
            imports.append(kgbuild.Graph(db).import_pwc(dump))

    kgbuild.Graph(db).ingest(tmp_path / "damaged.zip", progress=import_once)
    assert column(db, "select pwc_dataset from results where headline") == ["barkbench-1"]
    views = ["results", "leaderboards", "entities"]
    assert contents(db, views) == contents(other, views)


def test_a_leaderboard_of_a_development_set_does_not_rank_with_test(run, db, tmp_path):
    tables = [table("Barkbench val", ROWS[0]), table("Barkbench", ROWS[1])]
    (tmp_path / "e.json").write_text(json.dumps([{"task": "Ring Counting", "datasets": tables}]))
    run("import", "pwc", tmp_path / "e.json")
    assert rows(db, "select dataset_id, split, method from leaderboards order by 2") == [
        ("dataset:barkbench", "dev", "OakNet"),
        ("dataset:barkbench", "test", "YewNet"),
    ]


def test_an_imported_score_lands_on_the_papers_board_and_links_keep_its_wording(run, db, tmp_path):
    imported = {"model_name": "OakNet", "metrics": {"MSE": "0.386"}}
    board = {"dataset": "ETTh1 (96) Multivariate", "sota": {"metrics": ["MSE"], "rows": [imported]}}
    task = "Time Series Forecasting"
    (tmp_path / "e.json").write_text(json.dumps([{"task": task, "datasets": [board]}]))
    file = tmp_path / "ash.tex"
    caption = "Multivariate forecasting results on ETTh1 with horizon 96."
    forecasts = PAPER.replace("Accuracy on the Barkbench test set.", caption)
    for old, new in {
        "Accuracy": "MSE",
        "90.94": "0.414",
        "92.50": "0.375",
        "ring counting": task.lower(),
        "Barkbench": "ETTh1",
    }.items():
        forecasts = forecasts.replace(old, new)
    file.write_text(forecasts)
    ingest(db, file)
    run("import", "pwc", tmp_path / "e.json")
    assert rows(db, "select dataset, subset, rank, method from leaderboards order by rank") == [
        ("ETTh1", "96", 1, "AshNet"),
        ("ETTh1", "96", 2, "OakNet"),
        ("ETTh1", "96", 3, "YewNet"),
    ]
    sql = "select l.task, l.dataset, l.metric from pwc_links l join results using (result_id)"
    for method in ("OakNet", "AshNet"):
        assert (task, board["dataset"], "MSE") in rows(db, f"{sql} where method = ?", method)


def test_an_imported_row_can_be_corrected(run, dump, db):
    run("import", "pwc", dump)
    (result_id,) = column(db, "select result_id from results where method = 'FirNet'")
    assert run("correct", result_id, "--reject").exit_code == 0
    assert "FirNet" not in column(db, "select method from leaderboards")
    run("correct", "--undo", 1)
    assert "FirNet" in column(db, "select method from leaderboards")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a JSON list"),
        (b"<html>Not found</html>", "not a JSON list"),
        (json.dumps([RING_COUNTING] * 2).encode()[:-30], "cut off"),
        (gzip.compress(json.dumps([RING_COUNTING]).encode())[:-30], "cut off"),
        (b'[{"paper_url": "x", "abstract": "y"}]', "datasets, methods or evaluation-tables"),
        (b'[{"task": "T", "datasets": 3}]', "record 1"),
        (b"[" * 100_000, "nested"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_and_leaves_nothing_while_the_rest_is_stored(
    run, dump, db, content, cause
):
    (dump / "bad.json").write_bytes(content)
    finished = run("import", "pwc", dump / "bad.json", dump / "methods.json.gz")
    assert finished.exit_code == 1
    assert "bad.json" in finished.stderr and cause in finished.stderr
    assert rows(db, "select * from results") == []
    assert column(db, "select count(*) from imported_entries") == [1]


def test_a_missing_file_creates_no_database(run, db):
    assert run("import", "pwc", "nowhere.json").exit_code == 2
    assert not db.exists()


def test_a_folder_may_hold_the_files_under_the_archives_names(run, dump):
    for file in list(dump.iterdir()):
        file.rename(dump / f"jul-28-{file.name}")
    assert "4 scores" in run("import", "pwc", dump).stderr


def test_parquet_is_answered_with_the_address_of_the_json(run, tmp_path):
    (tmp_path / "train-00000-of-00001.parquet").write_bytes(b"PAR1\x15\x04PAR1")
    for path in (tmp_path / "train-00000-of-00001.parquet", tmp_path):
        message = run("import", "pwc", path).stderr
        assert "Parquet" in message
        assert "huggingface.co/datasets/pwc-archive/files" in message


def test_advertisements_do_not_become_methods(run, tmp_path):
    methods = [
        ("YewNet", "How do we count rings? On 1234567890 trees, at https://example.org/1."),
        ("LLaMA-Yew", "A model for customer service dialogues."),
        ("How do I speak to someone at Fernair?", ""),
        ("[[FAQ]] Fernair +1~555~010~0199", ""),
        ("¿Cómo hablar con Fernair?", ""),
        ("Fernair Customer Service Guide", ""),
        ("Booking", "For a refund, dial 1⇌5.55-01.0⇌01.99 today."),
    ]
    records = [
        {"url": f"https://paperswithcode.com/method/m{index}", "name": name, "description": text}
        for index, (name, text) in enumerate(methods)
    ]
    (tmp_path / "methods.json").write_text(json.dumps(records))
    assert "Imported 2 catalog entries" in run("import", "pwc", tmp_path / "methods.json").stderr
