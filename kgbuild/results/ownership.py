"""What a row's own wording says about whose method it is."""

import re
from collections import defaultdict
from dataclasses import dataclass

from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.text import squeeze

_PLUS = re.compile(r"(?<!\+)\+(?= ?\w)|\bw/(?!o)|\bwith ")


@dataclass
class ReadTable:
    context: Context
    entries: list[Entry]


def is_reproduced(entry: Entry, context: Context) -> bool:
    said = " ".join([entry.text, entry.group, *entry.details, context.footnote(entry.marks)])
    return bool(words.REPRODUCED.search(said))


def is_marked_own(entry: Entry, context: Context) -> bool:
    said = " ".join([entry.text, *entry.details])
    # "Ours (retrained head)" is no rerun of another's method.
    plainly = re.match(r"(?i)ours\b", entry.name)
    return bool(plainly or (words.OWN.search(said) and not is_reproduced(entry, context)))


def is_described(entry: Entry, context: Context) -> bool:
    """Whether the label is in plain words, such as "max pooling", rather than a coined name."""
    coined = re.search(r"\w[A-Z]|[A-Za-z]-?\d", entry.name) or context.names.is_method(entry.name)
    return not coined and not words.OWN.search(entry.text)


def additions(entries: list[Entry]) -> dict[Entry, list[Entry]]:
    """For each row, those that add something to it: "Fern + CRF", or "+ CRF" below it."""
    by_name = defaultdict(list)
    base = entries[0]
    for entry in entries:
        base = base if entry.extends else entry
        if plus := _PLUS.search(entry.name):
            by_name[squeeze(entry.name[: plus.start()] or base.name)].append(entry)
    return {entry: by_name.get(squeeze(entry.name), []) for entry in entries if entry.name}
