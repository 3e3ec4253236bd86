"""What the headings and labels around one cell say about its score."""

import re
from dataclasses import dataclass, replace

from kgbuild.document import Cell
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, is_quantity
from kgbuild.results.context import Context
from kgbuild.results.names import Wording, fold, split_of, tidy
from kgbuild.results.numbers import is_missing

_OPEN_CUTOFF = re.compile(r" ?@ ?(?:[kKnN]|t?IoU)?$|(?<=-)[kKnN]\b")
_FAMILY = re.compile(r"(?i)rouge|bleu|rank|top|hits?|recall|precision|ndcg|m?ap|cmc|pass|r")


@dataclass
class Facts:
    task: str | None = None
    dataset: str | None = None
    metric: str | None = None
    subset: str | None = None
    split: Split | None = None
    setting: str | None = None
    higher_is_better: bool | None = None
    headings: tuple[str, ...] = ()

    def of_part(self, part: int, parts: int, context: Context) -> "Facts":
        """The facts of one score in a cell such as "45.2/49.7"."""
        if parts == 1:
            return self if self.metric else replace(self, metric=context.metric(self.dataset))
        for text in (*self.headings, context.caption):
            if names := _alternatives(text, parts):
                wording = context.names.describe(names[part])
                if split_of(names[part]):
                    metric = self.metric if self.metric and "/" not in self.metric else None
                    metric = metric or context.metric(self.dataset)
                    return replace(self, split=wording.split, metric=metric)
                if wording.metric or (
                    self.metric and names[0] in self.metric and names[-1] in self.metric
                ):
                    return replace(self, metric=wording.metric or names[part])
                if text is not context.caption:
                    others = self.subset if self.subset and "/" not in self.subset else None
                    subset = _join(others, names[part])
                    return replace(self, subset=subset).of_part(0, 1, context)
        if not self.metric and len(context.metrics) == parts:
            return replace(self, metric=context.metrics[part])
        return replace(self, metric=None)  # nothing says what each of the scores is


def _alternatives(text: str, parts: int) -> list[str]:
    """The names in "PSNR/SSIM" or "R@1/5/10", if there are as many as the cell has scores."""
    text = words.ARROW.sub("", re.sub(r" ?\((?:%|dB)\)", "", text))
    for match in re.finditer(r"[\w@.&-]+(?: ?[/|] ?[\w@.&-]+)+", text):
        names = re.split(r" ?[/|] ?", match[0].rstrip("."))
        if len(names) == parts:
            stem = re.sub(r"[\d.]+$", "", names[0])
            return [
                stem + n if stem != names[0] and re.fullmatch(r"[\d.]+|L", n) else n for n in names
            ]
    return []


def _join(first: str | None, second: str | None, gap: str = ", ") -> str | None:
    if not first or not second or fold(second) in fold(first):
        return first or second
    return second if fold(first) in fold(second) else f"{first}{gap}{second}"


def gather_facts(places: list[tuple[Axis, Cell]], corner: str, context: Context) -> Facts:
    """`places` are the cell's headings and labels, the nearest first."""
    facts = Facts(headings=(*(c.text for a, c in places if a.kind != "method"), corner))
    cutoff = None
    for axis, cell in places:
        if is_missing(cell.text) or axis.kind == "size":
            continue
        wording = context.names.describe(cell.text)
        if axis.kind == "method" or (axis.kind == "detail" and axis.place == "label"):
            facts.setting = _join(facts.setting, wording.setting)
            if aside := re.search(r"\((dev|val|test)\w*\)", cell.text, re.IGNORECASE):
                facts.split = facts.split or split_of(aside[1])
        elif axis.kind == "setting" and axis.place == "label":
            facts.setting = _join(
                facts.setting, _labelled_setting(axis.heading, cell.text, wording)
            )
        else:
            if axis.place == "header" and not facts.metric and _is_cutoff(wording.rest):
                cutoff = cutoff or wording.rest
            _add(facts, axis, wording)
    corner_wording = context.names.describe(corner)
    if metric := words.METRIC.search(corner_wording.metric or ""):
        facts.metric = facts.metric or metric[0]
    if cutoff:
        _apply_cutoff(facts, cutoff, context)
    facts.dataset = facts.dataset or corner_wording.dataset or _dataset_from_text(places, context)
    if facts.subset and words.AVERAGE.fullmatch(facts.subset) and facts.dataset:
        facts.subset = None
    if context.setting and not (facts.setting and words.SETTING.search(facts.setting)):
        facts.setting = _join(facts.setting, context.setting)
    if facts.higher_is_better is None:
        facts.higher_is_better = context.higher_is_better
    return facts


def _add(facts: Facts, axis: Axis, wording: Wording) -> None:
    facts.split = facts.split or wording.split
    facts.task = facts.task or wording.task
    facts.setting = _join(facts.setting, wording.setting)
    if facts.higher_is_better is None:
        facts.higher_is_better = wording.higher_is_better
    rest: str | None = wording.rest
    if wording.metric and (len(wording.metric) > 1 or axis.kind == "metric"):
        facts.metric = _join_metrics(wording.metric, facts.metric)
    elif wording.metric:
        rest = wording.metric
    if wording.dataset and axis.kind == "subset" and not wording.split and len(axis.cells) > 3:
        rest = _join(wording.dataset, rest, " ")
    elif wording.dataset:
        if facts.dataset:  # a suite over its members, or a dataset over its parts
            facts.subset = _join(facts.subset, rest)
            return
        facts.dataset = wording.dataset
    if not rest or re.fullmatch(
        r"(?i)(?:data ?sets?|metrics?|methods?|models?|results?|performance|tasks?|evaluation|benchmarks?|scores?)",
        rest,
    ):
        return
    kind = "subset" if wording.dataset or words.AVERAGE.fullmatch(rest) else axis.kind
    if kind == "dataset" and not facts.dataset:
        facts.dataset = rest
    elif kind == "metric" and not facts.metric:
        facts.metric = rest
    elif kind == "task":
        facts.task = facts.task or rest
    elif kind == "setting":
        facts.setting = _join(
            rest, facts.setting, " " if facts.setting and is_quantity(facts.setting) else ", "
        )
    elif kind != "detail" and not (kind == "dataset" and axis.place == "header"):
        facts.subset = _join(rest, facts.subset)


def _join_metrics(outer: str, inner: str | None) -> str:
    """ "Accuracy" over "Top-1" is one name, and "Error" over "RMSE" adds nothing."""
    if not inner:
        return outer
    if re.fullmatch(r"(?i)(?:top|rank).?\d+|[RB]?-?[1-4L]", inner) and len(outer) < 20:
        return f"{inner} {outer}" if len(inner) > 3 else inner
    return inner


def _labelled_setting(heading: str, text: str, wording: Wording) -> str | None:
    if wording.setting and not wording.rest:
        return wording.setting
    if words.CROSS.fullmatch(text):
        return None
    if words.TICK.fullmatch(text):
        return heading
    text = words.CITATION.sub("", text)
    if re.search(r"(?i)shots?", heading) and text.isdigit():
        return f"{text}-shot"
    return text if re.fullmatch(r"(?i)settings?|", heading) else f"{heading}: {text}"


def _is_cutoff(text: str) -> bool:
    return bool(re.fullmatch(r"(?:@|[kKnN] ?= ?|t?IoU ?= ?)?\d*\.?\d+|L", text))


def _apply_cutoff(facts: Facts, cutoff: str, context: Context) -> None:
    """ "Recall@K" over "1", "5" and "10" names three metrics."""
    metric = facts.metric if facts.metric != cutoff else None
    metric = metric or context.metric(facts.dataset)
    if not metric:
        return
    family = _OPEN_CUTOFF.sub("", metric)
    if family == metric and not _FAMILY.fullmatch(metric) and not cutoff.startswith("@"):
        return
    number = re.sub(r".*[@=] ?", "", cutoff)
    if family.endswith("-") or re.fullmatch(r"(?i)rouge|bleu|rank|top", family):
        facts.metric = f"{family.rstrip('-')}-{number}"
    else:
        facts.metric = f"{family}@{number}"
    for name in ("setting", "subset"):
        if text := getattr(facts, name):
            setattr(facts, name, tidy(text.replace(cutoff, "")) or None)


def _dataset_from_text(places: list[tuple[Axis, Cell]], context: Context) -> str | None:
    """An average over several datasets belongs to none of them."""
    listed = {
        fold(cell.text) for axis, _ in places if axis.kind == "dataset" for cell in axis.cells
    }
    if len(listed) < 2:
        return context.dataset
    suite = context.datasets[0] if len(context.datasets) == 1 else None
    return suite if suite and not any(fold(suite) in name for name in listed) else None
