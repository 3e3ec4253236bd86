"""Rankings and comparisons as LaTeX tables that need only the booktabs package."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from kgbuild.browse.boards import Board
from kgbuild.browse.citations import Bibliography, Citation
from kgbuild.browse.comparison import Comparison, footnotes, marks_of, note_list
from kgbuild.browse.entries import Entry
from kgbuild.browse.ranking import Ranking
from kgbuild.formats import escape_latex

PAGE_ROWS = 30  # about what a float on one page holds
MOST_METRICS = 4
_LONG_NAME = 30  # characters beyond which a method's name wraps


def ranking_bibliography(rankings: Sequence[Ranking]) -> Bibliography:
    return Bibliography(row.citation for ranking in rankings for row in ranking.rows)


def comparison_bibliography(comparison: Comparison) -> Bibliography:
    return Bibliography(score.citation for score in comparison.scores)


def ranking_tables(rankings: Sequence[Ranking]) -> str:
    bibliography = ranking_bibliography(rankings)
    return "\n".join(_ranking_table(ranking, bibliography) for ranking in rankings)


def _ranking_table(ranking: Ranking, bibliography: Bibliography) -> str:
    boards = ranking.main_metrics[:MOST_METRICS]
    entries = [row.entry for row in ranking.rows]
    marks = footnotes(entries)
    sized = any(entry.params for entry in entries)
    best = [_best(b, (row.scores.get(b.board_id) for row in ranking.rows)) for b in boards]
    body = [
        [
            str(row.rank or ""),
            escape_latex(row.entry.name)
            + _marks(row.entry, marks)
            + _cite(row.citation, bibliography),
            *[row.entry.size] * sized,
            *map(_number, (row.scores.get(board.board_id) for board in boards), best),
        ]
        for row in ranking.rows
    ]
    header = ["\\#", "Method", *["Size"] * sized, *(_stacked(b.heading) for b in boards)]
    layout = "r" + _name_column(entry.name for entry in entries) + "r" * (len(header) - 2)
    caption = f"{ranking.board.title}, ranked by {ranking.board.metric_name}."
    if len(ranking.rows) < ranking.total:
        caption += f" {len(ranking.rows)} of {ranking.total} results."
    if len({entry.condition for entry in entries}) > 1:
        caption += " The settings differ."
    return _table(caption, layout, [header], body, marks)


def comparison_table(comparison: Comparison) -> str:
    bibliography = comparison_bibliography(comparison)
    marks = footnotes([score.entry for score in comparison.scores])
    best = [
        _best(board, (score.entry for row in comparison.rows if (score := row.scores[column])))
        for column, board in enumerate(comparison.boards)
    ]
    body = []
    for row in comparison.rows:
        cells = [escape_latex(row.method) + (_cite(row.source, bibliography) if row.source else "")]
        for score, top in zip(row.scores, best, strict=True):
            cell = _number(score.entry, top) + _marks(score.entry, marks) if score else "--"
            cited = _cite(score.citation, bibliography) if score and not row.source else ""
            cells.append(cell + cited)
        body.append(cells)
    headers = [
        ["", *map(_stacked, comparison.headings)],
        ["Method", *(_stacked(board.heading) for board in comparison.boards)],
    ]
    layout = _name_column(row.method for row in comparison.rows) + "c" * len(comparison.boards)
    caption = "Published results. The best of each column is bold."
    return _table(caption, layout, headers, body, marks)


def _table(
    caption: str,
    layout: str,
    headers: list[list[str]],
    body: list[list[str]],
    marks: dict[str, str],
) -> str:
    def lines(rows: list[list[str]]) -> list[str]:
        return ["    " + " & ".join(row) + " \\\\" for row in rows]

    # Without the array package, a wrapping column is set ragged cell by cell.
    if (wrapping := layout.find("p")) >= 0:
        for row in body:
            row[wrapping] = "\\raggedright " + row[wrapping]

    notes = [
        f"    \\textsuperscript{{{mark}}}{escape_latex(note)}." for mark, note in note_list(marks)
    ]
    if notes:
        notes = ["  \\par\\smallskip", "  \\parbox{0.9\\linewidth}{\\footnotesize", *notes, "  }"]
    return "\n".join(
        [
            "% Needs \\usepackage{booktabs}.",
            "\\begin{table}[htbp]",
            "  \\centering\\small\\setlength{\\tabcolsep}{4pt}",
            f"  \\caption{{{escape_latex(caption)}}}\\smallskip",
            f"  \\begin{{tabular}}{{{layout}}}",
            "    \\toprule",
            *lines(headers),
            "    \\midrule",
            *lines(body),
            "    \\bottomrule",
            "  \\end{tabular}",
            *notes,
            "\\end{table}\n",
        ]
    )


def _name_column(names: Iterable[str]) -> str:
    return "p{0.42\\linewidth}" if any(len(name) > _LONG_NAME for name in names) else "l"


def _stacked(heading: str) -> str:
    """A long heading on several lines, so that it does not widen its column."""
    lines = [escape_latex(line) for line in wrap(heading, 14, break_long_words=False)]
    return "\\shortstack{" + "\\\\".join(lines) + "}" if len(lines) > 1 else "".join(lines)


def _best(board: Board, entries: Iterable[Entry | None]) -> float | None:
    values = [entry.value for entry in entries if entry]
    if board.higher_is_better is None:
        return None
    return (max if board.higher_is_better else min)(values, default=None)


def _number(entry: Entry | None, best: float | None) -> str:
    if entry is None:
        return "--"
    text = entry.text.replace("-", "$-$")
    return (f"\\textbf{{{text}}}" if entry.value == best else text) + escape_latex(
        entry.spread_text
    )


def _marks(entry: Entry, marks: dict[str, str]) -> str:
    letters = marks_of(entry, marks)
    return f"\\textsuperscript{{{letters}}}" if letters else ""


def _cite(citation: Citation, bibliography: Bibliography) -> str:
    command = f"\\cite{{{bibliography.key(citation)}}}"
    return f" (via~{command})" if citation.secondhand else f"~{command}"
