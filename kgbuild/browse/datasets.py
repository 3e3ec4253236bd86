"""The boards by dataset, so that a benchmark with many parts and metrics is listed once."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from kgbuild.browse.boards import Board, by_benchmark, select_boards
from kgbuild.browse.finding import match_boards
from kgbuild.browse.sql import LIST, as_list, count


@dataclass(frozen=True)
class Dataset:
    boards: list[Board]  # the one to open first

    @property
    def parts(self) -> list[Board]:
        """The leading board of each subset and split."""
        return [group[0] for group in by_benchmark(self.boards)]

    @property
    def metrics(self) -> list[Board]:
        """The leading board of each metric."""
        leading: dict[str | None, Board] = {}
        for board in self.boards:
            leading.setdefault(board.metric_id, board)
        return list(leading.values())


def list_datasets(
    connection: Connection,
    limit: int,
    offset: int = 0,
    words: str = "",
    entity_id: str = "",
    doubtful: bool = False,
) -> tuple[list[Dataset], int]:
    """A page of those that fit the words and belong to the entity, and how many there are."""
    where, values = f"(entries > 0 OR doubtful AND {doubtful:d})", []
    type = entity_id.partition(":")[0]
    if type in ("task", "dataset", "metric"):
        where, values = f"{where} AND {type}_id = ?", [entity_id]
    if words.strip():
        matched = [match.board for match in match_boards(connection, words, ask_catalog=False)]
        where += f" AND board_id IN {LIST}"
        fit = set(select_boards(connection, where, *values, as_list(b.board_id for b in matched)))
        datasets = _grouped(board for board in matched if board in fit)
        return datasets[offset : offset + limit], len(datasets)
    grouped = f"SELECT dataset_id FROM boards WHERE {where} GROUP BY +dataset_id"
    rows = connection.execute(
        f"{grouped} ORDER BY max(papers) DESC, max(entries) DESC, dataset_id LIMIT ? OFFSET ?",
        [*values, limit, offset],
    )
    ids = as_list(id_ for (id_,) in rows)
    boards = select_boards(connection, f"{where} AND dataset_id IN {LIST}", *values, ids)
    boards.sort(key=lambda board: (not board.entries, board.prominence))
    return _grouped(boards), count(connection, f"({grouped})", *values)


def _grouped(boards: Iterable[Board]) -> list[Dataset]:
    datasets: dict[str, Dataset] = {}
    for board in boards:
        datasets.setdefault(board.dataset_id, Dataset([])).boards.append(board)
    return list(datasets.values())
