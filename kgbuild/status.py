"""What a graph holds, and what in it needs the user's attention."""

import sqlite3
from dataclasses import dataclass

from kgbuild.browse.corrections import made_corrections
from kgbuild.pipeline.report import Problem
from kgbuild.store.first_format import awaits_upgrade

_OUTCOMES = ("results", "doubtful results", "no scores", "not read")
_COUNTED = {
    "papers": "paper_rows",
    "tables": "paper_tables",
    "results": "result_rows",
    "doubtful results": "result_rows WHERE doubtful",
    "headline results": "result_rows WHERE headline",
    "boards": "boards WHERE entries > 0",
    "entities": "entity_rows",
    "corrections": "correction_rows",
    "sources": "sources",
}


@dataclass(frozen=True)
class Status:
    counts: dict[str, int]
    failed: list[Problem]
    skipped: list[Problem]
    unmatched_corrections: dict[int, str]  # what each corrected, by its ID
    table_outcomes: dict[str, int]
    unfinished: bool  # an ingest is running or was stopped, so boards may lag behind
    awaits_upgrade: bool  # the first release derived its results, and no ingest has redone them


def status(connection: sqlite3.Connection) -> Status:
    def problems(kind: str) -> list[Problem]:
        rows = connection.execute(
            "SELECT source_path, error FROM sources WHERE status != 'ok' AND status = ?", [kind]
        )
        return sorted(Problem(*row) for row in rows)

    outcomes = dict(connection.execute("SELECT outcome, count(*) FROM paper_tables GROUP BY 1"))
    return Status(
        counts={
            name: connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
            for name, rows in _COUNTED.items()
        },
        failed=problems("failed"),
        skipped=problems("skipped"),
        unmatched_corrections={
            made.number: f"{made.text}, in {made.paper}"
            for made in made_corrections(connection, "NOT c.applies")
        },
        table_outcomes={name: outcomes[name] for name in _OUTCOMES if name in outcomes},
        unfinished=connection.execute("SELECT 1 FROM pending").fetchone() is not None,
        awaits_upgrade=awaits_upgrade(connection),
    )
