"""Bringing everything that is derived up to date, with no model and no source file."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import TypeVar

from msgspec.structs import astuple

from kgbuild.resolve.boards import plan_boards
from kgbuild.resolve.crew import Crew, Plan
from kgbuild.resolve.entities import plan_entities
from kgbuild.resolve.imported import publish_imported
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.publish import amend, republish
from kgbuild.resolve.relink import plan_links, save_links
from kgbuild.store.boards import pending_family_size, save_boards
from kgbuild.store.entities import postpone_entities_of, replace_ito_edges, save_entities
from kgbuild.store.papers import stale_papers
from kgbuild.store.rows import IMPORTED
from kgbuild.store.writer import Pending, Store

T = TypeVar("T")
Progress = Callable[[int, int], None]  # how many papers, families or entities are done, of how many

# A share is what one member of the crew takes at a time: about a tenth of a second of work.
_PAPERS_A_SHARE = 1
_RESULTS_A_SHARE = 4000
_ENTITIES_A_SHARE = 2000
_SHARES_A_TRANSACTION = 48


def quiet(done: int, total: int) -> None:
    """The `Progress` that tells nobody."""


def refresh(store: Store, linker: Linker | None = None) -> int:
    """`update` in this process alone. Without a linker, the rankers are those of the last one."""
    return update(Crew(store, linker or last_linker(store)))


def update(crew: Crew, progress: Progress = quiet) -> int:
    """Link again the papers that are out of date, and finish the work that writes left.

    Returns how many papers were linked again.
    """
    store, linker = crew.store, crew.linker
    if store.setting("link_version") != linker.version:
        with store.transaction():
            replace_ito_edges(store, map(astuple, linker.catalog.ito_edges()))
            store.postpone("paper", [IMPORTED])
            store.set_setting("link_version", linker.version)
            store.set_setting("model", str(linker.model.resolve()) if linker.model else "")
    stale, done = stale_papers(store, linker.version), 0
    while done < len(stale):
        progress(done, len(stale))
        batch = stale[done : done + _PAPERS_A_SHARE * _SHARES_A_TRANSACTION]
        with store.transaction():
            for papers in crew.map(plan_links, _split(batch, _PAPERS_A_SHARE)):
                save_links(store, linker, papers)
        done += len(batch)
    settle(crew, progress)
    return len(stale)


def last_linker(store: Store) -> Linker:
    model = store.setting("model")
    return Linker.for_store(store, Path(model) if model and Path(model).is_dir() else None)


def settle(crew: Crew, progress: Progress = quiet) -> None:
    """Do the postponed work. Papers come first, since they postpone families and entities."""
    store, linker = crew.store, crew.linker

    def redo_papers(redo: Callable[[Store, Linker, str], None], paper_ids: list[str]) -> None:
        for paper_id in paper_ids:
            if paper_id == IMPORTED:
                publish_imported(store, linker)
            else:
                redo(store, linker, paper_id)

    def work_off(kind: Pending, batch: int, redo: Callable[[list[str]], None]) -> None:
        done = 0
        while left := store.count_pending(kind):
            progress(done, done + left)
            with store.transaction():
                redo(store.take_pending(kind, batch))
            done += batch

    def share_out(
        kind: Pending, share: int, plan: Plan[T], save: Callable[[Store, T], None]
    ) -> None:
        def redo(ids: list[str]) -> None:
            for outcome in crew.map(plan, _split(ids, share)):
                save(store, outcome)

        work_off(kind, share * _SHARES_A_TRANSACTION, redo)

    work_off("paper", 10, partial(redo_papers, republish))
    work_off("results", 10, partial(redo_papers, amend))
    families_a_share = ceil(_RESULTS_A_SHARE / pending_family_size(store))
    share_out("family", families_a_share, plan_boards, save_boards)
    work_off("uses", 1000, partial(postpone_entities_of, store))
    share_out("entity", _ENTITIES_A_SHARE, plan_entities, save_entities)


def _split(ids: Sequence[str], size: int) -> list[Sequence[str]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
