"""What the other seats' play tells of their cards.

Arrays go by seat, from the one after ours, and then by sort of card: a rank in Zheng Fen, and a
card in Yukon.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from network import Array

from referee.sdk import yukon as yukon_game
from referee.sdk import zheng_fen as zheng_fen_game
from referee.sdk.zheng_fen import Kind, Rank

WIDTH = {Kind.SINGLE: 0, Kind.PAIR: 1}
"""All other kinds count as one."""
PLAYED, LED_ABOVE, LED_BELOW, SKIPPED, PASSED, PASSED_POINTS, PASSED_CHEAP = range(7)
HEIGHT, SUIT = np.divmod(np.arange(52), 4)
IS_JACK = HEIGHT == 9
STILL_HELD = 0.75
"""About the chance that a card in hand was there before the last draw."""


def by_rank(held: Array) -> Array:
    """Zheng Fen's counts from a three to the high joker, given a flag for each card."""
    naturals = held[..., :52].reshape(*held.shape[:-1], 13, 4).sum(axis=-1)
    return np.concatenate([np.roll(naturals, -1, axis=-1), held[..., 52:]], axis=-1)


def by_card(held: Array) -> Array:
    return held[..., :52]


def zheng_fen(rules: Any, view: zheng_fen_game.View) -> Array:
    """How often a seat played a rank, led another, went over it, or passed when it would do."""
    marks = np.zeros((rules.players, 3, 7, len(Rank)), np.float32)
    unseen = np.ones(55)
    unseen[list(view.hand)] = 0
    to_beat, points, have_had_their_say = 0, 0, set(range(rules.players))
    width = 0
    for seat, move in view.history:
        if move.kind is Kind.PASS:
            have_had_their_say.add(seat)
            marks[seat, width, PASSED, to_beat + 1 :] += 1
            marks[seat, width, PASSED_POINTS, to_beat + 1 :] += points / 20
            marks[seat, width, PASSED_CHEAP, to_beat + 1 : to_beat + 4] += 1
            continue
        width, rank = WIDTH.get(move.kind, 2), (move.rank or Rank.RJ) - Rank.THREE
        if seat in have_had_their_say:
            points = 0
            marks[seat, width, LED_ABOVE, :rank] += 1
            marks[seat, width, LED_BELOW, rank + 1 :] += 1
        else:
            marks[seat, width, SKIPPED, to_beat + 1 : rank] += 1
        marks[seat, width, PLAYED, rank] += 1
        unseen[list(move.cards)] = 0
        to_beat, points, have_had_their_say = rank, points + move.points, {seat}

    counts, sizes = by_rank(unseen[1:]), np.array(view.cards_left)[:, None, None]
    return _of_the_others(
        view.seat,
        np.log1p(marks.reshape(rules.players, -1, len(Rank))).swapaxes(1, 2),
        *(np.eye(len(Rank)), counts[:, None] > np.arange(4)),
        (counts.cumsum() / counts.sum())[:, None],
        *(sizes / 10, 1 / (sizes + 1), sizes / counts.sum(), counts.sum() / 30),
    )


def yukon(rules: Any, view: yukon_game.View) -> Array:
    """How each card compares with those that a seat chose, and in what situations it did."""
    players = rules.players
    marks = np.zeros((players, 52, 3, 2, 2, 2, 4), np.float32)
    draws = min(len(view.played) // players, 52 // players - 5)
    for at, (seat, card) in enumerate(zip(view.played_by, view.played, strict=True)):
        (trick, place), own = divmod(at, players), card - 1
        if place == 0:
            led, best, winner = SUIT[own], 0, seat
            force = np.where(IS_JACK, 20 + (SUIT == 3), (led == SUIT) * (HEIGHT + 1))
        relation = (SUIT[own] == SUIT) * (1 + (HEIGHT[own] < HEIGHT) * (1 + (force > best)))
        if force[own] > best:
            best, winner = force[own], seat
        situation = (
            0 if place == 0 else 1 if SUIT[own] == led and not IS_JACK[own] else 2,
            int(rules.sides[winner] == rules.sides[seat]),
            int(place == players - 1),
            int(card.rank in "TJA"),
        )
        marks[seat, np.arange(52), *situation, relation] += STILL_HELD ** max(0, draws - trick)

    unseen = np.ones(53)
    unseen[[*view.hand, *view.played]] = 0
    in_suit = unseen[1:].reshape(13, 4).sum(axis=0)[SUIT, None]
    return _of_the_others(
        view.seat,
        marks.reshape(players, 52, -1),
        *(np.eye(13)[HEIGHT], (IS_JACK & (SUIT == 3))[:, None], in_suit / 8),
        *(draws / 8, view.stock_size / 30, view.stock_size == 0, rules.partnerships),
    )


def _of_the_others(seat: int, marks: Array, *facts: Any) -> Array:
    shape = marks.shape[:2]
    parts = [np.broadcast_to(fact, (*shape, *(np.shape(fact)[-1:] or [1]))) for fact in facts]
    every = np.concatenate([marks, *parts], axis=2, dtype=np.float32)
    return np.roll(every, -seat, axis=0)[1:]


BY_GAME = {"zheng-fen": (zheng_fen, by_rank), "yukon": (yukon, by_card)}
"""The clues, and what counts a hand's cards of each sort."""
