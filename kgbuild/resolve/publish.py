"""Deriving a paper's rows from its best copy and the user's corrections."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from kgbuild.document import Document
from kgbuild.extraction import Extraction
from kgbuild.resolve.citations import reference_row
from kgbuild.resolve.corrected import apply_corrections
from kgbuild.resolve.entities import Uses
from kgbuild.resolve.identity import best_first
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.results import identify, result_row
from kgbuild.result import Name
from kgbuild.store.copies import find_copies, load_copy
from kgbuild.store.corrections import corrections_of, put_matches
from kgbuild.store.papers import delete_paper, put_paper, put_results
from kgbuild.store.records import Copy, ReadPaper, entity_id
from kgbuild.store.rows import MentionRow, PaperRow, RelationRow
from kgbuild.store.writer import Store

T = TypeVar("T")


def republish(store: Store, linker: Linker, paper_id: str) -> None:
    """Derive a stored paper's rows again, after its results or their corrections changed."""
    if copies := find_copies(store, "paper_id", paper_id):
        delete_paper(store, paper_id)
        publish(store, linker, paper_id, best_first(copies))


def publish(
    store: Store,
    linker: Linker,
    paper_id: str,
    copies: Sequence[Copy],
    paper: ReadPaper | None = None,
) -> None:
    """Write the rows of a paper that has none. `copies` has the best first, and `paper` is that."""
    paper = paper or load_copy(store.connection, copies[0].source_path)
    document, extraction = paper.document, paper.extraction
    linked = paper.linked or linker.link(document, extraction)
    naming = Naming(store, linker)

    authors = _first(copy.profile.authors for copy in copies) or ()
    put_paper(store, _paper_row(paper_id, copies, authors, linked.version), authors, document)

    results = identify(linked.results, copies[0].profile)
    results, matches = apply_corrections(results, corrections_of(store, paper_id), document, naming)
    put_matches(store, paper_id, matches)

    names = [naming.merged(name) for name in linked.names]
    uses = Uses(paper_id)
    uses.add_extraction(extraction, names)
    uses.add_results(item.result for item in results)
    captions = {table.table_id: table.caption for table in document.tables}
    put_results(
        store,
        [result_row(item, paper_id, captions) for item in results],
        uses.rows(),
        [reference_row(store, paper_id, reference) for reference in document.references],
    )
    mentions = _mention_rows(paper_id, document, extraction, names, uses.salient)
    store.insert_rows("mention_rows", mentions, on="IGNORE")
    store.insert_rows("relation_rows", _relation_rows(paper_id, extraction, names), on="IGNORE")


def _paper_row(
    paper_id: str, copies: Sequence[Copy], authors: Sequence[str], link_version: str
) -> PaperRow:
    """What the best copy does not say, the others may."""
    profiles = [copy.profile for copy in copies]
    return PaperRow(
        paper_id=paper_id,
        title=_first(profile.title for profile in profiles),
        authors=", ".join(authors) or None,
        year=_first(profile.year for profile in profiles),
        arxiv_id=_first(profile.arxiv_id for profile in profiles),
        doi=_first(profile.doi for profile in profiles),
        version=profiles[0].version,
        source_path=copies[0].source_path,
        sha256=profiles[0].sha256,
        link_version=link_version,
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _mention_rows(
    paper_id: str,
    document: Document,
    extraction: Extraction,
    names: Sequence[Name],
    salient: set[str],
) -> list[MentionRow]:
    ids = [entity_id(name) for name in names]
    return [
        MentionRow(
            paper_id,
            mention.section,
            mention.start,
            mention.end,
            document.sections[mention.section].text[mention.start : mention.end],
            names[mention.entity].type,
            ids[mention.entity],
            ids[mention.entity] in salient,
        )
        for mention in extraction.mentions
    ]


def _relation_rows(
    paper_id: str, extraction: Extraction, names: Sequence[Name]
) -> list[RelationRow]:
    """The surest first: of relations that linking has made equal, the first is kept."""
    return [
        RelationRow(
            paper_id,
            entity_id(names[relation.task]),
            entity_id(names[relation.dataset]),
            entity_id(names[relation.metric]),
            entity_id(names[relation.method]),
            round(relation.confidence, 4),
        )
        for relation in sorted(extraction.relations, key=lambda relation: -relation.confidence)
    ]
