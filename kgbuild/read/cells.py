"""What the readers of markup (LaTeX, HTML, TEI) share: scripts, footnote marks and the grid."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kgbuild.document import Cell
from kgbuild.errors import ReadError

MAX_COLUMNS = 200
MAX_POSITIONS = 500_000  # rows times columns of one table
# Stands where a change of type size may be all that separates two numbers.
SOFT_GAP = "\x1f"
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")  # never a paper's text

_MARK = "*∗†‡§¶⋆★◇◆♠♣♡♯♭♮△▲▽▼□■•∘○"
_ONLY_MARKS = re.compile(rf"[{_MARK}#+, ]+")
_EDGE_MARKS = re.compile(r"^[*∗†‡§¶]+|(?<![*∗†‡§¶])[*∗†‡§¶]++(?=$| ?[(\[±/])")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SOFT_BETWEEN_DIGITS = re.compile(rf"(?<=\d){SOFT_GAP}+(?=\.?\d)")
_DECIMALS_MEET = re.compile(r"\.\d+\0\d+\.\d")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u2060-\u2064\ufeff]"
)
_STRAY_SPACE = re.compile(r" (?=[,.;:)\]](?:[ ,.]|$))|(?<=[(\[]) ")
_LIGATURE = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")


def tidy(text: str) -> str:
    """One line of plain text with single spaces."""
    if SOFT_GAP in text:
        text = _SOFT_BETWEEN_DIGITS.sub(" ", text).replace(SOFT_GAP, "")
    if not text.isascii():
        text = _LIGATURE.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("±", " ± ")
        text = " ".join(text.split()).replace("( ±", "(±")
    return " ".join(text.split())


def close_gaps(text: str) -> str:
    """Remove the space that is left where a formula, footnote or figure was taken out."""
    return _STRAY_SPACE.sub("", text)


def decimals_meet(pieces: Sequence[str], text: str) -> bool:
    """Whether only a change of style, such as a colour, parts two decimal numbers."""
    return bool(_DECIMALS_MEET.search(f"{''.join(pieces[-4:])[-12:]}\0{text[:12]}"))


def script(before: str, content: str, raised: bool) -> tuple[str, str]:
    """A superscript or subscript after the text `before`, as (text, footnote marks).

    Its digits never join those of the number that it follows.
    """
    content = tidy(content)
    before = before.rstrip(SOFT_GAP)
    after_number = bool(re.search(r"(?<![A-Za-z\d@-])[\d.]*\d[% ]?$", before[-20:]))
    if not content:
        return "", ""
    if raised and content in ("∘", "o") and after_number:
        return "°", ""
    if _ONLY_MARKS.fullmatch(content) and content != "+":
        return "", content.replace(" ", "").replace(",", "").replace("∗", "*")
    if raised:
        after_decimal = re.search(r"\.\d+[% ]?$", before[-20:])
        is_note = re.fullmatch(r"(?:[a-z]|\d\d?)(?:, ?(?:[a-z]|\d\d?))*|\+", content)
        if is_note and (after_decimal or not before.strip()):
            return "", content
        if re.fullmatch(r"[-−+]?\d+", content) and not after_decimal:
            return content.translate(_RAISED), ""
    if after_number and content not in ("st", "nd", "rd", "th"):
        return (f" ({content})" if re.fullmatch(r"[\d.]+", content) else f" {content}"), ""
    is_word = len(content) > 2 and content[0].isalpha() and before[-1:].isalnum()
    return (f" {content}" if is_word else content), ""


class Content(NamedTuple):
    """A cell as the markup gives it, before it has a place."""

    text: str
    bold: bool | None = False
    marks: str = ""
    citations: tuple[str, ...] = ()
    col_span: int = 1
    row_span: int = 1  # negative: it reaches upwards


def span(attribute: str | None) -> int:
    return max(1, int(attribute)) if attribute and re.fullmatch("[0-9]{1,4}", attribute) else 1


def is_grid(cells: list[Cell]) -> bool:
    """Whether a tabular with no caption is a table, and not just a way to stack some lines."""
    return any(cell.row for cell in cells) and any(cell.col for cell in cells)


def holds_scores(cells: list[Cell]) -> bool:
    """Whether a tabular inside a figure is a table of numbers, and not a row of labels."""
    scores = [cell for cell in cells if cell.row and cell.col and re.match(r"-?\d", cell.text)]
    return len({cell.row for cell in scores}) > 1 and 4 * len(scores) >= len(cells)


class _TooLarge(ReadError):
    pass


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_POSITIONS:
        raise _TooLarge(f"has more than {MAX_COLUMNS} columns or {MAX_POSITIONS:,} cells")


@contextmanager
def naming_table(number: str) -> Iterator[None]:
    """Say which table it is, if one proves too large in this block."""
    try:
        yield
    except _TooLarge as error:
        name = f"Table {number}" if number else "a table with no number"
        raise ReadError(f"{name} {error}") from None


def place(
    rows: Sequence[Sequence[Content]], ruled: Iterable[int] = (), covered_are_listed: bool = False
) -> tuple[list[Cell], tuple[int, ...]]:
    """Put rows of cells on a grid, without the empty rows. Returns the cells and the rules.

    LaTeX lists the positions beneath a cell that spans rows, as empty cells; HTML leaves them out.
    """
    placed = _positions(rows, covered_are_listed)
    filled = {(row, col + n) for row, col, cell in placed for n in range(cell.col_span)}
    spans = []
    for row, col, cell in placed:
        step = 1 if cell.row_span > 0 else -1
        last = row
        for other in range(row + step, row + cell.row_span, step):
            reach = {(other, col + n) for n in range(cell.col_span)}
            if not 0 <= other < len(rows) or not filled.isdisjoint(reach):
                break
            filled |= reach
            last = other
        spans.append((min(row, last), max(row, last)))

    used = {row for row, _, _ in placed}
    new_row = [0]
    for row in range(len(rows)):
        new_row.append(new_row[-1] + (row in used))
    cells = []
    for (_, col, cell), (top, bottom) in zip(placed, spans, strict=True):
        text, marks = split_marks(cell.text, cell.marks)
        row, height = new_row[top], new_row[bottom + 1] - new_row[top]
        cells.append(Cell(text, row, col, height, cell.col_span, cell.bold, marks, cell.citations))
    cells.sort(key=lambda cell: (cell.row, cell.col))
    rules = {new_row[row] for row in ruled if row < len(rows) and new_row[row] < len(used)}
    return cells, tuple(sorted(rules))


def _positions(
    rows: Sequence[Sequence[Content]], covered_are_listed: bool
) -> list[tuple[int, int, Content]]:
    placed = []
    covered_until: dict[int, int] = {}
    for row, cells in enumerate(rows):
        col = 0
        for cell in cells:
            while covered_until.get(col, 0) > row:
                col += 1
            width = max(1, min(cell.col_span, MAX_COLUMNS - col))
            check_size(len(rows), col + width)
            if cell.text or cell.marks:
                placed.append((row, col, cell._replace(col_span=width)))
            if cell.row_span > 1 and not covered_are_listed:
                covered_until |= dict.fromkeys(range(col, col + width), row + cell.row_span)
            col += width
    return placed


def split_marks(text: str, marks: str) -> tuple[str, str]:
    """Take marks typed on the line ("93.5*") out of the text, unless they are all of it."""
    found = _EDGE_MARKS.findall(text)
    if found and (rest := tidy(_EDGE_MARKS.sub("", text))):
        return rest, marks + "".join(found).replace("∗", "*")
    return (text, marks) if text else (marks, "")
