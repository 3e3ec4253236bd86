"""What the graph holds on a paper."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple
from urllib.parse import quote

from kgbuild.browse.evidence import RESULT_WITH_PAPER
from kgbuild.browse.publication import Publication, publication_of
from kgbuild.browse.sql import Record, select, select_one
from kgbuild.document import web_address


@dataclass(frozen=True)
class PaperDetails:
    paper: Record
    results: list[Record]  # headlines first, then as the paper prints them
    entities: list[Record]  # the salient ones
    relations: list[Record]
    tables: list[Record]  # each with its outcome
    publication: Publication

    @property
    def year_text(self) -> str:
        mark = " (inferred from its references)" if self.publication.year_inferred else ""
        return f"{self.paper['year'] or ''}{mark}"

    @property
    def url(self) -> str | None:
        if self.paper["arxiv_id"]:
            return "https://arxiv.org/abs/" + quote(self.paper["arxiv_id"])
        return "https://doi.org/" + quote(self.paper["doi"]) if self.paper["doi"] else None

    @property
    def code_url(self) -> str | None:
        return web_address(self.paper["code_url"])


class Piece(NamedTuple):
    """A stretch of a section's text. A mention has an entity."""

    text: str
    entity_id: str | None = None
    type: str | None = None
    salient: bool = False


def paper_details(
    connection: Connection, paper_id: str, with_results: bool = True
) -> PaperDetails | None:
    """A paper by its ID, or by an ID that it once had."""
    paper = select_one(
        connection,
        "SELECT p.* FROM paper_aliases a JOIN papers p USING (paper_id) WHERE alias = ?",
        paper_id,
    )
    if paper is None:
        return None
    queries = [
        f"SELECT {RESULT_WITH_PAPER} WHERE r.paper_id = ? AND {with_results:d}"
        ' ORDER BY headline DESC, length(r.table_id), r.table_id, "row", col, r.section, part,'
        " result_id",
        "SELECT * FROM paper_entities WHERE paper_id = ? AND salient"
        " ORDER BY mentions DESC, entity_id",
        "SELECT * FROM relations WHERE paper_id = ? ORDER BY confidence DESC",
        "SELECT * FROM paper_tables WHERE paper_id = ? ORDER BY length(table_id), table_id",
    ]
    results, entities, relations, tables = (
        select(connection, sql, paper["paper_id"]) for sql in queries
    )
    publication = publication_of(connection, paper["paper_id"])
    return PaperDetails(paper, results, entities, relations, tables, publication)


def marked_sections(connection: Connection, paper_id: str) -> list[tuple[Record, list[Piece]]]:
    """A paper's sections, each cut into plain text and mentions."""
    mentions: dict[int, list[Record]] = {}
    sql = 'SELECT * FROM mentions WHERE paper_id = ? ORDER BY section, start, "end" DESC'
    for mention in select(connection, sql, paper_id):
        mentions.setdefault(mention["section"], []).append(mention)
    sections = []
    sql = "SELECT * FROM sections WHERE paper_id = ? ORDER BY section"
    for section in select(connection, sql, paper_id):
        text, done, pieces = section["text"], 0, []
        for mention in mentions.get(section["section"], []):
            if mention["start"] < done:
                continue
            words = text[mention["start"] : mention["end"]]
            pieces.append(Piece(text[done : mention["start"]]))
            pieces.append(Piece(words, mention["entity_id"], mention["type"], mention["salient"]))
            done = mention["end"]
        sections.append((section, [*pieces, Piece(text[done:])]))
    return sections


def list_papers(connection: Connection, limit: int, offset: int = 0) -> list[Record]:
    """The newest first."""
    return select(
        connection,
        "SELECT *, (SELECT count(*) FROM result_rows r WHERE r.paper_id = p.paper_id) AS results"
        " FROM (SELECT * FROM papers ORDER BY year DESC, paper_id DESC LIMIT ? OFFSET ?) p",
        limit,
        offset,
    )
