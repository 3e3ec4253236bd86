"""The built-in LaTeX reader: how many tables it reads, and its speed beside LaTeXML.

Usage: python benchmarks/latex.py TREES [--papers N]

TREES is a folder with one LaTeX source tree in each sub-folder. All of them are checked for
tables. N of them, evenly spaced, are also converted with LaTeXML (0 skips that).
"""

import argparse
import re
import time
from collections import Counter
from pathlib import Path

from kgbuild.document import Document, Table
from kgbuild.errors import ReadError
from kgbuild.read import latexml
from kgbuild.read.decoding import read_text
from kgbuild.read.latex import main_file, read_latex

LATEXML_SECONDS = 20.0
FLOAT = re.compile(r"(?s)\\begin\{((?:wrap|sideways)?table\*?|longtable)\}.*?\\end\{\1\}")
IN_MACRO = re.compile(r"\\newcommand\{\\(\w+)\}\{\s*$")
PLAIN_SCORE = re.compile(r"&\s*(\d+\.\d+)\s*(?=&|\\\\)")


def flattened(path: Path, root: Path, depth: int = 0) -> str:
    """The source with its includes, by rules too simple to share a mistake with the reader."""

    def included(found: re.Match[str]) -> str:
        paths = [root / f"{found[1].strip()}.tex", root / found[1].strip()]
        return next((flattened(p, root, depth + 1) for p in paths if p.is_file() and depth < 9), "")

    source = re.sub(r"(\\.)|%.*", r"\1", read_text(path))
    source = re.sub(r"(?s)\\iffalse.*?\\fi\b|\\begin\{comment\}.*?\\end\{comment\}", "", source)
    return re.sub(r"\\(?:input|include|subfile)\s*\{([^{}]+)\}", included, source)


def words(text: str) -> set[str]:
    return set(re.findall(r"(?<![\\\w])[a-z]{3,}", text.lower()))


def is_read(caption: str, scores: list[str], tables: list[Table]) -> bool:
    """Whether tables with such a caption came out, and every plain score with them."""
    # Up to the first formula, command or closing brace, the caption is printed as it is typed.
    caption = re.sub(r"\\label\{[^}]*\}|\w*$", "", caption)
    opening = words(re.split(r"[$}]|\\(?!text|emph|bf|small)", caption)[0])
    cells = {
        cell.text
        for table in tables
        if table.caption and opening <= words(table.caption)
        for cell in table.cells
    }
    return bool(cells) and cells >= set(scores)


def check_tables(papers: dict[Path, Document]) -> None:
    total = read = 0
    for main, document in papers.items():
        source = flattened(main, main.parent).partition("\\end{document}")[0]
        for found in FLOAT.finditer(source):
            macro = IN_MACRO.search(source[max(0, found.start() - 150) : found.start()])
            if macro and len(re.findall(rf"\\{macro[1]}\b", source)) == 1:
                continue  # in a macro that is never used, so it is not in the paper
            captions = re.findall(r"\\caption\s*(?:\[.*?\])?\s*\{(?=((?s:.{0,200})))", found[0])
            if captions and re.search(r"\\begin\{(tabu|longtable|NiceTab|tblr)", found[0]):
                # Scores are told apart by caption only where the float has just one.
                scores = PLAIN_SCORE.findall(found[0]) if len(captions) == 1 else []
                for caption in captions:
                    total += 1
                    if is_read(caption, scores, document.tables):
                        read += 1
                    else:
                        print(f"  not read: {main}: {' '.join(caption.split())[:60]}")
    cells = [cell for paper in papers.values() for table in paper.tables for cell in table.cells]
    commands = [cell.text for cell in cells if re.search(r"\\[a-zA-Z]", cell.text)]
    print(f"captioned tables read: {read} of {total} ({100 * read / max(total, 1):.1f}%)")
    print(f"cells with a backslash before a letter: {len(commands)} of {len(cells)}")
    for text in commands:
        print(f"  {text[:100]}")


def scores_by_row(document: Document) -> Counter[tuple[str, ...]]:
    rows = (
        tuple(re.findall(r"\d+\.\d+", " ".join(cell.text for cell in dict.fromkeys(row) if cell)))
        for table in document.tables
        for row in table.grid()
    )
    return Counter(row for row in rows if row)


def race(papers: dict[Path, Document], roots: dict[Path, Path], count: int) -> None:
    latexml.TIMEOUT = LATEXML_SECONDS
    ours = theirs = 0.0
    finished = rows = shared = 0
    sample = list(papers)[:: max(1, len(papers) // count)][:count]
    for main in sample:
        start = time.perf_counter()
        try:
            converted = latexml.read_with_latexml(main, roots[main])
        except ReadError as error:
            print(f"  LaTeXML failed on {main}: {error}")
            continue
        middle = time.perf_counter()
        read_latex(main_file(roots[main]) or main, roots[main])
        ours += time.perf_counter() - middle
        theirs += middle - start
        finished += 1
        rows += scores_by_row(converted).total()
        shared += (scores_by_row(converted) & scores_by_row(papers[main])).total()
    print(f"LaTeXML finished {finished} of {len(sample)} papers within {LATEXML_SECONDS:g} s each")
    if finished:
        print(f"on those: built-in {1000 * ours / finished:.0f} ms a paper, ", end="")
        print(f"LaTeXML {theirs / finished:.1f} s, ratio {theirs / ours:.0f}x")
        print(f"rows of scores from LaTeXML that the built-in reader has too: {shared} of {rows}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trees", type=Path)
    parser.add_argument("--papers", type=int, default=8, help="how many to convert with LaTeXML")
    arguments = parser.parse_args()

    start = time.process_time()
    folders = sorted(path for path in arguments.trees.iterdir() if path.is_dir())
    roots = {main: folder for folder in folders if (main := main_file(folder))}
    papers = {main: read_latex(main, folder) for main, folder in roots.items()}
    milliseconds = 1000 * (time.process_time() - start) / len(papers)
    print(f"built-in: {len(papers)} of {len(folders)} trees, {milliseconds:.0f} ms of CPU a paper")
    check_tables(papers)
    if arguments.papers:
        race(papers, roots, arguments.papers)


if __name__ == "__main__":
    main()
