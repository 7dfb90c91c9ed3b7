"""The sequential probability ratio test that ends a duel. Its unit is the deal.

Nothing is assumed of the shares but that they lie between 0 and 1. Each hypothesis is given the
distribution on that range which has its mean and makes the shares seen most likely. That
distribution may put weight on a result not yet seen, so a few equal shares prove little.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from statistics import NormalDist

from referee.ratings.scale import ENOUGH_DEALS, UPPER_QUANTILE, Estimate, elo_of, expected_share

WIDEST_BOUND = 2000
RATIO_PART = 0.8
"""The part of each error rate that sets a bound on the likelihood ratio.

The hypotheses' distributions are estimated, so a bound for the whole rate would at times exceed it.
"""
ONE_SIDED_PART = 0.05
"""The part of each error rate that may go on ending a one-sided duel early."""
WIDENING_AFTER_A_VERDICT = 1.25
"""The factor by which an interval is widened once the test has stopped.

A test stops when its results look clearest, so an ordinary 95% interval holds the true lead in as
few as 86% of tests. For a random walk between two bounds, this much more restores 95%.
"""

_NEAR = 1e-12
"""The closest that a share or a stake may come to 0 or 1, where logarithms are infinite."""
_Z = NormalDist().inv_cdf(UPPER_QUANTILE)


class Verdict(StrEnum):
    BETTER = "better"
    """A's lead is more than `elo0`. If it is not, this is said in at most `alpha` of duels."""
    NOT_BETTER = "not better"
    """A's lead is less than `elo1`. If it is not, this is said in at most `beta` of duels."""


def ratio_bounds(alpha: float, beta: float) -> tuple[float, float]:
    """Return the lower and upper log-likelihood ratios at which a test ends."""
    if not (0 < alpha <= 0.5 and 0 < beta <= 0.5):
        raise ValueError("alpha and beta must be above 0 and at most 0.5")
    return math.log(RATIO_PART * beta), -math.log(RATIO_PART * alpha)


class SequentialTest:
    """A sequential test of "A leads by `elo0`" against `elo1`. Its first verdict is final."""

    def __init__(self, elo0: float, elo1: float, alpha: float = 0.05, beta: float = 0.05) -> None:
        if not -WIDEST_BOUND <= elo0 < elo1 <= WIDEST_BOUND:
            raise ValueError(f"elo0 must be less than elo1, and both within ±{WIDEST_BOUND}")
        self.elo0, self.elo1, self.alpha, self.beta = elo0, elo1, alpha, beta
        self.bounds = ratio_bounds(alpha, beta)
        self.deals = 0
        self.llr = 0.0
        self.verdict: Verdict | None = None
        self._shares: Counter[float] = Counter()
        self._total = 0.0

    def add(self, share: float) -> None:
        """Count one more deal, in which A won this share of its comparisons with B."""
        if not 0 <= share <= 1:
            raise ValueError(f"a share is between 0 and 1, not {share}")
        self._shares[float(share)] += 1
        self._total += float(share)
        self.deals += 1
        against0 = self._evidence_against(expected_share(self.elo0))
        against1 = self._evidence_against(expected_share(self.elo1))
        self.llr = against0 - against1
        if self.verdict is None:
            self.verdict = self._judge(against0, against1)

    @property
    def estimate(self) -> Estimate | None:
        """A's lead in Elo, or None before the first deal. A perfect score gives only a bound."""
        return self.widened_estimate(1)

    def widened_estimate(self, widening: float) -> Estimate | None:
        """Return the `estimate` with its interval widened by the factor `widening`."""
        if not self.deals:
            return None
        mean = self._total / self.deals
        variance = sum(n * (share - mean) ** 2 for share, n in self._shares.items()) / self.deals
        errors = _Z * widening
        margin = errors * math.sqrt(variance / self.deals)
        above = sum(n for share, n in self._shares.items() if share > mean)
        if min(above, self.deals - above) >= ENOUGH_DEALS and margin < min(mean, 1 - mean):
            return Estimate(elo_of(mean), elo_of(mean - margin), elo_of(mean + margin))
        # Half a deal each way keeps a perfect score finite, as the penalty does in standings.
        finite = mean if 0 < mean < 1 else (self._total + 0.5) / (self.deals + 1)
        return Estimate(elo_of(finite), *(self._last_plausible(end, errors) for end in (0, 1)))

    def _judge(self, against0: float, against1: float) -> Verdict | None:
        lower, upper = self.bounds
        # The ratio grows slowly when both hypotheses are far off. Against the true mean, though,
        # the evidence ever passes log(2 √(deals + 1) / p) with a chance of at most p (Cover's
        # bound on the regret of a universal portfolio, with Ville's inequality).
        rout = 2 * math.sqrt(self.deals + 1) / ONE_SIDED_PART
        mean = self._total / self.deals
        routs = mean > expected_share(self.elo1) and against0 >= math.log(rout / self.alpha)
        routed = mean < expected_share(self.elo0) and against1 >= math.log(rout / self.beta)
        if self.llr >= upper or routs:
            return Verdict.BETTER
        if self.llr <= lower or routed:
            return Verdict.NOT_BETTER
        return None

    def _evidence_against(self, mean: float) -> float:
        """Return the log-likelihood lost by holding the distribution of shares to this mean.

        It equals the log of what the best constant bet against that mean would have won.
        """
        worst = 0 if self._total > mean * self.deals else 1
        # Scaled so that staking everything loses everything on the worst share.
        gains = [((share - mean) / (mean - worst), n) for share, n in self._shares.items()]
        stake = _best_stake(gains)
        return sum(n * math.log1p(stake * gain) for gain, n in gains)

    def _last_plausible(self, end: float, errors: float) -> float | None:
        """Return the end of the likelihood-ratio interval that lies towards the share `end`."""
        inside = self._total / self.deals
        if inside == end:
            return None
        start, stop = (min(max(share, _NEAR), 1 - _NEAR) for share in (inside, end))
        return elo_of(_root(lambda mean: self._evidence_against(mean) - errors**2 / 2, start, stop))


def _best_stake(gains: list[tuple[float, int]]) -> float:
    """Return the stake from 0 to 1 that maximises the sum of n · log(1 + stake · gain)."""

    def slope(stake: float) -> float:
        return sum(n * gain / (1 + stake * gain) for gain, n in gains)

    return _root(slope, 0, 1 - _NEAR) if slope(0) > 0 else 0


def _root(function: Callable[[float], float], start: float, end: float) -> float:
    """Return where a monotonic function crosses zero, or `end` if it does not before then."""
    # By halving, since to import scipy for this would take longer than a short duel does.
    at_start = function(start)
    if at_start * function(end) > 0:
        return end
    while abs(end - start) > _NEAR:
        middle = (start + end) / 2
        start, end = (middle, end) if function(middle) * at_start > 0 else (start, middle)
    return (start + end) / 2
