"""Count what each sign goes with, one vote a paper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgbuild.extract.tables.geometry import Floats, floats
from kgbuild.extract.tables.inputs import Inputs
from kgbuild.extract.tables.mentions import Ints
from kgbuild.extract.tables.network import NOTHING, POINTERS, SPECIAL
from kgbuild.extract.tables.pairings import name_signs, pair_of, whole_labels
from kgbuild.extract.tables.tallies import (
    FEWEST_PAPERS,
    OUTCOMES,
    SLOTS,
    Tallies,
    bag_counts,
    bag_facts,
    slots_of,
)
from kgbuild.extract.tables.wording import spelling_signs
from kgbuild.layout import Relation
from kgbuild.training.tables.targets import Example

_DIRECT = [Relation.ABOVE, Relation.LEFT, Relation.GROUP]
_ACCURACY = [spelling_signs(name)[0] for name in ("accuracy", "acc", "top-1 accuracy")]


class _Vote(NamedTuple):
    slots: Ints
    shares: Floats


def tally(examples: Sequence[Example]) -> tuple[Tallies, list[Floats]]:
    """The tallies, and for each paper the facts of its bags as the other papers give them."""
    totals = np.zeros((SLOTS, OUTCOMES + 1), dtype=np.float32)
    kinds = np.zeros((len(bag_counts(examples[0].inputs)), OUTCOMES + 1))
    votes = []
    for example in examples:
        outcomes = _outcomes(example)
        counts = bag_counts(example.inputs)
        kinds += np.add.reduceat(outcomes, np.cumsum(counts) - counts)
        votes.append(_vote(example.inputs, outcomes))
        totals[votes[-1].slots] += floats(votes[-1].shares, np.ones(len(votes[-1].slots)))
    usual = (kinds[:, :-1] / np.maximum(kinds[:, -1:], 1)).astype(np.float32)
    facts = [_left_out(e.inputs, v, totals, usual) for e, v in zip(examples, votes, strict=True)]
    slots = np.union1d(np.flatnonzero(totals[:, -1] >= FEWEST_PAPERS), [0])
    papers = totals[slots, -1]
    return Tallies(slots, papers, totals[slots, :-1] / np.maximum(papers, 1)[:, None], usual), facts


def pairs_in(example: Example) -> Ints:
    """Each heading and dataset of a score, alone and with its dataset and its metric."""
    inputs, targets = example
    signs = np.append(name_signs(inputs), 0)
    named = targets.right[:, [POINTERS.index("dataset"), POINTERS.index("metric")], :2]
    named = signs[np.maximum(named - SPECIAL, -1)].reshape(len(named), -1)
    scores = np.repeat(np.arange(len(named)), inputs.heading_counts)
    direct = np.isin(inputs.headings[:, 1], _DIRECT)
    firsts = np.concatenate([signs[whole_labels(inputs)][inputs.headings[direct, 0]], named[:, 0]])
    scores = np.concatenate([scores[direct], np.arange(len(named))])
    kept = (firsts > 0) & (targets.flags[scores, 0] > 0)
    return np.unique(pair_of(firsts[kept, None], np.pad(named[scores[kept]], [(0, 0), (0, 1)])))


def _vote(inputs: Inputs, outcomes: Floats) -> _Vote:
    slots, _ = slots_of(inputs)
    bags = np.repeat(np.arange(len(outcomes)), inputs.bag_sizes)
    counted = outcomes[bags, -1] > 0
    slots, bags = slots[counted], bags[counted]
    order = np.argsort(slots)
    distinct, starts = np.unique(slots[order], return_index=True)
    sums = np.add.reduceat(outcomes[bags[order]], starts)
    return _Vote(distinct, (sums[:, :-1] / sums[:, -1:]).astype(np.float16))


def _left_out(inputs: Inputs, vote: _Vote, totals: Floats, usual: Floats) -> Floats:
    slots, kinds = slots_of(inputs)
    own = floats(vote.shares, np.ones(len(vote.slots)))
    totals[vote.slots] -= own
    others = np.maximum(totals[slots], 0)
    totals[vote.slots] += own
    papers = others[:, -1] * (others[:, -1] >= FEWEST_PAPERS)
    return bag_facts(inputs, papers, others[:, :-1] / np.maximum(papers, 1)[:, None], usual[kinds])


def _means(values: Floats, owners: Ints, count: int) -> Floats:
    sums = floats(*(np.bincount(owners, column, count) for column in values.T))
    return sums / np.maximum(np.bincount(owners, minlength=count), 1)[:, None]


def _outcomes(example: Example) -> Floats:
    """For each bag its outcomes, and last whether they are known."""
    inputs, targets = example
    tables = inputs.line_table[inputs.score_lines[:, 0]]
    known = np.isin(np.arange(len(inputs.context)), tables[targets.labelled])
    _, own, ablation, lower = targets.flags[:, :4].T > 0
    label, base, dataset, metric, subset, _ = targets.right.transpose(1, 0, 2)

    metrics = name_signs(inputs)[np.maximum(metric[:, 0] - SPECIAL, 0)]
    is_accuracy = np.isin(metrics, _ACCURACY) & (metric[:, 0] >= SPECIAL)

    def chosen(*rights: Ints) -> Floats:
        uses = np.concatenate([right.ravel() for right in rights]) - SPECIAL
        return np.bincount(uses[uses >= 0], minlength=len(inputs.use_name)) > 0

    scores = np.repeat(np.arange(len(tables)), inputs.heading_counts)
    headings, relations, _ = inputs.headings.T
    direct = np.isin(relations, _DIRECT)
    flags = floats(targets.flags[scores, :5], targets.conditions)
    of_labels = _means(flags[direct], headings[direct], len(inputs.label_table))
    wholes = whole_labels(inputs)
    heads = np.isin(np.arange(len(wholes)), headings[direct]) & known[inputs.label_table]
    of_uses = floats(
        chosen(dataset),
        chosen(metric),
        chosen(subset, targets.right[:, POINTERS.index("subset2")]),
        chosen(label[own & ~ablation], base[own]),
        chosen(label[~own], base[~own]),
        chosen(metric[lower]),
        chosen(wholes[heads & (of_labels[:, -1] > 0.5)] + SPECIAL),
        chosen(wholes[heads & (of_labels[:, 0] < 0.2)] + SPECIAL),
        chosen(dataset[is_accuracy]),
        chosen(dataset[subset[:, 0] > NOTHING]),
        known[inputs.use_table],
    )
    of_names = _means(of_uses, inputs.use_name, len(inputs.name_facts)) > 0
    of_labels = floats(of_labels, of_uses[wholes][:, [0, 1, 2, 4]], heads)
    unnamed = [right[:, 0] == NOTHING for right in (label, base, dataset, subset)]
    of_scores = floats(targets.flags[:, :5], *unnamed, is_accuracy)
    of_tables = floats(_means(of_scores, tables, len(known)), known)
    of_paper = of_tables[known].mean(axis=0, keepdims=True)
    outcomes = np.vstack([*[of_names] * 3, *[of_uses] * 2, of_labels, *[of_tables] * 2, of_paper])
    return np.asarray(outcomes * outcomes[:, -1:])
