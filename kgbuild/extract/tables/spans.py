"""The spans of a heading or a caption that could be a name. The model chooses among them."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgbuild.names import vocabulary
from kgbuild.names.lists import alternatives
from kgbuild.names.text import key_of, sentences, tidy

_MARKS = re.compile(r"[*∗⋆†‡§¶♠♣♦◇⋄]")
_UNIT = re.compile(r"[(\[] ?(?:in )?(?:%|dB|[mc]?m|°|) ?[)\]]|(?<!\d)(?<!\d )%$")
_AUTHORS_AND_YEAR = re.compile(r"[A-Z][^\WA-Z]+(?: et al\.?| (?:and|&) \w+)?,? \(?(?:19|20)\d\d\b")
_PIECE = re.compile(r"w/o?|[^\s()\[\]{}/,:;|]+")
_JOINT = re.compile(r"(?<=\w)(?:[-_=]|(?=[×+]\w))")
_SLASHED = re.compile(r"(?<![\w-])[A-Z][\w-]+/[A-Z][\w-]+")  # "CNN/DailyMail"
_CUTOFF = re.compile(r"(?:@ ?|(?:[kKnNrR]|t?IoU) ?= ?|[Tt]op[- ]?)?(\d*\.?\d+%?|L)")
_OPEN_CUTOFF = re.compile(r" ?@ ?(?:[kKnN]|t?IoU)?$|(?<=-)[kKnN]\b")
_CAPTION_PIECE = re.compile(r"[×↓]?[^\W_](?:[\w+@&→%=×'’-]|[.–](?=\w))*")
_LONGEST_SPAN = 5  # pieces
_MOST_SPANS = 20
_MOST_CAPTION_SPANS = 70
_SMALL_WORDS = frozenset(
    """a an the of on in at to for from by with without and or but as is are was were be been we
    our us it its their this that these those which when where while than then also each both all
    other others different various between across over under using used use has have can not only
    more most such via into results result comparison comparisons compared performance table best
    bold second denotes denote indicates indicate shows show shown reported report methods method
    models dataset datasets ablation study studies proposed respectively highlighted underlined
    experiments experimental quantitative terms state-of-the-art see vs""".split()  # noqa: SIM905
)
_INNER_WORDS = frozenset({"of", "to", "and", "per", "in", "the", "vs", "over", "at"})


class Span(NamedTuple):
    text: str
    kind: str  # one of KINDS
    place: int = -1  # among the names that its heading lists: 1 for SSIM in "PSNR/SSIM"


KINDS = ("whole", "start", "middle", "end", "listed", "joined", "cutoff")


@lru_cache(maxsize=1 << 14)
def bare(heading: str) -> str:
    """Without citations, arrows, marks and units, unless a citation is all that it has."""
    text = vocabulary.ROW_NUMBER.sub("", _MARKS.sub("", vocabulary.ARROW.sub(" ", heading)))
    name = tidy(_UNIT.sub("", vocabulary.VENUE.sub("", vocabulary.CITATION.sub("", text))))
    by_authors = name.endswith(("et al", "et al.")) or _AUTHORS_AND_YEAR.match(text)
    return tidy(text) or heading if by_authors or not name else name


@lru_cache(maxsize=1 << 14)
def heading_spans(heading: str) -> tuple[Span, ...]:
    """The whole heading first."""
    text = bare(heading)
    spans = [Span(text, "whole")]
    for count in range(2, min(text.count("/") + text.count(",") + text.count("("), 5) + 2):
        spans += [Span(name, "listed", at) for at, name in enumerate(alternatives(text, count))]
    pieces = [match.span() for match in _PIECE.finditer(text)][:24]
    cuts = [
        (pieces[first][0], pieces[first + length - 1][1])
        for length in range(1, min(len(pieces), _LONGEST_SPAN) + 1)
        for first in range(len(pieces) - length + 1)
    ]
    if len(pieces) <= 2:
        joints = list(_JOINT.finditer(text))
        for joint in joints[:1] + joints[-1:]:
            cuts += [(0, joint.start()), (joint.end(), len(text))]
    for start, end in cuts:
        part = _closed(text[start:end])
        edges = part.lower().split()[:1] + part.lower().split()[-1:]
        if len(pieces) < 3 or _INNER_WORDS.isdisjoint(edges):
            spans.append(
                Span(part, "end" if end >= len(text) - 1 else "middle" if start else "start")
            )
    return distinct(spans)[:_MOST_SPANS]


def _closed(text: str) -> str:
    opened = text.count("(") - text.count(")")
    return text + ")" if opened == 1 else text.replace(")", "") if opened < 0 else text


def distinct(spans: list[Span]) -> tuple[Span, ...]:
    """The first of each spelling, and the first of all even if it has no letter."""
    first: dict[str, Span] = {}
    for span in spans:
        if (key := key_of(span.text)) or not first:
            first.setdefault(key, span)
    return tuple(first.values())


def joined_spans(inner: str, outer: str) -> list[Span]:
    """Names that two headings make together: "Top-1" under "Accuracy", "5" under "Recall@K"."""
    inner, outer = bare(inner), bare(outer)
    if cutoffs := cutoff_spans(inner, [outer]):
        return cutoffs
    if inner.count(" ") + outer.count(" ") > 3:
        return []
    spans = [Span(f"{outer} {inner}", "joined")]
    return (
        [*spans, Span(f"{inner} {outer}", "joined")] if vocabulary.METRIC.search(outer) else spans
    )


def cutoff_spans(heading: str, metrics: list[str]) -> list[Span]:
    """Each metric with the threshold or rank that the heading gives."""
    if not (cutoff := _CUTOFF.fullmatch(bare(heading))):
        return []
    spans = []
    for metric in metrics:
        if (open_ := _OPEN_CUTOFF.search(metric)) and "@" not in open_[0]:
            spans.append(Span(_OPEN_CUTOFF.sub(cutoff[1], metric), "cutoff"))
        elif re.fullmatch(r"(?i)rouge|bleu|rank|top", metric):
            spans.append(Span(f"{metric}-{cutoff[1]}", "cutoff"))
        elif (
            open_ or vocabulary.METRIC.fullmatch(metric) or re.fullmatch(r"(?i)pass|hits?", metric)
        ):
            spans.append(Span(f"{_OPEN_CUTOFF.sub('', metric)}@{cutoff[1]}", "cutoff"))
    return spans


def caption_spans(caption: str) -> list[str]:
    """Every short phrase of its first sentence, and those of the others that look like names."""
    found = [match[0] for match in vocabulary.METRIC.finditer(caption)]
    found += _SLASHED.findall(caption)
    for order, (_, sentence) in enumerate(sentences(vocabulary.CITATION.sub(" ,", caption))):
        found += [
            phrase
            for phrase in _phrases(sentence)
            if not order
            or (not phrase.islower() and phrase.count(" ") < 3)
            or ends_as_measure(phrase)
        ]
    return list({key_of(text): text for text in found}.values())[:_MOST_CAPTION_SPANS]


def ends_as_measure(phrase: str) -> bool:
    return bool(vocabulary.MEASURE.fullmatch(phrase.rpartition(" ")[2]))


def _phrases(sentence: str) -> list[str]:
    pieces = list(_CAPTION_PIECE.finditer(sentence))
    phrases = []
    for first, opening in enumerate(pieces):
        if opening[0].lower() in _SMALL_WORDS:
            continue
        for piece in pieces[first : first + _LONGEST_SPAN]:
            text, word = sentence[opening.start() : piece.end()], piece[0].lower()
            if re.search(r"[,;:()\[\]/{}]", text) or word in _SMALL_WORDS - _INNER_WORDS:
                break
            inner = not _INNER_WORDS.isdisjoint(text.split()[1:-1])
            if word not in _SMALL_WORDS and (
                not inner or text[0].isupper() == piece[0][0].isupper()
            ):
                phrases.append(text)
        phrases += [span.text for span in heading_spans(opening[0])[1:] if not span.text.islower()]
    return phrases
