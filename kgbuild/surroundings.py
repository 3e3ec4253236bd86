"""Where a paper's prose speaks of a table."""

import re
from collections import defaultdict

from kgbuild.document import Document, Table

Place = tuple[int, int]  # a section, and a character in its text

SET_UP = re.compile(r"(?i)set-?up|setting|data|benchmark|metric|evaluation|implementation|protocol")
TABLE_REFERENCE = re.compile(
    r"(?:[Tt]ab(?:les?|s?\.?)|TABLES?) ?"
    r"((?:[A-Z]?\.?\d+|[IVX]+\b)(?:(?:, | and |, and )(?:\d+|[IVX]+)\b)*)"
)


def citing_places(document: Document) -> dict[str, list[Place]]:
    """The references to each table, by its number."""
    places = defaultdict(list)
    for index, section in enumerate(document.sections):
        for match in TABLE_REFERENCE.finditer(section.text):
            for number in re.split(r", and |, | and ", match[1]):
                places[number].append((index, match.start()))
    return dict(places)


def home_section(table: Table, citing: list[Place]) -> int | None:
    """Where a table is discussed. It may have floated to another section."""
    sections = [index for index, _ in citing]
    if not sections or table.section in sections:
        return table.section
    return min(sections, key=lambda index: abs(index - (table.section or 0)))


def section_path(document: Document, index: int | None) -> list[int]:
    """A section, then those that hold it."""
    path: list[int] = []
    for at in range(-1 if index is None else index, -1, -1):
        level = document.sections[at].level
        if not path or level < document.sections[path[-1]].level:
            path.append(at)
        if level == 1:
            break
    return path
