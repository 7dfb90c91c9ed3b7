"""Estimates where the candidates' leads peak, since CMA-ES uses only each round's order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_REACH = 0.15
"""The share of a range within which a candidate still counts well, and the longest step."""


def peak_near(centre: Floats, points: Floats, leads: Floats) -> Floats:
    """Return the top of a parabola that is fitted along each axis near `centre`.

    `points` and `leads` are indexed by round and then by candidate.
    """
    axes, offsets = len(centre), points - centre
    weights = np.exp(-np.mean(offsets**2, axis=2, keepdims=True) / (2 * _REACH**2))
    rows = np.concatenate([offsets, offsets**2, leads[..., None]], axis=2)
    # A round's candidates share the luck of its cards, so only their differences tell anything.
    rows -= np.sum(weights * rows, axis=1, keepdims=True) / np.sum(weights, axis=1, keepdims=True)
    rows = (np.sqrt(weights) * rows).reshape(-1, 2 * axes + 1)
    terms, gains = rows[:, :-1], rows[:, -1]

    inverse = np.linalg.pinv(terms.T @ terms)
    fit = inverse @ terms.T @ gains
    errors = np.sqrt(np.diag(inverse) * np.var(gains - terms @ fit))
    # The less sure a bend is, the shorter the step.
    slopes, bends = fit[:axes], np.maximum(-fit[axes:], 0) + errors[axes:] + 1e-6
    peak: Floats = np.clip(centre + np.clip(slopes / (2 * bends), -_REACH, _REACH), 0, 1)
    return peak
