"""Deriving a paper's rows from its best copy and the user's corrections."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from kgbuild.resolve.citations import with_cited_papers
from kgbuild.resolve.corrected import apply_corrections
from kgbuild.resolve.identity import best_first
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.prepare import paper_rows
from kgbuild.resolve.results import identify
from kgbuild.store.copies import find_copies, load_copy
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
    naming, corrections = Naming(store, linker), corrections_of(store, paper_id)
    if rows is None or rows.paper_id != paper_id or corrections or naming.has_merges:
        paper = load_copy(store.connection, copies[0].source_path)
        linked = paper.linked or linker.link(paper.document, paper.extraction)
        results = identify(linked.results, copies[0].profile)
        results, matches = apply_corrections(results, corrections, paper.document, naming)
        put_matches(store, paper_id, matches)
        names = [naming.merged(name) for name in linked.names]
        rows = paper_rows(paper_id, paper, results, names, linked.version)
    rows = replace(rows, references=with_cited_papers(store, rows.references))
    authors = _first(copy.profile.authors for copy in copies) or ()
    put_paper(store, _paper_row(paper_id, copies, authors, rows.link_version), authors, rows)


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
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)
