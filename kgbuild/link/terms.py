"""Split any wording into comparable terms, and read from them what sets one board apart."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

from kgbuild.names.fold import metric_words, plain

Terms = tuple[str, ...]
Facets = dict[str, frozenset[str]]  # such as {"shot": {"5"}, "pair": {"en de"}}

SUMS = frozenset({"mean", "overall", "all", "total"})

_TOKEN = re.compile(r"[a-z]+|\d+(?:\.\d+)?|%")
_VERSION_MARK = re.compile(r"(?:(?<![a-z])|(?<=[a-z]{3}))v(?=\d)")
_FRACTION = re.compile(r"(?<![\w@/.-])(?<!top )(?<!rank )1/([1-9]\d{0,2})(?![\w/.])")
_BACKWARDS = re.compile(r"\b([\w-]{1,30}) ?← ?([\w-]{1,30})")
_YEAR = re.compile(r"(?:19(?=9)|20(?=[0-2]))(\d\d)")
_LANGUAGES = {
    "en": "english eng",
    "de": "german ger deu",
    "fr": "french fra",
    "es": "spanish spa",
    "zh": "chinese",
    "ja": "japanese jp",
    "ru": "russian",
    "ro": "romanian",
    "cs": "czech",
    "nl": "dutch",
    "fi": "finnish",
    "tr": "turkish",
    "vi": "vietnamese",
    "ar": "arabic",
    "pt": "portuguese",
    "ko": "korean",
    "it": "italian",
    "hi": "hindi",
    "et": "estonian",
    "lv": "latvian",
}
LANGUAGE_NAME = re.compile(
    rf"(?i)\b(?:{'|'.join(names.split()[0] for code, names in _LANGUAGES.items() if code != 'en')}"
    r"|polish|swedish|danish|norwegian|greek|hebrew|persian|thai|indonesian|tamil|welsh|irish"
    r"|ukrainian|hungarian|catalan|basque|frisian|maltese|breton|odia|bengali|urdu|swahili)\b"
)
_SPELLINGS = _LANGUAGES | {
    "dev": "val valid validation development devel minival",
    "test": "testing",
    "train": "training",
    "0": "zero",
    "1": "one",
    "2": "two",
    "3": "three iii",
    "4": "four",
    "5": "five",
    "10": "ten",
    "pedestrian": "ped peds",
    "cyclist": "cyc cycl",
    "medium": "moderate mod mid",
    "label": "labeled labelled labels",
    "mean": "avg average averaged ave",
    "challenge": "challenging",
    "modeling": "modelling",
    "video": "vid",
    "std": "standard",
    "restaurant": "rest",
    "laptop": "lap",
    "gta": "gtav",
    "box": "bbox bb",
    "mask": "mk segm",
    "classification": "classifier classify",
    "detection": "detector detectors detect detecting",
    "segmentation": "seg segment segmenting",
    "localization": "loc localisation",
    "tracking": "tracker",
    "generation": "generative generating",
    "parsing": "parser",
}
_CANONICAL = {word: term for term, words in _SPELLINGS.items() for word in words.split()}

_LANGUAGE = "|".join(_LANGUAGES)
_MEDIUM = "([tvia])(?:ext|ideo|mage|udio)"
_FACETS = {
    kind: re.compile(rf"(?<= )(?:{pattern})(?= )")
    for kind, pattern in {
        "shot": r"(\d+) shot",
        "way": r"(\d+) way",
        "scale": r"(?<! [1-47] )x ([2-8]|16)|([2-8]|16) x(?! \d)|(?:scale|factor) (?:x )?([2348])",
        "size": r"(\d{2,4}) x \1",
        "share": r"([\d.]+) %",
        "labels": r"([1-9]\d+) label",
        "noise": r"(?:sigma|noise(?: level)?) (\d\d?)",
        "imbalance": r"rho (\d+)",
        "fold": r"(\d+) fold",
        "pair": rf"({_LANGUAGE}) (?:to |2 )?({_LANGUAGE})|(en)(de|fr|ro)|(de|fr|ro)(en)",
        "language": r"(en|de|fr|es|zh|ja|ru|nl)",
        "difficulty": r"(easy|medium|hard)",
        "object": r"(car|pedestrian|cyclist|vehicle)",
        # As a whole heading, `Video-Text` is a direction too; in prose it names the field.
        "direction": rf"{_MEDIUM}? (?:to|2) {_MEDIUM}?|(?<=^ ){_MEDIUM} {_MEDIUM}(?= $)",
        "averaging": r"(micro|macro|weighted)",
        "seen": r"(seen|unseen|base|novel)",
        "place": r"(indoor|outdoor)",
        "variate": r"(univariate|multivariate)",
        "speech": r"(?:test|dev) (clean|other)",
    }.items()
}
# Most wording has no facet, and one search finds that out.
_ANY_FACET = re.compile("|".join(f.pattern.replace(r"\1", r"\d+") for f in _FACETS.values()))


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = _terms(text)
        self.words = Counter(self.terms)
        self.vocabulary = frozenset(self.words)
        self._squeezed = "".join(self.terms)
        self._counts: dict[str, int] = {}

    @cached_property
    def facets(self) -> Facets:
        return _facets(self.terms)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.terms))

    def count(self, key: str) -> int:
        """How often a run of terms occurs, however it is spaced."""
        if len(key) < 5 and key.isalpha():
            return self.words[key]
        if key not in self._counts:
            self._counts[key] = self._squeezed.count(key)
        return self._counts[key]


@lru_cache(maxsize=1 << 14)
def _term(token: str) -> str:
    if token[0].isdigit():
        year = _YEAR.fullmatch(token)
        return year[1] if year else token.removesuffix(".0")
    singular = token[:-1] if len(token) > 3 and token[-1] == "s" and token[-2] != "s" else token
    return _CANONICAL.get(token) or _CANONICAL.get(singular, singular)


def _terms(text: str) -> Terms:
    """Words and numbers, each in one spelling: `WMT'14 English-German` is wmt, 14, en, de."""
    if "←" in text:
        text = _BACKWARDS.sub(r"\2 → \1", text)
    text = _VERSION_MARK.sub(" ", plain(text))
    if "1/" in text:  # PwC gives a share of the labels in percent
        text = _FRACTION.sub(lambda found: f"{100 / int(found[1]):.3g}%", text)
    return tuple(map(_term, _TOKEN.findall(text)))


@lru_cache(maxsize=1 << 14)
def terms(label: str) -> Terms:
    """The same for a name or a heading, which recur and so are cached."""
    return _terms(label)


@lru_cache(maxsize=1 << 14)
def metric_terms(label: str) -> frozenset[str]:
    return frozenset(map(_term, metric_words(label)))


@lru_cache(maxsize=1 << 14)
def label_facets(label: str) -> Facets:
    return _facets(terms(label))


def _facets(words: Terms) -> Facets:
    """The conditions that the words state: shots, scale, language pair and the like."""
    text = f" {' '.join(words)} "
    if not _ANY_FACET.search(text):
        return {}
    found = {
        kind: frozenset(" ".join(filter(None, match.groups())) for match in pattern.finditer(text))
        for kind, pattern in _FACETS.items()
    }
    return {kind: values for kind, values in found.items() if values}


def merge_facets(parts: Iterable[Facets]) -> Facets:
    merged: Facets = {}
    for part in parts:
        for kind, values in part.items():
            merged[kind] = merged.get(kind, frozenset()) | values
    return merged


def is_number(term: str) -> bool:
    return term[0].isdigit()
