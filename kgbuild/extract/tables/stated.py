"""What a table states so plainly that it completes, or overrules, the networks' choice."""

import re
from typing import NamedTuple

from kgbuild.document import Cell
from kgbuild.extract.tables.paper import Surroundings
from kgbuild.extract.tables.spans import bare
from kgbuild.layout import Score
from kgbuild.legend import Source
from kgbuild.names import vocabulary
from kgbuild.names.lists import alternatives
from kgbuild.names.splits import without_split
from kgbuild.names.text import key_of, words_of
from kgbuild.numbers import count_parts

_FILLER = frozenset({"dataset", "benchmark", "data", "on", "results", "avg", "average", "score"})
_BOX_AP, _MASK_AP = (re.compile(rf"AP ?(?:{kind}) ?(50|75)?") for kind in ("bb?", "mk?"))
_SPREAD = re.compile(r"(?<=\w) ?±.*")
_TOP_K = re.compile(r"(?i)top[- ]?\d+")
_AT_ANY_K = re.compile(r"(?i)acc(?:uracy|\.)?|err(?:or|\.)?|recall|precision")
_GAIN = re.compile(r"(?i)(?:(?:relative|rel\.) )?(?:gains?|improv\w*\.?)(?: (?:of|over|vs\.?) .*)?")


class Said(NamedTuple):
    text: str
    source: Source


def is_gain(headings: list[Cell]) -> bool:
    return any(_GAIN.fullmatch(bare(heading.text)) for heading in headings)


class Stated:
    def __init__(self, table: Surroundings) -> None:
        self._table = table
        texts = [bare(label.text) for label in table.layout.labels]
        # Alone, APm is that of medium objects.
        self._has_box_ap = any(map(_BOX_AP.fullmatch, texts))
        languages = set(vocabulary.LANGUAGES.findall(table.lead))
        self._language = languages.pop() if len(languages) == 1 else None

    def completed(
        self, said: dict[str, Said], score: Score, headings: list[Cell]
    ) -> dict[str, Said]:
        for field in said.keys() & {"dataset", "metric", "subset"}:
            said[field] = self._in_turn(said[field], score, headings, field == "metric")
        if "dataset" in said:
            said["dataset"] = _whole_name(said, headings)
        if "metric" in said and self._has_box_ap:
            for kind, pattern in (("box", _BOX_AP), ("mask", _MASK_AP)):
                if match := pattern.fullmatch(said["metric"].text):
                    said["metric"] = said["metric"]._replace(text=f"{kind} AP{match[1] or ''}")
        if self._language and self._language != "English":
            subset = said.get("subset")
            if subset and subset.text in self._language:  # the "French" of "English to French"
                said["subset"] = Said(self._language, "caption")
            elif not any(self._language in name.text for name in said.values()):
                said.setdefault("subset", Said(self._language, "caption"))
        if "metric" in said:
            said["metric"] = _whole_metric(said, headings)
        return said

    def _in_turn(self, name: Said, score: Score, headings: list[Cell], by_column: bool) -> Said:
        """The names of "PSNR/SSIM" go to a cell's numbers, or a heading's columns, in order."""
        cell, parts = score.cell, count_parts(score.cell.text)
        lists = [
            (h.text, h.col_span, cell.col - h.col)
            for h in headings
            if h.row < cell.row and by_column
        ]
        if parts > 1:
            texts = [*(heading.text for heading in headings), self._table.caption]
            lists = [(text, parts, score.number.part) for text in texts]
        for text, count, place in lists:
            names = alternatives(text, count) if 0 <= place < count > 1 else []
            if key_of(name.text) in map(key_of, names):
                return name._replace(text=names[place])
        return name


def _whole_metric(said: dict[str, Said], headings: list[Cell]) -> Said:
    """Without its "± std", and with the "Top-20" of a heading if nothing else takes that."""
    metric = _SPREAD.sub("", said["metric"].text)
    cuts = {text for heading in headings if _TOP_K.fullmatch(text := bare(heading.text))}
    cuts = {cut for cut in cuts if not any(cut in name.text for name in said.values())}
    if len(cuts) == 1 and _AT_ANY_K.fullmatch(metric):
        metric = f"{cuts.pop()} {metric}"
    return said["metric"]._replace(text=metric)


def _whole_name(said: dict[str, Said], headings: list[Cell]) -> Said:
    """The dataset with the one other word of its heading, if nothing takes it: "COCO Caption"."""
    name = said["dataset"]
    others = (each.text for field, each in said.items() if field != "dataset")
    taken = _FILLER.union(*map(words_of, others))
    for text in (bare(heading.text).partition(" (")[0] for heading in headings):
        if name.text in text and not vocabulary.METRIC.search(text):
            rest = words_of(without_split(text).replace(name.text, " "))
            if len(rest) == 1 and rest[0].isalpha() and rest[0] not in taken:
                return Said(text, "heading")
    return name
