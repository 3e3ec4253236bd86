"""Read a paper's text file, however it was saved."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from kgbuild.errors import ReadError


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise ReadError(f"{path.name} is larger than the limit of {limit // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise ReadError(f"cannot open {path.name}: {error.strerror}") from error


def read_text(path: Path, limit: int = 10_000_000) -> str:
    """The text with `\\n` for line ends. A byte-order mark decides, else the first that fits."""
    encodings = ["utf-8", "windows-1252", "latin-1"]
    text = UnicodeDammit(read_bytes(path, limit), user_encodings=encodings).unicode_markup or ""
    if "\0\0" in text or text.count("\0") > 100:
        raise ReadError(f"{path.name} is not text in UTF-8 or Latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")
