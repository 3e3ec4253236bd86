"""What the routes share: the database, and reading and rewriting the address."""

import math
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import TypeVar
from urllib.parse import quote, urlencode

from flask import abort, current_app, request

from kgbuild.browse import wording
from kgbuild.errors import KgbuildError
from kgbuild.store import reading
from kgbuild.store.first_format import awaits_upgrade

PAGE_ROWS = 100
T = TypeVar("T")


def database() -> Path:
    return Path(current_app.config["DB"])


def graph() -> AbstractContextManager[Connection]:
    return reading(database())


def found(thing: T | None, what: str) -> T:
    if thing is None:
        abort(404, f"The graph has no such {what}. It may have been removed or renamed.")
    return thing


def number(fields: Mapping[str, str], name: str) -> float | None:
    """A form's number, or None if the field is empty."""
    if not (text := fields.get(name, "").strip()):
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise KgbuildError(f"{name.capitalize()} must be a number, such as 2021 or 93.5: {text!r}.")
    return value


def link_with(path: str | None = None, **changes: object) -> str:
    """This address with other arguments, from its first page. None removes an argument."""
    asked = {name: list(filter(None, values)) for name, values in request.args.lists()}
    arguments = asked | {"page": None} | changes
    query = urlencode({name: value for name, value in arguments.items() if value}, doseq=True)
    return (path or quote(request.path, safe="/:")) + (query and f"?{query}")


def db_option() -> str:
    """For a command that a page tells the user to run."""
    return wording.db_option(database())


def upgrade_note() -> str | None:
    with graph() as connection:
        return wording.upgrade_text(database()) if awaits_upgrade(connection) else None


@dataclass(frozen=True)
class Page:
    number: int  # from 1
    size: int = PAGE_ROWS
    argument: str = "page"  # a page with several lists has one for each

    @classmethod
    def asked(cls, size: int = PAGE_ROWS, argument: str = "page") -> "Page":
        return cls(min(max(request.args.get(argument, 1, int), 1), 10**9), size, argument)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def last(self, total: int) -> int:
        return math.ceil(total / self.size)
