"""The names that Papers with Code (PwC) and the Intelligence Task Ontology (ITO) know."""

import gzip
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from kgbuild.extraction import EntityType
from kgbuild.link.entries import Addition, Compiled, Entry, ItoEdge, ItoPath, Leaderboard
from kgbuild.names.fold import fold, split_abbreviation, tidy
from kgbuild.result import Name

if TYPE_CHECKING:
    from kgbuild.link.dictionary import Dictionary

__all__ = ["PACKAGED", "Addition", "Catalog", "Entry", "ItoEdge", "ItoPath", "Leaderboard", "Match"]

PACKAGED = Path(__file__).parent.parent / "data" / "catalog" / "catalog.json.gz"


class Match(NamedTuple):
    start: int
    end: int
    name: Name


class Catalog:
    def __init__(self, compiled: Compiled, extra: Iterable[Addition] = ()) -> None:
        self._compiled = compiled
        self.leaderboards = compiled.leaderboards
        self.common_words = compiled.common_words
        for addition in extra:
            if isinstance(addition, Leaderboard):
                self.leaderboards.append(addition)
            else:
                self._add(addition)

    @staticmethod
    def load(extra: Iterable[Addition] = ()) -> "Catalog":
        """The packaged catalog, with the entries and leaderboards in `extra` added. Cached."""
        return _load(frozenset(extra))

    def _add(self, new: Entry) -> None:
        """Known entries keep their names and facts, and gain those that they lack."""
        entries, keys = self._compiled.entries, self._compiled.keys[new.type]
        index = keys.setdefault(fold(new.type, new.name), len(entries))
        if index == len(entries):
            entries.append(new)
        old = entries[index]
        entries[index] = msgspec.structs.replace(
            old,
            pwc_id=old.pwc_id or new.pwc_id,
            aliases=tuple(dict.fromkeys(old.aliases + new.aliases)),
            tasks=tuple(dict.fromkeys(old.tasks + new.tasks)),
        )
        for alias in new.aliases:
            keys.setdefault(fold(new.type, alias), index)

    def entry(self, type: EntityType, wording: str) -> Entry | None:
        keys = self._compiled.keys[type]
        index = keys.get(fold(type, wording))
        if index is None and type == "dataset" and (halves := split_abbreviation(tidy(wording))):
            index = keys.get(fold(type, halves[1]))
        return None if index is None else self._compiled.entries[index]

    def lookup(self, type: EntityType, wording: str) -> Name | None:
        """The catalog's entry for a whole wording, however it is spelled."""
        entry = self.entry(type, wording)
        return _name_of(entry) if entry else None

    def name(self, type: EntityType, wording: str) -> Name:
        """The catalog's entry, or else a new name whose key other spellings share."""
        daggers = (mark for mark in wording if type == "method" and mark in "†‡")
        name = tidy(wording) + "".join(daggers)
        return self.lookup(type, wording) or Name(type, fold(type, wording), name)

    def find(self, text: str) -> list[Match]:
        """The names in running text, in order and without overlaps.

        A known name with an unknown version (`ResNet-77`) is matched whole, as a new name.
        """
        return [
            Match(start, end, self.name(entry.type, text[start:end]) if longer else _name_of(entry))
            for start, end, entry, longer in self._dictionary.find(text)
        ]

    @cached_property
    def _dictionary(self) -> "Dictionary":
        from kgbuild.link.dictionary import Dictionary  # numpy is slow to import

        return Dictionary(self._compiled.entries, self.common_words)

    def ito_paths(self, name: Name) -> list[ItoPath]:
        """The places of a task or metric in ITO."""
        entry = self._entry_of(name)
        return list(entry.ito_paths) if entry else []

    def ito_edges(self) -> list[ItoEdge]:
        """ITO's hierarchy of tasks."""
        return self._compiled.ito_edges

    def tasks_of(self, dataset: Name) -> list[Name]:
        entry = self._entry_of(dataset)
        tasks = entry.tasks if entry else ()
        return list(dict.fromkeys(self.name("task", task) for task in tasks))

    def _entry_of(self, name: Name) -> Entry | None:
        index = self._compiled.keys[name.type].get(name.key)
        return None if index is None else self._compiled.entries[index]


def _name_of(entry: Entry) -> Name:
    return Name(entry.type, fold(entry.type, entry.name), entry.name, entry.pwc_id)


@lru_cache(maxsize=2)
def _load(extra: frozenset[Addition]) -> Catalog:
    compiled = msgspec.json.decode(gzip.decompress(PACKAGED.read_bytes()), type=Compiled)
    # Sorted, so that the outcome does not depend on the order of the imports.
    return Catalog(compiled, sorted(extra, key=msgspec.json.encode))
