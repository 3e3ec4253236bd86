"""The link to a paper's own code, from the readers to the pages."""

import pytest
from stored_papers import column, paper, quote, rows, save, score
from test_pdf import BOLD, HEIGHT, PROSE, Paper

from kgbuild.read.latex import read_latex
from kgbuild.web.app import create_app

OWN, OTHER = "https://github.com/fern/ash_net", "https://github.com/moss/yew"


@pytest.mark.parametrize(
    ("abstract", "introduction", "experiments", "expected"),
    [
        (r"Code is available at \url{OWN}.", "", "", OWN),
        (r"It tags well. \url{OWN}", "", "", OWN),
        (r"Code: github.com/fern/ash\_net.", "", "", OWN),
        (r"Our code is \href{OWN}{here}.", "", "", OWN),
        ("", r"We release our code.\footnote{\url{OWN}}", "", OWN),
        ("", r"It tags.\footnote{Code is available at \url{OWN}.}", "", OWN),
        ("", "", r"We use \url{OTHER}. Our code is at \url{OWN}.", OWN),
        (r"Project page: \url{https://ash.github.io}. Code: \url{OWN}", "", "", OWN),
        (r"Project page: \url{https://ash.github.io}.", "", "", "https://ash.github.io"),
        (r"We beat Yew (\url{OTHER}) by far.", "", "", None),
        (r"The dataset is available at \url{OTHER}.", "", "", None),
        ("", r"Yew\footnote{\url{OTHER}} is slow.", "", None),
        ("", r"Their code is available at \url{OTHER}.", "", None),
        ("", r"Our code is based on \url{OTHER}.", "", None),
        ("", r"Our code is implemented in Yew.\footnote{\url{OTHER}}", "", None),
        ("", "", r"Yew is a tagger. The code is available at \url{OTHER}.", None),
        ("It tags. % Our code is at \\url{OWN}\n", "", "", None),
        (r"Our code is \href{javascript:alert(1)}{here}.", "", "", None),
        (r"Our code is at \url{ftp://fern.example/ash}.", "", "", None),
    ],
)
def test_latex(tmp_path, abstract, introduction, experiments, expected):
    source = (
        rf"\title{{Tagging}}\begin{{document}}\begin{{abstract}}{abstract}\end{{abstract}}"
        rf"\section{{Introduction}}We tag. {introduction}"
        rf"\section{{Experiments}}We test. {experiments}\end{{document}}"
    )
    main = tmp_path / "main.tex"
    main.write_text(source.replace("OWN", OWN).replace("OTHER", OTHER), encoding="utf-8")
    assert read_latex(main, tmp_path).code_url == expected


@pytest.mark.parametrize(
    ("ending", "target", "footnote", "expected"),
    [
        (["Our code is at https://github.", "com/fern/ash_net."], None, "", OWN),
        (["Our code is at", "https://github.com/fern/ash net."], OWN, "", OWN),
        (["Our code is at", "https://github.com/fern/ash net."], None, "", None),
        (["Our code is available", "here."], OWN, "", OWN),
        (["Our code is available", "here."], "javascript:alert(1)", "", None),
        (["It is faster than", "YewNet."], OTHER, "", None),
        (["It tags well."], None, f"Code is available at {OWN}", OWN),
        (["It tags well."], None, f"We use the code at {OTHER}", None),
    ],
)
def test_pdf(tmp_path, ending, target, footnote, expected):
    pdf = Paper(tmp_path)
    pdf.text(306, 90, "Tiny Taggers", 17, BOLD, 0.5)
    pdf.text(100, 150, "Abstract", 12, BOLD)
    pdf.lines(100, 170, [PROSE, PROSE + ".", *ending])
    if target:
        pdf.canvas.linkURL(target, (100, HEIGHT - 209, 300, HEIGHT - 197))
    pdf.text(100, 250, "1 Introduction", 12, BOLD)
    pdf.lines(100, 270, [PROSE] * 8)
    if footnote:
        pdf.rule(100, 160, 710)
        pdf.text(100, 720, footnote, 8)
    document = pdf.read()
    assert document.code_url == expected
    assert document.sections[0].text.endswith(ending[-1])
    assert "http" not in document.sections[1].text


def test_a_row_links_to_the_code_of_the_paper_that_it_is_credited_to(tmp_path, run):
    own = OWN + "?a=1&b=2"
    db = save(
        tmp_path / "graph.db",
        paper("yew", score("Yew", 90.5), code_url=OTHER, year=2019),
        paper(
            "ash",
            *(score("Ash", 92.5), quote("Yew", 90.5, "yew")),
            *(quote("Elm", 89.5, "elm"), quote("Fir", 88.5)),
            code_url=own,
        ),
        paper("oak", score("Oak", 87.5), code_url="javascript:alert(1)"),
    )
    assert column(db, "select code_url from papers order by title") == [own, None, OTHER]
    client, escaped = create_app(db, 10).test_client(), own.replace("&", "&amp;")
    (board_id,) = column(db, "select board_id from boards")
    ranked = client.get(f"/board/{board_id}").text.split('<td class="source">')[1:]
    links = [[url for url in (escaped, OTHER) if f'href="{url}"' in row] for row in ranked]
    assert links == [[escaped], [OTHER], [], [], []]
    ((paper_id,),) = rows(db, "select paper_id from papers where code_url = ?", own)
    assert f'href="{escaped}"' in client.get("/paper", query_string={"id": paper_id}).text
    assert own in run("show", paper_id, "--db", db).stdout
