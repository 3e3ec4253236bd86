"""Copy a graph with its results read again without the model's entities, to score what they add.

python benchmarks/without_model.py graph.db without.db
"""

import argparse
from pathlib import Path

from kgbuild.extraction import Extraction
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.store import Store, load_document
from kgbuild.store.records import ReadPaper
from kgbuild.store.sources import known_sources


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    linker, nothing = Linker(), Extraction()
    with Store(args.graph) as graph, Store(args.output, create=True) as output:
        for source in known_sources(graph).values():
            if source.paper_id:
                document = load_document(graph.connection, source.paper_id)
                paper = ReadPaper(document, nothing, linker.link(document, nothing))
                save_paper(output, source, paper, linker)
        refresh(output, linker)


if __name__ == "__main__":
    main()
