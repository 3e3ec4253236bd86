"""What each level of headings and each column of labels stands for."""

import re
from dataclasses import dataclass
from typing import Literal

from kgbuild.document import Cell
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.layout import Block, Line
from kgbuild.results.names import Wording
from kgbuild.results.numbers import is_missing, parse_numbers, parse_size

from kgbuild.results.text import squeeze

_QUANTITY = re.compile(
    r"(?:[A-Za-zα-ω]{1,6} ?[=<>≤≥] ?|[@×x#])?\d*\.?\d+ ?(?:[%KkMx×]|m?s)?|\d/\d+"
)
_DIRECTION = re.compile(r"[A-Za-z]{2} ?[-–] ?[A-Za-z]{2}|\w+ ?(?:[→⇒↔]|->) ?\w+")
_PARTS = re.compile(r"(?i)horizon|(?:predict|forecast)\w* length|scal(?:e|ing) factor")
_SAMPLE = 12  # cells by which an axis is judged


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


def is_quantity(text: str) -> bool:
    return bool(_QUANTITY.fullmatch(text))


def is_tick(text: str) -> bool:
    return bool(words.TICK.fullmatch(text) or words.CROSS.fullmatch(text))


def is_not_a_score(text: str) -> bool:
    """Whether a heading names a size, a cost, a count, a hyper-parameter or a difference."""
    text = words.ARROW.sub("", text).strip()
    bare = re.sub(r" ?[(\[].*", "", text)
    if words.METRIC.search(text) or words.METRIC_HEADING.fullmatch(bare):
        return bool(re.search(r"(?i)[Δ∆△]|gain|improv|drop\b|diff\b|reduction", bare))
    if words.COST_UNIT.search(text):
        return True
    return bool(words.NOT_A_SCORE.search(bare) or words.NOT_A_SCORE_ALONE.fullmatch(bare))


def read_axes(block: Block, columns: list[int], context: Context, own: list[str]) -> list[Axis]:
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
    axes = [axis for axis in axes if axis.cells]

    scores = {axis: _method_score(axis, block, context, own) for axis in axes}
    if axes and scores[best := max(axes, key=scores.__getitem__)] > 0:
        best.kind = "method"
    for axis in axes:
        axis.kind = axis.kind or _evident_kind(axis, block, context)
    for axis in reversed(axes):
        axis.kind = axis.kind or _remaining_kind(axis, axes, block, context)
    if method := next((axis for axis in axes if axis.kind == "method"), None):
        for axis in axes:
            axis.kind = (
                _beside_method(axis, method, axes, block) if axis.place == "label" else axis.kind
            )
    return axes


def _beside_method(axis: Axis, method: Axis, axes: list[Axis], block: Block) -> str:
    """The kind of a label column, now that it is known where the methods are."""
    if method.place == "header":
        return (
            "subset" if axis.kind == "detail" and axis.index in block.label_columns else axis.kind
        )
    if (
        axis.kind == "dataset"
        and axis.index > method.index
        and not _is_crossed(axis, method, block)
    ):
        # Data that changes with the method is what it was trained on.
        elsewhere = any(other.kind == "dataset" for other in axes if other is not axis)
        return (
            "setting"
            if elsewhere or not re.match(r"(?i)(?:test|eval|data ?set)", axis.heading)
            else "dataset"
        )
    return axis.kind


def _level_names(block: Block) -> dict[int, str]:
    """The corner may name each level of headings: "Dataset" above "Metric"."""
    stack = block.headers[min(block.headers)]
    names = {cell.row: cell.text for cell in stack[:-1] if _heading_kind(cell.text)}
    if names and _heading_kind(stack[-1].text) == "metric":
        names[stack[-1].row] = stack[-1].text
    return names


def _label_heading(block: Block, col: int, level_names: dict[int, str]) -> str:
    cells = block.headers[col]
    return " ".join(cell.text for cell in cells if level_names.get(cell.row) != cell.text)


def _heading_kind(heading: str) -> str:
    heading = re.split(r"[/\\]| ?\(", heading)[0] or heading
    return next((kind for kind, w in words.LABEL_HEADINGS.items() if w.search(heading)), "")


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _method_score(axis: Axis, block: Block, context: Context, own: list[str]) -> float:
    """Above 0 where the cells look like names of methods."""
    if axis.place == "label":
        if axis.index in block.value_columns:
            return -9
        kind = _heading_kind(axis.heading)
        # A corner that says "Dataset" or "Metric" often means the headings beside it.
        ambiguous = -0.2 if axis.index == min(block.headers) else -1.5
        score = {"method": 3.5, "": 1.2, "detail": 0.3, "setting": 0.3}.get(kind, ambiguous)
        if len(axis.cells) == 1 and kind != "method":
            score -= 1
        score += len(axis.cells) / len(block.lines) / 2 - 0.1 * block.label_columns.index(
            axis.index
        )
        score -= 3 * (axis.index > max(block.value_columns))
    else:
        corner = _heading_kind(block.corner)
        score = -0.4 + 0.7 * (corner in ("method", "dataset", "metric") and axis.place == "header")
        score -= len(axis.cells) == 1 or axis.place == "group"
        score += {"method": 2, "": 0}.get(_heading_kind(axis.heading), -2)
    stems = tuple(map(squeeze, own))
    if any(words.OWN.search(c.text) or squeeze(c.text).startswith(stems) for c in axis.cells):
        score += 2.5 if len(axis.cells) > 2 or axis.place == "header" else 1
    sample = axis.cells[:_SAMPLE]
    return score + sum(_method_likeness(cell, context) for cell in sample) / len(sample)


def _method_likeness(cell: Cell, context: Context) -> float:
    text = words.CITATION.sub("", cell.text).strip()
    if not text:
        return 0.5
    if is_tick(text) or is_quantity(text) or parse_numbers(text) or words.AVERAGE.fullmatch(text):
        return -4
    if words.METRIC.fullmatch(text) or words.METRIC_HEADING.fullmatch(text):
        return -5
    if text.lower() == "baseline" or words.OWN.search(text) or context.names.is_method(text):
        return 2.5
    wording = context.names.describe(cell.text)
    if not wording.rest:
        return -1.5 if wording.setting else -5
    if is_not_a_score(text) or _DIRECTION.fullmatch(text):
        return -2
    if cell.citations or text != cell.text or context.names.find("method", text):
        return 2
    return 0 if any(map(str.isupper, text[1:])) else -0.3


def _evident_kind(axis: Axis, block: Block, context: Context) -> str:
    """The kind that the heading, or enough of the cells, give away."""
    kind = _heading_kind(axis.heading)
    sized = all(parse_numbers(c.text) and parse_size(c.text) for c in axis.cells)
    if kind == "size" or (
        sized and re.fullmatch(r"(?i)(?:model )?(?:size|scale)?|model", axis.heading)
    ):
        return "size"
    if axis.place == "label":
        if kind in ("detail", "method") or words.COST.search(axis.heading):
            return "detail"
        if kind in ("setting", "subset") or axis.index in block.value_columns:
            return kind if kind in ("setting", "subset") else ""
    wordings = [context.names.describe(cell.text) for cell in axis.cells]
    plain = not any(
        is_quantity(cell.text.split()[0]) or cell.text.islower() for cell in axis.cells[:1]
    )
    if kind == "metric" or (
        kind == "dataset" and plain and not re.search(r"(?i)(?<!test )data$", axis.heading)
    ):
        return kind
    unknown = [wording.rest for wording in wordings if _is_name(wording)]
    known = sum(bool(w.metric or w.higher_is_better is not None) for w in wordings if not w.dataset)
    datasets = sum(bool(wording.dataset) for wording in wordings)
    if known and known >= 0.25 * len(wordings) and known >= datasets:
        return "metric"
    if unknown and all(map(_DIRECTION.fullmatch, unknown)) and not datasets:
        return "subset"
    likely = datasets + sum(map(context.names.may_be_dataset, unknown[:_SAMPLE])) / 2
    named = sum(bool(wording.dataset) or _is_name(wording) for wording in wordings)
    if datasets and likely >= (0.5 if len(context.datasets) == 1 else 0.25) * named:
        return "dataset"
    return "task" if _share([bool(wording.task) for wording in wordings]) >= 0.5 else ""


def _is_name(wording: Wording) -> bool:
    return bool(wording.rest) and not wording.dataset and not words.AVERAGE.fullmatch(wording.rest)


def _is_crossed(axis: Axis, method: Axis, block: Block) -> bool:
    """Whether the same methods come again under each of the axis's labels."""
    pairs = {
        (label.text, name.text)
        for line in block.lines
        if (label := axis.at(block, line, 0)) and (name := method.at(block, line, 0))
    }
    return len(pairs) >= 1.5 * max(len(axis.cells), len(method.cells))


def _remaining_kind(axis: Axis, axes: list[Axis], block: Block, context: Context) -> str:
    """Unknown names stand for whatever neither the table nor its caption has given yet."""
    kinds = {other.kind for other in axes}
    wordings = [context.names.describe(cell.text) for cell in axis.cells]
    unknown = [wording.rest for wording in wordings if _is_name(wording)][:_SAMPLE]
    numeric = _share([is_quantity(text) or bool(parse_numbers(text)) for text in unknown]) > 0.5
    method = next((other for other in axes if other.kind == "method"), None)
    if any(is_tick(cell.text) for cell in axis.cells):
        return "detail"
    beside = method and (method.place == "header") == (axis.place == "header")
    if method and beside and (axis.place == "header" or not _is_crossed(axis, method, block)):
        return "detail"
    if numeric and (_PARTS.search(context.caption) or unknown[0][0] in "×x"):
        return "subset"
    if axis.place == "label" and (axis.index in block.value_columns or (numeric and not method)):
        return "setting" if beside and not is_not_a_score(axis.heading) else "detail"
    if numeric or axis.place == "group":
        return "setting"
    if not unknown or any(wording.split for wording in wordings):
        return "subset"

    if "metric" not in kinds and _share([context.names.is_metric(t) for t in unknown]) >= 0.5:
        return (
            "subset"
            if context.lead_metrics and not any(text in context.lead for text in unknown)
            else "metric"
        )
    if "dataset" not in kinds and len(context.datasets) != 1:
        listed = squeeze(" ".join(context.datasets))
        datasets = _share(
            [context.names.may_be_dataset(t) or squeeze(t) in listed for t in unknown]
        )
        plural = re.search(r"(?i)data ?sets|benchmarks|corpora", context.lead)
        if datasets >= 0.5 or plural or (not context.dataset and not context.datasets and datasets):
            return "dataset"
    if beside or (axis.place == "label" and not method and axis.heading):
        return "setting" if beside else "detail"
    has_metric = "metric" in kinds or context.metrics or words.METRIC.search(block.corner)
    acronyms = _share([text.isupper() or bool(re.search(r"[@\d]", text)) for text in unknown]) > 0.5
    if not has_metric and axis is axes[0] and len(axis.cells) <= 8 and acronyms:
        return "subset" if context.metric() and context.dataset else "metric"
    return "subset"
