"""One paper from several sources, and files that change, move or go."""

from itertools import permutations

import pytest
from stored_papers import column, contents, linker, paper, quote, rows, save, score, title_of

from kgbuild.resolve import forget_missing, save_paper
from kgbuild.store import Store
from kgbuild.store.sources import record_failure


@pytest.fixture
def db(tmp_path):
    return tmp_path / "graph.db"


def test_the_best_format_of_the_newest_version_is_read_in_any_order(tmp_path):
    copies = [
        paper("ash", score("Ash", 91.1), arxiv_id="2001.00001", version=1, path="/v1.tex"),
        paper("ash", score("Ash", 91.2), format="pdf", arxiv_id="2001.00001", version=2),
        paper("ash", score("Ash", 91.3), arxiv_id="2001.00001", version=2, path="/v2.tex"),
    ]
    graphs = [
        contents(save(tmp_path / f"{n}.db", *order)) for n, order in enumerate(permutations(copies))
    ]
    assert all(graph == graphs[0] for graph in graphs)
    assert rows(tmp_path / "0.db", "select paper_id, source_path, value from results") == [
        ("arxiv:2001.00001", "/v2.tex", 91.3)
    ]
    assert column(tmp_path / "0.db", "select paper_id from sources") == ["arxiv:2001.00001"] * 3
    assert column(save(tmp_path / "two.db", *copies[:2]), "select value from results") == [91.2]


def test_an_earlier_id_stays_as_an_alias_and_result_ids_stay(db):
    save(db, paper("ash", score("Ash", 91.5)), paper("elm", quote("Ash", 91.5, "ash")))
    (first_id,) = column(db, "select cited_paper_id from citations")
    result_ids = column(db, "select result_id from results order by 1")

    save(db, paper("ash", score("Ash", 91.5), format="pdf", arxiv_id="2001.00001", doi="10.1/Ash"))
    assert first_id.startswith("sha:")
    assert column(db, "select cited_paper_id from citations") == ["arxiv:2001.00001"]
    for alias in (first_id, "doi:10.1/ash"):
        assert column(db, "select paper_id from paper_aliases where alias = ?", alias) == [
            "arxiv:2001.00001"
        ]
    assert column(db, "select result_id from results order by 1") == result_ids


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({"authors": []}, {"authors": []}),
        ({"authors": ["Wei Wang"]}, {"authors": ["Li Wang"]}),
        ({"arxiv_id": "2001.00001"}, {"arxiv_id": "2001.00002"}),
    ],
)
def test_two_papers_with_one_title_stay_two(db, first, second):
    save(
        db,
        paper("ash", score("Ash", 91.5), title="A Survey of Bark", **first),
        paper("elm", score("Elm", 80.5), title="A survey of bark", **second),
    )
    assert column(db, "select count(distinct paper_id) from results") == [2]


def test_a_reference_to_a_shared_title_goes_by_its_authors(db):
    save(
        db,
        paper("oak", score("Oak", 91.5), title=title_of("ash"), arxiv_id="2001.00002"),
        paper("elm", quote("Ash", 91.5, "ash")),
    )
    assert rows(db, "select * from citations") == []
    save(db, paper("ash", score("Ash", 91.5), arxiv_id="2001.00001"))
    assert column(db, "select cited_paper_id from citations") == ["arxiv:2001.00001"]


def test_a_doi_that_two_papers_print_names_neither(tmp_path):
    papers = [
        paper(name, score(name, value), doi="10.1/1") for name, value in [("a", 1.5), ("b", 2.5)]
    ]
    forwards = contents(save(tmp_path / "1.db", *papers))
    assert forwards == contents(save(tmp_path / "2.db", *reversed(papers)))
    assert [row[0][:4] for row in forwards["papers"]] == ["sha:", "sha:"]


def test_a_changed_file_replaces_all_that_it_gave(db, tmp_path):
    save(db, paper("ash", score("Ash", 91.5, dataset="Oldbench"), path="/a.tex"))
    new = paper("elm", score("Elm", 80.5), path="/a.tex")
    assert contents(save(db, new)) == contents(save(tmp_path / "fresh.db", new))
    assert rows(db, "select * from section_search('ash3')") == []
    assert rows(db, "select * from entity_search('oldbench')") == []


def test_a_paper_falls_back_on_its_other_source(db):
    save(
        db,
        paper("ash", score("Ash", 91.5), format="pdf", path="/a.pdf"),
        paper("ash", score("Ash", 91.5), path="/a.tex"),
    )
    save(db, paper("elm", score("Elm", 80.5), path="/a.tex"))
    assert column(db, "select source_path from results where method = 'Ash'") == ["/a.pdf"]


def test_a_moved_file_is_one_source_and_a_deleted_one_keeps_its_paper(db, tmp_path):
    old, new = tmp_path / "old.tex", tmp_path / "new.tex"
    old.touch()
    save(db, paper("ash", score("Ash", 91.5), path=old))
    before = rows(db, "select result_id, paper_id from results")
    old.rename(new)
    save(db, paper("ash", score("Ash", 91.5), path=new))
    assert column(db, "select source_path from sources") == [str(new)]

    new.unlink()
    with Store(db) as store:
        forget_missing(store, [str(new)])
    assert rows(db, "select result_id, paper_id from results") == before


def test_of_two_equal_files_the_deleted_one_is_forgotten(db, tmp_path):
    files = [tmp_path / "a.tex", tmp_path / "b.tex"]
    for file in files:
        file.touch()
    save(db, *(paper("ash", score("Ash", 91.5), path=file) for file in files))
    files[0].unlink()
    with Store(db) as store:
        forget_missing(store, [str(files[0])])
    assert column(db, "select source_path from sources") == [str(files[1])]
    assert column(db, "select source_path from results") == [str(files[1])]


def test_a_file_that_becomes_a_tree_replaces_its_earlier_self(db):
    save(db, paper("ash", score("Ash", 91.5), score("Ash", 70.5), path="/ash/main.tex"))
    with Store(db) as store:
        source, read = paper("ash", score("Ash", 92.5), path="/ash")
        save_paper(store, source, read, linker(), also_at=["/ash/main.tex"])
    assert rows(db, "select source_path, value from results") == [("/ash", 92.5)]


def test_a_source_that_now_fails_keeps_its_paper(db):
    source, read = paper("ash", score("Ash", 91.5))
    save(db, (source, read))
    with Store(db) as store:
        record_failure(store, source, "cut off")
    assert rows(db, "select status, error, value from sources join results using (paper_id)") == [
        ("failed", "cut off", 91.5)
    ]
