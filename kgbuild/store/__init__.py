"""The SQLite database: the source of truth. `Store` is its only writer.

A query needs only `connect_readonly`, so the rest is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgbuild.store.connection import connect_readonly, reading, revision

if TYPE_CHECKING:
    from kgbuild.store.copies import load_document
    from kgbuild.store.records import ReadPaper, Source
    from kgbuild.store.writer import Store

__all__ = [
    "ReadPaper",
    "Source",
    "Store",
    "connect_readonly",
    "load_document",
    "reading",
    "revision",
]

_MODULES = {
    "load_document": "copies",
    "ReadPaper": "records",
    "Source": "records",
    "Store": "writer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
