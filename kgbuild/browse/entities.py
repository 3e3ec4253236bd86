"""What the graph holds on a task, dataset, metric or method."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.boards import LISTED, Board, select_boards
from kgbuild.browse.evidence import RESULT_WITH_PAPER
from kgbuild.browse.sql import LIST, Record, as_list, count, select, select_one

MOST_LISTED = 50  # of each list at a time
_PAPERS_OF_SCORES = {
    "method": "SELECT paper_id, count(*) FROM result_rows WHERE method_id = ?",
    "dataset": "SELECT paper_id, count(*) FROM boards JOIN result_rows USING (board_id)"
    " WHERE boards.dataset_id = ?",
}


class PaperGroup(NamedTuple):
    name: str  # scored or mentioning
    heading: str
    papers: list[Record]
    total: int


@dataclass(frozen=True)
class EntityDetails:
    entity: Record
    ito_paths: list[Record]
    tasks: list[str]  # of a dataset, by the catalog
    boards: list[Board]
    board_count: int
    paper_groups: list[PaperGroup]
    results: list[Record]  # of a method: each distinct value, with the papers that print it
    result_count: int

    @property
    def papers(self) -> list[Record]:
        return [paper for group in self.paper_groups for paper in group.papers]


def entity_details(
    connection: Connection, entity_id: str, offsets: Mapping[str, int] | None = None
) -> EntityDetails | None:
    """`offsets` says where the `results`, and each group of papers, start."""
    entity = select_one(connection, "SELECT * FROM entities WHERE entity_id = ?", entity_id)
    if entity is None:
        return None
    starts = Counter(offsets)
    values: list[tuple[str, str | None]] = []
    where, key = f"{entity['type']}_id = ? AND {LISTED}", entity_id
    if entity["type"] == "method":
        values = _values(connection, entity_id)
        where, key = f"board_id IN {LIST} AND {LISTED}", as_list({row[1] for row in values})
    shown = values[starts["results"] :][:MOST_LISTED]
    tasks = select(connection, "SELECT task FROM dataset_tasks WHERE dataset_id = ?", entity_id)
    return EntityDetails(
        entity,
        select(connection, "SELECT path, ito_id FROM ito_paths WHERE entity_id = ?", entity_id),
        [row["task"] for row in tasks],
        select_boards(connection, where, key, limit=MOST_LISTED),
        count(connection, f"boards WHERE {where}", key),
        _paper_groups(connection, entity, starts),
        [_with_printers(connection, result_id) for result_id, _ in shown],
        len(values),
    )


def _values(connection: Connection, method_id: str) -> list[tuple[str, str | None]]:
    """The result and board of each of its rows on a board, then of each result that is none."""
    return connection.execute(
        "SELECT coalesce(r.entry_id, r.result_id) AS id, r.board_id FROM result_rows r"
        " LEFT JOIN boards b USING (board_id) WHERE r.method_id = ? GROUP BY id"
        " ORDER BY r.entry_id IS NULL, b.papers DESC, r.board_id, count(*) DESC, id",
        [method_id],
    ).fetchall()


def _with_printers(connection: Connection, result_id: str) -> Record:
    """A value, with the papers that print it, their settings, and why it is not ranked."""
    sources = select(
        connection,
        f"SELECT {RESULT_WITH_PAPER} WHERE r.entry_id = ?1 OR r.result_id = ?1"
        " ORDER BY r.result_id != ?1, p.year, r.result_id",
        result_id,
    )
    first = sources[0]
    titles = {
        each["paper_id"]: each["title"] or each["paper_id"] or "Papers with Code"
        for each in sources
    }
    reasons = {name: first[name] for name in ("ablation", "doubtful")}
    reasons["no dataset"] = not first["board_id"]
    return first | {
        "printed_in": list(titles.values()),
        "settings": list(dict.fromkeys(each["setting"] for each in sources if each["setting"])),
        "unranked": [reason for reason, holds in reasons.items() if holds],
    }


def _paper_groups(connection: Connection, entity: Record, starts: Counter[str]) -> list[PaperGroup]:
    entity_id, of_scores = entity["entity_id"], _PAPERS_OF_SCORES.get(entity["type"])
    scores: dict[str, int] = {}
    if of_scores:
        scores.update(
            connection.execute(f"{of_scores} AND paper_id NOTNULL GROUP BY 1", [entity_id])
        )
    uses = "entity_uses WHERE entity_id = ? AND paper_id != ''"
    others = f"{uses} AND paper_id NOT IN {LIST}"
    mentioning = connection.execute(
        f"SELECT paper_id FROM {others} ORDER BY salient DESC, mentions DESC, paper_id"
        " LIMIT ? OFFSET ?",
        [entity_id, as_list(scores), MOST_LISTED, starts["mentioning"]],
    )

    def described(paper_id: str) -> Record:
        (paper,) = select(
            connection,
            "SELECT p.paper_id, title, authors, year, mentions, salient FROM paper_rows p LEFT JOIN"
            " entity_uses u ON u.entity_id = ? AND u.paper_id = p.paper_id WHERE p.paper_id = ?",
            *(entity_id, paper_id),
        )
        return paper | {"scores": scores.get(paper_id, 0)}

    scored = sorted(scores, key=lambda id_: (-scores[id_], id_))[starts["scored"] :][:MOST_LISTED]
    return [
        PaperGroup("scored", "Papers with scores", list(map(described, scored)), len(scores)),
        PaperGroup(
            "mentioning",
            "Papers that only mention it" if of_scores else "Papers",
            [described(paper_id) for (paper_id,) in mentioning.fetchall()],
            count(connection, others, entity_id, as_list(scores)),
        ),
    ]
