"""Read one paper's scores in its own words: from its tables, then from its sentences."""

from kgbuild.document import Document
from kgbuild.extraction import Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.result import Reading
from kgbuild.results.context import Context
from kgbuild.results.methods import name_methods
from kgbuild.results.paper import Paper
from kgbuild.results.prose import read_prose
from kgbuild.results.roles import assign_roles, find_own
from kgbuild.results.scores import read_entries

VERSION = "1"


def read_results(document: Document, extraction: Extraction, catalog: Catalog) -> list[Reading]:
    paper = Paper(document, extraction, catalog)
    readings = []
    for table in document.tables:
        context = Context(table, paper)
        if entries := read_entries(table, context):
            own = find_own(entries, context)
            name_methods(entries, own, context)
            assign_roles(entries, own, context)
            readings += [reading for entry in entries for reading in entry.readings]
    return readings + read_prose(paper, readings)
