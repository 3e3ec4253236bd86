"""The pages that correct results and tables."""

import io
import shutil
import threading
from urllib.parse import urlencode

import lxml.html
import pypdfium2
import pytest
from grid_papers import SCORES, by_value, id_of, paper, plain, read_as, unread
from PIL import Image
from stored_papers import column, linker, save
from werkzeug.serving import make_server

from kgbuild import Graph, read
from kgbuild.browse.legends import TableDetails
from kgbuild.document import Table
from kgbuild.extraction import Extraction
from kgbuild.read.source import Source as File
from kgbuild.store import ReadPaper, Source, reading
from kgbuild.store.records import Linked
from kgbuild.web import crop
from kgbuild.web.app import create_app

TABLE = "/table?paper=arxiv:2001.00316&id=t1"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kgbuild.db"


@pytest.fixture
def db(path):
    return save(path, paper("ash", SCORES, read=read_as(confidence=0.5)))


class Tab:
    """A page that stays as it was loaded, and sends its forms as a browser does."""

    def __init__(self, db, address):
        self.client = create_app(db, 10).test_client()
        self.open(address)

    def open(self, address):
        return self._show(self.client.get(address, follow_redirects=True))

    def _show(self, response):
        self.status, self.address = response.status_code, response.request.full_path
        self.tree = lxml.html.fromstring(response.text)
        return self

    def texts(self, xpath):
        return [" ".join(each.text_content().split()) for each in self.tree.xpath(xpath)]

    def follow(self, text):
        return self.open(self.tree.xpath("//a[normalize-space()=$text]/@href", text=text)[0])

    def press(self, label, times=1, **typed):
        button = self.tree.xpath("//button[starts-with(., $label)]", label=label)[0]
        (form,) = button.xpath("ancestor::form | //form[@id=$id]", id=button.get("form", "-"))
        data = dict(form.form_values()) | typed | {button.get("name"): button.get("value")}
        for _ in range(times):
            response = self.client.post(self.address, data=data, follow_redirects=True)
        return self._show(response)

    def field(self, name):
        return self.tree.xpath("//main//input[@name=$name]/@value", name=name)[0]


def result_tab(db, value=81.5):
    return Tab(db, f"/result/{id_of(db, value)}")


def test_confirm_saves_an_edit(db):
    result_tab(db).press("Confirm", metric="Precision")
    assert by_value(db, "metric", "confirmed") == {81.5: "Precision"}
    tab = Tab(db, TABLE).follow("Recall").press("Confirm the table", metric="AP")
    assert by_value(db, "metric", "confirmed and col = 2") == {71.5: "AP", 72.5: "AP", 73.5: "AP"}
    assert "nothing else was done" in tab.texts("//*[@role='alert']")[0]
    assert set(by_value(db, "1", "not confirmed")) == {82.5, 83.5}


@pytest.mark.parametrize("opened", [result_tab, lambda db: Tab(db, TABLE)])
def test_an_older_tab_reverts_nothing(db, opened):
    older, newer = opened(db), opened(db)
    newer.press("Save", dataset="Trunks")
    older.press("Save", subset="young")
    assert by_value(db, "dataset, subset")[81.5] == ("Trunks", "young")


@pytest.mark.parametrize("opened", [result_tab, lambda db: Tab(db, TABLE + "&col=1")])
def test_a_form_comes_back_filled_in_after_a_restart(db, opened):
    tab = opened(db)
    tab.client = create_app(db, 10).test_client()
    tab.press("Save", metric="AP", note="see its caption")
    assert (tab.status, tab.field("metric"), tab.field("note")) == (403, "AP", "see its caption")
    assert Graph(db).corrections() == []
    tab.press("Save")
    assert by_value(db, "metric")[81.5] == "AP"


@pytest.mark.parametrize("opened", [result_tab, lambda db: Tab(db, TABLE)])
@pytest.mark.parametrize("button", ["Save", "Confirm", "Reject"])
def test_a_double_click_makes_one_correction(db, opened, button):
    typed = {"subset": "young"} if button == "Save" else {}
    for _ in range(2):  # the same form again, after an undo, is no double click
        tab = opened(db).press(button, times=2, **typed)
        assert (tab.status, len(Graph(db).corrections())) == (200, 1)
        assert (tab.press("Undo", times=2).status, Graph(db).corrections()) == (200, [])


def test_a_value_that_the_cell_does_not_print_is_asked_about(db):
    tab = result_tab(db).press("Save", value="8.15", metric="AP")
    assert "The cell prints 81.5, not 8.15." in tab.texts("//*[@role='alert']")[0]
    assert Graph(db).corrections() == []
    tab.press("Yes, save")
    assert by_value(db, "metric", "corrected") == {8.15: "AP"}


def test_the_legend_is_written_where_it_holds_and_stays_text(path):
    markup = "<script>f(1)</script>"
    db = save(path, paper("ash", SCORES.replace("Elm", markup), captions=[markup + "\x1b[31m"]))
    tab = Tab(db, TABLE)
    assert tab.texts("//tr[1]/td[@class='said']") == ["", "", "F1", "Recall"]
    assert tab.texts("//td[@class='said first']") == ["", "Oak", markup, "Ash"]
    assert tab.texts("//p[contains(., 'All of it')]/*[contains(@class, 'tag')]") == ["Barkbench"]
    assert "Barkbench" in tab.tree.xpath("//datalist[@id='datasets']/option/@value")
    tab.follow(markup).press("Reject this row")
    for address in (tab.address, "/corrections", "/review"):
        tab.open(address)
        assert markup in tab.tree.text_content() and "\x1b" not in tab.tree.text_content()
        assert tab.tree.xpath("//script[not(@src)]") == []


def test_one_click_says_what_a_row_of_headings_names(path):
    def misread(grid, row, col, part):
        return plain(grid, row, col, part) | {"metric": "F1", "subset": f"{grid[0][col]}, ×10"}

    db = save(path, paper("ash", "Model | Pines | Birches\nOak | 81.5 | 71.5", read=misread))
    Tab(db, TABLE).follow("Pines").press("dataset")
    assert by_value(db, "dataset, subset") == {81.5: ("Pines", "×10"), 71.5: ("Birches", "×10")}


def test_a_table_with_no_results_is_given_a_legend(path):
    db = save(path, paper("ash", SCORES, read=unread))
    Tab(db, TABLE).press("Read 6 numbers", dataset="Trunks")
    assert by_value(db, "method, dataset, metric")[72.5] == ("Elm", "Trunks", "Recall")


def test_review_goes_by_what_a_table_would_change(path):
    def one(name, value, **names):
        return paper(name, f"M | F1\n{name} | {value}", read=read_as(**names))

    db = save(
        path,
        paper("ash", SCORES, read=read_as(dataset="Trunks", confidence=0.5)),
        one("elm", 91.5, confidence=0.92),
        one("fir", 92.5, confidence=0.9),
        one("yew", 93.5, confidence=0.7),
    )
    tab = Tab(db, "/review")
    assert [title[:3] for title in tab.texts("//td[@class='source']")] == [
        *("Yew", "Fir", "Elm", "Ash")
    ]

    def shown():
        return tab.texts("//*[@class='eyebrow']/a")[1][:3], tab.tree.xpath("//progress/@value")[0]

    tab.open("/review/next").follow("Skip")
    assert shown() == ("Fir", "0")
    assert tab.follow("Undo") and shown() == ("Yew", "0")
    tab.follow("Skip").press("Reject the table")
    assert shown()[1] == "1"
    assert tab.texts("//*[@role='status']")[0].startswith("Rejected Table 1 (1 result)")
    assert tab.press("Undo") and shown() == ("Fir", "0")
    tab.press("Reject the table").press("Confirm the table").press("Confirm the table")
    assert tab.texts("//h1") == ["Review 1 table"]
    assert "3 of 4 tables checked" in tab.texts("//main")[0]

    listed = tab.open("/corrections").texts("//main//li/div/a")
    assert [text.split()[0] for text in listed] == ["Confirmed", "Confirmed", "Rejected"]
    tab.press("Undo")
    assert column(db, "select count(*) from corrections") == [2]


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_crop_holds_the_caption_and_opens_the_page(examples, path, rotation):
    pdf = path.with_name("paper.pdf")
    with pypdfium2.PdfDocument(examples / "marrowspan.pdf") as document:
        for sheet in document:
            sheet.set_rotation(rotation)
        document.save(pdf)
    source = Source(path=str(pdf), format="pdf", sha256=File(pdf, "pdf", (pdf,)).digest())
    stored = ReadPaper(read(pdf), Extraction(legends=[]), Linked(linker().version, [], []))
    (paper_id,) = column(save(path, (source, stored)), "select paper_id from papers")
    with reading(path) as connection:
        details = TableDetails.load(connection, paper_id, "t1")
    (page,) = crop.pages(details.table)
    box = crop.region(crop.of_table(details, page)).box
    with pypdfium2.PdfDocument(pdf) as document:
        sheet = document[page - 1]
        size = [round(side) for side in sheet.get_size()]
        to_page = pypdfium2.PdfPosConv(sheet, (0, 0, *size, 0)).to_page
        corners = to_page(int(box.left), int(box.top)), to_page(int(box.right), int(box.bottom))
        (left, right), (bottom, top) = map(sorted, zip(*corners, strict=True))
        inside = " ".join(sheet.get_textpage().get_text_bounded(left, bottom, right, top).split())
    assert f"Table 1: {details.table.caption}" in inside
    assert all(cell.text in inside for cell in details.table.cells if cell.row == 0)

    tab = Tab(path, "/table?" + urlencode({"paper": paper_id, "id": "t1"}))
    whole = Image.open(io.BytesIO(tab.client.get(tab.tree.xpath("//figure/a/@href")[0]).data))
    assert whole.width / whole.height == pytest.approx(min(size) / max(size), abs=0.01)


def test_in_a_browser_a_misread_table_is_mended_in_four_actions(path):
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    def misread(grid, row, col, part):
        return plain(grid, row, col, part) | {"metric": ["F1", "AP"][col - 1], "confidence": 0.5}

    db = save(path, paper("ash", SCORES, read=misread))
    server = make_server("127.0.0.1", 0, create_app(db, 10), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        with sync_playwright() as playwright:
            tab, problems = playwright.chromium.launch(executable_path=chromium).new_page(), []
            tab.on("console", lambda message: problems.append(message.text))
            tab.goto(f"http://127.0.0.1:{server.port}/review/next")

            tab.get_by_role("link", name="Recall").click()
            tab.wait_for_selector("input[name=metric]:focus")
            tab.keyboard.type("Recall")
            tab.keyboard.press("Enter")
            tab.wait_for_url("**done=1*")
            tab.get_by_role("button", name="Confirm the table").dblclick()

            tab.wait_for_url("**/review?*")
            assert "Confirmed Table 1 (6 results)" in tab.get_by_role("status").inner_text()
            tab.set_viewport_size({"width": 360, "height": 700})
            for address in (TABLE + "&row=0&col=1", "/corrections"):
                tab.goto(f"http://127.0.0.1:{server.port}{address}")
                assert tab.evaluate("document.documentElement.scrollWidth") <= 360, address
    finally:
        server.shutdown()
        server.server_close()
    assert problems == []
    assert len(Graph(db).corrections()) == 2
    assert column(db, "select metric from leaderboards order by value") == 3 * ["Recall"] + 3 * [
        "F1"
    ]


def test_a_click_on_a_shortened_subset_starts_at_the_subset(path):
    def read(grid, row, col, part):
        return plain(grid, row, col, part) | {"subset": grid[row][1].replace("Avg", "average")}

    scores = "Model | Part | F1\nOak | old | 81.5\nElm | Avg | 82.5"
    client = create_app(save(path, paper("ash", scores, read=read)), 10).test_client()
    page = lxml.html.fromstring(client.get(f"{TABLE}&row=2&col=1").text)
    assert page.xpath("//input[@autofocus]/@name") == ["subset"]


def test_a_papers_page_links_every_table_to_its_legend(path):
    source, read = paper("ash", SCORES, "Model | Kind\nOak | tree")
    read.document.tables.append(Table("t3", [], "3", "A picture of a table."))
    client = create_app(save(path, (source, read)), 10).test_client()
    page = lxml.html.fromstring(client.get("/paper?id=arxiv:2001.00316").text)
    links = page.xpath("//a[starts-with(@href, '/table?')]/@href")
    assert [client.get(link).status_code for link in links] == [200] * 3
