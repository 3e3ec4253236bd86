"""Finding the one paper or result that a user names."""

import os
import re
import sqlite3

from kgbuild.errors import KgbuildError

_RESULT_PREFIX = re.compile(r"[0-9a-f]{6,16}")
_ARXIV = re.compile(r"(?:^|arxiv:|abs/|pdf/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})", re.IGNORECASE)


def find_paper_id(connection: sqlite3.Connection, name: str) -> str | None:
    """By a present or earlier ID, a DOI, the path of a source, or an arXiv ID or link."""
    arxiv = _ARXIV.search(name)
    by_alias = "SELECT paper_id FROM paper_aliases WHERE alias = ?"
    for sql, value in (
        (by_alias, name),
        (by_alias, "doi:" + name.lower().rpartition("doi.org/")[2]),
        ("SELECT paper_id FROM copies WHERE source_path = ?", os.path.realpath(name)),
        (by_alias, f"arxiv:{arxiv[1]}" if arxiv else None),
    ):
        for (paper_id,) in connection.execute(sql, [value]):
            return str(paper_id)
    return None


def find_result_id(connection: sqlite3.Connection, prefix: str) -> str | None:
    """By its ID, which may be cut to six characters. A rejected result is an error."""
    if not _RESULT_PREFIX.fullmatch(prefix):
        return None
    starts = "result_id BETWEEN ?1 AND ?1 || 'g'"
    found = connection.execute(
        f"SELECT result_id FROM result_rows WHERE {starts} LIMIT 2", [prefix]
    ).fetchall()
    if len(found) > 1:
        raise KgbuildError(f"Several results start with {prefix}. Give more of the ID.")
    if found:
        return str(found[0][0])
    for (number,) in connection.execute(
        "SELECT correction_id FROM correction_matches JOIN correction_rows USING (correction_id)"
        f" WHERE {starts} AND action = 'reject'",
        [prefix],
    ):
        raise KgbuildError(
            f"Result {prefix} was rejected. `kgbuild correct --undo {number}` brings it back."
        )
    return None
