"""The order of play, with imagined workers on an imagined clock."""

import heapq
import itertools
import math
import random
from collections import Counter
from typing import NamedTuple

import pytest

from referee.games.registry import find_game
from referee.match.records import Play, SeatResult
from referee.runner.dispatch import WAVE_SECONDS, Dispatcher
from referee.runner.pace import Pace
from referee.runner.process_reuse import BotProcesses
from referee.tournament.dry_run import SimulatedWork
from referee.tournament.schedule.fixtures import Schedule, most_live_bots, round_robin

TURNS = 12
"""Of a seat in a game."""


class Moment(NamedTuple):
    seconds: float
    stored: int
    rated: int
    fewest: int
    """Rated games of the bot that has fewest."""
    most: int
    longest_wait: float
    """The seconds for which a stored game has now waited for the rest of its deal."""
    starts: int
    """Of processes, so far."""


def moments(
    game,
    bots,
    workers,
    turn_seconds,
    deals=5000,
    mixed=False,
    games=6000,
    deadline=math.inf,
    tables=None,
):
    """The state of the store whenever a unit has ended."""
    rules, names = find_game(game).create(), [f"bot {n:02}" for n in range(bots)]
    rng, every_table = random.Random(0), round_robin(rules, mixed, names, None)
    schedule = Schedule(
        rules, "7", rng.sample(every_table, tables) if tables else every_table, deals, mixed
    )
    speed = {name: turn_seconds * rng.uniform(0.2, 1.8) for name in names}
    work, pace, starts = SimulatedWork(schedule), Pace(), []
    dispatcher = Dispatcher(work, pace)
    processes = [
        BotProcesses(most_live_bots(schedule, bots), starts.append, id) for _ in range(workers)
    ]
    now, free, ends = 0.5, list(range(workers)), []
    rotations_in, rated, handed_out = Counter(), Counter(dict.fromkeys(names, 0)), set()
    whole, waiting_since = 0, {}
    while work.played < min(games, schedule.games):
        work.seconds_left = deadline - now
        for worker in free[:]:
            if unit := dispatcher.take(worker, workers):
                assert handed_out.isdisjoint(game.game for game in unit)
                handed_out.update(game.game for game in unit)
                before = len(starts)
                processes[worker].seat(unit, dict(zip(names, names, strict=True)))
                thinking = sum(TURNS * speed[bot] for game in unit for bot in game.bots)
                seconds = 0.2 * (len(starts) - before) + 0.02 + thinking * rng.uniform(0.8, 1.2)
                heapq.heappush(ends, (now + seconds, worker, unit))
                free.remove(worker)
        now, worker, unit = heapq.heappop(ends)
        free.append(worker)
        work.played += len(unit)
        pace.learn([(game, play_of(game, speed)) for game in unit], cpu_seconds=0)
        dispatcher.release(worker, len(unit))
        wait = now - min(waiting_since.values(), default=now)
        for game in unit:
            waiting_since.setdefault(game.deal, now)
            rotations_in[game.deal] += 1
            size = len(schedule.cycle[(game.cards.number - 1) % len(schedule.cycle)])
            if rotations_in[game.deal] == size:
                whole += size
                del waiting_since[game.deal]
                rated.update(dict.fromkeys(game.bots, size))
        fewest, most = min(rated.values()), max(rated.values())
        yield Moment(now, work.played, whole, fewest, most, wait, len(starts))


def play_of(game, speed):
    seats = [SeatResult(0, 1, False, TURNS, int(TURNS * speed[bot] * 1e6), 0) for bot in game.bots]
    return Play(game.game, 0, tuple(seats), (), b"")


FIELDS = [("zheng-fen", 4), ("zheng-fen", 12), ("yukon", 2), ("yukon", 30), ("yukon-solitaire", 9)]


@pytest.mark.parametrize("workers", [1, 2, 8])
@pytest.mark.parametrize("turn_seconds", [3e-5, 2e-3, 0.15])
@pytest.mark.parametrize(("game", "bots"), FIELDS)
@pytest.mark.slow
def test_a_stored_game_is_rated_within_about_half_a_minute(game, bots, turn_seconds, workers):
    waits = [m.longest_wait for m in moments(game, bots, workers, turn_seconds)]
    assert max(waits) < 50


def test_that_also_holds_with_twelve_rotations():
    assert max(m.longest_wait for m in moments("yukon", 5, 2, 2e-3, mixed=True)) < 50


def test_that_also_holds_where_starting_processes_takes_longer_than_the_games():
    run = moments("zheng-fen", 60, 2, turn_seconds=3e-5, deals=1, tables=500)
    assert max(m.longest_wait for m in run) < 50


@pytest.mark.parametrize("workers", [1, 2, 8])
def test_slower_bots_are_rated_deal_by_deal(workers):
    run = moments("zheng-fen", 6, workers, turn_seconds=1, games=200)
    assert max(m.stored - m.rated for m in run) <= 3 * workers


@pytest.mark.parametrize("turn_seconds", [2e-3, 0.15])
@pytest.mark.parametrize(
    ("game", "bots"), [("zheng-fen", 17), ("yukon", 30), ("yukon-solitaire", 9)]
)
@pytest.mark.slow
def test_no_bot_is_ahead_of_another_by_more_than_one_wave(game, bots, turn_seconds):
    run = list(moments(game, bots, 2, turn_seconds, deals=2000, games=12_000))
    of_a_wave = WAVE_SECONDS * 2 / (TURNS * turn_seconds) / bots
    assert run[-1].fewest > 3 * of_a_wave
    assert max(m.most - m.fewest for m in run) <= 1.2 * of_a_wave + 8


@pytest.mark.parametrize(("game", "bots"), FIELDS)
def test_every_game_is_handed_out_once(game, bots):
    *_, last = moments(game, bots, workers=3, turn_seconds=1e-3, deals=3)
    assert (last.rated, last.fewest) == (last.stored, last.most)


@pytest.mark.slow
def test_quick_bots_soon_get_large_units():
    run = list(moments("zheng-fen", 4, 2, 3e-5, deals=10_000, games=40_000))
    assert len(run) < 100
    assert max(b.stored - a.stored for a, b in itertools.pairwise(run)) == 1024


@pytest.mark.parametrize("workers", [1, 2, 4])
def test_four_bots_in_four_rotations_are_hardly_restarted(workers):
    *_, last = moments("zheng-fen", 4, workers, turn_seconds=4e-3, deals=500)
    assert 16 <= last.starts <= 20


def test_a_short_run_with_a_time_ends_with_nearly_all_its_games_rated():
    run = moments("zheng-fen", 4, 2, turn_seconds=2e-3, deadline=20)
    *_, last = itertools.takewhile(lambda moment: moment.seconds < 20, run)
    assert last.rated >= 0.9 * last.stored > 250


def first_units(names, timed, workers):
    """What each worker gets first, once the `timed` bots are known to be quick."""
    rules = find_game("yukon").create(3)
    schedule = Schedule(rules, "7", round_robin(rules, False, names, None), 100, False)
    pace, game = Pace(), next(SimulatedWork(schedule).missing_at(tuple(timed)))
    pace.learn([(game, play_of(game, dict.fromkeys(timed, 1e-4)))], cpu_seconds=0)
    dispatcher = Dispatcher(SimulatedWork(schedule), pace)
    return [len(dispatcher.take(worker, workers)) for worker in range(workers)]


def test_three_rotations_are_shared_evenly_among_five_workers():
    assert first_units("abc", "abc", workers=5) == [60, 40, 60, 20, 60]


def test_a_bot_that_has_not_been_timed_keeps_the_wave_small():
    assert first_units("abcd", "abc", workers=2) == [1, 1]
