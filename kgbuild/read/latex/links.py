"""The text around a paper's links, with what its sections leave out: footnotes and targets."""

from collections.abc import Iterator

from kgbuild.read.code import MAY_LINK, REACH, Passage, Place, place_of
from kgbuild.read.latex import commands
from kgbuild.read.latex.symbols import SYMBOLS
from kgbuild.read.latex.tokens import Tokens

_NOTES = commands.FOOTNOTES | commands.named("thanks blfootnote titlenote")
_BREAKS = commands.named("par item paragraph title author maketitle").union(
    ["\\begin abstract", "\\end abstract", "&"]
)
_LONGEST_ARGUMENT = 400  # tokens
_IN_ADDRESS = {"_": "_", "~": "~", "&": "&", "#": "#", "\\textasciitilde": "~", "\\sim": "~"}


def passages(tokens: Tokens) -> Iterator[Passage]:
    """Each section that has a link, and each footnote that has one."""
    starts = [index for index, token in enumerate(tokens) if token in commands.HEADINGS]
    place: Place = "front"
    for start, end in zip([0, *starts], [*starts, len(tokens)], strict=True):
        part = tokens[start:end]
        if part and part[0] in commands.HEADINGS:
            heading, _ = _argument(part, 1)
            place = place_of(_printed(heading, []))
        if "\\begin thebibliography" in part:
            part = part[: part.index("\\begin thebibliography")]
        if MAY_LINK.search("".join(part)):
            notes: list[tuple[str, Tokens]] = []
            yield Passage(_printed(part, notes), place)
            for caller, note in notes:
                yield Passage(_printed(note, []), place, caller)


def _printed(tokens: Tokens, notes: list[tuple[str, Tokens]]) -> str:
    parts: list[str] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        if token in _NOTES:
            note, index = _argument(tokens, index)
            # What calls a note on the title or an author is no sentence.
            caller = _joined(parts[-REACH:]) if token == "\\footnote" else ""
            notes.append((caller, note))
        elif token in ("\\url", "\\href"):
            target, index = _argument(tokens, index)
            if token == "\\href":
                label, index = _argument(tokens, index)
                words = "".join(each for each in label if each[0] not in "\\{}")
                if words.strip() and "/" not in words and not MAY_LINK.search(words):
                    parts.append(f"{words} ({_address(target)}) ")
                    continue
            parts.append(f" {_address(target)} ")
        elif token in commands.CITES or token in commands.HEADINGS or token == "\\label":
            _, index = _argument(tokens, index)
            parts.append(" [0]" if token in commands.CITES else " ")
        elif token in _BREAKS:
            parts.append("\n")
        elif token in commands.SILENT and commands.SILENT[token].endswith("m"):
            _, index = _argument(tokens, index)
        elif token not in ("{", "}", "$"):
            parts.append(SYMBOLS.get(token, " " if token[0] in "\\~" else token))
    return _joined(parts)


def _joined(parts: list[str]) -> str:
    return "\n".join(" ".join(line.split()) for line in "".join(parts).split("\n"))


def _address(tokens: Tokens) -> str:
    return "".join(
        _IN_ADDRESS.get(token) or SYMBOLS.get(token, "" if token[0] in "\\{}$" else token)
        for token in tokens
    ).strip()


def _argument(tokens: Tokens, start: int) -> tuple[Tokens, int]:
    """The group after any star and options, and where it ends. Nothing if none is near."""
    near = tokens[start : start + 12]
    if "{" not in near or near[0].strip() not in ("{", "[", "*", ""):
        return [], start
    first, depth = start + near.index("{"), 0
    for index in range(first, min(len(tokens), first + _LONGEST_ARGUMENT)):
        depth += (tokens[index] == "{") - (tokens[index] == "}")
        if not depth:
            return tokens[first + 1 : index], index + 1
    return [], start
