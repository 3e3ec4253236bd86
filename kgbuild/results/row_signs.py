"""The signs from which a forest learns whether a row is the paper's own method."""

import math
import re
from collections import Counter, defaultdict
from statistics import fmean

from kgbuild.forest import Features
from kgbuild.results import vocabulary as words
from kgbuild.results.context import Context
from kgbuild.results.entries import Entry
from kgbuild.results.ownership import ReadTable, additions, is_marked_own, is_reproduced
from kgbuild.results.text import squeeze

Signs = dict[str, float]

_CUES = ("our", "named", "proposed", "rival", "used", "cited", "wins")
_OF_NEIGHBOURS = ("marked", "holds_name", "cited", "extends")
_OF_FAMILY = ("marked", "cited", "bold", "standing", "is_last", "value_in_text", "in_ablation")


def entry_features(tables: list[ReadTable], chances: dict[str, float]) -> list[Features]:
    """The signs that each entry of each table is the paper's own. `chances` rates its names."""
    signs: dict[Entry, Signs] = {}
    squeezed = [(squeeze(own), chance) for own, chance in chances.items()]
    for table in tables:
        in_ablation = bool(words.ABLATION.search(table.context.lead))
        for entry, standing in zip(table.entries, _standings(table.entries), strict=True):
            signs[entry] = _label_signs(entry, table.context) | _name_signs(entry, squeezed)
            signs[entry] |= _prose_signs(entry, table.context) | standing
            signs[entry] |= {"is_last": entry is table.entries[-1], "in_ablation": in_ablation}
    _add_paper_signs(tables, signs)
    return [row for table in tables for row in _with_table_signs(table, signs)]


def _name_signs(entry: Entry, chances: list[tuple[str, float]]) -> Signs:
    """`chances` rates the paper's names, which are squeezed."""
    name, group = squeeze(entry.name), squeeze(entry.group)
    return {
        "holds_name": max((c for own, c in chances if own in name), default=0),
        "starts_name": max((c for own, c in chances if name.startswith(own)), default=0),
        "group_name": max((c for own, c in chances if own in group), default=0),
        "paper_name": max((c for _, c in chances), default=0),
    }


def _label_signs(entry: Entry, context: Context) -> Signs:
    name = squeeze(entry.name)
    return {
        "marked": is_marked_own(entry, context),
        "group_marked": bool(words.OWN.search(entry.group)),
        "reproduced": is_reproduced(entry, context),
        "cited": entry.is_cited,
        "ends_cited": bool(re.search(r"\d[a-z]?[)\]]\W*$", entry.text)) and entry.is_cited,
        "extends": entry.extends,
        "plus": "+" in entry.name,
        "footnoted": bool(entry.marks),
        "nameless": not name,
        "length": len(entry.name),
        "others": bool(words.NOBODYS.search(entry.name)),
        "baseline": "baseline" in name,
        "name_bold": bool(entry.cell and entry.cell.bold),
        "bold": sum(bool(reading.bold) for reading in entry.readings) / len(entry.readings),
        "has_spread": any(reading.spread for reading in entry.readings),
    }


def _prose_signs(entry: Entry, context: Context) -> Signs:
    """What the paper says of the entry's name and of its scores."""
    paper, stem = context.paper, entry.stem if len(entry.stem) > 2 else "\0"
    in_abstract, in_text = paper.claimed_values
    known = paper.names.catalog.entry("method", entry.stem) if entry.stem else None
    signs: Signs = {
        "value_in_abstract": any(reading.value in in_abstract for reading in entry.readings),
        "value_in_text": sum(r.value in in_text for r in entry.readings) / len(entry.readings),
        "stem_in_title": stem.lower() in paper.title.lower(),
        "stem_in_abstract": stem in paper.abstract,
        "in_caption": stem in context.caption,
        "common_method": bool(known and known.well_known),
    }
    for prefix, text in (("name", entry.name), ("stem", entry.stem)):
        cues = paper.names.cues(text)
        signs[f"{prefix}_mentions"] = math.log1p(cues["all"])
        for cue in _CUES:
            signs[f"{prefix}_{cue}"] = cues[cue] / (cues["mentions"] or 1)
    return signs


def _standings(entries: list[Entry]) -> list[Signs]:
    """For each entry, the share of its scores that lead their column, and their mean rank."""
    rivals = defaultdict(list)
    for entry in entries:
        for r in entry.readings:
            rivals[r.dataset_text, r.metric_text, r.subset, r.setting, r.split].append(r)
    ranks: dict[int, float] = {}
    for group in rivals.values():
        order = sorted({r.value for r in group}, reverse=group[0].higher_is_better is not False)
        places = {value: place / len(order) for place, value in enumerate(order)}
        ranks |= {id(reading): places[reading.value] for reading in group}
    of_entries = ([ranks[id(reading)] for reading in entry.readings] for entry in entries)
    return [{"standing": own.count(0) / len(own), "rank": fmean(own)} for own in of_entries]


def _add_paper_signs(tables: list[ReadTable], signs: dict[Entry, Signs]) -> None:
    """The own method comes back in most tables. A family is the rows that share a stem."""
    families, tables_of = defaultdict(list), defaultdict(set)
    for index, table in enumerate(tables):
        for entry in table.entries:
            families[entry.stem].append(signs[entry])
            tables_of[entry.stem].add(index)
    cited = {squeeze(entry.name) for entry in signs if entry.is_cited}
    share_cited = sum(entry.is_cited for entry in signs) / (len(signs) or 1)
    of_family = {
        stem: {f"family_{key}": sum(row[key] for row in rows) / len(rows) for key in _OF_FAMILY}
        | {"family_rows": len(rows), "family_tables": len(tables_of[stem]) / len(tables)}
        | {"tables": len(tables), "paper_cited": share_cited}
        for stem, rows in families.items()
    }
    for entry, row in signs.items():
        row.update(of_family[entry.stem], cited_elsewhere=squeeze(entry.name) in cited)


def _with_table_signs(table: ReadTable, signs: dict[Entry, Signs]) -> list[Features]:
    entries = table.entries
    own, count = [signs[entry] for entry in entries], len(entries)
    whole = {
        "entries": count,
        "any_marked": max(row["marked"] for row in own),
        "best_name": max(row["holds_name"] for row in own),
        "share_cited": fmean(row["cited"] for row in own),
        "comparison_caption": bool(words.COMPARISON.search(table.context.lead)),
    }
    band_ends = {entry.band: index for index, entry in enumerate(entries)}
    last_cited = max((index for index, row in enumerate(own) if row["cited"]), default=-1)
    most_mentions = max(row["stem_mentions"] for row in own)
    stems = Counter(entry.stem for entry in entries)
    of_cited = {word for entry in entries if entry.is_cited for word in entry.words}
    # The words that only the last row's likes have, and not the cited methods.
    of_last = set(entries[-1].words) - of_cited
    extended = additions(entries)
    rows: list[Features] = []
    base = own[0]
    for index, entry in enumerate(entries):
        base = base if entry.extends else own[index]
        around = {"base": base, "next": own[min(index + 1, count - 1)]}
        rows.append(
            own[index]
            | whole
            | {f"{name}_{key}": row[key] for name, row in around.items() for key in _OF_NEIGHBOURS}
            | {
                "from_end": count - 1 - index,
                "place": index / count,
                "after_cited": index - last_cited if last_cited >= 0 else 0,
                "from_band_end": band_ends[entry.band] - index,
                "last_band": entry.band == entries[-1].band != entries[0].band,
                "stem_of_last": entry.stem == entries[-1].stem,
                "is_extended": bool(extended.get(entry)),
                "stem_rows": stems[entry.stem],
                "words_of_last": len(of_last.intersection(entry.words)),
                "new_words": len(set(entry.words) - of_cited),
                "name_gap": whole["best_name"] - own[index]["holds_name"],
                "mentions_gap": most_mentions - own[index]["stem_mentions"],
            }
        )
    return rows
