import io
import random
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pyoxigraph
import pytest
from graph_papers import add_papers, import_scores

from kgbuild import Graph
from kgbuild.graph import index
from kgbuild.graph.index import index_folder, with_index
from kgbuild.graph.sparql import run_sparql, serialize_sparql
from kgbuild.resolve import corrections
from kgbuild.store import Store

PAPERS = "SELECT (COUNT(*) AS ?n) { ?p a kg:Paper }"


@pytest.fixture
def db(tmp_path):
    return add_papers(tmp_path / "graph.db", "birch", "cedar")


def count_papers(db, **options):
    return run_sparql(db, PAPERS, **options).rows[0][0]


def builds(db):
    return list(index_folder(db).glob("build-*"))


def assert_index_equals_export(db):
    export = io.BytesIO()
    Graph(db).export("ttl", export)
    _, indexed = serialize_sparql(db, "CONSTRUCT WHERE { ?s ?p ?o }")
    stores = pyoxigraph.Store(), pyoxigraph.Store()
    for store, turtle in zip(stores, (export.getvalue(), indexed), strict=True):
        store.load(turtle, pyoxigraph.RdfFormat.TURTLE)
    assert set(stores[0]) ^ set(stores[1]) == set()


def test_every_kind_of_write_reaches_the_index_without_a_rebuild(db, monkeypatch):
    def correct(action, value, /, **changes):
        (row,) = Graph(db).sql("select result_id from results where value = :v", {"v": value})
        with Store(db) as store:
            return action(store, row["result_id"], **changes)

    def write(action, *arguments, **options):
        with Store(db) as store:
            action(store, *arguments, **options)

    assert_index_equals_export(db)
    monkeypatch.setattr(index, "_build", None)  # a rebuild would now fail
    for step in [
        lambda: add_papers(db, "alder"),  # cited and quoted by papers that are already there
        lambda: add_papers(db, "damson", "elm"),
        lambda: correct(corrections.change, 92.25, value=94.25, metric="Accuracy"),
        lambda: correct(corrections.reject, 0.93),
        lambda: correct(corrections.confirm, 3.25),
        lambda: write(corrections.undo, 1),
        lambda: write(
            corrections.add, "2201.00004", value=7, dataset="MNIST", metric="Error", method="Fir"
        ),
        lambda: write(corrections.same, "Specks", "CIFAR-10"),
        lambda: write(corrections.remove, "1901.00001"),
        lambda: write(corrections.remove, "2201.00004"),
        lambda: import_scores(db),
    ]:
        before = run_sparql(db, "CONSTRUCT WHERE { ?s ?p ?o }").rows
        step()
        assert_index_equals_export(db)
        assert set(run_sparql(db, "CONSTRUCT WHERE { ?s ?p ?o }")) != set(before)
    assert len(builds(db)) == 1


def test_a_restored_copy_is_not_taken_for_the_database_that_was_indexed(db, tmp_path):
    with closing(sqlite3.connect(db)) as source, closing(sqlite3.connect(tmp_path / "b")) as copy:
        source.backup(copy)
    add_papers(db, "alder")
    assert count_papers(db) == 3
    with closing(sqlite3.connect(tmp_path / "b")) as copy, closing(sqlite3.connect(db)) as target:
        copy.backup(target)
    add_papers(db, "elm")  # as many writes as before, but other ones
    assert_index_equals_export(db)


@pytest.mark.parametrize(
    ("victim", "then_add"),
    [("*", ()), ("*/triples/*.sst", ()), ("*/nodes.db", ("elm",)), ("*/triples/*.log", ("elm",))],
)
def test_the_index_or_any_part_can_be_deleted(db, victim, then_add):
    assert count_papers(db) == 2
    victims = list(index_folder(db).glob(victim))
    assert victims
    for path in victims:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    add_papers(db, *then_add)
    assert count_papers(db) == 2 + len(then_add)
    assert len(builds(db)) == 1


@pytest.mark.parametrize(("victim", "then_add"), [("triples/*.sst", ()), ("nodes.db", ("elm",))])
def test_a_damaged_index_is_rebuilt(db, victim, then_add):
    assert count_papers(db) == 2
    for path in index_folder(db).glob(f"*/{victim}"):
        path.write_bytes(bytes(path.stat().st_size))
    add_papers(db, *then_add)
    assert count_papers(db, timeout=60) == 2 + len(then_add)


def test_a_long_query_holds_up_no_update_and_keeps_its_own_view(db):
    def long_query(path):
        store = pyoxigraph.Store.read_only(str(path))
        before = set(store)
        add_papers(db, "elm")
        assert count_papers(db) == 3
        assert set(pyoxigraph.Store.read_only(str(path))) == set(store) == before

    with_index(db, long_query)
    assert count_papers(db) == 3
    assert len(builds(db)) == 1


def test_queries_at_once_and_during_writes_see_every_earlier_write(db):
    def add_then_count(key):
        add_papers(db, key)
        return run_sparql(
            db, "ASK { ?r kg:methodName $m ; kg:role 'own' }", {"m": key.title()}
        ).rows

    with ThreadPoolExecutor(8) as pool:
        counts = [pool.submit(count_papers, db, timeout=limit) for limit in (None, 60, None, 60)]
        assert list(pool.map(add_then_count, ["alder", "damson", "elm"])) == [[(True,)]] * 3
    assert all(2 <= count.result() <= 5 for count in counts)
    assert_index_equals_export(db)


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache on Linux")
def test_the_index_goes_to_the_cache_if_it_cannot_be_beside_the_database(db, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    db.with_name("graph.db.sparql").write_text("in the way, even for root")
    assert count_papers(db) == 2
    assert list(tmp_path.glob("cache/kgbuild/*.sparql/build-*/state"))


@pytest.mark.parametrize("then_add", [(), ("elm",)])
@pytest.mark.parametrize("damage", [random.Random(0).randbytes(5000), b"7", None])
@pytest.mark.parametrize("victim", ["*/readers", "*/state", "*/triples/CURRENT", "lock"])
def test_any_file_of_the_index_may_be_spoilt(db, victim, damage, then_add):
    assert count_papers(db) == 2
    path = next(index_folder(db).glob(victim), index_folder(db) / "lock")
    path.unlink(missing_ok=True)
    path.write_bytes(damage) if damage else path.mkdir()
    add_papers(db, *then_add)
    assert count_papers(db) == 2 + len(then_add)
    assert len(builds(db)) == 1
