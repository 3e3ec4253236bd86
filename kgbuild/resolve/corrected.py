"""Applying the user's corrections to a paper's results, whichever source they are read from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from kgbuild.document import Cell, Document
from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.legend import Place
from kgbuild.link.boards import board_split
from kgbuild.names.subsets import usual_subset
from kgbuild.numbers import is_printed
from kgbuild.resolve.alignment import bare
from kgbuild.resolve.keys import squash
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.results import Identified, identify
from kgbuild.resolve.scoped import Reach, names_of, place_of
from kgbuild.result import Name, Reading, Result
from kgbuild.results.conditions import phrases_in
from kgbuild.store.corrections import Correction
from kgbuild.store.records import Profile

_READING_FIELDS = ("split", "setting", "params", "value", "spread", "role", "ablation")
FIELDS = (*ENTITY_TYPES, "subset", *_READING_FIELDS, "headline")  # what the user may change

_VOUCHED_FOR = ("dataset", "metric", "method", "subset", "split", "role", "ablation")
_PARTS = ("subset", "split")  # to vouch for a result that has none is to say that it has none


def original_of(item: Identified, others: Sequence[Identified]) -> dict[str, Any]:
    """What a correction keeps of the reading: to show the user, and to find it again."""
    result, reading = item.result, item.result.reading
    names = {str(type): name.name for type in ENTITY_TYPES if (name := getattr(result, type))}
    kept = ("printed", "method_text", "dataset_text", "metric_text", "table_id", "row", "col")
    original = {
        "result_id": item.result_id,
        **names,
        "subset": result.subset,
        "headline": result.headline,
        **{field: getattr(reading, field) for field in (*_READING_FIELDS, *kept)},
        "split": result.split or reading.split,
        "part": reading.part or None,
        "headers": [*reading.row_headers, *reading.column_headers],
        "beside": _beside(reading, [other.result.reading for other in others]),
    }
    return {field: value for field, value in original.items() if value is not None}


def _beside(reading: Reading, readings: Sequence[Reading]) -> list[float | None]:
    """The scores of its table row, with None in its own place."""
    place = reading.table_id, reading.row
    row = [other for other in readings if place[0] and (other.table_id, other.row) == place]
    row.sort(key=lambda other: (other.col or 0, other.part))
    return [None if other is reading else other.value for other in row]


class Corrected:
    """A paper's results as the user would have them. `source` gives IDs to added scores."""

    def __init__(
        self,
        results: Sequence[Identified],
        corrections: Sequence[Correction],
        document: Document,
        naming: Naming,
        source: Profile | None = None,
    ) -> None:
        self.document, self._naming, self._source = document, naming, source
        self.as_read = {item.result_id: item for item in results}  # or as they were added
        self.added: set[str] = set()  # by the user; they go when that is undone
        self._current = dict(self.as_read)
        self.matches: list[tuple[int, str]] = []  # each correction with each result it applies to
        for correction in corrections:
            if "scope" in correction.original:
                self._apply_to_table(correction)
            else:
                self._apply_to_one(correction)
        self.results = [
            item if item.confirmed else replace(item, result=naming.with_merges(item.result))
            for item in self._current.values()
        ]

    def read_at(self, reading: Reading) -> list[str]:
        """The results that a model made of this number in this cell."""
        wanted = reading.table_id, reading.row, reading.col, reading.value
        return [
            result_id
            for result_id, item in self.as_read.items()
            if (other := item.result.reading).table_id and result_id not in self.added
            if (other.table_id, other.row, other.col, other.value) == wanted
        ]

    def _apply_to_one(self, correction: Correction) -> None:
        original = correction.original
        if correction.action == "add":
            blank = blank_for(correction.changes["value"], original, self.document)
            blank = _changed(blank, correction.changes, self._naming)
            for since in self.read_at(blank.reading) if original.get("unread") else ():
                self._current.pop(since, None)  # a model has found it too, and the user's stands
            self._add(Identified(original["result_id"], blank))
        result_id = _find(original, self.as_read)
        if result_id is None and (lost := _no_longer_read(original, self.document)):
            result_id = self._add(lost)
        if result_id is not None:
            read = self.as_read[result_id].result
            self._apply(
                correction, result_id, _as_seen(read, correction, self._naming), correction.changes
            )

    def _apply_to_table(self, correction: Correction) -> None:
        if (reach := Reach.of(correction, self.document)) is None:
            return
        ids: defaultdict[Place, list[str]] = defaultdict(list)
        standing: dict[Place, Result] = {}
        for result_id, item in self.as_read.items():
            if item.result.reading.table_id == reach.table.table_id:
                place = place_of(item.result.reading)
                ids[place].append(result_id)
                if result_id in self._current:
                    standing[place] = self._current[result_id].result
        for place, seen, changes in reach.targets(standing, ids.keys() - standing.keys()):
            if not ids[place] and seen and self._source and (blank := reach.blank(place)):
                named = _changed(blank, seen | changes, self._naming)
                ids[place].append(self._add(identify([named], self._source)[0]))
            for result_id in ids[place]:
                shown = self._current.get(result_id)
                if correction.action == "confirm" and not (seen or (shown and shown.confirmed)):
                    continue  # it was no result when the user looked
                read = self.as_read[result_id].result
                now = names_of(read)
                kept = {f: name for f, name in (seen or {}).items() if name != now[f]}
                read = _changed(read, kept, self._naming) if kept else read
                if result_id in self._current:
                    self._apply(correction, result_id, read, changes)

    def _add(self, item: Identified) -> str:
        self.as_read[item.result_id] = self._current[item.result_id] = item
        return item.result_id

    def _apply(
        self, correction: Correction, result_id: str, seen: Result, changes: Mapping[str, Any]
    ) -> None:
        self.matches.append((correction.correction_id, result_id))
        if correction.action == "add":
            self.added.add(result_id)
        item = self._current.get(result_id)
        if item is None or correction.action == "reject":
            self._current.pop(result_id, None)
            return
        result = item.result if item.confirmed else self._naming.with_merges(seen)
        result = self._naming.joined(_changed(result, changes, self._naming))
        corrected = item.corrected or correction.action != "confirm"
        self._current[result_id] = Identified(result_id, result, corrected, confirmed=True)


def _as_seen(result: Result, correction: Correction, naming: Naming) -> Result:
    """The user vouched for the names that they saw, though another model may now read others."""
    seen, now = dict(correction.original), original_of(Identified("", result), [])
    if correction.action == "add" or result.reading.role == "imported":
        return result
    # The first release named a result as its PwC leaderboard, and kept no split that this states.
    if now.get("split") and "split" not in seen:
        seen["split"] = board_split(seen.get("dataset", ""), seen.get("metric", ""))
    printed = squash(seen.get("dataset_text")), squash(now.get("dataset"))
    if "dataset" in seen and squash(seen["dataset"]) not in printed:
        seen = dict(naming.with_subset(seen))

    def differs(field: str) -> bool:
        if field in _PARTS:
            return squash(seen.get(field)) != squash(now.get(field))
        wordings = [
            {bare(str(side.get(f) or "")) for f in (field, f"{field}_text") if f in side}
            for side in (seen, now)
        ]
        return field in seen and wordings[0].isdisjoint(wordings[1])

    kept = {field: seen.get(field) for field in _VOUCHED_FOR if differs(field)}
    if "subset" in kept and "dataset" in seen and seen["dataset"] != now.get("dataset"):
        kept["dataset"] = seen["dataset"]  # its name may hold what is now read as a subset
    is_other_task = "task" in seen and seen["task"] != now.get("task")
    if is_other_task and not (
        result.task and result.task.key == naming.name("task", seen["task"]).key
    ):
        kept["task"] = seen["task"]
    return _changed(result, kept, naming) if kept else result


def _no_longer_read(original: Mapping[str, Any], document: Document) -> Identified | None:
    """A corrected result stays while its cell prints it, even if the model now passes it over."""
    place = tuple(map(original.get, ("table_id", "row", "col")))
    was_read = place[0] and not original.get("added")
    for table_id, cell in cells_printing(document, original["value"]) if was_read else ():
        if (table_id, cell.row, cell.col) == place and cell.text == original.get("printed"):
            fields = {field: original[field] for field in _READING_FIELDS if field in original}
            reading = Reading(**fields, printed=cell.text, bold=cell.bold, box=cell.box)
            reading.table_id, reading.row, reading.col = table_id, cell.row, cell.col
            reading.part = original.get("part", 0)
            result = Result(reading=reading, headline=original.get("headline", False))
            return Identified(original["result_id"], result)
    return None


def _changed(result: Result, changes: Mapping[str, Any], naming: Naming) -> Result:
    changes = naming.with_subset(changes)
    if changes.get("subset") and "dataset" not in changes and result.dataset:
        # A dataset that is worded as a leaderboard would keep its own subset beside the new one.
        parted = naming.with_subset({**changes, "dataset": result.dataset.name})
        changes = changes if parted["dataset"] == result.dataset.name else parted
    fields = {field: changes[field] for field in _READING_FIELDS if field in changes}
    fields["sources"] = result.reading.sources | dict.fromkeys(changes, "correction")
    if "setting" in changes:
        fields["conditions"] = phrases_in(changes["setting"] or "")
    reading = replace(result.reading, **fields)
    can_be_headline = reading.role == "own" and not reading.ablation
    to_development = changes.get("split") in ("dev", "train")
    result = replace(
        result,
        reading=reading,
        split=changes.get("split", result.split),
        subset=changes.get("subset", result.subset),
        headline=changes.get(
            "headline", result.headline and can_be_headline and not to_development
        ),
        confidence=1.0,
        doubtful=False,
    )
    names: dict[EntityType, Name | None] = {}
    for type in (type for type in ENTITY_TYPES if type in changes):
        dataset = names.get("dataset", result.dataset)
        names[type] = naming.name(type, changes[type], dataset) if changes[type] else None
    dataset = names.get("dataset", result.dataset)
    # The rest of its names must be those that a reading with these would have got.
    if "dataset" in names and "metric" not in names:
        metric = naming.metric_on(dataset, result)
        names |= {"metric": metric} if metric != result.metric else {}
    if changes.get("subset"):
        result.subset = naming.subset(dataset, usual_subset(changes["subset"]) or changes["subset"])
    elif result.subset and (
        taken := {squash(changes.get(f)) for f in ("dataset", "metric")} - {""}
    ):
        # A heading that turns out to name one of these was no subset.
        parts = [part for part in result.subset.split(", ") if squash(part) not in taken]
        result.subset = ", ".join(parts) or None
    result = naming.renamed(result, names)
    return naming.relinked(result) if changes.keys() & {"subset", "split"} else result


def _find(original: Mapping[str, Any], by_id: Mapping[str, Identified]) -> str | None:
    """The result with the same ID, or else the likeliest with the same number and wording."""
    if original["result_id"] in by_id:
        return str(original["result_id"])
    results = list(by_id.values())
    fits = [
        (likeness, item.result_id)
        for item in results
        if item.result.reading.value == original["value"]
        and (likeness := _likeness(original, original_of(item, results)))
    ]
    return max(fits)[1] if fits else None


def _likeness(old: Mapping[str, Any], new: Mapping[str, Any]) -> tuple[bool, ...]:
    """Empty if the wording differs; otherwise, the greater the more alike."""

    def agree(name: str) -> bool:
        return any(
            bare(old[field]) == bare(new[field])
            for field in (name, f"{name}_text")
            if field in old and field in new
        )

    def differ(name: str) -> bool:
        return name in old and name in new and not agree(name)

    # A table's headers are printed, while a dataset or metric may be a guess that a model revises.
    headers = [set(map(bare, reading.get("headers", ()))) - {""} for reading in (old, new)]
    same_headers = len(headers[0]) > 1 and headers[0] == headers[1]
    same_names = agree("method") and not any(map(differ, ("dataset", "metric", "subset", "split")))
    # Formats print citations and formulas differently, but a row's numbers alike.
    same_row = len(set(new["beside"])) > 2 and old.get("beside") == new["beside"]
    if not (same_headers or same_names or same_row):
        return ()
    in_table = ("table_id" in old) == ("table_id" in new)
    details = ("setting", "ablation", "table_id", "col", "row")
    return (
        in_table,
        same_headers,
        same_row,
        *map(agree, ("method", "dataset", "metric")),
        *(old.get(field) == new.get(field) for field in details),
    )


def blank_for(value: float, place: Mapping[str, Any], document: Document) -> Result:
    """The result that an addition starts from, with the cell that prints it, if one is found."""
    reading = Reading(value=value, printed=f"{value:.12g}", role="own")
    cells = cells_printing(document, value)
    chosen = [
        (table_id, cell)
        for table_id, cell in cells
        if (table_id, cell.row, cell.col) == tuple(map(place.get, ("table_id", "row", "col")))
    ]
    if len(chosen or cells) == 1:
        table_id, cell = (chosen or cells)[0]
        reading = replace(reading, printed=cell.text, bold=cell.bold, box=cell.box)
        reading.table_id, reading.row, reading.col = table_id, cell.row, cell.col
    return Result(reading=reading, headline=True)


def cells_printing(document: Document, value: float) -> list[tuple[str, Cell]]:
    return [
        (table.table_id, cell)
        for table in document.tables
        for cell in table.cells
        if is_printed(value, cell.text)
    ]
