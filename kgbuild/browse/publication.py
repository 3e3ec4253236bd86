"""Where a paper appeared and how its year is known, which any of its copies may say."""

from sqlite3 import Connection
from typing import NamedTuple

from kgbuild.store.copies import profiles_of


class Publication(NamedTuple):
    venue: str | None = None
    in_journal: bool = False
    year_inferred: bool = False


def publication_of(connection: Connection, paper_id: str) -> Publication:
    profiles = profiles_of(connection, paper_id)
    inferred = {profile.year_inferred for profile in profiles if profile.year} == {True}
    venues = ((profile.venue, profile.in_journal) for profile in profiles if profile.venue)
    venue, in_journal = min(venues, default=(None, False))
    return Publication(venue, in_journal, inferred)
