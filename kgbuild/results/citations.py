"""The reference that a quoted row comes from."""

import re
from functools import cached_property

from kgbuild.document import Cell, Document
from kgbuild.names import vocabulary
from kgbuild.names.methods import cite
from kgbuild.names.text import LONGEST_NAME, key_of

_AUTHOR_YEAR = re.compile(
    r"([A-Z][\w'’-]+)(?: et al\.?| (?:and|&) [\w'’-]+)?,? [(\[]?((?:19|20)\d\d)"
)
_AFTER_NAME = re.compile(
    rf"(?:[- ][\d.]+B)?\)? ?(?:(\[\d+\])|[(\[]{_AUTHOR_YEAR.pattern}[a-z]?[)\]])"
)


class Citations:
    def __init__(self, document: Document, text: str) -> None:
        self._document, self._text = document, text
        self._in_prose: dict[str, str | None] = {}

    def of(self, name: str, cells: list[Cell]) -> str | None:
        """A row that cites nothing takes the reference that another table or the prose gives."""
        if keys := [key for cell in cells for key in cell.citations]:
            return keys[0]
        if name not in self._in_prose:
            self._in_prose[name] = self._cited_in_prose(name) if len(name) > 1 else None
        return self._in_tables.get(key_of(name)) or self._in_prose[name]

    def authors(self, key: str | None) -> str | None:
        """What a row called "[12]" goes by."""
        found = (each for each in self._document.references if each.key == key and each.authors)
        return next((cite(reference.authors, reference.year) for reference in found), None)

    @cached_property
    def _cells(self) -> list[Cell]:
        return [cell for table in self._document.tables for cell in table.cells if cell.citations]

    @cached_property
    def _in_tables(self) -> dict[str, str]:
        names = ((vocabulary.CITATION.sub("", c.text[:LONGEST_NAME]), c) for c in self._cells[::-1])
        return {key_of(name): cell.citations[0] for name, cell in names if key_of(name)}

    @cached_property
    def _is_numbered(self) -> bool:
        """Whether "[n]" is the nth reference, as far as the citations in table cells show."""
        places = {ref.key: str(index) for index, ref in enumerate(self._document.references, 1)}
        return all(
            places.get(cell.citations[0], printed[1]) == printed[1]
            for cell in self._cells
            if len(cell.citations) == 1 and (printed := re.search(r"\[(\d+)\]", cell.text))
        )

    def _cited_in_prose(self, name: str) -> str | None:
        if written := _AUTHOR_YEAR.search(name):
            return self._by_author(written[1], written[2])
        keys, text = set(), self._text
        start = text.find(name)
        while start >= 0:
            glued = text[start - 1 : start].isalnum() or text[start - 1 : start] == "-"
            if not glued and (cited := _AFTER_NAME.match(text, start + len(name))):
                keys.add(
                    self._by_number(cited[1]) if cited[1] else self._by_author(cited[2], cited[3])
                )
            start = text.find(name, start + len(name))
        return keys.pop() if len(keys) == 1 else None

    def _by_number(self, printed: str) -> str | None:
        references, number = self._document.references, int(printed.strip("[]")[:9])
        known = 0 < number <= len(references) and self._is_numbered
        return references[number - 1].key if known else None

    def _by_author(self, surname: str, year: str) -> str | None:
        keys = [
            reference.key
            for reference in self._document.references
            if str(reference.year) == year
            and reference.authors
            and surname in reference.authors[0].split()
        ]
        return keys[0] if len(keys) == 1 else None
