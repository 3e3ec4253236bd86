"""The columns of a table compete for its boards, and tend to share a benchmark."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable

from kgbuild.forest import Row
from kgbuild.link.choices import Option, add_lags
from kgbuild.link.columns import Column
from kgbuild.names.fold import fold

_LEAST_CHANCE = 0.1  # of a column's best board, for its cells to be ranked on it
_GUESS_CHANCE = 0.35  # the same, where the paper leaves some doubt
_ROUNDS = 3
_COMPARED = (
    "said",
    "prior",
    "benchmark_chance",
    "heading_metric_alias",
    "place",
    "metric_by_place",
    "method_vote",
    "lexical",
    "assigned",
)


def compare_options(options: list[Option]) -> None:
    by_column = _grouped(options, lambda option: option.column)
    by_board = _grouped(options, lambda option: (_block(option.column), option.board))
    for option in options:
        row = option.row
        row["said"] = row["rest_near"] + row["metric_near"] + row["rest_in_caption"] / 2
        row["match"] = row["said"] - row["unexplained"] - row["metric_extra"] + row["says_mean"]
        row["prior"] = row["benchmark_chance"] * (row["metric_share"] + 0.05)
        row["assigned"] = math.exp(min(row["lexical"], 20))
    # Sharing out the odds by column and by board in turn comes close to the best assignment.
    for _ in range(_ROUNDS):
        for rows in (*by_board, *by_column):
            total = max(sum(row["assigned"] for row in rows), 1)
            for row in rows:
                row["assigned"] /= total
    add_lags(by_column, _COMPARED)
    for rows in by_column:
        total = sum(row["prior"] for row in rows)
        for row in rows:
            row["options"], row["prior_share"] = len(rows), row["prior"] / total
    for rows in by_board:
        best = max(row["match"] for row in rows)
        best_lexical = max(row["lexical"] for row in rows)
        tied = sum(row["match"] == best for row in rows)
        for row in rows:
            row["match_behind"], row["columns_tied"] = best - row["match"], tied
            row["columns_for_board"] = len(rows)
            row["lexical_behind_column"] = best_lexical - row["lexical"]
    _add_company(options, "table_benchmark", lambda o: (o.column.first.table_id, o.benchmark))
    _add_company(options, "table_task", lambda o: (o.column.first.table_id, o.benchmark.task))
    _add_company(options, "paper_board", lambda o: o.board)
    add_lags(by_column, ("table_benchmark", "table_task", "paper_board"))


def _block(column: Column) -> Hashable:
    return column.first.table_id or column


def _grouped(options: list[Option], key: Callable[[Option], Hashable]) -> list[list[Row]]:
    groups: dict[Hashable, list[Row]] = defaultdict(list)
    for option in options:
        groups[key(option)].append(option.row)
    return list(groups.values())


def _add_company(options: list[Option], name: str, key: Callable[[Option], Hashable]) -> None:
    """How many other columns the lexicon puts with each option."""
    totals: dict[Hashable, float] = defaultdict(float)
    own: dict[Hashable, float] = defaultdict(float)
    keys = [key(option) for option in options]
    for option, group in zip(options, keys, strict=True):
        totals[group] += option.row["assigned"]
        own[option.column, group] += option.row["assigned"]
    for option, group in zip(options, keys, strict=True):
        option.row[name] = totals[group] - own[option.column, group]


def choose_boards(options: list[Option]) -> dict[Column, Option]:
    """Each column's likeliest board. Columns in the same words lean to the same one."""
    best: dict[object, float] = defaultdict(float)
    for option in options:
        best[option.wording, option.board] = max(best[option.wording, option.board], option.chance)
    leaning = {o: (o.chance + best[o.wording, o.board]) / 2 for o in options}
    alike: dict[object, float] = defaultdict(float)
    for option in options:
        alike[_claim(option)] += leaning[option]
    for option in options:
        option.support = min(alike[_claim(option)], 1)
    likely = [o for o in options if o.support >= (_GUESS_CHANCE if o.doubts else _LEAST_CHANCE)]
    return {option.column: option for option in sorted(likely, key=leaning.__getitem__)}


def _claim(option: Option) -> Hashable:
    """PwC has one dataset and metric under several tasks, and any of them is a true link."""
    return option.column, fold("dataset", option.benchmark.dataset), fold("metric", option.metric)
