"""The methods of a table, each under a name that can stand alone."""

import re
from collections import Counter
from dataclasses import dataclass, field

from kgbuild.document import Cell
from kgbuild.result import Reading
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.names import fold, tidy

_MARKS = re.compile(r"[*∗⋆†‡§¶♠♣♦◇⋄]")
_OWN_ASIDE = re.compile(
    r"(?i)[(\[] ?(?:ours?|proposed|this (?:work|paper)) ?[)\]]|, ours(?=\))|(?<=\()ours, ?| [-–] ?ours$"
)
_OWN_PHRASE = re.compile(
    r"(?i)\b(?:(?:our|the) )?(?:ours?|proposed|this (?:work|paper|study))"
    r"(?: (?:model|method|approach|system|network|framework|algorithm|results?)s?)?\b:?"
)
_REPRODUCED_ASIDE = re.compile(r" ?\([^()]*\)")


@dataclass(eq=False)
class Entry:
    """One method's row, or its column where the methods run across."""

    cell: Cell | None  # None where the table names no method
    group: str = ""
    details: list[str] = field(default_factory=list)  # its other labels: backbone, depth, ticks
    citations: tuple[str, ...] = ()
    band: int = 0
    readings: list[Reading] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.cell.text if self.cell else ""

    @property
    def marks(self) -> str:
        return (self.cell.marks if self.cell else "") + "".join(_MARKS.findall(self.text))

    @property
    def name(self) -> str:
        """Without citations and marks, unless a citation is all that it has."""
        text = _MARKS.sub("", self.text)
        name = tidy(words.CITATION.sub("", text))
        return name if name and not re.search(r"et al\.?$", name) else tidy(text)

    @property
    def is_cited(self) -> bool:
        return bool(self.citations or words.CITATION.search(self.text) or " et al" in self.text)

    @property
    def extends(self) -> bool:
        """Whether it only says how it differs from a row above: "+ CRF"."""
        return bool(words.EXTENSION.match(self.text))


def name_methods(entries: list[Entry], own: list[bool], context: Context) -> None:
    """Fill in `method` and `method_text` of each entry's readings."""
    own_name = next(iter(context.paper.own_names), None)
    names: list[str | None] = []
    base = None
    for entry, is_own in zip(entries, own, strict=True):
        name = _full_name(entry, is_own, own_name, context)
        if entry.extends:
            name = f"{base or own_name} {entry.name}" if base or own_name else entry.name
        else:
            base = name
        names.append(name)
    for entry, name in zip(entries, _tell_apart(entries, names), strict=True):
        for reading in entry.readings:
            reading.method_text = entry.name or None
            reading.method = name


def _full_name(entry: Entry, is_own: bool, own_name: str | None, context: Context) -> str | None:
    name = _REPRODUCED_ASIDE.sub(
        lambda m: "" if words.REPRODUCED.search(m[0]) else m[0], entry.name
    )
    name = tidy(_OWN_ASIDE.sub("", name)) or name
    if not name:
        named = context.names.find("method", context.lead)
        mentioned = own_name and own_name in context.caption
        return named[0].text if len(named) == 1 and not mentioned else own_name
    if not is_own:
        return name
    has_name = any(fold(own) in fold(name) for own in context.paper.own_names)
    if _OWN_PHRASE.search(name):
        rest = tidy(_OWN_PHRASE.sub("", name)).lstrip("- ")
        if has_name:
            return rest
        return _OWN_PHRASE.sub(lambda _: own_name, name, count=1) if own_name else name
    described = not re.search(r"[A-Z].*[A-Z\d]", name) and not context.names.is_a("method", name)
    if own_name and not has_name and described and (context.is_ablation or name.islower()):
        return f"{own_name} ({name})"
    return name


def _tell_apart(entries: list[Entry], names: list[str | None]) -> list[str | None]:
    """Rows of the same name and benchmark get the labels in which they differ."""

    def identity(entry: Entry, name: str | None) -> tuple[object, ...]:
        first = entry.readings[0]
        return name, first.dataset_text if len(
            {r.dataset_text for r in entry.readings}
        ) == 1 else None

    keys = [identity(entry, name) for entry, name in zip(entries, names, strict=True)]
    namesakes = Counter(keys)
    shared = Counter(
        (key, detail)
        for key, entry in zip(keys, entries, strict=True)
        for detail in set(entry.details)
    )
    result = []
    for key, entry, name in zip(keys, entries, names, strict=True):
        differing = ", ".join(d for d in entry.details if shared[key, d] < namesakes[key])
        result.append(f"{name} ({differing})" if name and differing else name or differing or None)
    return result
