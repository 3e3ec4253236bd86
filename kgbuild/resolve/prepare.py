"""All the work of saving a paper that needs no database, so that worker processes can do it."""

from collections.abc import Sequence

from msgspec import Struct

from kgbuild.document import Document, Table
from kgbuild.extraction import Extraction
from kgbuild.numbers import parse_numbers
from kgbuild.resolve.citations import reference_row
from kgbuild.resolve.entities import Uses
from kgbuild.resolve.identity import ids_of, profile_of
from kgbuild.resolve.keys import digest
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.results import Identified, identify, result_rows
from kgbuild.result import Name
from kgbuild.store.copies import pack
from kgbuild.store.records import Copy, Packed, Profile, ReadPaper, entity_id
from kgbuild.store.rows import MentionRow, PaperRows, RelationRow


class Prepared(Struct):
    profile: Profile
    packed: Packed
    rows: PaperRows  # as they are if the paper has no other copy and no correction


def prepare(paper: ReadPaper, sha256: str | None, format: str | None, linker: Linker) -> Prepared:
    linked = paper.linked or linker.link(paper.document, paper.extraction)
    packed = Packed(pack(paper.document), pack(paper.extraction), pack(linked))
    profile = profile_of(paper.document, sha256 or digest(packed.document.hex(), length=64), format)
    paper_id = ids_of([Copy("", None, profile)])[0]
    results = identify(linked.results, profile)
    rows = paper_rows(paper_id, paper, results, linked.names, linked.version)
    return Prepared(profile, packed, rows)


def paper_rows(
    paper_id: str,
    paper: ReadPaper,
    results: Sequence[Identified],
    names: Sequence[Name],
    link_version: str,
) -> PaperRows:
    """`names` has one name for each of the extraction's entities."""
    document, extraction = paper.document, paper.extraction
    uses = Uses(paper_id)
    uses.add_extraction(extraction, names)
    uses.add_results(item.result for item in results)
    unread = {legend.table_id: legend.unread for legend in extraction.legends or ()}
    llm_models = paper.linked.llm_models if paper.linked else {}
    return PaperRows(
        paper_id=paper_id,
        link_version=link_version,
        abstract=" ".join(part.text for part in document.sections if part.kind == "abstract"),
        sections=[
            (paper_id, index, section.heading, section.level, section.kind, section.text)
            for index, section in enumerate(document.sections)
        ],
        tables=[
            _table_row(paper_id, table, unread.get(table.table_id), llm_models.get(table.table_id))
            for table in document.tables
        ],
        cells=[
            (paper_id, table.table_id, row, col, cell.text, cell.bold)
            for table in document.tables
            for row, cells in enumerate(table.grid())
            for col, cell in enumerate(cells)
            if cell
        ],
        results=result_rows(results, paper_id),
        uses=uses.rows(),
        references=[reference_row(paper_id, reference) for reference in document.references],
        mentions=_mention_rows(paper_id, document, extraction, names),
        relations=_relation_rows(paper_id, extraction, names),
    )


def _table_row(
    paper_id: str, table: Table, unread: str | None, llm_model: str | None
) -> tuple[object, ...]:
    page = next((cell.box.page for cell in table.cells if cell.box), None)
    has_numbers = any(parse_numbers(cell.text) for cell in table.cells)
    reason = unread or ("its numbers are not scores" if has_numbers else "it has no numbers")
    printed = table.number, table.caption, table.notes, table.section, page, llm_model
    return paper_id, table.table_id, *printed, "not read" if unread else "no scores", reason


def _mention_rows(
    paper_id: str, document: Document, extraction: Extraction, names: Sequence[Name]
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
