"""The split of a dataset that a phrase names."""

import re
from functools import lru_cache

from kgbuild.names.vocabulary import SPLIT_IN_PROSE, SPLITS
from kgbuild.result import Split


@lru_cache(maxsize=1 << 14)
def split_of(heading: str) -> Split | None:
    """None if it names several."""
    if SPLITS["test"].search(heading):
        return None if SPLITS["dev"].search(SPLITS["test"].sub("", heading)) else "test"
    if SPLITS["dev"].search(heading):
        return "dev"
    return "train" if SPLITS["train"].search(heading) else None


def split_in_prose(text: str) -> Split | None:
    return split_of(" ".join(SPLIT_IN_PROSE.findall(text)))


@lru_cache(maxsize=1 << 14)
def without_split(heading: str) -> str:
    split = split_of(heading)
    rest = SPLITS[split].sub(" ", heading) if split else heading
    return re.sub(r"(?i)\b(?:set|split)\b", "", rest) if split else rest
