"""Turn a paper's readings into results on boards."""

from collections.abc import Sequence
from pathlib import Path

from kgbuild.document import Document
from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.result import Name, Reading, Result


def link_results(
    document: Document,
    extraction: Extraction,
    readings: Sequence[Reading],
    catalog: Catalog,
    model: Path | None = None,
) -> list[Result]:
    """One result for each reading, in the same order."""

    def name(type: EntityType, wording: str | None) -> Name | None:
        return catalog.name(type, wording) if wording else None

    return [
        Result(
            reading=reading,
            task=name("task", reading.task_text),
            dataset=name("dataset", reading.dataset_text),
            metric=name("metric", reading.metric_text),
            method=name("method", reading.method or reading.method_text),
            subset=reading.subset,
            higher_is_better=reading.higher_is_better,
            headline=reading.role == "own" and not reading.ablation and reading.split != "dev",
        )
        for reading in readings
    ]
