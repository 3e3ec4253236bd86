"""Check the names that were taken from the prose against the scores that the tables state."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from statistics import median

from kgbuild.extraction import EntityType
from kgbuild.link.fold import fold
from kgbuild.result import Reading

_NORMALIZED = re.compile(r"(?i)normali[sz]ed (?:score|return)")
_IS_AN_ERROR = re.compile(r"(?i)perplex|ppl|error|loss|fid|[wc]er\b|mse|mae")
_IS_A_SHARE = re.compile(r"(?i)accura|f-?1|precision|recall|map|iou|auc|bleu|rouge|rate|normali")


def drop_implausible_guesses(readings: list[Reading]) -> None:
    """A table whose scores are far from the others under a guessed name measures another thing."""
    named = [reading for reading in readings if reading.metric_text]
    other_metric = _far_tables(named, "metric", lambda r: fold("metric", r.metric_text or ""), 5)
    other_metric |= {reading.table_id for reading in named if _contradicts_metric(reading)}
    other_dataset = _far_tables(
        [reading for reading in named if reading.dataset_text and not reading.subset],
        "dataset",
        lambda r: (fold("dataset", r.dataset_text or ""), fold("metric", r.metric_text or "")),
        2,
    )
    for reading in _raw_beside_percentages(named):
        reading.metric_text = None
    for reading in readings:
        if "metric" in reading.inferred and reading.table_id in other_metric:
            reading.metric_text = None
        if "dataset" in reading.inferred and reading.table_id in other_dataset:
            reading.dataset_text, reading.off_benchmark = None, True


def _contradicts_metric(reading: Reading) -> bool:
    """A share stays under 100, and no arrow asks for a higher error."""
    metric = reading.metric_text or ""
    if any("↑" in heading for heading in reading.column_headers) and _IS_AN_ERROR.search(metric):
        return True
    return reading.value > 100 and bool(_IS_A_SHARE.search(metric))


def _raw_beside_percentages(readings: list[Reading]) -> list[Reading]:
    """Where a caption speaks of normalized scores, and only some columns have a % sign."""
    shares = [r for r in readings if _NORMALIZED.search(r.metric_text or "")]
    mixed = {r.table_id for r in shares if "%" in r.printed}
    return [r for r in shares if r.table_id in mixed and "%" not in r.printed]


def _far_tables(
    readings: list[Reading], guess: EntityType, key: Callable[[Reading], Hashable], factor: float
) -> set[str | None]:
    """The tables whose guessed scores all miss the range of the stated ones by this factor."""
    stated, guessed = defaultdict(list), defaultdict(list)
    for reading in readings:
        value = 100 * reading.value if reading.value <= 1 else reading.value
        if guess in reading.inferred:
            guessed[reading.table_id, key(reading)].append(value)
        else:
            stated[key(reading)].append(value)
    return {
        table_id
        for (table_id, name), values in guessed.items()
        if (known := stated.get(name))
        and (max(values) * factor < min(known) or min(values) > factor * median(known))
    }
