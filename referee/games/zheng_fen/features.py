"""Zheng Fen as arrays: counts of cards, the shape of the hand left, and whether a play holds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from referee.games.zheng_fen import bits
from referee.games.zheng_fen.moves import PASS, SPECIALS, Kind, parts_of
from referee.games.zheng_fen.view import View

_SEATS = 6
_KINDS = list(Kind)
_PASSING = _KINDS.index(Kind.PASS)
_PASS = PASS >> 59
_MOVES_RECALLED = 24
"""How many moves are searched for the lowest single and pair on which each seat has passed."""
_BLACK_JOKER, _RED_JOKER = bits.split(bits.JOKERS)
_WAYS = np.array([[math.comb(cards, size) for cards in range(7)] for size in range(5)], np.float32)
_BANDS = np.equal.outer([0] * 4 + [1] * 4 + [2] * 3 + [3, 4], range(5)).astype(np.float32)
"""Each natural rank's band: 3 to 6, 7 to 10, court cards, aces, or twos."""
# By kind, the size of the sets whose holders might beat it, and how seldom they can.
_LIKE_SETS_OF = np.array([1, 2, 3, 4, 2, 3, 4, 2, 3, 1, 1, 1, 1])
_AS_OFTEN = np.array([1, 1, 1, 1, 0.1, 0.02, 0, 0.1, 0.8, 0, 0, 0, 0], np.float32)

_RUNS = {
    Kind.PAIR_RUN: (2, 3),
    Kind.TRIPLE_RUN: (3, 3),
    Kind.QUARTET_RUN: (4, 3),
    Kind.SUIT_RUN: (1, 5),
}
"""For each kind of run, its cards of each rank and its fewest ranks."""
_LARGEST_HAND = 18
_SHAPES = [
    *((kind, rank, size) for size, kind in enumerate(_KINDS[:4], 1) for rank in range(3, 16)),
    *[(Kind.SINGLE, 16, 1), (Kind.SINGLE, 17, 1), (Kind.PAIR, 16, 2)],
    *(
        (kind, top, width * ranks)
        for kind, (width, fewest) in _RUNS.items()
        for top in range(3, 16)
        for ranks in range(fewest, min(top - 2, _LARGEST_HAND // width) + 1)
    ),
    *((Kind.FULL_HOUSE, rank, 5) for rank in range(3, 16)),
    *zip((*SPECIALS, Kind.PASS), (0, 0, 0, 0), (3, 3, 4, 0), strict=True),
]
_ACTION_OF = {shape: action for action, shape in enumerate(_SHAPES)}
ACTIONS = len(_SHAPES)


def actions(turn: Position) -> dict[int, int]:
    """Return the open actions. Each is a kind, a rank and a size, played with the lowest cards."""
    lowest_last = sorted(enumerate(turn.legal), key=lambda pair: -pair[1])
    return {_ACTION_OF[parts_of(move)]: choice for choice, move in lowest_last}


def describe(turns: Sequence[Position], grouped: bool) -> Features:
    table = _Table(np.array([_row(turn.rules, turn.view) for turn in turns], np.int64))
    legal = [move for each in turns for move in each.legal]
    cards = np.array([move & bits.ALL for move in legal], np.int64)
    shapes = np.array([move >> 54 for move in legal], np.int64)
    turn, choice = numbered(turns)
    if grouped:
        kept = _one_of_each_group(cards, shapes, turn, table.hand)
        cards, shapes, turn, choice = cards[kept], shapes[kept], turn[kept], choice[kept]
    return Features(table.views(), table.moves(cards, shapes, turn), turn, choice)


def _row(rules: Any, view: View) -> tuple[int, ...]:
    seat, players, hand = view.seat, rules.players, bits.card_set(view.hand)
    seen = sum(map(itemgetter(1), view.history), hand)  # No card is in two moves.
    answered, passed_on = _PASS, [[18] * players, [18] * players]
    for mover, move in view.history[-_MOVES_RECALLED:]:
        if (kind_and_rank := move >> 59) != _PASS:
            answered = kind_and_rank
        elif answered < 64 and answered & 31 < passed_on[answered >> 5][mover]:
            passed_on[answered >> 5][mover] = answered & 31
    by_seat = view.cards_left, view.points, view.scores, *map(tuple, passed_on)
    return (
        *(hand, bits.ALL & ~seen, (view.to_beat or PASS) >> 54, view.trick_points, players),
        -1 if view.to_beat_seat is None else (view.to_beat_seat - seat) % players,
        (view.out[0] - seat) % players if view.out else -1,
        *length_of(rules, view),
        *(rules.twos_in_runs, rules.wild_jokers == "sets"),
        *(rules.last_player_gives != "cards", rules.last_player_gives != "tricks"),
        *(value for values in by_seat for value in from_my_seat(values, seat, _SEATS)),
    )


class _Table:
    """Many views as arrays, with a row for each."""

    def __init__(self, rows: Ints) -> None:
        self.hand, self._unseen, self._to_beat, self._trick_points, self._players = rows.T[:5]
        self._ahead, self._first_out, self._target, self._hands_left = rows.T[5:9]
        self._options = rows[:, 9:13]
        by_seat = rows[:, 13:].reshape(len(rows), -1, _SEATS).transpose(1, 0, 2)
        self._cards_left, self._points, self._scores, *self._passed_on = by_seat
        self._others = self._cards_left[:, 1:]
        self._threats = _threats(_by_rank(self._unseen), self._others)
        self._holds = np.exp(-self._threats)

    def views(self) -> Floats:
        others, seated = self._others, np.arange(1, _SEATS) < self._players[:, None]
        holding, unseen = others > 0, _by_rank(self._unseen)
        leads = (self._scores[:, :1] - self._scores[:, 1:]) * seated
        specials = unseen[:, [2, 7, 10]].prod(axis=1) * _all_in_one_hand(others, 3)
        return side_by_side(
            *(_thermometer(_by_rank(cards)) for cards in (self.hand, self._unseen)),
            *(_points(cards) / 50 for cards in (self.hand, self._unseen)),
            self._shape_of(self.hand, np.arange(len(others))),
            one_hot(self._to_beat >> 10, range(len(_KINDS))),
            (self._to_beat >> 5 & 31) / 17,
            (self._to_beat & 31) / 5,
            self._trick_points / 25,
            one_hot(self._ahead, range(1, _SEATS)),
            one_hot(self._first_out, range(1, _SEATS)),
            *(others / 10, holding, one_hot(others, [1, 2, 3]), holding & (others <= 5)),
            *((18 - lowest[:, 1:]) * holding / 10 for lowest in self._passed_on),
            one_hot(holding.sum(axis=1), [1, 2, 3]),
            np.exp(-specials),
            self._points / 40,
            np.tanh(leads / 100),
            how_far(self._scores, self._target, self._hands_left),
            one_hot(self._players, range(3, _SEATS + 1)),
            self._options,
        )

    def moves(self, cards: Ints, shapes: Ints, turn: Ints) -> Floats:
        kind, rank, size = shapes >> 10, shapes >> 5 & 31, shapes & 31
        left, others = self.hand[turn] & ~cards, self._others[turn]
        played = _by_rank(cards)
        threat = self._threats[turn, _LIKE_SETS_OF[kind], np.maximum(rank - 3, 0)] * _AS_OFTEN[kind]
        plays = kind != _PASSING
        return side_by_side(
            one_hot(kind, range(len(_KINDS))),
            *(rank / 17, size / 5, played / 2, _points(cards) / 20),
            ((played > 0) & (_by_rank(left) > 0)).sum(axis=1),  # The sets that it breaks up.
            *(plays * np.exp(-threat), plays * np.exp(-threat / 6), plays & (threat == 0)),
            plays * (others >= size[:, None]).sum(axis=1) / 3,
            plays & (others == size[:, None]).any(axis=1),
            self._shape_of(left, turn),
        )

    def _shape_of(self, hand: Ints, turn: Ints) -> Floats:
        """Return numbers that say how hard these cards will be to get rid of."""
        counts, size = _by_rank(hand), np.bitwise_count(hand)
        held, jokers = counts > 0, counts[:, 13] + counts[:, 14]
        holds = self._holds[turn[:, None], counts, np.arange(15)]
        sets, losers = held.sum(axis=1), (held * (1 - holds)).sum(axis=1)
        naturals = hand & bits.NATURALS
        tally: Any = bits.tally(naturals)  # type: ignore[arg-type]
        pairs, in_suit_runs = _at_least(tally, 2), _in_runs(naturals, 5)
        lone = _at_least(tally, 1) & ~pairs
        suited_510k = naturals >> 8 & naturals >> 28 & naturals >> 40 & 15
        return side_by_side(
            *(size / 10, size == 0, sets / 6, sets == 1, sets == 2, jokers),
            *((counts[:, :13] == width).astype(np.float32) @ _BANDS / 2 for width in (1, 2, 3)),
            (counts == 4).sum(axis=1),
            *(losers / 4, losers < 0.5, losers < 1.5, (held * holds).sum(axis=1) / 2),
            *(held.argmax(axis=1) / 14, held[:, ::-1].argmax(axis=1) / 14),
            np.bitwise_count(_in_runs(pairs, 3)) / 3,
            *(np.bitwise_count(each) / 5 for each in (in_suit_runs, in_suit_runs & lone * 15)),
            *((jokers > 0) & (starts > 0) for starts in _runs_with_one_joker(naturals, tally)),
            *(np.asarray(held[:, [2, 7, 10]].all(axis=1)), suited_510k > 0, _points(hand) / 40),
        )


def _one_of_each_group(cards: Ints, shapes: Ints, turn: Ints, hands: Ints) -> Ints:
    """Return, of moves alike but for suits, the one that least harms suit runs and 5-10-Ks."""
    naturals = hands & bits.NATURALS
    suited = naturals >> 8 & naturals >> 28 & naturals >> 40 & 15
    precious = _in_runs(naturals, 5) | suited << 8 | suited << 28 | suited << 40
    ranks, place = _rank_counters(cards), turn << 14 | shapes
    order = np.lexsort((np.bitwise_count(cards & precious[turn]), ranks, place))
    changes = np.diff(ranks[order], prepend=-1) | np.diff(place[order], prepend=-1)
    return np.asarray(order[changes != 0])


def _threats(unseen: NDArray[np.uint8], others: Ints) -> Floats:
    """Return, by view, size and rank, about how many higher sets of that size the others hold."""
    jokers = (unseen[:, 13] + unseen[:, 14])[:, None]
    with_jokers = (unseen + jokers) * (unseen > 0) * (np.arange(15) < 13)
    sets = np.zeros((len(unseen), 5, 15), np.float32)
    sets[:, 1] = 2 * unseen  # An unseen single is surely in some hand.
    for size in (2, 3, 4):
        sets[:, size] = _WAYS[size][with_jokers] * _all_in_one_hand(others, size)[:, None]
    return np.asarray(np.cumsum(sets[..., ::-1], axis=2)[..., ::-1] - sets)


def _all_in_one_hand(others: Ints, size: int) -> Floats:
    """Return the chance that one of the others holds all of so many given unseen cards."""
    ways = np.prod([np.maximum(others - taken, 0) for taken in range(size)], axis=0).sum(axis=1)
    total = others.sum(axis=1)
    return np.asarray(
        ways / np.prod([np.maximum(total - taken, 1) for taken in range(size)], axis=0)
    )


def _rank_counters(cards: Any) -> Ints:
    """Return how many cards there are of each rank, in four bits for each rank and each joker."""
    return np.asarray(bits.tally(cards) | cards & _BLACK_JOKER | (cards & _RED_JOKER) << 3)


def _by_rank(cards: Ints) -> NDArray[np.uint8]:
    halves = _rank_counters(cards).astype("<i8").view(np.uint8).reshape(len(cards), 8)
    return np.stack([halves & 15, halves >> 4], axis=2).reshape(len(cards), 16)[:, :15]


def _thermometer(counts: NDArray[np.uint8]) -> Floats:
    return side_by_side(counts[:, :13, None] > np.arange(4), counts[:, 13:])


def _points(cards: Ints) -> Ints:
    fives, tens = (np.bitwise_count(cards & each) for each in (bits.FIVES, bits.TENS | bits.KINGS))
    return np.asarray(5 * fives + 10 * tens, np.int64)


def _at_least(tally: Any, least: int) -> Any:
    return bits.at_least(tally, least)


def _in_runs(cards: Ints, length: int) -> Ints:
    """Return the cards that are among `length` in a row of one suit."""
    starts = np.bitwise_and.reduce([cards >> 4 * step for step in range(length)])
    return np.asarray(np.bitwise_or.reduce([starts << 4 * step for step in range(length)]))


def _runs_with_one_joker(naturals: Any, tally: Any) -> tuple[Any, Any]:
    return bits.pair_run_starts(tally, 1), bits.suit_run_starts(naturals, 1)
