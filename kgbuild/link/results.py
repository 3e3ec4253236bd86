"""Put a paper's readings on boards."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbuild.document import Document
from kgbuild.extraction import EntityType
from kgbuild.link.benchmarks import Benchmark
from kgbuild.link.boards import board_names
from kgbuild.link.catalog import Catalog
from kgbuild.link.choices import Option
from kgbuild.link.columns import Column
from kgbuild.link.direction import higher_is_better
from kgbuild.link.fold import fold
from kgbuild.link.headlines import headlines, without_false_ablations
from kgbuild.link.metric_guards import MILD
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import Priors
from kgbuild.link.rankers import Ranking, load_rankers
from kgbuild.link.terms import metric_terms, terms
from kgbuild.result import Name, Reading, Result

_LINK_CHANCE = 0.2  # of its dataset and metric, for a column to be linked
_TASK_CHANCE = 0.005  # of a benchmark, to lend an unlinked column a task that the paper never names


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
    readings, benchmarks = without_false_ablations(ranking), _likeliest_benchmarks(ranking)
    by_place: dict[int, Result] = {}
    for column in paper.columns:
        option = ranking.boards.get(column)
        shared = (
            _on_leaderboard(option, paper, ranking.priors)
            if option and option.support >= _LINK_CHANCE
            else _in_own_words(column, paper, benchmarks.get(column))
        )
        for place in column.readings:
            by_place[place] = _result(readings[place], shared, catalog)
    results = [by_place[place] for place in range(len(readings))]
    for place, confidence in headlines(ranking, results).items():
        results[place].headline, results[place].confidence = True, confidence
    return results


def _likeliest_benchmarks(ranking: Ranking) -> dict[Column, Benchmark]:
    """Weighted by use, so that papers tend to agree on a dataset's task."""
    likely = (u for u in ranking.uses if u.chance >= _TASK_CHANCE or u.row["task_rarest_word"])
    return {
        fit.column: use.benchmark
        for use in sorted(likely, key=lambda use: use.chance * (use.row["papers"] + 1))
        for fit in use.fits
        if fit.column.first.dataset_text and not fit.doubts
    }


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


def _in_own_words(column: Column, paper: Paper, benchmark: Benchmark | None) -> Result:
    """Where the catalog knows the dataset, its likeliest task lets other papers' results meet."""
    first = column.first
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
