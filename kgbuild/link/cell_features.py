"""Third ranker: which cell is the paper's main result on a board?"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from kgbuild.forest import Row
from kgbuild.link.choices import Candidate, Option, add_lags
from kgbuild.link.columns import Column, method_cue, runs_across
from kgbuild.link.direction import higher_is_better
from kgbuild.link.paper import Paper
from kgbuild.link.priors import Priors
from kgbuild.link.signs import method_signs, table_signs
from kgbuild.link.terms import SUMS, terms
from kgbuild.names.fold import fold

_NUMBER = re.compile(r"\d*\.\d+|\d+")
_COMPARED = (
    "lexical",
    "own_chance",
    "in_text",
    "line_cells",
    "line_bold",
    "method_tables",
    "cited_cells",
)
_CAPTION_WORDS = {
    "compares": {"comparison", "compared", "art", "sota", "previou", "existing", "published"},
    "studies": {"ablation", "effect", "impact", "analysi", "influence", "variant", "varying"},
    "differs": {"different", "variou", "component", "study"},
    "transfers": {"cross", "transfer", "generalization", "robustness"},
}


def candidates(paper: Paper, chosen: dict[Column, Option], priors: Priors) -> list[Candidate]:
    boards: dict[Hashable, list[Candidate]] = defaultdict(list)
    printed = _printed_numbers(paper.abstract_text), _printed_numbers(paper.body_text)
    for column in paper.columns:
        first, option = column.first, chosen.get(column)
        if option:
            board: Hashable = option.board
        elif first.dataset_text and first.metric_text:
            names = fold("dataset", first.dataset_text), fold("metric", first.metric_text)
            board = *names, first.task_text, first.subset, frozenset(column.facets.items())
        else:
            continue
        metric = option.metric if option else first.metric_text or ""
        sign = -1 if higher_is_better(metric, first.higher_is_better, paper.catalog) is False else 1
        shared = table_signs(paper, column)
        for place, row in _column_rows(paper, column, sign, printed):
            reading = paper.readings[place]
            signs = shared + method_signs(reading)
            boards[board].append(
                Candidate(place, reading, column, option, board, row=row, signs=signs)
            )
    found = [candidate for cells in boards.values() for candidate in cells]
    for cell in found:
        # A method that many papers list is somebody else's.
        cell.row["method_papers"] = priors.count(method_cue(cell.reading.method or ""))
    most_own: dict[str | None, float] = defaultdict(float)
    for cell in found:
        table = cell.reading.table_id
        most_own[table] = max(most_own[table], cell.row["own_cells"])
    for cell in found:
        # The main result may be a cell that is empty or was not read.
        cell.row["own_gaps"] = most_own[cell.reading.table_id] - cell.row["own_cells"]
    for cells in boards.values():
        _compare_on_board(cells)
    _compare_rows(found)
    return found


def compare_candidates(cells: list[Candidate]) -> None:
    boards: dict[Hashable, list[Row]] = defaultdict(list)
    for cell in cells:
        boards[cell.board].append(cell.row)
    add_lags(list(boards.values()), _COMPARED)


def _printed_numbers(text: str) -> Counter[float]:
    return Counter(map(float, _NUMBER.findall(text)))


def _column_rows(
    paper: Paper, column: Column, sign: int, printed: tuple[Counter[float], Counter[float]]
) -> list[tuple[int, Row]]:
    cells = [(place, paper.readings[place]) for place in column.readings]
    own = [(place, reading) for place, reading in cells if reading.role == "own"]
    if not own:
        return []
    table_id, caption = column.first.table_id or "", column.caption.vocabulary
    values = sorted({sign * reading.value for _, reading in own}, reverse=True)
    ranks = {value: rank for rank, value in enumerate(values)}
    others = [sign * reading.value for _, reading in cells if reading.role != "own"]
    best_other = max(others, default=None)
    shared: Row = {
        "cells": len(cells),
        "own_cells": len(cells) - len(others),
        "other_cells": len(others),
        "cited_cells": sum(reading.cited is not None for _, reading in cells),
        "bold_own_cells": sum(bool(reading.bold) for _, reading in own),
        "table": paper.table_places.get(table_id, -1),
        "tables_after": len(paper.table_places) - paper.table_places.get(table_id, -1),
        "in_appendix": table_id in paper.appendix_tables,
        "dev": column.first.split == "dev",
        "test": column.first.split == "test",
        "has_subset": column.first.subset is not None,
        "says_mean": bool(column.near & SUMS),
        "conditions": len(column.facets),
    } | {f"caption_{name}": len(words & caption) for name, words in _CAPTION_WORDS.items()}
    ablations = sum(reading.ablation for _, reading in own)
    largest = max(reading.params or 0 for _, reading in own)
    rows = []
    for order, (place, reading) in enumerate(own):
        label = terms(reading.method_text or "")
        name = terms(reading.method or "")
        score, digits = sign * reading.value, len(f"{abs(reading.value):g}".strip("0."))
        row = shared | {
            "score": score,
            "ablation": reading.ablation,
            "own_chance": reading.own_chance,
            "own_ablations": ablations / len(own),
            "has_params": reading.params is not None,
            "largest": reading.params == largest,
            "has_method": reading.method is not None,
            "bold": bool(reading.bold),
            "own_rank": ranks[score],
            "own_after": len(own) - order - 1,
            "own_before": order,
            "is_last": place == cells[-1][0],
            "beats_others": 0 if best_other is None else 1 if score >= best_other else -1,
            "digits": digits,
            "in_abstract": printed[0][abs(reading.value)] * (digits > 2),
            "in_text": printed[1][abs(reading.value)] * (digits > 2),
            "has_spread": reading.spread is not None,
            "has_setting": reading.setting is not None,
            "ensemble": "ensemble" in label or "ensemble" in (reading.setting or "").lower(),
            "says_ours": "our" in label or "proposed" in label,
            "says_baseline": "baseline" in label or "oracle" in label,
            "says_without": "without" in label or "w/o" in (reading.method_text or ""),
            "says_plus": "plu" in label or "with" in label,
            "label_length": len(label),
            "name_in_title": sum(word in paper.title.words for word in name) / (len(name) or 1),
            "name_in_abstract": paper.abstract.count("".join(name) or "?"),
            "part": reading.part,
        }
        rows.append((place, row))
    return rows


def _compare_on_board(cells: list[Candidate]) -> None:
    scores = Counter(cell.row["score"] for cell in cells)
    ranks = {score: rank for rank, score in enumerate(sorted(scores, reverse=True))}
    tables = sorted({cell.row["table"] for cell in cells if cell.reading.table_id})
    most_others = max(cell.row["other_cells"] for cell in cells)
    compared = {cell.row["score"] for cell in cells if cell.row["other_cells"] == most_others}
    best_compared = max(compared)
    columns = len({cell.column for cell in cells})
    any_test = any(cell.row["test"] for cell in cells)
    best_chance = max(cell.option.chance if cell.option else 1 for cell in cells)
    for cell in cells:
        row, score = cell.row, cell.row.pop("score")
        row |= {
            "board_rank": ranks[score],
            "board_cells": len(cells),
            "board_columns": columns,
            "board_tables": len(tables),
            "tables_before": sum(table < row["table"] for table in tables),
            "repeats": scores[score],
            "others_behind": most_others - row["other_cells"],
            "is_compared": score in compared,
            "against_compared": (score > best_compared) - (score < best_compared),
            "test_elsewhere": any_test and not row["test"],
            "chance_of_best": cell.option.chance / best_chance if cell.option else 1,
        }


def lines(cells: list[Candidate]) -> list[list[Candidate]]:
    """The cells of each method in each table: its row, or its column if methods run across."""
    lines: dict[object, list[Candidate]] = defaultdict(list)
    for cell in cells:
        reading = cell.reading
        across = runs_across(reading)
        lines[
            reading.table_id or cell.place, across, reading.col if across else reading.row
        ].append(cell)
    return list(lines.values())


def _compare_rows(cells: list[Candidate]) -> None:
    tables: dict[str | None, set[str | None]] = defaultdict(set)
    for cell in cells:
        tables[cell.reading.method].add(cell.reading.table_id)
    for line in lines(cells):
        shared = {
            "line_cells": len(line),
            "line_bold": sum(cell.row["bold"] for cell in line) / len(line),
            "line_best": sum(cell.row["own_rank"] == 0 for cell in line) / len(line),
            "line_best_on_board": sum(cell.row["board_rank"] == 0 for cell in line) / len(line),
            "line_in_abstract": sum(cell.row["in_abstract"] > 0 for cell in line),
            "line_in_text": sum(cell.row["in_text"] > 0 for cell in line),
            "method_tables": len(tables[line[0].reading.method]),
        }
        for cell in line:
            cell.row |= shared


def by_board(cells: list[Candidate]) -> list[list[Candidate]]:
    """Each board's cells, the likeliest main result first; a repeated value only once."""
    boards: dict[Hashable, dict[float, Candidate]] = defaultdict(dict)
    for cell in sorted(cells, key=lambda cell: (_is_aside(cell), -cell.chance, cell.place)):
        boards[cell.board].setdefault(cell.reading.value, cell)
    return [sorted(values.values(), key=lambda cell: -cell.chance) for values in boards.values()]


def is_development(cell: Candidate) -> bool:
    """A development run is a main result only where the paper has no test score."""
    split = cell.reading.split
    return split == "train" or (split == "dev" and bool(cell.row["test_elsewhere"]))


def _is_aside(cell: Candidate) -> bool:
    return cell.reading.ablation or is_development(cell)
