"""Complete a metric's name from the headings around it and from the caption."""

import re

from kgbuild.document import Cell
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, Places
from kgbuild.results.context import Context

_CUTOFF = re.compile(r"(?:@ ?|(?:[kKnN]|t?IoU) ?= ?)?(\d*\.?\d+%?|L)")
_RANK = re.compile(r"[rR] ?= ?(\d+)")
_OPEN_CUTOFF = re.compile(r" ?@ ?(?:[kKnN]|t?IoU)?$|(?<=-)[kKnN]$")
_FAMILY = re.compile(r"(?i)(rouge|bleu|rank|top)-?|hits?|recall|precision|ndcg|m?ap|cmc|pass")
_SHAPED_AP = re.compile(r"(m?AP) ?(b|bb|b?box|m|mk|mask)(?: ?(50|75|[SML]))?")


def numbered_metric(places: Places, corner: str, context: Context) -> tuple[Cell, str] | None:
    """The heading that is only a metric's number, and the whole name: "5" under "Recall@K"."""
    for axis, cell in places:
        if (rank := _RANK.fullmatch(cell.text)) and _is_about_ranks(axis, context):
            return cell, f"Rank-{rank[1]}"
        if not (cutoff := _CUTOFF.fullmatch(cell.text)):
            continue
        headings = [axis.heading, *(other.text for _, other in places), corner]
        named = [name for text in headings if (name := context.names.describe(text).metric)]
        for metric in named[:1] or context.metrics[:1]:
            family = _OPEN_CUTOFF.sub("", metric)
            known = _FAMILY.fullmatch(family) if axis.place == "header" else None
            if known and known[1]:
                fits = known[1].lower() in ("rank", "top") or cutoff[1] in "1234L"
                return (cell, f"{known[1]}-{cutoff[1]}") if fits else None
            if cell.text[0] == "@" or family != metric or (known and named):
                return cell, f"{family}@{cutoff[1]}"
    return None


def _is_about_ranks(axis: Axis, context: Context) -> bool:
    """In retrieval, "r = 5" stands beside the mAP. Elsewhere it may be a radius or a ratio."""
    return any(cell.text.startswith("mAP") for cell in axis.cells) or "rank r" in context.caption


def stack_metrics(outer: str, inner: str | None) -> str:
    """One name for "Accuracy" over "Top-1". "Error" over "RMSE" adds nothing."""
    if inner and re.fullmatch(r"(?i)top.?\d+|macro|micro", inner) and len(outer) < 20:
        return f"{inner} {outer}"
    return inner or outer


def spell_out(metric: str, axes: list[Axis], context: Context) -> str:
    """Say whether "Top-1" is an accuracy or an error, and "R" recall or ROUGE."""
    if re.fullmatch(r"(?i)top.?\d+", metric):
        stated = " ".join(context.metrics).lower()
        kinds = [kind for kind in ("accuracy", "error") if kind[:3] in stated]
        return f"{metric} {kinds[0]}" if len(kinds) == 1 else metric
    siblings = [cell.text for axis in axes if axis.kind == "metric" for cell in axis.cells]
    shape = _SHAPED_AP.fullmatch(metric)
    if shape and any(re.match(r"m?AP ?b", text) for text in siblings):
        # Beside the box AP, "APm" is the mask AP and not that of medium objects.
        return f"{'box' if shape[2][0] == 'b' else 'mask'} {shape[1]}{shape[3] or ''}"
    short = metric.rstrip(".").lower()
    if len(short) > 4 or not short.isalpha() or words.METRIC.fullmatch(metric):
        return metric
    paired = ["Precision", "Recall"] if {text[0] for text in siblings} >= {"P", "R"} else []
    for names in (context.metrics, paired):
        if len(spelled := [name for name in names if name.lower().startswith(short)]) == 1:
            return spelled[0]
    return metric
