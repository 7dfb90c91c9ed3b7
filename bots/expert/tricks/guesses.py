"""Guesses at the hidden cards that fit how the other seats have played."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from network import Array, Layers, Position, forward

from referee import sdk
from tricks import clues
from tricks.open_hands import cards_held

MOST_OF_A_SORT = 3
"""The reader scores holding one card of a sort, two, and three or more."""
DRAWN_FOR_EACH = 12


class Guesser:
    def __init__(self, turn: sdk.Turn[Any, Any], reader: Layers) -> None:
        self._turn, self._position = turn, Position(turn.rules, turn.view)
        self._reader = reader

    @cached_property
    def _scores(self) -> Array:
        return forward(self._reader, clues_in(self._position))[-1].ravel()

    def guess(self, count: int) -> list[Any]:
        """Out of many sampled states a few, each drawn by how well it fits."""
        states = [self._turn.sample_state() for _ in range(count * DRAWN_FOR_EACH)]
        fits = holdings(states, self._position).reshape(len(states), -1) @ self._scores
        luck = np.random.default_rng(self._turn.rng.getrandbits(64)).gumbel(size=len(states))
        order = np.argsort(-fits.round(6) - luck)
        return [states[at] for at in order[:count]]


def clues_in(position: Position) -> Array:
    """The reader's inputs: a row for each other seat and sort of card."""
    describe, _ = clues.BY_GAME[position.rules.name]
    found = describe(position.rules, position.view)
    return found.reshape(-1, found.shape[-1])


def holdings(states: Sequence[Any], position: Position) -> Array:
    """For each state, a flag on each of the reader's outputs that is true of it."""
    _, count = clues.BY_GAME[position.rules.name]
    held = cards_held(states, [position] * len(states))[:, 1 : position.rules.players]
    counts = np.minimum(count(held), MOST_OF_A_SORT).reshape(len(states), -1, 1)
    return np.asarray(counts == np.arange(1, MOST_OF_A_SORT + 1))
