"""A quick look at .tex files, without parsing them, to tell a paper from a paper's part."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_MOST_BYTES = 8_000_000
_COMMENT = re.compile(rb"%(?<!\\%)[^\r\n]*")
_COMMAND = re.compile(
    rb"\\(documentclass|documentstyle|(?:icml)?title|section|chapter|begin(?=\s?\{(?:doc|abs|tabu))"
    rb"|input|include(?:graphics|pdf|standalone)?|subfile|(?:sub)?(?:import|inputfrom|includefrom)"
    rb"|usepackage|RequirePackage|bibliography|addbibresource|InputIfFileExists"
    rb"|graphicspath)(?![a-zA-Z@])"
    rb"\*?\s{0,9}(?:\[[^\]]{0,500}\])?\s{0,9}"
    rb"(?:\{((?:[^{}]|\{[^{}]{0,200}\}){0,400}+)\}?(?:\{([^{}]{0,200})\})?|([\w./-]{1,200}))"
)
_WRAPPED = re.compile(
    rb"\\include(?:pdf\s{0,9}(?:\[[^\]]{0,500}\])?"
    rb"|graphics\*?\s{0,9}\[[^\]]{0,500}page ?=[^\]]{0,500}\])"
    rb"\s{0,9}\{([^{}]{1,200})\}"
)
_SIDE_TITLE = re.compile(
    r"formatting (instructions|guidelines)|author (guidelines|response)|template (paper|for)\b"
    r"|(instructions|guidelines) for .{0,40}(proceedings|submission|authors)|bare demo"
    r"|supplement(ary|al) (material|information|document)|^supplement|^appendi|appendi\w+$"
)
_SIDE_NAME = re.compile(
    r"supp(l|lement(ary|al)?)?(\W?_?mat\w*)?|appendi\w+|rebuttal|(ieeetran\w*_)?howto|\w*cls|llncsdoc"
)


@dataclass(frozen=True)
class TexFile:
    is_document: bool  # it could be typeset by itself as an article
    title: str  # lower-case words
    has_abstract: bool
    has_body: bool
    mentions: frozenset[str]  # the lower-case stems of the files and folders that it refers to
    wraps: tuple[str, ...]  # the PDFs whose pages it takes in, as it names them

    @property
    def has_front_matter(self) -> bool:
        return bool(self.title) or self.has_abstract

    @property
    def is_side_matter(self) -> bool:
        """Whether its title is that of a venue's template or of a supplement."""
        return bool(_SIDE_TITLE.search(self.title))


def has_side_name(path: Path) -> bool:
    """Whether a file is named as a supplement or a style's manual is."""
    return bool(_SIDE_NAME.fullmatch(path.stem.lower()))


@lru_cache(maxsize=1 << 14)
def stem_of(name: str) -> str:
    """A file's name as `TexFile.mentions` holds it."""
    return re.sub(r"\.[a-z][a-z_]*$", "", name.strip('"{} \t\r\n').lower())


def scan(path: Path) -> TexFile:
    try:
        with path.open("rb") as stream:
            # Without its NULs, UTF-16 spells commands as ASCII does.
            content = stream.read(_MOST_BYTES).replace(b"\0", b"")
    except OSError:
        content = b""  # the reader reports the cause
    arguments: dict[str, list[str]] = {}
    content = _COMMENT.sub(b"", content)
    for command, *parts in _COMMAND.findall(content):
        argument = b"/".join(filter(None, parts)).decode(errors="replace")
        arguments.setdefault(command.decode(), []).append(argument)

    environments = [name.partition("/")[0] for name in arguments.pop("begin", [])]
    titles = arguments.pop("icmltitle", []) + arguments.pop("title", [])
    headings = arguments.pop("section", []) + arguments.pop("chapter", [])
    classes = arguments.get("documentclass", []) + arguments.get("documentstyle", [])
    return TexFile(
        is_document=(bool(classes) or "document" in environments)
        and not {"standalone", "subfiles"}.intersection(classes),
        title=" ".join(re.findall(r"\w+", titles[0].lower())) if titles else "",
        has_abstract="abstract" in environments,
        has_body=bool(headings) or any(name.startswith("tabu") for name in environments),
        wraps=tuple(name.decode(errors="replace") for name in _WRAPPED.findall(content)),
        mentions=frozenset(
            stem_of(name)
            for values in arguments.values()
            for value in values
            for name in value.replace(",", "/").split("/")
        ),
    )
