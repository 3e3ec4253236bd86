"""Turn one `tabular` (or a relative of it) into cells."""

import re
from dataclasses import dataclass, field

from kgbuild.document import Cell
from kgbuild.read.cells import MAX_COLUMNS, MAX_POSITIONS, Content, check_size, place, tidy
from kgbuild.read.latex import commands
from kgbuild.read.latex.numbers import as_printed
from kgbuild.read.latex.text import Context, Writer, line
from kgbuild.read.latex.tokens import Stream, Tokens, is_text, plain
from kgbuild.read.latex.tree import GROUP, OWN_METHOD, Node, Nodes, parse

ColumnTypes = dict[str, tuple[int, Tokens]]  # of `\newcolumntype`: argument count and body
_OWN_BEFORE_SCORE = re.compile(r"Ours [\d.,]+(?![\d.,]| ?[A-Za-z]{2})")
_WIDTH_ARGUMENTS = {"p": 1, "m": 1, "b": 1, "w": 2, "W": 2, "D": 3}


@dataclass
class _Column:
    before: Tokens = field(default_factory=list)  # >{...}
    joint: str = ""  # what @{...} prints between it and the column before: "." or "±"
    options: str | None = None  # of a siunitx column

    @property
    def hidden(self) -> bool:
        return "\\setbox" in self.before or "\\begin lrbox" in self.before


def shorten_oversize(tokens: Tokens) -> None:
    """Leave of a table with too many cells one row that is too wide.

    That is refused by its number just the same, without the seconds that parsing it all takes.
    """
    if len(tokens) < MAX_POSITIONS:
        return
    opened: list[list[int]] = []  # where the first cell ends, and how many cells follow
    for index, token in enumerate(tokens):
        if token == "&" or token in commands.ROW_ENDS:
            if opened:
                opened[-1][0] = opened[-1][0] or index
                opened[-1][1] += 1
        elif token.startswith("\\begin ") and token[7:] in commands.TABULARS:
            opened.append([0, 0])
        elif opened and token.startswith("\\end ") and token[5:] in commands.TABULARS:
            start, cells = opened.pop()
            if cells > MAX_POSITIONS:
                tokens[start:index] = ["&"] * 3 * MAX_COLUMNS
                return


def split_rows(tabular: Node) -> list[list[Nodes]]:
    """The content of each cell, row by row, without the repeated heads of a long table."""
    rows: list[list[Nodes]] = [[[]]]
    head_end = 0
    for node in tabular.body:
        name = "" if isinstance(node, str) else node.name
        if name == "&":
            rows[-1].append([])
        elif name in commands.ROW_ENDS:
            rows.append([[]])
        elif name in ("\\endfirsthead", "\\endhead", "\\endfoot", "\\endlastfoot"):
            if head_end or "foot" in name:
                rows[head_end:] = [[[]]]
            head_end = len(rows) - 1
        else:
            rows[-1][-1].append(node)
    return rows


def read_tabular(
    tabular: Node, context: Context, types: ColumnTypes
) -> tuple[list[Cell], tuple[int, ...], list[str]]:
    """The cells, the rows with a rule above them, and the footnotes."""
    specification = tabular.arguments[commands.TABULARS[tabular.name].rindex("m")]
    columns = _columns(specification or [], types)
    source = split_rows(tabular)
    width = max(map(len, source))
    check_size(len(source), width - sum(bool(each.joint or each.hidden) for each in columns))
    rows, ruled, footnotes = [], [], []
    for index, cells in enumerate(source):
        if _has_rule(cells[0], width):
            ruled.append(index)
        row: list[Content] = []
        col = 0
        covered = 0  # tabularray and nicematrix list the positions that a span covers
        for nodes in cells:
            if covered:
                covered -= 1
                continue
            col_span, row_span, covered = _spans(nodes)
            spanned = columns[col : col + col_span] or [_Column()]
            column = _Column() if _find(nodes, "\\multicolumn") else spanned[0]
            col += col_span
            writer = Writer(context, keep_marks=False)
            writer.write(nodes, bold=not commands.BOLD_SWITCHES.isdisjoint(column.before))
            text = writer.line()
            if _OWN_BEFORE_SCORE.match(text) and _find(nodes, OWN_METHOD):
                text = text.removeprefix("Ours ")  # there, the macro only sets a colour
            if column.options is not None and _find(nodes, GROUP) is None:
                text = as_printed(text, f"{context.number_options},{column.options}")
            footnotes += writer.footnotes
            content = Content(
                text,
                bool(writer.bold),
                writer.marks,
                tuple(dict.fromkeys(writer.citations)),
                col_span - sum(bool(other.joint or other.hidden) for other in spanned),
                row_span,
            )
            if content.col_span > 0:
                row.append(content)
            elif spanned[0].joint and row and text:
                joined = tidy(row[-1].text + spanned[0].joint + text) if row[-1].text else text
                row[-1] = row[-1]._replace(text=joined, marks=row[-1].marks + writer.marks)
        rows.append(row)
    placed, rules = place(rows, ruled, covered_are_listed=True)
    return placed, rules, [line(nodes, context) for nodes in footnotes]


def _has_rule(first_cell: Nodes, width: int) -> bool:
    for node in first_cell:
        if isinstance(node, str):
            continue
        if node.name in commands.RULES:
            return True
        if node.name in commands.PARTIAL_RULES:
            reach = re.search(r"\b1 ?- ?([0-9]{1,3})", " ".join(map(plain, node.arguments)))
            if reach and int(reach[1]) >= width:
                return True
    return False


def _find(nodes: Nodes, name: str) -> Node | None:
    for node in nodes:
        if isinstance(node, str):
            continue
        if node.name == name:
            return node
        is_wrapper = node.name == GROUP or node.name[0] == "\\"
        if node.body and is_wrapper and (found := _find(node.body, name)):
            return found
    return None


def _integer(text: str, pattern: str = "") -> int:
    found = re.search(pattern + r"\s*(-?[0-9]{1,4})(\.[5-9])?", text)
    number = int(found[1]) if found else 1
    return number + bool(found and found[2] and number > 0) or 1


def _spans(nodes: Nodes) -> tuple[int, int, int]:
    """Columns and rows that the cell spans, and how many of the following cells it covers."""
    if all(isinstance(node, str) for node in nodes):
        return 1, 1, 0
    if node := _find(nodes, "\\SetCell"):
        options = plain(node.arguments[0])
        columns = max(1, _integer(options, r"c\s*="))
        return columns, _integer(options, r"r\s*="), columns - 1
    if node := _find(nodes, "\\Block"):
        rows, _, cols = plain(node.arguments[1]).partition("-")
        columns = max(1, _integer(cols))
        return columns, _integer(rows), columns - 1
    across, down = _find(nodes, "\\multicolumn"), _find(nodes, "\\multirow")
    return (
        max(1, _integer(plain(across.arguments[0]))) if across else 1,
        _integer(plain(down.arguments[1])) if down else 1,
        0,
    )


def _columns(specification: Tokens, types: ColumnTypes) -> list[_Column]:
    if "=" in "".join(specification[:1]):
        return []  # tabularray's key=value list
    stream = Stream(specification)
    columns: list[_Column] = []
    column = _Column()
    for _ in range(20 * MAX_COLUMNS):
        letter = plain(stream.argument())
        if (not letter and not stream.stack) or len(columns) > MAX_COLUMNS:
            break
        if letter in types:
            stream.arguments("m" * types[letter][0])
            stream.push(types[letter][1])
        elif letter == "*":
            count = min(_integer(plain(stream.argument())), MAX_COLUMNS)
            stream.push(stream.argument() * count)
        elif letter == ">":
            column.before += stream.argument()
        elif letter in ("@", "!", "<"):
            printed = line(parse(stream.argument()), Context())
            if printed in (".", "±", "/") and columns and letter != "<":
                column.joint = printed
        elif len(letter) == 1 and letter.isalpha() and is_text(letter):
            stream.arguments("m" * _WIDTH_ARGUMENTS.get(letter, 0))
            options = plain(stream.optional())
            column.options = options if letter == "S" else None
            columns.append(column)
            column = _Column()
    return columns
