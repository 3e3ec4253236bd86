"""What a table's cells leave unsaid, taken from the nearest text that says it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from kgbuild.document import Table
from kgbuild.extraction import EntityType
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.names import Found, split_of
from kgbuild.results.paper import TABLE_REFERENCE, Paper, named_metrics
from kgbuild.results.text import sentences, squeeze

_CLAUSE_END = re.compile(
    r"[.;] |, (?:and |while |whereas )?(?=[a-z]|F1)| and (?=[a-zF1]+ (?:\w+ ){0,3}(?:for|on) )"
)
_CONTRAST = re.compile(r"(?i)\b(?:than|vs|versus|without|w/o|both|different|denotes?|indicates?)\b")
_LONGEST_CAPTION = 2000


def distinct(hits: list[Found]) -> list[str]:
    """One wording for each thing. "KITTI" beside "KITTI 2015" is the same thing."""
    first = {hit.key: hit.text for hit in reversed(hits)}
    keys = dict.fromkeys(hit.key for hit in hits)
    return [first[key] for key in keys if not any(_is_short_for(key, other) for other in keys)]


def _is_short_for(key: str, other: str) -> bool:
    """ "CIFAR-10" is not short for "CIFAR-100"."""
    numbered = key[-1].isdigit() and other.partition(key)[2][:1].isdigit()
    return key != other and key in other and not numbered


def dominant(hits: list[Found], lead: float = 2) -> str | None:
    """The thing that is named at least `lead` times as often as any other."""
    if len(names := distinct(hits)) < 2:
        return next(iter(names), None)
    (key, count), (_, next_count) = Counter(hit.key for hit in hits).most_common(2)
    return next(hit.text for hit in hits if hit.key == key) if count >= lead * next_count else None


def split_in_prose(text: str) -> Split | None:
    return split_of(" ".join(words.SPLIT_IN_PROSE.findall(text)))


def paper_task(paper: Paper) -> str | None:
    in_title = paper.names.find("task", paper.title)
    salient = [e.names[0] for e in paper.extraction.entities if e.type == "task" and e.salient]
    if len(distinct(in_title)) == 1:
        return in_title[0].text
    return dominant(paper.names.find("task", paper.abstract)) or _only(salient)


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


class Context:
    def __init__(self, table: Table, paper: Paper) -> None:
        self.table = table
        self.paper = paper
        self.names = paper.names
        self.caption = f"{table.caption} {table.notes}".strip()[:_LONGEST_CAPTION]
        self.lead = next((text for _, text in sentences(self.caption)), "")
        citing, self.paragraphs = paper.citing_text(table)
        # A sentence about several tables does not say which of its names belongs to this one.
        self.citing = " ".join(s for s in citing if TABLE_REFERENCE.findall(s) == [table.number])
        self.section = paper.home_section(table)
        self.headings = paper.headings(self.section)
        self._metrics: dict[str | None, str | None] = {}

    def _stated(self, find: Callable[[str], list[Found]]) -> list[str]:
        """The names that the caption gives, or else the sentences that cite the table."""
        texts = (self.lead, self.caption, self.citing)
        return next((names for text in texts if (names := distinct(find(text)))), [])

    def _surroundings(self) -> list[str]:
        return [*self.headings, self.paragraphs, self.paper.section_text(self.section)]

    def _salient(self, type: EntityType) -> str | None:
        entities = self.paper.extraction.entities
        return _only(
            [entity.names[0] for entity in entities if entity.type == type and entity.salient]
        )

    @cached_property
    def datasets(self) -> list[str]:
        """A caption over several tables, "X (left) and Y (right)", names theirs in order."""
        names = self._stated(self.names.tested_on)
        tables = self.paper.document.tables
        shared = [t for t in tables if t.caption == self.table.caption] if len(names) > 1 else []
        if len(shared) == len(names) > 1 and re.search(r"(?i)\b(?:left|top)\b", self.caption):
            return [names[[t.table_id for t in shared].index(self.table.table_id)]]
        return names

    @cached_property
    def metrics(self) -> list[str]:
        return self._stated(named_metrics)

    @cached_property
    def dataset(self) -> str | None:
        if self.datasets:
            return _only(self.datasets)
        for text in self._surroundings():
            if hits := self.paper.datasets(text):
                if name := dominant(hits):
                    return name
                break
        hits = self.paper.datasets(self.paper.experiments)
        return dominant(hits, 2.5) if hits else self._salient("dataset")

    @cached_property
    def task(self) -> str | None:
        for text in (self.lead, *self.headings, self.citing):
            if names := distinct(self.names.find("task", text)):
                return _only(names)
        return paper_task(self.paper) or dominant(self.names.find("task", self.paragraphs))

    def metric(self, dataset: str | None) -> str | None:
        if dataset not in self._metrics:
            self._metrics[dataset] = _only(self.metrics) or self._find_metric(dataset)
        return self._metrics[dataset]

    def _find_metric(self, dataset: str | None) -> str | None:
        if self.metrics:
            return self._metric_in_clause(dataset)
        texts = (*self._surroundings(), self.paper.experiments)
        for text in texts:
            reported = self.paper.reported(text)
            about = [hits for sentence, hits in reported if dataset and dataset in sentence]
            if hits := [hit for hits in about or [hits for _, hits in reported] for hit in hits]:
                if name := dominant(hits):
                    return name
                if about:
                    break
        return None

    def _metric_in_clause(self, dataset: str | None) -> str | None:
        """A caption may give each dataset its own: "F1 for QQP, and accuracy for the others"."""
        clauses = [
            (clause, names[0])
            for clause in _CLAUSE_END.split(f"{self.caption} {self.citing}")
            if len(names := distinct(named_metrics(clause))) == 1
        ]
        own = [name for clause, name in clauses if dataset and squeeze(dataset) in squeeze(clause)]
        rest = [name for clause, name in clauses if re.search(r"other|rest\b|remaining", clause)]
        return next(iter(own + rest), None)

    @cached_property
    def split(self) -> Split | None:
        for text in (self.lead, self.caption, self.citing):
            if words.SPLIT_IN_PROSE.search(text):
                return split_in_prose(text)
        return None

    @cached_property
    def setting(self) -> str | None:
        """The conditions that the caption sets for the whole table."""
        for _, sentence in sentences(self.caption)[:2]:
            found = list(dict.fromkeys(words.SETTING.findall(sentence)))
            shots = {text.lower() for text in found if "shot" in text}
            if found and (
                _CONTRAST.search(sentence) or re.search(r"[*†‡]|-? and \S+-shot", sentence)
            ):
                return None
            if found:
                return ", ".join(found) if len(shots) < 2 and len(found) - len(shots) < 2 else None
        return None

    @cached_property
    def higher_is_better(self) -> bool | None:
        said = {bool(match[1]) for match in words.BETTER.finditer(self.caption)}
        return said.pop() if len(said) == 1 else None

    def footnote(self, marks: str) -> str:
        """What the caption or the notes say about these marks."""
        caption = re.sub("[∗⋆]", "*", self.caption)
        said = []
        for mark in dict.fromkeys(re.sub("[∗⋆]", "*", marks)):
            if not mark.isalnum() and mark not in " ,":
                before = r"(?:[Mm]arked|[Dd]enoted|[Ii]ndicated) (?:by|with) [(“\"']?"
                pattern = rf"{re.escape(mark)}(?:[^.;*†‡§¶]|\.(?! [A-Z]))*"
                said += re.findall(pattern, caption)
                said += [
                    s
                    for _, s in sentences(caption)
                    if re.search(rf"{before}{re.escape(mark)}\W*$", s)
                ]
        return " ".join(said)
