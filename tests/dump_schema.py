"""Write the dump of the present schema that the migration tests start from. Run it on a release."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from kgbuild.document import Cell, Document, Section, Table
from kgbuild.extraction import Extraction
from kgbuild.resolve import Linker, refresh, save_paper
from kgbuild.store import ReadPaper, Source, Store
from kgbuild.store.connection import APPLICATION_ID, SCHEMA_VERSION

GRID = [["Method", "Accuracy"], ["YewNet", "90.94"], ["AshNet", "92.55"]]
CELLS = [Cell(text, row, col) for row, texts in enumerate(GRID) for col, text in enumerate(texts)]
DOCUMENT = Document(
    title="AshNet: A Fictional Classifier",
    sections=[Section("Abstract", "We propose AshNet.", kind="abstract")],
    tables=[Table("t1", CELLS, "1", "Accuracy on the CIFAR-10 test set.", rules=(1,))],
)


def fill(db):
    linker = Linker()
    linker.version = "outdated"
    with Store(db, create=True) as store:
        source = Source(path="/papers/ash.tex", format="latex", reader="builtin")
        save_paper(store, source, ReadPaper(DOCUMENT, Extraction()), linker)
        refresh(store, linker)
        for table in ("ito_edges", "dataset_tasks"):  # long, and a refresh restores them
            store.connection.execute(f"delete from {table}")


def statements(connection):
    """Unlike `iterdump`, this recreates full-text tables with ordinary statements."""
    yield f"PRAGMA application_id = {APPLICATION_ID}"
    yield f"PRAGMA user_version = {SCHEMA_VERSION}"
    for type_, name, sql in connection.execute(
        "select type, name, sql from sqlite_master where name not glob 'sqlite_*'"
        " and name not glob '*_search_*' order by rowid"
    ).fetchall():
        yield sql
        if type_ == "table":
            columns = [f'"{row[1]}"' for row in connection.execute(f"pragma table_info({name})")]
            columns += ["rowid"] if name.endswith("_search") else []
            quoted = ", ".join(f"quote({column})" for column in columns)
            for row in connection.execute(f"select {quoted} from {name}"):
                yield f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({', '.join(row)})"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder, "graph.db"))
        with closing(sqlite3.connect(Path(folder, "graph.db"))) as connection:
            script = "".join(f"{statement};\n" for statement in statements(connection))
    (Path(__file__).parent / "schemas" / f"{SCHEMA_VERSION}.sql").write_text(script, "utf-8")
