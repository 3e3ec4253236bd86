"""Small papers, written as LaTeX and read for their scores."""

from kgbuild.extraction import Extraction
from kgbuild.link.catalog import Catalog
from kgbuild.read.latex import read_latex
from kgbuild.results import read_results

ABSTRACT = (
    "We propose Quillnet, a tagger that reads twice. Quillnet is small, and our Quillnet "
    "outperforms earlier taggers. We release Quillnet."
)
BIBLIOGRAPHY = r"""
\begin{thebibliography}{9}
\bibitem{moss} Ada Moss and Ben Reed. 2016. Tagging with ferns. In Proceedings of Trees.
\bibitem{vale} Cy Vale, Di Holt and Ed Lunt. 2017. Deep burrows. In Proceedings of Trees.
\bibitem{wren} Fay Wren. 2018. Nests for sequences. In Proceedings of Trees.
\end{thebibliography}
"""


def table(caption, *rows):
    body = " \\\\\n".join(row.replace("|", "&").replace("%", r"\%") for row in rows)
    return (
        rf"\begin{{table}}\caption{{{caption}}}\label{{t}}"
        rf"\begin{{tabular}}{{llllllll}}{body}\end{{tabular}}\end{{table}}"
    )


def read_paper(
    folder, body, title="Quillnet: Tagging by Reading Twice", abstract=ABSTRACT, entities=()
):
    main = folder / "paper.tex"
    main.write_text(
        rf"\documentclass{{article}}\title{{{title}}}\author{{Gil Ash \and Hana Birch}}"
        rf"\begin{{document}}\maketitle\begin{{abstract}}{abstract}\end{{abstract}}"
        rf"\section{{Experiments}}{body}{BIBLIOGRAPHY}\end{{document}}",
        encoding="utf-8",
    )
    extraction = Extraction(entities=list(entities))
    return read_results(read_latex(main, folder), extraction, Catalog.load())


def column(readings, *fields):
    found = [tuple(getattr(reading, field) for field in fields) for reading in readings]
    return [values[0] for values in found] if len(fields) == 1 else found
