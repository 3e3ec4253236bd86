"""Run every benchmark and scorer whose figure the docs state. It takes about an hour and a half.

DATA holds the folders that docs/speed.md describes. The scorers are looked for in
score/ beside it. The archives and the peers' environment go to build/bench. A step that fails,
or misses a required figure, is named at the end and does not stop the others.
"""

import argparse
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

HERE = Path(__file__).parent
WORK = HERE.parent / "build" / "bench"
PARTS = ("speed", "scale", "accuracy")
# For --quick. They come last on the command line, so they override any other size.
TINY = {
    "ingest.py": ["--papers", 6, "--files", 10, "--pages", 10, "--windows", 1],
    "pdf.py": ["--papers", 1],
    "latex.py": ["--papers", 1],
    "graph.py": ["--papers", 100],
    "browse.py": ["--papers", 100, "--repeats", 1],
    "export.py": ["--papers", 100],
}

failed = []


def python(*arguments, allowed=(0,), **options):
    print("\n$ python", *arguments, flush=True)
    status = subprocess.run([sys.executable, *map(str, arguments)], **options).returncode
    if status not in allowed:
        failed.append(" ".join(map(str, arguments)))


def ingest(folder):
    db = WORK / "graphs" / f"{folder.name}.db"
    python("-m", "kgbuild", "ingest", folder, "--db", db, allowed=(0, 1))
    return db


def speed(benchmark, pdfs, trees):
    peer = WORK / "peer" / "bin" / "python"
    if not peer.exists():
        venv.create(peer.parents[1], with_pip=True)
    subprocess.run(
        [peer, "-m", "pip", "-q", "install", "pymupdf4llm", "pymupdf-layout"], check=True
    )
    benchmark("ingest.py", "--latex", trees, "--pdf", pdfs)
    benchmark("pdf.py", pdfs, "--peer", peer)
    benchmark("latex.py", trees)
    benchmark("graph.py")
    benchmark("browse.py")


def scale(benchmark, train, dev):
    large = WORK / "graphs" / "large.db"
    benchmark("ingest.py", "--latex", train, "--papers", 5000, "--only", "growth", "--keep", large)
    benchmark("ingest.py", "--latex", dev, "--only", "probe", "relink", "--graph", large)
    benchmark("browse.py", "--db", large)
    benchmark("browse.py", "--papers", 100_000)
    benchmark("export.py")


def unpack(archive, folder):
    with tarfile.open(archive) as members:
        members.extractall(folder, filter="data")


def accuracy(data, scorers, pdfs, trees, dev):
    from_latex, from_pdf = ingest(dev), ingest(pdfs)
    python(HERE / "boards.py", data / "tables", scorers)
    python(scorers / "results.py", dev, from_latex)
    for graph in (from_latex, from_pdf):
        python(scorers / "results.py", dev, graph, "--only", pdfs)
    python(scorers / "tables.py", data / "papers" / "table-rows.jsonl", from_pdf)
    python(HERE / "reading.py", dev)
    python(HERE / "entities.py", pdfs, dev, trees)

    corpora = data / "corpora"
    tables = corpora / "mltables" / "train.json.gz"
    python(scorers / "cells.py", "write", tables, WORK / "cells")
    python(scorers / "cells.py", "score", tables, ingest(WORK / "cells"))
    scirex, predictions = corpora / "scirex" / "dev.jsonl.gz", WORK / "predictions.jsonl"
    with predictions.open("w") as output:
        python("-m", "kgbuild", "model", "predict", scirex, stdout=output)
    python(scorers / "scirex.py", scirex, predictions)
    python(
        *("-m", "kgbuild", "model", "evaluate", scirex),
        *("--seen", corpora / "scirex" / "train.jsonl.gz"),
        *("--tdmsci", corpora / "tdmsci" / "test_500_v2.conll.gz"),
        *("--scier", corpora / "scier" / "PLM" / "test.jsonl.gz"),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--quick", action="store_true", help="tiny timings, to see that they run")
    args = parser.parse_args()
    data = args.data.resolve()
    shutil.rmtree(WORK / "graphs", ignore_errors=True)
    (WORK / "graphs").mkdir(parents=True)
    pdfs, trees, dev = data / "papers" / "pdf", WORK / "latex", WORK / "dev"
    unpack(data / "papers" / "latex.tar.xz", trees)
    unpack(data / "sota" / "dev.tar.xz", WORK)

    def benchmark(script, *arguments):
        python(HERE / script, *arguments, *(TINY[script] if args.quick else []))

    if "speed" in args.only:
        speed(benchmark, pdfs, trees)
    if "scale" in args.only:
        for archive in (data / "sota").glob("train-*.tar.xz"):
            unpack(archive, WORK)
        scale(benchmark, WORK / "train", dev)
    if "accuracy" in args.only:
        accuracy(data, data.parent / "score", pdfs, trees, dev)
    if failed:
        sys.exit("\n  ".join(["\nThese failed:", *failed]))


if __name__ == "__main__":
    main()
