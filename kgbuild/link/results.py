"""Give a paper's readings their usual names, and their links to PwC's leaderboards."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kgbuild.document import Document
from kgbuild.link.abbreviations import dataset_names
from kgbuild.link.boards import metric_name, part_of
from kgbuild.link.catalog import Catalog
from kgbuild.link.columns import Column
from kgbuild.link.direction import higher_is_better
from kgbuild.link.headlines import headlines
from kgbuild.link.paper import Paper
from kgbuild.link.rankers import Ranking, load_rankers
from kgbuild.result import RANKED, Link, Name, Reading, Result

_LINK_CHANCE = 0.2  # of its dataset and metric, for a column to be linked
_FURTHER_LINK_CHANCE = 0.4  # for each further leaderboard of that column


def link_results(
    document: Document,
    readings: Sequence[Reading],
    catalog: Catalog,
    model: Path | None = None,
) -> list[Result]:
    """One result for each reading, in the same order. `model` is a folder with other rankers."""
    if not readings:
        return []
    paper = Paper(document, readings, catalog)
    ranking = load_rankers(model).rank(paper)
    datasets, links = dataset_names(readings, paper.body_text, catalog), _links(ranking)
    tasks = _tasks(ranking)
    by_place: dict[int, Result] = {}
    for column in paper.columns:
        first = column.first
        dataset = datasets.get(first.dataset_text or "")
        metric = metric_name(column.metric_text or first.metric_text, dataset)
        task = tasks.get(column) or first.task_text
        for place in column.readings:
            reading = readings[place]
            by_place[place] = Result(
                reading=reading,
                task=catalog.name("task", task) if task else None,
                dataset=dataset,
                metric=metric,
                method=_method(reading, catalog),
                subset=part_of(dataset, reading.subset, catalog),
                split=reading.split,
                higher_is_better=higher_is_better(
                    metric.name if metric else "", reading.higher_is_better, catalog
                ),
                links=links[column],
                confidence=reading.confidence,
                doubtful=reading.confidence < RANKED,
            )
    results = [by_place[place] for place in range(len(readings))]
    for place in headlines(ranking, results):
        results[place].headline = True
    return results


def _method(reading: Reading, catalog: Catalog) -> Name | None:
    wording = reading.method or reading.method_text
    return catalog.name("method", wording) if wording else None


def _links(ranking: Ranking) -> defaultdict[Column, tuple[Link, ...]]:
    """The likeliest first."""
    chosen = {c: option for c, option in ranking.boards.items() if option.support >= _LINK_CHANCE}
    further = [
        option
        for option in sorted(ranking.options, key=lambda option: -option.chance)
        if option.chance >= _FURTHER_LINK_CHANCE and chosen.get(option.column, option) is not option
    ]
    links: defaultdict[Column, tuple[Link, ...]] = defaultdict(tuple)
    for option in [*chosen.values(), *further]:
        links[option.column] += (Link(*option.board, round(option.chance, 3)),)
    return links


def _tasks(ranking: Ranking) -> dict[Column, str]:
    """That of a column's likeliest leaderboard that the text bears out. A caption comes first."""

    spoken_of = {
        use.benchmark.task
        for use in ranking.uses
        if use.row["task_in_text"] or use.row["task_words_in_abstract"] == 1
    }
    borne_out = (option for option in ranking.options if option.benchmark.task in spoken_of)
    likely = sorted(borne_out, key=lambda option: option.chance)
    return {
        option.column: option.benchmark.task
        for option in likely
        if option.column in ranking.boards and option.column.first.sources.get("task") != "caption"
    }
