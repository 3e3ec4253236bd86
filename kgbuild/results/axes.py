"""The levels of headings and the columns of labels around a table's scores."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from kgbuild.document import Cell
from kgbuild.results import vocabulary as words
from kgbuild.results.layout import Block, Line
from kgbuild.results.numbers import is_missing

_QUANTITY = re.compile(
    r"(?:[A-Za-zα-ω]{1,6} ?[=<>≤≥] ?|[@×x#])?\d*\.?\d+ ?(?:[%KkMx×]|m?s)?|\d/\d+"
)
# A heading that gives a count, rather than asks for one: "50 steps", "depth = 6".
_CONDITION = re.compile(r"\d+[Kk]?[- ]?[A-Za-z]{3}[\w.-]*|[\w ]+= ?[\d.]+[Kk]?")
SAMPLE = 12  # cells by which an axis is judged


@dataclass(eq=False)
class Axis:
    place: Literal["header", "label", "group"]
    index: int  # the header's row, the label's column or the group's depth
    heading: str  # what stands above the labels
    cells: list[Cell]
    kind: str = ""  # "method", "dataset", "metric", "task", "subset", "setting", "size" or "detail"

    def at(self, block: Block, line: Line, col: int) -> Cell | None:
        """Its cell for one score."""
        if self.place == "header":
            return next((cell for cell in block.headers[col] if cell.row == self.index), None)
        if self.place == "group":
            return line.groups[-1 - self.index] if self.index < len(line.groups) else None
        return line.labels.get(self.index) or line.values.get(self.index)


Places = list[tuple[Axis, Cell]]  # a score's headings and labels, the nearest first


def is_quantity(text: str) -> bool:
    return bool(_QUANTITY.fullmatch(text))


def is_tick(text: str) -> bool:
    return bool(words.TICK.fullmatch(text) or words.CROSS.fullmatch(text))


@lru_cache(maxsize=10_000)
def is_not_a_score(text: str) -> bool:
    """Whether a heading names a size, a cost, a count, a hyper-parameter or a difference."""
    text = words.ARROW.sub("", text).strip()
    bare = re.sub(r" ?[(\[].*", "", text)
    if words.METRIC.search(text) or words.METRIC_HEADING.fullmatch(bare):
        return bool(re.search(r"(?i)[Δ∆△]|gain|improv|drop\b|diff\b|reduction", bare))
    if words.COST_UNIT.search(text):
        return True
    if _CONDITION.fullmatch(bare):
        return False
    return bool(words.NOT_A_SCORE.search(bare) or words.NOT_A_SCORE_ALONE.fullmatch(bare))


def find_axes(block: Block, columns: list[int]) -> list[Axis]:
    """The axes around these score columns, the nearest to a score first."""
    rows = {cell.row for col in columns for cell in block.headers[col]}
    corners = _level_names(block)
    axes = [Axis("header", row, corners.get(row, ""), []) for row in sorted(rows, reverse=True)]
    others = sorted(block.headers.keys() - set(columns))
    axes += [Axis("label", col, _label_heading(block, col, corners), []) for col in others]
    axes += [Axis("group", depth, "", []) for depth in range(2)]
    for axis in axes:
        if axis.place == "header":
            cells = [axis.at(block, block.lines[0], col) for col in columns]
        else:
            cells = [axis.at(block, line, 0) for line in block.lines]
        axis.cells = list({c.text: c for c in cells if c and not is_missing(c.text)}.values())
    return [axis for axis in axes if axis.cells]


def _level_names(block: Block) -> dict[int, str]:
    """The corner may name each level of headings: "Dataset" above "Metric"."""
    stack = block.headers[min(block.headers)]
    names = {cell.row: cell.text for cell in stack[:-1] if heading_kind(cell.text)}
    if names and heading_kind(stack[-1].text) == "metric":
        names[stack[-1].row] = stack[-1].text
    return names


def _label_heading(block: Block, col: int, level_names: dict[int, str]) -> str:
    cells = block.headers[col]
    return " ".join(cell.text for cell in cells if level_names.get(cell.row) != cell.text)


@lru_cache(maxsize=10_000)
def heading_kind(heading: str) -> str:
    heading = re.split(r"[/\\]| ?\(", heading)[0] or heading
    return next((kind for kind, w in words.LABEL_HEADINGS.items() if w.search(heading)), "")
