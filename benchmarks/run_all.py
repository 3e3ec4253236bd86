"""Run every benchmark and scorer whose figure the docs state. It takes about half an hour.

DATA holds papers/, sota/ and corpora/, as docs/speed.md describes. The scorers are looked for in
score/ beside it. The archives and the peers' environment go to build/bench.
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


def python(*arguments, allowed=(0,), **options):
    print("\n$ python", *arguments, flush=True)
    status = subprocess.run([sys.executable, *map(str, arguments)], **options).returncode
    if status not in allowed:
        sys.exit(status)


def ingest(folder):
    db = WORK / "graphs" / f"{folder.name}.db"
    python("-m", "kgbuild", "ingest", folder, "--db", db, allowed=(0, 1))
    return db


def speed(pdfs, trees):
    peer = WORK / "peer" / "bin" / "python"
    if not peer.exists():
        venv.create(peer.parents[1], with_pip=True)
    subprocess.run(
        [peer, "-m", "pip", "-q", "install", "pymupdf4llm", "pymupdf-layout"], check=True
    )
    python(HERE / "ingest.py", "--latex", trees, "--pdf", pdfs)
    python(HERE / "pdf.py", pdfs, "--peer", peer)
    python(HERE / "latex.py", trees)
    python(HERE / "graph.py")
    python(HERE / "browse.py")


def accuracy(data, scorers, pdfs, trees, dev):
    from_latex, from_pdf = ingest(dev), ingest(pdfs)
    without_model = WORK / "graphs" / "without-model.db"
    python(HERE / "without_model.py", from_latex, without_model)
    for graph in (from_latex, without_model):
        python(scorers / "results.py", dev, graph)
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
    parser.add_argument("--only", choices=["speed", "accuracy"])
    args = parser.parse_args()
    data = args.data.resolve()
    shutil.rmtree(WORK / "graphs", ignore_errors=True)
    (WORK / "graphs").mkdir(parents=True)
    for archive, folder in (("papers/latex.tar.xz", WORK / "latex"), ("sota/dev.tar.xz", WORK)):
        with tarfile.open(data / archive) as members:
            members.extractall(folder, filter="data")
    pdfs, trees = data / "papers" / "pdf", WORK / "latex"
    if args.only != "accuracy":
        speed(pdfs, trees)
    if args.only != "speed":
        accuracy(data, data.parent / "score", pdfs, trees, WORK / "dev")


if __name__ == "__main__":
    main()
