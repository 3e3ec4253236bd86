"""Set a LaTeX table so that it fits the page, with no package but booktabs.

Widths are estimates in ems of Computer Modern, a little on the wide side. A table that is too
wide or too long goes on in further floats under the same number.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from kgbuild.formats import escape_latex

# The line of an article, at any of its three font sizes.
_LINE_EMS = {"small": 35.0, "footnotesize": 38.0, "scriptsize": 42.0}
_PAGE_LINES = 42
_GAP = 1.0  # between columns
_NARROWEST_NAMES = 9.0
_LONGEST_WORD = 10  # characters that surely fit in the narrowest column of names
_FLOATS_WAITING = 10  # LaTeX stops with an error when too many wait for a page
_COMMAND = re.compile(r"\\[a-zA-Z]+|[{}$\\]")
_CITE = re.compile(r"\\cite\{[^}]*\}")
_SYMBOL = re.compile(r"\$[^$]+\$|\\text(?!bf|su)[a-z]+")


class Row(NamedTuple):
    before: str  # a rank
    name: str  # not yet escaped, so that it can be given places to break
    after_name: str
    cells: list[str]
    marks: frozenset[str]  # of the footnotes that it needs


def typeset(
    caption: str,
    headers: Sequence[Row],
    body: Sequence[Row],
    notes: Mapping[str, str],
    align: str,
) -> str:
    rows = [*headers, *body]
    widths = [_widest(column) + _GAP for column in zip(*(row.cells for row in rows), strict=True)]
    ranks = _widest([row.before for row in rows]) + _GAP if headers[-1].before else 0.0
    names = max(map(_name_width, rows)) + _GAP
    least = ranks + min(names, _NARROWEST_NAMES + _GAP)
    size = next((s for s, line in _LINE_EMS.items() if least + sum(widths) <= line), "footnotesize")
    floats: list[str] = []
    for columns in _side_by_side(widths, _LINE_EMS[size] - least):
        taken = ranks + sum(widths[columns]) + _GAP
        room = _LINE_EMS[size] - taken
        wraps = names - _GAP > room
        name_column = f"p{{\\dimexpr\\linewidth-{taken:.1f}em\\relax}}" if wraps else "l"
        layout = "r" * bool(ranks) + name_column + align * len(widths[columns])
        for page in _pages(body, room, notes, len(caption)):
            lines = [[_line(r, columns, bool(ranks), wraps) for r in rs] for rs in (headers, page)]
            used = {mark for row in page for mark in row.marks}
            shown = {mark: note for mark, note in notes.items() if mark in used}
            floats.append(_float(caption, size, layout, lines, shown, len(floats)))
    return "% Needs \\usepackage{booktabs}.\n" + "".join(floats)


def stacked(heading: str) -> str:
    """A long heading on several lines, so that it does not widen its column."""
    words = re.sub(r"(\S{16})(?=\S{3})", r"\1 ", heading)
    lines = [escape_latex(line) for line in wrap(words, 12, break_long_words=False)]
    return "\\shortstack{" + "\\\\".join(lines) + "}" if len(lines) > 1 else "".join(lines)


def _float(
    caption: str,
    size: str,
    layout: str,
    lines: list[list[str]],
    notes: Mapping[str, str],
    earlier: int,
) -> str:
    footnotes = [
        f"    \\textsuperscript{{{m}}}{_breakable(note, 40)}." for m, note in notes.items()
    ]
    if footnotes:
        box = "  \\parbox{0.9\\linewidth}{\\footnotesize\\raggedright"
        footnotes = ["  \\par\\smallskip", box, *footnotes, "  }"]
    return "\n".join(
        [
            *["\\clearpage"] * (earlier > 0 and earlier % _FLOATS_WAITING == 0),
            "\\begin{table}[htbp]" + "\\addtocounter{table}{-1}" * bool(earlier),
            f"  \\centering\\{size}\\setlength{{\\tabcolsep}}{{{_GAP / 2}em}}",
            f"  \\caption{{{'Continued.' if earlier else _breakable(caption, 40)}}}\\smallskip",
            f"  \\begin{{tabular}}{{{layout}}}",
            *("    \\toprule", *lines[0], "    \\midrule", *lines[1], "    \\bottomrule"),
            "  \\end{tabular}",
            *footnotes,
            "\\end{table}\n",
        ]
    )


def _line(row: Row, columns: slice, ranked: bool, wraps: bool) -> str:
    name = escape_latex(row.name) + row.after_name
    if wraps:  # without the array package, a column is set ragged cell by cell
        after = row.after_name.replace("~", " ", 1)
        name = "\\raggedright " + _breakable(row.name, _LONGEST_WORD) + after
    return "    " + " & ".join([*[row.before] * ranked, name, *row.cells[columns]]) + " \\\\"


def _breakable(text: str, longest: int) -> str:
    pieces = re.split(rf"([^\s-]{{{longest}}})(?=[^\s-]{{3}})", text)
    # The penalty makes such a break the last resort.
    return "".join(escape_latex(p) + "\\penalty900{}" * (n % 2) for n, p in enumerate(pieces))


def _side_by_side(widths: list[float], room: float) -> Iterator[slice]:
    start = 0
    for end in range(1, len(widths)):
        if sum(widths[start : end + 1]) > room:
            yield slice(start, end)
            start = end
    yield slice(start, None)


def _pages(
    body: Sequence[Row], room: float, notes: Mapping[str, str], caption: int
) -> Iterator[list[Row]]:
    page: list[Row] = []
    marks: set[str] = set()
    lines = caption / 70
    for row in body:
        width = _name_width(row)
        tall = 1 if width <= room else math.ceil(width / room * 1.25)
        if page and lines + tall + _note_lines(row.marks - marks, notes) > _PAGE_LINES:
            yield page
            page, marks, lines = [], set(), 0
        lines += tall + _note_lines(row.marks - marks, notes)
        page.append(row)
        marks |= row.marks
    yield page


def _note_lines(marks: frozenset[str], notes: Mapping[str, str]) -> float:
    return sum(len(notes[mark]) + 4 for mark in marks) / 65


def _name_width(row: Row) -> float:
    return _width(escape_latex(row.name) + row.after_name)


def _widest(cells: Sequence[str]) -> float:
    return max(_width(line) for cell in set(cells) for line in cell.split("\\\\"))


def _width(latex: str) -> float:
    text = _COMMAND.sub("", _SYMBOL.sub("A", _CITE.sub("[00]", latex)))
    return sum(map(_character_width, text)) * (1.15 if "\\textbf" in latex else 1)


def _character_width(char: str) -> float:
    if char in ".,:;[]!'il":
        return 0.28
    if char in " ~-()fjtrsI":
        return 0.4
    if char in "MW":
        return 1.03
    if char.isdigit() or char in "aceogz/":
        return 0.5
    return 0.56 if char.islower() and char not in "mw" else 0.84
