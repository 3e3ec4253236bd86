"""Which of the links in a paper leads to its own code. No link is better than a baseline's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from kgbuild.document import Section, web_address

# The title block and abstract; where else a paper speaks of itself; and anywhere else.
Place = Literal["front", "summary", "other"]
REACH = 300  # characters of a sentence that are read on each side of a link


class Passage(NamedTuple):
    text: str
    place: Place
    caller: str = ""  # of a footnote: the text up to its mark


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?![a-z])", re.IGNORECASE)


_FORGE = r"(?:github\.com|gitlab\.com|bitbucket\.org|gitee\.com|codeberg\.org)"
MAY_LINK = re.compile(r"https?:|www\.|git(?:hub|lab|ee)\.|bitbucket\.|codeberg\.", re.IGNORECASE)
_LINK = re.compile(
    rf"(?:https?://|(?<![a-z0-9./@-])(?:www\.|{_FORGE}/|[a-z][a-z0-9-]{{0,40}}\.github\.io\b))"
    r"[\w./~%+=&?#:@-]{0,500}",
    re.IGNORECASE | re.ASCII,
)
# Where a line's end has left a space in an address.
_BREAKS = re.compile(
    r"(?<=http:) (?=//)|(?<=https:) (?=//)|(?<=://) |(?<=://www\.) |(?<=github\.com/) "
    r"|(?<=\w\.) (?=(?:com|org|io|edu|net|science)/|github\.|4open\.|html\b)|(?<=github\.) (?=io\b)"
)
_BROKEN = re.compile(rf"(?:[-_]|{_FORGE}/[^/]+/)$")
# TeX draws an underscore as a rule, so the rest of a name may stand apart and end the sentence.
_CUT_OFF = re.compile(
    r"(?: (?!(?:on|for|and|to|in|under|upon|after|soon)\b)[A-Za-z][\w-]*){1,2}(?:\.|$)"
)
_REST = re.compile(r" [\w./~%+=&?#-]{1,500}", re.ASCII)
_REPOSITORY = re.compile(rf"//(?:www\.)?(?:{_FORGE}/[^/]+|anonymous\.4open\.science/r)/[^/]", re.I)
_PROJECT_HOST = re.compile(r"\.github\.io\b|//sites\.google\.com/", re.IGNORECASE)
_NEVER_CODE = re.compile(
    r"[/.](?:arxiv\.org|doi\.org/(?!10\.5281)|creativecommons\.org|youtube\.com|youtu\.be|orcid\.org"
    r"|wikipedia\.org|aclanthology\.org|openreview\.net|n(?:eur)?ips\.cc|huggingface\.co/datasets)"
    rf"|\.pdf$|/LICENSE|{_FORGE}/?[^/]*/?$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!e\.g)(?<!i\.e)[.!?]\d? +(?=[^a-z(\[ ])|[\n•]")
_SUMMARY = _words(r"introduction|conclu\w+|reproduc\w+|availability|code|software|summary")

_CODE = r"(?<!pseudo-)(?<!pseudo )(?:codes?|code ?bases?|implementations?|software|scripts)"
_PAGE = r"project(?:[ -]?(?:web ?|home ?)?(?:page|site))|(?:web ?|home ?)(?:page|site)|project(?=:)"
_THING = rf"(?:{_CODE}|{_PAGE}|repo(?:sitory)?|toolkit|toolbox|library|package|github)"
_NAMES_CODE = _words(rf"{_CODE}|{_PAGE}|github")
_NAMES_THING = _words(rf"{_THING}|open[- ]?sourced?")
_OWN = _words(
    rf"our (?:[\w,-]+ ){{0,4}}{_THING}"
    r"|we (?:\w+ ){0,3}(?:released?|make|made|open[- ]?sourced?|provide|publish(?:ed)?|shared?)"
    rf" .{{0,60}}\b{_THING}"
    rf"|{_THING} .{{0,50}}\b(?:our|this (?:paper|work|study)|(?:to|for) (?:reproduc|replicat)\w+)"
)
# "Code is available at", with nothing to say whose.
_PLAIN = re.compile(
    r"[\W\d]*(?:(?:the|all|full|source|data(?:sets?)?|models?|and|pre-?trained|pytorch),? ){0,5}"
    rf"{_THING}\b(?! (?:of|for) )(?:.{{0,90}}\b(?:available|released?|found|accessible|public"
    r"|open[- ]?sourced?)\b|.{0,25}(?::|\bat) *$)",
    re.IGNORECASE,
)
# "Code for AshNet is on GitHub", which holds only of a repository, early in a paper.
_LOOSE = re.compile(
    rf"[\W\d]*(?:(?:[\w-]+,? ){{0,5}}{_CODE} .*\b(?:is|are|be)\b"
    r"|\S+ is (?:\w+ )?open[- ]?sourced?\b)",
    re.IGNORECASE,
)
_OTHERS = _words(
    r"their|authors?['’]s?|(?:by|from) the authors?|third[- ]party|based (?:up)?on"
    r"|(?:buil[dt]s?|building|developed|implemented) (?:up)?on|on top of|borrow\w*|fork(?:ed)?"
    r"|(?:adapt|adopt|modifi|tak|obtain|download|deriv)(?:ed|en) from|(?:provided|released) by"
    r"|we (?:\w+ )?(?:used?|adopt(?:ed)?|follow(?:ed)?|employ(?:ed)?|utili[sz]ed?|thank|buil[dt])"
    r"|(?:implementations?|code(?:base)?) (?:uses?|follows?|relies|extends)"
    r"|(?:implemented|written|built) (?:with|in|using)(?!.* and .*\b(?:available|released))"
)
# In the body, these too show that another work is meant.
_COMPARED = re.compile(r"\[ ?\d|et al\b|\b(?:baselines?|official|original|using)", re.I)
_DATA = _words(r"data(?:sets?|base)?|corpus|corpora|videos?|demos?|samples|checkpoints|weights")


def place_of(heading: str) -> Place:
    if heading.lower().strip(" .:") == "abstract":
        return "front"
    return "summary" if _SUMMARY.search(heading) else "other"


def passage_of(section: Section, text: str) -> Passage:
    return Passage(text, "front" if section.kind == "abstract" else place_of(section.heading))


def find_code_url(
    passages: Iterable[Passage], title: str | None, targets: Sequence[str] = ()
) -> str | None:
    """The best claimed link, and of equals the first. `targets` are a PDF's link annotations."""
    name = _squashed(title.partition(":")[0]) if title and ":" in title else ""
    known = {_squashed(target): target for target in targets}
    best, best_rank = None, (0, False, False)
    for passage in passages:
        for url, before, after in _links(passage, known):
            is_named = len(name) > 2 and name in map(_squashed, re.split(r"[/.]", url)[2:])
            claim = _claim(url, before, after, passage, is_named)
            rank = min(claim, 2), bool(_REPOSITORY.search(url)), claim > 2
            if claim and rank > best_rank:
                best, best_rank = url, rank
    return best


def _claim(url: str, before: str, after: str, passage: Passage, is_named: bool) -> int:
    """How surely it is the paper's code: 0 not at all, and 3 beyond doubt."""
    in_front = passage.place == "front" and not passage.caller
    is_home = bool(_REPOSITORY.search(url) or _PROJECT_HOST.search(url))
    if _OTHERS.search(before) and not is_named:
        return 0
    is_compared = not in_front and not is_named and _COMPARED.search(before)
    if not is_compared:
        if _OWN.search(before) or (in_front and _NAMES_CODE.search(before) and is_home):
            return 3 if passage.place == "front" or is_named else 2
        if _PLAIN.match(before) and (passage.place != "other" or is_named):
            return 3 if passage.place == "front" or is_named else 2
        if is_home and passage.place != "other" and _LOOSE.match(before):
            return 1
    if not is_home or (_DATA.search(before) and not _NAMES_THING.search(before)):
        return 0
    # A link in brackets, or in the middle of a sentence, explains the name before it.
    stands_alone = not before.endswith("(") and not before.startswith(",")
    stands_alone = stands_alone and not re.match(r"[ ,)]*[a-z]", after)
    return int(is_named or (in_front and stands_alone))


def _links(passage: Passage, known: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Each address, with its sentence since the last address, and the text that follows."""
    if not MAY_LINK.search(passage.text):
        return
    text, done = _BREAKS.sub("", passage.text), 0
    text = re.sub(r"(?<=\w)(?=https?://)", " ", text)
    for found in _LINK.finditer(text):
        printed, end = found[0], found.end()
        if _BROKEN.search(printed) and (rest := _REST.match(text, end)):
            printed, end = printed + rest[0][1:], rest.end()
        lead = text[max(done, found.start() - REACH) : found.start()]
        before = _SENTENCE_END.split(lead.rstrip())[-1]
        if not done and passage.caller:
            before = _with_caller(before, passage.caller)
        done = end
        url = _target(printed, text[found.start() : end + REACH], known)
        if not url and printed[-1].isalnum() and _CUT_OFF.match(text, end):
            continue
        url = url or re.sub(r"\.\d$|[.:?#]+\d?$", "", printed)  # a footnote's mark may follow
        url = url if "://" in url else "https://" + url
        if web_address(url) and not _NEVER_CODE.search(url):
            yield url, before, text[end : end + REACH]


def _with_caller(note: str, caller: str) -> str:
    """A footnote that says little itself is about the sentence that calls it."""
    sentence = _SENTENCE_END.split(caller[-REACH:].rstrip(" ."))[-1]
    if _NAMES_THING.search(note):
        says_little = bool(_OWN.fullmatch(sentence))  # as in "Our code"
    else:
        says_little = note.count(" ") < 5
    return f"{sentence} {note}" if says_little else note


def _target(printed: str, onward: str, known: dict[str, str]) -> str | None:
    """The annotation that the text spells. Print loses underscores, tildes and hyphens."""
    if not known:
        return None
    onward, least = _squashed(onward), len(_squashed(printed))
    for length in range(len(onward), 0, -1):
        target = known.get(onward[:length])
        # After a final slash, the next line's first word may have joined the printed address.
        if target and (length >= least or (target[-1] == "/" and _is_word(printed, target))):
            return target.rstrip(".,")
    return None


def _is_word(printed: str, target: str) -> bool:
    return printed.count("/") == target.count("/") and not target.endswith(".com/")


def _squashed(text: str) -> str:
    return re.sub(r"^https?://|[^a-z0-9]", "", text.lower())
