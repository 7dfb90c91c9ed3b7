"""The covariance of the strengths, from leaving out one deal at a time.

Without a deal, one Newton step moves the strengths by (H − A)⁻¹ g, where H is the information
of all deals, and A and g are that deal's information and slope. With C = H⁻¹ this equals
C (I − A C)⁻¹ g, and A and g are zero outside the deal's own bots: so each deal costs one small
solve, however large the field.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array
from scipy.special import expit

from referee.ratings.arrays import Flags, Floats, Ints, Sparse
from referee.ratings.comparisons import compare
from referee.ratings.fit import Fit
from referee.ratings.sides import Sides


@dataclass(frozen=True)
class Jackknife:
    covariance: Floats
    """The sum of the squared changes in the strengths, not yet scaled by (deals − 1) / deals."""
    deals: Ints
    """The number of deals that each bot is rated on."""


def jackknife(sides: Sides, fit: Fit) -> Jackknife:
    field = len(sides.bots)
    squares = np.zeros((field, field))
    deals = np.zeros(field, np.int64)
    for batch in compare(sides):
        chance = expit(batch.design @ fit.strength)[batch.matchup]
        design, spread = batch.design[batch.matchup], batch.weight * chance * (1 - chance)
        slope = batch.weight * (batch.share - chance)
        influences, vital = leave_out(
            design, batch.deal, len(batch.deals), slope, spread, fit.covariance
        )
        deals += np.bincount(influences.indices, minlength=field)
        # The model's own variance stands in for what leaving out a vital deal would have shown.
        kept = design[vital]
        product = (influences.T @ influences + kept.T @ diags_array(spread[vital]) @ kept).tocoo()
        squares[product.row, product.col] += product.data
    return Jackknife(fit.covariance @ squares @ fit.covariance, deals)


def leave_out(
    design: Sparse, deal: Ints, deals: int, slope: Floats, weight: Floats, covariance: Floats
) -> tuple[Sparse, Flags]:
    """Return (I − A C)⁻¹ g by deal and bot, and which rows of `design` belong to vital deals.

    A deal is vital if it alone ties some bots to the rest. It cannot be left out, and gets zeros.
    """
    field = len(covariance)
    # An appearance is one bot in one deal; its slot is its place among the bots of that deal.
    cell = np.repeat(deal * field, np.diff(design.indptr)) + design.indices
    appearance, cells = pd.factorize(cell, sort=True)
    deal_of_cell, bot = np.divmod(cells, field)
    sizes = np.bincount(deal_of_cell, minlength=deals)
    starts = np.cumsum(sizes) - sizes
    slot = (np.arange(len(cells)) - starts[deal_of_cell])[appearance]
    by_appearance = csr_array((design.data, appearance, design.indptr), (len(deal), sizes.sum()))
    by_slot = csr_array((design.data, slot, design.indptr), (len(deal), sizes.max()))

    slopes = by_appearance.T @ slope
    weighted = diags_array(weight, format="csr") @ by_slot
    information = (by_appearance.T.tocsr() @ weighted).toarray()
    influences, is_vital = np.zeros(len(cells)), np.zeros(deals, bool)
    for size in np.unique(sizes[sizes > 0]):
        rows = starts[sizes == size, None] + np.arange(size)
        bots = bot[rows]
        leverage = information[rows, :size] @ covariance[bots[:, :, None], bots[:, None, :]]
        vital = np.trace(leverage, axis1=1, axis2=2) > 1 - 1e-6
        vital[vital] = np.linalg.eigvals(leverage[vital]).real.max(axis=1) > 1 - 1e-6
        is_vital[sizes == size], rows = vital, rows[~vital]
        influences[rows] = np.linalg.solve(np.eye(size) - leverage[~vital], slopes[rows, None])[
            :, :, 0
        ]
    return csr_array((influences, bot, np.append(starts, len(bot))), (deals, field)), is_vital[deal]
