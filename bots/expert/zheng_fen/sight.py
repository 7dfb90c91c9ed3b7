"""Zheng Fen as the networks see it."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from network import Array
from tricks import tables
from tricks.arrays import by_seat, count, one_hot, spread, stacked
from tricks.tables import MOST_SEATS

from zheng_fen import cardsets, habits, shapes
from zheng_fen.cardsets import ALL, JOKER, JOKERS
from zheng_fen.moves import KINDS, NOTHING, kind_and_rank

# By kind, the size less one of the sets whose holders might beat it, and how seldom they can.
_LIKE_SETS_OF = np.array([0, 1, 2, 3, 1, 2, 3, 1, 2, 0, 0, 0, 0])
_AS_OFTEN = np.array([2, 1, 1, 1, 0.1, 0.02, 0, 0.1, 0.8, 0, 0, 0, 0], np.float32)
_TELLING = [habits.LED_ABOVE, habits.PASSED, habits.PASSED_POINTS]


class Sight(tables.Sight):
    HOLDING_BITS, SORTS = 4, 5
    SORT_OF_HOLDING = np.tile(count(np.arange(16)), (JOKER + 1, 1))
    SORT_OF_HOLDING[JOKER, 2] = 3  # The high joker alone is told from the low one.

    def views(self) -> Array:
        own, unseen = cardsets.by_rank(self.held[0]), cardsets.by_rank(self.unseen)
        told = count(self.turned(self.tables.habits[_TELLING, :2])[:, :, 1:])
        return stacked(
            *(own > 0, own[:JOKER] > 1, own[:JOKER] > 2),
            *(unseen > 0, unseen[:JOKER] > 1, unseen[:JOKER] > 2, unseen[:JOKER] > 3),
            cardsets.points(self.unseen) * 0.02,
            *shapes.shape(self.held[0], self._levels),
            *self._chances_to_hold(np.arange(len(self.tables)), self.tables.to_beat),
            by_seat(MOST_SEATS - 1, told * (self._sizes[1:] > 0) * 0.1),
            self._in_the_open,
        )

    def moves(self, table: Array, moves: Array) -> Array:
        (kind, rank), cards = kind_and_rank(moves), moves & ALL
        left, size, others = self.held[0, table] & ~cards, count(cards), self._sizes[1:, table]
        broken = cardsets.ranks_held(cards)[0] & cardsets.ranks_held(left)[0]
        return stacked(
            one_hot(kind, *range(len(KINDS))),
            *(rank * 0.1, size * 0.2, cardsets.by_rank(cards), cardsets.points(cards) * 0.05),
            *(count(broken), (others >= size).sum(axis=0) * 0.3, (others == size).any(axis=0)),
            *self._chances_to_hold(table, moves),
            *shapes.shape(left, self._levels[:, table]),
        )

    def laid_open(self) -> Array:
        kind, rank = kind_and_rank(self.tables.to_beat)
        once, twice, thrice, _ = cardsets.ranks_held(self.held)
        jokers, higher = count(self.held & JOKERS), -16 << 4 * rank
        sets = np.minimum(np.maximum(_LIKE_SETS_OF[kind] - jokers, 0), 2)
        with_jokers = np.choose(sets, [once, twice, thrice]) | (kind == 0) * (self.held & JOKERS)
        without = np.choose(np.minimum(_LIKE_SETS_OF[kind], 2), [once, twice, thrice])
        follows = self.tables.to_beat != NOTHING
        return stacked(
            by_seat(
                MOST_SEATS,
                cardsets.by_rank(self.held) * np.float32(0.5),
                *shapes.shape(self.held, shapes.known_levels(self.held)),
                *(follows & (each & higher > 0) for each in (with_jokers, without)),
            ),
            self._in_the_open,
        )

    def clues(self) -> Array:
        ranks, sizes = np.arange(JOKER + 1, dtype=np.int16)[:, None], self._sizes[1:, None]
        shown = self.turned(self.tables.habits)[:, :, 1:].reshape(-1, *sizes.shape)
        unseen, total = cardsets.by_rank(self.unseen), count(self.unseen)
        return spread(
            *(shown >> ranks & 1, count(shown) * 0.15, one_hot(ranks, *ranks.flat)[:, None]),
            *(one_hot(unseen[:-1], 1, 2, 3, 4)[:, None], unseen[:-1].cumsum(axis=0) / total),
            *(sizes * 0.1, 1 / (sizes + 1), sizes / total, total * 0.03, unseen[-1]),
            *(self.tables.first_out >= 0, np.array(self.tables.rules.players - 4)),
        )

    @cached_property
    def _in_the_open(self) -> Array:
        """The trick, the seats and the scores, as all can see them."""
        tables, rules, sizes = self.tables, self.tables.rules, self._sizes
        kind, rank = kind_and_rank(tables.to_beat)
        points, totals = self.turned(tables.points), self.turned(tables.totals)
        leads = (totals + points)[0] - (totals + points)
        to_go = np.minimum((rules.target or np.inf) - totals.max(axis=0), 150) / 100
        return stacked(
            one_hot(kind, *range(len(KINDS))),
            *(rank * 0.1, count(tables.to_beat & ALL) * 0.2, tables.at_stake * 0.04),
            *(tables.at_stake == 0, one_hot(tables.yet_to_pass, 1, 2, 3)),
            one_hot((sizes > 0).sum(axis=0), 2, 3, 4),
            by_seat(
                MOST_SEATS,
                *(sizes * 0.1, one_hot(sizes, 0, 1, 2, 3, 4, 5)),
                *(self.seats == tables.ahead, self.seats == tables.first_out),
                *(points * 0.03, points == 0, np.tanh(leads / 12), np.tanh(leads / 100)),
            ),
            *(tables.is_last_hand, to_go, totals.any(axis=0), rules.players - 4),
            *(not rules.twos_in_runs, rules.wild_jokers == "sets"),
            *(rules.last_player_gives == "cards", rules.last_player_gives == "tricks"),
        )

    def _chances_to_hold(self, table: Array, moves: Array) -> list[Array]:
        (kind, rank), plays = kind_and_rank(moves), moves != NOTHING
        threat = self._threats[_LIKE_SETS_OF[kind], rank, table] * _AS_OFTEN[kind]
        return [plays * np.exp(-threat), plays * np.exp(-threat / 6), plays & (threat == 0)]

    @cached_property
    def _sizes(self) -> Array:
        return np.asarray(count(self.held))

    @cached_property
    def _threats(self) -> Array:
        return shapes.threats(self.unseen, self._sizes[1:])

    @cached_property
    def _levels(self) -> Array:
        return shapes.likely_levels(self._threats, self.unseen)
