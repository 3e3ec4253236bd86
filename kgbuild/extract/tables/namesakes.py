"""The headings that no name accounts for. They are a score's conditions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kgbuild.document import Cell
from kgbuild.extract.tables.spans import bare
from kgbuild.layout import Layout, Relation
from kgbuild.legend import Fact
from kgbuild.names import vocabulary
from kgbuild.names.methods import without_asides
from kgbuild.names.splits import without_split
from kgbuild.names.text import words_of
from kgbuild.numbers import parse_numbers

_NAMING = ("method", "dataset", "subset", "metric", "split", "condition")


def conditions(
    layout: Layout, score: Cell, headings: Iterable[Cell], facts: list[Fact]
) -> Iterator[Fact]:
    """Those of the headings that say more than the facts do."""
    said = {word for fact in facts if fact.source != "model" for word in words_of(fact.value)}
    for cell in headings:
        text = bare(cell.text)
        words = words_of(without_asides(without_split(text)))
        among_scores = cell.row >= layout.first_row and cell.col >= layout.first_col
        idle = vocabulary.AVERAGE.fullmatch(text) or (among_scores and parse_numbers(cell.text))
        if not said.issuperset(words) and not idle:
            said.update(words)
            yield Fact("condition", text, "heading", about(layout, cell, score))


def about(layout: Layout, label: Cell, score: Cell) -> str:
    """What the table calls the column, or the row, that a label stands in."""
    if label.row <= score.row < label.row + label.row_span:
        return " ".join(bare(c.text) for c in layout.stack(label) if c.row < layout.first_row)
    row = (layout.labels[index] for index in layout.in_row[label.row])
    return next((bare(c.text) for c in row if c.col < min(label.col, layout.first_col)), "")


def naming(facts: list[Fact]) -> tuple[tuple[str, str], ...]:
    """What tells a score from the others of its table."""
    return tuple((fact.field, fact.value) for fact in facts if fact.field in _NAMING)


def tell_apart(layout: Layout, facts: list[list[Fact]]) -> None:
    """Scores of which all the same is said get the headings and ticks in which they differ."""
    namesakes = defaultdict(list)
    for score, said in zip(layout.scores, facts, strict=True):
        if said:
            namesakes[naming(said)].append((score.cell, said))
    ticks: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in layout.ticks:
        if vocabulary.TICK.fullmatch(cell.text):
            ticks[cell.row] += layout.stack(cell)[-1:]
    for group in (group for group in namesakes.values() if len(group) > 1):
        headings = [direct_headings(layout, cell) for cell, _ in group]
        shared = set.intersection(*({cell.text for cell in each} for each in headings))
        varied_ticks = len({tuple(ticks[cell.row]) for cell, _ in group}) > 1
        for (cell, said), own in zip(group, headings, strict=True):
            differing = (label for label in own if label.text not in shared)
            said += conditions(layout, cell, differing, said.copy())
            if varied_ticks and ticks[cell.row]:
                parts = " + ".join(bare(label.text) for label in ticks[cell.row])
                said.append(Fact("condition", f"with {parts}", "heading"))


def direct_headings(layout: Layout, cell: Cell) -> list[Cell]:
    return [
        layout.labels[heading.label]
        for heading in layout.headings(cell)
        if heading.relation in (Relation.ABOVE, Relation.LEFT)
        or (heading.relation & Relation.GROUP and not heading.distance)
    ]
