import io

import pytest

import kgbuild


@pytest.fixture
def graph(example_db):
    return kgbuild.Graph(example_db)


def test_read_stays_a_function_once_its_readers_are_imported(examples):
    assert kgbuild.read(examples / "marrowspan.pdf").tables
    assert "QuillNet" in kgbuild.read(str(examples / "quillnet")).title
    with pytest.raises(kgbuild.ReadError, match="holds 4 papers"):
        kgbuild.read(examples)


def test_a_leaderboard_has_the_rows_that_the_command_prints(graph, run):
    rows = graph.leaderboard("conll 2003")
    assert rows == run("leaderboard", "conll 2003", "--format", "json").json()
    assert (rows[0]["method"], rows[0]["F1"]) == ("MarrowSpan", 93.41)
    assert {row["role"] for row in graph.leaderboard("conll 2003", roles=["own"])} == {"own"}
    assert rows[0]["board_id"] in [board["board_id"] for board in graph.boards("conll 2003")]


def test_compare_search_and_show_find_a_method(graph):
    assert any(91.62 in row.values() for row in graph.compare("conll 2003", "QuillNet"))
    (paper,) = [hit for hit in graph.search("thistlenet") if hit["kind"] == "paper"]
    assert paper["name"] in repr(graph.show(paper["id"]))


def test_sql_sparql_and_export_see_one_graph(graph, tmp_path):
    assert graph.sql("select count(*) as n from papers where :all", {"all": 1}) == [{"n": 4}]
    assert graph.status().counts["papers"] == 4
    stream = io.BytesIO()
    graph.export("nt", stream)
    graph.export("nt", str(tmp_path / "graph.nt"))
    assert (tmp_path / "graph.nt").read_bytes() == stream.getvalue()
    triples = len(set(stream.getvalue().splitlines()))
    assert graph.sparql("select (count(*) as ?n) { ?s ?p ?o }") == [{"n": triples}]


def test_a_tilde_is_the_home_folder(graph, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    kgbuild.Graph("~/kgbuild.db").export("nt", "~/graph.nt")
    assert "QuillNet" in (tmp_path / "graph.nt").read_text(encoding="utf-8")


def test_only_ingest_creates_a_database(tmp_path):
    with pytest.raises(kgbuild.KgbuildError, match="no database"):
        kgbuild.Graph().leaderboard("conll")
    assert not list(tmp_path.iterdir())
