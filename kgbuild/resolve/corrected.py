"""Applying the user's corrections to a paper's results, whichever source they are read from."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from kgbuild.document import Cell, Document
from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.names.fold import tidy
from kgbuild.resolve.keys import squash
from kgbuild.resolve.naming import Naming
from kgbuild.resolve.results import Identified
from kgbuild.result import Name, Reading, Result
from kgbuild.results.conditions import phrases_in
from kgbuild.store.corrections import Correction

_READING_FIELDS = ("split", "setting", "params", "value", "spread", "role", "ablation")
FIELDS = (*ENTITY_TYPES, "subset", *_READING_FIELDS, "headline")  # what the user may change

_VOUCHED_FOR = ("dataset", "metric", "method", "subset", "split", "role", "ablation")
_NUMBER = re.compile(r"\d*\.\d+|\d+")
_YEAR = re.compile(r"\(?\b(?:19|20)\d\d[a-z]?\)?$")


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


def apply_corrections(
    results: Sequence[Identified],
    corrections: Sequence[Correction],
    document: Document,
    naming: Naming,
) -> tuple[list[Identified], list[tuple[int, str]]]:
    """The results as the user would have them, and the result that each correction applies to."""
    as_read = list(results)
    current = {
        item.result_id: Identified(item.result_id, naming.with_merges(item.result))
        for item in results
    }
    matches = []
    for correction in corrections:
        if correction.action == "add":
            blank = Identified(correction.original["result_id"], _blank(correction, document))
            as_read.append(blank)
            current[blank.result_id] = blank
        result_id = _find(correction.original, as_read)
        if result_id is None and (lost := _no_longer_read(correction.original, document)):
            as_read.append(lost)
            result_id, current[lost.result_id] = lost.result_id, lost
        if result_id is None:
            continue
        matches.append((correction.correction_id, result_id))
        item = current.get(result_id)
        if item is None or correction.action == "reject":
            current.pop(result_id, None)
        else:
            result = item.result if item.confirmed else _as_seen(item.result, correction, naming)
            result = _changed(result, correction.changes, naming)
            corrected = item.corrected or correction.action != "confirm"
            current[result_id] = Identified(result_id, result, corrected, confirmed=True)
    return list(current.values()), matches


def _as_seen(result: Result, correction: Correction, naming: Naming) -> Result:
    """The user vouched for the names that they saw, though another model may now read others."""
    seen, now = dict(correction.original), original_of(Identified("", result), [])
    if correction.action == "add" or result.reading.role == "imported":
        return result
    if "dataset" in seen and squash(seen.get("dataset_text")) != squash(seen["dataset"]):
        board = naming.of_earlier_board(seen["dataset"], "")
        seen |= {"dataset": board.dataset.name, "subset": seen.get("subset") or board.subset}

    def differs(field: str) -> bool:
        wordings = [
            {_bare(str(side.get(f) or "")) for f in (field, f"{field}_text") if f in side}
            for side in (seen, now)
        ]
        return field in seen and wordings[0].isdisjoint(wordings[1])

    kept = {field: seen[field] for field in _VOUCHED_FOR if differs(field)}
    return _changed(result, kept, naming) if kept else result


def _no_longer_read(original: Mapping[str, Any], document: Document) -> Identified | None:
    """A corrected result stays while its cell prints it, even if the model now passes it over."""
    place = tuple(map(original.get, ("table_id", "row", "col")))
    for table_id, cell in cells_printing(document, original["value"]) if place[0] else ():
        if (table_id, cell.row, cell.col) == place and cell.text == original.get("printed"):
            fields = {field: original[field] for field in _READING_FIELDS if field in original}
            reading = Reading(**fields, printed=cell.text, bold=cell.bold, box=cell.box)
            reading.table_id, reading.row, reading.col = table_id, cell.row, cell.col
            result = Result(reading=reading, headline=original.get("headline", False))
            return Identified(original["result_id"], result)
    return None


def _changed(result: Result, changes: Mapping[str, Any], naming: Naming) -> Result:
    changes = naming.with_subset(changes)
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
    return naming.renamed(result, names)


def _find(original: Mapping[str, Any], results: Sequence[Identified]) -> str | None:
    """The result with the same ID, or else the likeliest with the same number and wording."""
    if any(item.result_id == original["result_id"] for item in results):
        return str(original["result_id"])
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
            _bare(old[field]) == _bare(new[field])
            for field in (name, f"{name}_text")
            if field in old and field in new
        )

    def differ(name: str) -> bool:
        return name in old and name in new and not agree(name)

    # A table's headers are printed, while a dataset or metric may be a guess that a model revises.
    headers = [set(map(_bare, reading.get("headers", ()))) - {""} for reading in (old, new)]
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


def _bare(wording: str) -> str:
    """Without the citation, which LaTeX and PDF print differently."""
    return squash(_YEAR.sub("", tidy(wording)) if "et al" in wording else tidy(wording))


def _blank(correction: Correction, document: Document) -> Result:
    """The result that an addition starts from, with the cell that prints it, if one is found."""
    value, place = correction.changes["value"], correction.original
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
        if abs(value) in map(float, _NUMBER.findall(cell.text))
    ]
