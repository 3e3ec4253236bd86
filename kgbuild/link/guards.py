"""Hard rules against a link that contradicts the paper. No ranker can overrule them.

What a paper merely leaves unsaid is for the rankers to weigh.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kgbuild.link.benchmarks import FILLER, Benchmark, spans
from kgbuild.link.boards import board_split
from kgbuild.link.catalog import Catalog
from kgbuild.link.columns import Column
from kgbuild.link.direction import standard_direction
from kgbuild.link.paper import Paper, abbreviates_name, is_ordinary, spellings
from kgbuild.link.terms import Facets, is_number, label_facets, metric_terms, terms

LEAST_ALIAS = 0.02  # of the training papers with a wording, the share that makes it an alias

# Words that name what is measured, by family. Two families are never the same metric.
_FAMILIES = {
    word: family.split("=")[0]
    for family in re.findall(
        r"\S+",
        """accuracy=oa=oacc=macc=correct error ap=map iou=miou=jaccard fone=f bleu=sacrebleu hit=hr
        dice=mdice rank precision recall auc auprc mrr ndcg em rouge meteor cider spice psnr ssim
        lpip fid perplexity mae mse rmse mape wer cer eer las uas nmi ari mcc pearson spearman mpjpe
        pck nme mota idf hota pq pass bpc bpd nll ar fvd kid ade fde""",
    )
    for word in family.split("=")
}
# The first is a loose word that papers and leaderboards use for the others.
_LOOSE = {
    "error": {"wer", "cer", "mpjpe", "nme", "mae", "rmse", "ade", "fde"},
    "accuracy": {"em", "pass", "pck"},
    "dice": {"fone"},
    "hit": {"recall"},
    "rank": {"recall", "accuracy"},
}
# Saying these or not seldom changes the metric.
MILD = FILLER | {"mean", "overall", "total", "all", "classification", "mm", "rate", "result", "top"}
# Saying these always does.
_DISTINCTIVE = frozenset(
    {
        "pa",
        "ign",
        "log",
        "ms",
        "median",
        "fb",
        "sq",
        "frequency",
        "negative",
        "pr",
        "small",
        "large",
    }
)
# Where a paper has several of these, it says of each column which it is.
_ALWAYS_STATED = frozenset({"shot", "scale", "noise", "pair", "difficulty", "labels", "imbalance"})
_FACET_WORDS = frozenset({"shot", "x", "sigma", "label", "rho"})  # what those are counted in
_SUMS = frozenset({("mean",), ("total",), ("overall",)})
# What stands between a leaderboard's dataset and its conditions, or its second dataset.
_PARTS = re.compile(r" - | ?\(|\)|, | vs | ?-> ?|[ -]to[ -]")


class Difference(NamedTuple):
    """How a paper's name for a dataset differs from a leaderboard's."""

    extra_words: int = 0
    narrower: bool = False  # the extra words make another name: ImageNet-C against ImageNet
    other_version: bool = False
    other_dataset: bool = False  # each has its own PwC ID
    unrelated: bool = False  # and their names have nothing in common


@lru_cache(maxsize=1 << 14)
def measures(words: frozenset[str]) -> frozenset[str]:
    return frozenset(_FAMILIES[word] for word in words if word in _FAMILIES)


def qualifiers(words: frozenset[str]) -> frozenset[str]:
    """The words of a board's names that set it apart from others with the same measure."""
    return frozenset(word for word in words if word not in MILD and word not in _FAMILIES)


def dataset_fits(
    paper: Paper, column: Column, benchmark: Benchmark, anchor: str, alias: bool
) -> bool:
    """`alias` says that several training papers with this wording are on this dataset."""
    if _conditions_differ(benchmark.facets, column, paper) or _task_differs(column, benchmark):
        return False
    stated = column.dataset
    if stated and stated in column.labels and _names_another(stated, benchmark, paper.catalog):
        return False
    differs = difference(stated, benchmark, anchor, paper.catalog)
    if differs.other_version or differs.unrelated or (differs.narrower and not alias):
        return False
    unsaid = [word for word in benchmark.rest(anchor) - _FACET_WORDS if not column.says(word)]
    if _is_a_neighbours(paper, column, benchmark, unsaid):
        return False
    suite = paper.index.suite(benchmark)
    if suite and stated and suite[0] in paper.body.words:
        # A table of games need not repeat that they are Atari's.
        unsaid = [word for word in unsaid if word not in suite]
    uncaptioned = [word for word in unsaid if word not in column.caption.words]
    if suite and any(map(str.isalpha, uncaptioned)):
        return False  # a mean over Atari's games is on no one game's board
    if any(map(is_number, uncaptioned)) and _captions_a_sibling(paper, column, benchmark, anchor):
        return False
    # `N-ImageNet` is a name, not ImageNet under some condition.
    name = terms(benchmark.dataset.split()[0])
    key = "".join(name)
    missing = set(name).intersection(unsaid)
    # No alias supplies a version: `SST` is SST-5 only in a paper that prints that name.
    excused = alias and not any(map(is_number, missing))
    if stated and anchor in key and missing and not (excused or paper.body.count(key)):
        return False
    if differs.other_dataset and unsaid:
        # Beside a column headed WN18, a caption's WN18RR is another column's dataset.
        return stated not in column.labels and (alias or not uncaptioned)
    numbers = filter(is_number, unsaid)
    return alias or all(_has_number(number, benchmark, column, paper) for number in numbers)


def _is_a_neighbours(paper: Paper, column: Column, benchmark: Benchmark, unsaid: list[str]) -> bool:
    """Whether what the column leaves unsaid is for the table's other columns to say.

    `Kinetics` beside `Kinetics-Sounds` is not on the latter, nor a total on one of its parts.
    """
    board = set(benchmark.terms)
    others = [set(terms(name)) for name in paper.datasets_beside(column) if name != column.dataset]
    if len(others) > 1 and any(terms(label) in _SUMS for label in column.labels):
        return any(map(str.isalpha, unsaid))
    return bool(unsaid) and any(set(unsaid) <= words <= board for words in others)


def _names_another(stated: str, benchmark: Benchmark, catalog: Catalog) -> bool:
    """A row called `Traffic` is on no board of ETTh1, however often PwC lists one there."""
    word = stated.isalpha() and stated.istitle() and catalog.lookup("dataset", stated)
    return bool(word) and not any(stated.lower()[:4] in term for term in benchmark.terms)


def _captions_a_sibling(paper: Paper, column: Column, benchmark: Benchmark, anchor: str) -> bool:
    """A caption's horizon of 720 rules out the board that differs only in having 192."""
    ours = benchmark.rest(anchor)
    siblings = (other for other in paper.index.by_span.get(anchor, ()) if other is not benchmark)
    return any(
        theirs - ours
        and all(map(is_number, theirs ^ ours))
        and theirs - ours <= column.caption.vocabulary
        for theirs in (other.rest(anchor) for other in siblings if other.task == benchmark.task)
    )


def _task_differs(column: Column, benchmark: Benchmark) -> bool:
    """A column headed `Chunking` is on no NER board."""
    words = {*terms(benchmark.task), *benchmark.terms, *terms(" ".join(benchmark.metrics))}
    return bool(column.tasks) and not any(word in words for word in column.tasks)


def _has_number(number: str, benchmark: Benchmark, column: Column, paper: Paper) -> bool:
    """A bare number is in every paper, so in the text it must stand beside its word."""
    pairs = (pair for pair in pairwise(benchmark.terms) if number in pair)
    return number in column.caption.words or not paper.body.pairs.isdisjoint(pairs)


@lru_cache(maxsize=1 << 16)
def difference(
    stated: str | None, benchmark: Benchmark, anchor: str, catalog: Catalog
) -> Difference:
    if not stated or is_ordinary(stated, catalog):
        return Difference()
    board = benchmark.terms
    extra = min((_extra(name, board, anchor) for name in spellings(stated, catalog)), key=len)
    words, following = terms(stated), dict(pairwise(board))
    versions = ((number, following.get(word, "none")) for word, number in pairwise(words))
    parts = [part for part in _PARTS.split(benchmark.dataset) if anchor in "".join(terms(part))]
    names = stated, parts[0] if parts and parts[0] else benchmark.dataset
    ids = {entry.pwc_id if (entry := catalog.entry("dataset", name)) else None for name in names}
    other_dataset = len(ids) == 2 and None not in ids
    # In `CoNLL03 NER` or `COCO (5K images)`, a remark follows the name and is no part of it.
    remarked = any(
        not _extra(stated[: gap.start()], board, anchor) for gap in re.finditer("[ (]", stated)
    )
    numbered = any(map(is_number, extra)) and "(" not in stated
    return Difference(
        extra_words=len(extra),
        narrower=bool(extra)
        and not abbreviates_name(stated, anchor)
        and (other_dataset or numbered or not remarked),
        other_version=any(
            number in extra and is_number(number) and is_number(other) and other not in words
            for number, other in versions
        ),
        other_dataset=other_dataset,
        unrelated=other_dataset
        and bool(extra)
        and not any(len(word) > 2 and word in "".join(words) for word in board),
    )


def _extra(name: str, board: tuple[str, ...], anchor: str) -> set[str]:
    words = terms(name)
    start, end = next(((start, end) for key, start, end in spans(words) if key == anchor), (0, 0))
    return set(words[:start] + words[end:]) - FILLER - set(board)


def _conditions_differ(wanted: Facets, column: Column, paper: Paper) -> bool:
    """Whether the paper gives the column another shot, scale, language pair and so on.

    A column that does not say which of several values it has is not guessed at.
    """
    for kind, values in wanted.items():
        if said := column.facets.get(kind):
            differs = not said & values
        elif said := column.caption.facets.get(kind):
            differs = not said <= values
        elif kind == "language" and "en" in values:  # which goes without saying
            differs = "en" not in paper.abstract.facets.get(kind, values)
        else:
            needed = kind in _ALWAYS_STATED or (kind in ("language", "share") and len(values) == 1)
            differs = needed and not _only_value(kind, values, column, paper)
        if differs:
            return True
    return False


def _only_value(kind: str, values: frozenset[str], column: Column, paper: Paper) -> bool:
    """Whether the paper as a whole leaves no doubt about a condition that the column omits."""
    if column.mixed or column.twins:
        return False
    if said := paper.body.facets.get(kind):
        return said <= values
    words = column.near.union(column.caption.words).difference(terms(column.dataset or ""))
    return all(words.issuperset(value.split()) for value in values)


def metric_fits(
    paper: Paper, column: Column, benchmark: Benchmark, metric: str, alias: bool, placed: bool
) -> bool:
    """`alias` says that several training papers with this wording are on this metric.

    `placed` says that most are whose headings are as incomplete and in the same order.
    """
    split = board_split(benchmark.dataset, metric)
    if split and column.first.split not in (None, split):
        return False
    if split == "train" and "train" not in column.near:
        return False
    if column.arrow is not None and standard_direction(metric) not in (None, column.arrow):
        return False
    ours, theirs = column.metric, metric_terms(metric)
    if _metrics_differ(ours, theirs, benchmark.terms, alias):
        return False
    if _conditions_differ(label_facets(metric), column, paper):
        return False
    if placed:
        return True
    unsaid = {word for word in theirs - MILD if not column.says(word)}
    unstated = unsaid - column.caption.vocabulary
    if ours and unstated & _DISTINCTIVE:
        return False
    if any(map(is_number, unstated)) and _has_siblings(benchmark, metric):
        return False
    own_words = ours - MILD - set(benchmark.terms)
    return (
        not own_words
        or alias
        or bool(measures(ours) & measures(theirs))
        or (not measures(theirs) and not unsaid)
        or any(word.startswith(own) for own in qualifiers(ours) if own.isalpha() for word in theirs)
    )


@lru_cache(maxsize=1 << 14)
def _has_siblings(benchmark: Benchmark, metric: str) -> bool:
    """Whether the benchmark lists the same measure with another number, or with none."""
    words = metric_terms(metric)
    numbers = set(filter(is_number, words))
    return any(
        measures(other) == measures(words) and set(filter(is_number, other)) != numbers
        for other in map(metric_terms, benchmark.metrics)
    )


@lru_cache(maxsize=1 << 16)
def _metrics_differ(
    ours: frozenset[str], theirs: frozenset[str], dataset: tuple[str, ...], alias: bool
) -> bool:
    """Another family (LAS and F1), another k (Hits@10 and Hits@3) or variant (PA-MPJPE)."""
    first, second = measures(ours), measures(theirs)
    loosely = {other for family in first for other in _LOOSE.get(family, ())}
    loosely |= {loose for loose, others in _LOOSE.items() if others & first}
    if first and second and not second & (first | loosely):
        return True
    if ("top" in theirs) != ("top" in ours) and "rank" not in first | second and first and second:
        return True  # a bare accuracy is top-1
    if not theirs and ours & {"normalized", "normalised"}:
        return True  # a bare `Score` is the raw one
    numbers = set(filter(is_number, ours)) - theirs - set(dataset)
    if numbers and any(map(is_number, theirs)):
        return True
    usual = {"4"} if "bleu" in first else {"1"}  # what the bare name means
    if numbers - usual and not (alias and first & {"ap", "pck", "accuracy"}):
        return True
    return bool((ours - theirs) & _DISTINCTIVE)
