"""Works out the intervals of differences between strengths."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, ndtr, ndtri, stdtr, stdtrit

from referee.ratings.arrays import Flags, Floats, Ints
from referee.ratings.fit import Fit, information
from referee.ratings.jackknife import Jackknife
from referee.ratings.scale import ELO_PER_LOGIT, ENOUGH_DEALS, UPPER_QUANTILE
from referee.ratings.tally import Tally

LITTLE_KNOWN = 0.1
"""A bot is little known below this share of the information on its group's best-known bot."""


@dataclass(frozen=True)
class Leads:
    """Differences in Elo. `margin` and `chance` are NaN for those that the results do not fix."""

    elo: Floats
    margin: Floats
    """Half the width of the 95% interval."""
    chance: Floats
    """The chance that the true difference is above zero."""


@dataclass(frozen=True)
class Uncertainty:
    tally: Tally
    fit: Fit
    jackknife: Jackknife | None
    """The estimate from leaving out deals, or None where the results come without deals."""

    @property
    def provisional(self) -> Flags:
        return self.tally.experience < ENOUGH_DEALS

    def little_known(self, group: Ints) -> Flags:
        """Return whether each bot is provisional and far less certain than others of its group."""
        known = self.tally.design.power(2).T @ (self.tally.weight * self._game_variance)
        most = np.where(group[:, None] == group, known, 0).max(axis=1, initial=0)
        return np.asarray(self.provisional & (known < LITTLE_KNOWN * most))

    def leads(self, ahead: Floats, behind: Floats) -> Leads:
        """Return how far each mix of bots in `ahead` leads that in `behind`. Rows sum to 1."""
        contrast = ahead - behind
        lead = contrast @ self.fit.strength

        # With an anchor each row names two bots, of what may be thousands.
        rows = csr_array(contrast) if np.count_nonzero(contrast) < contrast.size / 50 else contrast

        def variance(covariance: Floats) -> Floats:
            return np.asarray(np.einsum("ij,ij->i", rows @ covariance, contrast).clip(min=1e-30))

        model = variance(self.fit.covariance)
        margin = ndtri(UPPER_QUANTILE) * np.sqrt(model)
        chance = ndtr(lead / np.sqrt(model))
        named = (ahead == 1) | (behind == 1)
        established = ~(named & self.provisional).any(axis=1)
        if self.jackknife is not None:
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
            trusted = established | ((by_deals > margin) & (deals > 1))
            margin = np.where(trusted, by_deals, margin)
            chance = np.where(trusted, stdtr(freedom, lead / error), chance)
        elif self.tally.draws.any():
            error = np.sqrt(np.where(established, variance(self._with_draws), model))
            margin, chance = ndtri(UPPER_QUANTILE) * error, ndtr(lead / error)

        unfixed = variance(self.fit.null_space) > 1e-9
        margin[unfixed] = chance[unfixed] = np.nan
        return Leads(ELO_PER_LOGIT * lead, ELO_PER_LOGIT * margin, chance)

    @cached_property
    def _game_variance(self) -> Floats:
        """The variance, for each matchup, of a game that must be won or lost."""
        lead = self.tally.design @ self.fit.strength
        return np.asarray(expit(lead) * expit(-lead))

    @cached_property
    def _with_draws(self) -> Floats:
        """The covariance of the strengths, given that each draw takes ¼ from the variance."""
        weight, game = self.tally.weight, self._game_variance
        # A pair that has only drawn keeps one game's variance, or it would seem exactly known.
        spread = np.maximum(weight * game - self.tally.draws / 4, np.minimum(weight, 1) * game)
        return self.fit.covariance @ information(self.tally.design, spread) @ self.fit.covariance

    @cached_property
    def _even_odds(self) -> Floats:
        """The covariance of the strengths if each comparison were as unsure as a coin toss."""
        tosses = information(self.tally.design, self.tally.weight / 4)
        return self.fit.covariance @ tosses @ self.fit.covariance
