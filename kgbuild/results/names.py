"""Recognise datasets, metrics and tasks in a heading or a sentence of one paper."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.link.fold import abbreviates, fold
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.text import squeeze, tidy
from kgbuild.results.usage import count_cues, suggests_dataset, suggests_metric

_WORD = r"(?:[A-Z]|[a-z\d]{1,4}[A-Z])[\w+&-]*(?:\.\d\w*)?"
_CALLED_DATASET = re.compile(
    r" (?:[Dd]ata ?sets?|[Bb]enchmark|[Cc]orpus|[Dd]atabase|[Cc]hallenge)\b"
)
_NAME_BEFORE = re.compile(
    rf"(?<![\w-])({_WORD}(?: {_WORD}| v?\d[\w.]*){{0,3}})(?: \(({_WORD})\))?(?: \[[^\]]*\]"
    r"| \([^()]*\d\))?$"
)
_NAME_AFTER_ON = re.compile(
    rf"(?<!based)(?<!tudy)(?<!tudies)(?<!lation) on (?:the )?({_WORD}(?: v?\d[\w.]*\w)?)(?![\w-]"
    r"| [A-Z][a-z])"
)
_NOT_A_NAME = re.compile(
    r"(?:(?:The|This|That|These|Those|An?|Our|Each|Both|All|In|On|For|Of|To|With|Other|New|Large"
    r"|Two"
    r"|Three|Training|Test|Table \w+|Figure \w+|Section \w+|[23]D|Benchmark|Synthetic|Real|Full"
    r"|Same"
    r"|English|Chinese|German|RGB|RGB-D|NLP|NER|QA|Public|Existing|Different|Standard|Results?"
    r"|[GCT]PUs?|NVIDIA|Nvidia|[AHPV]100|[GR]TX[ -]?\d*\w*"
    r"|Evaluation|Validation|Large-[Ss]cale|Open|OOD|Multiple|Various|Source|Target)(?: |$))+"
)
_UNIT = re.compile(
    r"[(\[] ?(?:in )?(?:%|dB|[mc]?m|°|K|×? ?10[-^⁻\d²³⁴]*|) ?[)\]]|(?<!\d)(?<!\d )%|\(?± ?(?i:std"
    r"|s\.?d|s\.?e)\w*\.?\)?"
)
_COUNTS = re.compile(r"\((?:[\d.,]+[kKM] ?/? ?)+\)")
# But "pre-training losses on X" were tested on X.
_PRETRAINING = re.compile(
    r"(?i)pre-? ?train\w* (?!(?:losse|objective|method|strategie|task)s on)(?:\w+ ){0,3}$"
    r"|\b(?:extra|external|without) $"
)
_TRAINING = re.compile(r"(?:train|tun|transferr?)(?:ed|ing) (?:\w+ ){1,3}$|from $", re.IGNORECASE)
_USED_AS_SOURCE = re.compile(
    r"(?i)[- ](?:pre-? ?train|→|init|features|weights"
    r"|(?:data ?set )?for (?:pre-?)?training(?! and))"
)
_VERSION = re.compile(
    r"(?: [A-Z]{2,6}(?= (?:19|20)))?[- ]?(?:(?:19|20)\d\d|['’]\d\d|[vV]\.? ?\d(?:\.\d)?|\d\.\d)"
    r"(?![\w%]|\.\d)"
    r"|(?:-[A-Z\d][A-Za-z\d]*)+|\++(?!\w)"
)
_PHRASE = r"(?:[\w@-]+ ){0,2}?[\w@-]+"
_REPORTED = re.compile(
    r"(?:in terms of|measured (?:by|in|with)|metric is|[Ww]e report|[Nn]umbers are)"
    rf" (?:the )?({_PHRASE})"
    r"(?=[.,;]| \(| (?:on|for|of|over|in|across|with)\b|$)"
    rf"|^({_PHRASE}) \((?:in )?%\)"
)
_NOT_REPORTED = re.compile(
    r"(?i)result|performance|compar|experiment|ablation|evaluation|number|mean$|average[d]?$"
    r"|\bbest|\ball\b"
    r"|\b(?:from|taken|reported|obtained|both|and|our|in$|the$|metrics?$|time|speed|param\w+)"
)
_CAPITAL_BEFORE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+ $")  # the tail of a longer name
_ABBREVIATED = re.compile(r" \(([A-Z][\w-]{1,9})[),;]")
_WITH_METRIC = re.compile(r"([\w+.-]*[\w+](?: \d+)?)-? ?\(([^()]+)\)")
_LIKE_A_DATASET = re.compile(r"[A-Z][\w-]+(?:QA|[- ]?Bench|Eval)|[\w-]+(?:MNIST|CIFAR)[\w-]*")
_SPLIT_ASIDE = re.compile(r"(?i)\((?:train|test|val|dev)\w*\)")
_ONE_OF_TWO_KINDS = re.compile(r"(?i)\b(?:mean|median|m[ai]cro)-? and $")
_NOTICED = 0.02
_FILLER = re.compile(r"(?i)\b(?:results?|on|the|data ?set|benchmark)\b")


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


def split_of(text: str) -> Split | None:
    """The one split that a phrase names."""
    if words.SPLITS["test"].search(text):
        return None if words.SPLITS["dev"].search(words.SPLITS["test"].sub("", text)) else "test"
    if words.SPLITS["dev"].search(text):
        return "dev"
    return "train" if words.SPLITS["train"].search(text) else None


def bare_name(name: str) -> str:
    return re.sub(r"^[Tt]he | (?:data ?sets?|benchmarks?|corpus|database|task)$", "", name)


def singular(metric: str) -> str:
    """For an acronym in prose: "the WERs". In "APs", the s stands for small."""
    return re.sub(r"(?:(?<=[A-Z]{3})|(?<=IoU))s$", "", metric)


def find_metrics(text: str) -> list[Found]:
    found: list[Found] = []
    for match in words.METRIC.finditer(text):
        floor = max(match.start() - 40, found[-1].end if found else 0)
        kind = words.METRIC_KIND.search(text, floor, match.start())
        # In "mean and median scores", neither word holds for all of them.
        alone = kind and not _ONE_OF_TWO_KINDS.search(text, floor, kind.start())
        start = kind.start() if kind and alone else match.start()
        wording = singular(text[start : match.end()].replace(")", ""))
        found.append(Found(start, match.end(), wording, fold("metric", wording)))
    return found


class Names:
    """The catalog's names, and those that the paper introduces itself."""

    def __init__(self, text: str, extraction: Extraction, catalog: Catalog) -> None:
        self.catalog = catalog
        self._text = text
        # The tagger's rarest finds are mostly its mistakes.
        self._entities = [
            e for e in extraction.entities if e.salience >= _NOTICED or e.type == "method"
        ]
        self._cues: dict[str, Counter[str]] = {}
        self._wordings: dict[str, Wording] = {}
        self._found: dict[str, dict[EntityType, list[Found]]] = {}

    def cues(self, name: str) -> Counter[str]:
        if name not in self._cues:
            self._cues[name] = count_cues(name, self._text)
        return self._cues[name]

    @cached_property
    def _entity_types(self) -> dict[str, EntityType]:
        entities = sorted(self._entities, key=lambda entity: entity.salience)
        return {
            squeeze(bare_name(name)): entity.type for entity in entities for name in entity.names
        }

    def is_dataset(self, text: str) -> bool:
        """Many catalog entries are also words or abbreviations, such as "Hard" and "RR"."""
        entry = self.catalog.entry("dataset", text)
        tagged = self._entity_types.get(squeeze(text))
        if entry and text.lower() not in self.catalog.common_words:
            distinctive = len(text) > 5 and not text.isalpha() and not text.islower()
            if (entry.well_known and len(text) > 2) or distinctive or tagged == "dataset":
                return True
        cues = self.cues(text)
        if text.islower() or text.lower() in self.catalog.common_words:
            return bool(entry or tagged == "dataset") and bool(
                cues["data"] or cues["listed"] or (entry and entry.well_known and cues["on"])
            )
        named = any(cues[cue] for cue in ("data", "data_defined", "listed", "cited"))
        backed = bool(entry) or tagged == "dataset" or (named and not tagged)
        return backed and suggests_dataset(cues)

    def may_be_dataset(self, text: str) -> bool:
        tagged = self._entity_types.get(squeeze(text)) == "dataset"
        return (
            tagged
            or bool(self.catalog.lookup("dataset", text))
            or bool(_LIKE_A_DATASET.fullmatch(text))
            or suggests_dataset(self.cues(text))
        )

    def is_metric(self, text: str) -> bool:
        entry = self.catalog.entry("metric", text)
        if entry and entry.well_known and text.lower() not in self.catalog.common_words:
            return True
        tagged = self._entity_types.get(squeeze(text)) == "metric"
        return tagged or suggests_metric(self.cues(text))

    def unlisted_metrics(self, text: str, lead: int) -> list[Found]:
        """The metrics of a caption that the vocabulary lacks. Its first sentence ends at `lead`."""
        listed = [hit for hit in self.find("metric", text) if not self.is_method(hit.text)]
        spans = [(hit.start, hit.end) for hit in listed] or [
            match.span(match.lastindex or 0)
            for match in _REPORTED.finditer(text)
            if not _NOT_REPORTED.search(match[0]) and not self.find("dataset", match[0])
        ]
        for entity in self._entities if not spans else ():
            named = [
                name for name in entity.names if entity.type == "metric" and name in text[:lead]
            ]
            for name in [
                name for name in named if len(name) > 2 and not _NOT_REPORTED.search(name)
            ][:1]:
                spans.append((text.index(name), text.index(name) + len(name)))
        return [Found(a, b, text[a:b], fold("metric", text[a:b])) for a, b in sorted(spans)]

    def is_method(self, text: str) -> bool:
        if self._entity_types.get(squeeze(text)) == "method" and not text.islower():
            return True
        entry = self.catalog.entry("method", text)
        return bool(entry and entry.well_known) or bool(self.cues(text)["wins"])

    @cached_property
    def _local_datasets(self) -> dict[str, str]:
        """What the paper calls "the X dataset": each spelling, with the name that it stands for."""
        found: dict[str, str] = {}

        for word in _CALLED_DATASET.finditer(self._text):
            if match := _NAME_BEFORE.search(self._text, max(0, word.start() - 80), word.start()):
                common = _NOT_A_NAME.match(match[1])
                name = match[1][common.end() if common else 0 :]
                # "QA datasets" is a kind of dataset, "X and Y datasets" are two.
                listed = self._text.endswith((" and ", ", "), 0, match.start())
                if (
                    (listed or word[0][-2:] not in ("ts", "ks"))
                    and len(name) > 2
                    and not name.split()[0].isdigit()
                ):
                    found |= {spelling: name for spelling in (name, match[2]) if spelling}
        for short in _ABBREVIATED.finditer(self._text):
            before = self._text[max(0, short.start() - 60) : short.start()].split(" ")
            for name in (" ".join(before[-count:]) for count in (4, 3, 2, 1)):
                if name[:1].isupper() and abbreviates(short[1], name) and self.is_dataset(name):
                    found[short[1]] = name
        for entity in self._entities:
            if entity.type == "dataset" and entity.salient:
                named = [
                    name
                    for name in map(bare_name, entity.names)
                    if len(name) > 2 and not name.islower()
                ]
                named = [name for name in named if not words.LANGUAGES.fullmatch(name)]
                found |= {name: name for name in named if not _NOT_A_NAME.fullmatch(name)}
        return {spelling: name for spelling, name in found.items() if self._stands_for_data(name)}

    def _stands_for_data(self, name: str) -> bool:
        """An ordinary word before "dataset" mostly describes it, unless it does so throughout."""
        cues = self.cues(name)
        if self.catalog.lookup("task", name) or cues["task_defined"] or cues["task"] > cues["data"]:
            return False
        return name.lower() not in self.catalog.common_words or cues["data"] > cues["mentions"] / 2

    def find(self, type: EntityType, text: str) -> list[Found]:
        """The datasets, tasks or methods of a text, in order."""
        if text not in self._found:
            self._found[text] = self._find_all(text)
        return self._found[text].get(type, [])

    def _find_all(self, text: str) -> dict[EntityType, list[Found]]:
        found: dict[EntityType, list[Found]] = {"dataset": []}
        # "CIFAR-10++" is found as "CIFAR-10", and gets its signs back as a version.
        for match in self.catalog.find(re.sub(r"(?<=\d)\+\+?", lambda m: " " * len(m[0]), text)):
            wording = text[match.start : match.end]
            if not words.METRIC.fullmatch(wording):
                hit = Found(match.start, match.end, wording, match.name.key)
                found.setdefault(match.name.type, []).append(hit)
        for spelling, name in self._local_datasets.items():
            if spelling in text:
                key = self.catalog.name("dataset", name).key
                matches = re.finditer(rf"(?<![\w-]){re.escape(spelling)}(?!\w)", text)
                found["dataset"] += [
                    Found(*match.span(), spelling, key)
                    for match in matches
                    if not (
                        spelling.istitle()
                        and _CAPITAL_BEFORE.search(text, max(0, match.start() - 20), match.start())
                    )
                ]
        found["dataset"] += [
            Found(*match.span(1), match[1], self.catalog.name("dataset", match[1]).key)
            for match in _NAME_AFTER_ON.finditer(text)
            if self._is_unlisted_dataset(match[1])
        ]
        hits = _longest([_with_version(hit, text) for hit in found["dataset"]])
        found["dataset"] = [self._without_task(hit) for hit in hits]
        return found

    def _without_task(self, hit: Found) -> Found:
        """In "the CoNLL03 NER dataset", the name ends before the task."""
        name, _, task = hit.text.rpartition(" ")
        entry = self.catalog.entry("dataset", name) if name[-1:].isdigit() else None
        if entry and entry.well_known and self.catalog.lookup("task", task):
            return Found(
                hit.start, hit.start + len(name), name, self.catalog.name("dataset", name).key
            )
        return hit

    def could_name_dataset(self, name: str) -> bool:
        as_method = self.is_method(name) and not suggests_dataset(self.cues(name))

        other = as_method or self.catalog.lookup("task", name)
        return not (other or _NOT_A_NAME.match(name) or words.METRIC.search(name))

    def _is_unlisted_dataset(self, name: str) -> bool:
        """For the name in "results on X"."""
        coined = re.search(r"\w[A-Z\d]", name) or self.catalog.lookup("dataset", name)
        return bool(coined) and self.could_name_dataset(name) and suggests_dataset(self.cues(name))

    def tested_on(self, text: str) -> list[Found]:
        """The datasets of a text, without those that it names as training data."""
        hits = [
            hit
            for hit in self.find("dataset", text)
            if not _PRETRAINING.search(text, max(0, hit.start - 40), hit.start)
            and not _USED_AS_SOURCE.match(text, hit.end)
        ]
        tested = [h for h in hits if not _TRAINING.search(text, max(0, h.start - 30), h.start)]
        return tested or hits

    def describe(self, text: str) -> Wording:
        if text not in self._wordings:
            self._wordings[text] = self._describe(text)
        return self._wordings[text]

    def _describe(self, text: str) -> Wording:
        higher = None
        if arrow := words.ARROW.search(text):
            higher = not arrow[1]
        elif better := words.BETTER.search(text):
            higher = bool(better[1])
        rest = words.CITATION.sub("", words.BETTER.sub("", words.ARROW.sub(" ", text)))
        rest = tidy(_COUNTS.sub("", _UNIT.sub("", rest)))
        if words.ADDITION.fullmatch(rest) and not words.METRIC.search(rest):
            return Wording(higher_is_better=higher, rest=rest)
        setting = ", ".join(words.SETTING.findall(rest)) or None
        if setting:
            rest = tidy(
                re.sub(r"(?i)reasoning|prompting|setting", "", words.SETTING.sub(" ", rest))
            )
            rest = rest.strip("+- ")
        split = split_of(rest)
        if split and not words.NAMED_TEST.search(rest):
            rest = re.sub(
                r"(?i)\b(?:(?:sub)?set|split)\b|\bon\b", "", words.SPLITS[split].sub(" ", rest)
            )
            rest = tidy(_SPLIT_ASIDE.sub("", rest)).strip("-. ")  # "NLL test (train)"
        dataset = task = None
        if not is_metric_name(rest):
            dataset, rest = self._cut_dataset(rest)
        if words.METRIC.search(rest) or is_metric_name(rest):
            return Wording(rest, dataset, None, split, setting, higher)
        entry = self.catalog.entry("task", rest) if rest else None
        if entry and entry.well_known:
            task, rest = rest, ""
        return Wording(None, dataset, task, split, setting, higher, rest)

    def _cut_dataset(self, text: str) -> tuple[str | None, str]:
        """The one dataset in a heading, and the heading without it."""
        if (both := _WITH_METRIC.fullmatch(text)) and self._is_measured_on(*both.groups()):
            name, rest = self._cut_dataset(both[1])
            return name if name and not rest else both[1], both[2]
        name, _, metric = text.partition(" ")
        if words.METRIC.fullmatch(metric) and self._is_measured_on(name, metric):
            return name, metric
        if not re.search(r"[^\W\d]", text) or words.AVERAGE.fullmatch(text):
            return None, text
        name, plus, aid = text.partition("+")
        if aid.istitle() and self.is_dataset(name.strip()) and not self.is_dataset(aid):
            return name.strip(), plus + aid  # "GSM8K+Python"
        if self.is_dataset(text) or text in self._local_datasets:
            name = self._without_task(Found(0, len(text), text, "")).text
            return name, text[len(name) :].strip()
        hits = self.tested_on(text)
        if len(hits) != 1:
            return None, text
        if re.fullmatch(r"-[a-z]", text[hits[0].end :]) and not hits[0].start:
            return text, ""  # "ARC-e" is a name of its own
        before = text[: hits[0].start].strip()
        if (
            before.isalpha()
            and before.istitle()
            and before.lower() not in self.catalog.common_words
        ):
            return text[: hits[0].end], tidy(text[hits[0].end :])  # another dataset, named after it
        rest = _FILLER.sub("", f"{text[: hits[0].start]} {text[hits[0].end :]}")
        return hits[0].text, tidy(rest).strip("- ")

    def _is_measured_on(self, name: str, metric: str) -> bool:
        """For a label such as "MBPP (pass@1)" or "MATH accuracy"."""
        if not is_metric_name(metric) or self.is_method(name):
            return False
        coined = len(name) > 3 and re.search(r"\w[A-Z]", name)
        known = self.is_dataset(name) or (coined and self.may_be_dataset(name))
        return bool(known) and self.could_name_dataset(name)


def is_metric_name(text: str) -> bool:
    return bool(words.METRIC.fullmatch(text) or words.METRIC_HEADING.fullmatch(text))


def _with_version(hit: Found, text: str) -> Found:
    """A version or a variant is part of the name: "KITTI 2015" is not "KITTI"."""
    version = _VERSION.match(text, hit.end)
    if not version:
        return hit
    key = hit.key + squeeze(version[0])
    return Found(hit.start, version.end(), text[hit.start : version.end()], key)


def _longest(hits: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
        elif hit.end > kept[-1].end and len(hit.text) > len(kept[-1].text):
            kept[-1] = hit
    return kept
