"""Find the one result, paper or entity that a user names."""

from sqlite3 import Connection

from kgbuild.browse.details import PaperDetails, paper_details
from kgbuild.browse.entities import EntityDetails, entity_details
from kgbuild.browse.evidence import ResultDetails, result_details
from kgbuild.browse.fulltext import find_entities, find_papers
from kgbuild.browse.identifiers import identified_paper
from kgbuild.browse.sql import LIST, as_list, select
from kgbuild.errors import KgbuildError
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.formats import as_text
from kgbuild.names.fold import fold
from kgbuild.store.lookup import find_paper_id, find_result_id

Details = ResultDetails | PaperDetails | EntityDetails


def show(connection: Connection, name: str) -> Details:
    """By ID (a result's may be cut short), arXiv ID, DOI, file, name, or words of a title."""
    name = as_text(name).strip()
    found: Details | None
    if result_id := find_result_id(connection, name):
        found = result_details(connection, result_id)
    elif paper_id := find_paper_id(connection, name) or identified_paper(connection, name):
        found = paper_details(connection, paper_id)
    else:
        found = _entity(connection, name) or _by_words(connection, name)
    if found is None:
        raise KgbuildError(f"No result, paper or entity is called {name!r}. Try `kgbuild search`.")
    return found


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
