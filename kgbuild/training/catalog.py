"""Compile the packaged catalog from snapshots of Papers with Code and ITO.

Usage: python -m kgbuild.training.catalog CATALOG_FOLDER TRAINING_PAPERS

Only facts are kept: names, IDs, hierarchy, and which leaderboards exist. The papers serve to tell
which names are also ordinary words.
"""

import csv
import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.link.catalog import PACKAGED
from kgbuild.link.entries import Compiled, Entry, ItoEdge, ItoPath, Leaderboard
from kgbuild.names.fold import fold, split_abbreviation

Record = dict[str, Any]

# Names in general use that the snapshots lack, or list as separate entries.
_SYNONYMS: dict[EntityType, dict[str, tuple[str, ...]]] = {
    "dataset": {
        "COCO": ("MS COCO", "Microsoft COCO"),
        "ImageNet": ("ImageNet-1K", "ILSVRC 2012", "ImageNet 2012", "IN-1K"),
        "Penn Treebank": ("PTB",),
        "MultiNLI": ("MNLI",),
        "IMDb": ("IMDb Movie Reviews",),
        "CUB-200-2011": ("CUB", "CUB-200"),
        "Human3.6M": ("H3.6M", "H36M"),
        "CNN/Daily Mail": ("CNN/DM",),
        "NYUv2": ("NYUD v2",),
        "Natural Questions": ("NQ",),
        "PASCAL VOC 2007": ("VOC 2007",),
        "PASCAL VOC 2012": ("VOC 2012",),
        "Oxford 102 Flower": ("Flowers-102", "Oxford Flowers"),
        "CoNLL-2003": ("CoNLL 2003 (English)",),
        "SST-2": ("SST-2 Binary classification",),
        "SST-5": ("SST-5 Fine-grained classification",),
        "MMLU": ("Massive Multitask Language Understanding",),
    },
    "metric": {"Error": ("Percentage error",)},
    "task": {
        "Machine Translation": ("Neural Machine Translation", "NMT"),
        "Natural Language Inference": ("NLI",),
        "Named Entity Recognition (NER)": ("NER",),
        "Automatic Speech Recognition (ASR)": ("ASR",),
        "Visual Question Answering (VQA)": ("VQA",),
        "Question Answering": ("QA",),
        "Part-Of-Speech Tagging": ("POS tagging",),
        "Person Re-Identification": ("Person Re-ID",),
        "Semantic Role Labeling": ("SRL",),
        "Word Sense Disambiguation": ("WSD",),
        "Neural Architecture Search": ("NAS",),
    },
}
# The sources have these the wrong way round.
_DIRECTIONS: dict[str, bool] = {
    "Runtime(s)": False,
    "Search time (s)": False,
    "minFDE (K=6)": False,
    "Hamming Loss": False,
    "ME (%, all)": False,
    "ROUGE-SU4": True,
    "EER": False,
}
_NOT_A_METRIC = re.compile(
    r"(?i)score|average|mean|overall|total|all|test|val|dev|return|param.*|.*params|ext\. data|"
    r"network|diversity|validity|.*shot|.*fold.*|size|time|rank|real|easy|hard|medium|[\d.%]+|.{1}"
)
_PROSE_WORD = re.compile(r"(?<= )[A-Za-z]+(?=[ ,.])")
_PAPERS_FOR_WORDS = 1500


def compile_catalog(source: Path, papers: Path, output: Path = PACKAGED) -> None:
    records = {name: _records(source, name) for name in ("tasks", "datasets", "metrics", "methods")}
    boards = _records(source, "leaderboards")
    dataset_names = {record["name"] for record in records["datasets"] if "slug" in record}
    ordinary = _ordinary_words(papers)
    entries, keys = _merge(
        [
            *_tasks(records["tasks"], dataset_names),
            *_datasets(records["datasets"], boards),
            *_metrics(records["metrics"], dataset_names, source),
            *_methods(records["methods"], ordinary),
        ]
    )
    names = " ".join(name for entry in entries for name in (entry.name, *entry.aliases))
    words = set(re.findall("[a-z]+", names.lower()))
    compiled = Compiled(
        entries=entries,
        keys=keys,
        leaderboards=[
            Leaderboard(board["task"], board["dataset"], tuple(board.get("metrics", ())))
            for board in boards
        ],
        ito_edges=[
            ItoEdge(
                row["label"], row["ito_id"] or None, row["parent_label"], row["parent_id"] or None
            )
            for row in _rows(source / "ito" / "task-hierarchy.tsv")
            if row["parent_label"]
        ],
        common_words=frozenset(ordinary & (words | {f"{word}s" for word in words})),
    )
    output.write_bytes(gzip.compress(msgspec.json.encode(compiled, order="deterministic"), mtime=0))


def _records(source: Path, name: str) -> list[Record]:
    """Those with a PwC ID first, then the most used: the first to claim a key keeps it."""
    with gzip.open(source / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return sorted(records, key=lambda record: ("slug" not in record, -_uses(record)))


def _uses(record: Record) -> int:
    return int(record.get("num_leaderboards") or record.get("num_papers") or 0)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _aliases(record: Record) -> tuple[str, ...]:
    names = [record["name"], record.get("full_name", ""), *record.get("synonyms", ())]
    names += [half for name in names for half in split_abbreviation(name) or ()]
    return tuple(name for name in dict.fromkeys(names[1:]) if name and name != record["name"])


def _tasks(records: list[Record], dataset_names: set[str]) -> Iterator[Entry]:
    for record in records:
        paths = record.get("ito_paths", ())
        yield Entry(
            "task",
            record["name"],
            record.get("slug"),
            _aliases(record),
            ito_paths=tuple(ItoPath(tuple(path), record.get("ito_id")) for path in paths),
            well_known=_uses(record) >= 15 and record["name"] not in dataset_names,
        )


def _datasets(records: list[Record], boards: list[Record]) -> Iterator[Entry]:
    parents = {
        variant: record["slug"]
        for record in reversed(records)
        for variant in record.get("variants", ())
    }
    papers: Counter[str] = Counter()
    for board in boards:
        papers[board["dataset"]] += board.get("num_papers", 0)
    for record in records:
        name = record["name"]
        word = name.isalpha() and name[1:].islower()
        yield Entry(
            "dataset",
            name,
            record.get("slug") or parents.get(name),
            _aliases(record),
            tasks=tuple(record.get("tasks", ())),
            well_known=_uses(record) >= (150 if word else 60) or (papers[name] >= 15 and not word),
        )
    for board in boards:
        name = board["dataset"]
        yield Entry("dataset", name, board.get("dataset_slug"), tasks=(board["task"],))
    yield from (Entry("dataset", variant, slug) for variant, slug in parents.items())


def _metrics(records: list[Record], dataset_names: set[str], source: Path) -> Iterator[Entry]:
    """ITO's aliases are left out: some join different metrics, such as Dice and F1."""
    parents = {
        row["label"]: row["parent_label"]
        for row in reversed(_rows(source / "ito" / "metric-hierarchy.tsv"))
    }
    for record in records:
        name = record["name"]
        direction = {"higher": True, "lower": False}.get(record.get("direction", ""))
        labels = [name]
        while labels[0] in parents and parents[labels[0]] not in labels:
            labels.insert(0, parents[labels[0]])
        real = not _NOT_A_METRIC.fullmatch(name) and (
            name not in dataset_names or _uses(record) > 9
        )
        yield Entry(
            "metric",
            name,
            aliases=_aliases(record),
            ito_paths=(ItoPath(tuple(labels), record.get("ito_id")),)
            if real and labels[1:]
            else (),
            higher_is_better=False if "reIRMSE" in name else _DIRECTIONS.get(name, direction),
            well_known=real and _uses(record) >= 5,
        )


def _methods(records: list[Record], ordinary: set[str]) -> Iterator[Entry]:
    for record in records:
        name = record["name"]
        # PwC counted every use of the word for methods named "SPEED" or "Focus".
        miscounted = name in ("Focus", "Library") or (name.lower() in ordinary and name.isupper())
        miscounted |= name.lower() in ordinary and record.get("full_name", name) != name
        known = _uses(record) >= 150 and not miscounted
        yield Entry("method", name, record["slug"], _aliases(record), well_known=known)


def _merge(found: list[Entry]) -> tuple[list[Entry], dict[EntityType, dict[str, int]]]:
    """Join the entries whose names share a key. An alias never takes the key of another's name."""
    main = {
        (type, fold(type, synonym)): name
        for type, table in _SYNONYMS.items()
        for name, synonyms in table.items()
        for synonym in (name, *synonyms)
    }
    groups: dict[tuple[EntityType, str], list[Entry]] = {}
    for entry in found:
        name = main.get((entry.type, fold(entry.type, entry.name)), entry.name)
        groups.setdefault((entry.type, fold(entry.type, name)), []).append(entry)
    keys: dict[EntityType, dict[str, int]] = {type: {} for type in ENTITY_TYPES}
    for index, (type, key) in enumerate(groups):
        keys[type][key] = index
    entries = []
    for index, ((type, key), group) in enumerate(groups.items()):
        name = main.get((type, key), group[0].name)
        spellings = [
            spelling
            for entry in group
            if entry.well_known or entry is group[0] or type != "metric"
            for spelling in (entry.name, *entry.aliases)
        ]
        spellings += _SYNONYMS.get(type, {}).get(name, ())
        directions = (entry.higher_is_better for entry in group)
        entries.append(
            Entry(
                type,
                name,
                pwc_id=next((entry.pwc_id for entry in group if entry.pwc_id), None),
                aliases=tuple(
                    spelling
                    for spelling in dict.fromkeys(spellings)
                    if spelling != name
                    and keys[type].setdefault(fold(type, spelling), index) == index
                ),
                tasks=tuple(dict.fromkeys(task for entry in group for task in entry.tasks)),
                ito_paths=next((entry.ito_paths for entry in group if entry.ito_paths), ()),
                higher_is_better=next((known for known in directions if known is not None), None),
                well_known=(type, key) in main or any(entry.well_known for entry in group),
            )
        )
    return entries, keys


def _ordinary_words(papers: Path) -> set[str]:
    """The words that a fair share of the papers using them write in lower case."""
    lower: Counter[str] = Counter()
    any_case: Counter[str] = Counter()
    files = sorted(papers.glob("*/*.tex"))
    for file in files[:: max(len(files) // _PAPERS_FOR_WORDS, 1)]:
        words = set(_PROSE_WORD.findall(file.read_text("utf-8", "replace")))
        lower.update(filter(str.islower, words))
        any_case.update({word.lower() for word in words})
    return {word for word, count in lower.items() if count >= max(2, 0.25 * any_case[word])}


if __name__ == "__main__":
    compile_catalog(Path(sys.argv[1]), Path(sys.argv[2]))
