"""Rules against a link to another dataset than the paper's. No ranker can overrule them.

What a paper merely leaves unsaid is a doubt, for the rankers to weigh.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kgbuild.link.benchmarks import FILLER, TRANSFER, Benchmark, rest_of
from kgbuild.link.catalog import Catalog
from kgbuild.link.columns import Column
from kgbuild.link.conditions import Doubts, condition_doubts, lacks_a_condition
from kgbuild.link.paper import Paper, abbreviates_name, is_ordinary, spellings
from kgbuild.link.terms import is_number, terms

_FACET_WORDS = frozenset({"shot", "x", "sigma", "label", "rho"})  # what conditions are counted in
_SUMS = frozenset({("mean",), ("total",), ("overall",)})
_FIRST_VERSIONS = frozenset({"1", "1.1"})  # a name has no number until it has a successor
# What stands between a leaderboard's dataset and its conditions, or its second dataset.
_PARTS = re.compile(rf" - | ?\(|\)|, | vs |{TRANSFER.pattern}")


class Difference(NamedTuple):
    """How a paper's name for a dataset differs from a leaderboard's."""

    extra: frozenset[str] = frozenset()  # the terms that the leaderboard's name lacks
    narrower: bool = False  # they make another name: ImageNet-C against ImageNet
    other_version: bool = False
    other_dataset: bool = False  # each has its own PwC ID
    unrelated: bool = False  # and their names have nothing in common


def dataset_doubts(
    paper: Paper, column: Column, benchmark: Benchmark, anchor: str, alias: bool
) -> Doubts:
    """`alias` says that several training papers with this wording are on this dataset."""
    stated = None if is_part(column.dataset, benchmark, anchor) else column.dataset
    differs = difference(stated, benchmark, anchor, paper.catalog)
    if differs.other_version or differs.unrelated or (differs.narrower and not alias):
        return None
    if stated and stated in column.labels and _names_another(stated, benchmark, paper.catalog):
        return None
    rivalled = paper.index.rivalled(benchmark, anchor)
    doubts = condition_doubts(benchmark.facets, rivalled, column, paper)
    if doubts is None or _task_differs(column, benchmark) or _transfer_differs(column, benchmark):
        return None
    if lacks_a_condition(column, benchmark, rivalled) or _language_is_unsaid(
        paper, column, benchmark
    ):
        return None
    if stated != column.dataset:
        doubts.add("dataset_is_part")
    unsaid = [word for word in benchmark.rest(anchor) - _FACET_WORDS if not column.says(word)]
    if _is_a_neighbours(paper, column, benchmark, unsaid):
        return None
    suite = paper.index.suite(benchmark)
    if suite and stated and suite[0] in paper.body.words:
        # A table of games need not repeat that they are Atari's.
        unsaid = [word for word in unsaid if word not in suite]
    uncaptioned = [word for word in unsaid if word not in column.caption.words]
    if suite and any(map(str.isalpha, uncaptioned)):
        return None  # a mean over Atari's games is on no one game's board
    if any(map(is_number, unsaid)) and _names_a_sibling(paper, column, benchmark, anchor):
        return None
    # Beside a column headed WN18, a caption's WN18RR is another column's dataset.
    if (
        differs.other_dataset
        and unsaid
        and (stated in column.labels or (uncaptioned and not alias))
    ):
        return None
    # `N-ImageNet` is a name, not ImageNet under some condition.
    name = terms(benchmark.dataset.split()[0])
    missing = set(name).intersection(unsaid)
    if missing and differs.extra and anchor in "".join(name) and not alias:
        return None  # each adds its own to a shared name: `VQA Karpathy` and `OK-VQA`
    if stated and anchor in "".join(name) and missing and not paper.body.count("".join(name)):
        if _is_one_of_several(paper, benchmark, anchor, missing):
            return None  # no alias supplies a version: `SST` may be SST-2 or SST-5
        if not alias:
            # `CLINC` is short for CLINC150, but `CUHK03` is not for CUHK03-C.
            if not any(map(is_number, missing)) and paper.catalog.lookup("dataset", stated):
                return None
            doubts.add("name_cut")
    if numbers := {
        w for w in unsaid if is_number(w) and not _has_number(w, benchmark, column, paper)
    }:
        placed = column.twins or column.blocks
        if not placed and _is_one_of_several(paper, benchmark, anchor, numbers):
            return None
        if not alias:
            doubts.add("number_unsaid")
    if (
        not alias
        and any(map(str.isalpha, uncaptioned))
        and len(paper.index.siblings(benchmark, anchor)) > 2
    ):
        doubts.add("part_unsaid")
    return doubts


@lru_cache(maxsize=1 << 14)
def is_part(stated: str | None, benchmark: Benchmark, anchor: str) -> bool:
    """Whether a heading that was read as a dataset is a part of this one: `CS` of NTU RGB+D."""
    words = set(terms(stated or "")) - FILLER
    beyond = words - set(benchmark.terms)
    named = anchor in "".join(terms(stated or ""))
    return bool(beyond) and (beyond if named else words) <= benchmark.part_words


def _is_one_of_several(paper: Paper, benchmark: Benchmark, anchor: str, missing: set[str]) -> bool:
    """Whether the missing number is all that tells the board from another of its task."""
    numbers = set(filter(is_number, missing)) - _FIRST_VERSIONS
    return bool(numbers) and any(
        any(map(is_number, other.terms)) and not numbers <= set(other.terms)
        for other in paper.index.siblings(benchmark, anchor)
    )


def _is_a_neighbours(paper: Paper, column: Column, benchmark: Benchmark, unsaid: list[str]) -> bool:
    """Whether what the column leaves unsaid is for the table's other columns to say.

    `Kinetics` beside `Kinetics-Sounds` is not on the latter, nor a total on one of its parts.
    """
    if not unsaid:
        return False
    board = set(benchmark.terms)
    others = [set(terms(name)) for name in paper.datasets_beside(column) if name != column.dataset]
    if len(others) > 1 and any(terms(label) in _SUMS for label in column.labels):
        return any(map(str.isalpha, unsaid))
    return any(set(unsaid) <= words <= board for words in others)


def _names_another(stated: str, benchmark: Benchmark, catalog: Catalog) -> bool:
    """A row called `Traffic` is on no board of ETTh1, however often PwC lists one there."""
    word = stated.isalpha() and stated.istitle() and catalog.lookup("dataset", stated)
    return bool(word) and not any(stated.lower()[:4] in term for term in benchmark.terms)


def _names_a_sibling(paper: Paper, column: Column, benchmark: Benchmark, anchor: str) -> bool:
    """A stated horizon of 720 rules out the board that differs only in having 192."""
    ours = benchmark.rest(anchor)
    numbers, captioned = set(filter(is_number, ours)), column.caption.vocabulary
    captioned = frozenset() if numbers <= captioned | column.near else captioned
    return any(
        theirs - ours
        and all(map(is_number, theirs ^ ours))
        and (theirs - ours <= column.near or theirs - ours <= captioned)
        for theirs in (other.rest(anchor) for other in paper.index.siblings(benchmark, anchor))
    )


def _task_differs(column: Column, benchmark: Benchmark) -> bool:
    """A column headed `Chunking` is on no NER board."""
    return bool(column.tasks) and column.tasks.isdisjoint({*benchmark.terms, *benchmark.part_words})


def _transfer_differs(column: Column, benchmark: Benchmark) -> bool:
    """`USPS → MNIST` is on the board of neither MNIST-to-USPS nor SVHN-to-MNIST."""
    ends = benchmark.ends
    if len(ends) != 2 or ends[0] == ends[1]:
        return False
    source, target = ends
    headings = ["".join(terms(label)) for label in column.labels]
    if any(0 <= heading.find(target) < heading.find(source) for heading in headings):
        return True
    caption = "".join(column.caption.terms)
    if any(source in heading for heading in headings) or "→" not in column.caption.text:
        return False
    return source not in caption or (f"to{source}" in caption and f"to{target}" not in caption)


def _language_is_unsaid(paper: Paper, column: Column, benchmark: Benchmark) -> bool:
    """A bare `Common Voice` is not Common Voice Italian, in a paper that is not about Italian."""
    return "pair" not in benchmark.facets and any(
        not column.says(terms(name)[0])
        and not re.search(name, f"{column.caption.text} {paper.abstract_text}", re.IGNORECASE)
        for name in benchmark.languages
    )


def _has_number(number: str, benchmark: Benchmark, column: Column, paper: Paper) -> bool:
    """A bare number is in every paper, so in the text it must stand beside its word."""
    pairs = (pair for pair in pairwise(benchmark.terms) if number in pair)
    return number in column.caption.words or not paper.body.pairs.isdisjoint(pairs)


@lru_cache(maxsize=1 << 14)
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
        extra=extra,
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


def _extra(name: str, board: tuple[str, ...], anchor: str) -> frozenset[str]:
    return rest_of(terms(name), anchor).difference(board)
