"""Labelled tables: the notation of `labels/`, expanded to one label for each score."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgbuild.document import Table
from kgbuild.errors import KgbuildError
from kgbuild.layout import Score

UNNAMED = "?"  # as a spelling: it is right to leave the field empty

_LINES = r"\d{1,5}(?:-\d{1,5})?(?:,\d{1,5}(?:-\d{1,5})?)*,?"
_SELECTOR = re.compile(rf"all|(?:r(?P<rows>{_LINES}))?(?:c(?P<cols>{_LINES}))?")
_POINTER = re.compile(r"\$([rc])(\d+)")
_STARTS_WITH_NUMBER = re.compile(r"[\s(~≈$+−-]*\.?\d")
_ORNAMENT = re.compile(
    r"\[[^\]]*\d[^\]]*\]|\([^()]*\b(?:19|20)\d\d[a-z]?\)|\((?i:ours?)\)|[↑↓†‡§¶∗*%]|\([%↑↓ ]*\)"
)


class Label(NamedTuple):
    """Each name has all its right spellings, the usual one first."""

    method: tuple[str, ...]
    dataset: tuple[str, ...]
    subset: tuple[str, ...]
    metric: tuple[str, ...]
    setting: tuple[str, ...]
    split: str
    own: bool
    ablation: bool
    lower_is_better: bool


class Line(NamedTuple):
    rows: frozenset[int]  # empty for all
    cols: frozenset[int]
    fields: dict[str, str]


def read_legends(files: list[Path]) -> dict[str, dict[str, list[Line]]]:
    """The lines of each table of each paper. A table without scores has none."""
    papers: dict[str, dict[str, list[Line]]] = defaultdict(dict)
    for file in files:
        paper, lines = "", []  # type: tuple[str, list[Line]]
        text_lines = file.read_text("utf-8-sig", "replace").splitlines()
        for number, text in enumerate(map(str.strip, text_lines), 1):
            if text == "@" or "\ufffd" in text.partition("=")[0]:
                raise KgbuildError(f"{file}, line {number}: it names no table, or is not UTF-8")
            if text.startswith("#"):
                paper = text[1:].strip()
            elif text.startswith("@"):
                lines = []
                if not text.endswith("broken"):
                    papers[paper][text[1:].split()[0]] = lines
            elif text:
                selector, _, fields = text.partition(":")
                if not (match := _SELECTOR.fullmatch(selector.replace(" ", ""))):
                    raise KgbuildError(f"{file}, line {number}: {selector!r} selects no cells")
                pairs = (field.partition("=") for field in fields.split(";") if field.strip())
                given = {name.strip(): value.strip() for name, _, value in pairs}
                lines.append(Line(_indexes(match["rows"]), _indexes(match["cols"]), given))
    return dict(papers)


def _indexes(text: str | None) -> frozenset[int]:
    ranges = [part.split("-") for part in (text or "").split(",") if part]
    return frozenset(n for ends in ranges for n in range(int(ends[0]), int(ends[-1]) + 1))


def labels_of(table: Table, lines: list[Line], scores: list[Score]) -> Iterator[Label | None]:
    """For each number, its label, or None if it is no score."""
    grid = table.grid()
    earlier: dict[tuple[int, int], int] = defaultdict(int)
    for cell, _ in scores:
        # The notation counts a cell's numbers, and not the places between its slashes.
        part = earlier[cell.row, cell.col]
        earlier[cell.row, cell.col] += 1
        fields: dict[str, str] = {}
        for line in lines:
            if cell.row in (line.rows or [cell.row]) and cell.col in (line.cols or [cell.col]):
                fields |= line.fields
        parts = {name: value.split("//") for name, value in fields.items()}
        if "skip" in fields or not (fields.get("method") and fields.get("metric")):
            yield None
            continue

        def pointed(pointer: re.Match[str], at: tuple[int, int] = (cell.row, cell.col)) -> str:
            row, col = (int(pointer[2]), at[1]) if pointer[1] == "r" else (at[0], int(pointer[2]))
            found = grid[row][col] if row < len(grid) and col < len(grid[0]) else None
            return _ORNAMENT.sub(" ", found.text).replace("|", " ") if found else ""

        said = {
            name: _POINTER.sub(pointed, values[min(part, len(values) - 1)]).strip()
            for name, values in parts.items()
        }
        counted = part < max(map(len, parts.values())) and _STARTS_WITH_NUMBER.match(cell.text)
        yield _label(said) if counted and said["metric"] != "skip" else None


def _label(said: dict[str, str]) -> Label:
    def spellings(field: str) -> tuple[str, ...]:
        names = (" ".join(name.split()) for name in said.get(field, "").split("|"))
        return tuple(filter(None, names)) or (UNNAMED,)

    return Label(
        method=spellings("method"),
        dataset=spellings("dataset"),
        subset=spellings("subset"),
        metric=spellings("metric"),
        setting=spellings("setting"),
        split=said.get("split", "test"),
        own=said.get("role") == "own",
        ablation=said.get("ablation") == "yes",
        lower_is_better=said.get("better") == "low",
    )
