"""Find the papers among the files that a user names.

Folders are judged from the bottom up. One that holds .tex files takes as its own whatever below
it is part of its paper; if nothing else is left, it is a tree and counts as one paper.
"""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

from kgbuild.errors import KgbuildError, ReadError
from kgbuild.read.arxiv import id_in_name
from kgbuild.read.source import NotAPaper, Source, SourceFormat
from kgbuild.read.texscan import has_side_name, scan, stem_of

DEEPEST_FOLDER = 100
_REMEMBERED_FILES = 20_000
_LARGEST_SIDE_FILE = 100_000_000  # bytes; above that it is data, not something TeX reads

_FORMATS: dict[SourceFormat, re.Pattern[str]] = {
    "pdf": re.compile(r".*\.pdf", re.S),
    "latex": re.compile(r".*\.(tex|ltx|latex)", re.S),
    # A gzipped file with another ending inside, such as .csv.gz, is data.
    "archive": re.compile(
        r".*\.(zip|tar|tgz|tar\.(xz|bz2))|.*(\.(tar|tex|pdf)|\d|^[^.]*)\.gz", re.S
    ),
    "tei": re.compile(r".*\.(tei|xml)", re.S),
    "html": re.compile(r".*\.x?html?", re.S),
}
_SIGNATURES: dict[SourceFormat, re.Pattern[bytes]] = {
    "pdf": re.compile(rb"\s*%PDF-"),
    "archive": re.compile(rb"\x1f\x8b|PK\x03\x04|.{257}ustar", re.S),
    "latex": re.compile(rb"[^\0]*\\(documentclass|documentstyle|begin\{document\})"),
}
_TEX_PROPER = r".*\.(tex|ltx|latex|bbl|bib|sty|cls)|00readme\.(json|xxx)"
_TEX_INPUT = re.compile(
    rf"{_TEX_PROPER}|.*\.(def|clo|cfg|inc|tab|table|tbl|txt|tikz|pgf|\w+_t(ex)?)|[^.]+", re.S
)
_TEX_SUPPORT = (".bbl", ".bib", ".bst", ".sty", ".cls")
_FIGURE_FOLDER = re.compile(
    r"(fig|figure|img|image|pic|picture|plot|graphic|diagram|illustration|asset|logo)s?\d*"
)
_ARXIV_MANIFESTS = ("00README.json", "00README.XXX")
_IGNORED_FOLDERS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """Every source under the paths, once each, in an order that does not depend on theirs."""
    finder = _Finder()
    folders: list[Path] = []
    files: list[Path] = []
    for path in paths:
        if not os.path.lexists(path):
            raise KgbuildError(f"{path}: no such file or folder")
        if path.is_dir():
            folders.append(path.resolve())
        else:
            files.append(path.parent.resolve() / path.name)
    sources = map(finder.follow_link, [*finder.under(folders), *finder.named(files)])
    found = {source.path: source for source in map(finder.with_wrapped, sources)}
    return sorted(found.values(), key=lambda source: source.key)


def format_of(path: Path) -> SourceFormat:
    return _format_of_name(path.name.lower())


@lru_cache(maxsize=1 << 14)
def _format_of_name(name: str) -> SourceFormat:
    return next((key for key, pattern in _FORMATS.items() if pattern.fullmatch(name)), "unknown")


def _sniff(path: Path) -> SourceFormat:
    """The format of a file with no telling name, such as a download from arXiv."""
    try:
        with path.open("rb") as stream:
            head = stream.read(4096)
    except OSError:
        return "unknown"
    return next((key for key, pattern in _SIGNATURES.items() if pattern.match(head)), "unknown")


def _has_mode(path: Path, test: Callable[[int], bool]) -> bool:
    try:
        return test(path.stat().st_mode)
    except OSError:
        return False


def _is_tex_input(path: Path) -> bool:
    if not _TEX_INPUT.fullmatch(path.name.lower()) or not _has_mode(path, stat.S_ISREG):
        return False
    return format_of(path) == "latex" or path.stat().st_size <= _LARGEST_SIDE_FILE


def _file_source(path: Path, format: SourceFormat) -> Source:
    # Opening a named pipe would wait for ever.
    is_file = _has_mode(path, stat.S_ISREG)
    problem = None if is_file else ReadError("a broken link, or not a regular file")
    if format == "unknown" and not problem:
        format = _sniff(path)
    return Source(path, format, (path, *_pdf_of(path, format)), problem=problem)


def _pdf_of(path: Path, format: SourceFormat) -> list[Path]:
    """The PDF beside a TEI file that Grobid named it after, if there is one."""
    if format != "tei":
        return []
    stem = re.sub(r"(?i)(\.grobid)?(\.tei)?(\.xml)?$", "", path.name)
    candidates = (path.with_name(stem + ending) for ending in (".pdf", ".PDF"))
    return [pdf for pdf in candidates if _has_mode(pdf, stat.S_ISREG)][:1]


@dataclass
class _Listing:
    files: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    links: list[Path] = field(default_factory=list)  # to folders
    inputs: dict[str, list[Path]] = field(default_factory=dict)  # what TeX could read, by stem
    error: str | None = None


def _list(folder: Path) -> _Listing:
    listing = _Listing()
    try:
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        return _Listing(error=error.strerror)
    for entry in sorted(visible, key=lambda entry: entry.name):
        path = folder / entry.name
        if not _has_mode(path, stat.S_ISDIR):
            listing.files.append(path)
            if _is_tex_input(path):
                listing.inputs.setdefault(stem_of(entry.name), []).append(path)
        elif entry.name not in _IGNORED_FOLDERS and len(path.parts) < DEEPEST_FOLDER:
            (listing.links if entry.is_symlink() else listing.folders).append(path)
    return listing


class _Finder:
    def __init__(self) -> None:
        self._list = cache(_list)
        self._scan = lru_cache(maxsize=_REMEMBERED_FILES)(scan)
        self._links: list[Path] = []

    def under(self, folders: list[Path]) -> Iterator[Source]:
        """The sources in the folders, and in the folders elsewhere that they link to."""
        walked: set[Path] = set()
        while folders:
            for folder in sorted(folders):
                if walked.isdisjoint([folder, *folder.parents]):
                    walked.add(folder)
                    yield from self._in(folder)
            # A link back up is a loop, not a wish to read everything above.
            targets = ((link, link.resolve()) for link in self._links)
            folders = [target for link, target in targets if target not in link.parents]
            self._links = []

    def named(self, files: list[Path]) -> list[Source]:
        """The files themselves, less any that another takes in, as after `ingest *.tex`."""
        sources = [_file_source(file, format_of(file)) for file in files]
        sources = [
            replace(source, files=self._closure(source.path))
            if source.format == "latex" and not source.problem
            else source
            for source in sources
        ]
        parts = self._parts_of(sources)
        return [replace(source, named=True) for source in sources if source.path not in parts]

    def follow_link(self, source: Source) -> Source:
        """A link to a .tex file stands for that file, whose inputs are beside it."""
        if source.format != "latex" or source.problem or not source.path.is_symlink():
            return source
        target = source.path.resolve()
        if format_of(target) != "latex":
            return source
        return replace(source, path=target, files=self._closure(target))

    def with_wrapped(self, source: Source) -> Source:
        """Add the PDFs that LaTeX with no sections wraps: they, not it, make it this paper."""
        if source.format != "latex" or source.problem:
            return source
        main = source.files[0]
        tex = self._scan(main)
        if not tex.wraps or tex.has_body:
            return source
        from kgbuild.read.latex.files import find_file

        root = source.root
        pdfs = {find_file(name, ".pdf", [main.parent, root], root) for name in tex.wraps}
        if any("\\" in name for name in tex.wraps):  # a macro may stand for any of them
            pdfs.update(file for file in self._list(main.parent).files if format_of(file) == "pdf")
        return replace(source, files=(*source.files, *sorted(filter(None, pdfs))))

    def _in(self, folder: Path) -> list[Source]:
        listing = self._list(folder)
        if listing.error:
            return [Source(folder, "unknown", (), problem=ReadError(listing.error))]
        if id_in_name(folder.name) or any(file.name in _ARXIV_MANIFESTS for file in listing.files):
            inputs = list(self._inputs_under(folder))
            if main := next((file for file in inputs if format_of(file) == "latex"), None):
                return [self._tree(folder, main)]

        found = [
            _file_source(file, format)
            for file in listing.files
            if (format := format_of(file)) != "unknown" or id_in_name(file.name)
        ]
        texs = [source for source in found if source.format == "latex" and not source.problem]

        def holds_papers(subfolder: Path) -> bool:
            return not (texs and _FIGURE_FOLDER.fullmatch(subfolder.name.lower()))

        self._links += filter(holds_papers, listing.links)
        rest = [source for source in found if source.format != "latex" or source.problem]
        for subfolder in filter(holds_papers, listing.folders):
            rest += self._in(subfolder)
        return self._among_tex(folder, texs, rest) if texs else rest

    def _among_tex(self, folder: Path, texs: list[Source], rest: list[Source]) -> list[Source]:
        """The sources of a folder, given its own .tex files and all else found in and below it."""
        candidates = [replace(source, files=self._closure(source.path)) for source in texs]
        candidates += [source for source in rest if source.format == "latex" and not source.problem]
        parts = self._parts_of(candidates)
        candidates = [source for source in candidates if source.files[0] not in parts]
        is_project = bool(parts) or any(
            file.suffix.lower() in _TEX_SUPPORT for file in self._list(folder).files
        )
        papers, side_matter = self._papers_among(candidates, is_project)

        own = [source for source in candidates if source.path.parent == folder]
        mentioned = {stem for each in own for file in each.files for stem in self._mentions(file)}
        # A PDF named as a .tex file is typeset from it. Beside a lone .tex it is one more source.
        typeset = {
            each.files[0].with_suffix("") for each in (candidates if is_project else side_matter)
        }

        def goes_with_tex(source: Source) -> bool:
            path = source.path
            if source.format == "latex" and not source.problem:
                return True
            if is_project and (isinstance(source.problem, NotAPaper) or has_side_name(path)):
                return True
            is_figure = mentioned.issuperset(map(stem_of, path.relative_to(folder).parts))
            return source.format == "pdf" and (is_figure or path.with_suffix("") in typeset)

        others = [replace(each, beside_tex=True) for each in rest if not goes_with_tex(each)]
        if len(papers) == 1 or (is_project and self._are_drafts(papers)):
            return [self._tree(folder, papers[0].files[0]), *others]
        excluded = NotAPaper("a template, a supplement or part of a paper; name it to have it read")
        return papers + [replace(source, problem=excluded) for source in side_matter] + others

    def _papers_among(
        self, candidates: list[Source], is_project: bool
    ) -> tuple[list[Source], list[Source]]:
        """Split the .tex files that no other takes in into papers and what only goes with them."""

        def is_paper(source: Source) -> bool:
            main = source.files[0]
            tex = self._scan(main)
            if id_in_name(source.path.name):
                return True
            if tex.is_side_matter or has_side_name(main):
                return False
            if tex.title and tex.has_abstract and tex.has_body:
                return True
            if is_project:
                parts = map(self._scan, _tex_only(source.files))
                return tex.is_document and any(part.has_front_matter for part in parts)
            return tex.is_document or tex.has_front_matter or tex.has_body

        papers = list(filter(is_paper, candidates))
        if not papers:  # the bar is lower where nothing better is at hand
            documents = [each for each in candidates if self._scan(each.files[0]).is_document]
            papers = documents or candidates[: 1 if is_project else None]
        paths = {paper.path for paper in papers}
        return papers, [source for source in candidates if source.path not in paths]

    def _are_drafts(self, papers: list[Source]) -> bool:
        """Whether all share a title, or some of their text, with the first."""
        first, *others = papers
        title = self._scan(first.files[0]).title
        text = {file for file in _tex_only(first.files) if self._scan(file).has_body}
        return all(
            (title and self._scan(other.files[0]).title == title)
            or not text.isdisjoint(other.files)
            for other in others
        )

    def _tree(self, folder: Path, main: Path) -> Source:
        inputs = [file for file in self._inputs_under(folder) if file != main]
        # Notes and logs come and go, so they count only where the TeX refers to them.
        if loose := {file for file in inputs if not re.fullmatch(_TEX_PROPER, file.name.lower())}:
            stems = {stem for file in _tex_only([main, *inputs]) for stem in self._mentions(file)}
            inputs = [file for file in inputs if file not in loose or stem_of(file.name) in stems]
        files = (main, *inputs)
        is_lone = main.parent == folder and len(_tex_only(files)) == 1
        return Source(main if is_lone else folder, "latex", files)

    def _parts_of(self, sources: list[Source]) -> set[Path]:
        """The .tex files that one of the sources takes in. In a loop, a document is no part."""
        parts = {
            file
            for source in sources
            if source.path in source.files
            for file in _tex_only(source.files[1:])
        }
        mains = [source.files[0] for source in sources if source.format == "latex"]
        if mains and parts.issuperset(mains):
            parts.remove(max(mains, key=lambda main: self._scan(main).is_document))
        return parts

    def _inputs_under(self, folder: Path) -> Iterator[Path]:
        listing = self._list(folder)
        for files in listing.inputs.values():
            yield from files
        for subfolder in listing.folders:
            yield from self._inputs_under(subfolder)

    def _mentions(self, file: Path) -> frozenset[str]:
        is_tex = file.suffix.lower() not in (".bib", ".bbl", ".txt")
        return self._scan(file).mentions if is_tex else frozenset()

    def _closure(self, main: Path) -> tuple[Path, ...]:
        """A .tex file and the files in and below its folder that it refers to, however remotely."""
        files = {main: None}
        stems = {stem_of(main.name)}
        new = [main]
        while new:
            stems.update(stem for file in new for stem in self._mentions(file))
            new = [file for file in self._named_in(main.parent, stems) if file not in files]
            # Its own name finds its .bbl, but must not find a copy of itself in a subfolder.
            new = [file for file in new if file.name != main.name]
            files.update(dict.fromkeys(new))
        return (main, *sorted(files.keys() - {main}))

    def _named_in(self, folder: Path, stems: set[str]) -> Iterator[Path]:
        listing = self._list(folder)
        for stem in stems & listing.inputs.keys():
            yield from listing.inputs[stem]
        has_macro = any(stem.startswith("\\") for stem in stems)  # it may stand for any folder
        for subfolder in listing.folders:
            if has_macro or subfolder.name.lower() in stems:
                yield from self._named_in(subfolder, stems)


def _tex_only(files: Iterable[Path]) -> list[Path]:
    return [file for file in files if format_of(file) == "latex"]
