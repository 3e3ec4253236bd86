"""Names that the user gave or declared the same, in the catalog's terms."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from kgbuild.extraction import ENTITY_TYPES, EntityType
from kgbuild.link.boards import BoardNames, board_names, dataset_name, metric_name, part_of
from kgbuild.link.catalog import Catalog, Leaderboard
from kgbuild.link.direction import higher_is_better
from kgbuild.names.usual import usual
from kgbuild.resolve.board_corrections import Side, board_key, sides
from kgbuild.resolve.keys import squash
from kgbuild.resolve.linker import Linker
from kgbuild.result import Link, Name, Result
from kgbuild.store.corrections import Correction, merges
from kgbuild.store.records import entity_id
from kgbuild.store.writer import Store

_NO_LETTER = re.compile(r"[\W_]+")


class Naming:
    """The catalog is loaded only if a name has to be looked up."""

    def __init__(self, store: Store, linker: Linker) -> None:
        self._store = store
        self._linker = linker
        self._known_links: dict[tuple[object, ...], tuple[Link, ...]] = {}

    @cached_property
    def _merges(self) -> list[Correction]:
        return merges(self._store)

    @cached_property
    def _merged_into(self) -> dict[str, Name]:
        targets: dict[str, Name] = {}
        for merge in (merge for merge in self._merges if not merge.joins_boards):
            source, target = merge.original["entity_id"], Name(**merge.changes)
            target = targets.get(entity_id(target), target)
            targets = {
                id_: target if entity_id(to) == source else to for id_, to in targets.items()
            }
            targets[source] = target
        return targets

    @cached_property
    def joins(self) -> dict[object, Side]:
        """For the key of each board that the user joined to another, the board it ends up in."""
        targets: dict[object, Side] = {}
        for join in (merge for merge in self._merges if merge.joins_boards):
            source, target = map(self.merged_side, sides(join))
            target = targets.get(board_key(target), target)
            key = board_key(source)
            targets = {old: target if board_key(to) == key else to for old, to in targets.items()}
            targets[key] = target
        return targets

    @property
    def has_merges(self) -> bool:
        return bool(self._merges)

    def merged_side(self, side: Side) -> Side:
        metric = side.metric and self.merged(side.metric)
        return replace(side, dataset=self.merged(side.dataset), metric=metric)

    def merged(self, name: Name) -> Name:
        """The entity that the user declared this one to be, or else itself."""
        return self._merged_into.get(entity_id(name), name)

    def name(self, type: EntityType, wording: str, dataset: Name | None = None) -> Name:
        """The entity that a wording means, spelled as given. A metric is of this dataset."""
        catalog = self._linker.catalog
        known = dataset_name(wording, catalog) if type == "dataset" else None
        known = metric_name(wording, dataset) if type == "metric" else known
        return self.merged(replace(known or catalog.name(type, wording), name=wording))

    def metric_on(self, dataset: Name | None, result: Result) -> Name | None:
        """The result's metric on another dataset, whose usual measure may go by that name."""
        metric, reading = result.metric, result.reading
        if metric and not (reading.metric_text or "metric" in reading.sources):
            return metric_name(None, dataset) or metric  # it was only the last dataset's usual one
        known = metric_name(metric and metric.name, dataset)
        return known and self.merged(known)

    def subset(self, dataset: Name | None, wording: str | None) -> str | None:
        return part_of(dataset, wording, self._linker.catalog)

    def of_earlier_board(self, dataset: str, metric: str) -> BoardNames:
        """A correction may have been made when results bore the names of PwC's leaderboards."""
        return board_names("", dataset, metric, self._linker.catalog)

    def with_subset(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """A dataset given as PwC words a leaderboard, `ETTh1 (96) Multivariate`, names a subset."""
        if wording := changes.get("dataset"):
            names = self.of_earlier_board(wording, "")
            boards = _leaderboards_of(names.dataset, self._linker.catalog) if names.subset else []
            if any(squash(board.dataset) == squash(wording) for board in boards):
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
        return self.joined(self.renamed(result, merged) if merged else result)

    def joined(self, result: Result) -> Result:
        """On the board that the user joined its own to."""
        if not self.joins or (side := self.joins.get(board_key(result))) is None:
            return result
        split = result.split if side.split == (result.split or "test") else side.split
        result = replace(result, subset=side.subset, split=split)
        result = self.renamed(result, {"dataset": side.dataset, "metric": side.metric})
        return replace(result, higher_is_better=side.higher_is_better)

    def renamed(self, result: Result, names: Mapping[EntityType, Name | None]) -> Result:
        """The result under other names. Its links are those that have the same."""
        result = replace(result, **{str(type): name for type, name in names.items()})
        if "method" in names:
            method = result.method.name if result.method else None
            result.reading = replace(result.reading, method=method)
        if "metric" in names:
            wording = result.metric.name if result.metric else ""
            shown = result.reading.higher_is_better
            result.higher_is_better = higher_is_better(wording, shown, self._linker.catalog)
        return self.relinked(result) if names.keys() - {"method"} else result

    def relinked(self, result: Result) -> Result:
        names = result.task, result.dataset, result.metric, result.subset, result.split
        if names not in self._known_links:
            self._known_links[names] = self._links(result)
        return replace(result, links=self._known_links[names])

    def _links(self, result: Result) -> tuple[Link, ...]:
        task, dataset, metric = result.task, result.dataset, result.metric
        if not (dataset and metric):
            return ()
        catalog, subset = self._linker.catalog, result.subset
        # Until its graph is upgraded, a result may bear a leaderboard's wording of its dataset.
        if "subset" in (parted := self.with_subset({"dataset": dataset.name})):
            dataset, subset = self.name("dataset", parted["dataset"]), subset or parted["subset"]
        boards = (
            (
                Link(board.task, board.dataset, spelling, 1.0),
                board_names(board.task, board.dataset, spelling, catalog),
            )
            for board in _leaderboards_of(dataset, catalog)
            for spelling in board.metrics
        )
        return tuple(
            link
            for link, names in boards
            if names.metric and names.metric.key == metric.key
            if not task or names.task.key == task.key
            if squash(names.subset) == squash(subset)
            if (names.split or "test") == (result.split or "test")
        )


@lru_cache(maxsize=256)
def _leaderboards_of(dataset: Name, catalog: Catalog) -> list[Leaderboard]:
    """To name them all takes half a second, so only those that are spelled at all like it."""
    entry = catalog.entry("dataset", dataset.name)
    spellings = [dataset.key, dataset.name, *((entry.name, *entry.aliases) if entry else ())]
    starts = {squash(spelling)[:3] for spelling in spellings}
    starts |= {key[:3] for key, name in usual().datasets.items() if squash(name)[:3] in starts}
    alike = re.compile("|".join(map(re.escape, starts)))
    return [
        board
        for board, letters in _lettered_leaderboards(catalog)
        if alike.search(letters)
        if board_names(board.task, board.dataset, "", catalog).dataset.key == dataset.key
    ]


@lru_cache(maxsize=1)
def _lettered_leaderboards(catalog: Catalog) -> list[tuple[Leaderboard, str]]:
    return [(board, _NO_LETTER.sub("", board.dataset.lower())) for board in catalog.leaderboards]
