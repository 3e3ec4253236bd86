"""Read one paper's scores in its own words: from its tables' legends, then from its sentences."""

from pathlib import Path

from kgbuild.document import Document
from kgbuild.extraction import Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.result import Reading
from kgbuild.results.paper import Paper
from kgbuild.results.prose import read_prose
from kgbuild.results.tables import read_table

VERSION = "11"  # raise it when the same legends give other readings


def read_results(
    document: Document, extraction: Extraction, catalog: Catalog, model: Path | None = None
) -> list[Reading]:
    """An extraction without legends gets those of `model`, by default the packaged one."""
    legends = extraction.legends
    if legends is None:
        from kgbuild.extract.tables.model import cpu_model

        legends = cpu_model(model).read(document)
    paper, by_id = Paper(document, extraction, catalog), {each.table_id: each for each in legends}
    readings = [
        reading
        for table in document.tables
        if table.table_id in by_id
        for reading in read_table(table, by_id[table.table_id], paper)
    ]
    return readings + read_prose(paper, readings)
