"""Cut LaTeX source into tokens, and read arguments from a stream of them.

A token is a string: a command with its backslash, one special character, a parameter such as
`#1`, or a whole run of plain text. Keeping runs whole is what makes the reader fast.
"""

import re

from kgbuild.errors import ReadError
from kgbuild.read.cells import CONTROL

Tokens = list[str]

# Bounds the work on one paper: a token costs TOKEN_COST and each of its characters one more.
MAX_WORK = 40_000_000
TOKEN_COST = 12

_UNREAD = re.compile(
    r"""\\[\\%]
    | %[^\n]*+(?:\n[ \t]*+(?!\n)|(?P<blank>\n))?
    | \\begin\ ?\{(?P<env>[BL]?[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|CCSXML)\}
        (?s:.*?)(?:\\end\ ?\{(?P=env)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<fence>[^\sa-zA-Z{}\[\\])(?P<verb>[^\n]{0,300}?)(?P=fence)
    | \\(?P<skip>-?[0-9.]{1,6}\ ?(?:pt|em|ex|mm|cm)\])
    | \\(?P<link>url|href)\{(?P<url>[^{}\n\\]{3,500}+)\}
    """,
    re.VERBOSE,
)
_LITERAL = str.maketrans(
    {char: "\\" + char for char in "{}$&#_%"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n\s*+")
_AT_SWITCH = re.compile(r"\\makeat(letter|other)")
_OTHER = r"(\\.|#+[1-9]?|[{}$&^_~\[\]]|[^\\{}$&#^_~\[\]]+)"
_TOKEN = re.compile(r"(\\[a-zA-Z]+)\s*|" + _OTHER)
_TOKEN_WITH_AT = re.compile(r"(\\[a-zA-Z@]+)\s*|" + _OTHER)


def without_comments(source: str) -> str:
    """Drop comments and code listings, and escape what `\\verb` and `\\url` take literally."""
    return _UNREAD.sub(_replace_unread, source)


def _replace_unread(match: re.Match[str]) -> str:
    if match[0][0] == "%":
        # `\relax` keeps the next line's first word out of a command's name.
        joins_words = match.string[match.start() - 1 : match.start()].isalpha()
        return match["blank"] or ("\\relax " if joins_words else "")
    if match["skip"]:  # what tools that strip `\[ ... \]` leave of the row end `\\[2pt]`
        return "\\\\[" + match["skip"]
    if match["fence"]:
        return "{" + match["verb"].translate(_LITERAL) + "}"
    if match["link"] and not re.search(r"#\d", match["url"]):
        return f"\\{match['link']}{{{match['url'].translate(_LITERAL)}}}"
    return " " if match["env"] else match[0]


def tokenize(source: str, at_is_letter: bool = False) -> Tokens:
    source = _BLANK_LINE.sub(r" \\par ", without_comments(CONTROL.sub("", source)))
    tokens: Tokens = []
    for index, part in enumerate(_AT_SWITCH.split(source.replace("\n", " "))):
        if index % 2:
            at_is_letter = part == "letter"
        else:
            pattern = _TOKEN_WITH_AT if at_is_letter else _TOKEN
            tokens += [word or other for word, other in pattern.findall(part)]
    return tokens


def is_text(token: str) -> bool:
    return token[0] not in "\\{}$&#^_~[]"


def plain(tokens: Tokens | None) -> str:
    """The source of an argument that is a name, a key or a number."""
    return "".join(tokens or ()).strip()


class Stream:
    """Tokens still to be read. The next one is the last of `stack`."""

    def __init__(self, tokens: Tokens) -> None:
        self.stack = tokens[::-1]
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise ReadError("the LaTeX expands without end, or to far more text than any paper")

    def push(self, tokens: Tokens) -> None:
        self.spend(TOKEN_COST * len(tokens) + sum(map(len, tokens)))
        self.stack.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end. Nothing is consumed."""
        for token in self.stack[:-9:-1]:
            if not token.isspace():
                return token.lstrip()
        return ""

    def skip_spaces(self) -> None:
        stack = self.stack
        while stack and stack[-1][0].isspace():
            if rest := stack.pop().lstrip():
                stack.append(rest)

    def take(self, prefix: str) -> bool:
        """Consume `prefix` (some text, or one token) if it comes next."""
        token = self.peek()
        if token != prefix and not (is_text(prefix) and token.startswith(prefix)):
            return False
        self.skip_spaces()
        self._split(len(prefix))
        return True

    def match(self, pattern: re.Pattern[str]) -> str:
        """Consume what `pattern` matches at the start of the next run of text."""
        found = self.stack and is_text(self.stack[-1]) and pattern.match(self.stack[-1])
        return self._split(found.end()) if found else ""

    def _split(self, length: int) -> str:
        token = self.stack.pop()
        if len(token) > length:
            self.spend(len(token) // 50)
            self.stack.append(token[length:])
        return token[:length]

    def argument(self) -> Tokens:
        """A group without its braces, or else one character or command."""
        self.skip_spaces()
        if not self.stack or self.stack[-1] == "}":
            return []
        if is_text(self.stack[-1]):
            return [self._split(1)]
        token = self.stack.pop()
        return (self.until("}") or []) if token == "{" else [token]

    def optional(self, brackets: str = "[]", limit: int | None = 400) -> Tokens | None:
        opening, closing = brackets[0], brackets[1]
        before = self.stack[-9:]
        base = len(self.stack) - len(before)
        if not self.take(opening):
            return None
        found = self.until(closing, limit)
        if found is None:
            self.stack[base:] = before
        return found

    def until(self, end: str, limit: int | None = None) -> Tokens | None:
        """Consume through the next `end` outside braces. If there is none, consume nothing."""
        stack = self.stack
        in_text = is_text(end)
        depth = 0
        stop = -1 if limit is None else max(-1, len(stack) - 1 - limit)
        index = len(stack)
        for index in range(len(stack) - 1, stop, -1):
            token = stack[index]
            if depth == 0 and (token == end or (in_text and is_text(token) and end in token)):
                found = stack[:index:-1]
                del stack[index:]
                before, _, after = token.partition(end)
                if before:
                    found.append(before)
                if after:
                    stack.append(after)
                return found
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
                if depth < 0:
                    break
        self.spend(3 * (len(stack) - index))
        return None

    def arguments(self, signature: str) -> list[Tokens | None]:
        """Read by signature: `s` a star, `o` [optional], `p` (optional), `m` mandatory."""
        found: list[Tokens | None] = []
        for kind in signature:
            if kind == "m":
                found.append(self.argument())
            elif kind == "s":
                found.append(["*"] if self.take("*") else None)
            else:
                found.append(self.optional("[]" if kind == "o" else "()"))
        return found
