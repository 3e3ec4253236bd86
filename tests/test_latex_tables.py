"""The built-in LaTeX reader: tables."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex_samples import paper, texts

from kgbuild.errors import ReadError
from kgbuild.read.latex import read_latex

SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def tabular(rows, columns="lll"):
    return rf"\begin{{tabular}}{{{columns}}}{rows}\end{{tabular}}"


def table(folder, content, preamble=""):
    [found] = paper(
        folder, rf"\begin{{table}}[t]{content}\caption{{C}}\end{{table}}", preamble
    ).tables
    return found


@pytest.mark.parametrize(
    ("source", "text", "bold", "marks"),
    [
        (r"\textbf{93.5}$\pm$0.2", "93.5 ± 0.2", True, ""),
        (r"$\mathbf{93.5}_{\pm 0.2}$", "93.5 ± 0.2", True, ""),
        (r"93.5 \textbf{(+1.2)}", "93.5 (+1.2)", False, ""),
        (r"\cellcolor[HTML]{EFEFEF}\bf\textcolor{red!50}{93.5}", "93.5", True, ""),
        (r"93.5$^{\dagger\ast}$", "93.5", False, "†*"),
        (r"93.5*", "93.5", False, "*"),
        (r"93.5\textsuperscript{1}", "93.5", False, "1"),
        (r"93.5\tnote{a}", "93.5", False, "a"),
        (r"93.5$_{0.2}$", "93.5 (0.2)", False, ""),
        (r"93.5{\tiny 0.2}", "93.5 0.2", False, ""),
        (r"\phantom{0}3.5\rule{0pt}{2ex}", "3.5", False, ""),
        (r"\sout{91.0} 93.5", "93.5", False, ""),
        (r"1{,}024", "1,024", False, ""),
        (r"\makecell[c]{Top-1\\Acc.}", "Top-1 Acc.", False, ""),
        (r"\begin{tabular}[c]{@{}c@{}}Top-1\\Acc.\end{tabular}", "Top-1 Acc.", False, ""),
        (r"\rotatebox[origin=c]{90}{\parbox{1cm}{AP$_{50}$}}", "AP50", False, ""),
        (r"\boldhline{0.8pt} \makecell*[l]{Acc.}", "Acc.", False, ""),
        (r"\ding{51}", "✓", False, ""),
        (r"\SI{93.5}{\percent}", "93.5 %", False, ""),
        (r"\num[round-mode=places,round-precision=1]{93.45}", "93.5", False, ""),
    ],
)
def test_cells(tmp_path, source, text, bold, marks):
    cell = table(tmp_path, tabular(f"a & {source} & z")).cells[1]
    assert (cell.text, cell.bold, cell.marks) == (text, bold, marks)


def test_spans_rules_and_citations(tmp_path):
    rows = r"""\toprule \multirow{2}{*}{Model} & \multicolumn{2}{c}{F1} \\ \cmidrule(lr){2-3}
        & dev & test \\[2pt] \midrule \\
        & 1 & 2 \\ \rowcolor{gray!10}
        \multirow{-2}{*}{A~\cite{k}} & 3 & 4 \tabularnewline \cline{1-3}
        \multirow{9}{*}{B} & 5 & 6 \\
        [7] C & 7 & 8 \\ \bottomrule"""
    found = table(tmp_path, r"\resizebox{\linewidth}{!}{" + tabular(rows) + "}")
    assert texts(found) == [
        ["Model", "F1", "F1"],
        ["Model", "dev", "test"],
        ["A [1]", "1", "2"],
        ["A [1]", "3", "4"],
        ["B", "5", "6"],
        ["[7] C", "7", "8"],
    ]
    assert found.rules == (0, 2, 4)
    assert found.grid()[2][0].citations == ("k",)


@pytest.mark.parametrize(
    ("preamble", "content"),
    [
        ("", r"\begin{tabularx}{\linewidth}{Xc} A & 9.5 \\ B & 8.0 \end{tabularx}"),
        ("", r"\begin{tabu} to \linewidth {X[l]c} A & 9.5 \\ B & 8.0 \end{tabu}"),
        ("", r"\begin{tblr}{colspec={lc}} A & 9.5 \\ B & 8.0 \end{tblr}"),
        ("", r"\begin{NiceTabular}{lc}[hvlines] A & 9.5 \\ B & 8.0 \end{NiceTabular}"),
        ("", tabular(r"A & 9 & 5 \\ B & 8 & 0", "lr@{.}l")),
        ("", tabular(r"A & 9.46 \\ B & 8.04", "lS[round-mode=places,round-precision=1]")),
        (
            r"\sisetup{round-mode=places,round-precision=1}",
            tabular(r"{A} & 9.46 \\ B & 7.95", "*{2}{S}"),
        ),
        (
            r"\newcolumntype{H}{>{\setbox0=\hbox\bgroup}c<{\egroup}@{}}",
            tabular(r"A & 1.0 & 9.5 \\ B & 2.0 & 8.0", "lHc"),
        ),
        (r"\newcommand{\row}[2]{#1 & #2 \\}", tabular(r"\row{A}{9.5}\row{B}{8.0}")),
        (
            r"\makeatletter\def\thick{\noalign{\ifnum0=`}\fi\hrule\futurelet\x\@xhline}\makeatother",
            tabular(r"\thick A & 9.5 \\ B & 8.0"),
        ),
        (
            "",
            r"\begin{tikzpicture}\node[fill=red]{"
            + tabular(r"A & 9.5 \\ B & 8.0")
            + r"};\end{tikzpicture}",
        ),
        ("", tabular(r"\textbf{A & 9.5 \2pt] B & 8.0")),
    ],
)
def test_forms_of_one_table(tmp_path, preamble, content):
    assert texts(table(tmp_path, content, preamble)) == [["A", "9.5"], ["B", "8.0"]]


def test_a_long_table_has_its_head_once(tmp_path):
    source = r"""\begin{longtable}{lc}\caption{Long}\label{t}\\ M & F1 \\ \endfirsthead
        \caption{Continued}\\ M & F1 \\ \endhead
        more & \\ \endfoot A & 1 \\ B & 2 \end{longtable}"""
    [found] = paper(tmp_path, source).tables
    assert (found.number, found.caption) == ("1", "Long")
    assert texts(found) == [["M", "F1"], ["A", "1"], ["B", "2"]]


A, B = tabular(r"A & 1 \\ a & 2 \\ a & 3"), tabular(r"B & 1 \\ b & 2 \\ b & 3")
SEPARATE = [("A", "1", "One"), ("B", "2", "Two")]
SHARED = [("A", "1", "Both. One"), ("B", "1", "Both. Two")]


def box(name, content, arguments="{3cm}"):
    return rf"\begin{{{name}}}{arguments}{content}\end{{{name}}}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (box("table", rf"\caption{{One}}{A}\caption{{Two}}{B}", ""), SEPARATE),
        (box("table*", rf"{A}\caption{{One}}{B}\caption{{Two}}", ""), SEPARATE),
        (
            box(
                "table",
                box("minipage", rf"{A}\caption{{One}}") + box("minipage", rf"\caption{{Two}}{B}"),
                "",
            ),
            SEPARATE,
        ),
        (
            box(
                "figure",
                box("minipage", r"\includegraphics{x}\caption{Plot}")
                + box("minipage", rf"\captionsetup{{type=table}}{A}\caption{{One}}"),
                "",
            )
            + box("center", rf"{B}\captionof{{table}}{{Two}}", ""),
            SEPARATE,
        ),
        (
            box(
                "table",
                r"\caption{Both.}"
                + box("subtable", rf"{A}\caption{{One}}")
                + box("subtable", rf"{B}\caption{{Two}}"),
                "",
            ),
            SHARED,
        ),
        (box("table", rf"\subfloat[One]{{{A}}}\subfloat[Two]{{{B}}}\caption{{Both.}}", ""), SHARED),
        (
            box("wraptable", tabular(f"{A} & {B}") + r"\caption{One}", "{r}{3cm}"),
            [("A", "1", "One"), ("B", "1", "One")],
        ),
        (
            box("table", box("minipage", rf"\caption{{One}}{A}") + box("minipage", B), ""),
            [("A", "1", "One"), ("B", "1", "One")],
        ),
        (box("figure", rf"{A}\caption{{Scores}}", ""), [("A", "", "Scores")]),
        (
            "Text."
            + box("figure", tabular(r"\includegraphics{x} & \includegraphics{y} \\ (a) & (b)"), ""),
            [],
        ),
    ],
)
def test_captions(tmp_path, source, expected):
    tables = paper(tmp_path, source).tables
    assert [(each.cells[0].text, each.number, each.caption) for each in tables] == expected


def test_notes(tmp_path):
    notes = r"\begin{tablenotes}[flushleft]\item[$\dagger$] Our run.\end{tablenotes}"
    content = box("threeparttable", tabular(r"A & 1\tablefootnote{Best of five.}") + notes, "")
    assert table(tmp_path, content).notes == "† Our run. Best of five."


def test_a_table_past_the_limit_is_refused(tmp_path):
    with pytest.raises(ReadError, match="more than 200 columns"):
        table(tmp_path, tabular("x &" * 300))


WRAPPERS = [
    "@",
    "{@}",
    "$@$",
    r"\textbf{@}",
    r"\small @ % note & more \\" + "\n",
    r"\cellcolor{red!10}@",
    r"\multicolumn{1}{|c|}{@}",
    r"\multirow{1}{*}{\underline{@}}",
    r"\makecell{@}",
    r"\mine{@}",
    r"\iffalse 0 & 0 \fi @",
    r"\raisebox{1pt}[0pt]{@}\vspace{1mm}",
]
CELLS = st.tuples(
    st.from_regex(r"[0-9]{1,2}\.[0-9]|[A-Z][a-z]{0,4}", fullmatch=True), st.sampled_from(WRAPPERS)
)
ROW_ENDS = st.sampled_from([r"\\", r"\\ \hline ", r"\\[1ex]", r"\\ \cmidrule(r){1-2}", r"\cr "])


@SEEDED
@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4), ROW_ENDS)
def test_markup_never_changes_the_grid(tmp_path_factory, rows, row_end):
    source = row_end.join(" & ".join(form.replace("@", text) for text, form in row) for row in rows)
    folder = tmp_path_factory.getbasetemp()
    found = table(folder, tabular(source), r"\newcommand{\mine}[1]{\textcolor{blue}{\bf #1}}")
    assert texts(found) == [[text for text, _ in row] for row in rows]


PIECES = re.split(
    r"\s+",
    r"""{ } { } [ ] & & \\ \\ $ $$ ^ _ #1 % x 1.5 -2 \a \def\a \let \newcommand \iffalse \ifx \ifnum
    \else \fi \csname \multicolumn{2}{c} \multirow{3}{*} \multirow{-2}{*} \caption \label \cite \'
    \begin{tabular}{lc} \end{tabular} \begin{table} \end{table} \begin{minipage} \section \subfloat
    \textbf \input \[ \begin \end \endhead \SetCell[c=2,r=2]{} \newcolumntype \bibitem \title""",
)


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_broken_source_gives_a_sound_grid_or_a_message(tmp_path_factory, pieces):
    source = r"\begin{table}\caption{C}\begin{tabular}{ll}" + " ".join(pieces)
    with contextlib.suppress(ReadError):
        for found in paper(tmp_path_factory.getbasetemp(), source).tables:
            covered = [
                (cell.row + down, cell.col + across)
                for cell in found.cells
                for down in range(cell.row_span)
                for across in range(cell.col_span)
            ]
            assert len(set(covered)) == len(covered) >= len(found.cells)
            assert not any("\\" in cell.text for cell in found.cells)


def scores(folder, *cells, preamble=""):
    """The text of each cell, set in a table of its own after whatever comes with it."""
    floats = (
        rf"\begin{{table}}{before}\caption{{C}}{tabular('A & ' + cell)}\end{{table}}"
        for before, cell in cells
    )
    return [texts(each)[0][1] for each in paper(folder, "".join(floats), preamble).tables]


@pytest.mark.parametrize(
    ("change", "values"),
    [
        (r"\renewcommand\best{11.1}", ["11.1", "93.5"]),
        (r"\let\best\other", ["22.2", "93.5"]),
        (r"{\def\best{11.1}}", ["93.5", "93.5"]),
        (r"\begingroup\def\best{11.1}\endgroup", ["93.5", "93.5"]),
        (r"\gdef\best{11.1}", ["11.1", "11.1"]),
        (r"\global\def\best{11.1}", ["11.1", "11.1"]),
        (r"\xdef\best{\other}\def\other{33.3}", ["22.2", "22.2"]),
    ],
)
def test_a_redefinition_ends_with_its_group(tmp_path, change, values):
    preamble = r"\newcommand\best{93.5}\def\other{22.2}"
    assert scores(tmp_path, (change, r"\best"), ("", r"\best"), preamble=preamble) == values


@pytest.mark.parametrize(
    ("source", "options", "text"),
    [
        (r"93.5\color{gray}0.2", "", "93.5 0.2"),
        (r"\textcolor{white}{0}5.5", "", "05.5"),
        (r"93.5 [\citenum{key}]", "", "93.5 [1]"),
        (r"\replaced[id=A]{93.5}{91.0}", "", "93.5"),
        (r"\deleted{91.0}\added{93.5}", "", "93.5"),
        (r"\DIFdelFL{91.0}\DIFaddFL{93.5}", "", "93.5"),
        (r"\num{93.46}", "round-mode=places,round-precision=1", "93.5"),
        (r"\num{0.012345}", "round-mode=figures,round-precision=3", "0.0123"),
        (r"\num{93.50(12)}", "separate-uncertainty", "93.50 ± 0.12"),
        (r"\num{93.50(12)}", "", "93.50(12)"),
        (r"\num{93.5+-0.2}", "", "93.5 ± 0.2"),
    ],
)
def test_a_score_is_the_one_printed(tmp_path, source, options, text):
    preamble = rf"\usepackage[{options}]{{siunitx}}"
    assert scores(tmp_path, ("", source), preamble=preamble) == [text]


@pytest.mark.parametrize(
    ("start", "inside", "numbers"),
    [
        (r"\documentclass[journal]{IEEEtran}", "", ["I", "II"]),
        (r"\documentclass[compsoc]{IEEEtran}", "", ["1", "2"]),
        (r"\renewcommand\thetable{S\Roman{table}}\setcounter{table}{8}", "", ["SIX", "SX"]),
        (r"\addtocounter{table}{2}", "", ["3", "4"]),
        (r"\numberwithin{table}{section}", "", ["1.1", "2.1"]),
        (r"\counterwithin*{table}{section}", "", ["1", "1"]),
        ("", r"\ContinuedFloat", ["1", "1"]),
    ],
)
def test_tables_are_numbered_as_printed(tmp_path, start, inside, numbers):
    grid = tabular("A & 1.5")
    (tmp_path / "main.tex").write_text(
        rf"""{start}\begin{{document}}\section{{One}}
        \begin{{table}}\caption{{C}}{grid}\end{{table}}\section{{Two}}See Table~\ref{{t}}.
        \begin{{table}}{inside}\caption{{C}}\label{{t}}{grid}\end{{table}}\end{{document}}"""
    )
    document = read_latex(tmp_path / "main.tex", tmp_path)
    assert [each.number for each in document.tables] == numbers
    assert document.sections[-1].text == f"See Table {numbers[-1]}."


@pytest.mark.parametrize(
    "content", [r"\includegraphics{t.png}", r"\pgfplotstabletypeset[col sep=comma]{t.csv}"]
)
def test_a_table_with_no_text_to_read_is_named(tmp_path, content):
    document = paper(tmp_path, rf"Text. \begin{{table}}\caption{{C}}{content}\end{{table}}")
    assert [notice[:20] for notice in document.notices] == ["Table 1 was not read"]
