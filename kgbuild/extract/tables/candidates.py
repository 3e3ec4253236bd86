"""The names that a table's scores could have: in its headings, its caption and the whole paper."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kgbuild.extract.tables.paper import Paper, Surroundings
from kgbuild.extract.tables.spans import (
    Span,
    caption_spans,
    cutoff_spans,
    distinct,
    heading_spans,
    joined_spans,
)
from kgbuild.layout import Layout
from kgbuild.names import vocabulary
from kgbuild.names.lists import one_by_one
from kgbuild.names.text import key_of

if TYPE_CHECKING:
    from kgbuild.link.catalog import Catalog

_WORD = r"(?:[A-Zα-ω]|[a-z]+[-_]?[A-Z\d]|\d+[A-Za-z]|\d+-[A-Z])(?:[\w+&@-]|\.(?=\d))*"
_NAME = re.compile(
    r"(\bon (?:the |both )?|\b[Oo]ur "
    r"|(?:propose[d]?|present|introduce|called|named|dubbed|termed) )?"
    rf"(?<![\w-])(?!(?:The|In|On|We|Our|For|An?|As|This|Table|Figure|Section|Both|With)\b)"
    rf"({_WORD}(?: (?:{_WORD}|v?\d[\d.]*\b(?<!\.))){{0,4}})"
    r"((?: ?\([^()]{0,40}\)| ?\[[^\]]{0,20}\])?"
    r" (?i:data ?sets?|benchmarks?|corpus|database|test|val|dev|challenge))?"
)
_PLAIN_DATASET = re.compile(r"the ([a-z][\w-]+(?: [a-z][\w-]+)?) data ?set\b")
_COINED = re.compile(r"\w[A-Z\d]|-[A-Z\d]")
_MEASURED = re.compile(r"(?:(?<![\w-])[A-Za-z][\w-]+ ){1,3}$")
_FUNCTION_WORD = re.compile(
    r"(?i)^.*\b(?:the|an?|of|in|on|and|or|to|by|with|for|as|is|are|its|their|our|that|this|use|"
    r"report|higher|lower|best|better|high|low|highest|lowest|achieves?|improves?|same) "
)
_HORIZON = re.compile(r"(?i)(?:horizon|(?:predict|forecast|output)\w* length)s?[^.\d]{1,25}(\d+)")
_USUAL_METRIC = "Accuracy"  # so usual that many papers never name it
_MOST = {"datasets": 28, "metrics": 20, "own": 14, "nearby": 14, "corner": 16}


@dataclass
class TableNames:
    spans: list[tuple[Span, ...]]  # for each of the layout's labels
    context: list[str]  # the names outside a score's own headings


class Candidates:
    def __init__(self, paper: Paper, catalog: "Catalog") -> None:
        self._catalog = catalog
        self.own = _own_names(paper)
        text = f"{paper.prose}\n{paper.tabular}"
        metrics = _metrics(text) if paper.tables else []
        self._shared = [*self._datasets(text), *metrics[: _MOST["metrics"]], *self.own]
        self._shared += [*_spellings(_HORIZON.findall(text))[:2], _USUAL_METRIC]
        self.tables = [self._of_table(table) for table in paper.tables]

    def _datasets(self, text: str) -> list[str]:
        """The likeliest first, by a rough count that only has to keep the right one in the list."""
        counts: Counter[str] = Counter()
        cues = Counter(_PLAIN_DATASET.findall(text))
        for before, name, after in _NAME.findall(text):
            for part in _with_parts(name):
                counts[part] += 1
                cues[part] += before.startswith("on") + 2 * bool(after)
        weights = {}
        for name in dict.fromkeys([*+cues, *dict(counts.most_common(250))]):
            entry = self._catalog.entry("dataset", name)
            known = bool(entry) * (1 + (name.lower() not in self._catalog.common_words))
            weight = cues[name] ** 0.5 + known + (known + 0.3) * counts[name] ** 0.5 / 3
            weights[name] = weight * (len(name) > 1)
        return _spellings(sorted(weights, key=lambda name: -weights[name]))[: _MOST["datasets"]]

    def _of_table(self, table: Surroundings) -> TableNames:
        layout = table.layout
        in_caption = [match[0] for match in vocabulary.METRIC.finditer(table.caption)]
        corner = [c for c in layout.labels if c.row < layout.first_row and c.col < layout.first_col]
        corner += [c for c in layout.labels[:3] if c.row == 0 and c.col_span > 1]
        open_metrics = [*(cell.text for cell in corner[:2]), *dict.fromkeys(in_caption)][:4]
        near = f"{table.headings}\n{table.citing}\n{table.nearby}"
        named = [name for _, name, _ in _NAME.findall(near)]
        known = [n for n in named if _COINED.search(n) or self._catalog.entry("dataset", n)]
        context = [
            *caption_spans(f"{table.part}\n{table.caption}".strip()),
            *[span.text for cell in corner for span in heading_spans(cell.text)][: _MOST["corner"]],
            *self._shared,
            *_spellings(known)[: _MOST["nearby"]],
            *_metrics(near)[: _MOST["nearby"] // 2],
            *caption_spans(table.headings.partition("\n")[0])[: _MOST["nearby"] // 2],
        ]
        return TableNames(_label_spans(layout, open_metrics), _spellings(context))


def _label_spans(layout: Layout, open_metrics: list[str]) -> list[tuple[Span, ...]]:
    by_end = {
        (cell.row + cell.row_span, col): cell
        for cell in layout.labels
        for col in range(cell.col, cell.col + cell.col_span)
    }
    score_rows = {score.cell.row for score in layout.scores if score.number.decimals}
    found = []
    for index, cell in enumerate(layout.labels):
        spans = list(heading_spans(cell.text))
        if cell.row not in score_rows and cell.col:
            listed = one_by_one(cell.text, cell.col_span) if cell.col_span > 1 else []
            spans += [Span(text, "listed", at) for at, text in enumerate(listed)]
            if outer := by_end.get((cell.row, cell.col)):
                spans += joined_spans(cell.text, outer.text)
            spans += cutoff_spans(cell.text, open_metrics)
        elif cell.col <= layout.first_col:
            row = layout.in_row[cell.row]
            before = [layout.labels[other].text for other in row[: row.index(index)][-1:]]
            spans += cutoff_spans(cell.text, before + open_metrics[:2])
        found.append(distinct(spans))
    return found


def _with_parts(name: str) -> list[str]:
    """In "the CoNLL-2003 NER dataset", the name may end early or start late."""
    words = name.split()
    if len(words) == 1:
        return words
    coined = [word for word in words if _COINED.search(word)]
    return list(dict.fromkeys([name, " ".join(words[:-1]), " ".join(words[1:]), *coined]))


def _metrics(text: str) -> list[str]:
    """The commonest first."""
    counts: Counter[str] = Counter()
    for match in vocabulary.METRIC.finditer(text):
        counts[match[0].replace(")", "")] += 2
    for match in vocabulary.MEASURE.finditer(text):
        if before := _MEASURED.search(text, max(0, match.start() - 50), match.start()):
            words = _FUNCTION_WORD.sub("", before[0]).split()
            counts.update(" ".join([*words[first:], match[0]]) for first in range(len(words)))
            if short := re.match(r" \(([\w@-]{2,9})\)", text[match.end() : match.end() + 12]):
                counts[short[1]] += 3
    return _spellings([name for name, _ in counts.most_common(60)])


def _own_names(paper: Paper) -> list[str]:
    """What the paper might call its method."""
    opening = f"{paper.title}\n{paper.abstract}"
    weights: Counter[str] = Counter()
    titled, colon, _ = paper.title.partition(":")
    if titled.count(" ") < (5 if colon else 3):
        weights[titled.strip()] += 20
    for weight, text in ((2, opening), (0, paper.prose[:12_000]), (0, paper.tabular)):
        for before, name, _ in _NAME.findall(text):
            claimed = bool(before) and not before.startswith("on")
            for part in _with_parts(name):
                if claimed or _COINED.search(part) or (weight and " " in part):
                    weights[part] += weight + 3 * claimed
    for name in re.findall(r"([\w+-]+)-? ?\((?i:ours?)\)", paper.tabular):
        weights[name] += 5
    for name, weight in weights.most_common(100):
        weights[name] += round(weight**0.5 * min(paper.prose.count(name), 40) / 8)
    return _spellings([name for name, weight in weights.most_common(30) if weight])[: _MOST["own"]]


def _spellings(names: list[str]) -> list[str]:
    """The first of each."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(key_of(name), name.strip("-&@ "))
    return [name for key, name in first.items() if key]
