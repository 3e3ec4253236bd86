"""Read macro definitions, and apply a macro to the arguments that follow it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from kgbuild.read.latex.tokens import Stream, Tokens, plain, tokenize

NO_VALUE = "\\NoValue"
TRUE = "\\BooleanTrue"
FALSE = "\\BooleanFalse"


class Parameter(NamedTuple):
    kind: str  # "m", "o" or "s" as in signatures; "until" a delimiter; "skip" a literal
    tokens: Tokens = []  # the default, the delimiter or the literal  # noqa: RUF012


class Macro(NamedTuple):
    parameters: list[Parameter]
    body: Tokens
    final: bool = False  # an alias of a built-in command, whatever the paper later calls that

    def apply(self, stream: Stream) -> Tokens:
        """Consume the arguments, and return the body with them in place."""
        arguments = []
        for kind, tokens in self.parameters:
            if kind == "m":
                arguments.append(stream.argument())
            elif kind == "o":
                given = stream.optional()
                arguments.append(tokens if given is None else given)
            elif kind == "s":
                arguments.append([TRUE if stream.take("*") else FALSE])
            elif kind == "until":
                arguments.append(stream.until(tokens[0], limit=2000) or [])
            else:
                stream.take(tokens[0])
        result: Tokens = []
        for token in self.body:
            if token[0] != "#":
                result.append(token)
            elif token[1:2] == "#":
                result.append(token[token.count("#") // 2 :])
            elif token[1:] and int(token[1:]) <= len(arguments):
                result += arguments[int(token[1:]) - 1]
                stream.spend(len(arguments[int(token[1:]) - 1]))
        return result


Definitions = dict[str, Macro]


def environment_keys(name: str) -> tuple[str, str]:
    """The names under which the two ends of the paper's own environment are kept."""
    return f"\\begin {name}", f"\\end {name}"


def _tex_definition(stream: Stream) -> Definitions:
    name = plain(stream.argument())
    if name == "\\csname":
        name = "\\" + plain(stream.until("\\endcsname", limit=50))
    parameters: list[Parameter] = []
    while stream.stack and stream.stack[-1] not in ("{", "}") and len(parameters) < 30:
        token = stream.stack.pop()
        if token[0] == "#":
            parameters.append(Parameter("m"))
        elif parameters and parameters[-1].kind == "m":
            parameters[-1] = Parameter("until", [token])
        elif token.strip():
            parameters.append(Parameter("skip", [token.strip()]))
    return {name: Macro(parameters, stream.argument())}


def _latex_parameters(stream: Stream) -> list[Parameter]:
    count, default = plain(stream.optional()), stream.optional()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if parameters and default is not None:
        parameters[0] = Parameter("o", default)
    return parameters


def _latex_command(stream: Stream) -> Definitions:
    name = plain(stream.arguments("sm")[1])
    if name == "\\csname":
        name = "\\" + plain(stream.until("\\endcsname", limit=50))
    return {name: Macro(_latex_parameters(stream), stream.argument())}


def _latex_environment(stream: Stream) -> Definitions:
    begin, end = environment_keys(plain(stream.arguments("sm")[1]))
    return {
        begin: Macro(_latex_parameters(stream), stream.argument()),
        end: Macro([], stream.argument()),
    }


def _xparse_command(stream: Stream) -> Definitions:
    name, specification = plain(stream.argument()), plain(stream.argument())
    parameters = []
    for kind, default in re.findall(r"([a-zA-Z])\s*(?:\{([^{}]*)\})?", specification[:200]):
        if kind in "oO":
            parameters.append(Parameter("o", tokenize(default) if kind == "O" else [NO_VALUE]))
        else:
            parameters.append(Parameter("s" if kind == "s" else "m"))
    return {name: Macro(parameters, stream.argument())}


def _acronym(stream: Stream) -> Definitions:
    """`\\newacronym{key}{short}{long}`; `\\gls{key}` prints the short form."""
    _, key, short, _ = stream.arguments("ommm")
    return {f"\\acronym {plain(key)}": Macro([], short or [])}


def _acronym_by_name(stream: Stream) -> Definitions:
    key, short, _ = stream.arguments("mom")
    return {f"\\acronym {plain(key)}": Macro([], short or key or [])}


DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    "\\" + name: reader
    for names, reader in [
        ("def gdef edef xdef", _tex_definition),
        ("newcommand renewcommand providecommand DeclareRobustCommand", _latex_command),
        ("DeclareMathOperator newrobustcmd renewrobustcmd bmdefine", _latex_command),
        ("newenvironment renewenvironment", _latex_environment),
        ("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand", _xparse_command),
        ("NewExpandableDocumentCommand ProvideDocumentCommand", _xparse_command),
        ("newacronym", _acronym),
        ("acrodef acro newacro", _acronym_by_name),
    ]
    for name in names.split()
}
