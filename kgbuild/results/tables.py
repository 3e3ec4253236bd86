"""A legend applied to its table's cells."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from kgbuild.document import Cell, Table
from kgbuild.layout import Layout, Relation, Score
from kgbuild.legend import STATED, Fact, Legend, Verdict
from kgbuild.names.text import join, key_of
from kgbuild.numbers import parse_numbers, parse_size
from kgbuild.result import Condition, Reading, Split
from kgbuild.results import conditions
from kgbuild.results.paper import Paper, caption_of
from kgbuild.results.reruns import Reruns
from kgbuild.results.sizes import Sizes
from kgbuild.results.subsets import Subsets, power_of_ten

_DEVIATION = re.compile(r"(?i)deviation|\bstd|standard error|variance|confidence|\bs\.?d\b|±")
_SPREAD_HEADING = re.compile(
    r"(?i)±|\(?±? ?(?:std\.? ?(?:err(?:or)?|dev)?|s\.?[de]m?|σ|standard \w+)\.?\)?"
)
_SIZE = re.compile(r"\d+(?:\.\d+)? ?(?:[Bb]|(M))")


def read_table(table: Table, legend: Legend, paper: Paper) -> Iterator[Reading]:
    if legend.scores:
        yield from _Reader(table, legend, paper).readings()


class _Reader:
    def __init__(self, table: Table, legend: Legend, paper: Paper) -> None:
        self._layout, self._legend, self._paper = Layout(table), legend, paper
        self._caption, nearby = caption_of(table), paper.nearby(table)
        labels = [cell.text for cell in self._layout.labels]
        facts = [statement.fact for statement in legend.statements]
        subsets = {fact.value for fact in facts if fact.field == "subset"}
        self._task = paper.task_of(table)
        self._sizes, self._reruns = Sizes(self._layout), Reruns(self._caption, nearby)
        self._subsets = Subsets(subsets, self._caption, paper.forecasts)
        self._in_text = conditions.TextConditions(self._caption, nearby, labels, paper)
        self._unmarked = {key_of(cell.text) for cell in self._layout.labels if not cell.marks}
        self._scores = {(s.cell.row, s.cell.col, s.number.part): s for s in self._layout.scores}
        spreads = (c for c in self._layout.labels if _SPREAD_HEADING.fullmatch(c.text))
        self._spread_cols = {cell.col for cell in spreads if cell.row < self._layout.first_row}

    def readings(self) -> Iterator[Reading]:
        facts = self._legend.facts()
        for verdict in self._legend.scores:
            score = self._scores.get(verdict.place)
            if score and score.cell.col not in self._spread_cols:
                yield self._reading(score, verdict, facts[verdict.place])

    def _reading(self, score: Score, verdict: Verdict, facts: list[Fact]) -> Reading:
        cell, number = score
        above, beside = self._headings(cell)
        headings = tuple(heading.text for heading in (*above, *beside))
        said = {fact.field: fact for fact in [*filter(None, [self._task]), *facts]}
        if subset := self._subsets.of(said.pop("subset", None), headings):
            said["subset"] = subset
        text: dict[str, str] = {field: fact.value for field, fact in said.items()}
        label, own = text.get("label", ""), "role" in text
        naming = [c for c in (*beside, *above) if label and _holds(c.text, label)][:1]
        side = above if naming and naming[0] in above else beside
        cited = (
            None
            if own
            else self._paper.citations.of(
                label, [*naming, *side[::-1]] if side is beside else naming
            )
        )
        method, stated = self._method(text.get("method"), naming, facts, cited)
        found = self._conditions(stated, headings, naming, text)
        return Reading(
            value=number.value,
            printed=cell.text,
            spread=self._spread(score, headings),
            task_text=text.get("task"),
            dataset_text=text.get("dataset"),
            metric_text=text.get("metric"),
            method_text=label or None,
            method=method,
            subset=join(text.get("subset"), power_of_ten(headings)),
            split=cast(Split | None, text.get("split")),
            setting=conditions.summary(found),
            conditions=found,
            params=self._sizes.of(cell, method or ""),
            higher_is_better=text["better"] == "high" if "better" in text else None,
            inferred=tuple(
                t for t in ("dataset", "metric") if t in said and said[t].source not in STATED
            ),
            sources={f: fact.source for f, fact in said.items() if f not in ("label", "condition")},
            confidence=verdict.confidence,
            role="own" if own else "reproduced" if self._reruns.holds_for(side) else "quoted",
            own_chance=verdict.own,
            ablation="ablation" in text,
            ablation_chance=verdict.ablation,
            cited=cited,
            table_id=self._legend.table_id,
            row=cell.row,
            col=cell.col,
            part=number.part,
            box=cell.box,
            bold=cell.bold,
            column_headers=headings[: len(above)],
            row_headers=headings[len(above) :],
        )

    def _headings(self, cell: Cell) -> tuple[list[Cell], list[Cell]]:
        """Those above and those beside, the outermost first. Another score is no heading."""
        layout = self._layout
        above, beside = [], []
        for heading in layout.headings(cell):
            label = layout.labels[heading.label]
            is_group = heading.relation & Relation.GROUP and not heading.distance
            if is_group and label.row >= layout.first_row - 1 and label.col < layout.first_col:
                beside.append(label)
            elif heading.relation == Relation.ABOVE and (
                label.row < layout.first_row or not parse_numbers(label.text)
            ):
                above.append(label)
            elif heading.relation == Relation.LEFT and (
                label.col < layout.first_col or not parse_numbers(label.text)
            ):
                beside.append(label)
        # The first group's row stands above every score, but holds only until the next group.
        if groups := [label for label in beside if label.row + label.row_span <= cell.row]:
            last = max(label.row for label in groups)
            beside = [label for label in beside if label not in groups or label.row == last]
            above = [c for c in above if c.row != layout.first_row - 1 or c.col >= layout.first_col]
        return above[::-1], sorted(
            beside, key=lambda label: (label.row + label.row_span > cell.row, label.col)
        )

    def _method(
        self, name: str | None, naming: list[Cell], facts: list[Fact], cited: str | None
    ) -> tuple[str | None, list[Fact]]:
        """Its whole name, and the conditions that are no part of that."""
        stated = [fact for fact in facts if fact.field == "condition"]
        if not name or not re.search(r"[^\W\d]", name):
            return self._paper.citations.authors(cited) or name, stated
        # Language models go by their size: "LLaMA" in a row with "7B" is "LLaMA 7B".
        sizes = [fact for fact in stated if _names_a_size(fact)]
        if sizes and not parse_size(name):
            name = f"{name} {sizes[0].value}"
            stated.remove(sizes[0])
        # A star is part of a name where the prose writes it too, or a namesake has none.
        for cell in naming:
            marks = "".join(mark for mark in cell.marks.replace("∗", "*") if mark in "*†‡")
            if marks and (key_of(cell.text) in self._unmarked or name + marks in self._paper.text):
                name += marks
        return name, stated

    def _conditions(
        self,
        stated: list[Fact],
        headings: tuple[str, ...],
        naming: list[Cell],
        text: dict[str, str],
    ) -> tuple[Condition, ...]:
        """A heading comes before the caption, and that before the prose."""
        notes = [self._reruns.footnote(cell.marks) for cell in naming if cell.marks]
        found = [each for said in (*headings, *notes) for each in conditions.phrases_in(said)]
        found += filter(None, map(conditions.of_heading, stated))
        names = {key_of(text.get(field, "")) for field in ("dataset", "metric")}
        found = [condition for condition in found if key_of(condition.value) not in names]
        named = {condition.name for condition in found}
        general = self._in_text.of(text.get("dataset", ""), text.get("metric", ""))
        found += (condition for condition in general if condition.name not in named)
        return tuple(each for each in dict.fromkeys(found) if each.value != text.get("subset"))

    def _spread(self, score: Score, headings: tuple[str, ...]) -> float | None:
        (cell, number) = score
        if cell.col + cell.col_span in self._spread_cols:
            beside = self._scores.get((cell.row, cell.col + cell.col_span, 0))
            return beside.number.value if beside else number.spread
        if number.aside is not None and _DEVIATION.search(" ".join([self._caption, *headings])):
            return number.aside if number.aside < abs(number.value) else None
        return number.spread


def _names_a_size(fact: Fact) -> bool:
    """Millions under a heading are a count beside the name, or no parameters."""
    size = _SIZE.fullmatch(fact.value)
    other = re.search("(?i)flop|tok|mac|data", fact.about)
    return size is not None and not other and not (size[1] and fact.about)


@lru_cache(maxsize=1 << 14)
def _holds(heading: str, label: str) -> bool:
    return key_of(label) in key_of(heading)
