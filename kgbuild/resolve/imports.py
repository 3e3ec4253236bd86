"""`import pwc`: adding Papers with Code's catalog entries and leaderboard rows."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from msgspec import Struct

from kgbuild.errors import KgbuildError, ReadError
from kgbuild.resolve.keys import digest
from kgbuild.resolve.pwc_dump import WHERE_TO_GET, read_dump
from kgbuild.store.imports import ImportedScore, add_entries, add_scores
from kgbuild.store.rows import IMPORTED
from kgbuild.store.writer import Store

_BATCH = 2000
_DUMP_NAMES = ("datasets", "methods", "evaluation-tables")


class Imported(Struct):
    entries: int = 0  # catalog entries that no earlier import had
    scores: int = 0  # the same, for scores
    relinked: int = 0  # stored papers that were linked again
    failed: list[tuple[str, str]] = []  # path and cause


def dump_files(paths: Iterable[Path]) -> list[Path]:
    """The files given, and those with a dump's name in the folders given."""
    files = []
    for path in paths:
        if not path.exists():
            raise KgbuildError(f"There is no file {path}.")
        found = _dumps_in(path) if path.is_dir() else [path]
        if not found:
            is_parquet = any(path.glob("*.parquet")) or any(path.glob("*/*.parquet"))
            raise KgbuildError(
                f"{path} holds no {' or '.join(_DUMP_NAMES)} .json or .json.gz file"
                f"{', and Parquet is not read' if is_parquet else ''}; {WHERE_TO_GET}."
            )
        files += found
    return files


def _dumps_in(folder: Path) -> list[Path]:
    """The archive puts the day of the snapshot before each name: jul-28-methods.json.gz."""
    files = sorted(file for file in folder.iterdir() if file.is_file())
    return [
        file
        for name in _DUMP_NAMES
        for file in files
        if re.fullmatch(rf"([a-z]{{3}}-\d\d?-)?{name}\.json(\.gz)?", file.name)
    ]


def import_pwc(store: Store, files: Iterable[Path]) -> Imported:
    """Store each file whole or not at all. What is new takes effect at the next refresh."""
    report = Imported()
    for file in files:
        try:
            entries, scores = _import_file(store, file)
        except ReadError as error:
            report.failed.append((str(file), str(error)))
        else:
            report.entries += entries
            report.scores += scores
    return report


def _import_file(store: Store, file: Path) -> tuple[int, int]:
    facts, source_path = read_dump(file), str(file.resolve())
    entries = scores = 0
    with store.transaction():
        while batch := list(islice(facts, _BATCH)):
            found = {_result_id(fact): fact for fact in batch if isinstance(fact, ImportedScore)}
            scores += add_scores(store, source_path, found)
            entries += add_entries(store, (f for f in batch if not isinstance(f, ImportedScore)))
        if scores:
            store.postpone("paper", [IMPORTED])
    return entries, scores


def _result_id(score: ImportedScore) -> str:
    """The same in every dump that has the row, even if its date or its paper's link differs."""
    return digest(
        score.task,
        score.dataset,
        score.subset,
        score.metric,
        score.method,
        score.value,
        score.title,
    )
