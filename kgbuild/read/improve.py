"""Improve Grobid's reading of a PDF with the built-in reader's, above all its tables."""

import re
from itertools import chain, pairwise
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from kgbuild.document import Document, Table
from kgbuild.errors import ReadError
from kgbuild.read.pdf import read_pdf
from kgbuild.read.pdf.pages import Unusable

_DECIMAL = re.compile(r"(?<!\d)\d++\.\d+")
_PART_OF_A_SCORE = re.compile(r"[±/] ?[\d.]+|\([^()]*+\)")


def improved(tei: Document, pdf: Path, *, only_if_alike: bool = False) -> Document:
    """Changes `tei`. `only_if_alike` is for a PDF that it may not have been made from."""
    try:
        built_in = read_pdf(pdf)
    except ReadError as error:
        if isinstance(error, Unusable) and not only_if_alike:
            raise
        return tei
    if only_if_alike and not _are_alike(tei, built_in):
        return tei
    tei.tables = _best_tables(tei, built_in)
    if not tei.arxiv_id:  # Grobid often misses the stamp in the margin
        tei.arxiv_id, tei.version = built_in.arxiv_id, built_in.version
    tei.title = tei.title or built_in.title
    if not tei.year:
        tei.year, tei.year_inferred = built_in.year, built_in.year_inferred
    if not tei.venue:
        tei.venue, tei.in_journal = built_in.venue, built_in.in_journal
    tei.doi = tei.doi or built_in.doi
    tei.code_url = built_in.code_url
    return tei


def _are_alike(tei: Document, built_in: Document) -> bool:
    if tei.version and built_in.version and tei.version != built_in.version:
        return False
    theirs, ours = (
        set(pairwise(" ".join(section.text for section in each.sections).split()))
        for each in (tei, built_in)
    )
    return len(theirs & ours) > 0.6 * len(theirs)


def _best_tables(tei: Document, built_in: Document) -> list[Table]:
    """For each table number the built-in version, unless Grobid's is clearly cut better.

    The built-in one knows bold, row spans and where each cell stands. More cells are no merit:
    Grobid often runs two tables together.
    """
    ours = _by_number([_adopt(table, built_in, tei) for table in built_in.tables])
    theirs = _by_number([table for table in tei.tables if table.cells and table.number])
    chosen: list[Table] = []
    for number in ours | theirs:
        own, other = ours.get(number, []), theirs.get(number, [])
        chosen += other if not own or _is_cut_better(other, own) else own
    # One that neither reader could cut stays, so that the user is told of it.
    chosen += [table for table in tei.tables if table.number not in {"", *ours, *theirs}]
    return [replace(table, table_id=f"t{index}") for index, table in enumerate(chosen, 1)]


def _by_number(tables: list[Table]) -> dict[str, list[Table]]:
    groups: dict[str, list[Table]] = {}
    for table in tables:
        groups.setdefault(table.number, []).append(table)
    return groups


def _is_cut_better(tables: list[Table], others: list[Table]) -> bool:
    """Whether they keep the others' scores, and clearly more of them in a cell of their own."""
    scores, other_scores = _scores_by_cell(tables), _scores_by_cell(others)
    if not scores or not other_scores:
        return False
    wanted = set(chain(*other_scores))
    alone, other_alone = (
        fmean(len(cell) == 1 for cell in cells) for cells in (scores, other_scores)
    )
    return alone > other_alone + 0.2 and len(wanted & set(chain(*scores))) > 0.9 * len(wanted)


def _scores_by_cell(tables: list[Table]) -> list[list[str]]:
    texts = (_PART_OF_A_SCORE.sub("", cell.text) for table in tables for cell in table.cells)
    return list(filter(None, map(_DECIMAL.findall, texts)))


def _adopt(table: Table, source: Document, target: Document) -> Table:
    """Make a table of `source` point to the sections and references of `target`."""
    cited = {key for cell in table.cells for key in cell.citations}
    keys = {}
    for reference in source.references:
        if reference.key in cited:
            name = _letters(reference.title or reference.text)
            twins = [
                each for each in target.references if _letters(each.title or each.text) == name
            ]
            if not twins:
                twins.append(replace(reference, key=f"pdf-{reference.key}"))
                target.references += twins
            keys[reference.key] = twins[0].key
    headings = [_letters(section.heading) for section in target.sections]
    heading = "" if table.section is None else _letters(source.sections[table.section].heading)
    cells = [
        replace(cell, citations=tuple(keys[key] for key in cell.citations if key in keys))
        for cell in table.cells
    ]
    section = headings.index(heading) if heading and heading in headings else None
    return replace(table, cells=cells, section=section)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
