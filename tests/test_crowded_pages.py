import csv
import io
import re
import shlex
import shutil
import subprocess
import threading
from urllib.parse import urlencode

import lxml.html
import pypdfium2
import pytest
from crowded_graph import FORECASTERS, HORIZONS, build_crowded, forecast_error
from small_graph import MARKUP, MATHS, NER, VISION, build, paper, score
from werkzeug.serving import make_server

import kgbuild
from kgbuild.browse.wording import size_in_name
from kgbuild.document import Reference
from kgbuild.web.app import create_app

RANKED = "//td[contains(@class, 'ranked')]/a"
METHODS = "//td[contains(@class, 'name')]/a[1]"
needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="pdflatex is not installed"
)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return build_crowded(tmp_path_factory.mktemp("crowded") / "graph.db")


@pytest.fixture(scope="module")
def app(db):
    return create_app(db, timeout=30)


@pytest.fixture(scope="module")
def get(app):
    def page(path, status=200):
        response = app.test_client().get(path)
        assert response.status_code == status, path
        is_page = response.mimetype == "text/html"
        return lxml.html.fromstring(response.text) if is_page else response.text.lstrip("\ufeff")

    return page


@pytest.fixture(scope="module")
def board(db):
    return lambda words: "/board/" + kgbuild.Graph(db).boards(words)[0]["board_id"]


@pytest.fixture(scope="module")
def url(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(15_000)
        yield page
        browser.close()


def texts(tree, xpath):
    return [" ".join(element.text_content().split()) for element in tree.xpath(xpath)]


def link(tree, text):
    return tree.xpath("//a[contains(., $text)]/@href", text=text)[0].partition("#")[0]


def compiled(folder, source, with_references=False):
    """The PDF's text. Nothing may stick out of its page."""
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode"]
    for program in [latex, ["bibtex"], latex, latex] if with_references else [latex]:
        done = subprocess.run([*program, "paper"], cwd=folder, capture_output=True, check=False)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"Overfull.*|Float too large.*", log)
    with pypdfium2.PdfDocument(folder / "paper.pdf") as document:
        return " ".join(page.get_textpage().get_text_range() for page in document)


@needs_latex
def test_from_the_home_page_to_a_compiled_table_and_its_evidence(tab, url, tmp_path):
    tab.goto(url)
    tab.get_by_role("link", name="Compare").click()
    for dataset in ("ETTh1 96 MSE", "weather"):
        with tab.expect_navigation():
            tab.get_by_label("Add a benchmark").fill(dataset)
            tab.keyboard.press("Enter")
    for label in ["ETTh1, 192 MSE", "Weather, 192 MSE", *FORECASTERS[:4]]:
        tab.get_by_role("checkbox", name=label).check()
    tab.get_by_label("Add methods").fill("elmtst")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Update the table").click()
    rows = [
        [forecast_error(method, data, at) for data in ("ETTh1", "Weather") for at in HORIZONS[:2]]
        for method in FORECASTERS[:5]
    ]
    assert tab.locator("a.score").all_inner_texts() == [value for row in rows for value in row]

    with tab.expect_download() as download:
        tab.get_by_role("link", name="Whole document").click()
    text = compiled(tmp_path, download.value.path().read_text(encoding="utf-8"), True)
    for number, (method, row) in enumerate(zip(FORECASTERS, rows, strict=False), 1):
        assert re.search(rf"{method}( 2M)? \[{number}\] {' '.join(row)}", text)
        assert f"{method} Foretells" in text

    tab.get_by_role("link", name=rows[2][3]).click()
    assert rows[2][3] in tab.locator("td.marked").first.text_content()


def test_ticked_rows_are_compared_on_the_boards_columns(tab, url, board):
    tab.goto(url + board("etth1 192 mse"))
    for method in ("CedarNet", "DLarch"):
        tab.get_by_label(f"Compare {method}").check()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Compare the ticked rows").click()
    assert tab.locator("a.score").all_inner_texts() == [
        forecast_error(method, "ETTh1", at) for method in ("CedarNet", "DLarch") for at in HORIZONS
    ]


def test_the_ranking_is_on_the_first_screen(tab, url, board):
    def right_and_bottom(selector):
        box = tab.locator(selector).first.bounding_box()
        return box["x"] + box["width"], box["y"] + box["height"]

    for width, height in (375, 667), (1280, 800):
        tab.set_viewport_size({"width": width, "height": height})
        for words in ("etth1 720 mse" if width < 1280 else "babel", "gsm8k accuracy"):
            tab.goto(url + board(words))
            right, bottom = right_and_bottom("td.ranked")
            assert right <= width and bottom < height * 0.7
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
            hidden = tab.locator(".ranking").evaluate("e => (e.scrollLeft = 9999, e.scrollLeft)")
            assert tab.locator("td.name").first.bounding_box()["x"] >= 0
            assert width < 1280 or not hidden  # so the source and year are in view


def test_back_and_the_data_menu_keep_boxes_and_rows_agreed(tab, url, board):
    tab.goto(url + board("etth1 96 mse") + "?role=own")
    tab.get_by_text("Filters", exact=False).first.click()
    tab.get_by_label("From year").fill("2021")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Apply").click()
    assert tab.locator("td.ranked").count() == 0
    tab.go_back()
    assert (tab.get_by_label("From year").input_value(), tab.locator("td.ranked").count()) == (
        "",
        7,
    )
    tab.locator("summary", has_text="Data").click()
    with tab.expect_navigation():
        tab.locator("a.chip", has_text="336").click()
    assert tab.url == url + board("etth1 336 mse") + "?role=own"


def test_parts_stand_side_by_side_and_metrics_a_click_away(get, board):
    page = get(board("weather 192 mse"))
    first_row = "//tbody/tr[1]//a[@class='score']"
    assert texts(page, first_row) == ["0.400", "0.401", "0.402", "0.403"]
    assert texts(get(link(page, "metrics side by side")), first_row) == ["0.401", "0.601"]
    assert "24 other parts" in get(board("babel")).text_content()


def test_doubtful_rows_are_a_click_away_and_confirmed_ones_marked(get, board, db, tmp_path):
    page = get(board("gsm8k accuracy"))
    assert "Too doubtful to rank: 1 result." in page.text_content()
    assert texts(page, RANKED)[0] == "90.25"
    doubted = get(link(page, "Show the doubtful"))
    assert texts(doubted, "//tbody/tr[1]/td")[:3] == ["", "Dubious doubtful", "99.0"]

    graph = kgbuild.Graph(shutil.copy(db, tmp_path))
    graph.confirm(graph.leaderboard("etth1 96 mse")[1]["result_id"])
    page = lxml.html.fromstring(
        create_app(graph.path, 1).test_client().get(board("etth1 96 mse")).text
    )
    assert texts(page, "//td[contains(., 'confirmed')]") == ["Birchformer ✓ confirmed"]


@pytest.mark.parametrize(
    ("arguments", "methods"),
    [
        ("setting=zero-shot", ["Mistral-7B"]),
        ("setting=CoT", ["Pythia 410M"]),
        ("setting=8 shots", ["Pythia 410M"]),
        ("condition=shots=zero", ["Mistral-7B"]),
        ("condition=prompting=cot&condition=shots=8-shot", ["Pythia 410M"]),
        ("min_params=7 billion", ["Mistral-7B"]),
        ("max_params=1bn", ["Pythia 410M"]),
    ],
)
def test_a_filter_is_understood_in_any_wording(get, board, arguments, methods):
    page = get(f"{board('gsm8k accuracy')}?{arguments}")
    assert texts(page, METHODS) == methods
    assert [row["method"] for row in csv.DictReader(io.StringIO(get(link(page, "CSV"))))] == methods


@pytest.mark.parametrize(
    ("field", "typed", "status", "hint"),
    [
        ("max_params", "7", 400, "needs a unit: 7B or 7M"),
        ("since", "last year", 400, "like 2021"),
        ("confidence", "90", 400, "0.9 or 90%"),
        ("setting", "greedy", 200, "They state: 18-shot (49); 0-shot (1)"),
        ("condition", "shots=3", 200, "They state: shots=18 (49)"),
    ],
)
def test_a_filter_that_cannot_work_has_a_hint_beside_it(get, board, field, typed, status, hint):
    page = get(f"{board('gsm8k accuracy')}?{urlencode({field: typed})}", status)
    assert hint in texts(page, f"//div[label/input[@value='{typed}']]/*[@role='alert']")[0]


def test_rows_that_state_no_year_or_size_are_counted(get, board, run, db):
    page = get(board("gsm8k accuracy") + "?since=2020&min_params=1B")
    assert texts(page, "//li[contains(., 'leave out')]") == [
        "The filters leave out 47 results with no size. Keep them",
        "The filters leave out 2 results with no year and no size. Keep them",
    ]
    assert len(texts(get(link(page, "Keep them")), RANKED)) == 50
    arguments = "leaderboard", "gsm8k accuracy", "--since", 2020, "--db", db
    assert "leave out 2 results with no year." in run(*arguments).stdout
    assert len(run(*arguments, "--unstated", "--format", "json").json()) == 51
    compared = run("compare", "-d", "gsm8k accuracy", "-m", "undated", "--since", 2020, "--db", db)
    assert "leave out 2 results with no year." in compared.stderr


def test_sizes_in_names():
    names = ["Llama2-13b", "GPT-2 (774M)", "phi_1.3B", "Mixtral 8x7B", "DQN 200M frames", "B4"]
    assert list(map(size_in_name, names)) == [13e9, 774e6, 1.3e9, None, None, None]


@needs_latex
def test_downloads_hold_every_filtered_row_and_fit_the_page(get, board, tmp_path):
    path = board("gsm8k accuracy")
    table = get(path + "/download.tex?since=2021&role=quoted&sort=method")
    assert re.findall(r"^ +(\d+) &", table, re.MULTILINE) == [str(n) for n in range(1, 50)]
    assert "Filters: year from 2021; role quoted." in table
    assert get(path + "/download.bib?since=2021").count("@misc") == 49
    wide = [("d", f"{data} {at} mse") for data in ("etth1", "weather") for at in HORIZONS]
    table += get("/compare/download.tex?" + urlencode([*wide, ("d", "gsm8k accuracy")]))
    start = "\\documentclass[12pt]{article}\\usepackage{booktabs}\\begin{document}\n"
    text = compiled(tmp_path, start + table + "\\end{document}")
    assert "42.25" in text and "0.463" in text
    assert set(re.findall(r"Table (\d+)", text)) == {"1", "2"}


def test_compare_explains_what_it_lacks(get):
    page = get("/compare?d=gsm8k+accuracy&d=wether&names=mistral,dubious,nobody")
    assert "Nearest: Weather" in texts(page, "//*[@role='alert']")[0]
    assert "nobody has no ranked score" in page.text_content()
    assert texts(page, "//a[@class='score']") == ["90.25"]
    table = get("/compare/download.csv?m=method:gumnet&d=weather+720+mae")
    assert table.splitlines()[1].startswith("GumNet,0.663,")


def test_a_comparison_keeps_to_one_table_one_spelling_and_one_reference(run, tmp_path):
    def quoting(number, year, *scores):
        cited = Reference("a", title="Ash Trees Tag Very Well", authors=["A. Ash"], year=year)
        quotes = [score(*each, role="quoted", cited="a") for each in scores]
        return paper(number, f"P{number}", [], 2024, quotes, references=[cited])

    stored = [
        quoting(1, 2022, ("ASHNet", "95.5", NER)),
        quoting(2, 2023, ("AshNet", "91.5", NER), ("AshNet", "41.5", MATHS)),
        quoting(0, 2022, ("AshNet", "41.5", MATHS)),
        quoting(3, 2022, ("AshNet", "71.5", VISION)),
    ]
    build(tmp_path / "kgbuild.db", stored)
    arguments = "compare", "-d", "conll", "-d", "gsm8k", "-d", "imagenet"
    row = run(*arguments, "--format", "markdown").stdout.splitlines()[2]
    assert row.replace("\\", "") == "| AshNet [1] | 91.5 (a) | 41.5 | 71.5 |"
    assert run(*arguments, "--bibtex").stdout.count("@misc") == 1
    [row] = run(*arguments, "--format", "json").json()
    assert kgbuild.Graph().show(row["GSM8K Accuracy result_id"]).result["title"] == "P2"


def test_compare_on_long_boards_offers_the_best_placed_and_finds_any_other(get, monkeypatch):
    monkeypatch.setattr("kgbuild.browse.comparison.MOST_ROWS_READ", 5)
    monkeypatch.setattr("kgbuild.browse.comparison._BEST_PLACED", 1)
    assert texts(get("/compare?d=etth1+96+mse"), "//a[@class='score']") == ["0.300", "0.310"]
    for asked in ("m=method:gumnet@0", "names=gumnet"):
        assert texts(get(f"/compare?d=etth1+96+mse&{asked}"), "//a[@class='score']") == ["0.360"]


def test_a_paper_is_shown_by_table(get, monkeypatch):
    monkeypatch.setattr("kgbuild.web.pages.PAPER_RESULTS", 20)
    page = get("/paper?id=arxiv:2301.00020")
    assert texts(page, "//nav[@aria-label='Tables']/a") == ["Table 2 · 218", "Table 3 · none"]
    first, second = (a[1:] for a in page.xpath("//nav[@aria-label='Tables']/a/@href"))
    assert "Scores of Mistral-7B." in page.get_element_by_id(first).text_content()
    assert re.search(
        "Sizes of the data.*(No scores|Not read)", texts(page, f"//*[@id='{second}']")[0]
    )
    assert len(page.find_class("score")) < 60
    assert len(get(link(page, "All 218 results")).find_class("score")) == 218


def test_an_entity_tells_scores_from_mentions_and_reaches_every_result(get):
    for entity_id in ("method:polyglot", "dataset:babel"):
        page = get(f"/entity/{entity_id}")
        assert texts(page, "//*[@id='scored']//li/a") == ["Tongues 30", "Tongues 31"]
        assert len(texts(page, "//*[@id='mentioning']//li/a")) == 27
    page = get("/entity/method:polyglot")
    assert "Results 1 to 50 of 60" in texts(page, "//h2")
    assert len({*texts(page, RANKED), *texts(get(link(page, "Next")), RANKED)}) == 60


@pytest.mark.parametrize(
    ("method", "shown"), [("Dubious", "doubtful Accuracy 99.0"), ("Trunk w/o bark", "ablation")]
)
def test_a_method_with_no_ranked_result_still_shows_it(get, run, db, method, shown):
    entity_id = kgbuild.Graph(db).show(method).entity["entity_id"]
    assert shown in texts(get(f"/entity/{entity_id}"), "//tbody/tr")[0]
    assert shown.split()[0] in run("show", method, "--db", db).stdout


def test_boards_lists_a_benchmark_once_and_filters(get):
    names = "//main//li//b"
    assert sorted(texts(get("/boards"), names)) == ["Babel", "ETTh1", "GSM8K", "Weather"]
    assert sorted(texts(get("/boards?q=forecast"), names)) == ["ETTh1", "Weather"]
    assert "24 more parts" in get("/boards?q=babel").text_content()


@pytest.mark.parametrize(
    "name",
    [
        "2301.00020",
        "arXiv: 2301.00020v2",
        "https://arxiv.org/pdf/2301.00020v1.pdf",
        "https://huggingface.co/papers/2301.00020",
        "https://doi.org/10.48550/arXiv.2301.00020",
        "DOI: 10.18653/v1/2023.ACL-long.7.",
        "https://doi.org/10.18653%2Fv1%2F2023.acl-long.7",
        "https://aclanthology.org/2023.acl-long.7/",
    ],
)
def test_search_finds_a_paper_by_its_id_or_link(get, run, db, name):
    assert texts(get("/search?" + urlencode({"q": name})), "//main//li/a") == ["Sums Surveyed"]
    [hit] = run("search", name, "--db", db, "--format", "json").json()
    assert hit["id"] == "arxiv:2301.00020"


@pytest.mark.parametrize("word", ["glossary", "yrassolg"])  # in the abstract; in a section only
def test_a_search_gives_its_total_and_the_rest(get, run, db, monkeypatch, word):
    monkeypatch.setattr("kgbuild.browse.fulltext.MOST_RANKED", 5)
    first = get(link(get(f"/search?q={word}"), "All 29 papers"))
    titles = texts(first, "//main//li/a") + texts(get(link(first, "Next")), "//main//li/a")
    assert len(titles) == len(set(titles)) == 29
    assert "Showing 10 of 29 papers" in run("search", word, "--db", db).stderr


def test_a_query_has_fields_an_address_and_a_download(get):
    example = get("/query?example=progress")
    assert {"leaderboards", "kg:value"} <= set(texts(example, "//dt/code"))
    form = example.forms[-1]
    assert (form.method, form.inputs["p.dataset"].value) == ("GET", "")
    text = "-- param top = 1\nselect value from results where method like :name limit :top"
    page = get("/query?" + urlencode({"q": text, "p.name": "GumNet", "p.top": 3}))
    assert len(texts(page, "//td")) == 3
    assert get(link(page, "CSV")).split() == ["value", *texts(page, "//td")]
    many = get("/query/download.csv?q=select 1 from papers, papers")
    assert len(many.split()) == 1 + 37 * 37


def test_a_new_path_says_what_to_do_until_it_has_a_graph(tmp_path):
    db = tmp_path / "my $graph.db"
    client = create_app(db, timeout=1).test_client()
    for path in ("/", "/boards", "/compare", "/query"):
        command = lxml.html.fromstring(client.get(path).text).findtext(".//pre").splitlines()[0]
        assert shlex.split(command)[-2:] == ["--db", str(db.resolve())]
    assert client.get("/sparql?query=ASK{}").status_code == 503
    assert not db.exists()
    build(db, [paper(1, "One", [], 2020, [score(MARKUP, "91.0", NER, setting=MARKUP)])])
    page = client.get("/compare?d=conll").text
    assert "91.0" in page and "<script>alert" not in page
