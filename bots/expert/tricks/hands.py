"""A hand in play, and what counts as doing well in it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import sub
from typing import Any, ClassVar, Self

import numpy as np
from network import Array, Position

from referee import sdk
from tricks import open_hands
from tricks.open_hands import MOST_SEATS


class Hand:
    """The rest of the hand that a state is in. Rewards are by seat."""

    compare: ClassVar[Callable[[Array, Sequence[Position]], Array]]

    def __init__(self, state: Any) -> None:
        self.state = state
        self.before = state.scores
        self.goes_on = True

    def play(self, move: Any) -> None:
        """It and the forced moves after it."""
        state = self.state
        while True:
            self._note(move)
            state.play(move)
            self.goes_on = not state.over and state.scores == self.before
            if not self.goes_on or len(state.legal) > 1:
                return
            (move,) = state.legal

    def after(self, move: Any) -> Self:
        """A copy in which the move has been played."""
        twin = type(self)(self.state.copy())
        twin.play(move)
        return twin

    def position(self) -> Position:
        return Position(self.state.rules, self.state.view, self.state.legal)

    def so_far(self, view: Any) -> list[float]:
        """The rewards that are certain already."""
        return [0] * len(self.before)

    def in_all(self) -> list[float]:
        """The rewards of a hand that has ended."""
        raise NotImplementedError

    def _note(self, move: Any) -> None:
        pass


class ZhengFenHand(Hand):
    compare = staticmethod(open_hands.zheng_fen)
    POINTS = 60
    """So many points of lead are worth about as much as a place."""

    def in_all(self) -> list[float]:
        """Points count while the game goes on, and places when it ends."""
        totals = list(zip(self.before, self.state.scores, strict=True))

        def gain(was: float, now: float) -> float:
            was, now = was / self.POINTS, now / self.POINTS
            return (now > 0) - (now < 0) - math.tanh(was) if self.state.over else now - was

        return [
            sum(gain(was - old, now - new) for old, new in totals) / (len(totals) - 1)
            for was, now in totals
        ]


class YukonHand(Hand):
    """A card's promise is charged when it is played, so the luck of the draw is no reward."""

    compare = staticmethod(open_hands.yukon)
    POINTS = 20
    PROMISE = {
        sdk.Card(rank + suit): 24 if rank + suit == "JS" else lead
        for rank, lead in {"T": 2.3, "Q": 1.4, "K": 2.8, "A": 8.2, "J": 16}.items()
        for suit in "CDHS"
    }
    """The lead that a card in hand brings, on average."""

    def __init__(self, state: Any) -> None:
        super().__init__(state)
        self._spent = [0.0] * len(self.before)

    def so_far(self, view: Any) -> list[float]:
        return self._leads(view.points)

    def in_all(self) -> list[float]:
        partners = self.state.rules.sides.count(0)
        return self._leads([each / partners for each in map(sub, self.state.scores, self.before)])

    def _note(self, move: Any) -> None:
        self._spent[self.state.seat] += self.PROMISE.get(move, 0)

    def _leads(self, points: Sequence[float]) -> list[float]:
        """Over the mean of the other sides."""
        sides = self.state.rules.sides
        totals = [0.0] * (max(sides) + 1)
        for side, taken, spent in zip(sides, points, self._spent, strict=True):
            totals[side] += (taken - spent) / self.POINTS
        total, rivals = sum(totals), len(totals) - 1
        return [totals[side] - (total - totals[side]) / rivals for side in sides]


HAND_OF: dict[str, type[Hand]] = {"zheng-fen": ZhengFenHand, "yukon": YukonHand}


def laid_open(hands: Sequence[Hand], positions: Sequence[Position], views: Array) -> Array:
    """The judge's inputs: the features of the view of the seat to move, and of all the cards."""
    held = open_hands.cards_held([hand.state for hand in hands], positions)
    return np.hstack([views, type(hands[0]).compare(held, positions)])


def padded(rewards: Sequence[list[float]]) -> Array:
    return np.array([each + [0] * (MOST_SEATS - len(each)) for each in rewards], np.float32)
