"""The names among the lines under a title."""

import re
from collections.abc import Sequence

from kgbuild.read.pdf.lines import Line, line_of

_NOT_A_NAME = re.compile(
    r"univ|institut|research|\blabs?\b|laborator|department|dept\b|school|college|cent(?:er|re)\b"
    r"|\binc\b|\bltd\b|corporat|academy|faculty|science|technolog|engineering|\bgroup\b|\bteam\b"
    r"|google|microsoft|facebook|deepmind|\bai\b|abstract|author|equal"
    r"|intelligence|learning|comput|\bstreet\b|\broad\b|\bnew york\b|united|\btech\b|anonymous",
    re.IGNORECASE,
)
_NAME_WORD = re.compile(
    r"[^\W\d_a-z][^\W\d_]*(?:[-'’.][^\W\d_]*)*|v[ao]n|de[rnl]?|d[aiu]|l[ae]|dos|bin|ter|[ae]l"
)
_FULL_STOP = re.compile(r"(?<=[a-z]{2})\.$")
_GRADE = re.compile(r"\b(?:IEEE|Member|Fellow)\b")
_SEPARATOR = re.compile(r"[,;·•&|]|\band\b|\bAND\b")


def read_authors(lines: Sequence[Line]) -> list[str]:
    """The names in the size of the first one. Addresses are smaller, or give themselves away."""
    found: list[tuple[Line, list[str]]] = []
    for line, all_pieces in _unwrapped(lines):
        pieces = [piece for piece in all_pieces if "@" not in piece and not _GRADE.search(piece)]
        names = [piece for piece in pieces if _is_name(piece)]
        is_address = any(map(_NOT_A_NAME.search, pieces)) or 2 * len(names) <= len(pieces)
        if not names or (is_address and (found or pieces[0] not in names)):
            continue
        first = found[0][0] if found else line
        if abs(line.size - first.size) < 0.3 and line.words[0].bold == first.words[0].bold:
            found.append((line, names))
    names = [name.title() if name.isupper() else name for _, own in found for name in own]
    return list(dict.fromkeys(_FULL_STOP.sub("", name) for name in names))


def _unwrapped(lines: Sequence[Line]) -> list[tuple[Line, list[str]]]:
    """The pieces of each line. A list of names that wraps counts as its first line."""
    rows: list[tuple[Line, list[str]]] = []
    above = None
    for line in sorted(lines, key=lambda line: (round(line.base / 4), line.left)):
        pieces = _pieces(line)
        before = rows[-1][1] if rows else []
        if above and pieces and _is_list(before) and _is_under(line, above):
            if above.text[-1].isalpha() and _is_one_name(before[-1], pieces):
                before[-1] += f" {pieces.pop(0)}"
                before += pieces
            elif above.text.endswith((",", " and")) and all(map(_is_name, pieces[:-1] or pieces)):
                before += pieces
            else:
                rows.append((line, pieces))
        else:
            rows.append((line, pieces))
        above = line
    return rows


def _is_list(pieces: list[str]) -> bool:
    return len(pieces) > 2 and all(map(_is_name, pieces[-3:-1]))


def _is_under(line: Line, above: Line) -> bool:
    # A font of bitmaps states no size, and the one measured varies from line to line.
    return 0 < line.base - above.base < 2 * above.size and 0.85 < line.size / above.size < 1.18


def _is_one_name(end: str, following: list[str]) -> bool:
    """Whether a line ends inside a name. A lone word under a whole name is an employer."""
    is_cut = " " not in end or (" " not in following[0] and any(map(_is_name, following[1:2])))
    return is_cut and _is_name(f"{end} {following[0]}")


def _pieces(line: Line) -> list[str]:
    """The line cut at wide gaps, raised marks and separators."""
    runs, start = [], 0
    for index, word in enumerate(line.words):
        if line.is_raised(word):
            runs.append(line.words[start:index])
            start = index + 1
        elif index and word.left - line.words[index - 1].right > 0.55 * line.size:
            runs.append(line.words[start:index])
            start = index
    text = ",".join(line_of(run).text for run in [*runs, line.words[start:]] if run)
    pieces = (piece.strip(" *†‡§¶⋆0123456789") for piece in _SEPARATOR.split(text))
    return [piece for piece in pieces if piece]


def _is_name(text: str) -> bool:
    words = text.split()
    return (
        len(words) >= 2
        and sum(not word.islower() for word in words) <= 4
        and all(_NAME_WORD.fullmatch(word.strip("()")) for word in words)
        and not _NOT_A_NAME.search(text)
    )
