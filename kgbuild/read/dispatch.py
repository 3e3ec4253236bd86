"""Hand a source to the reader of its format. Each reader is imported when it is first needed."""

import tempfile
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from kgbuild.document import Document
from kgbuild.errors import ReadError
from kgbuild.read.arxiv import id_in_name
from kgbuild.read.discover import find_sources, format_of
from kgbuild.read.source import NotAPaper, ReadOptions, Source

_MOST_WORDS_IN_A_FIGURE = 60
_PAGE_SIZES = ((612, 792), (595, 842))  # letter and A4, in points
_MARKERS = {"html": (b"ltx_", "a paper from ar5iv or arXiv"), "tei": (b"<TEI", "TEI from Grobid")}


class Read(Struct):
    document: Document
    format: str  # of the paper itself: for an archive, of what it holds
    reader: str
    notice: str | None = None  # what fell short, though the paper was read


def check_readers(options: ReadOptions) -> None:
    """Fail once, before any paper, if an outside reader cannot work."""
    if options.grobid:
        from kgbuild.read.grobid import check_server

        check_server(options.grobid)


def read_source(source: Source, options: ReadOptions) -> Read:
    if source.problem:
        raise source.problem
    try:
        read = _read(source, options)
    except OSError as error:
        raise ReadError(error.strerror or str(error)) from error
    _identify(read.document, source)
    return read


def _read(source: Source, options: ReadOptions) -> Read:
    if source.format == "pdf":
        return _read_pdf(source, options)
    if source.format == "latex":
        return _read_latex(source, options)
    if source.format == "archive":
        return _read_archive(source, options)
    if source.format == "unknown":
        raise NotAPaper("not a PDF, LaTeX, an archive of either, TEI or a page from ar5iv")
    marker, expected = _MARKERS[source.format]
    if not source.named and ".tei" not in source.path.name and not _holds(source.path, marker):
        raise NotAPaper(f"not {expected}")
    if source.format == "html":
        from kgbuild.read.html import read_html

        return Read(read_html(source.path), "html", "html")
    from kgbuild.read.tei import read_tei

    return _from_tei(read_tei(source.path), "tei", "tei")


def _from_tei(document: Document, format: str, reader: str) -> Read:
    empty = sum(not table.cells for table in document.tables)
    notice = f"Grobid's TEI has no cells for {empty} of its tables; the built-in PDF reader may"
    return Read(document, format, reader, f"{notice} read them" if empty else None)


def _holds(path: Path, marker: bytes) -> bool:
    with path.open("rb") as stream:
        return marker in stream.read(20_000_000).replace(b"\0", b"")


def _read_pdf(source: Source, options: ReadOptions) -> Read:
    if source.beside_tex and _is_figure(source.path):
        raise NotAPaper("a figure; name the file to have it read")
    if options.grobid:
        from kgbuild.read.grobid import read_with_grobid

        return _from_tei(read_with_grobid(source.path, options.grobid), "pdf", "grobid")
    from kgbuild.read.pdf import read_pdf

    return Read(read_pdf(source.path), "pdf", "pdf")


def _is_figure(path: Path) -> bool:
    """Whether a PDF is one page that is cropped, or that is a drawing with a few labels."""
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError:
        return False  # the reader names the cause
    with pdf:
        if len(pdf) != 1:
            return False
        page = pdf[0]
        if tuple(map(round, page.get_size())) not in _PAGE_SIZES:
            return True
        words = page.get_textpage().get_text_range().split()
        has_picture = any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        is_scan = has_picture and not words
        return len(words) <= _MOST_WORDS_IN_A_FIGURE and not is_scan


def _read_latex(source: Source, options: ReadOptions) -> Read:
    from kgbuild.read.latex import main_file, read_latex

    root = source.root
    main = (main_file(root) or source.files[0]) if source.path == root else source.path
    if main == source.path and main.is_symlink() and format_of(main.resolve()) == "latex":
        main = main.resolve()
        root = main.parent
    notice = None
    if options.latexml:
        from kgbuild.read.latexml import read_with_latexml

        try:
            return Read(read_with_latexml(main, root), "latex", "latexml")
        except ReadError as error:
            notice = f"read with the built-in reader, because LaTeXML failed: {error}"
    return Read(read_latex(main, root), "latex", "latex", notice)


def _read_archive(source: Source, options: ReadOptions) -> Read:
    from kgbuild.read.archive import unpack

    with tempfile.TemporaryDirectory(prefix="kgbuild-") as scratch:
        # Under the ID as its name, arXiv's archive is taken for one tree whatever it holds.
        found = id_in_name(source.path.name)
        folder = Path(scratch, str(found).replace("/", "_") if found else "paper")
        folder.mkdir()
        unpack(source.path, folder)
        members = [
            member
            for member in find_sources([folder])
            if member.format != "archive" and not member.problem
        ]
        trees = [member for member in members if member.format == "latex"]
        papers = trees or [member for member in members if member.format == "pdf"] or members
        if not papers:
            raise NotAPaper("the archive holds no paper")
        count = sum(
            member.format in ("latex", "pdf") and not member.beside_tex for member in members
        )
        if count > 1:
            raise ReadError(f"the archive holds {count} papers; unpack it and ingest the folder")
        return read_source(replace(papers[0], beside_tex=False), options)


def _identify(document: Document, source: Source) -> None:
    """Take from the name of a file or folder the arXiv ID and version that the text lacks."""
    names = [source.path.name]
    if source.format == "latex":
        names.append(source.root.name)
    for found in filter(None, map(id_in_name, names)):
        document.arxiv_id = document.arxiv_id or found.id
        if document.arxiv_id == found.id:
            document.version = document.version or found.version
