"""Imported scores as results."""

from kgbuild.document import Document, Reference
from kgbuild.link.boards import board_names
from kgbuild.link.direction import higher_is_better
from kgbuild.names.text import join
from kgbuild.resolve.citations import reference_row, with_cited_papers
from kgbuild.resolve.corrected import Corrected
from kgbuild.resolve.entities import Uses
from kgbuild.resolve.keys import digest
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.results import Identified, result_rows
from kgbuild.result import Link, Reading, Result
from kgbuild.store.corrections import corrections_of, put_matches
from kgbuild.store.imports import ImportedScore, score_batches
from kgbuild.store.papers import delete_results, put_results
from kgbuild.store.rows import IMPORTED
from kgbuild.store.writer import Store


def publish_imported(store: Store, linker: Linker) -> None:
    """Derive the rows of all imported scores again, a batch at a time."""
    naming = Naming(store, linker)
    corrections = corrections_of(store, IMPORTED)
    delete_results(store, IMPORTED)
    for scores in score_batches(store):
        results = [Identified(id_, _result(score, linker)) for id_, score in scores.items()]
        own = [each for each in corrections if each.original["result_id"] in scores]
        corrected = Corrected(results, own, Document(), naming)
        results = corrected.results
        put_matches(store, IMPORTED, corrected.matches)
        references = {reference.key: reference for reference in map(_reference, scores.values())}
        uses = Uses(IMPORTED)
        uses.add_results(item.result for item in results)
        cited = [reference_row(IMPORTED, reference) for reference in references.values()]
        put_results(
            store,
            IMPORTED,
            result_rows(results, None),
            uses.rows(),
            with_cited_papers(store, cited),
        )


def _reference(score: ImportedScore) -> Reference:
    key = digest(score.title, score.year, score.arxiv_id)
    return Reference(key, title=score.title, year=score.year, arxiv_id=score.arxiv_id)


def _result(score: ImportedScore, linker: Linker) -> Result:
    board = board_names(score.task, score.dataset, score.metric, linker.catalog)
    method = linker.catalog.name("method", score.method)
    reading = Reading(
        value=score.value,
        printed=score.printed,
        spread=score.spread,
        task_text=score.task,
        dataset_text=score.dataset,
        metric_text=score.metric,
        method_text=score.method,
        method=score.method,
        setting=score.setting,
        role="imported",
        cited=_reference(score).key,
    )
    return Result(
        reading=reading,
        task=board.task,
        dataset=board.dataset,
        metric=board.metric,
        method=method,
        subset=join(board.subset, score.subset),
        higher_is_better=higher_is_better(score.metric, None, linker.catalog),
        split=board.split,
        links=(Link(score.task, score.dataset, score.metric, 1.0),),
        confidence=1.0,
    )
