"""Compile the table of usual names and directions from the labelled tables.

Usage: python -m kgbuild.training.usual TABLES SOTA
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from kgbuild.layout import Layout
from kgbuild.link.catalog import Catalog
from kgbuild.names import usual
from kgbuild.names.fold import fold
from kgbuild.names.text import key_of, words_of
from kgbuild.training.tables.corpus import Labelled, labelled_papers
from kgbuild.training.tables.legends import UNNAMED, labels_of

T = TypeVar("T")
Spellings = tuple[str, ...]  # the usual one first

_CLEAR = 0.8  # of the papers must agree
_FEWEST_PAPERS = 3  # that give a spelling
_SHORTEST = 5  # letters; "R2" and "R-2" are two metrics
_IS_A_RATE = re.compile(r"^(?:\d+-)?(?:error(?:-top)?|\w{1,3}er|f[np]r|ece)$")
_FILLER = frozenset({"score", "dataset", "benchmark", "the"})


class Use(NamedTuple):
    """That a table reports on a dataset by a metric."""

    paper: str
    table_id: str
    dataset: Spellings
    metric: Spellings
    lower_is_better: bool
    size: int  # 0 up to 1, 1 up to 100, and 2 beyond


def uses_in(paper: Labelled) -> Iterator[Use]:
    document, legends = paper.read()
    for table in (table for table in document.tables if legends.get(table.table_id)):
        scores = Layout(table).scores
        for score, label in zip(
            scores, labels_of(table, legends[table.table_id], scores), strict=True
        ):
            if label:
                size = (abs(score.number.value) > 1) + (abs(score.number.value) > 100)
                named = label.dataset, label.metric, label.lower_is_better
                yield Use(paper.name, table.table_id, *named, size)


def compile_usual(uses: set[Use], catalog: Catalog) -> usual.Usual:
    datasets = _spellings(
        uses, lambda use: use.dataset, lambda name: catalog.name("dataset", name).key
    )
    datasets = {letters: name for letters, name in datasets.items() if _look_alike(letters, name)}
    spellings = _spellings(uses, lambda use: use.metric, lambda name: fold("metric", name))
    # "APm" and "R2" each stand for two things.
    whole_names = {key_of(use.metric[0]) for use in uses}
    spellings = {k: v for k, v in spellings.items() if len(k) > 4 or k not in whole_names}

    def metric_of(use: Use) -> str:
        return fold("metric", spellings.get(key_of(use.metric[0]), use.metric[0]))

    def dataset_of(use: Use) -> str:
        return catalog.name("dataset", datasets.get(key_of(use.dataset[0]), use.dataset[0])).key

    named = {use for use in uses if use.metric[0] != UNNAMED}
    names = _votes((metric_of(use), use.paper, use.metric[0]) for use in named)
    directions = _votes((metric_of(use), use.paper, not use.lower_is_better) for use in named)
    sizes = _votes((metric_of(use), use.paper, use.size) for use in named)
    metrics = {
        key: usual.Metric(
            _capitalised(_commonest(votes)),
            _clear(directions[key], 1, 0.9) if key not in usual.UNTELLING else None,
            _is_bounded(key, sizes[key], directions[key]),
        )
        for key, votes in names.items()
        if votes.total() > 1 or _is_rare_error(key, directions[key])
    }
    heads = {(word, use) for use in named for word in usual.head_words(use.metric[0])}
    by_word = _votes((word, (u.paper, metric_of(u)), not u.lower_is_better) for word, u in heads)
    # A word must end the names of several metrics, or be a metric's whole name.
    variety = Counter(word for word, _ in {(word, metric_of(use)) for word, use in heads})
    words = {
        w: _clear(votes, 5, 0.9) for w, votes in by_word.items() if variety[w] > 4 or w in metrics
    }
    on_data = [
        (dataset_of(u), u.paper, u.table_id, metric_of(u)) for u in named if u.dataset[0] != UNNAMED
    ]
    return usual.Usual(
        datasets,
        spellings,
        dict(sorted(metrics.items())),
        {word: higher for word, higher in sorted(words.items()) if higher is not None},
        _measures(set(on_data)),
    )


def _votes(ballots: Iterable[tuple[str, object, T]]) -> dict[str, Counter[T]]:
    """For each subject, how many voters chose each thing."""
    votes: dict[str, Counter[T]] = defaultdict(Counter)
    for subject, _, choice in set(ballots):
        votes[subject][choice] += 1
    return votes


def _commonest(votes: Counter[T]) -> T:
    return min(votes, key=lambda choice: (-votes[choice], str(choice)))


def _clear(votes: Counter[T], fewest: int, share: float = _CLEAR) -> T | None:
    best = _commonest(votes)
    return best if votes[best] >= max(fewest, share * votes.total()) else None


def _is_bounded(key: str, sizes: Counter[int], directions: Counter[bool]) -> bool:
    """An error on both sides of 1 may just have a unit, so it must be a rate."""
    on_both_scales = min(sizes[0], sizes[1]) > sizes.total() / 25 >= sizes[2]
    return on_both_scales if directions[True] > directions[False] else bool(_IS_A_RATE.search(key))


def _is_rare_error(key: str, directions: Counter[bool]) -> bool:
    """One paper is enough here: a label says that lower is better only on purpose."""
    return key.isalpha() and len(key) >= _SHORTEST and not directions[True]


def _capitalised(name: str) -> str:
    return name.capitalize() if name.islower() and "@" not in name else name


def _spellings(
    uses: set[Use], field: Callable[[Use], Spellings], key: Callable[[str], str]
) -> dict[str, str]:
    """The spellings that labels give for one thing, unless some table has both as two things."""
    named = {(use.paper, use.table_id, field(use)) for use in uses if field(use)[0] != UNNAMED}
    firsts = _votes((key(names[0]), paper, names[0]) for paper, _, names in named)
    in_table = _votes((f"{paper} {table}", None, key(names[0])) for paper, table, names in named)
    rivals = {(a, b) for keys in in_table.values() for a in keys for b in keys if a != b}
    meanings = _votes(
        (key_of(name), paper, key(names[0]))
        for paper, _, names in named
        for name in names[1:]
        if key_of(name) and key(name) != key(names[0])
    )
    wordings = {key_of(name): name for *_, names in sorted(named) for name in names}
    found = {}
    for letters, votes in sorted(meanings.items()):
        wording, meant = wordings[letters], _clear(votes, _FEWEST_PAPERS)
        alone = firsts[key(wording)].total() if key(wording) in firsts else 0
        if (
            meant
            and (key(wording), meant) not in rivals
            and alone < min(firsts[meant].total(), 2 * votes[meant])
        ):
            name = _commonest(firsts[meant])
            if _is_same_part(wording, name):
                found[letters] = name
    # "LogLoss" and "Log Loss" have other words, and the same letters.
    alike = _votes((key_of(names[0]), paper, names[0]) for paper, _, names in named)
    spaced = {k: _commonest(v) for k, v in sorted(alike.items()) if len(set(map(key, v))) > 1}
    spaced = {
        letters: name
        for letters, name in spaced.items()
        if letters.isalpha() and len(letters) >= _SHORTEST
    }
    return spaced | found


def _look_alike(letters: str, name: str) -> bool:
    """So for "ECL" and "Electricity", but not for "WSJ" and "Penn Treebank"."""
    short, long = sorted((letters, key_of(name)), key=len)
    return short[0] == long[0] and set(short) <= set(long)


def _is_same_part(wording: str, name: str) -> bool:
    """Not so for a version or a part, whose name holds the other's, or has another number."""
    ours, theirs = (set(words_of(text)) - _FILLER for text in (wording, name))
    numbers = [re.findall(r"\d+", fold("dataset", text)) for text in (wording, name)]
    return not (ours < theirs or theirs < ours) and numbers[0] == numbers[1]


def _measures(on_data: set[tuple[str, str, str, str]]) -> dict[str, str]:
    """The datasets whose papers all report one thing, under whatever name."""
    telling = {each for each in on_data if each[3] not in usual.UNTELLING}
    right = [each for each in telling if each[3] in usual.SHARE_RIGHT]
    in_table = Counter(each[:3] for each in right)
    # Where papers often print two of those names side by side, they are two measures.
    twice = Counter(dataset for dataset, _ in {key[:2] for key, n in in_table.items() if n > 1})
    once = Counter(dataset for dataset, _ in {key[:2] for key in in_table})
    ambiguous = {dataset for dataset, papers in twice.items() if papers > once[dataset] / 10}
    names = _votes((dataset, paper, metric) for dataset, paper, _, metric in right)
    kinds = _votes(
        (dataset, paper, _commonest(names[dataset]) if metric in usual.SHARE_RIGHT else metric)
        for dataset, paper, _, metric in telling
    )
    papers = Counter(dataset for dataset, _ in {each[:2] for each in telling})
    measures = {}
    for dataset, votes in sorted(kinds.items()):
        first, second, *_ = [*sorted(votes.values(), reverse=True), 0]
        clear = first >= max(_FEWEST_PAPERS, _CLEAR * papers[dataset]) and 2 * second < first
        if clear and dataset not in ambiguous:
            measures[dataset] = _commonest(votes)
    return measures


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    papers = labelled_papers(Path(sys.argv[1]), Path(sys.argv[2]))
    table = compile_usual({use for paper in papers for use in uses_in(paper)}, Catalog.load())
    usual.PACKAGED.write_bytes(gzip.compress(msgspec.json.encode(table), mtime=0))
