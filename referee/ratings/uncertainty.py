"""Says how sure a difference between strengths is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from referee.ratings.arrays import Flags, Floats
from referee.ratings.fit import Fit, information
from referee.ratings.jackknife import Jackknife
from referee.ratings.scale import ELO_PER_LOGIT, ENOUGH_DEALS, UPPER_QUANTILE
from referee.ratings.tally import Tally


@dataclass(frozen=True)
class Leads:
    """Differences in Elo. `margin` and `chance` are NaN for those that the results do not fix."""

    elo: Floats
    margin: Floats
    """Half the width of the 95% interval."""
    chance: Floats
    """That the true difference is above zero."""


@dataclass(frozen=True)
class Uncertainty:
    tally: Tally
    fit: Fit
    jackknife: Jackknife | None
    """None where the results come without deals."""

    @property
    def provisional(self) -> Flags:
        return self.tally.experience < ENOUGH_DEALS

    def leads(self, ahead: Floats, behind: Floats) -> Leads:
        """Row by row, how far one mix of bots is ahead of another. Each row sums to 1."""
        contrast = ahead - behind
        lead = contrast @ self.fit.strength

        def variance(covariance: Floats) -> Floats:
            return np.asarray(((contrast @ covariance) * contrast).sum(axis=1).clip(min=1e-30))

        model = variance(self.fit.covariance)
        margin = ndtri(UPPER_QUANTILE) * np.sqrt(model)
        chance = ndtr(lead / np.sqrt(model))
        if self.jackknife is not None:
            named = (ahead == 1) | (behind == 1)
            most = self.jackknife.deals.max(initial=1)
            deals = (
                np.where(named, self.jackknife.deals, most).min(axis=1, initial=most).clip(min=1)
            )
            # Deals that all end alike have no spread, but the next might have gone otherwise.
            floor = np.minimum(model, variance(self._even_odds) / deals)
            spread = variance(self.jackknife.covariance) * (deals - 1) / deals
            error = np.sqrt(np.maximum(spread, floor))
            freedom = np.maximum(deals - 1, 1)
            by_deals = stdtrit(freedom, UPPER_QUANTILE) * error
            trusted = ~(named & self.provisional).any(axis=1) | ((by_deals > margin) & (deals > 1))
            margin = np.where(trusted, by_deals, margin)
            chance = np.where(trusted, stdtr(freedom, lead / error), chance)

        unfixed = variance(self.fit.blind) > 1e-9
        margin[unfixed] = chance[unfixed] = np.nan
        return Leads(ELO_PER_LOGIT * lead, ELO_PER_LOGIT * margin, chance)

    @cached_property
    def _even_odds(self) -> Floats:
        """The covariance of the strengths if each comparison were as unsure as a coin toss."""
        tosses = information(self.tally.design, self.tally.weight / 4)
        return self.fit.covariance @ tosses @ self.fit.covariance
