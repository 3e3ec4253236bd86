"""Sort the tree into front matter, sections, floats and bibliography, and number them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from kgbuild.read.latex import commands
from kgbuild.read.latex.floats import SETTINGS, Float, Tabular, holds_caption
from kgbuild.read.latex.tabular import ColumnTypes
from kgbuild.read.latex.text import keys_of
from kgbuild.read.latex.tokens import plain
from kgbuild.read.latex.tree import GROUP, Node, Nodes, descendants

_PARAGRAPH = Node("\\par")
_FLOATS = frozenset([*commands.FLOATS, *commands.TABULARS])


@dataclass(eq=False)
class Part:
    """A section before it is printed."""

    heading: Nodes | None
    level: int = 1
    kind: Literal["abstract", "body", "appendix"] = "body"
    body: Nodes = field(default_factory=list)


class Outline:
    def __init__(self, nodes: Nodes) -> None:
        self.titles: list[Nodes] = []
        self.authors: list[Nodes] = []
        self.date: Nodes = []
        self.abstract = Part(None, kind="abstract")
        self.parts = [Part(None)]
        self.tabulars: list[tuple[Tabular, Part]] = []
        self.unread_tables: list[str] = []  # their numbers
        self.bibliography: list[tuple[str, Nodes]] = []
        self.labels: dict[str, tuple[str, str]] = {}
        self.column_types: ColumnTypes = {}
        self._counts: Counter[str] = Counter()
        self._section_numbers = [0, 0, 0, 0]
        self._in_appendix = False
        self._table_numbering = ""  # the definition of `\thetable`
        self._tables_by_section = False
        self._number_options = ""
        self._label_target = ("Section", "")
        self._walk(nodes)

    def _walk(self, nodes: Nodes) -> None:
        for node in nodes:
            if isinstance(node, str):
                self.parts[-1].body.append(node)
            else:
                self._visit(node)

    def _visit(self, node: Node) -> None:
        name = node.name
        if name in commands.HEADINGS:
            self._heading(node)
        elif name in _FLOATS or name == "\\captionof" or self._is_captioned_box(node):
            self._float(node)
        elif name == "\\label":
            self.labels |= dict.fromkeys(keys_of(node), self._label_target)
        elif name in commands.TITLES:
            self.titles.append(node.body)
        elif name == "\\date":
            self.date = node.body
        elif name in commands.AUTHORS:
            if len(self.parts) == 1:
                self.authors.append(node.body)
        elif name in ("abstract", "\\abstract") and not self.abstract.body:
            self.parts.append(self.abstract)
            self._walk(node.body)
            self.parts.remove(self.abstract)
        elif name == "thebibliography":
            self._bibliography(node.body)
        elif name in SETTINGS:
            self._setting(node)
        elif name in ("\\appendix", "\\appendices", "appendix", "appendices"):
            self._in_appendix = True
            self._section_numbers = [0, 0, 0, 0]
            self._walk(node.body)
        elif name == "document" and len(self.parts) == 1:
            self.parts[0].body.clear()  # what the preamble seemed to print
            self._walk(node.body)
        elif name == GROUP or name in commands.BOLD_TEXT:
            self._walk(node.body)
        elif name[0].isalpha():  # any other environment
            self._walk([_PARAGRAPH, *node.body, _PARAGRAPH])
        else:
            self.parts[-1].body.append(node)

    def _is_captioned_box(self, node: Node) -> bool:
        """A box that stands in for a float, with `\\captionof`."""
        if node.name not in ("minipage", "center", GROUP) or len(node.body) < 2:
            return False
        names = {inner.name for inner in descendants(node.body)}
        is_plain = names.isdisjoint([*commands.HEADINGS, *commands.FLOATS])
        return is_plain and "\\maketitle" not in names and holds_caption(node)

    def _heading(self, node: Node) -> None:
        depth = commands.HEADINGS[node.name]
        if not node.arguments[0]:
            numbers = self._section_numbers
            numbers[depth:] = [numbers[depth] + 1] + [0] * (3 - depth)
            top = 0 if numbers[0] else 1
            printed = [self._top_number(top), *map(str, numbers[top + 1 : depth + 1])]
            self._label_target = ("Section", ".".join(printed))
            if depth == 0:  # a chapter numbers its floats anew
                self._counts.clear()
            elif depth == 1 and self._tables_by_section:
                self._counts["Table"] = 0
        for inner in descendants(node.body):
            if inner.name == "\\label":
                self._visit(inner)
        level = depth + 1 if self._section_numbers[0] else max(depth, 1)
        self.parts.append(Part(node.body, level, "appendix" if self._in_appendix else "body"))

    def _float(self, node: Node) -> None:
        found = Float(node)
        outer_options = self._number_options
        for setting in found.settings:
            self._setting(setting)
        wholes = [caption for caption in found.captions if caption.kind and caption.numbered]
        if wholes and any(setting.name == "\\ContinuedFloat" for setting in found.settings):
            self._counts[wholes[0].kind] -= 1
        for caption in wholes:
            self._counts[caption.kind] += 1
            caption.number = self._number(caption.kind)
        if not found.tabulars and "\\includegraphics" in (n.name for n in descendants(node.body)):
            self.unread_tables += [each.number for each in wholes if each.kind == "Table"]
        owners = {tabular.subcaption: tabular.caption for tabular in found.tabulars}
        letters: Counter[str] = Counter()
        for caption in found.captions:
            whole = caption if caption.kind else owners.get(caption) or next(iter(wholes), caption)
            number = whole.number
            if whole is not caption:
                letters[whole.number] += 1
                letter = _letter(letters[whole.number]).lower()
                number += f"({letter})" if number[-1:].isalpha() else letter
            self.labels |= dict.fromkeys(caption.labels, (whole.kind, number))
        for tabular in found.tabulars if node.name != "array" else []:
            in_figure = node.name in commands.FIGURE_FLOATS
            tabular.in_figure = tabular.caption.kind != "Table" if tabular.caption else in_figure
            tabular.number_options = self._number_options
            self.tabulars.append((tabular, self.parts[-1]))
        self._number_options = outer_options

    def _number(self, kind: str) -> str:
        count = self._counts[kind]
        numbering = self._table_numbering if kind == "Table" else ""
        if "{table}" not in numbering:
            chapter = self._top_number(0)
            return f"{chapter}.{count}" if self._section_numbers[0] else str(count)
        numbering = numbering.replace("\\Alph{table}", _letter(count))
        numbering = numbering.replace("\\Roman{table}", _roman(count))
        numbering = re.sub(r"\\[a-zA-Z]+\{table\}", str(count), numbering)
        numbering = re.sub(r"\\thechapter|\\\w+\{chapter\}", self._top_number(0), numbering)
        numbering = re.sub(r"\\thesection|\\\w+\{section\}", self._top_number(1), numbering)
        return re.sub(r"\\[a-zA-Z]*|[{}]", "", numbering).strip()

    def _top_number(self, depth: int) -> str:
        number = self._section_numbers[depth]
        return _letter(number) if self._in_appendix else str(number)

    def _setting(self, node: Node) -> None:
        if node.name == "\\ContinuedFloat":
            return
        first, last = plain(node.arguments[0]), plain(node.arguments[-1])
        if node.name == "\\sisetup":
            self._number_options = f"{self._number_options},{last}"[-2000:]
        elif node.name == "\\tablenumbering":
            self._table_numbering = last[:100]
        elif node.name in ("\\setcounter", "\\addtocounter"):
            if re.fullmatch("-?[0-9]{1,4}", last):
                before = self._counts[first.title()] if "add" in node.name else 0
                self._counts[first.title()] = before + int(last)
        elif node.name.endswith("within"):
            if (plain(node.arguments[1]), last) == ("table", "section"):
                self._tables_by_section = True
                self._table_numbering = "" if first else r"\thesection.\arabic{table}"
        else:
            count = plain(node.arguments[1])
            arguments = int(count) if re.fullmatch("[0-9]", count) else 0
            self.column_types[first] = (arguments, node.arguments[2] or [])

    def _bibliography(self, nodes: Nodes) -> None:
        entry: Nodes = []
        for node in nodes:
            if isinstance(node, Node) and node.name == "\\bibitem":
                entry = []
                self.bibliography.append((plain(node.arguments[-1]), entry))
            elif isinstance(node, Node) and any(
                isinstance(inner, Node) and inner.name == "\\bibitem" for inner in node.body
            ):
                self._bibliography(node.body)
            else:
                entry.append(node)


def _roman(number: int) -> str:
    units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
    tens = ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX"]
    return tens[number // 10] + units[number % 10] if 0 < number < 90 else str(number)


def _letter(number: int) -> str:
    return chr(ord("A") + number - 1) if 0 < number <= 26 else str(number)
