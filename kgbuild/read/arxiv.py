"""arXiv's identifiers, and downloads at the rate that arXiv asks for."""

import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from kgbuild import __version__
from kgbuild.errors import KgbuildError, ReadError

SECONDS_BETWEEN_REQUESTS = 3.0
MOST_BYTES = 500_000_000
_SERVER = "https://export.arxiv.org"  # the host that arXiv keeps for programs
_TIMEOUT = 60
_ATTEMPTS = 3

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

_last_request = -SECONDS_BETWEEN_REQUESTS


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
    copies = {found: path for path in folder.glob("*") if (found := id_in_name(path.name))}
    for found in sorted(copies, key=lambda found: found.version or 0):
        copies[ArxivId(found.id, None)] = copies[found]
    return {each: copies[each] for each in wanted if each in copies}


def download(wanted: ArxivId, folder: Path) -> Path:
    """Save a paper's source, or else its PDF, under a name that holds its ID and version."""
    reply = _get(f"src/{wanted}") or _get(f"pdf/{wanted}")
    if reply is None:
        raise ReadError("arXiv has no such paper, or withholds its files")
    content, offered_name = reply
    if content.startswith(b"%PDF-"):
        ending = ".pdf"
    elif content.startswith(b"\x1f\x8b"):
        ending = ".gz"
    elif content[257:262] == b"ustar":  # its gzip was undone on the way
        ending = ".tar"
    elif re.search(rb"\\(document(class|style)|begin|input)", content):
        ending = ".tex"
    else:
        raise ReadError("arXiv sent a web page instead of the paper; try again later")
    offered = id_in_name(offered_name)
    fetched = offered if offered and offered.id == wanted.id else wanted
    path = folder / (str(fetched).replace("/", "_") + ending)
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}")
    partial.write_bytes(content)
    return partial.replace(path)


def _get(route: str) -> tuple[bytes, str] | None:
    """A reply's body and the file name that it offers, or None if arXiv has nothing to give."""
    import requests

    url = f"{os.environ.get('KGBUILD_ARXIV_URL', _SERVER).rstrip('/')}/{route}"
    headers = {"User-Agent": f"kgbuild/{__version__} (reads results from papers)"}
    for _ in range(_ATTEMPTS):
        _wait_for_turn()
        try:
            with requests.get(url, headers=headers, timeout=_TIMEOUT, stream=True) as response:
                if response.status_code in (403, 404):
                    return None
                if response.status_code == 200:
                    content = bytearray()
                    for chunk in response.iter_content(1 << 16):
                        content += chunk
                        if len(content) > MOST_BYTES:
                            raise ReadError(f"the download is over {MOST_BYTES // 10**6} MB")
                    disposition = response.headers.get("Content-Disposition", "")
                    return bytes(content), disposition.rpartition("filename=")[2].strip('"')
                cause = f"it answered with status {response.status_code}"
        except requests.Timeout:
            cause = f"it sent nothing for {_TIMEOUT} s"
        except requests.RequestException:
            cause = "the connection failed"
    raise ReadError(f"cannot fetch from arXiv: {cause}")


def _wait_for_turn() -> None:
    global _last_request
    time.sleep(max(0.0, _last_request + SECONDS_BETWEEN_REQUESTS - time.monotonic()))
    _last_request = time.monotonic()
