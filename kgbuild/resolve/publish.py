"""Deriving a paper's rows from its best copy and the user's corrections."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from kgbuild.resolve.citations import with_cited_papers
from kgbuild.resolve.corrected import Corrected
from kgbuild.resolve.identity import best_first
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.prepare import paper_rows
from kgbuild.resolve.results import identify
from kgbuild.store.amending import amend_results
from kgbuild.store.copies import chosen_copy, find_copies, load_copy
from kgbuild.store.corrections import corrections_of, put_matches
from kgbuild.store.papers import delete_paper, put_paper
from kgbuild.store.records import Copy
from kgbuild.store.rows import PaperRow, PaperRows
from kgbuild.store.writer import Store

T = TypeVar("T")


def republish(store: Store, linker: Linker, paper_id: str, rows: PaperRows | None = None) -> None:
    """Derive a stored paper's rows again, after its results or their corrections changed."""
    if copies := find_copies(store, "paper_id", paper_id):
        delete_paper(store, paper_id)
        publish(store, linker, paper_id, best_first(copies), rows)


def amend(store: Store, linker: Linker, paper_id: str) -> None:
    """`republish`, but faster, where only the corrections to its results changed."""
    if copy := chosen_copy(store.connection, paper_id):
        store.delete("correction_matches", "paper_id", paper_id)
        amend_results(store, _corrected_rows(store, linker, paper_id, copy))


def publish(
    store: Store,
    linker: Linker,
    paper_id: str,
    copies: Sequence[Copy],
    rows: PaperRows | None = None,
) -> None:
    """Write the rows of a paper that has none.

    `copies` has the best first. `rows` were prepared from that one, and are used if they hold.
    """
    is_corrected = corrections_of(store, paper_id) or Naming(store, linker).has_merges
    if rows is None or rows.paper_id != paper_id or is_corrected:
        rows = _corrected_rows(store, linker, paper_id, copies[0])
    rows = replace(rows, references=with_cited_papers(store, rows.references))
    authors = _first(copy.profile.authors for copy in copies) or ()
    put_paper(store, _paper_row(paper_id, copies, authors, rows.link_version), authors, rows)


def _corrected_rows(store: Store, linker: Linker, paper_id: str, copy: Copy) -> PaperRows:
    """It also records which results each correction applies to."""
    naming, corrections = Naming(store, linker), corrections_of(store, paper_id)
    paper = load_copy(store.connection, copy.source_path)
    linked = paper.linked or linker.link(paper.document, paper.extraction)
    results = identify(linked.results, copy.profile)
    corrected = Corrected(results, corrections, paper.document, naming, copy.profile)
    put_matches(store, paper_id, corrected.matches)
    names = [naming.merged(name) for name in linked.names]
    return paper_rows(paper_id, paper, corrected.results, names, linked.version)


def _paper_row(
    paper_id: str, copies: Sequence[Copy], authors: Sequence[str], link_version: str
) -> PaperRow:
    """What the best copy does not say, the others may."""
    profiles = [copy.profile for copy in copies]
    return PaperRow(
        paper_id=paper_id,
        title=_first(profile.title for profile in profiles),
        authors=", ".join(authors) or None,
        year=_first(each.year for each in sorted(profiles, key=lambda each: each.year_inferred)),
        arxiv_id=_first(profile.arxiv_id for profile in profiles),
        doi=_first(profile.doi for profile in profiles),
        version=profiles[0].version,
        source_path=copies[0].source_path,
        sha256=profiles[0].sha256,
        link_version=link_version,
        code_url=_first(profile.code_url for profile in profiles),
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)
