import gzip
import json
import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild.extraction import ENTITY_TYPES, Entity, Extraction
from kgbuild.link import link_entities
from kgbuild.link.boards import board_names
from kgbuild.link.catalog import PACKAGED, Catalog
from kgbuild.link.entries import Compiled, Entry
from kgbuild.names.fold import fold
from kgbuild.training.catalog import compile_catalog


@pytest.fixture(scope="module")
def catalog():
    return Catalog.load()


def found(catalog, text):
    return [(text[match.start : match.end], match.name.name) for match in catalog.find(text)]


@pytest.mark.parametrize(
    ("wording", "name"),
    [
        ("Ima-geNet", "ImageNet"),
        ("imagenet", "ImageNet"),
        ("CIFAR10", "CIFAR-10"),
        ("CIFAR 100", "CIFAR-100"),
        ("KITTI 2012", "KITTI 2012"),
        ("KITTI 2015", "KITTI 2015"),
        ("CoNLL03", "CoNLL-2003"),
        ("MOT2017", "MOT17"),
        ("SQuAD v2", "SQuAD2.0"),
        ("MS COCO", "COCO"),
        ("LSTMs", "LSTM"),
        ("Long Short-Term Memory", "LSTM"),
        ("language modeling", "Language Modelling"),
        ("NER", "Named Entity Recognition (NER)"),
    ],
)
def test_a_name_is_found_whole_however_it_is_spelled(catalog, wording, name):
    assert found(catalog, f"Ünï → we chose {wording}, then stopped.") == [(wording, name)]


@pytest.mark.parametrize(
    "text",
    [
        "we race to the places where adults drive",
        "The University of London thanks Google.",
        "the Faster-COCO tool",
        "an image, net of costs",
        "",
    ],
)
def test_ordinary_words_and_parts_of_names_are_not_found(catalog, text):
    assert found(catalog, text) == []


def test_an_unknown_version_is_a_name_of_its_own(catalog):
    (match,) = catalog.find("We use KITTI 2029 here.")
    assert (match.name.name, match.name.pwc_id) == ("KITTI 2029", None)


@pytest.mark.parametrize(
    ("type", "one", "other"),
    [
        ("dataset", "the Zorblat-2031 dataset [4]", "ZORBLAT 2031"),
        ("dataset", "Zorblat v2.0", "Zorblat2"),
        ("dataset", "CoNLL03", "CoNLL 2003 (English)"),
        ("metric", "Percentage error", "Top-1 Error Rate"),
        ("metric", "Acc. (%) ↑", "Top 1 Accuracy"),
        ("metric", "F1 (macro)", "Macro-F1 score"),
        ("metric", "AP@0.5", "AP50"),
        ("metric", "H@10", "Hits@10"),
    ],
)
def test_synonyms_share_a_key(catalog, type, one, other):
    assert catalog.name(type, one).key == catalog.name(type, other).key


@pytest.mark.parametrize(
    ("type", "one", "other"),
    [
        ("dataset", "KITTI 2012", "KITTI 2015"),
        ("dataset", "Zorblat 1.1", "Zorblat 11"),
        ("dataset", "RefCOCO", "RefCOCO+"),
        ("dataset", "ImageNet 2010", "ImageNet-10"),
        ("metric", "Hits@10", "Hits@1"),
        ("metric", "Top-5 accuracy", "Accuracy"),
        ("metric", "Error", "Accuracy"),
        ("metric", "Dice", "F1"),
        ("method", "α-Net", "β-Net"),
    ],
)
def test_different_things_have_different_keys(catalog, type, one, other):
    assert catalog.name(type, one).key != catalog.name(type, other).key


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(ENTITY_TYPES), st.text(max_size=30))
def test_any_wording_has_a_plain_key_and_can_be_searched(type, wording):
    assert re.fullmatch("[a-z0-9-]+", fold(type, wording))
    text = f"{wording} ImageNet"
    assert all(0 <= m.start < m.end <= len(text) for m in Catalog.load().find(text))


def test_a_board_gives_up_its_split(catalog):
    names = board_names("Semantic Segmentation", "Cityscapes val", "Mean IoU", catalog)
    assert (names.dataset.name, names.metric.name, names.split) == ("Cityscapes", "Mean IoU", "dev")
    assert names.dataset.key == catalog.name("dataset", "Cityscapes").key
    assert names.metric.key == catalog.name("metric", "mIoU").key


def test_a_boards_horizon_is_a_subset(catalog):
    names = board_names("Time Series Forecasting", "ETTh1 (96) Multivariate", "MSE", catalog)
    assert (names.dataset.key, names.subset) == (catalog.name("dataset", "ETTh1").key, "96")


def test_a_task_has_its_ito_path_and_a_dataset_its_tasks(catalog):
    task = catalog.name("task", "named-entity recognition")
    assert catalog.ito_paths(task)[0].labels[-2:] == (
        "Information extraction",
        "Named entity recognition",
    )
    assert task in catalog.tasks_of(catalog.name("dataset", "CoNLL 2003"))


def test_imported_entries_are_added_and_never_replace_known_ones(catalog):
    extra = [Entry("dataset", "Zorblat-9", "zorblat"), Entry("dataset", "imagenet", "other")]
    extended = Catalog.load(extra)
    assert extended.lookup("dataset", "zorblat 9").pwc_id == "zorblat"
    assert extended.lookup("dataset", "ImageNet").pwc_id == "imagenet"
    assert catalog.lookup("dataset", "zorblat 9") is None


@pytest.mark.parametrize(
    ("type", "wordings", "pwc_id"),
    [
        ("dataset", ("SQuAD", "Stanford Question Answering Dataset"), "squad"),
        ("method", ("LSTM",), "lstm"),
        ("method", ("GCN", "Gated Comet Net"), None),
        ("method", ("focus",), None),
        ("dataset", ("Zorblat", "ImageNet"), None),
    ],
)
def test_an_entity_is_linked_only_to_what_the_paper_means(catalog, type, wordings, pwc_id):
    (name,) = link_entities(Extraction(entities=[Entity(type, wordings, 0.5, True)]), catalog)
    assert name.pwc_id == pwc_id


def test_the_packaged_keys_follow_the_present_rules():
    compiled = msgspec.json.decode(gzip.decompress(PACKAGED.read_bytes()), type=Compiled)
    for index, entry in list(enumerate(compiled.entries))[::3]:
        assert compiled.keys[entry.type][fold(entry.type, entry.name)] == index


def test_compiling_merges_spellings_and_mends_directions(tmp_path):
    snapshots = {
        "tasks": [{"name": "Comet Finding", "slug": "comet-finding"}],
        "datasets": [{"name": "Sky5"}, {"name": "SKY-5", "slug": "sky", "variants": ["Sky 2031"]}],
        "methods": [],
        "metrics": [{"name": "Hamming Loss", "direction": "higher"}],
        "leaderboards": [{"task": "Comet Finding", "dataset": "Sky5", "metrics": ["Hamming Loss"]}],
    }
    for name, records in snapshots.items():
        lines = "".join(json.dumps(record) + "\n" for record in records)
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "ito").mkdir()
    for name in ("task", "metric"):
        (tmp_path / "ito" / f"{name}-hierarchy.tsv").write_text("label\tparent_label\n")
    compile_catalog(tmp_path, tmp_path, tmp_path / "out")
    packed = gzip.decompress((tmp_path / "out").read_bytes())
    catalog = Catalog(msgspec.json.decode(packed, type=Compiled))
    assert catalog.lookup("dataset", "sky 5").name == "SKY-5"
    assert catalog.lookup("dataset", "Sky 2031").pwc_id == "sky"
    assert catalog.entry("metric", "Hamming Loss").higher_is_better is False


def test_a_bare_error_is_not_called_a_percentage(catalog):
    assert catalog.name("metric", "error").name == "Error"
