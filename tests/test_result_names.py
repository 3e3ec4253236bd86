"""The subset, the conditions and the method's name that a score gets. No model runs here."""

import pytest
from small_papers import column, read_paper, says, table

from kgbuild.legend import Fact
from kgbuild.names.methods import full_name

PLAIN = says(method="$c0", metric="$r0")
FORECASTING = "Quillnet: Forecasting by Reading Twice"


@pytest.mark.parametrize(
    ("printed", "subset"),
    [
        ("Horizon 96", "96"),
        ("T = 96", "96"),
        ("x4", "×4"),
        ("4×", "×4"),
        ("German", "German"),
        ("Avg", None),
        ("Overall", None),
        ("test", None),
    ],
)
def test_a_subset_has_one_spelling(tmp_path, printed, subset):
    text = table("Results.", f"Model|{printed}", "Fern|31.5")
    assert column(read_paper(tmp_path, text, says(subset="$r0")), "subset") == [subset]


@pytest.mark.parametrize(("title", "mean"), [(FORECASTING, "average"), ("Tagging", None)])
def test_the_mean_is_a_subset_only_among_horizons(tmp_path, title, mean):
    text = table("Results.", "Length|MSE", "96|0.371", "720|0.452", "Avg|0.412")
    readings = read_paper(tmp_path, text, says(subset="$c0"), title=title)
    assert column(readings, "subset") == ["96", "720", mean]


@pytest.mark.parametrize(
    ("caption", "subset"),
    [("Results averaged over all horizons.", "average"), ("Mean squared error by horizons.", None)],
)
def test_a_caption_may_say_that_horizons_are_averaged(tmp_path, caption, subset):
    text = table(caption, "Model|MSE", "Fern|0.412")
    assert column(read_paper(tmp_path, text, PLAIN, title=FORECASTING), "subset") == [subset]


@pytest.mark.parametrize(
    ("heading", "subset"),
    [
        (r"CD ($\times 10^{-3}$)", "×10⁻³"),
        ("CD (1e-3)", "×10⁻³"),
        (r"CD $\times 10^{4}$", "×10⁴"),
        ("CD (100 points)", None),
        ("Hits@10", None),
    ],
)
def test_a_power_of_ten_keeps_boards_apart_and_leaves_the_value(tmp_path, heading, subset):
    text = table("Results.", f"Model|{heading}", "Fern|4.7")
    assert column(read_paper(tmp_path, text, PLAIN), "value", "subset") == [(4.7, subset)]


def conditions(folder, caption, prose="", heading="F1", *lines, **front):
    text = prose + table(caption, f"Model|{heading}", "Fern|61.5")
    (reading,) = read_paper(folder, text, PLAIN, *lines, **front)
    assert len(dict(reading.conditions)) == len(reading.conditions)
    return dict(reading.conditions)


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Five-shot results.", {"shots": "5"}),
        ("Zero-shot CoT results.", {"shots": "0", "prompting": "chain-of-thought"}),
        ("Results of maj1@8.", {"prompting": "maj@8"}),
        ("Linear probing on ImageNet.", {"evaluation protocol": "linear probing"}),
        ("Results with a ResNet-50 backbone.", {"backbone": "ResNet-50"}),
        ("Models pre-trained on ImageNet-21k.", {"training data": "ImageNet-21k"}),
        ("Results at 384x384.", {"resolution": "384×384"}),
        ("Non-ensemble models on SQuAD.", {}),
        ("Results with an inductive bias on SQuAD.", {}),
        ("Results without fine-tuning.", {}),
        ("Zero-shot and 5-shot results.", {}),
    ],
)
def test_conditions_in_a_caption(tmp_path, caption, expected):
    assert conditions(tmp_path, caption) == expected


@pytest.mark.parametrize(
    ("heading", "caption", "shots"),
    [("EM", "Results.", "8"), ("EM", "4-shot results.", "4"), ("0-shot", "4-shot results.", "0")],
)
def test_a_heading_comes_before_the_caption_and_that_before_the_prose(
    tmp_path, heading, caption, shots
):
    prose = "We use MBPP (3-shot) and GSM8K (8-shot). "
    found = conditions(tmp_path, caption, prose, heading, says(dataset="GSM8K"))
    assert found == {"shots": shots}


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("All benchmarks are evaluated 5-shot.", {"shots": "5"}),
        ("All benchmarks are evaluated 5-shot. Code is evaluated 0-shot.", {}),
    ],
)
def test_shots_that_the_text_sets_for_every_benchmark(tmp_path, prose, expected):
    assert conditions(tmp_path, "Comparison.", prose) == expected


def test_a_footnote_or_a_heading_holds_for_its_own_scores(tmp_path):
    rows = ("Model|F1|Fine-tuned F1", "Fern|80.1|82.1", r"Nest$^\dagger$|81.2|83.2")
    text = table(r"Results, also after fine-tuning. $\dagger$ uses 5-shot prompts.", *rows)
    assert column(read_paper(tmp_path, text, PLAIN), "setting") == [
        *(None, "fine-tuned"),
        *("5-shot", "fine-tuned, 5-shot"),
    ]


@pytest.mark.parametrize(
    ("title", "caption", "prose", "expected"),
    [
        (FORECASTING, "Results.", "The look-back window is 336.", {"look-back": "336"}),
        (FORECASTING, "The input length is 96.", "The look-back is 336.", {"look-back": "96"}),
        (FORECASTING, "Results.", "The look-back is 96 or 336.", {}),
        ("Tagging", "Results.", "The input length is 512.", {}),
    ],
)
def test_the_one_look_back_of_a_forecast(tmp_path, title, caption, prose, expected):
    assert conditions(tmp_path, caption, prose, title=title) == expected


@pytest.mark.parametrize(
    ("prose", "metric", "protocol"),
    [
        ("We rank all items for each user.", "NDCG@10", "full ranking"),
        ("We rank the true item among 99 sampled negatives.", "HR@10", "99 sampled negatives"),
        ("We train with 4 negatives.", "HR@10", None),
        ("We rank all items for each user.", "AUC", None),
    ],
)
def test_how_a_recommender_is_ranked(tmp_path, prose, metric, protocol):
    assert conditions(tmp_path, "Results.", prose, metric).get("evaluation protocol") == protocol


@pytest.mark.parametrize(
    ("about", "value", "name", "setting"),
    [
        ("Encoder", "ViT-B", "backbone", "ViT-B"),
        ("Pre-training", "JFT", "training data", "JFT"),
        ("Image size", "224", "resolution", "resolution 224"),
        ("Shots", "5", "shots", "5-shot"),
        ("Depth", "110", "depth", "depth 110"),
        ("", "gated", "variant", "gated"),
    ],
)
def test_a_kept_heading_goes_by_the_name_of_its_column(tmp_path, about, value, name, setting):
    kept = says(condition=Fact("condition", value, "heading", about))
    readings = read_paper(tmp_path, table("Results.", "Model|F1", "Fern|61.5"), PLAIN, kept)
    assert column(readings, "conditions", "setting") == [(((name, value),), setting)]


@pytest.mark.parametrize(
    ("label", "base", "own", "name"),
    [
        ("Ours", "", "Quillnet", "Quillnet"),
        ("This paper", "", "Ash and Birch", "Ash and Birch"),
        ("Ours-B", "", "Quillnet", "Quillnet-B"),
        ("Quillnet (ours)", "", "Quillnet", "Quillnet"),
        ("Fern + Ours", "", "Quillnet", "Fern + Quillnet"),
        ("+ CRF", "Fern", "", "Fern + CRF"),
        ("w/o attention", "Ours", "Quillnet", "Quillnet w/o attention"),
        ("Large", "", "Quillnet", "Quillnet Large"),
        ("Fern (reproduced)", "", "", "Fern"),
    ],
)
def test_a_label_becomes_a_name_that_stands_alone(label, base, own, name):
    assert full_name(label, base, own) == name
