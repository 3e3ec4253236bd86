"""Find the methods of a table: down a column of labels, or across a level of headings."""

import re

from kgbuild.document import Cell
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import SAMPLE, Axis, heading_kind, is_not_a_score, is_quantity, is_tick
from kgbuild.results.context import Context
from kgbuild.results.layout import Block
from kgbuild.results.numbers import parse_numbers
from kgbuild.results.text import squeeze

_METHOD = re.compile(r"(?i)method|approach|algorithm")
_KIND_OF_METHOD = re.compile(
    r"(?i)(?:baselines|variants|methods|models|approaches|supervised|-based|works?|^ours)$"
)


def method_axis(axes: list[Axis], block: Block, context: Context, own: list[str]) -> Axis | None:
    """None where the table only varies the settings of one method."""
    scores = {
        axis: _place_score(axis, block, context) + _cells_score(axis, context, own)
        for axis in axes
        if axis.place != "label" or axis.index in block.label_columns
    }
    return max((axis for axis in scores if scores[axis] > 0), key=scores.__getitem__, default=None)


def _place_score(axis: Axis, block: Block, context: Context) -> float:
    """Methods usually run down the first column."""
    kind = heading_kind(axis.heading)
    if axis.place != "label":
        named_in_corner = heading_kind(block.corner) in ("method", "dataset", "metric")
        score = 0.3 if named_in_corner and axis.place == "header" else -0.4
        score -= len(axis.cells) == 1 or axis.place == "group"
        score -= 2 * _heads_families(axis, block)
        return score + {"method": 2, "": 0}.get(kind, -2)
    if kind == "dataset" and _is_a_datasets_name(axis.heading, context):
        kind = ""  # "YouCook2 dataset" is the table's title
    if kind == "dataset" and re.fullmatch(r"(?i)[\w-]+ \w+|games?", axis.heading):
        return -5  # "Training corpus"
    # A corner that says "Dataset" or "Metric" often means the headings beside it.
    ambiguous = -0.2 if axis.index == min(block.headers) else -1.5
    score = {"method": 3.5, "": 1.2, "detail": 0.3, "setting": 0.3}.get(kind, ambiguous)
    score += len(axis.cells) / len(block.lines) / 2 - (len(axis.cells) == 1 and kind != "method")
    # Beside "Method", a column of models or architectures holds the backbones.
    score -= (
        kind == "method"
        and not _METHOD.match(axis.heading)
        and any(_METHOD.match(block.heading(col)) for col in block.label_columns)
    )
    score += 4 * (kind == "method" and any(cell.citations for cell in axis.cells[:SAMPLE]))
    kinds = sum(bool(_KIND_OF_METHOD.search(cell.text)) for cell in axis.cells)
    if 2 * kinds > len(axis.cells) and axis.index + 1 in block.label_columns:
        # "Baselines" and "Ours" only sort the methods that stand beside them.
        score -= 6 * (2 * len(axis.cells) < len(block.lines))
    if not kind and 2 * len(axis.cells) <= len(block.lines):
        # Plain words that come again and again are conditions: "random", "medium", "expert".
        score -= 1.5 * all(cell.text.islower() for cell in axis.cells)
        # "Code" and "Math" sort the benchmarks beside them.
        following = block.heading(axis.index + 1) if axis.index + 1 in block.label_columns else ""
        score -= 3 * following.lower().startswith("benchmark")
    score -= 0.1 * block.label_columns.index(axis.index)
    return score - 3 * (axis.index > max(block.value_columns))


def _is_a_datasets_name(heading: str, context: Context) -> bool:
    coined = re.match(r"\w+[A-Z\d]", heading)
    return bool(coined and context.names.describe(heading).dataset)


def _heads_families(axis: Axis, block: Block) -> bool:
    """Whether each of its headings spans several names, none of which stands under another."""
    stacks = [block.headers[col] for col in block.value_columns]
    inner = [stack[-1].text for stack in stacks if stack and stack[-1].row > axis.index]
    spans = axis.place == "header" and len(inner) > 1.5 * len(axis.cells) > 2
    return spans and len(set(inner)) == len(inner) > 5


def _cells_score(axis: Axis, context: Context, own: list[str]) -> float:
    sample = axis.cells[:SAMPLE]
    score = sum(_method_likeness(cell, context) for cell in sample) / len(sample)
    stems = tuple(map(squeeze, own))
    texts = [cell.text for cell in axis.cells if not words.REPRODUCED.search(cell.text)]
    if len(texts) > SAMPLE and sum(map(str.islower, texts)) > len(texts) / 2:
        score -= 2  # a long list of plain words: classes, subjects, games
    names = (
        squeeze(words.ROW_NUMBER.sub("", text)) for text in texts if text not in context.datasets
    )
    if any(map(words.OWN.search, texts)) or any(name.startswith(stems) for name in names):
        score += 2.5 if len(axis.cells) > 2 or axis.place == "header" else 1
    return score


def _method_likeness(cell: Cell, context: Context) -> float:
    text = words.CITATION.sub("", cell.text).strip()
    if not text:
        return 0.5
    if is_tick(text) or is_quantity(text) or parse_numbers(text) or words.AVERAGE.fullmatch(text):
        return -4
    if words.METRIC.fullmatch(text) or words.METRIC_HEADING.fullmatch(text):
        return -5
    if heading_kind(text) in ("dataset", "task", "metric"):
        return -3  # "English benchmarks"
    if (task := context.names.catalog.entry("task", text)) and task.well_known and text.isupper():
        return -3
    if words.REPRODUCED.search(text):
        return 0
    if text.lower() == "baseline" or words.OWN.search(text) or context.names.is_method(text):
        return 2.5
    if cell.citations or text != cell.text:
        return -5 if context.names.is_dataset(text) else 2
    wording = context.names.describe(cell.text)
    if not wording.rest:
        return -1.5 if wording.setting else -5
    if is_not_a_score(text) or words.DIRECTION.fullmatch(text):
        return -2
    if context.names.find("method", text):
        return 2
    return 0 if any(map(str.isupper, text[1:])) else -0.3
