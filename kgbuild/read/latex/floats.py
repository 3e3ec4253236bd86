"""Pair the tabulars inside a float with their captions, labels and notes."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from kgbuild.read.latex import commands
from kgbuild.read.latex.tabular import split_rows
from kgbuild.read.latex.text import keys_of
from kgbuild.read.latex.tokens import plain
from kgbuild.read.latex.tree import Node, Nodes, descendants, parse

SETTINGS = commands.named("""newcolumntype sisetup setcounter addtocounter numberwithin
    counterwithin tablenumbering ContinuedFloat""")


@dataclass(eq=False)
class Caption:
    kind: str  # "Table", "Figure", or "" for a part of one
    body: Nodes
    numbered: bool = True
    labels: list[str] = field(default_factory=list)
    number: str = ""


@dataclass(eq=False)
class Tabular:
    node: Node
    caption: Caption | None = None
    subcaption: Caption | None = None
    notes: Nodes = field(default_factory=list)
    in_figure: bool = False
    number_options: str = ""  # what `\sisetup` has said by then


_Item = Caption | Tabular | Node  # a Node is a picture


def holds_caption(node: Node) -> bool:
    return any(inner.name in ("\\caption", "\\captionof") for inner in descendants(node.body))


class Float:
    """The captions and tabulars of one float, in order."""

    def __init__(self, node: Node) -> None:
        self.captions: list[Caption] = []
        self.tabulars: list[Tabular] = []
        self.settings: list[Node] = []
        self._kind = "Figure" if node.name in commands.FIGURE_FLOATS else "Table"
        self._early_labels: list[str] = []
        self._pair(self._collect([node], in_part=False))
        if self._kind == "Table":  # a part in a box of its own goes on from the one before
            for before, tabular in pairwise(self.tabulars):
                tabular.caption = tabular.caption or before.caption
        if self.captions:
            self.captions[0].labels += self._early_labels

    def _collect(self, nodes: Nodes, in_part: bool) -> list[_Item]:
        """The items that are not yet paired."""
        items: list[_Item] = []
        for node in nodes:
            if isinstance(node, str) or not (found := self._items_of(node, in_part)):
                if self.tabulars and (isinstance(node, str) or not node.body):
                    self.tabulars[-1].notes.append(node)
            else:
                items += found
        return items

    def _items_of(self, node: Node, in_part: bool) -> list[_Item]:
        name = node.name
        if name in ("\\caption", "\\captionof", "\\subcaption"):
            kind = plain(node.arguments[1]).title() if name == "\\captionof" else self._kind
            is_part = name == "\\subcaption" or kind.startswith("Sub")
            is_part = is_part or (in_part and name == "\\caption")
            return [self._caption("" if is_part else kind, node.body, not node.arguments[0])]
        if name == "\\label":
            (self.captions[-1].labels if self.captions else self._early_labels).extend(
                keys_of(node)
            )
        elif name == "\\captiontype":
            self._kind = plain(node.arguments[0]).title()
        elif name == "\\captionsetup":
            if kind_set := re.search(r"\btype\s*=\s*(table|figure)", plain(node.arguments[-1])):
                self._kind = kind_set[1].title()
        elif name in SETTINGS:
            self.settings.append(node)
        elif name == "\\includegraphics":
            return [node]
        elif name in commands.TABULARS:
            return self._tabular(node, in_part)
        elif name in commands.SUBFLOATS or name == "\\subcaptionbox":
            given = [tokens for tokens in node.arguments if tokens is not None]
            caption = self._caption("", parse(given[-1] if given else None), True)
            return self._pair([caption, *self._collect(node.body, True)])
        elif name in commands.SUBFLOAT_ENVIRONMENTS:
            return self._pair(self._collect(node.body, True))
        elif name in ("minipage", *commands.FLOATS):
            kind = self._kind
            if name != "minipage":
                self._kind = "Table" if name in commands.TABLE_FLOATS else "Figure"
            items = self._pair(self._collect(node.body, in_part))
            self._kind = kind
            return items
        elif node.body and not any(inner.name in _STRUCTURE for inner in descendants(node.body)):
            if self.tabulars:
                self.tabulars[-1].notes.append(node)
        else:
            return self._collect(node.body, in_part)
        return []

    def _caption(self, kind: str, body: Nodes, numbered: bool) -> Caption:
        labels = [
            key for node in descendants(body) if node.name == "\\label" for key in keys_of(node)
        ]
        self.captions.append(Caption(kind, body, numbered, labels))
        return self.captions[-1]

    def _tabular(self, node: Node, in_part: bool) -> list[_Item]:
        inner = descendants(node.body)
        nested = [other for other in inner if other.name in commands.TABULARS]
        own_cells = _count_cells(node)
        if any(_count_cells(other) > max(own_cells, 3) for other in nested):
            return self._collect(node.body, in_part)  # it only arranges the real tables
        # A long table holds its own caption.
        own = [other for other in inner if other.name in ("\\caption", "\\label")][:2]
        items = self._collect(list(own), in_part)[:1]
        pictures = sum(other.name == "\\includegraphics" for other in inner)
        if pictures and 2 * pictures > own_cells and self._kind != "Table":
            return [*items, Node("\\includegraphics")]
        self.tabulars.append(Tabular(node))
        return [*items, self.tabulars[-1]]

    def _pair(self, items: list[_Item]) -> list[_Item]:
        """Give each tabular its sub-caption and caption, and return what an outer box may pair."""
        parts = [item for item in items if not isinstance(item, Caption) or not item.kind]
        for caption, tabular in _pairs(parts):
            tabular.subcaption = tabular.subcaption or caption
        items = [item for item in items if not isinstance(item, Caption) or item.kind]
        starred = [item for item in items if isinstance(item, Caption) and not item.numbered]
        if len(starred) < sum(isinstance(item, Caption) for item in items) and self.tabulars:
            for caption in starred:  # `\caption*` beside a real caption holds the notes
                self.tabulars[-1].notes += caption.body
            items = [item for item in items if all(item is not other for other in starred)]
        if len({isinstance(item, Caption) for item in items}) < 2:
            return items
        for caption, tabular in _pairs(items):
            tabular.caption = caption
        return []


_STRUCTURE = commands.named("caption captionof subcaption label captiontype captionsetup").union(
    commands.TABULARS, SETTINGS, ["\\includegraphics"]
)


def _count_cells(tabular: Node) -> int:
    return sum(len(row) for row in split_rows(tabular) if len(row) > 1)


def _pairs(items: list[_Item]) -> list[tuple[Caption, Tabular]]:
    """Each tabular with the caption above or below it, whichever way the float has them."""
    has_table_caption = any(isinstance(item, Caption) and item.kind == "Table" for item in items)
    if has_table_caption:  # figures beside the tables take no part
        items = [
            item
            for item in items
            if isinstance(item, Tabular) or (isinstance(item, Caption) and item.kind == "Table")
        ]
    if not items:
        return []
    pairs = []
    waiting: list[Tabular] = []
    current: Caption | None = None
    for item in items if isinstance(items[0], Caption) else reversed(items):
        if isinstance(item, Caption):
            current = item
        elif isinstance(item, Tabular):
            waiting.append(item)
        if current:
            pairs += [(current, tabular) for tabular in waiting]
            waiting = []
    return pairs
