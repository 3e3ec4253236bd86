"""From the network's choices to facts in the paper's words."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from kgbuild.document import Cell
from kgbuild.extract.tables.choices import Choices
from kgbuild.extract.tables.geometry import Floats, group_mean
from kgbuild.extract.tables.inputs import Prepared
from kgbuild.extract.tables.namesakes import about, conditions, direct_headings, tell_apart
from kgbuild.extract.tables.network import FLAGS, NAME_KINDS, POINTERS, SPECIAL
from kgbuild.extract.tables.paper import Surroundings
from kgbuild.extract.tables.spans import bare
from kgbuild.extract.tables.stated import Said, Stated, is_gain
from kgbuild.layout import Layout
from kgbuild.legend import Fact, Source
from kgbuild.names import vocabulary
from kgbuild.names.methods import by_its_authors, full_name, without_asides
from kgbuild.names.splits import split_in_prose, split_of
from kgbuild.names.text import key_of, words_of
from kgbuild.numbers import parse_numbers

# Each is the least chance.
_SCORE, _LIKELY, _SURE = 0.3, 0.5, 0.75
_OWN_NAME = 0.3
_IN_METHOD = 0.1  # for a second heading to join the method's name
_CONDITION, _MAYBE_SUBSET = 0.35, 0.03  # for a heading to be kept as a condition
_DESCRIBES = re.compile(r"(?i)architecture|type|category|venue|size|param|modality|source")


class Weighed(NamedTuple):
    """A heading of one score, with the chance that it holds each thing."""

    cell: Cell
    label: float
    base: float
    dataset: float
    metric: float
    subset: float
    subset2: float
    condition: float


def own_name(prepared: Prepared, choices: Choices) -> str:
    """What the paper calls its method, or else nothing."""
    chances = choices.name_kinds[:, NAME_KINDS.index("own")]
    offered = set(map(key_of, prepared.candidates.own))
    likely = (index for index in np.argsort(-chances)[:10] if chances[index] >= _OWN_NAME)
    names = (prepared.names[index] for index in likely)
    return next((n for n in names if key_of(n) in offered and not vocabulary.OWN.search(n)), "")


def standing_by_name(prepared: Prepared, choices: Choices) -> Floats:
    """The flags. A name means one method throughout a paper, so its rows vote on whose it is."""
    uses = choices.uses[:, [POINTERS.index("label"), POINTERS.index("base")]]
    names = np.where(uses < SPECIAL, -1, prepared.inputs.use_name[np.maximum(uses - SPECIAL, 0)])
    methods = np.unique(names, axis=0, return_inverse=True)[1].ravel()
    flags, named = choices.flags.copy(), (names >= 0).any(axis=1)
    for flag, share in (("own", 0.8), ("ablation", 0.4)):
        column = flags[:, FLAGS.index(flag)]
        column += share * named * (group_mean(column, methods) - column)
    return flags


def facts_of(prepared: Prepared, choices: Choices) -> list[list[Fact]]:
    """For each number of the paper in turn. One that is no score has none."""
    names = prepared.candidates.tables
    spans = [Said(s.text, "heading") for table in names for each in table.spans for s in each]
    own = own_name(prepared, choices) or by_its_authors(prepared.paper.document) or ""
    uses, chosen_spans = choices.uses.tolist(), choices.spans.tolist()
    flags = standing_by_name(prepared, choices).tolist()
    weights = iter(choices.headings.tolist())
    found: list[list[Fact]] = []
    for table, offered, numbered in zip(prepared.paper.tables, names, prepared.uses, strict=True):
        layout, first = table.layout, len(found)
        context = {numbered[key_of(text)] + SPECIAL: text for text in offered.context}
        chosen = set(choices.uses[first : first + len(layout.scores)].flat) & context.keys()
        outside = {use: Said(context[use], _source(context[use], table)) for use in chosen}
        splits, has_bold = _splits(table), any(score.cell.bold for score in layout.scores)
        stated = Stated(table)
        for index, score in enumerate(layout.scores, first):
            labels = [layout.labels[heading.label] for heading in layout.headings(score.cell)]
            headings = [
                Weighed(*pair[:1], *pair[1])
                for pair in zip(labels, islice(weights, len(labels)), strict=True)
            ]
            chances = dict(zip(FLAGS, flags[index], strict=True))
            if chances["score"] < _SCORE or is_gain(direct_headings(layout, score.cell)):
                found.append([])
                continue
            picks = zip(POINTERS, chosen_spans[index], uses[index], strict=True)
            said = {
                pointer: spans[span] if span >= 0 else outside[use]
                for pointer, span, use in picks
                if use >= SPECIAL
            }
            said = stated.completed(said, score, labels)
            headings = [h for h in headings if not layout.is_blank_for(score.cell, h.cell)]
            naming = [h for h in headings if _may_name_method(layout, h, score.cell)]
            facts = [
                *_method(said, naming, own if chances["own"] >= _LIKELY else ""),
                *_board(said),
                *_standing(chances),
                *_split(chances, labels, layout.stack(score.cell), splits),
                *_direction(chances["lower"], labels, has_bold),
            ]
            kept = (heading.cell for heading in headings if _is_condition(heading))
            found.append(facts + list(conditions(layout, score.cell, kept, facts)))
        tell_apart(layout, found[first:])
    return found


def _may_name_method(layout: Layout, heading: Weighed, score: Cell) -> bool:
    """A size, or a cell of a column such as "Architecture", only describes it."""
    if heading.label + heading.base < _IN_METHOD or parse_numbers(heading.cell.text):
        return False
    return not _DESCRIBES.search(about(layout, heading.cell, score))


def _is_condition(heading: Weighed) -> bool:
    """What may have been a subset is kept too, unless the heading holds just that."""
    as_subset = heading.subset + heading.subset2
    stated = heading.condition >= _CONDITION or heading.label + heading.base >= _IN_METHOD
    return stated or _MAYBE_SUBSET <= as_subset < _SURE


def _source(name: str, table: Surroundings) -> Source:
    places: dict[Source, str] = {
        "caption": table.caption,
        "table": "\n".join(cell.text for cell in table.layout.labels),
        "nearby": f"{table.headings}\n{table.nearby}",
    }
    wanted = f" {' '.join(words_of(name))} "
    found = (place for place, text in places.items() if wanted in f" {' '.join(words_of(text))} ")
    return next(found, "paper")


def _method(said: dict[str, Said], headings: list[Weighed], own: str) -> Iterator[Fact]:
    nothing = Said("", "paper")
    label, base = said.get("label", nothing), said.get("base", nothing)
    if label.text:
        yield Fact("label", *label)
    name = full_name(label.text, base.text, own)
    named = {word for each in said.values() for word in words_of(each.text)}
    # Where it is unclear which of two headings names the method, both do.
    others = [
        full_name(bare(heading.cell.text), "", own)
        for heading in headings
        if not named.issuperset(words_of(without_asides(bare(heading.cell.text))))
    ]
    others = [other for other in dict.fromkeys(others) if key_of(other) not in key_of(name)]
    if name := f"{name} ({', '.join(others)})" if name and others else name or " ".join(others):
        yield Fact("method", name, "heading" if label.text or others else base.source)


def _board(said: dict[str, Said]) -> Iterator[Fact]:
    if "dataset" in said:
        yield Fact("dataset", *said["dataset"])
    if "metric" in said:
        yield Fact("metric", *said["metric"])
    taken = {key_of(said[pointer].text) for pointer in ("dataset", "metric") if pointer in said}
    parts = {key_of(said[p].text): said[p] for p in ("subset", "subset2") if p in said}
    if subset := [part for key, part in parts.items() if key not in taken]:
        yield Fact("subset", " ".join(part.text for part in subset), subset[0].source)


def _standing(chances: dict[str, float]) -> Iterator[Fact]:
    if chances["own"] >= _LIKELY:
        yield Fact("role", "own", "model")
        if chances["ablation"] >= _LIKELY:
            yield Fact("ablation", "yes", "model")


def _splits(table: Surroundings) -> list[Fact]:
    """What the texts about a table say, the nearest first."""
    texts: list[tuple[str, Source]] = [(table.part, "caption"), (table.lead, "caption")]
    texts += [(table.caption, "caption"), (table.citing, "nearby")]
    return [
        Fact("split", split, source) for text, source in texts if (split := split_in_prose(text))
    ]


def _split(
    chances: dict[str, float], labels: list[Cell], above: list[Cell], in_texts: list[Fact]
) -> list[Fact]:
    """A split must be stated. Unless it heads the score's column, the model must agree."""
    in_headings = (split_of(label.text) for label in labels)
    stated = [Fact("split", split, "heading") for split in in_headings if split] + in_texts
    likely = {split for split in ("dev", "train") if chances[split] >= _LIKELY} or {"test"}
    if {split_of(label.text) for label in above} - {None} == {"dev"}:
        likely = {"dev"}
    return [fact for fact in stated[:1] if fact.value in likely]


def _direction(lower: float, labels: list[Cell], has_bold: bool) -> Iterator[Fact]:
    """What the table shows: by an arrow, or by which cells are bold."""
    arrows = {bool(arrow[1]) for label in labels for arrow in vocabulary.ARROW.finditer(label.text)}
    if len(arrows) == 1:
        yield Fact("better", "low" if arrows.pop() else "high", "heading")
    elif has_bold and max(lower, 1 - lower) >= _SURE:
        yield Fact("better", "low" if lower > _LIKELY else "high", "model")
