"""One input of an ingest: the file or LaTeX tree that may hold a paper."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from kgbuild.errors import ReadError

SourceFormat = Literal["pdf", "latex", "archive", "tei", "html", "unknown"]


class NotAPaper(ReadError):
    """A figure, a web page or the like. That is a failure only if the user named the file."""


@dataclass(frozen=True)
class Source:
    path: Path  # absolute; a folder for a LaTeX tree of several .tex files
    format: SourceFormat
    files: tuple[Path, ...]  # all that its reader may open, the likeliest main file first
    named: bool = False  # the user gave this very path, rather than a folder above it
    beside_tex: bool = False  # so it may be a figure
    problem: ReadError | None = None  # what rules it out before any reader runs

    @property
    def key(self) -> str:
        """The path as the database records it, even where its bytes are not UTF-8."""
        return _key(self.path)

    @property
    def root(self) -> Path:
        """The folder that holds its files, and that its reader may not leave."""
        return self.path.parent if self.path in self.files else self.path

    def other_keys(self) -> list[str]:
        """Where it was recorded before a lone .tex file grew into a tree, or a tree shrank."""
        if self.format != "latex":
            return []
        return [_key(path) for path in (self.files if self.path == self.root else [self.root])]

    def stamp(self) -> str:
        """Changes when one of its files is touched, and costs no reading."""
        states = [
            (str(file), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in self.files
        ]
        return hashlib.sha256(ascii(states).encode()).hexdigest()

    def digest(self) -> str:
        """Depends on the content alone, so it is the same for a copy on any machine."""
        digests = []
        for file in self.files:
            with file.open("rb") as stream:
                digests.append(hashlib.file_digest(stream, "sha256").digest())
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def _key(path: Path) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")


@dataclass(frozen=True)
class ReadOptions:
    """The outside readers to use in place of the built-in ones."""

    grobid: str | None = None
    latexml: bool = False

    def outside_reader(self, format: SourceFormat) -> str | None:
        if self.grobid and format == "pdf":
            return "grobid"
        return "latexml" if self.latexml and format in ("latex", "archive") else None
