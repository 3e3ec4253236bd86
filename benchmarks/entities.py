"""Check the model's entities on real PDFs.

Prints how far the salient entities of a paper read from PDF and from LaTeX agree, and a seeded draw
of linked mentions, each in its sentence, to be judged by reading.
"""

import argparse
import random
import re
from pathlib import Path

import kgbuild
from kgbuild.extract.model import Model
from kgbuild.link import link_entities
from kgbuild.link.catalog import Catalog


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path, help="a folder of PDFs named by arXiv ID")
    parser.add_argument("latex", type=Path, nargs="+", help="folders of trees named by arXiv ID")
    parser.add_argument("--draw", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    model, catalog = Model.load(), Catalog.load()
    trees = {re.sub(r"v\d+$", "", tree.name): tree for top in args.latex for tree in top.iterdir()}

    def analyse(path):
        document = kgbuild.read(path)
        (extraction,) = model.extract([document])
        names = link_entities(extraction, catalog)
        salient = {
            (name.type, name.key)
            for name, entity in zip(names, extraction.entities, strict=True)
            if entity.salient
        }
        return document, extraction, names, salient

    linked, papers, shared, total = [], 0, 0, 0
    for path in sorted(args.pdfs.glob("*.pdf")):
        document, extraction, names, salient = analyse(path)
        linked += [
            (names[mention.entity], document.sections[mention.section].text, mention)
            for mention in extraction.mentions
            if names[mention.entity].pwc_id
        ]
        if path.stem in trees:
            other = analyse(trees[path.stem])[-1]
            papers += 1
            shared += len(salient & other)
            total += len(salient) + len(other)

    for number, (name, text, at) in enumerate(random.Random(args.seed).sample(linked, args.draw)):
        before, after = text[max(at.start - 40, 0) : at.start], text[at.end : at.end + 25]
        line = f"{before}«{text[at.start : at.end]}»{after} => {name.type} {name.name}"
        print(number + 1, " ".join(line.split()), f"({name.pwc_id})")
    print(f"salient entities, PDF against LaTeX: F1 {200 * shared / total:.1f} on {papers} papers")


if __name__ == "__main__":
    main()
