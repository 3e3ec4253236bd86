"""Turn the score cells of a table into readings, grouped by the method that they belong to."""

import re
from collections import defaultdict

from kgbuild.document import Cell, Table
from kgbuild.result import Reading
from kgbuild.results import vocabulary as words
from kgbuild.results.axes import Axis, is_not_a_score, read_axes
from kgbuild.results.context import Context
from kgbuild.results.facts import Facts, gather_facts
from kgbuild.results.layout import Block, Line, read_layout
from kgbuild.results.methods import Entry
from kgbuild.results.numbers import SCALES, Number, is_missing, parse_numbers, parse_size

_DEVIATION = re.compile(r"(?i)deviation|\bstd|standard error|variance|confidence|\bs\.?d\b|±")


def read_entries(table: Table, context: Context) -> list[Entry]:
    entries: list[Entry] = []
    for block in read_layout(table):
        columns = [col for col in block.value_columns if _is_score_column(block, col, context)]
        axes = read_axes(block, columns, context) if columns else []
        if axes and _reports_results(block, columns, axes, context):
            entries += _block_entries(table, block, columns, axes, context)
    _read_direction_from_bold([reading for entry in entries for reading in entry.readings])
    return entries


def _is_score_column(block: Block, col: int, context: Context) -> bool:
    cells = [line.values[col] for line in block.lines if col in line.values]
    numbers = [parse_numbers(cell.text)[0] for cell in cells]
    headers = [cell.text for cell in block.headers[col]]
    if (
        not numbers
        or sum(bool(n.unit) or n.sign in ("+", "↑", "↓") for n in numbers) > len(numbers) / 2
    ):
        return False
    whole = not any(n.decimals or n.spread for n in numbers)
    if whole and all(1980 <= n.value <= 2040 for n in numbers):
        return False
    if any(is_not_a_score(text) and not _is_name(text, context) for text in headers[-1:]):
        return len(headers[-1]) == 1 and len(headers) > 1 and not whole and headers[-1].isascii()
    if words.METRIC.search(" ".join(headers)):
        return True
    # "Number of labels" over 250 and 4000 heads scores; "Time" over "train" and "test" does not.
    conditions = bool(headers) and bool(re.search(r"\d", headers[-1]))
    if any(is_not_a_score(text) and not conditions for text in headers[:-1]):
        return False
    others = (cell.text for line in block.lines for cell in line.values.values())
    return not whole or not any("." in text for text in others) or len(block.value_columns) > 6


def _is_name(text: str, context: Context) -> bool:
    return bool(words.OWN.search(text)) or (len(text) > 5 and text in context.datasets)


def _reports_results(block: Block, columns: list[int], axes: list[Axis], context: Context) -> bool:
    """Whether the numbers measure methods, rather than describe data or settings."""
    texts = [cell.text for axis in axes for cell in axis.cells] + [a.heading for a in axes]
    if any(context.names.describe(text).metric for text in texts):
        return True
    if words.METRIC.search(context.lead):
        return True
    if words.NOT_RESULTS.search(context.lead):
        return False
    cells = [line.values[col] for line in block.lines for col in columns if col in line.values]
    fractions = sum("." in cell.text for cell in cells) > len(cells) / 2
    signs = [
        fractions,
        fractions,
        any(cell.bold for cell in cells),
        any(axis.kind == "method" and len(axis.cells) > 1 for axis in axes),
        any(words.OWN.search(text) for text in texts),
        bool(words.RESULTS.search(context.caption or context.citing)),
        bool(context.metrics),
    ]
    return sum(signs) >= 3


def _block_entries(
    table: Table, block: Block, columns: list[int], axes: list[Axis], context: Context
) -> list[Entry]:
    method = next((axis for axis in axes if axis.kind == "method"), None)
    across = method is not None and method.place == "header"
    corner = block.heading(min(block.headers))
    entries: dict[int, Entry] = {}
    for line in block.lines:
        labels = [cell for cell in (line.group, *line.labels.values()) if cell]
        if _is_not_a_score_line(line, method, block):
            continue
        for col in columns:
            if not (cell := line.values.get(col)):
                continue
            places = [(axis, found) for axis in axes if (found := axis.at(block, line, col))]
            key = col if across else line.row
            if key not in entries:
                entries[key] = _entry(places, method, line)
            facts = gather_facts(places, corner, context)
            for reading in _cell_readings(cell, facts, context):
                reading.table_id, reading.row, reading.col = table.table_id, line.row, col
                reading.column_headers = tuple(header.text for header in block.headers[col])
                reading.row_headers = tuple(label.text for label in labels)
                reading.params = _size(places, block, col if across else None)
                entries[key].readings.append(reading)
    return [
        entry
        for _, entry in sorted(entries.items())
        if entry.readings and (entry.cell or not method or entry.details)
    ]


def _is_not_a_score_line(line: Line, method: Axis | None, block: Block) -> bool:
    texts = [cell.text for cell in line.labels.values()]
    if method and method.place == "label":
        return any(words.DIFFERENCE.fullmatch(text) for text in texts)
    return any(is_not_a_score(text) for text in texts[-1:] if len(text) > 1 or not text.isascii())


def _entry(places: list[tuple[Axis, Cell]], method: Axis | None, line: Line) -> Entry:
    side = method.place if method else "label"
    beside = [
        (axis, cell) for axis, cell in places if (axis.place == "header") == (side == "header")
    ]
    entry = Entry(next((cell for axis, cell in places if axis is method), None), band=line.band)
    for axis, cell in beside:
        if axis.place == "group" and axis is not method:
            entry.group = cell.text
        if axis is method or (axis.kind == "detail" and not words.CITATION.sub("", cell.text)):
            entry.citations += cell.citations
        elif axis.kind in ("detail", "size") and (detail := _detail(axis, cell)):
            entry.details.append(detail)
    return entry


def _detail(axis: Axis, cell: Cell) -> str:
    text = words.CITATION.sub("", cell.text).strip()
    if is_missing(text) or words.CROSS.fullmatch(text) or words.COST.search(axis.heading):
        return ""
    if words.TICK.fullmatch(text):
        return axis.heading
    numeric = parse_numbers(text) and not parse_size(text)
    return f"{axis.heading} {text}".strip() if numeric else text


def _size(places: list[tuple[Axis, Cell]], block: Block, across: int | None) -> float | None:
    """From a column of sizes, from a row of them, or else from the method's name."""
    sizes = [(axis.heading, cell.text) for axis, cell in places if axis.kind == "size"]
    if across is not None:
        sizes += [
            (label.text, line.values[across].text)
            for line in block.lines
            for label in line.labels.values()
            if across in line.values and words.SIZE.search(label.text)
        ]
    for heading, text in sizes:
        if numbers := parse_numbers(text):
            unit = re.search(r"(?<![A-Za-z])[KMBG](?![A-Za-z])|(?i:[mb]il)", heading)
            scale = SCALES.get((numbers[0].unit or (unit[0][0] if unit else "")).lower())
            if scale or numbers[0].value > 10_000:
                return round(numbers[0].value * (scale or 1))
        elif size := parse_size(text):
            return size
    named = (parse_size(cell.text) for axis, cell in places if axis.kind == "method")
    return next(named, None)


def _cell_readings(cell: Cell, facts: Facts, context: Context) -> list[Reading]:
    numbers = [n for n in parse_numbers(cell.text) if not n.unit and n.sign in ("", "-")]
    parts = cell.text.count("/") - cell.text.count("+/") + 1
    readings = []
    for number in numbers:
        own = facts.of_part(number.part, max(parts, numbers[-1].part + 1), context)
        if own.metric and is_not_a_score(own.metric):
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
                part=number.part,
                box=cell.box,
                bold=cell.bold,
            )
        )
    return readings


def _spread(number: Number, facts: Facts, context: Context) -> float | None:
    if number.aside is not None and _DEVIATION.search(f"{context.caption} {facts.metric}"):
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
