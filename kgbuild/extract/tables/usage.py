"""Where a paper uses each name, and among which words."""

import numpy as np
from numpy.typing import NDArray

from kgbuild.extract.tables.geometry import Floats, floats
from kgbuild.extract.tables.mentions import Ints, Mentions, Ragged
from kgbuild.extract.tables.paper import Paper, Range, Surroundings

_NEIGHBOURS = (-3, -2, -1, 0, 1)  # words before a mention, and from its end on
_MOST_MENTIONS = 8
_FIRST_MENTIONS, _REACH = 3, 12  # and how many words before each
_FAR = 20_000  # words


class Usage:
    def __init__(self, paper: Paper, names: list[str]) -> None:
        self._paper, self._count = paper, len(names)
        self._ranges = paper.ranges
        self.all = paper.stream.find(names)
        self.whole = self.all.where(self.all.whole)
        self.in_prose = self.whole.where(self.whole.within(self._ranges["prose"]))

    def name_facts(self) -> Floats:
        whole, count = self.whole, self._count
        totals = [np.bincount(m.name, minlength=count) for m in (self.all, whole)]
        first = np.full(count, _FAR)
        np.minimum.at(first, self.in_prose.name, self.in_prose.start)
        counts = _counts(whole, list(self._ranges.values()), count)
        return floats(
            np.log1p(counts) / 2,
            counts > 0,
            np.log1p(totals[0]) / 2,
            totals[1] / np.maximum(totals[0], 1),
            np.bincount(whole.name, whole.exact, count) / np.maximum(totals[1], 1),
            np.log1p(first) / 5 - 1,
        )

    def name_signs(self) -> Ragged:
        return self._neighbours(self.in_prose, self._count, _MOST_MENTIONS, 0)

    def mention_counts(self) -> Ints:
        return np.bincount(self.in_prose.name, minlength=self._count)

    def topic_signs(self) -> Ragged:
        """The words of the sentences that first mention each name, in no order."""
        stream, mentions, totals = self._paper.stream, self.in_prose, self.mention_counts()
        order = np.arange(len(mentions.name)) - (np.cumsum(totals) - totals)[mentions.name]
        kept = mentions.where(order < _FIRST_MENTIONS)
        steps = np.arange(1, _REACH + 1)
        places = np.hstack([kept.start[:, None] - steps, kept.stop[:, None] + steps[:6] - 1])
        places = np.clip(places, 0, len(stream) - 1)
        beside = stream.sentences[places] == stream.sentences[kept.start, None]
        sizes = np.bincount(kept.name, beside.sum(axis=1), self._count).astype(np.int64)
        return Ragged(stream.words[places[beside]].astype(np.int64), sizes)

    def at_table(self, table: Surroundings, names: Ints) -> tuple[Floats, Ragged, Ragged]:
        """Facts, and the words beside the names in the caption and in the text around."""
        whole, count, ranges = self.whole.of(names), len(names), table.ranges
        counts = _counts(whole, list(ranges.values()), count)
        prose = whole.where(whole.within(self._ranges["prose"]))
        before, after = np.full((2, count), _FAR)
        earlier = prose.start < table.anchor
        np.minimum.at(before, prose.name[earlier], table.anchor - prose.start[earlier])
        np.minimum.at(after, prose.name[~earlier], prose.start[~earlier] - table.anchor)
        place = self.caption_places(table, names)
        facts = floats(
            np.log1p(counts) / 2,
            counts > 0,
            _counts(self.all.of(names), [ranges["caption"], ranges["cells"]], count) > 0,
            np.log1p(before) / 5 - 1,
            np.log1p(after) / 5 - 1,
            np.where(place >= 0, 1 - np.log1p(np.abs(place)) / 5, 0),
        )
        in_caption = whole.where(whole.within(ranges["caption"]))
        nearby = whole.where(whole.within(ranges["nearby"] or ranges["section"]))
        return (
            facts,
            self._neighbours(in_caption, count, 2, 1),
            self._neighbours(nearby, count, 3, 0),
        )

    def caption_places(self, table: Surroundings, names: Ints) -> Ints:
        """At which word of the caption each name first stands, or -1."""
        mentions = self.all.of(names)
        mentions = mentions.where(mentions.within(table.ranges["caption"]))
        places = np.full(len(names), _FAR)
        np.minimum.at(places, mentions.name, mentions.start - table.ranges["caption"][0][0])
        return np.where(places < _FAR, places, -1)

    def sentences(self, names: Ints) -> NDArray[np.bool_]:
        """For each name, which sentences of the prose hold it."""
        stream, mentions = self._paper.stream, self.in_prose.of(names)
        end = self._ranges["prose"][0][1]
        held = np.zeros((len(names), stream.sentences[end - 1] + 1 if end else 0), dtype=bool)
        held[mentions.name, stream.sentences[mentions.start]] = True
        return held

    def _neighbours(self, mentions: Mentions, count: int, most: int, kind: int) -> Ragged:
        stream = self._paper.stream
        totals = np.bincount(mentions.name, minlength=count)
        order = np.arange(len(mentions.name)) - (np.cumsum(totals) - totals)[mentions.name]
        kept = mentions.where(order % -(-totals[mentions.name] // most) == 0)
        words = np.concatenate([stream.words, np.zeros(4, dtype=np.uint32)])
        columns = [words[(kept.start if step < 0 else kept.stop) + step] for step in _NEIGHBOURS]
        columns += [stream.gaps[kept.start], stream.gaps[kept.stop]]
        places = np.arange(len(columns)) + 1 + kind * len(columns)
        signs = (np.column_stack(columns).astype(np.int64) * 31 + places) % 2**32
        return Ragged(signs.ravel(), np.bincount(kept.name, minlength=count) * len(columns))


def _counts(mentions: Mentions, parts: list[list[Range]], count: int) -> Floats:
    return floats(*(np.bincount(mentions.name, mentions.within(part), count) for part in parts))
