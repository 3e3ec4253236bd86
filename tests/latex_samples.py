"""Small LaTeX papers for the readers' tests."""

from kgbuild.read.latex import read_latex


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def paper(folder, body, preamble="", reader=read_latex):
    source = (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )
    write_tree(folder, {"main.tex": source})
    return reader(folder / "main.tex", folder)


def texts(table):
    return [[cell.text if cell else "" for cell in row] for row in table.grid()]
