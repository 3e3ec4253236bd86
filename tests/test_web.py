import csv
import io
import json
import mimetypes
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import lxml.html
import pypdfium2
import pytest
import requests
from PIL import Image, ImageChops
from small_graph import NER, build, paper, score
from SPARQLWrapper import CSV, GET, JSON, POST, POSTDIRECTLY, TURTLE, XML, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed

from kgbuild.store import Store
from kgbuild.web.app import create_app

FOREVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@pytest.fixture(scope="module")
def small_db(tmp_path_factory):
    return build(tmp_path_factory.mktemp("web") / "graph.db")


@pytest.fixture
def db(small_db, tmp_path):
    return shutil.copy(small_db, tmp_path / "graph.db")


@pytest.fixture
def client(db):
    return create_app(db, timeout=30).test_client()


@contextmanager
def serving(db):
    command = [sys.executable, "-m", "kgbuild", "serve", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def url(small_db):
    with serving(small_db) as address:
        yield address


def first(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return (connection.execute(sql).fetchone() or [None])[0]


def page(client, path):
    response = client.get(path, follow_redirects=True)
    assert response.status_code == 200, path
    return lxml.html.fromstring(response.text)


def texts(tree, xpath):
    return [" ".join(element.text_content().split()) for element in tree.xpath(xpath)]


def board_path(db):
    return "/board/" + first(db, "select board_id from leaderboards where method = 'Cypress'")


def result_path(db, value):
    return "/result/" + first(db, f"select result_id from results where value = {value}")


def submit(client, path, headers=None, **fields):
    token = page(client, path).xpath("//input[@name='token']/@value")[0]
    return client.post(path, data={"token": token, **fields}, headers=headers)


def test_every_link_leads_to_a_page_with_no_markup_from_a_paper(client):
    waiting, seen = ["/", "/search?q=odd+<script>"], set()
    while waiting:
        path = waiting.pop()
        response = client.get(path, follow_redirects=True)
        assert response.status_code == 200, path
        if response.mimetype == "text/html":
            assert "\x1b" not in response.text
            tree = lxml.html.fromstring(response.text)
            assert tree.xpath("//script/@src") == ["/static/keys.js"]
            assert len(tree.xpath("//script")) == 1
            assert all(source.startswith("/") for source in tree.xpath("//@src | //link/@href"))
            links = {link.partition("#")[0] for link in tree.xpath("//a/@href")}
            links = {link for link in links if link.startswith("/") and "sort=" not in link}
            waiting += links - seen
            seen |= links
    kinds = {re.match(r"/\w*", path)[0] for path in seen}
    assert kinds >= {"/board", "/result", "/paper", "/entity", "/review", "/query"}


def test_home_counts_boards_in_the_task_tree(client):
    assert "Image Classification 4".lower() in map(
        str.lower, texts(page(client, "/"), "//*[@class='leaf']")
    )


def test_an_empty_graph_says_what_to_do(tmp_path):
    Store(tmp_path / "empty.db", create=True).close()
    client = create_app(tmp_path / "empty.db", timeout=30).test_client()
    for path in ("/", "/boards", "/papers"):
        assert "kgbuild ingest" in page(client, path).text_content()
    assert "Nothing is left" in page(client, "/review/next").text_content()


def test_a_board_sorts_filters_and_flags(client, db):
    path, scores = board_path(db), "//td[contains(@class, 'ranked')]/a"
    assert texts(page(client, path), scores) == ["93.1", "93.1", "91.20", "88.9"]
    board = page(client, path + "?runs=1")
    assert texts(board, scores) == ["93.1", "93.1", "91.20", "90.8", "88.9", "88.3"]
    assert texts(board, "//td/a[contains(@class, 'warn')]") == ["conflict"] * 2
    assert "mixes settings" in board.text_content()
    by_year = page(client, path + "?sort=year&since=2019&role=own&all=1")
    assert texts(by_year, scores) == ["91.20", "90.1", "93.1", "93.1"]
    table = client.get(path + "/download.csv?role=quoted&runs=1").data.decode("utf-8-sig")
    assert [row["F1"] for row in csv.DictReader(io.StringIO(table))] == ["88.9", "88.3"]
    assert r"\cite{ash2019alder}" in client.get(path + "/download.tex").text


def test_the_best_so_far_line_follows_the_metrics_direction(client, db):
    chart = page(client, board_path(db) + "?runs=1").xpath("//div[@class='plot']/svg")[0]
    points = {link.findtext("title"): link.find("use") for link in chart.xpath("a")}
    assert points["Alder: 90.8 (2022, reproduced)"].get("href") == "#reproduced"
    records = ["OakTag: 88.9 (2015, quoted)", "Alder: 91.20 (2019, own)", "Birch: 93.1 (2021, own)"]
    assert set(chart.xpath("line[@class='best']/@y2")) == {points[r].get("y") for r in records}
    errors = "/board/" + first(db, "select board_id from boards where dataset = 'CIFAR-10'")
    assert texts(page(client, errors), "//text[@class='record']") == ["Yew 3.2"]


@pytest.mark.parametrize(
    "arguments", ["since=soon", "since=inf", "sort=x", "role=x", "max_params=big", "confidence=nan"]
)
def test_a_wrong_filter_is_explained(client, db, arguments):
    assert client.get(f"{board_path(db)}?{arguments}").status_code == 400


def test_a_paper_shows_its_mentions_entities_and_relations(client):
    paper = page(client, "/paper?id=arxiv:1901.00001")
    assert texts(paper, "//article//a") == ["Alder", "CoNLL 2003 (English)"]
    assert "Alder is tested on CoNLL 2003 (English). It prunes" in paper.text_content()
    assert len(texts(paper, "//dd/a")) == len(texts(paper, "//*[@aria-label='Relations']//a")) == 4


def test_a_correction_holds_only_the_edited_fields(client, db):
    path = result_path(db, 35.0)
    form = page(client, path).get_element_by_id("correction")
    fields = dict(form.form_values())
    assert "No field was changed" in client.post(path, data=fields).text
    assert client.post(path, data=fields | {"value": "high"}).status_code == 400
    assert client.post(path, data=fields | {"params": "8B", "setting": ""}).status_code == 303
    assert first(db, "select params from results where value = 35 and setting is null") == 8e9
    assert first(db, "select count(*) from corrections, json_each(changes)") == 2


def test_an_odd_character_in_a_name_is_not_taken_for_an_edit(client, db):
    path = "/result/" + first(db, "select result_id from results where value = 1.5")
    form = page(client, path).get_element_by_id("correction")
    client.post(path, data=dict(form.form_values()) | {"value": "2.5", "meant": "2.5"})
    assert json.loads(first(db, "select changes from corrections")) == {"value": 2.5}


def test_the_chart_says_how_many_rows_have_no_year(tmp_path):
    stored = [paper(n, f"P{n}", [], 2020 + n, [score(f"M{n}", f"9{n}", NER)]) for n in range(3)]
    stored[2][0].year = stored[2][0].arxiv_id = None
    db = build(tmp_path / "graph.db", stored)
    tree = page(
        create_app(db, 1).test_client(), "/board/" + first(db, "select board_id from boards")
    )
    assert "showing 2 of 3; 1 with no year" in texts(tree, "//figcaption")[0]


def test_a_rejection_can_be_undone(client, db):
    path = result_path(db, 61.0)
    submit(client, path, action="reject")
    assert first(db, "select max(value) from leaderboards where dataset = 'GSM8K'") == 58.2
    submit(client, path, undo=page(client, path).xpath("//button[@name='undo']/@value")[0])
    assert first(db, "select max(value) from leaderboards where dataset = 'GSM8K'") == 61.0


def test_a_change_is_accepted_only_from_its_own_pages(client, db):
    path = result_path(db, 61.0)
    assert client.post(path, data={"action": "reject"}).status_code == 403
    assert submit(client, path, action="reject", token="é").status_code == 403
    for headers in [
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert submit(client, path, headers, action="reject").status_code == 403
        assert client.get("/sparql?query=ASK{}", headers=headers).status_code == 403
    assert client.get(path + "?action=reject").status_code == 200
    assert first(db, "select count(*) from corrections") == 0


@pytest.mark.parametrize("path", ["/", "/sparql?query=ASK{}", "/static/style.css", "/nothing"])
def test_another_host_name_is_refused(url, path):
    response = requests.get(url + path, headers={"Host": "elsewhere.invalid"}, timeout=60)
    assert (response.status_code, response.text[:24]) == (400, "This server answers only")


def test_no_file_is_served_or_run(client, db, tmp_path):
    for path in ("/static/../app.py", "/static/..%2Fapp.py", result_path(db, 61.0) + "/crop.png"):
        assert client.get(path).status_code == 404
    (tmp_path / "private.sql").write_text("SELECT 'private ' || 'words'")
    answer = client.post("/query", data={"q": str(tmp_path / "private.sql")})
    assert "private words" not in answer.text


def test_a_runaway_query_is_stopped_and_the_server_goes_on(db):
    app = create_app(db, timeout=0.3)
    client = app.test_client()
    assert "limit" in texts(page(client, "/query?q=" + FOREVER.replace("+", "%2B")), "//pre")[0]
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    assert client.post("/sparql", data={"query": endless}).status_code == 503
    app.config["QUERY_TIMEOUT"] = 30
    assert texts(page(client, "/query?q=select count(*) from papers"), "//td") == ["6"]


def test_an_example_runs_on_the_query_page(client):
    example = page(client, "/query?example=best-per-dataset&language=sparql")
    answer = client.post("/query", data=dict(example.forms[-1].form_values()))
    assert "Yew" in texts(lxml.html.fromstring(answer.text), "//td")


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph")  # SPARQLWrapper's use of rdflib
def test_sparql_speaks_the_protocol(url):
    def ask(query, format, method=GET, directly=False):
        client = SPARQLWrapper(url + "/sparql", returnFormat=format)
        client.setQuery(query)
        client.setMethod(method)
        if directly:
            client.setRequestMethod(POSTDIRECTLY)
        return client.queryAndConvert()

    query = 'SELECT DISTINCT ?t { ?p dcterms:title ?t FILTER(STRSTARTS(?t, "Elm:") && ?t != "é") }'
    for how in [(GET,), (POST,), (POST, True)]:
        [binding] = ask(query, JSON, *how)["results"]["bindings"]
        assert binding["t"]["value"] == "Elm: Deep Woods"
    assert "Elm: Deep Woods" in ask(query, XML).toxml()
    assert ask(query, CSV).splitlines() == [b"t", b"Elm: Deep Woods"]
    assert ask("ASK { ?s ?p ?o }", JSON)["boolean"] is True
    assert b"Deep Woods" in ask("CONSTRUCT WHERE { ?p dcterms:title ?t }", TURTLE)
    assert len(ask("CONSTRUCT WHERE { ?p a kg:Paper }", XML)) == 6
    for refused in ("SELECT {", "DELETE WHERE { ?s ?p ?o }"):
        with pytest.raises(QueryBadFormed):
            ask(refused, JSON, POST)


def test_serve_explains_a_port_in_use_and_a_missing_folder(run, small_db):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("serve", "--port", taken.getsockname()[1], "--db", small_db)
    assert finished.exit_code == 2
    assert "is in use" in finished.stderr
    assert "no folder" in run("serve", "--db", small_db.parent / "nowhere" / "graph.db").stderr


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_the_crop_outlines_the_cell_until_the_file_changes(run, examples, tmp_path, rotation):
    pdf = tmp_path / "paper.pdf"
    with pypdfium2.PdfDocument(examples / "marrowspan.pdf") as document:
        for sheet in document:
            sheet.set_rotation(rotation)
        document.save(pdf)
    assert run("ingest", pdf, "--jobs", 1, "--device", "cpu").exit_code == 0
    client = create_app(tmp_path / "kgbuild.db", timeout=30).test_client()
    path = result_path(tmp_path / "kgbuild.db", "93.41 and table_id is not null")

    image = Image.open(io.BytesIO(client.get(path + "/crop.png").data))
    red, _, blue = image.split()
    box = ImageChops.difference(red, blue).getbbox()  # all else is grey
    outlined = red.crop(box)
    assert outlined.height < outlined.width < image.width / 3
    assert box[1] > image.height * 0.5  # the last row of an upright table, over its caption
    assert outlined.getextrema()[0] < 100  # there is ink inside the outline

    for replace in (lambda: shutil.copy(examples / "thistlenet.pdf", pdf), pdf.unlink):
        replace()
        assert client.get(path + "/crop.png").status_code == 404
        [marked] = texts(page(client, path), "//td[contains(@class, 'marked')]")
        assert marked.startswith("93.41")


@pytest.fixture
def browser_page():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page()
        browser.close()


def test_in_a_browser_from_search_to_correction(browser_page, example_db):
    tab, problems, requested = browser_page, [], []
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("pageerror", problems.append)
    tab.on("request", lambda request: requested.append(request.url))
    scores = tab.locator("td.ranked a")
    with serving(example_db) as url:
        tab.goto(url)
        tab.keyboard.press("/")
        tab.keyboard.type("conll 2003")
        tab.keyboard.press("Enter")
        tab.locator("main a[href^='/board/']").first.press("Enter")
        tab.wait_for_url("**/board/*")
        ranked = scores.all_inner_texts()
        assert ranked[0] == "93.41"

        tab.get_by_role("link", name="#", exact=True).click()
        tab.wait_for_url(re.compile("sort=-rank"))
        assert scores.all_inner_texts() == ranked[::-1]

        scores.last.click()
        tab.wait_for_url("**/result/*")
        assert tab.locator(".evidence img").evaluate("image => image.naturalWidth") > 300

        tab.get_by_text("Correct it").click()
        tab.get_by_label("Value").fill("93.14")
        tab.get_by_role("button", name="Save the correction").click()
        tab.get_by_role("button", name="Yes, save 93.14").click()
        assert "93.14" in tab.get_by_role("status").inner_text()
        tab.locator(".eyebrow a").click()
        tab.wait_for_url("**/board/*")
        assert "93.14" in scores.all_inner_texts()

        board = tab.url
        tab.set_viewport_size({"width": 360, "height": 700})
        tab.emulate_media(color_scheme="dark")
        for address in (board, url, url + "/review", url + "/review/next", url + "/query"):
            tab.goto(address)
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360, address
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 26)"
    assert problems == []
    assert all(address.startswith(url) for address in requested)


def test_static_files_have_their_types_whatever_the_system_says(db):
    for ending in (".js", ".css"):
        mimetypes.add_type("text/plain", ending)  # as Windows' registry may
    client = create_app(db, timeout=30).test_client()
    for name, media_type in [("keys.js", "text/javascript"), ("style.css", "text/css")]:
        with client.get(f"/static/{name}") as response:
            assert response.mimetype == media_type
