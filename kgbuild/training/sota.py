"""The SOTA? corpus: papers as LaTeX, each with the results that Papers with Code lists for it."""

import ast
import math
import re
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import KgbuildError

_NUMBER = re.compile(r"\d+(?:\.\d+)?|\.\d+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class Label(NamedTuple):
    task: str
    dataset: str
    metric: str
    value: float


def paper_folders(corpus: Path) -> list[Path]:
    folders = sorted(file.parent for file in corpus.glob("*/annotations.json"))
    if not folders:
        raise KgbuildError(f"{corpus} has no <id>/annotations.json; unpack the SOTA? corpus there")
    return folders


def read_labels(folder: Path) -> list[Label]:
    """Despite its name, the file holds a Python literal, or the word `unanswerable`."""
    text = (folder / "annotations.json").read_text(encoding="utf-8").strip()
    try:
        return _labels(text) if text[:1] == "[" else []
    except (SyntaxError, ValueError, LookupError, TypeError) as error:
        raise KgbuildError(f"{folder} has a damaged annotations.json: {error!r}") from error


def _labels(text: str) -> list[Label]:
    rows = [row["LEADERBOARD"] for row in ast.literal_eval(text)]
    labels = (
        Label(row["Task"], row["Dataset"], row["Metric"], float(number[0]))
        for row in rows
        if (number := _NUMBER.search(_THOUSANDS.sub("", row["Score"])))
    )
    return sorted(set(labels))


def same_value(printed: float, labelled: float) -> bool:
    """Equal, whether either is written as a fraction or as a percentage."""
    return any(math.isclose(abs(printed) * scale, labelled) for scale in (1, 100, 0.01))
