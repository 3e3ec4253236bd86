"""The step of an ingest that asks a language model for legends, and stores its answers."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

from msgspec.structs import replace

from kgbuild.document import Table
from kgbuild.errors import KgbuildError
from kgbuild.formats import one_line
from kgbuild.layout import Layout
from kgbuild.llm.answer import BadAnswer
from kgbuild.llm.legends import legend_of
from kgbuild.llm.options import LlmOptions
from kgbuild.llm.request import LARGEST_TABLE, grid_text, request, table_key
from kgbuild.llm.wording import PaperWording
from kgbuild.pipeline.report import Asked, Problem, Progress, Report
from kgbuild.result import RANKED
from kgbuild.store.answers import AnswerRow, answer_by, outdate, put_answer
from kgbuild.store.copies import load_copy
from kgbuild.store.records import ReadPaper
from kgbuild.store.writer import Store

if TYPE_CHECKING:
    from kgbuild.llm.client import Client, Failure, Reply

_MOST_FAILURES_IN_A_ROW = 8


def connect(options: LlmOptions, timeout: float) -> "Client":
    """It sends nothing yet."""
    try:
        from kgbuild.llm.client import Client
    except ModuleNotFoundError:
        raise KgbuildError("--llm needs its client: pip install 'kgbuild[llm]'") from None
    return Client(options, timeout)


@dataclass
class _Question:
    key: str
    table: int  # its index in the first of the sources
    source_paths: list[str]  # of all the papers that have this very table


class Asking:
    def __init__(
        self,
        store: Store,
        options: LlmOptions,
        client: "Client",
        report: Report,
        progress: Callable[[Progress], None],
    ) -> None:
        self._store, self._options, self._client = store, options, client
        self._report, self._progress = report, progress
        self._tally = report.asked = Asked()
        self._paper = lru_cache(maxsize=options.requests + 1)(self._load)
        self._done = self._total = self._failures = 0
        self._last_failure = ""
        self._stopped = False

    def run(self, force: bool) -> str | None:
        """Returns why the server cannot be used, if it gave up before a single answer."""
        questions = self._questions(force)
        self._total = len(questions)
        papers = len({question.source_paths[0] for question in questions})
        notice = (
            f"Sending {_count(self._total, 'table')} of {_count(papers, 'paper')}, with excerpts"
            f" of the text, to {self._options.model} at {self._options.url}."
        )
        self._progress(Progress("asking", 0, self._total, message=notice))
        with closing(self._client):
            for question, outcome in self._outcomes(questions):
                self._done += 1
                self._finish(question, outcome)
        self._tally.unanswered += self._total - self._done
        if self._stopped and self._done < self._total:
            left = _count(self._total - self._done, "table")
            notice = f"Gave up on the server, with {left} left. The same command resumes."
            self._progress(Progress("asking", self._done, self._total, message=notice))
        self._report.notices.sort()
        is_useless = self._stopped and not self._tally.answered + self._tally.unusable
        return self._last_failure if is_useless else None

    def _questions(self, force: bool) -> list[_Question]:
        """The tables to send. An answer that is stored already is taken up instead."""
        questions: dict[str, _Question] = {}
        taken_up: set[str] = set()
        for path in self._store.column("SELECT source_path FROM paper_rows ORDER BY source_path"):
            paper = load_copy(self._store.connection, path)
            wording = PaperWording(paper.document)
            for index, table in self._wanted(paper):
                key = table_key(paper.document, table)
                stored = answer_by(self._store.connection, key, self._options.model)
                if stored and not (
                    force and (stored.fault or _fault(stored.answer, table, wording))
                ):
                    self._tally.stored += 1
                    if key in taken_up or not (stored.fault or stored.in_use):
                        taken_up.add(key)
                        self._save(replace(stored, in_use=True), [path])
                elif len(grid_text(table)) > LARGEST_TABLE:
                    self._tally.unanswered += 1
                    self._note(path, table, "it is too large to send")
                else:
                    questions.setdefault(key, _Question(key, index, [])).source_paths.append(path)
        return list(questions.values())

    def _wanted(self, paper: ReadPaper) -> Iterator[tuple[int, Table]]:
        doubted = {
            legend.table_id
            for legend in paper.extraction.legends or ()
            if any(score.confidence < RANKED for score in legend.scores)
        }
        for index, table in enumerate(paper.document.tables):
            if table.table_id in doubted or (self._options.all_tables and Layout(table).scores):
                yield index, table

    def _load(self, source_path: str) -> PaperWording:
        return PaperWording(load_copy(self._store.connection, source_path).document)

    def _outcomes(
        self, questions: list[_Question]
    ) -> Iterator[tuple[_Question, "Reply | Failure"]]:
        """As they come. The threads are daemons, so that Ctrl-C waits for no server."""
        arrived: SimpleQueue[tuple[_Question, Reply | Failure | Exception]] = SimpleQueue()

        def ask(question: _Question, text: str) -> None:
            try:
                arrived.put((question, self._client.ask(text)))
            except Exception as error:
                arrived.put((question, error))

        waiting, in_flight = questions[::-1], 0
        while in_flight or (waiting and not self._stopped):
            if waiting and not self._stopped and in_flight < self._options.requests:
                question = waiting.pop()
                document = self._paper(question.source_paths[0]).document
                text = request(document, document.tables[question.table])
                Thread(target=ask, args=(question, text), daemon=True).start()
                in_flight += 1
                continue
            with suppress(Empty):
                question, outcome = arrived.get(timeout=0.5)  # Ctrl-C, on Windows
                if isinstance(outcome, Exception):
                    raise outcome
                in_flight -= 1
                yield question, outcome

    def _finish(self, question: _Question, outcome: "Reply | Failure") -> None:
        from kgbuild.llm.client import Failure

        path, tally = question.source_paths[0], self._tally
        paper = self._paper(path)
        table = paper.document.tables[question.table]
        if isinstance(outcome, Failure):
            tally.unanswered += 1
            if not self._stopped:
                self._note(path, table, outcome.cause)
            self._failures += outcome.reach != "table"
            self._last_failure = outcome.cause
            self._stopped |= outcome.reach == "always" or self._failures >= _MOST_FAILURES_IN_A_ROW
            return
        self._failures, fault = 0, _fault(outcome.text, table, paper)
        tokens = outcome.prompt_tokens, outcome.answer_tokens
        row = AnswerRow(question.key, self._options.model, outcome.text, fault, not fault, *tokens)
        self._save(row, question.source_paths)
        tally.prompt_tokens += outcome.prompt_tokens or 0
        tally.answer_tokens += outcome.answer_tokens or 0
        if fault:
            tally.unusable += 1
            self._note(path, table, fault)
        else:
            tally.answered += 1
            self._progress(Progress("asking", self._done, self._total))

    def _save(self, answer: AnswerRow, source_paths: list[str]) -> None:
        with self._store.transaction():
            put_answer(self._store, answer)
            for path in source_paths if answer.in_use else ():
                outdate(self._store, path)

    def _note(self, source_path: str, table: Table, cause: str) -> None:
        name = f"Table {table.number}" if table.number else "An unnumbered table"
        problem = Problem(source_path, one_line(f"{name} keeps its reading: {cause}"))
        self._report.notices.append(problem)
        self._progress(Progress("asking", self._done, self._total, notice=problem))


def _fault(reply: str, table: Table, paper: PaperWording) -> str | None:
    """Why a reply cannot be used for the paper as it now is."""
    try:
        legend_of(reply, table, paper)
    except BadAnswer as error:
        return one_line(f"the answer {error}")
    return None


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
