"""The methods of some boards, one for each size, and finding them by name."""

import math
import re
from dataclasses import dataclass
from statistics import mode

from kgbuild.browse.entries import Entry, by_size
from kgbuild.browse.words import holds, tokens
from kgbuild.names.fold import fold

_SIZE_WORDS = re.compile(r"(?: (?:[\d.]+ [kmbt]|tiny|small|base|medium|large|huge|x*l))*")
_KEY = re.compile(r"(method:.+?)(?:@(\d{1,15}))?", re.DOTALL)


@dataclass(eq=False, slots=True)
class Method:
    method_id: str
    first: Entry  # of those that state its size, if any does
    only_size: bool
    runs: dict[str, list[Entry]]  # by board_id, the best first

    @property
    def key(self) -> str:
        return method_key(self.first)

    @property
    def label(self) -> str:
        """With the spelling that most of its rows have."""
        names = [entry.method for runs in self.runs.values() for entry in runs]
        if len(set(names)) == 1:
            return self.first.sized_name
        return self.first._replace(method=mode(names)).sized_name


def method_key(entry: Entry) -> str:
    """Names one method in one size, where its name would find every size."""
    return f"{entry.method_id}@{entry.params or 0:.0f}"


def method_id_of(name: str) -> str | None:
    """If the name is an entity_id or a `method_key`."""
    found = _KEY.fullmatch(name)
    return found[1] if found else None


def by_method(entries: list[Entry]) -> list[Method]:
    named: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.method_id:
            named.setdefault(entry.method_id, []).append(entry)
    methods = []
    for method_id, of_method in named.items():
        sizes = by_size(of_method)
        for group in sizes:
            first, runs = group[0], dict[str, list[Entry]]()
            for entry in group:
                first = entry if entry.params and not first.params else first
                runs.setdefault(entry.board_id, []).append(entry)
            methods.append(Method(method_id, first, len(sizes) == 1, runs))
    return methods


def match_methods(name: str, methods: list[Method]) -> list[Method]:
    """The method in each of its sizes; failing that, the methods whose name holds the words."""
    if found := _KEY.fullmatch(name):
        matches = [m for m in methods if m.method_id == found[1] and _has_size(m, found[2])]
    else:
        key, words = f"method:{fold('method', name)}", " ".join(tokens(name))
        matches = [m for m in methods if m.method_id == key or _is_called(m, key, words)]
        matches = matches or [method for method in methods if holds(method.label, name)]
    return sorted(matches, key=lambda method: (method.first.params or 0, method.label))


def _is_called(method: Method, key: str, words: str) -> bool:
    label = " ".join(tokens(method.label))
    if label.startswith(words) and _SIZE_WORDS.fullmatch(label, len(words)):
        return True
    return bool(method.first.params) and key == f"method:{fold('method', method.label)}"


def _has_size(method: Method, digits: str | None) -> bool:
    if digits is None:
        return True
    wanted, size = int(digits), method.first.params or 0
    return math.isclose(wanted, size, rel_tol=0.1) or (method.only_size and not (wanted and size))
