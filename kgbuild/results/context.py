"""What a table's cells leave unsaid, taken from the nearest text that says it."""

import re
from collections import Counter
from functools import cached_property

from kgbuild.document import Table
from kgbuild.extraction import EntityType
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.names import Found, split_of
from kgbuild.results.paper import Paper, sentences

_CLAUSE_END = re.compile(
    r"[.;] |, (?:and |while |whereas )?(?=[a-z]|F1)| and (?=[a-z]+ (?:\w+ ){0,3}for )"
)
_NOT_A_METRIC = re.compile(
    r"(?i)(?:standard|the) errors?|errors? (?:bars?|analysis)|(?:half|mixed|full|-bit)[- ]precision"
)


def distinct(hits: list[Found]) -> list[str]:
    """One wording for each thing. "accuracy" beside "top-1 accuracy" is the same thing."""
    first = {hit.key: hit.text for hit in reversed(hits)}
    keys = dict.fromkeys(hit.key for hit in hits)
    return [first[key] for key in keys if not any(key != k and key in k for k in keys)]


def dominant(hits: list[Found]) -> str | None:
    """The thing that is named at least twice as often as any other."""
    if len(names := distinct(hits)) == 1:
        return names[0]
    counts = [*Counter(hit.key for hit in hits).most_common(2), ("", 0), ("", 0)]
    if hits and counts[0][1] >= 2 * counts[1][1]:
        return next(hit.text for hit in hits if hit.key == counts[0][0])
    return None


def split_in_prose(text: str) -> Split | None:
    return split_of(" ".join(words.SPLIT_IN_PROSE.findall(text)))


class Context:
    def __init__(self, table: Table, paper: Paper) -> None:
        self.paper = paper
        self.names = paper.names
        self.caption = f"{table.caption} {table.notes}".strip()
        self.lead = next((text for _, text in sentences(self.caption)), "")
        self.citing, self.paragraphs = paper.citing_text(table)
        self.section = paper.home_section(table)
        self.headings = paper.headings(self.section)
        self._metrics_by_dataset: dict[str | None, str | None] = {}

    def _find(self, type: EntityType, text: str) -> list[Found]:
        if type == "dataset":
            return self.names.tested_on(text)
        return self.names.find(type, _NOT_A_METRIC.sub("", text) if type == "metric" else text)

    def stated(self, type: EntityType) -> list[str]:
        """The names that the caption gives, or else the sentences that cite the table."""
        texts = (self.lead, self.caption, self.citing)
        return next((names for text in texts if (names := distinct(self._find(type, text)))), [])

    def _nearest(self, type: EntityType) -> str | None:
        if names := self.stated(type):
            return names[0] if len(names) == 1 or type == "task" else None
        for text in (*self.headings, self.paragraphs, self.paper.section_text(self.section)):
            if hits := self._find(type, text):
                if name := dominant(hits):
                    return name
                break
        return dominant(self.paper.throughout(type))

    @cached_property
    def datasets(self) -> list[str]:
        return self.stated("dataset")

    @cached_property
    def metrics(self) -> list[str]:
        return self.stated("metric")

    @cached_property
    def dataset(self) -> str | None:
        return self._nearest("dataset")

    @cached_property
    def task(self) -> str | None:
        return self._nearest("task")

    @cached_property
    def _metric(self) -> str | None:
        return self._nearest("metric")

    def metric(self, dataset: str | None) -> str | None:
        """A caption may give each dataset its own: "F1 for QQP, and accuracy for the others"."""
        if len(self.metrics) < 2 or not dataset:
            return self._metric
        if dataset not in self._metrics_by_dataset:
            clauses = [
                (clause, names[0])
                for clause in _CLAUSE_END.split(self.caption)
                if len(names := distinct(self._find("metric", clause))) == 1
            ]
            own = [name for clause, name in clauses if dataset in clause]
            rest = [
                name for clause, name in clauses if re.search(r"other|rest\b|remaining", clause)
            ]
            self._metrics_by_dataset[dataset] = next(iter(own + rest), None)
        return self._metrics_by_dataset[dataset]

    @cached_property
    def split(self) -> Split | None:
        for text in (self.lead, self.caption, self.citing):
            if words.SPLIT_IN_PROSE.search(text):
                return split_in_prose(text)
        return None

    @cached_property
    def setting(self) -> str | None:
        """A condition that the caption sets for the whole table."""
        found = {match.lower(): match for match in words.SETTING.findall(self.lead)}
        return next(iter(found.values())) if len(found) == 1 else None

    @cached_property
    def higher_is_better(self) -> bool | None:
        said = {bool(match[1]) for match in words.BETTER.finditer(self.caption)}
        return said.pop() if len(said) == 1 else None

    @cached_property
    def is_ablation(self) -> bool:
        return any(words.ABLATION.search(text) for text in (self.lead, *self.headings))

    def footnote(self, marks: str) -> str:
        """What the caption or the notes say about these marks."""
        caption = self.caption.replace("∗", "*").replace("⋆", "*")
        said = []
        for mark in dict.fromkeys(marks.replace("∗", "*").replace("⋆", "*")):
            if not mark.isalnum() and mark not in " ,":
                pattern = rf"{re.escape(mark)}(?:[^.;*†‡§¶]|\.(?! [A-Z]))*"
                said += re.findall(pattern, caption)
        return " ".join(said)
