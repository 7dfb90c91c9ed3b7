"""Weighted least squares on scores, with the sources of its error told apart."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import cholesky
from scipy.sparse import csr_array, diags_array

from referee.ratings.arrays import Floats, Ints, Sparse
from referee.ratings.fit import information, inverse
from referee.ratings.jackknife import leave_out


class Scatter(NamedTuple):
    """The variance that a fit leaves unexplained, in two parts."""

    of_deals: float
    """The variance of one deal about the mean of its cell."""
    of_cells: float
    """The variance of a cell's true mean about the fit, as when two strategies suit each other."""


@dataclass(frozen=True)
class Regression:
    """A weighted regression with one row for each observation, in the order of the deals."""

    design: Sparse
    null_space: Floats
    """The projection onto the directions that no row bears on."""
    observed: Floats
    free: float
    """The share of the rows that are free to vary. One side's lead follows from the others'."""
    deal: Ints
    copies: Ints
    cell: Ints
    """The cell of each row. Rows share a cell if they are of the same bots at the same table."""
    weight: Floats

    @cached_property
    def covariance(self) -> Floats:
        curvature = information(self.design, self.weight) + self.null_space
        return (
            inverse(cholesky(curvature.T, overwrite_a=True, check_finite=False)) - self.null_space
        )

    @cached_property
    def effects(self) -> Floats:
        return np.asarray(self.covariance @ (self.design.T @ (self.weight * self.observed)))

    @cached_property
    def residual(self) -> Floats:
        return np.asarray(self.observed - self.design @ self.effects)

    def scatter(self) -> Scatter:
        """Split the residuals by a one-way analysis of variance."""
        by_deal = pd.Series(self.residual).groupby([self.cell, self.deal]).mean()
        cells = by_deal.groupby(level=0)
        count, mean = cells.size().to_numpy(), cells.mean().to_numpy()
        within = float(cells.var().fillna(0) @ (count - 1)) / max((count - 1).sum(), 1)
        fitted = len(self.null_space) - self.null_space.trace()
        if (spare := len(count) * self.free - fitted) < 0.5:
            return Scatter(within, 0)
        squares = float(count @ mean**2) * len(count) * self.free / spare
        return Scatter(within, max(squares - within * len(count), 0) / count.sum())

    def influences(self, deals: range) -> tuple[Sparse, Sparse]:
        """Return how far leaving out each deal moves the fit, and the noise of vital deals.

        A deal is vital if it alone ties some bots to the rest, and so cannot be left out.
        """
        rows = np.arange(*np.searchsorted(self.deal, [deals.start, deals.stop]))
        design, weight, deal = self.design[rows], self.weight[rows], self.deal[rows] - deals.start
        slope = weight * self.residual[rows]
        influences, vital = leave_out(design, deal, len(deals), slope, weight, self.covariance)
        return influences, self.noise_of_games(rows[vital])

    def noise_of_games(self, rows: Ints | slice = slice(None)) -> Sparse:
        """Return the slope's covariance if distinct games varied as much as all the rows do."""
        design, spread = self.design[rows], self.weight[rows] ** 2 * self.copies[rows]
        return csr_array(design.T @ diags_array(self._variance * spread) @ design)

    def noise_of_cells(self, variance: float) -> Sparse:
        """Return the slope's covariance if each cell's true mean strayed so far from the fit."""
        cells = membership(self.cell) @ diags_array(self.weight) @ self.design
        return csr_array(cells.T @ cells * (variance / self.free))

    @cached_property
    def _variance(self) -> float:
        return float(self.observed @ self.observed) / max(len(self.observed) * self.free, 1)


def membership(number: Ints) -> Sparse:
    """Return a matrix that adds up the rows which have the same number."""
    shape = number.max(initial=-1) + 1, len(number)
    return csr_array((np.ones(len(number)), (number, np.arange(len(number)))), shape)
