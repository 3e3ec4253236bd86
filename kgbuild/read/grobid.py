"""Read a PDF with a Grobid server, keeping the built-in reader's tables where they are better."""

import logging
import re
import time
from pathlib import Path
from typing import Any

import requests

from kgbuild.document import Document
from kgbuild.errors import ReadError
from kgbuild.read.decoding import read_paper
from kgbuild.read.improve import improved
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


def check_server(url: str) -> None:
    client = _client(url)
    client.accept_type = "text/plain"  # all that this route produces: asked for XML, it gives 406
    try:
        response, status = client.get(client.get_server_url("isalive"), timeout=10)
    except requests.RequestException as error:
        raise _is_down(url) from error
    if status != 200 or response.text.strip() != "true":
        raise _is_down(url)


def read_with_grobid(path: Path, url: str) -> Document:
    document = parse_tei(_fetch_tei(read_paper(path, MAX_BYTES), url))
    return improved(document, path)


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
