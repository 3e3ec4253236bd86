"""One fictional paper, cited in each common bibliography style."""

import pytest

from kgbuild.read.references import parse_reference

TITLE = "Tiny taggers: A study of nets"
STYLES = {
    "acl": f"Ada B. Quill and Émile van Rook. 2019a. {TITLE}. In Proc. of TAG 2018, pages 1–9.",
    "plain": f"Ada B. Quill and Émile van Rook. {TITLE}. In Proc. TAG, pages 2001–2009, 2019.",
    "abbrv": f"A. B. Quill and É. van Rook. {TITLE}. Tag Letters, 12(3):1997–2004, 2019.",
    "ieee": f"A. B. Quill and É. van Rook, “{TITLE},” in Proc. TAG, 2019, pp. 1–9.",
    "icml": f"Quill, A. B. and van Rook, É. {TITLE}. In TAG, pp. 1–9, 2019.",
    "apa": f"Quill, A. B., & van Rook, É. (2019). {TITLE}. Tag Letters, 12, 1–9.",
    "aaai": f"Quill, A. B.; and van Rook, É. 2019. {TITLE}. In TAG.",
    "springer": f"Quill, A.B., van Rook, É.: {TITLE}. In: TAG. pp. 1–9 (2019)",
    "elsevier": f"A.B. Quill, É. van Rook, {TITLE}, Tag Letters 12 (2019) 1–9.",
    "vancouver": f"Quill AB, van Rook E (2019) {TITLE}. Tag Lett 12:1–9",
    "nature": f"Quill, A. B., van Rook, É. et al. {TITLE}. Tag Lett. 12, 1–9 (2019).",
    "surname first": f"Quill, Ada and Rook, Émile. {TITLE}. In TAG, 2019.",
    "et al": f"Ada Quill, Émile van Rook, et al. {TITLE}, 2019.",
}


@pytest.mark.parametrize("style", STYLES)
def test_title_authors_and_year(style):
    reference = parse_reference("k", STYLES[style])
    assert reference.title == TITLE
    assert [name.split()[-1] for name in reference.authors] == ["Quill", "Rook"]
    assert reference.year == 2019


@pytest.mark.parametrize(
    ("ending", "arxiv_id", "doi", "year"),
    [
        ("arXiv preprint arXiv:2004.01234v2, 2021.", "2004.01234", None, 2021),
        ("CoRR, abs/1912.0123.", "1912.0123", None, 2019),
        ("arXiv:cs.CL/9901001", "cs.CL/9901001", None, 1999),
        ("Tags, 2015. (doi: 10.5555/TAG.2014.7).", None, "10.5555/tag.2014.7", 2015),
        ("https://example.org/2020/tags", None, None, None),
    ],
)
def test_identifiers(ending, arxiv_id, doi, year):
    reference = parse_reference("k", f"Ada Quill. {TITLE}. {ending}")
    assert (reference.arxiv_id, reference.doi, reference.year) == (arxiv_id, doi, year)


def test_a_question_ends_a_title_only_before_the_venue():
    text = "Ada Quill. 2019. Why tag? Do nets know? In Proceedings of TAG."
    assert parse_reference("k", text).title == "Why tag? Do nets know?"


def test_the_last_authors_initial_may_end_the_list():
    reference = parse_reference("k", "Quill, Ada and Rook, Emile B. Tiny word taggers. In TAG.")
    assert reference.title == "Tiny word taggers"
    assert reference.authors == ["Ada Quill", "Emile B Rook"]


def test_an_empty_entry_has_no_fields():
    reference = parse_reference("k", " ")
    assert (reference.title, reference.authors, reference.year) == (None, [], None)
