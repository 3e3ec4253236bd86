"""Which pages of a file are the paper: not a repository's cover, and not other papers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from kgbuild.read.pdf.authors import read_authors
from kgbuild.read.pdf.front import letters_of, title_lines
from kgbuild.read.pdf.geometry import Page
from kgbuild.read.pdf.headings import REFERENCES, abstract_label
from kgbuild.read.pdf.lines import Line
from kgbuild.read.pdf.pages import Unusable

_MOST_COVER_PAGES = 3
_COVER_WORDS = re.compile(
    r"citation for (?:the )?published|(?:recommended|suggested|original) citation"
    r"|(?:to|please) cite|general rights|take.?down policy|terms of use|document version"
    r"|version of record"
    r"|download(?:ed)? (?:date|from|by)|repository|open access archive|(?:citable|permanent) link"
    r"|hal id|follow this and additional|see discussions, stats|accepted (?:manuscript|version)"
    r"|pre-?proof|peer.reviewed version|research (?:online|portal|explorer)|eprints",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(r"(?:[1I]\.?)?introduction", re.IGNORECASE)
_SUPPLEMENT = re.compile(r"supplement|appendi|^chapter\b|^part\b", re.IGNORECASE)


def first_page(pages: Sequence[Page], printed: Sequence[list[Line]], body_size: float) -> int:
    """The index of the title page."""
    written = [index for index, lines in enumerate(printed) if lines]
    cover = ""
    for before, index in pairwise(written[: _MOST_COVER_PAGES + 1]):
        if any(map(_is_introduction, printed[before])):
            break
        cover += " " + " ".join(line.text for line in printed[before])
        title = _title(pages[index], printed[index], body_size)
        if title and not _SUPPLEMENT.search(title):
            wordings = {found.lower() for found in _COVER_WORDS.findall(cover)}
            if len(wordings) > 1 or letters_of(title) in letters_of(cover):
                return index
    return written[0]


def check_one_paper(pages: Sequence[Page], printed: Sequence[list[Line]], body_size: float) -> None:
    """Refuse a volume. A supplement may have a title page too, but repeats the paper's title."""
    titles: dict[int, str] = {}
    has_ended = False
    for page, lines in zip(pages, printed, strict=True):
        title = _title(page, lines, body_size)
        is_new = title and not any(_are_alike(title, other) for other in titles.values())
        if is_new and not (titles and _SUPPLEMENT.search(title)):
            if has_ended and not titles:  # the first paper, whose title page went unrecognised
                titles[pages[0].number] = ""
            titles[page.number] = title
        if len(titles) < 2:
            has_ended = has_ended or any(map(_is_references, lines))
    # Two titles with no references between them may be one paper's, in two languages.
    if len(titles) > (1 if has_ended else 2):
        starts = [str(number) for number in titles]
        raise Unusable(
            f"the PDF is a volume of {len(starts)} papers, which start on pages"
            f" {', '.join(starts[:20])}{', …' * (len(starts) > 20)};"
            " split it into one file for each (qpdf --pages)"
        )


def _title(page: Page, lines: Sequence[Line], body_size: float) -> str:
    """The title of a page on which a paper starts, and else nothing."""
    openings = [line for line in lines if not line.included and _opens_text(line)]
    if not openings:
        return ""
    opening = min(openings, key=lambda line: line.base)
    above = [line for line in lines if line.base < opening.top]
    title = title_lines(page, above, lines)
    if not title or title[0].size < 1.15 * body_size or title[0].top > 0.4 * page.height:
        return ""
    text = " ".join(line.text for line in title)
    under = [line for line in above if line.top > title[-1].base]
    # A section that quotes an abstract has a smaller heading, and no authors under it.
    is_labelled = not _is_introduction(opening) and title[0].size > 1.3 * body_size
    return text if read_authors(under[:12]) or (is_labelled and 0 < len(under) < 6) else ""


def _opens_text(line: Line) -> bool:
    return _is_introduction(line) or bool(abstract_label(line)) or _heading(line) == "abstract"


def _is_introduction(line: Line) -> bool:
    return bool(_INTRODUCTION.fullmatch(_heading(line)))


def _is_references(line: Line) -> bool:
    return bool(REFERENCES.fullmatch(_heading(line).lstrip("0123456789.")))


def _heading(line: Line) -> str:
    return line.text.replace(" ", "").rstrip(".:").lower() if len(line.text) < 32 else ""


def _are_alike(title: str, other: str) -> bool:
    title, other = letters_of(title), letters_of(other)
    return bool(other) and (other in title or fuzz.ratio(title, other) > 85)
