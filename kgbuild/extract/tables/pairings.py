"""Which names go together in the training papers: COCO with AP, "airplane" with PASCAL VOC."""

from dataclasses import dataclass

import numpy as np

from kgbuild.extract.tables.geometry import Floats
from kgbuild.extract.tables.inputs import Inputs
from kgbuild.extract.tables.mentions import Ints

FEWEST_PAPERS = 2
_IN_TEXT = 8  # of a table's context, the datasets most spoken of in the caption or the paper


def pair_of(first: Ints, second: Ints | int) -> Ints:
    """With 0 as the second, the sign of the first alone."""
    return np.asarray((first * 1_000_003 + second) % 2**32)


def name_signs(inputs: Inputs) -> Ints:
    """For each use, the sign of its whole spelling."""
    starts = np.cumsum(inputs.bag_sizes) - inputs.bag_sizes
    return np.asarray(inputs.signs[starts[inputs.use_name]])


def whole_labels(inputs: Inputs) -> Ints:
    """For each label, the use that spells all of it."""
    return np.asarray(inputs.span_use[np.cumsum(inputs.span_counts) - inputs.span_counts])


@dataclass(frozen=True)
class Pairings:
    signs: Ints  # sorted
    papers: Ints
    left_out: Ints | None = None  # in training, the signs of the paper itself

    def count(self, signs: Ints) -> Ints:
        places = np.minimum(np.searchsorted(self.signs, signs), len(self.signs) - 1)
        papers = self.papers[places] * (self.signs[places] == signs)
        if self.left_out is not None:
            papers = papers - np.isin(signs, self.left_out)
        return np.where(papers >= FEWEST_PAPERS, papers, 0)

    def _shares(self, first: Ints, second: Ints) -> Floats:
        together, alone = self.count(pair_of(first, second)), self.count(pair_of(first, 0))
        return np.asarray(np.sqrt(together / (alone + 1)))

    def added_to(self, inputs: Inputs, as_dataset: Floats) -> Inputs:
        """`as_dataset` says of each name how usual it is as a dataset."""
        signs, context = name_signs(inputs), inputs.context
        offered = signs[context]
        of_labels = self._shares(signs[whole_labels(inputs), None], offered[inputs.label_table])
        weights = np.where(context < 0, 0, as_dataset[inputs.use_name[context]])
        by_place = []
        for counts in (inputs.use_captioned[context], inputs.use_mentions[context]):
            chosen = np.argsort(-weights * counts, axis=1, kind="stable")[:, :_IN_TEXT]
            strength = np.take_along_axis(weights * counts, chosen, axis=1)
            strength /= np.maximum(strength.max(axis=1, keepdims=True), 1e-6)
            shares = self._shares(
                np.take_along_axis(offered, chosen, axis=1)[..., None], offered[:, None]
            )
            by_place.append((shares * strength[..., None]).max(axis=1))
        of_uses = np.zeros((len(signs), len(by_place)), dtype=np.float32)
        of_uses[context[context >= 0]] = np.stack(by_place, axis=2)[context >= 0]
        return inputs._replace(
            use_facts=np.hstack([inputs.use_facts, 2 * of_uses]),
            label_links=np.dstack([inputs.label_links, 2 * of_labels.astype(np.float16)]),
        )
