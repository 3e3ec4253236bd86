"""Scores that the authors claim in a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kgbuild.document import Box, Section
from kgbuild.names.splits import split_in_prose
from kgbuild.names.text import sentences
from kgbuild.numbers import parse_numbers
from kgbuild.result import Reading
from kgbuild.results import conditions
from kgbuild.results.paper import Paper
from kgbuild.results.sentence_names import Found, SentenceNames, distinct, metrics_in

CONFIDENCE = 0.5  # the share of a sample that was true; docs/results.md has the method

_LONGEST_SENTENCE = 600
_SCORE = re.compile(
    r"(?<![\w.@+−–-])(\d{1,3}\.\d+|\d\d(?= ?%))( ?%)?( ?± ?\d+\.\d+%?)?(?![\w]|\.\d)"
)
_ACHIEVES = re.compile(
    r"achiev|obtain|reach|attain|yield|establish|\bsets?\b|\bsetting a|\bscor(?:es|ing)\b"
    r"|\bgets?\b|push|deliver|\breport|improves? the"
    r"|\bof (?:our|the proposed) [^,]{0,50} (?:is|was) \d"
)
_AUTHORS = re.compile(r"\b(?:[Ww]e|[Oo]urs?|[Tt]he proposed|This (?:paper|work))\b")
# What may stand between a metric and its score, in either order.
_METRIC_THEN_SCORE = re.compile(
    r"(?: scores?| rates?| values?)?(?: \(\w+\))? ?(?:of|is|at|to|=|:)? (?:only )?"
)
_SCORE_THEN_METRIC = re.compile(r" ?(?:dB )?(?:in |of |\()?(?:(?:test|validation|dev)(?: set)? )?")
_ON_NAME = re.compile(r"\)?(?: scores?)? (?:on|for) (?:the )?(?:[a-z-]+ )?(?=[A-Z])")
_CHANGE_BEFORE = re.compile(
    r"(?i)\b(?:by|from|over|than|about|around|nearly|almost|least|up to|within|vs\.?|versus|above"
    r"|below"
    r"|(?:gain|improvement|increase|drop|margin|boost|reduction|decrease|gap)s? (?:\w+ ){0,3}?of)"
    r" (?:an? |the )?(?:\w+ )?(?:[\d.]+%?(?: [\w@-]+)?(?:,|,? and| ?/) ?)*$"
)
_LIST_OF_CHANGES = re.compile(
    r"(?i)(?:\bby|(?:gain|improvement|increase|margin|boost|reduction)s? of) \d"
    r"(?:(?!achiev|obtain|reach).)*$"
)
_CHANGE_AFTER = re.compile(
    r"(?i)\)?(?: (?:scores?|(?:percentage )?points?))?,? (?:higher|lower|better|worse|more"
    r"|less|improve|gain|increase|drop|boost"
    r"|absolute|relative|reduction|over|above|below|degradation|decrease|loss|gap|margin)"
)
# From here on, a sentence that compared is about the authors' method again.
_RESUMES = re.compile(r"(?:,|\band|\bby) (?:\w+ly )?(?:achiev|obtain|reach|attain)(?:ing|es|s)\b")
_RECORD = re.compile(
    r"(?:improves?|advances?|pushes) (?:the )?(?:previous )?state.of.the.art\b[^,;]{0,60} to $"
)
_OF_OURS_IS = re.compile(r" of (?:our|the proposed) [^,]{0,50} (?:is|was) ")
_LIST = re.compile(r"(?: \w+)?(?:,|,? and) ")
_OTHERS = re.compile(
    r"(?i)compar|\bthan\b|previous|prior|baseline|whereas|while|et al|outperform|surpass|\bvs\b|"
    r"\bto (?:achieve|reach|obtain)|training (?:\S+ )?(?:acc|err)|human|existing|best published"
    r"|without|\bif\b|respectively|\bwhich\b"
)


def read_prose(paper: Paper, in_tables: list[Reading]) -> list[Reading]:
    """The claims whose number stands in no table, each once."""
    seen = {
        round(reading.value * scale, decimals)
        for reading in in_tables
        for scale in (1, 100, 0.01)
        for decimals in (1, 4)
    }
    readings, names = [], SentenceNames(paper, in_tables)
    for index, section in enumerate(paper.document.sections):
        if re.search(r"(?i)related|background|ablation", section.heading):
            continue
        for (_, before), (start, sentence) in pairwise([(0, ""), *sentences(section.text)]):
            if len(sentence) > _LONGEST_SENTENCE or not _SCORE.search(sentence):
                continue
            # "We test X on Y. It achieves ..." is one claim.
            if sentence.startswith("It ") and _is_about(before, names.own):
                start, sentence = start - len(before) - 1, f"{before} {sentence}"
            for offset, reading in _claims(sentence, paper, names):
                if round(reading.value, 4) not in seen:
                    seen.add(round(reading.value, 4))
                    reading.section, reading.box = index, _box(section, start + offset)
                    readings.append(reading)
    return readings


def _is_about(sentence: str, own: list[str]) -> bool:
    """Whether the sentence is about the paper's method, and no other."""
    named = any(name in sentence for name in own) or re.match("Our (?:model|method)", sentence)
    return bool(named) and len(sentence) < _LONGEST_SENTENCE and not _OTHERS.search(sentence)


def _claims(sentence: str, paper: Paper, names: SentenceNames) -> Iterator[tuple[int, Reading]]:
    subjects = [match.start() for match in _AUTHORS.finditer(sentence)]
    subjects += [sentence.index(name) for name in names.own if name in sentence]
    metrics = metrics_in(sentence) if subjects else []
    has = any(sentence.endswith((" has a ", " has an "), 0, metric.start) for metric in metrics)
    if not subjects or not (has or _ACHIEVES.search(sentence)):
        return
    scores = list(_SCORE.finditer(sentence))
    listed = _respective_datasets(scores, sentence, names)
    of_list = [m for score in scores if listed and (m := _metric_of(score, metrics, sentence))]
    for part, score in enumerate(scores):
        metric = _metric_of(score, metrics, sentence) or next(iter(of_list), None)
        subject = max((at for at in subjects if at < score.start()), default=None)
        # "51.7% on MATH" is a score although it names no metric.
        named = metric or (score[2] and _ON_NAME.match(sentence, score.end()))
        if metric and sentence[metric.end : metric.end + 1] == "-":
            continue  # only the start of its name is known
        if not named or subject is None or _is_anothers(sentence, subject, score.start()):
            continue
        bounds = (*score.span(), *(metric[:2] if metric else ()))
        start, end = min(bounds), max(bounds)
        if _is_change(sentence, start, score.start(), end):
            continue
        if "respectively" in sentence[end:] and not listed:
            continue
        dataset = listed[part] if listed else _dataset_of(score, scores, sentence, end, names)
        if not dataset:
            continue
        number = parse_numbers(score[0])[0]
        name = names.method_in(sentence[: score.start()])
        tasks = paper.tasks_in(sentence)
        stated = conditions.phrases_in(sentence) if len(scores) == 1 else ()
        sources = dict.fromkeys(["dataset", *["metric"] * bool(metric)], "sentence")
        sources["method"] = "sentence" if name and name in sentence else "paper"
        yield (
            score.start(),
            Reading(
                value=number.value,
                printed=score[0],
                spread=number.spread,
                task_text=tasks[0] if len(tasks) == 1 else paper.task,
                dataset_text=dataset,
                metric_text=metric.text if metric else None,
                method_text=name if name and name in sentence else None,
                method=name,
                split=split_in_prose(sentence),
                setting=conditions.summary(stated),
                conditions=stated,
                sources=sources,
                confidence=CONFIDENCE,
                role="own",
                own_chance=1.0,
                sentence=sentence,
                part=part,
            ),
        )


def _is_anothers(sentence: str, subject: int, at: int) -> bool:
    """Whether the sentence has turned to other methods by the time that it gives the score."""
    if _RECORD.search(sentence, subject, at):
        return False
    resumed = max((match.end() for match in _RESUMES.finditer(sentence, subject, at)), default=0)
    if resumed and not re.search(r"\b(?:which|that|whereas|while)\b", sentence[subject:resumed]):
        subject = resumed
    return bool(_OTHERS.search(sentence, subject, at))


def _is_change(sentence: str, start: int, at: int, end: int) -> bool:
    """Whether the number at `at` is a gain. With its metric, it runs from `start` to `end`."""
    if _CHANGE_AFTER.match(sentence, end) or _LIST_OF_CHANGES.search(sentence, 0, start):
        return True
    return any(_CHANGE_BEFORE.search(sentence, 0, place) for place in (start, at))


def _respective_datasets(
    scores: list[re.Match[str]], sentence: str, names: SentenceNames
) -> list[str]:
    """For "97.1% and 81.3% accuracy on X and Y, respectively", the dataset of each score."""
    claim, found, _ = sentence.partition("respectively")
    if not found or len(distinct(metrics_in(claim))) != 1 or scores[-1].end() > len(claim):
        return []
    listed = [hit.text for hit in names.datasets_in(claim)]
    one_list = all(_LIST.fullmatch(sentence, a.end(), b.start()) for a, b in pairwise(scores))
    return listed if one_list and len(set(listed)) == len(listed) == len(scores) > 1 else []


def _metric_of(score: re.Match[str], metrics: list[Found], sentence: str) -> Found | None:
    after = [
        m
        for m in metrics
        if _SCORE_THEN_METRIC.fullmatch(sentence[score.end() : m.start]) and m.start >= score.end()
    ]
    before = [
        m
        for m in metrics
        for gap in (_METRIC_THEN_SCORE, _OF_OURS_IS)
        if m.end <= score.start() and gap.fullmatch(sentence, m.end, score.start())
    ]
    return next(iter(after + before), None)


def _dataset_of(
    score: re.Match[str],
    scores: list[re.Match[str]],
    sentence: str,
    claim_end: int,
    names: SentenceNames,
) -> str | None:
    """The sentence's only dataset, or the one that stands with this score and with no other."""
    hits = names.datasets_in(sentence)
    if place := _ON_NAME.match(sentence, claim_end):
        return next((hit.text for hit in hits if 0 <= hit.start - place.end() < 25), None)
    if len(datasets := distinct(hits)) < 2:
        return next(iter(datasets), None)
    start = max((other.end() for other in scores if other.end() <= score.start()), default=0)
    end = min((o.start() for o in scores if o.start() >= score.end()), default=len(sentence))
    if hits[0].start > scores[0].start():
        beside = [hit for hit in hits if score.end() <= hit.start < end]
    else:
        beside = [hit for hit in hits if start <= hit.start < score.start()]
    return beside[0].text if len(beside) == 1 else None


def _box(section: Section, offset: int) -> Box | None:
    return next((p.box for p in section.placements if p.start <= offset < p.end), None)
