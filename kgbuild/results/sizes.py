"""A model's size, from a column or a row of sizes, or from its name."""

import re

from kgbuild.document import Cell
from kgbuild.layout import Layout
from kgbuild.names import vocabulary
from kgbuild.numbers import SCALES, parse_numbers, parse_size


class Sizes:
    def __init__(self, layout: Layout) -> None:
        headings = [cell for cell in layout.labels if vocabulary.SIZE.search(cell.text)]
        headings = [cell for cell in headings if len(cell.text) < 40][:8]
        self._of_row: dict[int, list[float]] = {}
        self._of_col: dict[int, list[float]] = {}
        for heading in headings:
            for cell in layout.table.cells:
                if (
                    cell.col == heading.col
                    and cell.row > heading.row
                    and heading.row < layout.first_row
                ):
                    lines, sizes = range(cell.row, cell.row + cell.row_span), self._of_row
                elif (
                    cell.row == heading.row
                    and cell.col > heading.col
                    and heading.col < layout.first_col
                ):
                    lines, sizes = range(cell.col, cell.col + cell.col_span), self._of_col
                else:
                    continue
                for line in lines if (size := _size(cell.text, heading.text)) else ():
                    sizes.setdefault(line, []).append(size)

    def of(self, score: Cell, method: str) -> float | None:
        sizes: set[float] = {*self._of_row.get(score.row, ()), *self._of_col.get(score.col, ())}
        if len(sizes) == 1:
            return sizes.pop()
        # "JFT-300M" and "10M frames" count data, so only billions are taken from a name.
        named = parse_size(method)
        return named if named and (named >= 1e9 or re.search(r"param| \d+M$", method)) else None


def _size(text: str, heading: str) -> float:
    if len(numbers := parse_numbers(text)) != 1:
        return 0
    unit = re.search(r"(?<![A-Za-z])[KMBG](?![A-Za-z])|(?i:[mb]il)", heading)
    scale = SCALES.get((numbers[0].unit or (unit[0][0] if unit else "")).lower())
    return round(numbers[0].value * (scale or 1)) if scale or numbers[0].value > 10_000 else 0
