"""Which of a score's options its label makes right."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kgbuild.extract.tables.geometry import Floats
from kgbuild.extract.tables.inputs import Inputs, Prepared
from kgbuild.extract.tables.mentions import Ints
from kgbuild.extract.tables.network import ELSEWHERE, FLAGS, NAME_KINDS, NOTHING, POINTERS, SPECIAL
from kgbuild.extract.tables.spans import Span
from kgbuild.layout import Heading
from kgbuild.names import vocabulary
from kgbuild.names.text import key_of, words_of
from kgbuild.training.tables.legends import UNNAMED, Label, Line, labels_of

_MOST_RIGHT = 4
_FILLER = frozenset({"the", "of", "on", "score", "dataset", "benchmark", "set", "test", "rate"})
_SHORT = {"acc": "accuracy", "err": "error", "ppl": "perplexity", "average": "avg"}

Keys = list[str]  # an empty key stands for no name


class Targets(NamedTuple):
    labelled: Ints  # the scores of the tables that have a legend
    right: Ints  # (scores, pointers, _MOST_RIGHT): uses offset by SPECIAL, padded with -1
    flags: Floats
    conditions: Floats  # for each heading
    name_kinds: Floats


class Example(NamedTuple):
    inputs: Inputs
    targets: Targets


@lru_cache(maxsize=1 << 16)
def gist(name: str) -> frozenset[str]:
    """The words of a name that tell it from others."""
    words = (_SHORT.get(word, word) for word in words_of(name))
    return frozenset(re.sub(r"(?<=[a-z]{3})s$", "", word) for word in words) - _FILLER


def targets_of(
    prepared: Prepared, legends: dict[str, list[Line]]
) -> tuple[Targets, list[Label | None]]:
    labels: list[Label | None] = []
    labelled, right, flags, conditions = [], [], [], []
    kinds: dict[str, set[str]] = {kind: set() for kind in NAME_KINDS}
    for table, names, uses in zip(
        prepared.paper.tables, prepared.candidates.tables, prepared.uses, strict=True
    ):
        layout = table.layout
        lines = legends.get(layout.table.table_id)
        context = _Offer(names.context)
        captioned = _Offer(text for text in names.context if key_of(text) in key_of(table.caption))
        for score, label in zip(
            layout.scores, labels_of(layout.table, lines or [], layout.scores), strict=True
        ):
            labelled += [len(labels)] * (lines is not None)
            labels.append(label)
            headings = layout.headings(score.cell)
            chosen = _chosen(label, headings, names.spans, [captioned, context]) if label else []
            rows = np.full((len(POINTERS), _MOST_RIGHT), -1)
            for row, keys in zip(rows, chosen, strict=False):
                found = [uses[k] + SPECIAL if k else NOTHING for k in keys or ()][:_MOST_RIGHT]
                row[: max(len(found), 1)] = found or (ELSEWHERE if keys is None else NOTHING)
            right.append(rows)
            flags.append(_flags(label))
            setting = gist(" ".join(label.setting)) if label else frozenset()
            said = (gist(names.spans[heading.label][0].text) for heading in headings)
            conditions += [bool(words) and words <= setting for words in said]
            if label:
                _note_kinds(kinds, label)
    name_kinds = [[key_of(name) in kinds[kind] for kind in NAME_KINDS] for name in prepared.names]
    floats = (np.array(each, dtype=np.float32) for each in (flags, conditions, name_kinds))
    return Targets(np.array(labelled, dtype=np.int64), np.array(right), *floats), labels


def _flags(label: Label | None) -> tuple[bool, ...]:
    if not label:
        return (False,) * len(FLAGS)
    splits = label.split == "dev", label.split == "train"
    return True, label.own, label.ablation, label.lower_is_better, *splits


def _note_kinds(kinds: dict[str, set[str]], label: Label) -> None:
    if UNNAMED not in label.dataset:
        kinds["dataset"].update(map(key_of, label.dataset))
    kinds["metric"].update(key_of(name) for name in label.metric if name != UNNAMED)
    if not label.ablation and label.method[0] != UNNAMED:
        kinds["own" if label.own else "other"].add(key_of(label.method[0]))


class _Offer:
    """Names to choose from."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = {key_of(text): text for text in texts if key_of(text)}
        self._by_gist: dict[frozenset[str], Keys] = {}
        for key, text in self.texts.items():
            self._by_gist.setdefault(gist(text), []).append(key)

    def matching(self, spellings: Iterable[str]) -> Keys:
        found = []
        for spelling in spellings:
            found += [key_of(spelling)] * (key_of(spelling) in self.texts)
            found += self._by_gist.get(gist(spelling), []) if gist(spelling) else []
        return list(dict.fromkeys(found))


@lru_cache(maxsize=1 << 10)
def _offer(spans: tuple[tuple[Span, ...], ...]) -> _Offer:
    return _Offer(span.text for each in spans for span in each)


def _chosen(
    label: Label, headings: list[Heading], spans: list[tuple[Span, ...]], context: list[_Offer]
) -> list[Keys | None]:
    """For each pointer its right names: none where it should be empty, None if none is offered."""
    offers = [_offer(tuple(spans[heading.label] for heading in headings)), *context]
    wholes = [spans[heading.label][0].text for heading in headings]
    dataset = [] if label.dataset[0] == UNNAMED else _nearest(label.dataset, offers)
    metric = _nearest(label.metric, offers)
    if metric and UNNAMED in label.metric:
        metric = [*metric[: _MOST_RIGHT - 1], ""]
    return [*_method(label.method, wholes, offers), dataset, metric, *_subset(label.subset, offers)]


def _nearest(spellings: tuple[str, ...], offers: list[_Offer]) -> Keys | None:
    """The headings come before the caption, and that before the rest of the paper."""
    found = next(filter(None, (offer.matching(spellings) for offer in offers)), None)
    return found or ([] if UNNAMED in spellings else None)


def _method(
    spellings: tuple[str, ...], wholes: list[str], offers: list[_Offer]
) -> tuple[Keys | None, Keys | None]:
    ours = [key_of(text) for text in wholes if vocabulary.OWN.search(text)]
    stripped = {key_of(text): key_of(vocabulary.OWN.sub("", text)) for text in wholes}
    keys = [key for key in map(key_of, spellings) if key and key not in ("our", "ours")]
    for key in keys:
        if same := [whole for whole, rest in stripped.items() if key in (whole, rest)]:
            return same, []
        for whole, rest in sorted(stripped.items(), key=lambda pair: -len(pair[1])):
            for base in (key.removesuffix(rest), key.removeprefix(rest)) if rest else ():
                if base != key and len(base) > 1 and any(base in offer.texts for offer in offers):
                    # Of two headings, the second is the label.
                    before = base in stripped and key.startswith(rest)
                    return ([base], [whole]) if before else ([whole], [base])
    for key in keys:
        if len(key) > 2 and (holding := [whole for whole in stripped if key in whole]):
            return holding, []
    if found := offers[0].matching(spellings):
        return found, []
    if found := offers[-1].matching(spellings):
        return ours, found[:1]
    return (ours, []) if UNNAMED in spellings else (ours or None, None)


def _subset(spellings: tuple[str, ...], offers: list[_Offer]) -> tuple[Keys | None, Keys | None]:
    if UNNAMED in spellings:
        return ["", *offers[0].matching(spellings)], []
    for offer in offers:
        if found := offer.matching(spellings):
            return found, []
        for words in map(words_of, spellings):
            for cut in range(1, len(words)):
                halves = [[" ".join(words[:cut])], [" ".join(words[cut:])]]
                first, second = (offers[0].matching(h) or offer.matching(h) for h in halves)
                if first and second:
                    return first, second
    wanted = gist(spellings[0])
    holding = [key for key, text in offers[0].texts.items() if wanted and wanted <= gist(text)]
    return (holding, []) if holding else (None, None)
