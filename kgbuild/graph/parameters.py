"""A query's parameters, which it declares in comments: `-- param top = 10: How many rows.`"""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kgbuild.graph.errors import QueryError, suggestion

Value = str | int | float

_DECLARATION = re.compile(
    r'^(?:--|#) param (\w+) = (?:"([^"\n]*)"|(-?\d{1,18}(?:\.\d+)?))(?:: (.*?))?\r?$', re.MULTILINE
)


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value  # text or a number; a given value is converted to the same kind
    description: str

    def __str__(self) -> str:
        quote = '"' if isinstance(self.default, str) else ""
        return f"{self.name}={quote}{self.default}{quote}"


def declared_parameters(text: str) -> list[Parameter]:
    return [
        Parameter(name, _number(name, number) if number else words, description)
        for name, words, number, description in _DECLARATION.findall(text)
    ]


def bind(text: str, given: Mapping[str, Value] | None, used: Collection[str]) -> dict[str, Value]:
    """The query's defaults, overridden by `given`. `used` is every name that the query holds."""
    values = {parameter.name: parameter.default for parameter in declared_parameters(text)}
    for name, value in (given or {}).items():
        if name in values:
            values[name] = str(value) if isinstance(values[name], str) else _number(name, value)
        elif name in used:
            values[name] = value
        else:
            known = sorted({*values, *used})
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
