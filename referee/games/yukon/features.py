"""Yukon as arrays: what is left of each suit, who may be out of it, and whether a card holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from referee.games.cards import DECK, NUMBERS, SUITS, card_bytes
from referee.games.features import (
    Features,
    Floats,
    Ints,
    Position,
    from_my_seat,
    how_far,
    length_of,
    numbered,
    one_hot,
    side_by_side,
)
from referee.games.yukon.tricks import DECKS, HAND_SIZE, POINTS, strength
from referee.games.yukon.view import View

ACTIONS = len(DECK)

_SEATS = 5
_JACKS, _JACK, _GRAND = 4, 15, 16
"""The number of the jacks as a fifth suit, and the strengths of a jack and the jack of spades."""
# By a card's number, where 0 stands for no card.
_STRENGTH = np.array([0, *map(strength, DECK)])
_PRINTED = np.array([0, *(SUITS.index(card.suit) for card in DECK)])
_SUIT = np.where(_STRENGTH >= _JACK, _JACKS, _PRINTED)
_POINTS = np.array([0, *map(POINTS.__getitem__, DECK)])
_IN_PLAY = np.array(
    [np.isin(range(53), [*map(int, DECKS.get(players, ()))]) for players in range(_SEATS + 1)]
)
_BY_SUIT = np.equal.outer(_SUIT * 17 + _STRENGTH, range(5 * 17)).astype(np.float32)
_POINTS_BY_STRENGTH = np.array([0] * 10 + [10, 0, 2, 3, 5, 10, 15], np.float32)
_NONE_AMONG = np.array(
    [
        [
            [
                math.comb(max(pile - wanted, 0), min(n, pile)) / math.comb(pile, min(n, pile))
                for n in range(6)
            ]
            for wanted in range(13)
        ]
        for pile in range(53)
    ],
    np.float32,
)
"""The chance that none of the wanted cards of a pile is among so many that are drawn from it."""


def actions(turn: Position) -> dict[int, int]:
    """Return the open actions. An action is a card, from 0 for 2C to 51 for AS."""
    return {NUMBERS[card] - 1: choice for choice, card in enumerate(turn.legal)}


def describe(turns: Sequence[Position], grouped: bool) -> Features:
    table = _Table([(turn.rules, turn.view) for turn in turns])
    turn, choice = numbered(turns)
    cards = np.array([NUMBERS[card] for each in turns for card in each.legal], np.int64)
    return Features(table.views(), table.moves(cards, turn), turn, choice)


def _row(rules: Any, view: View) -> tuple[int, ...]:
    seat = view.seat
    facts = seat, rules.players, rules.partnerships, len(view.played), view.stock_size
    by_seat = from_my_seat(view.points, seat, _SEATS) + from_my_seat(view.scores, seat, _SEATS)
    return (*facts, *length_of(rules, view), *by_seat)


def _padded(rows: list[Any], width: int) -> Ints:
    packed = b"".join([bytes(row).ljust(width, b"\0") for row in rows])
    return np.frombuffer(packed, np.uint8).reshape(len(rows), width).astype(np.int64)


class _Table:
    """Many views as arrays, with a row for each. Seats are counted from the viewer's."""

    def __init__(self, seen: list[tuple[Any, View]]) -> None:
        rows = np.array([_row(*each) for each in seen], np.int64)
        seat, self._players, self._partners, count, self._stock = rows.T[:5]
        self._target, self._hands_left = rows.T[5:7]
        self._points, self._scores = rows[:, 7:12], rows[:, 12:]
        self._each = each = np.arange(len(rows))[:, None]
        played = _padded([card_bytes(view.played) for _, view in seen], 52)
        played_by = _padded([view.played_by for _, view in seen], 52)

        self._hand = np.zeros((len(rows), 53), bool)
        self._hand[each, _padded([card_bytes(view.hand) for _, view in seen], HAND_SIZE)] = True
        self._hand[:, 0] = False
        unseen = _IN_PLAY[self._players] & ~self._hand
        unseen[each, played] = False
        self._own, self._unseen = ((c @ _BY_SUIT).reshape(-1, 5, 17) for c in (self._hand, unseen))
        self._pile = unseen.sum(axis=1)
        self._higher = (np.cumsum(self._unseen[..., ::-1], 2)[..., ::-1] - self._unseen).astype(int)

        trick = _padded([card_bytes(view.trick) for _, view in seen], _SEATS)
        self._place = count % self._players
        self._led, self._at_stake = _PRINTED[trick[:, 0]], _POINTS[trick].sum(axis=1)
        strengths = _strength_after(trick, self._led[:, None])
        self._best = strengths.max(axis=1)
        self._ahead = (strengths.argmax(axis=1) - self._place) % self._players
        others = np.arange(1, _SEATS)
        self._seated = others < self._players[:, None]
        self._friendly = (others == 2) & (self._partners[:, None] > 0)
        self._to_come = others < (self._players - self._place)[:, None]
        self._ours_ahead = (self._ahead == 2) & (self._partners > 0)
        self._open = self._open_places(played, (played_by - seat[:, None]) % self._players[:, None])
        in_suit = self._higher[:, None, :, 0]
        self._void = _NONE_AMONG[self._pile[:, None, None], in_suit, self._open]
        self._void *= self._seated[..., None]

    def views(self) -> Floats:
        own, unseen, following = self._own, self._unseen, self._place > 0
        is_led = one_hot(self._led, range(4)) & following[:, None]
        suits = side_by_side(
            *(cards[:, :4, 2:10].sum(axis=2).ravel() / 4 for cards in (own, unseen)),
            *(cards[:, :4, [10, 12, 13, 14]].reshape(-1, 4) for cards in (own, unseen)),
            self._void[..., :4].transpose(0, 2, 1).reshape(-1, _SEATS - 1),
        ).reshape(len(own), 4, -1)
        # Suits are alike, so they come in an order of their own: the one led, then the longest.
        weight = 1000 * is_led + 20 * own[:, :4].sum(axis=2) + unseen[:, :4].sum(axis=2)
        leads = (self._scores[:, :1] - self._scores[:, 1:]) * self._seated
        return side_by_side(
            suits[self._each, np.argsort(-weight, axis=1, kind="stable")],
            *(cards[:, _JACKS, _JACK:] for cards in (own, unseen)),
            self._void[..., _JACKS],
            *(cards.sum(axis=1) @ _POINTS_BY_STRENGTH / 50 for cards in (own, unseen)),
            one_hot(self._place, range(_SEATS)),
            *(self._at_stake / 15, self._best / 16, one_hot(self._best, range(10, _GRAND + 1))),
            *(one_hot(self._ahead, range(1, _SEATS)), self._ours_ahead),
            *(self._to_come & ~self._friendly, (self._to_come & self._friendly).any(axis=1)),
            *(self._stock / 30, one_hot(self._stock // self._players, range(3))),
            one_hot(self._hand.sum(axis=1), range(2, HAND_SIZE)),
            *(self._points / 50, np.tanh(leads / 100)),
            how_far(self._scores, self._target, self._hands_left),
            *(one_hot(self._players, range(3, _SEATS + 1)), self._partners),
            self._hand[:, 1:],
        )

    def moves(self, cards: Ints, turn: Ints) -> Floats:
        suit, power, each = _SUIT[cards], _STRENGTH[cards], np.arange(len(cards))
        led = np.where(self._place[turn] > 0, self._led[turn], _PRINTED[cards])
        goes_ahead = _strength_after(cards, led) > self._best[turn]
        best = np.where(goes_ahead, power, self._best[turn])
        ours = goes_ahead | self._ours_ahead[turn]
        beats, trumps = self._chances_to_beat(turn, led, best)
        friendly = self._friendly[turn]
        holds, rescue = (1 - beats * ~friendly).prod(axis=1), (beats * friendly).sum(axis=1)
        at_stake = self._at_stake[turn] + _POINTS[cards]

        kept, unseen = self._own[turn, suit], self._unseen[turn, suit]
        kept[each, power] -= 1
        above = np.arange(17) > power[:, None]
        return side_by_side(
            *(power / 16, one_hot(power, [10, 12, 13, 14, _JACK, _GRAND]), _POINTS[cards] / 10),
            *(suit == led, goes_ahead, ours, ours * holds, holds, rescue, at_stake / 15),
            (2 * np.where(ours, holds, rescue * holds) - 1) * at_stake / 15,
            *(beats, trumps),
            *(kept.sum(axis=1) / 2, kept.sum(axis=1) == 0, (kept * above).sum(axis=1)),
            *(kept[:, [10, 12, 13, 14]], unseen[:, [10, 12, 13, 14]]),
            *(
                unseen.sum(axis=1) / 8,
                (unseen * above).sum(axis=1) / 4,
                ~(unseen * above).any(axis=1),
            ),
            unseen.sum(axis=1) / np.maximum(self._pile[turn], 1) * 3,
            *(self._void[turn, :, suit], self._void[turn, :, led] * self._to_come[turn]),
            *(self._unseen[turn, led, 10], self._higher[turn, led, 0] / 8),
        )

    def _chances_to_beat(self, turn: Ints, led: Ints, best: Ints) -> tuple[Floats, Floats]:
        """Return each later seat's chance to beat `best` at all, and by having to play a jack."""
        pile = self._pile[turn, None]
        in_suit, jacks = (self._higher[turn, each, best][:, None] for each in (led, _JACKS))
        follows = 1 - _NONE_AMONG[pile, in_suit, self._open[turn, :, led]]
        has_jack = 1 - _NONE_AMONG[pile, jacks, self._open[turn, :, _JACKS]]
        trumps = self._void[turn, :, led] * has_jack * self._to_come[turn]
        return np.minimum(follows * self._to_come[turn] + trumps, 1), trumps

    def _open_places(self, played: Ints, played_by: Ints) -> Ints:
        """Return, by other seat and suit, how many of its cards may be of that suit.

        Those are all, or else the ones that it has drawn since it last failed to follow.
        """
        players = self._players[:, None]
        trick, place = np.divmod(np.arange(52), players)
        led = _PRINTED[played[self._each, trick * players]]
        row, at = np.nonzero((played > 0) & (place > 0) & (_SUIT[played] != led))
        failed = np.full((len(played), _SEATS, 5), -HAND_SIZE)
        np.maximum.at(failed, (row, played_by[row, at], led[row, at]), trick[row, at])
        jackless = _SUIT[played[row, at]] != _JACKS
        row, at = row[jackless], at[jackless]
        np.maximum.at(failed, (row, played_by[row, at], _JACKS), trick[row, at])

        draws = (52 - 52 % self._players - self._stock) // self._players - HAND_SIZE
        held = np.maximum(self._hand.sum(axis=1)[:, None] - ~self._to_come, 0)
        return np.asarray(np.clip(draws[:, None, None] - failed[:, 1:], 0, held[..., None]))


def _strength_after(cards: Ints, led: Ints) -> Ints:
    return np.asarray(_STRENGTH[cards] * ((_SUIT[cards] == led) | (_SUIT[cards] == _JACKS)))
