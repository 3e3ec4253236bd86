"""Unpack a paper's archive: tar (plain or compressed), zip, or one gzipped file."""

import bz2
import gzip
import lzma
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from kgbuild.errors import ReadError

MAX_BYTES = 1_000_000_000
MAX_MEMBERS = 20_000
# No paper packs this well. Small archives are spared, as a few blank figures might.
MAX_RATIO = 100
_SPARED_BYTES = 50_000_000
_LOOKS_LIKE_TEX = re.compile(rb"\\(documentclass|documentstyle|begin|section|input|def|newcommand)")
_CHUNK = 1 << 20
_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


def unpack(path: Path, into: Path) -> None:
    """Write the archive's regular files under `into`. The bytes tell the kind, not the name."""
    try:
        limit = min(MAX_BYTES, max(_SPARED_BYTES, MAX_RATIO * path.stat().st_size))
        output = _Output(into, limit)
        with path.open("rb") as file:
            head = file.read(512)
            file.seek(0)
            if head.startswith(b"PK"):
                _unpack_zip(file, output)
            else:
                _unpack_stream(file, head, output)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
        raise ReadError(f"the archive is damaged or cut off ({error})") from error
    except (OSError, ValueError, NotImplementedError, RecursionError) as error:
        raise ReadError(f"cannot unpack the archive ({error})") from error


class _Output:
    def __init__(self, folder: Path, limit: int) -> None:
        self._folder = folder
        self.limit = limit
        self._bytes = 0
        self._members = 0

    def count(self, size: int) -> None:
        self._members += 1
        if self._members > MAX_MEMBERS:
            raise ReadError(f"the archive holds more than {MAX_MEMBERS:,} files")
        self._check(size)

    def _check(self, size: int) -> None:
        if self._bytes + size > self.limit:
            raise ReadError(
                f"the archive unpacks to more than its limit of {self.limit // 1_000_000} MB"
            )

    def write(self, name: str, content: IO[bytes]) -> None:
        # Windows' rules are the stricter: they know drives and both kinds of slash.
        member = PureWindowsPath(name)
        if member.anchor or ".." in member.parts:
            raise ReadError(f"the archive holds a file outside its own folder: {name[:200]}")
        target = self._folder.joinpath(*(part.replace(":", "_") for part in member.parts))
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while chunk := content.read(_CHUNK):
                self._check(len(chunk))
                self._bytes += file.write(chunk)


def _unpack_zip(file: IO[bytes], output: _Output) -> None:
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            output.count(member.file_size)
            if member.flag_bits & 1:
                raise ReadError("the archive is encrypted; unpack it and ingest the folder")
            if not member.is_dir() and not stat.S_ISLNK(member.external_attr >> 16):
                with archive.open(member) as content:
                    output.write(member.filename, content)


def _unpack_stream(file: IO[bytes], head: bytes, output: _Output) -> None:
    for magic, decompress in _COMPRESSIONS.items():
        if head.startswith(magic):
            # Undone under the limit first, because tarfile reads a header of any size into memory.
            with tempfile.TemporaryDirectory(prefix="kgbuild-") as scratch:
                _Output(Path(scratch), output.limit).write("plain", decompress(file))
                with Path(scratch, "plain").open("rb") as plain:
                    _unpack_plain(plain, output)
            return
    _unpack_plain(file, output)


def _unpack_plain(file: IO[bytes], output: _Output) -> None:
    head = file.read(1 << 16)
    file.seek(0)
    if head[257:262] == b"ustar":
        with tarfile.open(fileobj=file, mode="r:") as archive:
            for member in archive:
                output.count(member.size)
                if member.isfile() and (content := archive.extractfile(member)):
                    output.write(member.name, content)
    elif head.startswith(b"%PDF-"):
        output.write("paper.pdf", file)
    elif _LOOKS_LIKE_TEX.search(head):
        output.write("paper.tex", file)
    else:
        raise ReadError("the file holds no archive, LaTeX or PDF" if head else "the file is empty")
