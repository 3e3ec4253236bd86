"""Time every web page and the browsing commands on a generated graph.

    python benchmarks/browse.py --papers 10000
    python benchmarks/browse.py --db existing.db

Each page is asked of the real server for the largest board, entity and paper. A command is a whole
process, and is also given as a ratio to `kgbuild --version`, which only starts up. `CPU` is the
processor time of the same page in this process, which other programs disturb less.
"""

import argparse
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import quote

import requests
from generate import generate

from kgbuild.web.app import create_app

KGBUILD = [sys.executable, "-m", "kgbuild"]
PAGE_LIMIT_MS, COMMAND_LIMIT_MS = 100, 500
LARGEST = {
    "board": "SELECT board_id FROM boards ORDER BY entries DESC",
    **{
        f"board{n + 1}": "SELECT board_id FROM"
        f" (SELECT * FROM boards ORDER BY entries DESC LIMIT 1 OFFSET {n})"
        for n in (1, 2, 3)
    },
    "words": "SELECT dataset FROM boards ORDER BY entries DESC",
    "task_name": "SELECT task FROM boards WHERE task IS NOT NULL ORDER BY entries DESC",
    "varied": "SELECT dataset FROM boards GROUP BY dataset_id ORDER BY count(*) DESC",
    "paper": "SELECT paper_id FROM result_rows GROUP BY 1 ORDER BY count(*) DESC",
    "result": "SELECT result_id FROM entry_rows ORDER BY conflict DESC, sources DESC",
    "pdf_result": "SELECT result_id FROM result_rows WHERE box IS NOT NULL",
    **{
        type: f"SELECT entity_id FROM entities WHERE type = '{type}' ORDER BY papers DESC"
        for type in ("task", "dataset", "metric", "method")
    },
}
PAGES = [
    *("/", "/boards", "/papers", "/review", "/query", "/search?q={words}", "/search?q=results"),
    *("/board/{board}", "/board/{board}?all=1&sort=-year", "/board/{board}/download.tex"),
    *("/board/{board}/download.csv", "/search?q=on"),
    *("/boards?q={words}", "/board/{board}?min_params=1B&unstated=1", "/compare?m={method}"),
    *("/compare", "/compare?d={board}", "/compare?d={board}&d={board2}&d={board3}&d={board4}"),
    "/compare?d={board}&d={board2}&d={board3}&d={board4}&since=2020",
    *("/result/{result}", "/result/{pdf_result}/crop.png", "/paper?id={paper}"),
    *("/entity/{task}", "/entity/{dataset}", "/entity/{metric}", "/entity/{method}"),
]
COMMANDS = [
    ["leaderboard"],
    ["leaderboard", "{words}"],
    ["leaderboard", "{task_name}"],
    ["leaderboard", "--dataset", "{varied}"],
    ["compare", "--dataset", "{board}"],
    ["show", "{result}"],
    ["show", "{paper}"],
    ["show", "{metric}"],
    ["search", "{words}"],
    ["search", "results"],
    ["status"],
]


def milliseconds(
    action: Callable[[], object], repeats: int, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, float]:
    """The first run's time, and the median of the later ones."""
    times = []
    for _ in range(repeats + 1):
        start = clock()
        action()
        times.append((clock() - start) * 1000)
    return times[0], median(times[1:])


def time_pages(db: Path, names: dict[str, str], repeats: int) -> None:
    def get(address: str) -> None:
        requests.get(address, timeout=60).raise_for_status()

    client = create_app(db, timeout=10).test_client()
    command = [*KGBUILD, "serve", "--port", "0", "--db", str(db)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            print(f"{f'page (limit {PAGE_LIMIT_MS} ms)':64}{'first':>8}{'median':>8}{'CPU':>8}")
            for page in PAGES:
                if all(name in names for name in re.findall(r"{(\w+)}", page)):
                    path = page.format_map({name: quote(text) for name, text in names.items()})
                    first, usual = milliseconds(partial(get, url + path), repeats)
                    cpu = milliseconds(partial(client.get, path), repeats, time.process_time)[1]
                    print(f"{page:64}{first:8.0f}{usual:8.0f}{cpu:8.0f}")
        finally:
            server.terminate()


def time_commands(db: Path, names: dict[str, str], repeats: int) -> None:
    def timed(*arguments: str) -> float:
        command = [*KGBUILD, *arguments]
        run = partial(subprocess.run, command, capture_output=True, check=True)
        return milliseconds(run, repeats)[1]

    start_up = timed("--version")
    print(f"\n{f'command (limit {COMMAND_LIMIT_MS} ms)':44}{'median':>8}{'ratio':>8}")
    print(f"{'--version':44}{start_up:8.0f}{1:8.1f}")
    for command in COMMANDS:
        usual = timed(*(word.format_map(names) for word in command), "--db", str(db))
        print(f"{' '.join(command):44}{usual:8.0f}{usual / start_up:8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--papers", type=int, default=10_000)
    parser.add_argument("--db", type=Path, help="time this graph instead of generating one")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = options.db or Path(folder) / "generated.db"
        if not options.db:
            generate(db, options.papers)
        with closing(sqlite3.connect(db)) as connection:
            rows = {
                n: connection.execute(f"{sql} LIMIT 1").fetchone() for n, sql in LARGEST.items()
            }
            sizes = "SELECT (SELECT count(*) FROM papers), max(entries) FROM boards"
            papers, entries = connection.execute(sizes).fetchone()
        print(f"{papers:,} papers; the largest board has {entries:,} rows\n")
        names = {name: row[0] for name, row in rows.items() if row}
        time_pages(db, names, options.repeats)
        time_commands(db, names, options.repeats)


if __name__ == "__main__":
    main()
