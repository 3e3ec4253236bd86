"""Read a paper's files under a size limit, and their text however it was saved."""

import logging
from pathlib import Path

from bs4.dammit import UnicodeDammit

from kgbuild.errors import ReadError

_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
# It warns of undecodable characters in an empty file. With Latin-1 last there never are any.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise ReadError(f"{path.name} is larger than the limit of {limit // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise ReadError(f"cannot open {path.name}: {error.strerror}") from error


def read_paper(path: Path, limit: int) -> bytes:
    """A file that holds a whole paper, and so cannot be empty as one of its parts may."""
    if content := read_bytes(path, limit):
        return content
    raise ReadError("the file is empty")


def read_text(path: Path, limit: int = 10_000_000) -> str:
    return decode(read_bytes(path, limit), path.name)


def decode(content: bytes, name: str) -> str:
    """The text with `\\n` for line ends. A byte-order mark decides, else the first that fits."""
    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    if 4 * text.count("\0") > len(text):
        raise ReadError(f"{name} is not text in UTF-8 or Latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")
