"""What a paper as a whole says, and what it says around each table."""

import re
from collections import Counter
from functools import cached_property

from kgbuild.document import Document, Table
from kgbuild.extraction import Extraction
from kgbuild.legend import Fact
from kgbuild.link.catalog import Catalog
from kgbuild.names.text import LONGEST_NAME, sentences, without_addresses
from kgbuild.results.citations import Citations
from kgbuild.surroundings import SET_UP, citing_places, home_section, section_path

_RUN_UP = 3000  # characters of a section that are searched for what its table leaves out
_LONGEST_TEXT = 300_000  # searched for each name, so a book must not make that slow
_SALIENT = 0.3


class Paper:
    def __init__(self, document: Document, extraction: Extraction, catalog: Catalog) -> None:
        self.document, self.extraction, self.catalog = document, extraction, catalog
        self.title = (document.title or "")[:LONGEST_NAME]
        self.text = "\n".join(section.text for section in document.sections)[:_LONGEST_TEXT]
        self.abstract = "".join(s.text for s in document.sections if s.kind == "abstract")[:_RUN_UP]
        self.citations = Citations(document, self.text)
        self._citing = citing_places(document)

    @cached_property
    def set_up(self) -> str:
        """The sections that say how the experiments were run."""
        sections = (s for s in self.document.sections if s.kind == "body")
        chosen = [s for s in sections if SET_UP.search(s.heading) or "xperiment" in s.heading]
        return "\n".join(section.text[: 2 * _RUN_UP] for section in chosen[:8])

    def nearby(self, table: Table) -> str:
        """The paragraphs that cite a table, or else the start of its section."""
        sections, paragraphs = self.document.sections, []
        for index, offset in self._citing.get(table.number, [])[:3]:
            text = sections[index].text
            start = max(text.rfind("\n", 0, offset) + 1, offset - _RUN_UP)
            paragraphs.append(text[start : offset + _RUN_UP].partition("\n")[0])
        if not paragraphs and table.section is not None:
            return sections[table.section].text[:_RUN_UP]
        return "\n".join(dict.fromkeys(paragraphs))

    def tasks_in(self, text: str) -> list[str]:
        """One wording for each task, the commonest first."""
        matches = [match for match in self.catalog.find(text) if match.name.type == "task"]
        wordings = {match.name.key: text[match.start : match.end] for match in reversed(matches)}
        return [wordings[key] for key, _ in Counter(m.name.key for m in matches).most_common()]

    def task_of(self, table: Table) -> Fact | None:
        lead = next((text for _, text in sentences(caption_of(table))), "")
        home = home_section(table, self._citing.get(table.number, []))
        path = section_path(self.document, home)
        if len(tasks := self.tasks_in(lead)) == 1:
            return Fact("task", tasks[0], "caption")
        for heading in (self.document.sections[index].heading[:LONGEST_NAME] for index in path):
            if len(tasks := self.tasks_in(heading)) == 1:
                return Fact("task", tasks[0], "nearby")
        return Fact("task", self.task, "paper") if self.task else None

    @cached_property
    def task(self) -> str | None:
        salient = [
            e for e in self.extraction.entities if e.type == "task" and e.salience >= _SALIENT
        ]
        named = self.tasks_in(self.title) or self.tasks_in(self.abstract)
        return next(iter(named or [entity.names[0] for entity in salient]), None)

    @cached_property
    def forecasts(self) -> bool:
        return bool(re.search(r"(?i)forecast|time.series", f"{self.title} {self.abstract}"))


def caption_of(table: Table) -> str:
    return without_addresses(f"{table.caption} {table.notes}".strip()[:2000])
