"""What an ensemble of networks chooses for each number of a paper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kgbuild.extract.tables import network
from kgbuild.extract.tables.geometry import Floats
from kgbuild.extract.tables.mentions import Ints
from kgbuild.extract.tables.network import POINTERS, SPECIAL, Batch, Encoded, Network

_SCORES_AT_ONCE = 512


class Choices(NamedTuple):
    uses: Ints  # (scores, pointers): offset by SPECIAL
    spans: Ints  # (scores, pointers): the span that spells it, or -1 outside the headings
    chances: Floats  # (scores, pointers)
    runners_up: Floats  # (scores, pointers): the chance of the next best
    nothing: Floats  # (scores, pointers): the chance that there is no name
    flags: Floats
    headings: (
        Floats  # for each heading of each score: the chance of each pointer, and of a condition
    )
    name_kinds: Floats


@torch.inference_mode()
def choose(members: Sequence[Network], batch: Batch) -> Choices:
    states = [member.encode(batch) for member in members]
    shortlist = network.shortlist(_mean([state.ranking.exp() for state in states]))
    scores = torch.arange(len(batch["score_facts"]), device=shortlist.device)
    parts = [
        _choose(members, states, batch, network.options_of(batch, some, shortlist))
        for some in torch.split(scores, _SCORES_AT_ONCE)
    ]
    kinds = _mean([state.name_kinds.sigmoid() for state in states])
    columns = [*map(torch.cat, zip(*parts, strict=True)), kinds]
    return Choices(*(column.cpu().numpy() for column in columns))


def _mean(tensors: list[Tensor]) -> Tensor:
    return torch.stack(tensors).mean(dim=0)


def _choose(
    members: Sequence[Network], states: list[Encoded], batch: Batch, options: network.Options
) -> tuple[Tensor, ...]:
    pointed = [m.point(batch, state, options) for m, state in zip(members, states, strict=True)]
    chances = _mean([each.options[-1].exp() for each in pointed])
    count, owner = len(options.scores), options.owner
    # A name that stands in a heading and in the caption is one choice.
    pairs, merged = torch.unique(owner << 32 | options.use, return_inverse=True)
    by_name = network.total(chances, merged, len(pairs))[merged]
    best = _best(by_name + chances / 1000, owner, count)
    chosen = options.use[best]
    others = by_name * (options.use[:, None] != chosen[owner])
    spans, in_headings = torch.full_like(owner, -1), slice(SPECIAL * count, None)
    spans[in_headings][: len(options.span)] = options.span
    of_spans = chances[in_headings][: len(options.span)]
    by_heading = network.total(of_spans, options.span_heading, len(options.heading))
    conditions = _mean([each.conditions.sigmoid() for each in pointed])
    return (
        chosen,
        spans[best],
        by_name.gather(0, best),
        network.most(others, owner, count),
        chances[: SPECIAL * count : SPECIAL],
        _mean([each.flags.sigmoid() for each in pointed]),
        torch.cat([by_heading, conditions[:, None]], dim=1),
    )


def _best(values: Tensor, owners: Tensor, count: int) -> Tensor:
    """For each owner and pointer, where its largest value first stands."""
    places = torch.arange(len(values), device=values.device)[:, None].expand(-1, len(POINTERS))
    largest = values == network.most(values, owners, count)[owners]
    return -network.most(torch.where(largest, -places, -np.iinfo(np.int32).max), owners, count)
