import pytest
from small_graph import NER, build, paper, score

from kgbuild import Graph
from kgbuild.graph.errors import QueryError


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    stored = [
        paper(n, f"P{n}", [], 2022 + n, [score("Ash", f"9{n}.5", NER, subset=f"9{n}")])
        for n in range(3)
    ]
    return Graph(build(tmp_path_factory.mktemp("mistakes") / "graph.db", stored))


@pytest.mark.parametrize(
    "declaration",
    [
        "param title='P1'",
        '  param   title="P1" : The title.',
        "PARAM $title = “P1”",
        "parameter: title = 'P1'",
    ],
)
def test_a_default_in_any_quotes_and_spacing(graph, declaration):
    sql = f" --{declaration}\nselect year from papers where title = :title"
    sparql = (
        f"#{declaration}\nSELECT ?year {{ ?p a kg:Paper ; dcterms:title $title ; kg:year ?year }}"
    )
    assert graph.sql(sql) == graph.sparql(sparql) == [{"year": 2023}]


@pytest.mark.parametrize(
    ("language", "default", "query", "answer"),
    [
        ("sparql", '"2024"', "SELECT ?a { ?p a kg:Paper ; kg:year ?a FILTER (?a >= $x) }", 2024),
        ("sparql", '"2023"', "SELECT ?a { ?p a kg:Paper ; kg:year $x ; dcterms:title ?a }", "P1"),
        ("sparql", "91", "SELECT DISTINCT ?a { ?r kg:subset ?a FILTER (?a = $x) }", "91"),
        ("sparql", '"91"', "SELECT DISTINCT ?a { ?r kg:subset $x , ?a }", "91"),
        ("sql", '"2024"', "select year a from papers where coalesce(year, 0) >= :x", 2024),
        ("sql", '"3"', "select count(*) as a from papers group by doi having a >= :x", 3),
        ("sql", '"23"', "select title a from papers where substr(arxiv_id, 1, 2) = :x", "P1"),
        ("sql", '"2301.00001"', "select title a from papers p where :x = p.arxiv_id", "P1"),
    ],
)
def test_a_default_takes_the_kind_that_it_is_compared_with(graph, language, default, query, answer):
    mark = "--" if language == "sql" else "#"
    assert getattr(graph, language)(f"{mark} param x = {default}\n{query}") == [{"a": answer}]


def test_a_comment_that_declares_nothing_is_left_alone(graph):
    query = "-- param counts are in millions\nselect '\n-- param x = y' as a"
    assert graph.sql(query) == [{"a": "\n-- param x = y"}]


@pytest.mark.parametrize(
    ("language", "query", "message"),
    [
        ("sparql", "\n# param d = gsm8k\nASK { ?s ?p $d }", "line 2, column 13: Write a default"),
        ("sparql", "# param d 'x'\nASK { ?s ?p $d }", "line 1, column 11: Write a default"),
        ("sparql", "# param d = 1\nASK { ?s ?p ?d }", "line 1, column 9: The query never uses $d"),
        ("sql", "-- param a = 1\n-- param a = 2\nselect :a", "line 2, column 10: The parameter a"),
        (
            "sparql",
            "ASK { ?a kg:value ?b ; ?a kg:role ?c }",
            "line 1, column 24: Syntax error near ?a: a .",
        ),
        ("sparql", 'ASK { ?a kg:role "own }', "line 1, column 18: This text has no closing quote"),
        ("sql", "select r.metric, p.metric from results r, papers p", "line 1, column 20: No such"),
        ("sql", "select (select rank from leaderboards), rank from papers", "line 1, column 41"),
        (
            "sql",
            "select 1 papers from papers, results where paper_id",
            "line 1, column 44: Several",
        ),
        (
            "sparql",
            "ASK { ?r kg:value ?v\n ?r kg:role ?o }",
            "line 2, column 2: Syntax error near ?r: a .",
        ),
        (
            "sparql",
            "ASK { FILTER (?a > 1 AND ?b) }",
            "line 1, column 22: Syntax error near AND. Write &&.",
        ),
        ("sparql", "# param n = 1\nSELECT * { ?s ?p ?o } LIMIT $n )", "line 2, column 32"),
        (
            "sparql",
            "ASK { ?a ?b . ?c kg:value ?d ?e ?f ?g ?h }",
            "Syntax error in or before line 1.",
        ),
    ],
)
def test_an_error_is_at_the_right_place_or_none(graph, language, query, message):
    with pytest.raises(QueryError) as raised:
        getattr(graph, language)(query)
    assert str(raised.value).startswith(message)


@pytest.mark.parametrize(
    ("language", "query"),
    [("sparql", "ASK { ?s kg:sota ?o }"), ("sql", "select p.value from papers p, results")],
)
def test_no_suggestion_is_better_than_a_wrong_one(graph, language, query):
    with pytest.raises(QueryError) as raised:
        getattr(graph, language)(query)
    assert "Did you mean" not in str(raised.value)
