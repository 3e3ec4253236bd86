"""What a language model is told: the instructions, and a table with the prose that explains it."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from itertools import groupby

from kgbuild.document import Cell, Document, Table
from kgbuild.llm.answer import schema
from kgbuild.names.text import LONGEST_NAME
from kgbuild.surroundings import SET_UP, Place, citing_places, home_section, section_path

# In characters.
LARGEST_TABLE = 30_000
_ABSTRACT, _CAPTION = 1500, 2000
_AROUND_CITATION, _CITING = 600, 2400
_OF_A_SECTION, _SET_UP = 2000, 6000


@cache
def instructions() -> str:
    text = (files("kgbuild.llm") / "instructions.txt").read_text(encoding="utf-8")
    return text + json.dumps(schema(), separators=(",", ":"))


def table_key(document: Document, table: Table) -> str:
    """What an answer is stored under. It outlasts a new file that has the same table."""
    content = json.dumps([document.title, table.caption, grid_text(table)])
    return hashlib.sha256(content.encode()).hexdigest()[:32]


def request(document: Document, table: Table) -> str:
    citing = citing_places(document).get(table.number, [])
    home = home_section(table, citing)
    path = [document.sections[index].heading for index in section_path(document, home)]
    abstract = " ".join(part.text for part in document.sections if part.kind == "abstract")
    parts = {
        "Title": (document.title or "")[:LONGEST_NAME],
        "Abstract": abstract[:_ABSTRACT],
        "Set-up": _set_up(document, home),
        "The table's section": " > ".join(path[::-1])[:LONGEST_NAME],
        "Text about the table": citing_text(document, table),
        f"Caption of Table {table.number[:20]}".strip(): table.caption[:_CAPTION],
        "Notes under the table": table.notes[:_CAPTION],
        "Table": grid_text(table),
    }
    return "\n\n".join(f"## {name}\n{text}" for name, text in parts.items() if text)


def grid_text(table: Table) -> str:
    lines = []
    for index, row in enumerate(table.grid()):
        line = [f"r{index}"]
        for cell, run in groupby(range(len(row)), key=row.__getitem__):
            first, *rest = run
            if cell and cell.text:
                line.append(f"{first}{f'-{rest[-1]}' if rest else ''}:{_cell_text(cell)}")
        lines.append(" | ".join(line))
    return "\n".join(lines)


def _cell_text(cell: Cell) -> str:
    text = cell.text[:LONGEST_NAME]
    return (f"**{text}**" if cell.bold else text) + cell.marks


def citing_text(document: Document, table: Table) -> str:
    """The text around each citation of a table, or else the start of its section."""
    citing = citing_places(document).get(table.number, [])
    if not citing and table.section is not None:
        return document.sections[table.section].text[:_CITING]
    passages = []
    reached: Place = (0, 0)
    for index, offset in citing:
        start = max(offset - _AROUND_CITATION, reached[1] if reached[0] == index else 0)
        reached = index, offset + _AROUND_CITATION
        passages.append(document.sections[index].text[start : reached[1]])
    return " … ".join(passages)[:_CITING]


def _set_up(document: Document, home: int | None) -> str:
    """The starts of the table's own sections, and of those on data, metrics and experiments."""
    sections, own = document.sections, section_path(document, home)
    about_set_up = [
        index
        for index, section in enumerate(sections)
        if SET_UP.search(section.heading) or "experiment" in section.heading.lower()
    ]
    # Those just before the table come first, and an appendix last.
    at = home or 0
    about_set_up.sort(key=lambda i: (sections[i].kind != "body", i > at, abs(i - at)))
    texts = {index: sections[index].text[: _OF_A_SECTION // 3] for index in own}
    for index in about_set_up:
        room = _SET_UP - sum(len(text) for other, text in texts.items() if other != index)
        if room >= _OF_A_SECTION // 3:
            texts[index] = sections[index].text[: min(room, _OF_A_SECTION)]
    return "\n".join(
        f"[{sections[index].heading[:LONGEST_NAME]}] {text}"
        for index, text in sorted(texts.items())
        if text
    )
