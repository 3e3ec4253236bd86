"""Print nodes as plain text, noting what is bold, cited or marked."""

import re
from dataclasses import dataclass, field

from kgbuild.document import Reference
from kgbuild.read.cells import SOFT_GAP, close_gaps, decimals_meet, script, tidy
from kgbuild.read.latex import commands
from kgbuild.read.latex.numbers import as_printed
from kgbuild.read.latex.symbols import ACCENTS, dingbat
from kgbuild.read.latex.tokens import plain
from kgbuild.read.latex.tree import GROUP, OWN_METHOD, Node, Nodes, parse

PARAGRAPH = "\x1e"
_ALPHANUMERIC = re.compile(r"[^\W_]")
_TYPED = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_TYPED_PATTERN = re.compile(r"---?|``?|''")
_AUTHOR_AND_YEAR = re.compile(r"([^\W\d_]{2,})[-_:a-zA-Z]*?((?:19|20)\d\d)(?!\d)")
_DBLP_KEY = re.compile(r"/([A-Z][a-z]+)[A-Za-z]*(\d\d)[a-z]?$")
_HIDDEN = commands.named("date caption captionof subcaption").union(
    commands.TITLES, commands.AUTHORS, commands.FLOATS, ["thebibliography"]
)
_GAPS = frozenset([*commands.ROW_ENDS, "&", "\\newblock", "\\and", "\\And", "\\AND"])


@dataclass
class Context:
    """What the text needs from the rest of the paper."""

    labels: dict[str, tuple[str, str]] = field(default_factory=dict)  # ("Table", "2")
    references: dict[str, Reference] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)  # of cited works, from 1
    number_options: str = ""  # of siunitx

    def number(self, key: str) -> int:
        return self.numbers.setdefault(key, len(self.numbers) + 1)

    def author_and_year(self, key: str) -> tuple[str, int] | None:
        """From the bibliography, or else from a key such as `lample2016neural`."""
        reference = self.references.get(key)
        if reference and reference.authors and reference.year:
            names = [(name.split() or [""])[-1] for name in reference.authors]
            return (" and ".join(names) if len(names) < 3 else f"{names[0]} et al."), reference.year
        if found := _AUTHOR_AND_YEAR.match(key[:80]):
            name = re.sub(r"(?<=[a-z]{2})[A-Z].*", "", found[1])
            return f"{name.title()} et al.", int(found[2])
        if found := _DBLP_KEY.search(key[:80]):
            return f"{found[1]} et al.", int(found[2]) + (1900 if int(found[2]) > 50 else 2000)
        return None


def finish(text: str) -> str:
    return close_gaps(tidy(_TYPED_PATTERN.sub(lambda found: _TYPED[found[0]], text)))


def line(nodes: Nodes, context: Context, keep_marks: bool = True) -> str:
    writer = Writer(context, keep_marks)
    writer.write(nodes)
    return writer.line()


class Writer:
    def __init__(self, context: Context, keep_marks: bool = True) -> None:
        self._context = context
        self._keep_marks = keep_marks  # in the text; otherwise they go to `marks`
        self._parts: list[str] = []
        self.bold: bool | None = None  # of the first letter or digit
        self.marks = ""
        self.citations: list[str] = []
        self.footnotes: list[Nodes] = []

    def line(self) -> str:
        return finish("".join(self._parts).replace(PARAGRAPH, " "))

    def paragraphs(self) -> list[str]:
        found = map(finish, "".join(self._parts).split(PARAGRAPH))
        return [text for text in found if _ALPHANUMERIC.search(text)]

    def write(self, nodes: Nodes, bold: bool = False) -> None:
        for node in nodes:
            if isinstance(node, str):
                if node[:1].isdigit() and decimals_meet(self._parts, node):
                    self._parts.append(" ")
                self._parts.append(node)
                if self.bold is None and _ALPHANUMERIC.search(node):
                    self.bold = bold
            elif node.name == GROUP:
                self.write(node.body, bold)
            elif node.name in commands.BOLD_TEXT:
                self.write(node.body, True)
            elif node.name in commands.BOLD_SWITCHES:
                bold = True
            elif node.name in commands.PLAIN_SWITCHES:
                bold = False
            elif node.name not in _HIDDEN:
                self._command(node, bold)

    def _inner(self, nodes: Nodes) -> str:
        """The text of an argument that is changed before it is printed."""
        outer, self._parts = self._parts, []
        keep_marks, self._keep_marks = self._keep_marks, True
        bold = self.bold
        self.write(nodes)
        text = "".join(self._parts)
        self._parts, self._keep_marks, self.bold = outer, keep_marks, bold
        return text

    def _command(self, node: Node, bold: bool) -> None:
        name, add = node.name, self._parts.append
        if name == "\\par":
            add(PARAGRAPH)
        elif name in commands.CITES:
            add(self._citation(node))
        elif name in commands.REFS:
            add(self._reference(node))
        elif name in ("^", "_"):
            text, marks = script("".join(self._parts[-8:]), self._inner(node.body), name == "^")
            add(text)
            self._mark(marks)
        elif name == OWN_METHOD:
            add("Ours")
        elif name in _GAPS:
            add(" ")
        elif name in commands.SIZES:
            add(SOFT_GAP)
            self.write(node.body, bold)
        elif name in ACCENTS:
            letters = self._inner(node.body).strip()
            self.write([letters[:1] + ACCENTS[name] + letters[1:] if letters else name[1:]], bold)
        elif name in commands.FOOTNOTES:
            self.footnotes.append(node.body)
        elif name == "\\tnote":
            self._mark(tidy(self._inner(node.body)))
        elif name == "\\hspace":
            add("" if plain(node.arguments[-1]).startswith("-") else " ")
        elif name == "\\ding":
            number = plain(node.arguments[0])
            add(dingbat(int(number)) if re.fullmatch("[0-9]{1,3}", number) else "")
        elif name == "\\num":
            options = f"{self._context.number_options},{plain(node.arguments[0])}"
            self.write([as_printed(self._inner(node.body).strip(), options)], bold)
        elif name in ("\\frac", "\\nicefrac"):
            parts = [self._inner(parse(node.arguments[0])), self._inner(node.body)]
            parts = [f"({part})" if re.search(r".[-+]", part) else part for part in parts]
            self.write([SOFT_GAP + "/".join(parts)], bold)
        elif name.lower().endswith(("uppercase", "lowercase")):
            text = self._inner(node.body)
            self.write([text.upper() if "pper" in name else text.lower()], bold)
        elif name == "\\item":
            add(f"{PARAGRAPH}{self._inner(parse(node.arguments[0]))} ")
        elif name in ("\\paragraph", "\\subparagraph"):
            heading = tidy(self._inner(node.body))
            add(PARAGRAPH + heading + (". " if heading[-1:].isalnum() else " "))
        elif name[0] == "\\":
            self.write(node.body, bold)
        else:  # an environment
            add(" ")
            self.write(node.body, bold)
            add(" ")

    def _mark(self, marks: str) -> None:
        if self._keep_marks:
            self._parts.append(marks)
        else:
            self.marks += marks

    def _citation(self, node: Node) -> str:
        keys = keys_of(node)
        self.citations += keys
        numbers = [str(self._context.number(key)) for key in keys]
        if node.name in commands.PARENTHETICAL_CITES:
            listed = ", ".join(numbers)
            has_bracket = "".join(self._parts[-1:]).endswith("[")  # as in `[\citenum{key}]`
            return listed if has_bracket or not keys else f" [{listed}]"
        printed = []
        for key, number in zip(keys, numbers, strict=True):
            known = self._context.author_and_year(key)
            if known is None:
                printed.append(f"[{number}]")
            elif node.name in commands.TEXTUAL_CITES:
                printed.append(f"{known[0]} ({known[1]})")
            else:
                printed.append(str(known[1] if node.name == "\\citeyear" else known[0]))
        return "; ".join(printed)

    def _reference(self, node: Node) -> str:
        labels = self._context.labels
        targets = [labels[key] for key in keys_of(node) if key in labels]
        if node.name in commands.NAMED_REFS:
            return " and ".join(f"{kind} {number}" for kind, number in targets)
        return ", ".join(number for _, number in targets)


def keys_of(node: Node) -> list[str]:
    """The keys in the last argument of `\\cite`, `\\ref`, `\\label` or `\\bibitem`."""
    return [key.strip() for key in plain(node.arguments[-1]).split(",") if key.strip()]
