"""The signs from which a forest learns whether a row is the paper's own method."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from kgbuild.forest import Features
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.text import squeeze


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


def is_described(entry: Entry, context: Context) -> bool:
    """Whether the label is in plain words, such as "max pooling", rather than a coined name."""
    coined = re.search(r"\w[A-Z]|[A-Za-z]-?\d", entry.name) or context.names.is_method(entry.name)
    return not coined and not words.OWN.search(entry.text)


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
            "comparison_caption": bool(words.COMPARISON.search(table.context.lead)),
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
        "others": bool(words.NOBODYS.search(entry.name)),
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
