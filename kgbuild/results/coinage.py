"""The name that a paper gives its own method."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from kgbuild.forest import Features, Forest
from kgbuild.results import vocabulary as words
from kgbuild.results.numbers import parse_numbers
from kgbuild.results.paper import Paper
from kgbuild.results.text import LONGEST_NAME, squeeze
from kgbuild.results.usage import suggests_dataset

# A coined name has a second capital, or a digit, inside it.
_COINED = r"(?:[A-Za-zα-ω\d][\w-]{0,30}[A-Z][\w-]*|[A-Z][A-Za-z]*-?\d[\w-]*)\+{0,2}"
_NAME = rf"(?:{_COINED}|[A-Z][\w-]+)(?: (?:[A-Z][\w-]+|\d+(?:\.\d)?B\b)){{0,3}}"
COINED_WORD = re.compile(rf"(?<![\w-]){_COINED}")
_NAMING = re.compile(
    r"(?:called|named|dubbed|termed|coined|namely|call it|propose|present|introduce|[Oo]ur"
    r"|proposed)"
    rf"(?: as)?(?: the| an?| novel| new)*,? [“\"']?({_NAME})"
)
_ABBREVIATION = re.compile(rf"\(({_COINED})\)")
_TITLE_NAME = re.compile(r"((?:\S+ ){0,3}?\S+?) ?(?::| -+ | [–—] |$)")
_MARKED = re.compile(rf"({_NAME}) ?\((?i:ours?)\)")
_INTRODUCTION = 7000  # characters in which a paper names its method
_MOST_CANDIDATES = 28
_LIKELY = 0.45
_POSSIBLE = 0.25
_CERTAIN = 0.75
GENERIC = re.compile(
    r"(?:SOTA|[CDGR]NN|GCN|GAN|MLP|(?:Bi?-?)?(?:LSTM|GRU)|LLM|MoE|[OPS]DE|[23]D|RGB(?:-D)?|GPU|Ours.*)s?"
)
_CLAIMS = ("named", "proposed", "defined", "whole_defined", "apposed")


def name_candidates(paper: Paper) -> dict[str, Features]:
    """Each name that the paper may have coined, with the signs for and against it."""
    opening = f"{paper.title}\n{paper.abstract or paper.text[:1500]}"
    introduction = paper.text[:_INTRODUCTION]
    titled = [match[1]] if (match := _TITLE_NAME.match(paper.title)) else []
    named = _NAMING.findall(introduction)
    found = titled + named + COINED_WORD.findall(opening) + _table_names(paper)
    found += _ABBREVIATION.findall(introduction)
    names = [
        name
        for name in dict.fromkeys(name.rstrip("-") for name in found)
        if len(name) < 60
        and paper.names.cues(name)["mentions"]
        and not words.METRIC.fullmatch(name)
        and not parse_numbers(name)
    ][:_MOST_CANDIDATES]
    most = max((paper.names.cues(name)["all"] for name in names), default=1)
    initials = "".join(word[0] for word in re.findall(r"[A-Za-z]+", paper.title)).upper()
    catalog = paper.names.catalog
    candidates: dict[str, Features] = {}
    for name in names:
        cues = paper.names.cues(name)
        capitals = "".join(filter(str.isupper, name))
        candidates[name] = {cue: count / cues["mentions"] for cue, count in cues.items()} | {
            "all": math.log(cues["all"]),
            "of_most": cues["all"] / most,
            "titled": name in titled,
            "other_titled": bool(titled) and titled[0] in names and name not in titled[0],
            "in_title": name in paper.title,
            "title_initials": len(capitals) > 1 and capitals in initials,
            "in_opening": opening.count(name),
            "first_at": paper.text.find(name) / _INTRODUCTION,
            "in_end": paper.text.count(name, len(paper.text) * 2 // 3) / cues["all"],
            "namings": named.count(name),
            "words": name.count(" "),
            "length": len(name),
            "plural": name.endswith("s"),
            "net": bool(re.search(r"Net|[Ff]ormer|GAN|BERT", name)),
            "abbreviated": f"{name} (" in introduction,
            "inside_other": any(name != other and name in other for other in names),
            "common_method": bool((entry := catalog.entry("method", name)) and entry.well_known),
            "dataset": bool(catalog.lookup("dataset", name)),
            "task": bool(catalog.lookup("task", name)),
        }
    return candidates


def _table_names(paper: Paper) -> list[str]:
    """The commonest names among the labels of the tables' last rows."""
    found: Counter[str] = Counter()
    for table in paper.document.tables:
        last = max((cell.row for cell in table.cells), default=0)
        labels = [
            c.text[:LONGEST_NAME]
            for c in table.cells
            if c.col < 2 and c.row > last - 3 and not c.citations
        ]
        found.update(match[0] for text in labels if (match := COINED_WORD.search(text)))
    return [name for name, _ in found.most_common(5)]


def title_name(paper: Paper) -> str:
    """Few titles of the form "X: ..." are about anything but the method X, or else a dataset."""
    name, colon, rest = paper.title.partition(":")
    is_name = (
        colon and name.count(" ") < 2 and not re.search(r"(?i)data ?set|benchmark|corpus", rest)
    )
    return name.strip() if is_name else ""


def rank_own_names(paper: Paper, forest: Forest) -> dict[str, float]:
    """Each candidate with the chance that it names the paper's method, the likeliest first."""
    candidates = name_candidates(paper)
    predicted = forest.probabilities(list(candidates.values())).tolist()
    chances = dict(zip(candidates, predicted, strict=True))
    # The forest sees none of these signs: its labels come from table rows, and it runs
    # without the model in training.
    for name, weight in (*_marked_names(paper, chances), *_salient_names(paper, chances)):
        chances[name] = 1 - (1 - chances.get(name, 0)) * (1 - weight)
    kept = [name for name in chances if not _is_borrowed(name, paper)]
    return {name: chances[name] for name in sorted(kept, key=lambda name: -chances[name])}


def _marked_names(paper: Paper, chances: dict[str, float]) -> list[tuple[str, float]]:
    """The name before the title's colon, and those with "(ours)" in a table."""
    titled = title_name(paper)
    names = [titled] if COINED_WORD.fullmatch(titled) or paper.names.cues(titled)["all"] > 4 else []
    for table in paper.document.tables:
        for cell in table.cells:
            if cell.text[:LONGEST_NAME].endswith(")") and (marked := _MARKED.fullmatch(cell.text)):
                stems = [name for name in chances if squeeze(marked[1]).startswith(squeeze(name))]
                names += sorted(stems, key=chances.__getitem__)[-1:]
    return [(name, 0.5) for name in dict.fromkeys(names)]


def _salient_names(paper: Paper, chances: dict[str, float]) -> list[tuple[str, float]]:
    """The most salient method, if the authors claim it too. Often it is only one they use."""
    methods = [entity for entity in paper.extraction.entities if entity.type == "method"]
    best = max(methods, key=lambda entity: entity.salience, default=None)
    for name in best.names[:3] if best else ():
        cues = paper.names.cues(name)
        titled = (
            " " in name and name in paper.title and not paper.names.catalog.lookup("task", name)
        )
        claimed = any(cues[cue] for cue in ("our", "named", "proposed")) and not name.islower()
        if best and (chances.get(name, 0) >= 0.25 or titled or claimed):
            return [(name, best.salience)]
    return []


def _is_borrowed(name: str, paper: Paper) -> bool:
    """Whether the name is a dataset's, or that of a common method which the paper only uses."""
    if name == title_name(paper):
        return False
    cues = paper.names.cues(name)
    if GENERIC.fullmatch(name) or (cues["data"] > 1 and suggests_dataset(cues)):
        return True
    entry = paper.names.catalog.entry("method", name)
    return bool(entry and entry.well_known) and not any(cues[cue] for cue in _CLAIMS)


def likely(chances: dict[str, float], own_rows: Sequence[str] = ()) -> list[str]:
    """The paper's names. A doubtful one will do if it heads one of `own_rows`."""
    names = [name for name, chance in chances.items() if chance >= _LIKELY]
    # A paper has one method. A second name must be a form of the first, or beyond doubt.
    names = [n for n in names if names[0] in n or names[0].startswith(n) or chances[n] >= _CERTAIN]
    doubtful = [name for name, chance in chances.items() if chance >= _POSSIBLE]
    return names or [name for name in doubtful if any(row.startswith(name) for row in own_rows)][:1]
