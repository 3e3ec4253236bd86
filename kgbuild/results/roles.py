"""Whose result a row is, and whether it is an ablation."""

import re

from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.methods import Entry
from kgbuild.results.names import fold


def find_own(entries: list[Entry], context: Context) -> list[bool]:
    """Which entries are the paper's own method, or a variant of it."""
    own = [fold(name) for name in context.paper.own_names]
    flags: list[bool] = []
    for entry in entries:
        said = words.OWN.search(f"{entry.text} {entry.group}") and not is_reproduced(entry, context)
        named = any(name in fold(entry.name) for name in own) and not entry.is_cited
        follows = entry.extends and not entry.is_cited and (not flags or flags[-1])
        varied = context.is_ablation and not entry.is_cited
        flags.append(bool(said or named or follows or varied or not entry.cell))
    if not any(flags):
        flags[-1] = not entries[-1].is_cited
    return flags


def is_reproduced(entry: Entry, context: Context) -> bool:
    said = " ".join([entry.text, entry.group, *entry.details, context.footnote(entry.marks)])
    return bool(words.REPRODUCED.search(said))


def assign_roles(entries: list[Entry], own: list[bool], context: Context) -> None:
    """Fill in `role`, `ablation` and `cited` of each entry's readings."""
    compares = sum(entry.is_cited for entry in entries) > max(1, len(entries) / 3)
    for entry, is_own in zip(entries, own, strict=True):
        removal = words.REMOVAL.search(entry.name) and not re.match(r"(?i)no\b", entry.name)
        ablation = is_own and bool(removal or (context.is_ablation and not compares))
        reproduced = is_reproduced(entry, context)
        for reading in entry.readings:
            reading.role = "own" if is_own else "reproduced" if reproduced else "quoted"
            reading.ablation = ablation
            reading.cited = None if is_own else next(iter(entry.citations), None)
