"""Fill in the names that a table leaves out from the paper's other tables."""

from collections import defaultdict

from kgbuild.link.fold import fold
from kgbuild.result import Reading
from kgbuild.results import vocabulary as words
from kgbuild.results.names import Names

_LEEWAY = 1.3  # how far beyond the stated scores those of the same metric may lie


def borrow_names(readings: list[Reading], names: Names) -> None:
    """What another table states is better evidence than what the prose mentions most."""
    _borrow_datasets(readings, names)
    _borrow_metrics(readings)


def _borrow_datasets(readings: list[Reading], names: Names) -> None:
    """A study of variants repeats the method's main score, and so shows which dataset it is on."""
    stated: dict[tuple[float, str], dict[str, str]] = defaultdict(dict)
    tables = defaultdict(list)
    for r in readings:
        if "dataset" in r.inferred:
            tables[r.table_id, r.task_text, r.dataset_text, r.subset].append(r)
        elif r.dataset_text and (score := _own_score(r)) and names.may_be_dataset(r.dataset_text):
            stated[score].setdefault(fold("dataset", r.dataset_text), r.dataset_text)
    for (_, _, guess, subset), group in tables.items():
        repeats = {score for r in group if (score := _own_score(r)) and score in stated}
        found = {key: name for score in sorted(repeats) for key, name in stated[score].items()}
        # Three digits are now and then equal by chance. A subset may be a dataset's own name.
        digits = sum(len(_digits(value)) for value, _ in repeats)
        if len(found) == 1 and not subset and digits >= (4 if guess else 3):
            for reading in group:
                reading.dataset_text, reading.off_benchmark = next(iter(found.values())), False


def _own_score(reading: Reading) -> tuple[float, str] | None:
    if reading.role == "own" and reading.metric_text and len(_digits(reading.value)) > 2:
        return reading.value, fold("metric", reading.metric_text)
    return None


def _digits(value: float) -> str:
    return f"{abs(value):g}".replace(".", "").lstrip("0")


def _borrow_metrics(readings: list[Reading]) -> None:
    """Scores on a dataset that is otherwise measured in one way only, and in the same range."""
    stated: dict[str, dict[str, list[Reading]]] = defaultdict(lambda: defaultdict(list))
    columns = defaultdict(list)
    for r in readings:
        if r.dataset_text and "metric" in r.inferred:
            columns[r.table_id, fold("dataset", r.dataset_text)].append(r)
        elif r.dataset_text and r.metric_text and not r.inferred:
            stated[fold("dataset", r.dataset_text)][fold("metric", r.metric_text)].append(r)
    ranges = {}
    for dataset, metrics in stated.items():
        known, *others = metrics.values()
        values = [reading.value for reading in known]
        # Unbounded scores, such as those of games, have no range to tell a metric by.
        if not others and max(values) <= 100 and words.METRIC.search(known[0].metric_text or ""):
            ranges[dataset] = min(values), max(values), known[0], {r.table_id for r in known}
    for (table_id, dataset), group in columns.items():
        if dataset not in ranges:
            continue
        low, high, first, tables = ranges[dataset]
        # Columns that nothing tells apart may each hold another metric.
        cells = {(r.method, r.row_headers, r.subset, r.split, r.setting) for r in group}
        fits = all(low / _LEEWAY <= r.value <= high * _LEEWAY for r in group)
        if fits and table_id not in tables and len(cells) == len(group):
            for reading in group:
                reading.metric_text = first.metric_text
