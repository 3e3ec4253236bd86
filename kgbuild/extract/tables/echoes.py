"""Numbers that a paper prints twice: a table that names no dataset may repeat one that does."""

from collections import defaultdict
from itertools import permutations

import numpy as np

from kgbuild.extract.tables.geometry import Floats, Geometry, floats
from kgbuild.extract.tables.mentions import Ints, Ragged
from kgbuild.extract.tables.paper import Paper

_MOST_REPEATS = 5  # a number that is printed more often says nothing
_MOST_NAMED_LINES = 2000


class Echoes:
    """Scores and lines are numbered through the whole paper."""

    def __init__(self, paper: Paper, geometries: list[Geometry]) -> None:
        line_starts = np.cumsum([0, *(geometry.lines for geometry in geometries)])
        self._line_starts = line_starts
        self._line_tables = np.repeat(np.arange(len(geometries)), np.diff(line_starts))
        self.lines = np.concatenate(
            [
                np.column_stack([g.rows, g.cols]) + start
                for g, start in zip(geometries, line_starts, strict=False)
            ]
        )
        self._sizes = np.concatenate([g.line_means(floats(g.sizes))[:, 0] for g in geometries])
        self._tables = self._line_tables[self.lines[:, 0]]
        printed = defaultdict(list)
        numbers = (score.number for table in paper.tables for score in table.layout.scores)
        for index, number in enumerate(numbers):
            text = f"{abs(number.value):.{min(number.decimals, 9)}f}"
            if number.decimals and len(text.replace(".", "").lstrip("0")) > 2:
                printed[text].append(index)
        rare = [scores for scores in printed.values() if len(scores) <= _MOST_REPEATS]
        pairs = np.array([p for scores in rare for p in permutations(scores, 2)], dtype=np.int64)
        pairs = pairs.reshape(-1, 2)
        self._pairs = pairs[self._tables[pairs[:, 0]] != self._tables[pairs[:, 1]]]
        said = paper.stream.find(list(printed))
        said = said.where(said.within(paper.ranges["prose"]))
        scores = Ragged.of([each[:_MOST_REPEATS] for each in printed.values()]).take(said.name)
        self._said = scores.values, paper.stream.sentences[said.start][scores.owners]

    def score_facts(self) -> Floats:
        """Whether each is in an earlier table, in a later one, and in the prose."""
        scores, others = self._pairs.T
        kinds = (scores[others < scores], scores[others > scores], self._said[0])
        return floats(*(np.bincount(kind, minlength=len(self.lines)) > 0 for kind in kinds))

    def links(
        self, table: int, names: Ints, headings: Ragged, captions: Ragged, sentences: Floats
    ) -> Floats:
        """For each line of a table and each name: how well the line's numbers bear the name out.

        `headings` are the names that head each line of the paper, `captions` those in each table's
        caption, and `sentences` tells for each of `names` which sentences hold it.
        """
        first, stop = self._line_starts[table : table + 2]
        links = np.zeros((stop - first, len(names) + 1, 4), dtype=np.float32)
        places = np.full(max(names.max(), headings.values.max(initial=0)) + 1, len(names))
        places[names] = np.arange(len(names))

        def place(found: Ints) -> Ints:
            return np.where(found < len(places), places[found % len(places)], len(names))

        scores, others = self._pairs[self._tables[self._pairs[:, 0]] == table].T
        said = self._tables[self._said[0]] == table
        for side in (0, 1):
            lines = self.lines[scores, side] - first
            for kind, found in (
                (0, headings.take(self.lines[others, 0])),
                (0, headings.take(self.lines[others, 1])),
                (1, captions.take(self._tables[others])),
            ):
                np.add.at(links[..., kind], (lines[found.owners], place(found.values)), 1)
            lines = self.lines[self._said[0][said], side] - first
            np.add.at(links[:, :-1, 2], lines, sentences[:, self._said[1][said]].T)
        links = np.log1p(links) / 2
        elsewhere = (self._line_tables[headings.owners] != table) & (
            place(headings.values) < len(names)
        )
        named = np.flatnonzero(elsewhere)[:_MOST_NAMED_LINES]
        gaps = np.abs(self._sizes[headings.owners[named], None] - self._sizes[None, first:stop])
        np.maximum.at(links[..., 3].T, place(headings.values[named]), np.exp(-15 * gaps))
        return links[:, :-1]
