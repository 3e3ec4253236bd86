"""What a paper as a whole says: the name of its method, and the text around each table."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from kgbuild.document import Document, Table
from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.results import vocabulary as words
from kgbuild.results.names import Found, Names, fold

_SENTENCE_END = re.compile(
    r"[.!?](?<!\bal\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<![TF][ai][bg]\.) (?=[A-Z(])|\n"
)
_TABLE_REFERENCE = re.compile(
    r"[Tt]ab(?:les?|s?\.?) ?((?:[A-Z]?\.?\d+|[IVX]+\b)(?:(?:, | and |, and )(?:\d+|[IVX]+)\b)*)"
)
# A coined name has a capital or a digit inside it.
_COINED = r"(?:[A-Za-zα-ω\d][\w-]*[A-Z][\w-]*|[A-Z][A-Za-z]*-?\d[\w-]*)\+{0,2}"
_NAME = rf"(?:{_COINED}|[A-Z][\w-]+)(?: (?:[A-Z][\w-]+|\d+(?:\.\d)?B\b)){{0,2}}"
_NAMINGS = [
    (
        4,
        re.compile(
            rf"(?:called|named|dubbed|termed|coined|we (?:call|name|term|dub)(?: it| this| our \w+)?)(?: as)?(?: the)?,? [“\"']?({_NAME})"
        ),
    ),
    (
        4,
        re.compile(
            rf"[Ww]e (?:\w+ )?(?:propose|present|introduce|develop|release) (?:the )?({_NAME})(?=[,:.]| an? | to | for | \([a-z])"
        ),
    ),
    (
        3,
        re.compile(
            rf"(?:[Ww]e (?:\w+ )?(?:propose|present|introduce|develop|design)|aper (?:propos|present|introduc)es)[^.()]{{0,110}}\(({_COINED})\)"
        ),
    ),
    (1, re.compile(rf"(?:[Oo]ur|he proposed|ur proposed) ({_COINED})")),
]
_TITLE_NAME = re.compile(r"((?:\S+ ){0,2}\S+?) ?(?::| -+ | [–—] )|(\S+(?: \S+)?)$")
_COMMON_ACRONYM = re.compile(
    r"(?:[1-4]D|CNN|RNN|DNN|GAN|GNN|GCN|LSTM|MLP|NLP|LLM|RGB|SOTA|GPU|AI|RL)s?"
)
_INTRODUCTION = 8000  # characters in which a paper names its method
_RUN_UP = 2500  # characters of a section that are searched for what its table leaves out


def sentences(text: str) -> list[tuple[int, str]]:
    """Each sentence with its offset."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    spans = zip([0, *ends], [*ends, len(text)], strict=True)
    return [(start, text[start:end].rstrip()) for start, end in spans if text[start:end].strip()]


class Paper:
    def __init__(self, document: Document, extraction: Extraction, catalog: Catalog) -> None:
        self.document = document
        self.extraction = extraction
        self.title = document.title or ""
        self.text = "\n".join(section.text for section in document.sections)
        self.abstract = "".join(s.text for s in document.sections if s.kind == "abstract")
        self.names = Names(self.text, extraction, catalog)

    @cached_property
    def own_names(self) -> list[str]:
        """What the authors call their method, the likeliest first."""
        votes: Counter[str] = Counter()
        if match := _TITLE_NAME.match(self.title):
            votes[match[1] or match[2]] += 5 * (self.text.count(match[1] or match[2]) > 2)
        for weight, pattern in _NAMINGS:
            for match in pattern.finditer(self.text, 0, _INTRODUCTION):
                votes[match[1]] += weight + (match.start() < len(self.abstract))
        for name in self._marked_as_ours():
            votes[name] += 3
        for entity in self.extraction.entities:
            if entity.type == "method" and entity.salient:
                for name in votes.keys() & set(entity.names):
                    votes[name] += 2
        labels = fold(" ".join(self._labels))
        for name in votes:
            votes[name] += 2 * (fold(name) in labels) + 2 * (name in self.title)
        ranked = sorted(votes, key=lambda name: (-votes[name], -self.text.count(name), name))
        names = [name for name in ranked if votes[name] >= 4 and self._may_be_method(name)]
        return [name for name in names if votes[name] >= 0.6 * votes[names[0]]][:3]

    def _may_be_method(self, name: str) -> bool:
        as_dataset = len(
            re.findall(rf"{re.escape(name)} (?:data ?set|benchmark|corpus)", self.text)
        )
        return not (
            _COMMON_ACRONYM.fullmatch(name)
            or as_dataset > 1
            or words.METRIC.fullmatch(name)
            or self.names.catalog.lookup("task", name)
        )

    @cached_property
    def _labels(self) -> list[str]:
        cells = (cell for table in self.document.tables for cell in table.cells)
        return list(dict.fromkeys(cell.text for cell in cells if cell.col < 3 or cell.row < 2))

    def _marked_as_ours(self) -> list[str]:
        matches = (re.fullmatch(rf"({_NAME}) ?\((?i:ours?)\)", text) for text in self._labels)
        return [match[1] for match in matches if match]

    @cached_property
    def _citing(self) -> dict[str, list[tuple[int, int]]]:
        """For each table number, the section and offset of each reference to it."""
        places = defaultdict(list)
        for index, section in enumerate(self.document.sections):
            for match in _TABLE_REFERENCE.finditer(section.text):
                for number in re.split(r", and |, | and ", match[1]):
                    places[number].append((index, match.start()))
        return places

    def citing_text(self, table: Table) -> tuple[str, str]:
        """The sentences that refer to a table, and their paragraphs."""
        citing, paragraphs = [], []
        for index, offset in self._citing.get(table.number, [])[:4]:
            text = self.document.sections[index].text
            start = max(text.rfind("\n", 0, offset) + 1, offset - _RUN_UP)
            paragraph = text[start : offset + _RUN_UP].partition("\n")[0]
            paragraphs.append(paragraph)
            citing += [s for at, s in sentences(paragraph) if at <= offset - start][-1:]
        return " ".join(citing), "\n".join(dict.fromkeys(paragraphs))

    def home_section(self, table: Table) -> int | None:
        """Where a table is discussed. It may have floated to another section."""
        citing = [index for index, _ in self._citing.get(table.number, [])]
        if not citing or table.section in citing:
            return table.section
        return min(citing, key=lambda index: abs(index - (table.section or 0)))

    def headings(self, index: int | None) -> list[str]:
        """A section's heading, then those of the sections that hold it."""
        found, level = [], 99
        for section in reversed(self.document.sections[: 0 if index is None else index + 1]):
            if section.level < level:
                found.append(section.heading)
                level = section.level
        return found

    def section_text(self, index: int | None) -> str:
        return "" if index is None else self.document.sections[index].text[:_RUN_UP]

    @cached_property
    def _experiments(self) -> str:
        """The text that says what the paper is evaluated on."""
        about = re.compile(r"(?i)experiment|evaluat|result|data|metric|set-?up|benchmark")
        texts = [s.text[:_RUN_UP] for s in self.document.sections if about.search(s.heading)]
        captions = [table.caption for table in self.document.tables]
        return "\n".join(
            [self.title, self.abstract, *captions, *texts[:6]]
            if texts
            else [self.text[: 4 * _RUN_UP], *captions]
        )

    def throughout(self, type: EntityType) -> list[Found]:
        """The mentions that stand for the whole paper."""
        if type == "task":
            return self.names.find(type, f"{self.title}. {self.title}. {self.abstract}")
        return self._datasets if type == "dataset" else self._metrics

    @cached_property
    def _datasets(self) -> list[Found]:
        return self.names.tested_on(self._experiments)

    @cached_property
    def _metrics(self) -> list[Found]:
        return self.names.find("metric", self._experiments)
