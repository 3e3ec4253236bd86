"""Read one paper's scores in its own words: from its tables, then from its sentences."""

from functools import cache
from pathlib import Path

from safetensors import SafetensorError

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.extract.folder import PACKAGED
from kgbuild.extraction import Extraction
from kgbuild.forest import Forest
from kgbuild.link.catalog import Catalog
from kgbuild.result import Reading
from kgbuild.results.borrowing import borrow_names
from kgbuild.results.citations import assign_citations
from kgbuild.results.coinage import likely, rank_own_names
from kgbuild.results.context import Context
from kgbuild.results.methods import name_methods
from kgbuild.results.ownership import ReadTable
from kgbuild.results.paper import Paper
from kgbuild.results.plausibility import drop_implausible_guesses
from kgbuild.results.prose import read_prose
from kgbuild.results.roles import assign_roles
from kgbuild.results.row_signs import entry_features
from kgbuild.results.scores import read_entries

VERSION = "9"  # raise it when the code or the packaged forests give other readings

OWN_NAME_FOREST = "own-name.safetensors"
OWN_ROW_FOREST = "own-row.safetensors"


def read_results(
    document: Document, extraction: Extraction, catalog: Catalog, model: Path | None = None
) -> list[Reading]:
    """`model` is a folder that may hold retrained forests."""
    paper = Paper(document, extraction, catalog)
    chances = rank_own_names(paper, _forest(model, OWN_NAME_FOREST))
    own = likely(chances)
    tables = read_tables(paper, own)
    features = entry_features(tables, chances)
    assign_roles(tables, _forest(model, OWN_ROW_FOREST).probabilities(features).tolist(), own)
    entries = [entry for table in tables for entry in table.entries]
    last_rows = [(table.entries[-1].name, table.entries[-1].readings[0]) for table in tables]
    own = likely(chances, [name for name, r in last_rows if r.role == "own" and not r.ablation])
    for table in tables:
        name_methods(table.entries, table.context, own)
    assign_citations(entries, paper)
    readings = [reading for entry in entries for reading in entry.readings]
    drop_implausible_guesses(readings)
    borrow_names(readings, paper.names)
    return readings + read_prose(paper, own, readings)


def read_tables(paper: Paper, own: list[str]) -> list[ReadTable]:
    """The tables that hold results, before anything is known about whose they are."""
    contexts = (Context(table, paper) for table in paper.document.tables)
    tables = (ReadTable(context, read_entries(context, own)) for context in contexts)
    return [table for table in tables if table.entries]


@cache
def _forest(model: Path | None, name: str) -> Forest:
    path = model / name if model and (model / name).is_file() else PACKAGED / name
    try:
        return Forest.load(path)
    except (OSError, SafetensorError) as error:
        raise KgbuildError(f"{path} is damaged: {error}") from error
