"""Fourth ranker: would PwC list this very tuple for the paper?"""

from collections import Counter, defaultdict
from collections.abc import Hashable

from kgbuild.forest import Row
from kgbuild.link.cell_features import by_board, lines
from kgbuild.link.choices import Candidate, Listing
from kgbuild.link.signs import step
from kgbuild.names.fold import fold

_CELLS_PER_BOARD = 6


def listings(cells: list[Candidate]) -> list[Listing]:
    """The likeliest cells of the boards that are in the catalog."""
    of_line: dict[Candidate, Row] = {}
    for line in lines(cells):
        linked = [cell.chance * cell.option.chance for cell in line if cell.option]
        shared = {
            "line_main": sum(cell.chance for cell in line) / len(line),
            "line_best_product": max(linked, default=0),
            "line_products": sum(linked),
        }
        of_line |= dict.fromkeys(line, shared)
    boards = [(board, option) for board in by_board(cells) if (option := board[0].option)]
    benchmarks = Counter(option.benchmark for _, option in boards)
    expected: dict[Hashable, float] = defaultdict(float)
    for board, option in boards:
        for key in (None, option.benchmark, option.benchmark.task):
            expected[key] += board[0].chance * option.chance * option.row["benchmark_chance"]
    found = []
    for board, _ in boards:
        total = sum(cell.chance for cell in board)
        for rank, cell in enumerate(board[:_CELLS_PER_BOARD]):
            if not (option := cell.option):
                continue
            benchmark, metric = option.benchmark, fold("metric", option.metric)
            product = cell.chance * option.chance * option.row["benchmark_chance"]
            row = option.row | cell.row | of_line[cell]
            row |= {
                "column_lexical": option.row["lexical"],
                "main_lexical": cell.row["lexical"],
                "chance": option.chance,
                "support": option.support,
                "main": cell.chance,
                "main_rank": rank,
                "main_share": cell.chance / total,
                "main_behind": board[0].chance - cell.chance,
                "product": product,
                "paper_benchmarks": len(benchmarks),
                "benchmark_boards": benchmarks[benchmark],
                "paper_expected": expected[None],
                "benchmark_expected": expected[benchmark],
                "task_expected": expected[benchmark.task] / expected[None],
            }
            signs = [
                *cell.signs,
                f"{step(product)} product",
                benchmark.task,
                benchmark.id,
                f"{benchmark.id}|{metric}",
                f"{metric} metric",
                f"{rank > 0} further {benchmark.task}",
                f"{rank > 0} further {benchmark.id}",
            ]
            found.append(Listing(cell, option, row=row, signs=signs))
    return found
