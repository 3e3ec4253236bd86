"""arXiv's identifiers, and downloads at the rate that arXiv asks for."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kgbuild import __version__
from kgbuild.errors import KgbuildError, ReadError

SECONDS_BETWEEN_REQUESTS = 3.0
MOST_BYTES = 500_000_000
_SERVER = "https://export.arxiv.org"  # the host that arXiv keeps for programs
_TIMEOUT = 60
_ATTEMPTS = 3
_LONGEST_WAIT = 600  # seconds; to be asked for more is to be refused

_MONTH = "(?:0[1-9]|1[0-2])"
_NEW_ID = rf"(?:0[7-9]|1[0-4]){_MONTH}\.\d{{4}}|(?:1[5-9]|[2-9]\d){_MONTH}\.\d{{5}}"
_ARCHIVE = "cs|cmp-lg|math|stat|physics|nlin|q-bio|astro-ph|cond-mat|quant-ph|gr-qc|hep-[a-z]+"
_ID = (
    rf"(?:(?P<new>{_NEW_ID})|(?P<archive>{_ARCHIVE})(?:\.[a-z]{{2}})?[/_]?"
    rf"(?P<number>\d\d{_MONTH}\d{{3}}))(?:v(?P<version>[1-9]\d{{0,2}}))?"
)
_ENDING = r"(?:\.(?:pdf|tex|tar|tgz|gz|zip|html|tei|xml))*"
_NAME = re.compile(rf"(?:arxiv-)?{_ID}{_ENDING}", re.I)
_PREFIX = r"arxiv:\s*|(?:https?://)?(?:(?:www|export|ar5iv\.labs)\.)?ar[x5]iv\.org/"
_REQUEST = re.compile(
    rf"(?:{_PREFIX})(?:(?:abs|pdf|src|e-print|html|format)/)?{_ID}{_ENDING}/?(?:[?#].*)?", re.I
)

_next_request = 0.0  # by the monotonic clock


class Refused(ReadError):
    """arXiv turns this client away, whatever the paper. More requests would prolong the ban."""

    def __init__(self, sign: str) -> None:
        super().__init__(f"arXiv is refusing our requests ({sign}); try again later")


class _NoFile(ReadError):
    """One of a paper's forms is not to be had, but the other may be."""


class ArxivId(NamedTuple):
    id: str
    version: int | None  # None stands for the latest

    def __str__(self) -> str:
        return f"{self.id}v{self.version}" if self.version else self.id


def id_in_name(name: str) -> ArxivId | None:
    """The ID of a file or folder that is named exactly as arXiv names them."""
    return _id_of(_NAME.fullmatch(name))


def id_in_request(text: str) -> ArxivId | None:
    """The ID in `arxiv:ID` or an arXiv URL; None for a path. Other URLs are refused."""
    if found := _id_of(_REQUEST.fullmatch(text.strip())):
        return found
    if not os.path.lexists(text):
        if re.match(_PREFIX, text, re.I):
            raise KgbuildError(f"{text}: no arXiv ID here; write it as arxiv:1706.03762")
        if re.match(r"https?://", text):
            raise KgbuildError(f"{text}: only arXiv's URLs are fetched; download the file first")
        if found := id_in_name(text):
            raise KgbuildError(f"{text}: no such file or folder; to fetch it, write arxiv:{found}")
    return None


def _id_of(match: re.Match[str] | None) -> ArxivId | None:
    if match is None:
        return None
    id = match["new"] or f"{match['archive'].lower()}/{match['number']}"
    return ArxivId(id, int(match["version"]) if match["version"] else None)


def downloaded(wanted: list[ArxivId], folder: Path) -> dict[ArxivId, Path]:
    """The earlier download of each paper that has one: the newest, unless a version is wanted."""
    files = sorted(folder.glob("*"), key=lambda path: path.suffix != ".pdf")  # a source wins
    copies = {found: path for path in files if (found := id_in_name(path.name))}
    for found in sorted(copies, key=lambda found: found.version or 0):
        copies[ArxivId(found.id, None)] = copies[found]
    return {each: copies[each] for each in wanted if each in copies}


def download(wanted: ArxivId, folder: Path) -> Path:
    """Save a paper's source, or else its PDF, under a name that holds its ID and version."""
    try:
        return _save(wanted, folder, *_get("src", wanted))
    except _NoFile:
        return _save(wanted, folder, *_get("pdf", wanted))


def replace_with_pdf(source: Path) -> Path:
    """Fetch the PDF in place of a downloaded source that cannot be read."""
    wanted = id_in_name(source.name)
    assert wanted, "every download is named by its ID"
    pdf = _save(wanted, source.parent, *_get("pdf", wanted))
    if pdf != source:
        source.unlink(missing_ok=True)
    return pdf


def pdf_notice(cause: ReadError) -> str:
    return f"read from arXiv's PDF, because its source cannot be read: {cause}"


def _save(wanted: ArxivId, folder: Path, content: bytes, offered_name: str) -> Path:
    if content.startswith(b"%PDF-"):
        ending = ".pdf"
    elif content.startswith(b"\x1f\x8b"):
        ending = ".gz"
    elif content[257:262] == b"ustar":  # its gzip was undone on the way
        ending = ".tar"
    elif re.search(rb"\\(document(class|style)|begin|input)", content):
        ending = ".tex"
    elif re.search(rb"(?i)<html|<!doctype html", content[:1024]):
        raise ReadError("arXiv sent a web page instead of the paper; try again later")
    else:
        raise _NoFile("arXiv sent neither LaTeX nor a PDF")
    offered = id_in_name(offered_name)
    fetched = offered if offered and offered.id == wanted.id else wanted
    path = folder / (str(fetched).replace("/", "_") + ending)
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}")
    partial.write_bytes(content)
    return partial.replace(path)


def _get(form: str, wanted: ArxivId) -> tuple[bytes, str]:
    """A reply's body, and the file name that it offers."""
    import requests

    url = f"{os.environ.get('KGBUILD_ARXIV_URL', _SERVER).rstrip('/')}/{form}/{wanted}"
    headers = {"User-Agent": f"kgbuild/{__version__} (reads results from papers)"}
    for _ in range(_ATTEMPTS):
        _wait_for_turn()
        status = None
        try:
            with requests.get(url, headers=headers, timeout=_TIMEOUT, stream=True) as response:
                status = response.status_code
                if status == 200:
                    disposition = response.headers.get("Content-Disposition", "")
                    name = disposition.rpartition("filename=")[2].strip('"')
                    return _joined(response.iter_content(1 << 16)), name
                # Authors may withhold a source, but never the PDF.
                if status == 403 and form == "pdf":
                    raise Refused("status 403")
                if status in (403, 404):
                    raise _NoFile("arXiv has no such paper, or it was withdrawn")
                _heed(response.headers.get("Retry-After", ""))
                cause = f"it answered with status {status}"
        except requests.Timeout:
            cause = f"it sent nothing for {_TIMEOUT} s"
        except requests.RequestException:
            cause = "the connection failed"
    if status == 429:
        raise Refused("status 429, too many requests")
    raise ReadError(f"cannot fetch from arXiv: {cause}")


def _joined(chunks: Iterable[bytes]) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > MOST_BYTES:
            raise _NoFile(f"the download is over {MOST_BYTES // 10**6} MB")
    return bytes(content)


def _heed(retry_after: str) -> None:
    """Put off the next request, for this paper or another, by some seconds or until a date."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    global _next_request
    with suppress(InvalidHeader, ValueError, OverflowError):
        seconds = Retry().parse_retry_after(retry_after)
        if seconds > _LONGEST_WAIT:
            raise Refused(f"it asks for a pause of {seconds / 60:.0f} minutes")
        _next_request = max(_next_request, time.monotonic() + seconds)


def _wait_for_turn() -> None:
    global _next_request
    time.sleep(max(0.0, _next_request - time.monotonic()))
    _next_request = time.monotonic() + SECONDS_BETWEEN_REQUESTS
