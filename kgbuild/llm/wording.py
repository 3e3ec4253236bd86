"""Whether, and where, a name stands in a paper."""

from collections.abc import Iterable
from functools import cached_property

from kgbuild.document import Document, Table
from kgbuild.legend import Source
from kgbuild.llm.request import citing_text
from kgbuild.names.text import WORD, words_of


class Passage:
    """A text in which case, punctuation, spaces and a plural's "s" do not count."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._starts, self._ends, pieces, length = set(), set(), [], 0
        for text in texts:
            for word in [*_words(text), "\n"]:
                self._starts.add(length)
                length += len(word)
                self._ends.update([length, length - word.endswith("s")])
                pieces.append(word)
        self._letters = "".join(pieces)

    def has(self, name: str) -> bool:
        key = "".join(_words(name))
        at = self._letters.find(key) if key else -1
        while at >= 0 and not (at in self._starts and at + len(key) in self._ends):
            at = self._letters.find(key, at + 1)
        return at >= 0

    def has_within_words(self, word: str) -> bool:
        return word in self._letters


def _words(text: str) -> list[str]:
    # Past its cache, which is for names.
    return [word for word in words_of.__wrapped__(text) if word[0] != "+"]


class PaperWording:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def whole(self) -> Passage:
        document = self.document
        texts = [document.title or ""]
        texts += (text for part in document.sections for text in (part.heading, part.text))
        for table in document.tables:
            texts += [table.caption, table.notes, *(cell.text for cell in table.cells)]
        return Passage(texts)


class TableWording:
    def __init__(self, paper: PaperWording, table: Table) -> None:
        self._paper = paper
        # A PDF's heading may be cut into cells, along a row or down a column.
        by_row = sorted(table.cells, key=lambda cell: (cell.row, cell.col))
        by_column = sorted(table.cells, key=lambda cell: (cell.col, cell.row))
        self._cells = Passage(" ".join(c.text for c in cells) for cells in (by_row, by_column))
        self._near: dict[Source, Passage] = {
            "caption": Passage([table.caption, table.notes]),
            "table": self._cells,
            "nearby": Passage([citing_text(paper.document, table)]),
        }
        self._found: dict[tuple[str, bool], Source | None] = {}

    def source_of(self, name: str, joined: bool) -> Source | None:
        """The nearest place that has the name. A `joined` one may be made of words from several."""
        if (name, joined) not in self._found:
            self._found[name, joined] = self._search(name, joined)
        return self._found[name, joined]

    def _search(self, name: str, joined: bool) -> Source | None:
        places: dict[Source, Passage] = {**self._near, "paper": self._paper.whole}
        if source := next((source for source, text in places.items() if text.has(name)), None):
            return source
        if not joined or not WORD.search(name):
            return None
        # A subscript runs into its word: "APbox".
        rest = [word for word in _words(name) if not self._cells.has_within_words(word)]
        if not rest:
            return "table"
        return "paper" if all(map(self._paper.whole.has, rest)) else None
