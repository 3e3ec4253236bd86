"""Full-text search over boards, entities and papers."""

import re
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.boards import by_benchmark
from kgbuild.browse.finding import match_boards
from kgbuild.browse.sql import Record, select
from kgbuild.browse.wording import counted
from kgbuild.browse.words import MOST_TOKENS, tokens
from kgbuild.errors import KgbuildError
from kgbuild.formats import as_text

DEFAULT_HITS = 10
MOST_WORDS = 100
MOST_RANKED = 2000  # words that more sections hold are ranked among this many of them
_WORD = re.compile(r"[^\W_]+")
_CONTEXT = 70  # characters on each side of the first word found

# Each place has a query for its matches, best first, and one for the text of a match. Nothing is
# ordered by rowid, which follows the order in which the papers arrived.
_ABSTRACTS = (
    "SELECT p.paper_id, p.title, p.id FROM paper_search m JOIN paper_rows p ON p.id = m.rowid"
    " WHERE paper_search MATCH :match ORDER BY m.rank, p.paper_id",
    "SELECT abstract FROM paper_search WHERE rowid = ?",
)
# The pluses make SQLite test each ID against a set, instead of searching once for each.
_SECTIONS = (
    "SELECT paper_id, p.title, s.id FROM section_search m CROSS JOIN sections s ON s.id = m.rowid"
    " JOIN paper_rows p USING (paper_id) WHERE section_search MATCH :match AND +m.rowid IN ("
    " SELECT id FROM sections WHERE +id IN (SELECT rowid FROM section_search(:match))"
    " ORDER BY paper_id DESC, section DESC LIMIT :most"
    ") ORDER BY m.rank, paper_id, s.section",
    "SELECT text FROM sections WHERE id = ?",
)


class Hit(NamedTuple):
    kind: str  # board, task, dataset, metric, method or paper
    id: str
    name: str
    detail: str


def search(connection: Connection, words: str, limit: int = DEFAULT_HITS) -> list[Hit]:
    """Up to `limit` each of the boards, entities and papers that hold all the words."""
    if not _WORD.search(words):
        return []
    hits = []
    short = len(tokens(words)) <= MOST_TOKENS
    matches = match_boards(connection, words, ask_catalog=False) if short else []
    for boards in by_benchmark(match.board for match in matches if match.board.entries)[:limit]:
        metrics = ", ".join(board.metric_name for board in boards[:4])
        detail = f"{metrics}; {counted(boards[0].entries, 'row')}"
        hits.append(Hit("board", boards[0].board_id, boards[0].title, detail))
    for entity in find_entities(connection, words, limit):
        detail = counted(entity["papers"], "paper")
        hits.append(Hit(entity["type"], entity["entity_id"], entity["name"], detail))
    return hits + find_papers(connection, words, limit)


def find_entities(connection: Connection, words: str, limit: int) -> list[Record]:
    return select(
        connection,
        "SELECT e.* FROM entity_search s JOIN entity_rows e ON e.id = s.rowid"
        " WHERE entity_search MATCH ?"
        " ORDER BY e.name = ? COLLATE NOCASE DESC, e.papers DESC, e.entity_id LIMIT ?",
        f"({_all_of(_WORD.findall(words))}) OR ({_all_of(list(tokens(words)))})",
        as_text(words).strip(),
        limit,
    )


def find_papers(
    connection: Connection, words: str, limit: int, titles_only: bool = False
) -> list[Hit]:
    """Matches in the title come first, then in the authors or abstract, then in the text."""
    terms = _WORD.findall(words)
    query = _all_of(terms)
    places = [(_ABSTRACTS, f"title: ({query})"), (_ABSTRACTS, query), (_SECTIONS, query)]
    hits: dict[str, Hit] = {}
    for (ranked, passage), match in places[: 1 if titles_only else None]:
        if len(hits) >= limit:
            break
        for paper_id, title, id_ in connection.execute(
            ranked, {"match": match, "most": MOST_RANKED}
        ):
            if paper_id not in hits and len(hits) < limit:
                (text,) = connection.execute(passage, [id_]).fetchone()
                hits[paper_id] = Hit(
                    "paper", paper_id, title or paper_id, _excerpt(text or "", terms)
                )
    return list(hits.values())


def word_pattern(words: str) -> re.Pattern[str]:
    """Finds the words of a search in a text. Its one group makes `split` keep them."""
    terms = "|".join(map(re.escape, _WORD.findall(words))) or "(?!)"
    return re.compile(rf"\b({terms})", re.IGNORECASE)


def _all_of(terms: list[str]) -> str:
    """Quoted, so that no word is read as an operator. The last may be unfinished."""
    if len(terms) > MOST_WORDS:
        raise KgbuildError(f"Too many words: give at most {MOST_WORDS}.")
    quoted = " ".join(f'"{term}"' for term in terms or [""])
    return quoted + "*" if terms and len(terms[-1]) >= 3 and terms[-1].isalpha() else quoted


def _excerpt(text: str, terms: list[str]) -> str:
    found = word_pattern(" ".join(terms)).search(text)
    start = max(found.start() - _CONTEXT, 0) if found else 0
    end = start + 2 * _CONTEXT
    words = text[start:end].split()
    if start:
        words[:1] = ["…"]
    if end < len(text):
        words[-1:] = ["…"]
    return " ".join(words)
