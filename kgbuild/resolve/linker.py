"""The results and link stages as one pure function, which worker processes can run too."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from kgbuild.document import Document
from kgbuild.extract.folder import PACKAGED as PACKAGED_MODEL
from kgbuild.extraction import Extraction
from kgbuild.link.catalog import PACKAGED, Addition, Catalog
from kgbuild.store.imports import entries_json
from kgbuild.store.records import Linked
from kgbuild.store.writer import Store

# Raise this when the package derives other rows from the same results.
VERSION = 2

_LARGEST_RANKER = 8_000_000  # bytes; what is larger in a model folder is the encoder


class Linker:
    """Links papers with the rankers in `model`, and the catalog with `additions`. Picklable."""

    def __init__(self, model: Path | None = None, additions: Iterable[Addition] = ()) -> None:
        self.model = model
        self.additions = tuple(additions)

    @classmethod
    def for_store(cls, store: Store, model: Path | None = None) -> Self:
        """With the catalog entries that were imported into this database."""
        return cls(model, msgspec.json.decode(entries_json(store), type=list[Addition]))

    def caught_up(self, store: Store) -> Self:
        """This linker itself, unless entries have been imported since it was made."""
        latest = self.for_store(store, self.model)
        return self if latest.additions == self.additions else latest

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self.model, "additions": self.additions}

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog.load(self.additions)

    @cached_property
    def version(self) -> str:
        """Changes with anything that could change a paper's results."""
        from kgbuild import link, results

        content = hashlib.sha256(f"{results.VERSION} {link.VERSION} {VERSION}".encode())
        content.update(msgspec.json.encode(self.additions))
        folders = dict.fromkeys([PACKAGED_MODEL, self.model or PACKAGED_MODEL])
        for file in [PACKAGED, *(file for folder in folders for file in sorted(folder.glob("*")))]:
            if file.is_file() and file.stat().st_size <= _LARGEST_RANKER:
                content.update(file.read_bytes())
        return content.hexdigest()[:16]

    def link(self, document: Document, extraction: Extraction) -> Linked:
        from kgbuild.link import link_entities, link_results
        from kgbuild.results import read_results

        readings = read_results(document, extraction, self.catalog, self.model)
        results = link_results(document, readings, self.catalog, self.model)
        return Linked(self.version, results, link_entities(extraction, self.catalog))
