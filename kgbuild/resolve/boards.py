"""From a family of results to its ranked boards.

A family shares a dataset, subset and metric. Its boards differ in task or split.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Literal

from kgbuild.resolve.conflicts import find_conflicts
from kgbuild.resolve.entries import credit, merge_entries
from kgbuild.resolve.keys import digest
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.origins import find_origins
from kgbuild.resolve.scales import higher_is_better, set_scaled
from kgbuild.result import Split
from kgbuild.store.boards import BoardChanges, load_family, resolved_fields
from kgbuild.store.rows import Board, BoardRow, EntryRow, Member


def plan_boards(connection: Connection, _: Linker, families: Sequence[str]) -> BoardChanges:
    changes = BoardChanges()
    for family in families:
        members = load_family(connection, family)
        before = list(map(resolved_fields, members))
        changes.add_boards(connection, family, _resolve_family(family, members) if members else [])
        for member, old in zip(members, before, strict=True):
            if resolved_fields(member) != old:
                changes.add_member(member)
    return changes


def _resolve_family(family: str, members: Sequence[Member]) -> list[Board]:
    """Set each member's split, board, scaled value, origin and entry, and return the boards."""
    higher = higher_is_better(members)
    set_scaled(members, higher)
    origins = find_origins(members)
    tasks = _board_tasks([member for member in members if member.result_id not in origins])

    boards: defaultdict[tuple[str | None, Split], list[Member]] = defaultdict(list)
    for member in members:
        origin = origins.get(member.result_id)
        member.origin_result_id = origin.result_id if origin else None
        member.split = (origin.stated_split if origin else None) or member.stated_split
        member.entry_id = None
        boards[tasks[(origin or member).result_id], member.split or "test"].append(member)
    names = {
        task_id: _usual("task", [member for member in members if member.task_id == task_id])
        for task_id, _ in boards
    }
    return [
        _board(family, (task_id, names[task_id]), split, higher, on_board, origins)
        for (task_id, split), on_board in boards.items()
    ]


def _board_tasks(members: Sequence[Member]) -> dict[str, str | None]:
    """The task of each result's board, by result ID.

    Papers that use one benchmark word its task in many ways, or leave it out. So a task that is
    only the paper's gives way to the family's, unless the family has several to choose from.
    """
    certain = {member.task_id for member in members if member.task_id and member.task_certain}
    if len(certain) > 1:
        return {member.result_id: member.task_id for member in members}
    used = {(member.paper_id, member.task_id) for member in members if member.task_id}
    papers = Counter(task_id for _, task_id in used)
    common = min(certain or papers, key=lambda task: (-papers[task], task), default=None)
    return {member.result_id: common for member in members}


def _board(
    family: str,
    task: tuple[str | None, str | None],
    split: Split,
    higher: bool,
    members: Sequence[Member],
    origins: Mapping[str, Member],
) -> Board:
    task_id, task_name = task
    board_id = digest(family, task_id, split)
    entries = merge_entries(members, origins)
    entries.sort(key=lambda entry: -entry[0].scaled if higher else entry[0].scaled)
    conflicts = find_conflicts(board_id, entries)
    disputed = {id_ for pair in conflicts for id_ in (pair.result_id, pair.other_result_id)}

    rows: list[EntryRow] = []
    rank_of: dict[float, int] = {}
    for place, entry in enumerate(entries, start=1):
        lead = entry[0]
        for member in entry:
            member.entry_id = lead.result_id
        rank = rank_of.setdefault(lead.scaled, place)
        sources = len({member.paper_id for member in entry})
        conflict = any(member.result_id in disputed for member in entry)
        rows.append(
            EntryRow(board_id, rank, lead.result_id, *credit(entry, origins), sources, conflict)
        )
    for member in members:
        member.board_id = board_id

    row = BoardRow(
        board_id=board_id,
        family=family,
        task=task_name,
        dataset=_usual("dataset", members) or "",
        subset=_usual("subset", members),
        split=split,
        metric=_usual("metric", members),
        task_id=task_id,
        dataset_id=members[0].dataset_id,
        metric_id=members[0].metric_id,
        higher_is_better=higher,
        linked=any(member.linked for member in members),
        entries=len(rows),
        papers=len({member.paper_id for member in members} - {None}),
        results=len(members),
    )
    return Board(row, rows, conflicts)


def _usual(
    field: Literal["task", "dataset", "subset", "metric"], members: Sequence[Member]
) -> str | None:
    """The spelling of PwC's leaderboard, or else that of most papers."""
    linked = [member for member in members if member.linked]
    uses = {(member.paper_id, getattr(member, field)) for member in linked or members}
    papers = Counter(spelling for _, spelling in uses if spelling)
    return min(papers, key=lambda spelling: (-papers[spelling], spelling), default=None)
