"""What tells a true reading from a false one. A forest turns it into a calibrated chance."""

import math
from collections import Counter, defaultdict
from typing import Final

import numpy as np

from kgbuild.extract.tables.choices import Choices
from kgbuild.extract.tables.geometry import Floats, floats, group_mean
from kgbuild.extract.tables.inputs import Prepared
from kgbuild.extract.tables.mentions import Ints, hashed
from kgbuild.extract.tables.namesakes import naming
from kgbuild.extract.tables.network import ELSEWHERE, FLAGS, POINTERS, SPECIAL
from kgbuild.extract.tables.pairings import Pairings
from kgbuild.extract.tables.spans import bare
from kgbuild.extract.tables.tallies import OUTCOMES, POOLED
from kgbuild.layout import Relation
from kgbuild.legend import Fact
from kgbuild.names.text import key_of, words_of

_SOURCES = {"heading": 1, "table": 2, "caption": 3, "nearby": 4, "paper": 5, "model": 6}
_FIELDS: Final = ("method", "dataset", "subset", "metric", "split", "better")
_LEAST = 1e-4
_NOISE = 0.05


def evidence(
    prepared: Prepared, choices: Choices, facts: list[list[Fact]], pairings: Pairings
) -> dict[str, Floats]:
    """For each number of the paper."""
    inputs = prepared.inputs
    rows, cols = inputs.score_lines.T
    tables = inputs.line_table[rows]
    columns: dict[str, Floats] = dict(zip(FLAGS, choices.flags.T, strict=True))
    for at, pointer in enumerate(POINTERS):
        columns[f"{pointer} chance"] = choices.chances[:, at]
        columns[f"{pointer} rival"] = choices.runners_up[:, at]
        columns[f"{pointer} nothing"] = choices.nothing[:, at]
        columns[f"{pointer} elsewhere"] = choices.uses[:, at] == ELSEWHERE
    for outcome, pointer in enumerate(("dataset", "metric", "subset")):
        uses = choices.uses[:, POINTERS.index(pointer)] - SPECIAL
        names = inputs.use_name[np.maximum(uses, 0)]
        tallied = inputs.bag_facts[names, POOLED:] * (uses >= 0)[:, None]
        columns[f"{pointer} usually"] = tallied[:, outcome]
        columns[f"{pointer} familiar"] = tallied[:, OUTCOMES]
        columns[f"{pointer} kind"] = choices.name_kinds[names, min(outcome, 1)] * (uses >= 0)
        columns[f"{pointer} in table"] = _distinct(uses, tables)
    names_at = [POINTERS.index(pointer) for pointer in ("label", "dataset", "metric", "subset")]
    doubts = -np.log(np.maximum(choices.chances[:, names_at], _LEAST))
    columns["board doubt"] = doubts[:, 1:3].sum(axis=1)
    columns["doubt"] = doubts.sum(axis=1) - np.log(np.maximum(columns["score"], _LEAST))
    columns |= _of_facts(prepared, facts) | _familiarity(prepared, facts, pairings)
    for name in ("doubt", "board doubt", "score", "unread words", "board twins", "label chance"):
        for scope, groups in (("row", rows), ("column", cols), ("table", tables)):
            columns[f"{scope} {name}"] = group_mean(columns[name], groups)
    columns["paper doubt"] = group_mean(columns["doubt"], 0 * tables)
    columns["table size"] = np.bincount(tables)[tables]
    columns["table place"], columns["part"] = tables, inputs.score_places[:, 1]
    columns["parts"], columns["headings"] = inputs.score_places[:, 2], inputs.heading_counts
    return columns


def levelled(confidence: Floats, prepared: Prepared, facts: list[list[Fact]]) -> Floats:
    """A table's scores on one board share their median where they differ from it by noise alone.

    Else the bar for ranking could pass through a column and drop its winner.
    """
    tables = (at for at, table in enumerate(prepared.paper.tables) for _ in table.layout.scores)
    boards = defaultdict(list)
    for at, (table, said) in enumerate(zip(tables, facts, strict=True)):
        names = (fact.value for fact in said if fact.field in ("dataset", "subset", "metric"))
        boards[table, *names].append(at)
    median = confidence.copy()
    for places in boards.values():
        median[places] = np.sort(confidence[places])[len(places) // 2]
    return np.where(abs(confidence - median) <= _NOISE, median, confidence)


def board_signs(dataset: str, subset: str, metric: str, value: float) -> tuple[int, ...]:
    """Of the dataset; with the metric; with the subset; and with the metric at that size."""
    dataset, subset, metric = map(key_of, (dataset, subset, metric))
    size = round(2 * math.log(abs(value) + 1e-4))
    kinds = (
        dataset,
        f"{dataset} by {metric}",
        f"{dataset} in {subset}",
        f"{dataset} {metric} {size}",
    )
    return tuple(map(hashed, kinds))


def _familiarity(
    prepared: Prepared, facts: list[list[Fact]], pairings: Pairings
) -> dict[str, Floats]:
    values = (
        score.number.value for table in prepared.paper.tables for score in table.layout.scores
    )
    said = ({fact.field: fact.value for fact in each} for each in facts)
    signs = [
        board_signs(
            names.get("dataset", ""), names.get("subset", ""), names.get("metric", ""), value
        )
        for names, value in zip(said, values, strict=True)
    ]
    on, measured, part, sized = pairings.count(np.array(signs)).T
    return {
        "dataset papers": on,
        "board papers": measured,
        "usual metric": measured / (on + 1),
        "usual subset": part / (on + 1),
        "usual size": sized / (measured + 1),
    }


def _distinct(values: Ints, groups: Ints) -> Ints:
    return np.bincount(np.unique(np.column_stack([groups, values]), axis=0)[:, 0])[groups]


def _of_facts(prepared: Prepared, facts: list[list[Fact]]) -> dict[str, Floats]:
    rows, each = [], iter(facts)
    for table in prepared.paper.tables:
        layout = table.layout
        said = [next(each) for _ in layout.scores]
        names = list(map(naming, said))
        boards = [tuple(pair for pair in name if pair[0] != "condition") for name in names]
        counts = Counter([*names, *((board,) for board in boards)])
        words = [words_of(bare(label.text)) for label in layout.labels]
        for score, its_facts, name, board in zip(layout.scores, said, names, boards, strict=True):
            by_field = {fact.field: fact for fact in its_facts}
            named = {word for _, value in board for word in words_of(value)}
            unread = [
                sum(
                    w not in named
                    for h in layout.headings(score.cell)
                    if h.relation == side
                    for w in words[h.label]
                )
                for side in (Relation.ABOVE, Relation.LEFT)
            ]
            found = [by_field.get(field) for field in _FIELDS]
            rows.append(
                (
                    *(_SOURCES[fact.source] if fact else 0 for fact in found),
                    *(len(words_of(fact.value)) if fact else 0 for fact in found[:4]),
                    *unread,
                    len(name) - len(board),
                    counts[name] - 1,
                    counts[board,] - 1,
                    len(table.caption),
                )
            )
    headings = [f"{field} source" for field in _FIELDS] + [f"{f} words" for f in _FIELDS[:4]]
    headings += ["unread words", "unread beside", "conditions", "twins", "board twins", "caption"]
    return dict(zip(headings, floats(rows).T, strict=True))
