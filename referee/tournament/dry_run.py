"""What a run would take, worked out without starting anything."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from referee.games.deal import Deal
from referee.runner.dispatch import Dispatcher
from referee.runner.pace import SECONDS_TO_START, Pace
from referee.runner.pairing import Pairing
from referee.runner.process_reuse import BotProcesses
from referee.store.database import NoResults
from referee.store.reader import open_store
from referee.tournament.field import resolve_field
from referee.tournament.file.tournament import Tournament
from referee.tournament.resume import schedule_of, settle_settings
from referee.tournament.schedule.even_order import EvenOrder
from referee.tournament.schedule.fixtures import Schedule, Table, most_live_bots
from referee.tournament.versions import StoredVersions
from referee.tournament.workload import Workload, workload_of

_MOST_GAMES_SIMULATED = 50_000
_MOST_UNITS_SIMULATED = 3000


@dataclass(frozen=True)
class Forecast:
    workload: Workload
    changes: list[str]
    """For each bot that has changed, why its games are played again."""
    replays: int
    process_starts: int
    """The number of starts if bots are quick and never fail. Slow bots may be restarted more."""
    peak_processes: int

    @property
    def start_seconds(self) -> float:
        return self.process_starts * SECONDS_TO_START


def forecast(
    tournament: Tournament, results: Path, workers: int, replay_faults: Collection[str]
) -> Forecast:
    with contextlib.ExitStack() as opened:
        store = None
        with contextlib.suppress(NoResults):
            store = opened.enter_context(open_store(results))
        known = StoredVersions(store) if store else None
        field = resolve_field(tournament.programs_to_run(results), results, known, trial=None)
        stored = store.settings if store and store.has_plays() else None
        settings = settle_settings(tournament, stored, results, roughly=True)
        schedule = schedule_of(settings, tournament.rules, tournament.names)
        workload = workload_of(tournament, schedule, field, store)
        faults = store.faults() if store else ()
        replays = {f.game for f in faults if {f.kind, f.bot}.intersection(replay_faults)}
    limit = most_live_bots(schedule, len(tournament.programs))
    work = SimulatedWork(schedule, settings.same_deals)
    starts, evicted = _simulate(work, min(workload.games, _MOST_GAMES_SIMULATED), workers, limit)
    starts += evicted * max(0, workload.games - work.played) // max(1, work.played)
    changes = [bot.replay_note for bot in field if bot.replay_note]
    return Forecast(workload, changes, len(replays), starts, workers * limit)


class _Instant(Pace):
    def __init__(self) -> None:
        self.usual_game = 0.01

    def knows(self, bots: Collection[str]) -> bool:
        return True

    def estimate(self, pairing: Pairing) -> float:
        return self.usual_game


class SimulatedWork:
    """A schedule as a source of work, with no store. Games are numbered, but not as a run would."""

    def __init__(self, schedule: Schedule, same_deals: bool = False) -> None:
        self.played = 0
        self.bots = {bot for table in schedule.tables for bot in table}
        self.may_end_early = False
        self.seconds_left = math.inf
        self._schedule = schedule
        self._numbers = {table: number for number, table in enumerate(schedule.tables)}
        self._same_deals = same_deals
        self._deals: dict[int, int] = {}
        """A small number for each deal, which keeps a process's set of the deals that it saw small.
        """
        self._deals_given: Counter[Table] = Counter()
        self._order = EvenOrder(self, schedule.tables, schedule.seed)

    def missing(self, most: int, in_play: Collection[int]) -> list[Pairing]:
        games = self._order.take(most, in_play)
        self._deals_given.update(tuple(sorted(set(g.bots))) for g in games if g.rotation == 0)
        return games

    def reconsider(self) -> None:
        """Do nothing, since no simulated game is ever lost."""

    def played_by_table(self) -> Mapping[Table, int]:
        return {}

    def missing_of_begun_deals(self) -> Iterable[Pairing]:
        return ()

    def missing_at(self, table: Table) -> Iterator[Pairing]:
        cycle, deals = self._schedule.cycle, self._schedule.deals
        most_rotations = max(map(len, cycle))
        for index in range(self._deals_given[table], deals):
            cards = Deal(b"", index + 1)
            fixture = index * len(self._numbers) + self._numbers[table]
            deal = self._deals.setdefault(index if self._same_deals else fixture, len(self._deals))
            for rotation, seats in enumerate(cycle[index % len(cycle)]):
                game, bots = fixture * most_rotations + rotation, tuple(table[bot] for bot in seats)
                yield Pairing(game, game, deal, cards, rotation, bots, stand_ins=0)

    def plan_more(self) -> bool:
        return False


def _simulate(work: SimulatedWork, games: int, workers: int, limit: int) -> tuple[int, int]:
    """Return how many processes are started, and how many are ended to make room."""
    started: list[str] = []
    ended: list[None] = []
    processes = [BotProcesses(limit, started.append, ended.append) for _ in range(workers)]
    dispatcher = Dispatcher(work, _Instant())
    bots = {bot: bot for bot in work.bots}
    for worker in itertools.islice(itertools.cycle(range(workers)), _MOST_UNITS_SIMULATED):
        if work.played >= games:
            break
        if pairings := dispatcher.take(worker, workers):
            processes[worker].seat(pairings, bots)
            work.played += len(pairings)
            dispatcher.release(worker, len(pairings))
    return len(started), len(ended)
