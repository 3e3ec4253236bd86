"""Rank a board, with the benchmark's other metrics as further columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Any

from kgbuild.browse.boards import Board, horizons, siblings
from kgbuild.browse.citations import Citation, cite
from kgbuild.browse.entries import Entry, Filters, ranked_entries, select_entries
from kgbuild.browse.finding import choose_board
from kgbuild.browse.sql import LIST, Record, as_list
from kgbuild.browse.wording import counted
from kgbuild.errors import KgbuildError
from kgbuild.result import CONDITIONS

SORTS: dict[str, Callable[[Entry], Any]] = {
    "method": lambda entry: entry.method and entry.method.casefold(),
    "size": lambda entry: entry.params,
    "setting": lambda entry: entry.setting,
    "role": lambda entry: entry.role,
    "year": lambda entry: entry.year,
}
_SCOPES: list[Callable[[Entry], object]] = [  # parts of a paper, the narrowest first
    lambda entry: (entry.table_id, entry.row),
    lambda entry: (entry.table_id, entry.col),
    lambda entry: entry.table_id,
    lambda entry: None,
]
_LEAST_FILLED = 1 / 8
_BEFORE = ("task", "dataset", "subset", "split", "rank", "method", "setting", "params")
_AFTER = (
    *("spread", "role", "ablation", "confidence", "sources", "conflict", "doubtful", "runs"),
    *("title", "year", "paper_id", "result_id", "board_id"),
)


@dataclass(frozen=True)
class RankedRow:
    rank: int | None  # among the rows that pass the filters; equal values share a rank
    entry: Entry
    scores: dict[str, Entry]  # by board_id: this entry, and the same run's other metrics
    citation: Citation


@dataclass(frozen=True)
class Ranking:
    board: Board
    metrics: list[Board]  # the columns: this board, then the others that the rows have scores on
    rows: list[RankedRow]  # the page that was asked for
    total: int  # rows that pass the filters
    settings: Counter[str | None]  # how many of the ranked rows have each
    conflicts: int
    benchmark: list[Board]  # this board, and those that differ from it only in their metric
    conditions: dict[str, Counter[str]]  # those in which the rows differ
    folded: int  # runs that have no row of their own
    by_horizon: bool = False  # then the columns and the benchmark are horizons, not metrics

    def heading(self, column: Board) -> str:
        return f"{column.subset} {column.arrow}".rstrip() if self.by_horizon else column.heading

    @property
    def main_metrics(self) -> list[Board]:
        """Without the columns that are nearly empty, which would only crowd a table for people."""
        filled = Counter(board_id for row in self.rows for board_id in row.scores)
        return [m for m in self.metrics if filled[m.board_id] >= len(self.rows) * _LEAST_FILLED]

    @property
    def notes(self) -> list[str]:
        """What a reader must know before comparing these rows."""
        notes = []
        for name, values in self.conditions.items():
            groups = "; ".join(f"{value} ({n})" for value, n in values.most_common(5))
            notes.append(f"The rows differ in {name}: {groups}.")
        if len(settings := self.settings) > 1 and not self.conditions:
            common = [f"{name or 'none stated'} ({n})" for name, n in settings.most_common(4)]
            more = f" and {len(settings) - 4} more" if len(settings) > 4 else ""
            notes.append(f"This ranking mixes settings: {'; '.join(common)}{more}.")
        if self.conflicts:
            notes.append(f"Papers disagree on the number in {counted(self.conflicts, 'row')}.")
        if self.folded:
            notes.append(
                f"Folded into the rows of their methods: {counted(self.folded, 'other run')}."
            )
        if doubtful := self.board.doubtful:
            notes.append(f"Too doubtful to rank: {counted(doubtful, 'result')}.")
        return notes

    def dicts(self) -> list[Record]:
        columns, rows = as_rows([self])
        return [dict(zip(columns, row, strict=True)) for row in rows]


def leaderboard(
    connection: Connection, words: str, filters: Filters | None = None, limit: int | None = None
) -> Ranking:
    """Rank the board that loose words, or a board_id, name."""
    if limit is not None and limit < 0:
        raise KgbuildError("The limit cannot be negative.")
    filters = filters or Filters()
    board = choose_board(connection, words, filters.split)
    return rank(connection, [board], filters, limit or None)[0]


def rank(
    connection: Connection,
    boards: Sequence[Board],
    filters: Filters,
    limit: int | None,
    by_horizon: bool = False,
) -> list[Ranking]:
    """The first rows of each board, beside its other metrics or else its other horizons."""
    rankings = []
    for board, benchmark in zip(boards, siblings(connection, boards), strict=True):
        entries = ranked_entries(connection, board, filters)
        parts = horizons(connection, board) if by_horizon and board.is_horizon else []
        side_by_side = board in parts and len(parts) > 1
        ranking = rank_entries(
            connection, board, parts if side_by_side else benchmark, entries, slice(limit)
        )
        if side_by_side:
            columns = [part for part in parts if part in ranking.metrics]
            ranking = replace(ranking, metrics=columns, by_horizon=True)
        rankings.append(ranking)
    return rankings


def rank_entries(
    connection: Connection,
    board: Board,
    benchmark: list[Board],
    entries: list[Entry],
    page: slice | None = None,
    sort: str = "rank",
) -> Ranking:
    """`sort` is `rank` or a key of SORTS, with a minus before it for the reverse."""
    ranks: dict[float, int] = {}
    trusted = [entry for entry in entries if not entry.doubtful]
    for place, entry in enumerate(trusted if board.higher_is_better is not None else (), 1):
        ranks.setdefault(entry.value, place)
    others = [other for other in benchmark if other != board]
    shown = _sorted(entries, sort)[page or slice(None)]
    runs = _runs(connection, shown, [board, *others]) if others else {}
    rows = [
        RankedRow(
            None if entry.doubtful else ranks.get(entry.value),
            entry,
            _scores(entry, runs.get(entry.run, [])),
            cite(connection, entry),
        )
        for entry in shown
    ]
    filled = Counter(board_id for row in rows for board_id in row.scores)
    columns = [other for other in others if filled[other.board_id]]
    columns.sort(key=lambda other: -filled[other.board_id])
    spellings = {entry.condition: entry.setting for entry in reversed(entries)}
    settings = Counter(spellings[entry.condition] for entry in entries)
    conflicts = sum(entry.conflict for entry in entries)
    return Ranking(
        *(board, [board, *columns], rows, len(entries), settings, conflicts, benchmark),
        conditions=_differing_conditions(trusted),
        folded=sum(len(entry.folded) for entry in entries),
    )


def _differing_conditions(entries: list[Entry]) -> dict[str, Counter[str]]:
    """Of the kinds that papers share. The folded runs count too, as a filter would show them."""
    runs = [run for entry in entries for run in (entry, *entry.folded)]
    stated = [each for run in runs for each in run.conditions]
    found = {name: Counter(value for kind, value in stated if kind == name) for name in CONDITIONS}
    unstated = {
        name: Counter({"not stated": len(runs) - values.total()}) for name, values in found.items()
    }
    return {name: values + unstated[name] for name, values in found.items() if len(values) > 1}


def as_rows(rankings: list[Ranking]) -> tuple[list[str], list[list[object]]]:
    """Rankings as one table of plain values, with a column for each metric."""

    def column(board: Board) -> str:
        taken = board.metric_name in (*_BEFORE, *_AFTER)
        return f"{board.metric_name} (metric)" if taken else board.metric_name

    metrics = list(dict.fromkeys(column(b) for ranking in rankings for b in ranking.metrics))
    rows: list[list[object]] = []
    for ranking in rankings:
        board = ranking.board
        names = {each.board_id: column(each) for each in ranking.metrics}
        for row in ranking.rows:
            entry = row.entry
            values = {names[id_]: score.value for id_, score in row.scores.items()}
            values[names[board.board_id]] = entry.value
            rows.append(
                [
                    *(board.task, board.dataset, board.subset, board.split, row.rank),
                    *(entry.method, entry.setting, entry.params, *map(values.get, metrics)),
                    *(entry.scaled_spread, entry.role, entry.ablation, entry.confidence),
                    *(entry.sources, entry.conflict, entry.doubtful, 1 + len(entry.folded)),
                    *(row.citation.title, entry.year),
                    *(entry.paper_id, entry.result_id, board.board_id),
                ]
            )
    return [*_BEFORE, *metrics, *_AFTER], rows


def _sorted(entries: list[Entry], sort: str) -> list[Entry]:
    name, reverse = sort.removeprefix("-"), sort.startswith("-")
    if name == "rank":
        return entries[::-1] if reverse else entries
    if name not in SORTS:
        raise KgbuildError(f"Cannot sort by {sort!r}. Choose from rank, {', '.join(SORTS)}.")
    key = SORTS[name]
    stated = sorted((entry for entry in entries if key(entry)), key=key, reverse=reverse)
    return stated + [entry for entry in entries if not key(entry)]


def _runs(
    connection: Connection, entries: list[Entry], boards: list[Board]
) -> dict[object, list[Entry]]:
    """By `Entry.run`, what the entries' papers print on the boards under the same names."""
    named = (
        "NOT r.doubtful AND r.rowid IN (SELECT o.rowid FROM json_each(?) n CROSS JOIN result_rows o"
        f" WHERE o.board_id IN {LIST} AND o.paper_id IS json_extract(n.value, '$[0]')"
        " AND o.method IS json_extract(n.value, '$[1]'))"
    )
    names = as_list({(entry.evidence_paper_id, entry.method) for entry in entries})
    runs: dict[object, list[Entry]] = {}
    for entry in select_entries(connection, named, names, as_list(b.board_id for b in boards)):
        runs.setdefault(entry.run, []).append(entry)
    return runs


def _scores(entry: Entry, alike: list[Entry]) -> dict[str, Entry]:
    """The entry, and what its paper prints for the same run under the other metrics."""
    scores = {entry.board_id: entry}
    boards = {entry.board_id, *(other.board_id for other in alike)}
    # A paper may print one name for several runs, so a score joins the row only from a part of
    # the paper in which both it and the ranked number are the only ones under that name.
    for scope in _SCOPES:
        if len(scores) == len(boards):
            break
        near: dict[str, list[Entry]] = {}
        for other in alike:
            if scope(other) == scope(entry):
                near.setdefault(other.board_id, []).append(other)
        alone = {id_: found[0] for id_, found in near.items() if len({e.value for e in found}) == 1}
        if entry.board_id in alone:
            scores = alone | scores
    return scores
