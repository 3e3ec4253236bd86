"""What the graph holds on a paper or an entity."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple
from urllib.parse import quote

from kgbuild.browse.boards import LISTED, Board, select_boards
from kgbuild.browse.evidence import RESULT_WITH_PAPER
from kgbuild.browse.publication import Publication, publication_of
from kgbuild.browse.sql import LIST, Record, as_list, count, select, select_one

MOST_LISTED = 50  # boards, papers and results of an entity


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


@dataclass(frozen=True)
class EntityDetails:
    entity: Record
    ito_paths: list[Record]
    tasks: list[str]  # of a dataset, by the catalog
    boards: list[Board]
    board_count: int
    papers: list[Record]
    results: list[Record]  # of a method: each distinct value, with the papers that print it
    result_count: int


class Piece(NamedTuple):
    """A stretch of a section's text. A mention has an entity."""

    text: str
    entity_id: str | None = None
    type: str | None = None
    salient: bool = False


def paper_details(connection: Connection, paper_id: str) -> PaperDetails | None:
    """A paper by its ID, or by an ID that it once had."""
    paper = select_one(
        connection,
        "SELECT p.* FROM paper_aliases a JOIN papers p USING (paper_id) WHERE alias = ?",
        paper_id,
    )
    if paper is None:
        return None
    queries = [
        f"SELECT {RESULT_WITH_PAPER} WHERE r.paper_id = ?"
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


def entity_details(connection: Connection, entity_id: str) -> EntityDetails | None:
    entity = select_one(connection, "SELECT * FROM entities WHERE entity_id = ?", entity_id)
    if entity is None:
        return None
    results: list[Record] = []
    rows: list[tuple[str, str]] = []
    where, key = f"{entity['type']}_id = ? AND {LISTED}", entity_id
    if entity["type"] == "method":
        rows = connection.execute(
            "SELECT r.entry_id, board_id FROM result_rows r JOIN boards b USING (board_id)"
            " JOIN entry_rows e USING (board_id) WHERE r.method_id = ? AND e.result_id = r.entry_id"
            " GROUP BY r.entry_id ORDER BY b.papers DESC, board_id, e.sources DESC, r.entry_id",
            [entity_id],
        ).fetchall()
        results = [_with_printers(connection, row[0]) for row in rows[:MOST_LISTED]]
        where, key = f"board_id IN {LIST}", as_list({row[1] for row in rows})
    papers = select(
        connection,
        "SELECT p.paper_id, title, authors, year, mentions, salient FROM (SELECT * FROM entity_uses"
        " WHERE entity_id = ? AND paper_id != '' ORDER BY salient DESC, mentions DESC, paper_id"
        " LIMIT ?) JOIN paper_rows p USING (paper_id)",
        entity_id,
        MOST_LISTED,
    )
    tasks = select(connection, "SELECT task FROM dataset_tasks WHERE dataset_id = ?", entity_id)
    return EntityDetails(
        entity,
        select(connection, "SELECT path, ito_id FROM ito_paths WHERE entity_id = ?", entity_id),
        [row["task"] for row in tasks],
        select_boards(connection, where, key, limit=MOST_LISTED),
        count(connection, f"boards WHERE {where}", key),
        papers,
        results,
        len(rows),
    )


def _with_printers(connection: Connection, entry_id: str) -> Record:
    """A board's row, with the papers that print it and the settings that they state."""
    order = "ORDER BY r.result_id != r.entry_id, p.year, r.result_id"
    sql = f"SELECT {RESULT_WITH_PAPER} WHERE r.entry_id = ? {order}"
    sources = select(connection, sql, entry_id)
    titles = {
        each["paper_id"]: each["title"] or each["paper_id"] or "Papers with Code"
        for each in sources
    }
    settings = dict.fromkeys(each["setting"] for each in sources if each["setting"])
    return sources[0] | {"printed_in": list(titles.values()), "settings": list(settings)}
