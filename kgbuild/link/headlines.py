"""Pick what the authors would submit to a leaderboard: their main result on each board."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from kgbuild.link.cell_features import by_board, is_development
from kgbuild.link.choices import Candidate, Listing
from kgbuild.link.metric_guards import MILD
from kgbuild.link.rankers import Ranking
from kgbuild.link.terms import terms
from kgbuild.result import Reading, Result

# Each is the least chance.
_SOUND = 0.88  # that the result is true, the paper's own and no ablation
_LISTED = 0.09  # that PwC would list a linked board's likeliest cell
_SURELY_LISTED = 0.3  # that PwC lists this very tuple; such a cell need only be ranked
_MAIN = 0.5  # that this cell is the paper's main one, whether PwC would list it or not
_FURTHER = 0.33  # that PwC would list another cell too, such as another size of the model


def headlines(ranking: Ranking, results: Sequence[Result]) -> set[int]:
    """Their places among the results."""
    own = (result.reading for result in results if result.reading.role == "own")
    tested = {_wording(reading) for reading in own if reading.split == "test"}

    def is_sound(cell: Candidate) -> bool:
        reading = cell.reading
        return reading.confidence * reading.own_chance * (1 - reading.ablation_chance) >= _SOUND

    def may_lead(cell: Candidate) -> bool:
        result, reading = results[cell.place], cell.reading
        if result.doubtful or not (result.dataset and result.metric):
            return False
        # Its test score may be on another leaderboard, or on none.
        trial = reading.split == "dev" and _wording(reading) in tested and not _has_dev_board(cell)
        return reading.role == "own" and not (
            reading.ablation or trial or is_development(cell) or _is_baseline(cell, ranking)
        )

    linked = [
        listing
        for listing in ranking.listings
        if may_lead(listing.cell) and results[listing.cell.place].links
        if is_sound(listing.cell) or listing.chance >= _SURELY_LISTED
    ]
    listed = _listed(linked)
    unlinked = [
        best
        for best, *_ in by_board([c for c in ranking.cells if may_lead(c) and is_sound(c)])
        if best.chance >= _MAIN and not results[best.place].links
    ]
    # One class's score, or a run on a tenth of the data, is not the result on the whole.
    parts = {cell.place for cell in unlinked if _is_part(cell)}
    places = listed | {cell.place for cell in unlinked}
    wholes = {_measured(results[place]) for place in places - parts}
    return places - {place for place in parts if _measured(results[place]) in wholes}


def _wording(reading: Reading) -> Hashable:
    return reading.dataset_text, reading.metric_text, reading.subset


def _has_dev_board(cell: Candidate) -> bool:
    return cell.option is not None and bool(cell.option.row["board_dev"])


def _is_baseline(cell: Candidate, ranking: Ranking) -> bool:
    """The authors' own baseline is no main result, unless it is what the paper is about."""
    improved = cell.row["says_plus"] and cell.row["is_last"]  # "Baseline + X" may be the method
    claimed = improved or cell.row["says_ours"] or "baseline" in ranking.paper.title.words
    return "baseline" in terms(cell.reading.method or "") and not claimed


def _listed(listings: list[Listing]) -> set[int]:
    boards: dict[Hashable, list[Listing]] = defaultdict(list)
    for listing in sorted(listings, key=lambda listing: -listing.chance):
        boards[listing.cell.board].append(listing)
    places = set()
    for best, *further in boards.values():
        if min(best.cell.chance, best.option.support) >= _MAIN or best.chance >= _LISTED:
            places |= {best.cell.place, *(x.cell.place for x in further if x.chance >= _FURTHER)}
    return places


def _is_part(cell: Candidate) -> bool:
    conditions = any(values != {"100"} for values in cell.column.facets.values())  # 100% is none
    return conditions or not MILD.issuperset(terms(cell.reading.subset or ""))


def _measured(result: Result) -> tuple[str, ...]:
    return tuple(name.key for name in (result.dataset, result.metric) if name)
