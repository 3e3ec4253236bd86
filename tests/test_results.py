"""Reading scores from tables and sentences, on small papers that each test writes as LaTeX."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_papers import column, read_paper, table

from kgbuild.document import Cell, Document, Section, Table
from kgbuild.extraction import Entity, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.results import read_results


@pytest.fixture
def read(tmp_path):
    return partial(read_paper, tmp_path)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("93.5±0.2", [(93.5, 0.2)]),
        ("93.5 (± 0.2)", [(93.5, 0.2)]),
        ("93.5 +/- 0.2", [(93.5, 0.2)]),
        ("93.5 (+1.2)", [(93.5, None)]),
        ("93.5 ↑1.2", [(93.5, None)]),
        ("45.2/49.7", [(45.2, None), (49.7, None)]),
        ("--/49.7", [(49.7, None)]),
        (".878", [(0.878, None)]),
        ("93,5", [(93.5, None)]),
        ("1,234", [(1234, None)]),
        ("−0.31", [(-0.31, None)]),
        ("93.5%†", [(93.5, None)]),
        ("25M", []),
        ("+1.2", []),
        ("--", []),
        ("n/a", []),
    ],
)
def test_numbers_as_papers_print_them(read, printed, expected):
    rows = ("Model|F1", "Fern|90.1", "Burrow|90.7", f"Quillnet|{printed}")
    readings = [r for r in read(table("Results on CoNLL-2003.", *rows)) if r.row == 3]
    assert column(readings, "value", "spread") == expected


def test_a_score_has_its_names_its_evidence_and_its_size(read):
    *_, score = read(
        table(
            "Named entity recognition on the CoNLL-2003 test set.",
            "Model|Year|Params|Time (ms)|F1",
            r"Fern~\cite{moss}|2016|2M|31.5|90.1",
            r"Ours|2020|25M|12.5|\textbf{93.5}",
        )
    )
    assert (score.value, score.method, score.method_text) == (93.5, "Quillnet", "Ours")
    assert (score.dataset_text, score.metric_text, score.split) == ("CoNLL-2003", "F1", "test")
    assert score.task_text == "Named entity recognition"
    assert (score.role, score.ablation, score.params) == ("own", False, 25e6)
    assert (score.table_id, score.row, score.col, score.column_headers) == ("t1", 2, 4, ("F1",))
    assert score.higher_is_better is True


@pytest.mark.parametrize(
    "rows",
    [
        ("Statistics of the datasets.", "Dataset|Train|Avg. length", "SNLI|549,367|14.1"),
        ("Hyper-parameters.", "Name|Small|Large", "Dropout|0.1|0.3", "Decay|0.01|0.05"),
        ("Cost of each model.", "Model|FLOPs|Latency (ms)", "Fern|4.1|12.5", "Ours|2.2|8.5"),
    ],
)
def test_statistics_settings_and_costs_are_no_results(read, rows):
    assert read(table(*rows)) == []


def test_stacked_headings_give_dataset_split_and_metric(read):
    readings = read(
        table(
            "Main results.",
            r"|\multicolumn{2}{c}{SQuAD 1.1 dev}|\multicolumn{2}{c}{Zorbia test}",
            "Model|EM|F1|EM|F1",
            "Quillnet|81.1|88.2|61.3|70.4",
        )
    )
    assert column(readings, "dataset_text", "split", "metric_text") == [
        ("SQuAD 1.1", "dev", "EM"),
        ("SQuAD 1.1", "dev", "F1"),
        ("Zorbia", "test", "EM"),
        ("Zorbia", "test", "F1"),
    ]


def test_methods_may_run_across(read):
    readings = read(
        table(
            "Test accuracy.",
            r"Dataset|Fern~\cite{moss}|Ours",
            "CIFAR-10|91.2|95.5",
            "CIFAR-100|70.3|77.1",
        )
    )
    assert column(readings, "method", "role", "dataset_text", "value") == [
        ("Fern", "quoted", "CIFAR-10", 91.2),
        ("Fern", "quoted", "CIFAR-100", 70.3),
        ("Quillnet", "own", "CIFAR-10", 95.5),
        ("Quillnet", "own", "CIFAR-100", 77.1),
    ]


def test_group_rows_give_the_dataset_or_the_setting(read):
    group = r"\multicolumn{2}{c}"
    rows = ("Model|Accuracy", group + "{%s}", "Fern|50.1", "Ours|55.2", group + "{%s}")
    text = table("CAPTION", *(row.replace("%s", "NAME") for row in rows), "Fern|60.3", "Ours|65.4")
    by_data = text.replace("NAME", "CIFAR-10", 1).replace("NAME", "SVHN")
    assert column(read(by_data), "dataset_text") == ["CIFAR-10"] * 2 + ["SVHN"] * 2
    by_shots = text.replace("NAME", "1-shot", 1).replace("NAME", "5-shot")
    assert column(read(by_shots), "setting") == ["1-shot"] * 2 + ["5-shot"] * 2


@pytest.mark.parametrize(
    ("caption", "headings", "cells", "metrics"),
    [
        ("On Set5.", ["Model|PSNR/SSIM"], "32.1/0.894", ["PSNR", "SSIM"]),
        ("PSNR/SSIM results.", ["Model|Set5"], "32.1/0.894", ["PSNR", "SSIM"]),
        ("Results.", ["Model|Top-1/Top-5 error"], "21.1/5.2", ["Top-1 error", "Top-5 error"]),
        ("Error rates.", ["Model|Top-1|Top-5"], "21.1|5.2", ["Top-1 error", "Top-5 error"]),
        ("Results.", ["Model|P|R|F1"], "90.1|91.2|90.6", ["Precision", "Recall", "F1"]),
        ("Results.", ["Model|APb|APm"], "44.1|39.2", ["box AP", "mask AP"]),
        ("Results.", ["Model|mAP|bus|train"], "70.1|72.2|68.3", ["mAP", "AP", "AP"]),
        (
            "Results.",
            [r"|\multicolumn{2}{c}{Recall@K}", "Model|1|10"],
            "40.1|82.2",
            ["Recall@1", "Recall@10"],
        ),
        (
            "F1 is reported for QQP, Spearman correlation for STS-B, and accuracy for the others.",
            ["Model|QQP|STS-B|RTE"],
            "72.1|86.5|70.1",
            ["F1", "Spearman correlation", "accuracy"],
        ),
    ],
)
def test_a_metric_is_completed_from_its_surroundings(read, caption, headings, cells, metrics):
    assert column(read(table(caption, *headings, f"Ours|{cells}")), "metric_text") == metrics


def test_classes_are_subsets_even_where_they_look_like_something_else(read):
    rows = ("Model|Hard|Cars|NO|train|cat|dog|Avg.", "Ours|1.5|2.5|3.5|4.5|5.5|6.5|4.0")
    readings = read(table("Accuracy on CIFAR-10.", *rows))
    assert set(column(readings, "dataset_text", "split")) == {("CIFAR-10", None)}
    assert column(readings, "subset") == ["Hard", "Cars", "NO", "train", "cat", "dog", None]


def test_the_captions_language_is_a_subset(read):
    readings = read(table("German results on CoNLL-2003.", "Model|F1", "Ours|78.7"))
    assert column(readings, "dataset_text", "subset") == [("CoNLL-2003", "German")]


def test_names_come_from_the_citing_sentence_but_not_from_training_data(read):
    prose = (
        r"Table~\ref{t} gives the accuracy on the SVHN test set of models pre-trained on ImageNet."
    )
    readings = read(prose + table("Comparison.", "Model|Result", "Fern|91.2", "Ours|95.5"))
    assert set(column(readings, "dataset_text", "metric_text", "split", "inferred")) == {
        ("SVHN", "accuracy", "test", ())
    }


def test_a_name_stays_empty_where_the_paper_leaves_it_open(read):
    prose = "We evaluate on CIFAR-10 and on SVHN. We report accuracy for some, and BLEU for others."
    unsaid = read(prose + table("Comparison.", "Model|F1", "Fern|91.2", "Ours|95.5"))
    assert column(unsaid, "dataset_text") == [None, None]
    unsaid = read(prose + table("Comparison.", "Model|MNLI|RTE", "Ours|81.2|70.5"))
    assert column(unsaid, "metric_text") == [None, None]


def test_an_average_belongs_to_none_of_its_datasets(read):
    readings = read(table("Accuracy.", "Model|MNLI|RTE|Avg.", "Ours|81.2|70.4|75.8"))
    assert column(readings, "dataset_text") == ["MNLI", "RTE", None]


def test_the_models_entities_name_what_the_catalog_lacks(read):
    text = table("Comparison.", "Model|F1", "Fern|91.2", "Ours|95.5")
    zorbia = Entity("dataset", ("Zorbia dataset",), 0.9, True)
    rival = Entity("dataset", ("Yarrow",), 0.6, True)
    assert column(read(text, entities=[zorbia]), "dataset_text") == ["Zorbia"] * 2
    assert column(read(text, entities=[zorbia, rival]), "dataset_text") == [None] * 2


def test_roles_and_references(read):
    readings = read(
        r"Nest~\cite{wren} is a strong tagger."
        + table(
            r"F1 on CoNLL-2003. $\dagger$ marks our re-implementation.",
            "Model|F1",
            r"Fern~\cite{moss}|90.1",
            r"Fern$^\dagger$|90.3",
            r"\cite{vale}|90.9",
            "Nest|91.2",
            r"Quillnet|\textbf{92.0}",
        )
    )
    assert column(readings, "method", "role", "cited") == [
        ("Fern", "quoted", "moss"),
        ("Fern", "reproduced", "moss"),
        ("Vale et al. (2017)", "quoted", "vale"),
        ("Nest", "quoted", "wren"),
        ("Quillnet", "own", None),
    ]


def test_runs_beside_a_reported_score_are_reproduced(read):
    fern = r"Fern~\cite{moss}"
    rows = (f"{fern}|mean|90.7", f"{fern}|max|91.1", f"{fern}|reported|90.9", "Ours|mean|91.7")
    readings = read(table("Results on CoNLL-2003.", "Model|Type|F1", *rows))
    assert column(readings, "role", "setting") == [
        ("reproduced", None),
        ("reproduced", "best run"),
        ("quoted", None),
        ("own", None),
    ]


def test_rows_get_names_that_stand_alone(read):
    readings = read(
        table(
            "Error on CIFAR-10.",
            "Model|Depth|Error",
            r"ResNet~\cite{moss}|20|8.75",
            r"ResNet~\cite{moss}|110|6.43",
            "Quillnet (ours)|12|5.11",
            "+ CRF|12|4.95",
            "w/o attention|12|5.90",
        )
    )
    assert column(readings, "method", "ablation") == [
        ("ResNet (Depth 20)", False),
        ("ResNet (Depth 110)", False),
        ("Quillnet", False),
        ("Quillnet + CRF", False),
        ("Quillnet w/o attention", True),
    ]


def test_a_method_without_a_name_goes_by_its_authors(read):
    text = table("F1 on CoNLL-2003.", "Model|F1", r"Fern~\cite{moss}|90.1", "This paper|91.2")
    readings = read(text, title="On reading a sentence twice", abstract="We read it twice.")
    assert column(readings, "method", "role")[-1] == ("Ash and Birch", "own")


def test_an_ablation_table_varies_the_own_method(read):
    rows = ("Gate|Skip|F1", r"\checkmark||90.1", r"\checkmark|\checkmark|91.2", r"|\checkmark|89.9")
    readings = read(table("Ablation on the CoNLL-2003 dev set.", *rows))
    assert set(column(readings, "role", "ablation", "split")) == {("own", True, "dev")}
    assert column(readings, "method") == [
        "Quillnet (Gate)",
        "Quillnet (Gate, Skip)",
        "Quillnet (Skip)",
    ]


def test_language_models_keep_size_and_setting(read):
    readings = read(
        "We use MBPP (3-shot) for code. "
        + table(
            "Reasoning results. For majority voting, we draw 40 samples.",
            "||GSM8K|+maj1@k|MBPP",
            "Quillnet|7B|11.0|18.1|17.7",
            "|65B|50.9|69.7|37.7",
        )
    )
    assert column(readings[3:], "method", "params", "dataset_text", "setting") == [
        ("Quillnet 65B", 65e9, "GSM8K", None),
        ("Quillnet 65B", 65e9, "GSM8K", "maj1@k"),
        ("Quillnet 65B", 65e9, "MBPP", "3-shot"),
    ]


def test_direction_comes_from_arrows_or_bold(read):
    rows = (r"Fern|1.5|3.5|5.5", r"Burrow|1.7|3.7|5.7", r"Ours|1.9|\textbf{3.1}|5.9")
    readings = read(table("Results on KITTI.", r"Model|Wob$\downarrow$|RMSE|MAE", *rows))
    assert column(readings[:3], "higher_is_better") == [False, False, None]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (r"Quillnet achieves 95.5\% accuracy on CIFAR-10.", [(95.5, "CIFAR-10", "accuracy")]),
        (
            r"We obtain an F1 of 91.2 on CoNLL-2003 and 97.5\% accuracy on MNIST.",
            [(91.2, "CoNLL-2003", "F1"), (97.5, "MNIST", "accuracy")],
        ),
        (r"We achieve a gain of 2.5\% accuracy on CIFAR-10.", []),
        (r"We achieve 2.5\% higher accuracy on CIFAR-10.", []),
        (r"Fern achieves 91.5\% accuracy on CIFAR-10.", []),
        (r"We do well, while previous work obtains 91.5\% accuracy on CIFAR-10.", []),
    ],
)
def test_scores_in_sentences(read, sentence, expected):
    readings = read(sentence)
    assert column(readings, "value", "dataset_text", "metric_text") == expected
    assert all(r.sentence and r.printed in r.sentence and r.method == "Quillnet" for r in readings)


def test_a_sentence_does_not_repeat_a_table(read):
    text = table("Accuracy on CIFAR-10.", "Model|Acc.", "Fern|91.2", "Ours|95.53")
    readings = read(r"Quillnet achieves 95.5\% accuracy on CIFAR-10." + text)
    assert column(readings, "value") == [91.2, 95.53]


TEXTS = st.sampled_from(
    ["", " ", "-", "Model", "Dataset", "Ours", "+", "F1", "R@K", "CIFAR-10", "7B", "✓", "[1]", "()"]
) | st.sampled_from(["1", "93.5", "0.1/0.2", "-/3.5", "24.7 (7.8)", "1e999", "Top-1 (Top-5)", "×2"])


@settings(max_examples=300, deadline=None, derandomize=True)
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


def test_a_task_or_a_tool_is_no_part_of_a_datasets_name(read):
    rows = ("Model|CoNLL03 NER|GSM8K+Python|SQuAD (v1.1/2.0)", "Ours|91.2|66.9|94.0/87.8")
    readings = read("We use the CoNLL03 NER dataset." + table("Five-shot results.", *rows))
    assert column(readings, "dataset_text", "setting") == [
        ("CoNLL03", "5-shot"),
        ("GSM8K", "+Python, 5-shot"),
        ("SQuAD v1.1", "5-shot"),
        ("SQuAD v2.0", "5-shot"),
    ]


def test_a_citations_year_is_no_size(read):
    rows = ("Model|Error", "Fern (Moss et al., 2016b)|5.2", "Burrow 7B|4.9")
    assert column(read(table("Results on CIFAR-10.", *rows)), "params") == [None, 7e9]


def test_scores_far_below_the_stated_ones_do_not_inherit_their_dataset(read):
    stated = table("Results on CoNLL-2003.", "Model|F1", "Fern|90.1", "Ours|92.0")
    prose = "We evaluate on the CoNLL-2003 dataset."
    for value, dataset in (("91.4", "CoNLL-2003"), ("0.29", None)):
        unstated = table("Further results.", "Model|F1", f"Ours|{value}")
        last = read(prose + stated + unstated)[-1]
        assert (last.dataset_text, last.off_benchmark) == (dataset, not dataset)


def test_a_list_of_gains_is_no_list_of_scores(read):
    gains = (
        r"We achieve an improvement of 12.5\% in F1 score and 18.7\% in Precision on CoNLL-2003."
    )
    assert read(gains) == []


def test_columns_with_and_without_the_own_method(read):
    rows = ("Model|w/o Quillnet|w/ Quillnet", "ResNet-50|91.4|91.8", "DenseNet|92.8|93.2")
    readings = read(table("Test accuracy on CIFAR-10.", *rows))
    assert column(readings, "method", "role", "setting")[:2] == [
        ("ResNet-50", "reproduced", None),
        ("ResNet-50 w/ Quillnet", "own", None),
    ]


def test_sizes_may_run_across(read):
    readings = read(
        table("Accuracy on MMLU.", "Model|770M|11B", "Fern|29.2|36.1", "Ours|38.9|43.4")
    )
    assert column(readings, "method", "params")[2:] == [("Quillnet", 770e6), ("Quillnet", 11e9)]
