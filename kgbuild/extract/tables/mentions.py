"""A paper as one stream of words, in which many names are looked up at once."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbuild.names.text import WORD

Ints = NDArray[Any]  # of whole numbers
Hashes = NDArray[np.uint32]

_LONGEST_NAME = 6  # words; a longer name is found by its beginning
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SENTENCE_GAP = re.compile(r"\n|[.!?][ )]")


class Ragged(NamedTuple):
    """Lists of different lengths, end to end."""

    values: Ints
    lengths: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Ragged":
        values = [value for each in lists for value in each]
        return cls(
            np.array(values, dtype=np.int64), np.array(list(map(len, lists)), dtype=np.int64)
        )

    @classmethod
    def grouped(cls, values: Ints, owners: Ints, count: int) -> "Ragged":
        return cls(values[np.argsort(owners, kind="stable")], np.bincount(owners, minlength=count))

    @property
    def starts(self) -> Ints:
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    @property
    def owners(self) -> Ints:
        """For each value, which list it is in."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def take(self, lists: Ints) -> "Ragged":
        lengths = self.lengths[lists]
        return Ragged(self.values[runs(self.starts[lists], lengths)], lengths)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges of these starts and lengths, end to end."""
    shifts = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    return np.asarray(shifts + np.arange(lengths.sum()))


@lru_cache(maxsize=1 << 16)
def hashed(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _hashes(texts: Iterable[str]) -> Hashes:
    return np.fromiter(map(hashed, texts), dtype=np.uint32)


class Stream:
    """The words of some passages. A place in it is the index of a word."""

    def __init__(self, passages: Sequence[str]) -> None:
        parts = WORD.split(unicodedata.normalize("NFKC", "\n".join(passages)))
        spelled, gaps = parts[1::2], parts[::2]
        self.words = _hashes(map(str.lower, spelled))
        self.spellings = _hashes(spelled)
        self.gaps = _hashes(gaps)  # the one before each word, and one after the last
        kinds = {gap: (gap in ("", "-", "@"), bool(_SENTENCE_GAP.search(gap))) for gap in set(gaps)}
        self.glued, ends_sentence = np.array([kinds[gap] for gap in gaps], dtype=bool).T
        self.glued[[0, -1]] = False
        abbreviations = _hashes(["al", "g", "e", "vs", "tab", "fig", "sec", "eq"])
        ends_sentence[1:] &= ~np.isin(self.words, abbreviations)
        self.sentences = np.cumsum(ends_sentence)[:-1]
        offsets = np.cumsum(np.fromiter(map(len, parts), dtype=np.int64))[:-1:2]
        sizes = [len(unicodedata.normalize("NFKC", passage)) + 1 for passage in passages]
        self._offsets, self._passage_offsets = offsets, np.cumsum([0, *sizes])
        self.bounds = np.searchsorted(offsets, self._passage_offsets)  # where each passage starts

    def __len__(self) -> int:
        return len(self.words)

    def place(self, passage: int, offset: int) -> int:
        """Of the word at about this character of a passage."""
        return int(np.searchsorted(self._offsets, self._passage_offsets[passage] + offset))

    def find(self, names: Sequence[str]) -> "Mentions":
        spelled = [WORD.findall(unicodedata.normalize("NFKC", n))[:_LONGEST_NAME] for n in names]
        sizes = np.array(list(map(len, spelled)), dtype=np.int64)
        owners, places, exact = [], [], []
        grams, spelled_grams = np.zeros((2, len(self)), dtype=np.uint64)
        for size in range(1, min(_LONGEST_NAME, len(self)) + 1):
            count = len(self) - size + 1
            grams = grams[:count] * _MULTIPLIER + self.words[size - 1 :]
            spelled_grams = spelled_grams[:count] * _MULTIPLIER + self.spellings[size - 1 :]
            if not len(chosen := np.flatnonzero(sizes == size)):
                continue
            words = [word for index in chosen for word in spelled[index]]
            keys = _gram(_hashes(map(str.lower, words)), size)
            order = np.argsort(grams, kind="stable")
            first, stop = (np.searchsorted(grams[order], keys, side) for side in ("left", "right"))
            places.append(order[runs(first, stop - first)])
            owners.append(np.repeat(chosen, stop - first))
            wanted = np.repeat(_gram(_hashes(words), size), stop - first)
            exact.append(spelled_grams[places[-1]] == wanted)
        name, start, same = (
            np.concatenate([*a, []]).astype(np.int64) for a in (owners, places, exact)
        )
        order = np.lexsort((start, name))
        name, start = name[order], start[order]
        stop = start + sizes[name]
        whole = ~self.glued[start] & ~self.glued[stop]
        return Mentions(name, start, stop, whole, same[order].astype(bool))


def _gram(hashes: Hashes, size: int) -> NDArray[np.uint64]:
    total = np.zeros(len(hashes) // size, dtype=np.uint64)
    for column in hashes.reshape(-1, size).T:
        total = total * _MULTIPLIER + column
    return total


class Mentions(NamedTuple):
    """In the order of their names, and then of their places."""

    name: Ints
    start: Ints
    stop: Ints
    whole: NDArray[np.bool_]  # not "CIFAR" in "CIFAR-10"
    exact: NDArray[np.bool_]  # in the same case

    def where(self, kept: NDArray[np.bool_] | Ints) -> "Mentions":
        return Mentions(*(column[kept] for column in self))

    def of(self, names: Ints) -> "Mentions":
        """Those of some names, which are numbered anew from 0."""
        first, stop = (np.searchsorted(self.name, names, side) for side in ("left", "right"))
        owners = np.repeat(np.arange(len(names)), stop - first)
        return self.where(runs(first, stop - first))._replace(name=owners)

    def within(self, ranges: Iterable[tuple[int, int]]) -> NDArray[np.bool_]:
        inside = np.zeros(len(self.start), dtype=bool)
        for first, stop in ranges:
            inside |= (self.start >= first) & (self.start < stop)
        return inside
