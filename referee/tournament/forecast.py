"""What a run would take, worked out without starting anything."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.results.database import NoResults
from referee.results.store import open_store
from referee.tournament.dispatch import Dispatcher, Pace
from referee.tournament.opening import schedule_of, settle_settings
from referee.tournament.plan import Tournament
from referee.tournament.pool import MOST_PROCESSES, Pool
from referee.tournament.schedule import Schedule
from referee.tournament.unit import Pairing, Unit

_MOST_GAMES_SIMULATED = 50_000


@dataclass(frozen=True)
class Forecast:
    tables: int
    games: int
    process_starts: int
    """For quick bots without faults. Slow bots get smaller waves, and so are restarted more."""
    peak_processes: int


def most_processes(schedule: Schedule, bots: int) -> int:
    """The bound on one worker's live processes: enough never to restart one, if that is few."""
    table = len(schedule.tables[0])
    copies = -(-schedule.game.players // table)
    return min(MOST_PROCESSES, bots * copies * max(map(len, schedule.cycle)))


def forecast(tournament: Tournament, results: Path, workers: int) -> Forecast:
    stored: Mapping[str, Any] = {}
    with contextlib.suppress(NoResults), open_store(results) as store:
        stored = store.settings if store.has_plays() else {}
    settings = settle_settings(tournament, stored, results)
    schedule = schedule_of(settings, tournament.game, tournament.names)
    limit = most_processes(schedule, len(tournament.programs))
    simulated = min(schedule.games, _MOST_GAMES_SIMULATED)
    starts, evicted = _simulate(schedule, simulated, workers, limit)
    starts += evicted * (schedule.games - simulated) // simulated
    return Forecast(len(schedule.tables), schedule.games, starts, workers * limit)


class _Instant(Pace):
    def knows(self, pairing: Pairing) -> bool:
        return True

    def estimate(self, pairing: Pairing) -> float:
        return 0.01


def _simulate(schedule: Schedule, games: int, workers: int, limit: int) -> tuple[int, int]:
    """How many processes are started, and how many are ended to make room."""
    started: list[str] = []
    ended: list[None] = []
    pools = [Pool(limit, started.append, ended.append) for _ in range(workers)]
    missing = dict(enumerate(itertools.islice(_pairings(schedule), games)))
    dispatcher = Dispatcher(lambda: iter(missing.values()), _Instant())
    for worker in itertools.cycle(range(workers)):
        if not missing:
            break
        dispatcher.release(worker)
        if pairings := dispatcher.take(worker, workers, elapsed=0):
            pools[worker].seat(Unit(pairings, {}))
            for pairing in pairings:
                del missing[pairing.game]
    return len(started), len(ended)


def _pairings(schedule: Schedule) -> Iterator[Pairing]:
    games = itertools.count()
    for deal, fixture in enumerate(schedule.fixtures()):
        for (rotation, bots), game in zip(enumerate(fixture.seatings), games, strict=False):
            yield Pairing(game, game, deal, fixture.number, rotation, bots, stand_ins=0)
