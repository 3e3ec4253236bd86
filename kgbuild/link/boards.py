"""Name a leaderboard of Papers with Code so that results in other words meet on it."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgbuild.link.catalog import Catalog
from kgbuild.link.terms import Terms, terms
from kgbuild.result import Name, Split

_SPLIT_IN_NAME = re.compile(r"(?i)[ _-]\(?(?:test(?:-dev)?|(?:mini)?val(?:idation)?|dev)\)?(?= |$)")


class BoardNames(NamedTuple):
    task: Name
    dataset: Name
    metric: Name
    split: Split | None


def board_names(task: str, dataset: str, metric: str, catalog: Catalog) -> BoardNames:
    """Spelled as on the leaderboard, under the keys that its synonyms share.

    A split leaves the dataset's key, so `Cityscapes val` is Cityscapes on dev.
    """
    known_task, known_dataset = catalog.name("task", task), catalog.name("dataset", dataset)
    without_split = catalog.name("dataset", _SPLIT_IN_NAME.sub("", dataset))
    return BoardNames(
        Name("task", known_task.key, task, known_task.pwc_id),
        Name("dataset", without_split.key, dataset, known_dataset.pwc_id or without_split.pwc_id),
        Name("metric", catalog.name("metric", metric).key, metric),
        board_split(dataset, metric),
    )


@lru_cache(maxsize=1 << 14)
def board_split(dataset: str, metric: str) -> Split | None:
    """The split that a leaderboard's names state."""
    words = terms(metric)
    training = "train" in words and len(words) <= 3
    return _stated_split(words) or _stated_split(terms(dataset)) or ("train" if training else None)


def _stated_split(words: Terms) -> Split | None:
    if "test" in words:
        return "test"  # COCO's test-dev too
    return "dev" if "dev" in words else None
