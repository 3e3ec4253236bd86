"""Names that the user gave or declared the same, in the catalog's terms."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from msgspec.structs import replace

from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.link.catalog import Catalog, Leaderboard
from kgbuild.link.direction import higher_is_better
from kgbuild.resolve.linker import Linker
from kgbuild.result import Name, Result
from kgbuild.store.corrections import merges
from kgbuild.store.records import entity_id
from kgbuild.store.writer import Store


class Naming:
    """The catalog is loaded only if a name has to be looked up."""

    def __init__(self, store: Store, linker: Linker) -> None:
        self._store = store
        self._linker = linker

    @cached_property
    def _merged_into(self) -> dict[str, Name]:
        targets: dict[str, Name] = {}
        for merge in merges(self._store):
            source, target = merge.original["entity_id"], Name(**merge.changes)
            target = targets.get(entity_id(target), target)
            targets = {
                id_: target if entity_id(to) == source else to for id_, to in targets.items()
            }
            targets[source] = target
        return targets

    def merged(self, name: Name) -> Name:
        """The entity that the user declared this one to be, or else itself."""
        return self._merged_into.get(entity_id(name), name)

    def name(self, type: EntityType, wording: str) -> Name:
        """The entity that a wording means, spelled as given."""
        return self.merged(replace(self._linker.catalog.name(type, wording), name=wording))

    def in_catalog(self, wording: str) -> list[Name]:
        known = (self._linker.catalog.lookup(type, wording) for type in ENTITY_TYPES)
        return [self.merged(name) for name in known if name]

    def direction(self, metric: Name) -> bool | None:
        return higher_is_better(metric.name, None, self._linker.catalog)

    def with_merges(self, result: Result) -> Result:
        if not self._merged_into:
            return result
        names = {type: name for type in ENTITY_TYPES if (name := getattr(result, type))}
        merged = {type: new for type, old in names.items() if (new := self.merged(old)) != old}
        return self.renamed(result, merged) if merged else result

    def renamed(self, result: Result, names: Mapping[EntityType, Name | None]) -> Result:
        """The result under other names. It is linked if those are a PwC leaderboard's."""
        result = replace(result, **{str(type): name for type, name in names.items()})
        if "method" in names:
            method = result.method.name if result.method else None
            result.reading = replace(result.reading, method=method)
        if "metric" in names:
            result.higher_is_better = self.direction(result.metric) if result.metric else None
        return self._on_leaderboard(result) if names.keys() - {"method"} else result

    def _on_leaderboard(self, result: Result) -> Result:
        task, dataset, metric = result.task, result.dataset, result.metric
        catalog = self._linker.catalog
        if task and dataset and metric:
            for board in _leaderboards_by_dataset(catalog).get(dataset.key, ()):
                for spelling in board.metrics:
                    keys = (
                        catalog.name("task", board.task).key,
                        catalog.name("metric", spelling).key,
                    )
                    if keys == (task.key, metric.key):
                        return replace(
                            result,
                            task=replace(task, name=board.task),
                            dataset=replace(dataset, name=board.dataset),
                            metric=replace(metric, name=spelling),
                            linked=True,
                        )
        return replace(result, linked=False)


@lru_cache(maxsize=1)
def _leaderboards_by_dataset(catalog: Catalog) -> dict[str, list[Leaderboard]]:
    boards: dict[str, list[Leaderboard]] = {}
    for board in catalog.leaderboards:
        boards.setdefault(catalog.name("dataset", board.dataset).key, []).append(board)
    return boards
