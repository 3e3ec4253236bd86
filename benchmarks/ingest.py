"""Time a whole ingest against one fp32 BERT-base pass over the same papers' text.

    python benchmarks/ingest.py --latex $DATA/latex --pdf $DATA/papers/pdf
    python benchmarks/ingest.py --latex $DATA/sota/train --papers 5000 --only growth --keep big.db
    python benchmarks/ingest.py --latex $DATA/sota/dev --only probe --graph big.db

Each folder holds one paper an entry. Every ingest is the real command in a new process, start-up
included. The baseline has the same cores; its imports, loading and tokenising are not counted. It
is timed on an even sample of the papers' 512-token windows and scaled to all of their tokens.
"""

import argparse
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil
import pypdfium2
from measure import command, memory

import kgbuild
from kgbuild.extract.folder import model_version
from kgbuild.pipeline.pool import affordable_workers
from kgbuild.resolve import Linker
from kgbuild.store import Store, connect_readonly

USUAL_PARTS = ("start", "rerun", "large", "ratio")
PARTS = ("growth", "probe", "relink", *USUAL_PARTS)
WINDOW = 512
BATCH = 4
WARMING_UP = 20  # papers, by which every worker has loaded the model


def sample(folder: Path, count: int) -> list[Path]:
    entries = sorted(path for path in folder.iterdir() if path.is_dir() or path.suffix == ".pdf")
    return entries[:: max(1, len(entries) // count)][:count]


def baseline_seconds(db: Path, encoder: str, most_windows: int) -> tuple[float, int]:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(affordable_workers())
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, dtype=torch.float32).eval()
    texts = [text for (text,) in connect_readonly(db).execute("SELECT text FROM sections")]
    tokens = [
        token for ids in tokenizer(texts, add_special_tokens=False).input_ids for token in ids
    ]
    # Full windows with no padding: the cheapest way to pass the text through.
    windows = torch.tensor(tokens[: len(tokens) // WINDOW * WINDOW]).view(-1, WINDOW)
    timed = windows[:: max(1, len(windows) // most_windows)][:most_windows]
    with torch.inference_mode():
        model(timed[:1])
        start = time.perf_counter()
        for batch in timed.split(BATCH):
            model(batch)
    return (time.perf_counter() - start) * len(tokens) / timed.numel(), len(tokens)


def ratio(name: str, papers: list[Path], db: Path, options: argparse.Namespace) -> None:
    seconds, peak = command("ingest", *papers, "--db", db, "--device", options.device)
    print(
        f"{name}: {len(papers)} papers in {seconds:.1f} s, {len(papers) / seconds:.1f} a second,"
        f" peak memory {peak:.0f} MB",
        flush=True,
    )
    if options.windows:
        baseline, tokens = baseline_seconds(db, options.encoder, options.windows)
        print(f"  baseline: {baseline:.0f} s for {tokens:,} tokens; {baseline / seconds:.1f}x")


def start(paper: Path, db: Path) -> None:
    seconds, peak = command("ingest", paper, "--db", db)
    print(f"one paper from a cold start: {seconds:.1f} s, peak memory {peak:.0f} MB")
    query = ["query", "sql", "select count(*) from results", "--db", db]
    for name, arguments in (("--help", ["--help"]), ("query sql", query)):
        median = statistics.median(command(*arguments)[0] for _ in range(5))
        print(f"kgbuild {name}: {median:.2f} s")


def rerun(db: Path, files: int) -> None:
    """The files are as long as papers, but nearly all comment, so that the first run is short."""
    folder = db.with_suffix("")
    folder.mkdir()
    for number in range(files):
        body = rf"\title{{Paper {number}}}\begin{{document}}Text {number}.\end{{document}}"
        (folder / f"{number}.tex").write_text("% \\emph{Some} words.\n" * 3000 + body)
    command("ingest", folder, "--db", db)
    seconds, peak = command("ingest", folder, "--db", db)
    print(f"re-run on {files:,} unchanged sources: {seconds:.2f} s, peak memory {peak:.0f} MB")


def large(pdfs: list[Path], scratch: Path, pages: int) -> None:
    """Two theses at once, each made of the pages of many papers, at two lengths."""
    for length in (pages // 5, pages):
        theses = [scratch / f"thesis-{length}-{number}.pdf" for number in range(2)]
        bind(pdfs, length, theses[0])
        bind(pdfs[::-1], length, theses[1])
        seconds, peak = command("ingest", *theses, "--jobs", 2, "--db", scratch / f"{length}.db")
        print(f"two theses of {length} pages: {seconds:.1f} s, peak memory {peak:.0f} MB")


def bind(pdfs: list[Path], pages: int, thesis: Path) -> None:
    with closing(pypdfium2.PdfDocument.new()) as whole:
        parts = cycle(pdfs)
        while len(whole) < pages:
            with closing(pypdfium2.PdfDocument(next(parts))) as part:
                whole.import_pages(part, list(range(min(len(part), pages - len(whole)))))
        whole.save(thesis)


class Mark(NamedTuple):
    """The state of an ingest after some paper."""

    seconds: float
    writer_seconds: float  # of CPU time
    memory: int


def marks_of(papers: list[Path], db: Path, device: str) -> list[Mark]:
    """Ingest here. One mark before the first paper, one after each, and one after the ranking."""
    marks: dict[int, Mark] = {}
    process = psutil.Process()

    def mark(memory: int) -> Mark:
        return Mark(time.perf_counter(), time.process_time(), memory)

    def note(progress) -> None:
        if progress.stage == "reading":  # the memory takes milliseconds to find, so not each time
            marks[progress.done] = mark(0 if progress.done % 10 else memory(process))

    kgbuild.Graph(db).ingest(papers, device=device, progress=note)
    return [*marks.values(), mark(0)]


def a_paper(marks: list[Mark], papers: int) -> str:
    passed = (marks[-1].seconds - marks[0].seconds) / papers * 1e3
    writing = (marks[-1].writer_seconds - marks[0].writer_seconds) / papers * 1e3
    return f"{passed:.1f} ms a paper ({writing:.1f} ms of the writer's CPU)"


def growth(papers: list[Path], db: Path, device: str) -> None:
    """Papers differ in length, so the time is also given for each million characters of text."""
    marks = marks_of(papers, db, device)
    lengths = connect_readonly(db).execute(
        "SELECT (SELECT total(length(text)) FROM sections s WHERE s.paper_id = p.paper_id)"
        " FROM paper_rows p ORDER BY id"
    )
    characters = [length for (length,) in lengths]
    total = len(characters)
    span = max(1, total // 5)
    for first in (min(WARMING_UP, span), total - span):
        part = marks[first : first + span + 1]
        peak = max(mark.memory for mark in part) / 1e6
        pace = (part[-1].seconds - part[0].seconds) / sum(characters[first : first + span]) * 1e6
        print(
            f"papers {first + 1} to {first + span}: {a_paper(part, span)},"
            f" {pace:.2f} s a million characters, {peak:.0f} MB"
        )
    print(f"ranking at the end: {a_paper(marks[-2:], total)}")
    print(f"database: {db.stat().st_size / total / 1e3:.0f} kB a paper")


def probe(papers: list[Path], graph: Path, small: Path, copy: Path, device: str) -> None:
    """The same papers into a new graph, and into a copy of a large one that has none of them."""
    with closing(connect_readonly(graph)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    # Whichever version made the graph, this ingest must not spend its time on redoing it.
    with Store(copy) as store, store.transaction():
        execute = store.connection.execute
        execute("UPDATE source_rows SET model_version = ?", [model_version()])
        execute("UPDATE paper_rows SET link_version = ?", [Linker.for_store(store).version])
        (size,) = store.column("SELECT count(*) FROM paper_rows")
    for name, db in (("a new graph", small), (f"a graph of {size:,} papers", copy)):
        marks = marks_of(papers, db, device)
        timed = marks[min(WARMING_UP, len(papers) // 2) : -1]
        peak = max(mark.memory for mark in marks) / 1e6
        print(f"{len(papers)} papers into {name}: {a_paper(timed, len(timed) - 1)}, {peak:.0f} MB")
        print(f"  ranking at the end: {a_paper(marks[-2:], len(papers))}", flush=True)


def relink(papers: list[Path], db: Path) -> None:
    """What follows an upgrade. The papers are ingested first, unless the probe has left them."""
    command("ingest", *papers, "--db", db)
    for jobs in sorted({1, affordable_workers()}):
        with Store(db) as store, store.transaction():
            store.connection.execute("UPDATE paper_rows SET link_version = 'older'")
        seconds, peak = command("ingest", "--db", db, "--jobs", jobs)
        print(f"linking {len(papers)} papers again, --jobs {jobs}: {seconds:.1f} s, {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--latex", type=Path, help="a folder of LaTeX trees")
    parser.add_argument("--pdf", type=Path, help="a folder of PDFs")
    parser.add_argument("--papers", type=int, default=100, help="the most to take from each")
    parser.add_argument("--files", type=int, default=1000, help="how many for the re-run")
    parser.add_argument("--pages", type=int, default=500, help="of a thesis")
    parser.add_argument("--graph", type=Path, help="the large graph for the probe")
    parser.add_argument("--keep", type=Path, help="where to leave the graph of the growth run")
    parser.add_argument("--windows", type=int, default=24, help="to time the baseline on; 0: none")
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=USUAL_PARTS)
    options = parser.parse_args()
    folders = {"LaTeX": options.latex, "PDF": options.pdf}
    sets = {name: sample(folder, options.papers) for name, folder in folders.items() if folder}
    if not sets:
        parser.error("give --latex, --pdf or both")
    if "probe" in options.only and not options.graph:
        parser.error("the probe needs --graph")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists")
    first, last = next(iter(sets.values())), next(reversed(sets.values()))
    print(f"{affordable_workers()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        small = Path(scratch, "small.db")
        # These go first, while this process does not yet hold the baseline's memory.
        if "growth" in options.only:
            growth(first, options.keep or Path(scratch, "growth.db"), options.device)
        if "probe" in options.only:
            probe(first, options.graph, small, Path(scratch, "copy.db"), options.device)
        if "relink" in options.only:
            relink(first, small)
        if "start" in options.only:
            start(last[0], Path(scratch, "start.db"))
        if "rerun" in options.only:
            rerun(Path(scratch, "rerun.db"), options.files)
        if "large" in options.only and options.pdf:
            large(sets["PDF"], Path(scratch), options.pages)
        if "ratio" in options.only:
            for name, papers in sets.items():
                ratio(name, papers, Path(scratch, f"{name}.db"), options)


if __name__ == "__main__":
    main()
