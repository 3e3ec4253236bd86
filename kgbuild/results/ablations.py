"""The tables and rows that only vary the paper's own method."""

import re

from kgbuild.results import vocabulary as words
from kgbuild.results.entries import Entry
from kgbuild.results.ownership import ReadTable, is_described
from kgbuild.results.text import squeeze

_VARIATION = re.compile(
    r"(?i)\b(?:different|various|varied|variants)\b(?! (?:\w+ )?(?:method|model|approach|algorithm"
    r"|baseline|data|bench|system|task|categor|class|lang|metric|split))"
)
_MAIN = re.compile(r"(?i)(?:the )?(?:main|overall|final) (?:\w+ )?(?:results|performance)")


def find_studies(tables: list[ReadTable], rivals: set[str]) -> list[bool]:
    """Whether each table is an ablation. `rivals` name what the paper compares itself with."""
    possible = [_may_be_study(table, rivals) for table in tables]
    said = [bool(words.ABLATION.search(table.context.lead)) for table in tables]
    studies = [
        may and (says or _looks_like_study(table, rivals))
        for table, may, says in zip(tables, possible, said, strict=True)
    ]
    # A paper has its main results somewhere.
    return said if all(studies) else studies


def _rival_stems(table: ReadTable, rivals: set[str]) -> set[str]:
    return {e.stem for e in table.entries if e.is_cited or squeeze(e.name) in rivals}


def _may_be_study(table: ReadTable, rivals: set[str]) -> bool:
    others, lead = _rival_stems(table, rivals), table.context.lead
    compares = len(others) > max(2, len(table.entries) / 3) or (
        others and words.COMPARISON.search(lead)
    )
    return not compares and not _MAIN.match(lead)


def _looks_like_study(table: ReadTable, rivals: set[str]) -> bool:
    context, entries = table.context, table.entries
    others = _rival_stems(table, rivals)
    if len(others) > 1 or not _has_competing_rows(entries) or words.COMPARISON.search(context.lead):
        return False
    varied = _VARIATION.search(context.lead) or all(e.unnamed and not e.size for e in entries)
    ticked = sum(entry.ticked for entry in entries) > 1 and len({e.stem for e in entries}) < 3
    # Rows that describe rather than name, and of which none is marked as ours, vary one method.
    described = not others and all(is_described(entry, context) for entry in entries)
    return bool(varied or ticked or described or any(map(words.ABLATION.search, context.headings)))


def _has_competing_rows(entries: list[Entry]) -> bool:
    """Rows that each have their own dataset, part or metric vary nothing."""
    firsts = (entry.readings[0] for entry in entries)
    return len({(r.dataset_text, r.subset, r.split, r.metric_text) for r in firsts}) < len(entries)


def lacks_a_part(entry: Entry) -> bool:
    """Leaving out extra data or an ensemble is a setting of the whole method."""
    removal = words.REMOVAL.search(entry.name)
    return bool(removal and not words.SETTING.search(entry.name, removal.start()))


def in_ablation_group(entry: Entry) -> bool:
    return "ablation" in entry.group.lower()
