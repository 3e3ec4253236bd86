"""Saving a paper: finding its other copies, and keeping one paper for them all."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os.path import lexists

from msgspec.structs import replace

from kgbuild.resolve.answered import recall_answers
from kgbuild.resolve.citations import update_citations_of
from kgbuild.resolve.identity import group_copies, ids_of, is_revision, same_paper
from kgbuild.resolve.linker import Linker
from kgbuild.resolve.prepare import Prepared, prepare
from kgbuild.resolve.publish import publish
from kgbuild.store.copies import Key, assign_copies, find_copies, put_copy
from kgbuild.store.corrections import put_removed, removed_profiles
from kgbuild.store.papers import delete_paper, drop_alias, pass_aliases, put_aliases
from kgbuild.store.records import Copy, Profile, ReadPaper, Source
from kgbuild.store.rows import PaperRows
from kgbuild.store.sources import delete_source, put_source, skip_source
from kgbuild.store.writer import Store


def save_paper(
    store: Store,
    source: Source,
    paper: ReadPaper | Prepared,
    linker: Linker,
    also_at: Iterable[str] = (),
) -> str | None:
    """Store what was read from one source, in one transaction, and return the paper's ID.

    A paper that the user has removed is not stored: its source is skipped, and None is returned.
    `also_at` has other paths under which this source may be known, such as its main file's.
    """
    if isinstance(paper, ReadPaper):
        paper = prepare(paper, source.sha256, source.format, linker)
    profile = paper.profile
    with store.transaction():
        earlier = find_copies(store, "source_path", source.path)
        moved = [
            twin
            for twin in find_copies(store, "sha256", profile.sha256)
            if twin.source_path != source.path and not lexists(twin.source_path)
            if same_paper(twin.profile, profile) and lexists(source.path)
        ]
        reshaped = [
            old
            for path in also_at
            for old in find_copies(store, "source_path", path)
            if is_revision(old.profile, profile)
        ]
        gone = earlier + reshaped + moved
        for copy in gone:
            delete_source(store, copy.source_path)
        put_source(store, replace(source, status="ok", error=None, paper_id=None))

        removal = next((n for n, old in removed_profiles(store) if same_paper(old, profile)), None)
        if removal is not None:
            skip_removed(store, removal, source.path, profile)
            regroup(store, linker, gone=gone)
            return None

        was = next((old.paper_id for old in gone if is_revision(old.profile, profile)), None)
        copy = Copy(source.path, was, profile)
        put_copy(store, copy, paper.packed)
        paper_ids = regroup(store, linker, [copy], gone, {source.path: paper.rows})
        recall_answers(store, source.path, paper.packed)
        return paper_ids[source.path]


def skip_removed(store: Store, correction_id: int, source_path: str, profile: Profile) -> None:
    put_removed(store, correction_id, source_path, profile)
    reason = f"the paper was removed; `kgbuild correct --undo {correction_id}` lets it back in"
    skip_source(store, source_path, reason)


def forget_missing(store: Store, paths: Iterable[str]) -> None:
    """Forget inputs that no longer exist, but keep those that hold the only copy of a text."""
    with store.transaction():
        for path in sorted(paths):
            gone = find_copies(store, "source_path", path)
            if not gone or _has_twin(store, gone[0]):
                delete_source(store, path)
            if gone and not find_copies(store, "source_path", path):
                regroup(store, Linker.for_store(store), gone=gone)


def _has_twin(store: Store, copy: Copy) -> bool:
    return any(
        twin.paper_id == copy.paper_id and lexists(twin.source_path)
        for twin in find_copies(store, "sha256", copy.profile.sha256)
    )


def regroup(
    store: Store,
    linker: Linker,
    added: Sequence[Copy] = (),
    gone: Sequence[Copy] = (),
    at_hand: Mapping[str, PaperRows] | None = None,
) -> dict[str, str]:
    """Rebuild the papers that a change of copies touches. Returns their IDs by source path."""
    copies = _connected(store, added, gone)
    groups, contested = _name_groups(group_copies(copies))
    paper_ids = {copy.source_path: id_ for id_, group in groups.items() for copy in group}
    earlier_ids = sorted({copy.paper_id for copy in (*copies, *gone) if copy.paper_id})

    for earlier in earlier_ids:
        delete_paper(store, earlier)
        if earlier not in groups:
            heirs = [paper_ids[copy.source_path] for copy in copies if copy.paper_id == earlier]
            pass_aliases(store, earlier, min(heirs, default=None))
    for alias in contested:
        drop_alias(store, alias)
    for paper_id, group in groups.items():
        assign_copies(store, group, paper_id)
        put_aliases(store, {paper_id} | set(ids_of(group)) - contested, paper_id)
    for paper_id, group in groups.items():
        publish(store, linker, paper_id, group, (at_hand or {}).get(group[0].source_path))
    update_citations_of(store, earlier_ids, [copy.profile for copy in (*copies, *gone)])
    return paper_ids


def _connected(store: Store, added: Sequence[Copy], gone: Sequence[Copy]) -> list[Copy]:
    """The stored copies whose paper or whose ID can depend on the added or the gone ones."""
    found = {copy.source_path: copy for copy in added}
    waiting = [*added, *gone]
    unclaimed: dict[tuple[Key, str | None], list[Copy]] = {}  # so that each key is looked up once
    while waiting:
        copy = waiting.pop()
        profile = copy.profile
        keys: list[tuple[Key, str | None]] = [
            ("paper_id", copy.paper_id),
            ("arxiv_id", profile.arxiv_id),
            ("doi", profile.doi),
            ("sha256", profile.sha256),
            ("title_key", profile.title_key),
        ]
        for key in keys:
            others = unclaimed[key] if key in unclaimed else find_copies(store, *key)
            unclaimed[key] = []
            for other in others:
                if other.source_path in found:
                    continue
                if key[0] == "title_key" and not same_paper(profile, other.profile):
                    unclaimed[key].append(other)
                else:
                    found[other.source_path] = other
                    waiting.append(other)
    return list(found.values())


def _name_groups(groups: Sequence[list[Copy]]) -> tuple[dict[str, list[Copy]], set[str]]:
    """Each group by its best ID, and the IDs that are no paper's since several claim them.

    Two papers may print one DOI, by mistake.
    """
    claims = Counter(id_ for group in groups for id_ in set(ids_of(group)))
    named = {}
    for group in groups:
        ids = ids_of(group)
        named[next((id_ for id_ in ids if claims[id_] == 1), ids[-1])] = group
    return named, {id_ for id_, count in claims.items() if count > 1}
