"""Hard rules against a link that contradicts the paper. No ranker can overrule them."""

from functools import lru_cache
from itertools import pairwise

from kgbuild.link.benchmarks import FILLER, Benchmark, spans, stated_split
from kgbuild.link.catalog import Catalog
from kgbuild.link.paper import Column, Paper, Place, is_ordinary, spellings
from kgbuild.link.terms import Facets, is_number, label_facets, metric_terms, terms
from kgbuild.result import Split

LEAST_ALIAS = 0.02  # of the training papers with a wording, the share that makes it an alias

# Words that name what is measured, by family. Two families are never the same metric.
_FAMILIES = {
    word: family.split()[0]
    for family in (
        "accuracy oa oacc macc correct",
        "error",
        "ap map",
        "iou miou jaccard",
        "fone f",
        "bleu sacrebleu",
        "hit hr",
        "dice mdice",
        *[
            "rank",
            "precision",
            "recall",
            "auc",
            "auprc",
            "mrr",
            "ndcg",
            "em",
            "rouge",
            "meteor",
            "cider",
            "spice",
            "psnr",
            "ssim",
            "lpip",
            "fid",
        ],
        *[
            "perplexity",
            "mae",
            "mse",
            "rmse",
            "mape",
            "wer",
            "cer",
            "eer",
            "la",
            "ua",
            "nmi",
            "ari",
            "mcc",
            "pearson",
            "spearman",
        ],
        *[
            "mpjpe",
            "pck",
            "nme",
            "mota",
            "idf",
            "hota",
            "pq",
            "pass",
            "bpc",
            "bpd",
            "nll",
            "fvd",
            "kid",
            "ade",
            "fde",
        ],
    )
    for word in family.split()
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
_DISTINCTIVE = frozenset({"pa", "ign", "log", "ms", "median", "fb", "sq", "frequency"})
# Where a paper has several of these, it says of each column which it is.
_ALWAYS_STATED = frozenset({"shot", "scale", "noise", "pair", "difficulty", "labels", "imbalance"})


def measures(words: frozenset[str]) -> frozenset[str]:
    return frozenset(_FAMILIES[word] for word in words if word in _FAMILIES)


def board_split(dataset: str, metric: str) -> Split | None:
    """The split that a leaderboard's names state."""
    words = terms(metric)
    training = "train" in words and len(words) <= 3
    return stated_split(words) or stated_split(terms(dataset)) or ("train" if training else None)


def dataset_fits(
    paper: Paper, column: Column, benchmark: Benchmark, anchor: str, place: Place, alias: bool
) -> bool:
    """`alias` says that several training papers with this wording are on this dataset."""
    if _conditions_differ(benchmark.facets, column, paper):
        return False
    other_dataset = False
    if stated := column.first.dataset_text:
        extra, other_version, other_dataset = _difference(stated, benchmark, anchor, paper.catalog)
        if other_version or (extra and not alias and not is_ordinary(stated, paper.catalog)):
            return False
    for word in benchmark.rest(anchor):
        if column.says(word):
            continue
        # Beside a column headed WN18, a caption's WN18RR is another column's dataset.
        if other_dataset and stated in column.labels:
            return False
        if word in column.caption.words or (alias and not other_dataset):
            continue
        if word not in paper.body.words or (other_dataset and not alias):
            return False
        if is_number(word) and not _stated_in_text(word, benchmark, paper):
            return False
    return True


def _stated_in_text(number: str, benchmark: Benchmark, paper: Paper) -> bool:
    """A bare number is in every paper, so it must stand beside the word that it qualifies."""
    pairs = (pair for pair in pairwise(benchmark.terms) if number in pair)
    return any(f" {first} {second} " in paper.body.spaced for first, second in pairs)


@lru_cache(maxsize=1 << 16)
def _difference(
    stated: str, benchmark: Benchmark, anchor: str, catalog: Catalog
) -> tuple[bool, bool, bool]:
    """Whether the wording says more than the board, another version, or a dataset of its own."""
    board = benchmark.terms
    known = FILLER | set(board)
    extras = []
    for spelling in spellings(stated, catalog):
        words = terms(spelling)
        start, end = next(((s, e) for key, s, e in spans(words) if key == anchor), (0, 0))
        extras.append(set(words[:start] + words[end:]) - known)
    words = terms(stated)
    following = dict(pairwise(board))
    other_version = any(
        is_number(number)
        and number not in board
        and is_number(following.get(word, "none"))
        and following[word] not in words
        for word, number in pairwise(words)
    )
    ours, theirs = (catalog.lookup("dataset", name) for name in (stated, benchmark.dataset))
    ids = {name.pwc_id if name else None for name in (ours, theirs)}
    return all(extras), other_version and all(extras), len(ids) == 2 and None not in ids


def _conditions_differ(wanted: Facets, column: Column, paper: Paper) -> bool:
    """Whether the paper gives the column another shot, scale, language pair and so on.

    A column that does not say which of several values it has is not guessed at.
    """
    for kind, values in wanted.items():
        if said := column.facets.get(kind):
            differs = not said & values
        elif said := column.caption.facets.get(kind):
            differs = not said <= values
        else:
            differs = kind in _ALWAYS_STATED and (
                column.mixed or not paper.body.facets.get(kind, values) <= values
            )
        if differs:
            return True
    return False


def metric_fits(
    paper: Paper, column: Column, benchmark: Benchmark, metric: str, alias: bool
) -> bool:
    """`alias` says that several training papers with this wording are on this metric."""
    split = board_split(benchmark.dataset, metric)
    if split and column.first.split not in (None, split):
        return False
    if split == "train" and "train" not in column.near:
        return False
    ours, theirs = column.metric, metric_terms(metric)
    if metrics_differ(ours, theirs, benchmark.terms):
        return False
    if _conditions_differ(label_facets(metric), column, paper):
        return False
    unsaid = {word for word in theirs - MILD if not column.says(word)}
    uncaptioned = unsaid - column.caption.words.keys()
    if ours and uncaptioned & _DISTINCTIVE:
        return False
    if any(map(is_number, uncaptioned)) and _has_siblings(benchmark, metric):
        return False
    if ours and alias:
        return True
    # An unknown heading, such as an Atari game, may be a part of the board's name.
    extra = ours - theirs - MILD - set(benchmark.terms) - _FAMILIES.keys()
    if any(not any(word.startswith(short) for word in theirs) for short in extra):
        return False
    if measures(ours) and not measures(ours) & measures(theirs) and (unsaid or measures(theirs)):
        return False
    return all(
        word in paper.body.words
        or (word in _FAMILIES and _FAMILIES[word] in measures(ours | paper.metric_words))
        for word in uncaptioned
    )


def _has_siblings(benchmark: Benchmark, metric: str) -> bool:
    """Whether the benchmark lists the same measure with another number, or with none."""
    words = metric_terms(metric)
    numbers = set(filter(is_number, words))
    return any(
        measures(other) == measures(words) and set(filter(is_number, other)) != numbers
        for other in map(metric_terms, benchmark.metrics)
    )


@lru_cache(maxsize=1 << 16)
def metrics_differ(ours: frozenset[str], theirs: frozenset[str], dataset: tuple[str, ...]) -> bool:
    """Another family (LAS and F1), another k (Hits@10 and Hits@3) or variant (PA-MPJPE)."""
    first, second = measures(ours), measures(theirs)
    loosely = {other for family in first for other in _LOOSE.get(family, ())}
    loosely |= {loose for loose, others in _LOOSE.items() if others & first}
    if first and second and not second & (first | loosely):
        return True
    numbers = {word for word in ours if is_number(word)} - theirs - set(dataset)
    default = {"1"} | ({"4"} if "bleu" in first else set())  # what the bare name means
    if numbers - default or (numbers and any(map(is_number, theirs))):
        return True
    if "top" in theirs and "top" not in ours and first:
        return True  # a bare accuracy is top-1
    return bool((ours - theirs) & _DISTINCTIVE)
