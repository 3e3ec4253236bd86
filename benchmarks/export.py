"""The time and peak memory of each export and of the SPARQL index, on generated graphs.

    python benchmarks/export.py --papers 1000 10000

Each figure is of a whole command. The index is built, and then updated for one more paper.
"""

import argparse
import tempfile
from pathlib import Path

from generate import add_one_paper, generate
from measure import command

from kgbuild.graph.export import FORMATS

PARTS = (*FORMATS, "index")


def report(name: str, *arguments) -> None:
    seconds, peak = command(*arguments)
    print(f"  {name:32}{seconds:8.2f} s{peak:6.0f} MB", flush=True)


def index(db: Path) -> None:
    query = "query", "sparql", "ASK {}", "--db", db
    report("building the index", *query)
    report("a query with nothing to update", *query)
    add_one_paper(db)
    report("a query after one more paper", *query)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--papers", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args()
    for papers in options.papers:
        with tempfile.TemporaryDirectory() as folder:
            db = Path(folder, "generated.db")
            generate(db, papers)
            print(f"{papers:,} papers")
            for part in options.only:
                if part == "index":
                    index(db)
                else:
                    report(f"export {part}", "export", part, "--db", db)


if __name__ == "__main__":
    main()
