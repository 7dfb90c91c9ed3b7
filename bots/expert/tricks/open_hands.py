"""What the judge sees beyond a seat's view: all the hands, and how they compare.

Arrays go by position, then by seat from the one to move.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from network import Array, Position

from referee.sdk.zheng_fen import Kind

MOST_SEATS = 6
TEN, JACK, QUEEN, KING, ACE = range(8, 13)
"""Places among the ranks from 2 to ace."""
SET_SIZE = {Kind.SINGLE: 1, Kind.PAIR: 2, Kind.TRIPLE: 3, Kind.FULL_HOUSE: 3}
POINTS = np.array([0, 0, 5, 0, 0, 0, 0, 10, 0, 0, 10, 0, 0, 0, 0], np.float32)
"""Zheng Fen's, from a three to the high joker."""
COUNTING = np.flatnonzero(POINTS)


def cards_held(states: Sequence[Any], positions: Sequence[Position]) -> Array:
    """A flag for each card, from 2C, 2D, 2H and 2S to the jokers."""
    hands: list[bytes] = []
    for state, (rules, view, _) in zip(states, positions, strict=True):
        hands.append(bytes(view.hand))  # A card is a number from 1 to 54.
        for step in range(1, rules.players):
            hands.append(bytes(state.view_of((view.seat + step) % rules.players).hand))
        hands += [b""] * (MOST_SEATS - rules.players)
    held = np.zeros((len(hands), 55), np.float32)
    owners = np.repeat(np.arange(len(hands)), list(map(len, hands)))
    held[owners, np.frombuffer(b"".join(hands), np.uint8)] = 1
    return held[:, 1:].reshape(len(states), MOST_SEATS, 54)


def zheng_fen(held: Array, positions: Sequence[Position]) -> Array:
    """Which of each seat's sets can be beaten, and so how near it is to going out."""
    grid = np.roll(held[..., :52].reshape(len(held), -1, 13, 4), -1, axis=2)
    counts = np.concatenate([_count(grid), held[..., 52:]], axis=2)
    size, jokers, ranks = _count(counts), _count(held[..., 52:]), np.arange(15, dtype=np.int8)

    with_jokers = (counts + jokers[..., None]) * (counts > 0) * (ranks < 13)
    sets = [counts == 1, counts == 2, counts >= 3]
    best = [(each * ranks).max(axis=2) for each in (counts > 0, with_jokers > 1, with_jokers > 2)]
    beaten = [_of_the_others(each[..., None] > ranks) > 0 for each in best]
    holding = [each & ~lost for each, lost in zip(sets, beaten, strict=True)]
    losing = [each & lost for each, lost in zip(sets, beaten, strict=True)]
    above = _of_the_others(counts @ np.tri(15, k=-1, dtype=np.float32))
    share = above / np.maximum(_of_the_others(size), 1)[..., None]
    groups, losers, pairs = _count(counts > 0), sum(map(_count, losing)), counts[..., :13] >= 2

    plays = [view.to_beat for _, view, _ in positions]
    answers = [(SET_SIZE.get(play.kind, 0), play.rank or 0) if play else (0, 0) for play in plays]
    width, rank = np.array(answers).T[..., None]
    return _columns(
        *(counts / 2, size / 10, size > 0, size == 1, size == 2),
        *(groups / 6, groups == 1, groups == 2, groups == 3),
        *(_count(each) / 2 for each in (*holding, *losing)),
        *(_count(sets[0] & (share > part)) / 2 for part in (0.1, 0.25, 0.5, 0.75)),
        *(_count(sets[1] & (share > part)) / 2 for part in (0.25, 0.5)),
        *(_count(counts * (above <= most)) / 2 for most in (0, 1, 3)),
        *((size > 0) & (losers <= most) for most in (0, 1, 2)),
        *(counts @ POINTS / 30, (losing[0] | losing[1]) * counts @ POINTS / 20),
        _count(counts[..., COUNTING] > 0) == 3,
        _count(sum(grid[:, :, at] for at in COUNTING) == 3),
        _count(pairs[..., 2:] & pairs[..., 1:-1] & pairs[..., :-2]) > 0,
        sum(grid[:, :, at : at + 9] for at in range(5)).max(axis=(2, 3)) + jokers >= 5,
        np.choose(width, [0, *(each + 3 > rank for each in best)]),
    )


def yukon(held: Array, positions: Sequence[Position]) -> Array:
    """Who would take a trick in each suit, and which tens would fall in it."""
    grid = held[:, :-1, :52].reshape(len(held), -1, 13, 4)
    jacks, grand = _count(grid[:, :, JACK]), grid[:, :, JACK, 3]
    plain = grid.transpose(2, 0, 1, 3) * (np.arange(13) != JACK)[:, None, None, None]
    length, top = plain.sum(axis=0), (plain.T * np.arange(1, 14, dtype=np.int8)).T.max(axis=0)
    trumps = (length == 0) & (jacks > 0)[..., None]
    force = top + trumps * (14 + grand[..., None])
    lone_ten = plain[TEN] * (length == 1)

    partners = np.array([rules.partnerships for rules, _, _ in positions])[:, None, None]

    def of_partner(values: Array) -> Array:
        return np.asarray(values[:, [2, 3, 0, 1, 4]] * partners)

    def of_rivals(values: Array) -> Array:
        left, right = values[:, [1, 2, 3, 0, 4]], values[:, [3, 0, 1, 2, 4]]
        every = [np.roll(values, step, axis=1) for step in range(1, 5)]
        return np.where(partners, np.maximum(left, right), np.max(every, axis=0))

    holds = force > of_rivals(force)
    ours = holds | (of_partner(force) > of_rivals(force))
    safe_lead, ten_near = ours & (length > 0), of_partner(plain[TEN]) + plain[TEN]
    by_suit = [
        *(length == 0, length == 1, trumps, top / 13, lone_ten, holds & ~trumps, ours),
        *(plain[rank] for rank in (TEN, QUEEN, KING, ACE)),
        *(safe_lead, safe_lead * ten_near, safe_lead * of_rivals(lone_ten), lone_ten * ~ours),
        *(plain[TEN] * of_rivals(trumps), trumps * of_rivals(plain[TEN]), plain[ACE] * ours),
    ]
    leads = [view.trick[0].suit if view.trick else "" for _, view, _ in positions]
    is_led = (np.array(leads)[:, None] == [*"CDHS"])[:, None]
    return _columns(
        *(jacks, grand, jacks > 1, _count(length) / 4),
        *(_count(each) / 2 for each in by_suit),
        *(_count(each * is_led) for each in by_suit[:11]),
    )


def _of_the_others(values: Array) -> Array:
    values = values.astype(np.float32)
    return np.asarray(values.sum(axis=1, keepdims=True) - values)


def _count(flags: Array) -> Array:
    """Along the last axis. A product is quicker than a sum of so few."""
    width = flags.shape[-1]
    return np.asarray(flags.reshape(-1, width) @ np.ones(width, np.float32)).reshape(
        flags.shape[:-1]
    )


def _columns(*parts: Array) -> Array:
    columns = np.concatenate([np.atleast_3d(each) for each in parts], axis=2, dtype=np.float32)
    return columns.reshape(len(columns), -1)
