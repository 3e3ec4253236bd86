"""Boards, rankings and comparisons in each output format."""

import re
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from kgbuild.browse import latex
from kgbuild.browse.boards import LISTED, Board, by_benchmark, select_boards
from kgbuild.browse.citations import Citation
from kgbuild.browse.comparison import ComparedRow, Comparison, Score, footnotes, marks_of, note_list
from kgbuild.browse.entries import Entry
from kgbuild.browse.filters import Filters
from kgbuild.browse.finding import Match
from kgbuild.browse.ranking import RankedRow, Ranking, as_rows
from kgbuild.browse.sql import count
from kgbuild.browse.wording import counted, short_id, shorten
from kgbuild.browse.words import holds
from kgbuild.cli.output import output_width, print_message, print_paragraph, print_rows, print_text
from kgbuild.formats import Format, escape_markdown

DEFAULT_ROWS = {Format.table: 100, Format.latex: latex.PAGE_ROWS}
_PLAIN_VALUES = (Format.csv, Format.json)
_BOARD_COLUMNS = Board._fields[:9]
_MOST_ALTERNATIVES = 4
_MOST_METRICS = 8
_ROOMY = {"method": 20, "setting": 14, "source": 14}  # widths below which these read badly
_LONG_WORD = re.compile(r"(\S{23})\S{2,}")  # it cannot wrap, so it would crowd out the scores

Column = tuple[str, Sequence[object]]


def print_boards(
    connection: Connection,
    matches: list[Match],
    filters: Filters,
    limit: int | None,
    format: Format,
) -> None:
    """The boards that match, or with no matches all of them."""
    if matches:
        listed = [board for board, _ in matches if board.entries or filters.doubtful]
        boards, total = listed[:limit], len(listed)
    else:
        where = f"({LISTED} OR doubtful AND ?) AND split = coalesce(?, split)"
        values = filters.doubtful, filters.split
        boards = select_boards(connection, where, *values, limit=limit)
        total = count(connection, f"boards WHERE {where}", *values)
    if format in _PLAIN_VALUES:
        print_rows(_BOARD_COLUMNS, (board[: len(_BOARD_COLUMNS)] for board in boards), format)
    elif boards:
        print_board_table(boards, format)
    if not total:
        print_message("There are no boards yet. Add papers with `kgbuild ingest PATH`.")
    elif format == Format.table or len(boards) < total:
        _print_shortfall(len(boards), total, "board")
        print_message("To rank one, give its dataset and any other words of its row.")
    if replace(filters, doubtful=False).active:
        print_message("The filters apply to a ranking, not to this list.")


def print_board_table(boards: Sequence[Board], format: Format) -> None:
    rows = [(b.data, b.task, b.heading, b.entries, b.papers) for b in boards]
    print_rows(["dataset", "task", "metric", "rows", "papers"], rows, format)


def print_rankings(rankings: list[Ranking], format: Format, bibtex: bool) -> None:
    if bibtex:
        print_text(latex.ranking_bibliography(rankings).bibtex().rstrip())
    elif format == Format.latex:
        print_text(latex.ranking_tables(rankings).rstrip())
    elif format in _PLAIN_VALUES:
        print_rows(*as_rows(rankings), format)
    for number, ranking in enumerate(rankings):
        if not bibtex and format in (Format.table, Format.markdown):
            if number:
                print_text()
            _print_ranking(ranking, format)
        elif ranking.notes:
            print_message(" ".join([f"{ranking.board.title}:", *ranking.notes]))
        if not ranking.total:
            print_message(
                "No row passes the filters. Ablations need --all, and doubtful results --doubtful."
            )
        _print_shortfall(len(ranking.rows), ranking.total, "row")


def print_alternatives(rankings: list[Ranking], matches: list[Match]) -> None:
    shown = {ranking.board.benchmark for ranking in rankings}
    shown |= {column.benchmark for ranking in rankings for column in ranking.metrics}
    others = by_benchmark(b for b, _ in matches if b.entries and b.benchmark not in shown)
    if others:
        print_message(f"\n{counted(len(others), 'other benchmark')} also matched (see --list):")
        for board, *_ in others[:_MOST_ALTERNATIVES]:
            print_message(f"  {board.title} ({counted(board.entries, 'row')})")


def print_comparison(comparison: Comparison, format: Format, bibtex: bool) -> None:
    if bibtex:
        print_text(latex.comparison_bibliography(comparison).bibtex().rstrip())
    elif format == Format.latex:
        print_text(latex.comparison_table(comparison).rstrip())
    elif format in _PLAIN_VALUES:
        print_rows(*comparison.as_rows(), format)
    else:
        _print_comparison(comparison, format)
    for method in comparison.missing:
        print_message(f"{method!r} has no score on these benchmarks.")
    for note in comparison.notes:
        print_message(note)


def _print_comparison(comparison: Comparison, format: Format) -> None:
    marks = footnotes([score.entry for score in comparison.scores])
    sources: dict[object, tuple[int, Citation]] = {}

    def cited(citation: Citation | None) -> str:
        if citation is None:
            return ""
        key = citation.work, citation.secondhand
        return f" [{sources.setdefault(key, (len(sources) + 1, citation))[0]}]"

    def cell(row: ComparedRow, score: Score | None) -> str:
        if score is None:
            return "–"
        letters = marks_of(score.entry, marks)
        text = f"{score.entry.text} ({letters})" if letters else score.entry.text
        return text + cited(None if row.source else score.citation)

    rows = [
        [row.method + cited(row.source), *(cell(row, score) for score in row.scores)]
        for row in comparison.rows
    ]
    named = zip(comparison.headings, comparison.boards, strict=True)
    names = ["method", *(f"{name} {board.heading}" for name, board in named)]
    first, *rest = zip(names, zip(*rows, strict=True), strict=True)
    # Benchmarks that do not fit beside the others go on in a table below.
    tables: list[list[Column]] = [[first]]
    narrowest = min(max(len(row[0]) for row in rows), _ROOMY["method"])
    for column in rest:
        fits = format != Format.table or _fits([*tables[-1], column], narrowest)
        if len(tables[-1]) > 1 and not fits:
            tables.append([first])
        tables[-1].append(column)
    for number, columns in enumerate(tables):
        if number:
            print_text()
        _print_columns(columns, format)
    notes = [f"({mark}) {note}" for mark, note in note_list(marks)]
    notes += [f"[{n}] {_described(citation)}" for n, citation in sources.values()]
    _print_notes(notes, format)


def _described(citation: Citation) -> str:
    title = shorten(citation.title or "", 50)
    if citation.surname or not title:
        return ": ".join(filter(None, [citation.label, title]))
    return "via " * citation.secondhand + title + (f" ({citation.year})" if citation.year else "")


def _print_columns(columns: list[Column], format: Format) -> None:
    names, cells = zip(*columns, strict=True)
    print_rows(names, zip(*cells, strict=True), format)


def _print_ranking(ranking: Ranking, format: Format) -> None:
    board = ranking.board
    if format == Format.markdown:
        print_text(f"### {escape_markdown(board.title)}\n")
    else:
        print_paragraph(board.title)
        print_paragraph(board.order)
        print_text()
    metrics = ranking.main_metrics(_MOST_METRICS)
    columns = _columns(ranking, metrics, compact=False)
    while format == Format.table and not _fits(columns):
        columns = _columns(ranking, metrics, compact=True)
        if _fits(columns) or len(metrics) == 1:
            break
        metrics.remove(next(other for other in reversed(metrics) if other != board))
    if ranking.rows:
        _print_columns(columns, format)

    notes = ranking.notes
    if any(score.conflict for row in ranking.rows for score in row.scores.values()):
        notes.append("! marks a number that papers disagree on.")
    if repeated := next((row for row in ranking.rows if _repeats(row)), None):
        notes.append(f"{_repeats(repeated).strip()} counts the papers that print the number.")
    siblings = (other for other in ranking.benchmark if other.entries)
    kind = "horizons" if ranking.by_part else "metrics"
    names = (
        str(b.subset) if ranking.by_part else b.metric_name for b in siblings if b not in metrics
    )
    if hidden := ", ".join(names):
        notes.append(f"Other {kind}, to rank by name: {shorten(hidden, 120)}")
    options = {
        "--condition NAME=VALUE": ranking.conditions,
        "--unstated": ranking.left_out,
        "--all-runs": ranking.folded,
        "--doubtful": board.doubtful,
    }
    if useful := [name for name, needed in options.items() if needed]:
        notes.append(f"See {', '.join(useful)}.")
    _print_notes(notes, format)


def _columns(ranking: Ranking, metrics: list[Board], compact: bool) -> list[Column]:
    """A compact table has the size and setting after the method's name."""
    rows = ranking.rows
    entries = [row.entry for row in rows]

    def method(entry: Entry) -> str:
        size = None if holds(entry.name, entry.size) else entry.size
        details = [*([size, entry.setting] if compact else []), "ablation" * entry.ablation]
        details += [
            "doubtful" * entry.doubtful,
            "confirmed" * entry.confirmed,
            f"+{counted(len(entry.folded), 'run')}" * bool(entry.folded),
        ]
        text = entry.name + (f" [{'; '.join(filter(None, details))}]" if any(details) else "")
        return _LONG_WORD.sub(r"\1…", text) if compact else text

    columns: list[Column] = [
        ("#", [row.rank for row in rows]),
        ("method", [method(entry) for entry in entries]),
        ("size", [None if compact else entry.size for entry in entries]),
        ("setting", [None if compact else entry.setting for entry in entries]),
        *((ranking.heading(metric), [_score(row, metric) for row in rows]) for metric in metrics),
        ("role", [entry.role for entry in entries]),
        ("source", [row.citation.label + _repeats(row) for row in rows]),
        ("result", [short_id(entry.result_id) for entry in entries]),
    ]
    return [(name, cells) for name, cells in columns if any(cells)]


def _fits(columns: list[Column], narrowest: int = 10) -> bool:
    """Whether the columns fit side by side with only their long texts wrapped."""

    def width(name: str, cells: Sequence[object]) -> int:
        texts = [str(cell or "") for cell in cells]
        longest_word = max(len(word) for text in [name, *texts] for word in text.split())
        unwrapped = max(len(name), *map(len, texts))
        return max(longest_word, min(unwrapped, _ROOMY.get(name, narrowest)))

    return sum(width(*column) + 2 for column in columns) - 2 <= output_width()


def _score(row: RankedRow, board: Board) -> str:
    if not (entry := row.scores.get(board.board_id)):
        return ""
    return " ".join(filter(None, [entry.text + "!" * entry.conflict, entry.spread_text]))


def _repeats(row: RankedRow) -> str:
    return f" ×{row.entry.sources}" if row.entry.sources > 1 else ""


def _print_notes(notes: list[str], format: Format) -> None:
    for number, note in enumerate(notes):
        if format == Format.markdown:
            print_text("\n" + escape_markdown(note))
        else:
            if not number:
                print_text()
            print_paragraph(note)


def _print_shortfall(shown: int, total: int, noun: str) -> None:
    if shown < total:
        print_message(f"Showing {shown:,} of {counted(total, noun)}; --limit 0 shows all.")
