"""The rules of a hand of Zheng Fen, and what counts as doing well in it."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from network import Array
from tricks import tables
from tricks.arrays import count, dealt, shuffled, singly

from referee import sdk
from zheng_fen import cardsets, habits
from zheng_fen.cardsets import ALL, ONLY, set_of
from zheng_fen.moves import NOTHING, finder, number_of, text_of

POINTS = 60
"""So many points of lead are worth about as much as a place."""


def gains(before: Array, after: Array, is_over: Any) -> Array:
    """By seat, from its totals. Points count while the game goes on, and places when it ends."""
    was, now = ((totals[:, None] - totals) / POINTS for totals in (before, after))
    over_each = np.where(is_over, np.sign(now) - np.tanh(was), now - was)
    return np.asarray(over_each.sum(axis=1) / (len(before) - 1))


class Tables(tables.Tables):
    def __init__(self, rules: Any, held: Array, leader: Array, totals: Array, hand: Array) -> None:
        self.rules, self.held, self.seat, self.totals = rules, held, leader, totals
        self.is_last_hand = hand == rules.hands
        self.over = np.zeros(len(self), bool)
        self.points = np.zeros_like(held)
        self.to_beat = np.full_like(leader, NOTHING)
        self.ahead, self.first_out = np.full((2, len(self)), -1)
        self.at_stake, self.yet_to_pass = np.zeros((2, len(self)), int)
        self.habits = habits.none_yet(*held.shape)

    @classmethod
    def deal(cls, rules: Any, tables: int, rng: np.random.Generator) -> Self:
        """Any hand of a game, with totals such as the earlier ones might have left."""
        players, most = rules.players, rules.target or np.inf
        held = dealt(shuffled(ALL, tables, rng), np.bincount(np.arange(len(ONLY)) % players))
        earlier = rng.integers(rules.hands or max(1, rules.target * players // 130), size=tables)
        shares = rng.gamma(1.2 * earlier + 0.1, size=held.shape)
        totals = np.minimum(5 * np.round(20 * earlier * shares / shares.sum(axis=0)), most - 5)
        opener = (held & ONLY[sdk.Card("3H")]).argmax(axis=0)
        return cls(rules, held, np.where(earlier, 0, opener), totals.astype(int), earlier + 1)

    @classmethod
    def behind(cls, turn: sdk.Turn[Any, Any]) -> Self:
        view = turn.view
        seen = set_of(view.hand) + sum(set_of(move.cards) for _, move in view.history)
        sizes = [size * (seat != view.seat) for seat, size in enumerate(view.cards_left)]
        held = dealt(singly(ALL - seen)[:, None], sizes)
        held[view.seat] = set_of(view.hand)
        for seat, move in view.history:
            held[seat] |= set_of(move.cards)
        leader = view.history[0][0] if view.history else view.seat
        facts = np.array([leader]), np.array(view.scores)[:, None], np.array([view.hand_number])
        self = cls(turn.rules, held, *facts)
        for _, move in view.history:
            self.play(np.array([number_of(move)]))
        return self

    def legal(self) -> tuple[Array, Array]:
        return finder(self.rules).legal(self.held[self.seat, np.arange(len(self))], self.to_beat)

    def play(self, moves: Array) -> None:
        each, seat, plays = np.arange(len(self)), self.seat, moves != NOTHING
        habits.note(self.habits, seat, moves, self.to_beat, self.at_stake)
        self.held[seat, each] &= ~moves
        holding = self.held != 0
        goes_on, holders = holding[seat, each], holding.sum(axis=0)
        self.first_out = np.where((self.first_out < 0) & ~goes_on, seat, self.first_out)
        self.over = holders == 1

        self.to_beat = np.where(plays, moves, self.to_beat)
        self.ahead = np.where(plays, seat, self.ahead)
        self.at_stake += cardsets.points(moves)
        self.yet_to_pass = np.where(plays, holders - goes_on, self.yet_to_pass - 1)
        taken = np.flatnonzero((self.yet_to_pass == 0) | self.over)
        self.points[self.ahead[taken], taken] += self.at_stake[taken]
        self.to_beat[taken], self.ahead[taken], self.at_stake[taken] = NOTHING, -1, 0

        waits = np.subtract.outer(np.arange(len(holding)), seat + 1) % len(holding)
        self.seat = (seat + 1 + np.where(holding, waits, 9).min(axis=0)) % len(holding)

    def named(self, move: int) -> Any:
        return self.rules.parse_move(text_of(move))

    def rewards(self) -> Array:
        """None is certain before the end."""
        if not self.over.all():
            return np.zeros(self.held.shape)
        gives, points = self.rules.last_player_gives, self.points
        given = points * (self.held != 0) * (gives != "cards")
        gift = given.sum(axis=0) + cardsets.points(self.held.sum(axis=0)) * (gives != "tricks")
        after = self.totals + points - given
        after[self.first_out, np.arange(len(self))] += gift
        is_over = self.is_last_hand | (after.max(axis=0) >= (self.rules.target or np.inf))
        return gains(self.totals, after, is_over)

    def unseen(self) -> Array:
        return np.asarray(self.held.sum(axis=0) - self.held[self.seat, np.arange(len(self))])

    def seats(self) -> Array:
        """Those that are out come last."""
        steps = np.subtract.outer(np.arange(self.rules.players), self.seat) % self.rules.players
        return np.argsort(steps + 9 * (count(self.held) == 0), axis=0)
