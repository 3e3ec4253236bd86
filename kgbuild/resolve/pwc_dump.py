"""Reading Papers with Code's dump files: datasets, methods and evaluation tables."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import ijson
import msgspec
from msgspec import Struct

from kgbuild.errors import ReadError
from kgbuild.link.entries import Addition, Entry, Leaderboard
from kgbuild.numbers import SCALES, Number, parse_numbers
from kgbuild.read.references import find_arxiv_id
from kgbuild.resolve.spam import is_spam
from kgbuild.store.imports import ImportedScore

Fact = Addition | ImportedScore

WHERE_TO_GET = (
    "get jul-28-datasets.json.gz, jul-28-methods.json.gz and jul-28-evaluation-tables.json.gz"
    " from https://huggingface.co/datasets/pwc-archive/files"
)

_DEEPEST = 100
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class _TaskLink(Struct):
    task: str | None = None
    url: str | None = None


class _Thing(Struct):
    """A dataset or a method."""

    url: str
    name: str | None = None
    full_name: str | None = None
    description: str | None = None
    tasks: list[_TaskLink] | None = None
    variants: list[str | None] | None = None


class _Row(Struct):
    model_name: str | None = None
    metrics: dict[str, Any] | None = None
    paper_title: str | None = None
    paper_url: str | None = None
    paper_date: str | None = None
    uses_additional_data: bool | None = None


class _Sota(Struct):
    metrics: list[str] | None = None
    rows: list[_Row] | None = None


class _Table(Struct):
    dataset: str | None = None
    subdataset: str | None = None
    sota: _Sota | None = None
    subdatasets: "list[_Table] | None" = None


class _Task(Struct):
    task: str | None = None
    synonyms: list[str] | None = None
    datasets: list[_Table] | None = None
    subtasks: "list[_Task] | None" = None


def read_dump(path: Path) -> Iterator[Fact]:
    """The file's catalog entries and scores. One top-level record is in memory at a time."""
    for number, record in enumerate(_records(path), start=1):
        try:
            yield from _facts(record)
        except msgspec.ValidationError as error:
            raise ReadError(f"record {number} is not as in the published dumps: {error}") from None


def _records(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            if file.peek(3).startswith(codecs.BOM_UTF8):
                file.read(3)
            if file.peek(4).startswith(b"PAR1"):
                raise ReadError(f"it is Parquet, and only the JSON is read; {WHERE_TO_GET}")
            if not file.peek(1).lstrip().startswith(b"["):
                raise ReadError(
                    f"it is not a JSON list, as Papers with Code's dump files are; {WHERE_TO_GET}"
                )
            yield from _items(ijson.basic_parse(file, use_float=True))
    except (ijson.JSONError, EOFError, zlib.error, gzip.BadGzipFile, UnicodeError):
        raise ReadError("it is cut off or damaged; download it again") from None
    except OSError as error:
        raise ReadError(error.strerror or str(error)) from None


def _items(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    """The members of the outer list. `ijson.items` takes memory quadratic in the nesting."""
    depth, builder = 0, ijson.ObjectBuilder()
    for event, value in islice(events, 1, None):
        depth += _DEPTH_CHANGE.get(event, 0)
        if depth > _DEEPEST:
            raise ReadError(f"it is nested more than {_DEEPEST} deep, as no dump file is")
        if depth >= 0:
            builder.event(event, value)
        if depth == 0:
            yield builder.value


def _facts(record: Any) -> Iterator[Fact]:
    fields = record if isinstance(record, dict) else {}
    url = str(fields.get("url"))
    if "task" in fields and "datasets" in fields:
        return _task_facts(msgspec.convert(record, _Task))
    if "/dataset/" in url:
        return _dataset_facts(msgspec.convert(record, _Thing))
    if "/method/" in url:
        return _method_facts(msgspec.convert(record, _Thing))
    raise ReadError(
        f"it is not Papers with Code's datasets, methods or evaluation-tables file; {WHERE_TO_GET}"
    )


def _dataset_facts(dataset: _Thing) -> Iterator[Fact]:
    links = [link for link in dataset.tasks or () if _clean(link.task)]
    for link in links:
        yield Entry("task", _clean(link.task), _slug(link.url))
    if name := _clean(dataset.name):
        tasks = tuple(_clean(link.task) for link in links)
        yield Entry("dataset", name, _slug(dataset.url), _aliases(dataset), tasks)
    for variant in map(_clean, dataset.variants or ()):
        if variant and variant != name:
            yield Entry("dataset", variant, _slug(dataset.url))


def _method_facts(method: _Thing) -> Iterator[Fact]:
    name = _clean(method.name)
    if name and not is_spam(name, _clean(method.full_name), method.description or ""):
        yield Entry("method", name, _slug(method.url), _aliases(method))


def _task_facts(task: _Task) -> Iterator[Fact]:
    if name := _clean(task.task):
        yield Entry("task", name, aliases=tuple(filter(None, map(_clean, task.synonyms or ()))))
        for table in task.datasets or ():
            if dataset := _clean(table.dataset):
                yield Entry("dataset", dataset, tasks=(name,))
                yield from _table_facts(name, dataset, None, table.sota or _Sota())
                for part in table.subdatasets or ():
                    subset = _clean(part.subdataset or part.dataset) or None
                    yield from _table_facts(name, dataset, subset, part.sota or _Sota())
    for subtask in task.subtasks or ():
        yield from _task_facts(subtask)


def _table_facts(task: str, dataset: str, subset: str | None, sota: _Sota) -> Iterator[Fact]:
    scores = [score for row in sota.rows or () for score in _scores(task, dataset, subset, row)]
    listed = [*map(_clean, sota.metrics or ()), *(score.metric for score in scores)]
    metrics = tuple(dict.fromkeys(filter(None, listed)))
    yield Leaderboard(task, dataset, metrics)
    for metric in metrics:
        # The rows are ranked by the first metric.
        ranked = [score.value for score in scores if score.metric == metric == metrics[0]]
        yield Entry("metric", metric, higher_is_better=_descending(ranked))
    yield from scores


def _descending(values: list[float]) -> bool | None:
    steps = [a > b for a, b in pairwise(values) if a != b]
    return steps[0] if len(steps) > 1 and len(set(steps)) == 1 else None


def _scores(task: str, dataset: str, subset: str | None, row: _Row) -> Iterator[ImportedScore]:
    year = (row.paper_date or "")[:4]
    for metric, cell in (row.metrics or {}).items():
        printed = _clean(str(cell))
        numbers = parse_numbers(printed)
        if len(numbers) == 1 and _clean(metric) and _clean(row.model_name):
            yield ImportedScore(
                task=task,
                dataset=dataset,
                metric=_clean(metric),
                method=_clean(row.model_name),
                printed=printed,
                value=_value(numbers[0]),
                spread=numbers[0].spread,
                subset=subset,
                setting="extra data" if row.uses_additional_data else None,
                title=_clean(row.paper_title) or None,
                year=int(year) if year.isdecimal() else None,
                arxiv_id=find_arxiv_id(row.paper_url or ""),
            )


def _value(number: Number) -> float:
    """Sizes are ranked too, and 25M must not pass for more than 1.5B."""
    return number.value * (SCALES[number.unit.lower()] if number.unit in set("kKMBG") else 1)


def _aliases(thing: _Thing) -> tuple[str, ...]:
    full_name = _clean(thing.full_name)
    return (full_name,) if full_name and full_name != _clean(thing.name) else ()


def _slug(url: str | None) -> str | None:
    return (url or "").rstrip("/").rpartition("/")[2] or None


def _clean(text: str | None) -> str:
    return " ".join((text or "").replace("\ufeff", "").split())
