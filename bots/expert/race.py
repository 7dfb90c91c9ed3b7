"""Finding the best of a few moves by rollouts, of which none are wasted on a clear loser."""

from __future__ import annotations

import numpy as np
from network import Array

CLEARLY = 1.3
"""A move drops out when it is so many standard errors behind."""


class Race:
    def __init__(self, head_starts: Array) -> None:
        """Each move's head start is added to what its rollouts are worth."""
        self.left = np.arange(len(head_starts))
        """The moves that may yet be the best, with the best so far first."""
        self._head_starts = head_starts
        self._merits = np.empty((0, len(head_starts)))

    def enter(self, worths: Array) -> None:
        """A row for each sample, and a column for each move that is left.

        All moves must meet the same samples, so that luck cancels out.
        """
        merits = np.vstack([self._merits, worths + self._head_starts[self.left]])
        order = np.argsort(-merits.mean(axis=0).round(6), kind="stable")
        lags = merits[:, order[:1]] - merits[:, order]
        margins = CLEARLY * lags.std(axis=0) / len(lags) ** 0.5
        close = (margins - lags.mean(axis=0)).round(6) > 0
        close[0] = True
        self.left, self._merits = self.left[order[close]], merits[:, order[close]]
