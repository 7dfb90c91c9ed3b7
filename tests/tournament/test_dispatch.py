"""The order of play, with imagined workers on an imagined clock."""

import heapq
import itertools
import random
from collections import Counter
from typing import NamedTuple

import pytest

from referee.games.registry import find_game
from referee.results.records import Play, SeatResult
from referee.schedule.fixtures import Schedule, round_robin
from referee.tournament.dispatch import Dispatcher
from referee.tournament.dry_run import ImaginedWork
from referee.tournament.pace import Pace
from referee.workers.process_reuse import BotProcesses, most_live_bots

TURNS = 12
"""Of a seat in a game."""


class Moment(NamedTuple):
    seconds: float
    stored: int
    rated: int
    fewest: int
    """Rated games of the bot that has fewest."""
    most: int


def moments(game, bots, workers, turn_seconds, deals=5000, mixed=False, games=6000):
    """The state of the store whenever a unit has ended."""
    rules, names = find_game(game).create(), [f"bot {n:02}" for n in range(bots)]
    schedule = Schedule(rules, "7", round_robin(rules, mixed, names, None), deals, mixed)
    rng = random.Random(0)
    speed = {name: turn_seconds * rng.uniform(0.2, 1.8) for name in names}
    work, pace, starts = ImaginedWork(schedule), Pace(), []
    dispatcher = Dispatcher(work, pace)
    processes = [
        BotProcesses(most_live_bots(schedule, bots), starts.append, id) for _ in range(workers)
    ]
    now, free, ends = 0.5, list(range(workers)), []
    rotations_in, rated, handed_out = Counter(), Counter(dict.fromkeys(names, 0)), set()
    whole = 0
    while work.played < min(games, schedule.games):
        for worker in free[:]:
            if unit := dispatcher.take(worker, workers, now):
                assert handed_out.isdisjoint(game.game for game in unit)
                handed_out.update(game.game for game in unit)
                starts.clear()
                processes[worker].seat(unit, dict(zip(names, names, strict=True)))
                thinking = sum(TURNS * speed[bot] for game in unit for bot in game.bots)
                seconds = 0.2 * len(starts) + 0.02 + thinking * rng.uniform(0.8, 1.2)
                heapq.heappush(ends, (now + seconds, worker, unit))
                free.remove(worker)
        now, worker, unit = heapq.heappop(ends)
        free.append(worker)
        work.played += len(unit)
        pace.learn([(game, play_of(game, speed)) for game in unit], cpu_seconds=0)
        dispatcher.release(worker, len(unit))
        for game in unit:
            rotations_in[game.deal] += 1
            size = len(schedule.cycle[(game.cards.number - 1) % len(schedule.cycle)])
            if rotations_in[game.deal] == size:
                whole += size
                rated.update(dict.fromkeys(game.bots, size))
        yield Moment(now, work.played, whole, min(rated.values()), max(rated.values()))


def play_of(game, speed):
    seats = [SeatResult(0, 1, False, TURNS, int(TURNS * speed[bot] * 1e6), 0) for bot in game.bots]
    return Play(game.game, 0, tuple(seats), (), b"")


FIELDS = [("zheng-fen", 4), ("zheng-fen", 12), ("yukon", 2), ("yukon", 30), ("yukon-solitaire", 9)]


@pytest.mark.parametrize("workers", [1, 2, 8])
@pytest.mark.parametrize("turn_seconds", [3e-5, 2e-3, 0.15])
@pytest.mark.parametrize(("game", "bots"), FIELDS)
@pytest.mark.slow
def test_after_15_seconds_four_in_five_stored_games_are_rated(game, bots, turn_seconds, workers):
    # Among fewer games, the deals that the workers are in the middle of weigh too much.
    enough = 12 + 2 * workers
    late = [m for m in moments(game, bots, workers, turn_seconds) if m.seconds > 15]
    assert all(m.rated >= 0.8 * m.stored for m in late if m.stored >= enough)


def test_that_also_holds_with_twelve_rotations():
    late = [m for m in moments("yukon", 5, 2, 2e-3, mixed=True) if m.seconds > 15]
    assert min(m.rated / m.stored for m in late) >= 0.8


@pytest.mark.parametrize("turn_seconds", [2e-3, 0.15])
@pytest.mark.parametrize(
    ("game", "bots"), [("zheng-fen", 17), ("yukon", 30), ("yukon-solitaire", 9)]
)
@pytest.mark.slow
def test_no_bot_is_rated_on_far_more_games_than_another(game, bots, turn_seconds):
    late = [m for m in moments(game, bots, 2, turn_seconds, deals=700) if m.seconds > 15]
    assert len(late) > 20
    assert all(m.most <= 1.5 * m.fewest + 8 for m in late)


@pytest.mark.parametrize(("game", "bots"), FIELDS)
def test_every_game_is_handed_out_once(game, bots):
    *_, last = moments(game, bots, workers=3, turn_seconds=1e-3, deals=3)
    assert (last.rated, last.fewest) == (last.stored, last.most)


@pytest.mark.slow
def test_quick_bots_soon_get_large_units():
    run = list(moments("zheng-fen", 4, 2, 3e-5, deals=10_000, games=40_000))
    assert len(run) < 100
    assert max(b.stored - a.stored for a, b in itertools.pairwise(run)) == 1024


@pytest.mark.parametrize(("turn_seconds", "is_shared"), [(1e-4, False), (0.05, True)])
def test_the_end_is_shared_only_if_that_is_worth_starting_processes(turn_seconds, is_shared):
    rules, names = find_game("yukon").create(), ["a", "b"]
    schedule = Schedule(rules, "7", round_robin(rules, False, names, None), 4, False)
    pace, speed = Pace(), dict.fromkeys(names, turn_seconds)
    known = Dispatcher(ImaginedWork(schedule), pace).take(0, 2, 0)
    pace.learn([(game, play_of(game, speed)) for game in known], cpu_seconds=0)
    work = ImaginedWork(schedule)
    dispatcher = Dispatcher(work, pace)
    units = [dispatcher.take(worker, 2, 0) for worker in (0, 1)]
    assert len(units[0]) == 4
    assert (len(units[1]) < 4) is is_shared
