"""Find the papers among files and read each into a `Document`.

`import kgbuild` imports this module, so it imports nothing heavy until a paper is read.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgbuild.document import Document

# Raise this when a reader's output changes: the next ingest then reads every source again.
VERSION = 5


def read(
    path: str | os.PathLike[str], *, grobid: str | None = None, latexml: bool = False
) -> "Document":
    """Read one paper from a file, a LaTeX tree, an archive, `arxiv:ID` or an arXiv URL.

    Raises `ReadError` if it cannot be read, and `KgbuildError` if there is no such path.
    """
    import tempfile

    from kgbuild.errors import ReadError
    from kgbuild.read.arxiv import download, id_in_request, pdf_notice, replace_with_pdf
    from kgbuild.read.discover import find_sources
    from kgbuild.read.dispatch import check_readers, read_only_paper
    from kgbuild.read.source import ReadOptions

    options = ReadOptions(grobid, latexml)
    if wanted := id_in_request(os.fspath(path)):
        check_readers(options)
        with tempfile.TemporaryDirectory(prefix="kgbuild-") as scratch:
            file = download(wanted, Path(scratch))
            try:
                return read(file, grobid=grobid, latexml=latexml)
            except ReadError as error:
                if file.suffix == ".pdf":
                    raise
                notice = pdf_notice(error)
            document = read(replace_with_pdf(file), grobid=grobid)
            document.notices.insert(0, notice)
            return document
    # Path.expanduser raises for a name such as Word's "~$draft".
    sources = find_sources([Path(os.path.expanduser(path))])  # noqa: PTH111
    check_readers(options)
    return read_only_paper(sources, options, os.fspath(path)).document
