"""Who works out what a refresh is to write: the writer itself, or other processes for it."""

from collections.abc import Callable, Iterable, Sequence
from sqlite3 import Connection
from typing import TypeVar

from kgbuild.resolve.linker import Linker
from kgbuild.store.writer import Store

T = TypeVar("T")

# Reads what it needs for these IDs, and returns what is to be written. It runs while the writer
# holds the lock, but may not see the writer's transaction, so that must not change what it reads.
Plan = Callable[[Connection, Linker, Sequence[str]], T]


class Crew:
    """The writer alone. `pipeline` has a crew of worker processes."""

    def __init__(self, store: Store, linker: Linker) -> None:
        self.store = store
        self.linker = linker

    def map(self, plan: Plan[T], shares: Sequence[Sequence[str]]) -> Iterable[T]:
        """The outcome for each share of the IDs, in order."""
        return (plan(self.store.connection, self.linker, share) for share in shares)
