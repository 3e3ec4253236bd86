"""Entities across papers: how each paper names them, and what the graph calls them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import cast

from kgbuild.extraction import EntityType, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.resolve.keys import squash
from kgbuild.resolve.linker import Linker
from kgbuild.result import Name, Result
from kgbuild.store.entities import EntityFacts, Use, namings
from kgbuild.store.records import entity_id
from kgbuild.store.rows import EntityUse

_MOST_WORDINGS = 30  # of one entity, for search
_LETTERS_OR_DIGITS = re.compile(r"[a-z]+|\d+")


class Uses:
    """Collects the entities of one paper."""

    def __init__(self, paper_id: str) -> None:
        self._salient: set[str] = set()
        self._paper_id = paper_id
        self._names: dict[str, Name] = {}
        self._wordings: dict[str, set[str]] = {}
        self._mentions: Counter[str] = Counter()

    def add_extraction(self, extraction: Extraction, names: Sequence[Name]) -> None:
        ids = [
            self._add(name, entity.names[:3])
            for name, entity in zip(names, extraction.entities, strict=True)
        ]
        self._mentions.update(ids[mention.entity] for mention in extraction.mentions)
        self._salient.update(
            id_ for id_, entity in zip(ids, extraction.entities, strict=True) if entity.salient
        )

    def add_results(self, results: Iterable[Result]) -> None:
        worded: dict[tuple[Name | None, str | None], None] = {}
        for result in results:
            # "Ours" is no name of a method, and a caption's dataset may be broader than the row's.
            worded[result.task, None] = worded[result.method, None] = None
            worded[result.dataset, result.reading.dataset_text] = None
            worded[result.metric, result.reading.metric_text] = None
        for name, wording in worded:
            if name:
                self._add(name, [wording] if wording else [])

    def _add(self, name: Name, wordings: Iterable[str]) -> str:
        id_ = entity_id(name)
        self._names.setdefault(id_, name)
        self._wordings.setdefault(id_, set()).update([name.name, *wordings])
        return id_

    def rows(self) -> list[EntityUse]:
        return [
            EntityUse(
                id_,
                self._paper_id,
                name.name,
                name.pwc_id,
                "\n".join(sorted(self._wordings[id_])),
                self._mentions[id_],
                id_ in self._salient,
            )
            for id_, name in self._names.items()
        ]


def plan_entities(
    connection: Connection, linker: Linker, ids: Sequence[str]
) -> dict[str, EntityFacts | None]:
    """What is now true of each entity; None for one that nothing uses."""
    used = namings(connection, ids)
    return {id_: _facts(linker.catalog, id_, used[id_]) if id_ in used else None for id_ in ids}


def _facts(catalog: Catalog, id_: str, uses: Sequence[Use]) -> EntityFacts:
    """An entity is named as the catalog does, else as most papers do."""
    names: defaultdict[str, int] = defaultdict(int)
    wordings: defaultdict[str, int] = defaultdict(int)
    for use in uses:
        names[use.name] += use.papers
        for wording in use.wordings.split("\n"):
            wordings[wording] += use.papers

    type_, key = id_.split(":", 1)
    pwc_id = next((use.pwc_id for use in uses if use.pwc_id), None)
    name = Name(cast(EntityType, type_), key, max(names, key=names.__getitem__), pwc_id)
    known = catalog.lookup(name.type, name.name)
    if known and known.key == key:
        name = known
    commonest = sorted(wordings, key=wordings.__getitem__, reverse=True)[:_MOST_WORDINGS]
    searched = sorted({name.name, *commonest})
    return EntityFacts(
        name=name,
        papers=sum(names.values()),
        wordings="\n".join(searched),
        forms=_forms(searched),
        ito_paths=[(" > ".join(path.labels), path.ito_id) for path in catalog.ito_paths(name)],
        tasks=catalog.tasks_of(name) if name.type == "dataset" else [],
    )


def _forms(wordings: Iterable[str]) -> str:
    """CoNLL-03 gives "conll03" and "conll 03", so that a search finds it however it is typed."""
    squashed = dict.fromkeys(map(squash, wordings))
    split = (" ".join(_LETTERS_OR_DIGITS.findall(form)) for form in squashed)
    return "\n".join(dict.fromkeys([*squashed, *split]))
