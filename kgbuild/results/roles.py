"""Whose result a row is, and whether it is an ablation."""

import re
from collections import defaultdict

from kgbuild.result import Reading, Role
from kgbuild.results import vocabulary as words
from kgbuild.results.ablations import find_studies, in_ablation_group, lacks_a_part
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.ownership import ReadTable, additions, is_marked_own, is_reproduced
from kgbuild.results.text import sentences, squeeze, tidy

_ALL_RERUN = re.compile(
    r"(?i)\b(?:all|every|the) (?:\w+ ){0,2}(?:baselines|methods|models|results|benchmarks"
    r"|numbers)\b"
    r".{0,40}\b(?:re-?(?:produced|implemented|run|trained|evaluated)|our own (?:evalu|implem))"
    r"|^[^.]{0,40}\bre-?(?:evaluation|implementation|production)s?\b"
    r"|\bwe re-?(?:produce|implement|run|ran|train|evaluate)\w* (?:all|the baselines)"
)
_STRATEGY = re.compile(r"(?i)random|majority")  # in an ablation, a variant and not a trivial rival
_YARDSTICK = re.compile(
    r"(?i)(?:humans?|oracle|chance|upper.bound|sota|previous|optimal$)(?![\w-])"
)
_ASIDE = re.compile(r" ?\(.*")
_LIKELY = 0.5
_CONVINCING = 0.8  # needed by a row that lacks the name of the paper's method
_UNLIKELY = 0.3


def assign_roles(tables: list[ReadTable], chances: list[float], own: list[str]) -> None:
    """Fill in `role`, `own_chance` and `ablation`. `chances` has one for each entry."""
    entries = [entry for table in tables for entry in table.entries]
    chance = _agree_across_tables(dict(zip(entries, chances, strict=True)))
    rivals = {
        squeeze(entry.name)
        for table in tables
        for entry in table.entries
        if chance[entry] < _UNLIKELY
        and (entry.is_cited or _is_cited_elsewhere(entry, table.context))
    }
    for table, varies in zip(tables, find_studies(tables, rivals), strict=True):
        all_rerun = _all_rerun(table.context)
        some_reported = any(_is_reported(entry) for entry in table.entries)
        our_runs = _our_runs_of_rivals(table, own, rivals)
        others = our_runs if varies else our_runs | _starting_points(table, own)
        own_entries = _own_entries(table, chance, own, rivals, varies) - others
        for entry in table.entries:
            said = entry in our_runs or is_reproduced(entry, table.context)
            rerun = said or (some_reported and entry.summary)
            role: Role = (
                "reproduced" if (rerun or all_rerun) and not _is_reported(entry) else "quoted"
            )
            is_own = entry in own_entries
            for reading in entry.readings:
                reading.role = "own" if is_own else role
                reading.own_chance = round(chance[entry], 2)
                reading.ablation = is_own and (
                    varies or lacks_a_part(entry) or in_ablation_group(entry)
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
        plain = plain or (not rival and in_ablation_group(entry))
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


def _is_cited_elsewhere(entry: Entry, context: Context) -> bool:
    """In the prose, or by a reference whose title opens with its name."""
    cues = context.names.cues(entry.name)
    in_prose = cues["cited"] > cues["mentions"] / 3 and not entry.name.islower()
    return in_prose or squeeze(entry.name) in context.paper.cited_names


def _our_runs_of_rivals(table: ReadTable, own: list[str], rivals: set[str]) -> set[Entry]:
    """Beside the method's own row, "BERT (ours)" is the authors' run of a baseline."""
    if not any(_bears_name(entry, own) for entry in table.entries):
        return set()
    return {
        entry
        for entry in table.entries
        if is_marked_own(entry, table.context)
        and not _bears_name(entry, own)
        and (name := squeeze(words.OWN.sub("", entry.name)))
        and name in rivals
    }


def _starting_points(table: ReadTable, own: list[str]) -> set[Entry]:
    """Beside "BERT + X", where X is the paper's method, "BERT" is a baseline."""
    return {
        entry
        for entry, extended in additions(table.entries).items()
        if any(_bears_name(other, own) for other in extended)
        and not any(squeeze(name) in squeeze(entry.name) for name in own)
        and not is_marked_own(entry, table.context)
    }


def _bears_name(entry: Entry, own: list[str]) -> bool:
    return any(
        re.search(rf"(?:^|\+ ?|w/ ?){re.escape(name)}(?![a-z])", entry.name) or name in entry.group
        for name in own[:1]
    )


def _is_reported(entry: Entry) -> bool:
    summary = words.RUN_SUMMARY.fullmatch(entry.summary)
    return bool(summary and summary[1]) or "(reported)" in entry.text


def _apply_addition(reading: Reading, own: list[str], varies: bool) -> None:
    """Where baselines head the rows, the columns "w/o X" and "w/ X" say whose each score is."""
    for heading in reading.column_headers:
        addition = words.ADDITION.fullmatch(heading)
        if addition and (words.OWN.search(heading) or any(name in heading for name in own)):
            reading.role = "reproduced" if addition[1] else "own"
            reading.own_chance = float(not addition[1])
            reading.ablation = varies and not addition[1]
            reading.setting = tidy((reading.setting or "").replace(heading, "")) or None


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
