"""The paper that a number came from, as a short label and as BibTeX."""

import re
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.entries import Entry
from kgbuild.browse.publication import Publication, publication_of
from kgbuild.browse.wording import shorten
from kgbuild.browse.words import tokens
from kgbuild.document import web_address
from kgbuild.formats import escape_latex

AUTHOR_SEPARATOR = ", "
_TELLING_WORDS = 4
_ARTICLES = frozenset({"a", "an", "the", "on"})
_NOT_IN_IDENTIFIER = re.compile(r"[^\w./:;()<>+-]", re.ASCII)


class Citation(NamedTuple):
    paper_id: str | None  # None for a paper that is cited but not in the graph
    title: str | None
    authors: str | None
    year: int | None
    arxiv_id: str | None
    doi: str | None
    secondhand: bool = False  # this paper quotes the number without saying from where
    publication: Publication = Publication()
    code_url: str | None = None  # only of a paper that the number is credited to

    @property
    def names(self) -> list[str]:
        return self.authors.split(AUTHOR_SEPARATOR) if self.authors else []

    @property
    def surname(self) -> str | None:
        words = self.names[0].split() if self.names else []
        return next((word for word in reversed(words) if len(word.strip(".")) > 1), None)

    @property
    def label(self) -> str:
        """Such as `Lample 2016`."""
        title = self.title or self.paper_id or "unknown"
        name = self.surname or shorten(title.partition(": ")[0], 20)
        return f"{'via ' if self.secondhand else ''}{name} {self.year or ''}".strip()

    @property
    def work(self) -> tuple[object, ...]:
        """The same for two papers' references to one work."""
        if self.paper_id:
            return (self.paper_id,)
        # Some cite the preprint and some the proceedings, so a telling title needs no year.
        words = tokens(self.title or "")
        return words, self.year if len(words) < _TELLING_WORDS else None


def cite(connection: Connection, entry: Entry) -> Citation:
    if entry.paper_id is None:
        # Of the references that the quotes give, the one that the row is credited to.
        reference = connection.execute(
            "SELECT NULL, coalesce(c.title, nullif(c.text, '')), c.authors, c.year, c.arxiv_id,"
            " c.doi FROM result_rows r JOIN reference_rows c"
            " ON c.paper_id = coalesce(r.paper_id, '') AND c.key = r.cited_key"
            " WHERE r.entry_id = ? AND c.title IS ? AND c.year IS ?"
            " ORDER BY c.authors IS NULL, c.arxiv_id IS NULL, r.result_id LIMIT 1",
            [entry.result_id, entry.title, entry.year],
        ).fetchone()
        if reference and reference[1]:
            return Citation(*reference)
    paper = connection.execute(
        "SELECT paper_id, title, authors, year, arxiv_id, doi, code_url FROM papers"
        " WHERE paper_id = ?",
        [entry.paper_id or entry.evidence_paper_id],
    ).fetchone()
    if paper is None:
        return Citation(None, "Papers with Code", None, None, None, None, secondhand=True)
    secondhand = entry.role == "quoted" and paper[0] == entry.evidence_paper_id
    *described, code_url = paper
    code_url = None if secondhand else web_address(code_url)
    return Citation._make((*described, secondhand, publication_of(connection, paper[0]), code_url))


class Bibliography:
    """Citation keys, such as `lample2016neural`, and their BibTeX entries."""

    def __init__(self, citations: Iterable[Citation]) -> None:
        self._keys: dict[object, str] = {}
        self._works: dict[str, Citation] = {}
        for citation in citations:
            if citation.work in self._keys:
                continue
            word = next((w for w in tokens(citation.title or "") if w not in _ARTICLES), "paper")
            key = stem = "".join([*tokens(citation.surname or ""), str(citation.year or ""), word])
            copies = 1
            while key in self._works:
                copies += 1
                key = f"{stem}-{copies}"
            self._keys[citation.work] = key
            self._works[key] = citation

    def key(self, citation: Citation) -> str:
        return self._keys[citation.work]

    def bibtex(self) -> str:
        return "\n".join(_entry(key, citation) for key, citation in sorted(self._works.items()))


def _entry(key: str, citation: Citation) -> str:
    venue, in_journal, year_inferred = citation.publication
    kind = "misc" if not venue else "article" if in_journal else "inproceedings"
    fields = {
        "title": "{" + _field(citation.title or citation.paper_id) + "}",
        "author": " and ".join(map(_author, citation.names)),
        "key": "" if citation.names else key,  # what BibTeX sorts by when there is no author
        "journal" if in_journal else "booktitle": _field(venue) if venue else "",
        "year": str(citation.year or ""),
        "note": "Year inferred from its references" if year_inferred else "",
        "doi": _NOT_IN_IDENTIFIER.sub("", citation.doi or ""),
    }
    if citation.arxiv_id:
        eprint = _NOT_IN_IDENTIFIER.sub("", citation.arxiv_id)
        fields |= {"eprint": eprint, "archiveprefix": "arXiv"}
        fields["howpublished"] = "" if venue else f"arXiv:{_field(eprint)}"
    lines = [f"  {name} = {{{text}}},\n" for name, text in fields.items() if text]
    return f"@{kind}{{{key},\n{''.join(lines)}}}\n"


def _field(text: str | None) -> str:
    # BibTeX counts escaped braces too, so a lone one would end the field.
    escaped = escape_latex(text)
    return escaped.replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")


def _author(name: str) -> str:
    """Braces keep whole a name that BibTeX would split or refuse."""
    whole = "," in name or "and" in name.lower().split()
    return "{" + _field(name) + "}" if whole else _field(name)
