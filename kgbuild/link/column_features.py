"""Second ranker: which leaderboard and metric does this column hold?"""

from collections import defaultdict

from kgbuild.forest import Row
from kgbuild.link.benchmarks import FILLER, Benchmark
from kgbuild.link.boards import board_split
from kgbuild.link.choices import Fit, Option, Use
from kgbuild.link.columns import Column
from kgbuild.link.dataset_guards import difference
from kgbuild.link.metric_guards import MILD, likeness, measures, metric_doubts, qualifiers
from kgbuild.link.paper import Paper
from kgbuild.link.priors import Priors
from kgbuild.link.signs import fit_signs, metric_signs
from kgbuild.link.terms import SUMS, is_number, label_facets, metric_terms, terms
from kgbuild.names.fold import fold

_LEAST_CHANCE = 0.005  # of a benchmark, for its metrics to be tried
_MOST_BENCHMARKS = 4  # tried for one column
_SERIOUS = 0.1  # of a benchmark's chance, for another to rule it out
_PLACED = 0.15  # of the columns in such a place, the share that makes it a hint
_CARRIED = (
    "papers",
    "task_vote",
    "task_vote_of_top",
    "task_in_abstract",
    "share_of_anchor",
    "method_vote_of_top",
)


def column_options(paper: Paper, uses: list[Use], priors: Priors) -> list[Option]:
    by_column: dict[Column, list[Option]] = defaultdict(list)
    tried: dict[Column, int] = defaultdict(int)
    ranked = sorted(uses, key=lambda use: (-use.chance, use.benchmark.id))
    task_chances: dict[str, float] = {}
    total = sum(use.chance for use in ranked)
    for rank, use in enumerate(ranked):
        shared = {name: use.row[name] for name in _CARRIED} | {
            "benchmark_chance": use.chance,
            "benchmark_rank": rank,
            "benchmark_of_top": use.chance / ranked[0].chance,
            "benchmark_of_total": use.chance / total,
            "task_chance": task_chances.setdefault(use.benchmark.task, use.chance),
        }
        for fit in use.fits:
            likely = use.chance >= _LEAST_CHANCE and tried[fit.column] < _MOST_BENCHMARKS
            if likely or _is_spelled_out(fit, use):
                options = _options(paper, fit, use, shared, priors)
                by_column[fit.column] += options
                tried[fit.column] += bool(options)
    return [
        option for rivals in by_column.values() for option in _unbeaten(_on_stated_task(rivals))
    ]


def _is_spelled_out(fit: Fit, use: Use) -> bool:
    """Whether the headings have all that sets a benchmark apart from the others on its dataset."""
    rest = use.benchmark.rest(fit.anchor)
    said = rest & fit.column.near
    return bool(said) and not fit.doubts and rest - said <= fit.column.caption.vocabulary


def _options(paper: Paper, fit: Fit, use: Use, shared: Row, priors: Priors) -> list[Option]:
    column, benchmark = fit.column, use.benchmark
    options = []
    for place, metric in enumerate(benchmark.metrics):
        key = fold("metric", metric)
        alias = priors.share(column.metric_cues[0], key)
        placed = max((priors.share(cue, key) for cue in column.place_cues), default=0)
        doubts = metric_doubts(paper, column, benchmark, metric, alias, placed >= _PLACED)
        if doubts is None or ("dataset_is_part" in fit.doubts and _lacks_part(fit, use, metric)):
            continue
        explained = _explained(column, benchmark, metric)
        row = shared | _row(paper, fit, benchmark, metric, explained)
        row |= {
            "metric_place": place,
            "metric_alias": alias,
            "metric_by_place": placed,
            "metric_same_key": column.metric_cues[0] == f"metric:{key}",
            "metric_share": priors.share(f"board:{benchmark.id}", metric),
            "metric_papers": priors.count(f"board:{benchmark.id}", metric),
            "heading_metric_alias": max(priors.share(cue, key) for cue in column.metric_cues),
        }
        doubts |= fit.doubts
        known = max((priors.share(cue, key) for cue in column.metric_cues[1:]), default=0)
        if not column.first.metric_text and row["unexplained_subset"] and known < _PLACED:
            doubts.add("heading_unknown")  # with no metric stated, it may well be the metric
        if _guesses_dev(paper, row):
            doubts.add("split_unsaid")
        row |= dict.fromkeys(doubts, 1) | {"doubts": len(doubts)}
        signs = metric_signs(paper, benchmark, fit, metric, column.near - explained)
        options.append(Option(column, benchmark, metric, doubts, row=row, signs=[*signs, *doubts]))
    if options:
        signs = fit_signs(paper, benchmark, fit, use.chance)
        aliases = (priors.share(cue, benchmark.dataset) for cue in column.dataset_cues)
        votes = {
            "method_vote": sum(priors.share(cue, benchmark.id) for cue in column.method_cues),
            "heading_dataset_alias": max(aliases),
        }
        for option in options:
            option.signs += signs
            option.row |= votes
    return options


def _lacks_part(fit: Fit, use: Use, metric: str) -> bool:
    named = {*terms(metric), *terms(use.benchmark.task), *use.benchmark.terms, *FILLER}
    return not named.issuperset(terms(fit.column.dataset or ""))


def _explained(column: Column, benchmark: Benchmark, metric: str) -> frozenset[str]:
    """The terms that a column on this board may have in its headings and add nothing."""
    names = metric, benchmark.task, column.first.dataset_text or "", column.first.metric_text or ""
    return MILD.union(benchmark.terms, metric_terms(metric), column.metric, *map(terms, names))


def _guesses_dev(paper: Paper, row: Row) -> bool:
    """An unstated split is dev only where that is the custom, and the paper speaks of one."""
    customary = row["metric_papers"] >= 5 and "dev" in paper.words and not row["in_sentence"]
    return bool(row["board_dev"] and not row["column_dev"] and not customary)


def _on_stated_task(rivals: list[Option]) -> list[Option]:
    """A column whose heading or caption names one of a dataset's tasks is on no other."""

    def stated(option: Option) -> float:
        return max(option.row["task_near"], option.row["task_in_caption"])

    named = [option for option in rivals if stated(option) == 1]
    return [
        option
        for option in rivals
        if stated(option)
        or not any(
            other.benchmark.dataset == option.benchmark.dataset and _is_serious(other, option)
            for other in named
        )
    ]


def _is_serious(rival: Option, option: Option) -> bool:
    """PwC has stray copies of many boards, which must not push out the one in use."""
    return rival.row["benchmark_chance"] >= _SERIOUS * option.row["benchmark_chance"]


def _row(
    paper: Paper, fit: Fit, benchmark: Benchmark, metric: str, explained: frozenset[str]
) -> Row:
    column, first = fit.column, fit.column.first
    caption = column.caption.vocabulary
    rest, theirs = benchmark.rest(fit.anchor), metric_terms(metric)
    unsaid = {word for word in theirs - MILD if not column.says(word)}
    task_words = set(terms(benchmark.task)) - FILLER
    split = board_split(benchmark.dataset, metric)
    wanted = benchmark.facets.keys() | label_facets(metric).keys()
    return {
        "place": fit.place,
        "alias": fit.alias,
        "anchor_length": len(fit.anchor),
        "rest_near": len(rest & column.near),
        "rest_in_caption": len((rest - column.near) & caption),
        "rest_unsaid": len(rest - column.near - caption),
        "metric_stated": column.metric_text is not None,
        "metric_hinted": len(metric_terms(first.metric_text or "") & theirs),
        "metric_not_in_text": len(unsaid - paper.words),
        "rest_not_in_text": len(rest - paper.words),
        "extra_words": len(difference(column.dataset, benchmark, fit.anchor, paper.catalog).extra),
        "blocks": column.blocks,
        "metric_likeness": likeness(first.metric_text or "", metric),
        "twins": column.twins,
        "twins_before": column.twins_before,
        "metric_near": len(theirs & column.near),
        "metric_in_caption": len(unsaid & caption),
        "metric_unsaid": len(unsaid - caption),
        "metric_unsaid_numbers": sum(map(is_number, unsaid)),
        "metric_extra": len(column.metric - theirs - MILD),
        "metric_same_measure": bool(measures(column.metric) & measures(theirs)),
        "metric_same_spelling": "".join(terms(first.metric_text or "")) == "".join(terms(metric)),
        "metric_in_text": paper.body.count("".join(terms(metric)) or metric),
        "unexplained": len(column.near - explained),
        "unexplained_subset": len(set(terms(first.subset or "")) - explained),
        "unexplained_facets": len(column.facets.keys() - wanted),
        "unexplained_caption_facets": len(column.caption.facets.keys() - wanted),
        "unsaid_facets": len(wanted - column.facets.keys() - column.caption.facets.keys()),
        "says_mean": bool(column.near & SUMS),
        "task_near": len(task_words & column.near) / (len(task_words) or 1),
        "task_in_caption": len(task_words & caption) / (len(task_words) or 1),
        "board_dev": split == "dev",
        "board_test": split == "test",
        "column_dev": first.split == "dev",
        "column_test": first.split == "test",
        "mixed": column.mixed,
        "metric_in_heading": first.metric_text in column.labels,
        "dataset_stated": column.dataset is not None,
        "in_sentence": first.table_id is None,
    }


def _unbeaten(rivals: list[Option]) -> list[Option]:
    """Without the boards that claim something unsaid where a sibling has what the column says.

    So a column headed `CS` is never on the `CV` board, nor `ARC-e` on `ARC (Challenge)`.
    """
    if len(rivals) < 2:
        return rivals
    column = rivals[0].column
    initials = terms(column.first.subset or "") + terms(column.dataset or "")[1:]
    claims = []
    for option in rivals:
        metric = metric_terms(option.metric)
        words = qualifiers(metric.union(option.benchmark.terms))
        said = {word for word in words if column.says(word) or word[0] in initials}
        claims.append(((option.benchmark.task, measures(metric)), said, words - said))
    return [
        option
        for option, (kind, said, unsaid) in zip(rivals, claims, strict=True)
        if not unsaid
        or not any(
            kind == other and said < more and fewer < unsaid and _is_serious(rival, option)
            for rival, (other, more, fewer) in zip(rivals, claims, strict=True)
        )
    ]
