"""`kgbuild serve`."""

from typing import Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, examples
from kgbuild.cli.output import print_message


def register(app: typer.Typer) -> None:
    app.command(epilog=examples("kgbuild serve", "kgbuild serve --port 0 --open"))(serve)


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.01, max=86400, help="Time limit of a query.")
    ] = 10,
    open_: Annotated[bool, typer.Option("--open", help="Open the pages in a browser.")] = False,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Serve the web pages and a SPARQL endpoint on 127.0.0.1."""
    from kgbuild.web.server import listen

    server, url = listen(db, port, timeout)
    print_message(f"Serving {db} at {url} (SPARQL at {url}sparql). Ctrl-C stops.")
    if not db.exists():
        print_message(f"There is no graph at {db} yet. The home page says how to make one.")
    if open_:
        typer.launch(url)
    server.run()
