"""The rows of one board."""

import math
from collections.abc import Collection
from itertools import starmap
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.boards import Board
from kgbuild.browse.sql import LIST, as_list
from kgbuild.browse.wording import score_text, size_in_name, size_text
from kgbuild.browse.words import holds, setting_key

ROLES = ("own", "quoted", "reproduced", "imported")
SPLITS = ("test", "dev", "train")


class Entry(NamedTuple):
    """One number on a board, however many papers print it."""

    result_id: str
    board_id: str
    method: str | None
    method_id: str | None
    setting: str | None
    params: float | None
    value: float  # on the board's scale
    printed_value: float
    spread: float | None  # as printed
    printed: str
    role: str
    ablation: bool
    headline: bool
    confidence: float
    corrected: bool
    confirmed: bool
    evidence_paper_id: str | None  # the paper that prints it
    cited_key: str | None
    table_id: str | None
    row: int | None
    col: int | None
    doubtful: bool
    stated: str | None  # its conditions, one a line
    paper_id: str | None  # the paper that it came from, if that is in the graph
    title: str | None
    year: int | None
    sources: int
    conflict: bool
    one_of_several: bool = False  # set by a comparison that had to choose
    folded: tuple["Entry", ...] = ()  # the other runs of its method, in a ranking

    @property
    def name(self) -> str:
        return self.method or "(unnamed)"

    @property
    def condition(self) -> tuple[str, ...]:
        return setting_key(self.setting or "")

    @property
    def conditions(self) -> list[tuple[str, str]]:
        pairs = (line.partition("\t") for line in (self.stated or "").split("\n") if line)
        return [(name, value) for name, _, value in pairs]

    @property
    def run(self) -> tuple[object, ...]:
        """What the scores of one run have in common, whatever their metric."""
        whose = self.evidence_paper_id, self.cited_key, self.role, self.ablation
        return *whose, self.method, self.setting, self.params

    @property
    def size(self) -> str:
        return size_text(self.params)

    @property
    def known_size(self) -> float | None:
        return self.params or size_in_name(self.name)

    @property
    def sized_name(self) -> str:
        return self.name if holds(self.name, self.size) else f"{self.name} {self.size}".strip()

    @property
    def text(self) -> str:
        return score_text(self.printed_value, self.printed, self.value)

    @property
    def scaled_spread(self) -> float | None:
        if self.spread is None or not self.printed_value:
            return self.spread
        return float(f"{self.spread * self.value / self.printed_value:.12g}")

    @property
    def spread_text(self) -> str:
        if self.spread is None:
            return ""
        return "±" + score_text(self.spread, self.printed, self.scaled_spread)


def fold_runs(entries: list[Entry]) -> list[Entry]:
    """One row for each method and size, in the order given.

    It prefers the method's own paper, a correction, a headline, what most papers print, the best.
    """
    runs: dict[object, list[Entry]] = {}
    for entry in entries:
        alone = entry.ablation or entry.doubtful or not entry.method_id
        runs.setdefault(entry.result_id if alone else entry.method_id, []).append(entry)
    leads = {}
    for group in (group for of_method in runs.values() for group in by_size(of_method)):
        if len(group) == 1:
            leads[group[0].result_id] = group[0]
            continue
        lead = min(
            group, key=lambda e: (e.role != "own", not e.corrected, not e.headline, -e.sources)
        )
        leads[lead.result_id] = lead._replace(folded=tuple(e for e in group if e is not lead))
    return [leads[entry.result_id] for entry in entries if entry.result_id in leads]


def by_size(runs: list[Entry]) -> list[list[Entry]]:
    """Papers round a size differently. A run that states none joins the only size that there is."""
    if len({entry.params for entry in runs} - {None}) < 2:
        return [runs]
    groups: dict[float | None, list[Entry]] = {}
    for entry in runs:
        near = (
            size for size in groups if size and math.isclose(size, entry.params or 0, rel_tol=0.1)
        )
        groups.setdefault(next(near, entry.params), []).append(entry)
    return [runs] if len(groups.keys() - {None}) < 2 else list(groups.values())


_RESULT = """
    r.result_id, r.board_id, r.method, r.method_id, r.setting, r.params, r.scaled, r.value,
    r.spread, r.printed, r.role, r.ablation, r.headline, r.confidence, r.corrected, r.confirmed,
    r.paper_id, r.cited_key, r.table_id, r."row", r.col, r.doubtful,
    (SELECT group_concat(name || char(9) || value, char(10)) FROM condition_rows c
     WHERE c.result_id = r.result_id)
"""


def board_entries(
    connection: Connection,
    board: Board,
    ablations: bool = False,
    doubtful: bool = False,
    method_ids: Collection[str] | None = None,
) -> list[Entry]:
    """The board's rows, best first. With `method_ids`, only the ranked rows of those methods."""
    source = "entry_rows e JOIN result_rows r USING (result_id) WHERE e.board_id = ?"
    if method_ids is not None:
        source = (
            "result_rows r CROSS JOIN entry_rows e USING (result_id)"
            f" WHERE +r.board_id = ? AND r.method_id IN {LIST}"
        )
    rows = connection.execute(
        f"SELECT {_RESULT}, e.paper_id, e.title, e.year, e.sources, e.conflict FROM {source}"
        " ORDER BY e.rank, r.scaled * (e.rank = 0), e.result_id",
        [board.board_id, *([] if method_ids is None else [as_list(method_ids)])],
    )
    entries = list(starmap(Entry, rows))
    if ablations or doubtful:
        where = (
            "r.board_id = ? AND (r.ablation OR r.doubtful) AND r.ablation <= ? AND r.doubtful <= ?"
        )
        entries += select_entries(connection, where, board.board_id, ablations, doubtful)
        entries.sort(key=lambda entry: entry.value, reverse=bool(board.higher_is_better))
    return entries


def select_entries(connection: Connection, where: str, *parameters: object) -> list[Entry]:
    """Results that meet an SQL condition, each credited as its row on the board is."""
    rows = connection.execute(
        f"SELECT {_RESULT}, iif(e.sources, e.paper_id, r.paper_id),"
        " iif(e.sources, e.title, p.title), iif(e.sources, e.year, p.year),"
        " coalesce(e.sources, 1), coalesce(e.conflict, 0) FROM result_rows r"
        " LEFT JOIN entry_rows e ON e.result_id = r.entry_id"
        f" LEFT JOIN paper_rows p ON p.paper_id = r.paper_id WHERE {where} ORDER BY r.result_id",
        parameters,
    )
    return list(starmap(Entry, rows))
