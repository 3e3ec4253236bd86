"""The catalog's leaderboards, indexed by every part of their dataset's name."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kgbuild.link.catalog import Catalog
from kgbuild.link.terms import LANGUAGE_NAME, Facets, Terms, is_number, label_facets, terms

# These say nothing about which dataset is meant.
FILLER = frozenset(
    {"the", "a", "of", "and", "with", "on", "in", "for", "to", "per", "%", "dataset", "data", "set"}
    | {"benchmark", "corpu", "database", "task", "upscaling", "split", "test", "dev", "train"}
)
TRANSFER = re.compile(r" ?-> ?|[ -]to[ -]")
_LONGEST_SPAN = 6
_LARGE_SUITE = 20


@dataclass(eq=False)
class Benchmark:
    """A leaderboard of Papers with Code: a task on a dataset, with the metrics that it lists."""

    task: str
    dataset: str
    metrics: list[str]

    @cached_property
    def id(self) -> str:
        return f"{self.task}|{self.dataset}"

    @cached_property
    def terms(self) -> Terms:
        return terms(self.dataset)

    @cached_property
    def facets(self) -> Facets:
        return label_facets(self.dataset)

    @cached_property
    def part_words(self) -> frozenset[str]:
        """The terms of its task and metrics, which is where PwC names a dataset's parts."""
        return frozenset(terms(" ".join([self.task, *self.metrics])))

    @cached_property
    def rivalled_in_metrics(self) -> frozenset[str]:
        return _varying(map(label_facets, self.metrics))

    @cached_property
    def conditions(self) -> frozenset[str]:
        """The kinds of condition that its dataset or any of its metrics names."""
        return frozenset(self.facets).union(*map(label_facets, self.metrics))

    @cached_property
    def languages(self) -> list[str]:
        return LANGUAGE_NAME.findall(self.dataset)

    @cached_property
    def ends(self) -> list[str]:
        """How the names in its dataset begin: two for a transfer such as `MNIST-to-USPS`."""
        return [words[0][:4] for side in TRANSFER.split(self.dataset) if (words := terms(side))]

    def rest(self, anchor: str) -> frozenset[str]:
        """What the dataset's name says besides `anchor`: `4` and `x` in `Set5 - 4x upscaling`."""
        return rest_of(self.terms, anchor)


def spans(words: Terms) -> Iterator[tuple[str, int, int]]:
    """Each run of terms that could name a dataset, joined, with where it starts and ends."""
    for start, first in enumerate(words):
        if start and (is_number(first) or first in FILLER):
            continue
        for end in range(start + 1, len(words) + 1):
            if end - start <= _LONGEST_SPAN or (start, end) == (0, len(words)):
                yield "".join(words[start:end]), start, end


@lru_cache(maxsize=1 << 14)
def rest_of(words: Terms, anchor: str) -> frozenset[str]:
    start, end = next(((start, end) for key, start, end in spans(words) if key == anchor), (0, 0))
    return frozenset(words[:start] + words[end:]) - FILLER


def _varying(boards: Iterable[Facets]) -> frozenset[str]:
    """The kinds of condition in which some of the boards differ."""
    kinds = Counter(kind for kind, _ in {item for facets in boards for item in facets.items()})
    return frozenset(kind for kind, values in kinds.items() if values > 1)


class BenchmarkIndex:
    def __init__(self, catalog: Catalog) -> None:
        self.by_id: dict[str, Benchmark] = {}
        self.by_dataset: dict[str, list[Benchmark]] = defaultdict(list)
        self.by_span: dict[str, list[Benchmark]] = defaultdict(list)
        for board in catalog.leaderboards:
            new = Benchmark(board.task, board.dataset, [])
            benchmark = self.by_id.setdefault(f"{board.task}|{board.dataset}", new)
            benchmark.metrics += [name for name in board.metrics if name not in benchmark.metrics]
            if benchmark is new:
                self.by_dataset[board.dataset].append(benchmark)
        for dataset, benchmarks in self.by_dataset.items():
            for key in {key for key, _, _ in spans(terms(dataset))}:
                self.by_span[key] += benchmarks
        self._variants = Counter(
            (each.task, each.terms[:length])
            for each in self.by_id.values()
            for length in range(1, min(len(each.terms), 2) + 1)
        )
        self.by_word = {words[0] for words in map(terms, self.by_dataset) if len(words) == 1}
        self.heads = {
            key for dataset in self.by_dataset for key in _heads(dataset, catalog.common_words)
        }
        self.siblings = lru_cache(maxsize=1 << 13)(self._siblings)
        self.rivalled = lru_cache(maxsize=1 << 13)(self._rivalled)

    def _siblings(self, benchmark: Benchmark, anchor: str) -> list[Benchmark]:
        """The other leaderboards of its task whose dataset has this name in it."""
        named = self.by_span.get(anchor or "".join(benchmark.terms[:1]), ())
        return [other for other in named if other.task == benchmark.task and other is not benchmark]

    def _rivalled(self, benchmark: Benchmark, anchor: str) -> frozenset[str]:
        return _varying(each.facets for each in (benchmark, *self.siblings(benchmark, anchor)))

    def suite(self, benchmark: Benchmark) -> Terms:
        """The opening words that many leaderboards of its task share, such as `Atari 2600`."""
        openings = benchmark.terms[:2], benchmark.terms[:1]
        shared = (each for each in openings if self._variants[benchmark.task, each] > _LARGE_SUITE)
        return next(shared, ())

    def heads_in(self, words: Terms) -> set[str]:
        """The runs of up to four terms that begin some leaderboard's dataset."""
        runs: Sequence[str] = words
        found = self.heads.intersection(runs)
        for length in range(1, 4):
            runs = list(map(operator.add, runs, words[length:]))
            found |= self.heads.intersection(runs)
        return found & self.by_span.keys()


def _heads(dataset: str, common_words: frozenset[str]) -> Iterator[str]:
    """The first words of a name, unless they are ordinary English."""
    words = dataset.lower().replace("(", " ").split()
    for length in range(1, min(len(words), 3) + 1):
        head = words[:length]
        key = "".join(terms(" ".join(head)))
        ordinary = all(
            part in common_words or part.isdigit() for word in head for part in word.split("-")
        )
        if len(key) > 2 and not is_number(key) and (not ordinary or 1 < length == len(words)):
            yield key


@lru_cache(maxsize=2)
def benchmark_index(catalog: Catalog) -> BenchmarkIndex:
    return BenchmarkIndex(catalog)
