"""From a family of results to its ranked boards.

A family shares a dataset, subset and metric. Its boards differ in their split.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Literal

from kgbuild.names.usual import usual, usual_dataset
from kgbuild.resolve.board_corrections import Directions
from kgbuild.resolve.conflicts import find_conflicts
from kgbuild.resolve.doubts import weigh_doubts
from kgbuild.resolve.entries import credit, merge_entries
from kgbuild.resolve.keys import digest
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.origins import find_origins
from kgbuild.resolve.scales import higher_is_better
from kgbuild.resolve.typed_values import scale_family
from kgbuild.result import Split
from kgbuild.store.boards import BoardChanges, load_family, resolved_fields
from kgbuild.store.rows import Board, BoardRow, EntryRow, Member


def plan_boards(connection: Connection, _: Linker, families: Sequence[str]) -> BoardChanges:
    changes, directions = BoardChanges(), Directions(connection)
    for family in families:
        members = load_family(connection, family)
        before = [(resolved_fields(member), member.doubtful) for member in members]
        boards = _resolve_family(family, members, directions) if members else []
        changes.add_boards(connection, family, boards)
        for member, (old, doubtful) in zip(members, before, strict=True):
            if resolved_fields(member) != old:
                changes.add_member(member)
            if member.doubtful != doubtful and member.paper_id:
                changes.doubted.add(member.paper_id)
    return changes


def _resolve_family(family: str, members: Sequence[Member], directions: Directions) -> list[Board]:
    """Set each member's resolved fields, and return the boards."""
    higher = higher_is_better([member for member in members if not member.read_doubtful] or members)
    scale_family(members, higher is not False)
    if (said := directions.of(family, members)) is not None:
        higher = said
    weigh_doubts(members)
    origins = find_origins([member for member in members if not member.doubtful])
    boards: defaultdict[Split, list[Member]] = defaultdict(list)
    for member in members:
        origin = origins.get(member.result_id)
        member.origin_result_id = origin.result_id if origin else None
        member.split = (origin.stated_split if origin else None) or member.stated_split
        member.entry_id = None
        boards[member.split or "test"].append(member)
    return [_board(family, split, higher, on_board, origins) for split, on_board in boards.items()]


def _board(
    family: str,
    split: Split,
    higher: bool | None,
    members: Sequence[Member],
    origins: Mapping[str, Member],
) -> Board:
    board_id, trusted = digest(family, split), [member for member in members if not member.doubtful]
    entries = merge_entries(trusted, origins)
    entries.sort(key=lambda entry: -entry[0].scaled if higher else entry[0].scaled)
    conflicts = find_conflicts(board_id, entries)
    disputed = {id_ for pair in conflicts for id_ in (pair.result_id, pair.other_result_id)}

    rows: list[EntryRow] = []
    rank_of: dict[float, int] = {}
    for place, entry in enumerate(entries, start=1):
        lead = entry[0]
        for member in entry:
            member.entry_id = lead.result_id
        rank = 0 if higher is None else rank_of.setdefault(lead.scaled, place)
        sources = len({member.paper_id for member in entry})
        conflict = any(member.result_id in disputed for member in entry)
        rows.append(
            EntryRow(board_id, rank, lead.result_id, *credit(entry, origins), sources, conflict)
        )
    for member in members:
        member.board_id = board_id

    voters, metric_id = trusted or members, members[0].metric_id
    task_id, known = _task(voters), usual().metrics.get((metric_id or "").removeprefix("metric:"))
    row = BoardRow(
        board_id=board_id,
        family=family,
        task=_usual("task", [member for member in voters if member.task_id == task_id]),
        dataset=usual_dataset(_usual("dataset", voters) or ""),
        subset=_usual("subset", voters),
        split=split,
        metric=known.name if known else _usual("metric", voters),
        task_id=task_id,
        dataset_id=members[0].dataset_id,
        metric_id=metric_id,
        higher_is_better=higher,
        linked=any(member.linked for member in members),
        entries=len(rows),
        papers=len({member.paper_id for member in trusted} - {None}),
        results=len(members),
        doubtful=sum(member.doubtful and not member.ablation for member in members),
    )
    return Board(row, rows, conflicts)


def _task(members: Sequence[Member]) -> str | None:
    """Each paper votes for the task of most of its results. A task needs a third of the votes.

    One result that the user moved here, or to another task, does not take the board with it.
    """
    moved = [m for m in members if "correction" in (m.task_source, m.dataset_source)]
    if len(moved) == 1 < len(members):
        members = [member for member in members if member is not moved[0]]
    uses = Counter((member.paper_id, member.task_id) for member in members if member.task_id)
    chosen = dict(sorted(uses, key=lambda use: (uses[use], use[1])))  # a paper's last one stays
    votes, results = Counter(chosen.values()), Counter(member.task_id for member in members)
    task = min(votes, key=lambda task: (-votes[task], -results[task], task), default=None)
    return task if task and 3 * votes[task] >= votes.total() else None


def _usual(
    field: Literal["task", "dataset", "subset", "metric"], members: Sequence[Member]
) -> str | None:
    """The spelling of most papers, and of those the longest."""
    uses = {(member.paper_id, getattr(member, field)) for member in members}
    papers = Counter(spelling for _, spelling in uses if spelling)
    return min(
        papers, key=lambda spelling: (-papers[spelling], -len(spelling), spelling), default=None
    )
