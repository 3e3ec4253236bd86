"""A paper as the linker sees it: its words, its columns, and the datasets that each may be on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache

from kgbuild.document import Document
from kgbuild.link.benchmarks import FILLER, Benchmark, BenchmarkIndex, benchmark_index, spans
from kgbuild.link.catalog import Catalog
from kgbuild.link.columns import Column, group_columns
from kgbuild.link.terms import Passage, Terms, label_facets, terms
from kgbuild.names.fold import tidy
from kgbuild.result import Name, Reading

_LONGEST_ABSTRACT = 3000
_TITLE_WORDS = 16
_MOST_IN_TEXT = 16  # the commonest dataset names, tried for each column that names none


class Place(IntEnum):
    """Where a column's dataset is named; the nearer, the surer."""

    TEXT = 0
    INFERRED = 1  # in the prose around the table
    CAPTION = 2
    ABBREVIATED = 3  # in the text, and shortened in a heading
    HEADING = 4
    STATED = 5  # as the reading's dataset


Anchors = dict[str, Place]  # by the key of a name in `BenchmarkIndex.by_span`


class Paper:
    def __init__(self, document: Document, readings: Sequence[Reading], catalog: Catalog) -> None:
        self.readings = readings
        self.catalog = catalog
        self.index = benchmark_index(catalog)
        title, sections = document.title or "", document.sections
        captions = {table.table_id: table.caption for table in document.tables}
        self.abstract_text = sections[0].text[:_LONGEST_ABSTRACT] if sections else ""
        self.body_text = "\n".join(f"{section.heading}\n{section.text}" for section in sections)
        self.title = Passage(title)
        self.abstract = Passage(self.abstract_text)
        self.captions = Passage("\n".join(captions.values()))
        self.body = Passage("\n".join([title, self.body_text, *captions.values()]))
        self.table_places = {table_id: place for place, table_id in enumerate(captions)}
        self._headings = {
            table.table_id: sections[table.section].heading
            for table in document.tables
            if table.section is not None
        }
        self.appendix_tables = {
            table.table_id
            for table in document.tables
            if table.section is not None and sections[table.section].kind == "appendix"
        }
        self.featured = {match.name for match in catalog.find(f"{title}.\n{self.abstract_text}")}
        passages = {table_id: Passage(caption) for table_id, caption in captions.items()}
        self.columns = group_columns(readings, passages, self.body, catalog)
        in_text = self.index.heads_in(self.body.terms) | self._dataset_keys(self.featured)
        self._in_text = sorted(in_text, key=lambda key: (-self.body.count(key), key))[
            :_MOST_IN_TEXT
        ]
        self._in_table: dict[str | None, dict[str, None]] = defaultdict(dict)
        for column in self.columns:
            if (
                column.first.table_id
                and column.dataset
                and not is_ordinary(column.dataset, catalog)
            ):
                self._in_table[column.first.table_id][column.dataset] = None
        self._anchors: dict[object, Anchors] = {}

    @cached_property
    def words(self) -> frozenset[str]:
        """The terms of its text and its headings."""
        return frozenset(self.body.words).union(*(column.near for column in self.columns))

    @cached_property
    def title_words(self) -> list[str]:
        return [word for word in self.title.words if word not in FILLER][:_TITLE_WORDS]

    def prominence(self, word: str) -> str:
        """Where the paper has a term, or how often."""
        if word in self.title.words:
            return "title"
        if word in self.abstract.words:
            return "abstract"
        count = self.body.words[word]
        return "often" if count > 5 else "seldom" if count else "never"

    def heading_over(self, column: Column) -> Terms:
        """The terms of the heading of the section that a column's table stands in."""
        return terms(self._headings.get(column.first.table_id or "", ""))[:8]

    @cached_property
    def cues(self) -> list[str]:
        """What hints at the paper's task: its title's words, and the names that it features."""
        words = {f"word:{word}" for word in self.title_words}
        names = {f"name:{name.type}:{name.key}" for name in self.featured}
        stated = {
            f"table:{cues[0]}"
            for column in self.columns
            for cues in (column.dataset_cues, column.metric_cues)
        }
        return sorted(words | names | stated)

    @cached_property
    def abstract_cues(self) -> list[str]:
        return sorted(f"abstract:{word}" for word in self.abstract.words if len(word) > 3)

    @cached_property
    def method_cues(self) -> list[str]:
        return sorted({cue for column in self.columns for cue in column.method_cues})

    def datasets_beside(self, column: Column) -> Iterable[str]:
        """The datasets that the columns of its table name."""
        return self._in_table[column.first.table_id]

    def wholes(self, column: Column) -> Iterator[tuple[Benchmark, Place, str]]:
        """The benchmarks in the text whose task or metrics have the column's dataset in them."""
        for word in terms(column.dataset or "")[:1]:
            for benchmark, key in self._by_part.get(word, ()):
                yield benchmark, Place.CAPTION if column.caption.count(key) else Place.TEXT, key

    @cached_property
    def _by_part(self) -> dict[str, list[tuple[Benchmark, str]]]:
        asked = {word for column in self.columns for word in terms(column.dataset or "")[:1]}
        found = defaultdict(list)
        for key in self._in_text:
            for benchmark in self.index.by_span.get(key, ()):
                for word in asked & benchmark.part_words:
                    found[word].append((benchmark, key))
        return found

    def anchors(self, column: Column) -> Anchors:
        """The names that may be the column's dataset. Like columns get the same object."""
        headings = tuple(
            heading
            for heading in (*column.labels, column.first.subset or "")
            if not _is_standard_metric(heading, self.catalog)
            and (_heading_key(heading, self.index) or self._expansions(heading))
        )
        key = column.caption, column.first.dataset_text, column.dataset, headings
        if key not in self._anchors:
            self._anchors[key] = self._find_anchors(column, headings)
        return self._anchors[key]

    def _find_anchors(self, column: Column, headings: Sequence[str]) -> Anchors:
        stated = column.dataset
        places: dict[Place, Iterable[str]] = {}
        # Ordinary words, such as `Hard`, may be only a part of the dataset's name.
        if not stated or is_ordinary(stated, self.catalog):
            named = self._dataset_keys(m.name for m in self.catalog.find(column.caption.text))
            beside = self.datasets_beside(column)
            inferred = [column.first.dataset_text] if column.first.dataset_text else beside
            places[Place.TEXT] = () if named or beside else self._in_text
            places[Place.INFERRED] = [key for name in inferred for key in self._parts(name)]
            places[Place.CAPTION] = sorted(named | self.index.heads_in(column.caption.terms))
        shortened = (*headings, stated or "")
        places[Place.ABBREVIATED] = [key for short in shortened for key in self._expansions(short)]
        places[Place.HEADING] = [_heading_key(heading, self.index) for heading in headings]
        places[Place.STATED] = self._parts(stated or "")
        return {
            key: place
            for place, keys in places.items()
            for key in keys
            if key in self.index.by_span
        }

    def _expansions(self, short: str) -> list[str]:
        """The datasets in the text that a heading such as `WT103` or `Cite.` could stand for."""
        key = "".join(terms(tidy(short)))
        if not 1 < len(key) < 9 or key in self.index.heads or short.islower():
            return []
        names = [name for name in self._in_text if name[0] == key[0]]
        if len(key) > 2:
            names += [name for name in self._one_word_names.get(key[:3], ()) if key in name]
        return [name for name in names if abbreviates_name(short, name)]

    @cached_property
    def _one_word_names(self) -> dict[str, list[str]]:
        """By their first letters. Unlike `_in_text`, they may be ordinary words: `Squirrel`."""
        found = defaultdict(list)
        for word in sorted(self.body.vocabulary & self.index.by_word):
            found[word[:3]].append(word)
        return found

    def _parts(self, dataset: str) -> list[str]:
        runs = (key for key, _, _ in spans(terms(dataset)[:12]))
        parts = [key for key in runs if len(key) > 2 and key not in self.catalog.common_words]
        return [*parts, *self._name_keys(dataset)] if dataset else []

    def _dataset_keys(self, names: Iterable[Name]) -> set[str]:
        datasets = (name.name for name in names if name.type == "dataset")
        return {key for dataset in datasets for key in self._name_keys(dataset)}

    def _name_keys(self, wording: str) -> list[str]:
        return ["".join(terms(spelling)) for spelling in spellings(wording, self.catalog)]


@lru_cache(maxsize=1 << 14)
def abbreviates_name(short: str, key: str) -> bool:
    """Whether the letters of `short` come in order in the longer `key`, with the same number."""
    letters, rest = "".join(terms(tidy(short))), iter(key)
    numbers = re.findall(r"\d+", letters)
    return (
        len(letters) < len(key)
        and all(letter in rest for letter in letters)
        and (not numbers or numbers == re.findall(r"\d+", key))
    )


@lru_cache(maxsize=1 << 14)
def is_ordinary(dataset: str, catalog: Catalog) -> bool:
    entry = catalog.entry("dataset", dataset)
    return not (entry and entry.pwc_id) and all(
        word in catalog.common_words for word in re.findall(r"[a-z]+", dataset.lower())
    )


def _is_standard_metric(wording: str, catalog: Catalog) -> bool:
    entry = catalog.entry("metric", wording)
    return entry is not None and entry.well_known


@lru_cache(maxsize=1 << 14)
def spellings(dataset: str, catalog: Catalog) -> tuple[str, ...]:
    entry = catalog.entry("dataset", dataset)
    return (tidy(dataset), entry.name, *entry.aliases) if entry else (tidy(dataset),)


@lru_cache(maxsize=1 << 14)
def _heading_key(heading: str, index: BenchmarkIndex) -> str:
    """A heading that is a dataset's name, or a distinctive part of one such as an Atari game."""
    key = "".join(word for word in terms(tidy(heading)) if word not in FILLER)
    named = index.by_span.get(key, ())
    opens = any("".join(benchmark.terms).startswith(key) for benchmark in named)
    distinctive = len(key) > 3 and len(named) < 6 and not label_facets(heading)
    return key if named and len(key) > 1 and (opens or distinctive) else ""
