"""Guesses at the hidden cards that fit how the other seats have played."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from network import Array, Layers, forward

from tricks.arrays import count, dealt, shuffled, singly
from tricks.tables import Sight

SWAPS_AT_FIRST, SWAPS_BETWEEN = 4, 1
"""That are tried for each unseen card, before the first guesses and before the next."""


def rows_of(clues: Array) -> Array:
    """The reader's inputs: a row for each other seat, holding and table."""
    return clues.reshape(len(clues), -1).T


def outputs_for(sight: Sight, others: Array) -> Array:
    """Which of the reader's outputs, taken in one row, are true of these hands of the others."""
    sorts, bits, tables = sight.SORT_OF_HOLDING, sight.HOLDING_BITS, len(sight.tables)
    place = np.c_[: len(sorts)]
    rows = np.arange(len(sight.seats[1:]) * len(sorts) * tables).reshape(-1, len(sorts), tables)
    holdings = others[..., None, :] >> bits * place & (1 << bits) - 1
    return np.asarray(rows * sight.SORTS + sorts.take(holdings + (place << bits)))


def swapped(hands: Array, pairs: Array) -> Array:
    """The two cards of a pair change places, wherever they are."""
    return np.asarray(hands ^ pairs * (count(hands & pairs) == 1))


def guesses(
    sight: Sight, reader: Layers, many: int, rng: np.random.Generator, belief: float = 1
) -> Iterator[Array]:
    """Again and again, so many hands for the other seats of one table.

    Cards are dealt at random and then swapped. By Metropolis's rule a swap is kept with a chance
    that makes each guess come up as often as the reader finds it likely, to the power of `belief`.
    """
    scores = belief * forward(reader, rows_of(sight.clues()))[-1].ravel()
    unseen = sight.unseen.item()
    cards, hands = singly(unseen), dealt(shuffled(unseen, many, rng), count(sight.held[1:, 0]))
    fit, swaps = scores.take(outputs_for(sight, hands)).sum(axis=(0, 1)), SWAPS_AT_FIRST
    while True:
        pairs = np.bitwise_xor(*rng.choice(cards, (2, swaps * len(cards), many)))
        for pair, leeway in zip(pairs, rng.exponential(size=pairs.shape), strict=True):
            tried = swapped(hands, pair)
            new_fit = scores.take(outputs_for(sight, tried)).sum(axis=(0, 1))
            is_kept = new_fit + leeway > fit
            hands, fit = np.where(is_kept, tried, hands), np.where(is_kept, new_fit, fit)
        yield hands
        swaps = SWAPS_BETWEEN
