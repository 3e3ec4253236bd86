"""The reference that a quoted row comes from."""

import re

from kgbuild.results.entries import Entry
from kgbuild.results.paper import Paper
from kgbuild.results.text import squeeze

_AUTHOR_YEAR = re.compile(
    r"([A-Z][\w'’-]+)(?: et al\.?| (?:and|&) [\w'’-]+)?,? [(\[]?((?:19|20)\d\d)"
)
_AFTER_NAME = re.compile(
    rf"(?:[- ][\d.]+B)?\)? ?(?:(\[\d+\])|[(\[]{_AUTHOR_YEAR.pattern}[a-z]?[)\]])"
)


def assign_citations(entries: list[Entry], paper: Paper) -> None:
    """A row that cites nothing takes the reference that another table, or the prose, gives it."""
    known = {squeeze(e.name): e.citations[0] for e in reversed(entries) if e.citations}
    for entry in entries:
        if entry.readings[0].role == "own":
            continue
        name = squeeze(entry.name)
        if name and name not in known and (key := _cited_in_prose(entry.name, paper)):
            known[name] = key
        for reading in entry.readings:
            reading.cited = (
                entry.citations[0] if entry.citations else known.get(name) if name else None
            )


def _cited_in_prose(name: str, paper: Paper) -> str | None:
    if written := _AUTHOR_YEAR.search(name):
        return _by_author(written[1], written[2], paper)
    if not paper.names.cues(name)["mentions"]:
        return None
    keys = set()
    # With the name first, the search skips from mention to mention.
    for mention in re.finditer(rf"{re.escape(name)}(?<![\w-].{{{len(name)}}})", paper.text):
        if cited := _AFTER_NAME.match(paper.text, mention.end()):
            keys.add(
                _by_number(cited[1], paper) if cited[1] else _by_author(cited[2], cited[3], paper)
            )
    return keys.pop() if len(keys) == 1 else None


def _by_number(printed: str, paper: Paper) -> str | None:
    references, number = paper.document.references, int(printed.strip("[]")[:9])
    return references[number - 1].key if 0 < number <= len(references) and paper.numbered else None


def _by_author(surname: str, year: str, paper: Paper) -> str | None:
    keys = [
        reference.key
        for reference in paper.document.references
        if str(reference.year) == year
        and reference.authors
        and surname in reference.authors[0].split()
    ]
    return keys[0] if len(keys) == 1 else None
