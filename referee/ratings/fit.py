"""Fits the Bradley–Terry model by Newton's method, with or without Firth's penalty."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_solve, cholesky, eigh, lapack
from scipy.sparse import diags_array
from scipy.special import expit, log_expit

from referee.ratings.arrays import Floats, Sparse
from referee.ratings.tally import Tally

MAX_STEPS = 500
MAX_HALVINGS = 30
LONGEST_STEP = 4.0
TOLERANCE = 1e-9
RUNAWAY_VARIANCE = 1e7
"""The variance above which a strength is taken to be diverging to infinity."""


class NoFitError(ValueError):
    """Raised when the likelihood of the results has no maximum, as it may without the penalty."""


@dataclass(frozen=True)
class Fit:
    """Strengths in natural logarithms. They are zero in each direction that no result bears on."""

    strength: Floats
    covariance: Floats
    """The model's covariance of the strengths, which takes every comparison as independent."""
    null_space: Floats
    """The projection onto the directions that no result bears on, such as all gaining a point."""


def fit(tally: Tally, *, penalty: bool) -> Fit:
    design, weight, points = tally.design, tally.weight, tally.points
    null_space = null_space_of(design)

    def factor(strength: Floats, weights: Floats) -> Floats:
        """Return the Cholesky factor of the curvature, made invertible by adding `null_space`."""
        lead = design @ strength
        curvature = information(design, weights * expit(lead) * expit(-lead))
        curvature += null_space
        return cholesky(curvature.T, overwrite_a=True, check_finite=False)

    def objective(strength: Floats, root: Floats) -> float:
        lead = design @ strength
        value = points @ log_expit(lead) + (weight - points) @ log_expit(-lead)
        return float(value + penalty * np.log(root.diagonal()).sum())

    strength = np.zeros(len(tally.bots))
    root = factor(strength, weight)
    height = objective(strength, root)
    for _ in range(MAX_STEPS):
        covariance = inverse(root) - null_space
        if not penalty and np.abs(covariance).max(initial=0) > RUNAWAY_VARIANCE:
            raise NoFitError(_why_no_fit(tally))
        chance = expit(design @ strength)
        # Firth's penalty acts as a drawn game, shared out among the matchups by their leverage.
        extra = penalty * weight * chance * (1 - chance) * _variances(design, covariance)
        slope = design.T @ (points + extra / 2 - (weight + extra) * chance)
        step = _solved(factor(strength, weight + extra), slope)
        longest = np.abs(step).max(initial=0)
        if longest < TOLERANCE:
            break
        step *= min(1, LONGEST_STEP / longest)
        for _ in range(MAX_HALVINGS):
            with contextlib.suppress(LinAlgError):  # So far out that nothing is known there.
                root = factor(strength + step, weight)
                reached = objective(strength + step, root)
                if reached >= height - 1e-11 * (1 + abs(height)):
                    strength, height = strength + step, reached
                    break
            step /= 2
        else:
            break
    return Fit(strength, covariance, null_space)


def _solved(root: Floats, values: Floats) -> Floats:
    return cho_solve((root, False), values, check_finite=False) if len(values) else values


def inverse(root: Floats) -> Floats:
    """Invert the matrix that has this Cholesky factor. LAPACK fills in only the upper half."""
    upper = lapack.dpotri(root)[0] if len(root) else root
    return np.asarray(upper + np.triu(upper, 1).T)


def information(design: Sparse, weights: Floats) -> Floats:
    """Return the information matrix: the weighted sum of each matchup's outer product."""
    return np.asarray((design.T @ diags_array(weights) @ design).toarray())


def null_space_of(design: Sparse) -> Floats:
    """Return the projection onto the directions that no row of `design` bears on."""
    meetings = information(design, np.ones(design.shape[0]))
    if not meetings.any():
        return np.eye(len(meetings))
    _, null_space = eigh(
        meetings, subset_by_value=(-np.inf, 1e-11 * np.abs(meetings).sum(axis=0).max())
    )
    return np.asarray(null_space @ null_space.T)


def _variances(design: Sparse, covariance: Floats) -> Floats:
    """Return the variance of the lead in each matchup, from the few bots that take part in it."""
    variances = np.zeros(design.shape[0])
    sizes = np.diff(design.indptr)
    for size in np.unique(sizes):
        rows = np.flatnonzero(sizes == size)
        cells = design.indptr[rows, None] + np.arange(size)
        bots, parts = design.indices[cells], design.data[cells]
        for seat in range(size):
            with_others = (covariance[bots[:, [seat]], bots] * parts).sum(axis=1)
            variances[rows] += parts[:, seat] * with_others
    return variances


def _why_no_fit(tally: Tally) -> str:
    causes = [
        f'"{bot}" {"won" if wins else "lost"} every comparison'
        for bot, wins, draws, losses in zip(tally.bots, *tally.records(), strict=True)
        if not draws and bool(wins) != bool(losses)
    ]
    cause = " and ".join(causes[:3]) or "some bots won every comparison with the rest"
    return f"{cause}, so the plain maximum-likelihood fit is infinite"
