"""The Elo scale, and an estimate on it."""

import math
from dataclasses import dataclass

ELO_PER_LOGIT = 400 / math.log(10)
MEAN_ELO = 1500.0
UPPER_QUANTILE = 0.975
"""Where a two-sided 95% interval ends."""

ENOUGH_DEALS = 10
"""With fewer deals won, or fewer lost, the spread of the results is not trusted on its own."""

PERFECT_GAMES = 6
"""Between equals, a shorter run of wins or of losses comes by luck more than 5% of the time."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A difference in Elo with its 95% interval. An end that the results leave open is None."""

    elo: float
    low: float | None
    high: float | None


def expected_share(elo: float) -> float:
    """The share of comparisons won by a bot that is `elo` points stronger than its opponent."""
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


def elo_of(share: float) -> float:
    return ELO_PER_LOGIT * math.log(share / (1 - share))
