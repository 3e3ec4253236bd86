"""Bringing everything that is derived up to date, with no model and no source file."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import astuple, replace

from kgbuild.errors import KgbuildError
from kgbuild.resolve.boards import resolve_family
from kgbuild.resolve.entities import resolve_entities
from kgbuild.resolve.imported import publish_imported
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.publish import republish
from kgbuild.store.boards import load_family, replace_boards, resolved_fields, update_members
from kgbuild.store.copies import load_copy, put_linked
from kgbuild.store.entities import replace_ito_edges
from kgbuild.store.papers import entities_used_by, stale_papers
from kgbuild.store.records import Linked
from kgbuild.store.rows import IMPORTED
from kgbuild.store.sources import set_link_error
from kgbuild.store.writer import Pending, Store

Progress = Callable[[int, int], None]

_BATCH = 500  # families in one transaction


def refresh(store: Store, linker: Linker | None = None, progress: Progress | None = None) -> int:
    """Link again the papers that are out of date, and finish the work that writes left.

    Without a linker, the rankers are those of the last refresh. Returns how many papers were
    linked again; `progress` is told how many of them are done.
    """
    linker = linker or last_linker(store)
    if store.setting("link_version") != linker.version:
        with store.transaction():
            replace_ito_edges(store, map(astuple, linker.catalog.ito_edges()))
            store.postpone("paper", [IMPORTED])
            store.set_setting("link_version", linker.version)
            store.set_setting("model", str(linker.model.resolve()) if linker.model else "")
    stale = stale_papers(store, linker.version)
    for done, paper_id in enumerate(stale, start=1):
        with store.transaction():
            _relink(store, linker, paper_id)
        if progress:
            progress(done, len(stale))
    settle(store, linker)
    return len(stale)


def last_linker(store: Store) -> Linker:
    model = store.setting("model")
    return Linker.for_store(store, Path(model) if model and Path(model).is_dir() else None)


def _relink(store: Store, linker: Linker, paper_id: str) -> None:
    for path in store.column("SELECT source_path FROM paper_rows WHERE paper_id = ?", paper_id):
        paper = load_copy(store.connection, path)
        try:
            linked = linker.link(paper.document, paper.extraction)
        except KgbuildError:
            raise
        except Exception as error:  # a fault on one paper must not hold back all the others
            set_link_error(store, path, error)
            linked = replace(paper.linked or Linked("", [], []), version=linker.version)
        else:
            set_link_error(store, path, None)
        put_linked(store, path, linked)
        republish(store, linker, paper_id)


def settle(store: Store, linker: Linker) -> None:
    """Do the postponed work. Papers come first, since they postpone families and entities."""

    def redo_papers(paper_ids: list[str]) -> None:
        for paper_id in paper_ids:
            if paper_id == IMPORTED:
                publish_imported(store, linker)
            else:
                republish(store, linker, paper_id)

    def redo_families(families: list[str]) -> None:
        for family in families:
            _redo_family(store, family)

    def list_entities(paper_ids: list[str]) -> None:
        used = {id_ for paper_id in paper_ids for id_ in entities_used_by(store, paper_id)}
        store.postpone("entity", sorted(used))

    _work_off(store, "paper", 10, redo_papers)
    _work_off(store, "family", _BATCH, redo_families)
    _work_off(store, "uses", _BATCH, list_entities)
    _work_off(
        store, "entity", 10 * _BATCH, lambda ids: resolve_entities(store, linker.catalog, ids)
    )


def _work_off(store: Store, kind: Pending, batch: int, redo: Callable[[list[str]], None]) -> None:
    while store.column("SELECT 1 FROM pending WHERE kind = ? LIMIT 1", kind):
        with store.transaction():
            redo(store.take_pending(kind, batch))


def _redo_family(store: Store, family: str) -> None:
    members = load_family(store, family)
    before = list(map(resolved_fields, members))
    boards = resolve_family(family, members) if members else []
    pairs = zip(members, before, strict=True)
    update_members(store, [member for member, old in pairs if resolved_fields(member) != old])
    replace_boards(store, family, boards)
