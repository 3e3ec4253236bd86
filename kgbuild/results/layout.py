"""Where a table keeps its headings, its labels and its numbers. No names are recognised here."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace

from kgbuild.document import Cell, Table
from kgbuild.results import vocabulary as words
from kgbuild.results.lists import one_by_one
from kgbuild.results.numbers import is_missing, parse_numbers
from kgbuild.results.text import LONGEST_NAME

Row = list[Cell | None]
Part = tuple[list[Row], list[int]]  # a run of header rows, and the indexes of the rows under it

_DEEPEST_HEADER = 5
_LISTS = re.compile(r"/|@.*,")


@dataclass
class Line:
    """A row with numbers."""

    row: int
    labels: dict[int, Cell]  # by column; a label written once for several rows is in each of them
    values: dict[int, Cell]
    groups: tuple[Cell, ...]  # the headings across the table that it stands under, outermost first
    band: int  # counts the rules and group rows above it


@dataclass
class Block:
    """Rows that share their column headings. Most tables are one block."""

    headers: dict[int, tuple[Cell, ...]]  # by column, outermost first
    label_columns: list[int]
    value_columns: list[int]
    lines: list[Line] = field(default_factory=list)

    @property
    def corner(self) -> str:
        return self.heading(min(self.headers))

    def heading(self, col: int) -> str:
        return " ".join(cell.text for cell in self.headers[col])


def read_layout(table: Table) -> list[Block]:
    if not any(parse_numbers(cell.text) for cell in table.cells):
        return []
    cells = [
        replace(c, text=c.text[:LONGEST_NAME]) if len(c.text) > LONGEST_NAME else c
        for c in table.cells
    ]
    grid = replace(table, cells=cells).grid()
    if len(grid) < 2:
        return []
    blocks = []
    for header, body in _split_rows(grid, table.rules):
        headers = {col: _stack(header, col) for col in range(len(grid[0]))}
        for columns in _side_by_side(headers, [grid[row] for row in body]):
            block = _block(grid, body, {col: headers[col] for col in columns}, table.rules)
            if block.lines:
                blocks.append(block)
    return blocks


def _filled(row: Row) -> list[Cell]:
    """The row's distinct cells that say something."""
    cells = {cell.col: cell for cell in row if cell and not is_missing(cell.text)}
    return list(cells.values())


def _numeric(row: Row) -> list[Cell]:
    return [cell for cell in _filled(row) if cell.col and parse_numbers(cell.text)]


def _split_rows(grid: list[Row], rules: tuple[int, ...]) -> list[Part]:
    depth = _header_depth(grid, rules)
    first_value = min((cell.col for row in grid[depth:] for cell in _numeric(row)), default=1)
    parts: list[Part] = [(grid[:depth], [])]
    fresh: list[Row] = []
    for index in range(depth, len(grid)):
        row = grid[index]
        if _is_inner_header(row, index, first_value, parts[0][0]) and not _only_sizes(grid, parts):
            fresh.append(row)
            continue
        if fresh:
            parts.append(_next_part(grid, parts[-1], fresh))
            fresh = []
        parts[-1][1].append(index)
    return parts


def _only_sizes(grid: list[Row], parts: list[Part]) -> bool:
    """Among the sizes that open a table, a row of words describes the methods too."""
    header, body = parts[0]
    if len(parts) > 1 or not 0 < len(body) < _DEEPEST_HEADER:
        return False
    numbers = [parse_numbers(cell.text)[0] for index in body for cell in _numeric(grid[index])]
    return bool(header and numbers) and all(number.unit for number in numbers)


def _next_part(grid: list[Row], previous: Part, fresh: list[Row]) -> Part:
    """A title just above a header inside the table belongs to what follows."""
    header, body = previous
    if not body or not _is_body_row(grid[body[-1]], body[-1]) or _numeric(grid[body[-1]]):
        return _merge_headers(header, fresh), []
    title = body.pop()
    if len(header) > 1 and len(_filled(header[0])) == 1 == len(_filled(grid[title])):
        return [grid[title], *_merge_headers(header[1:], fresh)], []
    return _merge_headers(header, fresh), [title]


def _header_depth(grid: list[Row], rules: tuple[int, ...]) -> int:
    first_rule = min((rule for rule in rules if rule), default=0)
    depth = 0
    while depth < min(len(grid) - 1, _DEEPEST_HEADER):
        if _numeric(grid[depth]) and not _is_numeric_header(grid, depth, first_rule):
            break
        depth += 1
    # The first group row, or a first row without scores, follows the header directly.
    while depth > 1 and (
        _is_body_row(grid[depth - 1], depth - 1) or _cuts_across(grid[depth - 1], grid[depth - 2])
    ):
        depth -= 1
    return depth


def _cuts_across(row: Row, above: Row) -> bool:
    """Whether the row's first cell runs on under a column's heading, as no heading would."""
    first = row[0]
    if not first or not first.text or first.row_span > 1 or first.col_span == 1:
        return False
    last = above[first.col_span - 1]
    return bool(last and last.text and last.col and len(first.text) > 20)


def _is_body_row(row: Row, index: int) -> bool:
    cells = [cell for cell in _filled(row) if cell.row == index]
    if any(cell and cell.row < index and cell.text for cell in row):
        return False
    dashes = sum(1 for cell in row if cell and cell.text and is_missing(cell.text))
    alone = len(cells) == 1 and (cells[0].col == 0 or cells[0].col_span >= max(2, len(row) - 2))
    if alone and words.LABEL_HEADINGS["method"].fullmatch(cells[0].text):
        return False
    return alone or dashes > len(cells) / 2


def _is_numeric_header(grid: list[Row], index: int, first_rule: int) -> bool:
    """Whether numbers head the columns, as thresholds, shots or years do."""
    row = grid[index]
    cells = _numeric(row)
    corner = row[0]
    named = corner and any(kind.fullmatch(corner.text) for kind in words.LABEL_HEADINGS.values())
    values = [parse_numbers(cell.text)[0] for cell in cells]
    round_ = all(
        value.decimals == 0 or (value.value < 1 and value.decimals < 3) for value in values
    )
    if named and (round_ or not index):
        return True
    if round_ and index < min(first_rule, 3) and 4 * len(cells) <= len(_filled(row)):
        return True  # a version's number among the names of versions
    under_corner = corner and corner.text and corner.row < index
    if under_corner and (index < first_rule or (index == 1 and round_)):
        return True
    if index == 0:
        below = [parse_numbers(cell.text)[0].decimals for cell in _numeric(grid[1])]
        alike = below == [value.decimals for value in values] and any(below)
        return first_rule == 1 or not alike or len(cells) == 1 < len(_filled(row)) - 2
    unlabelled = corner is None or not corner.text
    if not round_ or any(_numeric(above) for above in grid[1:index]):
        return False
    under_span = any((above := grid[index - 1][cell.col]) and above.col_span > 1 for cell in cells)
    rising = sum(a.value < b.value for a, b in pairwise(values)) >= len(values) / 2
    return under_span and (index < first_rule or (unlabelled and rising))


def _is_inner_header(row: Row, index: int, first_value: int, top: list[Row]) -> bool:
    cells = [cell for cell in _filled(row) if cell.col >= first_value and cell.row == index]
    if any([c and c.text for c in row[1:]] == [c and c.text for c in above[1:]] for above in top):
        return bool(cells)
    named = [cell for cell in cells if re.search(r"[^\W\d_]{2}|[A-Z]", cell.text)]
    if _numeric(row[first_value:]) or len({cell.text for cell in named}) < 2:
        return False
    return len(named) > len(cells) / 2


def _merge_headers(old: list[Row], new: list[Row]) -> list[Row]:
    """A header inside the table may restate only the outer or only the inner level."""
    if len(new) >= len(old):
        return new
    if any(cell.col_span > 1 for cell in _filled(new[-1]) if cell.col):
        return new + old[len(new) :]
    repeated = [c and c.text for c in new[-1][1:]] == [c and c.text for c in old[-1][1:]]
    return old if repeated else new


def _stack(header: list[Row], col: int) -> tuple[Cell, ...]:
    cells = {cell.row: cell for row in header if (cell := row[col]) and cell.text}
    stack = list(cells.values())
    # An innermost heading over several columns may list them: "R@1/5/10".
    if stack and stack[-1].col and stack[-1].col_span > 1 and _LISTS.search(stack[-1].text):
        last = stack[-1]
        if texts := one_by_one(last.text, last.col_span):
            stack[-1] = replace(last, text=texts[col - last.col], col=col, col_span=1)
    return tuple(stack)


def _holds_values(col: int, rows: list[Row]) -> bool:
    cells = [c for row in rows if (c := row[col]) and c.col == col and not is_missing(c.text)]
    cells = [cell for cell in cells if cell.col_span == 1 or parse_numbers(cell.text)]
    return sum(bool(parse_numbers(cell.text)) for cell in cells) > len(cells) / 2


def _heads_methods(stack: tuple[Cell, ...]) -> bool:
    return any(words.LABEL_HEADINGS["method"].fullmatch(cell.text) for cell in stack[-1:])


def _side_by_side(headers: dict[int, tuple[Cell, ...]], rows: list[Row]) -> list[range]:
    """A long table is often folded into two halves, each with its own label column."""
    first = [cell.text for cell in headers[0][-1:]]
    starts = [0] + [
        col
        for col in range(2, len(headers) - 1)
        if ([cell.text for cell in headers[col][-1:]] == first or _heads_methods(headers[col]))
        and headers[col][-1:] != headers[0][-1:]
        and not _holds_values(col, rows)
        and any(_holds_values(before, rows) for before in (col - 1, col - 2))
    ]
    return [range(start, end) for start, end in pairwise([*starts, len(headers)])]


def _holds_scores(col: int, stack: tuple[Cell, ...], rows: list[Row]) -> bool:
    """Numbers in the first column mostly label the rows, but a lone row needs no label."""
    lone = len(rows) == 1 and (cell := rows[0][col]) and "." in cell.text
    return bool(lone) or any(words.METRIC.search(cell.text) for cell in stack)


def _block(
    grid: list[Row], body: list[int], headers: dict[int, tuple[Cell, ...]], rules: tuple[int, ...]
) -> Block:
    rows = [grid[index] for index in body if _numeric(grid[index])]
    first = min(headers)
    values = [col for col in headers if _holds_values(col, rows)]
    if first in values and not _holds_scores(first, headers[first], rows):
        values.remove(first)
    block = Block(headers, [col for col in headers if col not in values], values)
    groups: tuple[Cell, ...] = ()
    band = 0
    for index in body:
        row = grid[index]
        band += index in rules
        scores = {
            col: cell
            for col in values
            if (cell := row[col]) and cell.col == col and parse_numbers(cell.text)
        }
        if scores:
            labels = {
                col: cell
                for col in block.label_columns
                if (cell := row[col]) and cell.text and (cell.col == col or col == first)
            }
            block.lines.append(Line(index, labels, scores, groups, band))
        elif len(own := [cell for cell in _filled(row) if cell.row == index]) == 1:
            dashes = any(cell and cell.text and is_missing(cell.text) for cell in row)
            if not dashes and own[0].row_span == 1:
                # Two headings in a row nest. A later one alone replaces only the inner.
                nested = groups and groups[-1].row == index - 1
                groups, band = (*(groups[-1:] if nested else groups[:-1]), own[0]), band + 1
    _fill_labels(block)
    return block


def _fill_labels(block: Block) -> None:
    """Repeat a label that is written once for several rows, at their top or in their middle."""
    bands: dict[int, list[Line]] = {}
    for line in block.lines:
        bands.setdefault(line.band, []).append(line)
    for col in block.label_columns[:2]:
        texts = [line.labels[col].text for line in block.lines if col in line.labels]
        if col > min(block.value_columns, default=0) or any(map(words.TICK.fullmatch, texts)):
            break
        outermost = col == block.label_columns[0]
        # Where most bands are written so, no label is lost.
        by_design = sum(_only_top_has_label(lines, col) for lines in bands.values()) > 1
        for lines in bands.values():
            written = {line.labels[col] for line in lines if col in line.labels}
            above = next(iter(written)) if len(written) == 1 and outermost else None
            for line in lines:
                if col in line.labels:
                    above = line.labels[col]
                elif (
                    above
                    and (by_design or _goes_on(line))
                    and (outermost or _is_method_column(block, col))
                ):
                    line.labels = dict(sorted({**line.labels, col: above}.items()))


def _only_top_has_label(lines: list[Line], col: int) -> bool:
    return len(lines) > 1 and [line for line in lines if col in line.labels] == lines[:1]


def _goes_on(line: Line) -> bool:
    """Whether a row has another label or a size. If not, its empty label is lost, not repeated."""
    return bool(line.labels) or any(parse_numbers(c.text)[0].unit for c in line.values.values())


def _is_method_column(block: Block, col: int) -> bool:
    return bool(words.LABEL_HEADINGS["method"].search(block.heading(col)))
