"""A hand-written legend applied to its table, and scores in sentences. No model runs here."""

from functools import partial

import pytest
from small_papers import across, column, read_paper, says, table

from kgbuild.legend import Fact, Legend

PLAIN = says(method="$c0", metric="$r0")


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
        ("5.66·10⁴", [(56600, None)]),
        ("10⁻²", [(0.01, None)]),
        ("1.5*10⁻³", [(0.0015, None)]),
        ("93.10¹", [(93.1, None)]),
        ("0.12 ± 3e-4", [(0.12, 0.0003)]),
        ("0.12 ± 3·10⁻⁴", [(0.12, 0.0003)]),
        ("25M", []),
        ("12ms", []),
        ("about 90", []),
        ("+1.2", []),
        ("--", []),
        ("n/a", []),
    ],
)
def test_numbers_as_papers_print_them(read, printed, expected):
    rows = ("Model|F1", "Fern|90.1", "Burrow|90.7", f"Quillnet|{printed}")
    readings = [r for r in read(table("Results on CoNLL-2003.", *rows), PLAIN) if r.row == 3]
    assert column(readings, "value", "spread") == expected


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("84.10.5%", 84.1),
        ("8.69.13", 8.69),
        (".559.017", 0.559),
        ("70.2 % 0.7 %", 70.2),
        ("93.50.2", 93.5),
        ("6603 200", 6603),
    ],
)
def test_a_number_with_another_run_into_it(read, printed, value):
    rows = ("Model|MSE", "Fern|90.1", "Burrow|90.7", f"Quillnet|{printed}")
    assert read(table("Results on MNIST.", *rows), PLAIN)[2].value == value


@pytest.mark.parametrize(
    ("caption", "heading", "spread"),
    [
        ("Mean and standard deviation.", "F1", 0.2),
        ("Results.", "F1 (std)", 0.2),
        ("Results.", "F1", None),
    ],
)
def test_a_number_in_brackets_is_a_spread_only_where_the_table_says_so(
    read, caption, heading, spread
):
    score = read(table(caption, f"Model|{heading}", "Fern|93.5 (0.2)"), PLAIN)[0]
    assert (score.value, score.spread) == (93.5, spread)


@pytest.mark.parametrize("heading", ["Stderr", "±", "Std. dev."])
def test_a_column_of_errors_is_a_spread_even_if_the_legend_has_scores_there(read, heading):
    rows = (f"Model|Accuracy|{heading}", "Fern|0.641|0.012", "Nest|0.702|--")
    assert column(read(table("Results.", *rows), PLAIN), "value", "spread") == [
        (0.641, 0.012),
        (0.702, None),
    ]


def test_a_score_has_its_names_its_evidence_and_its_size(read):
    text = table(
        "Named entity recognition on the CoNLL-2003 test set.",
        "Model|Year|Params|Time (ms)|F1",
        r"Fern~\cite{moss}|2016|2M|31.5|90.1",
        r"Ours|2020|25M|12.5|\textbf{93.5}",
    )
    scores = says(cols=[4], method="$c0", metric="$r0", dataset="CoNLL-2003", split="test")
    own = says([2], method="Quillnet", label="$c0", role="own", better="high", confidence=0.6)
    quoted, score = read(text, scores, own)
    assert (score.value, score.method, score.method_text) == (93.5, "Quillnet", "Ours")
    assert (score.dataset_text, score.metric_text, score.split) == ("CoNLL-2003", "F1", "test")
    assert score.task_text == "Named entity recognition"
    assert (score.role, score.ablation, score.params) == ("own", False, 25e6)
    assert (score.table_id, score.row, score.col, score.column_headers) == ("t1", 2, 4, ("F1",))
    assert (score.higher_is_better, score.bold, score.confidence) == (True, True, 0.6)
    assert (quoted.role, quoted.cited, quoted.higher_is_better) == ("quoted", "moss", None)


@pytest.mark.parametrize(
    ("source", "inferred"), [("caption", ()), ("nearby", ("dataset",)), ("paper", ("dataset",))]
)
def test_a_name_keeps_its_source(read, source, inferred):
    text = table("Results.", "Model|F1", "Fern|90.1")
    (score,) = read(text, PLAIN, says(dataset=Fact("dataset", "Zorbia", source)))
    assert (score.dataset_text, score.inferred) == ("Zorbia", inferred)
    assert (score.sources["dataset"], score.sources["metric"]) == (source, "heading")


def test_no_name_is_added_to_a_legend_that_has_none(read):
    text = "We report accuracy on CIFAR-10." + table("Results.", "Model|Result", "Fern|90.1")
    assert column(read(text, says(method="$c0")), "dataset_text", "metric_text") == [(None, None)]


def test_a_legend_says_each_fact_once_and_gives_it_back_for_each_cell():
    metric, other = Fact("metric", "F1", "caption"), Fact("metric", "EM", "caption")
    facts = {(row, col, 0): [metric] for row in (1, 2) for col in (1, 2)} | {(1, 1, 1): [other]}
    legend = Legend.of("t1", facts, [])
    assert len(legend.statements) == 2
    assert legend.facts() == facts


@pytest.mark.parametrize("shots", ["15", "015"])
def test_a_score_is_headed_by_its_own_group_alone(read, shots):
    groups = [(across(f"{count}-shot"), "Fern|50.1", "Nest|55.2") for count in shots]
    text = table("Results.", "Model|Accuracy", *(row for group in groups for row in group))
    assert column(read(text, PLAIN)[::2], "row_headers", "column_headers", "setting") == [
        ((f"{count}-shot", "Fern"), ("Accuracy",), f"{count}-shot") for count in shots
    ]


def test_references_come_from_the_row_another_table_or_the_prose(read):
    first = table("Results.", "Model|F1", r"Fern~\cite{moss}|90.1", r"\cite{vale}|90.9")
    second = table("More.", "Model|F1", "Fern|80.1", "Nest|81.2", "Yarrow|82.3")
    readings = read(r"Nest~\cite{wren} is a strong tagger." + first + second, PLAIN)
    assert column(readings, "method", "cited") == [
        ("Fern", "moss"),
        ("Vale et al. (2017)", "vale"),
        ("Fern", "moss"),
        ("Nest", "wren"),
        ("Yarrow", None),
    ]


@pytest.mark.parametrize(
    ("caption", "label", "roles"),
    [
        ("Results.", "Fern", ["quoted", "quoted"]),
        ("Results.", "Fern (reproduced)", ["reproduced", "quoted"]),
        ("Results.", "Fern (ours)", ["reproduced", "quoted"]),
        (r"$\dagger$ marks our re-implementation.", r"Fern$^\dagger$", ["reproduced", "quoted"]),
        (r"$\dagger$ marks extra data.", r"Fern$^\dagger$", ["quoted", "quoted"]),
        ("All baselines are re-run by us.", "Fern", ["reproduced", "reproduced"]),
        ("All baselines are re-run by us.", "Fern (reported)", ["quoted", "reproduced"]),
    ],
)
def test_a_baseline_that_the_authors_ran_is_reproduced(read, caption, label, roles):
    text = table(caption, "Model|F1", f"{label}|90.1", "Nest|91.2", "Quillnet|92.0")
    assert column(read(text, PLAIN, says([3], role="own")), "role") == [*roles, "own"]


def test_a_star_that_tells_two_rows_apart_stays(read):
    rows = ("Model|AUC", r"Fern~\cite{moss}*|0.70", "Quillnet|0.76", "Quillnet*|0.77")
    readings = read(table("Results on Criteo.", *rows), PLAIN)
    assert column(readings, "method") == ["Fern", "Quillnet", "Quillnet*"]


@pytest.mark.parametrize(
    ("heading", "size", "params"),
    [("Params", "25M", 25e6), (r"\#Params (M)", "25.6", 25.6e6), ("Params", "25", None)],
)
def test_a_column_of_sizes(read, heading, size, params):
    text = table("Results.", f"Model|{heading}|F1", f"Fern|{size}|90.1")
    assert column(read(text, says(cols=[2], method="$c0")), "params") == [params]


def test_a_row_of_sizes(read):
    text = table("Results.", "|Fern|Nest", "Params|770M|11B", "MMLU|29.2|36.1")
    assert column(read(text, says([2], method="$r0")), "params") == [770e6, 11e9]


def test_a_language_model_goes_by_its_size_and_not_by_its_tokens(read):
    text = table("Results.", "Model|Size|GSM8K", "Fern|7B|11.0", "Fern|65B|50.9")
    tokens = says([2], condition=Fact("condition", "65B", "heading", "Tokens"))
    readings = read(text, says(method="$c0", condition="$c1"), tokens)
    assert column(readings, "method", "params", "setting") == [
        ("Fern 7B", 7e9, None),
        ("Fern", None, "tokens 65B"),
    ]


def test_a_citations_year_is_no_size(read):
    rows = ("Model|Error", "Fern (Moss et al., 2016b)|5.2", "Burrow 7B|4.9")
    assert column(read(table("Results on CIFAR-10.", *rows), PLAIN), "params") == [None, 7e9]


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


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "Quillnet achieves 97.1% and 81.3% accuracy on CIFAR-10 and CIFAR-100, respectively.",
            [("CIFAR-10", "accuracy", 97.1), ("CIFAR-100", "accuracy", 81.3)],
        ),
        ("On ImageNet, Quillnet has a top-1 error of 21.3%.", [("ImageNet", "top-1 error", 21.3)]),
        ("We test Quillnet on SQuAD. It achieves an F1 of 88.5.", [("SQuAD", "F1", 88.5)]),
        ("Quillnet outperforms all others, achieving 45.3 mAP on COCO.", [("COCO", "mAP", 45.3)]),
        (
            "Quillnet improves the state of the art on SQuAD from 88.3 to 89.1 F1.",
            [("SQuAD", "F1", 89.1)],
        ),
        ("The accuracy of our model on MNIST is 99.61%.", [("MNIST", "accuracy", 99.61)]),
        ("Quillnet outperforms Fern, which achieves 45.3 mAP on COCO.", []),
        ("Quillnet is smaller than Fern. It achieves 45.3 mAP on COCO.", []),
        ("We obtain gains of 1.2% and 0.8% accuracy on MNIST and SVHN, respectively.", []),
        ("We obtain an error rate 2.2 percentage points higher on ImageNet.", []),
    ],
)
def test_claims_in_a_sentence(read, sentence, expected):
    readings = read(sentence.replace("%", r"\%"))
    assert column(readings, "dataset_text", "metric_text", "value") == expected


def test_a_sentence_gives_its_settings_but_not_one_that_it_denies(read):
    denied = "Without any extra data, our model achieves an mIoU of 80.1 on ADE20K."
    assert column(read(denied), "setting") == [None]
    stated = r"Quillnet reaches 91.2\% on GSM8K with 8-shot CoT prompting."
    assert column(read(stated), "setting") == ["8-shot, chain-of-thought"]


def test_a_sentence_does_not_repeat_a_table(read):
    text = table("Accuracy on CIFAR-10.", "Model|Acc.", "Fern|91.2", "Ours|95.53")
    readings = read(
        r"Quillnet achieves 95.5\% accuracy on CIFAR-10." + text, PLAIN, says(dataset="CIFAR-10")
    )
    assert column(readings, "value") == [91.2, 95.53]


def test_a_list_of_gains_is_no_list_of_scores(read):
    gains = (
        r"We achieve an improvement of 12.5\% in F1 score and 18.7\% in Precision on CoNLL-2003."
    )
    assert read(gains) == []
