"""Time a whole ingest against one fp32 BERT-base pass over the same papers' text.

    python benchmarks/ingest.py --latex $DATA/latex --pdf $DATA/papers/pdf
    python benchmarks/ingest.py --latex $DATA/train --papers 5000 --only growth

Each folder holds one paper an entry. Every ingest is the real command in a new process, start-up
included. The baseline has the same cores; its imports, loading and tokenising are not counted. It
is timed on an even sample of the papers' 512-token windows and scaled to all of their tokens.
"""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import kgbuild
from kgbuild.pipeline.machine import affordable_workers
from kgbuild.store import connect_readonly

PARTS = ("ratio", "start", "rerun", "growth")
WINDOW = 512
BATCH = 4


def command(*arguments) -> tuple[float, float]:
    """The seconds that a kgbuild command takes, and the peak memory of all its processes in MB."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        line = [sys.executable, "-m", "kgbuild", *map(str, arguments)]
        process = psutil.Popen(line, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, memory(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
        seconds = time.perf_counter() - start
        if process.returncode not in (0, 1):
            log.seek(0)
            sys.exit(log.read().decode())
    return seconds, peak / 1e6


def memory(process: psutil.Process) -> int:
    """Resident bytes, with the libraries that the processes share counted in each."""
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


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


def growth(papers: list[Path], db: Path, device: str) -> None:
    """Papers differ in length, so the time is also given for each million characters of text."""
    marks: dict[int, tuple[float, int]] = {}

    def note(progress) -> None:
        if progress.stage == "reading":
            marks[progress.done] = time.perf_counter(), memory(psutil.Process())

    kgbuild.Graph(db).ingest(papers, device=device, progress=note)
    ranking = time.perf_counter() - marks[max(marks)][0]
    lengths = connect_readonly(db).execute(
        "SELECT (SELECT total(length(text)) FROM sections s WHERE s.paper_id = p.paper_id)"
        " FROM paper_rows p ORDER BY id"
    )
    characters = [length for (length,) in lengths]
    total = len(characters)
    span = max(1, total // 5)
    for first in (min(50, span), total - span):
        seconds = marks[first + span][0] - marks[first][0]
        peak = max(marks[done][1] for done in range(first, first + span + 1))
        print(
            f"papers {first + 1} to {first + span}: {seconds / span:.3f} s a paper,"
            f" {seconds / sum(characters[first : first + span]) * 1e6:.2f} s a million characters,"
            f" {peak / 1e6:.0f} MB"
        )
    print(f"ranking at the end: {ranking / total:.3f} s a paper")
    print(f"database: {db.stat().st_size / total / 1e3:.0f} kB a paper")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--latex", type=Path, help="a folder of LaTeX trees")
    parser.add_argument("--pdf", type=Path, help="a folder of PDFs")
    parser.add_argument("--papers", type=int, default=100, help="the most to take from each")
    parser.add_argument("--files", type=int, default=1000, help="how many for the re-run")
    parser.add_argument("--windows", type=int, default=24, help="to time the baseline on; 0: none")
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args()
    folders = {"LaTeX": options.latex, "PDF": options.pdf}
    sets = {name: sample(folder, options.papers) for name, folder in folders.items() if folder}
    if not sets:
        parser.error("give --latex, --pdf or both")
    first, last = next(iter(sets.values())), next(reversed(sets.values()))
    print(f"{affordable_workers()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        # Growth goes first, while this process does not yet hold the baseline's memory.
        if "growth" in options.only:
            growth(first, Path(scratch, "growth.db"), options.device)
        if "start" in options.only:
            start(last[0], Path(scratch, "start.db"))
        if "rerun" in options.only:
            rerun(Path(scratch, "rerun.db"), options.files)
        if "ratio" in options.only:
            for name, papers in sets.items():
                ratio(name, papers, Path(scratch, f"{name}.db"), options)


if __name__ == "__main__":
    main()
