"""Learn which name and which table rows are a paper's own, from the scores that PwC lists."""

import random
from collections.abc import Iterator
from pathlib import Path

from kgbuild.document import Document
from kgbuild.errors import KgbuildError, ReadError
from kgbuild.extraction import Extraction
from kgbuild.forest import Features, Forest
from kgbuild.link.catalog import Catalog
from kgbuild.read.latex import read_latex
from kgbuild.results import OWN_NAME_FOREST, OWN_ROW_FOREST, read_tables
from kgbuild.results import vocabulary as words
from kgbuild.results.coinage import likely, name_candidates, rank_own_names
from kgbuild.results.entries import Entry
from kgbuild.results.ownership import ReadTable, is_marked_own
from kgbuild.results.paper import Paper
from kgbuild.results.row_signs import entry_features
from kgbuild.results.text import squeeze
from kgbuild.training.boosting import fit_forest
from kgbuild.training.sota import paper_folders, read_labels

Example = tuple[Features, float]


def train_roles(corpus: Path, output: Path, papers: int = 3000, seed: int = 0) -> None:
    """Write both forests into the model folder `output`, from a sample of the SOTA? corpus."""
    catalog = Catalog.load()
    read = []
    for document, values in _labelled_documents(corpus, papers, seed):
        paper = Paper(document, Extraction(), catalog)
        tables = read_tables(paper, [])
        if listed := _listed_entries(tables, values):
            read.append((paper, tables, listed))
    if not read:
        raise KgbuildError(f"no paper in {corpus} prints a labelled score in a table")

    names = _fit([e for paper, _, listed in read for e in _name_examples(paper, listed)], 100, seed)
    rows = [
        e for paper, tables, listed in read for e in _row_examples(paper, tables, listed, names)
    ]
    output.mkdir(parents=True, exist_ok=True)
    names.save(output / OWN_NAME_FOREST)
    _fit(rows, 150, seed).save(output / OWN_ROW_FOREST)


def telling_values(folder: Path) -> set[float]:
    """A paper's listed scores, without the short ones: 0.5 or 90 is in many cells by chance."""
    values = (label.value for label in read_labels(folder))
    return {value for value in values if len(str(value).replace(".", "").strip("0")) > 2}


def _fit(examples: list[Example], trees: int, seed: int) -> Forest:
    features, labels = [row for row, _ in examples], [label for _, label in examples]
    return fit_forest(
        features,
        labels,
        trees=trees,
        seed=seed,
        learning_rate=0.07,
        num_leaves=24,
        feature_fraction=0.6,
    )


def _labelled_documents(
    corpus: Path, papers: int, seed: int
) -> Iterator[tuple[Document, set[float]]]:
    folders = paper_folders(corpus)
    for folder in random.Random(seed).sample(folders, min(papers, len(folders))):
        values = telling_values(folder)
        for main in sorted(folder.glob("*.tex"))[: bool(values)]:
            try:
                yield read_latex(main, folder), values
            except ReadError:
                continue


def _listed_entries(tables: list[ReadTable], values: set[float]) -> set[Entry]:
    """The entries whose scores PwC lists. Empty where it lists the paper's baselines too."""
    listed: set[Entry] = set()
    for value in values:
        for table in tables:
            holders = [e for e in table.entries if any(r.value == value for r in e.readings)]
            listed.update(holders if len(holders) == 1 else ())
    # A number may also stand in another table by chance, in a row that has no other listed score.
    hits = {e: sum(reading.value in values for reading in e.readings) for e in listed}
    most = max(hits.values(), default=0)
    listed = {
        entry for entry in listed if hits[entry] > 1 or (most < 3 and len(entry.readings) < 9)
    }
    for table in tables:
        if len({entry.stem for entry in table.entries if entry in listed}) > 2:
            return set()
    return listed


def _name_examples(paper: Paper, listed: set[Entry]) -> list[Example]:
    """Only a paper whose listed rows carry a name says what that name is."""
    rows = [
        squeeze(entry.name) for entry in listed if not words.OWN.match(entry.name) and entry.name
    ]
    return [
        (
            features,
            any(row.startswith(squeeze(name)) or row.endswith(squeeze(name)) for row in rows),
        )
        for name, features in (name_candidates(paper).items() if rows else ())
    ]


def _row_examples(
    paper: Paper, tables: list[ReadTable], listed: set[Entry], names: Forest
) -> list[Example]:
    chances = rank_own_names(paper, names)
    labels = _row_labels(tables, listed, likely(chances))
    examples = zip(entry_features(tables, chances), labels, strict=True)
    return [(features, label) for features, label in examples if label is not None]


def _row_labels(tables: list[ReadTable], listed: set[Entry], own: list[str]) -> list[float | None]:
    """A table without a listed row learns from the names in those with one."""
    labels = {
        entry: label
        for table in tables
        if any(entry in listed for entry in table.entries)
        for entry, label in _table_labels(table, listed, own)
    }
    by_name = {e.name: label for e, label in labels.items() if e.name and not e.extends}
    return [labels.get(e, by_name.get(e.name)) for table in tables for e in table.entries]


def _table_labels(
    table: ReadTable, listed: set[Entry], own: list[str]
) -> Iterator[tuple[Entry, float]]:
    """PwC lists only the best variant, so a row is another's only if it shares no stem with it."""
    stems = {entry.stem.lower() for entry in listed} - {""}
    ablation = words.ABLATION.search(table.context.lead)
    base_is_own = False
    for entry in table.entries:
        named = any(squeeze(name) in squeeze(entry.name) for name in own)
        # "BERT" has the stem of "BERT + X", and is no variant of X.
        borrowed = not named and (entry.is_cited or _is_others_stem(entry, table))
        variant = entry.stem.lower() in stems and not (borrowed or entry.is_cited)
        is_own = entry in listed or variant or is_marked_own(entry, table.context)
        base_is_own = base_is_own if entry.extends else is_own
        related = entry.extends or named or any(stem in entry.name.lower() for stem in stems)
        if is_own or base_is_own:
            yield entry, 1
        elif (
            entry.is_cited
            or (borrowed and not ablation and len(entry.words) == 1 and not entry.details)
            or not (related or ablation or entry.unnamed or words.OWN.search(entry.group))
        ):
            yield entry, 0


def _is_others_stem(entry: Entry, table: ReadTable) -> bool:
    cues = table.context.names.cues(entry.stem)
    return cues["cited"] > 0 and not (cues["named"] or cues["proposed"])
