"""What each sign has gone with in training: "MSE" with a metric, "on the" with a dataset.

A sign is a hashed word, shape or part of a word, and a bag is the signs of one thing.

A network that learned a vector for a rare sign would learn the few papers that have it by heart.
It sees these tallies instead, and in training each paper's own share is taken out of them.
"""

from dataclasses import dataclass

import numpy as np

from kgbuild.extract.tables.geometry import Floats
from kgbuild.extract.tables.inputs import Inputs
from kgbuild.extract.tables.mentions import Ints, Ragged

SLOTS = 1 << 24
OUTCOMES = 10  # what they are depends on the kind of bag
POOLED = 2 * (OUTCOMES + 1)  # the facts of a bag as a whole; those of its first signs follow
FEWEST_PAPERS = 3
_PRIOR_PAPERS = 2.0
_SINGLED_OUT = 2  # a bag's first signs: of a spelling, the whole and its last word


def bag_counts(inputs: Inputs) -> list[int]:
    """How many bags there are of each kind."""
    names, uses, tables = len(inputs.name_facts), len(inputs.use_name), len(inputs.context)
    return [names, names, names, uses, uses, len(inputs.label_table), tables, tables, 1]


def slots_of(inputs: Inputs) -> tuple[Ints, Ints]:
    """For each sign its slot, and the kind of its bag."""
    counts = bag_counts(inputs)
    kinds = np.repeat(np.repeat(np.arange(len(counts)), counts), inputs.bag_sizes)
    return (inputs.signs + kinds * 0x9E3779B1) % SLOTS, kinds


@dataclass(frozen=True)
class Tallies:
    slots: Ints  # sorted
    papers: Floats
    shares: Floats  # (slots, outcomes)
    usual: Floats  # (kinds of bag, outcomes)

    def of(self, inputs: Inputs) -> Floats:
        slots, kinds = slots_of(inputs)
        places = np.minimum(np.searchsorted(self.slots, slots), len(self.slots) - 1)
        papers = self.papers[places] * (self.slots[places] == slots)
        return bag_facts(inputs, papers, self.shares[places], self.usual[kinds])


def as_dataset(facts: Floats) -> Floats:
    """For each bag, how much more often than others its first sign is a dataset."""
    return np.maximum(facts[:, POOLED], 0).astype(np.float32)


def bag_facts(inputs: Inputs, papers: Floats, shares: Floats, usual: Floats) -> Floats:
    """The last three have a row for each sign."""
    weights = (papers / (papers + _PRIOR_PAPERS))[:, None]
    leanings = np.sqrt(weights * shares + (1 - weights) * usual) - np.sqrt(usual)
    leanings = np.hstack([3 * leanings, np.log1p(papers)[:, None] / 4], dtype=np.float32)
    bags = Ragged(inputs.signs, inputs.bag_sizes)
    starts, sizes = bags.starts[bags.lengths > 0], bags.lengths[bags.lengths > 0]
    pooled = [
        np.add.reduceat(leanings, starts) / np.sqrt(4 * sizes)[:, None],
        np.maximum.reduceat(leanings, starts),
        *(leanings[starts + np.minimum(at, sizes - 1)] for at in range(_SINGLED_OUT)),
    ]
    facts = np.zeros((len(bags.lengths), len(pooled) * (OUTCOMES + 1)), dtype=np.float16)
    facts[bags.lengths > 0] = np.hstack(pooled)
    return facts
