"""Rank a board, with the benchmark's other metrics as further columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Any

from kgbuild.browse.boards import Board, parts, siblings
from kgbuild.browse.citations import Citation, cite
from kgbuild.browse.entries import Entry, board_entries, fold_runs, select_entries
from kgbuild.browse.filters import Filters, left_out_note
from kgbuild.browse.finding import choose_board
from kgbuild.browse.sql import LIST, Record, as_list
from kgbuild.browse.wording import counted, shorten
from kgbuild.browse.words import setting_key
from kgbuild.errors import KgbuildError
from kgbuild.result import CONDITIONS

SORTS: dict[str, Callable[[Entry], Any]] = {
    "method": lambda entry: entry.method and entry.method.casefold(),
    "size": lambda entry: entry.known_size,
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
    entries: list[Entry]  # of all the rows that pass the filters
    benchmark: list[Board]  # this board, and those that differ from it only in their metric
    conditions: dict[str, Counter[str]]  # those in which the rows differ
    filters: Filters
    left_out: Counter[str]  # results that fail a filter by stating no year, or no size
    hints: dict[str, str]  # on a setting or condition that no row has
    by_part: bool = False  # then the columns and the benchmark are subsets, not metrics

    @property
    def total(self) -> int:
        return len(self.entries)

    @cached_property
    def settings(self) -> Counter[str | None]:
        """How many rows have each, in any spelling."""
        spellings: dict[object, str | None] = {}
        settings: Counter[str | None] = Counter()
        for setting, number in Counter(entry.setting for entry in self.entries).items():
            settings[spellings.setdefault(setting_key(setting or ""), setting)] += number
        return settings

    @cached_property
    def folded(self) -> int:
        """The runs that have no row of their own."""
        return sum(len(entry.folded) for entry in self.entries)

    def heading(self, column: Board) -> str:
        if self.by_part:
            return f"{shorten(column.subset or 'overall', 40)} {column.arrow}".rstrip()
        return column.heading

    def main_metrics(self, most: int, least_filled: float = _LEAST_FILLED) -> list[Board]:
        """Without the columns that are nearly empty, which would only crowd a table for people."""
        filled = Counter(board_id for row in self.rows for board_id in row.scores)
        full = [m for m in self.metrics if filled[m.board_id] >= len(self.rows) * least_filled]
        kept = sorted(full, key=lambda m: (m != self.board, -filled[m.board_id]))[:most]
        return [m for m in full if m in kept]

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before comparing these rows."""
        notes = []
        for name, values in self.conditions.items():
            notes.append(f"The rows differ in {name}: {_commonest(values.most_common(), 5)}.")
        if len(self.settings) > 1 and not self.conditions:
            named = [(name or "none stated", n) for name, n in self.settings.most_common()]
            notes.append(f"This ranking mixes settings: {_commonest(named, 4)}.")
        if conflicts := sum(entry.conflict for entry in self.entries):
            notes.append(f"Papers disagree on the number in {counted(conflicts, 'row')}.")
        return notes

    @property
    def notes(self) -> list[str]:
        """The caveats, and all that is not shown."""
        notes = [*self.hints.values(), *self.caveats]
        if self.left_out:
            notes.append(left_out_note(self.left_out))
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
        ranking = rank_board(connection, board, filters, slice(limit))
        horizons = parts(connection, board) if by_horizon and board.is_horizon else []
        by_part = len(horizons) > 1
        rankings.append(beside(connection, ranking, horizons if by_part else benchmark, by_part))
    return rankings


def rank_board(
    connection: Connection, board: Board, filters: Filters, page: slice, sort: str = "rank"
) -> Ranking:
    """With one column. `sort` is `rank` or a key of SORTS, after a minus for the reverse."""
    unfiltered = board_entries(connection, board, filters.ablations, filters.doubtful)
    entries = filters.keep(unfiltered)
    entries = entries if filters.all_runs else fold_runs(entries)
    ranks: dict[float, int] = {}
    trusted = [entry for entry in entries if not entry.doubtful]
    for place, entry in enumerate(trusted if board.higher_is_better is not None else (), 1):
        ranks.setdefault(entry.value, place)
    rows = [
        RankedRow(
            None if entry.doubtful else ranks.get(entry.value),
            entry,
            {board.board_id: entry},
            cite(connection, entry),
        )
        for entry in _sorted(entries, sort)[page]
    ]
    return Ranking(
        board=board,
        metrics=[board],
        rows=rows,
        entries=entries,
        benchmark=[board],
        conditions=_differing_conditions(trusted),
        filters=filters,
        left_out=filters.left_out(unfiltered),
        hints=filters.hints(unfiltered),
    )


def beside(
    connection: Connection, ranking: Ranking, boards: list[Board], by_part: bool = False
) -> Ranking:
    """The ranking with the same runs' scores on other boards, among which is its own."""
    entries = [row.entry for row in ranking.rows]
    runs = _runs(connection, entries, boards) if len(boards) > 1 else {}
    rows = [
        replace(row, scores=_scores(row.entry, runs.get(row.entry.run, []))) for row in ranking.rows
    ]
    filled = Counter(board_id for row in rows for board_id in row.scores)
    columns = [each for each in boards if filled[each.board_id] or each == ranking.board]
    if not by_part:
        columns.sort(key=lambda each: (each != ranking.board, -filled[each.board_id]))
    return replace(ranking, metrics=columns, rows=rows, benchmark=boards, by_part=by_part)


def _commonest(counts: list[tuple[str, int]], most: int) -> str:
    more = f" and {len(counts) - most} more" if len(counts) > most else ""
    return "; ".join(f"{name} ({number})" for name, number in counts[:most]) + more


def _differing_conditions(entries: list[Entry]) -> dict[str, Counter[str]]:
    """Of the kinds that papers share. The folded runs count too, as a filter would show them."""
    runs = [run for entry in entries for run in (entry, *entry.folded)]
    stated = [each for run in runs if run.stated for each in run.conditions]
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
