"""`kgbuild leaderboard` and `kgbuild compare`."""

from typing import Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, FormatOption, examples
from kgbuild.errors import KgbuildError
from kgbuild.formats import Format

Since = Annotated[int | None, typer.Option(metavar="YEAR", help="From this year on.")]
Until = Annotated[int | None, typer.Option(metavar="YEAR", help="Up to this year.")]
Year = Annotated[int | None, typer.Option("--year", metavar="YEAR", help="Only this year.")]
Roles = Annotated[
    list[str] | None,
    typer.Option("--role", metavar="ROLE", help="own, quoted, reproduced or imported; repeatable."),
]
Split = Annotated[
    str | None, typer.Option("--split", metavar="SPLIT", help="test (preferred), dev or train.")
]
Setting = Annotated[
    str | None,
    typer.Option(metavar="WORDS", help="Settings with these words, such as 5-shot; or none."),
]
MinParams = Annotated[str | None, typer.Option(metavar="SIZE", help="Smallest model, such as 1B.")]
MaxParams = Annotated[str | None, typer.Option(metavar="SIZE", help="Largest model, such as 13B.")]
Confidence = Annotated[
    float | None, typer.Option(metavar="P", min=0, max=1, help="Least confidence.")
]
Ablations = Annotated[bool, typer.Option("--all", help="Add ablations.")]
Unstated = Annotated[
    bool, typer.Option("--unstated", help="Let rows with no year or size pass a filter on it.")
]
Conditions = Annotated[
    list[str] | None,
    typer.Option("--condition", metavar="NAME=VALUE", help="Such as look-back=96; repeatable."),
]
Bibtex = Annotated[
    bool, typer.Option("--bibtex", help="Print the entries that --format latex cites.")
]


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "kgbuild leaderboard",
            'kgbuild leaderboard "imagenet top1" --since 2020 --role own',
            "kgbuild leaderboard gsm8k --setting 8-shot --max-params 13B",
            "kgbuild leaderboard --dataset coco",
            "kgbuild leaderboard conll03 --format latex > table.tex",
            "kgbuild leaderboard conll03 --bibtex > table.bib",
        )
    )(leaderboard)
    app.command(
        epilog=examples(
            "kgbuild compare --dataset gsm8k --dataset mmlu --method llama --method mistral",
            'kgbuild compare -d "squad f1" -d "squad em" --format latex',
        )
    )(compare)


def leaderboard(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORDS]", help="A dataset, with any task, subset or metric."),
    ] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rank each subset of this dataset.")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the boards that match.")] = False,
    year: Year = None,
    since: Since = None,
    until: Until = None,
    roles: Roles = None,
    split: Split = None,
    setting: Setting = None,
    min_params: MinParams = None,
    max_params: MaxParams = None,
    min_confidence: Confidence = None,
    conditions: Conditions = None,
    unstated: Unstated = False,
    ablations: Ablations = False,
    doubtful: Annotated[
        bool, typer.Option("--doubtful", help="Add the doubtful results, without a rank.")
    ] = False,
    all_runs: Annotated[
        bool, typer.Option("--all-runs", help="A row for each run of a method.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=10**9,
            help="Rows; 0 for all.  [default: 100 as a table, 30 as LaTeX, else all]",
        ),
    ] = None,
    bibtex: Bibtex = False,
    format: FormatOption = Format.table,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Rank one board, or list the boards that match."""
    from kgbuild.browse import finding, ranking
    from kgbuild.browse.filters import Filters
    from kgbuild.browse.wording import parse_size_limit
    from kgbuild.cli import board_output
    from kgbuild.store import reading

    text = " ".join(words or []).strip()
    filters = Filters(
        *(year or since, year or until, roles or (), split, setting),
        *(parse_size_limit(min_params), parse_size_limit(max_params), min_confidence, ablations),
        *(doubtful, conditions or (), all_runs, unstated),
    )
    if limit is None:
        limit = board_output.DEFAULT_ROWS.get(Format.latex if bibtex else format)
    limit = limit or None
    with reading(db) as connection:
        named = f"{dataset or ''} {text}".strip()
        matches = finding.require_matches(connection, named, split) if named else []
        if list_ or not matches or not (dataset or finding.clear_choice(matches)):
            if bibtex:
                raise KgbuildError("--bibtex needs one board. Name its dataset.")
            board_output.print_boards(connection, matches, filters, limit, format)
            return
        boards = finding.dataset_boards(matches) if dataset else [matches[0].board]
        for_people = format in (Format.table, Format.markdown) and not bibtex
        # With a horizon among the words, or a board's ID, only boards of that horizon match.
        any_horizon = len({board.subset for board, _ in matches}) > 1 and not dataset
        rankings = ranking.rank(connection, boards, filters, limit, for_people and any_horizon)
    # A subset that has only ablations, or no row that passes the filters, is not worth a table.
    rankings = [each for each in rankings if each.total] or rankings[:1]
    board_output.print_rankings(rankings, format, bibtex)
    board_output.print_alternatives(rankings, matches)


def compare(
    datasets: Annotated[
        list[str] | None,
        typer.Option("--dataset", "-d", metavar="WORDS", help="A board's words; repeatable."),
    ] = None,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", "-m", metavar="NAME", help="A method, in all sizes; repeatable."),
    ] = None,
    year: Year = None,
    since: Since = None,
    until: Until = None,
    roles: Roles = None,
    split: Split = None,
    setting: Setting = None,
    min_params: MinParams = None,
    max_params: MaxParams = None,
    min_confidence: Confidence = None,
    conditions: Conditions = None,
    unstated: Unstated = False,
    ablations: Ablations = False,
    bibtex: Bibtex = False,
    format: FormatOption = Format.table,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Tabulate methods by benchmarks, as in a related-work table."""
    from kgbuild.browse import comparison
    from kgbuild.browse.filters import Filters
    from kgbuild.browse.wording import parse_size_limit
    from kgbuild.cli import board_output
    from kgbuild.store import reading

    filters = Filters(
        *(year or since, year or until, roles or (), split, setting),
        *(parse_size_limit(min_params), parse_size_limit(max_params), min_confidence, ablations),
        conditions=conditions or (),
        unstated=unstated,
    )
    with reading(db) as connection:
        table = comparison.compare(connection, datasets or (), methods or (), filters)
    board_output.print_comparison(table, format, bibtex)
