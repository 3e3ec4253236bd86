"""Full-text search over boards, entities and papers."""

import re
from collections.abc import Iterator
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.boards import by_benchmark
from kgbuild.browse.finding import match_boards
from kgbuild.browse.identifiers import identified_paper
from kgbuild.browse.sql import Record, count, select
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
_UNRANKED_SECTIONS = (
    "SELECT paper_id, p.title, s.id FROM section_search(:match) m JOIN sections s ON s.id = m.rowid"
    " JOIN paper_rows p USING (paper_id) ORDER BY paper_id DESC, s.section",
    _SECTIONS[1],
)


class Hit(NamedTuple):
    kind: str  # board, task, dataset, metric, method or paper
    id: str
    name: str
    detail: str


class Found(NamedTuple):
    hits: list[Hit]
    total: int


def search(connection: Connection, words: str, limit: int = DEFAULT_HITS) -> list[Hit]:
    """Up to `limit` each of the boards, entities and papers that hold all the words."""
    return [hit for hits, _ in search_by_kind(connection, words, limit).values() for hit in hits]


def search_by_kind(
    connection: Connection, words: str, limit: int, offset: int = 0, only: str | None = None
) -> dict[str, Found]:
    """The hits and their number, under `board`, `name` and `paper`, or `only` under one."""
    if not _WORD.search(words):
        return {}
    if paper_id := identified_paper(connection, words):
        (paper,) = select(connection, "SELECT * FROM papers WHERE paper_id = ?", paper_id)
        hit = Hit("paper", paper_id, paper["title"] or paper_id, paper["authors"] or "")
        return {"paper": Found([hit], 1)}
    finders = {"board": _boards, "name": _names, "paper": _papers}
    return {
        kind: find(connection, words, limit, offset)
        for kind, find in finders.items()
        if only in (None, kind)
    }


def _boards(connection: Connection, words: str, limit: int, offset: int) -> Found:
    short = len(tokens(words)) <= MOST_TOKENS
    matches = match_boards(connection, words, ask_catalog=False) if short else []
    benchmarks = by_benchmark(match.board for match in matches if match.board.entries)
    hits = []
    for boards in benchmarks[offset : offset + limit]:
        metrics = ", ".join(board.metric_name for board in boards[:4]) + ", …" * (len(boards) > 4)
        detail = f"{metrics}; {counted(boards[0].entries, 'row')}"
        hits.append(Hit("board", boards[0].board_id, boards[0].title, detail))
    return Found(hits, len(benchmarks))


def _names(connection: Connection, words: str, limit: int, offset: int) -> Found:
    hits = [
        Hit(entity["type"], entity["entity_id"], entity["name"], counted(entity["papers"], "paper"))
        for entity in find_entities(connection, words, limit, offset)
    ]
    return Found(hits, count(connection, "entity_search(?)", _either_spelling(words)))


def _papers(connection: Connection, words: str, limit: int, offset: int) -> Found:
    total = count(
        connection,
        "(SELECT p.paper_id FROM paper_search(?1) m JOIN paper_rows p ON p.id = m.rowid"
        " UNION SELECT paper_id FROM section_search(?1) m JOIN sections s ON s.id = m.rowid)",
        _all_of(_WORD.findall(words)),
    )
    return Found(find_papers(connection, words, min(limit, total - offset), offset), total)


def find_entities(connection: Connection, words: str, limit: int, offset: int = 0) -> list[Record]:
    return select(
        connection,
        "SELECT e.* FROM entity_search s JOIN entity_rows e ON e.id = s.rowid"
        " WHERE entity_search MATCH ?"
        " ORDER BY e.name = ? COLLATE NOCASE DESC, e.papers DESC, e.entity_id LIMIT ? OFFSET ?",
        *(_either_spelling(words), as_text(words).strip(), limit, offset),
    )


def _either_spelling(words: str) -> str:
    return f"({_all_of(_WORD.findall(words))}) OR ({_all_of(list(tokens(words)))})"


def find_papers(
    connection: Connection, words: str, limit: int, offset: int = 0, titles_only: bool = False
) -> list[Hit]:
    """Matches in the title come first, then in the authors or abstract, then in the text."""
    terms = _WORD.findall(words)
    query = _all_of(terms)
    places = [(_ABSTRACTS, f"title: ({query})")]
    if not titles_only:
        places += [(_ABSTRACTS, query), (_SECTIONS, query), (_UNRANKED_SECTIONS, query)]

    def matches() -> Iterator[Hit]:
        seen = set()
        for (ranked, passage), match in places:
            rows = connection.execute(ranked, {"match": match, "most": MOST_RANKED})
            for paper_id, title, id_ in rows:
                if paper_id in seen:
                    continue
                seen.add(paper_id)
                if len(seen) > offset:
                    (text,) = connection.execute(passage, [id_]).fetchone()
                    yield Hit("paper", paper_id, title or paper_id, _excerpt(text or "", terms))

    return list(islice(matches(), max(limit, 0)))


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
