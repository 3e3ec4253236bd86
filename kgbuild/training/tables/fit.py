"""Fit one network."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kgbuild.extract.tables import network
from kgbuild.extract.tables.inputs import Inputs
from kgbuild.extract.tables.mentions import Ints
from kgbuild.extract.tables.network import ELSEWHERE, SPECIAL, Batch, Network, total
from kgbuild.training.tables.targets import Example, Targets

log = logging.getLogger(__name__)

_SCORES_A_TABLE = 16  # drawn anew in each epoch
_PAPERS_A_STEP = 8
_RATE, _MATRIX_RATE, _DECAY = 2.5e-3, 5e-3, 0.15
_WARM_UP = 30  # steps
_NARROWEST_MATRIX = 32
_USUAL_SCORES = 60  # of a paper


def fit_network(epochs: Sequence[Sequence[Example]], seed: int, device: torch.device) -> Network:
    """Each epoch is a list of the papers to pass over."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    model = Network(network.fact_counts(epochs[0][0].inputs)).to(device).train()
    optimisers = _optimisers(model)
    steps = [-(-len(examples) // _PAPERS_A_STEP) for examples in epochs]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / sum(steps))
        )
        for optimiser in optimisers
    ]
    for epoch, examples in enumerate(epochs):
        sums: Counter[str] = Counter()
        for step in np.array_split(random.permutation(len(examples)), steps[epoch]):
            for inputs, targets in (examples[index] for index in step):
                batch, drawn = network.tensors_of(inputs, device), _draw(inputs, targets, random)
                losses = _losses(model, batch, targets, drawn)
                torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
                sums.update({name: loss.item() / len(examples) for name, loss in losses.items()})
            torch.nn.utils.clip_grad_norm_(model.parameters(), 10.0)
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
        said = ", ".join(f"{name} {loss:.3f}" for name, loss in sums.items())
        log.info("epoch %d of %d: %s", epoch + 1, len(epochs), said)
    return model.eval()


def _optimisers(model: Network) -> list[torch.optim.Optimizer]:
    """With Muon for the matrices, five more scores in a hundred are read right than with AdamW."""
    weights = list(model.parameters())
    is_matrix = [each.dim() == 2 and min(each.shape) >= _NARROWEST_MATRIX for each in weights]
    matrices, others = (
        [w for w, m in zip(weights, is_matrix, strict=True) if m == k] for k in (1, 0)
    )
    return [
        torch.optim.Muon(matrices, _MATRIX_RATE, _DECAY, 0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, _RATE, (0.9, 0.99), weight_decay=_DECAY, fused=True),
    ]


def _draw(inputs: Inputs, targets: Targets, random: np.random.Generator) -> Ints:
    scores = random.permutation(targets.labelled)
    tables = inputs.line_table[inputs.score_lines[scores, 0]]
    order = np.argsort(tables, kind="stable")
    ranks = np.arange(len(order)) - np.searchsorted(tables[order], tables[order])
    return np.asarray(scores[order[ranks < _SCORES_A_TABLE]])


def _losses(model: Network, batch: Batch, targets: Targets, drawn: Ints) -> dict[str, Tensor]:
    def tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(model.special.device)

    state = model.encode(batch)
    options = network.options_of(batch, tensor(drawn), network.shortlist(state.ranking.detach()))
    pointed = model.point(batch, state, options)
    right, flags = tensor(targets.right[drawn]), tensor(targets.flags[drawn])
    count, is_score = len(drawn), flags[:, :1]
    hits = (right[options.owner] == options.use[:, None, None]).any(dim=2)
    offered = total(hits.float(), options.owner, count) > 0
    hits |= (options.use[:, None] == ELSEWHERE) & ~offered[options.owner]
    passes = [
        -((total(each.exp() * hits, options.owner, count) + 1e-6).log() * is_score).sum()
        for each in pointed.options
    ]
    listed = (right[:, None] == batch["context"][options.tables][..., None, None] + SPECIAL).any(3)
    listed &= (batch["context"][options.tables] >= 0)[..., None]
    spans = slice(SPECIAL * count, SPECIAL * count + len(options.span))
    in_headings = total(hits[spans].float(), options.owner[spans], count) > 0
    ranked = (state.ranking.exp().index_select(0, options.tables) * listed).sum(dim=1)
    weights = torch.cat([torch.ones_like(is_score), is_score.expand_as(flags[:, 1:])], dim=1)
    conditions = tensor(targets.conditions)[options.heading]
    cross_entropy = functional.binary_cross_entropy_with_logits
    sums = {
        "names": 0.3 * passes[0] + passes[1],
        "ranking": -0.5 * ((ranked + 1e-6).log() * (listed.any(dim=1) & ~in_headings)).sum(),
        "flags": cross_entropy(pointed.flags, flags, weights, reduction="sum"),
        "conditions": 0.3
        * cross_entropy(
            pointed.conditions, conditions, is_score[options.heading_score, 0], reduction="sum"
        ),
        "kinds": 0.3 * cross_entropy(state.name_kinds, tensor(targets.name_kinds), reduction="sum"),
    }
    # The many tables of a long paper are much alike.
    scale = (_USUAL_SCORES * max(count, _USUAL_SCORES)) ** 0.5
    return {name: loss / scale for name, loss in sums.items()}
