"""What takes several papers: identity, citations, entities, quotes, boards and corrections.

`save_paper` stores one paper whole, and leaves the boards and entities that it touches for
`refresh`. Each of those is rebuilt from all that is stored, never patched, so the outcome does not
depend on the order in which papers arrived.
"""

from kgbuild.resolve.linker import Linker
from kgbuild.resolve.papers import forget_missing, save_paper
from kgbuild.resolve.update import refresh

__all__ = ["Linker", "forget_missing", "refresh", "save_paper"]
