"""`kgbuild model`: train, evaluate and run the document-level model."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.cli.options import FormatOption, examples
from kgbuild.cli.output import print_message, print_rows
from kgbuild.formats import Format
from kgbuild.gpu import usable_device
from kgbuild.pipeline.options import Device
from kgbuild.training.settings import Settings

DeviceOption = Annotated[Device, typer.Option(help="Where the model runs.")]
ModelOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="A model other than the packaged one.")
]

_PAPERS_AT_ONCE = 32


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Train, evaluate or run the extraction model.")
    group.command(
        epilog=examples(
            "kgbuild model train my-model --scirex data/scirex --sota data/sota/train",
            "kgbuild model train my-tables --tables data/tables",
            "kgbuild model train big --scirex data/scirex --sota data/sota/train \\",
            "    --encoder allenai/scibert_scivocab_uncased --layers 0",
        )
    )(train)
    group.command(epilog=examples("kgbuild model evaluate data/scirex/dev.jsonl.gz"))(evaluate)
    group.command(epilog=examples("kgbuild model predict docs.jsonl > predictions.jsonl"))(predict)
    app.add_typer(group, name="model")


def train(
    output: Annotated[Path, typer.Argument(help="A new folder, or an unfinished run's.")],
    scirex: Annotated[
        Path | None, typer.Option(help="SciREX's folder: trains the prose model.")
    ] = None,
    sota: Annotated[Path | None, typer.Option(help="The unpacked SOTA? training papers.")] = None,
    tables: Annotated[
        Path | None, typer.Option(help="A folder of labelled tables: trains the table model.")
    ] = None,
    encoder: Annotated[str, typer.Option(help="A Hugging Face name or folder.")] = Settings.encoder,
    layers: Annotated[int, typer.Option(min=0, help="Layers kept; 0 for all.")] = Settings.layers,
    teacher: Annotated[
        str, typer.Option(help="The encoder that labels the SOTA? papers; '' for none.")
    ] = Settings.teacher,
    weak_epochs: Annotated[
        float, typer.Option(min=0, max=1000, help="Passes over the weak labels.")
    ] = Settings.weak_epochs,
    epochs: Annotated[
        float, typer.Option(min=0, max=1000, help="Passes over SciREX.")
    ] = Settings.epochs,
    papers: Annotated[int | None, typer.Option(min=1, help="Use this many SOTA? papers.")] = None,
    table_epochs: Annotated[
        int, typer.Option(min=1, max=1000, help="Passes over the labelled tables.")
    ] = Settings.table_epochs,
    rankers: Annotated[bool, typer.Option(help="Also train the result rankers.")] = True,
    seed: Annotated[
        int, typer.Option(min=0, max=2**31 - 1, help="Fixes every random choice.")
    ] = Settings.seed,
    device: DeviceOption = "auto",
) -> None:
    """Train a model folder for `ingest --model`. Run it again to resume."""
    import transformers

    from kgbuild.training import recipe

    # It would list, as a surprise, every weight of the layers that --layers leaves out.
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("kgbuild").setLevel(logging.INFO)
    settings = Settings(
        encoder, layers, teacher, weak_epochs, epochs, papers, table_epochs, rankers, seed
    )
    recipe.train(scirex, sota, tables, output, settings, usable_device(device))
    print_message(f"Done. Use it with: kgbuild ingest PAPERS --model {output}")


def evaluate(
    labelled: Annotated[Path, typer.Argument(help="A labelled SciREX file.")],
    seen: Annotated[
        Path | None, typer.Option(help="SciREX's training file: adds recall on unseen names.")
    ] = None,
    tdmsci: Annotated[Path | None, typer.Option(help="A TDMSci CoNLL file.")] = None,
    scier: Annotated[Path | None, typer.Option(help="A SciER file in its PLM form.")] = None,
    model: ModelOption = None,
    device: DeviceOption = "auto",
    format: FormatOption = Format.table,
) -> None:
    """Print the model's precision, recall and F1 in percent."""
    from kgbuild.training.report import report

    rows = report(model, usable_device(device), labelled, seen=seen, tdmsci=tdmsci, scier=scier)
    print_rows(["figure", "precision", "recall", "f1"], rows, format)


def predict(
    documents: Annotated[Path, typer.Argument(help="JSON lines in SciREX's format.")],
    model: ModelOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Print mentions, salient clusters and relations for pre-split papers, one paper a line."""
    from kgbuild.extract.model import Model
    from kgbuild.training.scirex import read_papers

    papers, loaded = read_papers(documents), Model.load(model, usable_device(device))
    for first in range(0, len(papers), _PAPERS_AT_ONCE):
        batch = papers[first : first + _PAPERS_AT_ONCE]
        analyses = loaded.analyse([paper.words for paper in batch])
        for paper, analysis in zip(batch, analyses, strict=True):
            print(json.dumps(paper.prediction(analysis)))
