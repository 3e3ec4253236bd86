"""What the headings and labels around one cell say about its score."""

import re
from dataclasses import dataclass, replace

from kgbuild.document import Cell
from kgbuild.extraction import EntityType
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, Places, heading_kind, is_quantity
from kgbuild.results.context import Context, distinct
from kgbuild.results.lists import alternatives
from kgbuild.results.metrics import numbered_metric, spell_out, stack_metrics
from kgbuild.results.names import Wording, find_metrics, is_metric_name, singular, split_of
from kgbuild.results.numbers import is_missing
from kgbuild.results.text import join, squeeze

_WHOLE = re.compile(rf"{words.AVERAGE.pattern}|(?i:original|standard)")
_GENERIC = re.compile(
    r"(?i)(?:(?:evaluation|target|downstream|eval\.?) )?"
    r"(?:data ?set|metric|method|model|result|performance|task|evaluation|benchmark|score|measure"
    r"|value)s?"
)
_MEASURED_IN = re.compile(r"([A-Z][^()]+) \(([^()]+)\)")
_VERSION = re.compile(r"v?[1-9]\.\d")
_LEADING_NAME = re.compile(r"([A-Z][\w-]*[A-Z\d]) (?:\d+ )?\w+$")
_TRAINED_ON = re.compile(
    r"(?i)(?:(?:pre-?)?train(?:ed|ing)? "
    r"|.*pre-?train(?:ed|ing)\b(?!.*(?:test|eval|→)).*)(?:on|with) "
    r"|.* (?:for (?:pre-?)?training|pre-?train(?:ed|ing)(?: models?)?)$"
)
_SPLIT_ASIDE = re.compile(r"(?i)(?:\(|^)(dev|val|validation|test)(?: set)?(?:\)|$)")
_NO_CONDITION = re.compile(r"(?i)\b(?:w/o|without|no|not) $|[a-z]{5}-$")  # denied, or in a name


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
    among_others: bool = False  # the table has several datasets
    lost_metric: bool = False  # the other columns or rows name theirs, and this one does not


Condition = tuple[str | None, Split | None]  # a setting and a split


class FactReader:
    """Reads the facts of one block's scores. Most of them share theirs with a row or a column."""

    def __init__(self, axes: list[Axis], corner: str, context: Context) -> None:
        self._axes = axes
        self._corner = corner
        self._context = context
        self._conditions: dict[tuple[Axis, str, str], Condition] = {}
        self._known: dict[object, Facts] = {}

    def read(self, places: Places, part: int, parts: int) -> Facts:
        """The facts of one score of a cell, which may hold several: "45.2/49.7"."""
        setting, split = None, None
        others = []
        for axis, cell in places:
            if axis.kind == "method" or (axis.kind == "detail" and axis.place == "label"):
                said = self._condition(axis, cell)
                setting, split = join(setting, said[0]), split or said[1]
            elif axis.kind != "size":
                others.append((axis, cell))
        key = (setting, split, part, parts, *((axis, cell.text) for axis, cell in others))
        if key not in self._known:
            facts = self._gather(others, (setting, split))
            self._known[key] = _of_part(facts, part, parts, self._context)
        return self._known[key]

    def _condition(self, axis: Axis, cell: Cell) -> Condition:
        """What a method's label says of its run: "BERT (ensemble)", "Ours (dev)"."""
        key = (axis, cell.text, cell.marks)
        if key not in self._conditions:
            said = axis.heading if words.TICK.fullmatch(cell.text) else cell.text
            if re.fullmatch(r"(?i)type|modality|category", axis.heading):
                said = ""  # what kind of model it is, not how it was run
            said += f" {self._context.footnote(cell.marks)}"
            summary = words.RUN_SUMMARY.fullmatch(cell.text)
            setting = "best run" if summary and summary[2] else None
            for match in words.SETTING.finditer(said):
                if not _NO_CONDITION.search(said, max(0, match.start() - 9), match.start()):
                    setting = join(setting, match[0])
            aside = _SPLIT_ASIDE.search(cell.text)
            self._conditions[key] = setting, split_of(aside[1]) if aside else None
        return self._conditions[key]

    def _gather(self, places: Places, condition: Condition) -> Facts:
        context, corner = self._context, self._corner
        places = _without_outdated_title(places, context)
        facts = Facts(headings=(*(cell.text for _, cell in places), corner))
        present = {axis for axis, _ in places}
        facts.lost_metric = any(a.kind == "metric" and a not in present for a in self._axes)
        facts.among_others = any(a.kind == "dataset" and len(a.cells) > 1 for a in self._axes)
        numbered = numbered_metric(places, corner, context)
        for axis, cell in places:
            if not is_missing(cell.text) and not (numbered and cell is numbered[0]):
                _add_place(facts, axis, cell, context)
        facts.setting, facts.split = join(facts.setting, condition[0]), facts.split or condition[1]
        in_corner = next((hit.text for hit in find_metrics(corner)), None)
        if metric := numbered[1] if numbered else facts.metric or in_corner:
            facts.metric = spell_out(metric, self._axes, context)
        if not any(corner == cell.text for axis in self._axes for cell in axis.cells):
            facts.dataset = facts.dataset or context.names.describe(corner).dataset
        if not facts.dataset:
            _add_dataset_from_text(facts, places, context)
        _add_from_caption(facts, context)
        return facts


def _without_outdated_title(places: Places, context: Context) -> Places:
    """A dataset's name across the top of a table holds only until another's stands across it."""
    spans = {
        (cell.col, cell.col_span)
        for axis, cell in places
        if axis.place == "group" and context.names.describe(cell.text).dataset
    }
    return [
        (axis, cell)
        for axis, cell in places
        if axis.place != "header"
        or (cell.col, cell.col_span) not in spans
        or not context.names.describe(cell.text).dataset
    ]


def _add_place(facts: Facts, axis: Axis, cell: Cell, context: Context) -> None:
    if _TRAINED_ON.match(cell.text):
        facts.setting = join(facts.setting, cell.text)
    elif axis.kind == "subset" and axis.heading and is_quantity(cell.text):
        facts.subset = join(f"{axis.heading} {cell.text}", facts.subset)
    elif axis.kind == "setting" and axis.place == "label":
        facts.setting = join(facts.setting, _labelled_setting(axis.heading, cell.text))
    else:
        wording = context.names.describe(cell.text)
        if axis.kind == "dataset" and not wording.dataset and len(context.datasets) > 1:
            names = context.abbreviated(wording.rest)
            if len(names) == 1 and "+" not in wording.rest:
                wording = wording._replace(dataset=names[0], rest="")
        if axis.kind == "dataset" and not wording.dataset:
            wording = _apart_from_metric(wording)
        if (
            wording.dataset
            and not wording.metric
            and _is_listed_part(wording.dataset, axis, context)
        ):
            wording = wording._replace(dataset=None, rest=cell.text)
        if wording.dataset and axis.place == "header" and _is_part(facts, wording.dataset, context):
            facts.dataset, facts.subset = None, join(facts.dataset, facts.subset)
        _add(facts, axis, wording)


def _apart_from_metric(wording: Wording) -> Wording:
    """Among datasets, "Zorbia (EM)" is one too, although nothing knows it."""
    both = _MEASURED_IN.fullmatch(wording.metric or "")
    if both and is_metric_name(both[2]) and not words.METRIC.search(both[1]):
        return wording._replace(metric=both[2], rest=both[1])
    return wording


def _is_listed_part(name: str, axis: Axis, context: Context) -> bool:
    """Scenes and sources are parts of the table's dataset, even where one has a dataset's name."""
    said = len(context.datasets) == 1 and (heading_kind(axis.heading) == "subset" or len(name) < 4)
    return axis.kind == "subset" and bool(said or words.BY_PART.search(context.lead))


def _is_part(facts: Facts, outer: str, context: Context) -> bool:
    """Whether the name that stood under a dataset's heading is a part of it: "News" under STS."""
    if not facts.dataset or squeeze(outer)[:3] in squeeze(facts.dataset):
        return False
    catalog = context.names.catalog
    inner = catalog.entry("dataset", facts.dataset)
    ordinary = facts.dataset.lower() in catalog.common_words or facts.dataset.istitle()
    return not inner or (ordinary and facts.dataset.isalpha() and not inner.well_known)


def _add_from_caption(facts: Facts, context: Context) -> None:
    if facts.subset and not (facts.among_others and not facts.dataset):
        parts = [part for part in facts.subset.split(", ") if not _WHOLE.fullmatch(part)]
        facts.subset = ", ".join(parts) or None
    if (
        context.language
        and not facts.among_others
        and context.language not in (facts.dataset or "")
    ):
        facts.subset = facts.subset or context.language
    if not words.SETTING.search(facts.setting or ""):
        facts.setting = join(facts.setting, context.setting)
    if facts.dataset and "shot" not in (facts.setting or ""):
        own_setting = context.paper.setting_of(facts.dataset)
        facts.setting = join(facts.setting, own_setting or context.shots)
    facts.setting = facts.setting and one_spelling(facts.setting)
    if facts.higher_is_better is None:
        facts.higher_is_better = context.higher_is_better


def one_spelling(setting: str) -> str:
    """Results are compared under the same setting, so "Five-shot" must equal "5 shots"."""
    return words.SETTING.sub(_usual_spelling, setting)


def _usual_spelling(setting: re.Match[str]) -> str:
    text = setting[0].lower()
    for spellings, spelling in words.SETTING_SPELLINGS:
        text = spellings.sub(spelling, text)
    return text


def _add(facts: Facts, axis: Axis, wording: Wording) -> None:
    rest: str | None = wording.rest
    splits = (split_of(cell.text) for cell in axis.cells)
    if (
        wording.split == "train"
        and not rest
        and not {"dev", "test"} & set(splits)
        and len(axis.cells) > 2
    ):
        rest = "train"  # a class, among "bus" and "car"
    else:
        facts.split = facts.split or wording.split
    facts.task = facts.task or wording.task
    facts.setting = join(facts.setting, wording.setting)
    if facts.higher_is_better is None:
        facts.higher_is_better = wording.higher_is_better
    # Among datasets, "PQ" is sooner short for one than the panoptic quality.
    among_datasets = (
        axis.kind == "dataset" and not (wording.dataset or rest) and len(wording.metric or "") < 3
    )
    # "SICK (ρ)" names a metric, but "ANLI R1" a round.
    qualifies = wording.dataset and not (wording.metric or "").isascii()
    if (
        wording.metric
        and not among_datasets
        and (axis.kind == "metric" or qualifies or words.METRIC.search(wording.metric))
    ):
        facts.metric = stack_metrics(wording.metric, facts.metric)
    elif wording.metric:
        rest = wording.metric
    among_others = axis.kind in ("subset", "metric") and len(axis.cells) > 2
    plain = re.fullmatch(r"[A-Z]?[a-z]+|\w{1,3}", wording.dataset or "")
    if plain and among_others and not (wording.split or wording.metric):
        rest = join(wording.dataset, rest, " ")  # "Cars" among classes is no dataset
    elif wording.dataset:
        facts.dataset = facts.dataset or wording.dataset
        if not words.ADDITION.fullmatch(rest or ""):
            facts.subset = join(rest, facts.subset)
            return
    if rest and not _GENERIC.fullmatch(rest):
        _add_unknown(facts, axis, rest)


def _add_unknown(facts: Facts, axis: Axis, text: str) -> None:
    """A name that nothing knows is of the same kind as those beside it."""
    is_part = words.AVERAGE.fullmatch(text) or words.PART_OF_DATA.fullmatch(text)
    kind = "subset" if is_part and axis.kind in ("dataset", "metric", "task") else axis.kind
    over_dataset = axis.place != "label" and facts.dataset
    is_value = kind == "dataset" and "=" in text.partition("(")[0]
    if is_value or (words.ADDITION.fullmatch(text) and kind != "detail"):
        facts.setting = join(facts.setting, text)
    elif kind == "dataset" and not facts.dataset:
        facts.dataset = text
    elif kind == "metric" and not (facts.metric or over_dataset or is_quantity(text)):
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
    cells = (cell for axis, _ in places if axis.kind == "dataset" for cell in axis.cells)
    listed = {squeeze(cell.text) for cell in cells if not _TRAINED_ON.match(cell.text)}
    if len(listed) > 1:
        # An average over several datasets belongs to none of them, but maybe to their suite.
        suites = [n for n in context.datasets if not any(squeeze(n) in name for name in listed)]
        if len(context.datasets) == len(suites) == 1 and suites[0] in context.lead:
            facts.dataset = suites[0]
        return
    tasks = any(axis.kind == "task" and len(axis.cells) > 1 for axis, _ in places)
    by_task = tasks and facts.task and len(context.datasets) != 1
    facts.dataset = context.dataset_of(facts.task or "") if by_task else context.dataset

    if not context.datasets:
        facts.inferred = ("dataset",)
        # In "WSJ 23 F1", a name that the caption repeats is what the metric was measured on.
        named = _LEADING_NAME.match(facts.metric or "")
        if (
            named
            and not words.METRIC.search(named[1])
            and re.search(rf"\b(?:on|of) {named[1]}\b", context.lead)
        ):
            facts.dataset, facts.inferred = named[1], ()
            return
        # An unknown heading may be a dataset itself, rather than a part of one named nearby.
        if facts.subset and not by_task and len(distinct(context.paper.evaluated_on)) > 3:
            facts.dataset = facts.dataset if facts.dataset == context.sole_dataset else None
    elif not facts.dataset and facts.subset:
        holders = [name for name in context.datasets if squeeze(facts.subset) in squeeze(name)]
        if len(holders) == 1:
            facts.dataset, facts.subset = holders[0], None


def _of_part(facts: Facts, part: int, parts: int, context: Context) -> Facts:
    if parts == 1:
        if facts.metric or (facts.lost_metric and len(context.lead_metrics) != 1):
            return facts
        anchors = (facts.dataset, facts.task, facts.subset)
        metric = context.metric(*anchors, among_others=facts.among_others)
        inferred = facts.inferred if context.metrics else (*facts.inferred, "metric")
        return replace(facts, metric=metric, inferred=inferred)
    for text in (*facts.headings, context.caption):
        if not (names := alternatives(text, parts)):
            continue
        if facts.dataset and text is not context.caption and all(map(_VERSION.fullmatch, names)):
            name = facts.dataset.partition(names[0])[0].rstrip(" (")  # "SQuAD 1.1/2.0"
            version = replace(facts, dataset=f"{name} {names[part]}", subset=None)
            version.metric = None if "/" in (facts.metric or "") else facts.metric
            return _of_part(version, 0, 1, context)
        wording = context.names.describe(names[part])

        if wording.metric or (facts.metric and "/" in facts.metric and names[0] in facts.metric):
            return replace(facts, metric=singular(wording.metric or names[part]))
        if wording.split or wording.setting or wording.dataset or text is not context.caption:
            whole = None if "/" in (facts.subset or "") else facts.subset
            single = replace(
                facts,
                dataset=wording.dataset or facts.dataset,
                split=wording.split or facts.split,
                setting=wording.setting or facts.setting,
                subset=join(whole, wording.rest) or None,
            )
            return _of_part(single, 0, 1, context)
    names = [hit.text for hit in find_metrics(facts.metric)] if facts.metric else context.metrics
    return replace(facts, metric=names[part] if len(names) == parts else None)
