"""What the field calls its datasets and metrics, and which way each metric points.

`kgbuild.training.usual` compiles the table from the labelled tables.
"""

import gzip
import re
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.names.fold import fold
from kgbuild.names.text import key_of

PACKAGED = Path(__file__).parent.parent / "data" / "catalog" / "usual.json.gz"

# On a benchmark that has one measure of answers got right, papers call it any of these.
SHARE_RIGHT = frozenset({"accuracy", "em", "1-pass", "rate-solve", "accuracy-mean"})
UNTELLING = frozenset({"", "score", "scores", "mean", "overall", "all", "total", "performance"})
_ASIDE = re.compile(r"\([^()]*\)|@.*| (?:rate|score)s?$", re.IGNORECASE)


class Metric(Struct, frozen=True, array_like=True):
    name: str
    higher_is_better: bool | None
    bounded: bool  # it is printed both from 0 to 1 and as a percentage


class Usual(Struct):
    datasets: dict[str, str]  # by the letters of a spelling: the usual one
    metric_spellings: dict[str, str]  # the same
    metrics: dict[str, Metric]  # by key
    directions: dict[
        str, bool
    ]  # by a word that settles it at the end of any metric's name: "error"
    measures: dict[str, str]  # by a dataset's key: the key of its one usual metric


@cache
def usual() -> Usual:
    return msgspec.json.decode(gzip.decompress(PACKAGED.read_bytes()), type=Usual)


def usual_dataset(wording: str) -> str:
    return usual().datasets.get(key_of(wording), wording)


@lru_cache(maxsize=1 << 12)
def metric_key(wording: str) -> str:
    return fold("metric", usual().metric_spellings.get(key_of(wording), wording))


@lru_cache(maxsize=1 << 12)
def standard_direction(wording: str) -> bool | None:
    """Whether higher is better, if the metric is known or its words leave no doubt."""
    known = usual().metrics.get(metric_key(wording))
    if known and known.higher_is_better is not None:
        return known.higher_is_better
    said = {usual().directions.get(word) for word in head_words(wording)} - {None}
    return said.pop() if len(said) == 1 else None


def head_words(wording: str) -> list[str]:
    """The last word says what is measured: "rotation error" is one, "error type F1" is none."""
    words = fold("metric", _ASIDE.sub("", wording).strip().rpartition(" ")[2]).split("-")
    return [word for word in words if word[:1].isalpha() and word[1:] and word not in UNTELLING]
