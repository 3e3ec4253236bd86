"""Fictional papers with whole tables, and a reading of them that each test chooses."""

import hashlib

from stored_papers import linker, rows, title_of

from kgbuild.document import Cell, Document, Section, Table
from kgbuild.extraction import Extraction
from kgbuild.layout import Layout
from kgbuild.link.boards import metric_name
from kgbuild.result import RANKED, Reading, Result
from kgbuild.store import ReadPaper, Source
from kgbuild.store.records import Linked

SCORES = """
Model    | F1   | Recall
Oak [3]  | 81.5 | 71.5
Elm      | 82.5 | 72.5
Ash      | 83.5 | 73.5
"""


def plain(grid, row, col, part):
    return {"method": grid[row][0].split(" [")[0], "metric": grid[0][col], "dataset": "Barkbench"}


def read_as(**names):
    return lambda *place: plain(*place) | names


def unread(*place):
    return None


def paper(name, *tables, read=plain, format="pdf", version=1, captions=None):
    """`read` gives the names of the number at a row, column and part, or None to pass it over."""
    stored, results = [], []
    for number, text in enumerate(tables, start=1):
        grid = [[cell.strip() for cell in line.split("|")] for line in text.strip("\n").split("\n")]
        cells = [Cell(t, r, c) for r, line in enumerate(grid) for c, t in enumerate(line) if t]
        caption = captions[number - 1] if captions else f"Scores, part {number}."
        stored.append(Table(f"t{number}", cells, str(number), caption))
        for cell, found in Layout(stored[-1]).scores:
            if found.decimals and (names := read(grid, cell.row, cell.col, found.part)):
                results.append(_result(f"t{number}", cell, found, **names))
    document = Document(
        title=title_of(name),
        authors=[f"Ada {name.title()}"],
        year=2020,
        arxiv_id=f"2001.{sum(name.encode()):05}",
        version=version,
        sections=[Section("Abstract", " ".join(f"{name}{n}" for n in range(60)), kind="abstract")],
        tables=stored,
    )
    sha256 = hashlib.sha256(repr((document, format)).encode()).hexdigest()
    source = Source(path=f"/{name}.{sha256[:4]}", format=format, sha256=sha256)
    linked = Linked(linker().version, results, [])
    return source, ReadPaper(document, Extraction(legends=[]), linked)


def _result(table_id, cell, number, method, dataset, metric, confidence=0.9, **more):
    catalog = linker().catalog
    place = {"table_id": table_id, "row": cell.row, "col": cell.col, "part": number.part}
    texts = {"method_text": method, "dataset_text": dataset, "metric_text": metric}
    return Result(
        reading=Reading(value=number.value, printed=cell.text, method=method, **texts, **place),
        task=catalog.name("task", more["task"]) if "task" in more else None,
        dataset=catalog.name("dataset", dataset),
        metric=metric_name(metric, None),
        method=catalog.name("method", method),
        subset=more.get("subset"),
        split=more.get("split"),
        higher_is_better=more.get("higher", True),
        confidence=confidence,
        doubtful=confidence < RANKED,
    )


def id_of(db, value):
    ((result_id,),) = rows(db, "select result_id from results where value = ?", value)
    return result_id


def by_value(db, columns, where="1"):
    found = rows(db, f"select value, {columns} from results where {where}")
    return {row[0]: row[1] if len(row) == 2 else row[1:] for row in found}
