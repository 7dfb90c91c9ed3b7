"""Keeps the store in step with the schedule: what is missing, and who is withdrawn from where.

A bot is withdrawn after the game in which, counting in schedule order, it reaches `max_faults`.
Games end in any order, so that point is worked out again whenever a fault comes in. A game that
turns out to have been played with the wrong stand-ins stops counting, and is missing again.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.results.records import Play, deal_names
from referee.results.writer import Writer
from referee.tournament.schedule import Fixture, Schedule
from referee.tournament.unit import Pairing

_PAGE = 2048
_FROM_THE_START = -1


class Ledger:
    def __init__(self, store: Writer, schedule: Schedule, max_faults: int) -> None:
        """Enter the schedule in the store, as far as any of it may have been played."""
        self._store = store
        self._max_faults = max_faults
        self._names = functools.lru_cache(4096)(store.names_in)
        self._table_id = functools.lru_cache(1)(store.table_id)
        self._bot_ids = {bot.name: key for key, bot in store.bots.items() if bot.entered}
        self._unstartable: dict[str, str] = {}
        self._last_games: dict[str, int] = {}
        self.faults: dict[str, list[int]] = {}
        """For each bot, the positions of the faults that count against it."""
        self.withdrawn: dict[str, str] = {}
        """The reason, by bot."""
        self.total = schedule.games
        self.played = 0
        self._fixtures = schedule.fixtures()
        self._planned = 0

        store.clear_schedule()
        last_deal = store.last_deal_played()
        for fixture in self._fixtures:
            self._plan(fixture)
            if fixture.block.start > last_deal:
                break
        self._settle(always=True)

    def missing(self) -> Iterator[Pairing]:
        """The games without a result that counts, in schedule order."""
        after = -1
        while rows := self._store.missing(after, _PAGE) or self._plan_more(after):
            for game, after, deal, number, rotation, lineup in rows:
                stand_ins = self._stand_ins(lineup, after)
                yield Pairing(game, after, deal, number, rotation, self._names(lineup), stand_ins)

    def bots_with_games_to_play(self) -> list[str]:
        if self._planned < self.total:
            return sorted(self._bot_ids)
        return sorted({slot[0] for pairing in self.missing() for slot in pairing.slots() if slot})

    def record(self, plays: Sequence[Play]) -> bool:
        """Store finished games. Returns whether they change who is withdrawn from where."""
        with self._store.transaction():
            self.played += sum(self._store.add(play, self._stand_ins) for play in plays)
            return any(play.faults for play in plays) and self._settle()

    def withdraw_unstartable(self, bot: str, reason: str) -> None:
        self._unstartable[bot] = reason
        with self._store.transaction():
            self._settle()

    def _plan(self, fixture: Fixture) -> None:
        store = self._store
        table = self._table_id(fixture.table)
        deal = store.deal_id(deal_names(store.rules, fixture.table), fixture.number)
        for rotation, bots in enumerate(fixture.seatings):
            lineup = ",".join([str(self._bot_ids[bot]) for bot in bots])
            store.schedule(deal, table, rotation, lineup, self._planned)
            self._planned += 1

    def _plan_more(self, after: int) -> list[tuple[int, int, int, int, int, str]]:
        enough = self._planned + _PAGE
        with self._store.transaction():
            for fixture in self._fixtures:
                self._plan(fixture)
                if self._planned >= enough:
                    break
        return self._store.missing(after, _PAGE)

    def _stand_ins(self, lineup: str, position: int) -> int:
        last = self._last_games
        if not last:
            return 0
        bots = self._names(lineup)
        return sum(1 << seat for seat, bot in enumerate(bots) if position > last.get(bot, position))

    def _settle(self, always: bool = False) -> bool:
        before = self._last_games
        self._last_games = dict.fromkeys(self._unstartable, _FROM_THE_START)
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
        self.withdrawn = dict.fromkeys(self._last_games, reason) | self._unstartable
        self._store.withdraw(self.withdrawn, self._stand_ins)
        self.played = self._store.count_played()
        return True
