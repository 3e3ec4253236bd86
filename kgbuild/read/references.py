"""Title, authors, year and identifiers from the plain text of one bibliography entry.

Every common style starts with the authors and goes on to the title. They differ in what ends the
author list: a quotation mark (IEEE), the year (ACL, APA), a colon (Springer), a full stop (plain)
or only a comma (Elsevier).
"""

import re

from kgbuild.document import Reference

# An entry is searched only this far; the longest real ones list some hundreds of authors.
_MAX_LENGTH = 20_000

_ARXIV_ID = re.compile(
    r"(?:arxiv|abs/|corr\b)[^\d]{0,30}?(\d\d(?:0[1-9]|1[0-2])\. ?\d{4,5})(?!\d)"
    r"|(?:arxiv[:. ]{1,2}|abs/)([a-z-]{2,10}(?:\.[a-z]{2})?/\d{7})",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.\d{4,9}/ ?[^\s\"<>]{2,200}")
# TeX draws an underscore as a rule, so a gap stands between a book's DOI and its chapter's number.
_CHAPTER_GAP = re.compile(r"(?<=/97[89]-[\d-]{13}) (?=\d{1,3}(?![\w:(–-]))")
_LINK = re.compile(r"(?:https?:|www\.|doi:|arxiv:|abs/) ?\S+|\b10\.\d{4,9}/\S+", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\w/:–-])(?<!\d\.)((?:19|20)\d\d)[a-z]?(?![\w/–-]|\.\d|:\d)")
_QUOTED = re.compile(r"(?:^|[,.:)] ?)(?:“|\"|``|‘‘?)(.{4,400}?)(?:”|\"|''|’’|’(?=[, ]))")
_YEAR_AFTER_AUTHORS = re.compile(
    r" \((?:19|20)\d\d[a-z]?(?:, [\w .]{3,20})?\)[.,:]? |[.,] (?:19|20)\d\d[a-z]?[.:] "
)
_INITIALS = r"(?:[^\W\d_a-z][a-z]?\.[ -]{0,2}(?:[a-z]\. ?)?){1,4}"
_PARTICLES = r"(?:(?:v[ao]n|de[rnl]?|d[aiu]|dos|l[ae]|e[l]|ten?|ter) ){0,2}"
_SURNAME = rf"{_PARTICLES}(?:d['’])?[^\W\d_a-z][\w'’-]+"
_SEPARATOR = r"(?:[,;]? (?:and|&) |[,;] )"
_SURNAME_FIRST = re.compile(rf"((?:[\w'’-]+ ){{0,2}}{_SURNAME}), ({_INITIALS})(?<![a-z]{{2}}\.)")
_INITIALS_FIRST = re.compile(
    rf"{_INITIALS}{_SURNAME}(?: {_SURNAME})?(?=[,.;:]| and | et al| &| \(?\d{{4}})"
)
_BARE_INITIALS = re.compile(
    rf"({_SURNAME}(?: {_SURNAME})?) ([A-Z]{{1,3}})(?=[,.:]| \(| et al)"
    # In "Ada B. Quill" the initial is a middle name.
    rf"(?!\. ?(?:{_INITIALS})?{_SURNAME}(?:\.|(?: {_SURNAME}){{0,2}}(?:,| and | et al)))"
)
_NEXT_AUTHOR = re.compile(r"[,;]? ?(?:and|&) |[,;] ")
_ET_AL = re.compile(r"[,;]? ?(?:and others|et\.? al\b\.?)")
_FULL_STOP = re.compile(r"(?<![ .-][^\W\d_a-z])(?<!^[A-Z])(?<!\b[JS]r)(?<!\bSt)[.:] |: ")
_INITIAL_BEFORE_TITLE = re.compile(
    r", \w+ [A-Z](?=\. [A-Z][\w-]*:?(?: (?!and\b|et\b)[a-z][\w-]{3,}){2})"
)
_TITLE_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\b[A-Z]\.[A-Z])\.(?: |$)"
    r"|(?<=[?!]) (?=In\b|arXiv|CoRR|Proc|Trans|Adv|Journal|IEEE|ACM|URL)"
    r"|,? (?:arXiv|CoRR|https?:)|, (?:in:|[Ii]n Proc|(?:19|20)\d\d\b)| \((?:19|20)\d\d\)|\[[CJ]\]"
)


def parse_reference(key: str, text: str) -> Reference:
    """Read one entry, given without its label. What cannot be told stays empty."""
    text = " ".join(text.split())
    entry = text[:_MAX_LENGTH]
    authors, title, year = _split(entry)
    arxiv_id = find_arxiv_id(entry)
    return Reference(
        key=key,
        text=text,
        title=title if sum(map(str.isalpha, title)) >= 3 else None,
        authors=authors,
        year=year or _last_year(entry) or arxiv_year(arxiv_id),
        arxiv_id=arxiv_id,
        doi=find_doi(entry),
    )


def find_arxiv_id(text: str) -> str | None:
    """The first arXiv ID that the text names as one, without its version."""
    match = _ARXIV_ID.search(text)
    return (match[1] or match[2]).replace(" ", "") if match else None


def arxiv_year(arxiv_id: str | None) -> int | None:
    """The year of first submission, which an arXiv ID starts with."""
    if not arxiv_id:
        return None
    year = int(arxiv_id.rpartition("/")[2][:2])
    return year + (1900 if year > 90 else 2000)


def find_doi(text: str) -> str | None:
    """The first DOI in the text, in lower case and without the punctuation around it."""
    match = _DOI.search(_CHAPTER_GAP.sub("_", text))
    if not match:
        return None
    doi = match[0].replace(" ", "").rstrip(".,;")
    return (doi if "(" in doi else doi.rstrip(").,;]}")).lower()


def _split(entry: str) -> tuple[list[str], str, int | None]:
    """The authors, the title, and the year where it stands between them."""
    authors, end, comma_ended = _abbreviated_authors(entry)
    if not authors:
        stop = _FULL_STOP.search(entry)
        ends = (stop, _YEAR_AFTER_AUTHORS.search(entry), _QUOTED.search(entry))
        end = min((match.start() for match in ends if match), default=0)
        # Where the last name ends in an initial, its full stop is also the one before the title.
        if initial := _INITIAL_BEFORE_TITLE.search(entry, 0, end):
            end = initial.end()
        authors = _full_names(entry[:end])
    rest = entry[end:]
    year = None
    if dated := re.match(r"[.,:; ]*\(?((?:19|20)\d\d)[a-z]?(?:(?:, [\w .]{3,20})?\)|[.,:])", rest):
        year, rest, comma_ended = int(dated[1]), rest[dated.end() :], False
    rest = rest.lstrip(".,:; ")
    if quoted := _QUOTED.match(rest):
        after = rest[quoted.end() :]
        # A title may itself start with a quotation, and then it goes on after the closing mark.
        if quoted[1][-1] in ",.?!" or after[:1] in ",." or after.startswith(" in "):
            return authors, quoted[1].strip(" ,."), year
    title = _TITLE_END.split(rest, maxsplit=1)[0]
    if comma_ended:
        title = re.split(r", (?=[A-Z\d])", title, maxsplit=1)[0]
    return authors, title.strip(" ,."), year


def _abbreviated_authors(entry: str) -> tuple[list[str], int, bool]:
    """Names given with initials, where they end, and whether a comma leads on to the title."""
    for pattern in (_SURNAME_FIRST, _BARE_INITIALS, _INITIALS_FIRST):
        names, end, start = [], 0, 0
        while match := pattern.match(entry, start):
            names.append(f"{match[2].strip()} {match[1]}" if match.groups() else match[0])
            end = match.end()
            if not (separator := _NEXT_AUTHOR.match(entry, end)):
                break
            start = separator.end()
        if others := _ET_AL.match(entry, end):
            end = others.end()
        if names and not _more_names(entry[end:]):
            return names, end, entry[end : end + 1] == ","
    return [], 0, False


def _more_names(rest: str) -> bool:
    """Whether the author list goes on in another form, as it does where styles are mixed."""
    name = rf"(?:{_INITIALS})?{_SURNAME}(?: (?:{_INITIALS}|[A-Z] )?{_SURNAME}){{0,2}}"
    if re.match(r",? ?(?:and|&) ", rest):
        return True
    return bool(re.match(rf"{_SEPARATOR}{name}(?:\. |,? and |, {name}[,.]|,? et al)", rest))


def _full_names(text: str) -> list[str]:
    names = [name.strip(" .") for name in re.split(_SEPARATOR, _ET_AL.sub("", text))]
    names = [name for name in names if name]
    surnames, given = names[::2], names[1::2]
    if given and len(surnames) == len(given) and all(" " not in name for name in surnames):
        return [f"{first} {last}" for last, first in zip(surnames, given, strict=True)]
    return names


def _last_year(entry: str) -> int | None:
    years = _YEAR.findall(re.sub(r"(?i)\b(?:accessed|retrieved)\b.*", "", _LINK.sub(" ", entry)))
    return int(years[-1]) if years else None
