"""Read a PDF with a Grobid server, keeping the built-in reader's tables where they are better."""

import logging
import re
import time
from pathlib import Path
from typing import Any

import requests
from msgspec.structs import replace

from kgbuild.document import Document, Table
from kgbuild.errors import ReadError
from kgbuild.read.decoding import read_bytes
from kgbuild.read.pdf import read_pdf
from kgbuild.read.tei import parse_tei

MAX_BYTES = 200_000_000
TIMEOUT = 180.0  # seconds; the server itself gives up on a file after 120
ATTEMPTS = 8
PAUSE = 7.0  # seconds between attempts on a busy server

_START = "docker run --rm --init -p 127.0.0.1:8070:8070 grobid/grobid:0.9.1-crf"
_OPTIONS = {
    # Consolidation asks an outside service, and can swap in another paper's title.
    "consolidateHeader": "0",
    "consolidateCitations": "0",
    "consolidateFunders": "0",
    "includeRawCitations": "1",
}
_CAUSES = {
    "NO_BLOCKS": "it has no text; it is probably a scan",
    "BAD_INPUT_DATA": "it is damaged, encrypted or not a PDF",
    "PDFALTO_CONVERSION_FAILURE": "it is damaged, encrypted or not a PDF",
    "TOO_MANY_BLOCKS": "it is too large for the server",
    "TOO_MANY_TOKENS": "it is too large for the server",
    "TIMEOUT": "it is too large, or the server too loaded",
}
_ONE_SCORE = re.compile(r"[-+−]?\d[\d.,]*+ ?[%KMBG]?(?: ?[±/] ?[\d.]++| ?\([^()]*+\))*")


def check_server(url: str) -> None:
    client = _client(url)
    try:
        response, status = client.get(client.get_server_url("isalive"), timeout=10)
    except requests.RequestException as error:
        raise _is_down(url) from error
    if status != 200 or response.text.strip() != "true":
        raise _is_down(url)


def read_with_grobid(path: Path, url: str) -> Document:
    document = parse_tei(_fetch_tei(read_bytes(path, MAX_BYTES), url))
    try:
        built_in = read_pdf(path)
    except ReadError:
        return document
    document.tables = _best_tables(document, built_in)
    if not document.arxiv_id:  # Grobid often misses the stamp in the margin
        document.arxiv_id, document.version = built_in.arxiv_id, built_in.version
    document.title = document.title or built_in.title
    document.year = document.year or built_in.year
    return document


def _client(url: str) -> Any:
    # Unless the root logger has a handler, importing the client reconfigures all logging.
    guard = logging.NullHandler()
    logging.root.addHandler(guard)
    try:
        from grobid_client.grobid_client import GrobidClient
    finally:
        logging.root.removeHandler(guard)
    address = url if "://" in url else f"http://{url}"
    return GrobidClient(address.rstrip("/").removesuffix("/api"), check_server=False)


def _is_down(url: str) -> ReadError:
    return ReadError(f"no Grobid server answers at {url}. Start one with: {_START}")


def _fetch_tei(pdf: bytes, url: str) -> bytes:
    # The client's process_pdf retries without end, reports a time-out as a bad file and cannot
    # send the zeros that turn consolidation off, so this uses the call beneath it.
    client = _client(url)
    for attempt in range(ATTEMPTS):
        time.sleep(PAUSE if attempt else 0)
        try:
            response, status = client.post(
                client.get_server_url("processFulltextDocument"),
                files={"input": ("paper.pdf", pdf, "application/pdf")},
                data=_OPTIONS,
                timeout=TIMEOUT,
            )
        except requests.ReadTimeout as error:
            raise ReadError(f"Grobid did not answer within {TIMEOUT:g} s") from error
        except requests.RequestException as error:
            raise _is_down(url) from error
        if status == 200:
            return bytes(response.content)
        if status == 204:
            raise ReadError("Grobid found no text in it")
        if status != 503:
            code = re.match(r"\s*\[([A-Z_]{1,40})\]", response.text)
            name = code[1] if code else f"HTTP {status}"
            raise ReadError(f"Grobid failed ({name}): {_CAUSES.get(name, 'see the server’s log')}")
    raise ReadError(f"Grobid was still busy after {ATTEMPTS} attempts; try fewer --jobs")


def _best_tables(tei: Document, built_in: Document) -> list[Table]:
    """For each table number the built-in version, unless Grobid's is clearly cut better.

    The built-in one knows bold, row spans and where each cell stands. More cells are no merit:
    Grobid often runs two tables together.
    """
    ours = _by_number([_adopt(table, built_in, tei) for table in built_in.tables])
    theirs = _by_number([table for table in tei.tables if table.cells and table.number])
    chosen: list[Table] = []
    for number in ours | theirs:
        own, other = ours.get(number, []), theirs.get(number, [])
        chosen += other if not own or _is_cut_better(other, own) else own
    return [replace(table, table_id=f"t{index}") for index, table in enumerate(chosen, 1)]


def _by_number(tables: list[Table]) -> dict[str, list[Table]]:
    groups: dict[str, list[Table]] = {}
    for table in tables:
        groups.setdefault(table.number, []).append(table)
    return groups


def _is_cut_better(tables: list[Table], others: list[Table]) -> bool:
    """Whether clearly more of the cells with decimal numbers hold one score and nothing else."""
    shares = []
    for group in (tables, others):
        texts = [cell.text for table in group for cell in table.cells]
        clean = [bool(_ONE_SCORE.fullmatch(text)) for text in texts if re.search(r"\d\.\d", text)]
        if not clean:
            return False
        shares.append(sum(clean) / len(clean))
    return shares[0] > shares[1] + 0.2


def _adopt(table: Table, source: Document, target: Document) -> Table:
    """Make a table of `source` point to the sections and references of `target`."""
    cited = {key for cell in table.cells for key in cell.citations}
    keys = {}
    for reference in source.references:
        if reference.key in cited:
            name = _letters(reference.title or reference.text)
            twins = [
                each for each in target.references if _letters(each.title or each.text) == name
            ]
            if not twins:
                twins.append(replace(reference, key=f"pdf-{reference.key}"))
                target.references += twins
            keys[reference.key] = twins[0].key
    headings = [_letters(section.heading) for section in target.sections]
    heading = "" if table.section is None else _letters(source.sections[table.section].heading)
    cells = [
        replace(cell, citations=tuple(keys[key] for key in cell.citations if key in keys))
        for cell in table.cells
    ]
    section = headings.index(heading) if heading and heading in headings else None
    return replace(table, cells=cells, section=section)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
