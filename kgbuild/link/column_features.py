"""Second ranker: which leaderboard and metric does this column hold?"""

from collections import defaultdict
from dataclasses import dataclass

from kgbuild.link.benchmark_features import Fit, Row
from kgbuild.link.benchmarks import FILLER, Benchmark
from kgbuild.link.boards import board_split
from kgbuild.link.columns import Column
from kgbuild.link.fold import fold
from kgbuild.link.guards import LEAST_ALIAS, MILD, difference, measures, metric_fits, qualifiers
from kgbuild.link.paper import Paper
from kgbuild.link.priors import Priors
from kgbuild.link.terms import is_number, label_facets, metric_terms, terms

_LEAST_CHANCE = 0.005  # of a benchmark, for its metrics to be tried
_MOST_BENCHMARKS = 5  # tried for one column
_PLACED = 0.15  # of the columns in such a place, the share that makes it a hint
_COMPARED = (
    "said",
    "prior",
    "benchmark_chance",
    "heading_metric_alias",
    "place",
    "metric_by_place",
    "method_vote",
)
_CARRIED = (
    "papers",
    "task_vote",
    "task_vote_of_top",
    "task_in_abstract",
    "share_of_anchor",
    "method_vote_of_top",
)


@dataclass(eq=False)
class Option:
    """A board that a column's wording allows."""

    column: Column
    benchmark: Benchmark
    metric: str
    row: Row
    chance: float = 0.0
    support: float = 0.0  # its chance, averaged with the best among columns in the same words

    @property
    def wording(self) -> object:
        column = self.column
        if not column.dataset or column.twins:
            return column
        return column.dataset_cues[0], column.metric_cues[0], column.first.subset

    @property
    def board(self) -> tuple[str, str, str]:
        return self.benchmark.task, self.benchmark.dataset, self.metric


def column_options(
    paper: Paper,
    fits: dict[Benchmark, list[Fit]],
    rows: list[Row],
    chances: list[float],
    priors: Priors,
) -> list[Option]:
    """`rows` and `chances` are the first ranker's input and output, one for each benchmark."""
    by_column: dict[Column, list[Option]] = defaultdict(list)
    tried: dict[Column, int] = defaultdict(int)
    ranked = sorted(zip(chances, fits, rows, strict=True), key=lambda item: (-item[0], item[1].id))
    task_chances: dict[str, float] = {}
    total = sum(chances)
    for rank, (chance, benchmark, benchmark_row) in enumerate(ranked):
        if chance < _LEAST_CHANCE:
            break
        shared = {name: benchmark_row[name] for name in _CARRIED} | {
            "benchmark_chance": chance,
            "benchmark_rank": rank,
            "benchmark_of_top": chance / ranked[0][0],
            "benchmark_of_total": chance / total,
            "task_chance": task_chances.setdefault(benchmark.task, chance),
        }
        for fit in fits[benchmark]:
            if tried[fit.column] < _MOST_BENCHMARKS:
                options = _options(paper, fit, benchmark, shared, priors)
                by_column[fit.column] += options
                tried[fit.column] += bool(options)
    options = [
        option for rivals in by_column.values() for option in _unbeaten(_on_stated_task(rivals))
    ]
    _compare(options)
    return options


def _options(
    paper: Paper, fit: Fit, benchmark: Benchmark, shared: Row, priors: Priors
) -> list[Option]:
    column = fit.column
    options = []
    method_vote = sum(priors.share(cue, benchmark.id) for cue in column.method_cues)
    for place, metric in enumerate(benchmark.metrics):
        key = fold("metric", metric)
        alias = priors.share(column.metric_cues[0], key)
        placed = max((priors.share(cue, key) for cue in column.place_cues), default=0)
        if metric_fits(paper, column, benchmark, metric, alias >= LEAST_ALIAS, placed >= _PLACED):
            row = shared | _row(paper, fit, benchmark, metric)
            row |= {
                "method_vote": method_vote,
                "metric_place": place,
                "metric_alias": alias,
                "metric_by_place": placed,
                "metric_same_key": column.metric_cues[0] == f"metric:{key}",
                "metric_share": priors.share(f"board:{benchmark.id}", metric),
                "metric_papers": priors.count(f"board:{benchmark.id}", metric),
                "heading_metric_alias": max(priors.share(cue, key) for cue in column.metric_cues),
                "heading_dataset_alias": max(
                    (priors.share(cue, benchmark.dataset) for cue in column.dataset_cues), default=0
                ),
            }
            known = max((priors.share(cue, key) for cue in column.metric_cues[1:]), default=0)
            # With no metric stated, an unknown heading may well be the metric.
            unknown = not column.first.metric_text and row["unexplained_subset"] and known < _PLACED
            if not unknown and not _guesses_dev(paper, row):
                options.append(Option(column, benchmark, metric, row))
    return options


def _guesses_dev(paper: Paper, row: Row) -> bool:
    """An unstated split is dev only where that is the custom, and the paper speaks of one."""
    customary = row["metric_papers"] >= 5 and "dev" in paper.words and not row["in_sentence"]
    return bool(row["board_dev"] and not row["column_dev"] and not customary)


def _on_stated_task(rivals: list[Option]) -> list[Option]:
    """A column whose heading or caption names one of a dataset's tasks is on no other."""

    def stated(option: Option) -> float:
        return max(option.row["task_near"], option.row["task_in_caption"])

    named = {option.benchmark.dataset for option in rivals if stated(option) == 1}
    return [option for option in rivals if stated(option) or option.benchmark.dataset not in named]


def _row(paper: Paper, fit: Fit, benchmark: Benchmark, metric: str) -> Row:
    column, first = fit.column, fit.column.first
    caption = column.caption.vocabulary
    rest, theirs = benchmark.rest(fit.anchor), metric_terms(metric)
    board_words = {*benchmark.terms, *theirs, *terms(metric), *terms(benchmark.task)}
    explained = board_words | MILD | set(terms(first.dataset_text or ""))
    explained |= column.metric | set(terms(first.metric_text or ""))
    unexplained = column.near - explained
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
        "extra_words": difference(column.dataset, benchmark, fit.anchor, paper.catalog).extra_words,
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
        "unexplained": len(unexplained),
        "unexplained_subset": len(set(terms(first.subset or "")) - explained),
        "unexplained_facets": len(column.facets.keys() - wanted),
        "unexplained_caption_facets": len(column.caption.facets.keys() - wanted),
        "unsaid_facets": len(wanted - column.facets.keys() - column.caption.facets.keys()),
        "says_mean": bool(column.near & {"mean", "overall", "all", "total"}),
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
            kind == other and said < more and fewer < unsaid for other, more, fewer in claims
        )
    ]


def _compare(options: list[Option]) -> None:
    """Add how each option stands against the column's others, and the board's other columns."""
    by_column: dict[Column, list[Row]] = defaultdict(list)
    by_board: dict[object, list[Row]] = defaultdict(list)
    for option in options:
        row = option.row
        row["said"] = row["rest_near"] + row["metric_near"] + row["rest_in_caption"] / 2
        row["match"] = row["said"] - row["unexplained"] - row["metric_extra"] + row["says_mean"]
        row["prior"] = row["benchmark_chance"] * (row["metric_share"] + 0.05)
        by_column[option.column].append(row)
        by_board[option.column.first.table_id, option.board].append(row)
    for rows in by_column.values():
        for name in _COMPARED:
            best = max(row[name] for row in rows)
            for row in rows:
                row[f"{name}_behind"] = best - row[name]
        total = sum(row["prior"] for row in rows)
        for row in rows:
            row["options"], row["prior_share"] = len(rows), row["prior"] / total
    for rows in by_board.values():
        best = max(row["match"] for row in rows)
        tied = sum(row["match"] == best for row in rows)
        for row in rows:
            row["match_behind"], row["columns_tied"] = best - row["match"], tied
            row["columns_for_board"] = len(rows)
