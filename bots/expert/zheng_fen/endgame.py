"""Zheng Fen once two seats are left. Each then knows the other's cards, so it can be solved."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np

from referee import sdk
from referee.sdk.zheng_fen import Move, Rank, View
from zheng_fen.tables import gains

State = sdk.State[Move, View]

CARDS = 22
"""With more in the two hands, it is not worth trying."""
POSITIONS = 4000
"""To look at before giving up."""


class TooLarge(Exception):
    """The endgame has too many positions."""


def has_begun(turn: sdk.Turn[Any, Any]) -> bool:
    if turn.rules.name != "zheng-fen":
        return False
    return len(turn.view.out) == turn.rules.players - 2 and sum(turn.view.cards_left) <= CARDS


def best_move(state: State, moves: list[Move]) -> Move | None:
    """The first of those that do best. None if the endgame is too large."""
    endgame, best, most = Endgame(state), None, -math.inf
    try:
        for move in moves:
            if (found := endgame.worth(state, move, low=most)) > most:
                best, most = move, found
    except TooLarge:
        return None
    return best


class Endgame:
    """Minimax with alpha-beta pruning, against a rival who only wants to do this seat harm."""

    def __init__(self, state: State) -> None:
        self._seat, self._totals = state.seat, state.scores
        self._left = POSITIONS
        self._bounds: dict[object, tuple[float, float]] = {}

    def worth(self, state: State, move: Move, low: float, high: float = math.inf) -> float:
        """Exact if it lies between `low` and `high`. Otherwise it is a bound on that side."""
        state = state.copy()
        state.play(move)
        if state.over or state.scores != self._totals:
            return _gains(self._totals, state.scores, state.over)[self._seat]
        if len(state.legal) == 1:
            return self.worth(state, state.legal[0], low, high)
        view = state.view
        rival = state.view_of(_rival_of(view))
        key = view.seat, view.hand, rival.hand, view.to_beat, view.trick_points, view.points
        least, most = self._bounds.get(key, (-math.inf, math.inf))
        if least >= high or least == most:
            return least
        if most <= low:
            return most
        ours, window = view.seat == self._seat, (low, high)
        best = -math.inf if ours else math.inf
        for answer in _distinct(state.legal):
            self._left -= 1
            if self._left < 0:
                raise TooLarge
            found = self.worth(state, answer, low, high)
            best = max(best, found) if ours else min(best, found)
            low, high = (max(low, best), high) if ours else (low, min(high, best))
            if low >= high:
                break
        self._bounds[key] = (
            best if best > window[0] else least,
            best if best < window[1] else most,
        )
        return best


@lru_cache(maxsize=4096)
def _gains(before: tuple[float, ...], after: tuple[float, ...], is_over: bool) -> list[float]:
    return list(gains(np.array(before), np.array(after), is_over).round(6))


@lru_cache(maxsize=4096)
def _distinct(legal: tuple[Move, ...]) -> list[Move]:
    """The longest first, and only one of those that differ in suits alone."""
    by_ranks = {(move.kind, move.rank, *map(Rank.of, move.cards)): move for move in legal}
    return sorted(by_ranks.values(), key=lambda move: -len(move.cards))


def _rival_of(view: Any) -> int:
    return next(seat for seat, left in enumerate(view.cards_left) if left and seat != view.seat)
