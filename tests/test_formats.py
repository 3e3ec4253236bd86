import csv
import io
import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from kgbuild.cli.output import print_rows, table_lines
from kgbuild.formats import Format, escape_latex, format_rows

HOSTILE = [
    "[bold red]x[/]",
    "\x1b]0;title\x07\x1b[2J\x9b31m",
    '=HYPERLINK("x")',
    "a | b\n<script> ![i](u) *e* _e_",
    "[1] \\input{x} 50% & $y_1^2$ #{~ ^^5c α ± ↑",
]


def text_of(columns, rows, format):
    return "".join(format_rows(columns, rows, format))


@pytest.mark.parametrize("format", list(Format))
def test_no_format_lets_a_terminal_escape_through(format, capsys):
    print_rows(["\x1b[1mname"], [[text] for text in HOSTILE], format)
    assert not {"\x1b", "\x07", "\x9b"} & set(capsys.readouterr().out)


def test_a_table_shows_markup_as_text(capsys):
    print_rows(["method", "value"], [[HOSTILE[0], 9.5], ["B", None], ["C", 91.25]], Format.table)
    assert capsys.readouterr().out.splitlines() == [
        "method          value",
        "──────────────  ─────",
        "[bold red]x[/]    9.5",
        "B",
        "C               91.25",
    ]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'\t@SUM(A1)"),
        ("+ CRF", "'+ CRF"),
        ("-2+3", "'-2+3"),
        ("-0.5", "-0.5"),
        (-0.5, "-0.5"),
        ('a,"b"\nc', 'a,"b"\nc'),
    ],
)
def test_csv_holds_no_formula(value, cell):
    assert list(csv.reader(io.StringIO(text_of(["x"], [[value]], Format.csv)))) == [["x"], [cell]]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text() | st.none() | st.integers() | st.floats(-1e9, 1e9)))
def test_json_gives_back_every_value(values):
    rows = json.loads(text_of(["x"], [[value] for value in values], Format.json))
    assert [row["x"] for row in rows] == values


def test_json_is_valid_for_repeated_names_blobs_and_infinity():
    text = text_of(["a", "a", "a_2"], [[b"\x01", float("inf"), 3]], Format.json)
    assert json.loads(text) == [{"a": "01", "a_3": None, "a_2": 3}]


def test_markdown_keeps_a_cell_in_its_cell():
    assert text_of(["paper_id", "n"], [[HOSTILE[3], 1]], Format.markdown).splitlines() == [
        "| paper_id | n |",
        "| --- | ---: |",
        r"| a \| b \<script\> !\[i\](u) \*e\* \_e\_ | 1 |",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_whatever_the_text(tmp_path):
    table = text_of(["a_b"], [[HOSTILE[0]], [HOSTILE[4]], ["*x"]], Format.latex)
    assert text_of(["ą 中 Müller 10⁻³"], [], Format.latex).splitlines()[2] == (
        r"a {[}U+4E2D] M{\"{u}}ller 10\textsuperscript{$-$}\textsuperscript{3} \\"
    )
    table += "\n\n".join(escape_latex(chr(code)) for code in range(0x2800))
    assert r"\textbackslash{}input\{x\} 50\% \&" in table
    document = r"\documentclass{article}\begin{document}" + table + r"\end{document}"
    (tmp_path / "t.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]


@pytest.mark.parametrize("columns", [2, 4, 12])
def test_a_table_fits_80_columns_and_breaks_no_number(columns):
    row = ["深度 learning of rather long titles " * 3, 1234.56789] * (columns // 2)
    lines = list(table_lines([f"c{i}" for i in range(columns)], [row], 80))
    assert max(map(cell_len, lines)) <= 80
    assert "".join(lines).count("1234.56789") == columns // 2
    assert "".join(lines).count("learning") == 3 * (columns // 2)
