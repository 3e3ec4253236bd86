"""The table model's limits, its files, the notation of its labels, and its training."""

import io
import re
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_papers import column, table, write_paper

from kgbuild.document import Cell, Document, Section, Table
from kgbuild.errors import KgbuildError
from kgbuild.extract import folder as files
from kgbuild.extract.tables.model import cpu_model
from kgbuild.extraction import Extraction
from kgbuild.layout import Layout
from kgbuild.link.catalog import Catalog
from kgbuild.read.latex import read_latex
from kgbuild.results import read_results
from kgbuild.training.tables import corpus, recipe
from kgbuild.training.tables.legends import labels_of, read_legends

TEXTS = st.sampled_from(
    ["", " ", "-", "Model", "Dataset", "Ours", "+", "F1", "R@K", "CIFAR-10", "7B", "✓", "[1]", "()"]
) | st.sampled_from(["1", "93.5", "0.1/0.2", "-/3.5", "24.7 (7.8)", "1e999", "Top-1 (Top-5)", "×2"])


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.tuples(TEXTS, st.integers(1, 2)), max_size=5), max_size=6), TEXTS)
def test_any_table_gives_only_numbers_that_its_cells_print(rows, caption):
    cells = []
    for row, texts in enumerate(rows):
        col = 0
        for text, span in texts:
            cells.append(Cell(text.strip(), row, col, col_span=span))
            col += span
    grid = Table("t1", cells, caption=f"Accuracy {caption}")
    document = Document(tables=[grid], sections=[Section("", caption)])
    for reading in read_results(document, Extraction(), Catalog.load()):
        assert reading.printed == grid.grid()[reading.row][reading.col].text
        assert f"{reading.value:g}" in reading.printed


def grid_of(*rows, table_id="t1", caption=""):
    texts = (enumerate(row.split("|")) for row in rows)
    cells = [Cell(text, row, col) for row, each in enumerate(texts) for col, text in each]
    return Table(table_id, cells, caption=caption)


def comparison(table_id="t1"):
    rows = "Model|F1", "Fern|90.1", "Nest|92.0"
    return grid_of(*rows, table_id=table_id, caption="Results on CoNLL-2003.")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "it has no cells"),
        (["Fern|90.1"] * 10_001, "it has more than 20,000 cells"),
        (["Fern got 90.1|Nest got 92.0"], "its numbers stand among words"),
        (["Word|Meaning", "fern|a plant"], ""),
    ],
    ids=range(4),
)
def test_a_table_that_is_not_read_has_a_cause_and_harms_no_other(rows, cause):
    odd, plain = cpu_model(None).read(Document(tables=[grid_of(*rows), comparison("t2")]))
    assert (odd.unread, odd.scores) == (cause, [])
    assert [verdict.place for verdict in plain.scores] == [(1, 1, 0), (2, 1, 0)]


def test_a_paper_with_many_tables_is_read_to_its_end():
    document = Document(tables=[comparison(f"t{number}") for number in range(53)])
    readings = read_results(document, Extraction(), Catalog.load())
    assert column(readings, "table_id", "method", "metric_text") == [
        (grid.table_id, method, "F1") for grid in document.tables for method in ("Fern", "Nest")
    ]


def test_stored_legends_give_the_same_readings():
    document = Document(tables=[comparison()])
    stored = msgspec.json.encode(Extraction(legends=cpu_model(None).read(document)))
    readings = read_results(document, msgspec.json.decode(stored, type=Extraction), Catalog.load())
    assert len(readings) == 2
    assert readings == read_results(document, Extraction(), Catalog.load())


def test_a_folder_without_a_table_model_uses_the_packaged_one(tmp_path):
    document = Document(tables=[comparison()])
    assert cpu_model(tmp_path).read(document) == cpu_model(None).read(document)


@pytest.mark.parametrize("name", [files.TABLES, files.TABLE_CONFIDENCE])
def test_a_damaged_or_incomplete_table_model_is_named(tmp_path, name):
    for each in (files.TABLES, files.TABLE_CONFIDENCE):
        shutil.copy(files.PACKAGED / each, tmp_path)
    (tmp_path / name).write_bytes(b"cut")
    with pytest.raises(KgbuildError, match="is damaged"):
        cpu_model(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(KgbuildError, match="not a whole model folder"):
        cpu_model(tmp_path)


def test_the_notation_of_a_label(tmp_path):
    (tmp_path / "labels.txt").write_text(
        """# some-paper
        @t1
        all: method=$c0; dataset=Set5|Set 5; metric=$r0
        c1: skip
        c2: metric=PSNR // SSIM
        c3: better=low; split=dev
        r2c2-3: method=Zurna; role=own
        @t2 none
        @t3 broken
        """
    )
    legends = read_legends([tmp_path / "labels.txt"])["some-paper"]
    assert (list(legends), legends["t2"]) == (["t1", "t2"], [])
    grid = grid_of("Model|Year|Both|LPIPS ↓", "Fern [3]|2016|31.2/0.88|0.21", "Ours|2020|32.1|0.17")
    labels = list(labels_of(grid, legends["t1"], Layout(grid).scores))
    assert [each and (*each.method, *each.metric, each.own, each.split) for each in labels] == [
        None,
        ("Fern", "PSNR", False, "test"),
        ("Fern", "SSIM", False, "test"),
        ("Fern", "LPIPS", False, "dev"),
        None,
        ("Zurna", "PSNR", True, "test"),
        ("Zurna", "LPIPS", True, "dev"),
    ]
    assert (labels[-1].dataset, labels[-1].lower_is_better) == (("Set5", "Set 5"), True)


def generated_paper(folder, name, dataset, metric):
    rows = (f"Model|{metric}", "Fern|70.1", "Burrow|72.4", "Nest|73.6", f"{name} (ours)|75.8")
    front = {"title": f"{name}: A Tagger", "abstract": f"We propose {name}, a tagger."}
    return write_paper(folder, table(f"Results on {dataset}.", *rows), **front)


@pytest.fixture
def labelled(tmp_path, monkeypatch):
    """A folder for --tables, with as few papers as will do."""
    no_labels = shutil.copytree(
        corpus.LABELS, tmp_path / "labels", copy_function=lambda _, copy: Path(copy).touch()
    )
    monkeypatch.setattr(corpus, "LABELS", no_labels)
    folder, legends = tmp_path / "tables", []
    folder.mkdir()
    with tarfile.open(folder / "documents.tar.xz", "w:xz", preset=0) as archive:
        for number, letter in enumerate("ABCDEF"):
            dataset, metric = f"{letter}orbia", ("F1", "Accuracy")[number % 2]
            main = generated_paper(tmp_path, f"{letter}uillnet", dataset, metric)
            content = msgspec.json.encode(read_latex(main, tmp_path))
            member = tarfile.TarInfo(f"documents/p{number}.json")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
            legends += f"# p{number}", "@t1", f"all: method=$c0; metric=$r0; dataset={dataset}"
            legends.append(f"r4: method={letter}uillnet; role=own")
    (folder / "train-legends.txt").write_text("\n".join(legends))
    return folder


def train(run, output, tables, *options, epochs=1):
    arguments = "--tables", tables, "--table-epochs", epochs, "--device", "cpu"
    return run("model", "train", output, *arguments, *options)


def refusal(finished):
    assert finished.exit_code == 2
    return finished.stderr


def test_training_learns_a_model_that_ingest_uses(run, tmp_path, labelled, monkeypatch, caplog):
    networks = []

    def one_for_all(*arguments, fit=recipe.fit_network):
        networks.append(networks[0] if networks else fit(*arguments))
        return networks[0]

    monkeypatch.setattr(recipe, "fit_network", one_for_all)  # six would take too long
    model, db = tmp_path / "model", tmp_path / "new.db"
    assert train(run, model, labelled, epochs=15).exit_code == 0
    losses = list(map(float, re.findall(r"of 15: names ([\d.]+)", caplog.text)))
    assert losses[-1] < 0.9 * losses[0]
    assert not (model / files.WORK).exists()
    main = generated_paper(tmp_path, "Yewnet", "Yarrow", "F1")
    finished = run("ingest", main, "--model", model, "--db", db, "--jobs", 1, "--device", "cpu")
    assert finished.exit_code == 0, finished.stderr
    with closing(sqlite3.connect(db)) as connection:
        stored = connection.execute("select value, confidence from results").fetchall()
    paper = read_latex(main, tmp_path), Extraction(), Catalog.load()
    trained, packaged = (
        dict(column(read_results(*paper, folder), "value", "confidence"))
        for folder in (model, None)
    )
    assert list(trained) == [70.1, 72.4, 73.6, 75.8]
    assert dict(stored) == trained != packaged


def test_training_resumes_to_the_same_model(run, tmp_path, labelled, monkeypatch):
    whole, resumed, seeds = tmp_path / "whole", tmp_path / "resumed", []
    assert train(run, whole, labelled).exit_code == 0

    def interrupted_once(epochs, seed, device, fit=recipe.fit_network):
        seeds.append(seed)
        if len(seeds) == 3:
            raise KeyboardInterrupt
        return fit(epochs, seed, device)

    monkeypatch.setattr(recipe, "fit_network", interrupted_once)
    assert train(run, resumed, labelled).exit_code == 130
    assert "other settings" in refusal(train(run, resumed, labelled, epochs=2))
    changed = shutil.copytree(labelled, tmp_path / "changed")
    with (changed / "train-legends.txt").open("a") as legends:
        legends.write("\nr1: skip")
    assert "other settings or data" in refusal(train(run, resumed, changed))
    assert train(run, resumed, labelled).exit_code == 0
    assert seeds == [0, 1, 2, 2, 3, 4, 5]
    for name in (*files.PROSE_FILES, files.TABLES, files.TABLE_CONFIDENCE):
        assert (whole / name).read_bytes() == (resumed / name).read_bytes(), name


@pytest.mark.parametrize("name", ["train-legends.txt", "documents.tar.xz"])
def test_an_incomplete_folder_is_refused_before_a_run_starts(run, tmp_path, labelled, name):
    (labelled / name).unlink()
    assert "must hold" in refusal(train(run, tmp_path / "out", labelled))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("legends", "cause"),
    [
        ("# p0\n@t1\nrows 1: method=$c0", "line 3: 'rows 1' selects no cells"),
        ("# p0\n@t1\nall: method=$c0; metric=$r0", "fewer than 6 papers"),
        ("", "fewer than 6 papers"),
    ],
    ids=range(3),
)
def test_bad_labels_are_refused(run, tmp_path, labelled, legends, cause):
    (labelled / "train-legends.txt").write_text(legends)
    assert cause in refusal(train(run, tmp_path / "out", labelled))


def test_training_without_data_is_refused(run, tmp_path):
    assert "or --tables" in refusal(run("model", "train", tmp_path / "out"))
