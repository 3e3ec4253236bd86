"""A board's names: the same for every wording of one benchmark, and for PwC's leaderboard of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from kgbuild.link.catalog import Catalog
from kgbuild.link.terms import Terms, terms
from kgbuild.names.fold import tidy
from kgbuild.names.subsets import usual_subset
from kgbuild.names.text import key_of
from kgbuild.names.usual import SHARE_RIGHT, UNTELLING, metric_key, usual, usual_dataset
from kgbuild.result import Name, Split

_SPLIT_IN_NAME = re.compile(
    r"(?i)[ _-]\(?(?:test(?:-dev)?|(?:mini)?val(?:idation)?|dev)(?: set)?\)?(?= |$)"
)
_WITH_SUBSET = re.compile(r"(.{3,}?) (?:\(([^()]+)\)(.*)|- (.+))")


class BoardNames(NamedTuple):
    task: Name
    dataset: Name
    subset: str | None
    metric: Name | None
    split: Split | None


@lru_cache(maxsize=1 << 14)
def dataset_name(wording: str, catalog: Catalog) -> Name:
    """In the paper's letters, under the key that its synonyms share. A split is no part of it."""
    wording = _SPLIT_IN_NAME.sub("", tidy(wording))
    head, _, last = wording.rpartition(" ")
    if head and not catalog.lookup("dataset", usual_dataset(wording)):
        named = catalog.lookup("dataset", usual_dataset(head))
        if named and _is_first_task(last, named, catalog):
            wording = head
    known = catalog.name("dataset", usual_dataset(wording))
    return known if key_of(known.name) == key_of(wording) else replace(known, name=wording)


def _is_first_task(wording: str, dataset: Name, catalog: Catalog) -> bool:
    """The NER of CoNLL 2003 goes without saying, but its POS does not."""
    return catalog.lookup("task", wording) in catalog.tasks_of(dataset)[:1]


@lru_cache(maxsize=1 << 14)
def metric_name(wording: str | None, dataset: Name | None) -> Name | None:
    """A benchmark's one usual measure has one key, whatever a paper calls it."""
    key = metric_key(wording) if wording else ""
    measure = usual().measures.get(dataset.key) if dataset else None
    if measure and (key in UNTELLING or {key, measure} <= SHARE_RIGHT):
        key = measure
    known = usual().metrics.get(key)
    if not wording:
        return Name("metric", key, known.name) if known else None
    is_usual = known and key_of(known.name) == key_of(wording)
    return Name("metric", key, known.name if known and is_usual else tidy(wording))


@lru_cache(maxsize=1 << 14)
def part_of(dataset: Name | None, subset: str | None, catalog: Catalog) -> str | None:
    """None for what the catalog takes to be the whole, such as the English of CoNLL 2003."""
    if dataset is None or subset is None:
        return subset
    whole = catalog.lookup("dataset", f"{dataset.name} ({subset})")
    is_whole = (whole and whole.key == dataset.key) or _is_first_task(subset, dataset, catalog)
    return None if is_whole else subset


def board_names(task: str, dataset: str, metric: str, catalog: Catalog) -> BoardNames:
    """Of a PwC leaderboard: `ETTh1 (96) Multivariate` is the subset 96 of ETTh1."""
    name, subset = dataset_name(dataset, catalog), None
    if parts := _WITH_SUBSET.fullmatch(name.name):
        name = dataset_name(parts[1], catalog)
        subset = usual_subset(" ".join(filter(None, parts.groups()[1:])))
    return BoardNames(
        replace(catalog.name("task", task), name=task),
        name,
        part_of(name, subset, catalog),
        metric_name(metric, name),
        board_split(dataset, metric),
    )


@lru_cache(maxsize=1 << 14)
def board_split(dataset: str, metric: str) -> Split | None:
    """The split that a leaderboard's names state."""
    words = terms(metric)
    training = "train" in words and len(words) <= 3
    return _stated_split(words) or _stated_split(terms(dataset)) or ("train" if training else None)


def _stated_split(words: Terms) -> Split | None:
    if "test" in words:
        return "test"  # COCO's test-dev too
    return "dev" if "dev" in words else None
