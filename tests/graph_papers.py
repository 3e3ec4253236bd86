"""A small graph with known answers, written through the real store, for the graph tests."""

import hashlib
import json

from kgbuild.document import Box, Cell, Document, Reference, Section, Table
from kgbuild.extraction import Entity, Extraction, Mention, Relation
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.resolve.imports import import_pwc
from kgbuild.result import Reading, Result
from kgbuild.store import ReadPaper, Source, Store
from kgbuild.store.records import Linked

CONLL = ("Named Entity Recognition", "CoNLL-2003", "F1", True)
ONTONOTES = ("Named Entity Recognition", "OntoNotes 5.0", "F1", True)
CIFAR = ("Image Classification", "CIFAR-10", "Percentage error", False)

AWKWARD = '=cmd|"/c calc"!A1 <b>&amp; \\u0041 \x1b[31m """ . 模型 \U0001f600 \uffff'
ABSTRACT = "We test Alder-based tagging on CoNLL-2003 (F1) for named entity recognition."

# Each row: benchmark, method, value, role, and the key of the paper that it cites.
PAPERS = {
    "alder": ("1901.00001", [(CONLL, "Alder", 90.5, "own", None)]),
    "birch": (
        "2001.00020",
        [
            (CONLL, "Alder", 90.5, "quoted", "alder"),
            (CONLL, "Birch", 92.25, "own", None),
            (ONTONOTES, "Birch", 88.0, "own", None),
        ],
    ),
    "cedar": (
        "2101.00003",
        [
            (CONLL, "Alder", 90.8, "quoted", "alder"),
            (CONLL, "Birch", 91.75, "reproduced", "birch"),
            (CONLL, "Cedar", 92.0, "own", None),
            (ONTONOTES, "Cedar", 89.5, "own", None),
        ],
    ),
    "damson": (
        "2201.00004",
        [
            (CIFAR, AWKWARD, 4.5, "quoted", None),
            (CIFAR, "Damson", 3.25, "own", None),
            (("Tiny things", "Specks", "Loss", False), "Damson", 1.5e-07, "own", None),
        ],
    ),
    "elm": ("2301.00005", [(CONLL, "Elm", 0.93, "own", None)]),
}


def import_scores(db):
    """Two rows of a Papers with Code dump. One is Alder's result; the other has no paper here."""
    rows = [
        {
            "model_name": key.title(),
            "metrics": {"F1": value},
            "paper_title": title(key),
            "paper_date": "2019-01-01",
            "paper_url": f"https://arxiv.org/abs/{arxiv_id}",
        }
        for key, value, arxiv_id in [("alder", "90.5", "1901.00001"), ("yew", "89.1", "1901.00009")]
    ]
    board = {"dataset": "CoNLL-2003", "sota": {"metrics": ["F1"], "rows": rows}}
    dump = db.with_name("evaluation-tables.json")
    dump.write_text(json.dumps([{"task": CONLL[0], "datasets": [board], "subtasks": []}]))
    with Store(db) as store:
        import_pwc(store, [dump])
        refresh(store)


def title(key):
    return f"{key.title()}: A Fictional Study of Trees That Tag"


def add_papers(db, *keys):
    with Store(db, create=True) as store:
        linker = Linker.for_store(store)
        for key in keys:
            sha256 = hashlib.sha256(key.encode()).hexdigest()
            source = Source(path=f"/papers/{key}.tex", format="latex", sha256=sha256)
            save_paper(store, source, paper(linker, key), linker)
        refresh(store, linker)
    return db


def reference(key):
    arxiv_id = PAPERS[key][0]
    return Reference(key, title(key), title(key), [], 2000 + int(arxiv_id[:2]), arxiv_id)


def paper(linker, key):
    name = linker.catalog.name
    own, rows = reference(key), PAPERS[key][1]
    cells, results = [], []
    for row, ((task, dataset, metric, higher), method, value, role, cited) in enumerate(rows):
        cells += [Cell(method, row, 0), Cell(str(value), row, 1)]
        place = {"table_id": "t1", "row": row, "col": 1, "box": Box(3, 10, 20, 30, 40)}
        if key == "alder":
            place = {"section": 0, "sentence": "Alder reaches\n90.5 F1."}
        reading = Reading(
            value=value,
            printed=str(value),
            method=method,
            method_text=method,
            role=role,
            dataset_text=dataset,
            metric_text=metric,
            cited=cited,
            **place,
        )
        results.append(
            Result(
                reading=reading,
                task=name("task", task),
                dataset=name("dataset", dataset),
                metric=name("metric", metric),
                method=name("method", method),
                higher_is_better=higher,
                headline=role == "own",
                confidence=0.5 + row / 10,
            )
        )
    document = Document(
        title=own.title,
        authors=["Ada Quill", f"Bo {key.title()}"],
        year=own.year,
        arxiv_id=own.arxiv_id,
        sections=[Section("Abstract", ABSTRACT, kind="abstract")],
        tables=[Table("t1", cells, number="2")],
        references=[reference(cited) for cited in sorted({row[4] for row in rows} - {None})],
    )
    found = {
        "task": "named entity recognition",
        "dataset": "CoNLL-2003",
        "metric": "F1",
        "method": "Alder",
    }
    extraction = Extraction(
        mentions=[
            Mention(0, ABSTRACT.index(text), ABSTRACT.index(text) + len(text), entity)
            for entity, text in enumerate(found.values())
        ],
        entities=[Entity(type, (text,), 0.9, type != "method") for type, text in found.items()],
        relations=[Relation(0, 1, 2, 3, 0.75)],
    )
    names = [name(type, text) for type, text in found.items()]
    return ReadPaper(document, extraction, Linked(linker.version, results, names))
