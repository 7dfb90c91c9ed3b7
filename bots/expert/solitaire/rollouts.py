"""Playing layouts out, until all their cards are face up or no move is left."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from network import Array, Choices

from solitaire.cardsets import members
from solitaire.features import describe
from solitaire.layouts import Layouts

CARD_FACE_DOWN = 0.015
MOVE = 0.0005
"""What these cost, where turning all cards up is worth 1."""


class Rollouts:
    def __init__(self, layouts: Layouts) -> None:
        self._layouts = layouts
        self._numbers = np.arange(len(layouts))
        self._face_down = np.zeros(len(layouts), np.int64)

    def turns(self) -> Iterator[tuple[Array, Choices]]:
        """The numbers of the layouts that go on, and their choices. Answer each with `play`."""
        while True:
            self._face_down[self._numbers] = np.bitwise_count(self._layouts.hidden)
            moves = self._layouts.open_moves()
            if not len(rows := np.flatnonzero(moves.any(axis=1))):
                return
            self._layouts, self._numbers = self._layouts[rows], self._numbers[rows]
            row, self.targets, self.cards = members(moves[rows])
            yield self._numbers, describe(self._layouts, row, self.targets, self.cards)

    def play(self, rows: Array) -> None:
        """Given a row of the choices for each layout."""
        self._layouts.play(self.cards[rows], self.targets[rows])

    def outcomes(self) -> Array:
        """For each layout, what it is worth if it goes no further."""
        return np.where(self._face_down, -CARD_FACE_DOWN * self._face_down, 1)
