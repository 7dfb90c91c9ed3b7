"""A model of the solitaire that plays hundreds of layouts in step, for rollouts and for training.

It leaves out moves that lead in circles: those made since a card was last turned up or founded,
and those to any empty column but the first.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from network import Array

from referee.sdk.solitaire import Move, View
from solitaire import cardsets
from solitaire.cardsets import ALL, NONE, NUMBER, ONLY, children, flagged

FOUNDATIONS = 7
"""They are an eighth place, after the columns."""
PATIENCE = 12
"""A layout is given up after so many moves in a row that bring no order."""
ACES, KINGS = cardsets.of_ranks("A"), cardsets.of_ranks("K")


def place_of(move: Move) -> int:
    return FOUNDATIONS if move.target is None else move.target


@dataclass
class Layouts:
    """Each array has a row for each layout."""

    place: Array
    """By card."""
    beneath: Array
    """By card."""
    carried: Array
    """By card, the set of itself and all that cover it."""
    last: Array
    """By place, the card on top."""
    cards: Array
    """By place, all its cards."""
    tried: Array
    """By place, the cards that may not go there again."""
    hidden: Array
    loose: Array
    """The cards that lie on another, but not in order."""
    stall: Array
    may_open: Array
    """The cards that may go to an empty column, whatever covers them."""
    runs_open: Array
    """Whether an ordered run may."""

    @classmethod
    def guess(cls, rules: Any, view: View, count: int, rng: np.random.Generator) -> Layouts:
        """So many guesses at the cards that lie face down."""
        founded = cardsets.those(
            lambda card: cardsets.RANKS.index(card.rank) < view.foundations["CDHS".index(card.suit)]
        )
        seen = {card for column in view.columns for card in column}
        hidden = cardsets.those(lambda card: card not in seen) & ~founded
        stock = rng.permuted(np.tile(np.flatnonzero(ONLY & hidden), (count, 1)), axis=1)
        self = cls(
            place=np.full((count, len(ONLY)), FOUNDATIONS, np.int8),
            beneath=np.full((count, len(ONLY)), NONE, np.int8),
            carried=np.zeros((count, len(ONLY)), np.int64),
            last=np.full((count, FOUNDATIONS + 1), NONE),
            cards=np.tile([0] * FOUNDATIONS + [founded], (count, 1)),
            tried=np.zeros((count, FOUNDATIONS + 1), np.int64),
            hidden=np.full(count, hidden),
            loose=np.zeros(count, np.int64),
            stall=np.zeros(count, np.int64),
            may_open=np.full(count, {"any": ALL, "kings": KINGS}.get(rules.empty_column, 0)),
            runs_open=np.full(count, rules.empty_column == "ordered"),
        )
        for place, face_down in enumerate(np.split(stock, np.cumsum(view.face_down)[:-1], axis=1)):
            face_up = np.array([NUMBER[card] for card in view.columns[place]], np.int64)
            self._lay_out(place, np.hstack([face_down, np.tile(face_up, (count, 1))]))
        for move in view.history[-view.stall :] if view.stall else ():
            assert move.card is not None
            self.tried[:, place_of(move)] |= ONLY[NUMBER[move.card]]
        return self

    @classmethod
    def joined(cls, parts: list[Layouts]) -> Layouts:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.hidden)

    def __getitem__(self, rows: Array) -> Layouts:
        return Layouts(*(each.take(rows, axis=0) for each in vars(self).values()))

    def disorder(self) -> Array:
        """By card, how many loose cards cover it."""
        return np.asarray(np.bitwise_count((self.carried ^ ONLY) & self.loose[:, None]))

    def open_moves(self) -> Array:
        """By place, the cards that can go there. None can once all are face up."""
        lasts, columns = ONLY[self.last], self.cards[:, :FOUNDATIONS]
        movers = children(lasts) & ~self.cards
        movers[:, FOUNDATIONS] = self.due & cardsets.union(lasts)
        if len(rows := np.flatnonzero(~columns.all(axis=1))):
            some = self[rows]
            openers = some.may_open | flagged(some.disorder() == 0) * some.runs_open
            first = (columns[rows] == 0).argmax(axis=1)
            movers[rows, first] = openers & flagged(some.beneath != NONE)
        goes_on = (self.hidden != 0) & (self.stall < PATIENCE)
        return np.asarray(movers & (self.face_up * goes_on)[:, None] & ~self.tried)

    @property
    def face_up(self) -> Array:
        return ALL & ~self.hidden & ~self.cards[:, FOUNDATIONS]

    @property
    def due(self) -> Array:
        """The cards that the foundations take next."""
        founded = self.cards[:, FOUNDATIONS]
        return (cardsets.successors(founded) | ACES) & ~founded

    def play(self, card: Array, target: Array) -> None:
        """A move in each layout."""
        each = np.arange(len(self))
        source, pile = self.place[each, card], self.carried[each, card]
        uncovered, lifted = self.beneath[each, card], pile[:, None] & ONLY != 0
        touched = (self.place == source[:, None]) | (self.place == target[:, None].astype(np.int8))
        self.carried ^= pile[:, None] * (touched & ~lifted)
        self.place += lifted * (target - source).astype(np.int8)[:, None]
        self.cards[each, source] ^= pile
        self.cards[each, target] ^= pile
        self.beneath[each, card] = self.last[each, target]
        self.last[each, target] = self.last[each, source]
        self.last[each, source] = uncovered
        self.last[:, FOUNDATIONS] = NONE

        gains = (target == FOUNDATIONS) | (self.hidden & ONLY[uncovered] != 0)
        self.tried[each, target] |= ONLY[card]
        self.tried[gains] = 0
        self.stall = (self.stall + 1) * ~gains * (self.loose & ONLY[card] == 0)
        self.hidden &= ~ONLY[uncovered]
        self.loose &= ~ONLY[card]

    def _lay_out(self, place: int, column: Array) -> None:
        """Given its cards in each layout, the deepest first."""
        if not column.size:
            return
        each, sets = np.arange(len(self))[:, None], ONLY[column]
        self.place[each, column] = place
        self.beneath[each, column[:, 1:]] = column[:, :-1]
        self.carried[each, column] = np.cumsum(sets[:, ::-1], axis=1)[:, ::-1]
        self.last[:, place], self.cards[:, place] = column[:, -1], cardsets.union(sets)
        in_order = children(sets[:, :-1] & ~self.hidden[:, None])
        self.loose |= cardsets.union(sets[:, 1:] & ~in_order)
