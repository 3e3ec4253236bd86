"""Name the entities that the model found in a paper."""

from kgbuild.extraction import Entity, Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.link.entries import Entry
from kgbuild.names.fold import abbreviates, fold, split_abbreviation, tidy
from kgbuild.result import Name


def link_entities(extraction: Extraction, catalog: Catalog) -> list[Name]:
    """One name for each entity: the catalog's, or a new one that other papers' mentions join."""
    return [link_entity(entity, catalog) for entity in extraction.entities]


def link_entity(entity: Entity, catalog: Catalog) -> Name:
    wordings = [
        part for name in entity.names for part in split_abbreviation(tidy(name)) or (tidy(name),)
    ]
    main = tidy(entity.names[0])
    # Rarer wordings may be the model's slips, so only the main one and its definition decide.
    expansions = [wording for wording in wordings if abbreviates(main, wording)]
    short_forms = [wording for wording in wordings if abbreviates(wording, main)]
    for wording in (*expansions, main, *short_forms):
        entry = catalog.entry(entity.type, wording)
        defined = bool(expansions if wording == main else wording in short_forms)
        if entry and _means(entry, wording, defined, catalog):
            return catalog.name(entity.type, wording)
    key = fold(entity.type, main)
    taken = catalog.entry(entity.type, main) is not None
    return Name(entity.type, f"{key}-other" if taken else key, main)


def _means(entry: Entry, wording: str, defined: bool, catalog: Catalog) -> bool:
    """Many things share an abbreviation or an ordinary word, so those need more than a match."""
    if entry.type == "metric":
        return True
    names = (entry.name, *entry.aliases)
    if wording.lower() in catalog.common_words and entry.type != "task":
        return (wording in names and entry.type == "dataset") or (
            entry.well_known and not entry.name.isupper()
        )
    if len(wording) > 5 or any(map(str.isdigit, wording)):
        return True
    if entry.type == "dataset":
        return entry.well_known or not defined or len(names) == 1
    # The paper's own definition was looked up first; if it has one, it is not the catalog's.
    return entry.well_known and not defined
