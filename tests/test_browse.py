import csv
import io
import re
import shutil
import subprocess

import pytest
from small_graph import MARKUP, MATHS, NER, VISION, build, paper, score

import kgbuild
from kgbuild.store import Store


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return build(tmp_path_factory.mktemp("browse") / "graph.db")


@pytest.fixture
def cli(run, db):
    return lambda *arguments: run(*arguments, "--db", db)


@pytest.fixture
def rows(cli):
    return lambda *arguments: cli(*arguments, "--format", "json").json()


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.mark.parametrize(
    ("words", "dataset", "split", "best"),
    [
        ("conll 2003", "CoNLL 2003 (English)", "test", {"F1": 93.1}),
        ("CoNLL03", "CoNLL 2003 (English)", "test", {"F1": 93.1}),
        ("ner on conll", "CoNLL 2003 (English)", "test", {"F1": 93.1}),
        ("conll03 dev", "CoNLL 2003 (English)", "dev", {"F1": 94.5}),
        ("conll03 precision", "CoNLL 2003 (English)", "test", {"Precision": 92.0}),
        ("chunking conll-2003", "CoNLL 2003 (English)", "test", {"F1": 95.0}),
        ("imagenet top1", "ImageNet", "test", {"Accuracy": 78.5}),
        ("image net top-5", "ImageNet", "test", {"Top-5 accuracy": 94.2}),
        ("cifar10 top1", "CIFAR-10", "test", {"Error rate": 3.2}),
        ("cifar 100", "CIFAR-100", "test", {"Accuracy": 81.0}),
        ("wmt14 en-de", "WMT2014 English-German", "dev", {"Accuracy": 28.4}),
        ("ilsvrc 2012", "ImageNet", "test", {"Accuracy": 78.5}),
        ("gsm8k", "GSM8K", "test", {"Accuracy": 61.0}),
    ],
)
def test_loose_words_find_the_board(rows, words, dataset, split, best):
    first = rows("leaderboard", words)[0]
    assert (first["dataset"], first["split"]) == (dataset, split)
    assert first.items() >= best.items()


def test_words_that_fit_several_datasets_list_them(rows):
    assert {row["dataset"] for row in rows("leaderboard", "cifar")} == {"CIFAR-10", "CIFAR-100"}
    assert len(rows("leaderboard", "image classification")) == 4
    assert len(rows("leaderboard")) == 12


@pytest.mark.parametrize(
    "words", ["wmt14 de-en", "conll 2002", "imagenet top3", "imgenet", '"*', "\udcff"]
)
def test_another_name_is_never_taken_for_a_board(cli, words):
    finished = cli("leaderboard", words)
    assert (finished.exit_code, finished.stdout) == (2, "")
    assert "No board matches" in finished.stderr


def test_a_typing_error_gets_a_suggestion(cli):
    assert "Nearest: ImageNet" in cli("leaderboard", "imgenet").stderr


def test_a_ranking_has_one_scale_ties_and_credit(rows):
    ranked = rows("leaderboard", "conll03", "--all-runs")
    assert sorted(pick(ranked, "rank", "method", "F1", "role", "year", "sources")) == [
        (1, "Birch", 93.1, "own", 2021, 1),
        (1, "Cypress", 93.1, "own", 2022, 1),
        (3, "Alder", 91.2, "own", 2019, 2),
        (4, "Alder", 90.8, "reproduced", 2022, 1),
        (5, "OakTag", 88.9, "quoted", 2015, 1),
        (6, "OakTag", 88.3, "quoted", 2015, 1),
    ]
    assert [row["Precision"] for row in ranked] == [None, None, 92.0, None, None, None]


def test_metrics_join_by_table_row_when_a_name_repeats(rows):
    ranked = rows("leaderboard", "imagenet top1", "--all-runs")
    assert pick(ranked, "Accuracy", "Top-5 accuracy") == [(78.5, 94.2), (76.0, 92.9)]


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        ("conll03 --since 2021 --role own", [93.1, 93.1]),
        ("conll03 --until 2019", [91.2, 88.9, 88.3]),
        ("conll03 --year 2019", [91.2]),
        ("conll03 --role reproduced --role quoted", [90.8, 88.9, 88.3]),
        ("conll03 --split dev", [94.5]),
        ("conll03 --role own --min-confidence 0.5", [93.1]),
        ("conll03 --year 2019 --all", [91.2, 90.1]),
        ("conll03 --limit 3", [93.1, 93.1, 91.2]),
        ("gsm8k --setting 8-shot", [58.2, 35.0]),
        ("gsm8k --setting none", [12.0]),
        ("gsm8k --max-params 7B", [35.0]),
        ("gsm8k --min-params 7.1b", [61.0, 58.2]),
    ],
)
def test_filters(rows, arguments, values):
    ranked = rows("leaderboard", *arguments.split(), "--all-runs")
    assert [row.get("F1") or row["Accuracy"] for row in ranked] == values
    assert ranked[0]["rank"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("leaderboard gsm8k --role mine", "not a role"),
        ("leaderboard gsm8k --max-params big", "not a model size"),
        ("leaderboard gsm8k --split dev", "has the dev split"),
        ("leaderboard --bibtex", "needs one board"),
        ("leaderboard " + "word " * 30, "Too many words"),
        ("search " + "word " * 101, "Too many words"),
        ("compare", "at least one"),
        ("compare -d cifar", "CIFAR-100"),
        ("compare -m nothing", "None of these methods"),
        ("show nothing", "No result, paper or entity"),
        ("show \udcff\0", "No result, paper or entity"),
    ],
)
def test_a_wrong_call_is_explained(cli, arguments, message):
    finished = cli(*arguments.split())
    assert finished.exit_code == 2
    assert message in finished.stderr


def test_dataset_spans_subsets_and_ranks_each_apart(rows):
    ranked = rows("leaderboard", "--dataset", "conll03", "--limit", 1)
    assert pick(ranked, "subset", "rank") == [(None, 1), ("Chunks", 1)]


def test_the_table_keeps_printed_digits_and_warns(cli):
    text = cli("leaderboard", "conll03", "--all-runs").stdout
    assert re.search(r"Alder +91\.20 +92\.00 +own +Ash 2019 ×2", text)
    assert "93.1 ±0.2" in text
    assert re.search(r"88\.9! .* Oak 2015", text)
    assert "mixes settings: none stated (5); extra data (1)" in text
    assert not re.search("mixes|differ", cli("leaderboard", "gsm8k", "--setting", "8-shot").stdout)
    assert "differ in shots" in cli("leaderboard", "gsm8k", "--format", "csv").stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "leaderboard",
        "leaderboard conll03",
        "leaderboard gsm8k",
        "leaderboard odd",
        "compare -m fir",
        "search odd",
        "show 2401.00006",
        "show imagenet",
    ],
)
def test_output_fits_80_columns_and_holds_no_escape_code(cli, monkeypatch, arguments):
    monkeypatch.setenv("COLUMNS", "80")
    finished = cli(*arguments.split())
    assert finished.exit_code == 0
    assert 20 < max(map(len, finished.stdout.splitlines())) <= 80
    assert "\x1b" not in finished.stdout + finished.stderr


def test_size_and_setting_show_at_80_columns(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = cli("leaderboard", "gsm8k").stdout
    assert re.search(r"Fir \[\+1 run\] +65B +18-shot +61\.0", text)


def test_markup_stays_text_in_markdown_and_csv(cli):
    markdown = cli("leaderboard", "odd", "--format", "markdown").stdout
    assert not re.search(r"(?<!\\)[<*]", markdown)
    table = csv.DictReader(io.StringIO(cli("leaderboard", "odd", "--format", "csv").stdout))
    assert next(table)["method"].startswith("'=1+1")


def test_compare_shows_each_size_with_settings_as_footnotes(cli, rows):
    arguments = "compare", "-d", "gsm8k", "-d", "mmlu", "-m", "fir", "-m", "nothing"
    assert pick(rows(*arguments), "method", "GSM8K Accuracy", "MMLU Accuracy") == [
        ("Fir 7B", 35.0, 47.3),
        ("Fir 65B", 58.2, None),  # under the setting that the rows share, not its best
    ]
    finished = cli(*arguments)
    assert re.search(r"Fir 7B \[1\] +35\.0 \(a\) +47\.3 \(b\)\n", finished.stdout)
    assert "(a) 8 Shot\n(b) 5-shot\n[1] Fir 2023: Fir: Open Models" in finished.stdout
    assert "'nothing' has no score" in finished.stderr


def test_compare_prefers_the_original_and_chooses_what_is_not_given(rows):
    [alder] = rows("compare", "-d", "conll03", "-m", "alder")
    assert alder["CoNLL 2003 (English) F1"] == 91.2
    assert [row["method"] for row in rows("compare", "-d", "cifar10")] == ["Yew", "Elm"]
    [small] = rows("compare", "-m", "fir", "--max-params", "7B")
    assert (small["GSM8K Accuracy"], small["MMLU Accuracy"]) == (35.0, 47.3)


def test_latex_cites_the_paper_that_each_number_came_from(cli):
    table = cli("leaderboard", "conll03", "--all-runs", "--format", "latex").stdout
    assert r"Alder~\cite{ash2019alder} & 91.20" in table
    assert re.search(r"Alder\\textsuperscript\{\w\}~\\cite\{dogwood2022cypress\} & 90\.8", table)
    assert re.search(r"OakTag\S*~\\cite\{oak2015older\} & 88\.3", table)
    entries = cli("leaderboard", "conll03", "--bibtex").stdout
    assert "author = {O. Oak and P. Pine}" in entries
    assert entries.count("@misc") == 4


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="pdflatex is not installed"
)
def test_latex_and_bibtex_compile(cli, tmp_path):
    commands = ["leaderboard --dataset conll03", "leaderboard odd", "compare -d gsm8k -d mmlu"]
    tables = [cli(*command.split(), "--format", "latex").stdout for command in commands]
    tables.append(cli("compare", "-d", "odd", "-d", "conll03", "--format", "latex").stdout)
    entries = [cli(*command.split(), "--bibtex").stdout for command in commands]
    (tmp_path / "cited.bib").write_text("".join(entries), encoding="utf-8")
    (tmp_path / "paper.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
        + "".join(tables)
        + "\\bibliographystyle{plain}\\bibliography{cited}\\end{document}",
        encoding="utf-8",
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode"]
    for program in latex, ["bibtex"], latex, latex:
        done = subprocess.run([*program, "paper"], cwd=tmp_path, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    assert b"undefined" not in done.stdout


def test_show_marks_the_cell_of_the_id_that_a_board_prints(cli):
    short_id = re.search(r"90\.8 .* (\w+)\n", cli("leaderboard", "conll03", "--all-runs").stdout)[1]
    text = cli("show", short_id).stdout
    assert "Table 2: Scores of Cypress." in text
    assert re.findall(r"(\w+) +»(.*)«", text) == [("Alder", "90.8")]


def test_show_marks_the_number_in_a_sentence(cli, rows):
    result_id = rows("leaderboard", "gsm8k")[-1]["result_id"]
    assert "After 112.0 hours it gets »12.0«." in cli("show", result_id).stdout


def test_show_gives_a_results_other_sources_and_conflicts(cli, rows):
    ids = {row["F1"]: row["result_id"] for row in rows("leaderboard", "conll03", "--all-runs")}
    assert re.search(
        r"Also printed in.*91\.20 +quoted +Cypress", cli("show", ids[91.2]).stdout, re.S
    )
    assert re.search(r"Differs from.*88\.3", cli("show", ids[88.9]).stdout, re.S)
    assert re.search(r"Differs from.*88\.9", cli("show", ids[88.3]).stdout, re.S)


@pytest.mark.parametrize(
    "name", ["arxiv:2101.00002", "https://arxiv.org/abs/2101.00002v3", "birch beats", "FILE"]
)
def test_show_finds_a_paper(rows, db, name):
    name = db.parent / "2101.00002.tex" if name == "FILE" else name
    assert pick(rows("show", name), "method", "value") == [("Birch", 0.931), ("Birch", 95.0)]


def test_show_gives_an_entitys_boards_and_papers(cli):
    text = cli("show", "image classification").stdout
    assert re.search(r"ITO path .*> Image classification", text, re.I)
    assert "CIFAR-100" in text
    assert "Elm: Deep Woods" in text


def test_search_covers_boards_entities_titles_and_text(rows):
    assert {row["kind"] for row in rows("search", "gsm8k")} == {"board", "dataset", "paper"}
    assert pick(rows("search", "prunes sapl"), "id") == [("arxiv:1901.00001",)]
    assert pick(rows("search", "senurp"), "id") == [("arxiv:1901.00001",)]  # not in the abstract
    assert pick(rows("search", "dogwood"), "name") == [("Cypress and Its Rivals",)]


@pytest.mark.parametrize(
    "words", ['"', "a AND", "NEAR(", "title:x*", "^-", "a " * 50, "\udcff é", MARKUP]
)
def test_search_takes_any_text_as_words(cli, words):
    assert cli("search", words).exit_code == 0


def test_an_empty_graph_says_what_to_do(run, tmp_path):
    Store(tmp_path / "kgbuild.db", create=True).close()
    assert "kgbuild ingest" in run("leaderboard").stderr
    assert "kgbuild ingest" in run("leaderboard", "conll").stderr
    assert run("leaderboard", "--format", "json").json() == []


def test_the_library_gives_the_same_rows(rows, db):
    graph = kgbuild.Graph(db)
    assert graph.leaderboard("conll03", since=2020) == rows(
        "leaderboard", "conll03", "--since", 2020
    )
    assert graph.compare("gsm8k", "fir") == rows("compare", "-d", "gsm8k", "-m", "fir")


def graph_of(tmp_path, *scores):
    """The default database of `run`, with one paper."""
    return kgbuild.Graph(
        build(tmp_path / "kgbuild.db", [paper(1, "One", ["A. Ash"], 2020, scores)])
    )


def test_plain_rows_have_the_spread_on_the_boards_scale(rows):
    assert ("Birch", 93.1, 0.2) in pick(rows("leaderboard", "conll03"), "method", "F1", "spread")


def test_a_metric_is_never_filled_from_a_field_of_its_name(tmp_path):
    graph = graph_of(
        tmp_path,
        score("Ash", "91.0", NER),
        score("Ash", "7.5", NER | {"metric": "papers"}, row=1),
        score("Oak", "90.0", NER),
    )
    assert pick(graph.leaderboard("conll03 f1"), "F1", "papers") == [(91.0, 7.5), (90.0, None)]


def test_a_negative_limit_is_refused(db):
    with pytest.raises(kgbuild.KgbuildError, match="negative"):
        kgbuild.Graph(db).leaderboard("conll03", limit=-1)


def test_settings_that_differ_only_in_a_sign_stay_apart(run, tmp_path):
    graph_of(
        tmp_path, score("Ash", "91.0", NER, setting="<1B"), score("Oak", "92.0", NER, setting=">1B")
    )
    assert "mixes settings" in run("leaderboard", "conll03").stdout
    assert "(a) >1B\n(b) <1B" in run("compare", "-d", "conll03").stdout


def test_one_long_name_does_not_break_up_the_table(run, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    graph_of(tmp_path, score("net_" * 20, "91.0", NER), score("Oak", "92.0", NER))
    assert re.search(r"2 +(net_){5}net… +91.0 +own", run("leaderboard", "conll03").stdout)


def test_dataset_leaves_out_a_subset_with_no_row(run, tmp_path):
    ablated = score("Ash w/o bark", "80.0", NER, subset="Chunks", ablation=True)
    graph_of(tmp_path, score("Ash", "91.0", NER), ablated)
    arguments = "leaderboard", "--dataset", "conll03", "--format", "latex"
    assert run(*arguments).stdout.count("\\caption") == 1
    assert run(*arguments, "--all").stdout.count("\\caption") == 2


def test_compare_gives_every_benchmark_a_method(tmp_path):
    taggers = [
        score(f"Tagger {letter}", f"9{n}.0", board, row=n + 1)
        for n, letter in enumerate("ABCDEFGHIJ")
        for board in (NER, MATHS)
    ]
    graph = graph_of(tmp_path, *taggers, score("Elm", "76.0", VISION))
    table = graph.compare(["conll03", "gsm8k", "imagenet"])
    assert [row["method"] for row in table][::9] == ["Tagger J", "Elm"]
    assert table[-1]["ImageNet Accuracy"] == 76.0


def test_compare_says_when_it_chose_among_a_methods_scores(cli):
    note = "other scores under this name"
    assert note in cli("compare", "-d", "imagenet", "-m", "elm").stdout
    assert note not in cli("compare", "-d", "cifar10", "-m", "elm").stdout


@pytest.mark.parametrize("word", ["woodland", "dnaldoow"])  # in the abstract; in a section only
def test_search_does_not_depend_on_the_order_of_arrival(tmp_path, monkeypatch, word):
    monkeypatch.setattr("kgbuild.browse.fulltext.MOST_RANKED", 3)
    stored = [paper(n, f"Part {n}", [], 2020, [score("A", "1", NER)], "woodland") for n in range(6)]
    first, second = (
        kgbuild.Graph(build(tmp_path / f"{step}.db", stored[::step])).search(word)
        for step in (1, -1)
    )
    assert len(first) >= 3
    assert first == second


def test_a_bare_web_address_is_no_link_in_markdown(run, tmp_path):
    graph_of(tmp_path, score("www.example.invalid", "91.0", NER))
    assert "www\\.example" in run("leaderboard", "conll03", "--format", "markdown").stdout
