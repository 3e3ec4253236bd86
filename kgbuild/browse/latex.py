"""Rankings and comparisons as LaTeX tables that need only the booktabs package."""

from collections.abc import Iterable, Sequence

from kgbuild.browse.boards import Board
from kgbuild.browse.citations import Bibliography, Citation
from kgbuild.browse.comparison import Comparison, footnotes, marks_of, note_list
from kgbuild.browse.entries import Entry
from kgbuild.browse.filters import Filters
from kgbuild.browse.ranking import Ranking
from kgbuild.browse.typesetting import Row, stacked, typeset
from kgbuild.formats import escape_latex

PAGE_ROWS = 30  # about what a float on one page holds
MOST_METRICS = 4
_DOCUMENT = """\\begin{{filecontents*}}[overwrite]{{\\jobname.bib}}
{entries}\\end{{filecontents*}}
\\documentclass{{article}}
\\usepackage{{booktabs}}
\\begin{{document}}
{tables}\\clearpage
\\bibliographystyle{{plain}}
\\bibliography{{\\jobname}}
\\end{{document}}
"""


def ranking_bibliography(rankings: Sequence[Ranking]) -> Bibliography:
    return Bibliography(row.citation for ranking in rankings for row in ranking.rows)


def comparison_bibliography(comparison: Comparison) -> Bibliography:
    return Bibliography(score.citation for score in comparison.scores)


def document(tables: str, bibliography: Bibliography) -> str:
    """One file that compiles as it is, with its references."""
    return _DOCUMENT.format(entries=bibliography.bibtex(), tables=tables)


def ranking_tables(rankings: Sequence[Ranking]) -> str:
    bibliography = ranking_bibliography(rankings)
    return "\n".join(ranking_table(ranking, bibliography) for ranking in rankings)


def ranking_table(
    ranking: Ranking, bibliography: Bibliography, boards: Sequence[Board] = ()
) -> str:
    """`boards` are its columns; by default, the fullest."""
    boards = boards or ranking.main_metrics(MOST_METRICS)
    entries = [row.entry for row in ranking.rows]
    marks = footnotes(entries)
    sized = any(entry.params for entry in entries)
    trusted = [row for row in ranking.rows if not row.entry.doubtful]
    best = [_best(b, (row.scores.get(b.board_id) for row in trusted)) for b in boards]
    body = [
        Row(
            str(row.rank or ""),
            row.entry.name,
            _marks(row.entry, marks) + _cite(row.citation, bibliography),
            [
                *[row.entry.size] * sized,
                *map(_number, (row.scores.get(board.board_id) for board in boards), best),
            ],
            _marks_used([row.entry], marks),
        )
        for row in ranking.rows
    ]
    headings = [*["Size"] * sized, *(stacked(ranking.heading(board)) for board in boards)]
    caption = f"{ranking.board.title}, ranked by {ranking.board.metric_name}."
    caption += _filtered(ranking.filters)
    if len(ranking.rows) < ranking.total:
        caption += f" {len(ranking.rows)} of {ranking.total} results."
    if len({entry.condition for entry in entries}) > 1:
        caption += " The settings differ."
    header = Row("\\#", "Method", "", headings, frozenset())
    return typeset(caption, [header], body, dict(note_list(marks)), "r")


def comparison_table(comparison: Comparison) -> str:
    bibliography = comparison_bibliography(comparison)
    marks = footnotes([score.entry for score in comparison.scores])
    body = []
    for row in comparison.rows:
        cells, source = [], row.source
        for score, top in zip(row.scores, comparison.best, strict=True):
            cell = _number(score.entry, top) + _marks(score.entry, marks) if score else "--"
            cited = _cite(score.citation, bibliography) if score and not source else ""
            cells.append(cell + cited)
        used = _marks_used([score.entry for score in row.scores if score], marks)
        body.append(Row("", row.method, _cite(source, bibliography) if source else "", cells, used))
    headers = [
        Row("", "", "", list(map(stacked, comparison.headings)), frozenset()),
        Row("", "Method", "", [stacked(b.heading) for b in comparison.boards], frozenset()),
    ]
    caption = "Published results. The best of each column is bold." + _filtered(comparison.filters)
    return typeset(caption, headers, body, dict(note_list(marks)), "c")


def _filtered(filters: Filters) -> str:
    return f" Filters: {'; '.join(filters.phrases)}." if filters.phrases else ""


def _best(board: Board, entries: Iterable[Entry | None]) -> float | None:
    return board.best_of(entry.value for entry in entries if entry)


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


def _marks_used(entries: list[Entry], marks: dict[str, str]) -> frozenset[str]:
    return frozenset(m for entry in entries for m in marks_of(entry, marks).split(",") if m)


def _cite(citation: Citation, bibliography: Bibliography) -> str:
    command = f"\\cite{{{bibliography.key(citation)}}}"
    return f" (via~{command})" if citation.secondhand else f"~{command}"
