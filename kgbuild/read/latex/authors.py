"""Pick the names out of `\\author`, which mixes them with affiliations in any layout."""

from kgbuild.read.latex import commands
from kgbuild.read.latex.symbols import WIDE_SPACE
from kgbuild.read.latex.text import Context, Writer
from kgbuild.read.latex.tree import Node, Nodes
from kgbuild.read.names import names_in

_NEXT_BLOCK = ("\\and", "\\And", "\\AND")
_SEPARATORS = frozenset(["^", "&", "\\hspace", "\\footnotemark", *commands.FOOTNOTES])
_BLOCK_MARK = "ǂ"  # a letter that no name holds, so that it survives printing


def read_authors(bodies: list[Nodes]) -> list[str]:
    names: list[str] = []
    for nodes in bodies:
        writer = Writer(Context())
        writer.write(_with_separators(nodes))
        for block in "\n".join(writer.paragraphs()).split(_BLOCK_MARK):
            names += names_in(block.split("\n"))
    return list(dict.fromkeys(names))


def _with_separators(nodes: Nodes) -> Nodes:
    result: Nodes = []
    for node in nodes:
        if isinstance(node, str):
            is_gap = node == WIDE_SPACE or (node == "\xa0" and result[-1:] == [node])
            result.append("," if is_gap else node)
        elif node.name in _NEXT_BLOCK:
            result.append(_BLOCK_MARK)
        elif node.name in _SEPARATORS:
            result.append(",")
        elif node.name in commands.ROW_ENDS:
            result.append(Node("\\par"))
        elif node.name in commands.AUTHORS:
            result += [_BLOCK_MARK, *_with_separators(node.body)]
        else:
            result.append(Node(node.name, _with_separators(node.body), node.arguments))
    return result
