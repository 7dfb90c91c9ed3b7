"""The search behind balanced tables: seat bots greedily, then swap them until pairs meet evenly.

It uses only integers and `Random.random`, whose sequence Python promises to keep, so that the
same field gets the same tables everywhere.
"""

from __future__ import annotations

import heapq
import random
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

SWAP_ATTEMPTS = 6000
SWAP_WINDOW = 200
"""How many tables are searched for the other half of a swap."""
LARGE = 1 << 40

Ints = NDArray[np.int64]


class TableSearch:
    """A search for distinct tables of bots that are numbered from 0."""

    def __init__(self, bots: int, seats: int, kept: Iterable[Sequence[int]]) -> None:
        self._bots, self._seats = bots, seats
        self._plays = np.zeros(bots, np.int64)
        self._meetings = np.zeros((bots, bots), np.int64)
        self._taken: set[frozenset[int]] = set()
        self._every_table = combinations(range(bots), seats)
        self._random = random.Random(0).random
        for table in kept:
            self._count(np.array(table), +1)

    def add(self, count: int) -> list[list[int]]:
        """Choose `count` more tables. At least so many must be left to choose."""
        quota, before = self._quotas(count), self._plays.copy()
        tables = np.empty((count, self._seats), np.int64)
        for index in range(count):
            # Those behind their quota's pace come first, and those ahead of it last.
            behind = quota * (index + 1) - (self._plays - before) * count
            tables[index] = self._next_table(LARGE * np.clip(-behind // count, -2, 1))
            self._count(tables[index], +1)
        while self._level_plays(tables):
            pass
        for _ in range(min(SWAP_ATTEMPTS, 100 * count)):
            if not self._level_meetings(tables):
                break
        return [table.tolist() for table in tables]

    def _quotas(self, count: int) -> Ints:
        """Return how many of the new tables each bot should sit at, for all to end up level."""
        quota = np.zeros(self._bots, np.int64)
        queue = sorted((plays, bot) for bot, plays in enumerate(self._plays.tolist()))
        for _ in range(count * self._seats):
            plays, bot = heapq.heappop(queue)
            quota[bot] += 1
            if quota[bot] < count:
                heapq.heappush(queue, (plays + 1, bot))
        return quota

    def _next_table(self, cost: Ints) -> Sequence[int]:
        """Seat the cheapest bot again and again; each adds its meetings to the others' cost."""
        order = np.argsort([self._random() for _ in range(self._bots)], kind="stable")
        table: list[int] = []
        while len(table) < self._seats - 1:
            bot = int(order[cost[order].argmin()])
            table.append(bot)
            cost = cost + self._meetings[bot]
            order = order[order != bot]
        for last in order[np.argsort(cost[order], kind="stable")]:
            if frozenset([*table, last]) not in self._taken:
                return [*table, last]
        return next(free for free in self._every_table if frozenset(free) not in self._taken)

    def _level_plays(self, tables: Ints) -> bool:
        """Hand one seat to a bot with at least two tables fewer than its holder, if any."""
        for bot in np.argsort(self._plays, kind="stable"):
            if self._plays[bot] + 2 > self._plays.max():
                break
            surplus = self._plays[tables] - self._plays[bot]
            rows, seats = np.nonzero((surplus >= 2) & (tables != bot).all(axis=1, keepdims=True))
            for at in np.argsort(-surplus[rows, seats], kind="stable"):
                if self._replace((tables[rows[at]], seats[at], bot)):
                    return True
        return False

    def _level_meetings(self, tables: Ints) -> bool:
        """Try a swap between two tables. Returns False once all pairs' meetings are within one."""
        meetings = self._meetings
        pairs = meetings[~np.eye(self._bots, dtype=bool)]
        if self._seats < 2 or pairs.max() - pairs.min() <= 1:
            return False
        window = (self._below(len(tables)) + np.arange(min(SWAP_WINDOW, len(tables)))) % len(tables)
        others = tables[window]
        # How often the bot in each seat meets the rest of its table, all told.
        familiar = meetings[others[:, :, None], others[:, None, :]].sum(axis=2)
        crowded = np.argsort(-familiar, axis=None, kind="stable")
        row, seat = divmod(int(crowded[self._below(1 + self._below(len(crowded)))]), self._seats)
        table, bot = others[row], others[row, seat]

        at_table = np.isin(others, table)
        # What each swap would add to half the sum of squared meetings.
        change = (
            (meetings[table].sum(axis=0) - 2 * meetings[bot])[others]
            + meetings[bot][others].sum(axis=1, keepdims=True)
            - familiar
            - familiar[row, seat]
            + 2 * (self._seats - 1 - at_table.sum(axis=1, keepdims=True))
        )
        change[at_table | (others == bot).any(axis=1, keepdims=True)] = LARGE
        # A swap that changes nothing is made too: it may open the way to one that helps.
        if change.min() <= 0:
            best = np.flatnonzero(change == change.min())
            other_row, other_seat = divmod(int(best[self._below(len(best))]), self._seats)
            self._replace(
                (tables[window[row]], seat, others[other_row, other_seat]),
                (tables[window[other_row]], other_seat, bot),
            )
        return True

    def _replace(self, *changes: tuple[Ints, int, int]) -> bool:
        """Put each bot in its seat of its table, unless that makes a table that exists."""
        for table, seat, bot in changes:
            if frozenset(table.tolist()) - {table[seat]} | {bot} in self._taken:
                return False
        for table, seat, bot in changes:
            self._count(table, -1)
            table[seat] = bot
            self._count(table, +1)
        return True

    def _count(self, table: Ints, sign: int) -> None:
        self._plays[table] += sign
        self._meetings[table[:, None], table] += sign
        self._meetings[table, table] = 0
        self._taken ^= {frozenset(table.tolist())}

    def _below(self, limit: int) -> int:
        return int(self._random() * limit)
