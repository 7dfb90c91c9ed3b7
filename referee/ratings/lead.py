"""The sequential test of a lead in points. Its unit is the deal.

Leads are taken to be normal, with the variance seen so far. To that is added one deal in which a
game went as far as any has, or two bots that seldom differ would soon seem to be known exactly.
"""

from __future__ import annotations

import math

from referee.means import Mean
from referee.ratings.scale import ENOUGH_DEALS
from referee.ratings.sequential import Verdict, ratio_bounds


class LeadTest:
    """A sequential test of "A leads by `points0`" against `points1`. Its first verdict is final."""

    def __init__(self, points0: float, points1: float, alpha: float, beta: float) -> None:
        if not -math.inf < points0 < points1 < math.inf:
            raise ValueError("points0 must be less than points1")
        self.points0, self.points1 = points0, points1
        self.bounds = ratio_bounds(alpha, beta)
        self.llr = 0.0
        self.verdict: Verdict | None = None
        self._leads = Mean()

    def add(self, lead: float, swing: float) -> None:
        """Count one more deal. `swing` is how far one game may move the lead of a deal."""
        leads, gap = self._leads, self.points1 - self.points0
        leads.add(lead)
        variance = (leads.squares + max(swing, 2 * gap) ** 2) / leads.count
        self.llr = leads.count * gap * (leads.value - self.points0 - gap / 2) / variance
        lower, upper = self.bounds
        if self.verdict is None and leads.count >= ENOUGH_DEALS and not lower < self.llr < upper:
            self.verdict = Verdict.BETTER if self.llr > 0 else Verdict.NOT_BETTER
