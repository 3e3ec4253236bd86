"""Mention labels of two other corpora, used for evaluation alone: TDMSci and SciER."""

from itertools import accumulate, groupby
from pathlib import Path

import msgspec

from kgbuild.errors import KgbuildError
from kgbuild.extract.spans import Span
from kgbuild.extract.words import Passage, Words, split_words
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.training.gold import Labelled
from kgbuild.training.lines import parse_lines, read_lines

_Mention = tuple[int, int, str]  # first token, last token and type


class _ScierPaper(msgspec.Struct):
    sentences: list[list[str]]
    ner: list[list[_Mention]]


def read_scier(path: Path) -> Labelled:
    return parse_lines(path, _scier_paper)


def _scier_paper(line: str) -> tuple[Words, list[Span]]:
    paper = msgspec.json.decode(line, type=_ScierPaper)
    tokens = [token for sentence in paper.sentences for token in sentence]
    return _labelled(tokens, [mention for sentence in paper.ner for mention in sentence])


def read_tdmsci(path: Path) -> Labelled:
    """Each sentence stands alone."""
    blocks = groupby(read_lines(path), key=str.isspace)
    try:
        sentences = [_tdmsci_sentence(list(lines)) for blank, lines in blocks if not blank]
    except ValueError as error:
        raise KgbuildError(f"cannot read {path} as TDMSci's CoNLL: {error}") from error
    if not sentences:
        raise KgbuildError(f"{path} is empty")
    return sentences


def _tdmsci_sentence(lines: list[str]) -> tuple[Words, list[Span]]:
    rows = [line.rstrip().split("\t") for line in lines]
    if any(len(row) != 3 for row in rows):
        raise ValueError("a line must hold a token, an offset and a tag, with tabs between")
    mentions: list[_Mention] = []
    for index, (_, _, tag) in enumerate(rows):
        if tag.startswith("I-") and mentions and mentions[-1][1:] == (index - 1, tag[2:]):
            mentions[-1] = mentions[-1][0], index, tag[2:]
        elif tag != "O":
            mentions.append((index, index, tag[2:]))
    return _labelled([row[0] for row in rows], mentions)


def _labelled(tokens: list[str], mentions: list[_Mention]) -> tuple[Words, list[Span]]:
    words = split_words([Passage("", " ".join(tokens))])
    starts = list(accumulate((len(token) + 1 for token in tokens), initial=1))
    types = [str(name) for name in ENTITY_TYPES]
    for first, last, name in mentions:
        if not 0 <= first <= last < len(tokens):
            raise ValueError(f"the mention [{first}, {last}] is outside the {len(tokens)} tokens")
        if name.lower() not in types:
            raise ValueError(f"the type {name!r} is none of {', '.join(types)}")
    return words, [
        Span(*words.covering(0, starts[first], starts[last + 1] - 1), types.index(name.lower()))
        for first, last, name in mentions
    ]
