"""Pick what the authors would submit to a leaderboard: their main result on each board."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from kgbuild.link.cell_features import by_board, is_development, lines
from kgbuild.link.choices import Candidate, Listing
from kgbuild.link.metric_guards import MILD
from kgbuild.link.rankers import Ranking
from kgbuild.link.terms import terms
from kgbuild.result import Reading, Result

# Each is the least chance that a ranker must give.
_LISTED_CHANCE = 0.09  # for a board's likeliest cell
_MAIN_CHANCE = 0.5  # for that cell, whether PwC would list it or not
_FURTHER_CHANCE = 0.33  # for the board's other cells, such as other sizes of the model
_NO_ABLATION_CHANCE = 0.2  # for a row that was read as an ablation


def without_false_ablations(ranking: Ranking) -> list[Reading]:
    """A row is no ablation if it is likely a main result and its caption does not call it one."""
    readings = list(ranking.paper.readings)
    likely = {listing.cell for listing in ranking.listings if listing.chance >= _NO_ABLATION_CHANCE}
    for line in lines(ranking.cells):
        if "ablation" not in line[0].column.caption.words and not likely.isdisjoint(line):
            for cell in line:
                readings[cell.place] = replace(cell.reading, ablation=False)
    return readings


def headlines(ranking: Ranking, results: Sequence[Result]) -> dict[int, float]:
    """The place of each headline among the results, with its confidence."""

    def may_lead(cell: Candidate) -> bool:
        return not results[cell.place].reading.ablation and not is_development(cell)

    linked = [x for x in ranking.listings if may_lead(x.cell) and results[x.cell.place].linked]
    listed = {listing.cell.place: listing.chance for listing in _listed(linked)}
    unlinked = {
        best.place: best.chance
        for best, *_ in by_board(list(filter(may_lead, ranking.cells)))
        if best.chance >= _MAIN_CHANCE and _is_in_own_words(results[best.place])
    }
    # One class's score is only a part of the result on the whole dataset.
    parts = {place for place in unlinked if _is_part(results[place])}
    wholes = {_measured(results[place]) for place in (*listed, *unlinked) if place not in parts}
    return listed | {
        place: chance
        for place, chance in unlinked.items()
        if place not in parts or _measured(results[place]) not in wholes
    }


def _listed(listings: list[Listing]) -> Iterator[Listing]:
    boards: dict[Hashable, list[Listing]] = defaultdict(list)
    for listing in sorted(listings, key=lambda listing: -listing.chance):
        boards[listing.cell.board].append(listing)
    for best, *further in boards.values():
        sure = min(best.cell.chance, best.option.support) >= _MAIN_CHANCE
        if sure or best.chance >= _LISTED_CHANCE:
            yield best
            yield from (listing for listing in further if listing.chance >= _FURTHER_CHANCE)


def _is_in_own_words(result: Result) -> bool:
    """Names taken from the prose are too often wrong to head a board of their own."""
    guessed = "dataset" in result.reading.inferred or "metric" in result.reading.inferred
    return bool(result.dataset and result.metric) and not result.linked and not guessed


def _is_part(result: Result) -> bool:
    return not MILD.issuperset(terms(result.subset or ""))


def _measured(result: Result) -> tuple[str, ...]:
    return tuple(name.key for name in (result.dataset, result.metric) if name)
