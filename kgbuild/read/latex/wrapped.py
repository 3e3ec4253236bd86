"""The PDFs whose pages a LaTeX file takes in."""

import re
from pathlib import Path

from kgbuild.read.latex.expand import Expander
from kgbuild.read.latex.files import find_file
from kgbuild.read.latex.tokens import Stream, plain


def wrapped_pdfs(main: Path, root: Path) -> dict[str, Path | None]:
    """By name, in order. None stands for one that is not in the folder `root`."""
    folder, root = main.parent.resolve(), root.resolve()
    stream = Stream(Expander(folder / main.name, root).expand_main())
    names = []
    while stream.stack:
        command = stream.stack.pop()
        if command in ("\\includepdf", "\\includegraphics"):
            _star, options, name = stream.arguments("som")
            if command == "\\includepdf" or re.search(r"\bpage *=", plain(options)):
                names.append(re.sub(r"[{}]", "", plain(name)))
    return {name: find_file(name, ".pdf", [folder, root], root) for name in names}
