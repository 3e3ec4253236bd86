"""Layouts and captions that would hide a score, or give it to the wrong dataset or method."""

import pytest
from small_papers import column, read_paper, table


def across(text, width=2):
    return rf"\multicolumn{{{width}}}{{c}}{{{text}}}"


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("84.10.5%", 84.1),
        ("8.69.13", 8.69),
        (".559.017", 0.559),
        ("70.2 % 0.7 %", 70.2),
        ("6603 200", 6603),
        ("5.66·10⁴", 56600),
        ("10⁻²", 0.01),
        ("1.5*10⁻³", 0.0015),
        ("93.10¹", 93.1),
    ],
)
def test_a_number_with_another_run_into_it(tmp_path, printed, value):
    rows = ("Model|MSE", "Fern|90.1", "Burrow|90.7", f"Quillnet|{printed}")
    assert read_paper(tmp_path, table("Results on MNIST.", *rows))[-1].value == value


@pytest.mark.parametrize(
    ("caption", "heading"), [("Results.", "PSNR SSIM"), ("Average PSNR/SSIMs.", "Set5")]
)
def test_two_scores_with_only_a_space_between_them(tmp_path, caption, heading):
    readings = read_paper(tmp_path, table(caption, f"Model|{heading}", "Ours|32.92 0.961"))
    assert column(readings, "metric_text", "value") == [("PSNR", 32.92), ("SSIM", 0.961)]


@pytest.mark.parametrize(
    ("heading", "metrics"),
    [(r"F1@\{10, 25\}", ["F1@10", "F1@25"]), ("mR@50 / 100", ["mR@50", "mR@100"])],
)
def test_a_heading_that_lists_its_columns(tmp_path, heading, metrics):
    rows = (f"Model|{across(heading)}", "Fern|80.1|70.2", "Ours|82.1|73.2")
    readings = read_paper(tmp_path, table("Results on GTEA.", *rows))
    assert column(readings, "metric_text")[2:] == metrics


@pytest.mark.parametrize("heading", ["F1 w/o CRF", "F1 w/ CRF", "F1 1/8", "ViT-B/16"])
def test_a_slash_that_lists_nothing(tmp_path, heading):
    rows = (f"Model|{across(heading)}", "Fern|80.1|70.2", "Ours|82.1|73.2")
    readings = read_paper(tmp_path, table("F1 on GTEA.", *rows))
    assert column(readings, "column_headers") == [(heading,)] * 4


@pytest.mark.parametrize("printed", ["0.12 ± 3e-4", "0.12 ± 3·10⁻⁴"])
def test_a_deviation_keeps_its_power_of_ten(tmp_path, printed):
    readings = read_paper(tmp_path, table("Results on MNIST.", "Model|MSE", f"Ours|{printed}"))
    assert column(readings, "value", "spread") == [(0.12, 0.0003)]


def test_names_that_only_sound_like_costs_or_counts(tmp_path):
    rows = ("Model|Y/N|Number|test-std", "Fern|80.1|37.2|60.3", "Ours|83.5|39.9|66.1")
    readings = read_paper(tmp_path, table("Accuracy on the VQA dataset.", *rows))
    assert column(readings, "dataset_text", "value")[3:] == [("VQA", v) for v in (83.5, 39.9, 66.1)]
    rows = ("Dataset|Fern|Ours", "MS MARCO|0.22|0.41", "Time Pilot|0.31|0.35", "NQ|0.32|0.52")
    assert len(read_paper(tmp_path, table("Comparison of nDCG@10.", *rows))) == 6


def test_costs_beside_the_scores_do_not_hide_them(tmp_path):
    rows = ("Model|Fern|Ours", "Params|23.6M|16.4M", "Time|1.11s|1.12s", "PSNR|26.8|33.3")
    assert column(read_paper(tmp_path, table("Results on GoPro.", *rows)), "value") == [26.8, 33.3]
    rows = ("Model|FLOPs|CoLA|RTE", "Fern|2.9|58.1|69.0", "Ours|2.3|64.5|81.9")
    readings = read_paper(tmp_path, table("Results. We count the FLOPs of one pass.", *rows))
    assert column(readings, "value") == [58.1, 69.0, 64.5, 81.9]


@pytest.mark.parametrize("again", [(), ("Model|F1",)])
def test_a_datasets_name_across_the_top_holds_until_the_next(tmp_path, again):
    first = (across("CoNLL-2003"), "Model|F1", "Fern|90.1", "Ours|92.0")
    rows = (*first, across("OntoNotes 5.0"), *again, "Fern|86.3", "Ours|89.5")
    readings = read_paper(tmp_path, table("Main results.", *rows))
    assert column(readings, "dataset_text") == ["CoNLL-2003"] * 2 + ["OntoNotes 5.0"] * 2


def test_a_sub_caption_goes_before_the_shared_one(tmp_path):
    parts = "".join(
        rf"\begin{{subtable}}{{5cm}}\caption{{{name}}}\begin{{tabular}}{{ll}}"
        rf"Model & Accuracy \\ Ours & {value}\end{{tabular}}\end{{subtable}}"
        for name, value in (("CIFAR-10", 95.5), ("CIFAR-100", 77.1))
    )
    body = rf"\begin{{table}}\caption{{Results, as on CIFAR-100 before.}}{parts}\end{{table}}"
    assert column(read_paper(tmp_path, body), "dataset_text") == ["CIFAR-10", "CIFAR-100"]


@pytest.mark.parametrize(
    ("caption", "dataset"),
    [
        ("NaturalQuestions. Exact match.", "NaturalQuestions"),
        ("Errors on the max regression task.", None),
        ("Comparison. Code is from https://example.org/tree/CIFAR-10/models.", "TriviaQA"),
    ],
)
def test_the_prose_gives_a_dataset_only_where_the_caption_has_none(tmp_path, caption, dataset):
    body = "We evaluate on the TriviaQA dataset. " + table(caption, "Model|EM", "Ours|31.5")
    assert column(read_paper(tmp_path, body), "dataset_text") == [dataset]


def test_unknown_names_beside_a_dataset_are_no_parts_of_it(tmp_path):
    rows = (
        "Model|MathQA|Sarcasm|Zorbia|Yarrow",
        "Fern|50.1|60.2|70.3|1.5",
        "Ours|52.1|62.2|72.3|2.5",
    )
    readings = read_paper(tmp_path, table("Accuracy on Sarcasm, Zorbia, Yarrow and MathQA.", *rows))
    assert column(readings, "dataset_text")[4:] == ["MathQA", "Sarcasm", "Zorbia", "Yarrow"]


def test_an_unknown_benchmark_with_its_metric_in_brackets(tmp_path):
    rows = (
        "Benchmark|Fern|Ours",
        "MMLU (EM)|60.1|65.2",
        "DROP (F1)|70.1|75.2",
        "Yarrow (EM)|4.1|5.3",
    )
    readings = read_paper(tmp_path, table("Comparison.", *rows))
    assert column(readings, "dataset_text", "metric_text")[-1] == ("Yarrow", "EM")


@pytest.mark.parametrize(
    ("caption", "headings", "metrics"),
    [
        ("Results on SYSU-MM01.", "r = 1|mAP", ["Rank-1", "mAP"]),
        ("mAP on DOTA for each radius.", "r=0|r=2", ["mAP", "mAP"]),
        ("Test accuracy with error gradients.", "1-shot|5-shot", ["accuracy"] * 2),
        ("Top-1 testing error rates.", "SVHN|MNIST", ["Top-1 testing error rates"] * 2),
        ("Results on MNIST.", "NLL Test (Train)|KID", ["NLL", "KID"]),
        ("Results on Pascal-5i.", "Fold-0|Fold-1", [None, None]),
    ],
)
def test_metrics_in_headings_and_captions(tmp_path, caption, headings, metrics):
    rows = (f"Model|{headings}", "Fern|50.1|60.2", "Ours|52.1|62.2")
    assert column(read_paper(tmp_path, table(caption, *rows)), "metric_text")[2:] == metrics


def test_the_prose_gives_no_share_as_the_metric_of_large_scores(tmp_path):
    prose = "We report accuracy. The best accuracy is bold. "
    for value, metric in (("91.5", "accuracy"), ("5184.5", None)):
        body = prose + table("Results on MNIST.", "Model|Result", "Fern|90.5", f"Ours|{value}")
        assert read_paper(tmp_path, body)[-1].metric_text == metric


def test_families_of_methods_over_their_names(tmp_path):
    rows = (
        f"Model|{across('Sparse', 3)}|{across('Dense', 3)}",
        "Dataset|BM25|DeepCT|SPARTA|DPR|ANCE|Quillnet",
        "NQ|0.32|0.18|0.39|0.47|0.44|0.52",
        "HotpotQA|0.60|0.50|0.49|0.39|0.45|0.61",
    )
    readings = read_paper(tmp_path, table("Comparison of nDCG@10.", *rows))
    assert column(readings, "method_text")[::2] == rows[1].split("|")[1:]


def test_a_star_that_tells_two_rows_apart_stays(tmp_path):
    rows = ("Model|AUC", r"Fern~\cite{moss}*|0.70", "Quillnet|0.76", "Quillnet*|0.77")
    readings = read_paper(tmp_path, table("Results on Criteo.", *rows))
    assert column(readings, "method") == ["Fern", "Quillnet", "Quillnet*"]


def test_our_run_of_a_cited_method_is_reproduced(tmp_path):
    rows = ("Model|F1", r"Fern~\cite{moss}|90.1", "Fern (ours)|90.3", "Quillnet|92.0")
    readings = read_paper(tmp_path, table("Results on SQuAD.", *rows, "Ours (retrained head)|92.4"))
    assert column(readings, "role") == ["quoted", "reproduced", "own", "own"]
    assert readings[0].own_chance < 0.5 < readings[2].own_chance


def test_a_bound_is_no_method_of_the_authors(tmp_path):
    cited = [rf"Fern {n}~\cite{{moss}}|9{n}.1" for n in range(3)]
    rows = ("Model|Accuracy", *cited, "Quillnet|94.3", "Optimal|94.4")
    assert read_paper(tmp_path, table("Results on CIFAR-10.", *rows))[-1].role == "quoted"


def test_rows_that_vary_nothing_and_a_papers_only_table_are_no_ablation(tmp_path):
    main = table("Results on SQuAD.", "Model|F1", r"Fern~\cite{moss}|80.1", "Ours|88.1")
    by_data = table("Further results.", "Dataset|Accuracy", "CIFAR-10|95.5", "SVHN|98.1")
    varied = table("Results with different pooling.", "Pooling|F1", "gated|87.2", "summed|86.0")
    assert column(read_paper(tmp_path, main + by_data + varied), "ablation")[2:] == [
        *(False, False),
        *(True, True),
    ]
    assert column(read_paper(tmp_path, varied), "ablation") == [False, False]


def test_a_setting_that_is_denied_or_means_something_else(tmp_path):
    for caption in ("Non-ensemble models on SQuAD.", "Results with an inductive bias on SQuAD."):
        readings = read_paper(tmp_path, table(caption, "Model|F1", "Fern|80.1", "Ours|88.1"))
        assert column(readings, "setting") == [None, None]


def test_the_model_that_the_method_is_added_to_is_a_baseline(tmp_path):
    rows = ("Model|Accuracy", "Yarrow-XL|81.2", r"Yarrow-XL + Quillnet|\textbf{83.4}")
    readings = read_paper(tmp_path, table("Results on MMLU.", *rows))
    assert column(readings, "role") == ["quoted", "own"]


def test_a_heading_that_gives_a_count_heads_scores(tmp_path):
    rows = ("Model|10 steps|50 steps|NFE", "Fern|63.1|57.9|50", "Ours|64.8|60.7|4")
    readings = read_paper(tmp_path, table("Accuracy on CIFAR-100.", *rows))
    assert column(readings, "value") == [63.1, 57.9, 64.8, 60.7]


@pytest.mark.parametrize("caption", ["Average decoding time on SQuAD.", "Dropout rates on SQuAD."])
def test_a_caption_that_names_a_cost_or_a_setting(tmp_path, caption):
    rows = ("Model|Dev|Test", "Fern|0.3|0.5", r"Ours|\textbf{0.1}|0.2")
    assert read_paper(tmp_path, table(caption, *rows)) == []


def test_forecasts_keep_their_horizon_and_both_errors(tmp_path):
    rows = (
        f"{across('Methods')}|Fern|Ours",
        f"{across('Metric')}|MSE MAE|MSE MAE",
        "ETTh1|24|0.125 0.254|0.117 0.251",
        "ETTh1|48|0.181 0.305|0.178 0.318",
    )
    readings = read_paper(tmp_path, table("Forecasting results on four datasets.", *rows))
    assert column(readings, "method", "dataset_text", "subset", "metric_text", "value")[-2:] == [
        ("Quillnet", "ETTh1", "48", "MSE", 0.178),
        ("Quillnet", "ETTh1", "48", "MAE", 0.318),
    ]


def test_a_row_of_words_among_the_sizes_is_no_header(tmp_path):
    rows = (
        "|Benchmark|Fern-3B|Burrow-3B|Quillnet",
        "|Params|2.8B|2.7B|2.2B",
        "|Optimizer|AdamW|Unknown|Muon",
        *(f"Knowledge|{name}|54.7|65.6|70.0" for name in ("MMLU", "TriviaQA")),
        *(f"Code|{name}|28.0|42.1|48.1" for name in ("HumanEval", "MBPP")),
    )
    readings = read_paper(tmp_path, table("Comparison of models on various benchmarks.", *rows))
    assert column(readings, "method", "dataset_text")[::4] == [
        ("Fern-3B", "MMLU"),
        ("Burrow-3B", "MMLU"),
        ("Quillnet", "MMLU"),
    ]


def test_a_training_score_and_a_setting_of_one_column(tmp_path):
    rows = ("Model|Train MSE|Test MSE|Fine-tuned MSE", "Ours|0.12|0.19|0.15")
    readings = read_paper(tmp_path, table("Results on ZINC, also after fine-tuning.", *rows))
    assert column(readings, "split", "setting") == [
        ("train", None),
        ("test", None),
        (None, "fine-tuned"),
    ]


def test_a_part_or_a_machine_is_not_what_a_table_is_about(tmp_path):
    body = r"We time ResNet on NVIDIA V100 cards, on NVIDIA's drivers, in Table~\ref{t}. "
    body += table("Effect of depth in ResNet.", "Depth|Accuracy", "2|91.2", "4|92.5")
    readings = read_paper(tmp_path, body, title="Tagging again", abstract="We tag.")
    assert column(readings, "method", "dataset_text")[0] == ("Ash and Birch (Depth 2)", None)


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


def test_a_deviation_is_no_second_score_and_a_name_no_cost(tmp_path):
    rows = ("Model|MNLI|RTE", "Memory Net|81.2 (0.35)|70.4 (1.25)")
    readings = read_paper(tmp_path, table("Accuracy and F1 of our model.", *rows))
    assert column(readings, "value") == [81.2, 70.4]


def test_raw_scores_beside_normalized_ones(tmp_path):
    rows = ("Game|Fern|Ours|Ours rel.", "Pong|14.6|21.0|118.2%", "Alien|616.9|7418.6|107.5%")
    caption = "Results on each game. The last column has the normalized score."
    readings = read_paper(tmp_path, table(caption, *rows))
    assert column(readings, "metric_text")[::2] == [None, None, "normalized score"]


def test_the_prose_gives_no_error_as_the_metric_under_an_upward_arrow(tmp_path):
    prose = "We report perplexity. The best perplexity is bold. "
    for arrow, metric in (("↓", "perplexity"), ("↑", None)):
        body = prose + table("Results.", f"Model|SuperGLUE ({arrow})", "Fern|74.6", "Ours|81.3")
        assert read_paper(tmp_path, body)[-1].metric_text == metric


def test_cited_headings_over_metrics_are_datasets(tmp_path):
    names = (r"Dull Rooms~\cite{moss}", r"Bright Gardens~\cite{vale}")
    rows = (
        "|" + "|".join(map(across, names)),
        "Model|PSNR|SSIM|PSNR|SSIM",
        "Ours|40.1|0.99|26.5|0.81",
    )
    readings = read_paper(tmp_path, table("Comparison. The KITTI dataset is simpler.", *rows))
    assert column(readings, "dataset_text")[::2] == ["Dull Rooms", "Bright Gardens"]
