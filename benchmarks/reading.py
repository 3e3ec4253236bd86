"""How many of the scores that Papers with Code lists are read, and as what; and at what cost.

    python benchmarks/reading.py $DATA/sota/dev [--papers 600]

Only labels of three or more digits that stand in a table cell count, since a shorter number is in
many cells by chance.
Only the table model is run. The cost is compared with that of parsing the LaTeX.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from kgbuild.errors import ReadError
from kgbuild.extraction import Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.numbers import parse_numbers
from kgbuild.read.latex import read_latex
from kgbuild.results import read_results
from kgbuild.training.sota import paper_folders, read_labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--papers", type=int, default=600)
    arguments = parser.parse_args()

    catalog = Catalog.load()
    catalog.find("The first search builds the dictionary.")
    counts: Counter[str] = Counter()
    parsing = reading = 0.0
    for folder in paper_folders(arguments.corpus)[: arguments.papers]:
        start = time.process_time()
        try:
            document = read_latex(min(folder.glob("*.tex")), folder)
        except ReadError:
            continue
        parsed = time.process_time()
        readings = read_results(document, Extraction(), catalog)
        parsing += parsed - start
        reading += time.process_time() - parsed
        cells = (cell for table in document.tables for cell in table.cells)
        printed = {number.value for cell in cells for number in parse_numbers(cell.text)}
        labels = {
            x.value
            for x in read_labels(folder)
            if len(str(x.value).replace(".", "").strip("0")) > 2
        } & printed
        own = [r for r in readings if r.role == "own"]
        counts.update(
            papers=1,
            labels=len(labels),
            read=len(labels & {r.value for r in readings}),
            own=len(labels & {r.value for r in own}),
            main=len(labels & {r.value for r in own if not r.ablation}),
        )

    print(f"{counts['labels']} listed scores in the tables of {counts['papers']} papers")
    for key, meaning in (("read", "read"), ("own", "as own"), ("main", "as own, not ablation")):
        print(f"{100 * counts[key] / counts['labels']:5.1f}% {meaning}")
    milliseconds = 1000 * reading / counts["papers"]
    print(f"{milliseconds:5.1f} ms of CPU a paper, {reading / parsing:.1f} times the parsing")


if __name__ == "__main__":
    main()
