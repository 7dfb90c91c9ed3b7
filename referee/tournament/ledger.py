"""Keeps the store in step with the schedule: what is missing, and who is withdrawn from where.

A bot is withdrawn after the game in which, counting in schedule order, it reaches `max_faults`.
Games end in any order, so that point is worked out again whenever a fault comes in. A game that
turns out to have been played with the wrong stand-ins stops counting, and is missing again.
"""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from referee.results.records import Play, deal_names
from referee.results.writer import MissingRow, Writer
from referee.tournament.even_order import EvenOrder
from referee.tournament.schedule import Fixture, Schedule, Table
from referee.tournament.unit import Pairing

_PAGE = 256
_FROM_THE_START = -1


class Ledger:
    def __init__(
        self,
        store: Writer,
        schedule: Schedule,
        max_faults: int,
        unstartable: Mapping[str, str] | None = None,
    ) -> None:
        """Enter the schedule in the store, as far as any of it may have been played."""
        self._store = store
        self._max_faults = max_faults
        self._names = functools.lru_cache(4096)(store.names_in)
        self._table_ids: dict[Table, int] = {}
        self._bot_ids = {bot.name: key for key, bot in store.bots.items() if bot.entered}
        self.unstartable = dict(unstartable or {})
        """Why, for each bot that is withdrawn from all its games."""
        self._last_games: dict[str, int] = {}
        self.faults: dict[str, list[int]] = {}
        """For each bot, the positions of the faults that count against it."""
        self.withdrawn: dict[str, str] = {}
        """The reason, by bot."""
        self.total = schedule.games
        self.played = 0
        self._blocks = itertools.groupby(schedule.fixtures(), attrgetter("block"))
        self._deals_planned = 0
        self._planned = 0
        self._order = EvenOrder(self, schedule.tables)

        store.clear_schedule()
        last_deal = store.last_deal_played()
        while self._deals_planned < last_deal and self.plan_more():
            pass
        self._settle(always=True)

    def missing(self, most: int, in_play: Collection[int]) -> list[Pairing]:
        """About `most` games that have no result that counts, and are not `in_play`."""
        return self._order.take(most, in_play)

    def reconsider(self) -> None:
        """Games that `missing` gave will not be recorded, and must come up again."""
        self._order.reconsider()

    def bots_with_games_to_play(self) -> list[str]:
        if self._planned < self.total:
            return sorted(self._bot_ids)
        return sorted(
            {
                bot
                for lineup, position in self._store.first_missing()
                for bot in self._names(lineup)
                if position <= self._last_games.get(bot, position)
            }
        )

    def record(self, plays: Sequence[Play]) -> bool:
        """Store finished games. Returns whether they change who is withdrawn from where."""
        with self._store.transaction():
            counted = sum(self._store.add(play, self._stand_ins) for play in plays)
            self.played += counted
            if counted < len(plays):
                self.reconsider()
            return any(play.faults for play in plays) and self._settle()

    def withdraw_unstartable(self, bot: str, reason: str) -> None:
        self.unstartable[bot] = reason
        with self._store.transaction():
            self._settle()

    def set_aside(self, causes: Collection[str]) -> int:
        """Make the games with a fault of these kinds or bots missing again. Returns how many."""
        with self._store.transaction():
            games = self._store.set_aside(causes)
            self._settle(always=True)
        return games

    def played_by_table(self) -> Mapping[Table, int]:
        return self._store.played_by_table()

    def missing_of_begun_deals(self) -> Iterable[Pairing]:
        return map(self._pairing, self._store.missing_of_begun_deals())

    def missing_at(self, table: Table) -> Iterator[Pairing]:
        number, after = self._table_ids.get(table), -1
        while number and (rows := self._store.missing_at(number, after, _PAGE)):
            yield from map(self._pairing, rows)
            after = rows[-1][1]

    def plan_more(self) -> bool:
        """Enter the next block of deals in the store, which gives their games numbers."""
        for block, fixtures in itertools.islice(self._blocks, 1):
            with self._store.transaction():
                self._store.schedule(row for fixture in fixtures for row in self._rows(fixture))
            self._deals_planned = block[-1]
            return True
        return False

    def _rows(self, fixture: Fixture) -> Iterator[tuple[int, int, int, str, int]]:
        store = self._store
        if not (table := self._table_ids.get(fixture.table)):
            table = self._table_ids[fixture.table] = store.table_id(fixture.table)
        deal = store.deal_id(deal_names(store.rules, fixture.table), fixture.number)
        for rotation, bots in enumerate(fixture.seatings):
            lineup = ",".join([str(self._bot_ids[bot]) for bot in bots])
            yield deal, table, rotation, lineup, self._planned
            self._planned += 1

    def _pairing(self, row: MissingRow) -> Pairing:
        game, position, deal, number, rotation, lineup = row
        stand_ins = self._stand_ins(lineup, position)
        return Pairing(game, position, deal, number, rotation, self._names(lineup), stand_ins)

    def _stand_ins(self, lineup: str, position: int) -> int:
        last = self._last_games
        if not last:
            return 0
        bots = self._names(lineup)
        return sum(1 << seat for seat, bot in enumerate(bots) if position > last.get(bot, position))

    def _settle(self, always: bool = False) -> bool:
        before = self._last_games
        self._last_games = dict.fromkeys(self.unstartable, _FROM_THE_START)
        self.faults = defaultdict(list)
        for position, lineup, stand_ins, seat in self._store.scheduled_faults():
            if stand_ins == self._stand_ins(lineup, position):
                bot = self._names(lineup)[seat]
                self.faults[bot].append(position)
                if len(self.faults[bot]) == self._max_faults:
                    self._last_games[bot] = position
        if self._last_games == before and not always:
            return False
        reason = f"reached max_faults = {self._max_faults}"
        self.withdrawn = dict.fromkeys(self._last_games, reason) | self.unstartable
        self._store.withdraw(self.withdrawn, self._stand_ins)
        self.played = self._store.count_played()
        self.reconsider()
        return True
