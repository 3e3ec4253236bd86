"""Turn the score cells of a table into readings, grouped by the method that they belong to."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from kgbuild.document import Cell
from kgbuild.result import Reading
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, Places, is_not_a_score
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry, new_entry, read_size
from kgbuild.results.facts import FactReader, Facts
from kgbuild.results.kinds import read_axes
from kgbuild.results.layout import Block, Line, read_layout
from kgbuild.results.names import find_metrics
from kgbuild.results.numbers import Number, count_parts, parse_numbers

_DEVIATION = re.compile(r"(?i)deviation|\bstd|standard error|variance|confidence|\bs\.?d\b|±")

_ABOUT_RESULTS = re.compile(r"(?i)results?|performance|ablat|effect|impact|sensitiv")
_TWO_METRICS = re.compile(r"(.+) \(?([^ ()]+(?: [^ ()]+)?(?=\))|[^ ()]+)\)?")


def read_entries(context: Context, own: list[str]) -> list[Entry]:
    """`own` are the names of the paper's method, which help to see which way the table runs."""
    entries: list[Entry] = []
    for block in read_layout(context.table):
        columns = [col for col in block.value_columns if _is_score_column(block, col, context)]
        axes = read_axes(block, columns, context, own) if columns else []
        if axes and _reports_results(block, columns, axes, context, own):
            entries += _block_entries(block, columns, axes, context)
    _read_direction_from_bold([reading for entry in entries for reading in entry.readings])
    return entries


def _is_score_column(block: Block, col: int, context: Context) -> bool:
    cells = [line.values[col] for line in _score_lines(block) if col in line.values]
    numbers = [parse_numbers(cell.text)[0] for cell in cells]
    headers = [cell.text for cell in block.headers[col]]
    if len(headers) > 1 and headers[-1].startswith("("):
        # A remark goes on from the line above: under "mIoU", "(ms)" is multi-scale and no time.
        headers[-2:] = [" ".join(headers[-2:])]
    if 2 * sum(not _may_be_score(number) for number in numbers) >= len(numbers):
        return False
    whole = not any(number.decimals or number.spread for number in numbers)
    if whole and all(1980 <= number.value <= 2040 for number in numbers):
        return False
    if headers and is_not_a_score(headers[-1]) and not _is_name(headers[-1], context):
        return bool(words.COUNT_OR_SCORE.fullmatch(headers[-1])) and not whole
    if any(context.names.describe(text).metric for text in headers):
        return not any(words.DIFFERENCE.fullmatch(text) for text in headers)
    # "Number of labels" over 250 and 4000 heads scores; "Time" over "train" and "test" does not.
    if any(is_not_a_score(text) and not _is_name(text, context) for text in headers[:-1]):
        counts = whole or any(words.COST.search(text) for text in headers)
        return bool(re.search(r"\d", headers[-1])) and not counts
    if not whole or any("%" in cell.text for cell in cells):
        return True
    if headers and context.names.is_metric(headers[-1]):
        return True
    # Whole numbers beside decimals count something, unless the rows differ as those of games do.
    decimals = Counter(
        c for line in block.lines for c, cell in line.values.items() if "." in cell.text
    )
    return 2 * max(decimals.values(), default=0) <= len(block.lines) or len(block.lines) == 1


def _score_lines(block: Block) -> list[Line]:
    """In a short table with the methods across, the rows of sizes and times may be the most."""
    if len(block.lines) > 6:
        return block.lines
    return [
        line
        for line in block.lines
        if not any(words.COST_OR_SIZE.match(cell.text) for cell in line.labels.values())
    ] or block.lines  # "Memory Net" is no cost


def _may_be_score(number: Number) -> bool:
    return not number.unit and number.sign in ("", "-")


def _is_name(text: str, context: Context) -> bool:
    named = len(text) > 2 and context.names.describe(text).dataset == text
    return bool(words.OWN.search(text)) or named


def _reports_results(
    block: Block, columns: list[int], axes: list[Axis], context: Context, own: list[str]
) -> bool:
    """Whether the numbers measure methods, rather than describe data or settings."""
    texts = [cell.text for axis in axes if axis.kind != "method" for cell in axis.cells]
    texts += [block.corner, *(axis.heading for axis in axes)]
    if words.METRIC.search(context.lead):
        return True
    if words.LISTS_SETTINGS.match(context.lead):
        # Such a table may end in the score that its settings gave.
        return any(_holds_a_metric(block, col) for col in columns)
    cells = [line.values[col] for line in block.lines for col in columns if col in line.values]
    fractions = sum("." in cell.text or "%" in cell.text for cell in cells) > len(cells) / 2
    describes = words.NOT_RESULTS.search(context.lead) and not _ABOUT_RESULTS.search(context.lead)
    if any(words.METRIC.search(text) for text in texts) and (fractions or not describes):
        return True
    methods = [cell for axis in axes if axis.kind == "method" for cell in axis.cells]
    settings = sum(len(cell.text) > 3 and is_not_a_score(cell.text) for cell in methods)
    if settings > max(1, 0.7 * len(methods)) and not words.RESULTS.search(context.lead):
        return False  # its rows are "Dropout" and "Batch size"
    if describes or _describes_datasets(block, columns, axes):
        return False
    counts = sum(is_not_a_score(text) for text in texts if len(text) > 1)
    if counts > len(texts) / 3 and not words.RESULTS.search(context.lead):
        return False
    signs = [
        fractions,
        fractions and len(cells) > 3,
        any(cell.bold for cell in cells),
        any("±" in cell.text for cell in cells),
        bool(
            words.ABLATION.search(context.lead)
            or re.search(r"(?i)different|analysis of", context.lead)
        ),
        len(methods) > 1,
        any(words.OWN.search(cell.text) or cell.text.startswith(tuple(own)) for cell in methods),
        any(axis.kind == "metric" for axis in axes),
        bool(methods) and any(axis.kind == "dataset" for axis in axes),
        bool(words.RESULTS.search(context.caption or context.citing)),
        bool(context.datasets)
        and any(map(words.RESULTS.search, (context.citing, *context.headings))),
        bool(context.metrics),
    ]
    return sum(signs) >= 4 - (len(methods) > 1 and bool(words.RESULTS.search(context.lead)))


def _holds_a_metric(block: Block, col: int) -> bool:
    return bool(words.METRIC.search(block.heading(col)))


def _describes_datasets(block: Block, columns: list[int], axes: list[Axis]) -> bool:
    """Whether the rows are datasets and most of the columns count something about them."""
    kinds = {axis.kind for axis in axes if axis.place == "label"}
    has_methods = any(axis.kind == "method" for axis in axes)
    return "dataset" in kinds and not has_methods and 2 * len(columns) <= len(block.value_columns)


def _block_entries(
    block: Block, columns: list[int], axes: list[Axis], context: Context
) -> list[Entry]:
    method = next((axis for axis in axes if axis.kind == "method"), None)
    # Without a method, the sizes of one model may run across.
    across = any(a.place == "header" and a.kind == ("method" if method else "size") for a in axes)
    reader = FactReader(axes, block.corner, context)
    entries: dict[int, Entry] = {}
    sizes: dict[tuple[object, ...], float | None] = {}
    for line in block.lines:
        if _is_not_a_score_line(line, method):
            continue
        labels = tuple(cell.text for cell in (*line.groups, *line.labels.values()))
        in_line = []
        for col in columns:
            if not (cell := line.values.get(col)):
                continue
            places = [(axis, found) for axis in axes if (found := axis.at(block, line, col))]
            key = col if across else line.row
            if key not in entries:
                entries[key] = new_entry(places, method, line, across, col)

            size_key = (key, *(found.text for axis, found in places if axis.kind == "size"))
            if size_key not in sizes:
                sizes[size_key] = read_size(places, block, col if across else None)
            for reading in _cell_readings(cell, places, reader, context):
                reading.table_id, reading.row, reading.col = context.table.table_id, line.row, col
                reading.column_headers = tuple(header.text for header in block.headers[col])
                reading.row_headers, reading.params = labels, sizes[size_key]
                entries[key].readings.append(reading)
                in_line.append(reading)
        if not across:
            _relate_columns(in_line)
    return [entry for _, entry in sorted(entries.items()) if entry.readings]


def _is_not_a_score_line(line: Line, method: Axis | None) -> bool:
    texts = [cell.text for cell in line.labels.values()]
    if any(words.DIFFERENCE.fullmatch(text) for text in texts):
        return True
    if method and method.place == "label":
        return any(
            words.COST_OR_SIZE.fullmatch(text)
            or re.search(r"^# ?[A-Za-z]{2}|\b(?:settings|hyper-?parameters?) \(", text)
            for text in (cell.text for cell in line.labels.values() if cell.col <= method.index)
        )
    return any(is_not_a_score(text) for text in texts[-1:] if len(text) > 1 or not text.isascii())


def _relate_columns(line: list[Reading]) -> None:
    """What the scores of one row say about each other."""
    for left, reading in pairwise(line):
        if reading.column_headers and reading.column_headers[-1].startswith("+"):
            reading.dataset_text, reading.metric_text = left.dataset_text, left.metric_text
            reading.subset = left.subset
            reading.setting = (reading.setting or reading.column_headers[-1]).lstrip("+ ")
    # Columns that nothing tells apart have lost their headings, so no one guess fits them all.
    # Nor is a guess likely to be the metric that another column has to itself.
    stated = {r.metric_text for r in line if "metric" not in r.inferred and not r.subset}
    means = [mean[1] for name in stated if (mean := words.MEAN_OVER_CLASSES.fullmatch(name or ""))]
    classes = sum(bool(reading.subset) for reading in line)
    headings = Counter(reading.column_headers for reading in line if not reading.part)
    for reading in line:
        twin = headings[reading.column_headers] > 1
        if "metric" in reading.inferred and (twin or reading.metric_text in stated):
            reading.metric_text = None
        if not reading.subset or len(means) != 1:
            continue
        guessed = not reading.metric_text or "metric" in reading.inferred
        captioned = reading.metric_text in stated and not words.METRIC.search(
            " ".join((*reading.column_headers, *reading.row_headers))
        )
        if guessed or (captioned and classes > 2):
            reading.metric_text = means[0]  # the classes beside "mAP" hold their AP


def _cell_readings(
    cell: Cell, places: Places, reader: FactReader, context: Context
) -> list[Reading]:
    numbers, parts = parse_numbers(cell.text), count_parts(cell.text)
    if parts == 1 and _has_second_score(numbers[0], places, reader, context):
        first, parts = numbers[0], 2
        numbers = (
            first._replace(aside=None, rivalled=False),
            Number(first.aside or 0, first.decimals, part=1),
        )
    readings = []
    for number in (n for n in numbers if _may_be_score(n) and not n.rivalled):
        own = reader.read(places, number.part, parts)
        if own.metric and len(own.metric) > 1 and is_not_a_score(own.metric):
            continue
        readings.append(
            Reading(
                value=number.value,
                printed=cell.text,
                spread=_spread(number, own, context),
                task_text=own.task or context.task,
                dataset_text=own.dataset,
                metric_text=own.metric,
                subset=own.subset,
                split=own.split or context.split,
                setting=own.setting,
                higher_is_better=own.higher_is_better,
                inferred=own.inferred,
                part=number.part,
                box=cell.box,
                bold=cell.bold,
            )
        )
    return readings


def _has_second_score(number: Number, places: Places, reader: FactReader, context: Context) -> bool:
    """As has "24.7 (7.8)" under "Top-1 (Top-5)", or "32.9 0.961" in a table of PSNR and SSIM."""
    if number.aside is None:
        return False
    if metric := reader.read(places, 0, 1).metric:
        both = _TWO_METRICS.fullmatch(metric)
        named = both and all(map(words.METRIC.fullmatch, both.groups()))
        return bool(named) and len(find_metrics(metric)) == 2
    # No deviation is given so much more exactly than its score.
    exact = round(number.aside, max(number.decimals, 2)) != number.aside
    return len(context.metrics) == 2 and exact and number.aside < 1 < number.value


def _spread(number: Number, facts: Facts, context: Context) -> float | None:
    if number.aside is not None and _DEVIATION.search(" ".join([context.caption, *facts.headings])):
        return number.aside if number.aside < abs(number.value) else None
    return number.spread


def _read_direction_from_bold(readings: list[Reading]) -> None:
    rivals = defaultdict(list)
    for r in readings:
        rivals[r.dataset_text, r.subset, r.split, r.metric_text, r.setting].append(r)
    for group in rivals.values():
        values = [reading.value for reading in group]
        bold = {reading.value for reading in group if reading.bold}
        highest, lowest = max(values) in bold, min(values) in bold
        if highest != lowest and len(bold) <= len(values) / 2:
            for reading in group:
                if reading.higher_is_better is None:
                    reading.higher_is_better = highest
