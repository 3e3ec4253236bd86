"""Check what was taken from the prose against what the paper's tables state."""

from collections import defaultdict

from kgbuild.link.fold import fold
from kgbuild.result import Reading


def drop_implausible_datasets(readings: list[Reading]) -> None:
    """A table that names no dataset, and whose best score is under half the worst that the paper
    states for the guessed one, measures something else."""
    stated = defaultdict(list)
    guessed = defaultdict(list)
    for reading in readings:
        if reading.dataset_text and reading.metric_text and not reading.subset:
            key = fold("dataset", reading.dataset_text), fold("metric", reading.metric_text)
            if "dataset" in reading.inferred:
                guessed[reading.table_id, key].append(reading)
            else:
                stated[key].append(_percent(reading.value))
    doubted = {
        table_id
        for (table_id, key), group in guessed.items()
        if key in stated and max(_percent(r.value) for r in group) < min(stated[key]) / 2
    }
    for reading in readings:
        if reading.table_id in doubted and "dataset" in reading.inferred:
            reading.dataset_text = None


def _percent(value: float) -> float:
    return 100 * value if value <= 1 else value
