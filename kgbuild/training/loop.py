"""The one optimisation loop: seeded, in bf16 on CUDA, and resumable from a checkpoint."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from kgbuild.errors import KgbuildError

T = TypeVar("T")

log = logging.getLogger(__name__)

_WARM_UP = 0.06
_NEW_LAYER_RATE = 1e-3
_CHECKPOINT_SECONDS = 300
_REPORTS = 10


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def shuffled_batches(items: Sequence[T], size: int, epochs: float, seed: int) -> list[list[T]]:
    random = np.random.default_rng(seed)
    order = [index for _ in range(int(epochs) + 1) for index in random.permutation(len(items))]
    chosen = [items[index] for index in order[: round(epochs * len(items))]]
    return [chosen[first : first + size] for first in range(0, len(chosen), size)]


def optimise(
    network: nn.Module,
    batches: Sequence[T],
    loss_of: Callable[[T], Tensor],
    *,
    rate: float,
    seed: int,
    checkpoint: Path,
) -> None:
    """One step a batch. `rate` is the pretrained encoder's; it warms up and then falls to zero."""
    pretrained = [weight for name, weight in network.named_parameters() if "encoder." in name]
    new = [weight for name, weight in network.named_parameters() if "encoder." not in name]
    rates = rate, min(10 * rate, _NEW_LAYER_RATE)
    optimiser = torch.optim.AdamW([{"params": pretrained}, {"params": new}], fused=True)
    done = _restore(checkpoint, network, optimiser) if checkpoint.exists() else 0

    network.train()
    saved_at, losses = time.monotonic(), []
    for step in range(done, len(batches)):
        torch.manual_seed(seed * 1_000_003 + step)  # so that a resumed run repeats an unbroken one
        progress = (step + 0.5) / len(batches)
        for group, peak in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        loss = loss_of(batches[step])
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(pretrained + new, 1.0)
        optimiser.step()
        optimiser.zero_grad()

        losses.append(loss.detach())
        if (step + 1) % max(len(batches) // _REPORTS, 1) == 0:
            log.info("step %d of %d: loss %.4f", step + 1, len(batches), torch.stack(losses).mean())
            losses.clear()
        if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            partial = checkpoint.with_suffix(".partial")
            torch.save(state | {"done": step + 1}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
    network.eval()


def _restore(checkpoint: Path, network: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    """The number of steps already taken."""
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
    except Exception as error:  # unpickling can raise nearly anything
        raise KgbuildError(
            f"the checkpoint {checkpoint} is damaged or of another encoder; "
            "delete it to repeat its stage"
        ) from error
    log.info("resuming after step %d", saved["done"])
    return int(saved["done"])
