"""A paper as the linker sees it: its words, and its readings in columns that each share a board."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache

from kgbuild.document import Document
from kgbuild.link.benchmarks import FILLER, BenchmarkIndex, benchmark_index, spans
from kgbuild.link.catalog import Catalog
from kgbuild.link.fold import fold, tidy
from kgbuild.link.terms import (
    Facets,
    facets,
    label_facets,
    merge_facets,
    metric_terms,
    prose_terms,
    terms,
)
from kgbuild.result import Name, Reading

_LONGEST_LABEL = 120
_TWO_WORD_METRIC = re.compile(
    " (f 1|f measure|f score|word error rate|exact match|mean iou|iou|bit per dim) "
)


class Place(IntEnum):
    """Where a column's dataset is named; the nearer, the surer."""

    TEXT = 0
    CAPTION = 1
    HEADING = 2
    STATED = 3  # as the reading's dataset


Anchors = dict[str, Place]  # by the key of a name in `BenchmarkIndex.by_span`


class Passage:
    def __init__(self, text: str) -> None:
        self.terms = words = prose_terms(text)
        self.words = Counter(words)
        self.spaced = f" {' '.join(words)} "
        self.squeezed = "".join(words)

    @cached_property
    def facets(self) -> Facets:
        return facets(self.terms)

    def count(self, key: str) -> int:
        """How often a run of terms occurs, however it is spaced."""
        return self.words[key] if len(key) < 5 and key.isalpha() else self.squeezed.count(key)


@dataclass(eq=False)
class Column:
    """The cells of one table that differ only in their method; or one score in a sentence."""

    first: Reading
    labels: tuple[str, ...]  # the headings that say what is measured
    caption: Passage
    anchors: Anchors
    readings: list[int] = field(default_factory=list)
    methods: Counter[str | None] = field(default_factory=Counter)

    @cached_property
    def mixed(self) -> bool:
        """Most methods recur, so the rows differ in some condition that was not read."""
        return len(self.methods) > 1 and len(self.readings) >= 1.8 * len(self.methods)

    def says(self, word: str) -> bool:
        """Whether a heading has the word, or its beginning: `Ent` for entity."""
        return word in self.near or (word.isalpha() and word.startswith(self._stems))

    @cached_property
    def _stems(self) -> tuple[str, ...]:
        return tuple(word for word in self.near if len(word) > 2 and word not in FILLER)

    @cached_property
    def wordings(self) -> tuple[str, ...]:
        first = self.first
        stated = (first.dataset_text, first.metric_text, first.subset, first.split)
        return tuple(dict.fromkeys(filter(None, (*stated, *self.labels))))

    @cached_property
    def near(self) -> frozenset[str]:
        """The terms of its own wording and headings."""
        return frozenset().union(*map(terms, self.wordings), *map(metric_terms, self.wordings))

    @cached_property
    def facets(self) -> Facets:
        return merge_facets(map(label_facets, self.wordings))

    @cached_property
    def metric(self) -> frozenset[str]:
        return metric_terms(tidy(self.first.metric_text or ""))

    @cached_property
    def dataset_cues(self) -> list[str]:
        """Keys under which the priors know what dataset such a column has."""
        stated = self.first.dataset_text
        rest = [wording for wording in self.wordings if wording != self.first.metric_text]
        cues = [fold("dataset", stated or "")] if stated else []
        return [f"dataset:{cue}" for cue in (*cues, *(f"+{fold('dataset', w)}" for w in rest))]

    @cached_property
    def metric_cues(self) -> list[str]:
        stated = fold("metric", self.first.metric_text) if self.first.metric_text else ""
        rest = [wording for wording in self.wordings if wording != self.first.dataset_text]
        return [f"metric:{cue}" for cue in (stated, *(f"+{fold('metric', w)}" for w in rest))]


class Paper:
    def __init__(self, document: Document, readings: Sequence[Reading], catalog: Catalog) -> None:
        self.readings = readings
        self.catalog = catalog
        self.index = benchmark_index(catalog)
        sections = document.sections
        abstract = sections[0].text[:3000] if sections else ""
        captions = {table.table_id: table.caption for table in document.tables}
        body = "\n".join(f"{section.heading}\n{section.text}" for section in sections)
        everything = "\n".join([document.title or "", body, *captions.values()])
        self.title = Passage(document.title or "")
        self.abstract = Passage(abstract)
        self.captions = Passage("\n".join(captions.values()))
        self.body = Passage(everything)
        self.abstract_text = abstract
        self.body_text = body
        self.table_places = {table_id: place for place, table_id in enumerate(captions)}
        self.appendix_tables = {
            table.table_id
            for table in document.tables
            if table.section is not None and sections[table.section].kind == "appendix"
        }
        self.featured = {m.name for m in catalog.find(f"{document.title or ''}.\n{abstract}")}
        self.columns = self._columns(captions)

    @cached_property
    def cues(self) -> list[str]:
        """What hints at the paper's task: its title's words, and the names that it features."""
        words = [f"word:{word}" for word in self.title.words if word not in FILLER]
        names = [f"{name.type}:{name.key}" for name in self.featured]
        stated = {
            fold(type, wording)
            for column in self.columns
            for type, wording in (
                ("dataset", column.first.dataset_text),
                ("metric", column.first.metric_text),
            )
            if wording
        }
        return sorted({*words, *(f"name:{name}" for name in names), *(f"in:{s}" for s in stated)})

    @cached_property
    def metric_words(self) -> frozenset[str]:
        """The measures that the text names, in the terms of `metric_terms`."""
        return frozenset().union(
            *(metric_terms(name) for name in _TWO_WORD_METRIC.findall(self.body.spaced))
        )

    @cached_property
    def anchors(self) -> Anchors:
        """Every name that a column may stand for, at its nearest place."""
        merged: Anchors = {}
        for anchors in {id(column.anchors): column.anchors for column in self.columns}.values():
            for key, place in anchors.items():
                merged[key] = max(place, merged.get(key, place))
        return merged

    @cached_property
    def _text_anchors(self) -> Anchors:
        keys = self.index.heads_in(self.body.terms) | self._dataset_keys(self.featured)
        return dict.fromkeys(sorted(keys), Place.TEXT)

    def _columns(self, captions: dict[str, str]) -> list[Column]:
        columns: dict[object, Column] = {}
        passages: dict[str, tuple[Passage, Anchors]] = {}
        anchors: dict[object, Anchors] = {}
        for place, reading in enumerate(self.readings):
            labels = self._labels(reading)
            caption = captions.get(reading.table_id or "", reading.sentence or "")
            stated = reading.dataset_text, reading.metric_text, reading.subset, reading.split
            key = reading.table_id or place, stated, labels
            if key not in columns:
                if caption not in passages:
                    passages[caption] = self._read_caption(caption)
                passage, in_caption = passages[caption]
                headings = tuple(
                    heading
                    for heading in (*labels, reading.subset or "")
                    if not is_standard_metric(heading, self.catalog)
                    and _heading_keys(heading, self.index)
                )
                source = caption, reading.dataset_text, headings
                if source not in anchors:
                    anchors[source] = self._anchors(reading.dataset_text, headings, in_caption)
                columns[key] = Column(reading, labels, passage, anchors[source])
            columns[key].readings.append(place)
            columns[key].methods[reading.method] += 1
        return list(columns.values())

    def _labels(self, reading: Reading) -> tuple[str, ...]:
        """The headings across the methods' axis, and those along it that state a condition."""
        across, along = reading.column_headers, reading.row_headers
        method = reading.method_text
        if method and any(method in heading for heading in across):
            across, along = (across, along) if any(method in h for h in along) else (along, across)
        conditions = (
            heading
            for heading in (*along, reading.setting or "")
            if label_facets(heading[:_LONGEST_LABEL]) and not (method and method in heading)
        )
        return tuple(heading[:_LONGEST_LABEL] for heading in (*across, *conditions) if heading)

    def _anchors(self, stated: str | None, headings: Sequence[str], caption: Anchors) -> Anchors:
        """Ordinary words, such as `Hard`, may be only a part of the dataset's name."""
        named = stated and not is_ordinary(stated, self.catalog)
        anchors = {} if named else self._text_anchors | caption
        for heading in headings:
            anchors |= dict.fromkeys(_heading_keys(heading, self.index), Place.HEADING)
        if stated:
            parts = [
                key
                for key, _, _ in spans(terms(stated)[:12])
                if len(key) > 2 and key not in self.catalog.common_words
            ]
            anchors |= dict.fromkeys([*parts, *self._name_keys(stated)], Place.STATED)
        return {key: place for key, place in anchors.items() if key in self.index.by_span}

    def _read_caption(self, caption: str) -> tuple[Passage, Anchors]:
        passage = Passage(caption)
        keys = self._dataset_keys(match.name for match in self.catalog.find(caption))
        keys |= self.index.heads_in(passage.terms)
        return passage, dict.fromkeys(sorted(keys), Place.CAPTION)

    def _dataset_keys(self, names: Iterable[Name]) -> set[str]:
        return {
            key for name in names if name.type == "dataset" for key in self._name_keys(name.name)
        }

    def _name_keys(self, wording: str) -> list[str]:
        return ["".join(terms(spelling)) for spelling in spellings(wording, self.catalog)]


def is_ordinary(dataset: str, catalog: Catalog) -> bool:
    words = re.findall("[a-z]+", dataset.lower())
    return all(word in catalog.common_words for word in words) and not (
        (entry := catalog.entry("dataset", dataset)) and entry.pwc_id
    )


def is_standard_metric(wording: str, catalog: Catalog) -> bool:
    entry = catalog.entry("metric", wording)
    return entry is not None and entry.well_known


@lru_cache(maxsize=1 << 14)
def spellings(dataset: str, catalog: Catalog) -> tuple[str, ...]:
    entry = catalog.entry("dataset", dataset)
    return (tidy(dataset), entry.name, *entry.aliases) if entry else (tidy(dataset),)


@lru_cache(maxsize=1 << 14)
def _heading_keys(heading: str, index: BenchmarkIndex) -> tuple[str, ...]:
    """A heading that is a dataset's name, or a distinctive part of one such as an Atari game."""
    words = tuple(word for word in terms(tidy(heading)) if word not in FILLER)
    key = "".join(words)
    named = index.by_span.get(key, ())
    opens = any("".join(benchmark.terms).startswith(key) for benchmark in named)
    distinctive = len(key) > 3 and len(named) < 6 and not label_facets(heading)
    return (key,) if named and len(key) > 1 and (opens or distinctive) else ()
