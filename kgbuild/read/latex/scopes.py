"""Undo a redefinition at the end of its group, as TeX does."""

from kgbuild.read.latex.macros import Definitions, Macro


class Scopes:
    """A new name outlives its group: braces that only hold an argument look like one too."""

    def __init__(self, macros: Definitions) -> None:
        self._macros = macros
        self._depth = 0
        self._replaced: list[tuple[int, str, Macro | None]] = []

    def enter(self) -> None:
        self._depth += 1

    def remember(self, name: str) -> None:
        """Call before `name` is redefined."""
        if self._depth > 0:
            self._replaced.append((self._depth, name, self._macros.get(name)))

    def leave(self) -> None:
        self._depth = max(0, self._depth - 1)
        while self._replaced and self._replaced[-1][0] > self._depth:
            _, name, macro = self._replaced.pop()
            if macro:
                self._macros[name] = macro
            else:
                self._macros.pop(name, None)
