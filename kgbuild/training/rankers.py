"""Train the rankers that put results on leaderboards, from papers with Papers with Code labels.

Each ranker feeds the next. So that none learns to trust an input that has seen the answer, a
paper's priors and chances always come from the other folds.
"""

import logging
import math
import sys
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
from kgbuild.link.catalog import Catalog
from kgbuild.link.choices import Candidate, Choice
from kgbuild.link.columns import Column
from kgbuild.link.paper import Paper, Place
from kgbuild.link.priors import TOTAL, Observation, Priors
from kgbuild.link.rankers import STAGES, Rankers, Ranking, Stage, judge
from kgbuild.link.terms import terms
from kgbuild.names.fold import fold
from kgbuild.read.latex import read_latex
from kgbuild.result import Reading
from kgbuild.results import read_results
from kgbuild.training.boosting import fit_forest
from kgbuild.training.regression import fit_lexicons
from kgbuild.training.sota import Label, paper_folders, read_labels, same_value

log = logging.getLogger(__name__)

Board = tuple[str, str, str]
Answers = list[bool | None]  # for each of a paper's choices; None where it is unknown
Examples = list[list[tuple[Choice, bool]]]  # by paper

_PRIOR_FOLDS = 10
_LEXICON_FOLDS = 4
_FOREST_FOLDS = 3
_SETTINGS: dict[str, Any] = {
    "learning_rate": 0.06,
    "trees": 220,
    "min_data_in_leaf": 80,
    "feature_fraction": 0.25,
    "lambda_l2": 5,
    "max_bin": 63,
}
_LEAVES = {"benchmark": 48, "column": 40, "main": 31, "listed": 12}
_PENALTIES = {"benchmark": 1.5, "column": 4.0, "main": 20.0, "listed": 20.0}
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
            Paper(document, read_results(document, Extraction(), catalog, output), catalog), labels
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
    priors, held_out = _count_priors(papers)
    rankers = Rankers(priors)
    rankings = [Ranking(p.paper, held_out[place % _PRIOR_FOLDS]) for place, p in enumerate(papers)]
    for stage in STAGES:
        choices = [_sharing_signs(stage.choices(ranking)) for ranking in rankings]
        answers = map(_ANSWERS[stage.name], papers, rankings)
        examples = [
            [(choice, answer) for choice, answer in zip(*pair, strict=True) if answer is not None]
            for pair in zip(choices, answers, strict=True)
        ]
        _fit_stage(stage, choices, examples, rankers, seed)
    return rankers


def _sharing_signs(choices: Sequence[Choice]) -> Sequence[Choice]:
    """With one copy of each sign, they take a tenth of the memory."""
    for choice in choices:
        choice.signs = list(map(sys.intern, choice.signs))
    return choices


def _count_priors(papers: Sequence[LabelledPaper]) -> tuple[Priors, list[Priors]]:
    """From all the papers, and without each fold."""
    folds = [Counter[Observation]() for _ in range(_PRIOR_FOLDS)]
    for place, paper in enumerate(papers):
        folds[place % _PRIOR_FOLDS].update(_observations(paper))
    counts = Counter[Observation]()
    for part in folds:
        counts.update(part)
    repeated = [(seen, count) for seen, count in counts.items() if count > 1]
    return Priors.from_observations(repeated), [
        Priors.from_observations((seen, count - part.get(seen, 0)) for seen, count in repeated)
        for part in folds
    ]


def _fit_stage(
    stage: Stage, choices: list[Sequence[Choice]], examples: Examples, rankers: Rankers, seed: int
) -> None:
    """Add the stage to `rankers`, and give each choice its chance from the other folds."""
    positive = sum(answer for known in examples for _, answer in known)
    if not positive:
        raise KgbuildError(f"too few labelled results were found to train the {stage.name} ranker")
    log.info("%s ranker: %d examples, %d positive", stage.name, sum(map(len, examples)), positive)
    signed = [[(c.signs, answer, _weight(known)) for c, answer in known] for known in examples]
    rankers.lexicons[stage.name], held_out = fit_lexicons(
        signed, _PENALTIES[stage.name], _LEXICON_FOLDS
    )
    for place, its_choices in enumerate(choices):
        stage.weigh(its_choices, held_out[place % _LEXICON_FOLDS])
    for part in range(_FOREST_FOLDS):
        others = [known for place, known in enumerate(examples) if place % _FOREST_FOLDS != part]
        unseen = [choice for its_choices in choices[part::_FOREST_FOLDS] for choice in its_choices]
        judge(unseen, _forest(stage, others, seed))
    rankers.forests[stage.name] = _forest(stage, examples, seed)


def _weight(known: Sequence[object]) -> float:
    """A paper's examples are alike, so one with fifty benchmarks must not count fifty times."""
    return min(1.0, math.sqrt(_FULL_WEIGHT_ROWS / len(known)))


def _forest(stage: Stage, examples: Examples, seed: int) -> Forest:
    return fit_forest(
        [choice.row for known in examples for choice, _ in known],
        [answer for known in examples for _, answer in known],
        weights=[_weight(known) for known in examples for _ in known],
        seed=seed,
        **_SETTINGS | {"num_leaves": _LEAVES[stage.name]},
    )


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
            named = {word for dataset in datasets for word in terms(dataset)}
            if named.intersection(worded := terms(column.dataset or "")):
                observe(column.dataset_cues[:1], {f"without:{w}" for w in worded if w not in named})
            observe(column.method_cues, {"|".join(board[:2]) for board in known})
        if len(metrics) == 1:
            observe([*column.metric_cues, *column.place_cues], metrics)
    return seen


def _benchmark_answers(paper: LabelledPaper, ranking: Ranking) -> Answers:
    labelled = {"|".join(board[:2]) for board in paper.values}
    return [use.benchmark.id in labelled for use in ranking.uses]


def _column_answers(paper: LabelledPaper, ranking: Ranking) -> Answers:
    """A column's board is known if it prints a labelled value.

    A board is also known to be wrong for a column if another column of the table holds it.
    """
    holders = [o for o in ranking.options if o.board in paper.known_columns.get(o.column, ())]
    taken = {(o.column.first.table_id, o.board) for o in holders if o.column.first.table_id}
    # Where some column can be a label's, the same value in others is there by chance.
    placed, holding = {o.board for o in holders}, {o.column for o in holders}
    answers: Answers = []
    for option in ranking.options:
        known = paper.known_columns.get(option.column, set())
        if option.column in holding or known - placed:
            answers.append(option.board in known)
        else:
            answers.append(False if (option.column.first.table_id, option.board) in taken else None)
    return answers


def _main_answers(paper: LabelledPaper, ranking: Ranking) -> Answers:
    """Only a board on which some cell is labelled says which cells are not."""
    listed = {cell: _is_listed(paper, cell) for cell in ranking.cells}
    known = {cell.board for cell, is_listed in listed.items() if is_listed}
    return [is_listed if cell.board in known else None for cell, is_listed in listed.items()]


def _listed_answers(paper: LabelledPaper, ranking: Ranking) -> Answers:
    return [_is_listed(paper, listing.cell) for listing in ranking.listings]


def _is_listed(paper: LabelledPaper, cell: Candidate) -> bool:
    return cell.option is not None and paper.is_label(cell.option.board, cell.reading)


_ANSWERS = {
    "benchmark": _benchmark_answers,
    "column": _column_answers,
    "main": _main_answers,
    "listed": _listed_answers,
}
