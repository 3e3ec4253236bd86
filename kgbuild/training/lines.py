"""The corpora's text files, plain or gzipped, with errors that name the line."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from kgbuild.errors import KgbuildError

T = TypeVar("T")


def read_lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            yield from lines
    except UnicodeDecodeError as error:
        raise KgbuildError(f"{path} is not UTF-8 text (a gzipped file needs .gz)") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise KgbuildError(f"cannot read {path}: {cause}") from error


def parse_lines(path: Path, parse: Callable[[str], T]) -> list[T]:
    """One paper for each line that is not blank. `parse` refuses a line with ValueError."""
    papers = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                papers.append(parse(line))
        except (ValueError, RecursionError) as error:
            raise KgbuildError(f"{path}, line {number}: {error}") from error
    if not papers:
        raise KgbuildError(f"{path} is empty")
    return papers
