"""What a file is, and when and where it appeared: years, venues, covers, volumes and wrappers."""

import codecs
import re
import string
import tarfile

import pytest
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table
from stored_papers import column, save, score
from stored_papers import paper as stored
from test_pdf import BOLD, PROSE, Paper

import kgbuild
from kgbuild.errors import ReadError

STAMP = [
    "This CVPR paper is the Open Access version, provided by the Computer Vision Foundation.",
    "Except for this watermark, it is identical to the accepted version;",
    "the final published version of the proceedings is available on IEEE Xplore.",
]
RECENT = [2015, 2018, 2020, 2021, 2021, 2022, 2022, 2022, 2022, 2023]
ENGLISH = """Work on finding names in running text has moved towards ever larger networks which are
costly to train and hard to inspect while this paper keeps its model small and spends all capacity
on one gate that decides what features should pass through every layer during training because
simple parts make errors easier for people to understand and repair before any system reaches
its users in hospitals schools offices or homes around the world today"""
POLISH = """Prace nad rozpoznawaniem nazw w tekscie zmierzaja ku coraz wiekszym sieciom ktorych
uczenie jest kosztowne a sprawdzanie trudne podczas gdy ten artykul zachowuje maly model oraz
przeznacza wszystkie srodki na jedna bramke wybierajaca cechy przechodzace przez kazda warstwe
poniewaz proste czesci sprawiaja ze bledy latwiej zrozumiec i naprawic zanim system trafi do
swoich uzytkownikow w szpitalach szkolach biurach albo domach na calym swiecie"""


@pytest.fixture
def pdf(tmp_path):
    return Paper(tmp_path)


def typeset(pdf, title="Tiny Taggers for All", authors=("Ada Quill",), foot=(), cited=RECENT):
    pdf.text(306, 90, title, 17, BOLD, 0.5)
    for index, line in enumerate(authors):
        pdf.text(306, 120 + 14 * index, line, 12, align=0.5)
    pdf.text(306, 190, "Abstract", 12, BOLD, 0.5)
    pdf.lines(100, 210, [PROSE] * 3)
    pdf.text(100, 270, "1  Introduction", 12, BOLD)
    pdf.lines(100, 290, [PROSE] * 6)
    pdf.lines(100, 725, foot, 8)
    pdf.canvas.showPage()
    pdf.text(100, 200, "References", 12, BOLD)
    entries = [f"[{n}] Bo Reed. Older taggers. In TAG, {year}." for n, year in enumerate(cited, 1)]
    pdf.lines(100, 220, entries)
    pdf.canvas.showPage()


def read(pdf):
    pdf.canvas.save()
    return kgbuild.read(pdf.path)


@pytest.mark.parametrize(
    ("foot", "cited", "year", "inferred"),
    [
        ([*STAMP, "2031"], RECENT, 2023, True),
        ([*STAMP, "2022"], RECENT, 2023, True),
        ([], [*RECENT[:-1], 2022], 2023, True),  # it cites much of 2022, so it came after
        ([], [*RECENT, 2048], 2023, True),
        ([], [2020], None, False),
        (["Proceedings of the Meeting on Tags, pages 2022–2030", "May 2024"], RECENT, 2024, False),
        (["31st Conference on Tags (TAG 2017), Fernhill."], RECENT, 2023, True),  # a template's
        (["Published by Fern. Downloaded on May 2, 2026"], RECENT, 2023, True),
    ],
)
def test_the_year_is_the_stated_one_or_follows_from_the_references(
    pdf, foot, cited, year, inferred
):
    typeset(pdf, foot=foot, cited=cited)
    document = read(pdf)
    assert (document.year, document.year_inferred) == (year, inferred)


@pytest.mark.parametrize(("cited", "year"), [(2000, 2000), (1999, 2000), (1995, 1996)])
def test_the_files_date_only_caps_the_year(tmp_path, cited, year):
    pdf = Paper(tmp_path, invariant=True)  # which dates the file 2000
    typeset(pdf, cited=[cited] * 3)
    assert read(pdf).year == year


@pytest.mark.parametrize(
    ("foot", "venue", "in_journal"),
    [
        (STAMP, "CVPR", False),
        (["Published as a conference paper at ICLR 2023"], "ICLR 2023", False),
        (["Under review as a conference paper at ICLR 2023"], None, False),
        (
            ["Proceedings of the Meeting on", "Tags (Volume 1: Long Papers), pages 1–9"],
            "Proceedings of the Meeting on Tags (Volume 1: Long Papers)",
            False,
        ),
        (["Findings of the Tag Society", "May 2-4, 2023"], "Findings of the Tag Society", False),
        (["Journal of Tag Research 15 (2023) 1929-1958"], "Journal of Tag Research", True),
        (["IEEE TRANSACTIONS ON TAGS, VOL. 4, MAY 2023"], "IEEE TRANSACTIONS ON TAGS", True),
        (["JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2021"], None, False),
        (["Conference’17, July 2017, Washington, DC, USA"], None, False),
    ],
)
def test_the_venue_is_read_where_it_is_printed(pdf, foot, venue, in_journal):
    typeset(pdf, foot=foot)
    document = read(pdf)
    assert (document.venue, document.in_journal, document.year) == (venue, in_journal, 2023)


def test_show_and_bibtex_give_the_venue_and_mark_an_inferred_year(run, tmp_path):
    ash = {"year": 2023, "year_inferred": True}
    db = save(tmp_path / "kgbuild.db", stored("ash", score("A", 9.5), venue="TAG", **ash))
    assert re.search(r"2023 \(inferred.*\n.*TAG", run("show", "Ash Trees").stdout)
    entry = run("leaderboard", "Barkbench", "--bibtex").stdout
    assert re.match(r"(?s)@inproceedings.*booktitle = {TAG}.*note = {Year inferred", entry)
    save(db, stored("ash", score("A", 9.5), format="pdf", year=2022))  # a poorer copy states it
    assert column(db, "select year from papers") == [2022]
    assert "inferred" not in run("show", "Ash Trees").stdout


@pytest.mark.parametrize(
    "lines",
    [
        ["Ada Quill, Bo Reed, Cy", "Ann Moss, Di Fern"],
        ["Ada Quill, Bo Reed, Cy Ann", "Moss, Di Fern."],
        ["Ada Quill, Bo Reed, Cy Ann Moss,", "Di Fern", "Fernhill"],
        ["Ada Quill, Bo Reed, Cy Ann Moss, Di", "Fern"],
    ],
)
def test_a_list_of_authors_may_wrap_inside_a_name(pdf, lines):
    typeset(pdf, authors=lines)
    assert read(pdf).authors == ["Ada Quill", "Bo Reed", "Cy Ann Moss", "Di Fern"]


def test_a_letter_spaced_heading_is_read_as_words(pdf):
    pdf.lines(100, 100, [PROSE] * 3)
    x = pdf.text(100, 170, "2") + 10
    for piece in ["R", "E", "L", "AT", "E", "D", "", "W", "O", "R", "K"]:
        x = pdf.text(x, 170, piece) + 2.5
    pdf.lines(100, 190, [PROSE] * 3)
    assert read(pdf).sections[-1].heading == "RELATED WORK"


@pytest.mark.parametrize(
    "cover",
    [
        ["Tiny taggers for all", "Quill, A."],
        ["Citation for published version:", "Quill 2023.", "General rights", "Copyright 2026"],
    ],
)
def test_a_repositorys_cover_is_not_the_title_page(pdf, cover):
    pdf.text(100, 100, "Fernhill Research Archive", 24, BOLD)
    pdf.lines(100, 200, cover)
    pdf.canvas.showPage()
    typeset(pdf, foot=["Proceedings of the Meeting on Tags, 2024"])
    document = read(pdf)
    assert (document.title, document.authors) == ("Tiny Taggers for All", ["Ada Quill"])
    assert (document.year, document.sections[0].kind) == (2024, "abstract")
    assert document.sections[0].placements[0].box.page == 2
    assert document.sections[1].text == " ".join([PROSE] * 6)


def test_a_volume_is_refused_with_the_pages_on_which_its_papers_start(pdf):
    for title in ("Tiny Taggers for All", "Counting Rings in Old Trees", "A Study of Moss"):
        typeset(pdf, title)
    with pytest.raises(ReadError, match="volume of 3 papers, which start on pages 1, 3, 5; split"):
        read(pdf)


@pytest.mark.parametrize(
    "title", ["Tiny Taggers for All (Extras)", "Supplementary Material on Taggers"]
)
def test_a_supplement_with_a_title_page_makes_no_volume(pdf, title):
    typeset(pdf)
    typeset(pdf, title)
    assert read(pdf).title == "Tiny Taggers for All"


def fill(pdf, *pages):
    for text in pages:
        pdf.lines(60, 200, text.splitlines() * 3)
        pdf.canvas.showPage()


@pytest.mark.parametrize(
    "garble",
    [
        lambda text: codecs.encode(text, "rot13"),
        lambda text: text.translate({code: code - 29 for code in range(97, 123)}),
        lambda text: text.translate(str.maketrans(string.ascii_lowercase, string.punctuation[:26])),
    ],
)
def test_a_font_that_names_the_wrong_letters_is_refused_or_its_pages_named(tmp_path, garble):
    whole = Paper(tmp_path)
    fill(whole, garble(ENGLISH))
    with pytest.raises(ReadError, match="fonts do not say which letters"):
        read(whole)
    part = Paper(tmp_path)
    fill(part, ENGLISH, garble(ENGLISH), POLISH)
    assert read(part).notices == ["pages whose fonts may name the wrong letters, to run OCR on: 2"]


@pytest.mark.parametrize(
    "body",
    [
        r"\includepdf[pages=1-last]{inner/paper}",
        r"\def\file{inner/paper.pdf}\includepdf[pages={1,2}]{\file}",
        r"\foreach \n in {1,2}{\includegraphics[width=\textwidth,page=\n]{inner/paper.pdf}}",
        r"\begin{abstract}Short.\end{abstract}\includepdf[pages=-]{inner/paper.pdf}",
    ],
)
def test_a_pdf_that_latex_only_wraps_is_the_paper(tmp_path, body):
    tree = tmp_path / "tree"
    (tree / "inner").mkdir(parents=True)
    pdf = Paper(tree / "inner")
    typeset(pdf)
    pdf.canvas.save()
    main = tree / "main.tex"
    main.write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    with tarfile.open(tmp_path / "2301.00001.tar.gz", "w:gz") as archive:
        archive.add(tree, ".")
    for path in (main, tmp_path / "2301.00001.tar.gz"):
        assert kgbuild.read(path).title == "Tiny Taggers for All"


def test_wrappers_with_the_same_latex_are_different_papers(tmp_path):
    for name in ("Tiny Taggers for All", "Counting Rings in Old Trees"):
        (tmp_path / name).mkdir()
        pdf = Paper(tmp_path / name)
        typeset(pdf, name)
        pdf.canvas.save()
        (tmp_path / name / "main.tex").write_text(r"\documentclass{x}\includepdf{paper.pdf}")
    graph = kgbuild.Graph(tmp_path / "graph.db")
    assert graph.ingest(tmp_path, jobs=1, device="cpu").read == 2
    assert len(set(column(graph.path, "select title from papers"))) == 2
    pdf.path.unlink()
    with pytest.raises(ReadError, match=r"wraps paper\.pdf, which is not in its folder"):
        kgbuild.read(pdf.path.parent)


@pytest.mark.parametrize("repeated", [0, 1, 2])
def test_a_long_table_is_one_with_or_without_its_caption_and_header(tmp_path, repeated):
    caption, header = ["Table 1: Scores of all models.", "", ""], ["Model", "P", "F1"]
    rows = [[f"Net{n}", f"{n}.5", f"{n}.25"] for n in range(10, 70)]
    style = [("SPAN", (0, 0), (-1, 0)), ("LINEBELOW", (0, 0), (-1, 1), 0.5, "black")]
    table = Table([caption, header, *rows], 90, style=style, repeatRows=(0, 1)[2 - repeated :] or 0)
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Paragraph(f"{PROSE} " * 9), table])
    (whole,) = kgbuild.read(tmp_path / "a.pdf").tables
    assert [[cell.text for cell in row] for row in whole.grid()] == [header, *rows]


@pytest.mark.parametrize(("rows", "columns"), [(2, 201), (5001, 100)])
def test_a_table_past_the_limit_is_refused_by_name(tmp_path, rows, columns):
    body = ("&".join("1" * columns) + r"\\") * rows
    (tmp_path / "a.tex").write_text(
        r"\setcounter{table}{2}\begin{table}\caption{Big}\begin{tabular}{l}"
        + body
        + r"\end{tabular}\end{table}"
    )
    with pytest.raises(ReadError, match="Table 3 has more than 200 columns or 500,000 cells"):
        kgbuild.read(tmp_path / "a.tex")
