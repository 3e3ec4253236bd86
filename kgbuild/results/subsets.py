"""A subset in its usual words, so that papers meet on it."""

import re
from functools import cached_property

from kgbuild.legend import Fact
from kgbuild.names import vocabulary
from kgbuild.names.splits import split_of, without_split
from kgbuild.names.subsets import AVERAGE, usual_subset
from kgbuild.names.text import key_of, sentences

_OVER_HORIZONS = re.compile(
    r"(?i)(?:averag|mean\b(?! (?:squ|abs))|\bavg)[^.]{0,70}"
    r"(?:horizons|(?:prediction|forecast\w*|output) (?:lengths|windows|steps))"
)
_POWER = re.compile(
    r"(?:[×x·] ?|(?<=\())(?:10(?:\^?\{?([-−]?\d)\}?(?!\d)(?<!100)|(⁻?[¹²³⁴⁵⁶⁷⁸⁹]))|1e([-−]?\d))"
)
_SHOTS = re.compile(r"(?i)\w+[- ]shots?(?: setting)?")  # a condition, except in few-shot learning
_WAYS = re.compile(r"(?i)[- ]way\b|few-shot (?:class|segm|object|det|learn)")
_RAISED = str.maketrans("-−123456789", "⁻⁻¹²³⁴⁵⁶⁷⁸⁹")


class Subsets:
    """Those of one table."""

    def __init__(self, stated: set[str], caption: str, forecasts: bool) -> None:
        self._caption, self._stated = caption, stated
        numbered = sum(bool(re.match(r"\d+\b", usual_subset(text) or "")) for text in stated)
        self._has_horizons = forecasts and numbered > 1
        self._forecasts = forecasts

    def of(self, fact: Fact | None, headings: tuple[str, ...]) -> Fact | None:
        part = self._part(None if fact and self._is_shots(fact.value) else fact, headings)
        if not self._other_task or (part and self._other_task in part.value.lower()):
            return part
        value = f"{self._other_task} {part.value}" if part else self._other_task
        return Fact("subset", value, part.source if part else "caption")

    def _is_shots(self, text: str) -> bool:
        return bool(_SHOTS.fullmatch(text)) and not any(
            _WAYS.search(t) for t in (self._caption, *self._stated)
        )

    @cached_property
    def _other_task(self) -> str | None:
        """Papers on forecasting also run other tasks on the same data."""
        lead = next((text for _, text in sentences(self._caption)), "").lower().replace("-", "")
        if self._forecasts and "imputation" in lead and "forecast" not in lead:
            return "imputation"
        alone = "univariate" in lead and "multivariate" not in lead
        return "univariate" if self._forecasts and alone else None

    def _part(self, fact: Fact | None, headings: tuple[str, ...]) -> Fact | None:
        """The mean of a dataset's parts is the whole, but the mean over horizons is a subset."""
        only_split = fact and split_of(fact.value) and not key_of(without_split(fact.value))
        if fact and not only_split and (name := usual_subset(fact.value)):
            return Fact("subset", name, fact.source)
        if self._has_horizons and any(map(vocabulary.AVERAGE.fullmatch, headings)):
            return Fact("subset", AVERAGE, "heading")
        return Fact("subset", AVERAGE, "caption") if self._is_averaged else None

    @cached_property
    def _is_averaged(self) -> bool:
        said = (_OVER_HORIZONS.search(text) for _, text in sentences(self._caption))
        return self._forecasts and not self._has_horizons and any(said)


def power_of_ten(headings: tuple[str, ...]) -> str | None:
    """Papers write "×10³" both for a unit and for what they multiplied by, so it is only kept."""
    power = next(filter(None, map(_POWER.search, headings)), None)
    return power and f"×10{''.join(filter(None, power.groups())).translate(_RAISED)}"
