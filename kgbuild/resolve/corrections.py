"""The user's corrections. Each is one transaction that leaves every view up to date.

A correction is a record beside the paper's readings, which stay as they are: undoing one deletes
the record. Those that make a record return its ID.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, get_args

from msgspec.structs import asdict

from kgbuild.errors import KgbuildError
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.resolve.corrected import FIELDS, cells_printing, original_of
from kgbuild.resolve.crew import Crew
from kgbuild.resolve.identity import best_first
from kgbuild.resolve.keys import digest, title_key
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.papers import regroup, skip_removed
from kgbuild.resolve.results import identify
from kgbuild.resolve.update import last_linker, settle
from kgbuild.result import Name, Split
from kgbuild.store.copies import find_copies, load_copy, load_document
from kgbuild.store.corrections import (
    Action,
    add_correction,
    corrections_of,
    delete_correction,
    find_correction,
)
from kgbuild.store.entities import papers_using
from kgbuild.store.lookup import find_paper_id, find_result_id
from kgbuild.store.records import entity_id
from kgbuild.store.rows import IMPORTED
from kgbuild.store.writer import Store

_CHOICES = {"split": get_args(Split), "role": ("own", "quoted", "reproduced")}
_NUMBERS = ("value", "spread", "params")
_FLAGS = ("ablation", "headline")
_LONGEST_TEXT = 500


def change(store: Store, result_id: str, note: str | None = None, **changes: Any) -> int:
    """Change any of `FIELDS`. None, or an empty text, says that the paper does not state it."""
    if not changes:
        raise KgbuildError("Nothing to change: give a field, such as the metric or the value.")
    return _correct(store, "change", result_id, _checked(changes), note)


def reject(store: Store, result_id: str, note: str | None = None) -> int:
    return _correct(store, "reject", result_id, {}, note)


def confirm(store: Store, result_id: str, note: str | None = None) -> int:
    return _correct(store, "confirm", result_id, {}, note)


def _correct(
    store: Store, action: Action, prefix: str, changes: Mapping[str, Any], note: str | None
) -> int:
    with _correcting(store):
        result_id = find_result_id(store.connection, prefix.strip().lower())
        if result_id is None:
            raise KgbuildError(f"There is no result {prefix!r}. `kgbuild show PAPER` lists IDs.")
        (paper_id,) = store.column("SELECT paper_id FROM results WHERE result_id = ?", result_id)
        if paper_id is None:
            return _correct_imported(store, action, result_id, changes, note)
        store.postpone("paper", [paper_id])
        original = _original(store, paper_id, result_id)
        return add_correction(store, action, paper_id, original, changes, note)


def _correct_imported(
    store: Store, action: Action, result_id: str, changes: Mapping[str, Any], note: str | None
) -> int:
    fields = ("result_id", *ENTITY_TYPES, "value", "printed")
    row = store.connection.execute(
        f"SELECT {', '.join(fields)} FROM results WHERE result_id = ?", [result_id]
    ).fetchone()
    if "role" in changes:
        raise KgbuildError("An imported result keeps its role.")
    store.postpone("paper", [IMPORTED])
    return add_correction(
        store, action, IMPORTED, dict(zip(fields, row, strict=True)), changes, note
    )


def _original(store: Store, paper_id: str, result_id: str) -> dict[str, Any]:
    """The result as it was read, or as the user added it, whatever corrections it has had."""
    best = best_first(find_copies(store, "paper_id", paper_id))[0]
    linked = load_copy(store.connection, best.source_path).linked
    results = identify(linked.results if linked else [], best.profile)
    for item in results:
        if item.result_id == result_id:
            return original_of(item, results)
    return next(
        {**earlier.changes, "result_id": result_id} if earlier.action == "add" else earlier.original
        for earlier in corrections_of(store, paper_id)
        if earlier.original.get("result_id") == result_id
    )


def add(
    store: Store,
    paper: str,
    note: str | None = None,
    table_id: str | None = None,
    row: int | None = None,
    col: int | None = None,
    **fields: Any,
) -> int:
    """Add a result that was missed. Its evidence is the given cell, or the only one that fits."""
    fields = _checked(fields)
    if missing := [
        key for key in ("method", "dataset", "metric", "value") if fields.get(key) is None
    ]:
        raise KgbuildError(f"A new result needs its {', '.join(missing)}.")
    with _correcting(store):
        paper_id = _paper_id(store, paper)
        place = {"table_id": table_id, "row": row, "col": col}
        if (table_id, row, col) == (None, None, None):
            place = {}
        else:
            cells = cells_printing(load_document(store.connection, paper_id), fields["value"])
            places = [(table, cell.row, cell.col) for table, cell in cells]
            if (table_id, row, col) not in places:
                found = ", ".join(":".join(map(str, each)) for each in places[:5]) or "no cell"
                raise KgbuildError(f"That cell does not print {fields['value']:g}; {found} does.")
        result_id = digest(paper_id, sorted(fields.items()), table_id, row, col)
        for earlier in corrections_of(store, paper_id):
            if earlier.action == "add" and earlier.original["result_id"] == result_id:
                raise KgbuildError(f"Correction {earlier.correction_id} already added this result.")
        store.postpone("paper", [paper_id])
        return add_correction(
            store, "add", paper_id, {"result_id": result_id, **place}, fields, note
        )


def same(store: Store, entity: str, as_entity: str, note: str | None = None) -> int:
    """Declare that `entity` is `as_entity`. Each is a name or an entity ID."""
    with _correcting(store) as linker:
        naming = Naming(store, linker)
        sources = _entities_called(store, naming, entity)
        targets = _entities_called(store, naming, as_entity)
        for wording, found in ((entity, sources), (as_entity, targets)):
            if not found:
                raise KgbuildError(f"There is no entity {wording!r}. Try `kgbuild search`.")
        pairs = [(a, b) for a in sources for b in targets if a.type == b.type]
        if len(pairs) != 1:
            ids = ", ".join(dict.fromkeys(map(entity_id, sources + targets)))
            raise KgbuildError(
                f"Name two entities of one type, by ID if need be. These fit: {ids}."
            )
        source, target = pairs[0]
        if source.key == target.key:
            raise KgbuildError(f"{entity!r} and {as_entity!r} are already one entity.")
        store.postpone("paper", papers_using(store, entity_id(source)))
        original = {"entity_id": entity_id(source), "name": source.name}
        return add_correction(store, "same", None, original, asdict(target), note)


def _entities_called(store: Store, naming: Naming, wording: str) -> list[Name]:
    """The graph's entities with this ID, else this name, else the catalog's with this name."""
    named = [naming.name(type, wording) for type in ENTITY_TYPES] if wording.strip() else []
    for ids in ([wording], list(map(entity_id, named))):
        rows = store.connection.execute(
            "SELECT type, substr(entity_id, length(type) + 2), name, pwc_id FROM entities"
            f" WHERE entity_id IN ({', '.join('?' * len(ids))})",
            ids,
        ).fetchall()
        if rows:
            return [Name(*row) for row in rows]
    return naming.in_catalog(wording) if named else []


def remove(store: Store, paper: str, note: str | None = None) -> int:
    """Delete a paper and all that came from it, and keep it out of later ingests."""
    with _correcting(store) as linker:
        paper_id = _paper_id(store, paper)
        copies = best_first(find_copies(store, "paper_id", paper_id))
        original = {"title": copies[0].profile.title}
        correction_id = add_correction(store, "remove", paper_id, original, {}, note)
        for copy in copies:
            skip_removed(store, correction_id, copy.source_path, copy.profile)
        regroup(store, linker, gone=copies)
        return correction_id


def undo(store: Store, correction_id: int) -> Action:
    """Take a correction back, and say what kind it was. A removed paper needs a new ingest."""
    with _correcting(store) as linker:
        correction = find_correction(store, correction_id) if 0 < correction_id < 2**63 else None
        if correction is None:
            raise KgbuildError(
                f"There is no correction {correction_id}. See `kgbuild correct --list`."
            )
        if correction.action == "same":
            merged = Naming(store, linker).merged(Name(**correction.changes))
            store.postpone("paper", papers_using(store, entity_id(merged)))
        elif correction.paper_id is not None:
            now = store.column(
                "SELECT paper_id FROM corrections WHERE correction_id = ?", correction_id
            )
            store.postpone("paper", now)
        delete_correction(store, correction_id)
        return correction.action


@contextmanager
def _correcting(store: Store) -> Iterator[Linker]:
    with store.transaction():
        linker = last_linker(store)
        yield linker
        settle(Crew(store, linker))


def _paper_id(store: Store, name: str) -> str:
    """A title must be given in full: a loose match could pick the wrong paper."""
    if paper_id := find_paper_id(store.connection, name.strip()):
        return paper_id
    namesakes = {copy.paper_id or "" for copy in find_copies(store, "title_key", title_key(name))}
    if len(namesakes) > 1:
        raise KgbuildError(
            f"Several papers have that title. Name one: {', '.join(sorted(namesakes))}."
        )
    if not namesakes:
        raise KgbuildError(f"There is no paper {name!r}. Give its ID, DOI, file or whole title.")
    return namesakes.pop()


def _checked(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {field: _checked_value(field, value) for field, value in changes.items()}


def _checked_value(field: str, value: Any) -> Any:
    if field not in FIELDS:
        raise KgbuildError(f"A result has no {field!r} to correct. It has: {', '.join(FIELDS)}.")
    if isinstance(value, str):
        value = " ".join(value.split()) or None
    if value is None and field not in ("value", "role", *_FLAGS):
        return None
    if field in _FLAGS:
        if value not in (True, False):
            raise KgbuildError(f"The {field} flag must be true or false.")
        return bool(value)
    if field in _NUMBERS:
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise KgbuildError(f"The {field} must be a number.")
        if value < 0 and field != "value":
            raise KgbuildError(f"The {field} cannot be negative.")
        return float(value)
    if field in _CHOICES and value not in _CHOICES[field]:
        raise KgbuildError(f"The {field} must be one of: {', '.join(_CHOICES[field])}.")
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT or not value.isprintable():
        raise KgbuildError(f"The {field} must be plain text of up to {_LONGEST_TEXT} characters.")
    return value
