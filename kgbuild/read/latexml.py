"""Convert a LaTeX paper with the installed LaTeXML, inside a bubblewrap sandbox.

LaTeXML runs Perl that it finds beside a paper, and its `\\input` reads any path or URL. So it gets
a copy of only the TeX files that the paper uses, the system's programs, and no network.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from kgbuild.document import Document
from kgbuild.errors import ReadError
from kgbuild.read.decoding import read_text
from kgbuild.read.html import read_html
from kgbuild.read.latex import read_latex
from kgbuild.read.latex.expand import Expander
from kgbuild.read.latex.tokens import without_comments

TIMEOUT = 120.0  # seconds
_PATH = "/usr/local/bin:/usr/bin:/bin"
_SYSTEM = (
    "/usr /bin /lib /lib64 /etc/alternatives /etc/ld.so.cache /etc/perl /etc/texmf /etc/xml "
    "/var/lib/texmf"
)
_FLAGS = (
    "--format=html5 --nodefaultresources --nographicimages --nopictureimages --nosvg --pmml "
    "--noplane1 --path=/bindings --dest=/out/paper.html --log=/out/paper.log"
)
_PERL = (".ltxml", ".latexml")
# Drawings take LaTeXML minutes and hold no results. The copy is UTF-8 whatever the paper declares.
_LEFT_OUT = re.compile(
    r"(?s)\\begin\{tikzpicture\}.*?(?:\\end\{tikzpicture\}|\Z)"
    r"|\\usepackage\[[^\]]{0,30}\]\{inputenc\}"
)
# Light stand-ins for the packages whose real code LaTeXML takes minutes to interpret.
_DRAWING = r"""
DefMacro($_ . '{}', '') for qw(\usetikzlibrary \tikzset \pgfplotsset \usepgfplotslibrary \tcbset);
DefMacro('\tikz[]{}', ''); DefMacro('\todo[]{}', ''); DefEnvironment('{tcolorbox}[]', '#body');
RequirePackage('xcolor');
"""
_UNITS = r"""
DefMacro('\sisetup{}', ''); DefMacro('\num[]{}', '#2'); DefMacro('\si[]{}', '#2');
DefMacro('\SI[]{}{}', '#2 #3'); DefMacro('\qty[]{}{}', '#2 #3'); DefMacro('\percent', '\%');
DefColumnType('S Optional', sub { $LaTeXML::BUILD_TEMPLATE->addColumn(); return; });
"""
_BINDINGS = {"siunitx": _UNITS} | dict.fromkeys(
    ["tikz", "tikz-cd", "pgf", "pgfplots", "pgfplotstable", "tcolorbox", "todonotes"], _DRAWING
)


def check_installed() -> None:
    if not shutil.which("latexmlc", path=_PATH):
        raise ReadError("--latexml needs latexmlc in /usr (Debian and Ubuntu: apt install latexml)")
    if not shutil.which("bwrap", path=_PATH):
        raise ReadError("--latexml needs Linux with bubblewrap (apt install bubblewrap)")


def read_with_latexml(main: Path, root: Path) -> Document:
    check_installed()
    main, root = main.parent.resolve() / main.name, root.resolve()
    with tempfile.TemporaryDirectory(prefix="kgbuild-") as name:
        scratch = Path(name)
        _prepare(main, root, scratch)
        inside = Path("/paper", main.relative_to(root))
        command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
        for folder in _SYSTEM.split():
            command += ["--ro-bind-try", folder, folder]
        for folder, how in [("paper", "--ro-bind"), ("bindings", "--ro-bind"), ("out", "--bind")]:
            command += [how, str(scratch / folder), f"/{folder}"]
        command += ["--dev", "/dev", "--tmpfs", "/tmp", "--chdir", str(inside.parent)]
        _run([*command, "latexmlc", *_FLAGS.split(), "--path=/paper", str(inside)])
        document = read_html(scratch / "out" / "paper.html")
    return _checked(document, read_latex(main, root))


def _checked(converted: Document, built_in: Document) -> Document:
    """LaTeXML carries on past errors, so compare with the built-in reader for what it lost."""
    kept, found = ({t.number for t in each.tables if t.number} for each in (converted, built_in))
    if len(kept) < len(found):
        raise ReadError(f"it lost {len(found) - len(kept)} of the {len(found)} tables")
    # It has no bindings for most venues' title blocks, and dates a paper on the day that it runs.
    converted.title = converted.title or built_in.title
    converted.authors = converted.authors or built_in.authors
    converted.year, converted.notices = built_in.year, built_in.notices
    return converted


def _prepare(main: Path, root: Path, scratch: Path) -> None:
    for folder in ("paper", "bindings", "out"):
        (scratch / folder).mkdir()
    for package, code in _BINDINGS.items():
        binding = f"package LaTeXML::Package::Pool; use LaTeXML::Package;{code}1;\n"
        (scratch / "bindings" / f"{package}.sty.ltxml").write_text(binding, encoding="utf-8")
    expander = Expander(main, root)
    expander.expand_main()
    for path in expander.files - set(expander.bib_files if expander.has_bbl else []):
        if path.suffix.lower() not in _PERL:
            copy = scratch / "paper" / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            source = read_text(path)
            if path.suffix != ".bib":
                source = _LEFT_OUT.sub("", without_comments(source))
            copy.write_text(source, encoding="utf-8")


def _run(command: list[str]) -> None:
    with tempfile.TemporaryFile() as log:
        try:
            finished = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={"PATH": _PATH, "HOME": "/tmp", "LANG": "C.UTF-8"},
                timeout=TIMEOUT,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise ReadError(f"not done after {TIMEOUT:g} s") from error
        log.seek(max(0, log.tell() - 20_000))
        output = log.read().decode(errors="replace")
    # It exits with 0 after errors that it recovers from, and then the page is still usable.
    if finished.returncode or "Status:conversion:3" in output:
        cause = re.search(r"(?m)^(?:Fatal:|bwrap: ).{1,150}", output)
        raise ReadError(cause[0] if cause else f"it exited with status {finished.returncode}")
