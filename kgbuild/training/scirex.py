"""SciREX's files: pre-split words in, and predictions in its word offsets out."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path

import msgspec
import numpy as np

from kgbuild.extract.heads import Analysis
from kgbuild.extract.spans import Span
from kgbuild.extract.words import Passage, Words, overlapping, split_words
from kgbuild.training.lines import parse_lines

TYPE_NAMES = ("Task", "Material", "Metric", "Method")  # in the order of `ENTITY_TYPES`

Run = tuple[int, int]  # of words, end exclusive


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
        words, (passages, starts, ends) = self.words, self.places.T
        place = words.passage[span.first], words.start[span.first], words.end[span.stop - 1]
        return overlapping(passages, starts, ends, place)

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
    return parse_lines(path, _paper)


def read_labelled(path: Path) -> list[tuple[Paper, Labels]]:
    return parse_lines(path, _labelled_paper)


def _labelled_paper(line: str) -> tuple[Paper, Labels]:
    paper, labels = _paper(line), msgspec.json.decode(line, type=Labels)
    mentions = chain((mention[:2] for mention in labels.ner), *labels.coref.values())
    _check_runs("mention", mentions, len(paper.places), shortest=1)
    for *_, name in labels.ner:
        if name not in TYPE_NAMES:
            raise ValueError(f"the type {name!r} is none of {', '.join(TYPE_NAMES)}")
    try:
        labels.entities()
    except KeyError as error:
        raise ValueError(
            f"{error} is missing: a relation needs {', '.join(TYPE_NAMES)}, each named in `coref`"
        ) from error
    return paper, labels


def _check_runs(kind: str, runs: Iterable[Run], words: int, shortest: int = 0) -> None:
    for first, stop in runs:
        if not 0 <= first <= stop - shortest <= words - shortest:
            raise ValueError(f"the {kind} [{first}, {stop}] is not a run of the {words} words")


def _sections(record: Unlabelled) -> list[Run]:
    _check_runs("section", record.sections, len(record.words))
    sections = sorted((first, stop) for first, stop in record.sections if first < stop)
    if record.words and not sections:
        raise ValueError("no section holds any of the words")
    for one, other in pairwise(sections):
        if one[1] > other[0]:
            raise ValueError(f"the sections {list(one)} and {list(other)} overlap")
    return sections


def _paper(line: str) -> Paper:
    record = msgspec.json.decode(line, type=Unlabelled)
    words = record.words
    _check_runs("sentence", record.sentences, len(words))
    sentence_stops = dict(record.sentences)
    parts: list[tuple[range, range]] = []
    for first, stop in _sections(record):
        # A section opens with a sentence such as "subsection : Results".
        marked = words[first].islower() and words[first + 1 : first + 2] == [":"]
        body = min(sentence_stops.get(first, stop), stop) if marked or not parts else first
        parts.append((range(min(first + 2 * marked, body), body), range(body, stop)))
    if len(parts) > 1 and not parts[0][1]:  # a title on its own goes with the abstract
        parts[:2] = [(parts[0][0], parts[1][1])]

    places = np.zeros((len(words), 3), dtype=np.int32)
    for index, (heading, body_words) in enumerate(parts):
        at = 0 if heading else 1
        for word in (*heading, *body_words):
            places[word] = index, at, at + len(words[word])
            at += len(words[word]) + 1
    # Words that belong to no passage are empty, at the end of the one before.
    for word in np.flatnonzero(places[1:, 2] == 0) + 1:
        places[word] = places[word - 1, [0, 2, 2]]
    passages = [Passage(*(" ".join(words[run.start : run.stop]) for run in part)) for part in parts]
    return Paper(record.doc_id, passages, places)
