"""A small fictional graph, stored through the real writer, whose every result is spelled out."""

from kgbuild.document import Cell, Document, Reference, Section, Table
from kgbuild.extraction import Entity, Extraction, Mention, Relation
from kgbuild.names.fold import fold
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.result import Link, Name, Reading, Result
from kgbuild.results.conditions import phrases_in
from kgbuild.store import Store
from kgbuild.store.records import Linked, ReadPaper, Source

NER = {"task": "Named Entity Recognition", "dataset": "CoNLL 2003 (English)", "metric": "F1"}
VISION = {"task": "Image Classification", "dataset": "ImageNet", "metric": "Top-1 Accuracy"}
MATHS = {"task": "Arithmetic Reasoning", "dataset": "GSM8K", "metric": "Accuracy"}

# Markup for HTML, SVG, LaTeX, Markdown, BibTeX, rich, a terminal and a spreadsheet.
MARKUP = '=1+1 <script>alert("x")</script> \\input{x} } 5% & $a_b^#~ [bold] *i* | \x1b[31m 中ą'


def name(type, wording):
    return Name(type, fold(type, wording), wording)


def score(method, printed, board, row=None, confidence=0.9, higher=True, doubtful=False, **stated):
    """One result. Those that give the same `row` stand in one row of the table."""
    judged = {"confidence": confidence, "higher_is_better": higher, "doubtful": doubtful}
    return method, printed, board, row, judged, {"role": "own", **stated}


def paper(number, title, authors, year, scores, text="", references=()):
    cells, results, columns = [Cell("Method", 0, 0)], [], {}
    for index, (method, printed, board, row, judged, stated) in enumerate(scores, 1):
        row = row or index
        col = columns.setdefault(tuple(board.values()), len(columns) + 1)
        cells += [Cell(board["metric"], 0, col), Cell(method, row, 0), Cell(printed, row, col)]
        reading = Reading(
            value=float(printed.split()[0]),
            printed=printed,
            method=method,
            method_text=method,
            **({} if "sentence" in stated else {"table_id": "t1", "row": row, "col": col}),
            **{f"{type}_text": wording for type, wording in board.items()},
            **{"conditions": phrases_in(stated.get("setting", "")), **stated},
        )
        results.append(
            Result(
                reading=reading,
                **{type: name(type, wording) for type, wording in board.items()},
                method=name("method", method),
                subset=reading.subset,
                links=(Link(**board, confidence=0.9),),
                headline=reading.role == "own" and not reading.ablation,
                **judged,
            )
        )
    method, _, board = scores[0][:3]
    about = board | {"method": method}
    abstract = f"{method} is tested on {board['dataset']}. {text}"
    start = len(f"{method} is tested on ")
    document = Document(
        title=title,
        authors=authors,
        year=year,
        arxiv_id=f"{year % 100}01.{number:05}",
        sections=[Section("Abstract", abstract, kind="abstract"), Section("Notes", text[::-1])],
        tables=[Table("t1", list(dict.fromkeys(cells)), "2", f"Scores of {method}.", rules=(1,))],
        references=list(references),
    )
    extraction = Extraction(
        [Mention(0, 0, len(method), 3), Mention(0, start, start + len(board["dataset"]), 1)],
        [Entity(type, (wording,), 0.9, True) for type, wording in about.items()],
        [Relation(0, 1, 2, 3, 0.8)],
    )
    return document, extraction, results, [name(*each) for each in about.items()]


def papers():
    alder = Reference("a", title="Alder: Tagging with Trees", authors=["Ada Ash"], year=2019)
    older = Reference("o", title="An Older Tagger", authors=["O. Oak", "P. Pine"], year=2015)
    top5 = VISION | {"metric": "Top-5 Accuracy"}
    yield paper(
        *(1, alder.title, ["Ada Ash", "Bo Beech"], 2019),
        [
            score("Alder", "91.20", NER, confidence=0.4),
            score("Alder", "92.00", NER | {"metric": "Precision"}, row=1),
            score("Alder w/o trees", "90.1", NER, ablation=True),
            score("Alder", "94.5", NER, split="dev"),
            score("OakTag", "88.3", NER, role="quoted", cited="o"),
        ],
        "It prunes saplings.",
        [older],
    )
    yield paper(
        *(2, "Birch Beats Alder", ["Cy Cedar"], 2021),
        [
            score("Birch", "0.931 ±0.002", NER, spread=0.002, confidence=0.2),
            score("Birch", "95.0", NER | {"task": "Chunking"}, subset="Chunks"),
        ],
    )
    yield paper(
        *(3, "Cypress and Its Rivals", ["Di Dogwood"], 2022),
        [
            score("Cypress", "93.1", NER, setting="extra data"),
            score("Alder", "91.20", NER, role="quoted", cited="a"),
            score("Alder", "90.8", NER, role="reproduced"),
            score("OakTag", "88.9", NER, role="quoted", cited="o"),
        ],
        references=[alder, older],
    )
    yield paper(
        *(4, "Elm: Deep Woods", ["Eve Elm"], 2020),
        [
            score("Elm", "76.0", VISION, row=1),
            score("Elm", "92.9", top5, row=1),
            score("Elm", "78.5", VISION, row=2),
            score("Elm", "94.2", top5, row=2),
            score("Elm", "4.1", VISION | {"dataset": "CIFAR-10", "metric": "Error"}, higher=False),
            score("Yew", "3.2", VISION | {"dataset": "CIFAR-10", "metric": "Error"}, higher=False),
            score("Elm", "81.0", VISION | {"dataset": "CIFAR-100"}),
        ],
    )
    yield paper(
        *(5, "Fir: Open Models", ["Flo Fir"], 2023),
        [
            score("Fir", "35.0", MATHS, params=7e9, setting="8-shot"),
            score("Fir", "58.2", MATHS, params=65e9, setting="8 Shot"),
            score("Fir", "61.0", MATHS, params=65e9, setting="18-shot"),
            score("Fir", "28.4", MATHS | {"dataset": "WMT2014 English-German"}, split="dev"),
            score("Firefly", "12.0", MATHS, sentence="After 112.0 hours it gets 12.0.", section=0),
            score("Fir", "47.3", MATHS | {"dataset": "MMLU"}, params=7e9, setting="5-shot"),
        ],
    )
    odd = {type: f"Odd {type} {MARKUP}" for type in ("task", "dataset", "metric")}
    yield paper(
        *(6, f"Title {MARKUP}", [f"Al {MARKUP}, Jr, III", "Q and A"], 2024),
        [score(MARKUP, "1.5", odd, setting=MARKUP), score("[x] *y", "-2.5", odd)],
        MARKUP,
    )


def build(db, stored=None):
    with Store(db, create=True) as store:
        linker = Linker()
        for document, extraction, results, names in stored or papers():
            source = Source(path=str(db.parent / f"{document.arxiv_id}.tex"), format="latex")
            linked = Linked(linker.version, results, names)
            save_paper(store, source, ReadPaper(document, extraction, linked), linker)
        refresh(store, linker)
    return db
