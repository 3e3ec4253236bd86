"""`kgbuild show` and `kgbuild search`."""

from typing import Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, FormatOption, examples
from kgbuild.formats import Format


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "kgbuild show 1603.01360",
            "kgbuild show ~/papers/bert.pdf --format csv",
            "kgbuild show 5f2c9a1e",
            "kgbuild show imagenet",
        )
    )(show)
    app.command(epilog=examples('kgbuild search "character embeddings"'))(search)


def show(
    name: Annotated[
        list[str],
        typer.Argument(
            metavar="PAPER|RESULT|ENTITY", help="An ID, a file, a name, or words of a title."
        ),
    ],
    format: FormatOption = Format.table,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Show a paper's results, a result's evidence, or an entity."""
    from kgbuild.browse import lookup
    from kgbuild.cli.show_output import print_details
    from kgbuild.store import reading

    with reading(db) as connection:
        details = lookup.show(connection, " ".join(name))
    print_details(details, format)


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="All must be present.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Hits of each kind.")
    ] = 10,
    format: FormatOption = Format.table,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Search the boards, the entities and the text of the papers."""
    from kgbuild.browse import fulltext
    from kgbuild.cli.output import print_message
    from kgbuild.cli.show_output import print_hits
    from kgbuild.store import reading

    with reading(db) as connection:
        found = fulltext.search_by_kind(connection, " ".join(words), limit)
    print_hits([hit for hits, _ in found.values() for hit in hits], format)
    for kind, (hits, total) in found.items():
        if len(hits) < total:
            print_message(f"Showing {len(hits)} of {total:,} {kind}s; --limit shows more.")
