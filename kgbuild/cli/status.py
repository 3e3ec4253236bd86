"""`kgbuild status`."""

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, FormatOption, examples
from kgbuild.cli.output import print_message, print_rows, print_text
from kgbuild.formats import Format, Row, one_line
from kgbuild.library import Graph


def register(app: typer.Typer) -> None:
    app.command(epilog=examples("kgbuild status", "kgbuild status --format json"))(status)


def status(db: DbOption = DEFAULT_DB, format: FormatOption = Format.table) -> None:
    """Count what the graph holds, and say why files failed."""
    from kgbuild.browse.wording import upgrade_text

    state = Graph(db).status()
    lists: dict[str, list[tuple[str, str]]] = {
        "failed": list(state.failed),
        "skipped": list(state.skipped),
        "unmatched correction": [
            (str(number), text) for number, text in state.unmatched_corrections.items()
        ],
    }
    if format == Format.table:
        print_rows(("in the graph", "count"), state.counts.items(), format)
        for kind, entries in lists.items():
            if entries:
                print_text(f"\n{kind.capitalize()} ({len(entries):,}):")
            for name, detail in entries:
                print_text(one_line(f"  {name}: {detail}"))
    else:
        rows: list[Row] = [("count", name, count, None) for name, count in state.counts.items()]
        rows += [(kind, name, None, detail) for kind in lists for name, detail in lists[kind]]
        print_rows(("kind", "name", "count", "detail"), rows, format)
    if state.unfinished:
        print_message(
            "Boards lag behind: an ingest is running, or `kgbuild ingest` must finish one."
        )
    if state.awaits_upgrade:
        print_message(one_line(upgrade_text(db)))
