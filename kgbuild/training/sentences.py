"""Mention labels of two other corpora, used for evaluation alone: TDMSci and SciER."""

import gzip
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import msgspec

from kgbuild.errors import KgbuildError
from kgbuild.extract.spans import Span
from kgbuild.extract.words import Passage, Words, split_words
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.training.scirex import json_lines

_Mention = tuple[int, int, str]  # first token, last token and type


class _ScierPaper(msgspec.Struct):
    sentences: list[list[str]]
    ner: list[list[_Mention]]


def read_scier(path: Path) -> Iterator[tuple[Words, list[Span]]]:
    for paper in json_lines(path, _ScierPaper):
        tokens = [token for sentence in paper.sentences for token in sentence]
        yield _labelled(tokens, [mention for sentence in paper.ner for mention in sentence])


def read_tdmsci(path: Path) -> Iterator[tuple[Words, list[Span]]]:
    """Each sentence stands alone."""
    try:
        for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines() if line.strip()]
            mentions: list[_Mention] = []
            for index, (_, _, tag) in enumerate(rows):
                if tag.startswith("I-") and mentions and mentions[-1][1:] == (index - 1, tag[2:]):
                    mentions[-1] = mentions[-1][0], index, tag[2:]
                elif tag != "O":
                    mentions.append((index, index, tag[2:]))
            yield _labelled([row[0] for row in rows], mentions)
    except (OSError, EOFError, ValueError) as error:
        raise KgbuildError(f"cannot read {path} as TDMSci's gzipped CoNLL: {error}") from error


def _labelled(tokens: list[str], mentions: list[_Mention]) -> tuple[Words, list[Span]]:
    words = split_words([Passage("", " ".join(tokens))])
    starts = list(accumulate((len(token) + 1 for token in tokens), initial=1))
    types = [str(name) for name in ENTITY_TYPES]
    return words, [
        Span(*words.covering(0, starts[first], starts[last + 1] - 1), types.index(name.lower()))
        for first, last, name in mentions
    ]
