"""The rules of a hand of Yukon, and what counts as doing well in it."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from bitsets import members
from network import Array
from tricks import tables
from tricks.arrays import dealt, shuffled, singly

from referee import sdk
from yukon import cardsets, habits
from yukon.cardsets import FORCE, JACKS, OF_SUIT, POINTS, PRINTED, PROMISE, set_of

HAND_SIZE = 5
UNIT = 20
"""So many points of lead are a reward of 1."""
LUCK_OF_AN_END, LUCK_OF_A_DRAW, LUCK_OF_A_GAME = 12, 5, 60
"""In points, how far a lead may yet move beyond what a rollout shows."""


class Tables(tables.Tables):
    """A card's promise is charged when it is played, so that the luck of the draw is no reward.

    Each seat draws from a part of the stock of its own. The chances are those of the real game,
    and two moves that are tried on one guess lead to the same draws, whoever takes the trick.
    """

    def __init__(self, rules: Any, deck: Array, leader: Array) -> None:
        players, tables = rules.players, len(leader)
        self.rules, self.seat, self.over = rules, leader, np.zeros(tables, bool)
        self.held = dealt(deck, [HAND_SIZE] * players)
        self.stock = deck[HAND_SIZE * players :].reshape(-1, players, tables)
        self.left = deck.sum(axis=0)
        """The cards that have not been played."""
        self.place = 0
        """How many cards the open trick has."""
        self.led, self.best, self.ahead, self.at_stake = np.zeros((4, tables), int)
        self.earned = np.zeros((players, tables))
        self.habits = habits.none_yet(players, tables)

    @classmethod
    def deal(cls, rules: Any, tables: int, rng: np.random.Generator) -> Self:
        deck = shuffled(cardsets.deck(rules.players), tables, rng)
        return cls(rules, deck, leader=np.zeros(tables, int))

    @classmethod
    def behind(cls, turn: sdk.Turn[Any, Any]) -> Self:
        view, players = turn.view, turn.rules.players
        leader = view.played_by[0] if view.played else view.seat
        self = cls(turn.rules, singly(cardsets.deck(players))[:, None], np.array([leader]))
        for card in view.played:
            self.play(np.array([cardsets.NUMBER[card]]))
        self.held[view.seat] = set_of(view.hand)
        sizes = [len(view.hand) - (step >= players - self.place) for step in range(1, players)]
        self.redeal(dealt(singly(self.unseen().item())[:, None], sizes), np.random.default_rng(0))
        return self

    def legal(self) -> tuple[Array, Array]:
        hand = self.held[self.seat, np.arange(len(self))]
        if self.place:
            following, jacks = hand & OF_SUIT[self.led], hand & OF_SUIT[JACKS]
            hand = np.where(following, following, np.where(jacks, jacks, hand))
        return members(hand)

    def play(self, moves: Array) -> None:
        each, seat, players = np.arange(len(self)), self.seat, self.rules.players
        if not self.place:
            self.led, self.best = PRINTED[moves], np.zeros_like(seat)
        force, sides = FORCE[self.led, moves], np.array(self.rules.sides)
        goes_ahead = force > self.best
        standing = np.where(goes_ahead, habits.OVER, sides[self.ahead] == sides[seat])
        habits.note(self.habits, seat, moves, self.led if self.place else None, standing)
        self.best, self.ahead = np.maximum(force, self.best), np.where(goes_ahead, seat, self.ahead)
        self.held[seat, each] &= ~(1 << moves)
        self.left = self.left & ~(1 << moves)
        self.earned[seat, each] -= PROMISE[moves]
        self.at_stake = self.at_stake + POINTS[moves]
        self.seat, self.place = (seat + 1) % players, (self.place + 1) % players
        if self.place:
            return
        self.earned[self.ahead, each] += self.at_stake
        self.seat, self.over = self.ahead, self.left == 0
        self.best, self.at_stake = np.zeros((2, len(self)), int)
        if len(self.stock):
            self.held, self.stock = self.held | self.stock[0], self.stock[1:]
            habits.note_draw(self.habits)

    def named(self, move: int) -> Any:
        return cardsets.CARDS[move]

    def rewards(self) -> Array:
        return self.leads(self.earned) / UNIT

    def worth(self, view: Any, rewards: Array) -> Array:
        """Only places count in the end, so a point counts most where it may change one."""
        rules, sides = self.rules, np.array(self.rules.sides)
        # The promise of all the cards that a seat plays is given back, which leaves its points.
        place, cards = members((self.held + self.stock.sum(axis=0)).ravel())
        promised = np.bincount(place, PROMISE[cards], self.held.size).reshape(self.held.shape)
        leads = UNIT * rewards + self.leads(promised + np.c_[list(view.points)] - self.earned)
        totals = leads * sides.max() / (sides.max() + 1) + np.c_[list(view.scores)]
        in_reach = max(view.scores) + POINTS.sum() / (sides.max() + 1)
        is_last = view.hand_number == rules.hands or in_reach >= (rules.target or np.inf)
        spread = LUCK_OF_AN_END + LUCK_OF_A_DRAW * len(self.stock) + LUCK_OF_A_GAME * (not is_last)
        over_each = np.tanh((totals[view.seat] - totals[sides != sides[view.seat]]) / spread)
        return np.asarray(over_each.mean(axis=0) * spread / UNIT)

    def leads(self, by_seat: Array) -> Array:
        """Of each seat's side over the mean of the others."""
        sides = np.array(self.rules.sides)
        return np.asarray(np.where(sides[:, None] == sides, 1, -1 / sides.max()) @ by_seat)

    def unseen(self) -> Array:
        return np.asarray(self.left & ~self.held[self.seat, np.arange(len(self))])

    def redeal(self, others: Array, rng: np.random.Generator) -> None:
        super().redeal(others, rng)
        _, cards = members(self.left & ~self.held.sum(axis=0))
        stock = rng.permuted(cards.reshape(len(self), -1), axis=1).T
        self.stock = (1 << stock).reshape(self.stock.shape)
