"""`kgbuild correct` and `kgbuild remove`."""

import json
import re
from typing import Annotated, Any

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, FormatOption, examples
from kgbuild.cli.output import print_message, print_rows
from kgbuild.errors import KgbuildError
from kgbuild.formats import Format, one_line
from kgbuild.library import Graph

NoteOption = Annotated[str | None, typer.Option(metavar="TEXT", help="Why; kept with it.")]


def register(app: typer.Typer) -> None:
    epilog = examples(
        "kgbuild correct 3f9a1c20 --metric F1 --value 91.2",
        "kgbuild correct 3f9a1c20 --reject",
        "kgbuild correct --add 1603.01360 --method LSTM-CRF --dataset CoNLL-2003 \\",
        "    --metric F1 --value 90.94",
        "kgbuild correct --same dataset:conlleng CoNLL-2003",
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
    add: Annotated[str | None, _text("Add a missed result to this paper.", "PAPER")] = None,
    cell: Annotated[
        str | None, _text("With --add: its cell, such as t2:4:1.", "TABLE:ROW:COL")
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
    """Change, reject or add a result, or join two names.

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
    actions = [*on_result, add is not None, same is not None, list_, undo is not None]
    if sum(actions) != 1 or any(on_result) != (result_id is not None) or (cell and add is None):
        raise KgbuildError(
            "Give a RESULT_ID with fields to change, --reject or --confirm; or else one of"
            " --add, --same, --list and --undo. See `kgbuild correct --help`."
        )
    graph = Graph(db)
    if list_:
        _print_corrections(graph, format)
    elif undo is not None:
        _undo(graph, undo)
    elif same is not None:
        _report(graph.same_entity(*same, note=note))
    elif add is not None:
        _report(graph.add_result(add, note=note, **fields, **_place(cell)))
    elif fields:
        _report(graph.correct(result_id or "", note=note, **fields))
    else:
        _report((graph.reject if reject else graph.confirm)(result_id or "", note=note))


def remove(
    paper: Annotated[str, typer.Argument(help="Its ID, arXiv ID, DOI, file or whole title.")],
    note: NoteOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Delete a paper and all that came from it. Later ingests skip it; its files are left alone."""
    number = Graph(db).remove(paper, note=note)
    print_message(one_line(f"Removed {paper}. To let it back in: kgbuild correct --undo {number}"))


def _report(number: int) -> None:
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
    corrections = graph.corrections()
    if format == Format.table:
        columns = ["number", "action", "what", "applies", "note"]
        rows = [
            [
                each["correction_id"],
                each["action"],
                _summary(each),
                "yes" if each["applies"] else "no",
                each["note"],
            ]
            for each in corrections
        ]
    else:
        columns = ["correction_id", "action", "paper_id", "result_id", "applies"]
        columns += ["original", "changes", "note", "created_at"]
        rows = [[each[column] for column in columns] for each in corrections]
    print_rows(columns, rows, format)


def _summary(correction: dict[str, Any]) -> str:
    original, changes = json.loads(correction["original"]), json.loads(correction["changes"])
    if correction["action"] == "same":
        return f"{original['name']} is {changes['name']}"
    if correction["action"] == "remove":
        return f"{correction['paper_id']} {original['title'] or ''}"
    result = changes if correction["action"] == "add" else original
    names = [
        str(result[field]) for field in ("method", "dataset", "metric", "value") if field in result
    ]
    edits = [
        f"{field}: {original.get(field, 'none')} → {'none' if new is None else new}"
        for field, new in changes.items()
        if result is original
    ]
    result_id = correction["result_id"] or original["result_id"]
    return "; ".join([f"{result_id[:8]} {', '.join(names)}", *edits])
