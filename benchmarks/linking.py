"""Time the linker against the stage before it, and check that its confidence is calibrated.

Usage: python benchmarks/linking.py SOTA_FOLDER [--papers N]
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from kgbuild.errors import ReadError
from kgbuild.extraction import Extraction
from kgbuild.link import link_results
from kgbuild.link.catalog import Catalog
from kgbuild.read.latex import read_latex
from kgbuild.results import read_results
from kgbuild.training.sota import paper_folders, read_labels, same_value


def main(corpus: Path, papers: int) -> None:
    catalog = Catalog.load()
    folders = paper_folders(corpus)[:papers]
    reading = linking = 0.0
    bins = defaultdict(list)
    for folder in folders:
        try:
            document = read_latex(folder / f"{folder.name}.tex", folder)
        except ReadError:
            continue
        start = time.process_time()
        readings = read_results(document, Extraction(), catalog)
        middle = time.process_time()
        results = link_results(document, readings, catalog)
        reading, linking = reading + middle - start, linking + time.process_time() - middle
        labels = read_labels(folder)
        for result in results:
            if labels and result.headline and result.linked:
                board = result.task.name, result.dataset.name, result.metric.name
                values = (label.value for label in labels if label[:3] == board)
                listed = any(same_value(result.reading.value, value) for value in values)
                bins[min(int(result.confidence * 5), 4)].append((result.confidence, listed))
    print(f"linking: {1000 * linking / len(folders):.0f} ms of CPU a paper, loading included")
    print(f"ratio to reading the results: {linking / reading:.2f}")
    print("headlines  mean confidence  listed by PwC")
    for _, rows in sorted(bins.items()):
        confidence, share = map(mean, zip(*rows, strict=True))
        print(f"{len(rows):9}  {confidence:15.2f}  {share:13.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--papers", type=int, default=600)
    arguments = parser.parse_args()
    main(arguments.corpus, arguments.papers)
