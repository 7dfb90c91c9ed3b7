"""Cutting the missing games into units, and choosing which worker gets which.

Games are taken a wave at a time, and a wave is sorted into one lane for each rotation. Within a
lane no deal repeats, so a worker that keeps to its lane keeps its processes. Large units fill
messages, and large waves save restarts; but a deal is rated only when its whole wave is in. So a
wave is kept small beside what is stored already. No result depends on any of that.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable
from typing import Protocol

from referee.schedule.pairing import Pairing
from referee.tournament.pace import SECONDS_TO_START, Pace

LARGEST_UNIT = 1024
_LARGEST_WAVE = 16_384
_CAUTIOUS_WAVE = 96
_MOST_UNRATED = 0.2
"""For each rated game. That is a sixth of all, which leaves room for a withdrawal to void some."""
_EARLY_SECONDS = 12
"""Nobody reads the standings before this, so a wave that will end by then may be larger."""
_UNIT_OF_STRANGERS = 4


class MissingGames(Protocol):
    @property
    def bots(self) -> Collection[str]: ...

    @property
    def played(self) -> int: ...

    @property
    def may_end_early(self) -> bool:
        """If so, few games should be in play at a time, since they may be played in vain."""

    def missing(self, most: int, in_play: Collection[int]) -> list[Pairing]:
        """Whole deals of about `most` games in all. Fewer only if they are urgent or the last."""

    def reconsider(self) -> None:
        """Games that `missing` gave will not be recorded, and must come up again."""


class Dispatcher:
    def __init__(self, source: MissingGames, pace: Pace) -> None:
        self._source = source
        self._pace = pace
        self._lanes: dict[int, deque[Pairing]] = {}
        self._lane_of: dict[Hashable, int] = {}
        self._out: dict[Hashable, list[Pairing]] = {}
        self._rotations = 1
        self._largest_unit = LARGEST_UNIT
        self._last_wave = self._guessed = False
        source.reconsider()

    def take(self, worker: Hashable, workers: int, elapsed: float) -> list[Pairing]:
        """The next games for a free worker; none if all that are missing are being played."""
        # What an interruption may cost, and how stale the standings may be, grows with the run.
        horizon = min(max(elapsed / 4, 15), 120)
        early, known = elapsed < _EARLY_SECONDS / 2, self._pace.knows(self._source.bots)
        # A wave that was sized by a guess is topped up as soon as the bots' pace is known.
        if not self._lanes or (self._guessed and early and known):
            self._guessed = not known
            self._load_wave(self._wave_size(horizon, workers, elapsed), workers)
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

    def release(self, worker: Hashable, finished: int) -> None:
        """The worker's task has ended. What it left unplayed comes up again in the next wave."""
        if finished < len(self._out.pop(worker, ())):
            self._source.reconsider()

    def discard_wave(self) -> None:
        self._lanes = {}
        self._source.reconsider()

    def _unit_size(self, first: Pairing, horizon: float, workers: int) -> int:
        size = min(self._largest_unit, math.ceil(horizon / self._pace.estimate(first)))
        if not self._pace.knows(first.bots):
            size = min(size, _UNIT_OF_STRANGERS)
        if self._last_wave and len(self._lanes) < workers:
            # Share out the end, so that no worker is left with all of it.
            left = sum(map(len, self._lanes.values()))
            # A helper starts processes of its own, so a short rest is quicker without one.
            worth_help = len(first.bots) * SECONDS_TO_START / self._pace.estimate(first)
            if left > worth_help:
                size = min(size, max(math.ceil(left / workers), math.ceil(size / 8)))
        return size

    def _wave_size(self, horizon: float, workers: int, elapsed: float) -> int:
        # Games that are still out will be in before this wave is at its worst.
        played = self._source.played + sum(map(len, self._out.values()))
        if self._rotations > 1:  # At worst, all rotations but one are in.
            size = _MOST_UNRATED * played * self._rotations / (self._rotations - 1)
        else:  # In a solitaire, one bot is ahead of the others.
            size = _MOST_UNRATED * played if len(self._source.bots) > 1 else math.inf
        if self._pace.knows(self._source.bots):
            size = max(size, (_EARLY_SECONDS - elapsed) * workers / self._pace.usual_game)
        if self._source.may_end_early:
            size = min(size, max(_CAUTIOUS_WAVE, played / 2))
        in_time = horizon * max(self._rotations, workers) / self._pace.usual_game
        deals = int(min(size, in_time, _LARGEST_WAVE) / self._rotations)
        return max(1, deals) * self._rotations

    def _load_wave(self, size: int, workers: int) -> None:
        waiting = list(itertools.chain.from_iterable(self._lanes.values()))
        in_play = {pairing.game for unit in (waiting, *self._out.values()) for pairing in unit}
        wave = waiting + self._source.missing(size, in_play)
        lanes: dict[int, deque[Pairing]] = defaultdict(deque)
        by_table = defaultdict(list)
        for pairing in wave:
            by_table[frozenset(pairing.bots)].append(pairing)
        for pairing in itertools.chain.from_iterable(by_table.values()):
            lanes[pairing.rotation].append(pairing)
        self._lanes = dict(lanes)
        self._rotations = max(self._rotations, len(lanes))
        self._largest_unit = min(LARGEST_UNIT, math.ceil(len(wave) / workers))
        self._last_wave = len(wave) < size
