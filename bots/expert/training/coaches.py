"""What self-play must know of each game: the rules to practise, and what counts as doing well."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from operator import mul
from typing import Any

import numpy as np

from referee import sdk


class Coach:
    game: str
    smoothing: float
    """λ of the advantage estimate: how far later rewards count against the critic's word."""
    usual: dict[str, Any] = {"players": 4, "rules": {"hands": 1}}
    """For the learning curve."""

    def draw_rules(self, rng: np.random.Generator) -> dict[str, Any]:
        """The arguments of `sdk.new_game` for one table."""
        raise NotImplementedError

    def spent(self, move: Any) -> float:
        """What it costs a seat to have made this move."""
        return 0

    def so_far(self, rules: Any, view: Any, spent: Sequence[float]) -> float:
        """The reward that the seat to move has had in this hand."""
        return 0

    def in_all(
        self, state: Any, seat: int, before: Sequence[float], spent: Sequence[float]
    ) -> float:
        """The same once the hand has ended. It began on the scores `before`."""
        raise NotImplementedError

    def suit_led(self, view: Any) -> int:
        return 0


class ZhengFenCoach(Coach):
    game = "zheng-fen"
    smoothing = 0.85
    POINTS = 60
    """So many points of lead are worth about as much as a place."""

    def draw_rules(self, rng: np.random.Generator) -> dict[str, Any]:
        rules = dict(_one_of(rng, ({"hands": 1}, 0.7), ({"hands": 3}, 0.08), ({}, 0.22)))
        rules["twos_in_runs"] = _one_of(rng, (True, 0.9), (False, 0.1))
        rules["wild_jokers"] = _one_of(rng, ("ordinary", 0.9), ("sets", 0.1))
        rules["last_player_gives"] = _one_of(rng, ("all", 0.86), ("tricks", 0.07), ("cards", 0.07))
        return {"players": _one_of(rng, (4, 0.58), (3, 0.14), (5, 0.14), (6, 0.14)), "rules": rules}

    def in_all(
        self, state: Any, seat: int, before: Sequence[float], spent: Sequence[float]
    ) -> float:
        """Points count while the game goes on, and places when it ends."""
        total = 0.0
        for old, new in zip(before, state.scores, strict=True):
            was, now = (before[seat] - old) / self.POINTS, (state.scores[seat] - new) / self.POINTS
            total += (now > 0) - (now < 0) - math.tanh(was) if state.over else now - was
        return total / (len(before) - 1)


class YukonCoach(Coach):
    """A card's promise is charged when it is played, so the luck of the draw is no reward."""

    game = "yukon"
    smoothing = 0.8
    POINTS = 20
    PROMISE = {"T": 2.3, "Q": 1.4, "K": 2.8, "A": 8.2, "J": 16, "JS": 24}
    """The lead that a card in hand brings, on average."""

    def draw_rules(self, rng: np.random.Generator) -> dict[str, Any]:
        rules = dict(_one_of(rng, ({"hands": 1}, 0.3), ({"hands": 3}, 0.1), ({}, 0.6)))
        players = _one_of(rng, (4, 0.74), (3, 0.13), (5, 0.13))
        rules["partnerships"] = players == 4 and _one_of(rng, (True, 0.85), (False, 0.15))
        return {"players": players, "rules": rules}

    def spent(self, move: sdk.Card) -> float:
        return self.PROMISE.get(str(move)) or self.PROMISE.get(move.rank, 0)

    def so_far(self, rules: Any, view: Any, spent: Sequence[float]) -> float:
        return self._lead(rules.sides, view.seat, view.points, spent)

    def in_all(
        self, state: Any, seat: int, before: Sequence[float], spent: Sequence[float]
    ) -> float:
        sides = state.rules.sides
        partners = sides.count(0)
        points = [(new - old) / partners for old, new in zip(before, state.scores, strict=True)]
        return self._lead(sides, seat, points, spent)

    def suit_led(self, view: Any) -> int:
        return "CDHS".index(view.trick[0].suit) if view.trick else 0

    def _lead(
        self, sides: tuple[int, ...], seat: int, points: Sequence[float], spent: Sequence[float]
    ) -> float:
        stakes = _stakes(sides, seat)
        return float(sum(map(mul, stakes, points)) - sum(map(mul, stakes, spent))) / self.POINTS


@cache
def _stakes(sides: tuple[int, ...], seat: int) -> list[float]:
    """What a point for each seat is worth to this one."""
    return [1 if side == sides[seat] else -1 / max(sides) for side in sides]


def _one_of(rng: np.random.Generator, *choices: tuple[Any, float]) -> Any:
    return choices[rng.choice(len(choices), p=[chance for _, chance in choices])][0]


BY_GAME = {coach.game: coach for coach in (ZhengFenCoach(), YukonCoach())}
