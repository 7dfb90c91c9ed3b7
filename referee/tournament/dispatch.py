"""Cutting the missing games into units, and choosing which worker gets which.

Games are taken from the schedule a wave at a time, and a wave is sorted into one lane for each
rotation. Within a lane no deal repeats, so a worker that keeps to its lane keeps its processes.
Large units fill messages, and large waves save restarts; but a deal is rated only when its whole
wave is in. So both are sized by how fast the bots have proved to be. No result depends on that.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from statistics import fmean

from referee.results.records import Play
from referee.tournament.unit import Pairing

LARGEST_UNIT = 1024
_LARGEST_WAVE = 16_384
_FIRST_CAUTIOUS_WAVE = 96
_UNIT_OF_STRANGERS = 4
_GUESSED_GAME_SECONDS = 8
_SECONDS_TO_RESTART = 0.3
_SECONDS_PER_MESSAGE = 0.002


class Pace:
    """How long each bot has lately taken over a seat of one game."""

    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._usual = 0.0

    def learn(self, games: Sequence[tuple[Pairing, Play]]) -> None:
        spent = defaultdict(list)
        # In a small unit most of a quick bot's time is the cost of its messages, which a larger
        # unit would share out. About one game in four has a turn in each message.
        overhead = _SECONDS_PER_MESSAGE / max(1, len(games) / 4)
        for pairing, play in games:
            measured = [(seat.microseconds / 1e6, seat.turns) for seat in play.seats]
            seconds = [max(time - turns * overhead, time / 10) for time, turns in measured]
            for fault in play.faults:
                seconds[fault.seat] += fault.seconds + _SECONDS_TO_RESTART
            for bot, taken in zip(pairing.bots, seconds, strict=True):
                spent[bot].append(taken)
        self._seconds |= {bot: fmean(times) for bot, times in spent.items()}
        self._usual = fmean(self._seconds.values() or [0])

    def knows(self, pairing: Pairing) -> bool:
        return all(bot in self._seconds for bot in pairing.bots)

    def estimate(self, pairing: Pairing) -> float:
        """The seconds that a game is likely to take."""
        if not self._seconds:
            return _GUESSED_GAME_SECONDS
        return 1e-6 + sum([self._seconds.get(bot, self._usual) for bot in pairing.bots])


class Dispatcher:
    def __init__(
        self, missing: Callable[[], Iterator[Pairing]], pace: Pace, cautious: bool = False
    ) -> None:
        """Be `cautious` if the run may stop early: waves then start small and grow by halves."""
        self._missing = missing
        self._most_games = _FIRST_CAUTIOUS_WAVE if cautious else _LARGEST_WAVE
        self._pace = pace
        self._lanes: dict[int, deque[Pairing]] = {}
        self._lane_of: dict[Hashable, int] = {}
        self._out: dict[Hashable, list[Pairing]] = {}
        self._last_wave = False

    def take(self, worker: Hashable, workers: int, elapsed: float) -> list[Pairing]:
        """The next games for a free worker; none if all that are missing are being played."""
        # What an interruption may cost, and how stale the standings may be, grows with the run.
        horizon = min(max(elapsed / 4, 15), 120)
        if not self._lanes:
            self._load_wave(horizon, workers)
        if not self._lanes:
            return []
        if self._lane_of.get(worker) not in self._lanes:
            crowd = Counter(self._lane_of[busy] for busy in self._out)
            self._lane_of[worker] = min(self._lanes, key=lambda lane: (crowd[lane], lane))
        rotation = self._lane_of[worker]
        lane = self._lanes[rotation]
        size, table = self._unit_size(lane[0], horizon, workers), set(lane[0].bots)
        unit = self._out[worker] = [lane.popleft()]
        while lane and len(unit) < size and set(lane[0].bots) == table:
            unit.append(lane.popleft())
        if not lane:
            del self._lanes[rotation]
        return unit

    def release(self, worker: Hashable) -> None:
        """The worker's unit has ended. What it left unplayed comes up again in a later wave."""
        self._out.pop(worker, None)

    def discard_wave(self) -> None:
        self._lanes = {}

    def _unit_size(self, first: Pairing, horizon: float, workers: int) -> int:
        size = min(LARGEST_UNIT, math.ceil(horizon / self._pace.estimate(first)))
        if not self._pace.knows(first):
            size = min(size, _UNIT_OF_STRANGERS)
        if self._last_wave and len(self._lanes) < workers:
            # Share out the end, so that no worker is left with all of it.
            left = sum(map(len, self._lanes.values()))
            size = min(size, max(math.ceil(left / workers), math.ceil(size / 8)))
        return size

    def _load_wave(self, horizon: float, workers: int) -> None:
        in_play = {pairing.game for unit in self._out.values() for pairing in unit}
        lanes: dict[int, deque[Pairing]] = defaultdict(deque)
        seconds, games = 0.0, 0
        self._last_wave = True
        for pairing in self._missing():
            if pairing.game in in_play:
                continue
            full = seconds >= horizon * max(len(lanes), workers) or games >= self._most_games
            if full and pairing.rotation == 0:
                self._last_wave = False
                break
            lanes[pairing.rotation].append(pairing)
            seconds, games = seconds + self._pace.estimate(pairing), games + 1
        self._lanes = dict(lanes)
        self._most_games = min(self._most_games + games // 2, _LARGEST_WAVE)
