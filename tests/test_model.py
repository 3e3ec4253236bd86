import gzip
import json
import shutil
import tracemalloc
from unittest.mock import Mock

import pytest
import torch

from kgbuild.document import Document, Section
from kgbuild.errors import KgbuildError
from kgbuild.extract.folder import PACKAGED
from kgbuild.extract.model import Model
from kgbuild.extract.words import Passage, split_words

ABSTRACT = (
    "We propose the Quill Attention Network (QAN), a new model for named entity recognition. "
    "We evaluate QAN on the CoNLL-2003 dataset [3], where it reaches the best F1 score so far."
)
TYPES = {"Other": "Method", "Longer": "Method", "Wider": "Task"}
RESULTS = (
    "Table 1 shows the F1 score on CoNLL-2003. QAN outperforms the LSTM of earlier work "
    "(Moss et al., 2016). QAN sets a new state of the art for named entity recognition."
)


def paper(*sections):
    return Document(
        title="QAN: Quill Attention for Named Entity Recognition",
        sections=[Section("Abstract", ABSTRACT), Section("Results", RESULTS), *sections],
    )


def wordings(document, extraction):
    return [
        (document.sections[m.section].text[m.start : m.end], extraction.entities[m.entity])
        for m in extraction.mentions
    ]


@pytest.fixture(scope="module")
def model():
    return Model.load(device="cpu")


def test_the_papers_own_result_is_its_first_relation(model):
    (extraction,) = model.extract([paper()])
    task, dataset, metric, method = (
        extraction.entities[index] for index in extraction.relations[0].entities
    )
    assert task.names[0] == "named entity recognition"
    assert dataset.names[0].startswith("CoNLL-2003")
    assert metric.names[0] == "F1 score"
    assert method.names[0] == "QAN"
    assert "Quill Attention Network" in " ".join(method.names)
    assert not dict(wordings(paper(), extraction))["LSTM"].salient


def test_a_long_paper_is_read_to_its_end(model):
    filler = Section("Method", "The weather was fine and nobody went out. " * 2400)
    document = paper(filler, Section("More", "We also report accuracy on the Zorblax-9K dataset."))
    (extraction,) = model.extract([document])
    text, entity = wordings(document, extraction)[-1]
    assert (text.split()[0], entity.type) == ("Zorblax-9K", "dataset")


def test_versions_of_a_dataset_stay_apart(model):
    text = "We evaluate on KITTI 2012 and KITTI 2015. KITTI 2015 is harder than KITTI 2012."
    document = paper(Section("Data", text))
    entities = dict(wordings(document, model.extract([document])[0]))
    assert entities["KITTI 2012"].names == ("KITTI 2012",)
    assert entities["KITTI 2015"].names == ("KITTI 2015",)


@pytest.mark.parametrize("text", ["", " \n ", "[3]", "\u200b", "-" * 3000, "x" * 5000])
def test_odd_text_neither_fails_nor_changes_its_neighbours(model, text):
    odd = Document(sections=[Section("", text)])
    nothing, _, beside = model.extract([Document(), odd, paper()])
    assert nothing.mentions == []
    assert beside == model.extract([paper()])[0]


def scirex_record(doc_id, method="QAN", dataset="CoNLL - 2003"):
    """A small paper in SciREX's spelling, with its labels."""
    parts = [
        ["document : {Method} for {Task}", "We propose {Method} , a new model for {Task} ."],
        [
            "section : Results",
            "We evaluate {Method} on {Material} [ reference ] .",
            "{Method} reaches the best {Metric} on {Material} , ahead of the {Other} .",
            "We do not use the {Longer} of {Wider} .",
        ],
    ]
    names = {
        "Task": "named entity recognition",
        "Material": dataset,
        "Metric": "F1",
        "Method": method,
    }
    others = {"Other": "LSTM", "Wider": "named entity linking", "Longer": "LSTM decoder"}
    record = {"doc_id": doc_id, "words": [], "sentences": [], "sections": [], "ner": []}
    record |= {"coref": {name: [] for name in names}, "method_subrelations": {}}
    record["n_ary_relations"] = [{name: name for name in names}]
    words = record["words"]
    for sentences in parts:
        section = len(words)
        for sentence in sentences:
            first = len(words)
            for word in sentence.split():
                slot, start = word.strip("{}"), len(words)
                words += (names | others)[slot].split() if slot != word else [word]
                if slot != word:
                    record["ner"].append(
                        [start, len(words), slot if slot in names else TYPES[slot]]
                    )
                    record["coref"].get(slot, []).append([start, len(words)])
            record["sentences"].append([first, len(words)])
        record["sections"].append([section, len(words)])
    return record


def test_predict_answers_in_the_files_own_word_offsets(run, tmp_path):
    record = scirex_record("a")
    unlabelled = {key: record[key] for key in ("doc_id", "words", "sentences", "sections")}
    (tmp_path / "docs.jsonl").write_text(json.dumps(unlabelled))
    prediction = run("model", "predict", tmp_path / "docs.jsonl").json()
    relation = prediction["relations"][0]
    assert {role: prediction["clusters"][name] for role, name in relation.items()} == record[
        "coref"
    ]


def test_evaluate_counts_a_wrong_label(run, tmp_path):
    right, wrong = scirex_record("a"), scirex_record("b")
    wrong["coref"]["Method"] = [span[:2] for span in wrong["ner"] if span[2] == "Method"][-1:]
    (tmp_path / "dev.jsonl").write_text("\n".join(map(json.dumps, [right, wrong])))
    rows = run("model", "evaluate", tmp_path / "dev.jsonl", "--format", "json").json()
    figures = {row["figure"]: row["f1"] for row in rows}
    assert (figures["strict_clusters"], figures["binary"], figures["four_ary"]) == (87.5, 75, 50)


def refusal(finished):
    assert finished.exit_code == 2
    return finished.stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b'{"doc_id": "a"}', "line 1: Object missing required field `words`"),
        ("a.jsonl", b"\n\n{oops", "line 3: JSON is malformed"),
        ("a.jsonl", b'{"x":' + b"[" * 100_000, "line 1: "),
        ("a.jsonl", b" \n", "is empty"),
        ("a.jsonl", "{}".encode("utf-16"), "is not UTF-8"),
        ("a.jsonl.gz", b"{}", "Not a gzipped file"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 99)[:-9], "ended before"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused(run, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    for command in ("predict", "evaluate"):
        assert cause in refusal(run("model", command, tmp_path / name))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sections": [[0, 9], [5, 20]]}, "the sections [0, 9] and [5, 20] overlap"),
        ({"sections": [[0, 999]]}, "the section [0, 999] is not a run"),
        ({"sections": []}, "no section holds"),
        ({"sentences": [[0, -2]]}, "the sentence [0, -2] is not a run"),
        ({"ner": [[998, 999, "Task"]]}, "the mention [998, 999] is not a run"),
        ({"ner": [[-2, -1, "Task"]]}, "the mention [-2, -1] is not a run"),
        ({"ner": [[0, 1, "Dataset"]]}, "the type 'Dataset' is none of"),
        ({"coref": {"Task": [[0, 0]]}}, "the mention [0, 0] is not a run"),
        ({"coref": {}}, "'Task' is missing"),
        ({"n_ary_relations": [{"Task": "Task"}]}, "'Material' is missing"),
        ({"method_subrelations": {"Method": [[[0, 1], "Part"]]}}, "'Part' is missing"),
    ],
)
def test_a_bad_record_is_named_by_its_line(run, tmp_path, change, cause):
    records = scirex_record("a"), scirex_record("b") | change
    (tmp_path / "dev.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert f"line 2: {cause}" in refusal(run("model", "evaluate", tmp_path / "dev.jsonl"))


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--scier", '{"sentences": [["a"]], "ner": [[[0, 5, "Task"]]]}', "is outside"),
        ("--scier", '{"sentences": [["a"]], "ner": [[[0, 0, "Tool"]]]}', "'Tool' is none of"),
        ("--tdmsci", "a B-TASK", "with tabs between"),
        ("--tdmsci", "\n", "is empty"),
    ],
)
def test_a_bad_second_corpus_is_refused(run, tmp_path, option, content, cause):
    (tmp_path / "dev.jsonl").write_text(json.dumps(scirex_record("a")))
    (tmp_path / "other").write_text(content)
    finished = run("model", "evaluate", tmp_path / "dev.jsonl", option, tmp_path / "other")
    assert cause in refusal(finished)


def test_files_saved_on_windows_give_the_same_figures(run, tmp_path):
    sentences = "We\t0\tO\nreport\t0\tO\naccuracy\t0\tB-METRIC\n.\t0\tO\n\n" * 2
    dev, tdmsci = tmp_path / "dev.jsonl", tmp_path / "test.conll"
    figures = []
    for saving in ({"newline": "\n"}, {"newline": "\r\n", "encoding": "utf-8-sig"}):
        dev.write_text(json.dumps(scirex_record("a")) + "\n", **saving)
        tdmsci.write_text(sentences, **saving)
        figures.append(run("model", "evaluate", dev, "--tdmsci", tdmsci, "--format", "json").json())
    assert figures[0] == figures[1]
    assert figures[0][-1]["recall"] == 100


def test_pairwise_coreference_counts_every_pair_of_mentions(run, tmp_path):
    record = scirex_record("a")
    methods = [span[:2] for span in record["ner"] if span[2] == "Method"]
    record["ner"] = [[*span, "Method"] for span in methods[:5]]  # QAN four times, then LSTM
    record["coref"]["Method"] = methods[:5]
    (tmp_path / "dev.jsonl").write_text(json.dumps(record))
    rows = run("model", "evaluate", tmp_path / "dev.jsonl", "--format", "json").json()
    (row,) = (row for row in rows if row["figure"] == "pairwise_coreference")
    assert (row["precision"], row["recall"]) == (100, 60)  # six of the ten pairs


def test_finding_a_mention_does_not_copy_its_section():
    words = split_words([Passage("Big Data", "some words " * 20_000)])
    tracemalloc.start()
    found = words.wording(1, 3), words.wording(0, 2), words.covering(0, 14, 21)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == ("Data some", "Big Data", (3, 5))
    assert peak < 50_000


@pytest.mark.parametrize("name", ["tagger.safetensors", "tokenizer.json", "salience.safetensors"])
def test_a_damaged_or_incomplete_model_is_named(run, tmp_path, name):
    (tmp_path / "docs.jsonl").write_text(json.dumps(scirex_record("a")))
    folder = shutil.copytree(PACKAGED, tmp_path / "model")
    command = "model", "predict", tmp_path / "docs.jsonl", "--model", folder
    (folder / name).write_bytes((folder / name).read_bytes()[:1000])
    assert "is damaged" in run(*command).stderr
    (folder / name).unlink()
    finished = run(*command)
    assert finished.exit_code == 2
    assert f"it lacks {name}" in finished.stderr


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_cuda_without_a_gpu_is_refused(run, tmp_path):
    (tmp_path / "docs.jsonl").write_text(json.dumps(scirex_record("a")))
    finished = run("model", "predict", tmp_path / "docs.jsonl", "--device", "cuda")
    assert finished.exit_code == 2
    assert "no CUDA GPU" in finished.stderr


@pytest.fixture
def training_arguments(tmp_path):
    """A tiny untrained encoder, and tiny corpora."""
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(num_hidden_layers=1, **sizes)).save_pretrained(tmp_path / "encoder")
    PreTrainedTokenizerFast(
        tokenizer_file=str(PACKAGED / "tokenizer.json"), mask_token="[MASK]"
    ).save_pretrained(tmp_path / "encoder")
    (tmp_path / "scirex").mkdir()
    records = [
        scirex_record(str(index), f"Q{letter}N") for index, letter in enumerate("ABCDEFGH" * 4)
    ]
    lines = "\n".join(map(json.dumps, records)).encode()
    (tmp_path / "scirex" / "train.jsonl.gz").write_bytes(gzip.compress(lines))
    folder = tmp_path / "sota" / "one"
    folder.mkdir(parents=True)
    (folder / "one.tex").write_text("\\section{Tests}\n" + "We test on ImageNet. " * 110)
    label = {"Task": "Image Classification", "Dataset": "ImageNet", "Metric": "F1", "Score": "9"}
    (folder / "annotations.json").write_text(repr([{"LEADERBOARD": label}]))
    return [
        *("--scirex", tmp_path / "scirex", "--sota", tmp_path / "sota", "--no-rankers"),
        *("--encoder", tmp_path / "encoder", "--teacher", tmp_path / "encoder"),
        *("--epochs", 6, "--papers", 5, "--device", "cpu"),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("--scirex", "nowhere"), "train.jsonl.gz: No such file"),
        (("--sota", "nowhere"), "has no <id>/annotations.json"),
        (("--encoder", "no/such/encoder"), "cannot load the encoder 'no/such/encoder'"),
        (("--encoder", "bare"), "has no tokenizer"),
        (("--encoder", "generator"), "is not an encoder of BERT's kind"),
        (("--teacher", "maskless"), "has no mask token"),
        (("--epochs", 0, "--weak-epochs", 0), "cannot both be 0"),
    ],
)
def test_a_wrong_call_is_refused_before_a_run_starts(
    run, tmp_path, training_arguments, monkeypatch, change, cause
):
    from tokenizers import Tokenizer, processors
    from transformers import PreTrainedTokenizerFast

    monkeypatch.chdir(tmp_path)
    for name in ("bare", "maskless", "generator"):
        shutil.copytree("encoder", name, ignore=shutil.ignore_patterns("*token*"))
    tokenizer = Tokenizer.from_file(str(PACKAGED / "tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained("maskless")
    tokenizer.post_processor = processors.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained("generator")
    assert cause in refusal(run("model", "train", "out", *training_arguments, *change))
    assert not (tmp_path / "out").exists()


def test_an_encoder_with_missing_weights_is_warned_of(tmp_path, training_arguments, caplog):
    from kgbuild.training.tagging import new_tagger

    new_tagger(str(tmp_path / "encoder"))
    assert "start at random" not in caplog.text
    config = tmp_path / "encoder" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 2}))
    new_tagger(str(tmp_path / "encoder"))
    assert "lacks 16 of its weights" in caplog.text


def test_training_leaves_a_file_in_its_way_alone(run, tmp_path, training_arguments):
    (tmp_path / "out").write_text("mine")
    assert "is a file" in refusal(run("model", "train", tmp_path / "out", *training_arguments))
    assert (tmp_path / "out").read_text() == "mine"


def test_a_corpus_without_a_usable_paper_is_refused(run, tmp_path, training_arguments):
    (tmp_path / "sota" / "one" / "one.tex").unlink()
    finished = run("model", "train", tmp_path / "out", *training_arguments)
    assert "has no <id>/<id>.tex" in refusal(finished)


def test_training_learns_and_resumes_to_the_same_model(
    run, tmp_path, training_arguments, monkeypatch
):
    from kgbuild.training import loop, recipe, stages

    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    first = run("model", "train", whole, *training_arguments)
    assert first.exit_code == 0
    assert "Loading weights" not in first.stderr
    assert (whole / "tagger.safetensors").stat().st_mode == (whole / "config.json").stat().st_mode
    labelled = tmp_path / "scirex" / "train.jsonl.gz"
    rows = run("model", "evaluate", labelled, "--model", whole, "--format", "json").json()
    assert {row["figure"]: row["f1"] for row in rows}["mentions"] > 80
    assert "is not empty" in run("model", "train", whole, *training_arguments).stderr

    def interrupted(*arguments, loss=stages.tagging_loss):
        if (resumed / "training" / "human.pt").exists():
            raise KeyboardInterrupt
        return loss(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_CHECKPOINT_SECONDS", 0.2)
        patch.setattr(stages, "tagging_loss", interrupted)
        assert run("model", "train", resumed, *training_arguments).exit_code == 130
    other = run("model", "train", resumed, *training_arguments, "--seed", 1)
    assert "other settings" in other.stderr
    shutil.copytree(tmp_path / "sota", tmp_path / "more")
    shutil.copytree(tmp_path / "sota" / "one", tmp_path / "more" / "two")
    other = run("model", "train", resumed, *training_arguments, "--sota", tmp_path / "more")
    assert "other settings or data" in refusal(other)

    with monkeypatch.context() as patch:
        patch.setattr(recipe, "train_rankers", Mock(wraps=recipe.train_rankers))
        # These papers have no tables, so the rankers fail, after all else is done.
        failed = run("model", "train", resumed, *training_arguments, "--rankers")
        assert "too few labelled results" in refusal(failed)
        assert recipe.train_rankers.call_args.args[3] == 5  # --papers
    assert "unfinished run" in refusal(run("model", "evaluate", labelled, "--model", resumed))
    assert run("model", "train", resumed, *training_arguments).exit_code == 0
    for file in whole.iterdir():
        assert file.read_bytes() == (resumed / file.name).read_bytes(), file.name


def test_a_damaged_checkpoint_is_named(tmp_path):
    from kgbuild.training.loop import optimise

    (tmp_path / "weak.pt").write_bytes(b"PK")
    with pytest.raises(KgbuildError, match=r"weak\.pt is damaged"):
        optimise(torch.nn.Linear(1, 1), [], sum, rate=1, seed=0, checkpoint=tmp_path / "weak.pt")
