"""What each level of headings and each column of labels stands for."""

import re

from kgbuild.results import vocabulary as words
from kgbuild.results.axes import (
    SAMPLE,
    Axis,
    find_axes,
    heading_kind,
    is_not_a_score,
    is_quantity,
    is_tick,
)
from kgbuild.results.context import Context
from kgbuild.results.layout import Block
from kgbuild.results.names import Wording
from kgbuild.results.numbers import parse_numbers, parse_size
from kgbuild.results.orientation import method_axis

_PARTS = re.compile(r"(?i)horizon|predict\w* length|forecasting|scal(?:e|ing) factor")
_NUMBERED_PART = re.compile(r"(?i)(?:fold|split|set|task|stage|level|scene|seq\w*|part)[-_ ]?\d+")
_SIZE_HEADING = re.compile(r"(?i)(?:model )?(?:size|scale)?|model")


def read_axes(block: Block, columns: list[int], context: Context, own: list[str]) -> list[Axis]:
    """The axes around these score columns, each with its kind."""
    axes = find_axes(block, columns)
    method = method_axis(axes, block, context, own)
    for axis in axes:
        axis.kind = "method" if axis is method else _evident_kind(axis, block, context)
    for axis in reversed(axes):
        axis.kind = axis.kind or _remaining_kind(axis, axes, block, context)
    for axis in axes:
        if method and axis.place == "label":
            axis.kind = _beside_method(axis, method, axes, block)
        elif axis.place == "label" and axis.kind == "dataset" and _has_datasets_across(axes):
            axis.kind = "detail"  # what the one method was trained on
    for axis in axes:
        guessed = axis.kind == "dataset" and not heading_kind(axis.heading)
        if (guessed or axis.kind == "subset") and any(_only_sorts(axis, a, block) for a in axes):
            axis.kind = "detail"
    return axes


def _only_sorts(axis: Axis, datasets: Axis, block: Block) -> bool:
    """Whether a column only sorts the datasets on its right into kinds: "Code", "Math"."""
    return (
        datasets.kind == "dataset"
        and axis.place == datasets.place == "label"
        and axis.index < datasets.index
        and len(axis.cells) < len(datasets.cells)
        and not _is_crossed(axis, datasets, block)
    )


def _has_datasets_across(axes: list[Axis]) -> bool:
    return any(a.place == "header" and a.kind == "dataset" and len(a.cells) > 1 for a in axes)


def _beside_method(axis: Axis, method: Axis, axes: list[Axis], block: Block) -> str:
    """The kind of a label column, now that it is known where the methods are."""
    if method.place == "header":
        return (
            "subset" if axis.kind == "detail" and axis.index in block.label_columns else axis.kind
        )
    if axis.kind != "dataset" or axis.index < method.index or _is_crossed(axis, method, block):
        return axis.kind
    # Data that changes with the method is what it was trained on.
    only = not any(other.kind == "dataset" for other in axes if other is not axis)
    return "dataset" if only and re.match(r"(?i)test|eval|data ?set", axis.heading) else "setting"


def _evident_kind(axis: Axis, block: Block, context: Context) -> str:
    """The kind that the heading, or enough of the cells, give away."""
    kind = heading_kind(axis.heading)
    sized = all(parse_numbers(c.text) and parse_size(c.text) for c in axis.cells)
    of_data = heading_kind(block.corner) == "dataset" and axis.place == "label"
    if kind == "size" or (sized and _SIZE_HEADING.fullmatch(axis.heading) and not of_data):
        return "size"
    if axis.place == "label":
        if kind in ("detail", "method") or words.COST.search(axis.heading):
            return "detail"
        if kind in ("setting", "subset") or axis.index in block.value_columns:
            return kind if kind in ("setting", "subset") else ""
    wordings = [context.names.describe(cell.text) for cell in axis.cells]
    is_named = _share([any(map(str.isupper, cell.text)) for cell in axis.cells]) > 0.5
    ordinary = all(cell.text.lower() in context.names.catalog.common_words for cell in axis.cells)
    if kind == "dataset" and len(context.datasets) == 1:
        if ordinary and context.datasets[0] not in {cell.text for cell in axis.cells}:
            return "subset"
        is_named = any(wording.dataset for wording in wordings)
    just_data = re.search(r"(?i)(?<!test )data$", axis.heading)  # mostly the training data
    if _is_under_metrics(axis, block):
        return "metric"
    if kind == "metric" or (kind == "dataset" and is_named and not just_data):
        return kind
    unknown = [wording.rest for wording in wordings if _is_name(wording)]
    innermost = axis.place == "label" or any(
        s[-1] in axis.cells for s in block.headers.values() if s
    )
    arrows = [innermost and wording.higher_is_better is not None for wording in wordings]
    known = sum(
        bool(w.metric or arrow) and not w.dataset for w, arrow in zip(wordings, arrows, strict=True)
    )
    datasets = sum(bool(wording.dataset) for wording in wordings)
    metrics = [wording.metric for wording in wordings if wording.metric]
    means = metrics and all(map(words.MEAN_OVER_CLASSES.fullmatch, metrics))
    if known and means and _share([text.islower() or text.istitle() for text in unknown]) > 0.5:
        return "subset"
    acronyms = _share([bool(re.search(r"[A-Z]{2}", text)) for text in unknown]) > 0.5
    if known >= max(1, datasets) and (known >= len(wordings) / 4 or (known > 1 and acronyms)):
        return "metric"
    if words.BY_PART.search(context.lead) and sum(map(str.isalpha, unknown)) > max(2, datasets):
        return "subset"
    if unknown and all(map(words.DIRECTION.fullmatch, unknown)) and not datasets:
        return "subset"
    likely = datasets + sum(_may_be_dataset(text, context) for text in unknown[:SAMPLE]) / 2
    named = sum(bool(wording.dataset) or _is_name(wording) for wording in wordings)
    if datasets and likely >= (0.5 if len(context.datasets) == 1 else 0.25) * named:
        return "subset" if _only_look_like_datasets(wordings, context) else "dataset"
    if _is_listed_in_caption(wordings, context):
        return "dataset"
    return "task" if _share([bool(wording.task) for wording in wordings]) >= 0.5 else ""


def _only_look_like_datasets(wordings: list[Wording], context: Context) -> bool:
    """Under a caption that names the dataset, "CS" and "S2" are sooner parts of it."""
    if len(context.datasets) != 1 or context.datasets[0] not in context.lead:
        return False
    names = [wording.dataset for wording in wordings if wording.dataset]
    entries = [context.names.catalog.entry("dataset", name) for name in names]
    short = all(len(name) < 4 and name not in context.lead for name in names)
    return short and not any(
        entry and entry.well_known and len(entry.name) > 2 for entry in entries
    )


def _is_listed_in_caption(wordings: list[Wording], context: Context) -> bool:
    """Names that stand beside a dataset's, here and in the caption, are no parts of it."""
    if not any(wording.dataset in context.datasets for wording in wordings):
        return False
    others = (w.rest for w in wordings if _is_name(w) and len(w.rest) > 2 and not w.rest.islower())
    return any(name in context.lead for name in others)


def _is_under_metrics(axis: Axis, block: Block) -> bool:
    """Whether each of its headings stands under one such as "Evaluation metrics"."""
    above = [
        len(stack) > 1 and re.fullmatch(r"(?i)(?:\w+ )?metrics", stack[-2].text)
        for stack in block.headers.values()
        if stack and stack[-1] in axis.cells
    ]
    return axis.place == "header" and len(above) > 1 and all(above)


def _remaining_kind(axis: Axis, axes: list[Axis], block: Block, context: Context) -> str:
    """Unknown names stand for whatever neither the table nor its caption has given yet."""
    kinds = {other.kind for other in axes}
    wordings = [context.names.describe(cell.text) for cell in axis.cells]
    unknown = [wording.rest for wording in wordings if _is_name(wording)][:SAMPLE]
    numeric = _share([is_quantity(text) or bool(parse_numbers(text)) for text in unknown]) > 0.5
    method = next((other for other in axes if other.kind == "method"), None)
    if _share([is_tick(cell.text) for cell in axis.cells]) >= 0.5:
        return "detail"
    beside = method and (method.place == "header") == (axis.place == "header")
    if method and beside and (axis.place == "header" or not _is_crossed(axis, method, block)):
        return "detail"
    if numeric and (_PARTS.search(context.caption) or unknown[0][0] in "×x"):
        return "subset"
    if axis.place == "label" and (axis.index in block.value_columns or (numeric and not method)):
        return "setting" if beside and not is_not_a_score(axis.heading) else "detail"
    if axis.place == "group" and not beside:
        labels = [other for other in axes if other.place == "label"]
        return "setting" if not labels or _is_crossed(axis, labels[0], block) else "detail"
    if numeric or axis.place == "group":
        return "setting"
    if not unknown or any(wording.split for wording in wordings):
        return "subset"
    if "metric" in kinds and "dataset" not in kinds and _are_cited_data(axis, context):
        return "dataset"
    if kind := _kind_of_names(unknown, kinds, context):
        return kind
    if beside or (axis.place == "label" and not method and axis.heading):
        return "setting" if beside else "detail"
    has_metric = "metric" in kinds or context.metrics or words.METRIC.search(block.corner)
    acronyms = (
        _share(
            [text.isupper() or bool(re.search(r"@|(?:[A-Z]|[a-z] ).*\d", text)) for text in unknown]
        )
        > 0.5
    )
    numbered_parts = all(map(_NUMBERED_PART.fullmatch, unknown))
    if not (has_metric or numbered_parts) and axis is axes[0] and len(axis.cells) <= 8 and acronyms:
        return "subset" if context.metric() and context.dataset else "metric"
    return "subset"


def _are_cited_data(axis: Axis, context: Context) -> bool:
    """Headings with references of their own are no parts of a dataset named only in passing."""
    in_passing = context.datasets and not any(name in context.lead for name in context.datasets)
    if axis.place != "header" or not in_passing:
        return False
    cited = [words.CITATION.sub("", cell.text) for cell in axis.cells if cell.citations]
    methods = any(context.names.find("method", text) for text in cited)
    return len(cited) > max(1, len(axis.cells) / 2) and not methods


def _kind_of_names(unknown: list[str], kinds: set[str], context: Context) -> str:
    """Whether the rest of the paper uses these as the metrics or datasets that the table lacks."""
    if "metric" not in kinds and _share([context.names.is_metric(t) for t in unknown]) >= 0.5:
        overruled = context.lead_metrics and not any(text in context.lead for text in unknown)
        return "subset" if overruled else "metric"
    # "On QA benchmarks" names a kind of dataset, and leaves each one's name to the table.
    kind_only = any(
        re.search(rf"{re.escape(name)} (?:benchmarks|data ?sets)", context.lead)
        for name in context.datasets[:1]
        if not context.names.catalog.lookup("dataset", name) or name.isupper()
    )
    if "dataset" not in kinds and (len(context.datasets) != 1 or kind_only):
        datasets = _share([_may_be_dataset(text, context) for text in unknown])
        plural = re.search(r"(?i)data ?sets|benchmarks|corpora", context.lead)
        if datasets >= 0.5 or plural or (not context.dataset and not context.datasets and datasets):
            return "dataset"
    return ""


def _may_be_dataset(text: str, context: Context) -> bool:
    short = len(context.datasets) != 1 and not text.islower() and context.abbreviated(text)
    return bool(short) or context.names.may_be_dataset(text)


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


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0
