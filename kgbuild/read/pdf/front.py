"""Title, authors, year and identifiers from a paper's first page."""

import re
from collections.abc import Sequence

from kgbuild.document import Document
from kgbuild.read.pdf.geometry import Page
from kgbuild.read.pdf.lines import Hyphenation, Line, line_of
from kgbuild.read.references import arxiv_year, find_arxiv_id, find_doi

_STAMP = re.compile(r"arXiv:\S+?(?:v(\d{1,3}))? +(?:\[[\w.-]+\] +)?\d{1,2} [A-Z][a-z]{2} \d{4}")
_OWN_DOI = re.compile(r"(?:doi|digital object identifier)\b.{0,12}10\.\d{4}", re.IGNORECASE)
_DATED = re.compile(
    r"(?:©|\(c\)|copyright|published|proceedings|conference|accepted|available online|\bvol\b)"
    r".{0,120}?\b((?:19[6-9]|20[0-4])\d)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"univ|institut|research|\blabs?\b|laborator|department|dept\b|school|college|cent(?:er|re)\b"
    r"|\binc\b|\bltd\b|corporat|academy|faculty|science|technolog|engineering|\bgroup\b|\bteam\b"
    r"|google|microsoft|facebook|deepmind|\bai\b|\bieee\b|member|fellow|abstract|author|equal"
    r"|intelligence|learning|comput|\bstreet\b|\broad\b|\bnew york\b|united|\btech\b|anonymous",
    re.IGNORECASE,
)
_NAME_WORD = re.compile(r"[^\W\d_a-z][^\W\d_]*(?:[-'’.][^\W\d_]*)*|v[ao]n|de[rnl]?|d[aiu]|l[ae]")
_SEPARATOR = re.compile(r"[,;·•&|]|\band\b|\bAND\b")


def read_front(
    page: Page,
    lines: Sequence[Line],
    front_matter: Sequence[Line],
    running_text: set[Line],
    metadata: dict[str, str],
    hyphenation: Hyphenation,
) -> Document:
    """`lines` are all those on the first page, and `front_matter` those before the abstract."""
    document = Document()
    title = _title_lines(page, front_matter) or _title_lines(page, lines)
    document.title = hyphenation.join(map(_without_marks, title)) or None
    if title:
        document.authors = _authors([line for line in front_matter if line.top > title[-1].base])
    if stated := " ".join(metadata.get("Title", "").split()):
        # The file's own title is often a template's. Where it agrees, it has the true letter case.
        if _letters(stated) == _letters(document.title or "") and not stated.isupper():
            document.title = stated

    # What the running text or a footnote cites is some other paper.
    asides = [line.text for line in lines if line not in running_text]
    if stamp := next(filter(None, map(_STAMP.match, asides)), None):
        document.arxiv_id = find_arxiv_id(stamp[0])
        document.version = int(stamp[1]) if stamp[1] else None
    document.doi = _doi(lines, running_text)
    dated = next(filter(None, map(_DATED.search, asides)), None)
    document.year = arxiv_year(document.arxiv_id) or (int(dated[1]) if dated else None)
    return document


def _doi(lines: Sequence[Line], running_text: set[Line]) -> str | None:
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        text = line.text
        if following and text.endswith(("/", "doi.", "10.", "doi:")):
            text += following.text
        label = _OWN_DOI.search(text)
        if not label or (line in running_text and label.start() > len("https://dx.")):
            continue
        doi = find_doi(text)
        # Templates print a placeholder, which many papers share; Zenodo's DOIs name code and data.
        if doi and not re.search(r"nnnn|xxxx|1122445|1234567|/0{4}|zenodo|\.doi$|/123_4", doi):
            return doi
    return None


def _title_lines(page: Page, lines: Sequence[Line]) -> list[Line]:
    """The largest text in the upper part of the page."""
    angle = page.rotation
    upright = [line for line in lines if line.angle == angle and not _STAMP.match(line.text)]
    upper = sorted(
        (line for line in upright if page.box(line, angle).top < 0.6 * page.height),
        key=lambda line: line.base,
    )
    groups: list[list[Line]] = []
    for line in upper:
        if sum(map(str.isalpha, line.text)) < 2:
            continue
        group = next((g for g in groups[-3:] if _goes_on(g[-1], line)), None)
        if group:
            group.append(line)
        else:
            groups.append([line])

    def prominence(group: list[Line]) -> float:
        words = sum(len(line.text.split()) for line in group)
        # A journal's name or a logo may be larger than the title, but is short or in a picture.
        pictured = any(p.holds(group[0]) and p.height < 0.5 * page.height for p in page.pictures)
        return round(group[0].size, 1) * (0.6 if words < 2 or pictured else 0.8 if words < 4 else 1)

    return max((group for group in groups if len(group) <= 6), key=prominence, default=[])


def _goes_on(previous: Line, line: Line) -> bool:
    ratio = line.size / previous.size
    small_capitals = line.text.isupper() and previous.text.isupper() and 0.78 < ratio < 1.28
    return (
        (abs(ratio - 1) < 0.04 or small_capitals)
        and line.base - previous.base < 1.9 * previous.size
        and line.x_overlap(previous) > -previous.size
        and (line.bold or not previous.bold)
    )


def _is_raised(line: Line, index: int) -> bool:
    word = line.words[index]
    return word.size < 0.9 * line.size and line.base - word.base > 0.15 * line.size


def _without_marks(line: Line) -> str:
    words = line.words
    if len(words) > 1 and _is_raised(line, -1) and not words[-1].text.isalpha():
        words = words[:-1]
    return line_of(words).text.rstrip("*†‡⋆✩☆ ")


def _authors(lines: Sequence[Line]) -> list[str]:
    """The names in the font of the first one; addresses are set in another, or give themselves away."""
    names: list[str] = []
    style = None
    for line in lines:
        if "@" in line.text or (style and style != (round(line.size), line.bold)):
            continue
        pieces = _pieces(line)
        found = [piece for piece in pieces if _is_name(piece)]
        is_address = any(
            _NOT_A_NAME.search(piece) and "IEEE" not in piece and "Member" not in piece
            for piece in pieces
        )
        if found and (not is_address or (not style and pieces[0] in found)):
            style = (round(line.size), line.bold)
            names += found
    return list(dict.fromkeys(name.title() if name.isupper() else name for name in names))


def _pieces(line: Line) -> list[str]:
    """The line cut at wide gaps, raised marks and separators."""
    runs, start = [], 0
    for index, word in enumerate(line.words):
        if _is_raised(line, index):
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
        2 <= len(words) <= 4
        and all(_NAME_WORD.fullmatch(word) for word in words)
        and not _NOT_A_NAME.search(text)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
