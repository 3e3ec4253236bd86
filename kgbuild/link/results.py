"""Put a paper's readings on boards, and pick its headline results."""

import re
from collections.abc import Sequence
from pathlib import Path

from kgbuild.document import Document
from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.link.cell_features import Candidate, by_board
from kgbuild.link.column_features import Option
from kgbuild.link.direction import higher_is_better
from kgbuild.link.fold import fold
from kgbuild.link.guards import MILD, board_split
from kgbuild.link.paper import Column, Paper
from kgbuild.link.priors import Priors
from kgbuild.link.rankers import Rankers, Ranking, load_rankers
from kgbuild.link.terms import metric_terms, terms
from kgbuild.result import Name, Reading, Result

LISTED_CHANCE = 0.15  # for a board's likeliest cell to be a headline
FURTHER_CHANCE = 0.4  # for its other cells, such as other sizes of the model
MAIN_CHANCE = 0.5  # for the likeliest cell of a board that the catalog lacks

_SPLIT_IN_NAME = re.compile(r"(?i)[ _-]\(?(?:test(?:-dev)?|(?:mini)?val(?:idation)?|dev)\)?(?= |$)")


def link_results(
    document: Document,
    extraction: Extraction,
    readings: Sequence[Reading],
    catalog: Catalog,
    model: Path | None = None,
) -> list[Result]:
    """One result for each reading, in the same order."""
    if not readings:
        return []
    return link_paper(Paper(document, readings, catalog), load_rankers(model))


def link_paper(paper: Paper, rankers: Rankers) -> list[Result]:
    ranking = rankers.rank(paper)
    results = [Result(reading=reading) for reading in paper.readings]
    for column in paper.columns:
        option = ranking.boards.get(column)
        task, dataset, metric = (
            _board_names(option, paper.catalog) if option else _own_names(column, paper, ranking)
        )
        subset, split = column.first.subset, column.first.split
        if option:
            subset = None if _names_subset(option, rankers.priors) else subset
            split = split or board_split(option.benchmark.dataset, option.metric)
        for place in column.readings:
            result, reading = results[place], paper.readings[place]
            result.task, result.dataset, result.metric = task, dataset, metric
            result.method = _name("method", reading.method or reading.method_text, paper.catalog)
            result.subset, result.split = subset, split
            result.higher_is_better = higher_is_better(
                metric.name if metric else "", reading.higher_is_better, paper.catalog
            )
            result.linked, result.confidence = option is not None, option.chance if option else 0.0
    for cells in by_board([cell for cell in ranking.cells if _may_be_headline(cell)]):
        for cell, chance in _headlines(cells):
            results[cell.place].headline, results[cell.place].confidence = True, chance
    return results


def _may_be_headline(cell: Candidate) -> bool:
    """A development run is the main result only where the paper has no test score."""
    split = cell.reading.split
    return (
        not cell.reading.ablation
        and split != "train"
        and not (split == "dev" and cell.row["test_elsewhere"])
    )


def _headlines(cells: list[Candidate]) -> list[tuple[Candidate, float]]:
    if cells[0].option is None:
        return [(cell, cell.main) for cell in cells[:1] if cell.main >= MAIN_CHANCE]
    best = max(cells, key=lambda cell: cell.listed)
    return [
        (cell, cell.listed)
        for cell in cells
        if cell.listed >= (LISTED_CHANCE if cell is best else FURTHER_CHANCE)
    ]


def _board_names(option: Option, catalog: Catalog) -> tuple[Name, Name, Name]:
    """Spelled as on the leaderboard, under the keys that its synonyms share."""
    task, dataset, metric = option.board
    known_task, known_dataset = catalog.name("task", task), catalog.name("dataset", dataset)
    without_split = catalog.name("dataset", _SPLIT_IN_NAME.sub("", dataset))
    return (
        Name("task", known_task.key, task, known_task.pwc_id),
        Name("dataset", without_split.key, dataset, known_dataset.pwc_id or without_split.pwc_id),
        Name("metric", catalog.name("metric", metric).key, metric),
    )


def _own_names(
    column: Column, paper: Paper, ranking: Ranking
) -> tuple[Name | None, Name | None, Name | None]:
    """The paper's wording. Where the catalog knows the dataset, it lends the likeliest task."""
    first, benchmark = column.first, ranking.benchmarks.get(column)
    return (
        _name("task", benchmark.task if benchmark else first.task_text, paper.catalog),
        _name("dataset", first.dataset_text, paper.catalog),
        _name("metric", first.metric_text, paper.catalog),
    )


def _name(type: EntityType, wording: str | None, catalog: Catalog) -> Name | None:
    return catalog.name(type, wording) if wording else None


def _names_subset(option: Option, priors: Priors) -> bool:
    """Whether the leaderboard's names already hold the column's subset."""
    subset = option.column.first.subset or ""
    named = {*option.benchmark.terms, *terms(option.metric), *metric_terms(option.metric)}
    return set(terms(subset)) <= named | MILD or (
        priors.share(f"metric:+{fold('metric', subset)}", fold("metric", option.metric)) > 0.3
        and bool(metric_terms(option.metric) - option.column.metric)
    )
