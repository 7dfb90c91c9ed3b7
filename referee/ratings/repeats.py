"""Counts as one the deals that gave the very same games, and so share a `same_as`."""

from __future__ import annotations

import pandas as pd

from referee.ratings.counting import counted_seats
from referee.units import counted


def count_copies(seats: pd.DataFrame) -> pd.Series:
    """Return for each seat the number of deals at its table that have its `same_as`."""
    return seats.groupby(["table", "same_as"])["deal"].transform("nunique")


def distinct_games(seats: pd.DataFrame) -> int:
    """Return the number of games, counting those that are `copies` of each other once."""
    return round(float((1 / seats["copies"][~seats["game"].duplicated()]).sum()))


def repeat_warnings(seats: pd.DataFrame) -> list[str]:
    """Return a warning of how many games are distinct, if some rated games repeat others."""
    rated = seats[counted_seats(seats)]
    distinct, played = distinct_games(rated), rated["game"].nunique()
    warning = (
        f"This is the result of {counted(distinct, 'distinct game')}, though {played:,} were "
        "played. Deals that only repeated the very same games count once."
    )
    return [warning] if distinct < played else []
