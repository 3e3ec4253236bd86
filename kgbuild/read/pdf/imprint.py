"""The year and the venue that a first page prints outside its running text."""

import re
from collections.abc import Sequence

from kgbuild.read.pdf.lines import Hyphenation, Line

_YEAR = r"(?:19[6-9]|20[0-4])\d"
_DATED = re.compile(
    r"(?:©|\(c\)|copyright|publish|proceedings|conference|accepted|available online"
    rf"|\bvol\b|\bpp\.).{{0,160}}?\b({_YEAR})\b",
    re.IGNORECASE,
)
_VENUE_YEAR = re.compile(  # "TAG ’19, June 3", "Proceedings of ... (TAG-19)"
    r"(?:^[A-Z][A-Za-z]{1,9} ?[’'](?=\d\d,)|(?:Proceedings|Conference) .{0,160}"
    r"\([A-Z]{2,10}-(?=\d\d\)))(\d\d)"
)
_DATE = re.compile(r"(?:\d{1,2} )?[A-Z][a-z]{2,8}\.?(?: \d{1,2})?,? ((?:19|20)\d\d)")
# Pages, articles, ISSNs and DOIs have numbers that look like years.
_OTHER_NUMBERS = re.compile(
    r"\b\d{3,5} ?[–-] ?\d{3,5}X?\b"
    r"|\b(?:pages?|pp?\.|no\.|article|vol\.|volume) ?\d+(?: ?[–-] ?\d+)?"
    r"|\b10\.\d{4}\S*",
    re.IGNORECASE,
)
# A page number, a library's stamp, or what a template prints until the authors fill it in.
_NOT_THE_PAPERS = re.compile(
    r"^\d+$|download|licensed use|L ?A ?T ?E ?X class|Woodstock|^Conference(?: ?[’']| acronym)",
    re.I,
)
_UNPUBLISHED = re.compile(r"under review|submitted to|submission to|\bvol\. ?X", re.IGNORECASE)

_NEW_LINE = re.compile(r"©|Copyright|[A-Z][a-z]+ \d|\d")
_NAME = r"(?:[^,.()]|\([^()]{1,60}\)|, (?:[A-Z]\w+,? )?and |(?<=\bInt)\.|(?<=\bConf)\.){3,200}"
_CONFERENCES = [
    re.compile(pattern)
    for pattern in (
        r"^This ([A-Z]{3,6}(?: \w+)?) paper is the Open Access version",
        r"^(?:Published|Accepted) as an? (?:conference )?paper at ([A-Z]\w+ \d{4})",
        rf"^(?:In |Appearing in )?((?:Proceedings|Findings) of {_NAME})",
        r"^((?:The |\d{4} |\d+ ?(?:st|nd|rd|th) )(?:[A-Z\d][\w/-]* ){0,6}"
        rf"(?:Conference|Workshop|Symposium) on {_NAME})",
        r"^([A-Z][A-Za-z]{1,9} ?[’']\d\d), ",
    )
]
_JOURNALS = [
    re.compile(pattern)
    for pattern in (
        r"^Published in (Transactions on [\w ]{3,80}) \(",
        r"^(?:\d+ )?([A-Z][A-Za-z/&: -]{5,120}), (?:VOL|[Vv]ol)\. ?\d",
        rf"^([A-Z][A-Za-z&:, -]{{5,120}}) \d{{1,4}} \({_YEAR}\) \d",
    )
]


def printed_year(imprint: Sequence[str], front_matter: Sequence[str]) -> int | None:
    """`imprint` has the lines of the margins, the footnotes and the title block."""
    own = [text for text in imprint if not _NOT_THE_PAPERS.search(text)]
    if venue := next(filter(None, map(_VENUE_YEAR.search, own)), None):
        return int(venue[1]) + (1900 if int(venue[1]) > 60 else 2000)
    # The Computer Vision Foundation's stamp says "proceedings" and "published", but not when.
    text = re.sub(r"This \w+(?: \w+)? paper is the Open Access .{0,300}?Xplore", "", " ".join(own))
    text = _OTHER_NUMBERS.sub(lambda number: re.sub(r"\d", "0", number[0]), text)
    dated = _DATED.search(text) or next(filter(None, map(_DATE.fullmatch, front_matter)), None)
    if dated:
        return int(dated[1])
    volumes = (
        re.search(rf"\d \(({_YEAR})\) \d", text) for text in own if _JOURNALS[-1].match(text)
    )
    return next((int(found[1]) for found in volumes if found), None)


def printed_venue(imprint: Sequence[Line], hyphenation: Hyphenation) -> tuple[str | None, bool]:
    """Its name, and whether it is a journal."""
    texts = []
    for line, following in zip(imprint, [*imprint[1:], None], strict=False):
        # A name may run on to the next line, but not into the copyright or the place under it.
        wraps = following and following.follows(line) and not _NEW_LINE.match(following.text)
        if not _NOT_THE_PAPERS.search(line.text) and not _UNPUBLISHED.search(line.text):
            texts.append(
                hyphenation.join([line.text, following.text if following and wraps else ""])
            )
    for pattern in [*_CONFERENCES, *_JOURNALS]:
        if found := next(filter(None, map(pattern.match, texts)), None):
            return found[1].strip(), pattern in _JOURNALS
    return None, False
