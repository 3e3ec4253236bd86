"""Checking the fields that the user gives to a correction."""

import math
from collections.abc import Mapping
from typing import Any, get_args

from kgbuild.document import Table
from kgbuild.errors import KgbuildError
from kgbuild.resolve.corrected import FIELDS
from kgbuild.resolve.selection import HEADING, Scope
from kgbuild.result import Split

_CHOICES = {"split": get_args(Split), "role": ("own", "quoted", "reproduced")}
_NUMBERS = ("value", "spread", "params")
_FLAGS = ("ablation", "headline")
_LONGEST_TEXT = 500


def check_scope(scope: str) -> None:
    if scope not in get_args(Scope):
        raise KgbuildError(f"The scope must be one of: {', '.join(get_args(Scope))}.")


def check_for_table(changes: Mapping[str, Any], table: Table) -> None:
    if changes.keys() & {"value", "spread"}:
        raise KgbuildError("A value or spread belongs to one cell. Change it by itself.")
    grid = table.grid()
    for found in filter(None, (HEADING.fullmatch(str(name)) for name in changes.values())):
        kind, count = ("row", len(grid)) if found[1] == "r" else ("column", len(grid[0]))
        if int(found[2]) >= count:
            raise KgbuildError(f"{found[0]} is no {kind} of this table. It has 0 to {count - 1}.")


def checked(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {field: _checked_value(field, value) for field, value in changes.items()}


def _checked_value(field: str, value: Any) -> Any:
    if field not in FIELDS:
        raise KgbuildError(f"A result has no {field!r} to correct. It has: {', '.join(FIELDS)}.")
    if isinstance(value, str):
        value = " ".join(value.split()) or None
    if value is None and field not in ("value", "role", *_FLAGS):
        return None
    if field in _FLAGS:
        if value not in (True, False):
            raise KgbuildError(f"The {field} flag must be true or false.")
        return bool(value)
    if field in _NUMBERS:
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise KgbuildError(f"The {field} must be a number.")
        if value < 0 and field != "value":
            raise KgbuildError(f"The {field} cannot be negative.")
        return float(value)
    if field in _CHOICES and value not in _CHOICES[field]:
        raise KgbuildError(f"The {field} must be one of: {', '.join(_CHOICES[field])}.")
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT or not value.isprintable():
        raise KgbuildError(f"The {field} must be plain text of up to {_LONGEST_TEXT} characters.")
    return value
