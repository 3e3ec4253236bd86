"""Pick what the authors would submit to a leaderboard: their main result on each board."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from kgbuild.link.cell_features import by_board, is_development, lines
from kgbuild.link.choices import Candidate, Listing
from kgbuild.link.direction import standard_direction
from kgbuild.link.metric_guards import MILD
from kgbuild.link.rankers import Ranking
from kgbuild.link.terms import terms
from kgbuild.result import Reading, Result

# Each is the least chance that a ranker must give.
_LISTED_CHANCE = 0.09  # for a board's likeliest cell
_MAIN_CHANCE = 0.5  # for that cell, whether PwC would list it or not
_FURTHER_CHANCE = 0.33  # for the board's other cells, such as other sizes of the model
_NO_ABLATION_CHANCE = 0.2  # for a row that was read as an ablation
_FAMILIAR = 3  # training papers that have a metric in the same words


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

    tested = {
        _wording(r.reading)
        for r in results
        if r.reading.role == "own" and r.reading.split == "test"
    }

    def may_lead(cell: Candidate) -> bool:
        reading = results[cell.place].reading
        # Its test score may be on another leaderboard, or on none.
        trial = reading.split == "dev" and _wording(reading) in tested and not _has_dev_board(cell)
        return not (
            reading.ablation or trial or is_development(cell) or _is_baseline(cell, ranking)
        )

    linked = [x for x in ranking.listings if may_lead(x.cell) and results[x.cell.place].linked]
    listed = {listing.cell.place: listing.chance for listing in _listed(linked)}
    unlinked = [
        best
        for best, *_ in by_board(list(filter(may_lead, ranking.cells)))
        if best.chance >= _MAIN_CHANCE and _is_in_own_words(best, results[best.place], ranking)
    ]
    # One class's score, or a run on a tenth of the data, is not the result on the whole.
    parts = {cell.place for cell in unlinked if _is_part(cell)}
    places = {*listed, *(cell.place for cell in unlinked)}
    wholes = {_measured(results[place]) for place in places - parts}
    return listed | {
        cell.place: cell.chance
        for cell in unlinked
        if cell.place not in parts or _measured(results[cell.place]) not in wholes
    }


def _wording(reading: Reading) -> Hashable:
    return reading.dataset_text, reading.metric_text, reading.subset


def _has_dev_board(cell: Candidate) -> bool:
    return cell.option is not None and bool(cell.option.row["board_dev"])


def _is_baseline(cell: Candidate, ranking: Ranking) -> bool:
    """The authors' own baseline is no main result, unless it is what the paper is about."""
    improved = cell.row["says_plus"] and cell.row["is_last"]  # "Baseline + X" may be the method
    claimed = improved or cell.row["says_ours"] or "baseline" in ranking.paper.title.words
    return "baseline" in terms(cell.reading.method or "") and not claimed


def _listed(listings: list[Listing]) -> Iterator[Listing]:
    boards: dict[Hashable, list[Listing]] = defaultdict(list)
    for listing in sorted(listings, key=lambda listing: -listing.chance):
        boards[listing.cell.board].append(listing)
    for best, *further in boards.values():
        sure = min(best.cell.chance, best.option.support) >= _MAIN_CHANCE
        if sure or best.chance >= _LISTED_CHANCE:
            yield best
            yield from (listing for listing in further if listing.chance >= _FURTHER_CHANCE)


def _is_in_own_words(cell: Candidate, result: Result, ranking: Ranking) -> bool:
    """Names taken from the prose, and metrics that nobody else uses, are too often misread."""
    if result.linked or not result.dataset or not result.metric:
        return False
    guessed = "dataset" in cell.reading.inferred or "metric" in cell.reading.inferred
    return not guessed and (
        cell.column.arrow is not None
        or standard_direction(result.metric.name) is not None
        or ranking.priors.count(cell.column.metric_cues[0]) >= _FAMILIAR
    )


def _is_part(cell: Candidate) -> bool:
    conditions = any(values != {"100"} for values in cell.column.facets.values())  # 100% is none
    return conditions or not MILD.issuperset(terms(cell.reading.subset or ""))


def _measured(result: Result) -> tuple[str, ...]:
    return tuple(name.key for name in (result.dataset, result.metric) if name)
