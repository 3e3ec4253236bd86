"""The related-work table: chosen methods by several benchmarks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from sqlite3 import Connection
from string import ascii_lowercase

from kgbuild.browse.boards import Board, by_benchmark, select_boards
from kgbuild.browse.citations import Citation, cite
from kgbuild.browse.entries import Entry, board_entries
from kgbuild.browse.filters import Filters, left_out_note
from kgbuild.browse.finding import choose_board
from kgbuild.browse.methods import Method, by_method, match_methods, method_id_of
from kgbuild.browse.printings import Printing, best_printings
from kgbuild.browse.sql import LIST, Record, as_list
from kgbuild.browse.words import holds, setting_key
from kgbuild.errors import KgbuildError
from kgbuild.names.fold import fold

DEFAULT_METHODS = 10
DEFAULT_BENCHMARKS = 5
MOST_ROWS_READ = 3000  # by a quick comparison
_BEST_PLACED = 200  # rows in all, whose methods it then reads
_TRUST = {"own": 0, "quoted": 1, "imported": 2, "reproduced": 3}


@dataclass(frozen=True)
class Score:
    entry: Entry
    citation: Citation


@dataclass(frozen=True)
class ComparedRow:
    method: str
    key: str  # names this row alone
    scores: list[Score | None]  # one for each board
    doubtful: list[str | None]  # for each board, the ID of a result that is too doubtful to show

    @property
    def source(self) -> Citation | None:
        """The paper that all its numbers came from, if there is one."""
        citations = {(s.citation.work, s.citation.secondhand): s.citation for s in self.scores if s}
        return citations.popitem()[1] if len(citations) == 1 else None


@dataclass(frozen=True)
class Comparison:
    boards: list[Board]
    rows: list[ComparedRow]
    missing: list[str]  # methods that were asked for and have no score here
    methods: list[Method]  # of the boards, the most reported first
    all_methods: bool  # or only the best placed
    filters: Filters
    left_out: Counter[str]  # results that fail a filter by stating no year, or no size
    hints: dict[str, str]  # on a setting or condition that no row has

    @property
    def notes(self) -> list[str]:
        """What the filters hide."""
        return [*self.hints.values(), *([left_out_note(self.left_out)] if self.left_out else [])]

    @property
    def scores(self) -> list[Score]:
        return [score for row in self.rows for score in row.scores if score]

    @property
    def best(self) -> list[float | None]:
        """Of each column."""
        return [
            board.best_of(score.entry.value for row in self.rows if (score := row.scores[column]))
            for column, board in enumerate(self.boards)
        ]

    @property
    def headings(self) -> list[str]:
        """Each board's data, with its task only where that tells two apart."""
        names = Counter((board.data, board.metric) for board in self.boards)
        return [b.title if names[b.data, b.metric] > 1 else b.data for b in self.boards]

    def dicts(self) -> list[Record]:
        columns, rows = self.as_rows()
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def as_rows(self) -> tuple[list[str], list[list[object]]]:
        """Plain values: for each board the score, its setting and its result_id."""
        columns = ["method"]
        for heading, board in zip(self.headings, self.boards, strict=True):
            name = f"{heading} {board.metric_name}"
            columns += [name, f"{name} setting", f"{name} result_id"]
        rows: list[list[object]] = []
        for row in self.rows:
            rows.append([row.method])
            for score in row.scores:
                entry = score.entry if score else None
                rows[-1] += [entry.value, entry.setting, entry.result_id] if entry else [None] * 3
        return columns, rows


def compare(
    connection: Connection,
    datasets: Sequence[str] = (),
    methods: Sequence[str] = (),
    filters: Filters | None = None,
) -> Comparison:
    """With no methods, those on the most benchmarks; with no datasets, the methods' commonest."""
    filters = filters or Filters()
    if not datasets and not methods:
        raise KgbuildError("Name at least one dataset or one method to compare.")
    boards = [choose_board(connection, words, filters.split) for words in datasets]
    comparison = compare_on(connection, boards, methods, filters)
    if not comparison.rows:
        reasons = ["None of these methods has a score on these benchmarks.", *comparison.notes]
        raise KgbuildError(" ".join(reasons))
    return comparison


def compare_on(
    connection: Connection,
    given: Sequence[Board],
    methods: Sequence[str],
    filters: Filters,
    quick: bool = False,
) -> Comparison:
    """As `compare`, on boards that are already found. It may have no rows.

    If `quick`, long boards may give only the methods that are named and the best placed.
    """
    filters = replace(filters, doubtful=False)  # or a caption would promise them
    boards = list(dict.fromkeys(given)) or _boards_of(connection, methods, filters.split or "test")
    pool = _pool(connection, boards, methods) if quick else None
    unfiltered = [
        entry
        for board in boards
        for entry in board_entries(connection, board, filters.ablations, method_ids=pool)
    ]
    entries = filters.keep(unfiltered)
    found = by_method(entries)
    if pool is not None and filters.active and not methods and len(found) < DEFAULT_METHODS:
        return compare_on(connection, given, methods, filters)
    ordered = _most_reported(found, entries)
    matched = {name: match_methods(name, found) for name in methods}
    chosen = list(dict.fromkeys(method for each in matched.values() for method in each))
    if not methods:
        chosen = _default_methods(ordered, boards)
    if not given:
        filled = Counter(board_id for method in chosen for board_id in method.runs)
        boards = sorted(
            (b for b in boards if filled[b.board_id]), key=lambda b: -filled[b.board_id]
        )
        boards = boards[:DEFAULT_BENCHMARKS]

    printings = best_printings(connection, chosen, boards)
    columns = [_column(connection, chosen, board, printings, filters) for board in boards]
    doubted = _doubtful(connection, chosen, boards)
    rows = [
        ComparedRow(
            method.label,
            method.key,
            [column[place] for column in columns],
            [doubted.get((method.method_id, board.board_id)) for board in boards],
        )
        for place, method in enumerate(chosen)
    ]
    left_out = filters.left_out(unfiltered)
    if left_out and methods:  # then only theirs count
        everyone = by_method(unfiltered)
        named = {method for name in methods for method in match_methods(name, everyone)}
        left_out = filters.left_out([e for m in named for runs in m.runs.values() for e in runs])
    return Comparison(
        boards=boards,
        rows=rows,
        missing=[name for name in methods if not matched[name]],
        methods=ordered,
        all_methods=pool is None,
        filters=filters,
        left_out=left_out,
        hints=filters.hints(unfiltered) if pool is None else {},
    )


def _pool(connection: Connection, boards: list[Board], methods: Sequence[str]) -> set[str] | None:
    """The IDs of the only methods to read. To match a name takes all of them."""
    ids = list(map(method_id_of, methods))
    if None in ids or sum(board.entries for board in boards) <= MOST_ROWS_READ:
        return None
    for board in boards:
        rows = connection.execute(
            "SELECT method_id FROM entry_rows e JOIN result_rows USING (result_id)"
            " WHERE e.board_id = ? ORDER BY e.rank, e.result_id LIMIT ?",
            [board.board_id, _BEST_PLACED // len(boards) + 1],
        )
        ids += [method_id for (method_id,) in rows]
    return set(filter(None, ids))


def _most_reported(methods: list[Method], entries: list[Entry]) -> list[Method]:
    """Those on the most boards, then the best placed."""
    places = {
        entry.result_id: place
        for _, of_board in groupby(entries, key=lambda entry: entry.board_id)
        for place, entry in enumerate(of_board)
    }
    return sorted(
        methods,
        key=lambda m: (-len(m.runs), min(places[runs[0].result_id] for runs in m.runs.values())),
    )


def _column(
    connection: Connection,
    methods: list[Method],
    board: Board,
    printings: dict[str, Printing],
    filters: Filters,
) -> list[Score | None]:
    runs = [method.runs.get(board.board_id, []) for method in methods]
    shared = Counter(setting for each in runs for setting in {entry.condition for entry in each})

    def score(candidates: list[Entry]) -> Score:
        entry = min(
            candidates,
            key=lambda e: (
                *(_TRUST[e.role], printings[e.result_id].place),
                *(-shared[e.condition], not e.headline, -e.sources),
            ),
        )
        if any(other.run == entry.run and other.value != entry.value for other in candidates):
            entry = entry._replace(one_of_several=True)
        citation, printing = cite(connection, entry), printings[entry.result_id]
        # Papers state different settings for one number. A filter has matched the entry's own.
        if entry.role != "own" and not (filters.setting or filters.conditions):
            entry = entry._replace(result_id=printing.result_id, setting=printing.setting)
        return Score(entry, citation)

    return [score(candidates) if candidates else None for candidates in runs]


def _doubtful(
    connection: Connection, methods: list[Method], boards: list[Board]
) -> dict[tuple[str, str], str]:
    """By method and board, the likeliest of the results that are too doubtful to compare."""
    rows = connection.execute(
        f"SELECT method_id, board_id, result_id FROM result_rows WHERE method_id IN {LIST}"
        f" AND +board_id IN {LIST} AND doubtful AND NOT ablation ORDER BY confidence, result_id",
        [as_list(m.method_id for m in methods), as_list(board.board_id for board in boards)],
    )
    return {(method_id, board_id): result_id for method_id, board_id, result_id in rows}


def _default_methods(methods: list[Method], boards: list[Board]) -> list[Method]:
    """The first ones, with at least one for every board."""
    firsts = {next((m for m in methods if b.board_id in m.runs), None) for b in boards} - {None}
    kept = sorted(methods, key=lambda m: m not in firsts)[: max(DEFAULT_METHODS, len(firsts))]
    return sorted(kept, key=methods.index)


def footnotes(entries: Sequence[Entry]) -> dict[str, str]:
    """A mark for each caveat of the entries, in order of appearance: a, b, ... aa, ab."""
    marks = (
        "".join(each) for size in range(1, 5) for each in product(ascii_lowercase, repeat=size)
    )
    notes = dict.fromkeys(note for entry in entries for note in _caveats(entry))
    by_words = dict(zip(dict.fromkeys(map(setting_key, notes)), marks, strict=False))
    return {note: by_words[setting_key(note)] for note in notes}


def note_list(marks: dict[str, str]) -> list[tuple[str, str]]:
    """Each mark with one spelling of its note."""
    return list({mark: note for note, mark in marks.items()}.items())


def marks_of(entry: Entry, marks: dict[str, str]) -> str:
    return ",".join(sorted(marks[note] for note in _caveats(entry)))


def _caveats(entry: Entry) -> list[str]:
    notes = [
        entry.setting,
        entry.role == "reproduced" and "reproduced by the cited paper",
        entry.ablation and "ablation",
        entry.doubtful and "doubtful, and so not ranked",
        entry.one_of_several and "its paper prints other scores under this name too",
        entry.conflict and "papers disagree on this number",
    ]
    return [note for note in notes if isinstance(note, str) and note]


def _boards_of(connection: Connection, methods: Sequence[str], split: str) -> list[Board]:
    """Benchmarks that the methods, or methods named after them, have a score on."""
    shared: Counter[str] = Counter()
    for name in methods:
        exact = method_id_of(name)
        key = exact or f"method:{fold('method', name)}"
        rows = connection.execute(
            "SELECT DISTINCT board_id, method FROM result_rows"
            " WHERE method_id BETWEEN ? AND ? AND entry_id IS NOT NULL",
            [key, exact or key + "~"],
        )
        shared.update(
            {id_ for id_, m in rows if exact or holds(m, name) or key[7:] == fold("method", m)}
        )
    where = f"board_id IN {LIST} AND split = ?"
    boards = select_boards(connection, where, as_list(shared), split)
    boards.sort(key=lambda board: (-shared[board.board_id], board.prominence))
    return [group[0] for group in by_benchmark(boards)[: 3 * DEFAULT_BENCHMARKS]]
