import pytest
from latex_samples import texts

import kgbuild
from kgbuild.errors import ReadError

PAGE = """<html><head><title>[2101.00001v2] Tiny Nets</title><script>var x = 1</script></head><body>
<nav>Site menu</nav><article class="ltx_document">
<h1 class="ltx_title ltx_title_document">Tiny Nets</h1>
<div class="ltx_authors"><span class="ltx_personname">Ada Quíll<sup>1</sup> Bo Li<br>Reed University
</span></div>
<div class="ltx_abstract"><h6 class="ltx_title">Abstract</h6><p class="ltx_p">Short.</p></div>
<section class="ltx_section"><h2 class="ltx_title"><span class="ltx_tag">1 </span>Results</h2>
<div class="ltx_para"><p class="ltx_p">The <math><semantics><msub><mi>F</mi><mn>1</mn></msub>
<annotation>F_1</annotation></semantics></math> is high<span class="ltx_note">A note.</span>.
<span class="ltx_ERROR">\\oops</span><font class="notranslate">A translation.</font></p></div>
<figure class="ltx_table"><figcaption class="ltx_caption">
<span class="ltx_tag ltx_tag_table">Table 2: </span>Scores.</figcaption>
<table class="ltx_tabular"><thead class="ltx_thead">
<tr class="ltx_tr"><th class="ltx_td" rowspan="2">Model</th>
<th class="ltx_td" colspan="2">F1</th></tr>
<tr class="ltx_tr"><th class="ltx_td">dev</th><th class="ltx_td">test</th></tr></thead>
<tr class="ltx_tr"><td class="ltx_td ltx_border_t">A <cite>[<a href="#bib.bib1">1</a>]</cite></td>
<td class="ltx_td ltx_border_t">90.1<sup>†</sup></td><td class="ltx_td ltx_border_t"><math>
<mn mathvariant="bold">91.5</mn><mo>±</mo><mn>0.2</mn></math></td></tr></table></figure>
<figure class="ltx_table"><span class="ltx_tabular">
<span class="ltx_tr"><span class="ltx_td ltx_colspan ltx_colspan_2">Both</span></span>
<span class="ltx_tr"><span class="ltx_td">a</span><span class="ltx_td">b</span></span></span>
<figcaption class="ltx_caption"><span class="ltx_tag">Table 3: </span>Boxed.</figcaption></figure>
</section><section class="ltx_bibliography"><ul><li id="bib.bib1" class="ltx_bibitem">
<span class="ltx_tag">[1]</span><span class="ltx_bibblock">Cy Fern.</span>
<span class="ltx_bibblock">
Older nets.</span><span class="ltx_bibblock">In Proceedings, 2019.</span></li></ul></section>
</article></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_saved_page(tmp_path, encoding):
    (tmp_path / "page.html").write_text(PAGE, encoding=encoding)
    document = kgbuild.read(tmp_path / "page.html")
    assert (document.title, document.authors) == ("Tiny Nets", ["Ada Quíll", "Bo Li"])
    assert (document.arxiv_id, document.version, document.year) == ("2101.00001", 2, 2021)
    assert [(section.heading, section.text) for section in document.sections] == [
        ("Abstract", "Short."),
        ("Results", "The F1 is high."),
    ]
    scores, boxed = document.tables
    assert (scores.number, scores.caption, scores.rules, scores.section) == (
        "2",
        "Scores.",
        (2,),
        1,
    )
    assert texts(scores) == [
        ["Model", "F1", "F1"],
        ["Model", "dev", "test"],
        ["A [1]", "90.1", "91.5 ± 0.2"],
    ]
    name, dev, test = scores.grid()[2]
    assert (name.citations, dev.marks, dev.bold, test.bold) == (("bib.bib1",), "†", False, True)
    assert (boxed.caption, texts(boxed)) == ("Boxed.", [["Both", "Both"], ["a", "b"]])
    assert [(each.key, each.title) for each in document.references] == [("bib.bib1", "Older nets")]


@pytest.mark.parametrize("content", ["\n", "<html><body>404 Not Found</body></html>"])
def test_another_page_is_refused(tmp_path, content):
    (tmp_path / "page.html").write_text(content)
    with pytest.raises(ReadError, match="not a paper from ar5iv"):
        kgbuild.read(tmp_path / "page.html")


def test_a_page_that_is_cut_off_is_refused(tmp_path):
    (tmp_path / "page.html").write_text(PAGE[: PAGE.index("91.5") + 1], encoding="utf-8")
    with pytest.raises(ReadError, match="cut off"):
        kgbuild.read(tmp_path / "page.html")


def read_with(folder, old, new):
    (folder / "page.html").write_text(PAGE.replace(old, new, 1), encoding="utf-8")
    return kgbuild.read(folder / "page.html")


def test_a_large_embedded_image_does_not_end_the_page(tmp_path):
    image = f'<img src="data:image/png;base64,{"A" * 11_000_000}">'
    assert len(read_with(tmp_path, "<figure", image + "<figure").tables) == 2


@pytest.mark.parametrize("depth", [1500, 5000])
def test_a_page_that_is_nested_too_deeply_is_refused_not_cut(tmp_path, depth):
    with pytest.raises(ReadError, match="nested"):
        read_with(tmp_path, "<figure", "<div>" * depth + "</div>" * depth + "<figure")


def test_two_scores_parted_by_a_colour_stay_two(tmp_path):
    document = read_with(tmp_path, "<sup>†</sup>", '<span style="color:gray">0.2</span>')
    assert texts(document.tables[0])[2][1] == "90.1 0.2"
