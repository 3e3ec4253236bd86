"""CPU time of the PDF reader against pymupdf4llm, on the same papers in the same run.

    python -m venv peer && peer/bin/pip install pymupdf4llm pymupdf-layout
    python benchmarks/pdf.py FOLDER --peer peer/bin/python

pymupdf4llm is under the AGPL, so it lives in an environment of its own. Each reader first reads one
paper untimed, so that imports and the loading of models count for neither.
"""

import argparse
import json
import random
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pypdfium2

from kgbuild.read.pdf import read_pdf

PEER = """
import json, sys, time
import pymupdf.layout  # turns on the layout model, which finds tables without rules
import pymupdf4llm

paths = sys.argv[1:]
pymupdf4llm.to_markdown(paths[0], pages=[0], use_ocr=False)
start = time.process_time()
for path in paths:
    pymupdf4llm.to_markdown(path, use_ocr=False)
print(json.dumps({"seconds": time.process_time() - start, "version": pymupdf4llm.__version__}))
"""


def count_pages(path: Path) -> int:
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return len(pdf)


def time_ours(paths: list[Path]) -> float:
    read_pdf(paths[0])
    start = time.process_time()
    for path in paths:
        read_pdf(path)
    return time.process_time() - start


def time_peer(python: Path, paths: list[Path]) -> tuple[float, str]:
    run = subprocess.run(
        [python, "-c", PEER, *paths], stdout=subprocess.PIPE, text=True, check=True
    )
    report = json.loads(run.stdout.splitlines()[-1])
    return report["seconds"], report["version"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="a folder of PDFs")
    parser.add_argument("--peer", type=Path, help="a Python that has pymupdf4llm")
    parser.add_argument("--papers", type=int, default=12, help="size of the seeded sample")
    arguments = parser.parse_args()

    paths = sorted(arguments.folder.glob("*.pdf"))
    if not paths:
        parser.error(f"{arguments.folder} holds no PDF")
    paths = random.Random(0).sample(paths, min(arguments.papers, len(paths)))
    pages = sum(map(count_pages, paths))
    ours = time_ours(paths)
    print(f"{len(paths)} papers, {pages} pages")
    print(f"kgbuild: {1000 * ours / pages:.1f} ms of CPU a page")
    if arguments.peer:
        peer, version = time_peer(arguments.peer, paths)
        print(f"pymupdf4llm {version}: {1000 * peer / pages:.0f} ms of CPU a page")
        print(f"ratio: {peer / ours:.0f}x")


if __name__ == "__main__":
    main()
