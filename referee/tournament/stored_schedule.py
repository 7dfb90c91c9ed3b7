"""Keeping the store in step with the schedule: what is missing, and who is withdrawn from where.

Withdrawals are worked out again whenever a fault comes in. A game that turns out to have been
played with the wrong stand-ins stops counting, and is missing again.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from referee.games.deal import Deal
from referee.match.records import Play
from referee.runner.pairing import Pairing
from referee.runner.withdrawal import Withdrawals
from referee.store.writer import MissingRow, Writer
from referee.tournament.schedule.even_order import EvenOrder
from referee.tournament.schedule.fixtures import Fixture, Schedule, Table

_PAGE = 256


class StoredSchedule:
    def __init__(self, store: Writer, schedule: Schedule, max_faults: int) -> None:
        self._store = store
        self._schedule = schedule
        self._names = functools.lru_cache(4096)(store.names_in)
        self._table_ids: dict[Table, int] = {}
        self._bot_ids = {bot.name: key for key, bot in store.bots.items() if bot.entered}
        self._unstartable: dict[str, str] = {}
        """The reason for each bot that is withdrawn from all its games."""
        self._blocks: Iterator[tuple[range, Iterable[Fixture]]] = iter(())
        self._deals_planned = self._planned = 0
        self.withdrawals = Withdrawals(max_faults)
        self.withdrawn: dict[str, str] = {}
        """The reason for each bot that is withdrawn, by its name."""
        self.played = 0
        self.total = schedule.games
        self.order = EvenOrder(self, schedule.tables, schedule.seed)

    def enter(self) -> None:
        """Make this the store's schedule, planned as far as any of it may have been played."""
        with self._store.transaction():
            self._store.clear_schedule()
            self._blocks = itertools.groupby(self._schedule.fixtures(), attrgetter("block"))
            self._deals_planned = self._planned = 0
            last_deal = self._store.last_deal_played()
            while self._deals_planned < last_deal and self.plan_more():
                pass
            self._settle(always=True)

    def end_after(self, deals: int) -> None:
        """Leave out the later deals, played or not."""
        self._schedule = dataclasses.replace(self._schedule, deals=deals)
        self.total = self._schedule.games
        self._store.save_settings(dataclasses.replace(self._store.settings, deals=deals))
        self.enter()

    def bots_with_games_to_play(self) -> list[str]:
        if self._planned < self.total:
            return sorted(self._bot_ids)
        return sorted(
            {
                bot
                for seating, position in self._store.first_missing()
                for bot in self._names(seating)
                if not self.withdrawals.is_out(bot, position)
            }
        )

    def record(self, plays: Sequence[Play]) -> bool:
        """Store finished games. Returns whether they change who is withdrawn from where."""
        with self._store.transaction():
            counted = sum(self._store.add(play, self._stand_ins) for play in plays)
            self.played += counted
            if counted < len(plays):
                self.order.reconsider()
            return any(play.faults for play in plays) and self._settle()

    def withdraw_unstartable(self, bot: str, reason: str) -> None:
        self._unstartable[bot] = reason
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
        deal = store.deal_id(store.deal_names(fixture.table), fixture.number)
        for rotation, bots in enumerate(fixture.seatings):
            seating = ",".join([str(self._bot_ids[bot]) for bot in bots])
            yield deal, table, rotation, seating, self._planned
            self._planned += 1

    def _pairing(self, row: MissingRow) -> Pairing:
        game, position, deal, number, rotation, seating = row
        bots, schedule = self._names(seating), self._schedule
        cards = Deal.from_seed(schedule.seed, self._store.deal_names(bots), number)
        stand_ins = self.withdrawals.stand_ins(bots, position)
        return Pairing(game, position, deal, cards, rotation, bots, stand_ins)

    def _stand_ins(self, seating: str, position: int) -> int:
        return self.withdrawals.stand_ins(self._names(seating), position)

    def _settle(self, always: bool = False) -> bool:
        before = self.withdrawals
        now = self.withdrawals = Withdrawals(before.max_faults, from_the_start=self._unstartable)
        for position, seating, stand_ins, seat in self._store.scheduled_faults():
            if stand_ins == self._stand_ins(seating, position):
                now.add_fault(self._names(seating)[seat], position)
        if now.last_games == before.last_games and not always:
            return False
        reason = f"reached max_faults = {now.max_faults}"
        self.withdrawn = dict.fromkeys(now.last_games, reason) | self._unstartable
        self._store.withdraw(self.withdrawn, self._stand_ins)
        self.played = self._store.count_played()
        self.order.reconsider()
        return True
