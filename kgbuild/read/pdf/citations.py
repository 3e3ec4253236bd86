"""Citations as printed in a cell, resolved to the keys of the paper's references."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from kgbuild.document import Reference

_BRACKETED = re.compile(r"\[([^\[\]]{1,80})\]")
_RANGE = re.compile(r"(\d{1,4})[-–](\d{1,4})")
_YEAR = re.compile(r"(?<![\w.-])((?:19|20)\d\d)([a-z]?)(?![\w-]|\.\d)")
_BEFORE_YEAR = re.compile(
    r"(?P<first>[^\W\d_][\w'’-]*)"
    r"(?:(?P<others>,? et\.? ?al)|,? (?:and|&) (?:[a-z]+ ){0,2}(?P<second>[\w'’-]+))?"
    r"[.,]{0,2} ?[(\[]?$"
)
_MAX_RANGE = 20


class Citations:
    def __init__(self, references: Sequence[Reference]) -> None:
        self._keys = {reference.key for reference in references}
        self._by_author: dict[tuple[str, str], list[Reference]] = {}
        for reference in references:
            if reference.authors and reference.year:
                key = (_surname(reference.authors[0]), str(reference.year))
                self._by_author.setdefault(key, []).append(reference)

    def keys_in(self, text: str) -> tuple[str, ...]:
        """A citation that fits several references equally is left out."""
        return tuple(dict.fromkeys([*self._labelled(text), *self._author_year(text)]))

    def _labelled(self, text: str) -> Iterator[str]:
        for inside in _BRACKETED.findall(text):
            labels: list[str] = []
            for label in re.split("[,;]", inside.replace(" ", "")):
                if (ends := _RANGE.fullmatch(label)) and int(ends[2]) - int(ends[1]) < _MAX_RANGE:
                    labels += map(str, range(int(ends[1]), int(ends[2]) + 1))
                else:
                    labels.append(label)
            # An interval such as [0, 1] has a part that is no label.
            if self._keys.issuperset(labels):
                yield from labels

    def _author_year(self, text: str) -> Iterator[str]:
        for year in _YEAR.finditer(text):
            names = _BEFORE_YEAR.search(text[max(year.start() - 80, 0) : year.start()])
            if not names:
                continue
            options = self._by_author.get((_surname(names["first"]), year[1]), [])
            if year[2]:
                lettered = [option for option in options if year[0] in option.text]
                options = lettered or options
            if len(options) > 1:
                options = [option for option in options if _has_authors(option, names)]
            if len(options) == 1:
                yield options[0].key


def _has_authors(reference: Reference, names: re.Match[str]) -> bool:
    authors = reference.authors
    if names["second"]:
        return len(authors) == 2 and _surname(authors[1]) == _surname(names["second"])
    return (len(authors) > 2 or "et al" in reference.text) == bool(names["others"])


def _surname(name: str) -> str:
    last = unicodedata.normalize("NFKD", name.split()[-1]).lower()
    return "".join(filter(str.isalpha, last))
