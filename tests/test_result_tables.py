"""Clear tables that the packaged table model must read right."""

from functools import partial

import pytest
from small_papers import across, column, read_paper, table

from kgbuild.result import RANKED


@pytest.fixture
def read(tmp_path):
    return partial(read_paper, tmp_path)


def test_a_plain_comparison_is_read_and_ranked(read):
    readings = read(
        table(
            "Named entity recognition on the CoNLL-2003 test set.",
            "Model|Year|Params|Time (ms)|F1",
            r"Fern~\cite{moss}|2016|2M|31.5|90.1",
            r"Ours|2020|25M|12.5|\textbf{93.5}",
        )
    )
    assert column(readings, "method", "role", "ablation", "value") == [
        ("Fern", "quoted", False, 90.1),
        ("Quillnet", "own", False, 93.5),
    ]
    for reading in readings:
        assert (reading.dataset_text, reading.metric_text) == ("CoNLL-2003", "F1")
        assert (reading.split, reading.higher_is_better) == ("test", True)
        assert (reading.sources["dataset"], reading.sources["metric"]) == ("caption", "heading")
        assert reading.confidence >= RANKED


def test_a_table_that_says_nothing_of_its_numbers_is_doubtful(read):
    readings = read(table("Comparison.", "Model|A|B", "Fern|12.1|11.3", "Ours|10.5|9.8"))
    assert max(column(readings, "confidence")) < RANKED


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


@pytest.mark.parametrize(
    "caption", ["Settings for each dataset.", "Hyperparameters for the results on SST-2 and IMDB."]
)
def test_a_table_of_settings_holds_no_results(tmp_path, caption):
    rows = ("|SST-2|IMDB", "Dropout|0.1|0.3", "Learning rate|0.001|0.002", "Batch size|32|64")
    assert read_paper(tmp_path, table(caption, *rows)) == []


def test_costs_beside_the_scores_do_not_hide_them(tmp_path):
    rows = ("Model|Fern|Ours", "Params|23.6M|16.4M", "Time|1.11s|1.12s", "PSNR|26.8|33.3")
    assert column(read_paper(tmp_path, table("Results on GoPro.", *rows)), "value") == [26.8, 33.3]


def test_stacked_headings_give_dataset_and_metric(read):
    readings = read(
        table(
            "Main results.",
            f"|{across('SQuAD 1.1')}|{across('Zorbia')}",
            "Model|EM|F1|EM|F1",
            r"Fern~\cite{moss}|78.4|85.6|58.2|66.9",
            "Quillnet|81.1|88.2|61.3|70.4",
        )
    )
    assert column(readings, "dataset_text", "metric_text") == 2 * [
        ("SQuAD 1.1", "EM"),
        ("SQuAD 1.1", "F1"),
        ("Zorbia", "EM"),
        ("Zorbia", "F1"),
    ]


def test_a_column_gives_its_split(read):
    rows = ("Model|Dev|Test", r"Fern~\cite{moss}|93.4|90.1", "Quillnet|95.1|92.0")
    readings = read(table("F1 on CoNLL-2003.", *rows))
    assert column(readings, "metric_text", "split") == [("F1", "dev"), ("F1", "test")] * 2


def test_a_table_without_a_caption_is_read(read):
    text = (
        r"\begin{tabular}{lll}Model & MMLU & GSM8K \\ Fern & 61.7 & 46.4 \\ Quillnet & 68.8 & 82.5"
    )
    assert column(read(text + r"\end{tabular}"), "method", "dataset_text")[2:] == [
        ("Quillnet", "MMLU"),
        ("Quillnet", "GSM8K"),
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
        ("Quillnet", "own", "CIFAR-10", 95.5),
        ("Fern", "quoted", "CIFAR-100", 70.3),
        ("Quillnet", "own", "CIFAR-100", 77.1),
    ]


def test_families_of_methods_over_their_names(tmp_path):
    rows = (
        f"Model|{across('Sparse', 3)}|{across('Dense', 3)}",
        "Dataset|BM25|DeepCT|SPARTA|DPR|ANCE|Quillnet",
        "NQ|0.32|0.18|0.39|0.47|0.44|0.52",
        "HotpotQA|0.60|0.50|0.49|0.39|0.45|0.61",
    )
    readings = read_paper(tmp_path, table("Comparison of nDCG@10.", *rows))
    assert column(readings, "method_text")[:6] == rows[1].split("|")[1:]


def test_benchmarks_with_their_metric_in_brackets_and_sorted_into_kinds(tmp_path):
    rows = (
        "|Benchmark|Fern|Quillnet",
        "Knowledge|MMLU (EM)|60.1|65.2",
        "Knowledge|BirdBench (F1)|40.1|45.3",
        "Code|HumanEval (Pass@1)|30.5|35.4",
        "Code|MBPP (Pass@1)|41.0|47.5",
    )
    readings = read_paper(tmp_path, table("Comparison with open models.", *rows))
    assert column(readings, "dataset_text", "metric_text", "subset")[1::2] == [
        ("MMLU", "EM", None),
        ("BirdBench", "F1", None),
        ("HumanEval", "Pass@1", None),
        ("MBPP", "Pass@1", None),
    ]


def test_group_rows_give_the_dataset(read):
    first = (across("CIFAR-10"), "Fern|50.1", "Ours|55.2")
    text = table("Results.", "Model|Accuracy", *first, across("SVHN"), "Fern|60.3", "Ours|65.4")
    assert column(read(text), "dataset_text") == ["CIFAR-10"] * 2 + ["SVHN"] * 2


@pytest.mark.parametrize("again", [(), ("Model|F1",)])
def test_a_datasets_name_across_the_top_holds_until_the_next(tmp_path, again):
    first = (across("CoNLL-2003"), "Model|F1", "Fern|90.1", "Ours|92.0")
    rows = (*first, across("OntoNotes 5.0"), *again, "Fern|86.3", "Ours|89.5")
    readings = read_paper(tmp_path, table("Main results.", *rows))
    assert column(readings, "dataset_text") == ["CoNLL-2003"] * 2 + ["OntoNotes 5.0"] * 2


def test_a_group_of_pretrained_models_names_no_test_set(tmp_path):
    rows = (
        "Model|mIoU",
        r"\multicolumn{2}{l}{Supervised pre-training on ImageNet}",
        "Fern|50.1",
        r"\multicolumn{2}{l}{Self-supervised pre-training, then tuned on COCO}",
        "Quillnet|56.2",
    )
    readings = read_paper(tmp_path, table("Results on ADE20K.", *rows))
    assert (
        column(readings, "dataset_text", "metric_text", "subset") == [("ADE20K", "mIoU", None)] * 2
    )


def test_an_average_belongs_to_none_of_its_datasets(read):
    readings = read(table("Accuracy.", "Model|MNLI|RTE|Avg.", "Ours|81.2|70.4|75.8"))
    assert column(readings, "dataset_text") == ["MNLI", "RTE", None]


@pytest.mark.parametrize(
    ("caption", "heading", "cells", "metrics"),
    [
        ("On Set5.", "PSNR/SSIM", "32.1/0.894", ["PSNR", "SSIM"]),
        ("On ImageNet.", "Top-1/Top-5 error", "21.1/5.2", ["Top-1 error", "Top-5 error"]),
        (
            "F1 is reported for QQP, Spearman correlation for STS-B, and accuracy for the others.",
            "QQP|STS-B|RTE",
            "72.1|86.5|70.1",
            ["F1", "Spearman correlation", "accuracy"],
        ),
    ],
)
def test_each_score_finds_its_own_metric(read, caption, heading, cells, metrics):
    readings = read(table(caption, f"Model|{heading}", f"Ours|{cells}"))
    assert column(readings, "metric_text") == metrics


def test_an_unknown_metric_points_the_way_of_its_arrow(read):
    rows = ("Method|Wobble ↓|Glee ↑", "Fern|0.31|4.2", "Ours|0.22|4.9")
    readings = read(table("Results on CIFAR-10.", *rows))
    assert column(readings, "metric_text", "higher_is_better") == 2 * [
        ("Wobble", False),
        ("Glee", True),
    ]


def test_classes_are_subsets_and_their_mean_is_the_whole(read):
    rows = ("Model|cat|dog|bus|mAP", "Fern|80.1|70.1|60.1|70.1", "Ours|82.1|72.1|62.1|72.1")
    assert column(read(table("mAP on VOC 2007.", *rows)), "subset")[4:] == [
        "cat",
        "dog",
        "bus",
        None,
    ]


def test_names_come_from_the_citing_sentence_but_not_from_training_data(read):
    prose = (
        r"Table~\ref{t} gives the accuracy on the SVHN test set of models pre-trained on ImageNet."
    )
    readings = read(prose + table("Comparison.", "Model|Accuracy", "Fern|91.2", "Ours|95.5"))
    assert column(readings, "dataset_text", "split", "inferred") == 2 * [
        ("SVHN", "test", ("dataset",))
    ]


def test_the_caption_comes_before_the_prose(read):
    text = table("NaturalQuestions. Exact match.", "Model|EM", "Ours|31.5")
    readings = read("We evaluate on the TriviaQA dataset. " + text)
    assert column(readings, "dataset_text") == ["NaturalQuestions"]


def test_a_dataset_stays_empty_where_the_paper_leaves_it_open(read):
    prose = "We evaluate on CIFAR-10 and on SVHN. We report accuracy for some, and BLEU for others."
    unsaid = read(prose + table("Comparison.", "Model|F1", "Fern|91.2", "Ours|95.5"))
    assert column(unsaid, "dataset_text") == [None, None]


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


def test_the_model_that_the_method_is_added_to_is_a_baseline(tmp_path):
    rows = ("Model|Accuracy", "Yarrow-XL|81.2", r"Yarrow-XL + Quillnet|\textbf{83.4}")
    readings = read_paper(tmp_path, table("Results on MMLU.", *rows))
    assert column(readings, "role") == ["quoted", "own"]


def test_rows_get_names_that_stand_alone(read):
    readings = read(
        table(
            "Error on CIFAR-10.",
            "Model|Depth|Error",
            r"ResNet~\cite{moss}|20|8.75",
            r"ResNet~\cite{moss}|110|6.43",
            "Quillnet|12|5.11",
            "+ CRF|12|4.95",
            "w/o attention|12|5.90",
        )
    )
    assert column(readings, "method", "setting", "ablation") == [
        ("ResNet", "depth 20", False),
        ("ResNet", "depth 110", False),
        ("Quillnet", "depth 12", False),
        ("Quillnet + CRF", "depth 12", False),
        ("Quillnet w/o attention", "depth 12", True),
    ]


def test_ticks_tell_the_rows_of_an_ablation_apart(read):
    rows = ("Gate|Skip|F1", r"\checkmark||90.1", r"\checkmark|\checkmark|91.2", r"|\checkmark|89.9")
    readings = read(table("Ablation on the CoNLL-2003 dev set.", *rows))
    assert set(column(readings, "method", "role", "split")) == {("Quillnet", "own", "dev")}
    assert column(readings, "setting", "ablation") == [
        ("with Gate", True),
        ("with Gate + Skip", False),
        ("with Skip", True),
    ]


def test_a_method_without_a_name_goes_by_its_authors(read):
    text = table("F1 on CoNLL-2003.", "Model|F1", r"Fern~\cite{moss}|90.1", "This paper|91.2")
    readings = read(text, title="On reading a sentence twice", abstract="We read it twice.")
    assert column(readings, "method", "role")[-1] == ("Ash and Birch", "own")


def test_ours_is_the_name_in_the_title_and_not_the_one_that_it_builds_on(tmp_path):
    abstract = "We propose Quillnet++. Quillnet is good. Our Quillnet wins. Quillnet is small."
    body = table("Results on SQuAD.", "Model|F1", "Fern|80.1", "Our's|88.1")
    paper = {"title": "Quillnet++: Reading Thrice", "abstract": abstract}
    assert read_paper(tmp_path, body, **paper)[-1].method == "Quillnet++"


def test_a_venue_is_no_part_of_a_name(tmp_path):
    rows = ("Model|F1", "Ours|88.1", "Fern (CVPR'20)|80.1")
    assert read_paper(tmp_path, table("Results on SQuAD.", *rows))[-1].method == "Fern"


def test_the_macro_for_the_methods_name_may_be_undefined(tmp_path):
    rows = ("Model|F1", r"\method{Fern}|90.1", r"Fern + \ourmodel{}|91.0", r"\ours|\ours 92.0")
    readings = read_paper(tmp_path, table("Results on SQuAD.", *rows))
    assert column(readings, "method", "role", "printed") == [
        ("Fern", "quoted", "90.1"),
        ("Fern + Quillnet", "own", "91.0"),
        ("Quillnet", "own", "92.0"),
    ]


@pytest.mark.parametrize("label", [r"\ours-B", r"\ours{}-B"])
def test_an_undefined_macro_keeps_its_suffix(tmp_path, label):
    rows = ("Model|F1", "Fern|90.1", f"{label}|92.0")
    assert read_paper(tmp_path, table("Results on SQuAD.", *rows))[-1].method_text == "Ours-B"


def test_the_average_under_the_last_horizon_is_not_that_horizon(read):
    horizons = ("96", "192", "336", "720", "Avg")
    rows = [
        f"|{horizon}|0.3{n}4|0.3{n}9|0.4{n}1|0.4{n}6"
        for horizon, n in zip(horizons, (1, 3, 5, 7, 4), strict=True)
    ]
    rows[0] = r"\multirow{5}{*}{ETTm1}" + rows[0]
    head = f"{across('Models')}|{across('Quillnet')}|{across('Fern')}"
    text = table("Forecasting results.", head, f"{across('Metric')}|MSE|MAE|MSE|MAE", *rows)
    readings = read(text, title="Quillnet: Forecasting by Reading Twice")
    assert column(readings, "dataset_text", "subset", "method", "metric_text") == [
        ("ETTm1", subset, method, metric)
        for subset in ("96", "192", "336", "720", "average")
        for method in ("Quillnet", "Fern")
        for metric in ("MSE", "MAE")
    ]


def test_a_name_may_start_like_a_reference(read):
    rows = ("Method|mIoU", "Burrow|71.2", "RefineNest|73.6", "Quillnet (ours)|77.9")
    readings = read(table("Results on Cityscapes.", *rows))
    assert column(readings, "method") == ["Burrow", "RefineNest", "Quillnet"]


def test_a_column_of_standard_errors_holds_spreads(read):
    rows = ("Task|Metric|Value|Stderr", "PIQA|acc|0.7612|0.0099", "HellaSwag|acc|0.5231|0.0050")
    readings = read(table("Zero-shot results of Quillnet.", *rows))
    assert column(readings, "method", "dataset_text", "metric_text", "value", "spread") == [
        ("Quillnet", "PIQA", "acc", 0.7612, 0.0099),
        ("Quillnet", "HellaSwag", "acc", 0.5231, 0.005),
    ]


@pytest.mark.parametrize(
    ("how", "setting"),
    [
        ("We use full ranking.", "full ranking"),
        ("The test item is ranked among 99 sampled negatives.", "99 sampled negatives"),
    ],
)
def test_sampled_and_full_rankings_are_told_apart(read, how, setting):
    rows = ("Method|HR@10|NDCG@10", "Fern|0.412|0.255", "Quillnet (ours)|0.448|0.281")
    readings = read(table(f"Results on Yelp. {how}", *rows))
    assert column(readings, "dataset_text", "metric_text", "setting") == 2 * [
        ("Yelp", "HR@10", setting),
        ("Yelp", "NDCG@10", setting),
    ]


@pytest.mark.parametrize(("power", "subset"), [(-3, "×10⁻³"), (-4, "×10⁻⁴")])
def test_a_power_of_ten_is_no_part_of_the_metric(read, power, subset):
    rows = (rf"Method|Chamfer Distance ($\times 10^{{{power}}}$)", "Fern|7.4", "Ours|6.1")
    readings = read(table("Shape completion on ShapeNet.", *rows))
    assert column(readings, "dataset_text", "metric_text", "subset", "value") == [
        ("ShapeNet", "Chamfer Distance", subset, value) for value in (7.4, 6.1)
    ]


def test_a_row_of_gains_is_no_result(read):
    rows = "Model|AUC", "Fern|80.1", "Ours|82.5", r"Gain of Quillnet [\%]|3.0"
    assert column(read(table("Results on Criteo.", *rows)), "value") == [80.1, 82.5]


def test_names_that_the_caption_lists_go_to_a_cells_numbers_in_turn(read):
    rows = "Model|Set5", "Fern|32.10/0.894", "Ours|32.55/0.899"
    readings = read(table("Average PSNR/SSIM on Set5.", *rows))
    assert column(readings, "metric_text") == ["PSNR", "SSIM"] * 2


def test_cutoffs_that_a_heading_lists_go_to_its_columns_in_turn(read):
    rows = f"Model|{across('mR@50 / 100')}", "Fern|14.1|15.2", "Ours|18.5|20.3"
    readings = read(table("Scene graph generation on Visual Genome.", *rows))
    assert column(readings, "metric_text") == ["mR@50", "mR@100"] * 2


def test_apm_beside_apb_is_the_mask_ap(read):
    rows = "Model|APb|APm", "Fern|41.0|37.1", "Ours|43.5|39.2"
    readings = read(table("Instance segmentation on COCO.", *rows))
    assert column(readings, "metric_text") == ["box AP", "mask AP"] * 2


def test_a_language_in_the_caption_is_the_subset(read):
    readings = read(table("German results on CoNLL-2003.", "Model|F1", "Fern|78.8", "Ours|80.5"))
    assert column(readings, "subset") == ["German"] * 2


@pytest.mark.parametrize(
    ("caption", "subset"),
    [("Univariate results on ETTh1.", "univariate 96"), ("Forecasting results on ETTh1.", "96")],
)
def test_another_task_on_a_forecasting_dataset_is_a_subset(read, caption, subset):
    rows = "Horizon|Model|MSE", "96|Fern|0.071", "96|Ours|0.063", "192|Fern|0.082", "192|Ours|0.075"
    readings = read(table(caption, *rows), title="Quillnet: Time Series Forecasting")
    assert readings[0].subset == subset


def test_a_top_k_heading_is_part_of_the_metric(read):
    readings = read(
        table(
            "Retrieval accuracy on test sets.",
            f"Retriever|{across('Top-20')}|{across('Top-100')}",
            "|NQ|TREC|NQ|TREC",
            r"Fern~\cite{moss}|59.2|70.8|73.6|84.2",
            "Ours|78.3|79.7|85.3|89.2",
        )
    )
    cuts = [metric.split()[0] for metric in column(readings, "metric_text")]
    assert cuts == ["Top-20", "Top-20", "Top-100", "Top-100"] * 2


def test_a_spread_is_no_part_of_the_metric(read):
    caption = "Named entity recognition on CoNLL-2003."
    rows = r"Model|Recall $\pm$ std", r"Fern|90.1 $\pm$ 0.2", r"Ours|91.4 $\pm$ 0.3"
    assert column(read(table(caption, *rows)), "metric_text") == ["Recall"] * 2
