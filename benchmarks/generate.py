"""Write a seeded database of fictional papers through the real store.

    python benchmarks/generate.py big.db --papers 10000

The task, dataset and metric names are the catalog's; the papers, methods and scores are made up.
A few benchmarks get most of the papers, as in the field. Each paper has about 25 results: its own,
quotes of earlier papers (one in fifty miscopied), a rerun and ablations. Reading, the model and
linking are skipped; identity, citations, boards and ranks are the real ones.
"""

import argparse
import hashlib
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, product
from pathlib import Path

from kgbuild.document import Cell, Document, Reference, Section, Table
from kgbuild.extraction import Entity, Extraction, Mention, Relation
from kgbuild.link.catalog import Catalog
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.result import Link, Name, Reading, Result
from kgbuild.store import ReadPaper, Source, Store
from kgbuild.store.records import Linked

FIRST_YEAR, YEARS = 2015, 10
SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
TOPICS = ["Attention", "Convolutions", "Distillation", "Pretraining", "Retrieval", "Sparsity"]
MANNERS = ["Adaptive", "Deep", "Efficient", "Robust", "Scalable", "Simple"]


@dataclass
class Score:
    method: Name
    values: list[float]  # one for each metric of the benchmark
    reference: Reference | None = None


@dataclass
class Benchmark:
    task: Name
    dataset: Name
    metrics: list[Name]
    published: list[Score] = field(default_factory=list)


def generate(db: Path, papers: int, seed: int = 0) -> None:
    with Store(db, create=True) as store:
        linker = Linker.for_store(store)
        stream = fictional_papers(linker, papers, seed)
        for start in range(0, papers, 200):
            with store.transaction():  # one for many papers is quicker
                for _ in range(min(200, papers - start)):
                    save_paper(store, *next(stream), linker)
        refresh(store, linker)


def add_one_paper(db: Path) -> None:
    """Its benchmarks are among the graph's largest, if that was generated with the seed 0."""
    with Store(db) as store:
        linker = Linker.for_store(store)
        source, paper = next(fictional_papers(linker, 100, seed=0))
        source.path, source.sha256 = "/fictional/added.tex", "0" * 64
        paper.document.arxiv_id, paper.document.title = "2512.99999", "One More Fictional Paper"
        save_paper(store, source, paper, linker)
        refresh(store, linker)


def fictional_papers(linker: Linker, count: int, seed: int) -> Iterator[tuple[Source, ReadPaper]]:
    """Papers in order of date, spread so that `count` of them span ten years. Never runs out."""
    chance = random.Random(seed)
    catalog = linker.catalog
    benchmarks = choose_benchmarks(catalog, chance, max(3, count // 8))
    popularity = list(accumulate(1 / (rank + 3) for rank in range(len(benchmarks))))
    for number in range(sys.maxsize):
        drawn = chance.choices(range(len(benchmarks)), cum_weights=popularity, k=3)
        chosen = [benchmarks[index] for index in sorted(set(drawn))]
        progress = min(number, count - 1) / count
        document, extraction, names, results = paper(catalog, chance, number, progress, chosen)
        sha256 = hashlib.sha256(f"{seed} {number}".encode()).hexdigest()
        source = Source(
            path=f"/fictional/{document.arxiv_id}.tex",
            format="latex",
            reader="latex",
            sha256=sha256,
        )
        yield source, ReadPaper(document, extraction, Linked(linker.version, results, names))


def choose_benchmarks(catalog: Catalog, chance: random.Random, count: int) -> list[Benchmark]:
    boards = [board for board in catalog.leaderboards if board.metrics]
    chance.shuffle(boards)
    benchmarks: dict[str, Benchmark] = {}
    for board in boards:
        task, dataset = catalog.name("task", board.task), catalog.name("dataset", board.dataset)
        metrics = {
            name.key: name for name in (catalog.name("metric", m) for m in board.metrics[:2])
        }
        if catalog.ito_paths(task) and len(benchmarks) < count:
            benchmarks.setdefault(dataset.key, Benchmark(task, dataset, list(metrics.values())))
    return list(benchmarks.values())


def word(number: int) -> str:
    """A different pronounceable word for each number."""
    number = number * 7919 % len(SYLLABLES) ** 4
    return "".join(SYLLABLES[number // 70**place % 70] for place in range(4)).title()


def paper(
    catalog: Catalog, chance: random.Random, number: int, progress: float, chosen: list[Benchmark]
) -> tuple[Document, Extraction, list[Name], list[Result]]:
    year, month = divmod(int(progress * YEARS * 12), 12)
    year += FIRST_YEAR
    method = catalog.name("method", word(number + 1) + "Net")
    title = f"{method.name}: {chance.choice(MANNERS)} {chance.choice(TOPICS)} for "
    document = Document(
        title=title + chosen[0].task.name,
        authors=[f"{word(n + 9)[:4]} {word(n)}" for n in chance.sample(range(number + 20), 3)],
        year=year,
        arxiv_id=f"{year % 100}{month + 1:02}.{number % 100_000:05}",
    )
    own = Reference(f"r{number}", "", document.title, document.authors, year, document.arxiv_id)
    references: dict[str, Reference] = {}
    results: list[Result] = []
    for benchmark in chosen:
        values = [round(chance.gauss(60 + 25 * progress, 3), 2) for _ in benchmark.metrics]
        rows = table_rows(catalog, chance, benchmark, Score(method, values))
        table = Table(f"t{len(document.tables) + 1}", [], str(len(document.tables) + 1))
        results += fill_table(table, chance, benchmark, rows)
        document.tables.append(table)
        references |= {row.reference.key: row.reference for _, row in rows if row.reference}
        benchmark.published.append(Score(method, values, own))
    document.references = list(references.values())
    extraction, names = write_text(document, method, chosen)
    return document, extraction, names, results


def table_rows(
    catalog: Catalog, chance: random.Random, benchmark: Benchmark, own: Score
) -> list[tuple[str, Score]]:
    def moved(score: Score, by: float, method: Name | None = None) -> Score:
        values = [round(value + by, 2) for value in score.values]
        return Score(method or score.method, values, score.reference)

    recent = benchmark.published[-30:]
    earlier = chance.sample(recent, min(len(recent), 5))
    rows = [("quoted", moved(score, 0.3 * (chance.random() < 0.02))) for score in earlier[:4]]
    rows += [("reproduced", moved(score, chance.uniform(-1.5, -0.1))) for score in earlier[4:]]
    ablated = catalog.name("method", f"{own.method.name} w/o {chance.choice(TOPICS).lower()}")
    return [*rows, ("ablation", moved(own, chance.uniform(-3, -0.5), ablated)), ("own", own)]


def fill_table(
    table: Table, chance: random.Random, benchmark: Benchmark, rows: list[tuple[str, Score]]
) -> Iterator[Result]:
    table.caption = f"Test results on {benchmark.dataset.name}."
    headers = ["Method", *(metric.name for metric in benchmark.metrics)]
    table.cells += [Cell(text, 0, col) for col, text in enumerate(headers)]
    for row, (kind, score) in enumerate(rows, 1):
        cited = score.reference.key if score.reference else None
        table.cells.append(Cell(score.method.name, row, 0, citations=(cited,) if cited else ()))
        for col, (metric, value) in enumerate(zip(benchmark.metrics, score.values, strict=True), 1):
            table.cells.append(Cell(f"{value:.2f}", row, col, bold=kind == "own"))
            reading = Reading(
                value=value,
                printed=f"{value:.2f}",
                dataset_text=benchmark.dataset.name,
                metric_text=metric.name,
                method_text=score.method.name,
                method=score.method.name,
                split="test",
                role="own" if kind == "ablation" else kind,
                ablation=kind == "ablation",
                cited=cited,
                table_id=table.table_id,
                row=row,
                col=col,
                bold=kind == "own",
            )
            yield Result(
                reading=reading,
                task=benchmark.task,
                dataset=benchmark.dataset,
                metric=metric,
                method=score.method,
                split="test",
                higher_is_better=True,
                links=(Link(benchmark.task.name, benchmark.dataset.name, metric.name, 0.9),),
                headline=kind == "own",
                confidence=round(chance.uniform(0.8, 1), 3),
            )


def write_text(
    document: Document, method: Name, chosen: list[Benchmark]
) -> tuple[Extraction, list[Name]]:
    extraction, names = Extraction(), []

    def entity(name: Name) -> int:
        if name not in names:
            names.append(name)
            extraction.entities.append(Entity(name.type, (name.name,), 0.9, True))
        return names.index(name)

    def section(heading: str, *pieces: str | Name) -> None:
        text = ""
        for piece in pieces:
            if isinstance(piece, Name):
                span = len(text), len(text) + len(piece.name)
                extraction.mentions.append(Mention(len(document.sections), *span, entity(piece)))
            text += piece if isinstance(piece, str) else piece.name
        kind = "body" if document.sections else "abstract"
        document.sections.append(Section(heading, text, kind=kind))

    section("Abstract", "This fictional paper presents ", method, " for ", chosen[0].task, ".")
    for benchmark in chosen:
        task, dataset, metric = benchmark.task, benchmark.dataset, benchmark.metrics[0]
        section("Experiments", "For ", task, " we test ", method, " on ", dataset, " by ", metric)
        extraction.relations.append(Relation(*map(entity, (task, dataset, metric, method)), 0.8))
    return extraction, names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("db", type=Path)
    parser.add_argument("--papers", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.db.exists():
        parser.error(f"{arguments.db} exists; fictional papers go into a new database only")
    generate(arguments.db, arguments.papers, arguments.seed)


if __name__ == "__main__":
    main()
