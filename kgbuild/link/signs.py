"""The words for and against a choice, as keys of a lexicon.

Which words matter is learned: a board's `unsupervised` must be in the paper, and its `image` need
not; a heading's `IR` stands for `text-to-image`.
"""

import math
from bisect import bisect
from collections.abc import Iterable
from itertools import islice

from kgbuild.lexicon import Signs
from kgbuild.link.benchmarks import FILLER, Benchmark
from kgbuild.link.boards import board_split
from kgbuild.link.choices import Fit
from kgbuild.link.columns import Column
from kgbuild.link.paper import Paper
from kgbuild.link.terms import metric_terms, terms
from kgbuild.names.fold import fold
from kgbuild.result import Reading

# The size of a column's scores tells an SSIM from a PSNR where both headings are missing.
_SIZES = (0.01, 0.1, 0.4, 1, 3, 10, 25, 45, 70, 100, 1000)
_CAPTION_WORDS = 16
_MOST_WORDS = 5


def step(chance: float) -> int:
    """A chance in steps that are even in its logarithm."""
    return round(1.5 * math.log(max(chance, 1e-3)))


def benchmark_signs(paper: Paper, benchmark: Benchmark, fit: Fit) -> Signs:
    task, column = benchmark.task, fit.column
    rest = sorted(benchmark.rest(fit.anchor))
    return [
        "any",
        benchmark.id,
        f"{fit.place} place",
        f"{fit.anchor} names {benchmark.id}",
        f"{column.dataset_cues[0]} names {benchmark.dataset}",
        *fit.doubts,
        *(f"{word} {paper.prominence(word)} task" for word in terms(task)),
        *(f"{paper.prominence(word)} task" for word in terms(task)),
        *(f"{_zone(word, column, paper)} near task" for word in terms(task)),
        *(f"{word} {_zone(word, column, paper)} dataset" for word in rest),
        *(f"{_zone(word, column, paper)} dataset" for word in rest),
        *(f"{word} titles {task}" for word in paper.title_words),
        *(f"{word} titles {part}" for word in paper.title_words for part in rest[:3]),
        *(f"{word} captions {task}" for word in _caption_words(column)),
    ]


def fit_signs(paper: Paper, benchmark: Benchmark, fit: Fit, chance: float) -> Signs:
    """What a column's options on one benchmark share. `chance` is that of the benchmark."""
    column = fit.column
    rest = sorted(benchmark.rest(fit.anchor))
    unsaid = [word for word in rest if word not in column.near][:_MOST_WORDS]
    signs = [
        "any",
        benchmark.id,
        f"{fit.place} place",
        f"{step(chance)} chance",
        f"{column.dataset_cues[0]} names {benchmark.dataset}",
        f"{column.first.split} split {benchmark.id}",
        *(f"{word} {_zone(word, column, paper)} task" for word in terms(benchmark.task)),
        *(f"{word} {_zone(word, column, paper)} dataset" for word in rest),
        *(f"{_zone(word, column, paper)} dataset" for word in rest),
        *(f"{word} captions {benchmark.task}" for word in _caption_words(column)),
        *(f"{word} captions {part}" for word in _caption_words(column) for part in unsaid[:2]),
    ]
    if column.blocks:
        signs += (f"{column.blocks_before}/{column.blocks} block {word}" for word in unsaid)
    if column.twins:
        signs += (f"{column.twins_before}/{column.twins} twin {word}" for word in unsaid)
    return signs


def metric_signs(
    paper: Paper, benchmark: Benchmark, fit: Fit, metric: str, unexplained: Iterable[str]
) -> Signs:
    """`unexplained` are the terms of the column's headings that the board's names lack."""
    column, key = fit.column, fold("metric", metric)
    board, cue, words = f"{benchmark.id}|{key}", column.metric_cues[0], sorted(metric_terms(metric))
    unsaid = [word for word in (*words, *benchmark.rest(fit.anchor)) if word not in column.near]
    signs = [
        board,
        f"{cue} names {key}",
        f"{cue} names {board}",
        f"{column.first.split} split {board_split(benchmark.dataset, metric)}",
        f"{bisect(_SIZES, column.typical)} size {key}",
        *(f"{word} {_zone(word, column, paper)} metric" for word in words),
        *(f"{_zone(word, column, paper)} metric" for word in words),
        *(f"{place} is {key}" for place in column.place_cues),
    ]
    for word in sorted(unexplained)[:_MOST_WORDS]:
        signs += "unexplained", f"{word} unexplained", f"{word} heads {key}"
        signs += (f"{word} heads {part}" for part in sorted(unsaid)[:_MOST_WORDS])
    if column.place_cues:
        order = f"{column.twins_before}/{column.twins}"
        signs += (
            f"{order} twin {board}",
            f"{order} twin {key}",
            f"{column.twins_below}/{column.twins} rank {key}",
            f"{column.trend} trend {key}",
            f"{order} {column.trend} trend {key}",
        )
    if not column.metric_text:
        signs += (f"{word} captions {key}" for word in _caption_words(column))
    return signs


def table_signs(paper: Paper, column: Column) -> Signs:
    """What tells a main table and column from a side one."""
    return [
        "any",
        *(f"{word} caption" for word in _caption_words(column)),
        *(f"{word} section" for word in paper.heading_over(column)),
        *(f"{word} heading" for word in sorted(column.near - column.metric)[:8]),
    ]


def method_signs(reading: Reading) -> Signs:
    label = " ".join(filter(None, (*reading.row_headers, reading.method_text, reading.setting)))
    words = dict.fromkeys(terms(label[:200]))
    return [f"{word} method" for word in words]


def _caption_words(column: Column) -> list[str]:
    words = (word for word in column.caption.words if word not in FILLER)
    return list(islice(words, _CAPTION_WORDS))


def _zone(word: str, column: Column, paper: Paper) -> str:
    """The nearest place to the column that has the word."""
    if column.says(word):
        return "heading"
    return "caption" if word in column.caption.words else paper.prominence(word)
