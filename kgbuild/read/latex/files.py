"""The files of a LaTeX tree: which one is the paper, and reading only inside the tree."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from kgbuild.errors import ReadError
from kgbuild.read.decoding import read_text
from kgbuild.read.latex.tokens import without_comments

_INCLUDE = re.compile(
    r"\\(?:input|include|subfile)(?![a-zA-Z])\s*+\{?([^\s{}\\][^{}\\\n]{0,200})"
    r"|\\(?:sub)?import\*?\{([^{}]{0,200})\}\{([^{}]{1,200})\}"
)
_TITLE = re.compile(r"\\[a-z]{0,10}title\s*+(?:\[[^\]]{0,200}\]\s*+)?\{(.{0,200})")
_NOT_THE_PAPER = re.compile(
    r"supplement|appendi|rebuttal|response|cover.?letter|template|instructions|guidelines"
    r"|formatting|bare.?demo|sample|(?<![a-z])supp",
    re.IGNORECASE,
)


def find_file(name: str, suffix: str, folders: Iterable[Path], root: Path) -> Path | None:
    """The file that TeX would open for `name`, unless it lies outside `root` (links followed)."""
    name = name.strip().strip('"')
    for folder in folders:
        for candidate in (name + suffix, name):
            try:
                path = (folder / candidate).resolve()
                if path.is_relative_to(root) and path.is_file():
                    return path
            except (OSError, ValueError, RuntimeError):  # too long, or a loop of links
                continue
    return None


def main_file(folder: Path) -> Path | None:
    """The file that holds the paper in a LaTeX tree, or None if no file does."""
    root = folder.resolve()
    files = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.lower().endswith((".tex", ".ltx")) and not name.startswith(".")
    )
    files = [path for path in files if find_file(str(path.absolute()), "", [root], root)]
    if len(files) <= 1:
        return files[0] if files else None
    declared, ignored = _arxiv_readme(folder)
    sources = {path.resolve(): _source(path) for path in files}
    ranks = {}
    for path in files:
        name = path.relative_to(folder).as_posix()
        own = sources[path.resolve()]
        if name in ignored or not re.search(r"\\document(class|style)|\\begin ?\{document\}", own):
            continue
        text = _with_includes(path.resolve(), sources, root)
        title = _TITLE.search(text)
        ranks[path] = (
            name in declared,
            not re.search(r"\\documentclass[^{]{0,200}\{(standalone|subfiles|beamer)\}", own),
            "\\section" in text or "\\chapter" in text,
            path.with_suffix(".bbl").is_file() and "abstract" in text,
            "abstract" in text,
            not _NOT_THE_PAPER.search(f"{name} {title[1] if title else ''}"),
            len(text),
        )
    return max(ranks, key=ranks.__getitem__, default=None)


def _source(path: Path) -> str:
    try:
        return without_comments(read_text(path))
    except ReadError:  # one bad file must not hide the paper beside it
        return ""


def _with_includes(main: Path, sources: dict[Path, str], root: Path) -> str:
    reached = {main: sources[main]}
    pending = [main]
    while pending:
        path = pending.pop()
        for name, folder, imported in _INCLUDE.findall(sources[path]):
            name = name or f"{folder or '.'}/{imported}"
            found = find_file(name, ".tex", [main.parent, root, path.parent], root)
            if found is not None and found in sources and found not in reached:
                reached[found] = sources[found]
                pending.append(found)
    return "\n".join(reached.values())


def _arxiv_readme(folder: Path) -> tuple[set[str], set[str]]:
    """The files that arXiv's 00README calls top level, and those that it says to ignore."""
    usages: list[tuple[str, str]] = []
    try:
        if (path := folder / "00README.json").is_file():
            entries = json.loads(read_text(path))["sources"]
            usages = [(str(entry["filename"]), entry.get("usage")) for entry in entries]
        elif (path := folder / "00README.XXX").is_file():
            usages = re.findall(r"(?m)^(\S+) +(toplevel|ignore)", read_text(path))
    except (ReadError, ValueError, KeyError, TypeError):
        pass  # only a hint: the files themselves still tell
    return (
        {name for name, usage in usages if usage == "toplevel"},
        {name for name, usage in usages if usage == "ignore"},
    )
