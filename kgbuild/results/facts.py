"""What the headings and labels around one cell say about its score."""

import re
from dataclasses import dataclass, replace

from kgbuild.document import Cell
from kgbuild.extraction import EntityType
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, is_quantity
from kgbuild.results.context import Context
from kgbuild.results.names import Wording, find_metrics, split_of
from kgbuild.results.numbers import is_missing
from kgbuild.results.text import join, squeeze

Places = list[tuple[Axis, Cell]]  # a score's headings and labels, the nearest first

_CUTOFF = re.compile(r"(?:@ ?|(?:[kKnN]|t?IoU) ?= ?)?(\d*\.?\d+%?|L)")
_OPEN_CUTOFF = re.compile(r" ?@ ?(?:[kKnN]|t?IoU)?$|(?<=-)[kKnN]$")
_FAMILY = re.compile(r"(?i)(rouge|bleu|rank|top)-?|hits?|recall|precision|ndcg|m?ap|cmc|pass")
_SHAPED_AP = re.compile(r"(m?AP) ?(b|bb|b?box|m|mk|mask)(?: ?(50|75|[SML]))?")
_ALTERNATIVES = re.compile(r"(?<![\w@.&-])[\w@.&-]+(?: ?[/|] ?[\w@.&-]+)+")
_WHOLE = re.compile(rf"{words.AVERAGE.pattern}|(?i:original|standard)")
_GENERIC = re.compile(
    r"(?i)(?:(?:evaluation|target|downstream|eval\.?) )?"
    r"(?:data ?set|metric|method|model|result|performance|task|evaluation|benchmark|score|measure|value)s?"
)


@dataclass
class Facts:
    task: str | None = None
    dataset: str | None = None
    metric: str | None = None
    subset: str | None = None
    split: Split | None = None
    setting: str | None = None
    higher_is_better: bool | None = None
    inferred: tuple[EntityType, ...] = ()
    headings: tuple[str, ...] = ()
    lost_metric: bool = False  # the other columns or rows name theirs, and this one does not


def gather_facts(places: Places, axes: list[Axis], corner: str, context: Context) -> Facts:
    facts = Facts(headings=(*(cell.text for axis, cell in places if axis.kind != "method"), corner))
    present = {axis for axis, _ in places}
    facts.lost_metric = any(axis.kind == "metric" and axis not in present for axis in axes)
    places = [(axis, cell) for axis, cell in places if not is_missing(cell.text)]
    numbered, metric = _numbered_metric(places, corner, context)
    for axis, cell in places:
        if cell is numbered or axis.kind == "size":
            continue
        if axis.kind == "method" or (axis.kind == "detail" and axis.place == "label"):
            _add_from_method(facts, axis, cell, context)
        elif re.match(r"(?i)(?:pre-?)?train(?:ed|ing)? (?:on|with) ", cell.text):
            facts.setting = join(facts.setting, cell.text)
        elif axis.kind == "subset" and axis.place == "label" and cell.text.isdigit():
            facts.subset = join(f"{axis.heading} {cell.text}".strip(), facts.subset)
        elif axis.kind == "setting" and axis.place == "label":
            facts.setting = join(facts.setting, _labelled_setting(axis.heading, cell.text))
        else:
            _add(facts, axis, context.names.describe(cell.text))
    in_corner = context.names.describe(corner)
    facts.metric = metric or facts.metric or next((m.text for m in find_metrics(corner)), None)
    facts.metric = _completed(facts.metric, axes, context) if facts.metric else None
    if not any(corner == cell.text for axis in axes for cell in axis.cells):
        facts.dataset = facts.dataset or in_corner.dataset
    if not facts.dataset:
        _add_dataset_from_text(facts, places, context)
    if facts.subset and facts.dataset:
        parts = [part for part in facts.subset.split(", ") if not _WHOLE.fullmatch(part)]
        facts.subset = ", ".join(parts) or None
    if not facts.subset and context.language and context.language not in (facts.dataset or ""):
        facts.subset = context.language
    if not (facts.setting and words.SETTING.search(facts.setting)):
        stated = context.paper.setting_of(facts.dataset) if facts.dataset else None
        facts.setting = join(facts.setting, context.setting or stated)
    if facts.higher_is_better is None:
        facts.higher_is_better = context.higher_is_better
    return facts


def facts_of_part(facts: Facts, part: int, parts: int, context: Context) -> Facts:
    """The facts of one score of a cell, which may hold several: "45.2/49.7"."""
    if parts == 1:
        if facts.metric or (facts.lost_metric and len(context.lead_metrics) != 1):
            return facts
        inferred = facts.inferred if context.metrics else (*facts.inferred, "metric")
        return replace(
            facts, metric=context.metric(facts.dataset, facts.task, facts.subset), inferred=inferred
        )
    for text in (*facts.headings, context.caption):
        if not (names := _alternatives(text, parts)):
            continue
        wording = context.names.describe(names[part])
        if wording.metric or (facts.metric and "/" in facts.metric and names[0] in facts.metric):
            return replace(facts, metric=wording.metric or names[part])
        if facts.dataset and facts.dataset.endswith(f" {names[0]}"):  # "SQuAD 1.1/2.0"
            version = facts.dataset.removesuffix(names[0]) + names[part]
            return facts_of_part(replace(facts, dataset=version, subset=None), 0, 1, context)
        if wording.split or wording.setting or wording.dataset or text is not context.caption:
            single = replace(
                facts,
                dataset=wording.dataset or facts.dataset,
                split=wording.split or facts.split,
                setting=wording.setting or facts.setting,
                subset=join(None if "/" in (facts.subset or "") else facts.subset, wording.rest),
            )
            return facts_of_part(single, 0, 1, context)
    if not facts.metric and len(context.metrics) == parts:
        return replace(facts, metric=context.metrics[part])
    return replace(facts, metric=None)  # nothing says what each of the scores is


def _alternatives(text: str, parts: int) -> list[str]:
    """The names in "PSNR/SSIM" or "R@1/5/10", if there are as many as the cell has scores."""
    text = words.ARROW.sub("", re.sub(r" ?\((?:%|dB)\)", "", text))
    text = re.sub(r"(?<=[\w.]) \(([\w@.-]+)\)$", r"/\1", text) if "/" not in text else text
    for match in _ALTERNATIVES.finditer(text):
        names = re.split(r" ?[/|] ?", match[0].rstrip("."))
        if len(names) == parts:
            stem = re.sub(r"[\d.]+$", "", names[0])
            short = [stem != names[0] and re.fullmatch(r"[\d.]+|L", name) for name in names]
            return [stem + name if cut else name for name, cut in zip(names, short, strict=True)]
    return []


def _numbered_metric(
    places: Places, corner: str, context: Context
) -> tuple[Cell | None, str | None]:
    """ "Recall@K" over "1", "5" and "10" names three metrics. Returns the number's cell too."""
    for axis, cell in places:
        if axis.kind == "method" or not (cutoff := _CUTOFF.fullmatch(cell.text)):
            continue
        headings = [axis.heading, *(c.text for a, c in places if a.kind != "method"), corner]
        named = [m for text in headings if (m := context.names.describe(text).metric)]
        for metric in named[:1] or context.metrics[:1]:
            family = _OPEN_CUTOFF.sub("", metric)
            known = _FAMILY.fullmatch(family) if axis.place == "header" else None
            if known and known[1]:
                return cell, f"{known[1]}-{cutoff[1]}"
            if (
                cell.text[0] == "@"
                or (family != metric and axis.kind != "detail")
                or (known and named)
            ):
                return cell, f"{family}@{cutoff[1]}"
    return None, None


def _add_from_method(facts: Facts, axis: Axis, cell: Cell, context: Context) -> None:
    """A method's label may carry its condition: "BERT (ensemble)", "GPT-3 5-shot", "Ours (dev)"."""
    if words.TICK.fullmatch(cell.text):
        facts.setting = join(facts.setting, ", ".join(words.SETTING.findall(axis.heading)))
        return
    if (summary := words.RUN_SUMMARY.fullmatch(cell.text)) and summary[2]:
        facts.setting = join(facts.setting, "best run")
    said = f"{cell.text} {context.footnote(cell.marks) if axis.kind == 'method' else ''}"
    for match in words.SETTING.finditer(said):
        if not re.search(r"(?i)(?:w/o|without|no|not) $", said[: match.start()]):
            facts.setting = join(facts.setting, match[0])
    if aside := re.search(r"(?i)(?:\(|^)(dev|val|validation|test)(?: set)?(?:\)|$)", cell.text):
        facts.split = facts.split or split_of(aside[1])


def _add(facts: Facts, axis: Axis, wording: Wording) -> None:
    rest: str | None = wording.rest
    if wording.split == "train" and not rest and len(axis.cells) > 5:
        rest = "train"  # a class, among "bus" and "car"
    else:
        facts.split = facts.split or wording.split
    facts.task = facts.task or wording.task
    facts.setting = join(facts.setting, wording.setting)
    if facts.higher_is_better is None:
        facts.higher_is_better = wording.higher_is_better
    if wording.metric and (axis.kind == "metric" or words.METRIC.search(wording.metric)):
        facts.metric = _join_metrics(wording.metric, facts.metric)
    elif wording.metric:
        rest = wording.metric
    if (
        wording.dataset
        and axis.kind in ("subset", "metric")
        and not (wording.split or wording.metric)
        and len(axis.cells) > 2
    ):
        rest = join(wording.dataset, rest, " ")
    elif wording.dataset:
        facts.dataset = facts.dataset or wording.dataset
        facts.subset = join(rest, facts.subset)
        return
    if rest and not _GENERIC.fullmatch(rest):
        _add_unknown(facts, axis, rest)


def _add_unknown(facts: Facts, axis: Axis, text: str) -> None:
    """A name that nothing knows is of the same kind as those beside it."""
    kind = "subset" if words.AVERAGE.fullmatch(text) and axis.kind != "detail" else axis.kind
    if words.ADDITION.fullmatch(text) and kind != "detail":
        facts.setting = join(facts.setting, text)
    elif kind == "dataset" and not facts.dataset:
        facts.dataset = text
    elif kind == "metric" and not facts.metric and not is_quantity(text):
        facts.metric = text
    elif kind == "task":
        facts.task = facts.task or text
    elif kind == "setting":
        facts.setting = join(text, facts.setting)
    elif facts.setting and is_quantity(facts.setting) and not facts.subset:
        facts.setting = f"{text}: {facts.setting}"  # "Number of labels" over "250"
    elif kind != "detail" and not (axis.place == "header" and facts.dataset):
        # A heading over datasets, such as "English benchmarks", is no part of them.
        facts.subset = join(text, facts.subset)


def _join_metrics(outer: str, inner: str | None) -> str:
    """ "Accuracy" over "Top-1" is one name, and "Error" over "RMSE" adds nothing."""
    if inner and re.fullmatch(r"(?i)top.?\d+|macro|micro", inner) and len(outer) < 20:
        return f"{inner} {outer}"
    return inner or outer


def _completed(metric: str, axes: list[Axis], context: Context) -> str:
    """ "Top-1" may be an accuracy or an error, and "R" recall or ROUGE. The caption says which."""
    if re.fullmatch(r"(?i)top.?\d+", metric):
        kinds = {
            "err" in name.lower() for name in context.metrics if re.search("(?i)acc|err", name)
        }
        return f"{metric} {'error' if kinds.pop() else 'accuracy'}" if len(kinds) == 1 else metric
    headings = [cell.text for axis in axes if axis.kind == "metric" for cell in axis.cells]
    if (shape := _SHAPED_AP.fullmatch(metric)) and any(
        re.match(r"m?AP ?b", text) for text in headings
    ):
        # Beside the box AP, "APm" is the mask AP and not that of medium objects.
        return f"{'box' if shape[2][0] == 'b' else 'mask'} {shape[1]}{shape[3] or ''}"
    short = metric.rstrip(".").lower()
    if len(short) > 4 or not short.isalpha() or words.METRIC.fullmatch(metric):
        return metric
    spelled = [name for name in context.metrics if name.lower().startswith(short)]
    if len(spelled) == 1:
        return spelled[0]
    initials = {text[0] for text in headings}
    names = [name for name in ("Precision", "Recall") if name.lower().startswith(short)]
    return names[0] if names and initials >= {"P", "R"} else metric


def _labelled_setting(heading: str, text: str) -> str | None:
    if words.CROSS.fullmatch(text) or text.lower() == "none":
        return None
    if words.TICK.fullmatch(text):
        return heading
    text = words.CITATION.sub("", text)
    if re.search(r"(?i)shots?", heading) and text.isdigit():
        return f"{text}-shot"
    plain = words.SETTING.fullmatch(text) or re.fullmatch(r"(?i)settings?|", heading)
    return text if plain else f"{heading}: {text}"


def _add_dataset_from_text(facts: Facts, places: Places, context: Context) -> None:
    listed = {squeeze(c.text) for axis, _ in places if axis.kind == "dataset" for c in axis.cells}
    if len(listed) > 1:
        # An average over several datasets belongs to none of them, but maybe to their suite.
        suites = [n for n in context.datasets if not any(squeeze(n) in name for name in listed)]
        facts.dataset = (
            suites[0]
            if len(context.datasets) == len(suites) == 1 and suites[0] in context.lead
            else None
        )
        return
    tasks = any(axis.kind == "task" and len(axis.cells) > 1 for axis, _ in places)
    by_task = tasks and facts.task and len(context.datasets) != 1
    facts.dataset = context.dataset_of(facts.task or "") if by_task else context.dataset

    if not context.datasets:
        facts.inferred = ("dataset",)
    elif not facts.dataset and facts.subset:
        holders = [name for name in context.datasets if squeeze(facts.subset) in squeeze(name)]
        if len(holders) == 1:
            facts.dataset, facts.subset = holders[0], None
