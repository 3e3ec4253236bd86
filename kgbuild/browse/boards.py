"""Boards, and the benchmarks that they make up: one board for each metric."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.wording import data_text, shorten
from kgbuild.browse.words import tokens
from kgbuild.names.subsets import AVERAGE

UNNAMED_METRIC = "score"
_MOST_PARTS = 6
LISTED = "entries > 0"  # the others hold only ablations and doubtful results


class Board(NamedTuple):
    board_id: str
    task: str | None
    dataset: str
    subset: str | None
    split: str
    metric: str | None
    higher_is_better: bool | None  # None if nothing says; then it is listed, not ranked
    entries: int
    papers: int
    linked: bool
    task_id: str | None
    dataset_id: str
    metric_id: str | None
    doubtful: int

    @property
    def benchmark(self) -> tuple[object, ...]:
        """What the boards of one benchmark have in common."""
        return self.dataset_id, "".join(tokens(self.subset or "")), self.split

    @property
    def data(self) -> str:
        """The dataset with its subset, and with its split unless that is test."""
        return data_text(self.dataset, self.subset, None if self.split == "test" else self.split)

    @property
    def title(self) -> str:
        return f"{self.task} on {self.data}" if self.task else self.data

    @property
    def metric_name(self) -> str:
        return self.metric or UNNAMED_METRIC

    @property
    def arrow(self) -> str:
        return "" if self.higher_is_better is None else "↑" if self.higher_is_better else "↓"

    @property
    def order(self) -> str:
        if self.higher_is_better is None:
            return (
                f"Listed by {self.metric_name}, without ranks: no paper says which way is better."
            )
        better = "higher" if self.higher_is_better else "lower"
        return f"Ranked by {self.metric_name}; {better} is better."

    @property
    def is_horizon(self) -> bool:
        return self.subset == AVERAGE or (self.subset or "").isdigit()

    @property
    def part(self) -> str:
        """What tells it from the dataset's other benchmarks."""
        split = None if self.split == "test" else self.split
        return ", ".join(filter(None, [self.subset, split])) or "overall"

    @property
    def part_order(self) -> tuple[object, ...]:
        """The whole first, and horizons by their length."""
        subset = self.subset or ""
        return self.split != "test", self.split, subset.zfill(12) if subset.isdigit() else subset

    @property
    def heading(self) -> str:
        return f"{shorten(self.metric_name, 40)} {self.arrow}".rstrip()

    @property
    def prominence(self) -> tuple[object, ...]:
        """Sorts the board that a reader most likely wants first."""
        # Where a table has precision, recall and F1, F1 is the one to rank by.
        partial = self.metric_id in (None, "metric:precision", "metric:recall")
        return -self.papers, -self.entries, not self.linked, partial, self.board_id

    def best_of(self, values: Iterable[float]) -> float | None:
        if self.higher_is_better is None:
            return None
        return (max if self.higher_is_better else min)(values, default=None)


def select_boards(
    connection: Connection,
    where: str = LISTED,
    *parameters: object,
    limit: int | None = None,
    offset: int = 0,
) -> list[Board]:
    """The boards that meet an SQL condition, the most reported first."""
    rows = connection.execute(
        f"SELECT {', '.join(Board._fields)} FROM boards WHERE {where}"
        " ORDER BY papers DESC, entries DESC, board_id DESC LIMIT ? OFFSET ?",
        (*parameters, limit or -1, offset),
    )
    return list(map(Board._make, rows))


def get_board(connection: Connection, board_id: str | None) -> Board | None:
    return next(iter(select_boards(connection, "board_id = ?", board_id)), None)


def relatives(connection: Connection, board: Board) -> list[Board]:
    """Every board of the same dataset, whatever its subset, split and metric."""
    boards = select_boards(connection, "dataset_id = ?", board.dataset_id)
    return sorted(boards, key=lambda other: other.prominence)


def siblings(connection: Connection, boards: Sequence[Board]) -> list[list[Board]]:
    """For each board, all the boards of its benchmark. A dataset can have hundreds of those."""
    one_each = {board.dataset_id: board for board in boards}.values()
    related = (other for board in one_each for other in relatives(connection, board))
    benchmarks = {group[0].benchmark: group for group in by_benchmark(related)}
    return [benchmarks[board.benchmark] for board in boards]


def parts(connection: Connection, board: Board) -> list[Board]:
    """This board, and the most reported that differ from it only in their subset."""
    where = f"dataset_id = ? AND +metric_id IS ? AND split = ? AND {LISTED}"
    others = select_boards(connection, where, board.dataset_id, board.metric_id, board.split)
    alike = (b for b in others if b.subset != board.subset and b.is_horizon == board.is_horizon)
    return sorted([board, *alike][:_MOST_PARTS], key=lambda other: other.part_order)


def by_benchmark(boards: Iterable[Board]) -> list[list[Board]]:
    """The boards of each benchmark, in the order given."""
    groups: dict[object, list[Board]] = {}
    for board in boards:
        groups.setdefault(board.benchmark, []).append(board)
    return list(groups.values())
