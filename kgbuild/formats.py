"""Rows as CSV, JSON, Markdown and LaTeX. In each, a paper's text stays text."""

import csv
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from types import SimpleNamespace

Row = Sequence[object]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    latex = "latex"


# Control characters drive a terminal, and bidirectional overrides reorder what it shows.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_LINE_BREAK = re.compile("\r\n?|[\t\n\u2028\u2029]")
_SIGNED_NUMBER = re.compile(r"[+-](?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?%?)?")
_MARKDOWN_SPECIAL = re.compile(
    r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)|(?<=\bwww)\."
)

_MATH_SYMBOLS = """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu
    ξxi πpi ρrho σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda
    ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ℓell ∞infty ±pm ×times ≤leq ≥geq ≈approx ∼sim ≠neq ∈in ∗ast ⋆star
    ↑uparrow ↓downarrow →rightarrow ←leftarrow ↔leftrightarrow ✓surd ✗times
"""
_LATEX = str.maketrans(
    {
        **{char: "\\" + char for char in "&%$#_{}"},
        # Bare, these two would be read as arguments of the \\ that ends the row above.
        **{char: "{" + char + "}" for char in "[*"},
        **{entry[0]: f"$\\{entry[1:]}$" for entry in _MATH_SYMBOLS.split()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "⁄": "/",
        '"': "''",
    }
)
# What else plain pdflatex can set: these signs, and ASCII letters with one of these accents.
_LATEX_SIGNS = frozenset("ßæÆœŒøØłŁı–—‘’“”†‡§¶°·•…©®µ£€")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LATEX_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def as_text(value: object) -> str:
    """A value with no control character but tab and newline. None is empty; bytes are hex."""
    if value is None:
        return ""
    text = value.hex() if isinstance(value, bytes) else str(value)
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(value: object) -> str:
    """A value on one line that is safe to print to a terminal."""
    return _LINE_BREAK.sub(" ", as_text(value))


def escape_csv(value: object) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = as_text(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if is_formula and not _SIGNED_NUMBER.fullmatch(text) else text


def escape_markdown(value: object) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(value))


def escape_latex(value: object) -> str:
    """Text that plain pdflatex compiles. A character that it lacks is named, as in [U+4E2D]."""
    text = unicodedata.normalize("NFC", one_line(value)).translate(_LATEX)
    return _NOT_ASCII.sub(lambda match: _latex_character(match[0]), text)


def _latex_character(char: str) -> str:
    if char in _LATEX_SIGNS:
        return char
    parts = unicodedata.normalize("NFKD", char)
    if parts[0].isascii() and parts[0].isalpha() and unicodedata.combining(parts[-1]):
        accent = _LATEX_ACCENTS.get(parts[1])
        return f"{{\\{accent}{{{parts[0]}}}}}" if accent else parts[0]
    if not unicodedata.decomposition(char).startswith("<"):
        return f"{{[}}U+{ord(char):04X}]"
    text = "".join(escape_latex(part) for part in parts if not unicodedata.combining(part))
    for tag, command in ("<super>", "textsuperscript"), ("<sub>", "textsubscript"):
        if unicodedata.decomposition(char).startswith(tag):
            return f"\\{command}{{{text}}}"
    return text


def is_number(value: object) -> bool:
    return isinstance(value, int | float)


def format_rows(columns: Sequence[str], rows: Iterable[Row], format: Format) -> Iterator[str]:
    """The text of the rows, piece by piece, in any format but `table`, which needs a terminal."""
    return _FORMATTERS[format](columns, rows)


def _csv(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    escape_text = lru_cache(maxsize=1000)(escape_csv)  # a large table repeats most of its texts

    def field(value: object) -> object:
        if value is None or is_number(value):
            return value
        return escape_text(value) if isinstance(value, str) else escape_csv(value)

    # `writerow` returns what its file's `write` returns: here, the line.
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\n")
    return (writer.writerow(map(field, row)) for row in chain([columns], rows))


def _json(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    keys = distinct_names(columns)
    separator = "\n"
    yield "["
    for row in rows:
        text = json.dumps(dict(zip(keys, map(_json_value, row), strict=True)), ensure_ascii=False)
        yield separator + _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
        separator = ",\n"
    yield "]\n" if separator == "\n" else "\n]\n"


def _json_value(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | list | None) else as_text(value)


def distinct_names(columns: Sequence[str]) -> list[str]:
    """Number repeated names, as a join gives them, so that no column hides another."""
    keys: list[str] = []
    for column in columns:
        key, count = column, 1
        while key in keys or (count > 1 and key in columns):
            count += 1
            key = f"{column}_{count}"
        keys.append(key)
    return keys


def _markdown(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |\n"

    numeric, rows = _numeric_columns(columns, rows)
    yield line(map(escape_markdown, columns))
    yield line("---:" if right else "---" for right in numeric)
    for row in rows:
        yield line(map(escape_markdown, row))


def _latex(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    def line(row: Row) -> str:
        return " & ".join(map(escape_latex, row)) + " \\\\\n"

    numeric, rows = _numeric_columns(columns, rows)
    yield "\\begin{tabular}{" + "".join("r" if right else "l" for right in numeric) + "}\n"
    yield "\\hline\n" + line(columns) + "\\hline\n"
    yield from map(line, rows)
    yield "\\hline\n\\end{tabular}\n"


def _numeric_columns(
    columns: Sequence[str], rows: Iterable[Row]
) -> tuple[list[bool], Iterable[Row]]:
    """Which columns to align right, judged by the first row alone so that the rest can stream."""
    rest = iter(rows)
    first = next(rest, None)
    if first is None:
        return [False] * len(columns), []
    return [is_number(value) for value in first], chain([first], rest)


_FORMATTERS: dict[Format, Callable[[Sequence[str], Iterable[Row]], Iterator[str]]] = {
    Format.csv: _csv,
    Format.json: _json,
    Format.markdown: _markdown,
    Format.latex: _latex,
}
