"""Which stored paper a reference means."""

from collections.abc import Iterable

from msgspec.structs import replace

from kgbuild.document import Reference
from kgbuild.resolve.identity import clean_doi
from kgbuild.resolve.keys import surnames, title_key, words
from kgbuild.store.copies import find_copies
from kgbuild.store.papers import find_references, point_reference
from kgbuild.store.records import Profile
from kgbuild.store.rows import ReferenceRow
from kgbuild.store.writer import Store


def reference_row(paper_id: str, reference: Reference) -> ReferenceRow:
    return ReferenceRow(
        paper_id=paper_id,
        key=reference.key,
        text=reference.text,
        title=reference.title,
        authors=", ".join(reference.authors) or None,
        year=reference.year,
        arxiv_id=reference.arxiv_id,
        doi=clean_doi(reference.doi),
        title_key=title_key(reference.title),
    )


def with_cited_papers(store: Store, references: Iterable[ReferenceRow]) -> list[ReferenceRow]:
    return [replace(row, cited_paper_id=_cited_paper(store, row)) for row in references]


def update_citations_of(store: Store, paper_ids: Iterable[str], copies: Iterable[Profile]) -> None:
    """Look again at every reference that meant one of these papers, or may mean these copies."""
    keys: set[tuple[str, str | None]] = {("cited_paper_id", paper_id) for paper_id in paper_ids}
    for copy in copies:
        keys |= {("arxiv_id", copy.arxiv_id), ("doi", copy.doi), ("title_key", copy.title_key)}
    references = {
        (reference.paper_id, reference.key): reference
        for column, value in keys
        for reference in find_references(store, column, value)
    }
    for reference in references.values():
        point_reference(store, reference, _cited_paper(store, reference))


def _cited_paper(store: Store, reference: ReferenceRow) -> str | None:
    """By arXiv ID, else DOI, else title. A reference that fits two papers means neither."""
    copies = (
        find_copies(store, "arxiv_id", reference.arxiv_id)
        or find_copies(store, "doi", reference.doi)
        or [
            copy
            for copy in find_copies(store, "title_key", reference.title_key)
            if _bears_out_title(reference, copy.profile)
        ]
    )
    papers = {copy.paper_id for copy in copies} - {reference.paper_id}
    return papers.pop() if len(papers) == 1 else None


def _bears_out_title(reference: ReferenceRow, paper: Profile) -> bool:
    if reference.arxiv_id and paper.arxiv_id:
        return False  # they differ, or the ID would have matched
    authors = set(surnames(paper.authors))
    if authors and reference.authors:
        return not authors.isdisjoint(words(f"{reference.authors} {reference.text}"))
    return len(words(paper.title or "")) >= 3
