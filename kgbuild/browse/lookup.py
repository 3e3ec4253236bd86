"""Find the one result, paper or entity that a user names."""

import re
from pathlib import Path
from sqlite3 import Connection

from kgbuild.browse.details import EntityDetails, PaperDetails, entity_details, paper_details
from kgbuild.browse.evidence import ResultDetails, corrections_of, result_details
from kgbuild.browse.fulltext import find_entities, find_papers
from kgbuild.browse.sql import LIST, as_list, select
from kgbuild.errors import KgbuildError
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.formats import as_text
from kgbuild.link.fold import fold

Details = ResultDetails | PaperDetails | EntityDetails

_RESULT_PREFIX = re.compile(r"[0-9a-f]{6,16}")
_ARXIV = re.compile(r"(?:^|arxiv:|abs/|pdf/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})", re.IGNORECASE)


def show(connection: Connection, name: str) -> Details:
    """By ID (a result's may be cut short), arXiv ID, DOI, file, name, or words of a title."""
    name = as_text(name).strip()
    found = (
        _result(connection, name)
        or _paper(connection, name)
        or _entity(connection, name)
        or _by_words(connection, name)
    )
    if found is None:
        raise KgbuildError(f"No result, paper or entity is called {name!r}. Try `kgbuild search`.")
    return found


def _result(connection: Connection, prefix: str) -> ResultDetails | None:
    if not _RESULT_PREFIX.fullmatch(prefix):
        return None
    between = "result_id BETWEEN ?1 AND ?1 || 'g' LIMIT 2"
    found = select(connection, f"SELECT result_id FROM result_rows WHERE {between}", prefix)
    if len(found) > 1:
        raise KgbuildError(f"Several results start with {prefix}. Give more of the ID.")
    if found:
        return result_details(connection, found[0]["result_id"])
    for gone in select(connection, f"SELECT * FROM correction_matches WHERE {between}", prefix):
        number = corrections_of(connection, gone["result_id"])[-1]["correction_id"]
        raise KgbuildError(f"Result {prefix} was rejected, by correction {number}.")
    return None


def _paper(connection: Connection, name: str) -> PaperDetails | None:
    ids = [name, "doi:" + name.lower().rpartition("doi.org/")[2]]
    sql = "SELECT paper_id FROM sources WHERE source_path = ? AND paper_id IS NOT NULL"
    ids += [row["paper_id"] for row in select(connection, sql, str(Path(name).resolve()))]
    if arxiv := _ARXIV.search(name):
        ids.append(f"arxiv:{arxiv[1]}")
    return next(filter(None, (paper_details(connection, id_) for id_ in ids)), None)


def _entity(connection: Connection, name: str) -> EntityDetails | None:
    ids = [name, *(f"{type}:{fold(type, name)}" for type in ENTITY_TYPES)]
    sql = f"SELECT entity_id FROM entities WHERE entity_id IN {LIST} ORDER BY papers DESC, type"
    found = select(connection, sql, as_list(ids))
    return entity_details(connection, found[0]["entity_id"]) if found else None


def _by_words(connection: Connection, words: str) -> Details | None:
    papers = find_papers(connection, words, 5, titles_only=True)
    papers = [hit for hit in papers if hit.name.casefold() == words.casefold()] or papers
    if len(papers) == 1:
        return paper_details(connection, papers[0].id)
    entities = [] if papers else find_entities(connection, words, 5)
    if len(entities) == 1:
        return entity_details(connection, entities[0]["entity_id"])
    if choices := [hit.id for hit in papers] + [entity["entity_id"] for entity in entities]:
        raise KgbuildError(f"{words!r} fits several things. Name one: {', '.join(choices)}.")
    return None
