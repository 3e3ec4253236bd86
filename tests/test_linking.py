"""Usual names, links and headlines, from hand-written legends."""

import re
import shutil

import pytest
from small_papers import legend_of, says

from kgbuild.errors import KgbuildError
from kgbuild.extraction import Extraction
from kgbuild.link import link_results
from kgbuild.link.abbreviations import dataset_names
from kgbuild.link.catalog import Catalog
from kgbuild.link.direction import higher_is_better
from kgbuild.link.rankers import PACKAGED
from kgbuild.read.latex import read_latex
from kgbuild.result import RANKED, Reading
from kgbuild.results import read_results
from kgbuild.training.rankers import train_rankers

SPLITS = says(cols=[1], split="dev"), says(cols=[2], split="test")


def write_paper(folder, task, dataset, headings, rows=None, caption=None, corner="Method"):
    """A fictional paper whose method, Zorb, beats two quoted ones in every column."""
    if rows is None:
        rows = [
            [method, *(f"{score + place:.2f}" for place in range(len(headings)))]
            for method, score in ((r"Alpha \cite{a}", 61.13), (r"Beta \cite{b}", 63.27))
        ]
        rows.append(
            ["Zorb (ours)", *(rf"\textbf{{{67.41 + p:.2f}}}" for p in range(len(headings)))]
        )
    body = "".join(" & ".join(row) + r" \\" + "\n" for row in rows)
    folder.mkdir(exist_ok=True)
    (folder / f"{folder.name}.tex").write_text(
        rf"""\documentclass{{article}}\title{{Zorb: A New Model for {task}}}\begin{{document}}
\begin{{abstract}}We propose Zorb, a model for {task}. It is the best on {dataset}.\end{{abstract}}
\section{{Experiments}}We evaluate {task} on the {dataset} dataset. See Table \ref{{t}}.
\begin{{table}}\caption{{{caption or f"Comparison with the state of the art on {dataset}."}}}
\label{{t}}\begin{{tabular}}{{l{"c" * len(headings)}}}
{corner} & {" & ".join(headings)} \\ \hline
{body}\end{{tabular}}\end{{table}}\end{{document}}""",
        encoding="utf-8",
    )
    return folder


def link(folder, *lines, model=None, top=1):
    """By default methods run down, Zorb is the paper's own, and a heading is a metric."""
    catalog, document = Catalog.load(), read_latex(folder / f"{folder.name}.tex", folder)
    (grid,) = document.tables
    dataset = re.search("on the (.+) dataset", document.sections[-1].text)[1]
    plain = says(range(top, 99), method="$c0", metric=f"$r{top - 1}", dataset=dataset)
    own = [cell.row for cell in grid.cells if cell.text.startswith("Zorb") and cell.row]
    legend = legend_of(grid, [plain, says(own, role="own"), *lines])
    readings = read_results(document, Extraction(legends=[legend]), catalog)
    return link_results(document, readings, catalog, model)


def board(result):
    """Its likeliest leaderboard of PwC."""
    return next(((each.task, each.dataset, each.metric) for each in result.links), None)


def keys(result):
    return result.dataset.key, result.metric.key, result.subset


def test_a_column_is_on_one_leaderboard_and_only_the_own_row_is_a_headline(tmp_path):
    results = link(write_paper(tmp_path / "p", "Named Entity Recognition", "CoNLL03", ["F1"]))
    assert {board(result) for result in results} == {
        ("Named Entity Recognition (NER)", "CoNLL 2003 (English)", "F1")
    }
    assert all(0 < result.links[0].confidence < 1 for result in results)
    assert [result.reading.value for result in results if result.headline] == [67.41]
    assert (results[0].dataset.name, results[0].dataset.pwc_id) == ("CoNLL03", "conll-2003")


def test_each_k_is_its_own_metric(tmp_path):
    headings = ["MRR", "H@1", "H@3", "H@10"]
    results = link(write_paper(tmp_path / "p", "Link Prediction", "WN18RR", headings))
    assert {(r.reading.value, board(r)[2]) for r in results if r.headline} == {
        (67.41, "MRR"),
        (68.41, "Hits@1"),
        (69.41, "Hits@3"),
        (70.41, "Hits@10"),
    }


@pytest.mark.parametrize(
    ("task", "dataset", "heading"),
    [
        ("Link Prediction", "WN18RR", "Hits@7"),
        ("Named Entity Recognition", "CoNLL 2003", "LAS"),
        ("Multi-Object Tracking", "MOT29", "MOTA"),
        ("Image Classification", "ImageNet-Zorb", "Top-1 Accuracy"),
        ("Machine Translation", "WMT14 English-Korean", "BLEU"),
        ("Few-Shot Image Classification", "Mini-ImageNet", "5-way 7-shot Accuracy"),
        ("Object Detection", "VOC 2029", "mAP"),
        ("Sentiment Analysis", "SST", "Accuracy"),  # SST-2 or SST-5
        ("Density Estimation", "UCI POWER", "Negative log-likelihood"),
        ("Image Classification", "CIFAR-10", "Loc Acc"),
        ("MRI Reconstruction", "IXI", "NMSE"),
        ("Image Super-Resolution", "Set5", "PSNR"),  # at an unstated scale
    ],
)
def test_no_link_contradicts_or_guesses_the_wording(tmp_path, task, dataset, heading):
    results = link(write_paper(tmp_path / "p", task, dataset, [heading]))
    assert len(results) == 3
    assert not any(result.links for result in results)


@pytest.mark.parametrize(
    ("task", "heading", "dataset"),
    [
        ("Machine Translation", "WMT14 De-En", "WMT2014 German-English"),
        ("Machine Translation", "WMT14 En-De", "WMT2014 English-German"),
    ],
)
def test_a_language_pair_picks_the_board(tmp_path, task, heading, dataset):
    folder = write_paper(tmp_path / "p", task, "WMT14", [heading], caption="BLEU scores.")
    assert {board(r)[1] for r in link(folder, says(metric="BLEU", subset=heading[-5:]))} == {
        dataset
    }


def test_a_development_score_is_no_headline_beside_a_test_score(tmp_path):
    headings = ["Dev F1", "Test F1"]
    results = link(
        write_paper(tmp_path / "p", "Named Entity Recognition", "CoNLL03", headings),
        says(metric="F1"),
        *SPLITS,
    )
    assert [(r.reading.value, r.split) for r in results if r.headline] == [(68.41, "test")]


def test_a_benchmark_that_the_catalog_lacks_has_headlines_and_one_board(tmp_path):
    one = link(write_paper(tmp_path / "a", "Image Classification", "CometBench-9", ["Acc."]))
    other = link(write_paper(tmp_path / "b", "Image Classification", "CometBench9", ["Accuracy"]))
    assert not any(result.links for result in one + other)
    assert len({keys(result) for result in one + other}) == 1
    assert [result.reading.value for result in one if result.headline] == [67.41]


def test_a_dataset_with_one_usual_metric_needs_none_stated(tmp_path):
    headings = ["MMLU", "GSM8K"]
    folder = write_paper(tmp_path / "p", "Language Modeling", "GSM8K", headings, caption="Results.")
    assert {
        board(result)
        for result in link(folder, says(dataset="$r0", metric=None))
        if result.reading.col == 2
    } == {("Arithmetic Reasoning", "GSM8K", "Accuracy")}


@pytest.mark.parametrize(
    ("heading", "shown", "higher"),
    [
        ("Error rate", None, False),
        ("mIoU", None, True),
        ("MASE", None, False),
        ("HD95", None, False),
        ("MedR", None, False),
        ("Rotation error", None, False),
        ("RMSE", "high", False),
        ("Zq", "low", False),
        ("Zq", None, None),
    ],
)
def test_a_metric_knows_its_direction(tmp_path, heading, shown, higher):
    results = link(
        write_paper(tmp_path / "p", "Image Classification", "CIFAR-10", [heading]),
        says(better=shown),
    )
    assert {result.higher_is_better for result in results} == {higher}


@pytest.mark.parametrize("name", ["link-main.safetensors", "link-column.json.gz"])
def test_damaged_rankers_are_a_clear_error(tmp_path, name):
    model = tmp_path / "model"
    model.mkdir()
    for file in PACKAGED.glob("link-*"):
        shutil.copy(file, model)
    (model / name).write_bytes(b"cut")
    with pytest.raises(KgbuildError, match="damaged"):
        link(write_paper(tmp_path / "p", "Link Prediction", "WN18RR", ["MRR"]), model=model)


def test_training_learns_an_alias_and_repeats(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    label = {"Task": "Link Prediction", "Dataset": "WN18RR", "Metric": "MRR", "Score": "67.41"}
    for number in range(12):
        folder = write_paper(corpus / f"p{number}", "Link Prediction", "WN18RR", ["Zq ↑"])
        (folder / "annotations.json").write_text(repr([{"LEADERBOARD": label}]))
    for name in ("one", "two"):
        train_rankers(corpus, tmp_path / name)
    for file in (tmp_path / "one").iterdir():
        assert file.read_bytes() == (tmp_path / "two" / file.name).read_bytes()
    assert not any(result.links for result in link(corpus / "p0"))
    assert {board(result)[2] for result in link(corpus / "p0", model=tmp_path / "one")} == {"MRR"}


def test_training_without_papers_is_a_clear_error(tmp_path):
    with pytest.raises(KgbuildError, match="annotations"):
        train_rankers(tmp_path, tmp_path / "model")


def test_a_bare_top_1_is_an_error_in_a_paper_that_speaks_of_errors(tmp_path):
    rows = [[r"Alpha \cite{a}", "28.07"], ["Zorb (ours)", "24.12"]]
    task = "Image Classification with low error"
    results = link(write_paper(tmp_path / "p", task, "ImageNet", [r"Top-1 (\%)"], rows))
    assert {(result.metric.key, result.higher_is_better) for result in results} == {
        ("error", False)
    }


def test_a_mean_over_games_is_on_no_one_game(tmp_path):
    results = link(write_paper(tmp_path / "p", "Atari Games", "Atari 2600", ["Mean score"]))
    assert results
    assert not any(each.dataset.startswith("Atari 2600 ") for r in results for each in r.links)


def test_an_average_is_not_taken_for_an_error():
    assert higher_is_better("Average (%)", None, Catalog.load()) is None


def games_paper(folder, caption):
    games = ["Alien", "Amidar", "Asterix", "Breakout", "Seaquest"]
    rows = [
        [game, *(f"{score * place}.5" for score in (131, 172, 260))]
        for place, game in enumerate(games, 1)
    ]
    methods = ["Human", r"DQN \cite{a}", "Zorb (ours)"]
    return write_paper(folder, "Reinforcement Learning", "Atari", methods, rows, caption, "Game")


def games(metric):
    return says(method="$r0", dataset="$c0", metric=metric), says(cols=[3], role="own")


def test_a_game_is_linked_where_only_the_text_names_its_suite(tmp_path):
    results = link(games_paper(tmp_path / "p", "Raw scores across all games."), *games("scores"))
    breakout = {board(result) for result in results if result.reading.dataset_text == "Breakout"}
    assert breakout == {("Atari Games", "Atari 2600 Breakout", "Score")}


def test_a_normalized_score_is_not_the_raw_one(tmp_path):
    results = link(
        games_paper(tmp_path / "p", "Normalized scores on Atari 2600 games."),
        *games("Normalized scores"),
    )
    assert len(results) == 15
    assert "Score" not in {each.metric for result in results for each in result.links}


@pytest.mark.parametrize("between", ["-", r" $\Rightarrow$ ", " to "])
def test_a_heading_gives_the_direction_of_retrieval(tmp_path, between):
    headings = [rf"Text{between}Video & Video{between}Text \\ ", "R@1", "R@1"]
    rows = [[r"Alpha \cite{a}", "31.2", "33.4"], ["Zorb (ours)", "41.7", "44.9"]]
    folder = write_paper(tmp_path / "p", "Video Retrieval", "MSVD", headings, rows)
    assert {
        r.reading.value: board(r)[2]
        for r in link(folder, says(subset="$r0"), top=2)
        if r.reading.role == "own"
    } == {
        41.7: "text-to-video R@1",
        44.9: "video-to-text R@1",
    }


def test_a_row_is_on_no_other_dataset_or_horizon(tmp_path):
    rows = [["ETTh1", "0.512", "0.447"], ["ETTh2", "0.412", "0.347"], ["Traffic", "0.671", "0.603"]]
    caption = "MSE of multivariate forecasting with a horizon of 720."
    methods = [r"Alpha \cite{a}", "Zorb (ours)"]
    task = "Time Series Forecasting"
    folder = write_paper(tmp_path / "p", task, "ETTh1", methods, rows, caption, "Dataset")
    legend = (
        says(method="$r0", dataset="$c0", metric="MSE", subset="720"),
        says(cols=[2], role="own"),
    )
    assert [[each.dataset for each in r.links] for r in link(folder, *legend)[1::2]] == [
        ["ETTh1 (720) Multivariate"],
        ["ETTh2 (720) Multivariate"],
        [],
    ]


def test_damaged_labels_are_a_clear_error(tmp_path):
    folder = write_paper(tmp_path / "p", "Link Prediction", "WN18RR", ["MRR"])
    (folder / "annotations.json").write_text("[{'LEADERBOARD': ")
    with pytest.raises(KgbuildError, match="damaged annotations"):
        train_rankers(tmp_path, tmp_path / "model")


def test_a_top_5_below_the_top_1_is_an_error_rate(tmp_path):
    rows = [[r"Alpha \cite{a}", "28.07", "9.33"], ["Zorb (ours)", "24.12", "7.39"]]
    folder = write_paper(
        tmp_path / "p", "Image Classification", "ImageNet", ["Top-1", "Top-5"], rows
    )
    results = link(folder)
    assert len(results) == 4
    assert all("error" in result.metric.name.lower() for result in results)


@pytest.mark.parametrize(
    ("task", "dataset", "boards"),
    [
        # `R-L` is also short for a task, reinforcement learning.
        ("Text Summarization", "GigaWord", {"R-1": "ROUGE-1", "R-L": "ROUGE-L"}),
        ("Action Classification", "Kinetics-400", {"Top-1": "Acc@1", "Top-5": "Acc@5"}),
        ("Person Re-Identification", "Market-1501", {"top-1": "Rank-1", "top-5": "Rank-5"}),
        ("Image Generation", "CIFAR-10", {"FID-50k": "FID"}),
        (
            "Skeleton Based Action Recognition",
            "NTU RGB+D",
            {"CS": "Accuracy (CS)", "CV": "Accuracy (CV)"},
        ),
    ],
)
def test_a_metric_is_linked_in_other_words(tmp_path, task, dataset, boards):
    lines = [says(metric="Accuracy", subset="$r0")] if "CS" in boards else []
    results = link(write_paper(tmp_path / "p", task, dataset, list(boards)), *lines)
    assert [board(r)[2] for r in results if r.headline] == list(boards.values())


@pytest.mark.parametrize(
    ("task", "dataset", "line", "boards"),
    [
        (
            "Semi-Supervised Semantic Segmentation",
            "Cityscapes val",
            says(metric="mIoU", subset="$r0"),
            {"1/8": "Cityscapes 12.5% labeled", "1/4": "Cityscapes 25% labeled"},
        ),
        (
            "Domain Adaptation",
            "digits",
            says(metric="Accuracy", dataset="$r0"),
            {r"USPS $\to$ MNIST": "USPS-to-MNIST", r"MNIST $\to$ USPS": "MNIST-to-USPS"},
        ),
    ],
)
def test_a_heading_picks_among_a_datasets_boards(tmp_path, task, dataset, line, boards):
    results = link(write_paper(tmp_path / "p", task, dataset, list(boards)), line)
    assert [board(r)[1] for r in results if r.headline] == list(boards.values())


def test_a_horizon_in_the_rows_picks_the_board(tmp_path):
    rows = [
        [horizon, method, f"0.{horizon[0]}{score}"]
        for horizon in ("336", "720")
        for method, score in ((r"Alpha \cite{a}", 87), (r"Beta \cite{b}", 64), ("Zorb (ours)", 13))
    ]
    caption = "Multivariate forecasting on ETTh1."
    task, headings = "Time Series Forecasting", ["Method", "MSE"]
    folder = write_paper(tmp_path / "p", task, "ETTh1", headings, rows, caption, "Horizon")
    assert {
        r.reading.value: board(r)[1]
        for r in link(folder, says(method="$c1", subset="$c0"))
        if r.headline
    } == {
        0.313: "ETTh1 (336) Multivariate",
        0.713: "ETTh1 (720) Multivariate",
    }


def test_every_metric_of_the_main_row_is_a_headline(tmp_path):
    headings = ["Precision", "Recall", "F1"]
    results = link(write_paper(tmp_path / "p", "Named Entity Recognition", "CoNLL03", headings))
    assert [result.reading.value for result in results if result.headline] == [67.41, 68.41, 69.41]


def test_a_classs_score_is_no_headline_beside_the_whole(tmp_path):
    headings = [r"\multicolumn{3}{c}{CometBench-9 Accuracy} \\ ", "comets", "moons", "All"]
    rows = [[r"Alpha \cite{a}", "31.2", "33.4", "32.3"], ["Zorb (ours)", "41.7", "44.9", "43.3"]]
    folder = write_paper(tmp_path / "p", "Image Classification", "CometBench-9", headings, rows)
    assert headline_values(link(folder, says(metric="Accuracy", subset="$r1"), top=2)) == [43.3]


def test_a_marked_method_is_another_method():
    names = [Catalog.load().name("method", name) for name in ("SSD", "SSD*", "SSD†", "SSD‡")]
    assert [name.name for name in names[1:]] == ["SSD*", "SSD†", "SSD‡"]
    assert len({name.key for name in names}) == 4


@pytest.mark.parametrize(
    ("task", "dataset", "heading", "wrong"),
    [
        ("Object Detection", "COCO test-dev", "mask AP", "box mAP"),
        ("Instance Segmentation", "COCO test-dev", "box AP", "mask AP"),
        ("3D Human Pose Estimation", "Human3.6M", "P-MPJPE", "Average MPJPE (mm)"),
        ("3D Human Pose Estimation", "Human3.6M", "N-MPJPE", "Average MPJPE (mm)"),
        ("Link Prediction", "WN18RR", "Raw Hits@10", "Hits@10"),
        ("Text Summarization", "GigaWord", "ROUGE-W", "ROUGE-L"),
        ("Image Classification", "CIFAR-10", "Robust Accuracy", "Percentage correct"),
        ("Semantic Segmentation", "ADE20K", "pixAcc", "Validation mIoU"),
        ("Node Classification", "Cora", "Macro-F1", "Validation"),
        ("Time Series Forecasting", "ETTh1 (336) Multivariate", "MASE", "MSE"),
        ("Speech Recognition", "LibriSpeech test-clean", "PER", "Word Error Rate (WER)"),
        ("Speech Recognition", "Common Voice", "WER", "Common Voice Italian"),
        ("Domain Adaptation", "Cityscapes → GTA5", "mIoU", "GTA5 to Cityscapes"),
        ("Visual Question Answering", "OK-VQA", "VQA Karpathy Accuracy", "OK-VQA"),
        ("Domain Adaptation", "MNIST → SVHN", "Accuracy", "Synth Digits-to-SVHN"),
        ("Machine Translation", "WMT14", r"En $\leftarrow$ De", "WMT2014 English-German"),
        ("Semi-Supervised Semantic Segmentation", "Cityscapes val", "1/30", "Cityscapes val"),
    ],
)
def test_a_near_name_is_not_the_papers(tmp_path, task, dataset, heading, wrong):
    results = link(write_paper(tmp_path / "p", task, dataset, [heading]))
    assert len(results) == 3
    assert not any(wrong in (each.dataset, each.metric) for r in results for each in r.links)


def headline_values(results):
    return [result.reading.value for result in results if result.headline]


def test_the_authors_own_baseline_is_no_headline(tmp_path):
    rows = [[r"Alpha \cite{a}", "88.13"], ["Zorb (ours)", "90.41"], ["Zorb baseline", "91.77"]]
    folder = write_paper(tmp_path / "p", "Named Entity Recognition", "CoNLL03", ["F1"], rows)
    assert headline_values(link(folder)) == [90.41]


def test_a_run_on_part_of_the_data_is_no_headline_beside_the_whole(tmp_path):
    task, caption = "Image Classification", "Accuracy on the CometBench-9 dataset."
    folder = write_paper(tmp_path / "p", task, "CometBench-9", [r"10\%", r"100\%"], caption=caption)
    assert headline_values(link(folder, says(metric="Accuracy", condition="$r0"))) == [68.41]


def test_a_development_score_is_no_headline_where_only_the_test_score_is_linked(tmp_path):
    task, headings = "Semantic Segmentation", ["Val mIoU", "Test mIoU"]
    results = link(
        write_paper(tmp_path / "p", task, "COCO-Stuff", headings), says(metric="mIoU"), *SPLITS
    )
    assert headline_values(results) == [68.41]


@pytest.mark.parametrize(
    ("line", "doubtful"),
    [
        (says(confidence=RANKED - 0.01), True),
        (says([3], ablation="yes"), False),
        (says(role=None), False),
    ],
)
def test_a_doubtful_result_an_ablation_or_anothers_is_no_headline(tmp_path, line, doubtful):
    results = link(write_paper(tmp_path / "p", "Link Prediction", "WN18RR", ["MRR"]), line)
    assert [(result.doubtful, result.headline) for result in results] == [(doubtful, False)] * 3


def test_data_without_a_name_gets_none_from_a_link(tmp_path):
    folder = write_paper(tmp_path / "p", "Link Prediction", "WN18RR", ["MRR"])
    results = link(folder, says(dataset=None))
    assert [(result.dataset, result.headline) for result in results] == [(None, False)] * 3


def named(folder, dataset, metric, subset=None):
    paper = write_paper(folder / "p", "Learning", dataset, [metric or "Result"])
    return link(paper, says(metric=metric, subset=subset))[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("CoNLL03", "F1"), ("CoNLL 2003", "F1 score", "English")),
        (("ML-1M", "NDCG@10"), ("MovieLens-1M", "NDCG@10")),
        (("ARC-e", "Acc."), ("ARC-Easy", "Accuracy")),
        (("ECL", "MSE", "T = 96"), ("Electricity", "MSE", "Horizon 96")),
        (("Criteo", "LogLoss"), ("Criteo", "Log Loss")),
        *((("MMLU", name), ("MMLU", "Accuracy")) for name in ("EM", "Pass@1", "Score", None)),
    ],
)
def test_usual_names_meet_and_keep_the_papers_letters(tmp_path, one, other):
    result = named(tmp_path, *one)
    assert keys(result) == keys(named(tmp_path, *other))
    assert result.dataset.name == one[0]


def test_gsm8k_has_one_measure_under_all_its_names(tmp_path):
    names = ("Accuracy", "EM", "Pass@1", "Score", None)
    assert len({keys(named(tmp_path, "GSM8K", name)) for name in names}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("ETTh1", "MSE"), ("ETTm1", "MSE")),
        (("ML-1M", "NDCG@10"), ("ML-20M", "NDCG@10")),
        (("ARC-e", "Accuracy"), ("ARC-c", "Accuracy")),
        (("CoNLL 2003", "F1"), ("CoNLL 2003", "F1", "German")),
        (("HumanEval", "Pass@1"), ("HumanEval", "Pass@100")),
        (("SQuAD", "EM"), ("SQuAD", "F1")),
    ],
)
def test_parts_versions_and_measures_never_meet(tmp_path, one, other):
    assert keys(named(tmp_path, *one)) != keys(named(tmp_path, *other))


@pytest.mark.parametrize(
    ("short", "long", "table_id", "prose", "meet"),
    [
        ("ZRB", "Zorbia Reading Bank", "t2", "", True),
        ("ZRB", "Zorbia Reading Bank", "t1", "", False),
        ("Zorb", "Zorb-Easy", "t2", "", False),
        ("PnTb", "Penn Treebank", "t1", "We use the Penn Treebank (PnTb).", True),
    ],
)
def test_a_short_name_meets_what_the_paper_spells_out(short, long, table_id, prose, meet):
    readings = [
        Reading(value=1, printed="1", dataset_text=name, table_id=where)
        for name, where in ((short, "t1"), (long, table_id))
    ]
    names = dataset_names(readings, prose, Catalog.load())
    assert (names[short].name, names[short].key == names[long].key) == (short, meet)


def test_the_task_that_a_caption_names_comes_before_the_papers(tmp_path):
    caption = "Sentiment analysis on Yelp."
    folder = write_paper(tmp_path / "p", "Text Classification", "Yelp", ["Accuracy"], None, caption)
    assert {result.task.name for result in link(folder)} == {"Sentiment Analysis"}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"dataset": "CoNLL03 NER"}, ("conll03", None)),
        ({"subset": "NER"}, ("conll03", None)),
        ({"subset": "POS"}, ("conll03", "POS")),
    ],
)
def test_a_datasets_first_task_is_no_part_of_its_name(tmp_path, fields, expected):
    folder = write_paper(tmp_path / "p", "Named Entity Recognition", "CoNLL03", ["F1"])
    assert {(r.dataset.key, r.subset) for r in link(folder, says(**fields))} == {expected}
