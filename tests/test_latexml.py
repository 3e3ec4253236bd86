"""The installed LaTeXML, in its sandbox."""

import shutil
import subprocess

import pytest
from latex_samples import paper, texts, write_tree

from kgbuild.errors import ReadError
from kgbuild.read import latexml
from kgbuild.read.latexml import read_with_latexml


@pytest.fixture(autouse=True, scope="module")
def _installed():
    if not (shutil.which("latexmlc") and shutil.which("bwrap")):
        pytest.skip("LaTeXML and bubblewrap are not both installed")
    if subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode:
        pytest.skip("this system does not let bubblewrap make a sandbox")


def test_the_example_tree(examples):
    document = read_with_latexml(examples / "quillnet" / "main.tex", examples / "quillnet")
    assert document.title == "QuillNet: Gated Character Memory for Named Entity Recognition"
    assert document.year == 2021
    row = document.tables[0].grid()[3]
    assert (row[0].text, row[3].text, row[3].bold) == ("QuillNet (ours)", "91.62", True)


def test_slow_packages_are_replaced(tmp_path):
    body = r"""\begin{tikzpicture}\draw (0,0) -- (1,1);\end{tikzpicture}
        \begin{tabular}{lS[table-format=2.1]} A & 9.5 \\ B & \num{8.0} \end{tabular}"""
    document = paper(tmp_path, body, r"\usepackage{siunitx,tikz}", read_with_latexml)
    assert texts(document.tables[0]) == [["A", "9.5"], ["B", "8.0"]]


def test_no_perl_from_the_paper_and_no_file_from_outside(tmp_path):
    folder = tmp_path / "paper"
    perl = r"package LaTeXML::Package::Pool; use LaTeXML::Package; DefMacro('\who', 'PERL'); 1;"
    write_tree(tmp_path, {"private.tex": "PRIVATE"})
    write_tree(folder, {"mine.sty.ltxml": perl, "main.latexml": perl, "part.tex": "inside"})
    body = rf"\input{{part}} \input{{../private}} \input{{{tmp_path}/private}} \who"
    preamble = r"\usepackage{mine}\input{mine.sty.ltxml}\providecommand\who{TeX}"
    document = paper(folder, body, preamble, read_with_latexml)
    assert [section.text for section in document.sections] == ["inside TeX"]


def test_the_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(latexml, "TIMEOUT", 0.5)
    with pytest.raises(ReadError, match=r"not done after 0\.5 s"):
        paper(tmp_path, r"\def\a{\relax\a}\a", reader=read_with_latexml)


def test_a_paper_that_it_fails_on_falls_back_and_says_so(tmp_path, run):
    unknown = "".join(rf"\q{a}{b} " for a in "abcdefghijk" for b in "abcdefghijk")
    paper(tmp_path / "paper", f"Ferns tag well. {unknown}")  # it gives up after 100 errors
    finished = run("ingest", tmp_path / "paper", "--latexml", "--jobs", 1, "--device", "cpu")
    assert finished.exit_code == 0
    assert "read with the built-in reader, because LaTeXML failed" in finished.stderr
    sources = run("query", "sql", "select reader, status from sources", "--format", "json")
    assert sources.json() == [{"reader": "latex", "status": "ok"}]
