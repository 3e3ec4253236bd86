"""Find boards from loose words, such as `imagenet top1` or `conll03`."""

import re
from collections.abc import Iterator
from functools import cache
from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.browse.boards import Board, by_benchmark, get_board, select_boards
from kgbuild.browse.sql import LIST, as_list, count
from kgbuild.browse.words import KeyOf, Span, Words
from kgbuild.errors import KgbuildError
from kgbuild.extraction import EntityType
from kgbuild.formats import as_text
from kgbuild.names.fold import fold

MOST_CANDIDATES = 1000  # for each way in; the most reported boards are kept
_TYPES: tuple[EntityType, ...] = ("dataset", "task", "metric")
_SPLIT_WORDS = {"test": "test", "dev": "development validation", "train": "training"}
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_TOP_1 = ("metric:accuracy", "metric:error")  # papers often leave "top-1" unsaid
_OTHER_SPLIT_WEIGHT = 0.3  # a test board is preferred unless far more papers report another
_NOTHING: Span = frozenset()


class Match(NamedTuple):
    board: Board
    names_dataset: bool  # the words hold the dataset's whole name


def find_boards(connection: Connection, words: str = "", limit: int | None = None) -> list[Board]:
    """The boards that explain all the words, the best match first. With no words, all boards."""
    if not words.strip():
        return select_boards(connection, limit=limit)
    return [board for board, _ in match_boards(connection, words) if board.entries][:limit]


def match_boards(
    connection: Connection, text: str, split: str | None = None, ask_catalog: bool = True
) -> list[Match]:
    if board := get_board(connection, as_text(text).strip()):
        return [Match(board, True)]
    words = Words(text)
    if not words.needed:
        return []
    matches = _match(connection, words, split, fold)
    task_id = f"task:{fold('task', text)}"
    if not ask_catalog or any(m.names_dataset or m.board.task_id == task_id for m in matches):
        return matches
    # The catalog knows that PTB is the Penn Treebank, but takes longer to load than all the rest.
    from kgbuild.link.catalog import Catalog

    catalog = Catalog.load()
    known = _match(connection, words, split, lambda type, name: catalog.name(type, name).key)
    return known if not matches or any(match.names_dataset for match in known) else matches


def _match(connection: Connection, words: Words, split: str | None, key_of: KeyOf) -> list[Match]:
    keys = {type: words.keys(type, key_of) for type in _TYPES}
    aliases = dict(_aliases(connection, words, keys))

    @cache
    def explain(type: EntityType, name: str | None, entity_id: str | None) -> tuple[Span, Span]:
        """The tokens that are this entity's whole name, and all the tokens that fit it."""
        if name is None or entity_id is None:
            return _NOTHING, _NOTHING
        spellings = entity_id.partition(":")[2], fold(type, name)
        whole = _NOTHING.union(*(keys[type].get(key, _NOTHING) for key in spellings))
        if type == "dataset":
            whole |= keys[type].get(fold(type, _QUALIFIER.sub("", name)), _NOTHING)
        if entity_id in _TOP_1:
            name += " top 1"
        return whole, whole | words.within(name) | aliases.get(entity_id, _NOTHING)

    boards = _candidates(connection, keys, aliases)
    # Boards spell one dataset in several ways, and a name of one is a name of all.
    names: dict[str, Span] = {}
    for board in boards:
        whole = explain("dataset", board.dataset, board.dataset_id)[0]
        names[board.dataset_id] = names.get(board.dataset_id, _NOTHING) | whole

    within = cache(words.within)
    ranked: list[tuple[tuple[object, ...], Match]] = []
    for board in boards:
        named = names[board.dataset_id]
        measured, metric = explain("metric", board.metric, board.metric_id)
        tasked, task = explain("task", board.task, board.task_id)
        explained = named.union(
            *(explain("dataset", board.dataset, board.dataset_id)[1], metric, task),
            *map(within, (board.metric_name, board.subset or "", _SPLIT_WORDS[board.split])),
        )
        fits = words.needed <= explained and split in (None, board.split)
        if fits and not words.reverses(board.data):
            named -= tasked  # a dataset that is called after its task
            papers = board.papers * (1 if board.split == "test" else _OTHER_SPLIT_WEIGHT)
            order = not board.entries, -len(named), -len(measured - named), -papers
            order_of_ties = board.split != "test", bool(board.subset), board.prominence
            ranked.append((order + order_of_ties, Match(board, bool(named))))
    return [match for _, match in sorted(ranked, key=lambda pair: pair[0])]


def clear_choice(matches: list[Match]) -> Board | None:
    """The board that the words mean, or None if they fit several datasets equally."""
    best = matches[0]
    one_dataset = len({match.board.dataset_id for match in matches}) == 1
    return best.board if best.names_dataset or one_dataset else None


def choose_board(connection: Connection, words: str, split: str | None = None) -> Board:
    return require_choice(require_matches(connection, words, split))


def dataset_boards(matches: list[Match]) -> list[Board]:
    """One board for each task and subset of the dataset that the words mean."""
    chosen = require_choice(matches)
    same = (b for b, _ in matches if (b.dataset_id, b.split) == (chosen.dataset_id, chosen.split))
    return [boards[0] for boards in by_benchmark(same)]


def require_choice(matches: list[Match]) -> Board:
    if board := clear_choice(matches):
        return board
    names = list(dict.fromkeys(match.board.dataset for match in matches))
    raise KgbuildError(f"Several datasets fit. Name one: {'; '.join(names[:6])}.")


def require_matches(connection: Connection, words: str, split: str | None = None) -> list[Match]:
    if matches := match_boards(connection, words, split):
        return matches
    if not count(connection, "(SELECT 1 FROM boards LIMIT 1)"):
        raise KgbuildError("The graph has no boards yet. Add papers with `kgbuild ingest PATH`.")
    if split and match_boards(connection, words):
        raise KgbuildError(f"No board for {words!r} has the {split} split.")
    nearest = nearest_datasets(connection, words)
    hint = f"Nearest: {'; '.join(nearest)}." if nearest else "`kgbuild leaderboard` lists them."
    raise KgbuildError(f"No board matches {words!r}. {hint}")


def nearest_datasets(connection: Connection, words: str) -> list[str]:
    """For a typing error: it is suggested, never corrected, as MOT17 is not MOT20."""
    from rapidfuzz import process, utils

    datasets = {board.dataset for board in select_boards(connection, limit=5000)}
    # A name of one or two letters is part of almost any words.
    names = sorted(name for name in datasets if len(name) > 2)
    near = process.extract(words, names, processor=utils.default_process, limit=3, score_cutoff=70)
    return [name for name, _, _ in near]


def _aliases(
    connection: Connection, words: Words, keys: dict[EntityType, dict[str, Span]]
) -> Iterator[tuple[str, Span]]:
    """Entities with a name like the words, each with the tokens that papers have called it by."""
    for token in dict.fromkeys(words.tokens[i] for i in sorted(words.needed)):
        if not token.isalpha():
            continue
        rows = connection.execute(
            "SELECT e.entity_id, e.type, s.wordings FROM entity_search s"
            " JOIN entity_rows e ON e.id = s.rowid WHERE entity_search MATCH ?"
            " AND e.type != 'method' ORDER BY e.papers DESC, e.entity_id LIMIT 200",
            [f'"{token}"*' if len(token) >= 3 else f'"{token}"'],
        )
        for entity_id, type, wordings in rows:
            lines = (line for line in wordings.splitlines() if len(line) <= 40)
            spans = (keys[type].get(fold(type, line), _NOTHING) for line in lines)
            yield entity_id, _NOTHING.union(*spans)


def _candidates(
    connection: Connection, keys: dict[EntityType, dict[str, Span]], aliases: dict[str, Span]
) -> set[Board]:
    """The boards worth comparing with the words."""
    boards: set[Board] = set()

    def add(type: EntityType, entity_ids: list[str]) -> None:
        where = f"{type}_id IN {LIST}"
        boards.update(select_boards(connection, where, as_list(entity_ids), limit=MOST_CANDIDATES))

    add("dataset", [f"dataset:{key}" for key in keys["dataset"]])
    add("dataset", list(aliases))
    add("task", [*(f"task:{key}" for key in keys["task"]), *aliases])
    # A metric, a subset or initials alone have no selective index.
    boards.update(select_boards(connection, "1", limit=MOST_CANDIDATES))
    return boards
