import gzip
import os
import shutil
import tarfile
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from reportlab.pdfgen.canvas import Canvas

import kgbuild
from kgbuild.read import arxiv
from kgbuild.read.discover import find_sources
from kgbuild.read.dispatch import read_source
from kgbuild.read.source import NotAPaper, ReadOptions

needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")
SECTION = r"\section{Results} It works well."


def paper(title, body=SECTION):
    return rf"\documentclass{{article}}\title{{{title}}}\begin{{document}}{body}\end{{document}}"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def found(folder, *paths):
    sources = find_sources(paths or [folder])
    return [s.path.relative_to(folder).as_posix() for s in sources if not s.problem]


TREE = {
    "tree/main.tex": paper("Ours", r"\input{sections/intro}\includegraphics{plot}"),
    "tree/sections/intro.tex": SECTION,
    "tree/sections/unused.tex": SECTION,
    "tree/example_paper.tex": paper("Formatting Instructions for a Venue"),
    "tree/example_paper.pdf": "",
    "tree/supplement.tex": paper("More on Ours"),
    "tree/old/main.tex": paper("Ours"),
    "tree/main.pdf": "",
    "tree/plot.pdf": "",
    "tree/figures/unused.pdf": "",
    "tree/refs.bib": "",
}
LAYOUTS = {
    "a tree is one paper": (TREE, ["tree"]),
    "lone files are many": (
        {"a.tex": paper("One"), "b.tex": paper("Two"), "c.tex": SECTION, "d.pdf": ""},
        ["a.tex", "b.tex", "c.tex", "d.pdf"],
    ),
    "one title, two papers": ({"a.tex": paper("One"), "b.tex": paper("One")}, ["a.tex", "b.tex"]),
    "papers that share macros": (
        {
            "a.tex": paper("A", r"\input{defs}"),
            "b.tex": paper("B", r"\input{defs}"),
            "defs.tex": "",
        },
        ["a.tex", "b.tex"],
    ),
    "a lone file hides no neighbour": (
        {"a.tex": paper("One"), "a.bib": "", "b/main.tex": paper("Two"), "c/paper.pdf": ""},
        ["a.tex", "b/main.tex", "c/paper.pdf"],
    ),
    "a draft hides no library": (
        {
            "draft.tex": paper("One", r"\includegraphics{resnet.png}"),
            "00README.txt": "",
            "imagenet/resnet.pdf": "",
        },
        ["draft.tex", "imagenet/resnet.pdf"],
    ),
    "a lone file needs no documentclass": ({"x/p.tex": "Text.", "x/notes.json": ""}, ["x/p.tex"]),
    "a commented input takes nothing in": (
        {"a.tex": paper("One", "% \\input{b}\n"), "b.tex": paper("Two")},
        ["a.tex", "b.tex"],
    ),
    "files that input each other": (
        {"x/a.tex": paper("One", r"\input{b}"), "x/b.tex": r"\input{a}"},
        ["x"],
    ),
    "UTF-16": (
        {"x/a.tex": paper("One", r"\input{b}").encode("utf-16"), "x/b.tex": SECTION},
        ["x"],
    ),
    "arXiv's folder is one paper": (
        {"2101.00001v2/a.tex": paper("One"), "2101.00001v2/b.tex": paper("Two")},
        ["2101.00001v2"],
    ),
    "Zotero": (
        {"AB12/Müller et al. - Titel.PDF": "", "AB12/.zotero-ft-cache": "", "AB12/._x.pdf": ""},
        ["AB12/Müller et al. - Titel.PDF"],
    ),
    "archives, but not data": (
        {
            "a.tar.gz": "",
            "b.zip": "",
            "2101.00001.gz": "",
            "data.csv.gz": "",
            "2101.00002": "%PDF-",
        },
        ["2101.00001.gz", "2101.00002", "a.tar.gz", "b.zip"],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_folders_as_people_keep_them(layout, tmp_path):
    files, papers = LAYOUTS[layout]
    assert found(write(tmp_path, files)) == papers


def test_a_shell_glob_over_a_tree_gives_its_main_file(tmp_path):
    write(tmp_path, {"main.tex": paper("One", r"\input{intro}"), "intro.tex": SECTION})
    assert found(tmp_path, *tmp_path.glob("*.tex")) == ["main.tex"]


def test_a_change_to_an_input_file_changes_the_stamp_and_a_neighbour_does_not(tmp_path):
    def stamp_after(files):
        return find_sources([write(tmp_path, files)])[0].stamp()

    first = stamp_after({"a.tex": paper("A", r"\input{t/x}"), "t/x.tex": "1", "b.tex": paper("B")})
    assert stamp_after({"c.tex": paper("C")}) == first
    assert stamp_after({"t/x.tex": "22"}) != first


def test_notes_in_a_tree_are_no_part_of_its_content_but_an_input_of_any_kind_is(tmp_path):
    def digest_after(files):
        return find_sources([write(tmp_path, files)])[0].digest()

    first = digest_after({"a.tex": paper("A", r"\input{scores.txt}"), "scores.txt": "1"})
    assert digest_after({"todo.txt": "", "index/LOG": "x"}) == first
    assert digest_after({"scores.txt": "2"}) != first


@needs_links
def test_links_are_followed_once_and_never_upwards(tmp_path):
    write(tmp_path, {"library/a/one.pdf": "", "elsewhere/two.pdf": "", "private.pdf": ""})
    library = tmp_path / "library"
    (library / "a/loop").symlink_to(library)
    (library / "up").symlink_to(tmp_path)
    (library / "same").symlink_to(library / "a")
    (library / "out").symlink_to(tmp_path / "elsewhere")
    (library / "itself").symlink_to(library / "itself")
    os.mkfifo(library / "pipe.pdf")
    assert found(tmp_path, library) == ["elsewhere/two.pdf", "library/a/one.pdf"]


@needs_links
def test_a_link_to_a_main_file_finds_its_inputs(tmp_path):
    (write(tmp_path, TREE) / "link.tex").symlink_to(tmp_path / "tree/main.tex")
    assert kgbuild.read(tmp_path / "link.tex").sections[-1].text == "It works well."


def test_a_figure_that_no_file_uses_is_still_no_paper(tmp_path):
    canvas = Canvas(str(tmp_path / "curve.pdf"), pagesize=(300, 200))
    canvas.drawString(20, 20, "Accuracy")
    canvas.save()
    figure, _ = find_sources([write(tmp_path, {"main.tex": paper("One")})])
    with pytest.raises(NotAPaper, match="figure"):
        read_source(figure, ReadOptions())
    assert kgbuild.read(tmp_path).title == "One"


def test_every_form_of_a_tree_reads_alike(tmp_path):
    tree = write(tmp_path, TREE) / "tree"
    with tarfile.open(tmp_path / "source.tar.gz", "w:gz") as archive:
        archive.add(tree, ".")
    with zipfile.ZipFile(tmp_path / "source.zip", "w") as archive:
        for name in TREE:
            archive.write(tmp_path / name, name)
    document = kgbuild.read(tree)
    assert (document.title, document.sections[-1].text) == ("Ours", "It works well.")
    for form in ("source.tar.gz", "source.zip", "tree/main.tex"):
        assert kgbuild.read(tmp_path / form) == document


@pytest.mark.parametrize(
    ("name", "identity"),
    [
        ("2101.00001v2.tex", ("2101.00001", 2)),
        ("2101.00001/main.tex", ("2101.00001", None)),
        ("arXiv-1409.3215v3.tex", ("1409.3215", 3)),
        ("cs_0112017v1.tex", ("cs/0112017", 1)),
        ("2023.01234.tex", (None, None)),
        ("notes on 2101.00001.tex", (None, None)),
    ],
)
def test_only_a_name_as_arxiv_gives_it_is_an_identity(name, identity, tmp_path):
    document = kgbuild.read(write(tmp_path, {name: paper("One")}) / name)
    assert (document.arxiv_id, document.version) == identity


def test_an_archive_of_several_papers_is_refused_not_cut_to_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.tex", paper("One"))
        archive.writestr("b.tex", paper("Two"))
    with pytest.raises(kgbuild.ReadError, match="holds 2 papers; ingest them"):
        kgbuild.read(tmp_path / "all.zip")


@pytest.mark.skipif(
    not (shutil.which("latexmlc") and shutil.which("bwrap")), reason="needs LaTeXML and bubblewrap"
)
def test_a_paper_on_which_latexml_fails_falls_back_and_says_so(tmp_path):
    unknown = " ".join(rf"\no{a}{b}" for a in "abcdefghijkl" for b in "abcdefghijkl")
    write(tmp_path, {"a.tex": paper("One", SECTION + unknown)})
    document = kgbuild.read(tmp_path / "a.tex", latexml=True)
    assert document.title == "One"
    assert document.notices[0].startswith("read with the built-in reader, because LaTeXML failed")


@pytest.fixture
def arxiv_requests(monkeypatch, examples):
    """A stand-in for arXiv on the loopback interface. Gives the paths and times of its requests."""
    replies = {
        "/src/2101.00001": (200, gzip.compress(paper("From Source").encode())),
        "/src/2101.00002v1": (403, b""),
        "/pdf/2101.00002v1": (200, (examples / "marrowspan.pdf").read_bytes()),
        "/src/2101.00003": (503, b""),
        "/src/2101.00004": (200, b"<html>Are you a robot?</html>"),
        "/src/2101.00006v2": (200, b"%PDF-1.5"),
        "/src/2101.00007": (429, b""),
        "/src/2101.00008": (403, b""),
        "/pdf/2101.00008": (403, b""),
        "/src/2101.00009v1": (200, gzip.compress(b"%!PS-Adobe-2.0")),
        "/pdf/2101.00009v1": (200, (examples / "marrowspan.pdf").read_bytes()),
        "/src/2101.00010v1": (200, gzip.compress(b"%!PS-Adobe-2.0")),
        "/src/2101.00011": (503, b"", "1"),
        "/src/2101.00012": (429, b"", "Fri, 01 Jan 2100 00:00:00 GMT"),
    }
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, time.monotonic()))
            status, body, *pause = replies.get(self.path, (404, b""))
            self.send_response(status)
            if pause:  # and serve the paper after it
                self.send_header("Retry-After", *pause)
                replies[self.path] = replies["/src/2101.00001"]
            self.send_header("Content-Disposition", 'attachment; filename="arXiv-2101.00001v3.gz"')
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("KGBUILD_ARXIV_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(arxiv, "SECONDS_BETWEEN_REQUESTS", 0.05)
        yield requests
        server.shutdown()


@pytest.mark.parametrize(
    "request_",
    ["arXiv:2101.00001", "https://arxiv.org/abs/2101.00001?x=1", "arxiv.org/pdf/2101.00001.pdf"],
)
def test_arxiv_gives_the_source_and_its_version(request_, arxiv_requests):
    document = kgbuild.read(request_)
    assert (document.title, document.arxiv_id, document.version) == ("From Source", "2101.00001", 3)


def test_arxiv_gives_the_pdf_where_the_source_is_withheld(arxiv_requests):
    assert "Marrow" in kgbuild.read("arxiv:2101.00002v1").title
    assert [path for path, _ in arxiv_requests] == ["/src/2101.00002v1", "/pdf/2101.00002v1"]


@pytest.mark.parametrize(
    ("number", "cause", "requests"), [(3, "status 503", 3), (4, "web page", 1), (5, "no such", 2)]
)
def test_arxiv_failures_have_a_cause_and_keep_the_rate(number, cause, requests, arxiv_requests):
    start = time.monotonic()
    with pytest.raises(kgbuild.ReadError, match=cause):
        kgbuild.read(f"arxiv:2101.0000{number}")
    assert len(arxiv_requests) == requests
    assert arxiv_requests[-1][1] - start >= (requests - 1) * 0.05


def test_arxiv_is_given_the_pause_that_it_asks_for(arxiv_requests):
    assert kgbuild.read("arxiv:2101.00011").title == "From Source"
    assert arxiv_requests[1][1] - arxiv_requests[0][1] >= 1


@pytest.mark.parametrize(("number", "requests"), [("07", 3), ("08", 2), ("12", 1)])
def test_a_refusal_stops_all_fetching_and_is_told_once(run, arxiv_requests, number, requests):
    finished = run("ingest", f"arxiv:2101.000{number}", "arxiv:2101.00020", "arxiv:2101.00021")
    assert (finished.exit_code, finished.stderr.count("arXiv is refusing")) == (1, 1)
    assert "3 failed" in finished.stderr
    assert len(arxiv_requests) == requests


def test_the_pdf_takes_the_place_of_a_source_that_cannot_be_read(arxiv_requests, tmp_path):
    document = kgbuild.read("arxiv:2101.00009v1")
    assert "Marrow" in document.title
    assert "source cannot be read" in document.notices[0]
    graph = kgbuild.Graph(tmp_path / "graph.db")
    report = graph.ingest("arxiv:2101.00009v1", "arxiv:2101.00010v1", device="cpu")
    assert (report.read, len(report.failed)) == (1, 1)
    assert "nor can its PDF" in report.failed[0].cause
    assert "source cannot be read" in report.notices[0].cause
    arxiv_requests.clear()
    assert graph.ingest("arxiv:2101.00009v1", "arxiv:2101.00010v1").unchanged == 1
    assert [path for path, _ in arxiv_requests] == ["/pdf/2101.00010v1"]


def test_a_download_is_kept_and_not_fetched_again(arxiv_requests, tmp_path):
    graph = kgbuild.Graph(tmp_path / "graph.db")
    # What arrives is cut off, which spares this test the model.
    report = graph.ingest("arxiv:2101.00006v2", "arxiv:2101.00005")
    saved = tmp_path / "graph.downloads" / "2101.00006v2.pdf"
    assert sorted(dict(report.failed)) == [str(saved), "arxiv:2101.00005"]
    assert saved.read_bytes() == b"%PDF-1.5"
    arxiv_requests.clear()
    assert list(dict(graph.ingest("arxiv:2101.00006").failed)) == [str(saved)]
    assert arxiv_requests == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("arxiv:12", "no arXiv ID"),
        ("http://127.0.0.1/a.pdf", "only arXiv"),
        ("2101.00001", "write arxiv:"),
    ],
)
def test_other_addresses_are_not_fetched(text, cause, arxiv_requests):
    with pytest.raises(kgbuild.KgbuildError, match=cause):
        kgbuild.read(text)
    assert arxiv_requests == []
