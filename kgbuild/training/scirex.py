"""SciREX's files: pre-split words in, and predictions in its word offsets out."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from kgbuild.errors import KgbuildError
from kgbuild.extract.heads import Analysis
from kgbuild.extract.spans import Span
from kgbuild.extract.words import Passage, Words, split_words

TYPE_NAMES = ("Task", "Material", "Metric", "Method")  # in the order of `ENTITY_TYPES`

Run = tuple[int, int]  # of words, end exclusive
T = TypeVar("T")


class Unlabelled(msgspec.Struct):
    doc_id: str
    words: list[str]
    sentences: list[Run]
    sections: list[Run]


class Labels(msgspec.Struct):
    ner: list[tuple[int, int, str]]
    coref: dict[str, list[Run]]
    n_ary_relations: list[dict[str, object]]
    method_subrelations: dict[str, list[tuple[Run, str]]]

    def tuples(self) -> list[tuple[str, ...]]:
        return [tuple(str(row[name]) for name in TYPE_NAMES) for row in self.n_ary_relations]

    def entities(self) -> dict[str, set[Run]]:
        """The mentions of each entity that is in a relation. A method owns those of its parts."""
        return {
            name: set(self.coref[name]).union(
                *(self.coref[part] for _, part in self.method_subrelations.get(name, []))
            )
            for row in self.tuples()
            for name in row
        }


@dataclass
class Paper:
    """A SciREX paper as the passages that a reader would give, with the way back to its words."""

    doc_id: str
    passages: list[Passage]
    places: np.ndarray  # (SciREX's words, 3): passage, start and end

    @cached_property
    def words(self) -> Words:
        return split_words(self.passages)

    def our_run(self, first: int, stop: int) -> Run:
        passage, start, _ = self.places[first]
        return self.words.covering(passage, start, self.places[stop - 1, 2])

    def their_run(self, span: Span) -> Run:
        passage = self.words.passage[span.first]
        low, high = np.searchsorted(self.places[:, 0], [passage, passage + 1])
        first = np.searchsorted(self.places[low:high, 2], self.words.start[span.first], "right")
        stop = np.searchsorted(self.places[low:high, 1], self.words.end[span.stop - 1])
        return int(low + first), int(low + stop)

    def spans(self, labels: Labels) -> list[Span]:
        spans = (Span(*self.our_run(a, b), TYPE_NAMES.index(name)) for a, b, name in labels.ner)
        return sorted(span for span in spans if span.first < span.stop)

    def prediction(self, analysis: Analysis) -> dict[str, object]:
        """A line of the format that SciREX's scorers read."""
        clusters = analysis.clusters
        names = {index: f"{clusters[index].names[0]} #{index}" for index in analysis.salient}
        return {
            "doc_id": self.doc_id,
            "mentions": sorted(
                (*self.their_run(span), TYPE_NAMES[cluster.type])
                for cluster in clusters
                for span in cluster.spans
            ),
            "clusters": {
                name: [self.their_run(span) for span in clusters[index].spans]
                for index, name in names.items()
            },
            "relations": [
                dict(zip(TYPE_NAMES, map(names.get, relation.entities), strict=True))
                for relation in analysis.relations
            ],
        }


def read_papers(path: Path) -> list[Paper]:
    return [_paper(record) for record in json_lines(path, Unlabelled)]


def read_labelled(path: Path) -> list[tuple[Paper, Labels]]:
    return list(zip(read_papers(path), json_lines(path, Labels), strict=True))


def json_lines(path: Path, kind: type[T]) -> Iterator[T]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            yield from (msgspec.json.decode(line, type=kind) for line in lines if line.strip())
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise KgbuildError(
            f"cannot read {path} as the JSON lines of this corpus: {error}"
        ) from error


def _paper(record: Unlabelled) -> Paper:
    words = record.words
    if not all(0 <= first <= stop <= len(words) for first, stop in record.sections):
        raise KgbuildError(f"{record.doc_id}: a section lies outside the paper's words")
    sentence_stops = dict(record.sentences)
    sections = sorted((first, stop) for first, stop in record.sections if first < stop)
    parts: list[tuple[range, range]] = []
    for first, stop in sections:
        # A section opens with a sentence such as "subsection : Results".
        marked = words[first].islower() and words[first + 1 : first + 2] == [":"]
        body = min(sentence_stops.get(first, stop), stop) if marked or not parts else first
        parts.append((range(min(first + 2 * marked, body), body), range(body, stop)))
    if len(parts) > 1 and not parts[0][1]:  # a title on its own goes with the abstract
        parts[:2] = [(parts[0][0], parts[1][1])]

    places = np.zeros((len(words), 3), dtype=np.int32)
    for index, (heading, body_words) in enumerate(parts):
        places[heading.start :, 0] = index
        at = 0 if heading else 1
        for word in (*heading, *body_words):
            places[word, 1:] = at, at + len(words[word])
            at += len(words[word]) + 1
    # Words that belong to no passage are empty, at the end of the one before.
    for word in np.flatnonzero(places[1:, 2] == 0) + 1:
        places[word] = places[word - 1, [0, 2, 2]]
    passages = [Passage(*(" ".join(words[run.start : run.stop]) for run in part)) for part in parts]
    return Paper(record.doc_id, passages, places)
