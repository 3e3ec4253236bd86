"""Give each method of a table a name that can stand alone."""

import re
from collections import Counter
from collections.abc import Sequence

from kgbuild.result import Reading
from kgbuild.results import vocabulary as words
from kgbuild.results.coinage import COINED_WORD, GENERIC, title_name
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.numbers import parse_size
from kgbuild.results.ownership import is_described
from kgbuild.results.paper import Paper
from kgbuild.results.text import squeeze, tidy

_OWN_ASIDE = re.compile(
    r"(?i)[(\[] ?(?:ours?(?: method| model| approach| work)?|proposed|this (?:work|paper)) ?[)\]]"
    r"|, ours(?=\))|(?<=\()ours, ?|(?<=\w) [-–] ?ours$"
)
_OWN_PHRASE = re.compile(
    r"(?i)\b(?:(?:our|the) )?(?:our['’]s|ours?|proposed|this (?:work|paper|study))"
    r"(?: (?:model|method|approach|system|network|framework|algorithm|result)s?)?\b:?"
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_MEASURED = re.compile(
    r"(?i:performances?|results?|accurac\w+|scores?|errors?|evaluation) (?:\(%\) )?(?:of|for)"
    r" (?:the |our )?"
    r"([A-Za-z][\w-]*[A-Z\d][\w+-]*(?: \d[\d.]*B\b)?)(?=[.,]| (?:on|with|trained|in|under|using"
    r"|model\b))"
)
_NAMES_TRIED = 8
_VARIANT = re.compile(r"(?i)(?:full|base|large|small|tiny|single|ensemble|final|best)(?: model)?")


def paper_method(paper: Paper, own: Sequence[str]) -> str | None:
    """What stands for "Ours". A method without a name goes by its authors, or by its paper."""
    document = paper.document
    titled = title_name(paper)
    if titled and (not own or (titled.startswith(own[0]) and titled != f"{own[0]}s")):
        return titled  # "PointNet++", though the text speaks more of PointNet
    if own:
        return own[0][:-1] if own[0].endswith("s") and own[0][:-1] in own else own[0]
    return cite(document.authors, document.year) if document.authors else document.title


def cite(authors: Sequence[str], year: int | None) -> str:
    surnames = [author.split(",")[0].split()[-1] for author in authors[:3] if author.strip(" ,")]
    names = " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."
    return f"{names} ({year})" if year else names


def name_methods(entries: list[Entry], context: Context, own: Sequence[str]) -> None:
    """Fill in `method` and `method_text` of each entry's readings, whose roles are known."""
    names: list[str | None] = []
    base, group = None, ""
    # Language models go by their size: "LLaMA" in a row with "7B" is "LLaMA 7B".
    in_billions = sum(entry.size.endswith("B") for entry in entries) > len(entries) / 2

    for entry in entries:
        if entry.extends and entry.group != group and _is_coined(entry.group, context, own):
            base = entry.group  # a method's name on a row of its own, with its variants below
        group = entry.group
        if entry.extends:
            start = base or paper_method(context.paper, own)
            if start and entry.name in (f"w/ {start}", f"with {start}", f"+ {start}"):
                names.append(start)
            else:
                names.append(f"{start} {_bare(entry)}" if start else entry.name)
        else:
            base = _full_name(entry, context, own)
            if base and in_billions and parse_size(entry.size) and not parse_size(base):
                base = f"{base} {entry.size}"
            names.append(base)
    names = _tell_apart(entries, _with_marks(entries, names, context))
    for entry, name in zip(entries, names, strict=True):
        for reading in entry.readings:
            reading.method_text = entry.name or None
            reading.method = _with_addition(name, reading, own)


def _is_coined(label: str, context: Context, own: Sequence[str]) -> bool:
    return label.count(" ") < 2 and (label.startswith(tuple(own)) or context.names.is_method(label))


def _with_addition(name: str | None, reading: Reading, own: Sequence[str]) -> str | None:
    """A baseline's score under "w/ X", where X is the paper's method, belongs to both."""
    for heading in reading.column_headers:
        added = words.ADDITION.fullmatch(heading) and any(known in heading for known in own)
        if added and name and reading.role == "own" and not any(known in name for known in own):
            return f"{name} {heading}"
    return name


def _bare(entry: Entry) -> str:
    """Without "(ours)" and "(reproduced)"."""
    name = _ASIDE.sub(lambda m: "" if words.REPRODUCED.search(m[0]) else m[0], entry.name)
    name = re.sub(r"(?i)^\((ours)\)(?=[-+]| [-+])", r"\1", name)
    return tidy(_OWN_ASIDE.sub("", name)) or name


def _full_name(entry: Entry, context: Context, own: Sequence[str]) -> str | None:
    name, reading = _bare(entry), entry.readings[0]
    if reading.role != "own":
        return _cited_name(entry, context.paper) or name or None
    if not name:
        subject = _subject(context, own) if entry.unnamed else None
        return subject or paper_method(context.paper, own)
    has_name = any(squeeze(known) in squeeze(name) for known in own)
    if _OWN_PHRASE.search(name):
        if has_name:
            return tidy(_OWN_PHRASE.sub("", name)).lstrip("- ")
        method = paper_method(context.paper, own)
        return _OWN_PHRASE.sub(lambda _: method, name, count=1) if method else name

    if not has_name and (family := next(filter(_OWN_ASIDE.search, entry.details), None)):
        return f"{tidy(_OWN_ASIDE.sub('', family))} {name}".strip()  # "Fern (ours)" beside "large"
    listed = reading.ablation or any(known in entry.group for known in own)
    is_variant = _VARIANT.fullmatch(name) or words.SETTING.fullmatch(_ASIDE.sub("", name))
    described = name.islower() or is_variant or (listed and is_described(entry, context))
    apart = has_name or "baseline" in name.lower()
    subject = _subject(context, own) if described and not apart else None
    if is_variant and not subject:
        subject = paper_method(context.paper, own)
    return f"{subject} ({name})" if subject and squeeze(subject) not in squeeze(name) else name


def _subject(context: Context, own: Sequence[str]) -> str | None:
    """The method that a table is about when its labels name none."""
    if named := [n for n in own if re.search(rf"{re.escape(n)}(?![A-Z])", context.caption)]:
        return named[0]
    stated = _MEASURED.search(context.lead)
    if stated and not context.names.tested_on(stated[0]) and not words.METRIC.search(stated[1]):
        return stated[1]
    name = None if own else _salient_method(context)
    if own or GENERIC.fullmatch(name or ""):
        return paper_method(context.paper, own) or name
    return name


def _salient_method(context: Context) -> str | None:
    """A name near the table that the authors claim. Most others are of a part or a backbone."""
    nearby: Counter[str] = Counter(COINED_WORD.findall(f"{context.caption} {context.paragraphs}"))
    for name, _ in nearby.most_common(_NAMES_TRIED):
        cues = context.names.cues(name)
        claims = cues["our"] + cues["named"] + cues["proposed"]
        against = cues["cited"] + cues["part"] + cues["part_defined"] + cues["data"]
        if claims > against and not GENERIC.fullmatch(name) and not words.METRIC.search(name):
            return name
    return context.paper.salient("method")


def _cited_name(entry: Entry, paper: Paper) -> str | None:
    """A row called "[12]" goes by the authors of that reference."""
    if entry.citations and not re.search(r"[^\W\d]", entry.name):
        for reference in paper.document.references:
            if reference.key == entry.citations[0] and reference.authors:
                return cite(reference.authors, reference.year)
    return None


def _with_marks(
    entries: list[Entry], names: list[str | None], context: Context
) -> list[str | None]:
    """A star is part of a name where the prose writes it too, or a namesake has none."""
    plain = {(e.name, e.readings[0].role) for e in entries if not e.marks}
    marked = []
    for entry, name in zip(entries, names, strict=True):
        marks = "".join(mark for mark in entry.marks.replace("∗", "*") if mark in "*†‡")
        apart = marks and (
            (entry.name, entry.readings[0].role) in plain
            or f"{entry.name}{marks}" in context.paper.text
        )
        marked.append(f"{name}{marks}" if name and apart else name)
    return marked


def _tell_apart(entries: list[Entry], names: list[str | None]) -> list[str | None]:
    """Rows of the same name on the same benchmark get the labels in which they differ."""
    for labels in (lambda e: e.details, lambda e: [e.size], lambda e: [e.group]):
        keys = [(name, _benchmark(entry)) for entry, name in zip(entries, names, strict=True)]
        namesakes = Counter(keys)
        shared = Counter(
            (key, label) for key, e in zip(keys, entries, strict=True) for label in set(labels(e))
        )
        differing = [
            ", ".join(
                label for label in labels(entry) if label and shared[key, label] < namesakes[key]
            )
            for key, entry in zip(keys, entries, strict=True)
        ]
        names = [
            f"{name} ({label})" if name and label else name
            for name, label in zip(names, differing, strict=True)
        ]
    return names


def _benchmark(entry: Entry) -> tuple[object, ...]:
    """What its scores have in common, so that a method's rows for two datasets are no namesakes."""
    fields = (
        (r.dataset_text, r.subset, r.metric_text, r.split, r.setting, r.role)
        for r in entry.readings
    )
    return tuple(
        values[0] if len(set(values)) == 1 else None for values in zip(*fields, strict=True)
    )
