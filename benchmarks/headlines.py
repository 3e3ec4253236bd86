"""Draw headline results at random, to be checked against the pages that print them.

    kgbuild ingest $DATA/papers/pdf --db pdf.db
    python benchmarks/headlines.py pdf.db --seed 1 [--count 100] [--crops FOLDER]

Every headline result is equally likely. Each is printed with its caption, headings and row as
they were read. --crops also saves its table as the page shows it, with the score framed.
"""

import argparse
import random
import sqlite3
from contextlib import closing
from pathlib import Path

from kgbuild.browse import ResultDetails, show
from kgbuild.document import Table
from kgbuild.store import connect_readonly
from kgbuild.web.crop import render

CLAIM = ("method", "dataset", "subset", "split", "setting", "metric", "value")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--crops", type=Path)
    arguments = parser.parse_args()

    with closing(connect_readonly(arguments.db)) as connection:
        cursor = connection.cursor()
        cursor.row_factory = sqlite3.Row
        rows = cursor.execute("select * from results where headline order by result_id").fetchall()
        drawn = random.Random(arguments.seed).sample(rows, min(arguments.count, len(rows)))
        drawn.sort(key=lambda row: (row["source_path"], row["page"] or 0, row["table_id"] or ""))
        print(f"{len(drawn)} of {len(rows)} headline results, seed {arguments.seed}")
        for number, row in enumerate(drawn, 1):
            details = show(connection, row["result_id"])
            assert isinstance(details, ResultDetails)
            claim = (f"{name} {row[name]}" for name in CLAIM if row[name] is not None)
            print(f"\n{number}. {Path(row['source_path']).name}, page {row['page']}")
            print("  claim:", " ; ".join(claim))
            print(*(f"  {line}" for line in evidence(details)), sep="\n")
            if arguments.crops and (image := render(details)):
                arguments.crops.mkdir(parents=True, exist_ok=True)
                (arguments.crops / f"{number:03}.png").write_bytes(image)


def evidence(details: ResultDetails) -> list[str]:
    row, table = details.result, details.table
    if not table:
        return [row["sentence"]]
    cells = Table(row["table_id"], list(table.cells)).grid()
    grid = [[cell.text if cell else "" for cell in line] for line in cells]
    above = [line[row["col"]] for line in grid[: min(row["row"], 3)]]
    return [table.caption, "column: " + " | ".join(above), "row: " + " | ".join(grid[row["row"]])]


if __name__ == "__main__":
    main()
