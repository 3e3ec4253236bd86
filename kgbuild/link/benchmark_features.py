"""First ranker: which leaderboards is this paper on?"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from kgbuild.link.benchmarks import FILLER, Benchmark
from kgbuild.link.columns import Column
from kgbuild.link.fold import fold, split_abbreviation
from kgbuild.link.guards import LEAST_ALIAS, dataset_fits, difference
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import Priors
from kgbuild.link.terms import Passage, terms

Row = dict[str, float]

# Among the benchmarks on one dataset, how far behind the best each is in these.
_COMPARED = ("task_vote", "task_in_abstract", "task_in_text", "rest_near", "papers", "method_vote")


class Fit(NamedTuple):
    """A column whose wording allows a benchmark."""

    column: Column
    anchor: str
    place: Place
    alias: float


def fitting_columns(paper: Paper, priors: Priors) -> dict[Benchmark, list[Fit]]:
    fits: dict[Benchmark, list[Fit]] = defaultdict(list)
    named_by: dict[int, dict[Benchmark, tuple[Place, str]]] = {}
    for column in paper.columns:
        if column.first.off_benchmark:
            continue
        shared = id(paper.anchors(column))
        if shared not in named_by:
            named_by[shared] = _named(paper, column, priors)
        for benchmark, (place, anchor) in named_by[shared].items():
            alias = priors.share(column.dataset_cues[0], benchmark.dataset) if column.dataset else 0
            if dataset_fits(paper, column, benchmark, anchor, alias >= LEAST_ALIAS):
                fits[benchmark].append(Fit(column, anchor, place, alias))
    return fits


def _named(paper: Paper, column: Column, priors: Priors) -> dict[Benchmark, tuple[Place, str]]:
    """The benchmarks that the column's names could mean, each with its nearest, longest name."""
    named: dict[Benchmark, tuple[Place, str]] = {}
    if column.dataset:
        for dataset in sorted(priors.targets(column.dataset_cues[0])):
            named |= dict.fromkeys(paper.index.by_dataset.get(dataset, ()), (Place.STATED, ""))
    anchors = paper.anchors(column).items()
    for key, place in sorted(anchors, key=lambda item: (item[1], len(item[0]))):
        named |= dict.fromkeys(paper.index.by_span[key], (place, key))
    return {
        benchmark: (place, key)
        for benchmark, (place, key) in named.items()
        if _is_plausible(paper, benchmark, place, key, priors)
    }


def _is_plausible(
    paper: Paper, benchmark: Benchmark, place: Place, anchor: str, priors: Priors
) -> bool:
    """Whether a benchmark deserves the ranker's time. ImageNet alone has over a hundred."""
    unsaid = len(benchmark.rest(anchor) - paper.words)
    task = terms(benchmark.task)
    on_task = sum(word in paper.body.words for word in task) / (len(task) or 1)
    if priors.count(f"board:{benchmark.id}") > 4 or len(paper.index.by_span.get(anchor, ())) < 4:
        return place > Place.TEXT or (not unsaid and on_task >= 0.5)
    return unsaid <= (place > Place.CAPTION) and on_task > (0.99 if place == Place.TEXT else 0.6)


def benchmark_rows(paper: Paper, fits: dict[Benchmark, list[Fit]], priors: Priors) -> list[Row]:
    names = {benchmark.task for benchmark in fits}
    by_cues = priors.votes(paper.cues, names)
    by_abstract = priors.votes(paper.abstract_cues, names)
    by_methods = priors.votes(paper.method_cues, names | {benchmark.id for benchmark in fits})
    tasks = {
        task: _task_row(paper, task, priors)
        | _tally("task", by_cues[task])
        | _tally("abstract", by_abstract[task])
        | _tally("method_task", by_methods[task])
        for task in names
    }
    rows = [
        tasks[benchmark.task]
        | _dataset_row(paper, benchmark, columns, priors)
        | _tally("method", by_methods[benchmark.id])
        for benchmark, columns in fits.items()
    ]
    for name in ("task_vote", "abstract_vote", "method_task_vote", "method_vote"):
        top = max((row[name] for row in rows), default=0) or 1
        for row in rows:
            row[f"{name}_of_top"] = row[name] / top
    rivals: dict[str, list[Row]] = defaultdict(list)
    for row, columns in zip(rows, fits.values(), strict=True):
        rivals[max(columns, key=lambda fit: fit.place).anchor].append(row)
    for group in rivals.values():
        for name in _COMPARED:
            best = max(row[name] for row in group)
            for row in group:
                row[f"{name}_behind"] = best - row[name]
                row["rivals"] = len(group)
    return rows


def _tally(name: str, shares: list[float]) -> Row:
    return {f"{name}_vote": sum(shares), f"{name}_best_vote": max(shares, default=0)}


def _task_row(paper: Paper, task: str, priors: Priors) -> Row:
    name = (split_abbreviation(task) or (task,))[0]
    words = [word for word in terms(name) if word not in FILLER] or [task]
    phrase = "".join(terms(name))
    counts = [paper.body.words[word] for word in words]
    return {
        "task_papers": priors.count("all", task),
        "task_words": len(words),
        "task_in_title": paper.title.count(phrase) * len(words),
        "task_in_abstract": min(paper.abstract.count(phrase), 2) * len(words),
        "task_in_captions": paper.captions.count(phrase),
        "task_in_text": paper.body.count(phrase),
        "task_featured": any(name.name == task for name in paper.featured),
        "task_words_in_title": _share(words, paper.title),
        "task_words_in_abstract": _share(words, paper.abstract),
        "task_rarest_word": min(counts),
        "task_rarest_word_share": min(counts) / (max(counts) + 1),
    }


def _dataset_row(paper: Paper, benchmark: Benchmark, fits: list[Fit], priors: Priors) -> Row:
    best = max(fits, key=lambda fit: (fit.place, len(fit.anchor)))
    rest = benchmark.rest(best.anchor)
    nearest = [fit.column for fit in fits if fit.place == best.place]
    sample = nearest[:: len(nearest) // 8 + 1] if rest else nearest[:1]  # for speed
    metrics = {fold("metric", metric): metric for metric in benchmark.metrics}
    cues = {column.metric_cues[0] for column in nearest}
    printed = [
        metric
        for key, metric in metrics.items()
        if f"metric:{key}" in cues or any(priors.share(cue, key) > 0.1 for cue in cues)
    ]
    whole = "".join(benchmark.terms)
    papers = priors.count(f"board:{benchmark.id}")
    task = fold("task", benchmark.task)
    stated_tasks = Counter(
        fold("task", column.first.task_text) == task for column in nearest if column.first.task_text
    )
    return {
        "papers": papers,
        "share_of_anchor": priors.share(f"anchor:{best.anchor}", benchmark.id),
        "anchor_papers": priors.count(f"anchor:{best.anchor}"),
        "share_of_task": papers / (priors.count("all", benchmark.task) + 1),
        "place": best.place,
        "alias": max(fit.alias for fit in fits),
        "anchor_length": len(best.anchor),
        "extra_words": difference(best.column.dataset, benchmark, best.anchor, paper.catalog)[0],
        "own_columns": sum(
            any(paper.readings[place].role == "own" for place in column.readings)
            for column in nearest[:8]
        ),
        "anchor_in_abstract": paper.abstract.count(best.anchor or whole),
        "anchor_in_title": paper.title.count(best.anchor or whole),
        "anchor_in_captions": paper.captions.count(best.anchor or whole),
        "anchor_in_text": paper.body.count(best.anchor or whole),
        "name_in_text": paper.body.count(whole),
        "rest": len(rest),
        "rest_near": max(len(rest & column.near) for column in sample),
        "rest_not_near": min(len(rest - column.near) for column in sample),
        "rest_not_in_caption": min(
            len(rest - column.near - column.caption.vocabulary) for column in sample
        ),
        "rest_rarest_word": min((paper.body.words[word] for word in rest), default=1000),
        "rest_not_in_abstract": len(rest - paper.abstract.vocabulary),
        "columns": len(nearest),
        "share_of_columns": len(nearest) / len(paper.columns),
        "first_table": min(paper.table_places.get(c.first.table_id or "", 99) for c in nearest),
        "longest_column": math.log(max(len(column.readings) for column in nearest)),
        "metrics": len(metrics),
        "metrics_printed": len(printed),
        "metrics_unprinted": len(metrics) - len(printed),
        "main_metric_printed": bool(benchmark.metrics) and benchmark.metrics[0] in printed,
        "task_stated": stated_tasks[True] > 0,
        "other_task_stated": stated_tasks[False] > 0,
        "on_dev": "dev" in benchmark.terms and "test" not in benchmark.terms,
        "on_test": "test" in benchmark.terms,
        "dev_columns": sum(column.first.split == "dev" for column in nearest),
        "test_columns": sum(column.first.split == "test" for column in nearest),
    }


def _share(words: list[str], passage: Passage) -> float:
    return sum(word in passage.words for word in words) / len(words)
