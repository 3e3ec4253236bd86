"""The paper that an arXiv ID, a DOI or a link names, however it was copied."""

import re
from collections.abc import Iterator
from sqlite3 import Connection
from urllib.parse import unquote

from kgbuild.formats import as_text

_ARXIV = re.compile(
    r"(?:^|arxiv\W{0,2}|/)(?:(\d{4}\.\d{4,5})|([a-z-]+)(?:\.[a-z]{2})?(/\d{7}))(?!\d)"
)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_AFTER_DOI = re.compile(r"(?:[?#].*|\.pdf|/(?:full|abstract|e?pdf)|[/.,;)\]>]+)$")
_ANTHOLOGY = re.compile(r"(?:aclanthology\.org|aclweb\.org/anthology)/([\w.-]+?)(?:\.pdf|/)?$")


def identified_paper(connection: Connection, text: str) -> str | None:
    for alias in _aliases(as_text(text).strip()):
        sql = "SELECT paper_id FROM paper_aliases WHERE alias = ?"
        for (paper_id,) in connection.execute(sql, [alias]):
            return str(paper_id)
    return None


def _aliases(text: str) -> Iterator[str]:
    yield text
    text = unquote(text).lower()
    if doi := _DOI.search(text):
        yield f"doi:{doi[0]}"
        yield f"doi:{_AFTER_DOI.sub('', doi[0])}"
    if anthology := _ANTHOLOGY.search(text):
        yield f"doi:10.18653/v1/{anthology[1]}"
    # A publisher's DOI may end in what looks like an arXiv ID.
    if (arxiv := _ARXIV.search(text)) and (not doi or "arxiv" in text):
        yield "arxiv:" + "".join(filter(None, arxiv.groups()))
