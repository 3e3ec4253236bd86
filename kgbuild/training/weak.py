"""Distant supervision: papers labelled by a teacher, the dictionary and Papers with Code."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from kgbuild.document import Document
from kgbuild.errors import KgbuildError, ReadError
from kgbuild.extract.spans import UNKNOWN, Span, initials, name_key, name_tokens
from kgbuild.extract.words import Words, passages_of, split_words
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.link.catalog import Catalog
from kgbuild.read.latex import read_latex
from kgbuild.training.sota import Label, paper_folders, read_labels, same_value

_WORD_RANGE = range(500, 20_000)  # leaves out scraps, and books that would swamp a batch
_SHARED_PHRASES = 10


@dataclass(frozen=True)
class WeakPaper:
    words: Words
    dictionary: list[Span]
    salient_names: tuple[frozenset[str], ...]  # for each entity type; empty where unknown


def read_corpus(corpus: Path, held_out: Iterable[Words], limit: int | None) -> list[WeakPaper]:
    """The corpus without the papers of `held_out`, whose labels must not reach the model twice."""
    taken = {phrase: index for index, words in enumerate(held_out) for phrase in _phrases(words)}

    def is_held_out(paper: WeakPaper) -> bool:
        owners = [taken[phrase] for phrase in _phrases(paper.words) if phrase in taken]
        return any(owners.count(owner) >= _SHARED_PHRASES for owner in set(owners))

    folders = paper_folders(corpus)
    if limit:
        folders = folders[:: max(len(folders) // limit, 1)][:limit]
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 32), get_context("spawn")) as pool:
        papers = pool.map(read_paper, folders, chunksize=16)
        usable = [paper for paper in papers if paper and not is_held_out(paper)]
    if not usable:
        raise KgbuildError(
            f"{corpus} has no <id>/<id>.tex of {_WORD_RANGE.start} to {_WORD_RANGE.stop} words "
            "that is not also in SciREX"
        )
    return usable


def _phrases(words: Words) -> set[tuple[str, ...]]:
    """Long runs of the opening words, which two copies of one paper share."""
    opening = [word.lower() for word in words.between(0, 400) if word.isalpha()]
    return {tuple(opening[first : first + 16]) for first in range(len(opening) - 16)}


def read_paper(folder: Path) -> WeakPaper | None:
    try:
        document = read_latex(folder / f"{folder.name}.tex", folder)
    except ReadError:
        return None
    words = split_words(passages_of(document))
    if len(words) not in _WORD_RANGE:
        return None
    dictionary = [
        Span(*words.covering(index, match.start, match.end), ENTITY_TYPES.index(match.name.type))
        for index, passage in enumerate(words.passages)
        for match in Catalog.load().find(passage.text)
    ]
    labels = read_labels(folder)
    names = [frozenset(label[kind] for label in map(_names, labels)) for kind in range(3)]
    return WeakPaper(
        words,
        [span for span in dictionary if span.first < span.stop],
        (*names, _method_names(document, labels)),
    )


def _names(label: Label) -> tuple[str, str, str]:
    return label.task, label.dataset, label.metric


def _method_names(document: Document, labels: list[Label]) -> frozenset[str]:
    """The labels name no method, but the row that prints a labelled score does."""
    values = {label.value for label in labels}
    names = set()
    for table in document.tables:
        for cell in table.cells:
            number = cell.text.partition("±")[0].strip(" %")
            telling = (
                len(number) > 3 and number.count(".") == 1 and number.replace(".", "").isdecimal()
            )
            if telling and any(same_value(float(number), value) for value in values):
                row = (other.text for other in table.cells if other.row == cell.row)
                names.add(next((text for text in row if any(map(str.isalpha, text))), ""))
    return frozenset(names - {""})


def weak_labels(paper: WeakPaper, taught: Sequence[Span]) -> list[Span]:
    """The teacher's mentions, and the dictionary's where the teacher saw none."""
    covered = {word for span in taught for word in range(span.first, span.stop)}
    added = [span for span in paper.dictionary if covered.isdisjoint(range(span.first, span.stop))]
    return with_salience(paper, sorted([*taught, *added]))


def with_salience(paper: WeakPaper, spans: Sequence[Span]) -> list[Span]:
    """A mention is salient if the paper's labels name it.

    Where they name no mention of a type, the salient one goes by another name: all are unknown.
    """
    mentions = [(span.type, " ".join(paper.words.between(span.first, span.stop))) for span in spans]
    salient = {
        (kind, wording)
        for kind, wording in set(mentions)
        if any(_is_named(kind, wording, name) for name in paper.salient_names[kind])
    }
    known = {kind for kind, _ in salient}
    return [
        span._replace(salience=float(mention in salient) if span.type in known else UNKNOWN)
        for span, mention in zip(spans, mentions, strict=True)
    ]


def _is_named(kind: int, wording: str, label: str) -> bool:
    bare = label.partition(" (")[0]
    key, label_key = name_key(wording), name_key(bare)
    if len(key) < 2 or key in ("our", "baseline") or not label_key:
        return False
    if key == label_key or label_key == initials(wording) or key == initials(bare):
        return True
    tokens, label_tokens = name_tokens(wording), name_tokens(label)
    starts = [0] if ENTITY_TYPES[kind] == "method" else range(len(label_tokens))
    within = any(
        "".join(label_tokens[first:stop]) == key
        for first in starts
        for stop in range(first + 1, len(label_tokens) + 1)
    )
    if ENTITY_TYPES[kind] == "task":  # "detection" is not "3D Object Detection"
        return within and (len(tokens) > 1 or wording.isupper())
    return within and tokens[0].isalpha()
