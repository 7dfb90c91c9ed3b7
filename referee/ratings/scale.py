"""The Elo scale, an estimate on it, and the figures that order the standings."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

ELO_PER_LOGIT = 400 / math.log(10)
MEAN_ELO = 1500.0
UPPER_QUANTILE = 0.975
"""The quantile at which a two-sided 95% interval ends."""

ENOUGH_DEALS = 10
"""The fewest deals won, and lost, with which the spread of the results is trusted on its own."""

PERFECT_GAMES = 6
"""The shortest run of wins or of losses that comes by luck under 5% of the time between equals."""

WIDEST_MARGIN = 999.5
"""The widest margin in Elo that is shown, since a wider interval says nothing."""

LEVEL_DECIMALS = 5
"""The decimals to which figures must agree to be level, since arithmetic adds noise beyond."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A difference in Elo with its 95% interval. An end that the results leave open is None."""

    elo: float
    low: float | None
    high: float | None


def expected_share(elo: float) -> float:
    """Return the share of comparisons won by a bot that is `elo` stronger than its opponent."""
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


def elo_of(share: float) -> float:
    return ELO_PER_LOGIT * math.log(share / (1 - share))


def ranking_figure(row: Mapping[str, Any]) -> str:
    """Return "score" or "elo": the column that ranks the standings that this row is from."""
    return "score" if "score" in row else "elo"


def merit(row: Mapping[str, Any]) -> tuple[float, ...]:
    """Return what a rated row of the standings is ordered by. Bots that are level get the same."""
    keys = ("score", "elo", "mean_score")
    return tuple(round(row.get(key) or 0, LEVEL_DECIMALS) for key in keys)


def ranks(rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Return each row's rank among the rows of its group. Level bots share a rank."""
    keys = [(row.get("group", 0), [-figure for figure in merit(row)]) for row in rows]
    ordered = sorted(keys)
    return [1 + bisect_left(ordered, key) - bisect_left(ordered, (key[0], [])) for key in keys]
