"""A method's row in a table, or its column where the methods run across."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from kgbuild.document import Cell
from kgbuild.result import Reading
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, Places, is_tick
from kgbuild.results.layout import Block, Line
from kgbuild.results.numbers import SCALES, is_missing, parse_numbers, parse_size
from kgbuild.results.text import tidy

_MARKS = re.compile(r"[*∗⋆†‡§¶♠♣♦◇⋄]")
_AUTHORS_AND_YEAR = re.compile(r"[A-Z][^\WA-Z]+(?: et al\.?| (?:and|&) \w+)? \((?:19|20)\d\d")
_LOST_SYMBOL = re.compile(r"-\w\S* \((?i:ours)\)")  # what is left of "β-Net (ours)"; no removal
_WORD = re.compile(r"[^\W\d_][^\W_]+")
_STEM = re.compile(r"[^\W_]{1,2}[- ][^\W_]+|[^\W_]+")


@dataclass(eq=False)
class Entry:
    cell: Cell | None  # None where the table names no method
    unnamed: bool = False  # the whole table names none
    group: str = ""
    details: list[str] = field(default_factory=list)  # its other labels: backbone, depth, ticks
    summary: str = ""  # "reported", "mean" or "max"
    ticked: bool = False
    size: str = ""  # "7B", as its own cell gives it

    citations: tuple[str, ...] = ()
    band: int = 0
    readings: list[Reading] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.cell.text if self.cell else ""

    @cached_property
    def marks(self) -> str:
        return (self.cell.marks if self.cell else "") + "".join(_MARKS.findall(self.text))

    @cached_property
    def name(self) -> str:
        """Without citations and marks, unless a citation is all that it has."""
        text = words.ROW_NUMBER.sub("", _MARKS.sub("", self.text))
        name = tidy(words.VENUE.sub("", words.CITATION.sub("", text)))
        if is_missing(text):
            return ""
        if _LOST_SYMBOL.fullmatch(name):
            name = name[1:]
        by_authors = re.search(r"et al\.?$", name) or _AUTHORS_AND_YEAR.match(text)
        return tidy(text) if by_authors or not name else name

    @cached_property
    def stem(self) -> str:
        """The word that its variants share: "Swin" of "Swin-L (ours)"."""
        match = _STEM.search(self.name)
        return match[0] if match else ""

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.name)[:8]

    @cached_property
    def is_cited(self) -> bool:
        return bool(self.citations or words.CITATION.search(self.text) or " et al" in self.text)

    @cached_property
    def extends(self) -> bool:
        """Whether it only says how it differs from a row above: "+ CRF"."""
        return bool(words.EXTENSION.match(self.name))


def new_entry(places: Places, method: Axis | None, line: Line, across: bool, col: int) -> Entry:
    """The entry whose first score stands in this line and column."""
    named = next((cell for axis, cell in places if axis is method), None)
    entry = Entry(named, unnamed=not method, band=line.band)
    for axis, cell in places:
        if (axis.place == "header") != across:
            continue
        if axis is method or (axis.kind == "detail" and not words.CITATION.sub("", cell.text)):
            entry.citations += cell.citations
        elif axis.kind == "size":
            entry.size = cell.text
        elif axis.place == "group" or (across and method and axis.index < method.index):
            entry.group = f"{cell.text} {entry.group}".strip()
        elif words.RUN_SUMMARY.fullmatch(cell.text):
            entry.summary = cell.text
        elif axis.kind == "detail" and (
            across or axis.index not in line.values or _is_own_number(axis, places, col)
        ):
            entry.ticked |= is_tick(cell.text)
            entry.details += filter(None, [_detail(axis, cell)])
            entry.citations += cell.citations if " et al" in cell.text else ()
    return entry


def _is_own_number(axis: Axis, places: Places, col: int) -> bool:
    """A depth or a size describes the method. A number among the scores describes one run."""
    headings = tuple(f"{cell.text} " for other, cell in places if other.place == "header")
    return axis.index < col and not axis.heading.startswith(headings)


def _detail(axis: Axis, cell: Cell) -> str:
    text = words.ROW_NUMBER.sub("", words.CITATION.sub("", cell.text)).strip()
    if is_missing(text) or words.CROSS.fullmatch(text) or words.COST.search(axis.heading):
        return ""
    if words.TICK.fullmatch(text):
        return axis.heading
    named = len(axis.heading) < 25 and (parse_numbers(text) or len(text) < 3)
    return f"{axis.heading} {text}".strip() if named else text


def read_size(places: Places, block: Block, across: int | None) -> float | None:
    """From a column of sizes, from a row of them, or else from the method's name."""
    sizes = [(axis.heading, cell.text) for axis, cell in places if axis.kind == "size"]
    if across is not None:
        sizes += [
            (label.text, line.values[across].text)
            for line in block.lines
            for label in line.labels.values()
            if across in line.values and words.SIZE.search(label.text)
        ]
    for heading, text in sizes if len({text for _, text in sizes}) == 1 else ():
        if len(numbers := parse_numbers(text)) == 1:
            unit = re.search(r"(?<![A-Za-z])[KMBG](?![A-Za-z])|(?i:[mb]il)", heading)
            scale = SCALES.get((numbers[0].unit or (unit[0][0] if unit else "")).lower())
            if scale or numbers[0].value > 10_000:
                return round(numbers[0].value * (scale or 1))
    name = next((cell.text for axis, cell in places if axis.kind == "method"), "")
    # "JFT-300M" and "10M frames" count data, so only billions are taken from a name.
    return size if (size := parse_size(name)) and (size >= 1e9 or "param" in name) else None
