"""What a paper as a whole says, and where it says something about each table."""

import re
from collections import defaultdict
from functools import cached_property
from os.path import commonprefix

from kgbuild.document import Document, Table
from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.results import vocabulary as words
from kgbuild.results.names import Found, Names, bare_name, find_metrics
from kgbuild.results.text import LONGEST_NAME, sentences, squeeze
from kgbuild.results.usage import suggests_dataset, suggests_metric

TABLE_REFERENCE = re.compile(
    r"[Tt]ab(?:les?|s?\.?) ?((?:[A-Z]?\.?\d+|[IVX]+\b)(?:(?:, | and |, and )(?:\d+|[IVX]+)\b)*)"
)
_ABOUT_EXPERIMENTS = re.compile(r"(?i)experiment|evaluat|result|data|metric|set-?up|benchmark")
_NOT_A_METRIC = re.compile(
    r"(?i)standard errors?|(?:half|mixed|full|-bit)[- ]precision"
    r"|errors? (?:bars?|analysis|propagation|gradients?|ranges?|margins?|types?|correction"
    r"|detection)"
    r"|recall(?= that| positions| points)|accuracy(?= in terms of|,? measured)"
    r"|(?:log-likelihood|MSE|IoU|Dice)(?= (?:re-?ranking|objective|loss function|threshold))"
)
# These are also ordinary words. They name a metric only where a sentence reports something.
_ORDINARY_METRIC = re.compile(
    r"(?i)errors?|precision|recall|correlations?|accurac\w+|specificity|top.?\d"
)
_REPORTING = re.compile(
    r"report|measur|metric|evaluat|achiev|terms of|\d%|\d\.\d|Table|higher|best"
)
_RUN_UP = 3000  # characters of a section that are searched for what its table leaves out
_REFERENCES_READ = 4
_SALIENT = 0.3
_LONGEST_TEXT = 300_000  # searched for each name, so a book must not make that slow


def named_metrics(text: str) -> list[Found]:
    """The metrics of a text. "word error rate (WER)" is one."""
    text = _NOT_A_METRIC.sub(lambda match: " " * len(match[0]), text)
    hits = find_metrics(text)
    spelled_out = {hit.start - 2 for hit in hits if text[hit.start - 2 : hit.start] == " ("}
    return [hit for hit in hits if hit.end not in spelled_out]


class Paper:
    def __init__(self, document: Document, extraction: Extraction, catalog: Catalog) -> None:
        self.document = document
        self.extraction = extraction
        self.title = (document.title or "")[:LONGEST_NAME]
        self.text = "\n".join(section.text for section in document.sections)[:_LONGEST_TEXT]
        self.abstract = "".join(s.text for s in document.sections if s.kind == "abstract")[:_RUN_UP]
        self._captions = list(dict.fromkeys(table.caption[:_RUN_UP] for table in document.tables))
        self.names = Names("\n".join([self.text, *self._captions]), extraction, catalog)
        self._settings: dict[str, str | None] = {}
        self._reported: dict[str, list[tuple[str, list[Found]]]] = {}

    @cached_property
    def _citing(self) -> dict[str, list[tuple[int, int]]]:
        """For each table number, the section and offset of each reference to it."""
        places = defaultdict(list)
        for index, section in enumerate(self.document.sections):
            for match in TABLE_REFERENCE.finditer(section.text):
                for number in re.split(r", and |, | and ", match[1]):
                    places[number].append((index, match.start()))
        return places

    def citing_text(self, table: Table) -> tuple[list[str], str]:
        """The sentences that refer to a table, and their paragraphs."""
        citing, paragraphs = [], []
        for index, offset in self._citing.get(table.number, [])[:_REFERENCES_READ]:
            text = self.document.sections[index].text
            start = max(text.rfind("\n", 0, offset) + 1, offset - _RUN_UP)
            paragraph = text[start : offset + _RUN_UP].partition("\n")[0]
            paragraphs.append(paragraph)
            citing += [s for at, s in sentences(paragraph) if at <= offset - start][-1:]
        return citing, "\n".join(dict.fromkeys(paragraphs))

    @cached_property
    def _shared_captions(self) -> dict[str, str]:
        """For each table with sub-captions, by number, how the captions of all its parts begin."""
        parts = defaultdict(set)
        for table in self.document.tables:
            parts[table.number].add(table.caption)
        return {
            number: commonprefix(list(captions))  # noqa: RUF071  (these are no paths)
            for number, captions in parts.items()
            if number and len(captions) > 1
        }

    def sub_caption(self, table: Table) -> str:
        """What the caption says of this part of a table alone."""
        shared = self._shared_captions.get(table.number, "")
        if shared.count(" ") < 2:
            return ""
        # Sub-captions may begin alike, so a near full stop is the likelier seam.
        seam = shared.rfind(". ", max(0, len(shared) - 40)) + 1 or shared.rfind(" ") + 1
        return table.caption[seam:].strip()

    def home_section(self, table: Table) -> int | None:
        """Where a table is discussed. It may have floated to another section."""
        citing = [index for index, _ in self._citing.get(table.number, [])]
        if not citing or table.section in citing:
            return table.section
        return min(citing, key=lambda index: abs(index - (table.section or 0)))

    def headings(self, index: int | None) -> list[str]:
        """A section's heading, then those of the sections that hold it."""
        found: list[str] = []
        level = None
        for section in reversed(self.document.sections[: 0 if index is None else index + 1]):
            if level is None or section.level < level:
                found.append(section.heading[:LONGEST_NAME])
                level = section.level
            if level == 1:
                break
        return found

    def section_text(self, index: int | None) -> str:
        return "" if index is None else self.document.sections[index].text[:_RUN_UP]

    @cached_property
    def cited_names(self) -> set[str]:
        """The names with which the titles of the references open ("Fern: ..."), squeezed."""
        titles = (reference.title or "" for reference in self.document.references)
        return {squeeze(title.partition(":")[0]) for title in titles if ":" in title[:30]} - {""}

    @cached_property
    def experiments(self) -> str:
        """The text that says what the paper is evaluated on, and how."""
        sections = self.document.sections
        texts = [s.text[:_RUN_UP] for s in sections if _ABOUT_EXPERIMENTS.search(s.heading)]

        body = [self.abstract, *texts[:6]] if texts else [self.text[: 4 * _RUN_UP]]
        return "\n".join([self.title, *body, *self._captions])

    def datasets(self, text: str) -> list[Found]:
        """The datasets of running text that the paper uses as such, not "WordNet features"."""
        hits = self.names.tested_on(text)
        return [hit for hit in hits if suggests_dataset(self.names.cues(hit.text))]

    @cached_property
    def evaluated_on(self) -> list[Found]:
        return self.datasets(self.experiments)

    @cached_property
    def has_many_datasets(self) -> bool:
        return len({hit.key for hit in self.evaluated_on}) > 7

    def salient(self, type: EntityType) -> str | None:
        """The one entity of a type that the model finds far more salient than any other."""
        entities = [entity for entity in self.extraction.entities if entity.type == type]
        entities.sort(key=lambda entity: -entity.salience)
        runner_up = entities[1].salience if len(entities) > 1 else 0
        if entities and entities[0].salience >= max(_SALIENT, 4 * runner_up):
            return bare_name(entities[0].names[0])
        return None

    def reported(self, text: str) -> list[tuple[str, list[Found]]]:
        """The sentences of running text that name a metric, each with its metrics."""
        if text not in self._reported:
            found = ((sentence, self._metrics(sentence)) for _, sentence in sentences(text))
            self._reported[text] = [(sentence, hits) for sentence, hits in found if hits]
        return self._reported[text]

    def _metrics(self, sentence: str) -> list[Found]:
        return [
            hit
            for hit in named_metrics(sentence)
            if not _ORDINARY_METRIC.fullmatch(hit.text) or _REPORTING.search(sentence)
            if not (hit.text.isupper() and self._is_a_method_here(hit.text))
        ]

    def _is_a_method_here(self, acronym: str) -> bool:
        """MAE is an error in one paper, and an autoencoder in another."""
        cues = self.names.cues(acronym)
        as_method = cues["wins"] + cues["whole"] > 1 and not suggests_metric(cues)
        return as_method or acronym in self.title.split(":")[0]

    def setting_of(self, dataset: str) -> str | None:
        """The one setting that the prose gives a benchmark: "GSM8K (8-shot) with maj@8"."""
        if dataset not in self._settings:
            found = set()
            start = self.text.find(dataset) if "-shot" in self.text else -1
            while start >= 0:
                if match := words.SETTING_AFTER_NAME.match(self.text, start + len(dataset)):
                    found.add(", ".join(words.SETTING.findall(match[0])))
                start = self.text.find(dataset, start + 1)
            found = found or {
                shots for shots, names in self._shot_lists if dataset.lower() in names
            }
            self._settings[dataset] = found.pop() if len(found) == 1 else None
        return self._settings[dataset]

    @cached_property
    def _shot_lists(self) -> list[tuple[str, str]]:
        """Lines such as "Reading (0-shot): BoolQ, QuAC", as the setting and the names."""
        lists = re.findall(r"\((\d+-shot)\): (.*)", self.text)
        return [(shots, names.lower()) for shots, names in lists if "-shot" not in names]

    @cached_property
    def claimed_values(self) -> tuple[set[float], set[float]]:
        """The decimal numbers of the abstract, and of all the prose."""
        in_abstract, in_text = (re.findall(r"\b\d+\.\d+", t) for t in (self.abstract, self.text))
        return set(map(float, in_abstract)), set(map(float, in_text))

    @cached_property
    def numbered(self) -> bool:
        """Whether "[n]" is the nth reference, as far as the citations in table cells show."""
        places = {ref.key: str(index) for index, ref in enumerate(self.document.references, 1)}
        return all(
            places.get(cell.citations[0], printed[1]) == printed[1]
            for table in self.document.tables
            for cell in table.cells
            if len(cell.citations) == 1 and (printed := re.search(r"\[(\d+)\]", cell.text))
        )
