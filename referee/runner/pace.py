"""How long games are likely to take, learned from those that were played."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from referee.match.records import Play
from referee.runner.pairing import Pairing

_GUESSED_GAME_SECONDS = 8
SECONDS_TO_START = 0.25
OUR_SECONDS_PER_TURN = 0.00005


class Pace:
    """How long each bot has lately taken over a seat of one game."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self.usual_game = float(_GUESSED_GAME_SECONDS)

    def learn(self, games: Sequence[tuple[Pairing, Play]], cpu_seconds: float) -> None:
        """Learn from a unit, on which the worker itself spent `cpu_seconds`."""
        spent = defaultdict(list)
        # In a small unit most of a quick bot's time is the cost of its messages, which a larger
        # unit would share out. The worker's own time tells what they cost on this machine.
        all_turns = sum(seat.turns for _, play in games for seat in play.seats)
        overhead = cpu_seconds / max(1, all_turns)
        for pairing, play in games:
            seconds = [
                max(seat.microseconds / 1e6 - seat.turns * overhead, seat.microseconds / 4e6)
                + seat.turns * OUR_SECONDS_PER_TURN
                for seat in play.seats
            ]
            for fault in play.faults:
                seconds[fault.seat] += fault.seconds + SECONDS_TO_START
            for bot, taken in zip(pairing.bots, seconds, strict=True):
                spent[bot].append(taken)
        self._seconds |= {bot: fmean(times) for bot, times in spent.items()}
        if games:
            self.usual_game = 1e-6 + fmean(self._seconds.values()) * len(games[0][0].bots)

    def knows(self, bots: Collection[str]) -> bool:
        return all(bot in self._seconds for bot in bots)

    def estimate(self, pairing: Pairing) -> float:
        """Return the seconds that a game is likely to take: a guess, until its bots are timed."""
        if not self.knows(pairing.bots):
            return _GUESSED_GAME_SECONDS
        return 1e-6 + sum(self._seconds[bot] for bot in pairing.bots)
