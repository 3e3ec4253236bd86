"""Group a paper's readings into columns: the cells that differ only in method share a board."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median

from kgbuild.extraction import EntityType
from kgbuild.link.benchmarks import FILLER
from kgbuild.link.catalog import Catalog
from kgbuild.link.terms import (
    Facets,
    Passage,
    Terms,
    label_facets,
    merge_facets,
    metric_terms,
    terms,
)
from kgbuild.names.fold import fold, tidy
from kgbuild.result import Reading

_LONGEST_LABEL = 120
_RECURRING = 1.8  # cells a method, from which on the rows must differ in some condition


@dataclass(eq=False)
class Column:
    """One column of a table, or a row if the methods run across; or one score in a sentence."""

    first: Reading
    labels: tuple[str, ...]  # the headings that say what is measured
    caption: Passage
    tasks: frozenset[str]  # the terms of a task that a heading names
    means_error: bool  # a bare `Top-1` is an error rate here
    readings: list[int] = field(default_factory=list)
    methods: Counter[str | None] = field(default_factory=Counter)
    twins: int = 0  # its neighbours with the same wording, whose headings must be incomplete
    twins_before: int = 0
    twins_below: int = 0  # how many of them have lower scores
    after: str = ""  # the key of the metric before them
    typical: float = 0.0  # its median score
    trend: str = ""  # whether that is above the last column's (+ or -), and the next one's
    blocks: int = 0  # the other runs of the same methods, under a condition whose name is missing
    blocks_before: int = 0

    @property
    def dataset(self) -> str | None:
        """What the table itself says. A name inferred from the prose is only a hint."""
        return None if "dataset" in self.first.inferred else self.first.dataset_text

    @property
    def metric_text(self) -> str | None:
        stated = None if "metric" in self.first.inferred else self.first.metric_text
        return f"{stated} error" if stated and self.means_error else stated

    @cached_property
    def wordings(self) -> tuple[str, ...]:
        stated = (self.dataset, self.metric_text, self.first.subset, self.first.split)
        return tuple(dict.fromkeys(filter(None, (*stated, *self.labels))))

    @cached_property
    def near(self) -> frozenset[str]:
        """The terms of its own wording and headings."""
        return frozenset().union(*map(terms, self.wordings), *map(metric_terms, self.wordings))

    def says(self, word: str) -> bool:
        """Whether a heading has the word, or its beginning: `Ent` for entity."""
        return word in self.near or (word.isalpha() and word.startswith(self._stems))

    @cached_property
    def _stems(self) -> tuple[str, ...]:
        return tuple(word for word in self.near if len(word) > 2 and word not in FILLER)

    @cached_property
    def facets(self) -> Facets:
        return merge_facets(map(label_facets, self.wordings))

    @cached_property
    def metric(self) -> frozenset[str]:
        return metric_terms(tidy(self.metric_text or ""))

    @cached_property
    def arrow(self) -> bool | None:
        """Whether an arrow in a heading says that higher is better."""
        marked = any("↑" in label or "↓" in label for label in self.labels)
        return self.first.higher_is_better if marked else None

    @cached_property
    def mixed(self) -> bool:
        """Most methods recur, so the rows differ in some condition that was not read."""
        return len(self.methods) > 1 and len(self.readings) >= _RECURRING * len(self.methods)

    @cached_property
    def dataset_cues(self) -> list[str]:
        """Keys under which the priors know what dataset such a column has: its own one first."""
        rest = [f"+{fold('dataset', w)}" for w in self.wordings if w != self.metric_text]
        return [f"dataset:{cue}" for cue in (self._key("dataset", self.dataset), *rest)]

    @cached_property
    def metric_cues(self) -> list[str]:
        rest = [f"+{fold('metric', w)}" for w in self.wordings if w != self.dataset]
        return [f"metric:{cue}" for cue in (self._key("metric", self.metric_text), *rest)]

    @cached_property
    def method_cues(self) -> list[str]:
        """The methods that a column compares tell its leaderboard, as they recur across papers."""
        return sorted({method_cue(method) for method in self.methods if method})

    @cached_property
    def place_cues(self) -> list[str]:
        """For a heading that is missing or repeated, keys that say where the column stands."""
        if self.metric_text and not self.twins:
            return []
        place = f"{self.metric_cues[0]} {self.twins_before}/{self.twins}"
        dataset = self._key("dataset", self.first.dataset_text)
        return [f"{place} on {dataset}", f"{place} after {self.after}"]

    @staticmethod
    def _key(type: EntityType, wording: str | None) -> str:
        return fold(type, wording) if wording else ""


def method_cue(method: str) -> str:
    return f"method:{fold('method', method)}"


def group_columns(
    readings: Sequence[Reading], captions: Mapping[str, Passage], body: Passage, catalog: Catalog
) -> list[Column]:
    groups: dict[tuple[object, tuple[str, ...]], list[int]] = defaultdict(list)
    for place, reading in enumerate(readings):
        stated = reading.dataset_text, reading.metric_text, reading.subset, reading.split
        key = reading.table_id or place, _position(reading), stated
        groups[key, _labels(reading)].append(place)

    columns = []
    lines: dict[object, list[Column]] = defaultdict(list)
    of_errors = _tables_of_errors(readings)
    for (_, labels), group in groups.items():
        blocks = _blocks(group, readings)
        for before, (condition, places) in enumerate(blocks):
            first = readings[places[0]]
            column = Column(
                first,
                labels + condition,
                captions.get(first.table_id or "") or Passage(first.sentence or ""),
                _tasks((*labels, first.subset or ""), first.metric_text, catalog),
                _means_error(first, body, of_errors),
                readings=places,
                methods=Counter(readings[place].method for place in places),
                typical=median(abs(readings[place].value) for place in places),
                blocks=0 if condition else len(blocks) - 1,
                blocks_before=0 if condition else before,
            )
            columns.append(column)
            across = runs_across(first)
            line = first.table_id or places[0], across, first.col if across else first.row
            lines[line].append(column)
    for neighbours in lines.values():
        _compare_neighbours(sorted(neighbours, key=lambda column: _position(column.first)))
    return columns


def _position(reading: Reading) -> tuple[int, int]:
    return (reading.row if runs_across(reading) else reading.col) or 0, reading.part


def _blocks(places: list[int], readings: Sequence[Reading]) -> list[tuple[Terms, list[int]]]:
    """Split a column that lists the same methods again and again, each run with its headings."""
    methods = Counter(readings[place].method_text for place in places)
    if len(methods) < 2 or len(places) < _RECURRING * len(methods):
        return [((), places)]
    by_condition: dict[Terms, list[int]] = defaultdict(list)
    for place in places:
        by_condition[_beside(readings[place])[:1]].append(place)
    if 1 < len(by_condition) <= len(places) / 2:
        return list(by_condition.items())
    starts = [at for at, place in enumerate(places) if _same_method(places[0], place, readings)]
    runs = [places[start:stop] for start, stop in pairwise([*starts, len(places)])]
    return [((), run) for run in runs] if min(map(len, runs)) > 2 else [((), places)]


def _same_method(one: int, other: int, readings: Sequence[Reading]) -> bool:
    return readings[one].method_text == readings[other].method_text


def runs_across(reading: Reading) -> bool:
    """Whether the table's methods head its columns."""
    method = reading.method_text
    return (
        method is not None
        and any(method in heading for heading in reading.column_headers)
        and not any(method in heading for heading in reading.row_headers)
    )


def _labels(reading: Reading) -> tuple[str, ...]:
    """The headings that name no method, and those beside the method that state a condition."""
    own = reading.row_headers if runs_across(reading) else reading.column_headers
    setting = (reading.setting or "")[:_LONGEST_LABEL]
    conditions = filter(label_facets, (*_beside(reading), setting))
    return (*(heading[:_LONGEST_LABEL] for heading in own if heading), *conditions)


def _beside(reading: Reading) -> tuple[str, ...]:
    """The headings on the methods' side of the table, without the method."""
    method = reading.method_text
    headings = reading.column_headers if runs_across(reading) else reading.row_headers
    return tuple(
        text[:_LONGEST_LABEL] for text in headings if text and not (method and method in text)
    )


def _tasks(labels: Sequence[str], metric: str | None, catalog: Catalog) -> frozenset[str]:
    """Only a task with a place in ITO counts; PwC's others include words such as `Attribute`.

    A metric's name is none: `R-L` is ROUGE-L, and not reinforcement learning.
    """
    entries = (catalog.entry("task", label) for label in labels if label != metric)
    names = [name for e in entries if e and e.ito_paths for name in (e.name, *e.aliases)]
    return frozenset().union(*map(terms, names)) - FILLER


def _tables_of_errors(readings: Sequence[Reading]) -> set[str | None]:
    """Top-5 accuracy is never below top-1, so a table in which it is must hold error rates."""
    return {
        one.table_id
        for one, five in pairwise(readings)
        if terms(one.metric_text or "") == ("top", "1")
        and terms(five.metric_text or "") == ("top", "5")
        and _what(one) == _what(five)
        and five.value < one.value
    }


def _what(reading: Reading) -> tuple[object, ...]:
    return reading.table_id, reading.method, reading.dataset_text, reading.subset, reading.setting


def _means_error(reading: Reading, body: Passage, of_errors: set[str | None]) -> bool:
    words = terms(reading.metric_text or "")
    if words[:1] != ("top",) or len(words) != 2:
        return False
    speaks_of_errors = body.words["error"] > body.words["accuracy"]
    return reading.table_id in of_errors or (
        reading.value < 50 and (speaks_of_errors or reading.higher_is_better is False)
    )


def _compare_neighbours(neighbours: list[Column]) -> None:
    before = ""
    for _, group in groupby(neighbours, key=lambda column: column.wordings):
        twins = list(group)
        scores = sorted(column.typical for column in twins)
        for place, column in enumerate(twins):
            column.twins, column.twins_before, column.after = len(twins) - 1, place, before
            column.twins_below = bisect_left(scores, column.typical)
        before = twins[0].metric_cues[0]
    for left, right in pairwise(neighbours):
        rises = left.typical < right.typical
        left.trend += "<" if rises else ">"
        right.trend += "+" if rises else "-"
