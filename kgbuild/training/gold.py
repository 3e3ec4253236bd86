"""SciREX's labels laid over our own words, and the gold entity that a cluster stands for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from kgbuild.extract.spans import Span
from kgbuild.extract.words import Words
from kgbuild.training.scirex import Labels, Paper, Run

Labelled = Sequence[tuple[Words, Sequence[Span]]]


@dataclass(frozen=True)
class Gold:
    spans: list[Span]
    tuples: list[tuple[str, ...]]
    entities: dict[str, set[Run]]  # those in a relation, in the order that the relations name them
    coreference: dict[Run, set[str]]
    at_word: dict[int, Run]

    @classmethod
    def of(cls, paper: Paper, labels: Labels) -> "Gold":
        spans = paper.spans(labels)
        coreference: dict[Run, set[str]] = {}
        for name, runs in labels.coref.items():
            for run in runs:
                coreference.setdefault(paper.our_run(*run), set()).add(name)
        return cls(
            spans,
            labels.tuples(),
            {
                name: {paper.our_run(*run) for run in runs}
                for name, runs in labels.entities().items()
            },
            coreference,
            {word: span[:2] for span in spans for word in range(span.first, span.stop)},
        )

    def snap(self, span: Span) -> Run:
        """The gold mention that shares over half of their joint words, else the span's own run."""
        for word in range(span.first, span.stop):
            first, stop = self.at_word.get(word, (word, word))
            shared = min(stop, span.stop) - max(first, span.first)
            if 2 * shared > max(stop, span.stop) - min(first, span.first):
                return first, stop
        return span.first, span.stop

    def entity_of(self, spans: Sequence[Span]) -> str | None:
        """The entity that holds over half of these mentions."""
        runs = {self.snap(span) for span in spans}
        shared = Counter({name: len(runs & own) for name, own in self.entities.items()})
        return next((name for name, count in shared.most_common(1) if 2 * count > len(runs)), None)

    def clusters_of(self, spans: Sequence[Span]) -> set[str]:
        """The coreference clusters that hold at least half of these mentions."""
        held = Counter(name for span in spans for name in self.coreference.get(self.snap(span), ()))
        return {name for name, count in held.items() if 2 * count >= len(spans)}

    def pairs(self) -> set[tuple[str, ...]]:
        return {pair for row in self.tuples for pair in combinations(row, 2)}
