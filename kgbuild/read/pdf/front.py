"""Title, authors, year, venue and identifiers from a paper's first page."""

import re
from collections.abc import Iterable, Sequence

from kgbuild.document import Document
from kgbuild.read.cells import tidy
from kgbuild.read.pdf.authors import read_authors
from kgbuild.read.pdf.geometry import Page
from kgbuild.read.pdf.imprint import printed_venue, printed_year
from kgbuild.read.pdf.lines import Hyphenation, Line, line_of
from kgbuild.read.pdf.sections import Outline
from kgbuild.read.references import arxiv_year, find_arxiv_id, find_doi

_STAMP = re.compile(r"arXiv:\S+?(?:v(\d{1,3}))? +(?:\[[\w.-]+\] +)?\d{1,2} [A-Z][a-z]{2} \d{4}")
_OWN_DOI = re.compile(r"(?:doi|digital object identifier)\b.{0,12}10\.\d{4}", re.IGNORECASE)
# Many papers share a template's placeholder or a book's DOI; Zenodo's name code and data.
_NOT_ITS_DOI = re.compile(r"nnnn|xxxx|1122445|1234567|/0{4}|zenodo|\.doi$|/123_4|/97[89][\d-]+$")
_DASHES = ("– ", "— ", "- ")


def read_front(
    page: Page,
    lines: Sequence[Line],
    outline: Outline,
    body_size: float,
    metadata: dict[str, str],
    hyphenation: Hyphenation,
) -> Document:
    """`lines` are all those on the page, its margins and footnotes included."""
    front_matter = [item.line for item in outline.front_matter if item.page is page]
    running_text = {item.line for item in outline.running_text if item.line.size > 0.88 * body_size}
    document = Document()
    title = title_lines(page, front_matter, lines) or title_lines(page, lines, lines)
    document.title = _title_text(title, metadata, hyphenation) or None
    if title:
        document.authors = read_authors(
            [line for line in front_matter if line.top > title[-1].base]
        )

    # What the running text or a footnote cites is some other paper.
    read_stamp(document, (line for line in lines if line not in running_text))
    document.doi = _doi(lines, running_text)
    imprint = [line for line in lines if line not in running_text and line not in title]
    document.year = arxiv_year(document.arxiv_id) or printed_year(
        [line.text for line in imprint], [line.text for line in front_matter]
    )
    document.venue, document.in_journal = printed_venue(imprint, hyphenation)
    return document


def read_stamp(document: Document, lines: Iterable[Line]) -> None:
    """Take the ID and version from what arXiv prints in the margin."""
    if stamp := next(filter(None, (_STAMP.match(line.text) for line in lines)), None):
        document.arxiv_id = find_arxiv_id(stamp[0])
        document.version = int(stamp[1]) if stamp[1] else None


def _title_text(lines: Sequence[Line], metadata: dict[str, str], hyphenation: Hyphenation) -> str:
    texts = [_without_marks(line) for line in lines]
    for index in range(1, len(lines)):
        if texts[index].startswith(_DASHES) and lines[index].size < lines[index - 1].size:
            texts[index - 1 : index + 1] = texts[index - 1] + ":", texts[index][1:].strip()
    title = hyphenation.join(texts)
    # The file's own title is often a template's. Where it agrees, it has the true letter case.
    stated = tidy(metadata.get("Title", ""))
    agrees = letters_of(stated) == letters_of(title) and not set(stated) & set("\\${}")
    return stated if title and agrees and not stated.isupper() else title


def _doi(lines: Sequence[Line], running_text: set[Line]) -> str | None:
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        text = line.text
        if following and text.endswith(("/", "doi.", "10.", "doi:")):
            text += following.text
        label = _OWN_DOI.search(text)
        if not label or (line in running_text and label.start() > len("https://dx.")):
            continue
        doi = find_doi(text)
        if doi and not _NOT_ITS_DOI.search(doi):
            return doi
    return None


def title_lines(page: Page, lines: Sequence[Line], all_lines: Sequence[Line]) -> list[Line]:
    """The largest text in the upper part of the page, with its subtitle."""
    upper = [
        line
        for line in sorted(lines, key=lambda line: line.base)
        if line.angle == page.rotation
        and page.box(line, line.angle).top < 0.6 * page.height
        and sum(map(str.isalpha, line.text)) > 1
        and not (line.included or _STAMP.match(line.text) or _is_journal(line, all_lines))
    ]
    groups: list[list[Line]] = []
    for line in upper:
        if group := next((g for g in groups[-3:] if _goes_on(g[-1], line)), None):
            group.append(line)
        else:
            groups.append([line])

    def prominence(group: list[Line]) -> float:
        # A logo may be larger than the title, but it is short.
        words = sum(len(line.text.split()) for line in group)
        return round(group[0].size, 1) * (0.7 if words < 2 else 0.9 if words < 3 else 1)

    title = max((group for group in groups if len(group) <= 6), key=prominence, default=[])
    for group in groups:
        if title and 0 < group[0].base - title[-1].base < 2 * title[-1].size:
            is_subtitle = title[-1].text.endswith(":") or group[0].text.startswith(_DASHES)
            return title + group if is_subtitle else title
    return title


def _is_journal(line: Line, lines: Sequence[Line]) -> bool:
    """A journal's name stands over its home page, or is repeated before a volume number."""
    return any(
        (other.text.startswith(f"{line.text} ") and other.text[len(line.text) + 1].isdigit())
        or (other.text.lower().startswith("journal homepage") and 0 < other.top - line.top < 45)
        for other in lines[:300]
        if line.size > 1.3 * other.size
    )


def _goes_on(previous: Line, line: Line) -> bool:
    ratio = line.size / previous.size
    small_capitals = line.text.isupper() and previous.text.isupper() and 0.78 < ratio < 1.28
    return (
        (abs(ratio - 1) < 0.04 or small_capitals)
        and line.base - previous.base < 1.9 * previous.size
        and line.x_overlap(previous) > -previous.size
        and (line.bold or not previous.bold)
    )


def _without_marks(line: Line) -> str:
    words = line.words
    if len(words) > 1 and line.is_raised(words[-1]) and not words[-1].text.isalpha():
        words = words[:-1]
    return line_of(words).text.rstrip("*†‡⋆✩☆ ")


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
