"""The user's corrections. Each is one transaction that leaves every view up to date.

A correction is a record beside the paper's readings, which stay as they are: undoing one deletes
the record. Those that make a record return its ID.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from kgbuild.errors import KgbuildError
from kgbuild.extraction import ENTITY_TYPES
from kgbuild.resolve.board_corrections import Side, board_key, sides
from kgbuild.resolve.corrected import Corrected, blank_for, cells_printing, original_of
from kgbuild.resolve.crew import Crew
from kgbuild.resolve.fields import check_for_table, check_scope, checked
from kgbuild.resolve.identity import best_first
from kgbuild.resolve.keys import digest, title_key
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.papers import regroup, skip_removed
from kgbuild.resolve.results import identify
from kgbuild.resolve.scoped import keep, place_of
from kgbuild.resolve.selection import Numbers, Scope, Selection
from kgbuild.resolve.update import last_linker, settle
from kgbuild.result import Name
from kgbuild.store.copies import find_copies, load_copy
from kgbuild.store.corrections import (
    Action,
    add_correction,
    corrections_of,
    delete_correction,
    find_correction,
    put_matches,
)
from kgbuild.store.entities import papers_using
from kgbuild.store.lookup import find_paper_id, find_result_id
from kgbuild.store.records import entity_id
from kgbuild.store.rows import IMPORTED
from kgbuild.store.writer import Store


def change(
    store: Store, result_id: str, note: str | None = None, scope: Scope = "cell", **changes: Any
) -> int:
    """Change any of `FIELDS`. None, or an empty text, says that the paper does not state it."""
    if not changes:
        raise KgbuildError("Nothing to change: give a field, such as the metric or the value.")
    return _correct(store, "change", result_id, scope, checked(changes), note)


def reject(store: Store, result_id: str, note: str | None = None, scope: Scope = "cell") -> int:
    return _correct(store, "reject", result_id, scope, {}, note)


def confirm(store: Store, result_id: str, note: str | None = None, scope: Scope = "cell") -> int:
    return _correct(store, "confirm", result_id, scope, {}, note)


def _correct(
    store: Store,
    action: Action,
    prefix: str,
    scope: Scope,
    changes: Mapping[str, Any],
    note: str | None,
) -> int:
    check_scope(scope)
    with _correcting(store) as linker:
        result_id = find_result_id(store.connection, prefix.strip().lower())
        if result_id is None:
            raise KgbuildError(f"There is no result {prefix!r}. `kgbuild show PAPER` lists IDs.")
        paper_id, table_id, *place = store.connection.execute(
            'SELECT paper_id, table_id, "row", col, part FROM result_rows WHERE result_id = ?',
            [result_id],
        ).fetchone()
        if scope != "cell":
            if table_id is None:
                raise KgbuildError(f"Result {prefix} is in no table, so it has no {scope}.")
            selection = Selection.around(scope, *place)
            return correct_table(store, action, paper_id, table_id, selection, changes, note)
        if paper_id is None:
            return _correct_imported(store, action, result_id, changes, note)
        store.postpone("results", [paper_id])
        now = _corrected(store, linker, paper_id)
        original = original_of(now.as_read[result_id], list(now.as_read.values()))
        original |= {"added": True} if result_id in now.added else {}
        return add_correction(store, action, paper_id, original, changes, note)


def correct_table(
    store: Store,
    action: Action,
    paper: str,
    table_id: str,
    selection: Selection,
    changes: Mapping[str, Any],
    note: str | None = None,
) -> int:
    """Correct the results in some rows or columns. To "add" is to read their other numbers."""
    changes = checked(changes)
    with _correcting(store) as linker:
        paper_id = _paper_id(store, paper)
        now = _corrected(store, linker, paper_id)
        tables = {table.table_id: table for table in now.document.tables if table.cells}
        if table_id not in tables:
            raise KgbuildError(
                f"That paper has no table {table_id!r}. It has: {', '.join(tables) or 'none'}."
            )
        check_for_table(changes, tables[table_id])
        places = {
            result_id: place_of(item.result.reading)
            for result_id, item in now.as_read.items()
            if item.result.reading.table_id == table_id
        }
        ids = [item.result_id for item in now.results if item.result_id in places]
        if action != "add":
            ids = [result_id for result_id in ids if selection.holds(*places[result_id])]
            if not ids:
                raise KgbuildError(f"That {selection.scope} has no results to {action}.")
        elif Numbers(tables[table_id]).scores(selection).keys() <= set(places.values()):
            raise KgbuildError(
                f"That {selection.scope} has no number to add: each is a result, or was rejected."
            )
        seen = [now.as_read[result_id].result for result_id in ids if result_id not in now.added]
        store.postpone("results", [paper_id])
        original = keep(tables[table_id], now.document, selection, seen)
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
    store.postpone("results", [IMPORTED])
    return add_correction(
        store, action, IMPORTED, dict(zip(fields, row, strict=True)), changes, note
    )


def _corrected(store: Store, linker: Linker, paper_id: str) -> Corrected:
    best = best_first(find_copies(store, "paper_id", paper_id))[0]
    paper = load_copy(store.connection, best.source_path)
    results = identify(paper.linked.results if paper.linked else [], best.profile)
    earlier = corrections_of(store, paper_id)
    return Corrected(results, earlier, paper.document, Naming(store, linker), best.profile)


def add(
    store: Store,
    paper: str,
    note: str | None = None,
    table_id: str | None = None,
    row: int | None = None,
    col: int | None = None,
    scope: Scope = "cell",
    **fields: Any,
) -> int:
    """Add a result that was missed. Its evidence is the given cell, or the only one that fits.

    With a wider scope, add all the numbers there that are not yet results.
    """
    check_scope(scope)
    if scope != "cell":
        if table_id is None or {"row": row, "column": col}.get(scope, 0) is None:
            raise KgbuildError(f"Say which {scope} to add, by its place in the `cells` view.")
        has_results = "SELECT 1 FROM result_rows WHERE paper_id = ? AND table_id = ? LIMIT 1"
        if not (
            fields.get("dataset") or store.column(has_results, _paper_id(store, paper), table_id)
        ):
            raise KgbuildError("A table that gave no results needs its dataset.")
        selection = Selection.around(scope, row or 0, col or 0)
        return correct_table(store, "add", paper, table_id, selection, fields, note)
    fields = checked(fields)
    if missing := [
        key for key in ("method", "dataset", "metric", "value") if fields.get(key) is None
    ]:
        raise KgbuildError(f"A new result needs its {', '.join(missing)}.")
    with _correcting(store) as linker:
        paper_id = _paper_id(store, paper)
        now = _corrected(store, linker, paper_id)
        place = {"table_id": table_id, "row": row, "col": col}
        if (table_id, row, col) == (None, None, None):
            place = {}
        else:
            cells = cells_printing(now.document, fields["value"])
            places = [(table, cell.row, cell.col) for table, cell in cells]
            if (table_id, row, col) not in places:
                found = ", ".join(":".join(map(str, each)) for each in places[:5]) or "no cell"
                raise KgbuildError(f"That cell does not print {fields['value']:g}; {found} does.")
        result_id = digest(paper_id, sorted(fields.items()), table_id, row, col)
        for earlier in corrections_of(store, paper_id):
            if earlier.action == "add" and earlier.original.get("result_id") == result_id:
                raise KgbuildError(f"Correction {earlier.correction_id} already added this result.")
        evidence = blank_for(fields["value"], place, now.document).reading
        is_unread = bool(evidence.table_id) and not now.read_at(evidence)
        original = {"result_id": result_id, **place, "unread": is_unread}
        store.postpone("results", [paper_id])
        return add_correction(store, "add", paper_id, original, fields, note)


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
        _postpone_users(store, naming, source)
        original = {"entity_id": entity_id(source), "name": source.name}
        return add_correction(store, "same", None, original, asdict(target), note)


def _postpone_users(store: Store, naming: Naming, name: Name) -> None:
    """A paper whose board was joined to another no longer shows the names that it used."""
    store.postpone("paper", papers_using(store, entity_id(name)))
    for side in set(naming.joins.values()):
        _postpone_papers_on(store, side)


def _postpone_papers_on(store: Store, side: Side) -> None:
    papers = "SELECT DISTINCT coalesce(paper_id, ?) FROM result_rows WHERE family = ?"
    store.postpone("results", store.column(papers, IMPORTED, board_key(side)[0]))


def join(store: Store, board_id: str, into: str, note: str | None = None) -> int:
    """Put the results of one board on another, now and in later papers."""
    with _correcting(store):
        source, target = (Side.of_board(store, id_.strip()) for id_ in (board_id, into))
        if board_key(source) == board_key(target):
            raise KgbuildError("Those are already one board.")
        _postpone_papers_on(store, source)
        return add_correction(store, "same", None, to_builtins(source), to_builtins(target), note)


def direct(store: Store, metric: str, higher_is_better: bool, note: str | None = None) -> int:
    """Say which way a metric points: on all its boards, or on the one whose ID is given."""
    if not isinstance(higher_is_better, bool):
        raise KgbuildError("The direction must be true or false: whether higher is better.")
    with _correcting(store) as linker:
        if families := store.column("SELECT family FROM boards WHERE board_id = ?", metric):
            original = {"family": families[0], "name": Side.of_board(store, metric).name}
        else:
            named = _entities_called(store, Naming(store, linker), metric)
            name = next((name for name in named if name.type == "metric"), None)
            if name is None:
                raise KgbuildError(f"There is no metric or board {metric!r}. Try `kgbuild search`.")
            original = {"entity_id": entity_id(name), "name": name.name}
        _postpone_directed(store, original)
        changes = {"higher_is_better": higher_is_better}
        correction_id = add_correction(store, "change", None, original, changes, note)
        # It is of no one result or paper, and always applies.
        put_matches(store, "boards", [(correction_id, "")])
        return correction_id


def _postpone_directed(store: Store, original: Mapping[str, Any]) -> None:
    families = "SELECT family FROM boards WHERE family = ? OR metric_id = ?"
    store.postpone("family", store.column(families, *map(original.get, ("family", "entity_id"))))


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
        naming = Naming(store, linker)
        if correction.joins_boards:
            target = naming.merged_side(sides(correction)[1])
            _postpone_papers_on(store, naming.joins.get(board_key(target), target))
        elif correction.action == "same":
            _postpone_users(store, naming, naming.merged(Name(**correction.changes)))
        elif correction.paper_id is None:
            _postpone_directed(store, correction.original)
        else:
            now = store.column(
                "SELECT paper_id FROM corrections WHERE correction_id = ?", correction_id
            )
            store.postpone("results", now)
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
