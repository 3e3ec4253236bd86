"""Whether the boards of the development PDFs are as true as docs/results.md says.

    python benchmarks/boards.py $DATA/tables $SCORE [--db GRAPH.db]

It ingests the PDFs unless --db names their graph, prints the scorer's figures and how well
`confidence` is calibrated, and fails if a figure is two points under the documented one.
"""

import argparse
import json
import lzma
import re
import sys
import tempfile
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from kgbuild import Graph

DOCS = Path(__file__).parent.parent / "docs" / "results.md"
TOLERANCE = 2
CHECKED = ("shown", "covered", "headline", "role", "ablation", "together", "apart")


def documented() -> dict[str, float]:
    rows = dict(re.findall(r"^\| `(\w+)` \|.*\| ([\d.]+) \|$", DOCS.read_text("utf-8"), re.M))
    return {name: float(rows[name]) for name in CHECKED}


def calibration(scorer, gold: list[dict], db: Path) -> dict[int, list[float]]:
    """For each tenth of `confidence`: its rows' weight, and their sums of confidence and truth."""
    papers = scorer.read_results(db)
    tenths: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for table in (table for table in gold if table["verdict"] != "broken"):
        pairs = scorer.pair(table, papers[table["paper"]])
        weight = min(1.0, scorer.TABLE_WEIGHT / max(len(pairs), 1))
        for label, result in (pair for pair in pairs if pair[1]):
            agreed = scorer.agreement(label, result) if label else {}
            true = bool(agreed) and all(agreed[field] for field in scorer.NEEDED)
            sums = tenths[min(int(10 * result["confidence"]), 9)]
            for at, value in enumerate((1, result["confidence"], true)):
                sums[at] += weight * value
    return dict(sorted(tenths.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("scorers", type=Path)
    parser.add_argument("--db", type=Path)
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.scorers))
    scorer = import_module("truth")
    with lzma.open(arguments.tables / "dev-gold.jsonl.xz", "rt", encoding="utf-8") as lines:
        gold = list(map(json.loads, lines))
    with tempfile.TemporaryDirectory() as folder:
        db = arguments.db or Path(folder, "graph.db")
        if not arguments.db:
            Graph(db).ingest(arguments.tables / "dev")
        figures, tenths = scorer.score(gold, db, False), calibration(scorer, gold, db)
    print(json.dumps(figures))
    for weight, confidence, true in tenths.values():
        print(f"{weight:6.0f} rows: confidence {confidence / weight:.2f}, true {true / weight:.2f}")
    figures |= figures["fields"]
    fallen = [
        f"{name} is {figures[name]}, and documented as {figure}"
        for name, figure in documented().items()
        if (figures[name] or 0) <= figure - TOLERANCE
    ]
    sys.exit("\n".join(fallen) or None)


if __name__ == "__main__":
    main()
