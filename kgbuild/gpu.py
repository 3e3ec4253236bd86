"""Whether the GPU that torch finds is one that it can run on."""

import logging
import warnings
from typing import TYPE_CHECKING

from kgbuild.errors import KgbuildError

if TYPE_CHECKING:
    from kgbuild.pipeline.options import Device


def gpu_fault() -> str | None:
    """Why torch cannot use the GPU. None if it can, or if it finds none.

    torch calls a GPU available even if its build has no code for it, so this runs some.
    """
    import torch

    if not torch.cuda.is_available():
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # torch says the same in many lines
            torch.ones(8, device="cuda").sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0]
    return None


def despite(fault: str | None, device: "Device") -> "Device":
    """The device to use in place of the one that was asked for."""
    if fault is None:
        return device
    problem = f"this build of torch cannot run on the GPU ({fault})"
    if device == "cuda":
        raise KgbuildError(f"{problem}; install one that supports it, or use --device cpu")
    logging.getLogger(__name__).warning("Note: %s, so the model runs on the CPU.", problem)
    return "cpu"


def usable_device(device: "Device") -> "Device":
    return device if device == "cpu" else despite(gpu_fault(), device)
