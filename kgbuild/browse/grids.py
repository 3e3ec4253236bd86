"""A paper's results table by table, each as methods against what they were measured on."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.wording import data_text, size_text
from kgbuild.browse.words import holds


class Printed(NamedTuple):
    result_id: str
    table_id: str | None
    method: str | None
    method_id: str | None
    params: float | None
    setting: str | None
    dataset: str | None
    subset: str | None
    split: str | None
    metric: str | None
    board_id: str | None
    value: float
    spread: float | None
    printed: str
    headline: bool
    ablation: bool
    doubtful: bool


class Heading(NamedTuple):
    name: str
    detail: str
    method_id: str | None = None
    board_id: str | None = None


@dataclass(frozen=True)
class Grid:
    columns: list[Heading]
    rows: list[tuple[Heading, list[list[Printed]]]]  # a cell may hold several results, or none
    shown: int
    total: int


def paper_grids(
    connection: Connection, paper_id: str, budget: int, only: str | None = None
) -> dict[str, Grid]:
    """By table_id, and under "" the results of no table. About `budget` results are shown."""
    rows = connection.execute(
        f"SELECT {', '.join(Printed._fields)} FROM result_rows WHERE paper_id = ?1"
        " AND (?2 IS NULL OR coalesce(table_id, '') = ?2)"
        ' ORDER BY "row", col, section, part, result_id',
        [paper_id, only],
    )
    tables: dict[str, list[Printed]] = {}
    for result in map(Printed._make, rows):
        tables.setdefault(result.table_id or "", []).append(result)
    grids = {}
    # The smallest first, so that the larger tables share what those leave.
    for done, table_id in enumerate(sorted(tables, key=lambda id_: (len(tables[id_]), id_))):
        grids[table_id] = _grid(tables[table_id], budget // (len(tables) - done))
        budget -= grids[table_id].shown
    return grids


def _grid(results: list[Printed], most: int) -> Grid:
    # A setting goes with the benchmark if each has only one, as where each has its own shots.
    measures = {(r.dataset, r.subset, r.split, r.metric, r.setting) for r in results}
    with_measure = len(measures) == len({each[:-1] for each in measures})
    methods: dict[object, Heading] = {}
    measured: dict[object, Heading] = {}
    cells: dict[tuple[Heading, Heading], list[Printed]] = {}
    for r in results:
        method = r.method, r.params, r.ablation, with_measure or r.setting
        measure = r.dataset, r.subset, r.split, r.metric
        if method not in methods:
            methods[method] = _method_heading(r, not with_measure)
        if measure not in measured:
            measured[measure] = _measure_heading(r, with_measure)
        cells.setdefault((methods[method], measured[measure]), []).append(r)
    down, across = (list(dict.fromkeys(axis.values())) for axis in (methods, measured))
    if len(across) > max(len(down), 8):  # a page scrolls down more easily than sideways
        down, across = across, down
        cells = {(measure, method): found for (method, measure), found in cells.items()}
    rows: list[tuple[Heading, list[list[Printed]]]] = []
    shown = 0
    for heading in down:
        if rows and shown >= most:
            break
        rows.append((heading, [cells.get((heading, column), []) for column in across]))
        shown += sum(map(len, rows[-1][1]))
    return Grid(across, rows, shown, len(results))


def _method_heading(result: Printed, with_setting: bool) -> Heading:
    name, size = result.method or "(unnamed)", size_text(result.params)
    details = [
        "" if holds(name, size) else size,
        result.setting if with_setting else "",
        "ablation" * result.ablation,
    ]
    return Heading(name, ", ".join(filter(None, details)), method_id=result.method_id)


def _measure_heading(result: Printed, with_setting: bool) -> Heading:
    name = data_text(result.dataset or "No dataset", result.subset, result.split)
    details = [result.metric, result.setting if with_setting else ""]
    return Heading(name, ", ".join(filter(None, details)), board_id=result.board_id)
