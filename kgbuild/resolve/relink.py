"""Linking stored papers again, with other rankers or another catalog."""

from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.errors import KgbuildError
from kgbuild.resolve.answered import link_with_answers
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.prepare import paper_rows
from kgbuild.resolve.publish import republish
from kgbuild.resolve.results import identify
from kgbuild.store.copies import chosen_copy, load_copy, pack, put_linked
from kgbuild.store.records import Copy, Linked
from kgbuild.store.rows import PaperRows
from kgbuild.store.sources import set_link_error
from kgbuild.store.writer import Store


class Relinked(Struct):
    source_path: str
    linked: bytes
    rows: PaperRows
    error: str | None  # then the results are those from before


def plan_links(connection: Connection, linker: Linker, paper_ids: Sequence[str]) -> list[Relinked]:
    return [
        _relink(connection, linker, paper_id, copy)
        for paper_id in paper_ids
        if (copy := chosen_copy(connection, paper_id))  # another writer may have removed it
    ]


def _relink(connection: Connection, linker: Linker, paper_id: str, copy: Copy) -> Relinked:
    paper, fault = load_copy(connection, copy.source_path), None
    try:
        linked = link_with_answers(connection, linker, paper)
    except KgbuildError:
        raise
    except Exception as error:  # a fault on one paper must not hold back all the others
        fault = repr(error)
        linked = replace(paper.linked or Linked("", [], []), version=linker.version)
    results = identify(linked.results, copy.profile)
    rows = paper_rows(
        paper_id, replace(paper, linked=linked), results, linked.names, linked.version
    )
    return Relinked(copy.source_path, pack(linked), rows, fault)


def save_links(store: Store, linker: Linker, papers: Sequence[Relinked]) -> None:
    for paper in papers:
        set_link_error(store, paper.source_path, paper.error)
        put_linked(store, paper.source_path, paper.linked)
        republish(store, linker, paper.rows.paper_id, paper.rows)
