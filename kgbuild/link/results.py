"""Put a paper's readings on boards, and pick its headline results."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbuild.document import Document
from kgbuild.extraction import EntityType
from kgbuild.link.boards import board_names
from kgbuild.link.catalog import Catalog
from kgbuild.link.cell_features import Candidate, by_board, lines
from kgbuild.link.column_features import Option
from kgbuild.link.columns import Column
from kgbuild.link.direction import higher_is_better
from kgbuild.link.fold import fold
from kgbuild.link.guards import MILD
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import Priors
from kgbuild.link.rankers import Rankers, Ranking, load_rankers
from kgbuild.link.terms import metric_terms, terms
from kgbuild.result import Name, Reading, Result

# Each is the least chance that a ranker must give.
LINK_CHANCE = 0.2  # for a column without a headline to be linked
LISTED_CHANCE = 0.14  # for a board's likeliest cell to be a headline
FURTHER_CHANCE = 0.4  # for its other cells, such as other sizes of the model
NO_ABLATION_CHANCE = 0.2  # for a row that was read as an ablation
MAIN_CHANCE = 0.5  # for the likeliest cell of a board that is not linked


def link_results(
    document: Document,
    readings: Sequence[Reading],
    catalog: Catalog,
    model: Path | None = None,
) -> list[Result]:
    """One result for each reading, in the same order. `model` is a folder with other rankers."""
    if not readings:
        return []
    return link_paper(Paper(document, readings, catalog), load_rankers(model))


def link_paper(paper: Paper, rankers: Rankers) -> list[Result]:
    ranking = rankers.rank(paper)
    readings = _without_false_ablations(paper, ranking.cells)
    boards = by_board([cell for cell in ranking.cells if _may_lead(cell, readings[cell.place])])
    listed = [cell for cells in boards for cell in _listed(cells)]
    linked = {cell.column for cell in listed}
    linked |= {column for column, option in ranking.boards.items() if option.support >= LINK_CHANCE}
    results: dict[int, Result] = {}
    for column in paper.columns:
        shared = (
            _on_leaderboard(ranking.boards[column], paper, rankers.priors)
            if column in linked
            else _in_own_words(column, paper, ranking)
        )
        for place in column.readings:
            results[place] = _result(readings[place], shared, paper.catalog)
    for cell in listed:
        results[cell.place].headline, results[cell.place].confidence = True, cell.listed
    for best, *_ in boards:
        result = results[best.place]
        if not result.linked and result.dataset and result.metric and best.main >= MAIN_CHANCE:
            result.headline, result.confidence = True, best.main
    return [results[place] for place in range(len(readings))]


def _without_false_ablations(paper: Paper, cells: list[Candidate]) -> list[Reading]:
    """A row is no ablation if it is likely a main result and its caption does not call it one."""
    readings = list(paper.readings)
    for line in lines(cells):
        named = "ablation" in line[0].column.caption.words
        if not named and any(cell.listed >= NO_ABLATION_CHANCE for cell in line):
            for cell in line:
                readings[cell.place] = replace(cell.reading, ablation=False)
    return readings


def _may_lead(cell: Candidate, reading: Reading) -> bool:
    """A development run is a main result only where the paper has no test score."""
    development = reading.split == "train" or (
        reading.split == "dev" and cell.row["test_elsewhere"]
    )
    return not reading.ablation and not development


def _listed(cells: list[Candidate]) -> Iterator[Candidate]:
    best = max(cells, key=lambda cell: cell.listed)
    return (c for c in cells if c.listed >= (LISTED_CHANCE if c is best else FURTHER_CHANCE))


def _on_leaderboard(option: Option, paper: Paper, priors: Priors) -> Result:
    first = option.column.first
    names = board_names(*option.board, paper.catalog)
    # A name that was only inferred from the prose gives way to the leaderboard's.
    other_dataset = "dataset" in first.inferred and option.row["place"] == Place.TEXT
    other_metric = "metric" in first.inferred and not option.row["metric_hinted"]
    return Result(
        reading=replace(
            first,
            dataset_text=None if other_dataset else first.dataset_text,
            metric_text=None if other_metric else first.metric_text,
        ),
        task=names.task,
        dataset=names.dataset,
        metric=names.metric,
        subset=None if _names_subset(option, priors) else first.subset,
        split=first.split or names.split,
        linked=True,
        confidence=option.chance,
    )


def _in_own_words(column: Column, paper: Paper, ranking: Ranking) -> Result:
    """Where the catalog knows the dataset, its likeliest task lets other papers' results meet."""
    first, benchmark = column.first, ranking.benchmarks.get(column)
    return Result(
        reading=first,
        task=_name("task", benchmark.task if benchmark else first.task_text, paper.catalog),
        dataset=_name("dataset", first.dataset_text, paper.catalog),
        metric=_name("metric", column.metric_text or first.metric_text, paper.catalog),
        subset=first.subset,
        split=first.split,
    )


def _result(reading: Reading, shared: Result, catalog: Catalog) -> Result:
    """`shared` is what the whole column has in common."""
    wording = shared.reading
    metric = shared.metric.name if shared.metric else ""
    return replace(
        shared,
        reading=replace(
            reading, dataset_text=wording.dataset_text, metric_text=wording.metric_text
        ),
        method=_name("method", reading.method or reading.method_text, catalog),
        higher_is_better=higher_is_better(metric, reading.higher_is_better, catalog),
    )


def _name(type: EntityType, wording: str | None, catalog: Catalog) -> Name | None:
    return catalog.name(type, wording) if wording else None


def _names_subset(option: Option, priors: Priors) -> bool:
    """Whether the leaderboard's names already hold the column's subset."""
    subset = option.column.first.subset or ""
    named = {*option.benchmark.terms, *terms(option.benchmark.task), *terms(option.metric)}
    return set(terms(subset)) <= named | metric_terms(option.metric) | MILD or (
        priors.share(f"metric:+{fold('metric', subset)}", fold("metric", option.metric)) > 0.3
        and bool(metric_terms(option.metric) - option.column.metric)
    )
