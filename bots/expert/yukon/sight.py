"""Yukon as the networks see it."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from network import Array
from tricks import tables
from tricks.arrays import by_seat, count, one_hot, spread, stacked

from yukon import habits
from yukon.cardsets import (
    ACE,
    FORCE,
    GRAND,
    HEIGHT,
    HONOURS,
    JACKS,
    POINTS,
    PRINTED,
    SUIT,
    TEN,
    TRUMP,
    by_suit,
)
from yukon.tables import Tables

SEATS = 5
_HOLDINGS = np.arange(4096)
_TOP = np.array([holding.bit_length() for holding in range(4096)], np.int16)
_LOWS = (1 << TEN) - 1
_NONE_AMONG = np.array(
    [
        math.comb(max(pile - wanted, 0), min(drawn, pile)) / math.comb(pile, min(drawn, pile))
        for pile in range(53)
        for wanted in range(13)
        for drawn in range(6)
    ],
    np.float32,
).reshape(53, 13, 6)
"""The chance that none of the wanted cards of a pile is among so many that are drawn from it."""
_TELLING = [2 * habits.UNDER_RIVAL, 2 * habits.UNDER_RIVAL + 1, 2 * habits.THROWN]
"""The habits that the policy sees. The reader sees all."""


class Sight(tables.Sight):
    HOLDING_BITS, SORTS = 12, 64
    SORT_OF_HOLDING = np.array(
        # Which honours, and how many low cards; or how many plain jacks, and whether the grand one.
        [_HOLDINGS >> TEN << 2 | np.minimum(count(_HOLDINGS & _LOWS), 3)] * JACKS
        + [count(_HOLDINGS & 7) + 4 * (_HOLDINGS >> GRAND & 1)]
    )

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        players, self._each = tables.rules.players, np.arange(len(tables))
        self._own, self._unseen = by_suit(self.held[0]), by_suit(self.unseen)
        self._pile = int(count(self.unseen[0]))
        self._is_led = one_hot(tables.led, *range(JACKS)) & bool(tables.place)
        self._to_come = np.c_[1:players] < players - tables.place
        has_partner_played = tables.rules.partnerships and tables.place > 1
        self._partner_is_ahead = (tables.ahead == self.seats[2]) & has_partner_played
        self._habits = self.turned(tables.habits)[:, :, 1:]
        self._told = habits.FRESHNESS[self._habits[_TELLING]]
        self._room = np.minimum(self._habits[habits.ROOM], count(self.held[1:]))
        self._void = _NONE_AMONG[self._pile][count(self._unseen)[:, None], self._room]

    def views(self) -> Array:
        own, unseen = self._own[:JACKS], self._unseen[:JACKS]
        above = count(unseen >> _TOP[own])
        suits = [
            *_holding(own),
            *_holding(unseen),
            *(above * 0.2, (above == 0) & (own > 0)),
            _others(self._void[:JACKS]),
            _others(self._told[1, :JACKS]),
        ]
        return stacked(
            self._in_order(suits),
            *(_jacks(self._own[JACKS]), _jacks(self._unseen[JACKS]), _others(self._void[JACKS])),
            self._in_the_open,
        )

    def moves(self, table: Array, moves: Array) -> Array:
        tables, suit, height = self.tables, SUIT[moves], HEIGHT[moves]
        led = tables.led[table] if tables.place else PRINTED[moves]
        force, best = FORCE[led, moves], tables.best[table]
        ours = (force > best) | self._partner_is_ahead[table]
        beats, trumps = self._chances_to_beat(table, led, np.maximum(force, best))
        rescue = beats[1] * tables.rules.partnerships
        holds = (1 - beats[:: 1 + tables.rules.partnerships]).prod(axis=0)
        at_stake = (tables.at_stake[table] + POINTS[moves]) / 15

        is_plain = suit != JACKS
        kept, unseen = self._own[suit, table] - (1 << height), self._unseen[suit, table]
        above, in_led = count(unseen >> height), self._unseen[led, table]
        return stacked(
            one_hot(FORCE[PRINTED[moves], moves], *range(TEN + 1, TRUMP + 2)),
            *(height * is_plain * 0.1, suit == led, force > best, ours, holds, ours * holds),
            *(rescue, at_stake, (2 * np.where(ours, holds, rescue * holds) - 1) * at_stake),
            *(_others(beats), _others(trumps), count(kept >> height), above * 0.25, above == 0),
            *(*_holding(kept), *_holding(unseen), count(unseen) / self._pile * 3),
            *(in_led >> TEN & 1, count(in_led) * 0.15, count(self._own[led, table]) * 0.5),
            _others(self._void[suit, :, table].T),
            _others(self._void[led, :, table].T * self._to_come),
            _others(self._told[:, suit, :, table].transpose(1, 2, 0)),
        )

    def laid_open(self) -> Array:
        """It tells who would take a trick in each suit, and which tens would fall in it."""
        holdings = by_suit(self.held)
        plain, jacks, length = holdings[:JACKS], holdings[JACKS], count(holdings[:JACKS])
        trumps, tens = (plain == 0) & (jacks > 0), plain >> TEN & 1
        force, lone_ten = _TOP[plain] + trumps * (TRUMP + (jacks >> GRAND)), plain == 1 << TEN
        rivals, partner = self._of_rivals, self._of_partner
        holds = force > rivals(force)
        ours = holds | (partner(force) > rivals(force))
        safe_lead = ours & (plain > 0)
        outlook = np.array(
            [
                *(length == 0, length == 1, trumps, lone_ten, holds & ~trumps, ours, safe_lead),
                *(plain >> honour & 1 for honour in HONOURS),
                *(safe_lead * (tens + partner(tens)), safe_lead & rivals(lone_ten)),
                *(lone_ten & ~ours, tens * rivals(trumps), trumps * rivals(tens)),
                (plain >> ACE) * ours,
            ],
            np.int8,
        )
        suits = by_seat(SEATS, np.array([length * 0.5, force * 0.1, tens, plain >> ACE]))
        would_go_ahead = (force > self.tables.best)[self.tables.led, :, self._each].T
        in_stock = self._unseen - holdings[:, 1:].sum(axis=1)
        return stacked(
            self._in_order(
                [suits.reshape(4, JACKS, SEATS, -1).swapaxes(0, 1), *_holding(in_stock[:JACKS])]
            ),
            by_seat(
                SEATS,
                *(_jacks(jacks), outlook.sum(axis=1, dtype=np.int8) * np.float32(0.5)),
                (outlook[:11] * self._is_led[:, None]).sum(axis=1, dtype=np.int8),
                would_go_ahead & bool(self.tables.place),
            ),
            self._in_the_open,
        )

    def clues(self) -> Array:
        shown = self._habits.swapaxes(1, 2)
        fresh, room = habits.FRESHNESS[shown[: habits.ROOM]], self._room.swapaxes(0, 1)
        sizes, tables = count(self.held[1:, None]), self.tables
        last = shown[habits.LAST_HEIGHT]
        return spread(
            *(fresh, fresh.sum(axis=2, keepdims=True) * 0.5, one_hot(room, 0, 1, 2, 3, 4)),
            *(last * 0.1, one_hot(last, *range(TEN + 1, ACE + 2)), np.c_[:5] == JACKS),
            *(*_holding(self._unseen), one_hot(sizes, 1, 2, 3, 4), sizes / self._pile),
            *(np.array(each) for each in (len(tables.stock) * 0.2, not len(tables.stock))),
            *(np.array(each) for each in (tables.rules.partnerships, tables.rules.players - 4)),
            np.array(self._pile / 30),
        )

    @cached_property
    def _in_the_open(self) -> Array:
        """The trick and the stock, as all can see them."""
        tables, players, draws = self.tables, self.tables.rules.players, len(self.tables.stock)
        tricks = draws + int(count(self.held[0, 0]))
        return stacked(
            *(
                tables.at_stake / 15,
                tables.best * 0.1,
                one_hot(tables.best, *range(TEN + 1, TRUMP + 2)),
            ),
            _others((self.seats[1:] == tables.ahead) & bool(tables.place)),
            self._partner_is_ahead,
            *(tables.place == each for each in (0, 1)),
            *(players - tables.place == each for each in (1, 2, 3)),
            *(draws * 0.2, *(tricks == each for each in range(2, 8))),
            *(players == 3, players == 5, tables.rules.partnerships),
        )

    def _chances_to_beat(self, table: Array, led: Array, best: Array) -> tuple[Array, Array]:
        """For each seat that is still to play: at all, and by having to play a jack."""
        none_among, jacks = _NONE_AMONG[self._pile], self._unseen[JACKS, table]
        in_suit = count(self._unseen[led, table] >> best)
        jacks = count(np.where(best < TRUMP, jacks, jacks >> GRAND))
        follows = 1 - none_among[in_suit, self._room[led, :, table].T]
        trumps = self._void[led, :, table].T * (1 - none_among[jacks, self._room[JACKS][:, table]])
        return np.minimum(follows + trumps, 1) * self._to_come, trumps * self._to_come

    def _in_order(self, by_suit: list[Array]) -> Array:
        """Suits are alike, so they come in an order of their own: the one led, then the longest."""
        tables, own = len(self.tables), self._own[:JACKS]
        weight = self._is_led * 1000 + 20 * count(own) + count(self._unseen[:JACKS])
        parts = [each.reshape(JACKS, -1, tables).swapaxes(0, 1) for each in by_suit]
        places = np.argsort(-weight, axis=0, kind="stable") * tables + self._each
        return np.concatenate(parts, dtype=np.float32).reshape(-1, JACKS * tables).take(places, 1)

    def _of_rivals(self, by_suit_and_seat: Array) -> Array:
        steps = range(1, self.tables.rules.players, 1 + self.tables.rules.partnerships)
        return np.asarray(np.max([np.roll(by_suit_and_seat, step, 1) for step in steps], axis=0))

    def _of_partner(self, by_suit_and_seat: Array) -> Array:
        return np.asarray(np.roll(by_suit_and_seat, 2, axis=1) * self.tables.rules.partnerships)


def _holding(cards: Array) -> list[Array]:
    length = count(cards)
    honours = (cards >> honour & 1 for honour in HONOURS)
    return [count(cards & _LOWS) * 0.3, length == 0, length == 1, *honours]


def _jacks(cards: Array) -> Array:
    return np.array([cards & 7 > 0, count(cards & 7) > 1, count(cards & 7) > 2, cards >> GRAND])


def _others(by_other_seat: Array) -> Array:
    return by_seat(SEATS - 1, by_other_seat)
