"""The covariance of the strengths, from leaving out one deal at a time.

Without a deal, one Newton step moves the strengths by (H − A)⁻¹ g, where H is the information
of all deals, and A and g are that deal's information and slope. With C = H⁻¹ this equals
C (I − A C)⁻¹ g, and A and g are zero outside the deal's own bots: so each deal costs one small
solve, however large the field.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array
from scipy.special import expit

from referee.ratings.arrays import Floats, Ints
from referee.ratings.comparisons import Comparisons, compare
from referee.ratings.fit import Fit
from referee.ratings.sides import Sides


@dataclass(frozen=True)
class Jackknife:
    covariance: Floats
    """The sum of squared moves, not yet scaled by (deals − 1) / deals."""
    deals: Ints
    """How many deals each bot is rated on."""


def jackknife(sides: Sides, fit: Fit) -> Jackknife:
    field = len(sides.bots)
    squares = np.zeros((field, field))
    deals = np.zeros(field, np.int64)
    for batch in compare(sides):
        for bots, slope, information in _deals_by_size(batch, fit.strength):
            deals += np.bincount(bots.ravel(), minlength=field)
            leverage = information @ fit.covariance[bots[:, :, None], bots[:, None, :]]

            # A deal that alone ties some bots to the rest cannot be left out. The model's own
            # variance stands in for what leaving it out would have shown.
            vital = np.trace(leverage, axis1=1, axis2=2) > 1 - 1e-6
            vital[vital] = np.linalg.eigvals(leverage[vital]).real.max(axis=1) > 1 - 1e-6
            np.add.at(squares, (bots[vital, :, None], bots[vital, None, :]), information[vital])
            leverage[vital], slope[vital] = 0, 0

            count, size = bots.shape
            pull = np.linalg.solve(np.eye(size) - leverage, slope[:, :, None])
            starts = np.arange(count + 1) * size
            pulls = csr_array((pull.ravel(), bots.ravel(), starts), shape=(count, field))
            product = (pulls.T @ pulls).tocoo()
            squares[product.row, product.col] += product.data
    return Jackknife(fit.covariance @ squares @ fit.covariance, deals)


def _deals_by_size(batch: Comparisons, strength: Floats) -> Iterator[tuple[Ints, Floats, Floats]]:
    """The bots, slope and information of each deal, stacked for deals with equally many bots."""
    chance = expit(batch.design @ strength)[batch.matchup]
    design = batch.design[batch.matchup]
    field = len(strength)

    # An appearance is one bot in one deal; its slot is its place among the bots of that deal.
    cell = np.repeat(batch.deal * field, np.diff(design.indptr)) + design.indices
    appearance, cells = pd.factorize(cell, sort=True)
    deal, bot = np.divmod(cells, field)
    sizes = np.bincount(deal, minlength=len(batch.deals))
    starts = np.cumsum(sizes) - sizes
    slot = (np.arange(len(cells)) - starts[deal])[appearance]
    by_appearance = csr_array((design.data, appearance, design.indptr), (len(chance), sizes.sum()))
    by_slot = csr_array((design.data, slot, design.indptr), (len(chance), sizes.max()))

    slope = by_appearance.T @ (batch.weight * (batch.share - chance))
    spread = diags_array(batch.weight * chance * (1 - chance), format="csr")
    information = (by_appearance.T.tocsr() @ (spread @ by_slot)).toarray()
    for size in np.unique(sizes[sizes > 0]):
        rows = starts[sizes == size, None] + np.arange(size)
        yield bot[rows], slope[rows], information[rows, :size]
