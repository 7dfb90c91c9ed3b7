"""How a game turned out: who won, drew, lost or forfeited, why, and whether it counts.

Every page, file and command takes this from here.
"""

from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from referee.games.base import AnyRules
from referee.match.records import Fault, StoredGame
from referee.units import score_text


class Result(enum.StrEnum):
    """How one seat did. The value is the word that a reader is shown."""

    WON = "won"
    DREW = "drew"
    """The seat's side shares the first place with another."""
    LOST = "lost"
    SOLVED = "solved"
    FINISHED = "finished"
    """The seat played a game of one side to the end, without solving it."""
    FORFEITED = "forfeit"
    ABSENT = "absent"
    """Its bot had been withdrawn, and a stand-in had the seat throughout."""


@dataclass(frozen=True)
class Outcome:
    """The result of a game.

    Each sequence has one item for each seat. In a sentence, `{2}` stands for seat 2's bot.
    """

    rules: AnyRules
    scores: Sequence[float]
    places: Sequence[int]
    forfeits: Sequence[bool]
    stand_in_from: Mapping[int, int]
    """By seat, the turn at which a stand-in took over, or 0 if it played from the start."""
    withdrawn: Sequence[bool]
    """Whether the seat's bot is withdrawn by now, even if it played this game itself."""

    @classmethod
    def of(cls, rules: AnyRules, game: StoredGame) -> Self:
        """Return the outcome of a stored game."""
        play = game.play
        since = takeovers(rules, play.stand_ins, play.faults)
        forfeits = [seat.forfeit for seat in play.seats]
        return cls(rules, game.scores, game.places, forfeits, since, game.withdrawn)

    @classmethod
    def from_scores(cls, rules: AnyRules, scores: Sequence[float], faults: Sequence[Fault]) -> Self:
        """Return the outcome of a game outside any tournament, with another player in each seat."""
        players = [str(seat) for seat in range(rules.players)]
        places, forfeits = zip(*settle(rules, scores, players, 0, faults), strict=True)
        since = takeovers(rules, 0, faults)
        return cls(rules, scores, places, forfeits, since, [False] * rules.players)

    @cached_property
    def results(self) -> list[Result]:
        return [self._result(seat) for seat in range(self.rules.players)]

    @property
    def win_shares(self) -> list[float]:
        """Each seat's part of the win: 1 for a winner, and a half in a draw between two sides."""
        sides = len({self.rules.sides[seat] for seat in self._first})
        best = Result.WON, Result.DREW, Result.SOLVED
        return [1 / sides if result in best else 0.0 for result in self.results]

    @cached_property
    def counted(self) -> list[bool]:
        """Whether the game counts in the figures of each seat's bot."""
        # Workers import this module to settle games, and must not pay for numpy.
        import numpy as np

        from referee.ratings.counting import counted

        game, sides = np.zeros(self.rules.players, np.int64), np.array(self.rules.sides)
        flags = np.array(self.forfeits, bool), np.array(self.withdrawn, bool)
        return list(map(bool, counted(game, sides, *flags)))

    @property
    def summary(self) -> str:
        """The result in one sentence, such as "{0} and {2} won."."""
        seats, first = range(self.rules.players), self._first
        if not first:
            return "Nobody won." if len(seats) > 1 else "{0} did not finish the game."
        if self.rules.has_one_side:
            solved = self.results[0] is Result.SOLVED
            goal = "" if self.rules.solved_score is None else f" of {self.rules.solved_score}"
            deed = "solved the deal" if solved else f"scored {score_text(self.scores[0])}{goal}"
            return f"{_listed(first)} {deed}."
        if self.results[first[0]] is Result.WON:
            return f"{_listed(first)} won."
        if len(first) == len(seats):
            return "The game was drawn."
        return f"{_listed(first)} drew for first place."

    @property
    def reasons(self) -> list[str]:
        """The sentences that say what shaped the result besides the scores, if anything did."""
        since = self.stand_in_from
        reasons = [
            f"{{{seat}}} forfeited at turn {turn}, and a stand-in took over."
            for seat, turn in sorted(since.items(), key=lambda each: each[1])
            if turn
        ]
        if absent := [seat for seat, turn in since.items() if not turn]:
            reasons.insert(0, f"A stand-in played for {_listed(absent)}, who had been withdrawn.")
        scores, places = self.scores, self.places
        if any(
            places[a] < places[b] and scores[a] <= scores[b]
            for a in range(len(places))
            for b in range(len(places))
        ):
            reasons.append("A side with a stand-in comes last, whatever its score.")
        if any(self.withdrawn) and not any(self.counted):
            if later := [s for s, out in enumerate(self.withdrawn) if out and s not in absent]:
                verb = "were" if len(later) > 1 else "was"
                reasons.append(f"{_listed(later)} {verb} withdrawn later.")
            reasons.append("The game counts for nobody.")
        return reasons

    @cached_property
    def _first(self) -> list[int]:
        """The seats of the sides that came first without forfeiting."""
        sides = self.rules.sides
        failed = {side for side, forfeit in zip(sides, self.forfeits, strict=True) if forfeit}
        return [s for s, place in enumerate(self.places) if place == 1 and sides[s] not in failed]

    def _result(self, seat: int) -> Result:
        rules = self.rules
        if self.forfeits[seat]:
            return Result.ABSENT if self.stand_in_from.get(seat) == 0 else Result.FORFEITED
        if seat not in self._first:
            return Result.LOST
        if rules.has_one_side:
            return Result.SOLVED if self.scores[seat] == rules.solved_score else Result.FINISHED
        shared = any(rules.sides[other] != rules.sides[seat] for other in self._first)
        return Result.DREW if shared else Result.WON


def takeovers(rules: AnyRules, stand_ins: int, faults: Sequence[Fault]) -> dict[int, int]:
    """Return `Outcome.stand_in_from` for a play with these `stand_ins` and `faults`."""
    absent = [seat for seat in range(rules.players) if max(stand_ins, 0) >> seat & 1]
    return {fault.seat: fault.turn for fault in reversed(faults)} | dict.fromkeys(absent, 0)


def settle(
    rules: AnyRules,
    scores: Sequence[float],
    bots: Sequence[str],
    stand_ins: int,
    faults: Sequence[Fault],
) -> list[tuple[int, bool]]:
    """Return each seat's place, and whether its bot forfeited.

    Sides that forfeit come last whatever their score, and the earlier to fail is lower. The
    ratings ignore that order, as it often follows from the seats alone.
    """
    sides = rules.sides
    failures = [(0, seat) for seat in range(rules.players) if stand_ins >> seat & 1]
    failures += [(fault.turn, fault.seat) for fault in faults]
    merit: dict[int, tuple[bool, float, int]] = {
        side: (True, score, 0) for side, score in zip(sides, scores, strict=True)
    }
    for turn, seat in sorted(failures, reverse=True):
        merit[sides[seat]] = (False, turn, -sides[seat])
    culprits = {(sides[seat], bots[seat]) for _, seat in failures}
    return [
        (1 + sum(other > merit[side] for other in merit.values()), (side, bot) in culprits)
        for side, bot in zip(sides, bots, strict=True)
    ]


def _listed(seats: Sequence[int]) -> str:
    *others, last = (f"{{{seat}}}" for seat in seats)
    return f"{', '.join(others)} and {last}" if others else last
