"""Fictional papers with ready-made results, written through the real store."""

import hashlib
import sqlite3
from contextlib import closing
from functools import cache

from kgbuild.document import Cell, Document, Reference, Section, Table
from kgbuild.extraction import Entity, Extraction, Mention
from kgbuild.link.direction import higher_is_better
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.result import RANKED, Reading, Result
from kgbuild.store import ReadPaper, Source, Store
from kgbuild.store.records import Linked

VIEWS = (
    *("papers", "sources", "cells", "entities", "ito_paths", "mentions", "relations", "results"),
    *("leaderboards", "boards", "conflicts", "citations", "paper_entities", "dataset_tasks"),
    *("conditions", "pwc_links", "paper_tables"),
)


@cache
def linker():
    return Linker()


def title_of(name):
    return f"{name.title()} Trees Grow Rings of Their Own"


def score(method, printed, role="own", **fields):
    """One row of a table. By default, F1 on a benchmark that the catalog lacks."""
    return {"method": method, "printed": str(printed), "role": role, **fields}


def quote(method, printed, cited=None, **fields):
    return score(method, printed, "quoted", cited=cited, **fields)


def paper(name, *scores, path=None, format="latex", caption="", **metadata):
    """The paper called `name`, as a source and what was read from it."""
    text = " ".join(f"{name}{n} word{n}{name}" for n in range(60)) + " on Barkbench."
    cited = sorted({each["cited"] for each in scores if each.get("cited")})
    tables = {}
    results = [_result(each, tables) for each in scores]
    document = Document(
        **{"title": title_of(name), "authors": [f"Ada {name.title()}"], "year": 2020, **metadata},
        sections=[Section("Abstract", text, kind="abstract")],
        tables=[Table(table_id, cells, caption=caption) for table_id, cells in tables.items()],
        references=[
            Reference(key, "", title_of(key), [f"A. {key.title()}"], 2019) for key in cited
        ],
    )
    extraction = Extraction(
        [Mention(0, len(text) - 10, len(text) - 1, 0)], [Entity("dataset", ("Barkbench",), 1, True)]
    )
    names = [linker().catalog.name("dataset", "Barkbench")]
    sha256 = hashlib.sha256(repr((document, format)).encode()).hexdigest()
    source = Source(path=str(path or f"/{name}.{sha256[:4]}"), format=format, sha256=sha256)
    return source, ReadPaper(document, extraction, Linked(linker().version, results, names))


def _result(fields, tables):
    fields = {"task": "Ring counting", "dataset": "Barkbench", "metric": "F1", **fields}
    fields = {"confidence": 0.9, "higher_is_better": True, **fields}
    wordings = {type: fields.pop(type) for type in ("task", "dataset", "metric", "method")}
    table_id = fields.pop("table", "t1")
    cells = tables.setdefault(table_id, [])
    row = len(cells) // 2
    cells += [Cell(wordings["method"], row, 0), Cell(fields["printed"], row, 1)]
    reading = Reading(
        value=float(fields["printed"].rstrip("%")),
        method=wordings["method"],
        table_id=table_id,
        row=row,
        col=1,
        **{f"{type}_text": wording for type, wording in wordings.items()},
        **fields,
    )
    return Result(
        reading=reading,
        **{type: text and linker().catalog.name(type, text) for type, text in wordings.items()},
        subset=reading.subset,
        split=reading.split,
        higher_is_better=higher_is_better(
            reading.metric_text or "", reading.higher_is_better, linker().catalog
        ),
        headline=reading.role == "own" and not reading.ablation,
        confidence=reading.confidence,
        doubtful=reading.confidence < RANKED,
    )


def save(db, *papers):
    with Store(db, create=True) as store:
        for source, read in papers:
            save_paper(store, source, read, linker())
        refresh(store, linker())
    return db


def rows(db, sql, *parameters):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql, parameters).fetchall()


def column(db, sql, *parameters):
    return [row[0] for row in rows(db, sql, *parameters)]


def contents(db, views=VIEWS):
    return {view: sorted(rows(db, f"select * from {view}"), key=repr) for view in views}
