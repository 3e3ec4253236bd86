"""Name a paper's entities and results in the terms of Papers with Code, or abstain."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kgbuild.link.entities import link_entities
    from kgbuild.link.results import link_results

__all__ = ["VERSION", "link_entities", "link_results"]

# Raise it when the code, the catalog, the usual names or the rankers change what is linked.
VERSION = 11

_MODULES = {"link_entities": "entities", "link_results": "results"}


def __getattr__(name: str) -> Any:
    """Import late, so that a query can use `names.fold` without loading numpy."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
