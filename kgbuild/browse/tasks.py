"""The tasks that have boards, arranged as the ITO hierarchy."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from kgbuild.browse.sql import LIST, as_list

PATH_SEPARATOR = " > "
OUTSIDE = "Not in the ITO hierarchy"
MOST_OUTSIDE = 100


@dataclass
class TaskNode:
    label: str
    entity_id: str | None = None  # None for a class that only groups tasks
    tasks: dict[str, int] = field(default_factory=dict)  # boards of each task here or below
    below: dict[str, "TaskNode"] = field(default_factory=dict)

    @property
    def boards(self) -> int:
        return sum(self.tasks.values())

    @property
    def children(self) -> list["TaskNode"]:
        return sorted(self.below.values(), key=lambda n: (n.label == OUTSIDE, -n.boards, n.label))


def task_tree(connection: Connection) -> list[TaskNode]:
    """The top branches. A task with several paths is in each, and counts once in any branch."""
    counts = dict(
        connection.execute(
            "SELECT task_id, count(*) FROM boards WHERE task_id IS NOT NULL AND entries GROUP BY 1"
        )
    )
    rows = connection.execute(
        "SELECT entity_id, name, path FROM entity_rows LEFT JOIN ito_path_rows USING (entity_id)"
        f" WHERE entity_id IN {LIST}",
        [as_list(counts)],
    )
    root, outside = TaskNode(""), 0
    for task_id, name, path in sorted(rows, key=lambda row: (-counts[row[0]], row[0])):
        outside += path is None
        if path is None and outside > MOST_OUTSIDE:
            continue
        labels = path.split(PATH_SEPARATOR) if path else [OUTSIDE, name]
        node = root
        for label in labels:
            node = node.below.setdefault(label, TaskNode(label))
            node.tasks[task_id] = counts[task_id]
        if node.entity_id:  # two tasks share the class
            node = node.below.setdefault(name, TaskNode(name, tasks={task_id: counts[task_id]}))
        node.entity_id = task_id
    # A root that every path starts from says nothing.
    branches = [node for node in root.children if node.label != OUTSIDE]
    while len(branches) == 1 and not branches[0].entity_id:
        branches = branches[0].children
    return branches + [node for node in root.children if node.label == OUTSIDE]
