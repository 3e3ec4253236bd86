"""Found tables as the document's tables: cell text, boxes, citations, and parts on later pages."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from kgbuild.document import Cell, Table
from kgbuild.read.pdf.citations import Citations
from kgbuild.read.pdf.geometry import Rect, bounds
from kgbuild.read.pdf.lines import Hyphenation
from kgbuild.read.pdf.tables.cell_text import read_cell
from kgbuild.read.pdf.tables.finder import TOP_OF_PAGE, FoundTable

_CONTINUED = re.compile(r"\bcont(?:inued\b|[.)]|['’]?d\b)", re.IGNORECASE)


def assemble_tables(
    found: Sequence[FoundTable],
    sections: Sequence[int | None],
    hyphenation: Hyphenation,
    citations: Citations,
    *,
    knows_bold: bool,
) -> list[Table]:
    """`sections` has the section that each found table stands in."""
    tables: list[Table] = []
    for index, part in enumerate(found):
        cells = _cells(part, hyphenation, citations, knows_bold)
        notes = hyphenation.join(line.text for line in part.notes)
        if index and _continues(found[index - 1], part):
            _append(tables[-1], part, cells)
            tables[-1].notes = notes or tables[-1].notes
            continue
        caption = part.caption.texts() if part.caption else []
        tables.append(
            Table(
                table_id=f"t{len(tables) + 1}",
                cells=cells,
                number=part.caption.number if part.caption else "",
                caption=hyphenation.join([*caption, *(line.text for line in part.subcaption)]),
                notes=notes,
                rules=part.grid.ruled_rows,
                section=sections[index],
            )
        )
    return tables


def _cells(
    part: FoundTable, hyphenation: Hyphenation, citations: Citations, knows_bold: bool
) -> list[Cell]:
    cells = []
    for slot in part.grid.slots:
        text, marks, bold = read_cell(
            slot.phrases, hyphenation, in_header=slot.rows[0] < part.grid.header_rows
        )
        cells.append(
            Cell(
                text=text,
                row=slot.rows[0],
                col=slot.cols[0],
                row_span=len(slot.rows),
                col_span=len(slot.cols),
                bold=bold if knows_bold else None,
                marks=marks,
                citations=citations.keys_in(text),
                box=part.page.box(slot, part.angle),
            )
        )
    return cells


def _continues(previous: FoundTable, part: FoundTable) -> bool:
    """Whether a table is the rest of the one that ran to the foot of the page before."""
    if part.page.number != previous.page.number + 1 or part.grid.width != previous.grid.width:
        return False
    if part.caption:
        text = " ".join(part.caption.texts())
        if previous.caption and previous.caption.number != part.caption.number:
            return False
        if _CONTINUED.search(text):
            return True
        is_repeated = previous.caption and " ".join(previous.caption.texts()).startswith(text)
        # A sub-table repeats its caption too, but adds one of its own.
        if not is_repeated or part.subcaption:
            return False
    return (
        previous.runs_off_page
        and not part.angle
        and min(part.area.top, (part.caption or part.area).top) < TOP_OF_PAGE * part.page.height
        and (
            _are_as_wide(part.area, previous.area)
            # Rules widen the first part, and the rest may have none.
            or _are_as_wide(bounds(part.grid.slots), bounds(previous.grid.slots))
        )
    )


def _are_as_wide(rect: Rect, other: Rect) -> bool:
    return abs(rect.width - other.width) < 0.25 * rect.width


def _append(table: Table, part: FoundTable, cells: list[Cell]) -> None:
    header_rows = part.grid.header_rows
    header = [cell.text for cell in cells if cell.row < header_rows]
    repeated = header_rows if header == [cell.text for cell in table.cells[: len(header)]] else 0
    shift = max(cell.row + cell.row_span for cell in table.cells) - repeated
    table.cells += [replace(cell, row=cell.row + shift) for cell in cells if cell.row >= repeated]
    table.rules += tuple(row + shift for row in part.grid.ruled_rows if row > repeated)
