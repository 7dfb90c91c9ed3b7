"""Which of the missing games to play next, so that the standings are fair at any moment.

The schedule's order only numbers the games and says where a bot is withdrawn. They are played in
another: whole deals, at the tables whose bots have played least.
"""

from __future__ import annotations

import itertools
import math
import random
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Protocol

from referee.games.deal import derive
from referee.runner.pairing import Pairing
from referee.tournament.schedule.fixtures import Table

_TABLES_COMPARED = 256
_MOST_TABLES_TAKEN = 16
"""The most tables in one handout. Each may need new processes, which are slow to start."""


class Backlog(Protocol):
    """The games of a schedule that have no result yet."""

    def played_by_table(self) -> Mapping[Table, int]: ...

    def missing_of_begun_deals(self) -> Iterable[Pairing]: ...

    def missing_at(self, table: Table) -> Iterator[Pairing]:
        """Yield a table's missing games in schedule order, as far as they have been planned."""

    def plan_more(self) -> bool:
        """Plan further deals for every table, and return whether there were any."""


class EvenOrder:
    def __init__(self, backlog: Backlog, tables: Sequence[Table], seed: str) -> None:
        self._backlog = backlog
        # Neighbours in the schedule share most of their bots, and so would be a poor choice.
        # The lot is secret, or an unfinished run would give away the names behind the aliases.
        lot = random.Random(derive(seed.encode(), "order of play"))
        self._tables = lot.sample(tables, len(tables))
        bots = {bot for table in tables for bot in table}
        # A wave visits every bot twice, so that one visit more or less makes little difference.
        self._visits = 2 * math.ceil(len(bots) / len(tables[0]))
        self._games: Counter[str] = Counter()
        """For each bot, the number of its games that are stored or have been handed out."""
        self._tables_of: dict[str, deque[Table]] = {}
        """For each bot, its tables that may have games left, the least recently used first."""
        self._exhausted: set[Table] = set()
        self._stale = True

    def reconsider(self) -> None:
        """Take into account that games which were handed out or stored may be missing again."""
        self._stale = True

    def take(self, most: int, in_play: Collection[int]) -> list[Pairing]:
        """Return whole deals of up to about `most` games in all, less the games `in_play`."""
        if self._stale and (begun := self._start_over(in_play)):
            return begun
        taken: list[Pairing] = []
        skipped, tables = set(in_play), set[Table]()
        while len(taken) < most and len(tables) < _MOST_TABLES_TAKEN:
            if not (table := self._least_played_table()):
                break
            wanted = min(math.ceil(most / self._visits), most - len(taken))
            games = self._whole_deals(table, wanted, skipped)
            self._games.update(dict.fromkeys(table, len(games)))
            skipped.update(pairing.game for pairing in games)
            taken += games
            if games:
                tables.add(table)
        return taken

    def _start_over(self, in_play: Collection[int]) -> list[Pairing]:
        """Count the games anew, and return those that keep stored games from being rated."""
        self._stale = False
        self._games.clear()
        for table, games in self._backlog.played_by_table().items():
            self._games.update(dict.fromkeys(table, games))
        self._open_all_tables()
        begun = [
            each for each in self._backlog.missing_of_begun_deals() if each.game not in in_play
        ]
        self._games.update(bot for pairing in begun for bot in set(pairing.bots))
        return begun

    def _open_all_tables(self) -> None:
        self._exhausted.clear()
        self._tables_of = {}
        for table in self._tables:
            for bot in table:
                self._tables_of.setdefault(bot, deque()).append(table)

    def _least_played_table(self) -> Table | None:
        """Return a table of the bot that has played least, where the others have played little."""
        games = self._games
        while self._tables_of or self._plan_more():
            bot = min(self._tables_of, key=games.__getitem__)
            queue = self._tables_of[bot]
            first = [queue.popleft() for _ in range(min(len(queue), _TABLES_COMPARED))]
            if choice := [table for table in first if table not in self._exhausted]:
                table = min(choice, key=lambda table: sum(map(games.__getitem__, table)))
                choice.remove(table)
                queue.extend([*choice, table])
                return table
            if not queue:
                del self._tables_of[bot]
        return None

    def _plan_more(self) -> bool:
        if more := self._backlog.plan_more():
            self._open_all_tables()
        return more

    def _whole_deals(self, table: Table, wanted: int, skipped: Collection[int]) -> list[Pairing]:
        missing = (each for each in self._backlog.missing_at(table) if each.game not in skipped)
        games: list[Pairing] = []
        for _, deal in itertools.groupby(missing, attrgetter("deal")):
            if len(games) >= wanted:
                return games
            games += deal
        self._exhausted.add(table)
        return games
