"""Whose result a row is, and whether it is an ablation."""

import re
from collections import defaultdict

from kgbuild.result import Reading, Role
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.ownership import ReadTable, is_described, is_marked_own, is_reproduced
from kgbuild.results.text import sentences, squeeze, tidy

_VARIATION = re.compile(
    r"(?i)\b(?:different|various|varied|variants)\b(?! (?:\w+ )?"
    r"(?:method|model|approach|algorithm|data|bench|system|task|categor|class|lang|metric|split))"
)
_ALL_RERUN = re.compile(
    r"(?i)\b(?:all|every|the) (?:\w+ ){0,2}(?:baselines|methods|models|results|benchmarks"
    r"|numbers)\b"
    r".{0,40}\b(?:re-?(?:produced|implemented|run|trained|evaluated)|our own (?:evalu|implem))"
    r"|^[^.]{0,40}\bre-?(?:evaluation|implementation|production)s?\b"
    r"|\bwe re-?(?:produce|implement|run|ran|train|evaluate)\w* (?:all|the baselines)"
)
_STRATEGY = re.compile(r"(?i)random|majority")  # in an ablation, a variant and not a trivial rival
_YARDSTICK = re.compile(r"(?i)(?:humans?|oracle|chance|upper.bound|sota|previous)(?![\w-])")
_ASIDE = re.compile(r" ?\(.*")
_LIKELY = 0.5
_CONVINCING = 0.8  # needed by a row that lacks the name of the paper's method
_UNLIKELY = 0.3


def assign_roles(tables: list[ReadTable], chances: list[float], own: list[str]) -> None:
    """Fill in `role` and `ablation`. `chances` says of each entry how likely it is to be own."""
    entries = [entry for table in tables for entry in table.entries]
    chance = _agree_across_tables(dict(zip(entries, chances, strict=True)))
    rivals = {
        squeeze(entry.name)
        for table in tables
        for entry in table.entries
        if chance[entry] < _UNLIKELY
        and (entry.is_cited or _is_cited_in_prose(entry, table.context))
    }
    for table in tables:
        varies = _is_ablation_table(table, rivals)
        all_rerun = _all_rerun(table.context)
        some_reported = any(_is_reported(entry) for entry in table.entries)
        own_entries = _own_entries(table, chance, own, rivals, varies)
        for entry in table.entries:
            rerun = is_reproduced(entry, table.context) or (some_reported and entry.summary)
            role: Role = (
                "reproduced" if (rerun or all_rerun) and not _is_reported(entry) else "quoted"
            )
            is_own = entry in own_entries
            for reading in entry.readings:
                reading.role = "own" if is_own else role
                reading.ablation = is_own and (
                    varies or _lacks_a_part(entry) or _in_ablation_group(entry)
                )
                _apply_addition(reading, own, varies)
    _share_reruns(tables)


def _share_reruns(tables: list[ReadTable]) -> None:
    """An uncited row is no quote if another table gives its very score as a rerun."""
    readings = (r for table in tables for entry in table.entries for r in entry.readings)
    # Shorter numbers are equal by chance.
    reruns = {r.value for r in readings if r.role == "reproduced" and len(str(r.value)) > 4}
    for table in tables:
        uncited = [entry for entry in table.entries if not entry.is_cited]
        names = {e.name for e in uncited if any(r.value in reruns for r in e.readings)}
        for reading in (r for entry in uncited if entry.name in names for r in entry.readings):
            reading.role = "reproduced" if reading.role == "quoted" else reading.role


def _own_entries(
    table: ReadTable, chance: dict[Entry, float], own: list[str], rivals: set[str], varies: bool
) -> set[Entry]:
    """The forest's choice, with the cases that the paper's wording settles."""
    entries = table.entries
    last_cited = max((index for index, entry in enumerate(entries) if entry.is_cited), default=-1)
    cites_rivals = sum(entry.is_cited for entry in entries) > max(2, last_cited * 0.8)
    is_named_below = not entries[-1].extends and _bears_name(entries[-1], own)
    found: set[Entry] = set()
    base, own_so_far = entries[0], True
    for index, entry in enumerate(entries):
        base = base if entry.extends else entry
        named = any(squeeze(name) in squeeze(entry.name) for name in own)
        known = {squeeze(entry.name), squeeze(_ASIDE.sub("", entry.name))} & rivals
        reference_point = words.NOBODYS.match(entry.name) and not (
            varies and _STRATEGY.match(entry.name)
        )
        rival = entry.is_cited or known or reference_point
        # Where every rival is cited, the uncited rows after an own one are own too.
        follows = cites_rivals and index > last_cited + 1 and own_so_far
        plain = not rival and (varies or follows or _bears_name(entry, own))
        likely = chance[entry] >= (
            _CONVINCING if (own or known) and not (named or entry.extends) else _LIKELY
        )
        among_rivals = is_named_below or (index < last_cited and entry.name[:1].isalpha())
        if entry.extends and not named and among_rivals:
            likely = base in found  # "with dropout" under another's method is that method's
        likely = likely and (named or not _YARDSTICK.match(entry.name))
        plain = plain or (not rival and _in_ablation_group(entry))
        if likely or plain or entry.unnamed or is_marked_own(entry, table.context):
            found.add(entry)
        own_so_far = index <= last_cited or (own_so_far and entry in found)
    return found


def _agree_across_tables(chance: dict[Entry, float]) -> dict[Entry, float]:
    """A name means one method throughout a paper, so its clearest row counts for the others."""
    by_name = defaultdict(list)
    for entry, value in chance.items():
        if entry.name and not entry.extends and not entry.is_cited:
            by_name[_ASIDE.sub("", entry.name)].append(value)
    return {
        entry: (value + sum(same) / len(same) + max(same)) / 3
        if not entry.is_cited and (same := by_name.get(_ASIDE.sub("", entry.name)))
        else value
        for entry, value in chance.items()
    }


def _is_cited_in_prose(entry: Entry, context: Context) -> bool:
    cues = context.names.cues(entry.name)
    return cues["cited"] > cues["mentions"] / 3 and not entry.name.islower()


def _bears_name(entry: Entry, own: list[str]) -> bool:
    return any(
        re.search(rf"(?:^|\+ ?|w/ ?){re.escape(name)}(?![a-z])", entry.name) or name in entry.group
        for name in own[:1]
    )


def _lacks_a_part(entry: Entry) -> bool:
    """Leaving out extra data or an ensemble is a setting of the whole method."""
    removal = words.REMOVAL.search(entry.name)
    return bool(removal and not words.SETTING.search(entry.name, removal.start()))


def _in_ablation_group(entry: Entry) -> bool:
    return "ablation" in entry.group.lower()


def _is_reported(entry: Entry) -> bool:
    summary = words.RUN_SUMMARY.fullmatch(entry.summary)
    return bool(summary and summary[1]) or "(reported)" in entry.text


def _apply_addition(reading: Reading, own: list[str], varies: bool) -> None:
    """Where baselines head the rows, the columns "w/o X" and "w/ X" say whose each score is."""
    for heading in reading.column_headers:
        addition = words.ADDITION.fullmatch(heading)
        if addition and (words.OWN.search(heading) or any(name in heading for name in own)):
            reading.role = "reproduced" if addition[1] else "own"
            reading.ablation = varies and not addition[1]
            reading.setting = tidy((reading.setting or "").replace(heading, "")) or None


def _is_ablation_table(table: ReadTable, rivals: set[str]) -> bool:
    """`rivals` are the names of the methods that the paper compares itself with."""
    context, entries = table.context, table.entries
    others = {entry.stem for entry in entries if entry.is_cited or squeeze(entry.name) in rivals}
    if len(others) > max(2, len(entries) / 3) or (others and words.COMPARISON.search(context.lead)):
        return False
    if words.ABLATION.search(context.lead):
        return True
    if len(others) > 1 or len(entries) < 2 or words.COMPARISON.search(context.lead):
        return False
    varied = _VARIATION.search(context.lead) or all(e.unnamed and not e.size for e in entries)
    ticked = sum(entry.ticked for entry in entries) > 1 and len({e.stem for e in entries}) < 3
    # Rows that describe rather than name, and of which none is marked as ours, vary one method.
    described = not others and all(is_described(entry, context) for entry in entries)
    return bool(varied or ticked or described or any(map(words.ABLATION.search, context.headings)))


def _all_rerun(context: Context) -> bool:
    nearby = (context.caption, context.paragraphs, context.paper.section_text(context.section))
    said = sentences(
        "\n".join(
            text
            for text in nearby
            if re.search(r"(?i)\bre-?(?:pro|imp|r[au]n|tra|eva)|our own", text)
        )
    )
    return any(
        _ALL_RERUN.search(text) and not re.search(r"[*∗⋆†‡]|marked", text) for _, text in said
    )
