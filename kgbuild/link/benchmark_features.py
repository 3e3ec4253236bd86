"""First ranker: which leaderboards is this paper on?"""

import math
from collections import Counter, defaultdict

from kgbuild.forest import Row
from kgbuild.link.benchmarks import FILLER, Benchmark
from kgbuild.link.choices import Fit, Use, add_lags
from kgbuild.link.columns import Column
from kgbuild.link.dataset_guards import dataset_doubts, difference, is_part
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import LEAST_ALIAS, Priors
from kgbuild.link.signs import benchmark_signs
from kgbuild.link.terms import Passage, terms
from kgbuild.names.fold import fold, split_abbreviation

_MOSTLY_DROPPED = 0.3  # of the papers with a wording, for a word of it to make no other name
# Among the benchmarks on one dataset, how far behind the best each is in these.
_COMPARED = (
    *("task_vote", "task_in_abstract", "task_in_text", "rest_near", "papers", "method_vote"),
    "lexical",
)


def _fitting_columns(paper: Paper, priors: Priors) -> dict[Benchmark, list[Fit]]:
    fits: dict[Benchmark, list[Fit]] = defaultdict(list)
    named_by: dict[int, dict[Benchmark, tuple[Place, str]]] = {}
    for column in paper.columns:
        shared = id(paper.anchors(column))
        if shared not in named_by:
            named_by[shared] = _named(paper, column, priors)
        for benchmark, (place, anchor) in named_by[shared].items():
            alias = priors.share(column.dataset_cues[0], benchmark.dataset) if column.dataset else 0
            known = alias >= LEAST_ALIAS or _drops_words(paper, column, benchmark, anchor, priors)
            if (doubts := dataset_doubts(paper, column, benchmark, anchor, known)) is not None:
                doubts |= {"dataset_unsaid"} if place == Place.TEXT else set()
                fits[benchmark].append(Fit(column, anchor, place, alias, doubts))
    return fits


def _drops_words(
    paper: Paper, column: Column, benchmark: Benchmark, anchor: str, priors: Priors
) -> bool:
    """Whether PwC is known to leave out what the wording has beyond this name: `COCO 2017`."""
    extra = difference(column.dataset, benchmark, anchor, paper.catalog).extra
    shares = (priors.share(column.dataset_cues[0], f"without:{word}") for word in extra)
    return min(shares, default=0) >= _MOSTLY_DROPPED


def _named(paper: Paper, column: Column, priors: Priors) -> dict[Benchmark, tuple[Place, str]]:
    """The benchmarks that the column's names could mean, each with its nearest, longest name."""
    named: dict[Benchmark, tuple[Place, str]] = {}
    if column.dataset:
        for benchmark, place, key in paper.wholes(column):
            if is_part(column.dataset, benchmark, key):
                named[benchmark] = place, key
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


def uses(paper: Paper, priors: Priors) -> list[Use]:
    fits = _fitting_columns(paper, priors)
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
    return [
        Use(
            benchmark,
            columns,
            row=tasks[benchmark.task]
            | _dataset_row(paper, benchmark, columns, priors)
            | _tally("method", by_methods[benchmark.id]),
            signs=benchmark_signs(paper, benchmark, _best(columns)),
        )
        for benchmark, columns in fits.items()
    ]


def _best(fits: list[Fit]) -> Fit:
    return max(fits, key=lambda fit: (fit.place, -len(fit.doubts), len(fit.anchor)))


def compare_uses(found: list[Use]) -> None:
    for name in ("task_vote", "abstract_vote", "method_task_vote", "method_vote"):
        top = max((use.row[name] for use in found), default=0) or 1
        for use in found:
            use.row[f"{name}_of_top"] = use.row[name] / top
    rivals: dict[str, list[Row]] = defaultdict(list)
    for use in found:
        rivals[_best(use.fits).anchor].append(use.row)
    add_lags(list(rivals.values()), _COMPARED)
    best = max((use.row["lexical"] for use in found), default=0)
    for rows in rivals.values():
        for row in rows:
            row["rivals"], row["lexical_behind_paper"] = len(rows), best - row["lexical"]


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
    best = _best(fits)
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
    differs = difference(best.column.dataset, benchmark, best.anchor, paper.catalog)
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
        "extra_words": len(differs.extra),
        "doubts": len(best.doubts),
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
