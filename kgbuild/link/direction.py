"""Whether a higher score is the better one."""

from kgbuild.link.catalog import Catalog
from kgbuild.names.usual import UNTELLING, metric_key, standard_direction


def higher_is_better(metric: str, shown: bool | None, catalog: Catalog) -> bool | None:
    """A standard measure's own direction, else what the paper shows, else the catalog's."""
    standard = standard_direction(metric)
    if standard is not None:
        return standard
    if shown is not None or not metric or metric_key(metric) in UNTELLING:
        return shown  # for a "score", the catalog's direction is that of some other board
    entry = catalog.entry("metric", metric)
    return entry.higher_is_better if entry else None
