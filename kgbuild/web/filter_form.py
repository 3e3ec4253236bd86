"""The filters in an address. A field that cannot be read is explained, and filters nothing."""

import re
from collections.abc import Callable
from typing import Any

from flask import request

from kgbuild.browse.filters import Filters
from kgbuild.browse.wording import parse_size_limit
from kgbuild.errors import KgbuildError

_BOXES = {"all": "ablations", "doubtful": "doubtful", "runs": "all_runs", "unstated": "unstated"}


def asked_filters() -> tuple[Filters, dict[str, str]]:
    """The filters, and what is wrong with each field that is not among them."""
    values: dict[str, Any] = {field: bool(request.args.get(box)) for box, field in _BOXES.items()}
    errors = {}
    for name, (field, read) in _FIELDS.items():
        if texts := [text.strip() for text in request.args.getlist(name) if text.strip()]:
            try:
                value: dict[str, Any] = {field: read(texts[0]) if read else texts}
                Filters(**value)
            except KgbuildError as error:
                errors[name] = str(error)
            else:
                values |= value
    return Filters(**values), errors


def valid_filters() -> Filters:
    """For a download, which has no field to put a hint beside."""
    filters, errors = asked_filters()
    if errors:
        raise KgbuildError(" ".join(errors.values()))
    return filters


def _year(text: str) -> int:
    if not re.fullmatch(r"\d{4}", text):
        raise KgbuildError(f"{text!r} is not a year. Write it like 2021.")
    return int(text)


def _chance(text: str) -> float:
    if found := re.fullmatch(r"(\d*\.?\d+) ?(%?)", text):
        chance = float(found[1]) / (100 if found[2] else 1)
        if chance <= 1:
            return chance
    raise KgbuildError(f"{text!r} is not a confidence. Write it like 0.9 or 90%.")


# The field of `Filters`, and how to read its text. With no way, it takes a list of texts.
_FIELDS: dict[str, tuple[str, Callable[[str], object] | None]] = {
    "since": ("since", _year),
    "until": ("until", _year),
    "role": ("roles", None),
    "setting": ("setting", str),
    "min_params": ("min_params", parse_size_limit),
    "max_params": ("max_params", parse_size_limit),
    "confidence": ("min_confidence", _chance),
    "condition": ("conditions", None),
}
ARGUMENTS = (*_FIELDS, *_BOXES)
