"""The datasets, metrics and method that a sentence names."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kgbuild.names import vocabulary
from kgbuild.names.fold import fold
from kgbuild.names.methods import by_its_authors
from kgbuild.result import RANKED, Reading
from kgbuild.results.paper import Paper

_NOT_A_METRIC = re.compile(
    r"(?i)standard errors?|(?:half|mixed|full|-bit)[- ]precision|error bars?"
)
_TRAINED_ON = re.compile(r"(?i)(?:train|tun|transferr?)(?:ed|ing) (?:\w+ ){1,3}$|from $")
_VERSION = re.compile(
    r"[- ]?(?:(?:19|20)\d\d|[vV]\d(?:\.\d)?)(?![\w%]|\.\d)|(?:-[A-Z\d][A-Za-z\d]*)+"
)
_CALLED_A_DATASET = re.compile(
    r"\bthe ([A-Z][\w+-]+(?: [A-Z\d][\w+-]*){0,2}) (?:data ?set|benchmark|corpus|test set)\b"
)
_TITLED = re.compile(r"([\w+-]+(?: [\w+.-]+)?): ")
_PROPOSED = re.compile(
    r"(?:[Ww]e (?:propose|present|introduce)|called|named|dubbed) "
    r"([A-Z][\w+-]*[\w+])(?![\w+-]| [A-Z][a-z])"
)


class Found(NamedTuple):
    start: int
    end: int
    text: str
    key: str  # the same for every spelling of one thing


def distinct(hits: Iterable[Found]) -> list[str]:
    """One wording for each thing."""
    first: dict[str, str] = {}
    for hit in hits:
        first.setdefault(hit.key, hit.text)
    return list(first.values())


def metrics_in(sentence: str) -> list[Found]:
    """With the words before them that belong to their names. "word error rate (WER)" is one."""
    text = _NOT_A_METRIC.sub(lambda match: " " * len(match[0]), sentence)
    found: list[Found] = []
    for match in vocabulary.METRIC.finditer(text):
        floor = max(match.start() - 40, found[-1].end if found else 0)
        kind = vocabulary.METRIC_KIND.search(text, floor, match.start())
        start = kind.start() if kind else match.start()
        wording = text[start : match.end()].replace(")", "")
        found.append(Found(start, match.end(), wording, fold("metric", wording)))
    spelled_out = {hit.start - 2 for hit in found if text[hit.start - 2 : hit.start] == " ("}
    return [hit for hit in found if hit.end not in spelled_out]


class SentenceNames:
    """The paper's tables say what its datasets and its method are called."""

    def __init__(self, paper: Paper, in_tables: list[Reading]) -> None:
        self._paper = paper
        self._sure = [reading for reading in in_tables if reading.confidence >= RANKED]

    @cached_property
    def own(self) -> list[str]:
        """What the paper calls its method, the likeliest first."""
        paper = self._paper
        rows = Counter(r.method for r in self._sure if r.role == "own" and not r.ablation)
        names = [name for name, _ in rows.most_common(3) if name and name in paper.abstract]
        titled = _TITLED.match(paper.title)
        names += [titled[1]] if titled and titled[1] in paper.text else []
        return list(dict.fromkeys([*names, *_PROPOSED.findall(paper.abstract)[:1]]))

    def method_in(self, text: str) -> str | None:
        """The paper's method, with the variant that the text names: "Swin-L", "Qwen 72B"."""
        for name in self.own:
            if named := re.findall(rf"{re.escape(name)}[\w+-]*(?: \d+(?:\.\d)?B\b)?", text):
                return str(named[-1])
        return self.own[0] if self.own else by_its_authors(self._paper.document)

    def datasets_in(self, text: str) -> list[Found]:
        """In order, and without those that it names as training data."""
        catalog = self._paper.catalog
        spans = [match.span(1) for match in _CALLED_A_DATASET.finditer(text)]
        spans += [(m.start, m.end) for m in catalog.find(text) if m.name.type == "dataset"]
        for name in self._datasets:
            spans += [m.span() for m in re.finditer(rf"(?<![\w-]){re.escape(name)}(?!\w)", text)]
        hits: list[Found] = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            version = _VERSION.match(text, end)
            name = text[start : version.end() if version else end]
            if not (hits and start < hits[-1].end) and not vocabulary.METRIC.fullmatch(name):
                hits.append(
                    Found(start, start + len(name), name, catalog.name("dataset", name).key)
                )
        tested = [h for h in hits if not _TRAINED_ON.search(text, max(0, h.start - 30), h.start)]
        return tested or hits

    @cached_property
    def _datasets(self) -> list[str]:
        return sorted({reading.dataset_text for reading in self._sure if reading.dataset_text})
