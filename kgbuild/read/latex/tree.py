"""Build a tree from expanded tokens. Unbalanced source is closed where the damage is least."""

import re
from dataclasses import dataclass, field

from kgbuild.read.latex import commands
from kgbuild.read.latex.symbols import SYMBOLS
from kgbuild.read.latex.tokens import Stream, Tokens, is_text, plain

MAX_NESTING = 60
GROUP = "{"
_LENGTH = re.compile(
    r"(?:\s*+(?:=|to|plus|minus|width|height|depth)?\s*+[-+]?\s*+[0-9.]{1,12}+\s*+"
    r"(?:true)?(?:pt|em|ex|cm|mm|in|bp|sp|pc|mu|fill?)?)+|\s*+=|\s*+to\s*+$"
)
_ASSIGNMENT = re.compile(r"=\s*+-?[0-9.]{1,12}+\s*+(?:pt|em|ex|cm|mm|in)\b")
_ROW_SPACE = re.compile(r"[-+ ]*+[0-9.]*+ *+(?:pt|em|ex|cm|mm|in|bp|\\[a-zA-Z]+.*) *+")
# Commands whose last argument is a key or a number, not text.
_KEYED = commands.named("""label bibitem includegraphics hspace ding captiontype tablenumbering
    sisetup captionsetup setcounter addtocounter numberwithin counterwithin SetCell Block""").union(
    commands.CITES, commands.REFS, commands.RULES, commands.PARTIAL_RULES
)
_NO_HEADINGS = frozenset([*commands.TABULARS, *commands.FLOATS, "abstract", "thebibliography"])
# What authors call the macro for their method's name. It may be defined in a file that is missing.
_OWN_METHOD = re.compile(
    r"(?i)\\(?:ours?|(?:our)?(?:method|model|system|approach)(?:name|short|abbr[a-z]*)?|sysname)"
)
OWN_METHOD = "\\ours"
_PUNCTUATION = tuple(".,;:!?)]'/-}")


@dataclass(slots=True)
class Node:
    """A command, a group (named `{`) or an environment (named without a backslash).

    `body` is the content: a command's last argument. The other arguments stay as tokens.
    """

    name: str
    body: "Nodes" = field(default_factory=list)
    arguments: list[Tokens | None] = field(default_factory=list)


Nodes = list[Node | str]


def descendants(nodes: Nodes) -> list[Node]:
    """Every node at any depth, in reading order."""
    found = []
    pending = nodes[::-1]
    while pending:
        if isinstance(node := pending.pop(), Node):
            found.append(node)
            pending += node.body[::-1]
    return found


def parse(tokens: Tokens | None) -> Nodes:
    return _Parser(tokens or []).parse()


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self._stream = Stream(tokens)
        self._open = [Node("")]
        self._overflow = 0  # groups opened past MAX_NESTING, which are read flat
        self._in_maths = False

    def parse(self) -> Nodes:
        stack, opened = self._stream.stack, self._open
        while stack:
            token = stack.pop()
            if token[0] not in "\\{}$&#^_~":
                opened[-1].body.append(token)
            elif token == "{":
                self._begin(Node(GROUP))
            elif token == "}":
                self._end_group()
            elif token == "$":
                self._dollar()
            elif token in SYMBOLS:
                opened[-1].body.append(SYMBOLS[token])
            elif token in commands.NODES:
                self._command(token)
            elif token in commands.SILENT:
                self._stream.arguments(commands.SILENT[token])
            elif token.startswith("\\begin "):
                self._begin_environment(token[7:])
            elif token.startswith("\\end "):
                self._end_environment(token[5:])
            else:
                self._other(token)
        return opened[0].body

    def _begin(self, node: Node) -> None:
        if len(self._open) < MAX_NESTING:
            self._open[-1].body.append(node)
            self._open.append(node)
        elif not _is_environment(node):
            self._overflow += 1

    def _end_group(self) -> None:
        if self._overflow:
            self._overflow -= 1
        elif not _is_environment(self._open[-1]):
            self._open.pop()

    def _close_groups(self) -> None:
        while not _is_environment(self._open[-1]):
            self._open.pop()

    def _dollar(self) -> None:
        if not self._in_maths and self._stream.stack[-1:] == ["$"]:
            self._stream.stack.pop()
            if not self._in_tabular() and self._skip_display("$"):
                self._stream.take("$")
        else:
            self._in_maths = not self._in_maths

    def _in_tabular(self) -> bool:
        return any(node.name in commands.TABULARS for node in self._open)

    def _skip_display(self, end: str) -> bool:
        """Drop display maths, unless it is never closed or is only there to centre a table."""
        stream = self._stream
        skipped = stream.until(end, limit=3000)
        if skipped is not None and ("\\begin tabular" in skipped or "\\section" in skipped):
            stream.push(skipped)
        self._open[-1].body.append(" ")
        return skipped is not None

    def _command(self, name: str) -> None:
        stream = self._stream
        signature = commands.NODES[name]
        if name == "&" or name == "\\par":
            self._in_maths = False
            if name == "&" and self._in_tabular():
                self._close_groups()
        elif name in commands.ROW_ENDS:
            self._skip_row_space()
        elif name in commands.HEADINGS:
            self._close_floats()
        if not signature.endswith("m") or name in _KEYED:
            self._open[-1].body.append(Node(name, [], stream.arguments(signature)))
            return
        node = Node(name, [], stream.arguments(signature[:-1]))
        if name in ("\\abstract", "\\name") and stream.peek() != "{":
            return
        if not stream.take("{"):
            stream.push([*self._unbraced_argument(), "}"])
        self._begin(node)

    def _unbraced_argument(self) -> Tokens:
        stream = self._stream
        following = stream.peek()
        if following in ("&", "$", *commands.ROW_ENDS) or following.startswith("\\end "):
            return []
        tokens = stream.argument()
        if following.startswith("\\") and stream.stack[-1:] == ["{"]:  # x_\text{base}
            tokens += ["{", *stream.argument(), "}"]
        return tokens

    def _skip_row_space(self) -> None:
        stream = self._stream
        if stream.stack and stream.stack[-1].startswith("*"):
            stream.take("*")
        space = stream.optional()
        if space is not None and not _ROW_SPACE.fullmatch(plain(space)):
            stream.push(["[", *space, "]"])  # the next row starts with a bracket

    def _close_floats(self) -> None:
        """A section is never inside a float or an argument, so one that is open was broken."""
        for index, node in enumerate(self._open):
            if node.name in _NO_HEADINGS or node.name.startswith("\\"):
                del self._open[index:]
                break

    def _begin_environment(self, name: str) -> None:
        stream = self._stream
        if name in commands.SKIPPED_ENVIRONMENTS:
            self._skip_environment(name)
            return
        if name == "abstract":
            self._close_floats()
        elif name in ("tabu", "longtabu"):  # `to \linewidth` comes before the columns
            while stream.stack and stream.stack[-1] != "{":
                stream.stack.pop()
        elif not name[:1].isalpha():
            return
        self._begin(Node(name, [], stream.arguments(commands.ENVIRONMENTS.get(name, "o"))))

    def _skip_environment(self, name: str) -> None:
        stack = self._stream.stack
        begin, end = "\\begin " + name, "\\end " + name
        depth = 1
        for index in range(len(stack) - 1, -1, -1):
            token = stack[index]
            depth += (token == begin) - (token == end)
            if depth == 0 or token in ("\\section", "\\subsection", "\\end document"):
                skipped = stack[index + bool(depth) :][::-1]
                del stack[index + bool(depth) :]
                if any(node.name in commands.TABLE_FLOATS for node in self._open):
                    self._stream.push(_tabulars_in(skipped))  # a table drawn in a frame
                break
        else:
            self._stream.spend(3 * len(stack))
        self._open[-1].body.append(Node("\\includegraphics") if "pic" in name else " ")

    def _end_environment(self, name: str) -> None:
        for index in range(len(self._open) - 1, 0, -1):
            if self._open[index].name == name:
                del self._open[index:]
                self._overflow = 0
                if name == "document" and all(node.name != name for node in self._open):
                    self._stream.stack.clear()
                return

    def _has_no_argument(self) -> bool:
        following = self._stream.stack[-2:]
        return following[-1:] != ["{"] or following == ["}", "{"]

    def _other(self, token: str) -> None:
        stream = self._stream
        following = stream.stack[-1] if stream.stack else "."
        if token == "\\xspace":
            if not stream.peek().startswith(_PUNCTUATION) and following not in ("^", "_", "$"):
                self._open[-1].body.append(" ")
        elif token == "\\[":
            self._skip_display("\\]")
        elif token == "\\newcolumntype":
            self._open[-1].body.append(Node(token, [], stream.arguments("mmm")))
        elif _OWN_METHOD.fullmatch(token) and self._in_tabular() and self._has_no_argument():
            self._open[-1].body.append(Node(OWN_METHOD))
            if following == "{":  # an empty group
                stream.argument()
            stream.push(["\\xspace"])  # as such macros mostly end
        elif token in commands.REGISTERS:
            if stream.match(_LENGTH) and token in ("\\hskip", "\\vskip"):
                self._open[-1].body.append(" ")
        elif token in ("\\left", "\\right"):
            stream.take(".")
        elif token == "\\twocolumn":  # its option holds the title and the authors
            stream.push(stream.optional(limit=None) or [])
        elif following == "[":  # options of an unknown command
            options = stream.optional()
            if options is not None and "=" not in plain(options):
                stream.push(["[", *options, "]"])
        elif following == "{" and token.endswith(("hline", "rule")):  # from a class we lack
            if _ROW_SPACE.fullmatch(plain(stream.stack[-2:-1])):
                stream.argument()
        elif is_text(following) and following[0] == "=":
            stream.match(_ASSIGNMENT)


def _tabulars_in(tokens: Tokens) -> Tokens:
    found = []
    depth = 0
    for token in tokens:
        depth += token == "\\begin tabular"
        if depth > 0:
            found.append(token)
        depth -= token == "\\end tabular"
    return found


def _is_environment(node: Node) -> bool:
    return node.name[:1] not in ("\\", GROUP, "^", "_")
