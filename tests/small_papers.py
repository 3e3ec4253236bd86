"""Small papers, written as LaTeX and read for their scores."""

from kgbuild.extract.tables.spans import bare
from kgbuild.extraction import Extraction
from kgbuild.layout import Layout
from kgbuild.legend import Fact, Legend, Verdict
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


def across(text, width=2):
    return rf"\multicolumn{{{width}}}{{c}}{{{text}}}"


def says(rows=range(1, 99), cols=range(1, 99), **fields):
    """A line of a hand-written legend. `$c0` and `$r0` stand for a heading, as in `labels/`."""
    return rows, cols, fields


def legend_of(grid, lines):
    """The first line says which cells hold scores. Later ones override it, field by field."""
    cells, facts, verdicts = grid.grid(), {}, []

    def fact(field, value, cell):
        if isinstance(value, Fact):
            return value
        if not value.startswith("$"):
            return Fact(field, value, "caption")
        at = int(value[2:])
        heading = cells[cell.row][at] if value[1] == "c" else cells[at][cell.col]
        return Fact(field, bare(heading.text), "heading")

    for cell, number in Layout(grid).scores:
        fitting = [line for line in lines if cell.row in line[0] and cell.col in line[1]]
        if fitting and fitting[0] is lines[0]:
            said = {field: value for *_, fields in fitting for field, value in fields.items()}
            said.setdefault("label", said.get("method"))
            place = cell.row, cell.col, number.part
            chances = (float(bool(said.get(flag))) for flag in ("role", "ablation"))
            verdicts.append(Verdict(place, said.pop("confidence", 0.99), *chances))
            facts[place] = [fact(field, value, cell) for field, value in said.items() if value]
    return Legend.of(grid.table_id, facts, verdicts)


def write_paper(folder, body, title="Quillnet: Tagging by Reading Twice", abstract=ABSTRACT):
    main = folder / "paper.tex"
    main.write_text(
        rf"\documentclass{{article}}\title{{{title}}}\author{{Gil Ash \and Hana Birch}}"
        rf"\begin{{document}}\maketitle\begin{{abstract}}{abstract}\end{{abstract}}"
        rf"\section{{Experiments}}{body}{BIBLIOGRAPHY}\end{{document}}",
        encoding="utf-8",
    )
    return main


def read_paper(folder, body, *lines, **front):
    """With `lines` as the legend of each table, or else by the packaged table model."""
    document = read_latex(write_paper(folder, body, **front), folder)
    legends = [legend_of(grid, lines) for grid in document.tables]
    extraction = Extraction(legends=legends if lines or not legends else None)
    return read_results(document, extraction, Catalog.load())


def column(readings, *fields):
    found = [tuple(getattr(reading, field) for field in fields) for reading in readings]
    return [values[0] for values in found] if len(fields) == 1 else found
