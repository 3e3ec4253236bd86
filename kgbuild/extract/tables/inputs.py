"""One paper as the arrays that the network takes.

A name is a spelling anywhere in the paper, and a use is a name at one table. Everything is numbered
through the whole paper.
"""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kgbuild.extract.tables import wording
from kgbuild.extract.tables.candidates import Candidates, TableNames
from kgbuild.extract.tables.echoes import Echoes
from kgbuild.extract.tables.geometry import Floats, Geometry, floats
from kgbuild.extract.tables.mentions import Ints, Ragged
from kgbuild.extract.tables.paper import Paper, Surroundings
from kgbuild.extract.tables.spans import KINDS
from kgbuild.extract.tables.usage import Usage
from kgbuild.names import vocabulary
from kgbuild.names.text import is_short_for, key_of

if TYPE_CHECKING:
    from kgbuild.link.catalog import Catalog


class Inputs(NamedTuple):
    signs: Ints  # bags, end to end: three a name, two a use, one a label, two a table, and one
    bag_sizes: Ints
    name_facts: Floats
    use_name: Ints
    use_table: Ints
    use_captioned: Ints  # 1 if the table's caption has the name
    use_mentions: Ints  # in the prose
    use_facts: Floats
    context: Ints  # for each table, the uses that are not tied to a heading; padded with -1
    span_use: Ints  # the spans of each label in turn, the whole label first
    span_kind: Ints
    span_place: Ints
    span_counts: Ints
    label_table: Ints
    label_lines: Ints  # its row and its column
    label_offset: Ints  # its first column
    label_facts: Floats
    label_links: Floats  # (labels, context, kinds)
    members: Ints  # pairs of a line and a label in it
    line_table: Ints
    line_facts: Floats
    line_links: Floats  # (lines, context, kinds)
    table_facts: Floats
    score_lines: Ints
    score_places: Ints  # its column, its part of the cell, and how many parts the cell has
    score_facts: Floats
    headings: Ints  # of each score in turn: a label, its relation and its distance
    heading_counts: Ints
    bag_facts: Floats = np.zeros((0, 0), dtype=np.float32)  # the model adds these, from its tallies


@dataclass
class Prepared:
    """The inputs, and what turns the network's choices back into text."""

    paper: Paper
    candidates: Candidates
    names: list[str]
    uses: list[dict[str, int]]  # for each table, by the name's key
    inputs: Inputs


def prepare(paper: Paper, catalog: "Catalog") -> Prepared:
    """The paper has a table with numbers."""
    candidates = Candidates(paper, catalog)
    spellings: dict[str, str] = {}
    uses: list[dict[str, int]] = []
    count = 0
    for table in candidates.tables:
        texts = [*table.context, *(span.text for spans in table.spans for span in spans)]
        keys = dict.fromkeys(map(key_of, texts))
        for text in texts:
            spellings.setdefault(key_of(text), text)
        uses.append({key: count + at for at, key in enumerate(keys)})
        count += len(keys)
    names = list(spellings.values())
    inputs = _Builder(paper, candidates, names, uses).inputs(catalog)
    return Prepared(paper, candidates, names, uses, inputs)


class _Builder:
    def __init__(
        self, paper: Paper, candidates: Candidates, names: list[str], uses: list[dict[str, int]]
    ) -> None:
        self._paper, self._candidates, self._names, self._uses = paper, candidates, names, uses
        numbers = {key_of(name): index for index, name in enumerate(names)}
        self._used = [np.array([numbers[key] for key in keys]) for keys in uses]
        self._use_name = np.concatenate(self._used)
        self._usage = Usage(paper, names)
        self._caption_places = list(map(self._usage.caption_places, paper.tables, self._used))
        self._layouts = [table.layout for table in paper.tables]
        self._geometries = list(map(Geometry, self._layouts))
        self._echoes = Echoes(paper, self._geometries)
        self._label_starts = np.cumsum([0, *(len(layout.labels) for layout in self._layouts)])
        self._line_starts = np.cumsum([0, *(geometry.lines for geometry in self._geometries)])
        self._width = max(len(table.context) for table in candidates.tables)
        self._spans = Ragged.of(
            [
                [numbered[key_of(span.text)] for span in spans]
                for table, numbered in zip(candidates.tables, uses, strict=True)
                for spans in table.spans
            ]
        )

    def inputs(self, catalog: "Catalog") -> Inputs:
        tables, layouts = self._paper.tables, self._layouts
        at_tables = list(map(self._usage.at_table, tables, self._used))
        labels = [cell for layout in layouts for cell in layout.labels]
        label_table = np.repeat(np.arange(len(tables)), np.diff(self._label_starts))
        bags = [
            Ragged.of(list(map(wording.spelling_signs, self._names))),
            self._usage.name_signs(),
            self._usage.topic_signs(),
            *(in_caption for _, in_caption, _ in at_tables),
            *(nearby for _, _, nearby in at_tables),
            Ragged.of([wording.heading_signs(cell.text) for cell in labels]),
            Ragged.of(self._passage_signs()),
        ]
        spans = [s for table in self._candidates.tables for spans in table.spans for s in spans]
        scores = floats(
            np.concatenate([geometry.score_facts for geometry in self._geometries]),
            self._echoes.score_facts(),
        )
        by_table = np.split(scores, np.cumsum([len(layout.scores) for layout in layouts])[:-1])
        members = self._members()
        label_links, line_links = self._links(members)
        headings = [
            [(start + h.label, h.relation, h.distance) for h in layout.headings(score.cell)]
            for layout, start in zip(layouts, self._label_starts.tolist(), strict=False)
            for score in layout.scores
        ]
        heights = np.array([layout.height for layout in layouts])[label_table]
        places = _ints([(cell.row, cell.col) for cell in labels], 2)
        shapes = [facts for geometry in self._geometries for facts in geometry.label_facts()]
        return Inputs(
            signs=np.concatenate([bag.values for bag in bags]),
            bag_sizes=np.concatenate([bag.lengths for bag in bags]),
            name_facts=self._name_facts(catalog, label_table),
            use_name=self._use_name,
            use_table=np.repeat(np.arange(len(tables)), list(map(len, self._uses))),
            use_captioned=(np.concatenate(self._caption_places) >= 0).astype(np.int64),
            use_mentions=self._usage.mention_counts()[self._use_name],
            use_facts=self._use_facts([facts for facts, _, _ in at_tables]),
            context=self._context(),
            span_use=self._spans.values,
            span_kind=np.array([KINDS.index(span.kind) for span in spans], dtype=np.int64),
            span_place=np.array([span.place for span in spans], dtype=np.int64),
            span_counts=self._spans.lengths,
            label_table=label_table,
            label_lines=places
            + np.column_stack([0 * heights, heights])
            + self._line_starts[label_table, None],
            label_offset=places[:, 1],
            label_facts=np.array(
                [
                    (*shape, *wording.heading_facts(cell.text))
                    for shape, cell in zip(shapes, labels, strict=True)
                ],
                dtype=np.float32,
            ),
            label_links=label_links,
            members=members,
            line_table=np.repeat(np.arange(len(tables)), np.diff(self._line_starts)),
            line_facts=np.concatenate(list(map(Geometry.line_facts, self._geometries, by_table))),
            line_links=line_links,
            table_facts=floats(
                [facts.mean(axis=0) for facts in by_table],
                [_table_facts(table, at, len(tables)) for at, table in enumerate(tables)],
            ),
            score_lines=self._echoes.lines,
            score_places=np.concatenate(
                [
                    np.column_stack([g.cols - layout.height, g.parts, g.part_counts])
                    for g, layout in zip(self._geometries, layouts, strict=True)
                ]
            ),
            score_facts=scores,
            headings=_ints([heading for each in headings for heading in each], 3),
            heading_counts=np.array(list(map(len, headings))),
        )

    def _passage_signs(self) -> list[list[int]]:
        tables, paper = self._paper.tables, self._paper
        captions = [
            wording.passage_signs("caption", table.caption, 60) + wording.pair_signs(table.lead, 14)
            for table in tables
        ]
        around = [
            wording.passage_signs("citing", table.citing, 50)
            + 2 * wording.passage_signs("section", table.headings, 12)
            for table in tables
        ]
        opening = wording.passage_signs("paper", f"{paper.title} {paper.abstract}", 70)
        return [*captions, *around, opening]

    def _name_facts(self, catalog: "Catalog", label_table: Ints) -> Floats:
        count = len(self._names)
        wholes = self._use_name[self._spans.values[self._spans.starts]]
        heads = np.bincount(np.unique(label_table * count + wholes) % count, minlength=count)
        initials = "".join(re.findall(r"(?<![^\W_])[A-Z]", self._paper.title)).lower()
        own = {key_of(name): 1 / (1 + rank) for rank, name in enumerate(self._candidates.own)}
        return floats(
            [wording.name_facts(name, catalog) for name in self._names],
            self._usage.name_facts(),
            np.log1p(heads),
            heads / len(self._layouts),
            [own.get(key_of(name), 0) for name in self._names],
            [
                len(stem := name.partition("-")[0].rstrip("0123456789+").lower()) > 2
                and stem in initials
                for name in self._names
            ],
        )

    def _use_facts(self, in_text: list[Floats]) -> Floats:
        count, spans = len(self._use_name), self._spans
        heads = [
            np.bincount(u, minlength=count) for u in (spans.values, spans.values[spans.starts])
        ]
        return floats(np.concatenate(in_text), *(np.log1p(counts) for counts in heads))

    def _context(self) -> Ints:
        context = np.full((len(self._uses), self._width), -1)
        for row, table, uses in zip(context, self._candidates.tables, self._uses, strict=True):
            row[: len(table.context)] = [uses[key_of(text)] for text in table.context]
        return context

    def _members(self) -> Ints:
        return _ints(
            [
                (self._line_starts[at] + offset + line, self._label_starts[at] + label)
                for at, layout in enumerate(self._layouts)
                for offset, lines in ((0, layout.in_row), (layout.height, layout.in_column))
                for line, labels in lines.items()
                for label in labels
            ],
            2,
        )

    def _links(self, members: Ints) -> tuple[Floats, Floats]:
        """How each label, and each line, bears on each name of its table's context."""
        usage, places = self._usage, self._caption_places
        spans = self._spans.take(members[:, 1])
        headings = Ragged.grouped(
            self._use_name[spans.values], members[spans.owners, 0], self._line_starts[-1]
        )
        captions = Ragged.of([u[p >= 0].tolist() for u, p in zip(self._used, places, strict=True)])
        wholes = self._spans.values[self._spans.starts]
        in_caption = np.concatenate(places)
        of_labels = np.zeros((len(wholes), self._width, 6), dtype=np.float16)
        of_lines = np.zeros((self._line_starts[-1], self._width, 4), dtype=np.float16)
        for at, names in enumerate(self._candidates.tables):
            count, labels = len(names.context), slice(*self._label_starts[at : at + 2])
            context = self._used[at][:count]
            sentences = usage.sentences(context).astype(np.float32)
            links = of_labels[labels, :count]
            links[..., :3] = _alike(names)
            links[..., 3] = np.log1p(usage.sentences(self._use_name[wholes[labels]]) @ sentences.T)
            here, there = in_caption[wholes[labels], None], places[at][None, :count]
            near = np.exp(-np.abs(there - here) / 6) * (here >= 0) * (there >= 0)
            links[..., 4], links[..., 5] = near * (there < here), near * (there > here)
            lines = slice(*self._line_starts[at : at + 2])
            of_lines[lines, :count] = self._echoes.links(at, context, headings, captions, sentences)
        return of_labels, of_lines


def _ints(rows: list[tuple[int, ...]], width: int) -> Ints:
    return np.array(rows, dtype=np.int64).reshape(-1, width)


def _alike(names: TableNames) -> Floats:
    """Whether each label holds each name of the context, is held by it, or is short for it."""
    by_initial: dict[str, list[int]] = {}
    keys = list(map(key_of, names.context))
    for index, key in enumerate(keys):
        by_initial.setdefault(key[0], []).append(index)
    alike = np.zeros((len(names.spans), len(keys), 3), dtype=np.float32)
    for row, spans in zip(alike, names.spans, strict=True):
        if len(label := key_of(spans[0].text)) > 1:
            row[[at for at, key in enumerate(keys) if key in label and len(key) > 1], 0] = 1
            row[[at for at, key in enumerate(keys) if label in key], 1] = 1
            longer = (at for at in by_initial.get(label[0], ()) if len(keys[at]) > len(label))
            row[[at for at in longer if is_short_for(label, keys[at])], 2] = 1
    return alike


def _table_facts(table: Surroundings, place: int, count: int) -> tuple[float, ...]:
    layout, (sibling, siblings) = table.layout, table.siblings
    kinds = (vocabulary.ABLATION, vocabulary.COMPARISON, vocabulary.NOT_RESULTS, vocabulary.METRIC)
    return (
        *(
            bool(k.search(text))
            for k in kinds
            for text in (table.lead, table.citing, table.headings)
        ),
        *(bool(split.search(table.caption)) for split in vocabulary.SPLITS.values()),
        np.log(layout.height) / 2,
        np.log(layout.width) / 2,
        np.log(len(layout.scores)) / 3,
        bool(layout.ticks),
        any(cell.citations for cell in layout.labels),
        not table.caption,
        not table.citing,
        table.in_appendix,
        siblings > 1,
        sibling / siblings,
        place == 0,
        np.log1p(place) / 2,
        np.log(count) / 2,
    )
