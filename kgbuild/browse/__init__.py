"""Reading the graph for people: plain functions over a read-only connection.

The terminal commands, the web pages and `kgbuild.Graph` all show what these return.
"""

from kgbuild.browse.boards import Board
from kgbuild.browse.comparison import Comparison, compare
from kgbuild.browse.details import PaperDetails
from kgbuild.browse.entities import EntityDetails
from kgbuild.browse.entries import Entry
from kgbuild.browse.evidence import ResultDetails
from kgbuild.browse.filters import Filters
from kgbuild.browse.finding import find_boards
from kgbuild.browse.fulltext import Hit, search
from kgbuild.browse.lookup import show
from kgbuild.browse.ranking import Ranking, leaderboard

__all__ = [
    "Board",
    "Comparison",
    "EntityDetails",
    "Entry",
    "Filters",
    "Hit",
    "PaperDetails",
    "Ranking",
    "ResultDetails",
    "compare",
    "find_boards",
    "leaderboard",
    "search",
    "show",
]
