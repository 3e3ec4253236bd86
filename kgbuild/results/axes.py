"""What each level of headings and each column of labels stands for."""

import re
from dataclasses import dataclass
from typing import Literal

from kgbuild.document import Cell
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.layout import Block, Line
from kgbuild.results.names import Wording, fold
from kgbuild.results.numbers import is_missing, parse_numbers, parse_size

_QUANTITY = re.compile(r"(?:[A-Za-zα-ω]{1,6} ?[=<>≤≥] ?|[@×x])?\d*\.?\d+ ?(?:[%KkMx×]|m?s)?")
_LANGUAGE_PAIR = re.compile(r"[A-Za-z]{2} ?(?:[-–→⇒↔]|->) ?[A-Za-z]{2}")


@dataclass(eq=False)
class Axis:
    place: Literal["header", "label", "group"]
    index: int  # the header's row, or the label's column
    heading: str  # what stands above the labels
    cells: list[Cell]
    kind: str = ""  # "method", "dataset", "metric", "task", "subset", "setting", "size" or "detail"

    def at(self, block: Block, line: Line, col: int) -> Cell | None:
        """Its cell for one score."""
        if self.place == "header":
            return next((cell for cell in block.headers[col] if cell.row == self.index), None)
        if self.place == "group":
            return line.group
        return line.labels.get(self.index) or line.values.get(self.index)


def is_quantity(text: str) -> bool:
    return bool(_QUANTITY.fullmatch(text))


def is_not_a_score(text: str) -> bool:
    """Whether a heading names a size, a cost, a count, a hyper-parameter or a difference."""
    bare = re.sub(r" ?[(\[].*", "", words.ARROW.sub("", text)).strip()
    if words.METRIC.search(bare) or words.METRIC_HEADING.fullmatch(bare):
        return bool(re.search(r"(?i)[Δ∆△]|gain|improv|drop|diff|reduction", bare))
    return bool(words.NOT_A_SCORE.search(bare) or words.NOT_A_SCORE_ALONE.fullmatch(bare))


def read_axes(block: Block, score_columns: list[int], context: Context) -> list[Axis]:
    """The axes of a block, the nearest to a score first."""
    levels: dict[int, list[Cell]] = {}
    for col in score_columns:
        for cell in block.headers[col]:
            levels.setdefault(cell.row, []).append(cell)
    axes = [Axis("header", row, "", _unique(levels[row])) for row in sorted(levels, reverse=True)]
    for col in sorted(block.headers.keys() - set(score_columns)):
        axis = Axis("label", col, block.heading(col), [])
        cells = (axis.at(block, line, col) for line in block.lines)
        axis.cells = _unique([cell for cell in cells if cell and not is_missing(cell.text)])
        axes.append(axis)
    axes.append(Axis("group", 0, "", _unique([line.group for line in block.lines if line.group])))
    axes = [axis for axis in axes if axis.cells]

    corner = block.heading(min(block.headers))
    scores = {axis: _method_score(axis, corner, block, context) for axis in axes}
    if axes and scores[best := max(axes, key=scores.__getitem__)] > 0:
        best.kind = "method"
    for axis in axes:
        axis.kind = axis.kind or _evident_kind(axis, block, context)
    for axis in reversed(axes):
        axis.kind = axis.kind or _remaining_kind(axis, axes, corner, context)
    return axes


def _unique(cells: list[Cell]) -> list[Cell]:
    return list({cell.text: cell for cell in cells}.values())


def _heading_kind(heading: str) -> str:
    heading = re.split(r"[/\\]| ?\(", heading)[0] or heading
    return next((kind for kind, w in words.LABEL_HEADINGS.items() if w.search(heading)), "")


def _is_tick(text: str) -> bool:
    return bool(words.TICK.fullmatch(text) or words.CROSS.fullmatch(text))


def _method_score(axis: Axis, corner: str, block: Block, context: Context) -> float:
    """Above 0 where the cells look like names of methods."""
    if axis.place == "label" and axis.index in block.value_columns:
        return -9
    kind = _heading_kind(axis.heading)
    if axis.place == "label":
        score = {"method": 3.5, "": 1.2, "detail": 0.3, "setting": 0.3}.get(kind, -1.5)
        score += len(axis.cells) / len(block.lines) / 2 - 0.1 * block.label_columns.index(
            axis.index
        )
        score -= 3 * (axis.index > max(block.value_columns))
    else:
        score = -0.4 + 0.7 * (
            _heading_kind(corner) in ("method", "dataset") and axis.place == "header"
        )
        score -= len(axis.cells) == 1 or axis.place == "group"
    own = [fold(name) for name in context.paper.own_names]
    if any(words.OWN.search(c.text) or fold(c.text).startswith(tuple(own)) for c in axis.cells):
        score += 2.5 if len(axis.cells) > 2 or axis.place == "header" else 1
    sample = axis.cells[:12]
    return score + sum(_method_likeness(cell, context) for cell in sample) / len(sample)


def _method_likeness(cell: Cell, context: Context) -> float:
    text = words.CITATION.sub("", cell.text).strip()
    if _is_tick(text) or is_quantity(text) or parse_numbers(text) or words.AVERAGE.fullmatch(text):
        return -4
    if context.names.is_a("method", text) or text.lower() == "baseline":
        return 2.5
    wording = context.names.describe(cell.text)
    if not wording.rest and text:
        return -1.5 if wording.setting else -5
    if is_not_a_score(text):
        return -2
    return 2 if cell.citations or text != cell.text or context.names.find("method", text) else 0


def _evident_kind(axis: Axis, block: Block, context: Context) -> str:
    """The kind that the heading, or enough of the cells, give away."""
    wordings = [context.names.describe(cell.text) for cell in axis.cells]
    kind = _heading_kind(axis.heading)
    if kind == "size" or (
        axis.place == "label"
        and re.fullmatch(r"(?i)size|", axis.heading)
        and all(parse_size(cell.text) for cell in axis.cells)
    ):
        return "size"
    if axis.place == "label" and (kind in ("detail", "method") or is_not_a_score(axis.heading)):
        return "setting" if kind == "setting" else "detail"
    if kind in ("setting", "metric", "dataset") and axis.index not in block.value_columns[1:]:
        return kind
    if _share([bool(w.metric or w.higher_is_better is not None) for w in wordings]) >= 0.4:
        return "metric"
    datasets = _share([bool(w.dataset) for w in wordings if w.dataset or _is_name(w)])
    if datasets >= (0.5 if len(context.datasets) == 1 else 0.25):
        return "dataset"
    if all(_LANGUAGE_PAIR.fullmatch(w.rest) for w in wordings if w.rest) and any(
        w.rest for w in wordings
    ):
        return "subset"
    if _share([bool(w.task) for w in wordings]) > 0.5:
        return "task"
    return "subset" if kind == "subset" else ""


def _is_name(wording: Wording) -> bool:
    return bool(wording.rest) and not words.AVERAGE.fullmatch(wording.rest)


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _remaining_kind(axis: Axis, axes: list[Axis], corner: str, context: Context) -> str:
    """Unknown names stand for whatever neither the table nor its caption has given yet."""
    kinds = {other.kind for other in axes}
    wordings = [context.names.describe(cell.text) for cell in axis.cells]
    unknown = [w.rest for w in wordings if _is_name(w) and not w.dataset]
    if axis.place == "group" or any(_is_tick(cell.text) for cell in axis.cells):
        return "detail"
    if _share([is_quantity(text) for text in unknown]) > 0.5:
        parts = re.search(
            r"(?i)horizon|(?:predict|forecast)\w* length|scal(?:e|ing) factor", context.caption
        )
        return "subset" if parts or unknown[0][0] in "×x" else "setting"
    method = next((other for other in axes if other.kind == "method"), None)
    if (
        method
        and method.place == axis.place
        and (axis.place == "header" or axis.index > method.index)
    ):
        return "detail"
    if not unknown or any(w.split for w in wordings):
        return "subset"
    if axis.place == "label" and axis.heading and method and method.place == "label":
        return "detail"
    has_metric = "metric" in kinds or context.metrics or words.METRIC.search(corner)
    innermost = axis is axes[0] or (axis.place == "label" and method and method.place == "header")
    metrics = _share(
        [context.names.is_a("metric", text) and not text.istitle() for text in unknown]
    )
    if innermost and "metric" not in kinds and metrics > 0.5:
        return "metric"
    if "dataset" not in kinds and len(context.datasets) != 1:
        datasets = _share([context.names.is_a("dataset", text) for text in unknown])
        if datasets >= 0.3 or (
            (has_metric or not innermost) and (context.datasets or not context.dataset)
        ):
            return "dataset"
    if innermost and not has_metric and len(unknown) <= 8:
        return "metric"
    return (
        "subset" if axis.place == "header" or not method or method.place == "header" else "detail"
    )
