import http.server
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from graph_papers import AWKWARD, add_papers, title

from kgbuild import Graph
from kgbuild.graph.errors import QueryError, QueryTimeout
from kgbuild.graph.named import named_queries
from kgbuild.graph.sparql import run_sparql, serialize_sparql
from kgbuild.graph.sql import run_sql


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("query") / "graph.db"
    return add_papers(path, "alder", "birch", "cedar", "damson", "elm")


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_both_languages_count_the_same_results(run, db):
    sql = run("query", "sql", "select count(*) as n from results", "--db", db, "--format", "json")
    count = "SELECT (COUNT(*) AS ?n) { ?r a kg:Result }"
    sparql = run("query", "sparql", count, "--db", db, "--format", "json")
    assert sql.json() == sparql.json() == [{"n": 12}]


@pytest.mark.parametrize(
    ("name", "parameters", "count"),
    [
        ("best-per-dataset", {}, 4),
        ("best-per-dataset", {"dataset": "conll 2003"}, 1),
        ("results-under", {}, 6),
        ("results-under", {"branch": "VISION process"}, 1),
        ("results-under", {"branch": "AI process"}, 7),
        ("results-under", {"branch": "named entity recognition"}, 6),
        ("paper-results", {}, 1),
        ("paper-results", {"paper": "cedar"}, 4),
        ("paper-results", {"paper": "1901.00001"}, 1),
        ("paper-results", {"paper": "arxiv:2201.00004"}, 3),
        ("paper-results", {"paper": '" } #'}, 0),
    ],
)
def test_a_query_in_both_languages_agrees(db, name, parameters, count):
    rows = Graph(db).sql(name, parameters)
    assert rows == Graph(db).sparql(name, parameters)
    assert len(rows) == count


def test_the_best_follows_the_direction_of_the_metric(db):
    assert columns(Graph(db).sparql("best-per-dataset"), "dataset", "method", "value", "year") == [
        ("CIFAR-10", "Damson", 3.25, 2022),
        ("CoNLL-2003", "Elm", 93.0, 2023),
        ("OntoNotes 5.0", "Cedar", 89.5, 2021),
        ("Specks", "Damson", 1.5e-07, 2022),
    ]


ANSWERS = {
    "progress": (
        {"dataset": "conll"},
        "year method gain",
        [(2019, "Alder", None), (2020, "Birch", 1.75), (2023, "Elm", 0.75)],
    ),
    "beats": (
        {},
        "winner loser boards",
        [
            ("Birch", "Alder", 1),
            ("Cedar", "Alder", 1),
            ("Cedar", "Birch", 1),
            ("Damson", AWKWARD, 1),
        ],
    ),
    "conflicts": (
        {},
        "method value paper_id kind other_value",
        [("Alder", 90.8, "arxiv:2101.00003", "original", 90.5)],
    ),
    "datasets-together": (
        {"papers": 2},
        "first second papers",
        [("CoNLL-2003", "OntoNotes 5.0", 2)],
    ),
    "popular-datasets": ({"since": 2023}, "dataset papers", [("CoNLL-2003", 1)]),
    "most-cited": ({}, "title cited_by", [(title("alder"), 2), (title("birch"), 1)]),
    "most-quoted": ({}, "sources value title", [(2, 90.5, title("alder"))]),
    "reproductions": ({}, "method reported reproduced gap", [("Birch", 92.25, 91.75, -0.5)]),
    "needs-review": ({"top": 2}, "confidence", [(0.5,), (0.5,)]),
    "authors": ({"name": "quill"}, "author papers results boards_led", [("Ada Quill", 5, 8, 4)]),
}


@pytest.mark.parametrize(
    "query", [q for q in named_queries() if q.name in ANSWERS], ids=lambda q: q.name
)
def test_named_query(db, query):
    parameters, names, expected = ANSWERS[query.name]
    rows = getattr(Graph(db), query.language)(query.name, parameters)
    assert columns(rows, *names.split()) == expected


def test_list_shows_every_query_with_its_parameters(run):
    listed = run("query", "list", "--format", "json").json()
    assert {row["name"] for row in listed} == {
        *ANSWERS,
        "best-per-dataset",
        "results-under",
        "paper-results",
    }
    assert all(row["parameters"] and row["summary"].endswith(".") for row in listed)


def test_schema_lists_views_classes_and_properties(run, db):
    rows = run("query", "schema", "--db", db, "--format", "json").json()
    described = {(row["kind"], row["name"]): row["description"] for row in rows}
    assert described["view", "papers"].startswith("paper_id, title, authors, year")
    assert "xsd:decimal" in described["property", "kg:value"]
    assert ("class", "kg:Result") in described


def test_parameters_from_the_command_line(run, db):
    def ask(language, query, *assignments):
        options = [word for assignment in assignments for word in ("--param", assignment)]
        return run("query", language, query, *options, "--db", db, "--format", "json")

    assert len(ask("sql", "paper-results", "paper=2001.00020").json()) == 3
    assert len(ask("sparql", "best-per-dataset", "dataset=2003").json()) == 1
    above = "SELECT ?v { ?r kg:value ?v FILTER (?v > $least) } # $least"
    assert ask("sparql", above, "least=92.1").json() == [{"v": 92.25}]
    assert ask("sql", "select :a as a, ':a' as b", "a=x=y").json() == [{"a": "x=y", "b": ":a"}]
    assert "Did you mean dataset?" in ask("sql", "progress", "datset=x").stderr
    assert "takes a number" in ask("sql", "needs-review", "top=many").stderr
    assert "NAME=VALUE" in ask("sql", "progress", "conll").stderr
    assert "has no value" in ask("sql", "select :year").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_query_file_however_it_was_saved(run, db, tmp_path, encoding, newline):
    content = newline.join(["-- naïve", "select 'é ±' as x;", ""]).encode(encoding)
    (tmp_path / "my query.sql").write_bytes(content)
    options = ("--db", db, "--format", "json")
    assert run("query", "sql", tmp_path / "my query.sql", *options).json() == [{"x": "é ±"}]
    assert run("query", "sql", "-", *options, input=content).json() == [{"x": "é ±"}]


def test_ask_construct_and_describe(db):
    graph = Graph(db)
    assert graph.sparql("ASK { ?r kg:value 92.25 }") == [{"ask": True}]
    assert graph.sparql("ASK { ?r kg:value 1 }") == [{"ask": False}]
    built = graph.sparql("CONSTRUCT { ?p kg:year ?y } { ?p a kg:Paper ; kg:year ?y }")
    assert sorted(row["object"] for row in built) == [2019, 2020, 2021, 2022, 2023]
    assert title("elm") in [
        row["object"] for row in graph.sparql("DESCRIBE paper:arxiv:2301.00005")
    ]


def test_answers_for_the_sparql_protocol(db):
    query = "SELECT ?y { paper:arxiv:2301.00005 kg:year ?y }"
    media_type, body = serialize_sparql(db, query, ["text/html", "*/*"])
    assert media_type == "application/sparql-results+json"
    assert json.loads(body)["results"]["bindings"][0]["y"]["value"] == "2023"
    assert serialize_sparql(db, query, ["text/csv"], timeout=60)[1] == b"y\r\n2023\r\n"
    for accept, syntax in [([], "turtle"), (["application/rdf+xml"], "xml")]:
        _, body = serialize_sparql(db, "CONSTRUCT WHERE { ?p a kg:Paper }", accept)
        assert len(rdflib.Graph().parse(data=body, format=syntax)) == 5


def test_a_limit_says_that_rows_are_missing(db):
    for run_query, query in [
        (run_sql, "select 1 from papers"),
        (run_sparql, "SELECT * {?p a kg:Paper}"),
    ]:
        assert [
            (len(rows), rows.truncated) for rows in (run_query(db, query, limit=n) for n in (4, 5))
        ] == [(4, True), (5, False)]


@pytest.mark.parametrize(
    "statement",
    [
        "delete from result_rows",
        "/* select */ DELETE FROM result_rows RETURNING *",
        "with x as (select 1) delete from result_rows",
        "with x as (select 1) update results set value = 1",
        "with x as (select 1) insert into paper_search(paper_search) values ('rebuild')",
        "select 1; delete from result_rows",
        "create temp table t(x)",
        "attach '{folder}/other.db' as other",
        "explain attach '{folder}/other.db' as other",
        "; attach '{folder}/other.db' as other",
        "; vacuum into '{folder}/other.db'",
        "vacuum into '{folder}/other.db'",
        "pragma user_version = 9",
        "pragma writable_schema = on",
        "select load_extension('{folder}/other')",
    ],
)
def test_sql_that_does_not_only_read_is_refused(run, db, tmp_path, statement):
    before = db.read_bytes()
    finished = run("query", "sql", statement.format(folder=tmp_path), "--db", db)
    assert finished.exit_code == 2
    assert "only read" in finished.stderr
    assert db.read_bytes() == before
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("-- delete\nselect 'drop table; attach' as \"update\";", "drop table; attach"),
        ("select replace('a', 'a', 'b')", "b"),
        ("select sum(value) from json_each('[1, 2]')", 3),
        ("select count(*) from paper_search where paper_search match 'elm'", 1),
        ("select name from pragma_table_info('papers')", "paper_id"),
        (
            "with n(i) as (select 1 union select i + 1 from n limit 3) select max(i) from n",
            3,
        ),
    ],
)
def test_sql_that_only_reads_runs(db, query, value):
    assert run_sql(db, query).rows[0] == (value,)


@pytest.fixture
def endpoint():
    """A server of our own, which records every request."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_POST = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", requests
        server.shutdown()


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { sErViCe SILENT <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { SERVICESILENT<URL>{ ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { # comment\rSERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } } }", "SERVICE is refused"),
        ("PREFIX : <URL> PREFIX service: <x:> ASK { service:a { ?s ?p ?o } }", "Syntax error"),
        ("ASK { SERV\\u0049CE <URL> { ?s ?p ?o } }", "Syntax error"),
        ("ASK { FILTER(1<2)SERVICE#>\n<URL> { ?s ?p ?o } }", "line "),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "FROM is refused"),
        ("SELECT * FROM NAMED <URL> { GRAPH ?g { ?s ?p ?o } }", "FROM is refused"),
        ("LOAD <URL>", "only read"),
        ("PREFIX x: <URL> INSERT DATA { x:a x:b x:c }", "only read"),
        ("DELETE WHERE { ?s ?p ?o }", "only read"),
        ("SELECT * {} ; DROP ALL", "only read"),
    ],
)
def test_sparql_that_writes_or_reaches_out_is_refused(db, endpoint, query, reason):
    address, requests = endpoint
    with pytest.raises(QueryError, match=reason):
        run_sparql(db, query.replace("URL", address))
    assert requests == []


def test_sparql_that_merely_holds_such_words_runs(db):
    query = """PREFIX service: <http://example.org/service#> # DELETE FROM SERVICE <x>
        SELECT ?service ?from
        { BIND ("SERVICE <x> {} LOAD" AS ?service) BIND (service:drop AS ?from) }"""
    assert run_sparql(db, query).rows == [
        ("SERVICE <x> {} LOAD", "http://example.org/service#drop")
    ]
    assert run_sparql(db, "SELECT ($x AS ?y) {}", {"x": AWKWARD}).rows == [(AWKWARD,)]


@pytest.mark.parametrize(
    ("language", "query", "message"),
    [
        ("sql", "select a, b\nfrom results where , 1", "line 2, column 20: Syntax error near ,"),
        ("sql", "select 'open from results", "line 1, column 8: Syntax error"),
        ("sql", "select * from", "ends too early"),
        ("sql", "select r.datset from results r", "No such column: datset. Did you mean dataset?"),
        ("sql", "select * from leaderboard", "Did you mean leaderboards?"),
        ("sql", "select cuont(*) from papers", "Did you mean count?"),
        ("sql", "best-per-datset", "Did you mean best-per-dataset?"),
        ("sql", "missing file.sql", "not a named query, a file"),
        ("sql", "beats", "kgbuild query sparql beats"),
        ("sql", " ", "empty"),
        ("sql", "-- nothing", "empty"),
        ("sql", "select '\udcff'", "not text"),
        ("sparql", "SELECT * {\n  ?s ?p }", "line 2, column 9: Syntax error near }"),
        ("sparql", "SELECT * { ?s ?p ?o", "a } is missing"),
        (
            "sparql",
            "SELECT * { ?s ?p ?o FILTR(?o) }",
            "column 21: Syntax error near FILTR. Did you mean FILTER?",
        ),
        ("sparql", "SELECT * { ?s dcterm:title ?o }", "Did you mean dcterms:?"),
        (
            "sparql",
            "SELECT * { ?s kg:valeu ?o }",
            "column 15: The ontology has no kg:valeu. Did you mean kg:value?",
        ),
        ("sparql", "SELECT * { ?s kg:title ?o }", "Did you mean dcterms:title?"),
        ("sparql", "SELECT * { ?s dcterms:titel ?o }", "Did you mean dcterms:title?"),
        ("sparql", "SELECT * { ?s skos:preflabel ?o }", "Did you mean skos:prefLabel?"),
        ("sparql", "SELECT * { ?s dcterms:year ?o }", "Did you mean kg:year?"),
        ("sparql", "SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "GROUP BY"),
        ("sparql", "SELECT (<x:f>(1) AS ?y) {}", "not supported"),
        ("sparql", "ASK { FILTER " + "(" * 50_000 + "1" + ")" * 50_000 + "}", "nested too deeply"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_wrong_query_is_explained(db, language, query, message):
    with pytest.raises(QueryError) as raised:
        getattr(Graph(db), language)(query)
    assert message in str(raised.value)


def test_a_real_term_that_the_graph_does_not_use_is_no_error(db):
    assert Graph(db).sparql("ASK { ?s dcterms:created|skos:altLabel ?o }") == [{"ask": False}]


def test_a_parameter_may_stand_where_a_variable_may_not(db):
    assert len(Graph(db).sparql("SELECT * { ?p a kg:Paper } LIMIT $top", {"top": 2})) == 2


@pytest.mark.parametrize("value", [None, float("nan"), "\udcff", [1]], ids=ascii)
def test_a_parameter_that_is_no_literal_is_refused(db, value):
    with pytest.raises(QueryError, match="parameter x takes text or a number"):
        Graph(db).sparql("SELECT ($x AS ?y) {}", {"x": value})


def test_no_break_spaces_separate_words_but_stay_in_strings(db):
    expected = [{"x": "a\xa0b"}]
    assert Graph(db).sql("select\xa0'a\xa0b'\u2003as\xa0x") == expected
    assert Graph(db).sparql("SELECT\xa0('a\xa0b'\u2003AS\xa0?x) {}") == expected


def test_columns_of_one_name_do_not_hide_each_other(db):
    assert Graph(db).sql("select 1 as value, 2 as value") == [{"value": 1, "value_2": 2}]


def test_the_command_points_at_the_fault(run, db):
    finished = run("query", "sql", "select valu from results", "--db", db)
    assert (finished.exit_code, finished.stdout) == (2, "")
    assert finished.stderr.splitlines()[1:] == ["  select valu from results", "         ^"]


def test_a_query_creates_no_database(run, tmp_path):
    for language, query in [("sql", "select 1"), ("sparql", "ASK {}")]:
        finished = run("query", language, query)
        assert finished.exit_code == 2
        assert "no database" in finished.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("run_query", "query"),
    [
        (
            run_sql,
            "with recursive n(i) as (select 1 union all select i from n) select max(i) from n",
        ),
        (run_sql, "select instr(hex(zeroblob(9000000)), hex(zeroblob(4000000)) || '1')"),
        (run_sparql, "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"),
    ],
)
def test_a_runaway_query_is_stopped_while_others_go_on(db, run_query, query):
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(run_query, db, query, timeout=0.5)
        assert run_sparql(db, "ASK { ?r a kg:Result }").rows == [(True,)]
        with pytest.raises(QueryTimeout, match=r"0\.5 s"):
            runaway.result()
