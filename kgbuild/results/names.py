"""Recognise datasets, metrics and tasks in a heading or a sentence of one paper."""

import re
from functools import cached_property
from typing import NamedTuple

from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.result import Split
from kgbuild.results import vocabulary as words

_NAME = r"(?:[A-Z]|[a-z\d]{1,3}[A-Z])[\w+&-]*"
_CALLED_DATASET = re.compile(r" (?:data ?sets?|benchmark|corpus|database|challenge)\b", re.I)
_NAME_BEFORE = re.compile(
    rf"(?<![\w-])((?:{_NAME} ){{0,3}}(?:{_NAME}|(?<=\w )v?\d[\w.]*))(?: \(({_NAME})\))?(?: \[[^\]]*\])?$"
)
_NOT_A_NAME = re.compile(
    r"(?:(?:The|This|That|These|Those|An?|Our|Each|Both|All|In|On|For|Of|To|With|Other|New|Large|Two"
    r"|Three|Training|Test|Table \w+|Figure \w+|Section \w+|[23]D|Benchmark|Synthetic|Real|Full|Same"
    r"|English|Chinese|German|RGB|RGB-D|NLP|NER|QA|Public|Existing|Different|Standard)(?: |$))+"
)
_UNIT = re.compile(r"[(\[] ?(?:in )?(?:\\?%|dB|[mc]?m|°|×? ?10+-?\d?) ?[)\]]|(?<![\d ]) ?%|^%")
_PRETRAINING = re.compile(r"pre-? ?train\w* (?:\w+ ){0,3}$", re.IGNORECASE)
_TRAINING = re.compile(r"(?:train|tun|transferr?)(?:ed|ing) (?:\w+ ){1,3}$|from $", re.IGNORECASE)
_USED_AS_SOURCE = re.compile(r"[- ](?:pre-? ?train|→|init)", re.IGNORECASE)
_VERSION = re.compile(
    r"[- ]?(?:(?:19|20)\d\d|['’]\d\d|[vV]\.? ?\d(?:\.\d)?|\d\.\d)(?![\w%]|\.\d)|(?:-[A-Z\d][A-Za-z\d]*)+|\++"
)


class Found(NamedTuple):
    start: int
    end: int
    text: str
    key: str  # the same for every spelling of one thing


class Wording(NamedTuple):
    """A heading or a label, taken apart."""

    metric: str | None = None
    dataset: str | None = None
    task: str | None = None
    split: Split | None = None
    setting: str | None = None
    higher_is_better: bool | None = None
    rest: str = ""  # what was not recognised


def fold(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def tidy(text: str) -> str:
    """Close the gaps that cutting words out of a text leaves."""
    text = re.sub(r"[(\[][\s,;]*[)\]]", " ", text)
    text = re.sub(r"(?<=[(\[])[\s,;]+|[\s,;]+(?=[)\]])", "", " ".join(text.split()))
    text = text.strip(" ,;:/|_*†‡§")
    return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text


def split_of(text: str) -> Split | None:
    """The one split that a phrase names."""
    if words.SPLITS["test"].search(text):
        return None if words.SPLITS["dev"].search(words.SPLITS["test"].sub("", text)) else "test"
    if words.SPLITS["dev"].search(text):
        return "dev"
    return "train" if words.SPLITS["train"].fullmatch(text) else None


class Names:
    """The catalog's names, and those that the paper introduces itself."""

    def __init__(self, text: str, extraction: Extraction, catalog: Catalog) -> None:
        self.catalog = catalog
        self._text = text
        self._extraction = extraction
        self._wordings: dict[str, Wording] = {}
        self._found: dict[str, dict[EntityType, list[Found]]] = {}

    @cached_property
    def _entity_types(self) -> dict[str, EntityType]:
        entities = sorted(self._extraction.entities, key=lambda entity: entity.salience)
        return {fold(name): entity.type for entity in entities for name in entity.names}

    @cached_property
    def _local_datasets(self) -> dict[str, str]:
        """What the paper calls "the X dataset": each spelling with its key."""
        found = {}
        for word in _CALLED_DATASET.finditer(self._text):
            if match := _NAME_BEFORE.search(self._text, max(0, word.start() - 70), word.start()):
                common = _NOT_A_NAME.match(match[1])
                name = match[1][common.end() if common else 0 :]
                if (
                    len(name) > 2
                    and not name[0].isdigit()
                    and not self.catalog.lookup("task", name)
                ):
                    found |= {spelling: fold(name) for spelling in (name, match[2]) if spelling}
        for entity in self._extraction.entities:
            if entity.type == "dataset" and entity.salient:
                named = [name for name in entity.names if len(name) > 2 and not name.islower()]
                found |= {name: fold(entity.names[0]) for name in named if name not in found}
        return found

    def is_a(self, type: EntityType, text: str) -> bool:
        return self._entity_types.get(fold(text)) == type or bool(self.catalog.lookup(type, text))

    def find(self, type: EntityType, text: str) -> list[Found]:
        """The names of one type in a text, in order."""
        if type == "metric":
            matches = words.METRIC.finditer(text)
            return [Found(*match.span(), match[0], _metric_key(match[0])) for match in matches]
        if text not in self._found:
            self._found[text] = self._find_all(text)
        return self._found[text].get(type, [])

    def _find_all(self, text: str) -> dict[EntityType, list[Found]]:
        found: dict[EntityType, list[Found]] = {"dataset": []}
        for match in self.catalog.find(text):
            wording = text[match.start : match.end]
            if not words.METRIC.fullmatch(wording):
                hit = Found(match.start, match.end, wording, match.name.key)
                found.setdefault(match.name.type, []).append(hit)
        for name, key in self._local_datasets.items():
            if name in text:
                for local in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text):
                    known = self.catalog.lookup("dataset", name)
                    found["dataset"].append(Found(*local.span(), name, known.key if known else key))
        found["dataset"] = _longest([_with_version(hit, text) for hit in found["dataset"]])
        return found

    def tested_on(self, text: str) -> list[Found]:
        """The datasets of a text, without those that it names as training data."""
        hits = [
            hit
            for hit in self.find("dataset", text)
            if not _PRETRAINING.search(text, max(0, hit.start - 40), hit.start)
            and not _USED_AS_SOURCE.match(text, hit.end)
        ]
        return [
            h for h in hits if not _TRAINING.search(text, max(0, h.start - 30), h.start)
        ] or hits

    def describe(self, text: str) -> Wording:
        if text not in self._wordings:
            self._wordings[text] = self._describe(text)
        return self._wordings[text]

    def _describe(self, text: str) -> Wording:
        arrow = words.ARROW.search(text)
        higher = not arrow[1] if arrow else None
        rest = words.ARROW.sub(" ", text)
        if not words.METRIC.search(rest):
            rest = words.CITATION.sub("", rest)
        rest = tidy(_UNIT.sub("", rest))
        setting = ", ".join(words.SETTING.findall(rest)) or None
        rest = tidy(words.SETTING.sub(" ", rest))
        split = split_of(rest)
        if split and not re.search(r"test.?(?:dev|std|standard|challenge)", rest, re.IGNORECASE):
            rest = tidy(
                re.sub(r"(?i)\b(?:set|split)\b|^\W*\.", "", words.SPLITS[split].sub(" ", rest))
            )
            rest = rest.strip("-. ")
        if words.METRIC.fullmatch(rest) or words.METRIC_HEADING.fullmatch(rest):
            return Wording(rest, None, None, split, setting, higher)
        dataset, rest = self._cut("dataset", rest)
        if words.METRIC.search(rest) or words.METRIC_HEADING.fullmatch(rest):
            return Wording(rest, dataset, None, split, setting, higher)
        task, rest = self._cut("task", rest)
        return Wording(None, dataset, task, split, setting, higher, rest)

    def _cut(self, type: EntityType, text: str) -> tuple[str | None, str]:
        """The one name of this type in a heading, and the heading without it."""
        if not text or words.AVERAGE.fullmatch(text):
            return None, text
        if self.catalog.lookup(type, text):
            return text, ""
        hits = self.tested_on(text) if type == "dataset" else self.find(type, text)
        if len(hits) != 1:
            return None, text
        rest = re.sub(
            r"(?i)\b(?:results?|on|the|data ?set|benchmark)\b", "", text.replace(hits[0].text, " ")
        )
        return hits[0].text, tidy(rest).strip("- ")


def _metric_key(text: str) -> str:
    key = re.sub(r"scores?$|rates?$|s$", "", fold(text))
    return re.sub(r"accura\w+$", "acc", key)


def _with_version(hit: Found, text: str) -> Found:
    """A version or a variant is part of the name: "KITTI 2015" is not "KITTI"."""
    version = _VERSION.match(text, hit.end)
    if not version:
        return hit
    return Found(
        hit.start, version.end(), text[hit.start : version.end()], hit.key + fold(version[0])
    )


def _longest(hits: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
        elif hit.end > kept[-1].end and len(hit.text) > len(kept[-1].text):
            kept[-1] = hit
    return kept
