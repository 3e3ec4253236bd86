"""Name a paper's entities and results in the terms of Papers with Code, or abstain."""

from kgbuild.link.entities import link_entities
from kgbuild.link.results import link_results

__all__ = ["VERSION", "link_entities", "link_results"]

VERSION = 1  # raise it when the code, the catalog or the rankers change what is linked
