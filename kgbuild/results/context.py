"""What a table's cells leave unsaid, taken from the nearest text that says it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from kgbuild.document import Table
from kgbuild.link.fold import fold
from kgbuild.result import Split
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import is_not_a_score
from kgbuild.results.names import Found, bare_name, split_of
from kgbuild.results.paper import TABLE_REFERENCE, Paper, named_metrics
from kgbuild.results.text import LONGEST_NAME, is_short_for, sentences, squeeze, without_addresses

_CLAUSE_END = re.compile(r"[.;] |[()]|, (?:and |while |whereas )?(?=[a-z])")
# A sentence that sets a condition for only some of the scores.
_PARTIAL = re.compile(
    r"(?i)\b(?:than|vs|versus|without|w/o|or|both|different|denotes?|indicates?"
    r"|excluding|except)\b"
    r"|^(?:for|when|in|with) |[*†‡]|\(2\)| and \S+-shot"
)
_THE_REST = re.compile(r"other|rest\b|remaining|\b[Aa]ll (?:data|task|bench|scores|numbers)")
_ON = re.compile(r"\b[Oo]n (?:the )?(?:(?:\S+ ){1,3}(?:set|split)s? of (?:the )?)?$")
_LIST_GAP = re.compile(r"(?: ?[(\[][^()\[\]]*[)\]]| \w+){0,2}(?:,|,? and|,? or| ?/| &) ?(?:the )?")
_CALLED_A_DATASET = re.compile(
    r"\b(?:on|for|of|in) (?:[Tt]he )?(?:entire |whole |full |combined |challenging )?"
    r"([A-Z][\w+-]*(?: [A-Z\d][\w+-]*){0,3})(?: \[[^\]]*\])? "
    r"(?i:data ?set|benchmark|corpus|(?:test|val\w*|dev\w*) (?:set|split)|task\b)"
)
_SPLIT_OF = re.compile(
    r"(?:test|val\w*|dev\w*) s(?:et|plit)s? of (?:the )?([A-Z][\w+-]+(?: [A-Z\d][\w+-]*){0,3})"
)
_COINED_PLACE = re.compile(
    r"(?<!based )(?<!tudy )(?<!tudies )(?<!blation )(?<!blations )(?<!nalysis )"
    r"\bon (?:the |\d+ )?([A-Z][a-z]*(?:[A-Z\d][\w+-]+|-\d\w*))"
)
# Places where only a name that is used as a dataset elsewhere counts.
_BARE_PLACE = re.compile(
    r"(?:^\(|(?:\bon|(?i:results|performance|comparisons?|scores) (?:in|for)) (?:[Tt]he )?)"
    r"([A-Z][\w+-]+)(?:\)|\.?$)"
)
_OPENING_NAME = re.compile(r"\(?([A-Z][\w+-]+)\)?(?= [a-z]|[.:])")
_UNNAMED_DATA = re.compile(
    r"(?:on|from) our (?:[a-z-]+ ){1,3}data ?set|on (?:the |a )(?:[a-z-]+ ){2,3}task\b"
    r"|(?i:\b(?:toy|synthetic) (?:data|task|problem|example))"
)
_FOR_ALL = re.compile(
    r"(?i)\b(?:all|every|each) (?:\w+ )?(?:benchmark|task|data ?set|model|result)"
)
_SHOTS = re.compile(r"(?i)\b(?:\d+|zero|one|five)-shot")
_LONGEST_CAPTION = 2000


def distinct(hits: list[Found]) -> list[str]:
    """One wording for each thing. "KITTI" beside "KITTI 2015" is the same thing."""
    first = {hit.key: hit.text for hit in reversed(hits)}
    keys = dict.fromkeys(hit.key for hit in hits)
    return [first[key] for key in keys if not any(_is_part_of(key, other) for other in keys)]


def _is_part_of(key: str, other: str) -> bool:
    """Not so for "CIFAR-10" and "CIFAR-100"."""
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

    if len(distinct(in_title)) == 1:
        return in_title[0].text
    return dominant(paper.names.find("task", paper.abstract)) or paper.salient("task")


def _clauses(text: str) -> list[str]:
    """Cut at full stops and brackets, and wherever a metric follows a comma or an "and"."""
    starts = [
        hit.start for hit in named_metrics(text) if text.endswith((", ", " and "), 0, hit.start)
    ]
    pieces = (text[start:end] for start, end in pairwise([0, *starts, len(text)]))
    return [clause for piece in pieces for clause in _CLAUSE_END.split(piece)]


def _specific_metrics(text: str) -> list[Found]:
    """Beside a named metric, "makes fewer errors" names none."""
    hits = named_metrics(text)
    return [hit for hit in hits if hit.text != "errors"] or hits


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


class Context:
    def __init__(self, table: Table, paper: Paper) -> None:
        self.table = table
        self.paper = paper
        self.names = paper.names
        self.caption = without_addresses(
            f"{table.caption} {table.notes}".strip()[:_LONGEST_CAPTION]
        )
        self.lead = next((text for _, text in sentences(self.caption)), "")
        self.part = paper.sub_caption(table)[:_LONGEST_CAPTION]
        citing, self.paragraphs = paper.citing_text(table)
        # A sentence about several tables does not say which of its names belongs to this one.
        self.citing = " ".join(s for s in citing if TABLE_REFERENCE.findall(s) == [table.number])
        self.section = paper.home_section(table)
        self.headings = paper.headings(self.section)
        self._metrics: dict[tuple[str, ...], str | None] = {}
        self._datasets: dict[str, str | None] = {}

    def _stated(self, find: Callable[[str], list[Found]]) -> list[str]:
        """The names that the caption gives, or else the sentences that cite the table."""
        texts = (self.part, self.lead, self.caption, self.citing)
        return next((names for text in texts if (names := distinct(find(text)))), [])

    def _tested_on(self, text: str) -> list[Found]:
        """In "results on X with features from Y", only X. Lists stay whole."""
        hits = self.names.tested_on(text) or [
            Found(*match.span(1), match[1], fold("dataset", match[1]))
            for pattern in (_CALLED_A_DATASET, _SPLIT_OF, _COINED_PLACE, _BARE_PLACE)
            for match in pattern.finditer(text)
            if text in (self.part, self.lead)
            if self.names.could_name_dataset(match[1]) or self._is_called_a_dataset(match)
            if pattern is not _BARE_PLACE or self.names.may_be_dataset(match[1])
        ]
        gaps = (text[first.end : second.start] for first, second in pairwise(hits))
        placed = [hit for hit in hits if _ON.search(text, max(0, hit.start - 60), hit.start)]
        listed = any(_LIST_GAP.fullmatch(gap) for gap in gaps)
        # Failing that, what the paper is evaluated on goes before what it only mentions.
        usual = [hit for hit in hits if len(hits) > 1 and hit.text == self.sole_dataset]
        return hits if listed else placed or usual or hits

    def _is_called_a_dataset(self, match: re.Match[str]) -> bool:
        """A dataset may be named after its task: "the VQA dataset"."""
        singular = match[0].endswith("dataset") and not match.string.startswith("s", match.end())
        return (
            singular and " the " in match[0] and bool(self.names.catalog.lookup("task", match[1]))
        )

    def _surroundings(self) -> list[str]:
        return [*self.headings, self.paragraphs, self.paper.section_text(self.section)]

    @cached_property
    def datasets(self) -> list[str]:
        """A caption over several tables, "X (left) and Y (right)", names theirs in order."""
        for text in (self.part, self.lead):  # "NaturalQuestions." or "(a) Netflix"
            wording = self.names.describe(text.strip("(). ") if text.count(" ") < 4 else "")
            if wording.dataset and not (wording.rest or wording.setting or text[0].islower()):
                return [bare_name(wording.dataset)]
        names = self._stated(self._tested_on) or self._opening_dataset()
        tables = self.paper.document.tables
        shared = [t for t in tables if t.caption == self.table.caption] if len(names) > 1 else []
        if len(shared) == len(names) > 1 and re.search(r"(?i)\b(?:left|top)\b|\(a\)", self.caption):
            return [names[[t.table_id for t in shared].index(self.table.table_id)]]
        return names

    def _opening_dataset(self) -> list[str]:
        """At the start of a sentence, a capital does not set a name off: "Omniglot accuracy"."""
        opening = _OPENING_NAME.match(self.lead)
        known = opening and self.names.catalog.lookup("dataset", opening[1])
        return [opening[1]] if opening and known and self.names.is_dataset(opening[1]) else []

    @cached_property
    def metrics(self) -> list[str]:
        return (
            distinct(named_metrics(self.part))
            or self.lead_metrics
            or self._stated(_specific_metrics)
            or self._unlisted_metrics()
        )

    def _unlisted_metrics(self) -> list[str]:
        """A cost is what the table measures only if the caption opens with it alone."""
        names = distinct(self.names.unlisted_metrics(self.caption, len(self.lead)))
        only_costs = not re.search(r"(?i)results?|performance|state.of", self.lead)
        return [n for n in names if not is_not_a_score(n) or (only_costs and n in self.lead)]

    @cached_property
    def lead_metrics(self) -> list[str]:
        return distinct(named_metrics(self.lead))

    @cached_property
    def dataset(self) -> str | None:
        if self.datasets:
            return _only(self.datasets)
        if _UNNAMED_DATA.search(self.lead):
            return None  # the prose names other datasets more often than one without a name
        for text in self._surroundings():
            if hits := self.paper.datasets(text):
                if name := dominant(hits):
                    return name
                break
        return self.sole_dataset

    @cached_property
    def sole_dataset(self) -> str | None:
        """The dataset of a paper that has no other to speak of."""
        return dominant(self.paper.evaluated_on, 3) or self.paper.salient("dataset")

    def abbreviated(self, heading: str) -> list[str]:
        """The datasets of the caption, or else of the paper, for which a heading may be short."""
        names = self.datasets or [hit.text for hit in self.paper.evaluated_on]
        return list(dict.fromkeys(name for name in names if is_short_for(heading, name)))

    @cached_property
    def task(self) -> str | None:
        for text in (self.lead, *self.headings, self.citing):
            if names := distinct(self.names.find("task", text)):
                return _only(names)
        return paper_task(self.paper) or dominant(self.names.find("task", self.paragraphs))

    def dataset_of(self, task: str) -> str | None:
        """The dataset that the paper names together with a task."""
        if task not in self._datasets:
            about = [text for _, text in sentences(self.paper.experiments) if task in text]
            self._datasets[task] = dominant(self.paper.datasets("\n".join(about)))
        return self._datasets[task]

    def metric(self, *anchors: str | None, among_others: bool = False) -> str | None:
        """The metric of the scores on a dataset, task or subset, alone in its table or not."""
        known = tuple(filter(None, anchors))
        if self.metrics:
            if among_others and known and self._only_for_others(known[0]):
                return None
            return _only(self.metrics) or self._metric_in_clause(known)
        if known not in self._metrics:
            self._metrics[known] = self._metric_in_prose(
                known, among_others or self.paper.has_many_datasets
            )
        return self._metrics[known]

    def _only_for_others(self, dataset: str) -> bool:
        """Whether the caption gives its one metric to other datasets: "For X, we report mIoU"."""
        if len(self.metrics) > 1 or self.lead_metrics:
            return False
        said = [text for _, text in sentences(self.caption) if self.metrics[0] in text]
        return bool(said) and all(
            self.names.find("dataset", text)
            and squeeze(dataset) not in squeeze(text)
            and not _THE_REST.search(text)
            for text in said
        )

    def _metric_in_prose(self, anchors: tuple[str, ...], among_others: bool) -> str | None:
        for text in (*self._surroundings(), self.paper.experiments):
            reported = self.paper.reported(text)
            about = [
                hit for said, hits in reported if anchors and anchors[0] in said for hit in hits
            ]
            if about:
                return dominant(about)
            hits = [hit for _, hits in reported for hit in hits]
            if name := dominant(hits):
                # Datasets side by side often differ in metric, and one mention may be a stray.
                needed = 0.8 if among_others else 0.25 * (text not in self.headings)
                if self._share_of(name) >= needed:
                    return name
        return None

    def _share_of(self, metric: str) -> float:
        """Of the paper's mentions of metrics, the share that are of this one."""
        keys = [hit.key for _, hits in self.paper.reported(self.paper.experiments) for hit in hits]
        return keys.count(fold("metric", metric)) / max(len(keys), 2)

    def _metric_in_clause(self, anchors: tuple[str, ...]) -> str | None:
        """A caption may give each dataset its own: "F1 for QQP, and accuracy for the others"."""
        clauses = [
            (clause, names[0])
            for clause in _clauses(f"{self.caption} {self.citing}")
            if len(names := distinct(named_metrics(clause))) == 1
        ]
        # "X-Actions" may have another metric than X. A task also goes by its last word.
        spellings = ["[- ]".join(map(re.escape, anchors[:1] + anchors[1:][-1:]))] if anchors else []
        spellings += map(re.escape, anchors)
        spellings += re.findall(r"(?<= )[A-Za-z]{5,}(?:ing|ion)$", "\n".join(anchors), re.MULTILINE)
        patterns = [rf"(?i)(?<![\w-]){text}(?!\w|-[a-z]{{3}})" for text in spellings]
        own = [
            name for pattern in patterns for clause, name in clauses if re.search(pattern, clause)
        ]
        rest = [name for clause, name in clauses if _THE_REST.search(clause)]
        whole_suite = len(self.datasets) == 1 and list(anchors) == self.datasets
        return next(iter(own + ([] if whole_suite else rest)), None)

    @cached_property
    def language(self) -> str | None:
        """The one language or language pair that the caption names. English goes without saying."""
        name = _only(list(dict.fromkeys(words.LANGUAGES.findall(self.lead))))
        return None if name == "English" else name

    @cached_property
    def split(self) -> Split | None:
        for text in (self.part, self.lead, self.caption, self.citing):
            if words.SPLIT_IN_PROSE.search(text):
                return split_in_prose(text)
        return None

    @cached_property
    def setting(self) -> str | None:
        """The conditions that the caption sets for the whole table."""
        for _, sentence in sentences(self.caption)[:2]:
            # "Ensemble DR-BiLSTM" names one of the rows.
            matches = words.SETTING.finditer(re.sub(r"(?<= )Ensemble(?= [A-Z])", "", sentence))
            found = list(dict.fromkeys(match[0] for match in matches))
            shots = {text.lower() for text in found if "shot" in text}
            if found and _PARTIAL.search(sentence):
                return None
            if re.search(r"with and without|w/ and w/o", self.caption):
                found = [text for text in found if "shot" in text]
            found = [text for text in found if "shot" in text or not self._is_in_a_cell(text)]
            if found:
                return ", ".join(found) if len(shots) < 2 and len(found) - len(shots) < 2 else None
        return None

    def _is_in_a_cell(self, setting: str) -> bool:
        """Then it holds for that row or column alone. "Fine-tune" counts for "fine-tuning"."""
        stem = squeeze(setting)[:7]
        return any(stem in squeeze(cell.text[:LONGEST_NAME]) for cell in self.table.cells)

    @cached_property
    def shots(self) -> str | None:
        """The number of shots that the text gives the whole table, if it speaks of no other."""
        nearby = f"{self.paragraphs}\n{self.paper.section_text(self.section)}"
        if len({text.lower() for text in _SHOTS.findall(f"{self.caption} {nearby}")}) != 1:
            return None
        for _, text in sentences(nearby):
            for_table = text in self.citing or _FOR_ALL.search(text)
            if not for_table or self.names.find("dataset", text):
                continue
            if (shots := _SHOTS.search(text)) and not _PARTIAL.search(text):
                return None if re.search(r"(?i)few-shot|fine-?tun", nearby) else shots[0]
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
