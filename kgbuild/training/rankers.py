"""Train the rankers that put results on leaderboards, from papers with Papers with Code labels.

Each ranker feeds the next. So that none learns to trust an input that has seen the answer, a
paper's priors and chances always come from the other folds.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kgbuild.document import Document
from kgbuild.errors import KgbuildError, ReadError
from kgbuild.extraction import Extraction
from kgbuild.forest import Forest
from kgbuild.link.benchmark_features import Row, benchmark_rows, fitting_columns
from kgbuild.link.catalog import Catalog
from kgbuild.link.cell_features import Candidate, candidates, listing_rows
from kgbuild.link.column_features import Option, column_options
from kgbuild.link.columns import Column
from kgbuild.link.fold import fold
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import TOTAL, Observation, Priors
from kgbuild.link.rankers import Rankers, choose_boards
from kgbuild.read.latex import read_latex
from kgbuild.result import Reading
from kgbuild.results import read_results
from kgbuild.training.boosting import fit_forest
from kgbuild.training.sota import Label, paper_folders, read_labels, same_value

log = logging.getLogger(__name__)

Board = tuple[str, str, str]
Examples = list[list[tuple[Row, bool | None]]]  # by paper; None where the answer is unknown

_PRIOR_FOLDS = 10
_FOREST_FOLDS = 2
_SETTINGS: dict[str, Any] = {
    "learning_rate": 0.07,
    "trees": 150,
    "min_data_in_leaf": 80,
    "feature_fraction": 0.35,
    "lambda_l2": 5,
    "max_bin": 63,
}
_LEAVES = {"benchmark": 31, "column": 40, "main": 31, "listed": 12}
_FULL_WEIGHT_ROWS = 15


@dataclass
class LabelledPaper:
    paper: Paper
    labels: list[Label]

    @cached_property
    def values(self) -> dict[Board, list[float]]:
        values: dict[Board, list[float]] = defaultdict(list)
        for label in self.labels:
            values[label[:3]].append(label.value)
        return dict(values)

    def is_label(self, board: Board, reading: Reading) -> bool:
        return any(same_value(reading.value, value) for value in self.values.get(board, ()))

    @cached_property
    def known_columns(self) -> dict[Column, set[Board]]:
        """The columns that print a labelled value of several digits; one matches by chance."""
        boards: dict[float, set[Board]] = defaultdict(set)
        for label in self.labels:
            if len(f"{label.value:g}".replace(".", "").lstrip("0")) >= 2:
                for scale in (1, 100, 0.01):
                    boards[round(label.value * scale, 8)].add(label[:3])
        known = {}
        for column in self.paper.columns:
            readings = (self.paper.readings[place] for place in column.readings)
            own = (round(abs(reading.value), 8) for reading in readings if reading.cited is None)
            if found := set().union(*(boards.get(value, ()) for value in own)):
                known[column] = found
        return known


def train_rankers(corpus: Path, output: Path, seed: int = 0, limit: int | None = None) -> None:
    """Train on the unpacked SOTA? papers in `corpus`, or on `limit` of them; write to `output`."""
    folders = paper_folders(corpus)
    if limit:
        folders = folders[:: max(len(folders) // limit, 1)][:limit]
    catalog = Catalog.load()
    papers = [
        LabelledPaper(
            Paper(document, read_results(document, Extraction(), catalog), catalog), labels
        )
        for document, labels in _read_papers(folders)
    ]
    fit_rankers(papers, seed).save(output)


def _read_papers(folders: Iterable[Path]) -> Iterator[tuple[Document, list[Label]]]:
    for folder in folders:
        try:
            yield read_latex(folder / f"{folder.name}.tex", folder), read_labels(folder)
        except ReadError as error:
            log.warning("skipping %s: %s", folder.name, error)


def fit_rankers(papers: Sequence[LabelledPaper], seed: int = 0) -> Rankers:
    folds = [Counter[Observation]() for _ in range(_PRIOR_FOLDS)]
    for place, paper in enumerate(papers):
        folds[place % _PRIOR_FOLDS].update(_observations(paper))
    counts = Counter[Observation]()
    for part in folds:
        counts.update(part)
    repeated = [(seen, count) for seen, count in counts.items() if count > 1]
    held_out = [
        Priors.from_observations((seen, count - part.get(seen, 0)) for seen, count in repeated)
        for part in folds
    ]
    priors = [held_out[place % _PRIOR_FOLDS] for place in range(len(papers))]
    forests = {}

    fits = [fitting_columns(p.paper, prior) for p, prior in zip(papers, priors, strict=True)]
    rows = [
        benchmark_rows(paper.paper, fit, prior)
        for paper, fit, prior in zip(papers, fits, priors, strict=True)
    ]
    examples: Examples = [
        [
            (row, any(board[:2] == (benchmark.task, benchmark.dataset) for board in paper.values))
            for benchmark, row in zip(fit, its_rows, strict=True)
        ]
        for paper, fit, its_rows in zip(papers, fits, rows, strict=True)
    ]
    forests["benchmark"], chances = _fit("benchmark", examples, seed)

    options = [
        column_options(paper.paper, fits[place], rows[place], chances[place], priors[place])
        for place, paper in enumerate(papers)
    ]
    examples = [_column_examples(*pair) for pair in zip(papers, options, strict=True)]
    forests["column"], chances = _fit("column", examples, seed)

    cells = [
        candidates(paper.paper, choose_boards(its_options, its_chances), prior)
        for paper, its_options, its_chances, prior in zip(
            papers, options, chances, priors, strict=True
        )
    ]
    examples = [_main_examples(*pair) for pair in zip(papers, cells, strict=True)]
    forests["main"], chances = _fit("main", examples, seed)

    for its_cells, its_chances in zip(cells, chances, strict=True):
        for cell, chance in zip(its_cells, its_chances, strict=True):
            cell.main = chance
    examples = [
        [(row, _is_listed(paper, cell)) for cell, row in listing_rows(its_cells).items()]
        for paper, its_cells in zip(papers, cells, strict=True)
    ]
    forests["listed"] = _forest("listed", examples, seed)
    return Rankers(Priors.from_observations(repeated), forests)


def _observations(labelled: LabelledPaper) -> set[Observation]:
    paper, boards = labelled.paper, labelled.values.keys()
    if not boards:
        return set()
    seen: set[Observation] = set()

    def observe(cues: Iterable[str], targets: Iterable[str]) -> None:
        seen.update((cue, target) for target in (TOTAL, *targets) for cue in cues)

    observe(["all", *paper.cues, *paper.abstract_cues, *paper.method_cues], {b[0] for b in boards})
    for task, dataset, metric in boards:
        observe([f"board:{task}|{dataset}"], [metric])
    anchors = {
        anchor
        for column in paper.columns
        for anchor, place in paper.anchors(column).items()
        if place > Place.TEXT
    }
    for anchor in anchors:
        named = {benchmark.id for benchmark in paper.index.by_span[anchor]}
        observe([f"anchor:{anchor}"], named & {"|".join(board[:2]) for board in boards})
    for column, known in labelled.known_columns.items():
        # Two scores of one paper are often equal by chance, which would make false aliases.
        datasets = {dataset for _, dataset, _ in known}
        metrics = {fold("metric", metric) for _, _, metric in known}
        if len({dataset[:3].lower() for dataset in datasets}) == 1:
            observe(column.dataset_cues, datasets)
            observe(column.method_cues, {"|".join(board[:2]) for board in known})
        if len(metrics) == 1:
            observe([*column.metric_cues, *column.place_cues], metrics)
    return seen


def _column_examples(paper: LabelledPaper, options: list[Option]) -> list[tuple[Row, bool | None]]:
    """A column's board is known if it prints a labelled value.

    A board is also known to be wrong for a column if another column of the table holds it.
    """
    taken = {
        (column.first.table_id, board)
        for column, boards in paper.known_columns.items()
        for board in boards
        if column.first.table_id
    }
    examples: list[tuple[Row, bool | None]] = []
    for option in options:
        known = paper.known_columns.get(option.column)
        wrong = (option.column.first.table_id, option.board) in taken
        examples.append((option.row, option.board in known if known else False if wrong else None))
    return examples


def _main_examples(paper: LabelledPaper, cells: list[Candidate]) -> list[tuple[Row, bool | None]]:
    """Only a board on which some cell is labelled says which cells are not."""
    listed = [_is_listed(paper, cell) for cell in cells]
    known = {cell.board for cell, is_listed in zip(cells, listed, strict=True) if is_listed}
    return [
        (cell.row, is_listed if cell.board in known else None)
        for cell, is_listed in zip(cells, listed, strict=True)
    ]


def _is_listed(paper: LabelledPaper, cell: Candidate) -> bool:
    return cell.option is not None and paper.is_label(cell.option.board, cell.reading)


def _fit(stage: str, examples: Examples, seed: int) -> tuple[Forest, list[list[float]]]:
    """A forest fitted to all the papers, and each row's chance from one that did not see it."""
    chances: list[list[float]] = [[] for _ in examples]
    for part in range(_FOREST_FOLDS):
        others = [rows for place, rows in enumerate(examples) if place % _FOREST_FOLDS != part]
        forest = _forest(stage, others, seed)
        for place in range(part, len(examples), _FOREST_FOLDS):
            if rows := [row for row, _ in examples[place]]:
                chances[place] = forest.probabilities(rows).tolist()
    return _forest(stage, examples, seed), chances


def _forest(stage: str, examples: Examples, seed: int) -> Forest:
    papers = [[pair for pair in rows if pair[1] is not None] for rows in examples]
    known = [pair for rows in papers for pair in rows]
    # A paper's rows are alike, so one with fifty benchmarks must not count fifty times.
    weights = [min(1, (_FULL_WEIGHT_ROWS / len(rows)) ** 0.5) for rows in papers for _ in rows]
    answers = [float(bool(answer)) for _, answer in known]
    if not any(answers):
        raise KgbuildError(f"too few labelled results were found to train the {stage} ranker")
    log.info("%s ranker: %d examples, %d positive", stage, len(known), sum(answers))
    settings = _SETTINGS | {"num_leaves": _LEAVES[stage]}
    return fit_forest([row for row, _ in known], answers, weights=weights, seed=seed, **settings)
