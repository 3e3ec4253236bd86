"""A linked result's ID and its row."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from kgbuild.link.terms import terms
from kgbuild.names import vocabulary
from kgbuild.resolve.keys import digest, squash
from kgbuild.result import Reading, Result
from kgbuild.store.records import Profile, entity_id
from kgbuild.store.rows import ResultRow, ResultRows

_PAIR_MARK = re.compile(r"→|->|⇒|\bto\b")
_NEGATIVE_POWER = re.compile(r"⁻|(?<=\^)[-−]|(?<=\de)[-−]")


class Identified(Struct):
    result_id: str
    result: Result
    corrected: bool = False
    confirmed: bool = False


def identify(results: Iterable[Result], source: Profile) -> list[Identified]:
    """Give each result an ID made of its source and its place there, and of nothing else.

    The value is part of it, so that an ID never passes to another number when a reader improves.
    """
    origin = digest(source.sha256, source.arxiv_id)
    prefix = origin[:3]  # keeps a paper's rows together in the indexes
    identified: dict[str, Identified] = {}
    for result in results:
        reading = result.reading
        if not math.isfinite(reading.value):
            continue
        place = reading.table_id, reading.row, reading.col, reading.sentence, reading.part
        suffix = digest(origin, *place, float(reading.value), length=13)
        while suffix in identified:
            suffix = digest(suffix, len(identified), length=13)
        identified[suffix] = Identified(prefix + suffix, result)
    return list(identified.values())


def result_rows(items: Sequence[Identified], paper_id: str | None) -> ResultRows:
    return ResultRows(
        [_row(item, paper_id) for item in items],
        [(item.result_id, *each) for item in items for each in item.result.reading.conditions],
        [(item.result_id, *astuple(link)) for item in items for link in item.result.links],
    )


def _row(item: Identified, paper_id: str | None) -> ResultRow:
    result, reading = item.result, item.result.reading
    task, dataset, metric, method = result.task, result.dataset, result.metric, result.method
    box = reading.box
    split = result.split or reading.split
    dataset_id = entity_id(dataset) if dataset else None
    metric_id = entity_id(metric) if metric else None
    return ResultRow(
        result_id=item.result_id,
        paper_id=paper_id,
        task=task.name if task else None,
        dataset=dataset.name if dataset else None,
        subset=result.subset,
        stated_split=split,
        metric=metric.name if metric else None,
        # The catalog's name for a method can be broader than the row's, or spelled otherwise.
        method=reading.method or (method.name if method else reading.method_text),
        setting=reading.setting,
        params=reading.params,
        value=reading.value,
        spread=reading.spread,
        printed=reading.printed,
        task_text=reading.task_text,
        dataset_text=reading.dataset_text,
        metric_text=reading.metric_text,
        method_text=reading.method_text,
        role=reading.role,
        ablation=reading.ablation,
        headline=result.headline,
        read_confidence=result.confidence,
        read_doubtful=result.doubtful,
        linked=bool(result.links),
        task_id=entity_id(task) if task else None,
        dataset_id=dataset_id,
        metric_id=metric_id,
        method_id=entity_id(method) if method else None,
        table_id=reading.table_id,
        row=reading.row,
        col=reading.col,
        part=reading.part,
        page=box.page if box else None,
        box=f"[{box.left:.1f}, {box.top:.1f}, {box.right:.1f}, {box.bottom:.1f}]" if box else None,
        section=reading.section,
        sentence=reading.sentence,
        bold=reading.bold,
        cited_key=reading.cited,
        higher_is_better=result.higher_is_better,
        corrected=item.corrected,
        confirmed=item.confirmed,
        task_source=_source("task", task, reading),
        dataset_source=_source("dataset", dataset, reading),
        subset_source=_source("subset", result.subset, reading),
        split_source=_source("split", split, reading),
        metric_source=_source("metric", metric, reading),
        method_source=_source("method", method, reading),
        family=family_of(dataset_id, result.subset, metric_id, result.higher_is_better is False),
        split=split,
        scaled=reading.value,
        confidence=result.confidence,
        doubtful=result.doubtful,
    )


def _source(field: str, value: object, reading: Reading) -> str | None:
    """A name that the paper does not give is the one that its benchmark usually has."""
    return reading.sources.get(field, "catalog") if value and reading.sources else None


@lru_cache(maxsize=1 << 12)
def family_of(
    dataset: str | None, subset: str | None, metric: str | None, lower: bool
) -> str | None:
    """The split is left out, since a quote may take it from its origin.

    Scores of no stated metric rank together only if they point the same way.
    """
    if dataset is None:
        return None
    return digest(dataset, _subset_key(subset or ""), metric or lower)


@lru_cache(maxsize=1 << 14)
def _subset_key(subset: str) -> str:
    if vocabulary.LANGUAGES.fullmatch(subset):  # "English to German" is "En→De"
        subset = " ".join(terms(subset))
    return squash(_NEGATIVE_POWER.sub("minus", _PAIR_MARK.sub("", subset)))
