"""Names that the user gave or declared the same, in the catalog's terms."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.link.boards import BoardNames, board_names, dataset_name, metric_name
from kgbuild.link.catalog import Catalog, Leaderboard
from kgbuild.link.direction import higher_is_better
from kgbuild.resolve.keys import squash
from kgbuild.resolve.linker import Linker
from kgbuild.result import Link, Name, Result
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

    def name(self, type: EntityType, wording: str, dataset: Name | None = None) -> Name:
        """The entity that a wording means, spelled as given. A metric is of this dataset."""
        catalog = self._linker.catalog
        known = dataset_name(wording, catalog) if type == "dataset" else None
        known = metric_name(wording, dataset) if type == "metric" else known
        return self.merged(replace(known or catalog.name(type, wording), name=wording))

    def of_earlier_board(self, dataset: str, metric: str) -> BoardNames:
        """A correction may have been made when results bore the names of PwC's leaderboards."""
        return board_names("", dataset, metric, self._linker.catalog)

    def with_subset(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """A dataset given as PwC words a leaderboard, `ETTh1 (96) Multivariate`, names a subset."""
        if wording := changes.get("dataset"):
            names = self.of_earlier_board(wording, "")
            boards = _leaderboards_by_dataset(self._linker.catalog).get(names.dataset.key, ())
            if names.subset and any(squash(board.dataset) == squash(wording) for board in boards):
                subset = changes.get("subset") or names.subset
                return {**changes, "dataset": names.dataset.name, "subset": subset}
        return changes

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
        """The result under other names. Its links are those that have the same."""
        result = replace(result, **{str(type): name for type, name in names.items()})
        if "method" in names:
            method = result.method.name if result.method else None
            result.reading = replace(result.reading, method=method)
        if "metric" in names:
            wording = result.metric.name if result.metric else ""
            result.higher_is_better = higher_is_better(wording, None, self._linker.catalog)
        return replace(result, links=self._links(result)) if names.keys() - {"method"} else result

    def _links(self, result: Result) -> tuple[Link, ...]:
        task, dataset, metric = result.task, result.dataset, result.metric
        if not (dataset and metric):
            return ()
        catalog = self._linker.catalog
        boards = (
            (
                Link(board.task, board.dataset, spelling, 1.0),
                board_names(board.task, board.dataset, spelling, catalog),
            )
            for board in _leaderboards_by_dataset(catalog).get(dataset.key, ())
            for spelling in board.metrics
        )
        return tuple(
            link
            for link, names in boards
            if names.metric and names.metric.key == metric.key
            if not task or names.task.key == task.key
            if squash(names.subset) == squash(result.subset)
            if (names.split or "test") == (result.split or "test")
        )


@lru_cache(maxsize=1)
def _leaderboards_by_dataset(catalog: Catalog) -> dict[str, list[Leaderboard]]:
    boards: dict[str, list[Leaderboard]] = {}
    for board in catalog.leaderboards:
        key = board_names(board.task, board.dataset, "", catalog).dataset.key
        boards.setdefault(key, []).append(board)
    return boards
