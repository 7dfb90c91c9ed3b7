"""Elo ratings with honest intervals: DataFrames in, DataFrames out. See docs/ratings.md."""

from referee.ratings.fit import NoFitError
from referee.ratings.lead import LeadTest
from referee.ratings.scale import Estimate
from referee.ratings.seats import RESULT_COLUMNS, rate
from referee.ratings.sequential import SequentialTest, Verdict
from referee.ratings.standings import Ratings
from referee.ratings.wins import rate_wins

__all__ = [
    "RESULT_COLUMNS",
    "Estimate",
    "LeadTest",
    "NoFitError",
    "Ratings",
    "SequentialTest",
    "Verdict",
    "rate",
    "rate_wins",
]
