"""A query's parameters, which it declares in comments: `-- param top = 10: How many rows.`"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kgbuild.graph.errors import QueryError, error_at, suggestion
from kgbuild.graph.tokens import Token

Value = str | int | float

_START = re.compile(
    r"(?:--+|#+|/\*+)\s*param(?:eter)?s?(?:\s*:\s+|\s+)[:$?@]?(?P<name>\w+)\s*(?P<equals>=\s*)?",
    re.IGNORECASE,
)
_DEFAULT = re.compile(
    r"""(?:"([^"\n]*)"|'([^'\n]*)'|[“”]([^“”\n]*)[“”]|[‘’]([^‘’\n]*)[‘’]"""
    r"|(?P<number>[-+]?(?:\d{1,18}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?))"
    r"\s*(?::\s*(?P<description>.*))?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value  # text or a number; a given value is converted to the same kind
    description: str

    def __str__(self) -> str:
        quote = '"' if isinstance(self.default, str) else ""
        return f"{self.name}={quote}{self.default}{quote}"


def declarations(text: str, tokens: Sequence[Token]) -> list[Parameter]:
    """A comment that sets out to declare a parameter, and cannot have that effect, is an error."""
    used = _used(tokens)
    declared: dict[str, Parameter] = {}
    for token in tokens:
        comment = (token["comment"] or "").removesuffix("*/").rstrip()
        start = _START.match(comment)
        if not start or not (start["equals"] or start["name"] in used):
            continue
        name, default = start["name"], _DEFAULT.fullmatch(comment, start.end())
        if not (start["equals"] and default):
            forms = f'{name} = "text" or {name} = 10, with any description after a colon'
            raise error_at(text, token.start() + start.end(), f"Write a default as {forms}.")
        if name in declared or name not in used:
            mark = "$" if comment.startswith("#") else ":"
            unused = f"The query never uses {mark}{name}.{suggestion(name, used)}"
            fault = f"The parameter {name} is declared twice." if name in declared else unused
            raise error_at(text, token.start() + start.start("name"), fault)
        words = "".join(filter(None, default.groups()[:4]))
        value = _number(name, default["number"]) if default["number"] else words
        declared[name] = Parameter(name, value, default["description"] or "")
    return list(declared.values())


def _used(tokens: Sequence[Token]) -> set[str]:
    return {token["parameter"] for token in tokens if token["parameter"]}


def bind(text: str, given: Mapping[str, Value] | None, tokens: Sequence[Token]) -> dict[str, Value]:
    """The query's defaults, overridden by `given`. `tokens` include the comments."""
    used = _used(tokens)
    values = {parameter.name: parameter.default for parameter in declarations(text, tokens)}
    for name, value in (given or {}).items():
        if name in values:
            values[name] = str(value) if isinstance(values[name], str) else _number(name, value)
        elif name in used:
            values[name] = value
        else:
            known = sorted(used)
            hint = suggestion(name, known) or f" It takes: {', '.join(known) or 'none'}."
            raise QueryError(f"The query has no parameter {name}.{hint}")
    return values


def parse_assignment(assignment: str) -> tuple[str, Value]:
    """`NAME=VALUE`. The value is a number if nothing is lost by that, so 1603.01360 stays text."""
    name, equals, word = assignment.partition("=")
    if not equals:
        raise QueryError(f"A parameter is given as NAME=VALUE, not as {assignment}.")
    try:
        number = _number(name, word)
    except QueryError:
        return name, word
    return name, next((kind for kind in (number, float(number)) if str(kind) == word), word)


def _number(name: str, value: Value) -> int | float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise QueryError(f"The parameter {name} takes a number, not {value!r}.")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
