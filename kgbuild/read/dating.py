"""A paper's year: the one that it states, or else the one that its references point to."""

from datetime import date

from kgbuild.document import Document
from kgbuild.read.references import arxiv_year

_LEAST_REFERENCES = 3
# A paper can cite little of its own year, so a newest year with more than this is the one before.
_MOST_SHARE_OF_OWN_YEAR = 0.15


def settle_year(document: Document) -> None:
    if year := arxiv_year(document.arxiv_id):
        document.year, document.year_inferred = year, False
        return
    this_year = date.today().year
    cited = _cited_years(document, this_year + 1)
    if stated := document.year:
        # A template's old date, or some other number, is belied by the references.
        later = sum(year > stated + 1 for year in cited)
        if stated <= this_year + 1 and later < _LEAST_REFERENCES:
            return
    document.year, document.year_inferred = None, False
    if len(cited) >= _LEAST_REFERENCES:
        is_past = cited.count(cited[-1]) > _MOST_SHARE_OF_OWN_YEAR * len(cited)
        document.year, document.year_inferred = min(cited[-1] + is_past, this_year), True


def date_by_file(document: Document, year_saved: int) -> None:
    """A file may be saved years later, but not earlier: it only caps the inferred year."""
    cited = _cited_years(document, date.today().year + 1)
    if not document.year and len(cited) >= _LEAST_REFERENCES and cited[-1] == year_saved:
        document.year, document.year_inferred = year_saved, True


def _cited_years(document: Document, latest: int) -> list[int]:
    """In order, without a page or volume number that passes for a year far past the others."""
    years = sorted(each.year for each in document.references if each.year and each.year <= latest)
    while len(years) >= 10 and years[-1] - years[-2] > 3:
        years.pop()
    return years
