"""The schema's history. A released migration is never edited: add the next one below it."""

import sqlite3
from importlib.resources import files

from sqlite_utils import Database, Migrations

from kgbuild.store.connection import APPLICATION_ID

migrations = Migrations("kgbuild")


@migrations()
def create_schema(db: Database) -> None:
    _run_script(db, "001_tables.sql")
    _run_script(db, "001_views.sql")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")


@migrations()
def add_legends(db: Database) -> None:
    _run_script(db, "002_legends.sql")
    db.execute("PRAGMA user_version = 2")


@migrations()
def add_answers(db: Database) -> None:
    _run_script(db, "003_answers.sql")
    db.execute("PRAGMA user_version = 3")


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the schema up to date, inside the caller's transaction."""
    migrations.apply(Database(connection, execute_plugins=False))


def _run_script(db: Database, name: str) -> None:
    db.executescript((files("kgbuild.store") / "sql" / name).read_text(encoding="utf-8"))
