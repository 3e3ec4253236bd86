"""The conditions under which a score was got, each under a name that papers share."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from kgbuild.legend import Fact
from kgbuild.names import vocabulary
from kgbuild.names.text import sentences, tidy, words_of
from kgbuild.result import Condition
from kgbuild.results.paper import Paper

OTHER = "variant"  # a heading that is of no known kind, in a column without a name

_NUMBER_WORDS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
# Each finds a condition in any text, and spells it in one way.
_PHRASES = [
    (name, re.compile(rf"(?i)(?<![\w.]){pattern}(?!\w)"), spelling)
    for name, pattern, spelling in (
        ("shots", rf"(\d+|few|{'|'.join(_NUMBER_WORDS)})[- ]?shots?", "{}"),
        ("prompting", r"(?:cot|chain[- ]of[- ]thought)", "chain-of-thought"),
        ("prompting", r"(?:pot|program[- ]of[- ]thoughts?)", "program-of-thought"),
        ("prompting", r"maj1? ?@ ?(\d+|k)", "maj@{}"),
        ("prompting", r"(?:self[- ]consistency|majority voting)", "majority voting"),
        ("prompting", r"tool[- ](?:integrated|use)", "tool use"),
        ("evaluation protocol", r"(?<!non-)ensembles?", "ensemble"),
        ("evaluation protocol", r"(single|multi|10|ten)[- ]crop", "{}-crop"),
        ("evaluation protocol", r"single[- ](model|scale)", "single {}"),
        ("evaluation protocol", r"multi[- ]scale (?:test\w*|inference)", "multi-scale testing"),
        ("evaluation protocol", r"linear[- ](?:prob\w+|eval\w*)", "linear probing"),
        ("evaluation protocol", r"fine-?tun(?:ed|ing)", "fine-tuned"),
        ("evaluation protocol", r"(closed|open)[- ]book", "{}-book"),
        ("evaluation protocol", r"(transductive|inductive)(?! bias)", "{}"),
        ("evaluation protocol", r"re-?ranking", "re-ranking"),
        (
            "training data",
            r"(?:with|w/) (?:extra|external|additional) (?:training )?data",
            "extra data",
        ),
        ("resolution", r"(\d{3,4}) ?[×x] ?(\d{3,4})", "{}×{}"),
    )
]
_IN_CAPTIONS = [
    (
        "backbone",
        re.compile(r"(?:with|using|use) (?:an? |the )?([A-Z][\w/+-]+)(?: as(?: the)?)? backbone"),
    ),
    (
        "training data",
        re.compile(r"[Pp]re-?trained on (?:the )?([A-Z][\w+-]+)(?![\w+-]|,? and|, [A-Z])"),
    ),
]
_LOOK_BACK = re.compile(
    r"(?i)(?:look[- ]?back|input (?:sequence |series |window )?(?:length|size|window)"
    r"|context length|historical (?:\w+ )?(?:length|window)|history length)"
    r"(?:(?!predict|forecast|horizon)[^.;\d{\[]){0,45}"
    r"(\d{2,4})(?!\d|, ?\d| (?:and|or|to) \d)"
)
_SAMPLED = re.compile(
    r"(?i)(\d[\d,]*) (?:\w+ ){0,2}negative (?:items|samples|examples)"
    r"|(\d[\d,]*) (?:\w+ ){0,2}negatives"
    r"|sample[sd]? (\d[\d,]*) (?:\w+ ){0,2}items"
)
_FULL_RANKING = re.compile(
    r"(?i)(?:full|all)[- ]?(?:item )?rank|rank\w* (?:\w+ ){0,5}"
    r"(?:all|the (?:whole|entire|full)) (?:the |\w+ )?item"
    r"|(?:over|on|across|against) the (?:whole|entire|full) (?:item (?:set|space|pool)|catalog)"
)
_RANKING_METRIC = re.compile(
    r"(?i)(?:hr|hit\w*(?: rat\w+)?|n?dcg|recall|mrr|[hnr]) ?@|^(?:ndcg|mrr|hr)$"
)
# What a column of labels holds, by its heading.
_COLUMNS = {
    "shots": r"shots?",
    "prompting": r"prompt",
    "look-back": r"look.?back|input len|context len",
    "backbone": r"backbone|encoder|\barch|network|base model|\bllm",
    "training data": r"train\w*[ .-]*(?:data|set|corpus|on)|pre-?train|extra data",
    "resolution": r"resolution|\bres\b|(?:input|image|crop) size",
    "evaluation protocol": r"protocol|setting|eval",
}
# A sentence that sets a condition for only some of the scores.
_PARTIAL = re.compile(
    r"(?i)\b(?:than|vs|versus|without|w/o|or|both|different|denotes?|indicates?|excluding|except)\b"
    r"|^(?:for|when|in|with) |[*†‡]|\(2\)| and \S+-shot"
)
_FOR_ALL = re.compile(
    r"(?i)\b(?:all|every|each) (?:\w+ )?(?:benchmark|task|data ?set|model|result)"
)
_DENIED = re.compile(r"(?i)\b(?:without|w/o|no|not)\b[^,]*$")
_AFTER_NAME = re.compile(
    rf"(?:{vocabulary.CITATION.pattern})? (\([^()]{{1,30}}\)(?: with maj1?@\d+)?)"
)


@lru_cache(maxsize=1 << 14)
def phrases_in(text: str) -> tuple[Condition, ...]:
    found = (
        Condition(
            name,
            spelling.format(*(_NUMBER_WORDS.get(g.lower(), g.lower()) for g in match.groups())),
        )
        for name, pattern, spelling in _PHRASES
        for match in pattern.finditer(text)
        if not _DENIED.search(text, max(0, match.start() - 30), match.start())
    )
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 14)
def of_heading(fact: Fact) -> Condition | None:
    """None if `phrases_in` says all that it does."""
    rest = fact.value
    for _, pattern, _ in _PHRASES if phrases_in(rest) else ():
        rest = pattern.sub("", rest)
    if not set(words_of(rest)) - {"setting", "prompting", "with", "w"}:
        return None
    about = fact.about.lower()
    known = (name for name, pattern in _COLUMNS.items() if re.search(pattern, about))
    return Condition(next(known, about[:40] or OTHER), tidy(rest))


def summary(conditions: Iterable[Condition]) -> str | None:
    """As a reader would say them."""

    def worded(name: str, value: str) -> str:
        if name == "shots" and (value.isdigit() or value == "few"):
            return f"{value}-shot"
        bare = name == "look-back" or (name != OTHER and not re.search(r"[^\W\d]{2}|×", value))
        return f"{name} {value}" if bare else value

    return ", ".join(dict.fromkeys(worded(*each) for each in conditions)) or None


class TextConditions:
    """What the caption and the prose say of all a table's scores."""

    def __init__(self, caption: str, nearby: str, headings: list[str], paper: Paper) -> None:
        self._caption, self._nearby, self._paper = caption, nearby, paper
        # What some heading says holds for its row or column alone.
        self._in_headings = {each for heading in headings for each in phrases_in(heading)}
        self._by_board: dict[tuple[str, str], list[Condition]] = {}

    def of(self, dataset: str, metric: str) -> list[Condition]:
        if (dataset, metric) not in self._by_board:
            found = [*self._captioned, *self._look_back]
            found += self._ranking if _RANKING_METRIC.search(metric) else []
            if not any(condition.name == "shots" for condition in (*found, *self._in_headings)):
                found += self._of_benchmark(dataset) or self._shots_for_all
            self._by_board[dataset, metric] = found
        return self._by_board[dataset, metric]

    @cached_property
    def _captioned(self) -> list[Condition]:
        found: list[Condition] = []
        for _, text in sentences(self._caption)[:3]:
            if not _PARTIAL.search(text):
                # A caption on fine-tuning seldom means every row.
                found += (each for each in phrases_in(text) if each.value != "fine-tuned")
                found += [Condition(n, m[1]) for n, p in _IN_CAPTIONS for m in p.finditer(text)]
        names = [condition.name for condition in dict.fromkeys(found)]
        return [
            each for each in found if names.count(each.name) == 1 and each not in self._in_headings
        ]

    def _texts(self) -> Iterator[str]:
        yield from (self._caption, self._nearby, self._paper.set_up)

    @cached_property
    def _look_back(self) -> list[Condition]:
        for text in self._texts() if self._paper.forecasts else ():
            if lengths := set(_LOOK_BACK.findall(text)):
                return [Condition("look-back", lengths.pop())] if len(lengths) == 1 else []
        return []

    @cached_property
    def _ranking(self) -> list[Condition]:
        """Whether a recommender ranks every item, or a sample."""
        for text in self._texts():
            if _FULL_RANKING.search(text):
                return [Condition("evaluation protocol", "full ranking")]
            said = (s for _, s in sentences(text) if re.search(r"(?i)rank|evalu|test", s))
            counts = {"".join(groups) for sentence in said for groups in _SAMPLED.findall(sentence)}
            if len(counts) == 1:
                return [Condition("evaluation protocol", f"{counts.pop()} sampled negatives")]
        return []

    def _of_benchmark(self, dataset: str) -> list[Condition]:
        """The one setting that the prose gives it: "GSM8K (8-shot) with maj@8"."""
        text, found = self._paper.text, set()
        start = text.find(dataset) if dataset and "-shot" in text else -1
        while start >= 0:
            if (match := _AFTER_NAME.match(text, start + len(dataset))) and "shot" in match[1]:
                found.add(phrases_in(match[1]))
            start = text.find(dataset, start + 1)
        lists = re.findall(r"\((\d+-shot)\): (.*)", text) if dataset and not found else []
        found |= {
            phrases_in(shots) for shots, names in lists if dataset in names and "-shot" not in names
        }
        return list(found.pop()) if len(found) == 1 else []

    @cached_property
    def _shots_for_all(self) -> list[Condition]:
        shots = [
            (condition, text)
            for _, text in sentences(self._nearby)
            for condition in (phrases_in(text) if "shot" in text else ())
            if condition.name == "shots"
        ]
        general = [c for c, text in shots if _FOR_ALL.search(text) and not _PARTIAL.search(text)]
        return general[:1] if len({condition for condition, _ in shots}) == 1 else []
