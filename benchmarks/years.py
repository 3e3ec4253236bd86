"""How near the year of a PDF comes to that of the conference that published it.

python benchmarks/years.py $DATA/tables
"""

import csv
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import kgbuild


def main(folder: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            # The repository that a paper was copied from is named for the conference.
            found = re.search(r"-(cvpr|iccv|acl|naacl|emnlp)-(20\d\d)", row["repository"])
            if row["set"] != "dev" or not found:
                continue
            count = counts["CVPR, ICCV" if found[1] in ("cvpr", "iccv") else "ACL, NAACL, EMNLP"]
            count["papers"] += 1
            try:
                paper = kgbuild.read(folder / "dev" / f"{row['name']}.pdf")
            except kgbuild.ReadError:
                continue
            error = abs((paper.year or 0) - int(found[2]))
            count.update(exact=error == 0, within_a_year=error <= 1, inferred=paper.year_inferred)
    for group, count in counts.items():
        print(group, *(f"{name} {int(number)}" for name, number in count.items()), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
