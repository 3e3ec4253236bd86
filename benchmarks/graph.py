"""Time the named SPARQL queries and the Turtle export against rdflib, on the same triples.

    python benchmarks/graph.py [--papers 1000]

kgbuild's query times are those of `run_sparql`: checking that the on-disk index is fresh, the
query and its rows. rdflib's leave out parsing the export, as kgbuild's leave out building the
index; both are printed. rdflib gets `--patience` seconds for each query. Where it is stopped, its
time is a lower bound and the answers are not compared. Stopping it needs a POSIX system.
"""

import argparse
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

import rdflib
from generate import generate

from kgbuild.graph.export import export
from kgbuild.graph.named import named_queries
from kgbuild.graph.sparql import run_sparql
from kgbuild.graph.sparql_guard import checked_query
from kgbuild.graph.terms import PREFIXES


class OutOfPatience(BaseException):
    """Not an Exception, which rdflib would swallow inside a FILTER."""


def timed(function, *arguments, **options):
    start = time.perf_counter()
    value = function(*arguments, **options)
    return time.perf_counter() - start, value


def rdflib_rows(graph, text, patience):
    def stop(*_):
        raise OutOfPatience

    def plain(term):
        value = None if term is None else term.toPython()
        return float(value) if isinstance(value, Decimal) else value

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, patience)
    try:
        return [tuple(map(plain, row)) for row in graph.query(text, initNs=PREFIXES)]
    except OutOfPatience:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def compare_queries(answers, graph, patience):
    ratios, agreed = [], True
    print(f"\n{'query':20}{'rows':>7}{'kgbuild':>10}{'rdflib':>10}{'ratio':>9}  answers")
    for query, (ours, rows) in answers:
        theirs, expected = timed(rdflib_rows, graph, checked_query(query.text, None), patience)
        equal = expected is None or Counter(rows) == Counter(expected)
        verdict = "rdflib stopped" if expected is None else "equal" if equal else "DIFFERENT"
        agreed &= equal
        ratios.append(theirs / ours)
        print(
            f"{query.name:20}{len(rows):7}{ours:9.3f}s{theirs:9.2f}s{ratios[-1]:8.1f}x  {verdict}"
        )
    mean = statistics.geometric_mean(ratios)
    print(f"Queries: {mean:.1f}x rdflib by geometric mean (required: 10x)")
    return agreed and mean >= 10


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--papers", type=int, default=1000, help="about 1,100 triples each")
    parser.add_argument("--patience", type=float, default=180)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db, turtle = Path(folder, "graph.db"), Path(folder, "graph.ttl")
        generate(db, arguments.papers)
        ours, _ = timed(export, db, "ttl", turtle)
        building, _ = timed(run_sparql, db, "ASK {}")
        # Before rdflib's million objects are there for Python's garbage collector to walk.
        queries = [query for query in named_queries() if query.language == "sparql"]
        answers = [(query, timed(run_sparql, db, query.text)) for query in queries]
        parsing, graph = timed(rdflib.Graph().parse, turtle)
        theirs, _ = timed(graph.serialize, Path(folder, "rdflib.ttl"), format="turtle")
        print(f"{len(graph):,} triples; index built in {building:.1f} s, parsed in {parsing:.1f} s")
        print(f"Turtle: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x (required: 5x)")
        passed = compare_queries(answers, graph, arguments.patience) and theirs / ours >= 5
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
