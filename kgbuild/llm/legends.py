"""An answer as a legend, checked against the table and the paper."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from kgbuild.document import Cell, Table
from kgbuild.extract.tables.namesakes import about, tell_apart
from kgbuild.extract.tables.spans import bare
from kgbuild.layout import Layout, is_tick
from kgbuild.legend import Fact, Field, Legend, Place, Verdict
from kgbuild.llm.answer import Answer, BadAnswer, Claim, parse, selected
from kgbuild.llm.wording import PaperWording, TableWording
from kgbuild.names.methods import by_its_authors, full_name
from kgbuild.names.splits import split_of
from kgbuild.names.text import LONGEST_NAME, key_of, words_of
from kgbuild.numbers import is_missing

# Of every score in an answer. docs/llm.md has the share that was measured.
CONFIDENCE = 0.9

_POINTER = re.compile(r"\$([rc])([0-9]{1,6})")
_UNNAMED = "?"
_SELECTING = ("rows", "cols", "part")


def legend_of(reply: str, table: Table, paper: PaperWording) -> Legend:
    """Raises `BadAnswer` unless all of the reply's methods, datasets, subsets and metrics hold."""
    answer = parse(reply)
    if answer.kind == "garbled":
        raise BadAnswer("says that the table is too garbled to read")
    if answer.kind == "no scores":
        return Legend(table.table_id)
    return _Reader(table, paper).legend(answer)


class _Reader:
    def __init__(self, table: Table, paper: PaperWording) -> None:
        self._table, self._layout, self._grid = table, Layout(table), table.grid()
        self._height, self._width = len(self._grid), max(map(len, self._grid), default=0)
        self._wording = TableWording(paper, table)
        self._authors = by_its_authors(paper.document) or ""

    def legend(self, answer: Answer) -> Legend:
        claims, scores = self._claims(answer), self._layout.scores
        places = [(cell.row, cell.col, number.part) for cell, number in scores]
        facts = [
            list(self._facts(claims[place], score.cell)) if place in claims else []
            for place, score in zip(places, scores, strict=True)
        ]
        tell_apart(self._layout, facts)
        said = {place: each for place, each in zip(places, facts, strict=True) if each}
        if not said:
            raise BadAnswer("gives no number a method and a metric")
        verdicts = []
        for place, each in said.items():
            fields = {fact.field for fact in each}
            own, ablation = float("role" in fields), float("ablation" in fields)
            verdicts.append(Verdict(place, CONFIDENCE, own, ablation))
        return Legend.of(self._table.table_id, said, verdicts)

    def _claims(self, answer: Answer) -> dict[Place, Claim]:
        """For each score, all that the statements leave said of it."""
        places = [(cell.row, cell.col, number.part) for cell, number in self._layout.scores]
        claims: defaultdict[Place, Claim] = defaultdict(Claim)
        counted = {place for place in places if not place[2]}
        for statement in answer.statements:
            rows = selected(statement.rows, self._height, "row")
            cols = selected(statement.cols, self._width, "column")
            given = {
                field: value
                for field, value in asdict(statement).items()
                if value is not None and field not in _SELECTING
            }
            for place in places:
                if place[0] in rows and place[1] in cols and statement.part in (None, place[2] + 1):
                    claims[place] = replace(claims[place], **given)
                    if statement.part:
                        counted.add(place)
        return {
            place: claim
            for place, claim in claims.items()
            if place in counted and claim.method and claim.metric and not claim.skip
        }

    def _facts(self, claim: Claim, cell: Cell) -> Iterator[Fact]:
        own = claim.role == "own"
        wordings = (claim.method, claim.dataset, claim.subset, claim.metric)
        # A number that names its own row or column is a heading.
        pointed = (each for text in wordings for each in self._pointed(text or "", cell))
        if any((each.row, each.col) == (cell.row, cell.col) for each in pointed):
            return
        if not (method := self._name("method", claim.method, cell)) and not own:
            return
        name = method.value if method else ""
        if label := self._label(claim.method or "", name, own, cell):
            yield Fact("label", label, "heading")
        whole = full_name(name, "", self._authors if own else "")
        yield Fact("method", whole, method.source if method else "paper")
        names: dict[Field, str | None] = {
            "dataset": claim.dataset,
            "subset": claim.subset,
            "metric": claim.metric,
        }
        yield from filter(None, (self._name(field, text, cell) for field, text in names.items()))
        if claim.split:
            stated = any(split_of(heading.text) == claim.split for heading in self._headings(cell))
            yield Fact("split", claim.split, "heading" if stated else "model")
        if claim.better:
            yield Fact("better", claim.better, "model")
        if own:
            yield Fact("role", "own", "model")
        if own and claim.ablation:
            yield Fact("ablation", "yes", "model")
        yield from self._conditions(claim.setting or [], cell)

    def _conditions(self, settings: list[str], cell: Cell) -> Iterator[Fact]:
        """One that the paper lacks is only left out, since it decides no board."""
        for text in settings:
            try:
                fact = self._name("condition", text, cell)
            except BadAnswer:
                continue
            headings = self._pointed(text, cell)
            if fact and not any(is_tick(heading.text) for heading in headings):
                alone = _POINTER.fullmatch(text)
                yield replace(fact, about=about(self._layout, headings[0], cell)) if alone else fact

    def _name(self, field: Field, text: str | None, cell: Cell) -> Fact | None:
        if not text or text == _UNNAMED:
            return None

        def heading(pointer: re.Match[str]) -> str:
            found = self._target(pointer, cell)
            return bare(found.text[:LONGEST_NAME]) if found else ""

        name = " ".join(_POINTER.sub(heading, text).split())[:LONGEST_NAME]
        if not key_of(name):
            return None
        written = [piece for piece in _POINTER.split(text)[::3] if key_of(piece)]
        printable = _POINTER.sub("", text).isprintable()
        sources = [self._wording.source_of(piece, joined=field != "dataset") for piece in written]
        if None in sources or not printable:
            raise BadAnswer(f"has the {field} {text!r}, which is not in the paper")
        if not written or any(key_of(name) in key_of(each.text) for each in self._headings(cell)):
            return Fact(field, name, "heading")
        return Fact(field, name, sources[0] or "paper")

    def _target(self, pointer: re.Match[str], cell: Cell) -> Cell | None:
        index = int(pointer[2])
        row, col = (index, cell.col) if pointer[1] == "r" else (cell.row, index)
        if row >= self._height or col >= self._width:
            raise BadAnswer(f"points at {pointer[0]}, which the table lacks")
        found = self._grid[row][col]
        return found if found and not is_missing(found.text) else None

    def _pointed(self, text: str, cell: Cell) -> list[Cell]:
        return list(filter(None, (self._target(each, cell) for each in _POINTER.finditer(text))))

    def _headings(self, cell: Cell) -> list[Cell]:
        return [self._layout.labels[heading.label] for heading in self._layout.headings(cell)]

    def _label(self, text: str, name: str, own: bool, cell: Cell) -> str:
        """The heading that prints the method, by which its citation and marks are found."""
        if pointed := self._pointed(text, cell):
            return bare(pointed[0].text[:LONGEST_NAME])
        words = {*words_of(name), *(("ours", "our", "proposed") if own else ())}
        labels = [bare(heading.text) for heading in self._headings(cell)]

        def shared(label: str) -> int:
            return sum(map(len, words.intersection(words_of(label))))

        return max(filter(shared, labels), key=shared, default="")
