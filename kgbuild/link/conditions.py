"""Compare the conditions that a board names, such as shots or scale, with what a column says."""

from kgbuild.link.benchmarks import Benchmark
from kgbuild.link.columns import Column
from kgbuild.link.paper import Paper
from kgbuild.link.terms import Facets, is_number, terms

# Why a link may be wrong although the paper does not contradict it; `None` if it does.
Doubts = set[str] | None

# Where a paper has several of these, it says of each column which it is.
_ALWAYS_STATED = frozenset({"shot", "scale", "noise", "pair", "difficulty", "labels", "imbalance"})


def condition_doubts(
    wanted: Facets, rivalled: frozenset[str], column: Column, paper: Paper
) -> Doubts:
    """`rivalled` are the kinds of condition in which other boards differ from this one."""
    doubts = set()
    for kind, values in wanted.items():
        said, captioned = column.facets.get(kind), column.caption.facets.get(kind)
        if said or (captioned and not captioned & values):
            if not said or not said & values:
                return None
        elif kind == "language" and "en" in values and not captioned:  # which goes without saying
            if "en" not in paper.abstract.facets.get(kind, values):
                return None
        elif not _is_settled(kind, values, column, paper):
            if _is_hinted(values, column):
                doubts.add("condition_hinted")
            elif column.twins or column.blocks:
                doubts.add("condition_by_place")
            elif kind in rivalled or captioned or column.mixed:
                return None  # the column does not say which of several values it has
            elif paper.body.facets.get(kind, values) & values:
                doubts.add("condition_unsaid")
            else:
                return None
    return doubts


def lacks_a_condition(column: Column, benchmark: Benchmark, rivalled: frozenset[str]) -> bool:
    """Whether the column states a condition that makes it another benchmark than the plain one.

    A share of the labels always does; a number of shots, where the task has a board for each.
    """
    kinds = rivalled & _ALWAYS_STATED & column.facets.keys()
    shares = column.facets.get("share", frozenset()) - {"100"}
    if shares and shares.isdisjoint((*terms(column.metric_text or ""), *benchmark.terms)):
        kinds |= {"share"}
    return not kinds <= benchmark.conditions


def _is_settled(kind: str, values: frozenset[str], column: Column, paper: Paper) -> bool:
    """Whether the caption or the paper leaves no doubt about a condition that the column omits."""
    if captioned := column.caption.facets.get(kind):
        return captioned <= values
    if kind not in _ALWAYS_STATED and not (kind in ("language", "share") and len(values) == 1):
        return True
    if column.mixed or column.twins or column.blocks:
        return False
    if said := paper.body.facets.get(kind):
        return said <= values
    words = column.near.union(column.caption.words).difference(terms(column.dataset or ""))
    return all(words.issuperset(value.split()) for value in values)


def _is_hinted(values: frozenset[str], column: Column) -> bool:
    """A heading may give the bare value (`50`), its initial (`E`) or a pair's target (`de`)."""
    ends = {value.split()[-1] for value in values}
    initials = {end[0] for end in ends if end.isalpha()}
    dataset = terms(column.first.dataset_text or "")
    named = *dataset[:1], *filter(is_number, dataset), *terms(column.metric_text or "")
    hints = column.near.difference(named, column.metric)
    return sum(map(is_number, hints)) < 3 and not hints.isdisjoint(ends | initials)
