"""What the catalog holds. `import pwc` stores more of the same, so a new field needs a default."""

from msgspec import Struct

from kgbuild.extraction import EntityType


class ItoPath(Struct, frozen=True, array_like=True):
    labels: tuple[str, ...]  # from the root to the class itself
    ito_id: str | None = None


class ItoEdge(Struct, frozen=True, array_like=True):
    label: str
    ito_id: str | None
    parent_label: str
    parent_id: str | None


class Entry(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=True):
    """A task, dataset, metric or method."""

    type: EntityType
    name: str
    pwc_id: str | None = None  # the slug of its PwC URL; a variant has that of its dataset
    aliases: tuple[str, ...] = ()  # other names of the very same thing, such as its full name
    tasks: tuple[str, ...] = ()  # of a dataset
    ito_paths: tuple[ItoPath, ...] = ()
    higher_is_better: bool | None = None  # of a metric
    well_known: bool = False  # a short name means this entry even where a paper does not define it


class Leaderboard(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=True):
    task: str
    dataset: str
    metrics: tuple[str, ...] = ()  # the main one first


Addition = Entry | Leaderboard


class Compiled(Struct):
    """The packaged catalog's file."""

    entries: list[Entry]
    keys: dict[EntityType, dict[str, int]]  # the key of every name and alias, to its entry
    leaderboards: list[Leaderboard]
    ito_edges: list[ItoEdge]
    common_words: frozenset[str]  # the words in names that are also ordinary English
