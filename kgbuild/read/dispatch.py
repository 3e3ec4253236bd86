"""Hand a source to the reader of its format. Each reader is imported when it is first needed."""

import tempfile
from pathlib import Path

from msgspec import Struct

from kgbuild.document import Document
from kgbuild.errors import ReadError
from kgbuild.read.arxiv import id_in_name
from kgbuild.read.dating import settle_year
from kgbuild.read.discover import find_sources
from kgbuild.read.source import NotAPaper, ReadOptions, Source

_MOST_WORDS_IN_A_FIGURE = 60
_MOST_CHARACTERS_IN_A_WRAPPER = 3000  # it may repeat the abstract
_PAGE_SIZES = ((612, 792), (595, 842))  # letter and A4, in points
_MARKERS = {"html": (b"ltx_", "a paper from ar5iv or arXiv"), "tei": (b"<TEI", "TEI from Grobid")}


class Read(Struct):
    document: Document
    format: str  # of the paper itself: for an archive, of what it holds
    reader: str


def check_readers(options: ReadOptions) -> None:
    """Fail once, before any paper, if an outside reader cannot work."""
    if options.grobid:
        from kgbuild.read.grobid import check_server

        check_server(options.grobid)
    if options.latexml:
        from kgbuild.read.latexml import check_installed

        check_installed()


def read_source(source: Source, options: ReadOptions) -> Read:
    try:
        _check_is_paper(source)
        read = _read(source, options)
    except OSError as error:
        raise ReadError(error.strerror or str(error)) from error
    _identify(read.document, source)
    settle_year(read.document)
    return read


def read_only_paper(sources: list[Source], options: ReadOptions, place: str) -> Read:
    """Read the one paper among the sources of a folder or an archive."""
    if len(sources) > 1:
        sources = [source for source in sources if _may_be_a_paper(source)]
    papers = [source for source in sources if not source.beside_tex]
    if not papers:
        raise NotAPaper(f"{place} holds no paper")
    if len(papers) > 1:
        raise ReadError(f"{place} holds {len(sources)} papers; ingest them as a folder")
    read = read_source(papers[0], options)
    stem = papers[0].files[0].stem
    if others := [each.path.name for each in sources if each.beside_tex and each.path.stem != stem]:
        read.document.notices.append(f"its LaTeX was read, but not {', '.join(others[:3])}")
    return read


def _may_be_a_paper(source: Source) -> bool:
    try:
        _check_is_paper(source)
    except (ReadError, OSError):
        return False
    return True


def _check_is_paper(source: Source) -> None:
    """Rule out what a folder holds besides papers."""
    if source.problem:
        raise source.problem
    if source.format == "unknown":
        raise NotAPaper("not a PDF, LaTeX, an archive of either, TEI or a page from ar5iv")
    if source.format == "pdf" and source.beside_tex and _is_figure(source.path):
        raise NotAPaper("a figure; name the file to have it read")
    if source.format in _MARKERS and not source.named and ".tei" not in source.path.name:
        marker, expected = _MARKERS[source.format]
        with source.path.open("rb") as stream:
            if marker not in stream.read(20_000_000).replace(b"\0", b""):
                raise NotAPaper(f"not {expected}")


def _read(source: Source, options: ReadOptions) -> Read:
    if source.format == "pdf":
        return _read_pdf(source.path, options)
    if source.format == "latex":
        return _read_latex(source, options)
    if source.format == "archive":
        return _read_archive(source, options)
    if source.format == "html":
        from kgbuild.read.html import read_html

        return Read(read_html(source.path), "html", "html")
    from kgbuild.read.improve import improved
    from kgbuild.read.tei import read_tei

    document = read_tei(source.path)
    for pdf in source.files[1:]:
        document = improved(document, pdf, only_if_alike=True)
    return _from_tei(document, "tei", "tei")


def _from_tei(document: Document, format: str, reader: str) -> Read:
    if empty := [f"Table {table.number}" for table in document.tables if not table.cells]:
        document.notices.append(f"Grobid gave no cells for {', '.join(dict.fromkeys(empty))}")
    return Read(document, format, reader)


def _read_pdf(path: Path, options: ReadOptions) -> Read:
    if options.grobid:
        from kgbuild.read.grobid import read_with_grobid

        return _from_tei(read_with_grobid(path, options.grobid), "pdf", "grobid")
    from kgbuild.read.pdf import read_pdf

    return Read(read_pdf(path), "pdf", "pdf")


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
    from kgbuild.read.latex import main_file
    from kgbuild.read.latex.paper import NoText

    root = source.root
    main = (main_file(root) or source.files[0]) if source.path == root else source.path
    try:
        own = _read_markup(main, root, options)
    except NoText:
        if wrapped := _read_wrapped(main, root, options):
            return wrapped
        raise
    if own.document.tables or _length(own) > _MOST_CHARACTERS_IN_A_WRAPPER:
        return own
    try:
        wrapped = _read_wrapped(main, root, options)
    except ReadError as error:
        own.document.notices.append(str(error))
        return own
    return wrapped if wrapped and _length(wrapped) > _length(own) else own


def _length(read: Read) -> int:
    return sum(len(section.text) for section in read.document.sections)


def _read_wrapped(main: Path, root: Path, options: ReadOptions) -> Read | None:
    """The PDF that the LaTeX only wraps. Of several, the first that is more than a page."""
    from kgbuild.read.latex.wrapped import wrapped_pdfs

    named = wrapped_pdfs(main, root)
    if not named:
        return None
    pdfs = list(dict.fromkeys(filter(None, named.values())))
    if not pdfs:
        raise ReadError(f"the LaTeX wraps {next(iter(named))[:100]}, which is not in its folder")
    paper = max(pdfs, key=lambda pdf: _count_pages(pdf) > 1)
    try:
        read = _read_pdf(paper, options)
    except ReadError as error:
        raise ReadError(f"the LaTeX wraps {paper.name}: {error}") from error
    if others := [name for name, pdf in named.items() if pdf != paper]:
        read.document.notices.append(f"{paper.name} was read, but not {', '.join(others[:3])}")
    return read


def _count_pages(path: Path) -> int:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as pdf:
            return len(pdf)
    except pypdfium2.PdfiumError:
        return 0  # the reader names the cause


def _read_markup(main: Path, root: Path, options: ReadOptions) -> Read:
    from kgbuild.read.latex import read_latex

    if not options.latexml:
        return Read(read_latex(main, root), "latex", "latex")
    from kgbuild.read.latexml import read_with_latexml

    try:
        return Read(read_with_latexml(main, root), "latex", "latexml")
    except ReadError as error:
        notice = f"read with the built-in reader, because LaTeXML failed: {error}"
    document = read_latex(main, root)
    document.notices.insert(0, notice)
    return Read(document, "latex", "latex")


def _read_archive(source: Source, options: ReadOptions) -> Read:
    from kgbuild.read.archive import unpack

    with tempfile.TemporaryDirectory(prefix="kgbuild-") as scratch:
        # Under the ID as its name, arXiv's archive is taken for one tree whatever it holds.
        found = id_in_name(source.path.name)
        folder = Path(scratch, str(found).replace("/", "_") if found else "paper")
        folder.mkdir()
        unpack(source.path, folder)
        # An archive in an archive could go on for ever.
        members = [member for member in find_sources([folder]) if member.format != "archive"]
        return read_only_paper(members, options, "the archive")


def _identify(document: Document, source: Source) -> None:
    """Take from the name of a file or folder the arXiv ID and version that the text lacks."""
    names = [source.path.name]
    if source.format == "latex":
        names.append(source.root.name)
    for found in filter(None, map(id_in_name, names)):
        document.arxiv_id = document.arxiv_id or found.id
        if document.arxiv_id == found.id:
            document.version = document.version or found.version
