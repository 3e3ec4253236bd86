"""Rules against a link to another metric than the paper's. No ranker can overrule them.

What a paper merely leaves unsaid is a doubt, for the rankers to weigh.
"""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from kgbuild.link.benchmarks import FILLER, Benchmark
from kgbuild.link.boards import board_split
from kgbuild.link.columns import Column
from kgbuild.link.conditions import Doubts, condition_doubts
from kgbuild.link.paper import Paper, abbreviates_name
from kgbuild.link.priors import LEAST_ALIAS
from kgbuild.link.terms import SUMS, is_number, label_facets, metric_terms, terms
from kgbuild.names.usual import standard_direction

# Words that name what is measured, by family. Two families are never the same metric.
_FAMILIES = {
    word: family.split("=")[0]
    for family in re.findall(
        r"\S+",
        """accuracy=oa=oacc=macc=pacc=pixacc=correct error ap=map iou=miou=jaccard fone=f hit=hr
        bleu=sacrebleu dice=mdice rank precision recall auc auprc mrr ndcg em rouge meteor cider
        spice psnr ssim lpip fid perplexity mae mase mse rmse mape smape pher wer cer eer las uas
        nmi ari mcc pearson spearman mpjpe pck nme mota idf hota pq pass bpc bpd nll ar fvd kid
        ade fde""",
    )
    for word in family.split("=")
}
# The first is a loose word that papers and leaderboards use for the others.
_LOOSE = {
    "error": {"wer", "cer", "pher", "mpjpe", "nme", "mae", "rmse", "ade", "fde"},
    "accuracy": {"em", "pass", "pck"},
    "dice": {"fone"},
    "hit": {"recall"},
    "rank": {"recall", "accuracy"},
}
# Saying these or not seldom changes the metric.
MILD = FILLER | SUMS | {"classification", "mm", "rate", "result", "top"}
# Saying these always does.
_DISTINCTIVE = frozenset(
    {"pa", "ign", "log", "median", "fb", "sq", "frequency", "negative", "pr", "small", "large"}
    | {"localization", "var"}
)
# In `3D AP`, `6-fold mIoU` or `FID-50k`, the number is no k or threshold.
_COUNTED = re.compile(r"(?i)(\d+)[ -]?(?:d|k|folds?|shots?|way)\b")
_HARMLESS = frozenset({"d", "k", "fold", "shot", "way", "filtered", "measure", "metric"})
_USUAL = 0.15  # of the papers with a qualified metric, the share that makes it the plain one
_ALIKE = 65  # of 100, for two spellings of an unknown metric


@lru_cache(maxsize=1 << 14)
def measures(words: frozenset[str]) -> frozenset[str]:
    return frozenset(_FAMILIES[word] for word in words if word in _FAMILIES)


def qualifiers(words: frozenset[str]) -> frozenset[str]:
    """The words of a board's names that set it apart from others with the same measure."""
    return frozenset(word for word in words if word not in MILD and word not in _FAMILIES)


def metric_doubts(
    paper: Paper, column: Column, benchmark: Benchmark, metric: str, share: float, placed: bool
) -> Doubts:
    """`share` is that of the training papers with this wording which are on this metric.

    `placed` says that most are whose headings are as incomplete and in the same order.
    """
    alias = share >= LEAST_ALIAS
    split = board_split(benchmark.dataset, metric)
    if split and column.first.split not in (None, split):
        return None
    if split == "train" and "train" not in column.near:
        return None
    if column.arrow is not None and standard_direction(metric) not in (None, column.arrow):
        return None
    ours, theirs = column.metric, metric_terms(metric)
    if ours == {"accuracy"} and column.twins and column.metric_text not in column.labels:
        ours = frozenset()  # a caption's word for all the metrics whose headings are missing
    if not column.metric_text:  # a heading that was not read as the metric may still name one
        ours = frozenset(column.near & _FAMILIES.keys()).difference(terms(column.dataset or ""))
    if not theirs and not ours and "%" in column.first.printed:
        return None  # a bare `Score` is the raw one
    if _metrics_differ(column.metric_text or "", ours, theirs, benchmark.terms, alias):
        return None
    doubts = condition_doubts(label_facets(metric), benchmark.rivalled_in_metrics, column, paper)
    if doubts is None or placed:
        return doubts
    unsaid = {word for word in theirs - MILD if not column.says(word)}
    unstated = unsaid - column.caption.vocabulary
    if ours and unstated & _DISTINCTIVE:
        return None
    if any(map(is_number, unstated)) and _has_siblings(benchmark, metric):
        if not (column.twins or paper.body.count("".join(terms(metric)))):
            return None
        doubts.add("k_unsaid")
    own_words = ours - MILD - set(benchmark.terms)
    if share < _USUAL and _is_a_variant(column, benchmark, theirs):
        return None
    if (
        not own_words
        or alias
        or measures(ours) & measures(theirs)
        or (not measures(theirs) and not unsaid and (theirs - MILD or not measures(ours)))
        or any(word.startswith(own) for own in qualifiers(ours) if own.isalpha() for word in theirs)
    ):
        return doubts
    # A metric such as `Matched` names a part of the dataset, and no measure.
    names_part = not measures(theirs) and unsaid <= set(benchmark.terms) and unsaid != theirs - MILD
    respelled = not measures(ours) and likeness(column.metric_text or "", metric) >= _ALIKE
    loose = measures(ours) and measures(theirs) and not any(map(is_number, unsaid))
    return doubts | {"metric_worded_otherwise"} if names_part or respelled or loose else None


def _is_a_variant(column: Column, benchmark: Benchmark, theirs: frozenset[str]) -> bool:
    """Whether a heading qualifies the board's measure in a word of its own: `Raw Hits@10`."""
    named = theirs.union(benchmark.terms, terms(benchmark.task), terms(column.dataset or ""))
    own = (word for word in qualifiers(column.metric) - named - _HARMLESS if word.isalpha())
    return (
        column.metric_text in column.labels
        and bool(measures(column.metric) & measures(theirs))
        and not all(any(other.startswith(word) for other in qualifiers(named)) for word in own)
    )


@lru_cache(maxsize=1 << 14)
def likeness(wording: str, metric: str) -> float:
    """From 0 to 100: how alike two names are spelled. An abbreviation counts as alike.

    The first letter must agree, but for the `m` of a mean: NMSE is no MSE.
    """
    ours, theirs = "".join(terms(wording)), "".join(terms(metric))
    if len(ours) < 2 or not theirs.startswith((ours[0], ours.removeprefix("m")[0])):
        return 0
    return max(fuzz.ratio(ours, theirs), _ALIKE * abbreviates_name(wording, theirs))


@lru_cache(maxsize=1 << 14)
def _has_siblings(benchmark: Benchmark, metric: str) -> bool:
    """Whether the benchmark lists the same measure with another number, or with none."""
    words = metric_terms(metric)
    numbers = set(filter(is_number, words))
    return any(
        measures(other) == measures(words) and set(filter(is_number, other)) != numbers
        for other in map(metric_terms, benchmark.metrics)
    )


@lru_cache(maxsize=1 << 14)
def _metrics_differ(
    wording: str,
    ours: frozenset[str],
    theirs: frozenset[str],
    dataset: tuple[str, ...],
    alias: bool,
) -> bool:
    """Another family (LAS and F1), another k (Hits@10 and Hits@3) or variant (PA-MPJPE)."""
    first, second = measures(ours), measures(theirs)
    numbers = set(filter(is_number, ours)) - set(dataset)
    same_k = bool(numbers) and numbers <= theirs
    loosely = {other for family in first for other in _LOOSE.get(family, ())}
    loosely |= {loose for loose, others in _LOOSE.items() if others & first}
    if "top" in terms(wording):  # in retrieval, top-5 is the recall at 5
        loosely |= {"recall", "hit"} if same_k or (not numbers and "1" in theirs) else set()
    if first and second and not second & (first | loosely):
        return True
    unranked = first and second and "rank" not in first | second
    if ("top" in theirs) != ("top" in ours) and unranked and not same_k:
        return True  # a bare accuracy is top-1
    if not theirs and ours & {"normalized", "normalised"}:
        return True  # a bare `Score` is the raw one
    if {"box", "mask"} <= ours ^ theirs:
        return True
    numbers -= theirs
    if numbers and any(map(is_number, theirs)):
        return True
    usual = {"4"} if "bleu" in first else {"1"}  # what the bare name means
    numbers -= usual | set(_COUNTED.findall(wording))
    if numbers and not (alias and first & {"ap", "pck", "accuracy"}):
        return True
    return bool((ours - theirs) & _DISTINCTIVE) or ("ssim" in first and "ms" in ours ^ theirs)
