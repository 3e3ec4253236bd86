"""`kgbuild correct` and `kgbuild remove`."""

import re
import sys
from typing import Annotated, Any, cast

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, FormatOption, examples
from kgbuild.cli.output import print_message, print_rows
from kgbuild.errors import KgbuildError
from kgbuild.formats import Format, one_line
from kgbuild.library import Graph
from kgbuild.store import reading

NoteOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Why; kept with it.")]


def register(app: typer.Typer) -> None:
    epilog = examples(
        "kgbuild correct 3f9a1c20 --metric F1 --value 91.2",
        "kgbuild correct 3f9a1c20 --scope column --reject",
        "kgbuild correct 3f9a1c20 --scope table --dataset '$c0' --metric '$r1'",
        "kgbuild correct --add 1603.01360 --table t2 --dataset CoNLL-2003",
        "kgbuild correct --add 1603.01360 --method LSTM-CRF --dataset CoNLL-2003 \\",
        "    --metric F1 --value 90.94",
        "kgbuild correct --same dataset:conlleng CoNLL-2003",
        "kgbuild correct --join 5b1e0c77a2d94f03 c41d9e0b6f2a7358",
        "kgbuild correct --direction CRPS lower",
        "kgbuild correct --list",
        "kgbuild correct --undo 3",
    )
    app.command(epilog=epilog)(correct)
    app.command(epilog=examples("kgbuild remove 1603.01360", "kgbuild remove papers/a.pdf"))(remove)


def _text(help: str, metavar: str = "TEXT") -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def correct(
    result_id: Annotated[
        str | None, typer.Argument(metavar="[RESULT_ID]", help="Its first characters will do.")
    ] = None,
    task: Annotated[str | None, _text("The right task. For any text, '' means not stated.")] = None,
    dataset: Annotated[str | None, _text("The right dataset.")] = None,
    subset: Annotated[str | None, _text("The part of the dataset, such as en-de.")] = None,
    split: Annotated[str | None, _text("test, dev or train.")] = None,
    metric: Annotated[str | None, _text("The right metric.")] = None,
    method: Annotated[str | None, _text("The right method.")] = None,
    setting: Annotated[str | None, _text("A condition of the run, such as 5-shot.")] = None,
    params: Annotated[str | None, _text("The model's size, such as 7B.", "SIZE")] = None,
    value: Annotated[float | None, _text("The score, as printed.", "NUMBER")] = None,
    spread: Annotated[float | None, _text("Its ± part.", "NUMBER")] = None,
    role: Annotated[str | None, _text("own, quoted or reproduced.")] = None,
    ablation: Annotated[bool | None, typer.Option(help="Whether it is an ablation.")] = None,
    headline: Annotated[bool | None, typer.Option(help="Whether it is a main result.")] = None,
    reject: Annotated[bool, typer.Option("--reject", help="It is no result at all.")] = False,
    confirm: Annotated[bool, typer.Option("--confirm", help="It is right as it is.")] = False,
    scope: Annotated[
        str | None,
        _text(
            "How far it reaches: cell (the default), row, column or table. Beyond a cell, '$c0'"
            " as a name means each score's heading in column 0, and '$r1' that in row 1.",
            "SCOPE",
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Save a value that the paper does not print.")
    ] = False,
    add: Annotated[str | None, _text("Add a missed result to this paper.", "PAPER")] = None,
    cell: Annotated[
        str | None, _text("With --add: its cell, such as t2:4:1.", "TABLE:ROW:COL")
    ] = None,
    table: Annotated[
        str | None, _text("With --add: read all of this table's numbers, such as t2.", "TABLE")
    ] = None,
    join: Annotated[
        tuple[str, str] | None, _text("Put the first board's results on the second.", "ID ID")
    ] = None,
    direction: Annotated[
        tuple[str, str] | None,
        _text("A metric or a board's ID, and which is better: higher or lower.", "METRIC WAY"),
    ] = None,
    same: Annotated[
        tuple[str, str] | None, _text("Declare the first entity to be the second.", "NAME NAME")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the corrections.")] = False,
    undo: Annotated[int | None, _text("Take a correction or a removal back.", "NUMBER")] = None,
    note: NoteOption = None,
    db: DbOption = DEFAULT_DB,
    format: FormatOption = Format.table,
) -> None:
    """Change, reject or add results, up to a whole table at once, or join names or boards.

    A correction shows in every view and export, and outlasts re-ingests and better sources.
    """
    from kgbuild.browse.wording import parse_size

    given: dict[str, Any] = {
        "task": task,
        "dataset": dataset,
        "subset": subset,
        "split": split,
        "metric": metric,
        "method": method,
        "setting": setting,
        "params": parse_size(params) if params else params,
        "value": value,
        "spread": spread,
        "role": role,
        "ablation": ablation,
        "headline": headline,
    }
    fields = {name: text for name, text in given.items() if text is not None}
    on_result = [reject, confirm, bool(fields) and add is None]
    others = [add, same, join, direction, undo]
    actions = [*on_result, list_, *(other is not None for other in others)]
    if sum(actions) != 1 or any(on_result) != (result_id is not None):
        raise KgbuildError(
            "Give a RESULT_ID with fields to change, --reject or --confirm; or else one of"
            " --add, --same, --join, --direction, --list and --undo. See `kgbuild correct --help`."
        )
    if (add is None and (cell or table)) or (cell and table):
        raise KgbuildError("--cell or --table goes with --add.")
    if scope is not None and add is None and result_id is None:
        raise KgbuildError("--scope goes with a RESULT_ID or with --add.")
    graph, reach = Graph(db), cast(Any, ("table" if table else "cell") if scope is None else scope)
    if list_:
        _print_corrections(graph, format)
    elif undo is not None:
        _undo(graph, undo)
    elif same is not None:
        _report(graph, graph.same_entity(*same, note=note))
    elif join is not None:
        _report(graph, graph.join_boards(*join, note=note))
    elif direction is not None:
        if direction[1] not in ("higher", "lower"):
            raise KgbuildError("--direction takes a metric, then higher or lower.")
        _report(graph, graph.set_direction(direction[0], direction[1] == "higher", note=note))
    elif add is not None:
        place = {"table_id": table} if table else _place(cell)
        _report(graph, graph.add_result(add, note=note, scope=reach, **fields, **place))
    elif fields:
        if value is not None and reach == "cell" and not yes:
            _ask_about_value(graph, result_id or "", value)
        _report(graph, graph.correct(result_id or "", scope=reach, note=note, **fields))
    else:
        decide = graph.reject if reject else graph.confirm
        _report(graph, decide(result_id or "", scope=reach, note=note))


def remove(
    paper: Annotated[str, typer.Argument(help="Its ID, arXiv ID, DOI, file or whole title.")],
    note: NoteOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Delete a paper and all that came from it. Later ingests skip it; its files are left alone."""
    number = Graph(db).remove(paper, note=note)
    print_message(one_line(f"Removed {paper}. To let it back in: kgbuild correct --undo {number}"))


def _ask_about_value(graph: Graph, prefix: str, value: float) -> None:
    """A script has nobody to ask, so it is only warned."""
    from kgbuild.browse.evidence import get_result, misprint
    from kgbuild.store.lookup import find_result_id

    with reading(graph.path) as connection:
        result = get_result(connection, find_result_id(connection, prefix.strip().lower()) or "")
    if result and (doubt := misprint(result, value)):
        if not sys.stdin.isatty():
            print_message(one_line(f"Warning: {doubt}"))
        elif not typer.confirm(one_line(f"{doubt} Save it all the same?"), err=True):
            raise KgbuildError("Nothing was saved.")


def _report(graph: Graph, number: int) -> None:
    from kgbuild.browse.corrections import made_corrections
    from kgbuild.browse.wording import upgrade_text
    from kgbuild.store.first_format import awaits_upgrade

    with reading(graph.path) as connection:
        if awaits_upgrade(connection):
            print_message(one_line(upgrade_text(graph.path)))
        for made in made_corrections(connection, "correction_id = ?", number):
            print_message(one_line(f"{made.text}."))
    print_message(f"Saved as correction {number}. To take it back: kgbuild correct --undo {number}")


def _undo(graph: Graph, number: int) -> None:
    removal = graph.undo(number) == "remove"
    print_message(f"Undid correction {number}." + removal * " Ingest the paper to have it back.")


def _place(cell: str | None) -> dict[str, Any]:
    if cell is None:
        return {}
    found = re.fullmatch(r"(\w+):(\d{1,9}):(\d{1,9})", cell)
    if not found:
        raise KgbuildError("--cell must be TABLE:ROW:COL as in the `cells` view, such as t2:4:1.")
    return {"table_id": found[1], "row": int(found[2]), "col": int(found[3])}


def _print_corrections(graph: Graph, format: Format) -> None:
    from kgbuild.browse.corrections import made_corrections

    if format == Format.table:
        columns = ["number", "action", "what", "applies", "note"]
        with reading(graph.path) as connection:
            rows = [
                [made.number, made.action, made.text, "yes" if made.applies else "no", made.note]
                for made in made_corrections(connection)
            ]
    else:
        columns = ["correction_id", "action", "paper_id", "result_id", "applies"]
        columns += ["original", "changes", "note", "created_at"]
        rows = [[each[column] for column in columns] for each in graph.corrections()]
    print_rows(columns, rows, format)
