"""Names that the user gave or declared the same, in the catalog's terms."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from msgspec.structs import replace

from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.link.boards import board_names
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

    @property
    def has_merges(self) -> bool:
        return bool(self._merged_into)

    def merged(self, name: Name) -> Name:
        """The entity that the user declared this one to be, or else itself."""
        return self._merged_into.get(entity_id(name), name)

    def name(self, type: EntityType, wording: str) -> Name:
        """The entity that a wording means, spelled as given."""
        return self.merged(replace(self._linker.catalog.name(type, wording), name=wording))

    def in_catalog(self, wording: str) -> list[Name]:
        known = (self._linker.catalog.lookup(type, wording) for type in ENTITY_TYPES)
        return [self.merged(name) for name in known if name]

    def with_merges(self, result: Result) -> Result:
        if not self.has_merges:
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
            wording = result.metric.name if result.metric else ""
            result.higher_is_better = higher_is_better(wording, None, self._linker.catalog)
        return self._on_leaderboard(result) if names.keys() - {"method"} else result

    def _on_leaderboard(self, result: Result) -> Result:
        task, dataset, metric = result.task, result.dataset, result.metric
        if not (task and dataset and metric):
            return replace(result, linked=False)
        catalog = self._linker.catalog
        boards = [
            board_names(board.task, board.dataset, spelling, catalog)
            for board in _leaderboards_by_dataset(catalog).get(dataset.key, ())
            for spelling in board.metrics
        ]
        fitting = [
            board
            for board in boards
            if (board.task.key, board.metric.key) == (task.key, metric.key)
            if board.dataset.name == dataset.name
            or (board.split or "test") == (result.split or "test")
        ]
        if not fitting:
            return replace(result, linked=False)
        board = max(
            fitting,
            key=lambda board: (
                board.dataset.name == dataset.name,
                board.metric.name == metric.name,
            ),
        )
        return replace(
            result,
            task=self.merged(board.task),
            dataset=self.merged(board.dataset),
            metric=self.merged(board.metric),
            split=result.split or board.split,
            linked=True,
        )


@lru_cache(maxsize=1)
def _leaderboards_by_dataset(catalog: Catalog) -> dict[str, list[Leaderboard]]:
    """By the dataset's key, with and without the split that its name may hold."""
    boards: dict[str, list[Leaderboard]] = {}
    for board in catalog.leaderboards:
        bare = board_names(board.task, board.dataset, "", catalog).dataset
        for key in {bare.key, catalog.name("dataset", board.dataset).key}:
            boards.setdefault(key, []).append(board)
    return boards
