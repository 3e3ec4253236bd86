"""TeX's conditionals, and those of the ifthen and etoolbox packages."""

import operator
import re
from collections.abc import Callable

from kgbuild.read.latex.commands import named
from kgbuild.read.latex.macros import NO_VALUE, TRUE, Definitions, Macro
from kgbuild.read.latex.tokens import TOKEN_COST, Stream, Tokens, is_text, plain

_NUMBER = r"\s*+(-?[0-9]{0,9}\.?[0-9]{1,9})\s*+(?:pt)?\s*+"
_COMPARISON = re.compile(rf"{_NUMBER}([<=>]){_NUMBER}")
_OPERATORS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_PRIMITIVES = named("""if ifx ifnum ifdim ifodd ifcase ifcat ifmmode ifvmode ifhmode ifdefined
    ifcsname ifvoid""")
_SETTERS = named("""newboolean newtoggle newbool setboolean settoggle setbool toggletrue togglefalse
    booltrue boolfalse""")
_CHOOSERS = named("""ifthenelse iftoggle ifbool ifstrequal ifstrempty ifblank ifdef ifundef
    @ifundefined @ifnextchar @ifstar IfNoValueTF IfValueTF IfBooleanTF IfValueT IfBooleanT
    IfFileExists @ifpackageloaded""")
# Switches that classes and packages set. A reader wants the final, public version.
_PRESET = re.compile(r"\\if(?:true|false|pdf|xetex|luatex|CLASS\w+|\w*final|@\w+)$")
_PRESET_TRUE = re.compile(r"true|pdf|final")


class Conditions:
    """Takes the branch that TeX would, where the source alone decides it."""

    def __init__(self, stream: Stream, macros: Definitions) -> None:
        self._stream = stream
        self._macros = macros
        self._switches: dict[str, bool] = {}
        self.handlers: dict[str, Callable[[str], None]] = {
            "\\newif": self._new_switch,
            "\\else": lambda _: self._skip_branch(to_else=False),
            "\\or": lambda _: self._skip_branch(to_else=False),
            "\\fi": lambda _: None,
        }
        self.handlers |= dict.fromkeys(_SETTERS, self._set_named_switch)
        self.handlers |= dict.fromkeys(_CHOOSERS, self._choose_argument)

    def is_conditional(self, token: str) -> bool:
        if not token.startswith("\\if") or token in self.handlers or token in self._macros:
            return False
        return token in _PRIMITIVES or token in self._switches or bool(_PRESET.match(token))

    def alias(self, name: str, target: str) -> bool:
        """Follow `\\let\\ifdraft\\iffalse`; False if it is another kind of `\\let`."""
        if name.startswith("\\if") and target in ("\\iftrue", "\\iffalse"):
            self._switches[name] = target == "\\iftrue"
            return True
        return False

    def branch(self, token: str) -> None:
        if not self._holds(token):
            self._skip_branch(to_else=True)

    def _holds(self, token: str) -> bool:
        stream = self._stream
        if token in self._switches:
            return self._switches[token]
        if token == "\\ifdefined":
            return plain(stream.argument()) in self._macros
        if token == "\\ifcsname":
            return "\\" + plain(stream.until("\\endcsname", limit=50)) in self._macros
        if token in ("\\ifx", "\\if"):
            left, right = (self._meaning(self._single_token()) for _ in range(2))
            return left == right if token == "\\ifx" else left[:1] == right[:1]
        if token in ("\\ifnum", "\\ifdim", "\\ifodd", "\\ifcase"):
            return self._compare()
        return bool(_PRESET_TRUE.search(token))

    def _single_token(self) -> Tokens:
        return [self._stream.stack.pop()] if self._stream.peek() == "{" else self._stream.argument()

    def _meaning(self, tokens: Tokens) -> str:
        """The text of `tokens` with simple macros replaced; every undefined command is alike."""
        meaning = ""
        for token in tokens:
            if macro := self._macros.get(token):
                self._stream.spend(len(macro.body))
                meaning += "".join(macro.body)
            else:
                meaning += token if is_text(token) or token == "\\relax" else "\\undefined"
        return meaning

    def _compare(self) -> bool:
        """Consume `1 < 2`. A comparison of registers, whose values are unknown, is false."""
        stack = self._stream.stack
        text = ""
        for _ in range(8):
            if not stack or stack[-1] in ("\\else", "\\fi", "\\relax", "\\or", "}", "{"):
                break
            text += self._meaning([stack.pop()])
            if found := re.match(rf"[^<=>]*[<=>]{_NUMBER}|\s*[01]\s*$(?<=\s)", text):
                if rest := text[found.end() :]:
                    self._stream.push([rest])
                break
        return _is_true(text)

    def _skip_branch(self, to_else: bool) -> None:
        stack = self._stream.stack
        depth = 0
        for index in range(len(stack) - 1, -1, -1):
            token = stack[index]
            if depth == 0 and (token == "\\fi" or (to_else and token == "\\else")):
                del stack[index:]
                return
            if token == "\\fi":
                depth -= 1
            elif self.is_conditional(token) and stack[index + 1 : index + 2] != ["\\newif"]:
                depth += 1
        self._stream.spend(TOKEN_COST * len(stack))

    def _new_switch(self, _: str) -> None:
        name = plain(self._stream.argument()).removeprefix("\\if")
        self._switches["\\if" + name] = False
        for value in ("true", "false"):
            self._macros[f"\\{name}{value}"] = Macro([], ["\\let", "\\if" + name, "\\if" + value])

    def _set_named_switch(self, command: str) -> None:
        name = plain(self._stream.argument())
        value = plain(self._stream.argument()) if command.startswith("\\set") else command
        self._switches["\\if" + name] = value.endswith("true")

    def _choose_argument(self, command: str) -> None:
        stream = self._stream
        test = ["*"] if command == "\\@ifstar" else stream.argument()
        other = stream.argument() if command == "\\ifstrequal" else []
        branches = [stream.argument(), [] if command.endswith("T") else stream.argument()]
        name = plain(test)
        match command[1:]:
            case "ifthenelse":
                holds = self._ifthen(test)
            case "iftoggle" | "ifbool":
                holds = self._switches.get("\\if" + name, False)
            case "ifstrequal" | "ifstrempty" | "ifblank":
                holds = name == plain(other)
            case "ifdef" | "ifundef" | "@ifundefined":
                holds = ("\\" + name.lstrip("\\") in self._macros) == (command == "\\ifdef")
            case "@ifnextchar":
                holds = bool(name) and stream.peek().startswith(name)
            case "@ifstar":
                holds = stream.take("*")
            case "IfNoValueTF" | "IfValueTF" | "IfValueT":
                holds = (name == NO_VALUE) == ("No" in command)
            case "IfBooleanTF" | "IfBooleanT":
                holds = name == TRUE
            case _:
                holds = True
        stream.push(branches[0] if holds else branches[1])

    def _ifthen(self, test: Tokens) -> bool:
        inner = Stream(test)
        negated = inner.take("\\not") or inner.take("\\NOT")
        if inner.take("\\boolean"):
            holds = self._switches.get("\\if" + plain(inner.argument()), False)
        elif inner.take("\\equal"):
            holds = self._meaning(inner.argument()) == self._meaning(inner.argument())
        elif inner.take("\\isempty"):
            holds = not inner.argument()
        else:
            holds = _is_true(self._meaning(inner.stack[::-1]))
        return holds != negated


def _is_true(comparison: str) -> bool:
    found = _COMPARISON.match(comparison)
    return bool(_OPERATORS[found[2]](float(found[1]), float(found[3]))) if found else False
