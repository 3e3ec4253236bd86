"""Whose result a row is, and whether it is an ablation."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from kgbuild.forest import Features
from kgbuild.result import Reading, Role
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.text import sentences, squeeze

_COMPARISON = re.compile(
    r"(?i)state.of.the.art|\bsota\b|(?:previous|prior|existing|other|baseline) (?:\w+ )?(?:method|work|approach|model|system)"
)
_VARIATION = re.compile(
    r"(?i)\b(?:different|various|varied|variants)\b(?! (?:\w+ )?(?:method|model|approach|algorithm|data|bench|system|task|categor|class|lang|metric|split))"
)
_OTHERS = re.compile(
    r"(?i)human|oracle|random|chance|majority|previous|prior|sota|state.of|published|et al|upper|topline"
)
_ALL_RERUN = re.compile(
    r"(?i)\b(?:all|every|the) (?:\w+ ){0,2}(?:baselines|methods|models|results|benchmarks|numbers)\b"
    r".{0,40}\b(?:re-?(?:produced|implemented|run|trained|evaluated)|our own (?:evaluation|implementation))"
    r"|^[^.]{0,40}\bre-?(?:evaluation|implementation|production)s?\b"
    r"|\b[Ww]e re-?(?:produce|implement|run|ran|train|evaluate)\w* (?:all|the baselines)"
)


_ASIDE = re.compile(r" ?\(.*")


@dataclass
class ReadTable:
    context: Context
    entries: list[Entry]


def is_reproduced(entry: Entry, context: Context) -> bool:
    said = " ".join([entry.text, entry.group, *entry.details, context.footnote(entry.marks)])
    return bool(words.REPRODUCED.search(said))


def is_marked_own(entry: Entry, context: Context) -> bool:
    said = " ".join([entry.text, *entry.details])
    return bool(words.OWN.search(said)) and not is_reproduced(entry, context)


def entry_features(tables: list[ReadTable], chances: dict[str, float]) -> list[Features]:
    """The signs that each entry of each table is the paper's own. `chances` rates its names."""
    cited = {squeeze(e.name) for table in tables for e in table.entries if e.is_cited}
    marked = {e.stem for t in tables for e in t.entries if is_marked_own(e, t.context)}
    rows: list[Features] = []
    for table in tables:
        own = [_own_signs(entry, table.context, chances) for entry in table.entries]
        count = len(own)
        places = _standings(table.entries)
        stems = [entry.stem for entry in table.entries]
        whole = {
            "entries": count,
            "any_marked": max(signs["marked"] for signs in own),
            "best_name": max(signs["holds_name"] for signs in own),
            "share_cited": sum(signs["cited"] for signs in own) / count,
            "ablation_caption": bool(words.ABLATION.search(table.context.lead)),
            "comparison_caption": bool(_COMPARISON.search(table.context.lead)),
        }
        last_cited = max((i for i, signs in enumerate(own) if signs["cited"]), default=-1)
        band_ends = {entry.band: index for index, entry in enumerate(table.entries)}
        base = own[0]
        for index, (entry, signs) in enumerate(zip(table.entries, own, strict=True)):
            base = base if entry.extends else signs
            following = own[min(index + 1, count - 1)]
            rows.append(
                signs
                | whole
                | {f"base_{key}": base[key] for key in ("marked", "holds_name", "cited")}
                | {
                    f"next_{key}": following[key]
                    for key in ("marked", "holds_name", "cited", "extends")
                }
                | {
                    "from_end": count - 1 - index,
                    "place": index / count,
                    "after_cited": index > last_cited,
                    "from_band_end": band_ends[entry.band] - index,
                    "last_band": entry.band == table.entries[-1].band != table.entries[0].band,
                    "cited_elsewhere": squeeze(entry.name) in cited,
                    "marked_elsewhere": entry.stem in marked,
                    "stem_of_last": entry.stem == stems[-1],
                    "standing": places[index],
                    "name_gap": whole["best_name"] - signs["holds_name"],
                }
            )
    return rows


def _own_signs(entry: Entry, context: Context, chances: dict[str, float]) -> dict[str, float]:
    paper, name = context.paper, squeeze(entry.name)
    held = {key: chance for own, chance in chances.items() if (key := squeeze(own)) in name}
    in_abstract, in_text = paper.claimed_values
    signs: dict[str, float] = {
        "marked": is_marked_own(entry, context),
        "group_name": max((c for own, c in chances.items() if own in entry.group), default=0),
        "group_marked": bool(words.OWN.search(entry.group)),
        "reproduced": is_reproduced(entry, context),
        "cited": entry.is_cited,
        "ends_cited": bool(re.search(r"\d[a-z]?[)\]]\W*$", entry.text)) and entry.is_cited,
        "extends": entry.extends,
        "plus": "+" in entry.name,
        "footnoted": bool(entry.marks),
        "nameless": not name,
        "others": bool(_OTHERS.search(entry.name)),
        "baseline": "baseline" in name,
        "holds_name": max(held.values(), default=0),
        "starts_name": max((c for key, c in held.items() if name.startswith(key)), default=0),
        "paper_name": max(chances.values(), default=0),
        "name_bold": bool(entry.cell and entry.cell.bold),
        "bold": sum(bool(reading.bold) for reading in entry.readings) / len(entry.readings),
        "value_in_abstract": any(reading.value in in_abstract for reading in entry.readings),
        "value_in_text": sum(r.value in in_text for r in entry.readings) / len(entry.readings),
        "has_spread": any(reading.spread for reading in entry.readings),
        "stem_in_title": len(entry.stem) > 2 and entry.stem.lower() in paper.title.lower(),
        "stem_in_abstract": len(entry.stem) > 2 and entry.stem in paper.abstract,
        "in_caption": len(entry.stem) > 2 and entry.stem in context.caption,
    }
    for prefix, text in (("name", entry.name), ("stem", entry.stem)):
        cues = paper.names.cues(text)
        signs[f"{prefix}_mentions"] = math.log1p(cues["all"])
        for cue in ("our", "named", "proposed", "rival", "used", "cited", "wins"):
            signs[f"{prefix}_{cue}"] = cues[cue] / (cues["mentions"] or 1)
    return signs


def _standings(entries: list[Entry]) -> list[float]:
    """For each entry, the share of its scores that are the best of their column."""
    rivals = defaultdict(list)
    for entry in entries:
        for r in entry.readings:
            rivals[r.dataset_text, r.metric_text, r.subset, r.setting, r.split].append(r)
    best = set()
    for group in rivals.values():
        sign = -1 if group[0].higher_is_better is False else 1
        top = max(sign * reading.value for reading in group)
        best |= {id(reading) for reading in group if sign * reading.value == top}
    return [sum(id(r) in best for r in entry.readings) / len(entry.readings) for entry in entries]


def is_ablation_table(table: ReadTable, rivals: set[str]) -> bool:
    """`rivals` are the names of the methods that the paper compares itself with."""
    context, entries = table.context, table.entries
    others = {entry.stem for entry in entries if entry.is_cited or squeeze(entry.name) in rivals}
    if len(others) > max(2, len(entries) / 3) or (others and _COMPARISON.search(context.lead)):
        return False
    if words.ABLATION.search(context.lead):
        return True
    if len(others) > 1 or len(entries) < 2 or _COMPARISON.search(context.lead):
        return False
    varied = _VARIATION.search(context.lead) or all(e.unnamed and not e.size for e in entries)
    ticked = sum(entry.ticked for entry in entries) > 1 and len({e.stem for e in entries}) < 3
    return bool(varied or ticked or any(map(words.ABLATION.search, context.headings)))


def assign_roles(tables: list[ReadTable], chances: list[float], own: list[str]) -> None:
    """Fill in `role` and `ablation`. `chances` says of each entry how likely it is to be own."""
    entries = [entry for table in tables for entry in table.entries]
    chance = _agree_across_tables(dict(zip(entries, chances, strict=True)))
    rivals = {
        squeeze(entry.name)
        for table in tables
        for entry in table.entries
        if chance[entry] < 0.3 and (entry.is_cited or _is_cited_in_prose(entry, table.context))
    }
    for table in tables:
        context = table.context
        varies = is_ablation_table(table, rivals)
        all_rerun = _all_rerun(context)
        some_reported = any(_is_reported(entry) for entry in table.entries)
        for entry in table.entries:
            rival = entry.is_cited or squeeze(entry.name) in rivals or _OTHERS.match(entry.name)
            plainly_own = entry.unnamed or (not rival and (varies or _bears_name(entry, own)))
            is_own = chance[entry] >= 0.5 or plainly_own or is_marked_own(entry, context)
            rerun = all_rerun or is_reproduced(entry, context) or (some_reported and entry.summary)
            role: Role = "reproduced" if rerun and not _is_reported(entry) else "quoted"
            for reading in entry.readings:
                reading.role = "own" if is_own else role
                reading.ablation = is_own and (varies or bool(words.REMOVAL.search(entry.name)))
                _apply_addition(reading, own, varies)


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


def _all_rerun(context: Context) -> bool:
    said = sentences(f"{context.caption}\n{context.paragraphs}")
    return any(_ALL_RERUN.search(text) and not re.search(r"[*∗†‡]", text) for _, text in said)
