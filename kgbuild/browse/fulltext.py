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
MOST_RANKED = 2000  # a word that more papers hold is ranked among this many of them
_WORD = re.compile(r"[^\W_]+")
_CONTEXT = 70  # characters on each side of the first word found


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
    for boards in by_benchmark(match.board for match in matches)[:limit]:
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
    about = "JOIN paper_search t ON t.rowid = m.id JOIN paper_rows p ON p.id = m.id"
    inside = "JOIN sections t ON t.id = m.id JOIN paper_rows p USING (paper_id)"
    places = [
        ("paper_search", f"title: ({query})", "t.abstract", about),
        ("paper_search", query, "t.abstract", about),
        ("section_search", query, "t.text", inside),
    ]
    hits: dict[str, Hit] = {}
    for index, match, text, joins in places[: 1 if titles_only else None]:
        if len(hits) >= limit:
            break
        rows = connection.execute(
            f"SELECT p.paper_id, p.title, {text} FROM (SELECT * FROM (SELECT rowid AS id, rank"
            f" FROM {index} WHERE {index} MATCH ? LIMIT ?) ORDER BY rank LIMIT ?) m {joins}"
            " ORDER BY m.rank, p.paper_id",
            [match, MOST_RANKED, limit * 20],
        )
        for paper_id, title, passage in rows:
            if paper_id not in hits and len(hits) < limit:
                excerpt = _excerpt(passage or "", terms)
                hits[paper_id] = Hit("paper", paper_id, title or paper_id, excerpt)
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
