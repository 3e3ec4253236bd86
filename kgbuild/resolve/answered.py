"""A language model's stored answers, in place of the table model's legends."""

from contextlib import suppress
from sqlite3 import Connection

from msgspec.structs import replace

from kgbuild.document import Document, Table
from kgbuild.llm.answer import BadAnswer
from kgbuild.llm.request import table_key
from kgbuild.resolve.linker import Linker
from kgbuild.store.answers import AnswerRow, answer_in_use, any_in_use, outdate
from kgbuild.store.copies import unpack
from kgbuild.store.records import Linked, Packed, ReadPaper
from kgbuild.store.writer import Store


def link_with_answers(connection: Connection, linker: Linker, paper: ReadPaper) -> Linked:
    document, extraction = paper.document, paper.extraction
    answers = _answers(connection, document) if any_in_use(connection) else []
    if not answers or extraction.legends is None:
        return linker.link(document, extraction)
    from kgbuild.llm.legends import legend_of
    from kgbuild.llm.wording import PaperWording

    legends, models = {legend.table_id: legend for legend in extraction.legends}, {}
    wording = PaperWording(document)
    for table, answer in answers:
        with suppress(BadAnswer):  # a new version of the paper may lack one of its names
            legends[table.table_id] = legend_of(answer.answer, table, wording)
            models[table.table_id] = answer.model
    linked = linker.link(document, replace(extraction, legends=list(legends.values())))
    return replace(linked, llm_models=models)


def recall_answers(store: Store, source_path: str, packed: Packed) -> None:
    """A copy that has just been read is linked without its answers. The next refresh adds them."""
    connection = store.connection
    if any_in_use(connection) and _answers(connection, unpack(packed.document, Document)):
        outdate(store, source_path)


def _answers(connection: Connection, document: Document) -> list[tuple[Table, AnswerRow]]:
    return [
        (table, answer)
        for table in document.tables
        if (answer := answer_in_use(connection, table_key(document, table)))
    ]
