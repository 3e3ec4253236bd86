"""A language model's answers. They were paid for, so they outlast the papers' other rows."""

from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.store.copies import pack, put_linked, unpack
from kgbuild.store.records import Linked
from kgbuild.store.writer import Store


class AnswerRow(Struct):
    table_key: str
    model: str
    answer: str
    fault: str | None
    in_use: bool
    prompt_tokens: int | None
    answer_tokens: int | None


_SELECT = f"SELECT {', '.join(AnswerRow.__struct_fields__)} FROM llm_answers"


def any_in_use(connection: Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM llm_answers WHERE in_use LIMIT 1").fetchone())


def answer_in_use(connection: Connection, table_key: str) -> AnswerRow | None:
    row = connection.execute(f"{_SELECT} WHERE table_key = ? AND in_use", [table_key]).fetchone()
    return AnswerRow(*row) if row else None


def answer_by(connection: Connection, table_key: str, model: str) -> AnswerRow | None:
    query = f"{_SELECT} WHERE table_key = ? AND model = ?"
    row = connection.execute(query, [table_key, model]).fetchone()
    return AnswerRow(*row) if row else None


def put_answer(store: Store, answer: AnswerRow) -> None:
    if answer.in_use:
        store.connection.execute(
            "UPDATE llm_answers SET in_use = 0 WHERE table_key = ?", [answer.table_key]
        )
    store.insert_rows("llm_answers", [answer], on="REPLACE")


def set_answers_aside(store: Store) -> None:
    """Go back to the table model's legends. The answers stay, for a later run to take up."""
    with store.transaction():
        if any_in_use(store.connection):
            store.connection.execute("UPDATE llm_answers SET in_use = 0")
            for path, blob in store.connection.execute("SELECT source_path, linked FROM copies"):
                if unpack(blob, Linked).llm_models:
                    outdate(store, path)


def outdate(store: Store, source_path: str) -> None:
    """Have the next refresh derive this copy's results again."""
    for blob in store.column("SELECT linked FROM copies WHERE source_path = ?", source_path):
        if (linked := unpack(blob, Linked)).version:
            put_linked(store, source_path, pack(replace(linked, version="")))
    store.connection.execute(
        "UPDATE paper_rows SET link_version = ''"
        " WHERE paper_id = (SELECT paper_id FROM copies WHERE source_path = ?1)"
        " AND source_path = ?1",
        [source_path],
    )
