"""The short names of datasets that a paper defines, or that its other tables spell out."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from kgbuild.link.boards import dataset_name
from kgbuild.link.catalog import Catalog
from kgbuild.names.fold import abbreviates
from kgbuild.names.text import is_short_for, key_of
from kgbuild.result import Name, Reading

_LONGEST_SHORT = 8
_LONGEST_LONG = 6  # words


def dataset_names(readings: Sequence[Reading], text: str, catalog: Catalog) -> dict[str, Name]:
    """For each wording. A short one keeps its letters, and gets the key of the long one."""
    tables: dict[str, set[str | None]] = {}
    for reading in readings:
        if reading.dataset_text:
            tables.setdefault(reading.dataset_text, set()).add(reading.table_id)
    names = {wording: dataset_name(wording, catalog) for wording in tables}
    spelled_out = {}
    for short, name in names.items():
        if len(key_of(short)) <= _LONGEST_SHORT and not name.pwc_id:
            # Two names in one table are two datasets.
            apart = [long for long in names if tables[long].isdisjoint(tables[short])]
            longs = {names[long].key: names[long] for long in apart if _shortens(short, long)}
            long = _defined(short, text, catalog) or (
                longs.popitem()[1] if len(longs) == 1 else None
            )
            if long:
                spelled_out[short] = replace(long, name=name.name)
    return names | spelled_out


def _shortens(short: str, long: str) -> bool:
    """`ARC` does not shorten `ARC-Easy`, nor `ETT` `ETTh1`: they are wholes of those parts."""
    ours, theirs = key_of(short), key_of(long)
    cut = short.endswith(".") or not theirs.startswith(ours)
    same_numbers = re.findall(r"\d+", ours) == re.findall(r"\d+", theirs)
    return (
        len(theirs) > len(ours) + 2
        and ours not in theirs[1:]
        and cut
        and same_numbers
        and is_short_for(short, long)
    )


def _defined(short: str, text: str, catalog: Catalog) -> Name | None:
    """A dataset that the catalog knows, before the short name in brackets."""
    end = text.find(f" ({short})")
    words = text[max(0, end - 100) : max(0, end)].split(" ")
    for count in range(_LONGEST_LONG, 0, -1):
        long = " ".join(words[-count:])
        if long and abbreviates(short, long) and catalog.lookup("dataset", long):
            return dataset_name(long, catalog)
    return None
