"""`kgbuild ingest`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbuild.cli.options import DEFAULT_DB, DbOption, examples
from kgbuild.cli.output import print_message
from kgbuild.formats import one_line
from kgbuild.library import Graph
from kgbuild.llm.options import DEFAULT_REQUESTS
from kgbuild.pipeline.options import DEFAULT_TIMEOUT, Device

if TYPE_CHECKING:
    from kgbuild.pipeline.report import Asked, Problem, Progress, Report


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "kgbuild ingest ~/papers",
            "kgbuild ingest paper.pdf source.tar.gz --db ner.db",
            "kgbuild ingest arxiv:1603.01360",
            "kgbuild ingest --llm http://localhost:11434/v1 --llm-model qwen3:32b",
        )
    )(ingest)


def ingest(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Files, folders, archives, arxiv:ID, arXiv URLs."),
    ] = None,
    db: DbOption = DEFAULT_DB,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", min=1, metavar="N", help="Worker processes. [default: one a core]"
        ),
    ] = None,
    device: Annotated[Device, typer.Option(help="Where the model runs.")] = "auto",
    model: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A model made by `kgbuild model train`.")
    ] = None,
    grobid: Annotated[
        str | None, typer.Option(metavar="URL", help="Read PDFs with this Grobid server.")
    ] = None,
    latexml: Annotated[bool, typer.Option("--latexml", help="Read LaTeX with LaTeXML.")] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Read unchanged and failed files again.")
    ] = False,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="Give up on a paper or an answer after this long."),
    ] = DEFAULT_TIMEOUT,
    llm: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Send doubted tables to this OpenAI-compatible server. Key: $KGBUILD_LLM_KEY.",
        ),
    ] = None,
    llm_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The language model to ask there.")
    ] = None,
    llm_all: Annotated[
        bool, typer.Option("--llm-all", help="Send every table that has numbers.")
    ] = False,
    llm_jobs: Annotated[
        int, typer.Option(min=1, metavar="N", help="Requests at a time.")
    ] = DEFAULT_REQUESTS,
    drop_llm: Annotated[
        bool, typer.Option("--drop-llm", help="Stop using a language model's stored answers.")
    ] = False,
) -> None:
    """Read papers into the graph.

    Unchanged files are skipped. What an upgrade or another model has left out of date is redone,
    even with no PATH.
    """
    graph = Graph(db)
    if not paths and not graph.path.exists():
        context.fail("name the papers to read: files, folders or arxiv:ID")
    try:
        with _display() as show:
            report = graph.ingest(
                *paths or [],
                jobs=jobs,
                device=device,
                model=model,
                grobid=grobid,
                latexml=latexml,
                cluster=cluster,
                force=force,
                timeout=timeout,
                llm=llm,
                llm_model=llm_model,
                llm_all=llm_all,
                llm_jobs=llm_jobs,
                drop_llm=drop_llm,
                progress=show,
            )
    except KeyboardInterrupt:
        print_message("Stopped. The papers read so far are kept; run it again to finish.")
        raise
    _summarise(report, graph)
    raise typer.Exit(1 if report.failed else 0)


@contextmanager
def _display() -> Iterator[Callable[["Progress"], None]]:
    """A progress bar on a terminal, and everywhere one line for each failure."""
    from rich import progress as bars
    from rich.console import Console

    bar = bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        redirect_stderr=False,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("Looking for papers", total=None)

    def show(progress: "Progress") -> None:
        stage = progress.stage.capitalize()
        bar.update(task, description=stage, completed=progress.done, total=progress.total)
        if progress.message:
            bar.console.out(one_line(progress.message), highlight=False)
        for label, problem in (("Failed", progress.failure), ("Note", progress.notice)):
            if problem:
                bar.console.out(_line(label, problem), highlight=False)

    with bar:
        yield show


def _line(label: str, problem: "Problem") -> str:
    path = Path(problem.source_path)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return one_line(f"{label}: {shown if shown.name else path}: {problem.cause}")


def _asked_line(asked: "Asked") -> str:
    tables = {
        "answered": asked.answered,
        "answered before": asked.stored,
        "with an unusable answer": asked.unusable,
        "unanswered": asked.unanswered,
    }
    tally = ", ".join(f"{count:,} {name}" for name, count in tables.items() if count)
    tokens = f" Tokens: {asked.prompt_tokens:,} in, {asked.answer_tokens:,} out."
    return f"Tables for the language model: {tally or 'none'}.{tokens * bool(asked.prompt_tokens)}"


def _summarise(report: "Report", graph: Graph) -> None:
    sources = {
        "read": report.read,
        "updated": report.updated,
        "unchanged": report.unchanged,
        "skipped": len(report.skipped),
        "failed": len(report.failed),
    }
    tally = ", ".join(f"{count:,} {name}" for name, count in sources.items() if count)
    print_message(f"Sources: {tally or 'nothing to read'}.")
    if report.asked:
        print_message(_asked_line(report.asked))
    status = graph.status()
    counts = status.counts
    papers, results, boards = (
        f"{counts[f'{noun}s']:,} {noun}{'' if counts[f'{noun}s'] == 1 else 's'}"
        for noun in ("paper", "result", "board")
    )
    print_message(f"The graph in {one_line(graph.path)} holds {papers}, {results} and {boards}.")
    if outcomes := status.table_outcomes.items():
        worded = (f"{n:,} {'' if name == 'not read' else 'with '}{name}" for name, n in outcomes)
        print_message(f"Tables: {', '.join(worded)}.")
    if doubtful := counts["doubtful results"]:
        print_message(f"Doubtful results, which are stored but not ranked: {doubtful:,}.")

    option = "" if graph.path == DEFAULT_DB else f" --db {one_line(shlex.quote(str(graph.path)))}"
    steps = ["leaderboard", "serve"] if counts["boards"] else []
    steps += ["status"] if report.failed or report.skipped or not steps else []
    print_message("\n  ".join(["Next:", *(f"kgbuild {step}{option}" for step in steps)]))
