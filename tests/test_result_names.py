"""Wordings that would put a false name on a score, or leave it without one."""

import pytest
from small_papers import column, read_paper, table

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.extraction import Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.results import read_results

NAMES = ("dataset_text", "metric_text", "subset")


def last(folder, body, *fields, **paper):
    return column(read_paper(folder, body, **paper), *fields)[-1]


@pytest.mark.parametrize(
    "caption", ["Settings for each dataset.", "Hyperparameters for the results on SST-2 and IMDB."]
)
def test_a_table_of_settings_holds_no_results(tmp_path, caption):
    rows = ("|SST-2|IMDB", "Dropout|0.1|0.3", "Learning rate|0.001|0.002", "Batch size|32|64")
    assert read_paper(tmp_path, table(caption, *rows)) == []


def test_a_row_of_gains_is_no_result(tmp_path):
    rows = ("Model|F1", "Fern|80.1", "Quillnet|88.1", "Gain of Quillnet [%]|10.0")
    assert column(read_paper(tmp_path, table("Results on SQuAD.", *rows)), "value") == [80.1, 88.1]


def test_unknown_headings_beside_an_arrow_are_metrics(tmp_path):
    rows = ("Method|Wobble ↓|Glee", "Fern|0.31|4.2", "Ours|0.22|4.9")
    readings = read_paper(tmp_path, table("Results on CIFAR-10.", *rows))
    assert column(readings, *NAMES)[2:] == [
        ("CIFAR-10", "Wobble", None),
        ("CIFAR-10", "Glee", None),
    ]


def test_benchmarks_with_their_metric_in_brackets_and_sorted_into_kinds(tmp_path):
    rows = (
        "|Benchmark|Fern|Quillnet",
        "Knowledge|MMLU (EM)|60.1|65.2",
        "Knowledge|BirdBench (F1)|40.1|45.3",
        "Code|HumanEval (Pass@1)|30.5|35.4",
        "Code|MBPP (Pass@1)|41.0|47.5",
    )
    readings = read_paper(tmp_path, table("Comparison with open models.", *rows))
    assert column(readings, *NAMES)[4:] == [
        ("MMLU", "EM", None),
        ("BirdBench", "F1", None),
        ("HumanEval", "Pass@1", None),
        ("MBPP", "Pass@1", None),
    ]


def test_a_group_of_pretrained_models_names_no_test_set(tmp_path):
    rows = (
        "Model|mIoU",
        r"\multicolumn{2}{l}{Supervised pre-training on ImageNet}",
        "Fern|50.1",
        r"\multicolumn{2}{l}{Self-supervised pre-training, then tuned on COCO}",
        "Quillnet|56.2",
    )
    readings = read_paper(tmp_path, table("Results on ADE20K.", *rows))
    assert column(readings, *NAMES) == [("ADE20K", "mIoU", None)] * 2


def test_a_plain_word_under_a_dataset_is_a_part_of_it(tmp_path):
    rows = (
        r"|\multicolumn{3}{c}{STS 2014}|SICK",
        "Model|News|Twitter|Headlines|Test",
        "Fern|0.52|0.60|0.41|0.47",
        "Ours|0.65|0.67|0.57|0.61",
    )
    readings = read_paper(tmp_path, table("Spearman correlation.", *rows))
    assert column(readings, "dataset_text", "subset")[5] == ("STS 2014", "Twitter")


def test_a_metric_given_for_one_dataset_is_not_the_others(tmp_path):
    rows = ("Model|ImageNet|ADE20K", "Fern|82.8|44.0", "Ours|82.9|46.8")
    caption = "Results after training. For ADE20K we report mIoU."
    readings = read_paper(tmp_path, table(caption, *rows))
    assert column(readings, "metric_text")[2:] == [None, "mIoU"]


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Top-1 validation errors on CIFAR-10.", ("CIFAR-10", "Top-1 validation errors")),
        ("Results on TIMIT. Ours makes fewer errors. Shown is the WER.", ("TIMIT", "WER")),
        ("WER of different pre-training losses on TIMIT.", ("TIMIT", "WER")),
        ("F1 on the eval set of AudioSet, with features of TIMIT.", ("AudioSet", "F1")),
        ("PSNR results from our real image dataset.", (None, "PSNR")),
    ],
)
def test_names_in_a_caption(tmp_path, caption, expected):
    prose = "We evaluate on the MNIST dataset. "
    body = prose + table(caption, "Model|Small|Large", "Fern|12.1|11.3", "Ours|10.5|9.8")
    assert last(tmp_path, body, "dataset_text", "metric_text") == expected


def test_extra_training_data_in_the_text_is_not_the_tables_dataset(tmp_path):
    prose = "On the ADE20K dataset, Fern used extra COCO dataset. Ours does without COCO. "
    prose += "Nor do we use the COCO dataset for training."
    body = prose + table("Comparison of decoders.", "Model|mIoU", "Fern|44.0", "Ours|46.8")
    assert last(tmp_path, body, "dataset_text") == "ADE20K"


def test_a_repeated_score_shows_the_dataset_of_an_ablation(tmp_path):
    main = table("Main results.", "Model|CoNLL-2003 F1|WNUT 2017 F1", "Quillnet|92.41|50.12")
    for value, dataset in (("50.12", "WNUT 2017"), ("51.55", None)):
        study = table("Ablation study.", "Model|F1", f"Quillnet|{value}", "w/o chars|48.70")
        assert last(tmp_path, main + study, "value", "dataset_text") == (48.7, dataset)


def test_a_dataset_keeps_its_only_metric_where_the_scores_fit(tmp_path):
    main = table("Main results.", "Model|Multi30K BLEU", "Fern|22.0", "Quillnet|29.1")
    for value, metric in (("27.5", "BLEU"), ("8.4", None)):
        study = table("Further results on Multi30K.", "Model|All", "Fern|21.5", f"Ours|{value}")
        assert last(tmp_path, main + study, "printed", "metric_text") == (value, metric)


def test_ours_is_the_name_in_the_title_and_not_the_one_that_it_builds_on(tmp_path):
    abstract = "We propose Quillnet++. Quillnet is good. Our Quillnet wins. Quillnet is small."
    body = table("Results on SQuAD.", "Model|F1", "Fern|80.1", "Our's|88.1")
    paper = {"title": "Quillnet++: Reading Thrice", "abstract": abstract}
    assert last(tmp_path, body, "method", **paper) == "Quillnet++"


def test_variants_extend_the_name_on_the_row_above_them(tmp_path):
    rows = ("Model|F1", "Fern|80.1", "Quillnet Base|", "w/ masking|88.1")
    assert last(tmp_path, table("SQuAD results.", *rows), "method") == "Quillnet Base w/ masking"


def test_a_variant_of_the_own_method_bears_its_name(tmp_path):
    rows = ("Model|F1", "Fern|80.1", "Ensemble (ours)|88.1")
    paper = {"title": "Tagging again", "abstract": "We tag."}
    body = table("Results on SQuAD.", *rows)
    assert last(tmp_path, body, "method", **paper) == "Ash and Birch (Ensemble)"


def test_classes_beside_a_mean_hold_their_own_score(tmp_path):
    rows = ("Model|cat|dog|bus|mAP", "Fern|80.1|70.1|60.1|70.1", "Ours|82.1|72.1|62.1|72.1")
    readings = read_paper(tmp_path, table("mAP on VOC 2007.", *rows))
    assert column(readings, "metric_text")[:4] == ["AP", "AP", "AP", "mAP"]


def test_numbered_rows_hold_the_methods(tmp_path):
    rows = (
        "Fern|head|AP",
        "(a) plain|RPN, C4|31.6",
        "(b) wide|RPN, C3|32.0",
        "(c) Quillnet|RPN, C5|33.9",
    )
    body = table("Results on COCO.", *rows)
    assert last(tmp_path, body, "method") == "Quillnet"


def test_rows_under_an_ablation_heading_are_own_and_a_human_never_is(tmp_path):
    rows = (
        "Model|F1",
        r"Fern~\cite{moss}|80.1",
        "Quillnet|88.1",
        r"Human|\textbf{91.2}",
        r"\multicolumn{2}{l}{Ablations}",
        "one pass|85.0",
    )
    readings = read_paper(tmp_path, table("Comparison with the state of the art on SQuAD.", *rows))
    assert column(readings, "role", "ablation")[2:] == [("quoted", False), ("own", True)]


def test_a_damaged_forest_is_named(tmp_path):
    (tmp_path / "own-row.safetensors").write_bytes(b"cut")
    with pytest.raises(KgbuildError, match=r"own-row\.safetensors is damaged"):
        read_results(Document(), Extraction(), Catalog.load(), tmp_path)


def test_a_venue_is_no_part_of_a_name(tmp_path):
    rows = ("Model|F1", "Ours|88.1", "Fern (CVPR'20)|80.1")
    assert last(tmp_path, table("Results on SQuAD.", *rows), "method") == "Fern"


@pytest.mark.parametrize(
    ("prose", "setting"),
    [
        ("All benchmarks are evaluated 5-shot.", "5-shot"),
        ("All benchmarks are evaluated 5-shot. Code is evaluated 0-shot.", None),
    ],
)
def test_shots_that_the_text_sets_for_every_benchmark(tmp_path, prose, setting):
    body = prose + table("Comparison.", "Model|MMLU|PIQA", "Fern|44.4|77.1", "Ours|60.1|81.3")
    assert last(tmp_path, body, "setting") == setting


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
def test_claims_in_a_sentence(tmp_path, sentence, expected):
    readings = read_paper(tmp_path, sentence.replace("%", r"\%"))
    assert column(readings, "dataset_text", "metric_text", "value") == expected


def test_a_sentence_gives_its_settings_but_not_one_that_it_denies(tmp_path):
    denied = "Without any extra data, our model achieves an mIoU of 80.1 on ADE20K."
    assert last(tmp_path, denied, "setting") is None
    stated = r"Quillnet reaches 91.2\% on GSM8K with 8-shot CoT prompting."
    assert last(tmp_path, stated, "setting") == "8-shot, chain-of-thought"


def test_a_bracket_under_a_metric_is_a_remark_and_no_unit_of_time(tmp_path):
    rows = (
        "Method|mIoU|mIoU|Latency",
        "|(ss)|(ms)|(ms)",
        "Fern|44.5|45.8|9.1",
        "Ours|47.9|48.1|8.2",
    )
    readings = read_paper(tmp_path, table("Results on ADE20K.", *rows))
    assert column(readings, "value") == [44.5, 45.8, 47.9, 48.1]


def test_an_ap_with_a_superscript_is_a_metric(tmp_path):
    rows = ("Method|AP$^{k}$|AP$^{k}_{50}$", "Fern|24.9|45.8", "Ours|28.4|49.2")
    readings = read_paper(tmp_path, table("Accuracy on COCO.", *rows))
    assert column(readings, *NAMES)[2:] == [("COCO", "APk", None), ("COCO", "APk50", None)]
