"""The related-work table: chosen methods by several benchmarks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from sqlite3 import Connection
from string import ascii_lowercase

from kgbuild.browse.boards import Board, by_benchmark, select_boards
from kgbuild.browse.citations import Citation, cite
from kgbuild.browse.entries import Entry, Filters, board_entries, holds
from kgbuild.browse.finding import choose_board
from kgbuild.browse.sql import LIST, Record, as_list
from kgbuild.browse.words import setting_key, tokens
from kgbuild.errors import KgbuildError
from kgbuild.names.fold import fold

DEFAULT_METHODS = 10
DEFAULT_BENCHMARKS = 5
_SIZE_WORDS = re.compile(r"(?: (?:[\d.]+ [kmbt]|tiny|small|base|medium|large|huge|x*l))*")
_TRUST = {"own": 0, "quoted": 1, "imported": 2, "reproduced": 3}

Method = tuple[str, float | None]  # a name's key, and a size
Scores = dict[Method, dict[Board, list[Entry]]]


@dataclass(frozen=True)
class Score:
    entry: Entry
    citation: Citation


@dataclass(frozen=True)
class ComparedRow:
    method: str
    scores: list[Score | None]  # one for each board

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

    @property
    def scores(self) -> list[Score]:
        return [score for row in self.rows for score in row.scores if score]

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
    filters = replace(filters or Filters(), doubtful=False)
    if not datasets and not methods:
        raise KgbuildError("Name at least one dataset or one method to compare.")
    boards = list(dict.fromkeys(choose_board(connection, d, filters.split) for d in datasets))
    boards = boards or _boards_of(connection, methods, filters.split or "test")
    found: Scores = {}
    best_place: dict[Method, int] = {}
    for board in boards:
        for place, entry in enumerate(board_entries(connection, board, filters)):
            if entry.method_id:
                method = entry.method_id, entry.params
                found.setdefault(method, {}).setdefault(board, []).append(entry)
                best_place[method] = min(place, best_place.get(method, place))

    matched = {name: _match_methods(name, found) for name in methods}
    chosen = list(dict.fromkeys(method for each in matched.values() for method in each))
    if not methods:
        chosen = _default_methods(found, best_place, boards)
    if not chosen:
        raise KgbuildError("None of these methods has a score on these benchmarks.")

    if not datasets:
        filled = Counter(board for method in chosen for board in found[method])
        boards = sorted((b for b in boards if filled[b]), key=lambda board: -filled[board])
        boards = boards[:DEFAULT_BENCHMARKS]

    def score(method: Method, board: Board) -> Score | None:
        if board not in found[method]:
            return None
        shared = Counter(
            setting for m in chosen for setting in {e.condition for e in found[m].get(board, [])}
        )
        candidates = found[method][board]
        entry = min(
            candidates,
            key=lambda e: (_TRUST[e.role], -shared[e.condition], not e.headline, -e.sources),
        )
        if any(other.run == entry.run and other.value != entry.value for other in candidates):
            entry = entry._replace(one_of_several=True)
        return Score(entry, cite(connection, entry))

    rows = [ComparedRow(_label(found, m), [score(m, board) for board in boards]) for m in chosen]
    return Comparison(boards, rows, [name for name in methods if not matched[name]])


def _default_methods(
    found: Scores, best_place: dict[Method, int], boards: list[Board]
) -> list[Method]:
    """Those on the most boards, then the best placed, with at least one for every board."""
    methods = sorted(found, key=lambda method: (-len(found[method]), best_place[method]))
    firsts = {next((m for m in methods if board in found[m]), None) for board in boards} - {None}
    kept = sorted(methods, key=lambda m: m not in firsts)[: max(DEFAULT_METHODS, len(firsts))]
    return [method for method in methods if method in kept]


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
        entry.one_of_several and "its paper prints other scores under this name too",
        entry.conflict and "papers disagree on this number",
    ]
    return [note for note in notes if isinstance(note, str) and note]


def _first(found: Scores, method: Method) -> Entry:
    return next(iter(found[method].values()))[0]


def _label(found: Scores, method: Method) -> str:
    entry = _first(found, method)
    return entry.name if holds(entry.name, entry.size) else f"{entry.name} {entry.size}".strip()


def _match_methods(name: str, found: Scores) -> list[Method]:
    """The method in each of its sizes; failing that, the methods whose name holds the words."""
    key, words = fold("method", name), " ".join(tokens(name))
    labels = {method: _label(found, method) for method in found}

    def is_named(method: Method) -> bool:
        label = " ".join(tokens(labels[method]))
        sized = label.startswith(words) and _SIZE_WORDS.fullmatch(label, len(words))
        return bool(sized) or key in (method[0].partition(":")[2], fold("method", labels[method]))

    matches = [method for method in found if is_named(method)]
    matches = matches or [method for method in found if holds(labels[method], name)]
    return sorted(matches, key=lambda method: (method[1] or 0, labels[method]))


def _boards_of(connection: Connection, methods: Sequence[str], split: str) -> list[Board]:
    """Benchmarks that the methods, or methods named after them, have a score on."""
    shared: Counter[str] = Counter()
    for name in methods:
        key = f"method:{fold('method', name)}"
        rows = connection.execute(
            "SELECT DISTINCT board_id, method FROM result_rows"
            " WHERE method_id BETWEEN ? AND ? AND entry_id IS NOT NULL",
            [key, key + "~"],
        )
        shared.update({id_ for id_, m in rows if holds(m, name) or key[7:] == fold("method", m)})
    where = f"board_id IN {LIST} AND split = ?"
    boards = select_boards(connection, where, as_list(shared), split)
    boards.sort(key=lambda board: (-shared[board.board_id], board.prominence))
    return [group[0] for group in by_benchmark(boards)[: 3 * DEFAULT_BENCHMARKS]]
