"""Group a paper's readings into columns: the cells that differ only in method share a board."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from kgbuild.extraction import EntityType
from kgbuild.link.benchmarks import FILLER
from kgbuild.link.catalog import Catalog
from kgbuild.link.fold import fold, tidy
from kgbuild.link.terms import Facets, Passage, label_facets, merge_facets, metric_terms, terms
from kgbuild.result import Reading

_LONGEST_LABEL = 120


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
    after: str = ""  # the key of the metric before them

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
        return len(self.methods) > 1 and len(self.readings) >= 1.8 * len(self.methods)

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
    columns: dict[object, Column] = {}
    lines: dict[object, dict[tuple[int, int], Column]] = {}
    of_errors = _tables_of_errors(readings)
    for place, reading in enumerate(readings):
        across = runs_across(reading)
        labels = _labels(reading, across)
        stated = reading.dataset_text, reading.metric_text, reading.subset, reading.split
        position = (reading.row if across else reading.col) or 0, reading.part
        key = reading.table_id or place, position, stated, labels, reading.off_benchmark
        if key not in columns:
            caption = captions.get(reading.table_id or "") or Passage(reading.sentence or "")
            columns[key] = Column(
                reading,
                labels,
                caption,
                _tasks((*labels, reading.subset or ""), catalog),
                _means_error(reading, body, of_errors),
            )
            line = reading.table_id or place, across, reading.col if across else reading.row
            lines.setdefault(line, {})[position] = columns[key]
        columns[key].readings.append(place)
        columns[key].methods[reading.method] += 1
    for by_position in lines.values():
        _find_twins([by_position[position] for position in sorted(by_position)])
    return list(columns.values())


def runs_across(reading: Reading) -> bool:
    """Whether the table's methods head its columns."""
    method = reading.method_text
    return (
        method is not None
        and any(method in heading for heading in reading.column_headers)
        and not any(method in heading for heading in reading.row_headers)
    )


def _labels(reading: Reading, across: bool) -> tuple[str, ...]:
    """The headings that name no method, and those beside the method that state a condition."""
    own, beside = reading.column_headers, reading.row_headers
    if across:
        own, beside = beside, own
    method = reading.method_text
    conditions = (
        heading
        for heading in (*beside, reading.setting or "")
        if label_facets(heading[:_LONGEST_LABEL]) and not (method and method in heading)
    )
    return tuple(heading[:_LONGEST_LABEL] for heading in (*own, *conditions) if heading)


def _tasks(labels: Sequence[str], catalog: Catalog) -> frozenset[str]:
    """Only a task with a place in ITO counts; PwC's others include words such as `Attribute`."""
    entries = (catalog.entry("task", label) for label in labels)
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


def _find_twins(neighbours: list[Column]) -> None:
    before = ""
    for _, group in groupby(neighbours, key=lambda column: column.wordings):
        twins = list(group)
        for place, column in enumerate(twins):
            column.twins, column.twins_before, column.after = len(twins) - 1, place, before
        before = twins[0].metric_cues[0]
