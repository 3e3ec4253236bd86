"""TEI files, and the Grobid client against a stand-in server on the loopback interface."""

import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from latex_samples import texts
from reportlab.pdfgen.canvas import Canvas

import kgbuild
from kgbuild.errors import ReadError
from kgbuild.read import grobid

TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>MarrowSpan, as Grobid reads it</title></titleStmt>
<sourceDesc><biblStruct><analytic><author><persName><forename>Ingrid</forename>
<surname>Falodun</surname></persName></author></analytic>
<idno type="arXiv">arXiv:2309.00001v3[cs.CL]</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><abstract><div><p>Short.</p></div></abstract></profileDesc></teiHeader>
<text><body><div><head n="3.1">Experiments</head>
<p><s>See <ref type="bibr" target="#b0">[3]</ref><ref type="foot">1</ref>.</s><s>Good.</s></p></div>
<figure type="table"><head>Table 1 :</head><label>1</label><figDesc>Run together.</figDesc>
<table><row><cell>Model</cell><cell>Dev F1 Test F1</cell></row>
<row><cell>QuillNet</cell><cell>94.81 91.62</cell></row></table></figure>
<figure type="table"><head>Table 2 :</head><figDesc>Only here.</figDesc>
<table><row><cell /><cell cols="2">F1</cell></row>
<row><cell>A <ref type="bibr" target="#b0">[3]</ref></cell><cell>1.0*</cell><cell>2.0</cell></row>
</table></figure></body>
<back><div type="references"><listBibl><biblStruct xml:id="b0"><analytic>
<title>QuillNet: Gated character memory for named entity recognition</title></analytic>
<monogr><imprint><date when="2021" /></imprint></monogr></biblStruct></listBibl></div></back>
</text></TEI>"""


def read_tei(folder, text):
    (folder / "paper.tei.xml").write_text(text, encoding="utf-8")
    return kgbuild.read(folder / "paper.tei.xml")


def test_a_tei_file(tmp_path):
    document = read_tei(tmp_path, TEI)
    assert (document.authors, document.arxiv_id, document.version) == (
        ["Ingrid Falodun"],
        "2309.00001",
        3,
    )
    assert [(each.heading, each.level, each.text) for each in document.sections] == [
        ("Abstract", 1, "Short."),
        ("Experiments", 2, "See [3]. Good."),
    ]
    table = document.tables[1]
    assert (table.number, texts(table)) == ("2", [["", "F1", "F1"], ["A [3]", "1.0", "2.0"]])
    assert {cell.bold for cell in table.cells} == {None}
    assert table.cells[1].citations == ("b0",)
    assert document.references[0].year == 2021


@pytest.mark.parametrize(
    ("pdf", "first_row"),
    [
        ("marrowspan.pdf", ["Model", "Dev F1", "Test F1"]),
        ("thistlenet.pdf", ["Model", "Dev F1 Test F1"]),
    ],
)
def test_a_tei_file_takes_better_tables_from_its_own_pdf_only(tmp_path, examples, pdf, first_row):
    abstract = kgbuild.read(examples / "marrowspan.pdf").sections[0].text
    shutil.copy(examples / pdf, tmp_path / "paper.pdf")
    document = read_tei(tmp_path, TEI.replace("Short.", abstract))
    assert texts(document.tables[0])[0] == first_row
    assert document.tables[1].caption == "Only here."


def test_entities_are_refused(tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    declaration = f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(ReadError, match="entities"):
        read_tei(tmp_path, TEI.replace("<TEI ", declaration + "<TEI ").replace("Short.", "&e;"))


@pytest.mark.parametrize(
    ("text", "cause"), [(TEI[:900], "well-formed"), ("<rss/>", "not TEI"), ("", "file is empty")]
)
def test_other_xml_is_refused(tmp_path, text, cause):
    with pytest.raises(ReadError, match=cause):
        read_tei(tmp_path, text)


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/api/isalive":
            self.reply(404, "")
        else:
            self.reply(*((200, "true") if self.accepts("text/plain") else (406, "")))

    def accepts(self, produced):
        """Each of Grobid's routes produces one type, and answers 406 to a wish for another."""
        return any(each in self.headers.get("Accept", "*/*") for each in (produced, "*/*"))

    def do_POST(self):
        assert self.path == "/api/processFulltextDocument"
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.accepts("application/xml"):
            self.reply(406, "")
        elif answer := self.server.answers.pop(0):
            self.reply(*answer)
        else:
            self.server.test_over.wait()

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(grobid, "PAUSE", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.test_over = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.test_over.set()
        server.shutdown()


def test_grobid_gives_the_text_and_each_table_comes_from_the_better_reader(server, examples):
    server.answers = [(503, ""), (200, TEI)]
    document = kgbuild.read(examples / "marrowspan.pdf", grobid=server.url)
    assert document.title == "MarrowSpan, as Grobid reads it"
    first, second = document.tables
    assert texts(first)[2] == ["QuillNet [3]", "94.81", "91.62"]
    assert first.grid()[2][0].citations == ("b0",)
    assert (second.table_id, second.caption) == ("t2", "Only here.")
    sent = server.requests[-1]
    assert re.findall(rb'name="consolidate\w+"\s+(\d)', sent) == [b"0"] * 3
    assert (examples / "marrowspan.pdf").read_bytes() in sent


def test_a_larger_table_from_grobid_is_not_a_better_one(server, examples):
    extra = "<row><cell>From the next table</cell><cell>1.0</cell></row>" * 30
    server.answers = [(200, TEI.replace("</table>", extra + "</table>", 1))]
    document = kgbuild.read(examples / "marrowspan.pdf", grobid=server.url)
    assert len(document.tables[0].grid()) == 5


@pytest.mark.parametrize(
    ("printed", "row"),
    [
        ("1.0-2.0", ["A [3]", "1.0", "2.0"]),
        ("1.0 × 10", ["A", "1.0 × 10"]),  # one score, however it is written
        ("1.0-7.7", ["A", "1.0-7.7"]),  # Grobid's lacks a score
    ],
)
def test_grobids_table_replaces_only_one_whose_columns_ran_together(server, tmp_path, printed, row):
    pdf = Canvas(str(tmp_path / "paper.pdf"))
    pdf.drawString(72, 700, "Table 2: Scores of the models on the test set.")
    for index, (name, scores) in enumerate([("Model", "F1"), *[("A", printed)] * 3]):
        pdf.drawString(80, 670 - 15 * index, name)
        pdf.drawString(200, 670 - 15 * index, scores)
    pdf.lines([(72, y, 300, y) for y in (685, 666, 618)])
    for index in range(20):
        pdf.drawString(72, 560 - 14 * index, "These words are the running text of a paper. " * 2)
    pdf.save()
    assert [table.number for table in kgbuild.read(tmp_path / "paper.pdf").tables] == ["2"]
    server.answers = [(200, TEI)]
    document = kgbuild.read(tmp_path / "paper.pdf", grobid=server.url)
    assert texts(document.tables[0])[1] == row


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(204, "")], "no text"),
        ([(500, "[NO_BLOCKS] PDF parsing resulted in empty content")], "probably a scan"),
        ([(503, "")] * grobid.ATTEMPTS, "still busy"),
    ],
)
def test_failures_name_the_cause(server, examples, answers, cause):
    server.answers = list(answers)
    with pytest.raises(ReadError, match=cause):
        kgbuild.read(examples / "marrowspan.pdf", grobid=server.url)
    assert len(server.requests) == len(answers)


def test_a_silent_server_times_out(server, examples, monkeypatch):
    monkeypatch.setattr(grobid, "TIMEOUT", 0.1)
    server.answers = [None]
    with pytest.raises(ReadError, match="did not answer"):
        kgbuild.read(examples / "marrowspan.pdf", grobid=server.url)


def test_a_server_that_is_down_is_named_with_the_command_that_starts_it(server, examples, run):
    server.shutdown()
    server.socket.close()
    with pytest.raises(ReadError, match=r"no Grobid server answers.*docker run"):
        kgbuild.read(examples / "marrowspan.pdf", grobid=server.url)
    finished = run("ingest", examples, "--grobid", server.url)
    [message] = finished.stderr.splitlines()
    assert (finished.exit_code, "docker run" in message) == (2, True)


@pytest.mark.parametrize("kind", ["", ' type="table"'])
def test_a_table_with_no_cells_is_named(tmp_path, kind):
    figure = f"<figure{kind}><head>Table 3 :</head><figDesc>Scores. A 1.0</figDesc></figure>"
    document = read_tei(tmp_path, TEI.replace("</body>", figure + "</body>"))
    assert document.notices == ["Grobid gave no cells for Table 3"]
