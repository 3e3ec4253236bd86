import csv
import io
import json
import sqlite3
from contextlib import closing
from decimal import Decimal

import networkx
import pyshacl
import pytest
import rdflib
from graph_papers import ABSTRACT, AWKWARD, add_papers, import_scores, title
from rdflib.namespace import OWL, RDF, RDFS
from stored_papers import paper, save, score

from kgbuild import Graph
from kgbuild.graph.export import FORMATS
from kgbuild.graph.resources import ONTOLOGY
from kgbuild.graph.target import replacing
from kgbuild.graph.terms import PREFIXES
from kgbuild.resolve import corrections
from kgbuild.store import Store

# rdflib and pyshacl call their own deprecated functions.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

KG = rdflib.Namespace(PREFIXES["kg"])
PAPER = rdflib.Namespace(PREFIXES["paper"])
KEYS = ("alder", "birch", "cedar", "damson", "elm")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return add_papers(tmp_path_factory.mktemp("export") / "graph.db", *KEYS)


def exported(db, format):
    output = io.BytesIO()
    Graph(db).export(format, output)
    return output.getvalue()


@pytest.fixture(scope="module")
def graph(db):
    return rdflib.Graph().parse(data=exported(db, "ttl"), format="turtle")


def violations(graph):
    conforms, _, report = pyshacl.validate(graph, shacl_graph=str(ONTOLOGY.with_name("shapes.ttl")))
    return "" if conforms else report


def test_the_export_passes_the_shapes(graph):
    assert violations(graph) == ""


def test_imported_and_added_results_pass_the_shapes(tmp_path):
    db = add_papers(tmp_path / "graph.db", "birch")
    import_scores(db)
    with Store(db) as store:
        corrections.add(store, "2001.00020", value=7, dataset="MNIST", metric="Error", method="Fir")
    graph = rdflib.Graph().parse(data=exported(db, "ttl"))
    assert violations(graph) == ""
    assert len(set(graph.subjects(KG.role, rdflib.Literal("imported")))) == 2
    assert graph.value(graph.value(None, KG.corrected, rdflib.Literal(True)), KG.value).value == 7
    assert Graph(db).sql("paper-results") == Graph(db).sparql("paper-results")


def test_the_examples_export_as_many_results_as_sql_counts(run, example_db):
    graph = rdflib.Graph().parse(data=run("export", "ttl").stdout)
    results = run("query", "sql", "select result_id from results", "--format", "json").json()
    assert len(set(graph.subjects(RDF.type, KG.Result))) == len(results) > 10
    best = run("query", "sparql", "best-per-dataset", "--format", "json").json()
    assert {93.41, 3.12} <= {row["value"] for row in best}


def test_the_shapes_catch_a_result_with_no_evidence_and_a_value_as_text(graph):
    result = graph.value(predicate=KG.value, object=rdflib.Literal(Decimal("92.25")))
    broken = graph.cbd(result) + rdflib.Graph().parse(ONTOLOGY)
    broken.remove((result, rdflib.PROV.wasDerivedFrom, None))
    broken.set((result, KG.value, rdflib.Literal("92.25")))
    report = violations(broken)
    assert "A result has a paper and evidence" in report
    assert "Result Path: kg:value" in report


def test_the_ontology_declares_every_term_in_use(graph):
    ontology = rdflib.Graph().parse(ONTOLOGY)
    assert set(ontology) <= set(graph)
    data = graph - ontology
    used = (set(data.predicates()) | set(data.objects(None, RDF.type))) - {RDF.type}
    assert used <= set(ontology.subjects(RDF.type))
    assert all(
        ontology.value(term, RDFS.comment) for term in ontology.subjects(RDF.type, OWL.Class)
    )


@pytest.mark.parametrize(("format", "syntax"), [("nt", "nt"), ("jsonld", "json-ld")])
def test_the_rdf_formats_hold_the_same_triples(db, graph, format, syntax):
    assert set(rdflib.Graph().parse(data=exported(db, format), format=syntax)) == set(graph)


def test_what_the_graph_says(graph):
    def ask(pattern):
        return graph.query(f"ASK {{ {pattern} }}", initNs=PREFIXES).askAnswer

    assert (
        PAPER["arxiv:2001.00020"],
        rdflib.DCTERMS.references,
        PAPER["arxiv:1901.00001"],
    ) in graph
    assert (None, KG.methodText, rdflib.Literal(AWKWARD)) in graph
    assert ask("""?r kg:value 92.25 ; prov:wasDerivedFrom ?cell . ?cell a kg:Cell ;
        kg:table "t1" ; kg:tableNumber "2" ; kg:row 1 ; kg:column 1 ; kg:page 3""")
    assert ask('?quote prov:wasQuotedFrom/prov:wasDerivedFrom/kg:text "Alder reaches\\n90.5 F1."')
    assert ask("?r kg:value 0.93 ; kg:entry/kg:score ?score FILTER (?score = 93)")
    assert ask("""?d kg:pwcPage <https://paperswithcode.com/dataset/conll-2003> ;
        kg:usedFor/kg:itoClass ito:ITO_00811""")
    assert ask('?t skos:prefLabel "Image Classification" ; kg:itoClass/skos:broader+ ito:ITO_00101')


def test_exports_do_not_depend_on_the_order_of_arrival(db, tmp_path):
    other = tmp_path / "other.db"
    for key in reversed(KEYS):
        add_papers(other, key)
    for format in FORMATS:
        assert exported(other, format) == exported(db, format), format


def test_two_peoples_exports_merge(graph, tmp_path):
    theirs = rdflib.Graph().parse(data=exported(add_papers(tmp_path / "x.db", "birch"), "ttl"))
    merged = graph + theirs
    for kind in (KG.Paper, KG.Result, KG.Leaderboard, KG.Dataset, KG.Author):
        assert set(theirs.subjects(RDF.type, kind))
        assert set(merged.subjects(RDF.type, kind)) == set(graph.subjects(RDF.type, kind))


def test_networkx_reads_the_graphml(db):
    network = networkx.read_graphml(io.BytesIO(exported(db, "graphml")), force_multigraph=True)
    assert all("type" in node for node in network.nodes.values())  # no edge leads nowhere
    results = [node for node in network.nodes.values() if node["type"] == "Result"]
    assert len(results) == 12
    assert {node["headline"] for node in results if node["value"] == 92.25} == {True}
    birch = "paper:arxiv:2001.00020"
    assert (network.nodes[birch]["label"], network.nodes[birch]["year"]) == (title("birch"), 2020)
    assert network[birch]["paper:arxiv:1901.00001"][0]["relation"] == "references"


def test_the_csv_has_each_result_and_no_formula(db):
    rows = list(csv.DictReader(io.StringIO(exported(db, "csv").decode("utf-8-sig"))))
    assert len(rows) == 12
    (row,) = (row for row in rows if row["value"] == "4.5")
    assert row["method"].startswith("'=cmd|")
    assert (row["dataset"], row["paper_title"], row["row"]) == ("CIFAR-10", title("damson"), "0")


def test_the_bio_corpus_tags_each_mention(run, db):
    lines = run("export", "bio", "--db", db).stdout.splitlines()
    section = json.loads(lines[0])
    assert (len(lines), section["paper_id"], section["text"]) == (5, "arxiv:1901.00001", ABSTRACT)
    assert " ".join(map("/".join, zip(section["tokens"], section["tags"], strict=True))) == (
        "We/O test/O Alder/B-Method -/O based/O tagging/O on/O CoNLL/B-Dataset -/I-Dataset"
        " 2003/I-Dataset (/O F1/B-Metric )/O for/O"
        " named/B-Task entity/I-Task recognition/I-Task ./O"
    )
    assert [ABSTRACT[start:end] for start, end in section["offsets"]] == section["tokens"]
    _, dataset, _, task = section["mentions"]
    assert (ABSTRACT[dataset["start"] : dataset["end"]], dataset["pwc_id"]) == (
        "CoNLL-2003",
        "conll-2003",
    )
    assert task["name"] in dataset["tasks"]
    assert task["entity_id"].startswith("task:")
    assert task["ito_paths"][0].endswith("Named entity recognition")


def test_a_failed_export_leaves_the_old_file_whole(run, tmp_path):
    db = add_papers(tmp_path / "graph.db", "alder")
    output = tmp_path / "out" / "graph.ttl"
    output.parent.mkdir()
    assert run("export", "ttl", "--output", output, "--db", db).exit_code == 0
    before = output.read_bytes()
    assert before.decode() == run("export", "ttl", "--db", db).stdout
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("drop table ito_edges")  # read only after the papers are written
    finished = run("export", "ttl", "--output", output, "--db", db)
    assert (finished.exit_code, "ito_edges" in finished.stderr) == (2, True)
    assert output.read_bytes() == before
    assert list(output.parent.iterdir()) == [output]


def test_a_wrong_format_or_target_is_refused(run, db, tmp_path):
    before = db.read_bytes()
    for arguments, message in [
        (["json-ld"], "Did you mean jsonld?"),
        (["ttl", "--output", db], "the database itself"),
        (["ttl", "--output", tmp_path], "is a folder"),
        (["ttl", "--output", tmp_path / "none" / "x.ttl"], "no folder"),
    ]:
        finished = run("export", *arguments, "--db", db)
        assert (finished.exit_code, message in finished.stderr) == (2, True)
    assert db.read_bytes() == before


def test_no_database_or_paper_is_overwritten(run, tmp_path):
    (tmp_path / "tree").mkdir()
    papers = [tmp_path / name for name in ("a.pdf", "tree/main.tex", "tree/part.tex")]
    for path in papers:
        path.write_text(r"\input{part}" if path.stem == "main" else "words")
    db = save(tmp_path / "graph.db", paper("ash", path=papers[0]), paper("yew", path=papers[1]))
    other = add_papers(tmp_path / "other.db", "alder")
    (tmp_path / "link").symlink_to(papers[0])
    for target, message in [
        (other, "another database"),
        (tmp_path / "other.db-wal", "another database"),
        (tmp_path / "graph.db-journal", "the database itself"),
        *((path, "an ingested paper") for path in [*papers, tmp_path / "link"]),
    ]:
        before = target.exists() and target.read_bytes()
        finished = run("export", "ttl", "-o", target, "--db", db)
        assert (finished.exit_code, message in finished.stderr) == (2, True)
        assert (target.exists() and target.read_bytes()) == before
    for _ in range(2):
        assert run("export", "ttl", "-o", tmp_path / "tree" / "g.ttl", "--db", db).exit_code == 0


def test_a_killed_exports_draft_is_cleared_but_not_a_running_ones(db, tmp_path):
    for name in (".kgbuild-0123abcd.part", "film.part"):
        (tmp_path / name).write_text("half")
    with replacing(tmp_path / "slow.ttl"):
        Graph(db).export("ttl", tmp_path / "graph.ttl")
    assert {path.name for path in tmp_path.iterdir()} == {"film.part", "graph.ttl", "slow.ttl"}


def test_extreme_values_compare_in_sparql_and_pass_the_shapes(tmp_path):
    values = ["1e-25", "0.00012345678901234567", "93.5", "3.1e23"]
    scores = [score(f"Net{index}", value) for index, value in enumerate(values)]
    db = save(tmp_path / "graph.db", paper("ash", *scores))
    query = "SELECT ?v { ?r kg:value ?v FILTER (?v > 0) } ORDER BY ?v"
    assert [row["v"] for row in Graph(db).sparql(query)] == list(map(float, values))
    assert violations(rdflib.Graph().parse(data=exported(db, "ttl"))) == ""
