"""Which copies are one paper, which of them to read, and what to call it."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from kgbuild.document import Document, web_address
from kgbuild.read.references import arxiv_year
from kgbuild.resolve.keys import surnames, title_key, words
from kgbuild.store.records import Copy, Profile

_FORMATS = ("tei", "pdf", "html", "latex")  # from the poorest tables to the best
_OPENING_CHARACTERS = 2000
_MOST_NUMBERS = 300
_SCORE = re.compile(r"(?<!\d)\d{1,4}\.\d+")
_ARXIV_DOI = re.compile(r"10\.48550/arxiv\.(\d{4}\.\d{4,5})")
# What publishers' templates print until the authors fill in their own.
_PLACEHOLDER_DOI = re.compile(r"x{4}|n{4}|0{7}|1122445\.1122456|123_4$|\.doi$")


def profile_of(document: Document, sha256: str, format: str | None) -> Profile:
    opening = " ".join(section.text[:_OPENING_CHARACTERS] for section in document.sections[:4])
    phrases = map(" ".join, pairwise(words(opening[:_OPENING_CHARACTERS])))
    cells = (cell for table in document.tables for cell in table.cells)
    numbers = (found[0] for cell in cells if (found := _SCORE.search(cell.text)))
    doi = clean_doi(document.doi)
    arxiv_doi = _ARXIV_DOI.fullmatch(doi or "")
    arxiv_id = document.arxiv_id or (arxiv_doi[1] if arxiv_doi else None)
    return Profile(
        sha256=sha256,
        format=format,
        title=document.title,
        title_key=title_key(document.title),
        authors=tuple(document.authors),
        year=(arxiv_year(arxiv_id) if arxiv_id else None) or document.year,
        arxiv_id=arxiv_id,
        version=document.version,
        doi=None if arxiv_doi else doi,
        phrases=_hashes(phrases),
        numbers=_hashes(islice(numbers, _MOST_NUMBERS)),
        has_tables=any(table.cells for table in document.tables),
        length=sum(len(section.text) for section in document.sections),
        year_inferred=document.year_inferred and not arxiv_id,
        venue=document.venue,
        in_journal=document.in_journal,
        code_url=web_address(document.code_url),
    )


def clean_doi(doi: str | None) -> str | None:
    return doi.lower() if doi and not _PLACEHOLDER_DOI.search(doi.lower()) else None


def _hashes(texts: Iterable[str]) -> frozenset[int]:
    return frozenset(zlib.crc32(text.encode()) for text in texts)


def same_paper(a: Profile, b: Profile) -> bool:
    """An arXiv ID settles it. A DOI or a title must be borne out by the authors or the content."""
    if a.arxiv_id and b.arxiv_id:
        return a.arxiv_id == b.arxiv_id
    if a.sha256 == b.sha256:
        return True
    same_title = a.title_key is not None and a.title_key == b.title_key
    if a.doi and b.doi:
        return a.doi == b.doi and (same_title or _alike(a, b))
    return same_title and _alike(a, b)


def is_revision(old: Profile, new: Profile) -> bool:
    """Whether a file that changed still holds the same paper. Its path is evidence enough."""
    if old.arxiv_id and new.arxiv_id:
        return old.arxiv_id == new.arxiv_id
    return old.title_key == new.title_key or _alike(old, new)


def _alike(a: Profile, b: Profile) -> bool:
    text, numbers = _overlap(a.phrases, b.phrases), _overlap(a.numbers, b.numbers)
    authors = _overlap(frozenset(surnames(a.authors)), frozenset(surnames(b.authors)))
    if authors is None:
        shares = [share for share in (text, numbers) if share is not None]
        return bool(shares) and min(shares) >= 0.25 and max(shares) >= 0.5
    if authors > 0:
        return text is None or text >= 0.25 or (numbers or 0) >= 0.5
    # A reader can get the authors wrong, but then all else must agree.
    return len(a.phrases) >= 100 and (text or 0) >= 0.7 and (numbers is None or numbers >= 0.7)


def _overlap(a: frozenset[object], b: frozenset[object]) -> float | None:
    """The share of the smaller set that is in the other; None if either is empty."""
    return len(a & b) / min(len(a), len(b)) if a and b else None


def group_copies(copies: Iterable[Copy]) -> list[list[Copy]]:
    """The copies of each paper, the best first. No group holds two arXiv IDs."""
    groups: list[list[Copy]] = []
    # Those with an ID come first, so that a group's first copy has the group's, if there is one.
    for copy in sorted(copies, key=lambda copy: (ids_of([copy]), copy.source_path)):
        profile = copy.profile
        fitting = [
            group
            for group in groups
            if _ids_agree(profile, group[0].profile)
            and any(same_paper(profile, other.profile) for other in group)
        ]
        if not fitting:
            groups.append([copy])
            continue
        home = fitting[0]
        home.append(copy)
        for group in fitting[1:]:
            if _ids_agree(home[0].profile, group[0].profile):
                home += group
                groups.remove(group)
    return [best_first(group) for group in groups]


def _ids_agree(a: Profile, b: Profile) -> bool:
    return not (a.arxiv_id and b.arxiv_id) or a.arxiv_id == b.arxiv_id


def best_first(copies: Sequence[Copy]) -> list[Copy]:
    """The newest version, in the best format. A copy that states no version is not outdated."""
    newest = max(copy.profile.version or 0 for copy in copies)

    def merit(copy: Copy) -> tuple[int | str, ...]:
        profile = copy.profile
        return (
            profile.has_tables,
            profile.version or newest,
            _FORMATS.index(profile.format) if profile.format in _FORMATS else -1,
            profile.version is not None,
            0 if profile.year_inferred else profile.year or 0,
            profile.length,
            profile.sha256,
            profile.arxiv_id is not None,
        )

    return sorted(sorted(copies, key=lambda copy: copy.source_path), key=merit, reverse=True)


def ids_of(group: Sequence[Copy]) -> list[str]:
    """Every ID that the copies give their paper, in order of preference."""
    profiles = [copy.profile for copy in group]
    return [
        *(f"arxiv:{profile.arxiv_id}" for profile in profiles if profile.arxiv_id),
        *(f"doi:{profile.doi}" for profile in profiles if profile.doi),
        *(f"sha:{profile.sha256[:16]}" for profile in profiles),
    ]
